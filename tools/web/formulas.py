"""A Sphinx extension that writes formulas as MathML, which needs no script and no network."""

import html
import re
import string
from importlib.resources import files
from pathlib import Path
from typing import Any

import nbformat
from docutils import nodes
from fontTools import subset, ttLib
from latex2mathml.converter import convert
from sphinx.application import Sphinx

# Where latex2mathml departs from TeX: before converting, and afterwards.
_IN_TEX = {r"\\mathrm": r"\\text", r"\\Gamma": r"\\text{Γ}", r"\\big|\\!": ""}
_IN_MATHML = {
    "<mi>&#x0007E;</mi>": "<mo>∼</mo>",
    "<mo>&#x0002F;</mo>": "<mi>/</mi>",
    "(?<=<mo>&#x0003D;</mo>)<mo>&#x02212;</mo>": "<mi>−</mi>",  # the sign of a negative number
}


def mathml(tex: str, display: str = "inline") -> str:
    for pattern, replacement in _IN_TEX.items():
        tex = re.sub(pattern, replacement, tex)
    markup = convert(tex, display=display)
    for pattern, replacement in _IN_MATHML.items():
        markup = re.sub(pattern, replacement, markup)
    return markup


def write_font(notebooks: list[Path], path: Path) -> None:
    """Cut STIX Two Math down to the characters in use. Many systems have no font for formulas."""
    cells = (cell for notebook in notebooks for cell in nbformat.read(notebook, 4).cells)
    prose = "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
    used = "".join(html.unescape(mathml(tex)) for tex in re.findall(r"\$+([^$]+)\$+", prose))
    # Browsers set single letters in Unicode's mathematical italics, Latin and Greek.
    italics = [*range(0x1D434, 0x1D468), ord("ℎ"), *range(0x1D6E2, 0x1D71C)]
    cutter = subset.Subsetter(subset.Options(layout_features=["ssty"], name_IDs=["*"]))
    cutter.populate(text=used + string.printable + "√", unicodes=italics)
    font = ttLib.TTFont(files("ziamath") / "fonts" / "STIXTwoMath-Regular.ttf")
    cutter.subset(font)
    font.flavor = "woff"
    font.save(path)


def _inline(writer: Any, node: nodes.math) -> None:
    writer.body.append(mathml(node.astext()))
    raise nodes.SkipNode


def _displayed(writer: Any, node: nodes.math_block) -> None:
    formula = mathml(node.astext(), display="block")
    # A wide one scrolls, so the keyboard must be able to reach it.
    writer.body.append(f'<div class="formula" tabindex="0">{formula}</div>')
    raise nodes.SkipNode


def setup(app: Sphinx) -> dict[str, bool]:
    app.add_html_math_renderer("mathml", (_inline, None), (_displayed, None))
    return {"parallel_read_safe": True}
