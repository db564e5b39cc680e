"""Run each notebook's code in this process, where its explorers and solutions can be reached."""

import matplotlib.pyplot as plt
import numpy as np
import pytest

import mclib
from mclib.explore import Explorer
from tests.course import NOTEBOOKS, cells, solutions
from tests.marks import ends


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
