"""Run each notebook's code in this process, where its explorers and solutions can be reached."""

import subprocess

import matplotlib.pyplot as plt
import numpy as np
import pytest

import mclib
from mclib.exercises import REPLACED
from mclib.explore import Explorer
from tests.course import NOTEBOOKS, cells, solutions
from tests.marks import ends

FIRST_RELEASE = "c956040"


@pytest.mark.parametrize("notebook", NOTEBOOKS, ids=lambda path: path.stem)
def test_it_runs_on_numpys_generator_with_working_sliders_and_solutions(notebook, monkeypatch):
    plt.switch_backend("agg")
    explorers, verdicts = [], []
    build, check = Explorer.__init__, mclib.check
    monkeypatch.setattr(
        Explorer, "__init__", lambda *a, **k: explorers.append(a[0]) or build(*a, **k)
    )
    monkeypatch.setattr(mclib, "check", lambda *a: verdicts.append(check(*a).status))
    monkeypatch.setattr(mclib, "r_rng", np.random.default_rng)

    names = {}
    for code in cells(notebook, "code"):
        exec(code, names)
    plt.close("all")

    assert explorers
    for explorer in explorers:
        for control, values in ends(explorer).items():
            for value in values:
                explorer.set(**{control: value})
                assert explorer.error is None
            explorer.reset()
        explorer.close()

    worked = solutions(notebook)
    for code in worked.values():
        exec(code, dict(names))
    assert verdicts == ["not tried yet"] * len(worked) + ["right"] * len(worked)


@pytest.mark.parametrize("notebook", NOTEBOOKS, ids=lambda path: path.stem)
def test_a_saved_copy_of_the_first_release_still_runs(notebook, tmp_path, monkeypatch):
    command = ["git", "show", f"{FIRST_RELEASE}:./{notebook.name}"]
    shown = subprocess.run(command, cwd=notebook.parent, capture_output=True)
    if shown.returncode:
        pytest.skip("this checkout's history does not hold that notebook")
    (copy := tmp_path / notebook.name).write_bytes(shown.stdout)
    plt.switch_backend("agg")
    verdicts, check, names = {}, mclib.check, {}
    monkeypatch.setattr(mclib, "check", lambda *a: verdicts.update({a[0]: check(*a).status}))
    for code in [*cells(copy, "code"), *solutions(copy).values()]:
        exec(code, names)
    plt.close("all")
    assert verdicts == {
        name: "replaced" if name in REPLACED else "right" for name in solutions(copy)
    }
