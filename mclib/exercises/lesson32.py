"""Answers for lesson 32. Each is computed, and so is the result of each usual mistake."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy.random import Generator
from scipy import integrate, stats

from mclib._typing import Floats
from mclib.exercises.functions import Function
from mclib.exercises.judge import Exercise, Letters, Numbers

M = 10_000  # the number of draws that these exercises ask for

RATE_FOR_SCALE = "the rate went in as the scale. Python wants scale = 1 / rate."
SWAPPED = "the distribution's two parameters changed places."
MEAN_FIRST = "this is h of the mean. Apply h to every draw first, and average afterwards."
M_FOR_ROOT_M = "you divided the standard deviation by m. Divide it by the square root of m."
VARIANCE_FOR_SD = "a variance went in where a standard deviation belongs."
ONE_DRAW = "this is the spread of one draw. An average of m varies less."
BOUNDARY = "the value at the boundary is miscounted: < leaves it out, and <= counts it."
NOT_NORMAL = "this treats the gap as normal, but it is skewed. Work from the draws themselves."
_P_FOR_VARIANCE = "the variance of an indicator went in as p. It is p (1 − p)."
_SHIFT = "an unnamed argument became SciPy's shift. Write scale=1 / b."
MEDIAN = "this is the median. The question asks for the mean."

share = partial(Numbers, kind="probability", draws=M)


def _which_integral() -> Letters:
    return Letters(
        {
            "a": (False, "This has no density, yet draws land more often where it is high."),
            "b": (False, "This takes the root of the mean. The code takes the mean of the roots."),
            "c": (True, "The average of h over draws estimates the integral of h times density."),
            "d": (False, "This density integrates to 1/2. A factor is missing."),
        }
    )


def _integral_to_average() -> Numbers:
    right, swapped = stats.expon(scale=1 / 2), stats.expon(scale=2)
    mean, wrong = right.expect(np.log1p), swapped.expect(np.log1p)
    whole = right.expect(lambda x: np.log1p(x) * np.exp(-2 * x))
    twice = "h includes exp(−2x), which the draws already supply."
    return Numbers(
        mean / 2,
        "Any integral is a mean, once you divide what you integrate by a density.",
        [
            *(
                (mean * k, "the 2 in the density is not undone: h is log(1 + x) / 2.")
                for k in (1, 2)
            ),
            *((whole * k, twice) for k in (0.5, 1)),
            *((wrong * k, RATE_FOR_SCALE) for k in (0.5, 1)),
            (np.log1p(right.mean()) / 2, MEAN_FIRST),
            (mean / 2 / np.log(10), "this uses the logarithm to base 10. Use np.log."),
        ],
        draws=M,
        se=np.sqrt((right.expect(lambda x: np.log1p(x) ** 2) - mean**2) / M) / 2,
    )


def _buses() -> tuple[Any, Any, Any]:
    """The law of the rate λ, that of 60 / λ, and the latter if the rate is taken for a scale."""
    return stats.gamma(6, scale=1 / 2), stats.invgamma(6, scale=120), stats.invgamma(6, scale=30)


_IN_HOURS = "this is in hours. The question asks for minutes."
_OF_THE_RATE = "this describes the rate. Turn each rate into a gap first."


def _mean_gap() -> Numbers:
    rate, gap, by_scale = _buses()
    return Numbers(
        gap.mean(),
        "It is more than 60 over the mean rate, because slow rates make very long gaps.",
        [
            (60 / rate.mean(), MEAN_FIRST),
            (by_scale.mean(), RATE_FOR_SCALE),
            (gap.mean() / 60, _IN_HOURS),
            (gap.median(), MEDIAN),
            (rate.mean(), _OF_THE_RATE),
            (60 * rate.mean(), "this multiplies by the rate. The gap is 60 divided by it."),
        ],
        draws=M,
        se=gap.std() / np.sqrt(M),
    )


def _long_gap() -> Numbers:
    rate, gap, _ = _buses()
    random_waits = "this is for a random wait between buses. Here the gap is exactly 60 / λ."
    waits = [
        np.exp(-50 / 20),
        np.exp(-50 / 24),
        rate.expect(lambda x: np.exp(-x * 50 / 60)),
    ]
    return share(
        gap.sf(50),
        "A probability is the mean of an indicator.",
        [*((p, random_waits) for p in waits), (stats.norm(24, gap.std()).sf(50), NOT_NORMAL)],
    )


def _gap_quantile() -> Numbers:
    rate, gap, by_scale = _buses()
    value = gap.ppf(0.99)
    return Numbers(
        value,
        "One set of draws answers every question about the gap.",
        [
            (gap.ppf(0.01), "this is near the 0.01 quantile. 99% of the gaps must be below z."),
            (by_scale.ppf(0.99), RATE_FOR_SCALE),
            (rate.ppf(0.99), _OF_THE_RATE),
            (stats.norm(24, gap.std()).ppf(0.99), NOT_NORMAL),
            (gap.ppf(0.995), "this is the end of a 99% interval. Leave 1% above z, not 0.5%."),
            (value / 60, _IN_HOURS),
        ],
        draws=M,
        se=np.sqrt(0.99 * 0.01 / M) / gap.pdf(value),
    )


def _posterior_odds() -> Numbers:
    odds = stats.betaprime(9, 6)  # the law of θ / (1 − θ)
    return Numbers(
        odds.mean(),
        "The odds of the mean, 1.5, are lower: a θ near 1 gives very large odds.",
        [
            (9 / 6, MEAN_FIRST),
            (
                stats.betaprime(6, 9).mean(),
                "these are the odds against, or a and b changed places.",
            ),
            (
                9 / 15 * 14 / 5,
                "the top and the bottom use different draws. Use the same θ in both.",
            ),
            (9 / 15, "this is the mean of θ. Turn each draw into odds first."),
        ],
        draws=M,
        se=odds.std() / np.sqrt(M),
    )


def _any_expectation() -> Function:
    def expectation(h: Any, a: float, b: float, m: int, rng: Generator) -> Any:
        return h(rng.gamma(a, 1 / b, m)).mean()

    def exact(h: Any, a: float, b: float, m: int) -> dict[str, float]:
        if h is np.log:  # the digamma function, at a whole a
            return {"result": sum(1 / np.arange(1, a)) - np.euler_gamma - np.log(b)}
        power = 2 if h is np.square else 0.5
        return {"result": math.gamma(a + power) / math.gamma(a) / b**power}

    return Function(
        expectation,
        [(np.square, 2, 0.25, 20), (np.log, 5, 2, 4), (np.sqrt, 0.5, 3, 8)],
        "One short function estimates any integral against any Gamma density.",
        [
            (lambda h, a, b, m, rng: expectation(h, a, 1 / b, m, rng), RATE_FOR_SCALE),
            (lambda h, a, b, m, rng: expectation(h, 1 / b, 1 / a, m, rng), SWAPPED),
            (lambda h, a, b, m, rng: h(expectation(abs, a, b, m, rng)), MEAN_FIRST),
            (lambda h, a, b, m, rng: h(b + rng.gamma(a, 1, m)).mean(), _SHIFT),
            (lambda h, a, b, m, rng: h(1 / b + rng.gamma(a, 1, m)).mean(), _SHIFT),
            (lambda h, a, b, m, rng: rng.gamma(m, a, 1 / b), "m is first, as in R. Write size=m."),
            (lambda h, a, b, m, rng: rng.gamma(m, a, b), "m is first, as in R. Write size=m."),
            (lambda h, a, b, m, rng: expectation(h, b, 1 / a, m, rng), SWAPPED),
            (
                lambda h, a, b, m, rng: m * expectation(h, a, b, m, rng),
                "the total is not divided by m.",
            ),
            (lambda h, a, b, m, rng: expectation(h, a, b, 1, rng), "it uses one draw, not m."),
            (lambda h, a, b, m, rng: expectation(h, a, b, M, rng), "it makes more than m draws."),
        ],
        exact=exact,
    )


def _law_of_a_mean() -> Numbers:
    theta, swapped, m = stats.gamma(4, scale=1 / 0.5), stats.gamma(4, scale=0.5), 400
    mean, sd = theta.mean(), theta.std()
    return Numbers(
        [mean, sd / np.sqrt(m)],
        "The same centre as one draw, and a twentieth of its spread.",
        [
            ([mean, sd**2 / m], "the second number is the variance. Take its square root."),
            ([mean, sd / m], M_FOR_ROOT_M),
            ([mean, sd**2 / np.sqrt(m)], VARIANCE_FOR_SD),
            *(([mean, spread], ONE_DRAW) for spread in (sd, sd**2)),
            ([mean, 2 * sd / np.sqrt(m)], "the second number is two standard deviations."),
            ([m * mean, sd * np.sqrt(m)], "this describes the total. Divide both by m."),
            ([swapped.mean(), swapped.std() / np.sqrt(m)], RATE_FOR_SCALE),
        ],
        labels=("mean", "sd"),
    )


def _error_from_variance() -> Numbers:
    variance, m = 7.3, 2_500
    return Numbers(
        np.sqrt(variance / m),
        "The variance and m are all that it takes.",
        [
            (variance / np.sqrt(m), VARIANCE_FOR_SD),
            (np.sqrt(variance) / m, M_FOR_ROOT_M),
            (np.sqrt(variance), ONE_DRAW),
        ],
        kind="error",
    )


def _draws_needed() -> Numbers:
    sd, margin = stats.gamma(2, scale=3).std(), 0.01
    return Numbers(
        (2 * sd / margin) ** 2,
        "Each further decimal place costs a hundred times the draws.",
        [
            ((sd / margin) ** 2, "this makes one standard error 0.01. We want two to be."),
            (2 * (sd / margin) ** 2, "the 2 was not squared with the rest."),
            (4 * sd**2 / margin, "the 0.01 was not squared with the rest."),
            ((1.96 * sd / margin) ** 2, "this is for 1.96 standard errors. We asked for 2."),
            ((4 * sd / margin) ** 2, "this makes the whole interval, four standard errors, 0.01."),
            (2 * sd / margin, "this is the square root of m. The error falls as 1 / √m."),
            ((2 * sd**2 / margin) ** 2, VARIANCE_FOR_SD),
        ],
    )


def _error_of_a_tail() -> Numbers:
    theta = stats.gamma(2, scale=3)
    p, of_theta = theta.sf(8), "this comes from θ itself. Use the sd of the indicators."
    se = np.sqrt(p * (1 - p) / M)
    near = 0.94, 0.97, 1, 1.03, 1.06  # some slips vary more from seed to seed than the answer does
    return Numbers(
        se,
        "The estimate is a mean of indicators, so it has an error like any other mean.",
        [
            (se / np.sqrt(M), M_FOR_ROOT_M),
            (se * np.sqrt(M), ONE_DRAW),
            (p * (1 - p) / np.sqrt(M), VARIANCE_FOR_SD),
            (np.sqrt(p / M), _P_FOR_VARIANCE),
            (se / np.sqrt(p), "you divided by the root of the number of hits, not of draws."),
            *((p * k, "this is the probability itself, not its error.") for k in near),
            *(
                (error, of_theta)
                for error in np.outer(near, [theta.std() / np.sqrt(M), theta.var() / M]).flat
            ),
        ],
        kind="error",
        draws=M,
        se=(1 - 2 * p) / (2 * M),  # by the delta method
    )


def _an_interval() -> Numbers:
    p, m = 312 / 2_000, 2_000
    sd, sides = np.sqrt(p * (1 - p)), np.array([-1, 1])
    return Numbers(
        p + 2 * sides * sd / np.sqrt(m),
        "Intervals that are built like this hold the truth about 95% of the time.",
        [
            (p + sides * sd / np.sqrt(m), "this is ± 1 standard error. Use two."),
            (p + 2 * sides * sd / m, M_FOR_ROOT_M),
            (p + 2 * sides * sd**2 / np.sqrt(m), VARIANCE_FOR_SD),
            (p + 2 * sides * sd, ONE_DRAW),
            (p + 2 * sides * sd**2 / m, "the variance has no square root."),
            (p + 2 * sides * np.sqrt(p / m), _P_FOR_VARIANCE),
            (
                p + 2 * sides * sd / np.sqrt(312),
                "the number of hits went in as m, the number of draws.",
            ),
            (2 * sides * sd / np.sqrt(m), "this is the margin. Add the estimate to both ends."),
        ],
        slack=0.0004,  # enough for 1.96 in place of 2
        labels=("low", "high"),
    )


def _estimate_with_error() -> Function:
    def mean_and_error(draws: Floats) -> tuple[Any, Any]:
        return draws.mean(), draws.std(ddof=1) / np.sqrt(len(draws))

    def with_error(error: Callable[[Floats], Any]) -> Callable[[Floats], tuple[Any, Any]]:
        return lambda draws: (draws.mean(), error(draws))

    return Function(
        mean_and_error,
        [
            (np.array([1.0, 2, 4, 9]),),
            (np.array([True, False, False] * 5),),
            (np.arange(-50.0, 950),),
        ],
        "It serves for probabilities too, since True and False count as 1 and 0.",
        [
            (with_error(lambda x: x.std() / np.sqrt(len(x))), "it divides by m. Use ddof=1."),
            (
                with_error(lambda x: 2 * mean_and_error(x)[1]),
                "this is two standard errors. Return one.",
            ),
            (
                with_error(lambda x: x.std(ddof=1) / np.sqrt(len(x) - 1)),
                "it divides by √(m − 1), not √m.",
            ),
            (
                with_error(lambda x: np.sqrt((x.var() - 1) / len(x))),
                "m − 1 needs parentheses round it.",
            ),
            (lambda x: mean_and_error(x)[::-1], "the error comes first. Return the mean first."),
            *(
                (with_error(lambda x, d=d, k=k, j=j: x.std(ddof=d) ** k / len(x) ** j), reason)  # type: ignore[misc]
                for d in (0, 1)
                for k, j, reason in [
                    (1, 1, M_FOR_ROOT_M),
                    (1, 0, ONE_DRAW),
                    (2, 0.5, VARIANCE_FOR_SD),
                    (2, 1, "this is the variance of the mean. Take its square root."),
                ]
            ),
        ],
        labels=("mean", "se"),
    )


def _how_to_marginalize() -> Letters:
    return Letters(
        {
            "a": (False, "That gives φ given y = 5, which is a posterior and not a marginal."),
            "b": (True, "Ignoring y averages over all its values, each as often as it occurs."),
            "c": (False, "That gives one number, the mean, and not a distribution."),
            "d": (False, "That gives the distribution of the observed share, which is wider."),
        }
    )


def _night_desk() -> tuple[Any, Any, Any]:
    """The same for a Gamma(3, rate 1/2) rate and its Poisson count, which is negative binomial."""
    return stats.gamma(3, scale=2), stats.nbinom(3, 1 / 3), stats.nbinom(3, 2 / 3)


_SHARED = (
    "Try another seed too. If the answer changes a lot, one {0} was drawn for all the counts, "
    "and each needs its own."
)
_ONE_RATE = "every y used the mean rate. Give each y a rate of its own."
_RATE_ONLY = "this describes the rate. The count adds noise of its own, so draw it too."


def _quiet_hour() -> Numbers:
    rate, calls, by_scale = _night_desk()
    return share(
        calls.cdf(2),
        "Uncertainty about the rate makes a quiet hour much likelier.",
        [
            (stats.poisson(rate.mean()).cdf(2), _ONE_RATE),
            *((p, BOUNDARY) for p in (calls.cdf(1), calls.cdf(3))),
            (calls.pmf(2), "this is exactly two calls. Count 0 and 1 as well."),
            (calls.sf(1), "this is two calls or more."),
            (by_scale.cdf(2), RATE_FOR_SCALE),
            (rate.cdf(2), _RATE_ONLY),
        ],
        caution=_SHARED.format("rate"),
    )


def _spread_of_calls() -> Numbers:
    rate, calls, by_scale = _night_desk()
    variance, kurtosis = calls.stats("vk")
    return Numbers(
        variance,
        "It is the Poisson's own variance, 6, plus the variance of the rate, 12.",
        [
            (rate.mean(), "this is the mean, or the variance if every y has the same rate."),
            (rate.var(), _RATE_ONLY),
            (by_scale.var(), RATE_FOR_SCALE),
            (calls.moment(2), "this is the mean of y². Subtract the square of the mean."),
            (variance / M, "this is the variance of the average. The question is about one y."),
        ],
        kind="variance",
        caution=_SHARED.format("rate"),
        draws=M,
        se=variance * np.sqrt((kurtosis + 2) / M),
    )


def _joint_event() -> Numbers:
    phi, y = stats.beta(2, 2), stats.betabinom(10, 2, 2)
    fewer, both = (
        integrate.quad(lambda x, k: phi.pdf(x) * stats.binom.cdf(k, 10, x), 0.5, 1, (most,))[0]
        for most in (3, 4)
    )
    conditional = "this is a conditional probability. Count among all the pairs."
    return share(
        both,
        "A joint event needs the pairs; the two margins are not enough.",
        [
            (0.5 * y.cdf(4), "this treats φ and y as independent. Test both on the same pair."),
            (0.5 + y.cdf(4) - both, "this is one or the other. Use & for both."),
            *((both / given, conditional) for given in (0.5, y.cdf(4))),
            (fewer, BOUNDARY),
            (y.cdf(4), "this leaves out the condition on φ."),
            *(
                (p - both, "one of the two comparisons points the wrong way.")
                for p in (0.5, y.cdf(4))
            ),
        ],
        caution=_SHARED.format("φ"),
    )


def _a_hierarchy() -> Function:
    def heads(a: float, b: float, flips: int, m: int, rng: Generator) -> Any:
        return rng.binomial(flips, rng.beta(a, b, m))

    no_count = "it returns flips × φ. Draw a binomial count, given φ."
    own_phi = "φ is not drawn once for each count. Each needs its own."
    return Function(
        heads,
        [(2, 5, 10, 6), (0.5, 0.5, 20, 5), (6, 1, 3, 4)],
        "Each layer takes the draws of the one above.",
        [
            (lambda a, b, flips, m, rng: rng.binomial(flips, rng.beta(a, b), m), own_phi),
            (lambda a, b, flips, m, rng: rng.binomial(flips, a / (a + b), m), own_phi),
            (lambda a, b, flips, m, rng: heads(b, a, flips, m, rng), SWAPPED),
            (lambda a, b, flips, m, rng: heads(a, b, m, flips, rng), "flips and m changed places."),
            (
                lambda a, b, flips, m, rng: flips * rng.beta(a, b, m),
                no_count,
            ),
            (lambda a, b, flips, m, rng: (flips * rng.beta(a, b, m)).round(), no_count),
            (lambda a, b, flips, m, rng: heads(a, 1 / b, flips, m, rng), "it takes b for a rate."),
            (lambda a, b, flips, m, rng: heads(a, b, flips, m, rng).mean(), "it averages them."),
            (lambda a, b, flips, m, rng: heads(a, b, flips, m, rng) / flips, "these are shares."),
            (lambda a, b, flips, m, rng: heads(a, b, flips, 1, rng), "it draws one φ, and not m."),
            (lambda a, b, flips, m, rng: rng.beta(a, b, m), "it returns φ. Return the counts."),
        ],
        {"mean count": np.mean, "variance of the counts": np.var},
        exact=lambda a, b, flips, m: {"mean count": flips * a / (a + b)},
    )


EXERCISES: dict[str, Callable[[], Exercise]] = {
    "32a.1": _which_integral,
    "32a.2": _integral_to_average,
    "32a.3": _mean_gap,
    "32a.4b": _long_gap,
    "32a.5b": _gap_quantile,
    "32a.6": _posterior_odds,
    "32a.7": _any_expectation,
    "32b.1": _law_of_a_mean,
    "32b.2": _error_from_variance,
    "32b.3": _draws_needed,
    "32b.4b": _error_of_a_tail,
    "32b.5": _an_interval,
    "32b.6": _estimate_with_error,
    "32c.1": _how_to_marginalize,
    "32c.2": _quiet_hour,
    "32c.3": _spread_of_calls,
    "32c.4": _joint_event,
    "32c.5": _a_hierarchy,
}
