"""Run each notebook's code in this process, where its explorers and solutions can be reached."""

import json
from pathlib import Path
from unittest.mock import Mock

import matplotlib.pyplot as plt
import numpy as np
import pytest
from IPython.core.inputtransformer2 import TransformerManager

import mclib
from mclib.exercises import EXERCISES
from mclib.explore import Explorer
from tests.course import NOTEBOOKS, cells, solutions
from tests.marks import ends

# The code cells and solutions of each release's notebooks, in a file named for its commit.
RELEASED = {
    f"{path.stem}-{name}": notebook
    for path in sorted(Path(__file__).with_name("released").glob("*.json"))
    for name, notebook in json.loads(path.read_bytes()).items()
}
RENAME = (
    "If the answer has changed, give the exercise a new name, in the notebook, in EXERCISES and "
    "in tests/exercises/slips.py, since learners' saved copies still ask the old question."
)


@pytest.fixture
def verdicts(monkeypatch):
    """The latest reply for each exercise that is checked."""
    replies, check = {}, mclib.check
    monkeypatch.setattr(mclib, "check", lambda *a: replies.update({a[0]: check(*a)}))
    plt.switch_backend("agg")
    yield replies
    plt.close("all")


def run(code, names):
    """Run a cell without its magics, which need a kernel. nbval runs those."""
    exec(TransformerManager().transform_cell(code), names)


@pytest.mark.parametrize("notebook", NOTEBOOKS, ids=lambda path: path.stem)
def test_it_runs_on_numpys_generator_with_working_sliders_and_solutions(
    notebook, verdicts, monkeypatch
):
    explorers, build = [], Explorer.__init__
    monkeypatch.setattr(
        Explorer, "__init__", lambda *a, **k: explorers.append(a[0]) or build(*a, **k)
    )
    monkeypatch.setattr(mclib, "r_rng", np.random.default_rng)
    monkeypatch.chdir(notebook.parent)
    monkeypatch.syspath_prepend(notebook.parent)

    names = {"display": print, "get_ipython": Mock()}
    for code in cells(notebook, "code"):
        run(code, names)
    for name, reply in verdicts.items():
        assert reply.status == "not tried yet", (
            f"In {notebook.name}, the cell that checks {name} says: {reply}\n"
            "Leave ... in it for the learner, and use a name that is in EXERCISES or was added."
        )

    for explorer in explorers:
        for control, values in ends(explorer).items():
            for value in values:
                explorer.set(**{control: value})
                assert explorer.error is None, f"An explorer fails at {explorer.values}."
            explorer.reset()
        explorer.close()

    for name, code in solutions(notebook).items():
        run(code, dict(names))
        assert verdicts[name], (
            f"In {notebook.name}, the Solution of {name} gets: {verdicts[name]}\n"
            "Make the solution and the exercise's answer (in mclib/exercises, or where it is "
            f"added) agree. {RENAME}"
        )


@pytest.mark.parametrize("notebook", RELEASED.values(), ids=RELEASED)
def test_a_saved_copy_of_a_release_still_runs(notebook, verdicts, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    for code in [*notebook["cells"], *notebook["solutions"]]:
        run(code, names)
    assert len(verdicts) == len(notebook["solutions"])
    for name, reply in verdicts.items():
        expected = "right" if name in EXERCISES else "not marked"
        assert reply.status == expected, f"{name} now refuses its released solution. {RENAME}"
