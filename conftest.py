"""What pytest collects, and one adjustment to nbval. No output is sanitised."""

from pathlib import Path

import pytest
from IPython.core.displayhook import DisplayHook
from nbval.plugin import IPyNbCell

IMPORTABLE = {Path(__file__).with_name(name) for name in ("mclib", "tests")}


def pytest_ignore_collect(collection_path: Path) -> bool | None:
    # --doctest-modules imports every file it meets, which would run a script left among notebooks.
    if collection_path.suffix == ".py" and IMPORTABLE.isdisjoint(collection_path.parents):
        return True
    return None


def pytest_collection_modifyitems(items: list[pytest.Item]) -> None:
    # A closing ";" hides a cell's value. IPython looks for it in the input history, which nbval
    # turns off, so end such a cell with a statement that has no value.
    for cell in (item.cell for item in items if isinstance(item, IPyNbCell)):
        if DisplayHook.semicolon_at_end_of_expression(cell.source):
            cell.source += "\npass"
