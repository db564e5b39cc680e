"""Whatever the kernel and the network do, an explorer ends up with what the person entered."""

import random

import pytest
from playwright.sync_api import expect

from tests.browser.actions import (
    ALERT,
    PICTURE,
    click_track,
    expect_picture,
    handle,
    press,
    readout,
    slider,
    type_over,
)
from tools.lab import jupyterlab, room
from tools.network import Network

NETWORK = Network()
CONNECTED = """() =>
  jupyterapp.shell.currentWidget.sessionContext.session.kernel.connectionStatus === "connected"
"""
SLOW = """
import time, mclib
from mclib.live import Explorer, Layout, controls
def draw(panels, k):
    time.sleep(2 * (k == 1))
    panels["a"].set_title(k)
e = Explorer(draw, Layout([["a"]], [2]), {"k": controls.whole("k", 0, 0, 9)}); e"""


@pytest.fixture(scope="module")
def lab(browser, tmp_path_factory):
    with jupyterlab(browser, tmp_path_factory.mktemp("course"), via=NETWORK.to) as lab:
        yield lab


def explorer(call):
    return [f"import mclib; e = mclib.explore.{call}; e", ""]


def keep_busy(lab, seconds):
    lab.start_last_cell(f"import time; print('busy', flush=True); time.sleep({seconds})")
    expect(lab.page.locator(".jp-RenderedText")).to_contain_text("busy")


def reconnect(lab):
    NETWORK.reconnect()
    lab.page.wait_for_timeout(300)
    lab.page.wait_for_function(CONNECTED, timeout=60_000)


def drag(page, name, share):
    handle(page, name).hover()
    track = slider(page, name).locator(".noUi-base").bounding_box()
    page.mouse.down()
    page.mouse.move(track["x"] + share * track["width"], track["y"], steps=6)
    page.mouse.up()


def expect_values(lab, **values):
    expect_picture(lab.page, f"At {', '.join(f'{name} = {v}' for name, v in values.items())}.")
    lab.wait_until_quiet()
    assert lab.ask("e.values") == values


def test_entries_wait_in_view_for_a_busy_kernel(lab):
    with lab.run(explorer("joint()")) as page:
        stops = sum(room(handle(page, "m")).values())
        keep_busy(lab, 3)
        drag(page, "m", 0.9)
        for name, text in ("m", "2.5e2"), ("prior a", "1"), ("prior b", "1"):
            type_over(page, name, text)
            assert readout(page, name).inner_text() == text
        expect_values(lab, a=1.0, b=1.0, m=250, seed=32)
        expect(readout(page, "m")).to_have_text("250")
        handle(page, "m").press("ArrowLeft")
        expect(readout(page, "m")).to_have_text("200")

        keep_busy(lab, 2)
        drag(page, "m", 0.2)
        type_over(page, "m", "55")
        press(page, "Reset")
        expect_values(lab, a=2.0, b=2.0, m=2000, seed=32)

        readout(page, "m").fill("250")
        drag(page, "m", 1.1)
        expect_values(lab, a=2.0, b=2.0, m=100_000, seed=32)
        assert sum(room(handle(page, "m")).values()) == stops


def test_a_readout_behaves_like_any_box(lab):
    with lab.run(explorer("gamma()")) as page:
        for text, key in ("77", "Enter"), ("88", "Escape"), ("many", "Enter"):
            readout(page, "m").click()
            page.keyboard.type(text)
            page.keyboard.press(key)
            expect_values(lab, m=77, seed=32)
            expect(readout(page, "m")).to_have_text("77")
        expect(page.locator(ALERT)).to_contain_text("“many” is not")
        press(page, "Reset")
        expect(page.locator(ALERT)).to_have_count(0)


def test_an_entry_that_is_lost_is_sent_again(lab):
    with lab.run(explorer("editor([[0.5, 0.5], [1, 0]])")) as page:
        NETWORK.is_losing = True
        for box, text in zip(page.locator(".mclib-grid input").all(), "01", strict=False):
            box.fill(text)
        type_over(page, "h", "3")
        expect(page.locator(".mclib-code")).to_be_hidden()
        reconnect(lab)
        expect_picture(page, "At h = 3. Diagram of 2 states: 1 to 2 (1)")
        expect(page.locator(".mclib-code")).to_contain_text("is kept")
        assert lab.ask("e.draws.tolist()") == [[0, 1], [1, 0]]
    assert "[[0, 1], [1, 0]]" in (lab.folder / "my_matrices.py").read_text()


def test_the_picture_catches_up_after_an_interrupt(lab):
    with lab.run([SLOW]) as page:
        handle(page, "k").press("ArrowRight")
        page.wait_for_timeout(700)
        lab.interrupt()
        expect_values(lab, k=1)


def test_two_views_of_one_explorer_and_python_agree(lab):
    with lab.run([explorer("powers()")[0], "e"]) as page:
        handle(page, "h").last.press("ArrowRight")
        expect(readout(page, "h")).to_have_text(["3", "3"])
        lab.wait_until_quiet()
        lab.ask("e.set(h=22)")
        expect(readout(page, "h")).to_have_text(["22", "22"])
        for picture in page.locator(PICTURE).all():
            expect(picture).to_contain_text("Q to the power 22.")


@pytest.mark.parametrize("seed", range(3))
def test_random_entries_in_bad_conditions(lab, seed):
    rng, opening = random.Random(seed), {"step": 12, "p": 0.5, "seed": 35}
    labels = {"step": "step", "p": "P(heads)", "seed": "seed"}
    lasts, meant = {"step": 100, "p": 1, "seed": 200}, dict(opening)

    def move(name):
        """Go to an end, where the value is known, and then some stops back."""
        end, back = rng.choice([0, 1]), rng.randrange(4)
        click_track(page, labels[name], 0.5)
        drag(page, labels[name], 1.2 * end - 0.1)
        for _ in range(back):
            handle(page, labels[name]).press("ArrowLeft" if end else "ArrowRight")
        meant[name] = abs(end * lasts[name] - back * (0.02 if name == "p" else 1))

    def type_in(name):
        meant[name] = rng.randrange(1000) / 1000 if name == "p" else rng.randrange(lasts[name])
        type_over(page, labels[name], str(meant[name]))

    def play(_):
        press(page, "Play")
        page.wait_for_timeout(500)
        page.locator(".mclib-player").evaluate(
            "({firstChild: b}) => b.textContent === 'Pause' && b.click()"
        )
        meant["step"] = int(readout(page, "step").inner_text())

    def reset(_):
        press(page, "Reset")
        meant.update(opening)

    with lab.run(explorer("ring()")) as page:
        for trouble in rng.sample(["busy", "delayed", "interrupted", "lost"], 4):
            NETWORK.delay = 0.15 if trouble == "delayed" else 0
            if trouble in ("busy", "interrupted"):
                keep_busy(lab, 2 if trouble == "busy" else 30)
            for turn in range(6):
                NETWORK.is_losing = trouble == "lost" and 1 <= turn <= 3
                rng.choice([move, move, type_in, type_in, play, reset])(rng.choice(list(labels)))
                if turn == 3 and trouble == "lost":
                    reconnect(lab)
                if turn in (2, 4) and trouble == "interrupted":
                    lab.interrupt()
            meant["p"] = round(float(meant["p"]), 3)
            expect_values(lab, **meant)
            shown = [float(readout(page, label).inner_text()) for label in labels.values()]
            assert shown == list(meant.values())
            fresh = f"mclib.explore.ring(**{meant})"
            expect_picture(page, lab.ask(f"repr({fresh})"))
            assert lab.ask(f"e.draws.tolist() == {fresh}.draws.tolist()")
        NETWORK.delay = 0
        lab.ask(f"[e.save('a.png'), {fresh}.save('b.png')]")
        assert (lab.folder / "a.png").read_bytes() == (lab.folder / "b.png").read_bytes()


def test_the_stop_button_ends_a_check_of_an_endless_loop(lab):
    endless = "def corridor(n, p, rng):\n    while n > 0: pass\nprint('started', flush=True)\n"
    with lab.run(["import mclib; mclib.check", ""]) as page:
        lab.start_last_cell(f"{endless}mclib.check('33a.4', corridor)")
        expect(page.locator(".jp-OutputArea").last).to_contain_text("started")
        page.wait_for_timeout(1000)
        lab.interrupt()
        expect(page.locator(".jp-OutputArea").last).to_contain_text("line `while n > 0: pass`")
