"""Simulated paths, against a plain loop over the same uniforms and the lesson's R output."""

import pickle
import subprocess
import sys
import tracemalloc
from bisect import bisect_left

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from mclib import MarkovChain, ar1, r_rng

pytestmark = pytest.mark.filterwarnings("error")


def random_chain(k, entries):
    rng = np.random.default_rng(k)
    weights = np.zeros((k, k))
    for row in weights:
        row[rng.choice(k, entries, replace=False)] = rng.random(entries) ** 4
    return MarkovChain(weights, normalize=True)


# Between them and the lengths below, these take every route through the simulator.
CHAINS = {
    "one state": MarkovChain([[1]]),
    "cycle": MarkovChain.ring(7, 1),
    "ring": MarkovChain.ring(5, 0.3),
    "large ring": MarkovChain.ring(300, 0.6),
    "absorbing": MarkovChain([[1 - 1e-5, 1e-5], [0, 1]]),
    **{f"dense {k}": random_chain(k, k) for k in (2, 3, 5, 11, 12, 300)},
    **{f"sparse {k}": random_chain(k, 3) for k in (8, 40, 300)},
}


def by_inversion(chain, uniforms, start):
    totals = chain.Q.cumsum(axis=1).tolist()
    path = [start]
    for u in uniforms.tolist():
        path.append(bisect_left(totals[path[-1] - 1], u) + 1)
    return path


@pytest.mark.parametrize("chain", CHAINS.values(), ids=CHAINS)
def test_every_length_is_the_start_of_one_path(chain):
    start = chain.states[-1]
    expected = np.array(by_inversion(chain, np.random.default_rng(1).random(270_000), start))
    for n in (1, 2, 3, 33, 1000, 5000, 2**17 + 1, 2**17 + 2, 270_001):
        assert_array_equal(chain.simulate(n, start, rng=1), expected[:n])


@pytest.mark.parametrize("n", [20, 5000])
def test_extreme_uniforms_take_no_impossible_step(n):
    class Extremes(np.random.Generator):
        def random(self, size):
            return np.resize([0.0, 1 - 2**-53], size)

    # Ten tenths add up to just under 1, and the first and last states are never entered.
    chain = MarkovChain([[0] + [0.1] * 10 + [0]] * 12)
    assert set(chain.simulate(n, rng=Extremes(np.random.PCG64()))[1:]) == {2, 11}


def test_the_lessons_visits():
    rng = r_rng(34)
    ar1(100, 1, rng=rng)
    path = MarkovChain.ring(5).simulate(5000, start=1, rng=rng)
    assert_array_equal(np.bincount(path)[1:] / 5000, [0.1996, 0.2020, 0.1980, 0.1994, 0.2010])


@pytest.mark.parametrize("name", ["ring", "dense 5", "dense 12", "sparse 40"])
def test_rs_stream_gives_the_path_of_one_weighted_choice_a_step(name):
    chain, rng = CHAINS[name], r_rng(1)
    expected = [1]
    for _ in range(599):
        expected.append(rng.choice(len(chain.Q), p=chain.Q[expected[-1] - 1]) + 1)
    for n in (600, 5000):
        assert_array_equal(chain.simulate(n, rng=r_rng(1))[:600], expected)


@pytest.mark.parametrize("make", [np.random.default_rng, r_rng])
def test_a_short_run_of_a_large_chain_touches_few_rows(make):
    chain, rng = random_chain(1000, 1000), make(1)
    tracemalloc.start()
    path = chain.simulate(10, rng=rng)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < chain.Q.nbytes / 20
    assert_array_equal(pickle.loads(pickle.dumps(chain)).simulate(10, rng=make(1)), path)


@pytest.mark.parametrize("make", [np.random.default_rng, r_rng])
@pytest.mark.parametrize("n", [1, 2, 1e3, 140_000])
def test_draws_one_uniform_a_step(make, n):
    used, reference = make(3), make(3)
    CHAINS["ring"].simulate(n, rng=used)
    reference.random(int(n) - 1)
    assert used.random() == reference.random()


@pytest.mark.parametrize(
    ("states", "kind"),
    [
        ([5, 0], "i"),
        ([0.5, 1.5], "f"),
        ([True, False], "b"),
        (["sun", "drizzle"], "U"),
        ([(0, 1), (1, 0)], "O"),
        ([1, "many"], "O"),
        ([2**63 + 1, -1], "O"),
    ],
)
def test_paths_hold_the_labels_intact(states, kind):
    chain = MarkovChain([[0, 1], [1, 0]], states)
    path = chain.simulate(4, start=states[0])
    assert (path.tolist(), path.dtype.kind) == (states * 2, kind)
    assert chain.simulate(2, start=states[1]).tolist() == states[::-1]


def test_the_default_start_is_the_first_state():
    assert MarkovChain(np.eye(2), states=[0, 1]).simulate(2).tolist() == [0, 0]


def test_slow_libraries_are_not_loaded():
    script = """
import sys, mclib
path = mclib.MarkovChain.ring(5).simulate(1000)
mclib.ar1(1000, 0.5)
for estimator in (mclib.mean, mclib.variance, mclib.probability):
    estimator(path > 5, independent=True)
mclib.quantile(path, 0.9, independent=True)
print(*sys.modules)
"""
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"scipy.stats", "matplotlib", "ipywidgets", "arviz_stats", "pandas"} & set(loaded)
