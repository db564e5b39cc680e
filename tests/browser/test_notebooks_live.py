"""The notebooks as a learner meets them, in JupyterLab and Chromium."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.actions import PICTURE, expect_picture, press, readout
from tools.lab import NOTEBOOKS, room, sliders

# Shapes only: a caption that repeats the slider's value must not pass for a changed picture.
SHAPES = f"output => [...output.querySelectorAll('{PICTURE} path')].map(p => p.outerHTML).join()"


@pytest.mark.parametrize("notebook", sorted(NOTEBOOKS.glob("*.ipynb")), ids=lambda path: path.stem)
def test_every_slider_changes_its_picture(lab, notebook):
    with lab.run(notebook) as page:
        explorers = notebook.read_text(encoding="utf-8").count('"mclib": {}')
        expect(page.locator(f".jp-OutputArea {PICTURE}")).to_have_count(explorers)
        for label, handle, output in sliders(page):
            before, space = output.evaluate(SHAPES), room(handle)
            handle.press(max(space, key=space.get))
            changed = f"([output, before]) => ({SHAPES})(output) !== before"
            page.wait_for_function(changed, arg=[output.element_handle(), before])
            assert output.get_by_role("alert").count() == 0, label
        clipped = (
            "labels => labels.filter(l => l.scrollWidth > l.clientWidth).map(l => l.innerText)"
        )
        assert page.locator(".widget-label, .widget-readout").evaluate_all(clipped) == []
        unnamed = re.findall(
            r"- (?:slider|textbox|button)(?! \")",
            "".join(e.aria_snapshot() for e in page.locator(".mclib-explorer").all()),
        )
        assert unnamed == []

        page.set_viewport_size({"width": 853, "height": 480})  # a projector at 150%
        for _ in range(2):  # with the file browser open, and closed
            lab.command("application:toggle-left-area")
            page.wait_for_timeout(300)
            window = page.locator(".jp-WindowedPanel-outer").bounding_box()["height"]
            for explorer in page.locator(".mclib-explorer").all():
                assert explorer.evaluate("e => e.scrollHeight") <= window
        page.set_viewport_size({"width": 1100, "height": 1000})


def test_a_large_editor_fits_a_projector_and_every_entry_can_be_reached(lab):
    with lab.run(["import mclib; mclib.explore.editor(mclib.MarkovChain.ring(10))"]) as page:
        page.set_viewport_size({"width": 853, "height": 480})
        assert page.locator(".mclib-grid > *").first.bounding_box()["height"] > 15  # headings
        corner = page.get_by_role("textbox", name="from 10 to 10")
        corner.fill("0.25")
        assert corner.evaluate("box => box.scrollWidth <= box.clientWidth")  # or it reads 0.2
        expect(page.locator(".jp-OutputArea [role=alert]")).to_contain_text("row for state 10")
        window = page.locator(".jp-WindowedPanel-outer").bounding_box()["height"]
        assert page.locator(".mclib-explorer").evaluate("e => e.scrollHeight") <= window
        page.set_viewport_size({"width": 1100, "height": 1000})


def test_the_picture_follows_a_drag_before_release_and_reset_undoes_it(lab):
    with lab.run(["import mclib; mclib.explore.powers()"]) as page:
        _, handle, _ = next(sliders(page))
        handle.hover()
        page.mouse.down()
        page.mouse.move(1090, handle.bounding_box()["y"], steps=10)
        expect_picture(page, "h = 100,")
        page.mouse.up()
        page.get_by_role("button", name="Reset").click()
        expect_picture(page, "h = 2,")


def test_the_ring_steps_and_plays(lab):
    with lab.run(["import mclib; mclib.explore.ring(step=97)"]) as page:
        page.get_by_role("button", name="Step back").click()
        expect_picture(page, "step = 96,")
        press(page, "Play")
        expect_picture(page, "step = 100,")


def test_reset_stops_play(lab):
    with lab.run(["import mclib; mclib.explore.ring()"]) as page:
        press(page, "Play")
        expect(readout(page, "step")).not_to_have_text("12")
        press(page, "Reset")
        expect_picture(page, "step = 12,")
        page.wait_for_timeout(1000)
        expect_picture(page, "step = 12,")


def test_the_grid_keeps_what_is_half_typed_and_names_stay_text(lab):
    chain = "mclib.MarkovChain([[0.5, 0.5], [1, 0]], ['<b>', '$5-$10'])"
    with lab.run([f"import mclib; chain = {chain}; chain", "mclib.explore.editor(chain)"]) as page:
        first, second = page.locator(".widget-text input").all()[:2]
        first.fill("1/")
        expect(page.locator(".jp-OutputArea [role=alert]")).to_contain_text(
            "to state '<b>' is '1/'"
        )
        expect(first).to_have_value("1/")
        expect_picture(page, "from <b>: 0.5, 0.5;")
        first.fill("1/4")
        second.fill("75%")
        expect_picture(page, "from <b>: 0.25, 0.75;")
        expect(page.locator(".jp-OutputArea [role=alert]")).to_have_count(0)
        for holder in PICTURE, ".mclib-grid", ".jp-OutputArea table":
            expect(page.locator(holder)).to_contain_text("$5-$10")
            expect(page.locator(holder)).to_contain_text("<b>")


def test_a_slider_moved_during_another_cell_harms_neither(lab):
    slow = (
        "import time, matplotlib.pyplot as plt\n"
        "plt.plot([0, 1]); print('drawing', flush=True); time.sleep(2); plt.plot([1, 0])\n"
        "print('lines:', len(plt.gca().lines))"
    )
    with lab.run(["import mclib; mclib.explore.powers()", ""]) as page:
        # A widget that has answered a message may be served by another thread from then on.
        next(sliders(page))[1].press("ArrowRight")
        expect_picture(page, "h = 3,")
        lab.start_last_cell(slow)
        printed = page.locator(".jp-RenderedText")
        expect(printed).to_contain_text("drawing")
        next(sliders(page))[1].press("ArrowRight")
        expect(printed).to_contain_text("lines: 2")
        expect_picture(page, "h = 4,")
