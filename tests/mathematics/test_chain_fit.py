"""Fitting a chain to observed sequences, against counts made by eye."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from mclib import MarkovChain

pytestmark = pytest.mark.filterwarnings("error")

Q = [[1 / 3, 2 / 3], [1, 0]]  # from the steps 1→1, 1→2, 2→1 and 1→2
WITH_GAP = [1, 1, 2, None, 2, 1, 2]


@pytest.mark.parametrize(
    ("observed", "states"),
    [
        ("AABAB", ("A", "B")),
        (np.array(list("AABAB")), ("A", "B")),
        (pd.Series(["A", "A", "B", None, "B", "A", "B"], dtype="string"), ("A", "B")),
        (pd.Series(WITH_GAP, dtype="category"), (1, 2)),
        (iter([1, 1, 2, 1, 2]), (1, 2)),
        ((1, 1, 2, 1, 2), (1, 2)),
        (WITH_GAP, (1, 2)),
        (np.array(WITH_GAP, dtype=float), (1, 2)),
        (pd.Series(WITH_GAP), (1, 2)),
        (pd.Series(WITH_GAP, dtype="Int64"), (1, 2)),
        (np.ma.masked_equal([1, 1, 2, 9, 2, 1, 2], 9), (1, 2)),
        ([[2, 1], [], [2], [1, 1, 2, pd.NaT, 1, 2]], (1, 2)),
        (np.array([[1, 1, 2], [2, 1, 2]]), (1, 2)),
        ([np.array([1, 1, 2]), pd.Series([2, 1, 2])], (1, 2)),
        ([0.5, 0.5, 1.0, 0.5, 1.0], (0.5, 1.0)),
        ([False, False, True, False, True], (False, True)),
        ([(0, 0), (0, 0), (0, 1), (0, 0), (0, 1)], ((0, 0), (0, 1))),
        (["x", "x", 1, "x", 1], ("x", 1)),
    ],
)
def test_forms_of_the_data(observed, states):
    chain = MarkovChain.fit(observed)
    assert repr(chain.states) == repr(states)  # so that 1.0 does not pass for 1
    assert_allclose(chain.Q, Q)


def test_states_sets_the_order():
    assert_allclose(MarkovChain.fit("BBABA", states=["B", "A"]).Q, Q)


def test_a_long_simulation_gives_the_chain_back():
    chain = MarkovChain([[0.1, 0.9, 0], [0, 0.3, 0.7], [0.5, 0.25, 0.25]], states="abc")
    assert_allclose(MarkovChain.fit(chain.simulate(100_000, rng=1)).Q, chain.Q, atol=0.01)


@pytest.mark.parametrize(
    ("observed", "states", "cause"),
    [
        ("AABAC", None, "what follows 'C'.*never left"),
        ([1, 2, None, 1, 1], None, "what follows 2"),
        ("AABA", "ABC", "what follows 'C'"),
        ("AABA", "AC", "'B' is not a state"),
        (["SSRS", "RRS"], None, "make each a list"),
        ([], None, "no transitions"),
        ([1, None, 1], None, "no transitions"),
        ([[1], [1]], None, "no transitions"),
        ("sun rain sun", None, "split"),
        (5, None, "list of states"),
        ({1, 2}, None, "list of states"),
        (pd.DataFrame({"a": [1, 1], "b": [1, 1]}), None, "one column"),
        ([[1, 2], 1], None, "list of states.*not 1"),
        (np.ones((2, 2, 2)), None, "nested too deeply"),
        (np.linspace(0, 1, 6000), None, "6,000 different values"),
    ],
)
def test_refusals(observed, states, cause):
    with pytest.raises(ValueError, match=cause):
        MarkovChain.fit(observed, states)


def test_a_fitted_chain_keeps_its_counts():
    assert MarkovChain.fit("BBABA", states=["B", "A"]).counts.tolist() == [[1, 2], [1, 0]]
    assert MarkovChain(Q).counts is None
