"""Runs inside a notebook's kernel while the site is built, where its objects can be reached."""

import dataclasses
import io
import json
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

import numpy as np
from IPython import get_ipython
from IPython.display import display

from mclib import exercises
from mclib.exercises.judge import written
from mclib.live import Explorer
from tools.web.exercises import Question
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
    _hand_back(markup)


def describe(name: str) -> None:
    """Hand back an exercise's answer and mistakes, unless they are functions."""
    exercise, fields = _exercise(name), None
    if type(exercise) in (exercises.Numbers, exercises.Between, exercises.Letters):
        fields = dataclasses.asdict(exercise)
    _hand_back({"kind": fields and type(exercise).__name__, "fields": fields})


def solve(code: str, question: Question) -> None:
    """Hand back what a solution prints and gives, leaving the notebook's own names as they are."""
    name, _, expression = question
    names = dict(get_ipython().user_ns)
    with redirect_stdout(printed := io.StringIO()):
        exec(code, names)
    answer, exercise = names.get(expression), _exercise(name)
    if isinstance(exercise, exercises.Function) and callable(answer):
        case = exercise.cases[0]
        rng = [np.random.default_rng(1)] if "rng" in exercise.parameters else []
        given = f"{exercise.call_in_words(case)} gives {written(answer(*case, *rng))}"
    else:
        is_numeric = np.asarray(answer).dtype.kind in "iuf"
        given = f"{expression} is {written(answer) if is_numeric else repr(answer)}"
    _hand_back(printed.getvalue() + (given if expression in names else ""))


def _exercise(name: str) -> Any:
    if (name := name.strip().lower()) not in exercises.EXERCISES:
        raise ValueError(f"there is no exercise {name!r}. Import the file that adds it first.")
    return exercises.EXERCISES[name]()


def _hand_back(value: object) -> None:
    text = json.dumps(value, default=lambda part: np.asarray(part).tolist())
    display({"text/plain": text}, raw=True)
