"""Exercises on the web page. MCLIB_BROWSER=firefox-esr runs these in Firefox."""

import json
import re

import numpy as np
import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect

import mclib
from tests.course import NOTEBOOKS, solutions
from tests.site.pages import DESKTOP, SITE, needs_site, visit

pytestmark = needs_site

WITH_EXERCISES = [path for path in NOTEBOOKS if solutions(path)]
STEP = "def step(state, Q, rng):\n    {}\n"


def exercise(page, name):
    return page.locator(f"#exercise-{name.replace('.', '-')}")


def reply_to(page, name, code):
    exercise(page, name).get_by_role("textbox").fill(code)
    exercise(page, name).get_by_role("button", name="Check").click()
    expect(exercise(page, name)).not_to_have_attribute("aria-busy", "true")
    return exercise(page, name).get_by_role("status").text_content()


def notebooks_reply(name, code):
    exec(code, names := {"np": np})
    return repr(mclib.check(name, names.get("step") or names["answer"]))


@pytest.mark.parametrize("path", WITH_EXERCISES, ids=lambda path: path.stem)
def test_every_solution_is_right_and_shows_its_value(browser, hosted, path):
    with visit(browser, path.stem, hosted) as page:
        worked = solutions(path)
        for name, code in worked.items():
            outline = exercise(page, name).get_by_role("textbox").input_value()
            assert reply_to(page, name, outline).startswith("Not tried yet."), name
            assert reply_to(page, name, f"{outline}\n{code}").startswith("Right."), name
        expect(page.locator(".score")).to_have_text(f"{len(worked)} of {len(worked)} right")
        values = page.locator("details .highlight-text").all_text_contents()
        assert sum(bool(re.search(r" (is|gives) \S", value)) for value in values) == len(worked)


def test_the_reply_is_the_notebooks_word_for_word(browser, hosted):
    with visit(browser, "33b_transition_matrix", hosted) as page:
        for name, code in [
            ("33b.1", "answer = np.eye(3)"),
            ("33b.2", "answer = 0.12"),
            ("33b.2", "answer = '11.5%'"),
            ("33b.4", STEP.format("return rng.choice(len(Q), p=Q[state - 1])")),
            ("33b.4", STEP.format("return np.random.choice(len(Q), p=Q[state])")),
        ]:
            assert reply_to(page, name, code) == notebooks_reply(name, code)


def test_output_errors_absent_libraries_and_endless_loops(browser, hosted):
    with visit(browser, "33b_transition_matrix", hosted) as page:
        words = reply_to(page, "33b.2", "print('<b>x</b>')\nanswer = 1 / 0")
        assert words.startswith("It stopped at the line `answer = 1 / 0` with ZeroDivisionError")
        expect(exercise(page, "33b.2").locator("pre")).to_have_text("<b>x</b>")
        assert "`answer = (` with SyntaxError" in reply_to(page, "33b.2", "answer = (")
        for code, library in [
            ("from scipy import stats", "SciPy"),
            ("stats.norm.cdf(1)", "SciPy"),
            ("mclib.MarkovChain.ring(3).stationary()", "SciPy"),
            ("import matplotlib.pyplot as plt", "matplotlib"),
            ("mclib.plot.trace([1, 2])", "matplotlib"),
        ]:
            expected = f"This needs the notebook, because it uses {library}."
            assert reply_to(page, "33b.2", code) == expected
        for name, endless in [
            ("33b.4", STEP.format("while True: print(state)")),
            ("33b.2", "while True:\n  try:\n    while True: pass\n  except: pass"),
        ]:
            assert re.search("stopped.*loop", reply_to(page, name, endless))
            assert reply_to(page, "33b.2", "answer = 0.115").startswith("Right.")


def test_work_is_kept_and_the_outline_can_come_back(browser, hosted):
    with visit(browser, "33c_stationary_distribution", hosted) as page:
        box = exercise(page, "33c.2").get_by_role("textbox")
        outline = box.input_value()
        assert "printer = " in outline
        reply_to(page, "33c.2", "answer = [5 / 12, 1 / 8, 11 / 24]")
        # A record in the first format, which every later site must read.
        record = json.dumps({"code": "answer = 'b'", "status": "not yet", "reply": "Not yet."})
        page.evaluate("text => localStorage.setItem('mclib-exercise-v1:33c.3', text)", record)
        page.reload()
        expect(exercise(page, "33c.3").get_by_role("textbox")).to_have_value("answer = 'b'")
        expect(page.locator(".score")).to_have_text("1 of 5 right")
        exercise(page, "33c.2").get_by_role("button", name="Back to the outline").click()
        expect(box).to_have_value(outline)
        exercise(page, "33c.2").get_by_role("button", name="Undo").click()
        expect(exercise(page, "33c.2").get_by_role("status")).to_contain_text("Right.")


def test_python_loads_only_on_a_touch_and_a_failed_load_can_be_tried_again(browser, hosted):
    with browser.new_page(**DESKTOP) as page:
        page.route("**/python/*", lambda route: route.abort())
        page.goto(f"{hosted}/33b_transition_matrix.html")
        exercise(page, "33b.2").scroll_into_view_if_needed()
        assert not page.evaluate("performance.getEntries().some(e => e.name.includes('python/'))")
        assert "could not be loaded" in reply_to(page, "33b.2", "answer = 0.115")
        page.unroute("**/python/*")
        assert reply_to(page, "33b.2", "answer = 0.115").startswith("Right.")


def test_formulas_wrap_in_a_narrow_window_and_have_their_bars(browser, hosted):
    narrow = {"viewport": {"width": 390, "height": 800}}
    for name in "32a_monte_carlo_integration", "33a_markov_chains", "33b_transition_matrix":
        with visit(browser, name, hosted, **narrow) as page:
            widths = "all => all.map(e => e.scrollWidth - e.clientWidth)"
            assert max(page.locator(".formula").evaluate_all(widths)) <= 1
            assert name[:3] != "32a" or page.locator(".bar").first.bounding_box()["width"] > 6


def test_without_javascript_a_line_says_what_checking_needs():
    text = (SITE / "33b_transition_matrix.html").read_text(encoding="utf-8")
    line = BeautifulSoup(text, "html.parser").select_one("#exercise-33b-1 .needs").text
    assert line.startswith("Checking needs JavaScript")
