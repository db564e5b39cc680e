"""An instructor adds an ordinary notebook to a clone, and it reaches the class by every route.

`.ci/run` tries the wheel, since building one needs the network.
"""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from playwright.sync_api import expect

from tests.site.pages import hosting, needs_site, visit

pytestmark = needs_site

ROOT = Path(__file__).parents[2]
NAME, COPY = "dice and data", "33b_another_chain"
QUIZ = """
import numpy as np
from mclib.exercises import Function, Numbers, add

add("quiz.1", Numbers(np.loadtxt("rolls.csv").mean(), "That is their mean."))
add("quiz.2", Function(lambda x: 2 * x, [(1,), (5,)], "Twice it is."))
"""
FOLD = "<details>\n<summary>Solution</summary>\n\n```python\n{}\n```\n\n</details>"
CELLS = [
    new_markdown_cell("# Dice\n\n### Rolls\n\n[The file](rolls.csv)"),
    new_code_cell("%matplotlib inline\nimport matplotlib.pyplot as plt\nimport numpy as np"),
    new_code_cell("import mclib\nimport quiz\n\nrolls = np.loadtxt('rolls.csv')\ndisplay(rolls)"),
    new_code_cell(""),
    new_code_cell("# only a comment"),
    new_code_cell("plt.bar(range(3), rolls)"),
    new_code_cell("answer = ...\nmclib.check('quiz.1', answer)"),
    new_markdown_cell(FOLD.format("answer = rolls.sum() / 3\nmclib.check('quiz.1', answer)")),
    new_code_cell("def twice(x):\n    return ...\n\n\nmclib.check('quiz.2', twice)"),
]


def python(clone, *arguments, succeeds=True):
    done = subprocess.run([sys.executable, *arguments], cwd=clone, capture_output=True, text=True)
    assert (done.returncode == 0) == succeeds, done.stdout + done.stderr
    return done.stdout + done.stderr


@pytest.fixture(scope="module")
def clone(tmp_path_factory):
    """A small course: a start page, 33b, a copy of it with another chain, and the new notebook."""
    clone = tmp_path_factory.mktemp("instructor") / "clone"
    skipped = shutil.ignore_patterns(".*", "*.ipynb", "site", "my-course", "__pycache__")
    shutil.copytree(ROOT, clone, ignore=skipped)
    course = clone / "notebooks"
    lesson = (ROOT / "notebooks/33b_transition_matrix.ipynb").read_text(encoding="utf-8")
    for name in "33a_markov_chains", "33c_stationary_distribution":
        lesson = lesson.replace(name, "00_start_here")
    (course / "33b.ipynb").write_text(lesson, encoding="utf-8")
    another = lesson.replace("powers()", "powers(mclib.MarkovChain.ring(3))")
    (course / f"{COPY}.ipynb").write_text(another, encoding="utf-8")
    start = f"# Start\n\n[a](33b.ipynb) [b](<{NAME}.ipynb>) [c]({COPY}.ipynb)"
    nbformat.write(new_notebook(cells=[new_markdown_cell(start)]), course / "00_start_here.ipynb")
    nbformat.write(new_notebook(cells=CELLS), course / f"{NAME}.ipynb")
    (course / "quiz.py").write_text(QUIZ)
    (course / "rolls.csv").write_text("1\n2\n6\n")
    python(clone, "-m", "tools.refresh_outputs", course / f"{NAME}.ipynb")
    return clone


def test_the_tests_pass(clone):
    shown = python(
        clone, "-m", "pytest", "-n0", "notebooks", "tests/notebooks", "-k", "dice or start_page"
    )
    assert "passed" in shown


@pytest.mark.parametrize("command", [["mclib", "--show-config"], ["mclib.handout"]])
def test_a_students_copy_runs(clone, tmp_path, command):
    python(clone, "-m", command[0], tmp_path, *command[1:])
    python(tmp_path, "-m", "jupyter", "execute", f"{NAME}.ipynb")
    has_solution = "rolls.sum()" in (tmp_path / f"{NAME}.ipynb").read_text(encoding="utf-8")
    assert has_solution == (command[0] == "mclib")


def test_the_web_edition(clone, browser):
    python(clone, "tools/build_site.py")
    site = clone / "site"

    def soup(name):
        return BeautifulSoup((site / f"{name}.html").read_text(encoding="utf-8"), "html.parser")

    listed = [link.text for link in soup("index").select(".bd-sidebar-primary li a")]
    assert listed[1:4] == ["33b. The transition matrix", "Dice", "33b. The transition matrix"]
    assert "array([1., 2., 6.])" in soup(NAME).text
    assert (site / soup(NAME).select_one(".cell_output img")["src"]).exists()
    starts = [
        json.loads(soup(name).select_one(".explorer")["data-explorer"]) for name in ("33b", COPY)
    ]
    assert starts[0]["frames"] != starts[1]["frames"]
    with hosting(site) as root:
        with visit(browser, COPY, root) as page:
            page.locator(".explorer").scroll_into_view_if_needed()
            expect(page.locator("svg[role=img]")).to_contain_text("Q to the power 2.")
        with visit(browser, NAME, root) as page:
            for name, answer in ("quiz-1", "rolls.mean()"), ("quiz-2", "x + x"):
                exercise = page.locator(f"#exercise-{name}")
                box = exercise.get_by_role("textbox")
                box.fill(box.input_value().replace("...", answer))
                exercise.get_by_role("button", name="Check").click()
                expect(exercise).to_contain_text("Right.")


def test_without_npm_the_rest_is_built(clone, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", "")
    assert "There is no npm" in python(clone, "tools/build_site.py", tmp_path)
    page = BeautifulSoup((tmp_path / f"{NAME}.html").read_text(encoding="utf-8"), "html.parser")
    assert "built with npm" in page.select_one("#exercise-quiz-1").text
    assert "answer is 3" in page.select_one("details").text


def test_a_cell_that_fails_is_named(clone, tmp_path):
    broken = shutil.copytree(
        clone, tmp_path / "clone", ignore=shutil.ignore_patterns("33b*", "site")
    )
    (broken / "notebooks/rolls.csv").unlink()
    shown = python(broken, "tools/build_site.py", succeeds=False)
    assert f"{NAME}.ipynb, cell 3: FileNotFoundError" in shown
    assert "Traceback" not in shown
