"""A Sphinx extension that writes formulas as MathML, which needs no script and no network."""

import html
import re
import string
from collections.abc import Sequence
from importlib.resources import files
from itertools import pairwise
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
    # Browsers draw this accent as a speck, so site.css draws the bar.
    "<mover>(<mi>[^<]*</mi>)<mo[^>]*>&#x000AF;</mo></mover>": r'<mrow class="bar">\1</mrow>',
}


# MathML never breaks a line, so a displayed formula is cut before these, the first by choice.
_BREAKS = (
    r"\\q?quad",
    r"=|\\approx|\\propto|\\sim",
    r"\+|\\times|\\cdots",
    r"(\\;|\\cdot)(?= *[pP]\()",
)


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


def breakable(tex: str, breaks: Sequence[str] = _BREAKS) -> str:
    """Return nested groups of formulas, which a narrow screen can wrap between."""
    if not breaks or "\\begin" in tex or "\\\\" in tex:
        return mathml("{}" + tex, display="block")
    cuts = [
        found.start() for found in re.finditer(breaks[0], tex) if _is_whole(tex[: found.start()])
    ]
    parts = [tex[start:end] for start, end in pairwise([0, *cuts, len(tex)]) if start < end]
    return "".join(f"<span>{breakable(part, breaks[1:])}</span>" for part in parts)


def _is_whole(tex: str) -> bool:
    """Say whether every bracket has been closed."""
    return sum(map(tex.count, "({[")) == sum(map(tex.count, ")}]"))


def _displayed(writer: Any, node: nodes.math_block) -> None:
    # One that is still too wide scrolls, so the keyboard must be able to reach it.
    writer.body.append(f'<div class="formula" tabindex="0">{breakable(node.astext())}</div>')
    raise nodes.SkipNode


def setup(app: Sphinx) -> dict[str, bool]:
    app.add_html_math_renderer("mathml", (_inline, None), (_displayed, None))
    return {"parallel_read_safe": True}
