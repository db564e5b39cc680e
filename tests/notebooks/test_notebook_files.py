"""What nbval lets through: unrun or untidy notebooks, stale prose and broken links."""

import json
import re
import subprocess
import sys
from decimal import Decimal
from pathlib import Path
from urllib.parse import unquote, urlsplit

import nbformat
import pytest
from bs4 import BeautifulSoup
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from mclib.saving import WIDGET_VIEW
from tests.course import NOTEBOOKS

ROOT = Path(__file__).parents[2]
START, README = ROOT / "notebooks/00_start_here.ipynb", ROOT / "README.md"
MAX_BYTES = 600_000

MARKDOWN = MarkdownIt().enable("table").use(dollarmath_plugin, double_inline=True)
MACHINE_PATH = re.compile(
    r"(?<![\w.])/(home|Users|root|tmp|usr|opt|var|work)/|\b[A-Z]:\\|site-packages"
)
NUMBER = re.compile(
    r"""(?<![\w.]) -? (?: \d{1,3} (?:,\d{3})+ | \d+ ) (?:\.\d+)? (?:e[-+]?\d+)?
    (?! \w | \.\d )  # neither 32a nor 32.1.1
    %?""",
    re.VERBOSE | re.ASCII,
)

each_notebook = pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)


def read(path):
    return nbformat.read(path, as_version=4)


def code_cells(notebook):
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def rendered(markdown):
    return BeautifulSoup(MARKDOWN.render(markdown), "html.parser")


def output_text(cell):
    texts = (out.get("text") or out.get("data", {}).get("text/plain", "") for out in cell.outputs)
    return "\n".join(texts)


# Stored outputs


REFRESH = "Run tools/refresh_outputs.py."


def storage_faults(notebook):
    """Yield each fault, with its cure."""
    cells = [cell for cell in code_cells(notebook) if cell.source.strip()]
    if [cell.execution_count for cell in cells] != list(range(1, len(cells) + 1)):
        yield f"not been run once from top to bottom. {REFRESH}"
    if cells and not any(cell.outputs for cell in cells):
        yield f"no outputs. {REFRESH}"
    if "application/vnd.jupyter.widget" in json.dumps(notebook):
        yield f"a saved widget. {REFRESH}"
    if len(nbformat.writes(notebook).encode()) > MAX_BYTES:
        yield f"too many bytes. Split it or draw fewer pictures, to stay under {MAX_BYTES:,} bytes."
    for cell in cells:
        beginning = cell.source.strip().splitlines()[0]
        for fault, cure in cell_faults(cell):
            yield f"{fault}, in the cell that begins `{beginning}`. {cure} {REFRESH}"


def cell_faults(cell):
    if any(out.output_type == "error" or out.get("name") == "stderr" for out in cell.outputs):
        yield "an error or warning", "Mend its cause."
    if MACHINE_PATH.search(f"{cell.source}\n{output_text(cell)}"):
        yield "a machine's path", "Put the file beside the notebook, and use only its name."
    if re.search(" at 0x[0-9a-fA-F]+", output_text(cell)):
        yield "an address that changes with each run", "End the last line with a semicolon."
    if re.search("nbval|pytest_validate", f"{cell.source} {cell.metadata}", re.IGNORECASE):
        yield "an exemption from nbval", "Remove it, and seed what is random."
    pictures = [out for out in cell.outputs if "image/png" in out.get("data", {})]
    if re.search(r"^mclib\.(plot|explore)\.\w+\(", cell.source, re.M) and not pictures:
        yield "no picture", "Put an explorer on the last line, with no semicolon."
    if any(out.metadata.get("image/png", {}).get("alt") == "" for out in pictures):
        yield "no alt text", "Give the Axes a title."


@each_notebook
def test_outputs_are_complete_and_tidy(path):
    if faults := list(storage_faults(read(path))):
        pytest.fail("\n".join(f"{path.name} has {fault}" for fault in faults), pytrace=False)


def test_the_traceback_without_mclib_says_what_to_do(tmp_path):
    (script := tmp_path / "cell.py").write_text(code_cells(read(START))[0].source, encoding="utf-8")
    # -I and -S leave this Python with only its standard library.
    command = [sys.executable, "-I", "-S", script]
    error = subprocess.run(command, capture_output=True, text=True).stderr
    assert re.search(r"import mclib  # .*README.*\n(.*\n)?ModuleNotFoundError", error)


def printed(text, stream="stdout"):
    return new_output("stream", name=stream, text=text)


def picture(alt="A histogram", png="AAAA"):
    return new_output("display_data", {"image/png": png}, metadata={"image/png": {"alt": alt}})


def ran(*outputs, source="x", count=1):
    return new_code_cell(source, id="c", execution_count=count, outputs=list(outputs))


@pytest.mark.parametrize(
    ("cell", "fault"),
    [
        (ran(printed("6"), count=None), "not been run"),
        (ran(printed("6"), count=2), "not been run"),
        (ran(), "no outputs"),
        (ran(printed("RuntimeWarning", "stderr")), "an error"),
        (ran(new_output("error", ename="KeyError", evalue="", traceback=[])), "an error"),
        (ran(new_output("display_data", {WIDGET_VIEW: {}})), "a saved widget"),
        (ran(printed("Saved /home/ann/a.png")), "a machine's path"),
        (ran(printed(r"Saved C:\Users\ann")), "a machine's path"),
        (ran(printed("6"), source="# NBVAL_IGNORE_OUTPUT"), "an exemption"),
        (ran(printed("6"), source="mclib.explore.gamma()"), "no picture"),
        (ran(printed("[<matplotlib.lines.Line2D at 0x7f3a>]")), "an address"),
        (ran(picture(alt="")), "no alt text"),
        (ran(picture(png="A" * MAX_BYTES)), "too many"),
    ],
)
def test_a_storage_fault_is_found(cell, fault):
    (found,) = storage_faults(new_notebook(cells=[cell]))
    assert found.startswith(fault)


# Prose against outputs


def numbers(text):
    return [number.replace(",", "") for number in NUMBER.findall(text.replace("−", "-"))]


def readings(number):
    """95% may stand for 95 or for 0.95."""
    value = Decimal(number.rstrip("%"))
    return [value, value.scaleb(-2)] if number.endswith("%") else [value]


def is_shown(quoted, text):
    """Does a number in the text round to the quoted one?"""
    return any(
        abs(shown - value) <= Decimal("0.5").scaleb(value.as_tuple().exponent)
        for value in readings(quoted)
        for number in numbers(text)
        for shown in readings(number)
    )


def stale_quotes(notebook):
    """A bold number comes from the nearest code cell above, and a long decimal from any."""
    everywhere, above = "\n".join(map(output_text, code_cells(notebook))), ""
    for cell in notebook.cells:
        if cell.cell_type == "code":
            above = output_text(cell)
            continue
        prose = rendered(cell.source)
        for exempt in prose.select("details, pre"):
            exempt.extract()
        for bold in prose.select("strong"):
            text = bold.extract().get_text()
            if not text.startswith("Exercise"):
                yield from ((cell.id, n) for n in numbers(text) if not is_shown(n, above))
        for n in numbers(prose.get_text(" ")):
            is_long = "." in n and len(readings(n)[0].as_tuple().digits) >= 4
            if is_long and not is_shown(n, everywhere):
                yield cell.id, n


@each_notebook
def test_prose_agrees_with_outputs(path):
    assert list(stale_quotes(read(path))) == [], (
        f"In {path.name}, these cells quote numbers that no output shows. A number in bold must be "
        "printed by the nearest code cell above, and a long decimal by any. Correct it or print it."
    )


@pytest.mark.parametrize(
    ("prose", "stale"),
    [
        ("**6.023273**, **6.02**, **6**, **−1.452588**, **10,000**, **95%**, **0.00002**", []),
        ("**6.023274**, **6.03** and **7**", ["6.023274", "6.03", "7"]),
        ("**1.452588** and **10,001** and **96%**", ["1.452588", "10001", "96%"]),
        ("**from 6.02 to 6.5**", ["6.5"]),
        ("**5.514068** is from an earlier cell", ["5.514068"]),
        ("5.514068 and 5.514 are from an earlier cell", []),
        ("It is 5.514069. Or $x = 0.01234$.", ["5.514069", "0.01234"]),
        ("0.000123, 12345, section 32.11.1 and [a link](a.html#1.2345)", []),
        ("**Exercise 32a.1.**\n\n<details>\n\n**7** and 1.2345\n\n</details>", []),
        ("`Q**2` and `Q**3`", []),
    ],
)
def test_a_stale_quote_is_found(prose, stale):
    nearest = printed("mean 6.023273 of 10000, end -1.452588, share 0.9512, error 2.1e-05")
    notebook = new_notebook()
    notebook.cells = [ran(printed("5.514068")), ran(nearest), new_markdown_cell(prose)]
    assert [number for _, number in stale_quotes(notebook)] == stale


# Links


def document(path):
    if path.suffix == ".md":
        return rendered(path.read_text(encoding="utf-8"))
    return rendered("\n\n".join(c.source for c in read(path).cells if c.cell_type == "markdown"))


def anchors(path):
    """As GitHub makes them for Markdown files, and as Jupyter does for notebooks."""
    titles = [heading.get_text() for heading in document(path).select("h1, h2, h3, h4, h5, h6")]
    if path.suffix == ".md":
        titles = [re.sub(r"[^\w -]", "", title.lower()) for title in titles]
    return {title.replace(" ", "-") for title in titles}


def links(path):
    """Each relative link, as the file that it leads to and its anchor."""
    for tag in document(path).select("a[href], img[src]"):
        url = urlsplit(tag.get("href") or tag["src"])
        if not url.scheme:
            yield (path.parent / unquote(url.path or path.name)).resolve(), unquote(url.fragment)


def broken_links(path):
    for target, anchor in links(path):
        # Installed copies and the HTML edition hold the notebooks' folder and nothing else.
        left_behind = path.suffix == ".ipynb" and path.parent not in target.parents
        if left_behind or not target.exists() or (anchor and anchor not in anchors(target)):
            yield target.name, anchor


@pytest.mark.parametrize(
    "path", [*NOTEBOOKS, README, *sorted(ROOT.glob("docs/*.md"))], ids=lambda path: path.stem
)
def test_links_resolve(path):
    assert list(broken_links(path)) == []


def test_the_start_page_links_every_notebook():
    linked = {target for target, _ in links(START)} | {START}
    unlisted = [path.name for path in NOTEBOOKS if path not in linked]
    assert unlisted == [], f"Add a row for each of these to the table in {START.name}."


@pytest.mark.parametrize(
    ("source", "link", "is_broken"),
    [
        ("a.md", "[x](a.ipynb#Two-words) [x](#two-words) [x](https://example.org/b)", False),
        ("a.md", "[x](b.md)", True),
        ("a.md", "![x](b.gif)", True),
        ("a.md", '<img src="b.gif">', True),
        ("a.md", "[x](#one-word)", True),
        ("a.ipynb", "[x](#Two-words)", False),
        ("a.ipynb", "[x](b.ipynb)", True),
        ("a.ipynb", "[x](a.ipynb#two-words)", True),
        ("a.ipynb", "[x](a.md)", False),
        ("a.ipynb", "[x](..)", True),
    ],
)
def test_a_broken_link_is_found(source, link, is_broken, tmp_path):
    text = f"# Two words\n\n{link}"
    (tmp_path / "a.md").write_text(text)
    nbformat.write(new_notebook(cells=[new_markdown_cell(text)]), tmp_path / "a.ipynb")
    assert bool(list(broken_links(tmp_path / source))) == is_broken
