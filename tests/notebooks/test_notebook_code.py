"""Run each notebook's code in this process, where its explorers and solutions can be reached."""

import json
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pytest

import mclib
from mclib.explore import Explorer
from tests.course import NOTEBOOKS, cells, solutions
from tests.marks import ends

# The code cells and solutions of each release's notebooks, in a file named for its commit.
RELEASED = {
    f"{path.stem}-{name}": notebook
    for path in sorted(Path(__file__).with_name("released").glob("*.json"))
    for name, notebook in json.loads(path.read_bytes()).items()
}
CHANGED = {"32a.4", "32a.5", "32b.4", "33a.3", "33d.4"}  # questions that now have other numbers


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


@pytest.mark.parametrize("notebook", RELEASED.values(), ids=RELEASED)
def test_a_saved_copy_of_a_release_still_runs(notebook, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    plt.switch_backend("agg")
    verdicts, check, names = {}, mclib.check, {}
    monkeypatch.setattr(mclib, "check", lambda *a: verdicts.update({a[0]: check(*a).status}))
    for code in [*notebook["cells"], *notebook["solutions"]]:
        exec(code, names)
    plt.close("all")
    assert len(verdicts) == len(notebook["solutions"])
    assert verdicts == {name: "not marked" if name in CHANGED else "right" for name in verdicts}
