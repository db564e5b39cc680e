"""A notebook, run by a real kernel and rewritten for a reader who has none."""

import json
import re
from base64 import b64decode
from html import escape, unescape
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import nbformat
from nbclient.exceptions import CellExecutionError
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from tools.refresh_outputs import client, tidy
from tools.web.exercises import SOLUTION, Question, box, question_in
from tools.web.needs import Statement, statements

ROOT = Path(__file__).resolve().parents[2]
START = "00_start_here"

# A notebook marks what is untrue of a web page, and says what to put in its place.
_NOTEBOOK_ONLY = re.compile(r'<span data-web="([^"]*)">.*?</span>', re.DOTALL)
_KERNEL = "__import__('tools.web.kernel').web.kernel"  # leaves no name among the notebook's
_PARTS = {"32": "Monte Carlo estimation", "33": "Markov chains", "extra": "Going further"}
_CONTENTS = """
```{toctree}
:hidden:
:caption: %s

%s
```
"""


class PageError(Exception):
    """Its message names the notebook and the cell."""


def write_page(path: Path, source: Path, is_checkable: bool) -> None:
    notebook, runner = nbformat.read(path, as_version=4), client(new_notebook())
    for cell in notebook.cells:
        cell.source = for_the_web(cell.source) if cell.cell_type == "markdown" else cell.source
    prose = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
    cells: list[NotebookNode] = []
    earlier: list[Statement] = []
    asked: list[Question] = []

    def run(cell: NotebookNode) -> NotebookNode:
        runner.nb.cells = [cell]
        return runner.execute_cell(cell, 0)

    def ask(function: str, *arguments: object) -> Any:
        outputs = run(new_code_cell(f"{_KERNEL}.{function}(*{arguments!r})")).outputs
        return json.loads(outputs[-1].data["text/plain"]) if outputs else None

    def with_value(solution: re.Match[str]) -> str:
        value = ask("solve", solution[1], tuple(asked[-1])) if asked else ""
        return f"{solution[0]}\n\n```text\n{value}\n```" if value else solution[0]

    def rewritten(i: int, cell: NotebookNode) -> NotebookNode:
        if cell.cell_type == "markdown":
            cell.source = SOLUTION.sub(with_value, cell.source)
            return cell
        # The comment on this import is about kernels.
        cell.source = re.sub(r"(?<=import mclib)  #.*", "", cell.source)
        run(cell)
        if question := question_in(cell.source):
            asked.append(question)
            around = notebook.cells[i - 1].source, prose
            markup = box(
                question, ask("describe", question.name), earlier, around, path, is_checkable
            )
            return new_markdown_cell(f"`````{{raw}} html\n{markup}\n`````")
        earlier.extend(statements(cell.source))
        name = f"{re.sub(r'[^A-Za-z0-9_]', '-', path.stem)}-{i}"
        advice = _advice(notebook.cells[max(i - 1, 0) : i + 2])
        _place_pictures(cell, ask("publish_shown", advice, str(source), name), source, name)
        return cell

    with runner.setup_kernel(cwd=path.parent, cleanup_kc=True):
        run(new_code_cell(f"__import__('sys').path.append({str(ROOT)!r})"))
        ask("watch")
        for i, cell in enumerate(notebook.cells):
            try:
                if cell.cell_type != "raw" and cell.source.strip():
                    cells.append(rewritten(i, cell))
            except CellExecutionError as error:
                raise PageError(
                    f"{path.name}, cell {i + 1}: {error.ename}: {error.evalue}"
                ) from None
    if not any(re.search("^# ", c.source, re.M) for c in cells if c.cell_type == "markdown"):
        cells.insert(0, new_markdown_cell(f"# {path.stem}"))
    if path.stem == START:
        cells.append(new_markdown_cell(_contents(path.parent)))
    notebook.cells = cells
    tidy(notebook)
    nbformat.write(notebook, source / path.name)


def write_document(path: Path, source: Path) -> None:
    """Copy a page of the docs, without its links to those that the site leaves out."""
    left_out = r"\[([^]]+)\]\((install|contributing)\.md[^)]*\)"
    text = re.sub(left_out, r"\1", path.read_text(encoding="utf-8"))
    (source / path.name).write_text(text.replace("```python\n>>>", "```pycon\n>>>"), "utf-8")


def for_the_web(markdown: str) -> str:
    return _NOTEBOOK_ONLY.sub(lambda found: unescape(found[1]), markdown)


def _advice(cells: list[NotebookNode]) -> str:
    """What the reader is told to try: from Predict, before the explorer, to the next heading."""
    before, after = cells[0].source, cells[-1].source
    return before.partition("**Predict")[2] + "\n" + after.partition("\n## ")[0]


def _place_pictures(cell: NotebookNode, explorers: list[str], source: Path, name: str) -> None:
    pictures = [output for output in cell.outputs if "image/png" in output.get("data", {})]
    for i, output in enumerate(pictures):
        address, details = f"_static/pictures/{name}-{i}.png", output.metadata.get("image/png", {})
        (source / address).write_bytes(b64decode(output.data["image/png"]))
        alt = escape(details.get("alt") or output.data.get("text/plain", "A picture"))
        width = f' width="{details["width"]}"' if "width" in details else ""
        image = f'<img src="{address}"{width} alt="{alt}">'
        is_explorer = "mclib" in output.metadata
        markup = explorers.pop(0).replace('src=""', f'src="{address}"') if is_explorer else image
        output.data = {"text/html": markup}


def _contents(notebooks: Path) -> str:
    """List the pages in the order of the start page's table, and then any that it leaves out."""
    start = "\n".join(cell.source for cell in nbformat.read(notebooks / f"{START}.ipynb", 4).cells)
    linked = [unquote(name) for name in re.findall(r"\]\(<?(?:\./)?([^)#]+)\.ipynb", start)]
    listed: dict[str, list[str]] = {}
    part = _PARTS["32"]
    for page in dict.fromkeys([*linked, *sorted(path.stem for path in notebooks.glob("*.ipynb"))]):
        part = next((title for begins, title in _PARTS.items() if page.startswith(begins)), part)
        if page != START:
            listed.setdefault(part if page in linked else "More", []).append(page)
    listed["The helper"] = ["install", "reference", "teaching"]
    return "".join(_CONTENTS % (part, "\n".join(names)) for part, names in listed.items())
