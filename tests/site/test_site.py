"""The web edition in the browser. Build it first, and name its folder in MCLIB_SITE."""

import base64
import gzip
import json
import os
import random
import re
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from itertools import product
from pathlib import Path

import nbformat
import pytest
from axe_playwright_python.sync_playwright import Axe
from bs4 import BeautifulSoup
from playwright.sync_api import expect

from mclib import explore
from tests.course import NOTEBOOKS
from tests.marks import sent

pytestmark = pytest.mark.skipif("MCLIB_SITE" not in os.environ, reason="MCLIB_SITE is not set")

SITE = Path(os.environ.get("MCLIB_SITE", "")).resolve()
LESSONS = [path.stem for path in NOTEBOOKS]
PAGES = [*LESSONS, "reference", "teaching"]
DESKTOP = {"viewport": {"width": 1280, "height": 900}}
PHONE = {"viewport": {"width": 390, "height": 800}, "has_touch": True, "is_mobile": True}
PICTURE = "svg[role=img]"
# Moves a slider to its far end, and reports what is on show at the next paint.
MOVE = """async input => {
  const explorer = input.closest(".explorer");
  const shapes = () => [...explorer.querySelectorAll("svg path")].map(p => p.outerHTML).join();
  const moveTo = value => {
    input.value = value;
    input.dispatchEvent(new Event("input", {bubbles: true}));
    return new Promise(requestAnimationFrame);
  };
  const [before, opening] = [shapes(), input.value];
  await moveTo(opening > input.max / 2 ? 0 : input.max);
  const seen = {changed: shapes() !== before, busy: explorer.querySelector("svg").ariaBusy};
  await moveTo(opening);
  return seen;
}"""
SMALLEST_TEXT = """explorer => Math.min(...[...explorer.querySelectorAll("svg text")].map(
  text => parseFloat(getComputedStyle(text).fontSize) *
    Math.hypot(text.getScreenCTM().a, text.getScreenCTM().b)
))"""
BROKEN_NUMBERS = """() => {
  const walker = document.createTreeWalker(document.querySelector("article"), NodeFilter.SHOW_TEXT);
  const broken = [];
  while (walker.nextNode()) {
    for (const found of walker.currentNode.data.matchAll(/\\d[\\d.,]*\\d/g)) {
      const range = new Range();
      range.setStart(walker.currentNode, found.index);
      range.setEnd(walker.currentNode, found.index + found[0].length);
      const lines = new Set([...range.getClientRects()].map(box => Math.round(box.top)));
      if (lines.size > 1) broken.push(found[0]);
    }
  }
  return broken;
}"""
CUT_OFF = """pres => pres.filter(pre => pre.getBoundingClientRect().right > innerWidth ||
  (pre.scrollWidth > pre.clientWidth && getComputedStyle(pre).overflowX !== "auto")).length"""


class Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def hosted():
    """The site's address on a plain static host, under a sub-path."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Quiet, directory=SITE.parent)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/{SITE.name}"
        server.shutdown()


@contextmanager
def visit(browser, name, root=None, **device):
    """Open a page with every request outside the site refused. Nothing may fail."""
    root, faults = root or SITE.as_uri(), []
    with browser.new_page(**device or DESKTOP) as page:
        page.route(lambda url: not url.startswith(root), lambda route: route.abort())
        if device.get("java_script_enabled", True):  # otherwise every script "fails"
            page.on("requestfailed", lambda request: faults.append(request.url))
        page.on("response", lambda reply: reply.status >= 400 and faults.append(reply.url))
        page.on("pageerror", lambda error: faults.append(error.message))
        page.goto(f"{root}/{name}.html")
        yield page
        assert faults == []


def live(page):
    """Yield each explorer, scrolled into view and with its frames loaded."""
    for explorer in page.locator(".explorer").all():
        explorer.scroll_into_view_if_needed()
        expect(explorer.locator(PICTURE).first).to_have_attribute("aria-busy", "false")
        yield explorer


def stored_explorers(name):
    notebook = nbformat.read(NOTEBOOKS[LESSONS.index(name)], 4)
    outputs = (output for cell in notebook.cells for output in cell.get("outputs", []))
    return [out.data["text/plain"] for out in outputs if "mclib" in out.get("metadata", {})]


def published(name):
    """Yield each explorer's fields, and its frames by key."""
    page = BeautifulSoup((SITE / f"{name}.html").read_text(encoding="utf-8"), "html.parser")
    for explorer in page.select(".explorer"):
        settings = json.loads(explorer["data-explorer"])
        data = (SITE / settings["frames"]).read_text().split('"')[1]
        packet = json.loads(gzip.decompress(base64.b64decode(data)))
        frames = {
            tuple(frame["key"]): (
                "".join(packet["layers"][i] for i in frame["layers"]),
                frame["alt"],
            )
            for frame in packet["frames"]
        }
        yield settings["fields"], frames


@pytest.mark.parametrize("name", LESSONS)
@pytest.mark.parametrize("on_phone", [False, True], ids=["desktop, from a file", "phone, hosted"])
def test_every_slider_changes_its_picture_by_the_next_paint(browser, hosted, name, on_phone):
    with visit(browser, name, *[hosted] * on_phone, **PHONE if on_phone else DESKTOP) as page:
        for explorer, opening in zip(live(page), stored_explorers(name), strict=True):
            expect(explorer.locator(PICTURE).first).to_have_attribute("aria-label", opening)
            assert explorer.evaluate(SMALLEST_TEXT) >= 8.5
            for slider in explorer.get_by_role("slider").all():
                assert slider.evaluate(MOVE) == {"changed": True, "busy": "false"}
                assert slider.bounding_box()["height"] >= (44 if on_phone else 24)
            slider.press("End")
            explorer.get_by_role("button", name="Reset").press("Enter")
            expect(explorer.locator(PICTURE).first).to_have_attribute("aria-label", opening)


@pytest.mark.parametrize("name", LESSONS)
def test_every_combination_has_its_frame(name):
    for fields, frames in published(name):
        assert frames.keys() == set(product(*(field["stops"] for field in fields)))
        for field in fields:
            assert field.get("name") not in ("m", "h", "phi") or len(field["stops"]) >= 15


def test_frames_equal_the_notebooks_and_hold_the_settings_that_the_text_names():
    makers = explore.ar1, explore.burn_in, explore.coverage
    named = ["0.60", "-1.00", "1.00"], ["0.90", "0.99"], ["0.00", "0.90"]
    for make, phis, (fields, frames) in zip(makers, named, published(LESSONS[7]), strict=True):
        assert set(phis) <= {stop for f in fields if f["name"] == "phi" for stop in f["stops"]}
        for key in random.Random(1).sample(sorted(frames), 5):
            frame = sent(make(*(float(text.replace(",", "")) for text in key)))
            assert frames[key] == (frame.svg, frame.alt)


def test_play_the_keyboard_and_a_finger(browser):
    with visit(browser, "33a_markov_chains", **PHONE) as page:
        ring = next(live(page))
        picture, step = ring.locator(PICTURE).first, ring.get_by_role("slider", name="step")
        step.press("ArrowRight")
        expect(picture).to_have_attribute("aria-label", re.compile("At step = 13,"))
        step.tap(position={"x": step.bounding_box()["width"] - 12, "y": 22})
        expect(picture).to_have_attribute("aria-label", re.compile(r"At step = 9\d,"))
        ring.get_by_role("button", name="Play").press("Space")
        expect(picture).to_have_attribute("aria-label", re.compile("At step = 100,"))
        expect(ring.get_by_role("button", name="Play")).to_be_visible()


@pytest.mark.parametrize("name", PAGES)
def test_a_page_fits_a_phone_and_says_nothing_untrue(browser, name):
    with visit(browser, name, **PHONE) as page:
        list(live(page))
        page.locator("article details").evaluate_all("all => all.forEach(d => d.open = true)")
        assert page.evaluate("document.documentElement.scrollWidth") == 390
        assert page.locator("article pre").evaluate_all(CUT_OFF) == 0
        assert page.evaluate(BROKEN_NUMBERS) == []
        if name in LESSONS:
            untrue = r"Shift\+Enter|Run All|run the cell|cell above|three dots|\$|\\[a-z]{3}"
            assert re.findall(untrue, page.locator("article").inner_text()) == []


@pytest.mark.parametrize("name", PAGES)
@pytest.mark.parametrize(
    "device", [DESKTOP, PHONE | {"color_scheme": "dark"}], ids=["light", "dark"]
)
def test_axe_finds_nothing_serious(browser, hosted, name, device):
    with visit(browser, name, hosted, **device) as page:
        list(live(page))
        page.locator("article details").evaluate_all("all => all.forEach(d => d.open = true)")
        found = Axe().run(page, options={"preload": False}).response["violations"]
        serious = [v for v in found if v["impact"] in ("serious", "critical")]
        assert [(v["id"], v["nodes"][0]["html"][:200]) for v in serious] == []


@pytest.mark.parametrize("name", LESSONS)
def test_without_javascript_each_explorer_is_its_picture(browser, name):
    with visit(browser, name, **DESKTOP, java_script_enabled=False) as page:
        for alt in stored_explorers(name):
            expect(page.get_by_alt_text(alt, exact=True)).to_be_visible()
        expect(page.locator("article").get_by_role("slider")).to_have_count(0)


@pytest.mark.parametrize("name", ["index", *PAGES])
def test_the_first_view_is_light(browser, hosted, name):
    with visit(browser, name, hosted) as page:
        page.wait_for_load_state("networkidle")
        loaded = page.evaluate("performance.getEntries().map(e => e.decodedBodySize ?? 0)")
        assert 1e5 < sum(loaded) <= 1.5e6


def test_the_site_is_small_and_its_downloads_are_the_notebooks():
    assert sum(path.stat().st_size for path in SITE.rglob("*")) <= 60e6
    for path in NOTEBOOKS:
        assert (SITE / "_sources" / path.name).read_bytes() == path.read_bytes()


def test_contents_next_search_and_folded_solutions(browser):
    with visit(browser, "index") as page:
        listed = page.locator(".bd-sidebar-primary a.reference").evaluate_all(
            "a => a.map(a => a.href)"
        )
        assert {address.rpartition("/")[2] for address in listed} >= {
            f"{p}.html" for p in PAGES[1:]
        }
        page.locator("a.right-next").click()
        expect(page.locator("h1").last).to_contain_text("32a")
        expect(page.locator("details pre").first).to_be_hidden()
        expect(page.get_by_text("Checking your answer needs")).to_have_count(7)
        assert page.locator("math").count() > 20
        assert page.locator("a[href*=mybinder]").count() == 0
        page.locator("article").get_by_role("link", name="next notebook").click()
        expect(page.locator("h1").last).to_contain_text("32b")


def test_search_finds_a_lesson(browser, hosted):
    with visit(browser, "search", hosted) as page:
        page.goto(f"{hosted}/search.html?q=autoregressive")
        expect(page.locator("#search-results")).to_contain_text("Continuous chains")
