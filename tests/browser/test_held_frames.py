"""Frames that are drawn ahead and held in the browser must never be the wrong ones."""

import json

import pytest
from playwright.sync_api import expect

from tests.browser.actions import (
    PICTURE,
    expect_picture,
    handle,
)

COUNTING = """
import threading, time, mclib
from mclib.live import Explorer, Layout, controls
calls, seconds, height = [], {seconds}, 1
def draw(panels, k):
    calls.append((k, time.monotonic(), threading.current_thread() is threading.main_thread()))
    time.sleep(seconds)
    mclib.plot.trace([0, k, height], limits=(0, 200), ax=panels["a"])
e = Explorer(draw, Layout([["a"]], [2]), {{"k": controls.whole("k", 0, 0, 200)}}, ahead={ahead})
e"""
BUSY = "import time; print('busy', flush=True); time.sleep(3); print('done')"
# Ids differ from view to view, so that they cannot clash on a page.
DRAWN = """svg => svg.innerHTML.replace(/( id="|href="#|url\\(#)\\w+/g, "$1")"""
LOG = """svg => {
  window.seen = [];
  const note = () => seen.push([svg.ariaLabel, svg.ariaBusy]);
  new MutationObserver(note).observe(svg, {attributes: true});
}"""


def counting(ahead=True, seconds=0):
    return [COUNTING.format(ahead=ahead, seconds=seconds), ""]


def rest_on(lab, name):
    """Leave the pointer on a slider until the kernel has nothing more to draw."""
    lab.page.mouse.move(0, 0)
    handle(lab.page, name).first.hover()
    handle(lab.page, name).first.focus()
    lab.wait_until_quiet()


def test_held_frames_equal_fresh_ones_and_work_while_a_cell_runs(lab):
    cells = ["import mclib; mclib.explore.settling()", "mclib.explore.settling(h=8)", ""]
    with lab.run(cells) as page:
        rest_on(lab, "h")
        lab.start_last_cell(BUSY.replace("(3)", "(6)"))
        printed = page.locator(".jp-RenderedText")
        expect(printed).to_contain_text("busy")
        for _ in range(3):
            handle(page, "h").first.press("ArrowRight")
        held, fresh = page.locator(PICTURE).all()
        assert held.get_attribute("aria-label") == fresh.get_attribute("aria-label")
        assert held.evaluate(DRAWN) == fresh.evaluate(DRAWN)
        assert held.get_attribute("aria-busy") == "false"

        handle(page, "ring size").first.press("ArrowRight")  # which is not held at this h
        assert held.get_attribute("aria-busy") == "true"
        assert "done" not in printed.inner_text()
        expect(held).to_have_attribute("aria-busy", "false")
        assert held.get_attribute("aria-label").startswith("At h = 8, size = 6,")


@pytest.mark.parametrize("ahead", [True, False])
def test_a_late_frame_never_replaces_a_newer_one(lab, ahead):
    with lab.run(counting(ahead, seconds=0.08)) as page:
        page.locator(PICTURE).evaluate(LOG)
        for _ in range(30):
            handle(page, "k").press("ArrowRight")
        expect_picture(page, "k = 30.")
        page.wait_for_timeout(500)
        shown = [int(alt.split()[3].strip(".")) for alt, _ in page.evaluate("seen")]
        assert shown == sorted(shown)
        assert shown[-1] == 30
        assert "true" in [busy for _, busy in page.evaluate("seen")]


def test_an_explorer_looks_ahead_once_in_view_nearest_first_on_the_main_thread(lab):
    lab.page.mouse.move(0, 0)
    far_down = counting()[0].removesuffix("e") + "print(end='.\\n' * 90); display(e)"
    with lab.run([far_down]) as page:
        page.wait_for_timeout(1000)
        assert lab.ask("len(calls)") == 1
        handle(page, "k").scroll_into_view_if_needed()
        lab.wait_until_quiet()
        drawn, _, on_main = zip(*lab.ask("calls"), strict=True)
        assert drawn[:2] == (0, 1)
        assert max(drawn[:20]) < 60
        assert len(drawn) == len(set(drawn)) > 30
        assert all(on_main)
        assert lab.ask("repr(e)").startswith("At k = 0.")


def test_a_cell_waits_behind_few_frames(lab):
    with lab.run(counting(seconds=0.04)) as page:
        page.mouse.move(0, 0)
        handle(page, "k").hover()
        page.wait_for_timeout(500)
        # Count frames rather than time them: five of these take 0.2 s.
        sent = page.evaluate("Date.now() / 1000")
        waited = lab.ask(f"sum(t > time.monotonic() - (time.time() - {sent}) for _, t, _ in calls)")
        assert waited <= 5
        assert lab.ask("len(calls)") > 5


def test_code_that_is_not_ours_is_neither_run_ahead_nor_remembered(lab):
    with lab.run(counting(ahead=False)) as page:
        rest_on(lab, "k")
        handle(page, "k").press("ArrowRight")
        expect_picture(page, "k = 1. Trace of 3 values of x from 0 to 1,")
        lab.ask("globals().update(height=7)")
        handle(page, "k").press("ArrowLeft")
        expect_picture(page, "k = 0. Trace of 3 values of x from 0 to 7,")
        assert [k for k, *_ in lab.ask("calls")] == [0, 1, 0]


def test_editing_a_matrix_drops_the_frames_of_the_old_one(lab):
    with lab.run(["import mclib; mclib.explore.editor([[0, 1], [1, 0]])"]) as page:
        rest_on(lab, "h")
        for box, text in zip(page.locator(".widget-text input").all(), "10", strict=False):
            box.fill(text)
        handle(page, "h").press("ArrowRight")
        expect_picture(page, "At h = 2.")
        expect_picture(page, "from 1: 1, 0; from 2: 1, 0.")
    (lab.folder / "my_matrices.py").unlink()


def test_a_saved_notebook_holds_one_picture_and_no_frames(lab):
    with lab.run(["import mclib; mclib.explore.powers()"], "held.ipynb"):
        rest_on(lab, "h")
        lab.command("docmanager:save")
    saved = (lab.folder / "held.ipynb").read_text(encoding="utf-8")
    kinds = [set(output["data"]) for output in json.loads(saved)["cells"][0]["outputs"]]
    assert kinds == [{"text/plain"}, {"text/plain", "image/png"}]
    assert "<path" not in saved


def test_memory_is_bounded_over_many_moves_and_reruns(lab):
    if lab.page.context.browser.browser_type.name != "chromium":
        pytest.skip("only Chromium tells the size of its heap")
    wander = """async moves => {
      const handles = document.querySelectorAll(".noUi-handle");
      for (let i = 0; i < moves; i++) {
        const handle = handles[(i / 25 | 0) % 3], key = i % 450 < 300 ? "ArrowRight" : "ArrowLeft";
        handle.focus();
        handle.dispatchEvent(new KeyboardEvent("keydown", {key, bubbles: true}));
        await new Promise(done => setTimeout(done, 4));
      }
    }"""
    with lab.run(["import gc, mclib; e = mclib.explore.burn_in(start=-50, phi=0); e"]) as page:
        devtools = page.context.new_cdp_session(page)

        def after(moves, reruns):
            page.evaluate(wander, moves)
            for _ in range(reruns):
                lab.run_all()
            devtools.send("HeapProfiler.collectGarbage")
            heap = devtools.send("Runtime.getHeapUsage")["usedSize"]
            return heap, lab.ask("[gc.collect(), len(gc.get_objects())][1]")

        heap, objects = after(200, 2)
        for later_heap, later_objects in after(1000, 0), after(0, 10):
            assert later_heap - heap < 8e6  # a thousand frames would be 20 MB
            assert later_objects - objects < 25_000  # two figures' worth
