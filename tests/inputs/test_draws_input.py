"""Draws as people hold them: what is read, what is refused, and that each cure works."""

from fractions import Fraction
from functools import partial

import numpy as np
import pandas as pd
import pytest

from mclib import mean, probability, quantile, variance
from mclib._inputs.draws import read_draws

pytestmark = pytest.mark.filterwarnings("error")

median = partial(quantile, q=0.5)


def test_floats_are_not_copied():
    x = np.arange(5.0)
    assert read_draws(x) is x
    assert np.shares_memory(read_draws(x[:, np.newaxis]), x)


@pytest.mark.parametrize("values", [[], 3, ["sun"], [np.nan], [[1, 2], [3]], np.eye(2)])
def test_a_refusal_uses_the_name_of_the_argument(values):
    with pytest.raises(ValueError, match=r"^errors "):
        read_draws(values, "errors")


def test_a_condition_on_a_table_with_one_column():
    assert probability(pd.DataFrame({"theta": range(10)}) < 3).value == 0.3


def test_the_cures_work():
    assert mean(np.ma.masked_equal(range(11), 10).compressed()).value == 4.5
    assert probability(np.array(["sun", "rain"] * 10) == "rain").value == 0.5
    assert mean(pd.DataFrame({"theta": range(10), "y": 0})["theta"]).value == 4.5


@pytest.mark.parametrize("size", [1e-200, 1e200])
def test_draws_that_cannot_be_squared_are_refused(size):
    draws = size * np.linspace(0, 1, 11)
    with pytest.raises(ValueError, match="divide the draws"):
        mean(draws)
    assert mean(draws / size).value == pytest.approx(0.5)


@pytest.mark.parametrize(
    "draws",
    [
        range(10),
        [Fraction(i) for i in range(10)],
        np.arange(10, dtype=np.uint8),
        np.arange(10, dtype=np.float16),
        np.ma.array(range(10), mask=False),
        pd.Series(range(10), index=range(10, 0, -1), dtype="Int64"),
        pd.DataFrame({"theta": range(10)}),
    ],
)
def test_any_list_of_numbers_will_do(draws):
    assert mean(draws).value == median(draws).value == 4.5
    assert variance(draws).value == pytest.approx(55 / 6)


def test_the_draws_are_left_alone():
    x = np.random.default_rng(1).random(100)
    x.flags.writeable = False
    for estimator in (mean, variance, median):
        estimator(x)


@pytest.mark.parametrize("estimator", [mean, variance, probability, median])
@pytest.mark.parametrize(
    ("draws", "cause"),
    [
        ([], "empty"),
        ([1, 0, 1], "Too few draws"),
        ([0] * 10 + [np.nan], "position 10 is NaN"),
        ([0] * 10 + [-np.inf], "position 10 is infinite"),
        ([0] * 10 + [None], "position 10 is None"),
        (pd.Series([True] * 10 + [pd.NA], dtype="boolean"), "position 10 is <NA>"),
        (np.zeros((20, 2)), r"flat.*\(20, 2\)"),
        ([[0, 1], [1]], "nested"),
        (0.5, "list or an array"),
        (iter(range(20)), "list or an array"),
        (["1", "0"] * 10, "real numbers"),
        ([1, 0] * 10 + ["rain"], "position 20 is 'rain'"),
        (np.ones(20) * 1j, "real numbers"),
        (np.ma.masked_equal([0, 1] * 10, 1), "masked"),
    ],
)
def test_refusals(estimator, draws, cause):
    with pytest.raises(ValueError, match=cause):
        estimator(draws)


def test_one_draw_is_too_few_even_if_independent():
    with pytest.raises(ValueError, match="at least 2"):
        mean([1.0], independent=True)


def test_probability_needs_events():
    with pytest.raises(ValueError, match=r"found 0\.5.*draws < 5"):
        probability([0, 1, 0.5] * 10)


@pytest.mark.parametrize("q", [0, 1, 90, -0.1, np.nan, "0.9", [0.1, 0.9]])
def test_quantile_needs_a_probability(q):
    with pytest.raises(ValueError, match="q must be"):
        quantile(range(100), q)
