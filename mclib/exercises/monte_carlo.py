"""Answers for lesson 32. Each is computed, and so is the result of each usual mistake."""

from collections.abc import Callable

import numpy as np
from scipy import integrate, stats

from mclib.exercises.answers import Exercise, Letters, Mistake, Numbers

M = 10_000  # the number of draws that these exercises ask for

RATE_FOR_SCALE = "It looks as if the rate went in as the scale. Python wants scale = 1 / rate."
MEAN_FIRST = "That is h of the mean. Apply h to every draw first, and average afterwards."
NO_ROOT = "That is a variance. A standard error is its square root."
M_FOR_ROOT_M = "You divided the standard deviation by m. Divide it by the square root of m."
TWO_ERRORS = "That is two standard errors. The question asks for one."


def _average(density: Callable[[float], float], h: Callable[[float], float]) -> tuple[float, float]:
    """The mean of h under a density on the positive numbers, and its error from M draws."""
    first, second = (
        integrate.quad(lambda x, k: h(x) ** k * density(x), 0, np.inf, args=(k,))[0] for k in (1, 2)
    )
    return first, np.sqrt((second - first**2) / M)


def share_error(p: float) -> float:
    """The standard error of a probability estimated from M independent draws."""
    return float(np.sqrt(p * (1 - p) / M))


def share(p: float, reason: str) -> Mistake:
    return Mistake(p, reason, share_error(p))


def _which_integral() -> Letters:
    return Letters(
        {
            "a": (
                False,
                "This has no density, yet draws land more often where the density is high.",
            ),
            "b": (False, "This takes the root of the mean. The code takes the mean of the roots."),
            "c": (
                True,
                "The average of h over draws estimates the integral of h times the density.",
            ),
            "d": (False, "Nearly: but this density integrates to 1/2. A factor is missing."),
        }
    )


def _integral_to_average() -> Numbers:
    right, swapped = stats.expon(scale=1 / 2), stats.expon(scale=2)
    mean, se = _average(right.pdf, np.log1p)
    wrong, wrong_se = _average(swapped.pdf, np.log1p)
    whole, whole_se = _average(right.pdf, lambda x: np.log1p(x) * np.exp(-2 * x))
    return Numbers(
        mean / 2,
        "Any integral is a mean, once you divide what you integrate by a density.",
        [
            Mistake(mean, "The density is 2 exp(−2x), so h must be log(1 + x) / 2.", se),
            Mistake(whole, "The draws already supply exp(−2x), so leave it out of h.", whole_se),
            Mistake(wrong / 2, RATE_FOR_SCALE, wrong_se / 2),
            Mistake(wrong, RATE_FOR_SCALE + " The density's factor of 2 is missing too.", wrong_se),
            Mistake(np.log1p(right.mean()) / 2, MEAN_FIRST, se / 2),
        ],
        se / 2,
    )


# Buses arrive at a rate λ ~ Gamma(6, rate 2) an hour, so 60 / λ has an inverse Gamma law.
_GAP, _GAP_IF_SWAPPED = stats.invgamma(6, scale=60 * 2), stats.invgamma(6, scale=60 / 2)


def _mean_gap() -> Numbers:
    se = _GAP.std() / np.sqrt(M)
    return Numbers(
        _GAP.mean(),
        "It is more than 60 over the mean rate, because slow rates make very long gaps.",
        [
            Mistake(60 / (6 / 2), MEAN_FIRST, se),
            Mistake(_GAP_IF_SWAPPED.mean(), RATE_FOR_SCALE, se / 4),
            Mistake(_GAP.mean() / 60, "That is in hours. The question asks for minutes.", se / 60),
        ],
        se,
    )


def _long_gap() -> Numbers:
    p = _GAP.sf(30)
    return Numbers(
        p,
        "A probability is the mean of an indicator.",
        [
            share(1 - p, "That is the chance of a gap under 30 minutes."),
            share(_GAP_IF_SWAPPED.sf(30), RATE_FOR_SCALE),
        ],
        share_error(p),
    )


def _gap_quantile() -> Numbers:
    value = _GAP.ppf(0.9)
    se = share_error(0.9) / _GAP.pdf(value)
    other_tail = "That is the 0.1 quantile. A high rate makes a short gap, so transform first."
    return Numbers(
        value,
        "One set of draws answers every question about the gap.",
        [
            Mistake(_GAP.ppf(0.1), other_tail, se),
            Mistake(
                _GAP_IF_SWAPPED.ppf(0.9),
                RATE_FOR_SCALE + " Or did you give np.percentile 0.9 for 90?",
                se / 4,
            ),
            Mistake(
                60 / _GAP.ppf(0.1),
                "That is a quantile of the rate. Turn rates into gaps first.",
                se / 4,
            ),
        ],
        se,
    )


def _law_of_a_mean() -> Numbers:
    theta, swapped, m = stats.gamma(4, scale=1 / 0.5), stats.gamma(4, scale=0.5), 400
    mean, sd = theta.mean(), theta.std()
    return Numbers(
        [mean, sd / np.sqrt(m)],
        "The same centre as one draw, and a twentieth of its spread.",
        [
            Mistake([mean, sd**2 / m], "The second number is the variance. Take its square root."),
            Mistake([mean, sd / m], M_FOR_ROOT_M),
            Mistake([mean, sd**2 / np.sqrt(m)], "You divided the variance, not the sd, by √m."),
            Mistake([mean, sd], "That is the spread of one draw. An average of m varies less."),
            Mistake([swapped.mean(), swapped.std() / np.sqrt(m)], RATE_FOR_SCALE),
        ],
    )


def _error_from_variance() -> Numbers:
    variance, m = 7.3, 2_500
    se = np.sqrt(variance / m)
    return Numbers(
        se,
        "The variance and m are all that it takes.",
        [
            Mistake(variance / m, NO_ROOT),
            Mistake(variance / np.sqrt(m), "You used the variance as the sd. Take its root first."),
            Mistake(np.sqrt(variance) / m, M_FOR_ROOT_M),
            Mistake(2 * se, TWO_ERRORS),
        ],
    )


def _draws_needed() -> Numbers:
    sd, margin = stats.gamma(2, scale=3).std(), 0.01
    return Numbers(
        (2 * sd / margin) ** 2,
        "Each further decimal place costs a hundred times the draws.",
        [
            Mistake((sd / margin) ** 2, "That makes one standard error 0.01. We want two to be."),
            Mistake(2 * (sd / margin) ** 2, "When you square both sides, the 2 is squared too."),
            Mistake((1.96 * sd / margin) ** 2, "Right for 1.96 standard errors. We asked for 2."),
            Mistake(2 * sd / margin, "That is the square root of m. The error falls as 1 / √m."),
            Mistake((2 * sd**2 / margin) ** 2, "You used the variance, 18, as the sd."),
        ],
    )


def _error_of_a_tail() -> Numbers:
    theta = stats.gamma(2, scale=3)
    p = theta.sf(15)
    se, wobble = share_error(p), (1 - 2 * p) / (2 * M)  # the second, by the delta method
    of_theta = theta.std() / np.sqrt(M)
    return Numbers(
        se,
        "That is about 5% of the probability itself: rare events need many draws.",
        [
            Mistake(2 * se, TWO_ERRORS, 2 * wobble),
            Mistake(se / np.sqrt(M), M_FOR_ROOT_M, wobble / np.sqrt(M)),
            Mistake(se**2, NO_ROOT, 2 * se * wobble),
            Mistake(
                (p + of_theta) / 2,  # the two are too close to tell apart
                "That is the probability itself, or the error of the mean of θ. "
                "Use the standard deviation of the indicators.",
                1.2 * se,
            ),
        ],
        wobble,
        is_error=True,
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
_SHAPE, _RATE = 3, 0.5
_CALLS, _CALLS_IF_SWAPPED = (stats.nbinom(_SHAPE, b / (b + 1)) for b in (_RATE, 1 / _RATE))
_ONE_RATE = "It looks as if every y used the mean rate. Give each y a rate of its own."


def _quiet_hour() -> Numbers:
    p = _CALLS.cdf(2)
    return Numbers(
        p,
        "Uncertainty about the rate makes a quiet hour much likelier.",
        [
            share(stats.poisson(_SHAPE / _RATE).cdf(2), _ONE_RATE),
            share(_CALLS.cdf(1), "Count 0, 1 and 2 calls together: y <= 2."),
            share(_CALLS_IF_SWAPPED.cdf(2), RATE_FOR_SCALE),
        ],
        share_error(p),
    )


def _spread_of_calls() -> Numbers:
    variance, kurtosis = _CALLS.stats("vk")
    relative = np.sqrt((kurtosis + 2) / M)
    slips = {
        _ONE_RATE: _SHAPE / _RATE,
        "That is the standard deviation. The variance is its square.": np.sqrt(variance),
        "That is the variance of the rate. The count adds noise of its own.": _SHAPE / _RATE**2,
        RATE_FOR_SCALE: _CALLS_IF_SWAPPED.var(),
    }
    return Numbers(
        variance,
        "It is the Poisson's own variance, 6, plus the variance of the rate, 12.",
        [Mistake(value, reason, relative * value) for reason, value in slips.items()],
        relative * variance,
    )


def _joint_event() -> Numbers:
    phi, y = stats.beta(2, 2), stats.betabinom(10, 2, 2)
    both = integrate.quad(lambda x: phi.pdf(x) * stats.binom.cdf(4, 10, x), 0.5, 1)[0]
    unpaired = "That treats φ and y as independent. Test both conditions on the same pair."
    return Numbers(
        both,
        "A joint event needs the pairs; the two margins are not enough.",
        [
            share(phi.sf(0.5) * y.cdf(4), unpaired),
            share(phi.sf(0.5) + y.cdf(4) - both, "That is one or the other. Use & for both."),
            Mistake(
                both / phi.sf(0.5),
                "That is a conditional probability. Count among all the pairs.",
                0.005,
            ),
            Mistake(
                both / y.cdf(4),
                "That is a conditional probability. Count among all the pairs.",
                0.005,
            ),
        ],
        share_error(both),
    )


EXERCISES: dict[str, Exercise] = {
    "32a.1": _which_integral,
    "32a.2": _integral_to_average,
    "32a.3": _mean_gap,
    "32a.4": _long_gap,
    "32a.5": _gap_quantile,
    "32b.1": _law_of_a_mean,
    "32b.2": _error_from_variance,
    "32b.3": _draws_needed,
    "32b.4": _error_of_a_tail,
    "32c.1": _how_to_marginalize,
    "32c.2": _quiet_hour,
    "32c.3": _spread_of_calls,
    "32c.4": _joint_event,
}
