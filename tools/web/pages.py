"""A notebook, rewritten for a reader who has no kernel."""

import ast
import io
import re
from base64 import b64decode
from contextlib import redirect_stdout
from html import escape, unescape
from pathlib import Path
from typing import Any

import matplotlib as mpl
import nbformat

from mclib.live import Explorer
from tools.web.explorers import publish

START = "00_start_here"

# A notebook marks what is untrue of a web page, and says what to put in its place.
_NOTEBOOK_ONLY = re.compile(r'<span data-web="([^"]*)">.*?</span>', re.DOTALL)
_CHECK = re.compile(r"(^answer = \.\.\.\n|\n*)mclib\.check\(.*\)$")
_CONTENTS = """
```{toctree}
:hidden:
:caption: %s

%s
```
"""


def write_page(path: Path, source: Path) -> None:
    notebook, names = nbformat.read(path, as_version=4), {}
    mpl.use("agg")
    for folder in "frames", "pictures":
        (source / "_static" / folder).mkdir(exist_ok=True)
    cells = []
    for i, cell in enumerate(notebook.cells):
        if cell.cell_type == "markdown":
            cells.append(nbformat.v4.new_markdown_cell(for_the_web(cell.source), id=cell.id))
        elif _CHECK.search(cell.source):
            cells.append(_question(cell, path.name))
        else:
            value = _run(cell.source, names)
            for output in cell.outputs:
                if "image/png" in output.get("data", {}):
                    beside = _advice(notebook.cells[i - 1 : i + 2])
                    output.data = {"text/html": _picture(output, value, beside, cell.id, source)}
            cell.source = re.sub(r"(?<=import mclib)  #.*", "", cell.source)  # advice for a kernel
            cells.append(cell)
    if path.stem == START:
        cells.append(nbformat.v4.new_markdown_cell(_contents(path.parent)))
    notebook.cells = cells
    nbformat.write(notebook, source / path.name)


def write_document(path: Path, source: Path) -> None:
    """Copy a page of the docs, without its links to those that the site leaves out."""
    text = re.sub(r"\[([^]]+)\]\(install\.md[^)]*\)", r"\1", path.read_text(encoding="utf-8"))
    (source / path.name).write_text(text.replace("```python\n>>>", "```pycon\n>>>"), "utf-8")


def for_the_web(markdown: str) -> str:
    return _NOTEBOOK_ONLY.sub(lambda found: unescape(found[1]), markdown)


def _run(code: str, names: dict[str, Any]) -> Any:
    """Run a cell, and return the value of its last line."""
    *statements, last = ast.parse(code).body
    with redirect_stdout(io.StringIO()):
        if not isinstance(last, ast.Expr):
            return exec(code, names)
        exec(compile(ast.Module(statements, []), "cell", "exec"), names)
        return eval(compile(ast.Expression(last.value), "cell", "eval"), names)


def _advice(cells: list[nbformat.NotebookNode]) -> str:
    """What the reader is told to try: from Predict, before the explorer, to the next heading."""
    before, after = cells[0].source, cells[-1].source
    return before.partition("**Predict")[2] + "\n" + after.partition("\n## ")[0]


def _picture(output: Any, value: Any, advice: str, name: str, source: Path) -> str:
    address, details = f"_static/pictures/{name}.png", output.metadata["image/png"]
    (source / address).write_bytes(b64decode(output.data["image/png"]))
    if isinstance(value, Explorer):
        return publish(value, advice, address, source / "_static" / "frames" / f"{name}.js")
    return f'<img src="{address}" width="{details.width}" alt="{escape(details.alt)}">'


def _question(cell: nbformat.NotebookNode, notebook: str) -> nbformat.NotebookNode:
    """Keep the outline of a function to write, and say where an answer can be checked."""
    outline = _CHECK.sub("", cell.source)
    link = f'<a href="_sources/{notebook}" download>the notebook</a>'
    note = f'<p class="needs-notebook">Checking your answer needs {link}.</p>'
    return nbformat.v4.new_markdown_cell(
        f"```python\n{outline}\n```\n\n{note}" if outline else note
    )


def _contents(notebooks: Path) -> str:
    parts = {"Monte Carlo estimation": "32", "Markov chains": "33", "Going further": "extra"}
    start = (notebooks / f"{START}.ipynb").read_text(encoding="utf-8")
    pages = dict.fromkeys(re.findall(r"\]\((\w+)\.ipynb\)", start))  # in the order of its map
    listed = {part: [p for p in pages if p.startswith(prefix)] for part, prefix in parts.items()}
    listed["The helper"] = ["reference", "teaching"]
    return "".join(_CONTENTS % (part, "\n".join(names)) for part, names in listed.items())
