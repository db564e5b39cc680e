"""Estimates, against the lesson's R output and closed forms, and how they print."""

import dataclasses
import doctest
import math
import tracemalloc
from functools import partial

import numpy as np
import pytest

from mclib import Estimate, ar1, estimates, mean, probability, quantile, r_rng, variance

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
    assert str(variance(theta, independent=True)) == "18.04 ± 0.79 (2 se)"
    assert (str(average), repr(chance)) == ("6.023 ± 0.085 (2 se)", "0.497 ± 0.010 (2 se)")


def test_the_worked_examples():
    failed, attempted = doctest.testmod(estimates)
    assert failed == 0
    assert attempted >= 4


@pytest.mark.parametrize("n", [100_000, 1_000_003])
@pytest.mark.parametrize("phi", [-0.5, 0, 0.5, 0.9])
def test_effective_sample_sizes_of_ar1(phi, n):
    x = ar1(n, phi, rng=1)
    signs = 2 / np.pi * np.arcsin(phi ** np.arange(1, 200))  # the autocorrelations of x > 0
    assert probability(x > 0).ess == pytest.approx(n / (1 + 2 * signs.sum()), rel=0.15)
    assert mean(x).ess == pytest.approx(len(x) * (1 - phi) / (1 + phi), rel=0.15)
    assert variance(x).ess == pytest.approx(len(x) * (1 - phi**2) / (1 + phi**2), rel=0.15)


@pytest.mark.parametrize("n", [1000, 1001, 250_000])
def test_a_capped_effective_size_says_that_it_is_a_lower_bound(n):
    estimate = mean(ar1(n, -0.9, rng=1))
    assert n < estimate.ess < 19 * n  # n (1 - phi) / (1 + phi)
    assert repr(estimate.ess) == f"at least {int(estimate.ess):,}"
    assert f"effective sample size {estimate.ess}" in str(estimate)
    assert "at least" not in str(mean(ar1(n, -0.2, rng=1)))


def test_a_long_run_that_alternates():
    estimate = mean(np.tile([1.0, 2.0], 100_000))
    assert estimate.value == 1.5
    assert "at least" in str(estimate)


@either_way
@pytest.mark.parametrize("estimator", [mean, variance, median, probability])
def test_a_long_run_needs_under_three_times_its_own_memory(estimator, independent):
    x = ar1(4_000_000, 0.5, rng=1)
    x = x > 0 if estimator is probability else x
    estimator(x[:100])  # so that imports are not counted
    tracemalloc.start()
    estimator(x, independent=independent)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 3 * x.nbytes


def test_standard_errors_match_normal_theory():
    x = np.random.default_rng(1).normal(size=(m := 200_000))
    assert variance(x, independent=True).se == pytest.approx(math.sqrt(2 / m), rel=0.02)
    assert median(x, independent=True).se == pytest.approx(math.sqrt(math.pi / 2 / m), rel=0.1)


@either_way
@pytest.mark.parametrize(("sides", "truth"), [([0, 1], 0.25), ([0.1, 0.3], 0.01)])
def test_a_fair_coins_variance_still_has_an_error(sides, truth, independent):
    assert covers(variance(sides * 5000, independent=independent), truth)


def test_quantiles_interpolate_as_numpy_does():
    rng = np.random.default_rng(1)
    for m in (2, 3, 10, 11, 101):
        x = rng.standard_cauchy(m)
        for q in (1e-20, 0.1, 0.5, 0.9, 1 - 2**-53):
            assert quantile(x, q, independent=True).value == pytest.approx(np.quantile(x, q))


def test_a_medians_interval_is_the_sign_tests():
    # With 20 draws, P(at most 5 below the median) = 0.021 and P(at most 6) = 0.058.
    assert median(np.arange(1, 21), independent=True).interval == (6, 15)


def test_a_quantile_beyond_the_draws_is_unbounded():
    high, low = (quantile(np.arange(10), q, independent=True) for q in (0.999, 0.001))
    assert (high.interval[1], low.interval[0], high.se) == (math.inf, -math.inf, math.inf)
    assert math.isfinite(quantile(np.arange(10), 0.9, independent=True).se)


def test_a_small_symmetric_sample_gets_students_interval():
    estimate = mean(range(10), independent=True)
    margin = 2.262157 * math.sqrt(55 / 6 / 10)  # t with 9 degrees of freedom
    assert estimate.interval == pytest.approx((4.5 - margin, 4.5 + margin))


@pytest.mark.parametrize(
    ("estimator", "kind"),
    [(probability, bool), (probability, int), (probability, float), (mean, bool)],
)
def test_no_hits_and_all_hits(estimator, kind):
    bound = 0.025 ** (1 / 1000)  # the chance at which 1,000 hits in a row has probability 2.5%
    never, always = (estimator([kind(hit)] * 1000, independent=True) for hit in (0, 1))
    assert never.interval == pytest.approx((0, 1 - bound))
    assert always.interval == pytest.approx((bound, 1))
    assert str(never) == "0 (95% interval 0 to 0.0037)"
    assert never.reliable


@pytest.mark.parametrize(
    ("estimator", "draw", "value", "possible"),
    [
        (probability, False, 0, (0, 1)),
        (mean, True, 1, (0, 1)),
        (mean, 0.1, 0.1, (-math.inf, math.inf)),
        (variance, 0.1, 0, (0, math.inf)),
        (median, 0.1, 0.1, (-math.inf, math.inf)),
    ],
)
def test_a_stuck_chain_claims_nothing(estimator, draw, value, possible):
    stuck = estimator([draw] * 99)
    assert (stuck.value, stuck.interval, stuck.ess, stuck.reliable) == (value, possible, 1, False)
    assert str(stuck).startswith(f"{value} (no error bar; unreliable")
    assert "independent=True" in str(stuck)


@pytest.mark.parametrize("draw", [0, 0.0, 1])
def test_equal_numbers_are_not_taken_for_events(draw):
    assert "mclib.probability" in mean([draw] * 1000, independent=True).doubt


def test_equal_independent_draws_settle_only_a_quantile():
    assert not mean([5] * 100, independent=True).reliable
    assert not variance([5] * 100, independent=True).reliable
    assert median([5] * 100, independent=True) == Estimate(5, 0, (5, 5), 100)


@pytest.mark.parametrize(
    ("estimator", "draws"),
    [(probability, np.arange(1000) == 7), (mean, np.random.default_rng(1).normal(size=20))],
)
def test_the_advice_to_declare_independence_works(estimator, draws):
    assert "independent=True" in str(estimator(draws))
    assert estimator(draws, independent=True).reliable


@pytest.mark.parametrize("estimator", [mean, probability, median])
def test_a_chain_that_moved_once_is_unreliable(estimator):
    estimate = estimator([0] * 400 + [1] * 600)
    assert estimate.ess < 10
    assert "unreliable" in str(estimate)


@either_way
@pytest.mark.parametrize(("estimator", "power"), [(mean, 1), (variance, 2), (median, 1)])
def test_units_and_offsets_do_not_matter(estimator, power, independent):
    x = np.round(8 * ar1(2000, 0.9, rng=1))  # whole numbers, so that adding 1e9 is exact
    plain = estimator(x, independent=independent)
    for scale in (2.0**-300, 2.0**-70, 2.0**300):
        scaled = estimator(x * scale, independent=independent)
        assert scaled.value / scale**power == pytest.approx(plain.value)
        assert (scaled.se / scale**power, scaled.ess) == pytest.approx((plain.se, plain.ess))
    shifted = estimator(x + 1e9, independent=independent)
    assert (shifted.se, shifted.ess) == pytest.approx((plain.se, plain.ess))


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


def test_only_0_and_1_are_printed_as_0_and_1():
    assert str(Estimate(18, 9, (0.02, 90), 10)) == "18 (95% interval 0.020 to 90)"
    nearly_sure = Estimate(0.99, 0.01, (0.9, 0.999999), 100)
    assert str(nearly_sure) == "0.990 (95% interval 0.900 to 0.9999990)"


def test_an_estimate_is_a_frozen_number():
    estimate = mean(range(10))
    assert (float(estimate), f"{estimate:.2f}") == (4.5, "4.50")
    with pytest.raises(dataclasses.FrozenInstanceError):
        estimate.value = 0
