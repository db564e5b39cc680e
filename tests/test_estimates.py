"""Estimates, against the lesson's R output, closed forms and how often their intervals cover."""

import dataclasses
import math
from fractions import Fraction
from functools import partial

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from mclib import Estimate, ar1, mean, probability, quantile, r_rng, variance

pytestmark = pytest.mark.filterwarnings("error")

median = partial(quantile, q=0.5)
either_way = pytest.mark.parametrize("independent", [False, True])


def covers(estimate, truth):
    low, high = estimate.interval
    return low <= truth <= high


def test_the_lessons_numbers():
    rng = r_rng(32)
    rng.gamma(2, 3, size=100)
    theta = rng.gamma(2, 3, size=10_000)
    average, chance = mean(theta, independent=True), probability(theta < 5, independent=True)
    assert average.value == pytest.approx(6.023273, abs=5e-7)
    assert 2 * average.se == pytest.approx(0.08495454, abs=5e-9)
    assert average.ess == 10_000
    assert chance.value == 0.497
    assert 2 * chance.se == pytest.approx(0.01000032, abs=5e-9)
    assert variance(theta).value == pytest.approx(18.04318, abs=5e-6)
    assert quantile(theta, 0.9).value == pytest.approx(11.74338, abs=5e-6)
    assert (str(average), repr(chance)) == ("6.023 ± 0.085 (2 se)", "0.497 ± 0.010 (2 se)")


@pytest.mark.parametrize(
    ("law", "draw"),
    [
        (stats.gamma(2, scale=3), lambda rng: rng.gamma(2, 3, size=5000)),
        (stats.norm(0, (1 - 0.9**2) ** -0.5), lambda rng: ar1(20_000, 0.9, rng=rng)),
    ],
    ids=["independent Gamma", "AR(1)"],
)
def test_default_intervals_cover_about_95_percent(law, draw):
    rng = np.random.default_rng(2024)
    truths = [law.mean(), law.var(), 0.3, law.ppf(0.9)]
    cut = law.ppf(0.3)
    covered = np.zeros(4)
    for _ in range(1000):
        x = draw(rng)
        estimates = [mean(x), variance(x), probability(x < cut), quantile(x, 0.9)]
        covered += list(map(covers, estimates, truths))
    assert ((covered >= 920) & (covered <= 980)).all(), covered


@pytest.mark.parametrize("phi", [0, 0.5, 0.9])
def test_effective_sample_sizes_of_ar1(phi):
    x = ar1(100_000, phi, rng=1)
    assert mean(x).ess == pytest.approx(len(x) * (1 - phi) / (1 + phi), rel=0.15)
    assert variance(x).ess == pytest.approx(len(x) * (1 - phi**2) / (1 + phi**2), rel=0.15)


def test_standard_errors_match_normal_theory():
    x = np.random.default_rng(1).normal(size=(m := 200_000))
    assert variance(x, independent=True).se == pytest.approx(math.sqrt(2 / m), rel=0.02)
    assert median(x, independent=True).se == pytest.approx(math.sqrt(math.pi / 2 / m), rel=0.1)


@either_way
def test_a_fair_coins_variance_still_has_an_error(independent):
    assert covers(variance([0, 1] * 50, independent=independent), 0.25)


def test_quantiles_interpolate_as_numpy_does():
    rng = np.random.default_rng(1)
    for m in (2, 3, 10, 11, 101):
        x = rng.standard_cauchy(m)
        for q in (1e-20, 0.1, 0.5, 0.9, 1 - 2**-53):
            assert quantile(x, q, independent=True).value == pytest.approx(np.quantile(x, q))


@pytest.mark.parametrize("law", [stats.cauchy(), stats.poisson(3), stats.bernoulli(0.11)])
@pytest.mark.parametrize(("m", "q"), [(10, 0.9), (50, 0.5), (1000, 0.9), (1000, 0.999)])
def test_quantile_intervals_cover_for_heavy_tails_ties_and_few_draws(law, m, q):
    samples, truth = law.rvs(size=(400, m), random_state=1), law.ppf(q)
    assert np.mean([covers(quantile(x, q, independent=True), truth) for x in samples]) >= 0.92


def test_a_medians_interval_is_the_sign_tests():
    # With 20 draws, P(at most 5 below the median) = 0.021 and P(at most 6) = 0.058.
    assert median(np.arange(1, 21), independent=True).interval == (6, 15)


def test_a_quantile_beyond_the_draws_is_unbounded():
    high, low = (quantile(np.arange(10), q, independent=True) for q in (0.999, 0.001))
    assert (high.interval[1], low.interval[0], high.se) == (math.inf, -math.inf, math.inf)
    assert math.isfinite(quantile(np.arange(10), 0.9, independent=True).se)


@either_way
@pytest.mark.parametrize("estimator", [probability, mean])
def test_no_hits_and_all_hits(estimator, independent):
    bound = 0.025 ** (1 / 1000)  # the chance at which 1,000 hits in a row has probability 2.5%
    never, always = (estimator([hit] * 1000, independent=independent) for hit in (False, True))
    assert never.interval == pytest.approx((0, 1 - bound))
    assert always.interval == pytest.approx((bound, 1))
    assert str(never) == "0 (95% interval 0 to 0.0037)"


@pytest.mark.parametrize("m", [10, 100, 500])
def test_exact_coverage_of_a_probability(m):
    estimates = [probability(np.arange(m) < hits, independent=True) for hits in range(m + 1)]
    assert all(0 <= e.interval[0] <= e.value <= e.interval[1] <= 1 for e in estimates)
    for p in np.linspace(0.001, 0.999, 100):
        assert stats.binom.pmf(range(m + 1), m, p) @ [covers(e, p) for e in estimates] > 0.93


@pytest.mark.parametrize(("estimator", "value"), [(mean, 0.1), (variance, 0), (median, 0.1)])
def test_equal_draws_are_exact_only_if_independent(estimator, value):
    assert estimator([0.1] * 99, independent=True) == Estimate(value, 0, (value, value), 99)
    stuck = estimator([0.1] * 99)
    assert (stuck.value, stuck.ess) == (value, 1)
    assert "unreliable" in str(stuck)


@pytest.mark.parametrize("estimator", [mean, probability, median])
def test_a_chain_that_moved_once_is_unreliable(estimator):
    estimate = estimator([0] * 400 + [1] * 600)
    assert estimate.ess < 10
    assert "unreliable" in str(estimate)


@either_way
@pytest.mark.parametrize(("estimator", "power"), [(mean, 1), (variance, 2), (median, 1)])
def test_units_and_offsets_do_not_matter(estimator, power, independent):
    x = np.round(8 * ar1(2000, 0.9, rng=1))  # whole numbers, so that adding 1e15 is exact
    plain = estimator(x, independent=independent)
    for scale in (2.0 ** (exponent / power) for exponent in (-1000, -70, 1000)):
        scaled = estimator(x * scale, independent=independent)
        assert scaled.value / scale**power == pytest.approx(plain.value)
        assert (scaled.se / scale**power, scaled.ess) == pytest.approx((plain.se, plain.ess))
    shifted = estimator(x + 1e15, independent=independent)
    assert (shifted.se, shifted.ess) == pytest.approx((plain.se, plain.ess))


def test_answers_beyond_floating_point_are_refused():
    for scale in (1e-200, 1e200):
        with pytest.raises(ValueError, match="Change their units"):
            variance(scale * np.arange(10))
    with pytest.raises(ValueError, match="Change their units"):
        median([-1e308, 1e308] * 5)


@pytest.mark.parametrize(
    "draws",
    [
        range(10),
        [Fraction(i) for i in range(10)],
        np.arange(10, dtype=np.uint8),
        np.arange(10, dtype=np.float16),
        np.ma.array(range(10), mask=False),
        pd.Series(range(10), index=range(10, 0, -1), dtype="Int64"),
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
        (np.zeros((20, 2)), r"one-dimensional.*\(20, 2\)"),
        ([[0, 1], [1]], "nested"),
        (0.5, "list or an array"),
        (iter(range(20)), "list or an array"),
        (["1", "0"] * 10, "real numbers"),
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


@pytest.mark.parametrize(
    ("value", "se", "text"),
    [
        (6.02327, 0.04248, "6.023 ± 0.085"),
        (1.23456, 0.04999, "1.23 ± 0.10"),
        (-0.0001, 0.25, "0.00 ± 0.50"),
        (123456.7, 617, "123500 ± 1200"),
        (1.23456e-20, 1.7e-23, "1.2346e-20 ± 3.4e-23"),
        (1.23456e30, 1.7e27, "1.2346e+30 ± 3.4e+27"),
        (3.0, 0.0, "3 ± 0"),
    ],
)
def test_printing(value, se, text):
    estimate = Estimate(value, se, (value - 2 * se, value + 2 * se), 100)
    assert str(estimate) == repr(estimate) == f"{estimate}" == f"{text} (2 se)"


def test_a_lopsided_interval_is_printed_as_it_is():
    assert str(Estimate(13.27, 2, (8.91, math.inf), 10)) == "13.3 (95% interval 8.9 to inf)"


def test_an_estimate_is_a_frozen_number():
    estimate = mean(range(10))
    assert (float(estimate), f"{estimate:.2f}") == (4.5, "4.50")
    with pytest.raises(dataclasses.FrozenInstanceError):
        estimate.value = 0
