"""Read the committed notebooks."""

import re
from pathlib import Path

import nbformat

NOTEBOOKS = sorted((Path(__file__).parents[1] / "notebooks").glob("*.ipynb"))


def cells(notebook, kind):
    return [cell.source for cell in nbformat.read(notebook, 4).cells if cell.cell_type == kind]


def solutions(notebook):
    """The code of each folded solution, by the name that it gives to `check`."""
    folded = r"<summary>Hint</summary>.*?<summary>Solution</summary>.*?```python\n(.*?)```"
    blocks = re.findall(folded, "\n".join(cells(notebook, "markdown")), flags=re.DOTALL)
    return {re.search(r'check\("(.+?)"', code)[1]: code for code in blocks}
