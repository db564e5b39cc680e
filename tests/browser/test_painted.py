"""What Chromium paints in the notebook, against matplotlib's own saved figure."""

from io import BytesIO

import numpy as np
import pytest
from PIL import Image
from scipy.ndimage import uniform_filter

from tests.browser.actions import PICTURE

SETUP = """
import mclib, matplotlib
from mclib.explore import *
lopsided = mclib.MarkovChain([[0.1, 0.9, 0], [0, 0.3, 0.7], [0.6, 0, 0.4]], ["a", "<b>", "$5-$10"])
from mclib.live import Layout, controls
def plain(panels, k):
    ax = panels["a"]
    ax.fill_between([1, 2, 3], [1, k, 9], hatch="/", label="x")
    ax.plot([1, 2, 3], [k, 2, 1], "s--")
    ax.plot([2, 2.02, 2.04], [4, 4, 4], "ko", markersize=20, markerfacecolor="white")
    ax.annotate("here", (2, 2), (1.2, 6), arrowprops={})
    ax.set(title=f"k is {k}", yscale="log")
    ax.yaxis.set_major_formatter("{x:g}")  # or they are formulas, which a frame has as outlines
    ax.minorticks_off(), ax.grid(), ax.legend()
def saved(explorer):
    with matplotlib.rc_context({"svg.fonttype": "none"}):
        explorer.save("saved.svg")
"""
# Each is moved before it is looked at, so that it also shows what earlier frames leave behind.
MOVES = {
    "integration()": "m=100",
    "joint()": "a=5, b=1",
    "intervals()": "m=10",
    "running_mean()": "m=300",
    "ring()": "step=40, p=0.9",
    "powers(lopsided)": "h=1",
    "settling()": "size=8, h=3",
    "ar1()": "phi=0.99, n=200",
    "burn_in()": "start=-30",
    "editor(lopsided)": "h=2",
    "powers(mclib.MarkovChain.ring(20, 0.9))": "h=3",
    "Explorer(plain, Layout([['a']], [3]), {'k': controls.whole('k', 1, 1, 3)})": "k=3",
}
TEXTS = """svg => [...svg.querySelectorAll("text")].filter(t => t.textContent.trim()).map(text => {
  const [whole, box] = [svg, text].map(e => e.getBoundingClientRect());
  const at = [box.x + box.width / 2 - whole.x, box.y + box.height / 2 - whole.y];
  text.style.visibility = "hidden";
  return [text.textContent.replace(/\\s/g, ""), at];
})"""


def look(svg):
    """Return the texts with their places, and the pixels of all the rest."""
    texts = svg.evaluate(TEXTS)
    return texts, np.asarray(Image.open(BytesIO(svg.screenshot())).convert("RGB"), dtype=float)


@pytest.fixture(scope="module")
def notebook(lab):
    with lab.run([SETUP, *(f"e{i} = {call}; e{i}" for i, call in enumerate(MOVES))]) as page:
        yield page


@pytest.mark.parametrize(("i", "move"), list(enumerate(MOVES.values())), ids=list(MOVES))
def test_the_live_picture_is_the_saved_one(browser, lab, notebook, i, move):
    lab.ask(f"[e{i}.set({move}), saved(e{i})]")
    live = notebook.locator(PICTURE).nth(i)
    # At whole pixels, or the edges of shapes would be smoothed differently.
    place = "position:fixed; left:0; top:0; width:800px; height:auto; z-index:99; background:white"
    with browser.new_page() as blank:
        blank.set_content("<body></body>")
        blank.evaluate(
            "svg => { document.body.innerHTML = svg; }", live.evaluate("e => e.outerHTML")
        )
        blank.add_style_tag(content=f"body > svg {{ {place}; stroke-linejoin: round }}")
        live_texts, live_pixels = look(blank.locator("body > svg"))
        saved = (lab.folder / "saved.svg").read_text(encoding="utf-8")
        blank.evaluate("svg => { document.body.innerHTML = svg; }", saved[saved.index("<svg") :])
        saved_texts, saved_pixels = look(blank.locator("body > svg"))

    assert sorted(text for text, _ in live_texts) == sorted(text for text, _ in saved_texts)
    for text, at in live_texts:
        gap = min(
            np.abs(np.subtract(at, there)).max() for same, there in saved_texts if same == text
        )
        assert gap < 1, text
    assert np.abs(uniform_filter(live_pixels - saved_pixels, (3, 3, 1))).max() < 100


def test_a_formula_needs_no_font(lab):
    cell = SETUP + (
        "def draw(panels, k): panels['a'].set_axis_off(); panels['a'].text(0, 0.3, "
        "r'$\\mathbb{E}\\sqrt{x^2 + 1}$', size=60)\n"
        "e = Explorer(draw, Layout([['a']], [3]), {'k': controls.seed(1)}); e.save('a.png'); e"
    )
    with lab.run([cell]) as page:
        live = Image.open(BytesIO(page.locator(PICTURE).last.screenshot())).convert("L")
    saved = Image.open(lab.folder / "a.png").convert("L").resize(live.size)
    difference = np.asarray(live, dtype=float) - np.asarray(saved)
    assert np.asarray(live).min() < 50
    assert np.abs(uniform_filter(difference, 7)).max() < 80
