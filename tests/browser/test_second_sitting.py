"""A learner types, saves, restarts and comes back."""

import pytest
from numpy.testing import assert_allclose
from playwright.sync_api import expect

import mclib
from tests.browser.actions import (
    ALERT,
    PICTURE,
    click_track,
    expect_picture,
    handle,
    press,
    readout,
    type_over,
)
from tools.lab import NOTEBOOKS, jupyterlab

LINE = "Run All Cells brings the sliders back"
EDITOR = ["import mclib", "grid = mclib.explore.editor([[0.5, 0.5], [1, 0]]); grid"]
SESSION = "jupyterapp.shell.currentWidget.sessionContext"


def type_row(page, *texts):
    for box, text in zip(page.locator(".widget-text input").all(), texts, strict=False):
        box.fill(text)


def expect_code_for(page, first_row):
    code = page.locator(".mclib-code code")
    expect(code).to_contain_text(first_row)
    return eval(code.inner_text(), {"mclib": mclib})


def test_pictures_and_a_typed_matrix_are_there_the_next_day(browser, tmp_path):
    with jupyterlab(browser, tmp_path) as lab:
        with lab.run(NOTEBOOKS / "32b_monte_carlo_error.ipynb", "errors.ipynb") as page:
            explorers = page.locator(PICTURE).count()
            lab.command("docmanager:save")
        with lab.run(EDITOR, "editor.ipynb") as page:
            type_row(page, "1/3", "2/3")
            expect_code_for(page, "[1/3, 2/3]")
            lab.command("docmanager:save")

    with jupyterlab(browser, tmp_path) as lab:
        with lab.open("errors.ipynb") as page:
            assert explorers == 5
            expect(page.locator(".jp-OutputArea").get_by_text(LINE)).to_have_count(explorers)
            expect(page.locator(".jp-RenderedImage img")).to_have_count(explorers)
            expect(page.get_by_text("model not found")).to_have_count(0)
            lab.run_all()
            expect(page.locator(PICTURE)).to_have_count(explorers)
            expect(page.get_by_text(LINE)).to_have_count(0)
        with lab.open("editor.ipynb") as page:
            lab.run_all()
            expect_code_for(page, "[0.5, 0.5]")
    line = (tmp_path / "my_matrices.py").read_text().splitlines()[-1]
    assert_allclose(eval(line, {"mclib": mclib}).Q, [[1 / 3, 2 / 3], [1, 0]])


@pytest.mark.parametrize("ending", ["restartKernel()", "shutdown()", "crash"])
def test_a_slider_whose_kernel_is_gone_says_so(lab, ending):
    with lab.run(["import mclib; mclib.explore.powers()", ""]) as page:
        if ending == "crash":
            lab.start_last_cell("import os; os._exit(1)")
            press(page, "Ok")
        else:
            page.evaluate(f"async () => {{ await {SESSION}.{ending}; }}")
        handle(page, "h").press("ArrowRight")
        expect(page.locator(ALERT)).to_contain_text(LINE)


def test_a_typed_matrix_outlasts_reset_and_a_rerun(lab):
    kept = lab.folder / "my_matrices.py"
    kept.write_text("# my own note\n")
    with lab.run(EDITOR) as page:
        type_row(page, "25%", "0.7")
        expect(page.locator(ALERT)).to_contain_text("sums to 0.95")
        with pytest.raises(RuntimeError, match=r"ValueError: The row for state 1 sums to 0\.95"):
            lab.ask("grid.draws.tolist()")
        type_row(page, "25%", "0,75")
        expect_picture(page, "from 1: 0.25, 0.75;")
        press(page, "Reset")
        expect_picture(page, "from 1: 0.5, 0.5;")
        expect_code_for(page, "[0.5, 0.5]")
        lab.run_all()
        type_row(page, "0.1", "0.9")
        expect_picture(page, "from 1: 0.1, 0.9;")
    assert [line for line in kept.read_text().splitlines() if line] == [
        "# my own note",
        "mclib.MarkovChain([[0.25, 0.75], [1, 0]], states=[1, 2])",
        "mclib.MarkovChain([[0.1, 0.9], [1, 0]], states=[1, 2])",
    ]
    kept.unlink()


def test_a_typed_value_is_taken_as_it_is_or_refused(lab):
    with lab.run(["import mclib; e = mclib.explore.ring(); e"]) as page:
        for name, text in ("seed", "2024"), ("P(heads)", "0.75"), ("step", "7"):
            type_over(page, name, text)
            expect(readout(page, name)).to_have_text(text)
        expect_picture(page, "step = 7, p = 0.75, seed = 2024.")
        type_over(page, "P(heads)", "1/3")
        expect_picture(page, "p = 0.33333")
        for text, cause in ("1.5", "from 0 to 1, not 1.5"), ("half", "“half” is not"):
            type_over(page, "P(heads)", text)
            handle(page, "seed").hover()  # frames that arrive must not wipe the message
            lab.wait_until_quiet()
            expect(page.locator(ALERT)).to_contain_text(cause)
        assert lab.ask("e.values") == {"step": 7, "p": 1 / 3, "seed": 2024}
        handle(page, "seed").press("ArrowLeft")
        expect_picture(page, "seed = 200.")
        expect(page.locator(ALERT)).to_have_count(0)


def test_a_count_can_be_typed_as_people_write_it(lab):
    with lab.run(["import mclib; mclib.explore.gamma()"]) as page:
        for text, m in ("12,345", 12_345), ("1e5", 100_000), (" 11 ", 11):
            type_over(page, "m", text)
            expect_picture(page, f"m = {m},")


def test_reset_and_then_a_click_while_the_kernel_is_busy(lab):
    with lab.run(["import mclib; e = mclib.explore.ring(); e", ""]) as page:
        type_over(page, "P(heads)", "0.9")
        expect_picture(page, "p = 0.9,")
        lab.start_last_cell("import time; print('busy', flush=True); time.sleep(2); print('done')")
        expect(page.locator(".jp-RenderedText")).to_contain_text("busy")
        press(page, "Reset")
        click_track(page, "P(heads)", 0.2)
        expect(page.locator(".jp-RenderedText")).to_contain_text("done")
        lab.wait_until_quiet()
        assert lab.ask("e.values['p']") == 0.2
        expect(readout(page, "P(heads)")).to_have_text("0.20")
        expect_picture(page, "p = 0.2,")
