"""Read the committed notebooks."""

import re
from pathlib import Path

import nbformat

NOTEBOOKS = sorted((Path(__file__).parents[1] / "notebooks").glob("*.ipynb"))


def cells(notebook, kind):
    return [cell.source for cell in nbformat.read(notebook, 4).cells if cell.cell_type == kind]


def solutions(notebook):
    """The code of each folded solution that checks an answer, by the name that it checks."""
    folded = r"<summary>\s*Solution\s*</summary>(.*?)</details>"
    folds = re.findall(folded, "\n".join(cells(notebook, "markdown")), flags=re.DOTALL)
    blocks = (
        code for fold in folds for code in re.findall(r"```python\n(.*?)```", fold, re.DOTALL)
    )
    checks = ((re.search(r"""check\(["'](.+?)["']""", code), code) for code in blocks)
    return {found[1]: code for found, code in checks if found}
