"""The one adjustment to nbval. Outputs are compared as they are, with nothing sanitised."""

import pytest
from IPython.core.displayhook import DisplayHook
from nbval.plugin import IPyNbCell


def pytest_collection_modifyitems(items: list[pytest.Item]) -> None:
    # A closing ";" hides a cell's value. IPython looks for it in the input history, which nbval
    # turns off, so end such a cell with a statement that has no value.
    for cell in (item.cell for item in items if isinstance(item, IPyNbCell)):
        if DisplayHook.semicolon_at_end_of_expression(cell.source):
            cell.source += "\npass"
