"""The web edition in the browser."""

import base64
import gzip
import json
import random
import re
import zipfile
from itertools import product

import nbformat
import numpy as np
import pytest
from axe_playwright_python.sync_playwright import Axe
from bs4 import BeautifulSoup
from playwright.sync_api import expect

from mclib import explore
from tests.course import NOTEBOOKS
from tests.marks import sent
from tests.site.pages import DESKTOP, LESSONS, PHONE, SITE, needs_site, visit

pytestmark = needs_site

PAGES = [*LESSONS, "install", "reference", "teaching"]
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
UNTRUE = (
    r"Shift\+Enter|Run All|run the cell|cell above|▶|■|left below|type over|README|\$|\\[a-z]{3}"
)
SCROLLING = "all => all.filter(e => e.scrollWidth > e.clientWidth + 1).map(e => e.innerText)"
CUT_OFF = """pres => pres.filter(pre => pre.getBoundingClientRect().right > innerWidth ||
  (pre.scrollWidth > pre.clientWidth && getComputedStyle(pre).overflowX !== "auto")).length"""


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
    """Yield each explorer's fields, and its frames by their texts."""
    page = BeautifulSoup((SITE / f"{name}.html").read_text(encoding="utf-8"), "html.parser")
    for explorer in page.select(".explorer"):
        settings = json.loads(explorer["data-explorer"])
        data = (SITE / settings["frames"]).read_text().split('"')[1]
        packet = json.loads(gzip.decompress(base64.b64decode(data)))
        frames = {
            tuple(frame["texts"]): (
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
    for make, phis, (fields, frames) in zip(
        makers, named, published("33d_continuous_chains"), strict=True
    ):
        assert set(phis) <= {stop for f in fields if f["name"] == "phi" for stop in f["stops"]}
        for texts in random.Random(1).sample(sorted(frames), 5):
            frame = sent(make(*(float(text.replace(",", "")) for text in texts)))
            assert frames[texts] == (frame.svg, frame.alt)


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
        assert page.locator(".formula").evaluate_all(SCROLLING) == []
        if name in LESSONS:
            assert re.findall(UNTRUE, page.locator("article").inner_text()) == []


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
    assert sum(path.stat().st_size for path in SITE.rglob("*")) <= 100e6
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
        expect(page.get_by_text("Checking needs this folder to be served")).to_have_count(7)
        assert page.locator("math").count() > 20
        assert page.locator("a[href*=mybinder]").count() == 0
        page.locator("article").get_by_role("link", name="next notebook").click()
        expect(page.locator("h1").last).to_contain_text("32b")


def test_search_finds_a_lesson(browser, hosted):
    with visit(browser, "search", hosted) as page:
        page.goto(f"{hosted}/search.html?q=autoregressive")
        expect(page.locator("#search-results")).to_contain_text("Continuous chains")
        page.goto(f"{hosted}/search.html?q=continuous")
        expect(page.locator("#search-results .context").first).to_be_visible()
        assert not re.search(r"\.pdf|System Settings", page.locator("#search-results").inner_text())
        box = page.locator(".bd-search-container input")
        icon = page.locator(".bd-search-container i").bounding_box()
        padding = box.evaluate("e => parseFloat(getComputedStyle(e).paddingLeft)")
        assert icon["x"] + icon["width"] < box.bounding_box()["x"] + padding


def test_an_address_opens_an_explorer_at_its_settings(browser):
    with visit(browser, "33c_stationary_distribution") as page:
        settling = next(live(page))
        settling.get_by_role("slider", name="ring size").press("ArrowRight")
        expect(page).to_have_url(re.compile("size=6"))
        address = settling.get_by_role("link", name="Link").get_attribute("href")
        for arrive in (
            page.reload,
            lambda: [page.goto("about:blank"), page.go_back()],
            lambda: page.goto(address),
        ):
            arrive()
            expect(next(live(page)).locator(PICTURE)).to_contain_text("has period 2")


def test_the_stops_show_what_the_text_says():
    def stops(page, i):
        return {field["name"]: field["stops"] for field in list(published(page))[i][0]}

    settling = stops("33c_stationary_distribution", 0)
    assert [int(h) % 2 for h in settling["h"]] == [i % 2 for i in range(len(settling["h"]))]
    assert settling["start"] == [str(state) for state in range(1, 11)]
    integration = stops("32a_monte_carlo_integration", 1)
    assert len(set(np.diff([float(x) for x in integration["threshold"][:-1]]))) == 1
    assert {"0.50", "0.99"} <= set(integration["level"])
    assert len(integration["seed"]) >= 6


def test_rain_that_never_ends_can_be_tried(browser):
    with visit(browser, "extra_your_own_chain") as page:
        editor = next(live(page))
        editor.get_by_role("combobox").select_option(label="rainy never ends")
        expect(editor.locator("tr").last.locator("td")).to_have_text(["0", "0", "1"])
        expect(editor.locator(PICTURE)).to_have_attribute(
            "aria-label", re.compile("exact: 0, 0, 1")
        )


def test_frames_that_fail_to_load_can_be_tried_again(browser, hosted):
    with browser.new_page(**DESKTOP) as page:
        page.route("**/frames/*", lambda route: route.abort(), times=1)
        page.goto(f"{hosted}/33b_transition_matrix.html")
        (explorer := page.locator(".explorer")).scroll_into_view_if_needed()
        expect(explorer.get_by_role("alert")).to_contain_text("did not load")
        assert explorer.locator("form").evaluate("form => form.inert")
        explorer.get_by_role("button", name="Try again").click()
        next(live(page)).get_by_role("slider", name="h").press("ArrowRight")
        expect(explorer.locator(PICTURE)).to_contain_text("Q to the power 3.")


@pytest.mark.parametrize("is_hosted", [False, True])
def test_a_download_is_a_saved_notebook(browser, hosted, is_hosted):
    with visit(browser, LESSONS[1], hosted if is_hosted else None) as page:
        page.get_by_role("button", name="Download this page").hover()
        with page.expect_download() as download:
            page.locator(".btn-download-source-button").dispatch_event("click")
        assert download.value.suggested_filename == NOTEBOOKS[1].name
        assert download.value.path().read_bytes() == NOTEBOOKS[1].read_bytes()


def test_the_install_page_offers_the_whole_project():
    assert "somebody else" in (SITE / "install.html").read_text(encoding="utf-8")
    names = zipfile.ZipFile(SITE / "monte-carlo-companion.zip").namelist()
    assert {"pyproject.toml", "viewer.js", NOTEBOOKS[0].name} <= {n.split("/")[-1] for n in names}
    assert (SITE / ".nojekyll").exists()


def test_on_a_phone_the_sliders_stay_in_view_and_a_scroll_moves_none(browser):
    with visit(browser, "extra_towards_mcmc", **PHONE) as page:
        *_, convergence = live(page)
        convergence.locator(PICTURE).last.evaluate(
            "e => e.scrollIntoView({block: 'end', behavior: 'instant'})"
        )
        gap = convergence.get_by_role("slider", name="gap")
        box, before = gap.bounding_box(), (gap.input_value(), page.evaluate("scrollY"))
        assert 40 < box["y"] < 400
        finger = page.context.new_cdp_session(page)
        for kind, rise in [("Start", 0), *(("Move", y) for y in range(10, 100, 10)), ("End", None)]:
            points = [] if rise is None else [{"x": box["x"] + 20, "y": box["y"] + 22 + rise}]
            finger.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})
        page.wait_for_function(f"scrollY < {before[1]}")
        assert gap.input_value() == before[0]


@pytest.mark.parametrize("name", LESSONS)
def test_code_fits_a_desktop_and_prints_in_dark_ink(browser, name):
    with visit(browser, name, **DESKTOP, color_scheme="dark") as page:
        assert page.locator("article pre").evaluate_all(SCROLLING) == []
        page.emulate_media(media="print")
        page.set_viewport_size({"width": 700, "height": 900})
        assert page.locator("article pre").evaluate_all(SCROLLING) == []
        inks = "all => [...new Set(all.map(e => getComputedStyle(e).color))]"
        assert page.locator("article :is(p, pre span)").evaluate_all(inks) == ["rgb(0, 0, 0)"]
