"""What MarkovChain accepts, how it refuses the rest, and how it displays."""

import pickle
from decimal import Decimal
from fractions import Fraction
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.sparse import csr_array

from mclib import MarkovChain

pytestmark = pytest.mark.filterwarnings("error")

Q = [[0.75, 0.25], [1.0, 0.0]]
NAMES = ("sun", "rain")
FRAME = pd.DataFrame(Q, index=NAMES, columns=NAMES)


@pytest.mark.parametrize(
    "given",
    [
        Q,
        tuple(map(tuple, Q)),
        np.array(Q, dtype=np.float32, order="F"),
        np.array(Q).view(np.matrix),
        csr_array(Q),
        [[Fraction(3, 4), Decimal("0.25")], [1, 0]],
        pd.DataFrame(Q),
        FRAME.iloc[::-1],
        {"rain": {"sun": 1}, "sun": {"sun": 0.75, "rain": 0.25}},
    ],
)
def test_forms_of_a_matrix(given):
    chain = MarkovChain(given, states=NAMES)
    assert (type(chain.Q), chain.Q.dtype, chain.states) == (np.ndarray, np.float64, NAMES)
    assert_array_equal(chain.Q, Q)


@pytest.mark.parametrize(
    "given",
    [
        {"sun": {"rain": 0.25, "sun": 0.75}, "rain": {"sun": 1}},
        FRAME,
        FRAME[["rain", "sun"]],
        FRAME.astype("Float64"),
        pd.DataFrame(Q, columns=NAMES),
        pd.DataFrame(Q, index=NAMES),
    ],
)
def test_labels_come_with_the_matrix(given):
    chain = MarkovChain(given)
    assert chain.states == NAMES
    assert_array_equal(chain.Q, Q)


def test_the_chain_cannot_be_changed_from_outside():
    given = np.array(Q)
    chain = MarkovChain(given)
    given[:] = 0
    for result in (chain.power(1), chain.stationary(), chain.classes[0]):
        result[0] = 0
    for copy in (chain, pickle.loads(pickle.dumps(chain))):
        with pytest.raises(ValueError, match="read-only"):
            copy.Q[0, 0] = 0
        assert_array_equal(copy.Q, Q)
        assert_allclose(copy.stationary(), [0.8, 0.2])
        assert copy.classes == [[1, 2]]


def test_float_noise_is_accepted_and_removed():
    weights = np.random.default_rng(1).random((50, 50), dtype=np.float32)
    single = (weights / weights.sum(axis=0)).T
    for given in (single, [[0.3333333] * 3] * 3, [[0.9, 0.1, 1 - 0.9 - 0.1]] * 3):
        chain = MarkovChain(given)
        assert_allclose(chain.Q.sum(axis=1), 1, rtol=1e-14)
        assert chain.Q.min() >= 0


def test_typed_decimals_are_kept_exactly():
    assert MarkovChain([[0.7, 0.2, 0.1]] * 3).Q[0].tolist() == [0.7, 0.2, 0.1]


@pytest.mark.parametrize("unit", [1, 25, 0.01])
def test_normalize(unit):
    assert_allclose(MarkovChain(unit * np.array([[3, 1], [2, 0]]), normalize=True).Q, Q)


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ([[0.5, 0.5], [0.5, 0.499]], "'rain' sums to 0.999, not 1. Add 0.001"),
        ([[0.5, 0.6], [0.5, 0.5]], "'sun' sums to 1.1, not 1. Take 0.1"),
        ([[3, 1], [2, 0]], "'sun' sums to 4.*counts.*normalize=True"),
        ([[75, 25], [100, 0]], "percentages.*normalize=True"),
        (np.transpose(Q), "transpose"),
        ([[1, 0], [0, 0]], "'rain' sums to 0.*never leaves"),
        ([[1.5, -0.5], [1, 0]], "from state 'sun' to state 'rain' is -0.5, which is negative"),
        ([[1, -1e-9], [1, 0]], "negative"),
        ([[1, 0], [np.nan, 1]], "from state 'rain' to state 'sun' is nan"),
        ([[1, 0], [np.inf, 1]], "infinite"),
        ([[1, 0], [None, 1]], "from state 'rain' to state 'sun' is None"),
        ([[1, 0], ["half", 0.5]], "'half', which is not a clear number"),
        ([[1, 0], [1j, 1]], "1j, which is not a number"),
        ([[1, 0], [[1], 0]], "not a number"),
        (np.ones((2, 2, 2)), "not a number"),
        (np.ma.masked_equal(Q, 0), "from state 'rain' to state 'rain' is masked"),
        ([[1, 0], [1]], "square.*'rain' has 1"),
        ([[1, 0, 0], [1, 0, 0]], "square.*'sun' has 3"),
        ([[1, 0], 1], "'rain' has no list"),
        ([0.5, 0.5], "table of rows"),
        ([], "table of rows"),
        ([[]], "table of rows"),
        (0.5, "table of rows"),
        (np.eye(3), "3 rows, so states needs 3 names, not 2"),
        ({"sun": {"snow": 1}, "rain": {"sun": 1}}, "steps to 'snow', but rows only for"),
        ({"sun": [1, 0], "rain": [1, 0]}, "row of Q must be a dict"),
        ({"a": {"a": 1}}, "Q names its states 'a'"),
        (FRAME.rename(columns={"rain": "snow"}), "steps to 'snow'"),
        (pd.DataFrame(Q, index=range(1, 3), columns=[3, 4]), "same states"),
        (pd.DataFrame(Q, index=["sun", "sun"], columns=NAMES), "duplicate"),
    ],
)
def test_what_is_not_a_transition_matrix(given, cause):
    with pytest.raises(ValueError, match=cause):
        MarkovChain(given, states=NAMES)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda _: MarkovChain(Q, states=["a", "a"]), "'a' is a duplicate"),
        (lambda _: MarkovChain(Q, states={"a", "b"}), "not a set"),
        (lambda _: MarkovChain(Q, states=[[1], [2]]), "cannot name a state"),
        (lambda _: MarkovChain(Q, states=[1, np.nan]), "cannot name a state"),
        (lambda _: MarkovChain(Q, states=2), "list of names"),
        (lambda _: MarkovChain([[2, 1], [0, 0]], normalize=True), "state 2 sums to 0"),
        (lambda _: MarkovChain(csr_array((10**6, 10**6))), "at most 5,000 states"),
        (lambda _: MarkovChain.ring(10**6), "at most 5,000"),
        (lambda _: MarkovChain.ring(0), "at least 1"),
        (lambda _: MarkovChain.ring(5, 1.1), "from 0 to 1"),
        (lambda chain: chain.power(-1), "h must be at least 0"),
        (lambda chain: chain.power(0.5), "h must be a whole number"),
        (lambda chain: chain.transition_probability(0, 1), "0 is not a state. The states are 1, 2"),
        (lambda chain: chain.transition_probability([1, 0], 1), "not a state"),
        (lambda chain: chain.path_probability([1, "b"]), "'b' is not a state"),
        (lambda chain: chain.path_probability([]), "one or more states"),
        (lambda chain: chain.distribution(3, 1), "3 is not a state"),
        (lambda chain: chain.distribution([1], 1), "list of 2 numbers"),
        (lambda chain: chain.distribution([0.5, 0.4], 1), "sum to 0.9"),
        (lambda chain: chain.distribution([1.5, -0.5], 1), "state 2 is -0.5"),
        (lambda chain: chain.distribution([np.nan, 1], 1), "state 1 is nan"),
        (lambda chain: chain.simulate(5, start=0), "0 is not a state"),
        (lambda chain: chain.simulate(0), "n must be at least 1"),
        (lambda chain: chain.simulate(10**12), "n must be at most 100,000,000"),
        (lambda _: MarkovChain(Q, ["x" * 100, "y"]).simulate(10**8), "at most 2,000,000"),
    ],
)
def test_wrong_arguments(call, cause):
    with pytest.raises(ValueError, match=cause):
        call(MarkovChain(Q))


def test_a_start_that_could_be_a_label_is_one():
    chain = MarkovChain(Q, states=[(0, 1), (1, 0)])
    assert_array_equal(chain.distribution((0, 1), 0), [1, 0])
    assert_array_equal(chain.distribution([0, 1], 0), [0, 1])


def test_a_labelled_start_is_read_by_label():
    for start in ({"rain": 0.25, "sun": 0.75}, pd.Series({"rain": 0.25, "sun": 0.75})):
        assert_array_equal(MarkovChain(FRAME).distribution(start, 0), [0.75, 0.25])


def test_text_table():
    assert repr(MarkovChain([[2 / 3, 1 / 3], [1e-9, 1 - 1e-9]], np.array(NAMES))).splitlines() == [
        "Markov chain with 2 states",
        "from \\ to     sun    rain",
        "      sun  0.6667  0.3333",
        "     rain   1e-09      ≈1",
    ]


def test_html_labels_stay_text():
    table = ElementTree.fromstring(MarkovChain(Q, states=["<b>", "$5-$10"])._repr_html_())
    assert [label.text for label in table.findall(".//th/code")] == ["<b>", "$5-$10"] * 2
    assert [cell.text for cell in table.findall("tbody/tr/td")] == ["0.75", "0.25", "1", "0"]


def test_large_chains_are_brief():
    chain = MarkovChain(np.eye(1000))
    with pytest.raises(ValueError, match="1,000 closed classes") as error:
        chain.stationary()
    for text in (repr(chain), chain._repr_html_(), str(error.value)):
        assert "1000" in text
        assert len(text) < 3000
