"""Runs inside a notebook's kernel while the site is built, where its objects can be reached."""

from pathlib import Path
from typing import Any

from IPython import get_ipython
from IPython.display import display

from mclib.live import Explorer
from tools.web.explorers import publish

_shown: list[Explorer] = []


def watch() -> None:
    """Note each explorer as it is displayed."""

    def note(explorer: Explorer) -> Any:
        _shown.append(explorer)
        return explorer._repr_mimebundle_()

    get_ipython().display_formatter.mimebundle_formatter.for_type(Explorer, note)


def publish_shown(advice: str, source: str, name: str) -> None:
    """Draw the frames of the explorers that the last cell showed, and hand back their markup."""
    markup = [publish(e, advice, Path(source), f"{name}-{i}") for i, e in enumerate(_shown)]
    _shown.clear()
    display({"application/json": {"explorers": markup}}, raw=True)
