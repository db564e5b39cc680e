"""Answers for lesson 32. Each is computed, and so is the result of each usual mistake."""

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

RATE_FOR_SCALE = "It looks as if the rate went in as the scale. Python wants scale = 1 / rate."
SWAPPED = "It looks as if the distribution's two parameters changed places."
MEAN_FIRST = "That is h of the mean. Apply h to every draw first, and average afterwards."
M_FOR_ROOT_M = "You divided the standard deviation by m. Divide it by the square root of m."
VARIANCE_FOR_SD = "It looks as if a variance went in where a standard deviation belongs."
ONE_DRAW = "That is the spread of one draw. An average of m varies less."
BOUNDARY = "Check the value at the boundary: < leaves it out, and <= counts it."
NOT_NORMAL = "That treats the gap as normal, but it is skewed. Work from the draws themselves."
_P_FOR_VARIANCE = "The variance of an indicator is p (1 − p), not p."
_SHIFT = "SciPy reads an unnamed second argument as a shift. Write scale=1 / b."
MEDIAN = "That is the median. The question asks for the mean."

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
    twice = "The draws already supply exp(−2x), so leave it out of h."
    return Numbers(
        mean / 2,
        "Any integral is a mean, once you divide what you integrate by a density.",
        [
            *(
                (mean * k, "The density is 2 exp(−2x), so h must be log(1 + x) / 2.")
                for k in (1, 2)
            ),
            *((whole * k, twice) for k in (0.5, 1)),
            *((wrong * k, RATE_FOR_SCALE) for k in (0.5, 1)),
            (np.log1p(right.mean()) / 2, MEAN_FIRST),
            (mean / 2 / np.log(10), "That uses the logarithm to base 10. Use np.log."),
        ],
        draws=M,
        se=np.sqrt((right.expect(lambda x: np.log1p(x) ** 2) - mean**2) / M) / 2,
    )


# Buses arrive at a rate λ ~ Gamma(6, rate 2) an hour, so 60 / λ has an inverse Gamma law.
_BUSES = stats.gamma(6, scale=1 / 2)
_GAP, _GAP_BY_SCALE = stats.invgamma(6, scale=60 * 2), stats.invgamma(6, scale=60 / 2)
_IN_HOURS = "That is in hours. The question asks for minutes."
_OF_THE_RATE = "That describes the rate. Turn each rate into a gap first."


def _mean_gap() -> Numbers:
    return Numbers(
        _GAP.mean(),
        "It is more than 60 over the mean rate, because slow rates make very long gaps.",
        [
            (60 / _BUSES.mean(), MEAN_FIRST),
            (_GAP_BY_SCALE.mean(), RATE_FOR_SCALE),
            (_GAP.mean() / 60, _IN_HOURS),
            (_GAP.median(), MEDIAN),
            (_BUSES.mean(), _OF_THE_RATE),
            (60 * _BUSES.mean(), "That multiplies by the rate. The gap is 60 divided by it."),
        ],
        draws=M,
        se=_GAP.std() / np.sqrt(M),
    )


def _long_gap() -> Numbers:
    random_waits = "That is for a random wait between buses. Here the gap is exactly 60 / λ."
    waits = [
        np.exp(-50 / 20),
        np.exp(-50 / 24),
        _BUSES.expect(lambda rate: np.exp(-rate * 50 / 60)),
    ]
    return share(
        _GAP.sf(50),
        "A probability is the mean of an indicator.",
        [*((p, random_waits) for p in waits), (stats.norm(24, _GAP.std()).sf(50), NOT_NORMAL)],
    )


def _gap_quantile() -> Numbers:
    value = _GAP.ppf(0.99)
    return Numbers(
        value,
        "One set of draws answers every question about the gap.",
        [
            (_GAP.ppf(0.01), "That is near the 0.01 quantile. 99% of the gaps must be below z."),
            (_GAP_BY_SCALE.ppf(0.99), RATE_FOR_SCALE),
            (_BUSES.ppf(0.99), _OF_THE_RATE),
            (stats.norm(24, _GAP.std()).ppf(0.99), NOT_NORMAL),
            (_GAP.ppf(0.995), "That is the end of a 99% interval. Leave 1% above z, not 0.5%."),
            (value / 60, _IN_HOURS),
        ],
        draws=M,
        se=np.sqrt(0.99 * 0.01 / M) / _GAP.pdf(value),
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
                "Those are the odds against, or a and b changed places.",
            ),
            (9 / 15, "That is the mean of θ. Turn each draw into odds first."),
        ],
        draws=M,
        se=odds.std() / np.sqrt(M),
    )


def _any_expectation() -> Function:
    def expectation(h: Any, a: float, b: float, m: int, rng: Generator) -> Any:
        return h(rng.gamma(a, 1 / b, m)).mean()

    return Function(
        expectation,
        [(np.square, 2, 0.25, 20), (np.log, 5, 2, 4), (np.sqrt, 0.5, 3, 8)],
        "One short function estimates any integral against any Gamma density.",
        [
            (lambda h, a, b, m, rng: expectation(h, a, 1 / b, m, rng), RATE_FOR_SCALE),
            (lambda h, a, b, m, rng: expectation(h, 1 / b, 1 / a, m, rng), SWAPPED),
            (lambda h, a, b, m, rng: h(expectation(abs, a, b, m, rng)), MEAN_FIRST),
            (lambda h, a, b, m, rng: expectation(abs, a, b, m, rng), "It never applies h."),
            (lambda h, a, b, m, rng: h(b + rng.gamma(a, 1, m)).mean(), _SHIFT),
            (lambda h, a, b, m, rng: m * expectation(h, a, b, m, rng), "Divide the total by m."),
            (lambda h, a, b, m, rng: expectation(h, a, b, 1, rng), "It uses one draw, not m."),
            (lambda h, a, b, m, rng: expectation(h, a, b, M, rng), "It makes more than m draws."),
        ],
    )


def _law_of_a_mean() -> Numbers:
    theta, swapped, m = stats.gamma(4, scale=1 / 0.5), stats.gamma(4, scale=0.5), 400
    mean, sd = theta.mean(), theta.std()
    return Numbers(
        [mean, sd / np.sqrt(m)],
        "The same centre as one draw, and a twentieth of its spread.",
        [
            ([mean, sd**2 / m], "The second number is the variance. Take its square root."),
            ([mean, sd / m], M_FOR_ROOT_M),
            ([mean, sd**2 / np.sqrt(m)], VARIANCE_FOR_SD),
            *(([mean, spread], ONE_DRAW) for spread in (sd, sd**2)),
            ([mean, 2 * sd / np.sqrt(m)], "The second number is two standard deviations."),
            ([m * mean, sd * np.sqrt(m)], "That describes the total. Divide both by m."),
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
            ((sd / margin) ** 2, "That makes one standard error 0.01. We want two to be."),
            (2 * (sd / margin) ** 2, "When you square both sides, the 2 is squared too."),
            (4 * sd**2 / margin, "When you square both sides, the 0.01 is squared too."),
            ((1.96 * sd / margin) ** 2, "Right for 1.96 standard errors. We asked for 2."),
            ((4 * sd / margin) ** 2, "That makes the whole interval, four standard errors, 0.01."),
            (2 * sd / margin, "That is the square root of m. The error falls as 1 / √m."),
            ((2 * sd**2 / margin) ** 2, VARIANCE_FOR_SD),
        ],
    )


def _error_of_a_tail() -> Numbers:
    theta = stats.gamma(2, scale=3)
    p, of_theta = theta.sf(8), "That comes from θ itself. Use the sd of the indicators."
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
            (se / np.sqrt(p), "Divide by the root of the number of draws, not of hits."),
            *((p * k, "That is the probability itself, not its error.") for k in near),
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
            (p + sides * sd / np.sqrt(m), "That is ± 1 standard error. Use two."),
            (p + 2 * sides * sd / m, M_FOR_ROOT_M),
            (p + 2 * sides * sd**2 / np.sqrt(m), VARIANCE_FOR_SD),
            (p + 2 * sides * sd, ONE_DRAW),
            (p + 2 * sides * np.sqrt(p / m), _P_FOR_VARIANCE),
            (p + 2 * sides * sd / np.sqrt(312), "m is the number of draws, not of hits."),
            (2 * sides * sd / np.sqrt(m), "That is the margin. Add the estimate to both ends."),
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
            (with_error(lambda x: x.std() / np.sqrt(len(x))), "Use ddof=1, as R does."),
            (with_error(lambda x: 2 * stats.sem(x)), "That is two standard errors. Return one."),
            (with_error(lambda x: x.std(ddof=1) / np.sqrt(len(x) - 1)), "Divide the sd by √m."),
            (lambda x: mean_and_error(x)[::-1], "Return the mean first."),
            *(
                (with_error(lambda x, d=d, k=k, j=j: x.std(ddof=d) ** k / len(x) ** j), reason)  # type: ignore[misc]
                for d in (0, 1)
                for k, j, reason in [
                    (1, 1, M_FOR_ROOT_M),
                    (1, 0, ONE_DRAW),
                    (2, 0.5, VARIANCE_FOR_SD),
                    (2, 1, "That is the variance of the mean. Take its square root."),
                ]
            ),
        ],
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


# A Poisson count whose rate is Gamma(3, rate 1/2) is negative binomial.
_RATES = stats.gamma(3, scale=2)
_CALLS, _CALLS_BY_SCALE = (stats.nbinom(3, b / (b + 1)) for b in (0.5, 2))
_ONE_RATE = "It looks as if every y used the mean rate. Give each y a rate of its own."
_RATE_ONLY = "That describes the rate. The count adds noise of its own, so draw it too."


def _quiet_hour() -> Numbers:
    return share(
        _CALLS.cdf(2),
        "Uncertainty about the rate makes a quiet hour much likelier.",
        [
            (stats.poisson(_RATES.mean()).cdf(2), _ONE_RATE),
            *((p, BOUNDARY) for p in (_CALLS.cdf(1), _CALLS.cdf(3))),
            (_CALLS.pmf(2), "That is exactly two calls. Count 0 and 1 as well."),
            (_CALLS.sf(1), "That is two calls or more."),
            (_CALLS_BY_SCALE.cdf(2), RATE_FOR_SCALE),
            (_RATES.cdf(2), _RATE_ONLY),
        ],
    )


def _spread_of_calls() -> Numbers:
    variance, kurtosis = _CALLS.stats("vk")
    return Numbers(
        variance,
        "It is the Poisson's own variance, 6, plus the variance of the rate, 12.",
        [
            (_RATES.mean(), "That is the mean, or the variance if every y has the same rate."),
            (_RATES.var(), _RATE_ONLY),
            (_CALLS_BY_SCALE.var(), RATE_FOR_SCALE),
            (_CALLS.moment(2), "That is the mean of y². Subtract the square of the mean."),
            (variance / M, "That is the variance of the average. The question is about one y."),
        ],
        kind="variance",
        draws=M,
        se=variance * np.sqrt((kurtosis + 2) / M),
    )


def _joint_event() -> Numbers:
    phi, y = stats.beta(2, 2), stats.betabinom(10, 2, 2)
    fewer, both = (
        integrate.quad(lambda x, k: phi.pdf(x) * stats.binom.cdf(k, 10, x), 0.5, 1, (most,))[0]
        for most in (3, 4)
    )
    conditional = "That is a conditional probability. Count among all the pairs."
    return share(
        both,
        "A joint event needs the pairs; the two margins are not enough.",
        [
            (0.5 * y.cdf(4), "That treats φ and y as independent. Test both on the same pair."),
            (0.5 + y.cdf(4) - both, "That is one or the other. Use & for both."),
            *((both / given, conditional) for given in (0.5, y.cdf(4))),
            (fewer, BOUNDARY),
            (y.cdf(4), "That leaves out the condition on φ."),
            *(
                (p - both, "One of the two comparisons points the wrong way.")
                for p in (0.5, y.cdf(4))
            ),
        ],
    )


def _a_hierarchy() -> Function:
    def heads(a: float, b: float, flips: int, m: int, rng: Generator) -> Any:
        return rng.binomial(flips, rng.beta(a, b, m))

    own_phi = "Each count needs a φ of its own, drawn from the prior."
    return Function(
        heads,
        [(2, 5, 10, 6), (0.5, 0.5, 20, 5), (6, 1, 3, 4)],
        "Each layer takes the draws of the one above.",
        [
            (lambda a, b, flips, m, rng: rng.binomial(flips, rng.beta(a, b), m), own_phi),
            (lambda a, b, flips, m, rng: rng.binomial(flips, a / (a + b), m), own_phi),
            (lambda a, b, flips, m, rng: heads(2, 2, flips, m, rng), "It ignores a and b."),
            (lambda a, b, flips, m, rng: heads(b, a, flips, m, rng), SWAPPED),
            (lambda a, b, flips, m, rng: heads(a, b, m, flips, rng), "flips and m changed places."),
            (lambda a, b, flips, m, rng: heads(a, b, 10, m, rng), "It always makes 10 flips."),
            (lambda a, b, flips, m, rng: flips * rng.beta(a, b, m), "Draw the count, given φ."),
            (lambda a, b, flips, m, rng: rng.beta(a, b, m), "It returns φ. Return the counts."),
        ],
        {"number of counts": np.size, "mean count": np.mean, "variance of the counts": np.var},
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
