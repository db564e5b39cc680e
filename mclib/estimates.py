"""Monte Carlo estimates and their errors.

The standard error of an average of m independent draws is sd / sqrt(m). A chain's draws are
correlated, so m gives way to their effective sample size, ess, which is usually smaller. The
draws may also be a (chain, draw) array. Its chains are pooled, and checked against each other.
"""

from dataclasses import dataclass, replace
from math import inf, sqrt

import numpy as np
from numpy.typing import ArrayLike

from mclib._inputs.draws import are_events, read_events, read_sample
from mclib._inputs.numbers import finite_number
from mclib._numerics import doubts, intervals
from mclib._numerics.effective_size import LowerBound, effective_size, rhat
from mclib._numerics.moments import Series, is_constant, skewness, sorted_quantile
from mclib._text import rounded, rounded_interval


@dataclass(frozen=True, repr=False)
class Estimate:
    """A Monte Carlo estimate, which prints like "6.023 ± 0.085 (2 se)".

    Attributes:
        value: The estimate; `float(estimate)` gives it too.
        se: Its standard error.
        interval: (low, high), which holds the true value about 95% of the time. It is
            value ± 2 se unless that would mislead, and then it is printed instead.
        ess: The effective sample size: how many independent draws would be as precise.
        doubt: Why the interval cannot be trusted, or "" if the draws show no reason.
        rhat: For several chains, R-hat, which is near 1 if they agree. None for one.
    """

    value: float
    se: float
    interval: tuple[float, float]
    ess: float
    doubt: str = ""
    rhat: float | None = None

    @property
    def reliable(self) -> bool:
        """False exactly when the estimate prints "unreliable"."""
        return not self.doubt

    def __float__(self) -> float:
        return self.value

    def __format__(self, spec: str) -> str:
        return format(self.value, spec) if spec else repr(self)

    def __repr__(self) -> str:
        note = f"; effective sample size {self.ess}" if isinstance(self.ess, LowerBound) else ""
        if self.doubt:
            note = f"; unreliable: {self.doubt}"
            if self.se == 0:
                return f"{rounded(self.value, 0)} (no error bar{note})"
        if self.interval == intervals.two_se(self.value, self.se):
            margin = 2 * self.se
            return f"{rounded(self.value, margin)} ± {rounded(margin, margin)} (2 se{note})"
        value, low, high = rounded_interval(self.value, *self.interval)
        return f"{value} (95% interval {low} to {high}{note})"


def mean(draws: ArrayLike, *, independent: bool = False) -> Estimate:
    """Estimate a mean by the average of m draws, with standard error sd / sqrt(m).

    Unless `independent=True`, the draws may be a chain's, in their order, and their effective
    sample size takes the place of m. Draws of True and False are passed to `probability`.

    >>> mean([1, 2, 3, 4, 5, 6] * 100, independent=True)  # 2 se = 2 * 1.71 / sqrt(600)
    3.50 ± 0.14 (2 se)
    """
    if are_events(draws):
        return probability(draws, independent=independent)
    x = read_sample(draws, independent)
    if is_constant(x):
        return _no_claim(float(x.flat[0]), (-inf, inf), x, independent)

    ess = effective_size(x, independent)  # m, for independent draws
    value, sd = float(x.mean()), float(x.std(ddof=1))
    se = sd / sqrt(ess)

    skew = skewness(x, value, sd)
    doubt = doubts.few_draws(ess, x.size, independent) or doubts.long_tail(skew, ess)
    doubt = doubt or doubts.slow_drift(x, ess, independent)
    interval = intervals.for_mean(value, se, ess, skew, independent)
    return _compared(Estimate(value, se, interval, ess, doubt), x)


def variance(draws: ArrayLike, *, independent: bool = False) -> Estimate:
    """Estimate a variance by sum((x - mean)²) / (m - 1), as R does.

    This is nearly an average of squares, so its standard error is about sd(squares) / sqrt(m).
    See `mean` for `independent`.

    >>> variance([1, 2, 3, 4, 5, 6] * 1000, independent=True)  # a die's variance is 35 / 12
    2.917 ± 0.064 (2 se)
    """
    x = read_sample(draws, independent)
    if is_constant(x):
        return _no_claim(0.0, (0.0, inf), x, independent)

    squares = (x - x.mean()) ** 2
    value = float(squares.sum()) / (x.size - 1)

    squares /= value  # so that the units of x drop out
    ess = effective_size(squares, independent)
    fewest = min(ess, effective_size(x, independent), x.size)  # x may mix worse than its squares
    spread = float(squares.var())
    # The second term is the error from estimating the mean. For a fair coin it is all there is.
    se = value * sqrt(spread / ess + 2 / fewest**2)

    skew = skewness(squares, squares.mean(), sqrt(spread))
    doubt = doubts.few_draws(fewest, x.size, independent) or doubts.heavy_tails(spread + 1, ess)
    doubt = doubt or doubts.slow_drift(squares, ess, independent)
    interval = intervals.for_variance(value, se, ess, skew, independent)
    return _compared(Estimate(value, se, interval, ess, doubt), x)


def probability(events: ArrayLike, *, independent: bool = False) -> Estimate:
    """Estimate a probability by the share p of m events that are True.

    This is the mean of ones and zeros, so its standard error is sd / sqrt(m), with sd about
    sqrt(p (1 - p)). See `mean` for `independent`.

    >>> rolls = np.array([1, 2, 3, 4, 5, 6] * 100)
    >>> probability(rolls < 3, independent=True)
    0.333 ± 0.039 (2 se)
    """
    hits = read_events(events, independent)
    m = hits.size
    p = int(np.count_nonzero(hits)) / m
    if p in (0, 1) and not independent:
        return _no_claim(p, (0.0, 1.0), hits, independent)

    ess = effective_size(hits, independent)
    sd = sqrt(p * (1 - p) * m / (m - 1))
    se = sd / sqrt(ess)

    doubt = doubts.few_visits(hits, ess, independent)
    return _compared(Estimate(p, se, intervals.for_probability(p, se, ess), ess, doubt), hits)


def quantile(draws: ArrayLike, q: float, *, independent: bool = False) -> Estimate:
    """Estimate the value with probability q below it: sort the draws, and go a share q along.

    The interval comes from the sorted draws on either side, so it holds for discrete and
    heavy-tailed draws too. An end with too few draws beyond it is infinite.
    See `mean` for `independent`.

    >>> quantile(range(1, 21), 0.5, independent=True)  # halfway from the 10th to the 11th
    10.5 (95% interval 6.0 to 15.0)
    """
    q = finite_number(q, "q")
    if not 0 < q < 1:
        raise ValueError(f"q must be between 0 and 1, such as 0.9 for 90%, not {q:g}.")
    x = read_sample(draws, independent)
    if is_constant(x) and not independent:
        return _no_claim(float(x.flat[0]), (-inf, inf), x, independent)
    doubt = doubts.few_draws(effective_size(x, independent), x.size, independent)

    ordered = np.sort(x, axis=None)
    value = sorted_quantile(ordered, q)

    below = x <= value if value < ordered[-1] else x < value
    ess = effective_size(below, independent)
    se, interval = intervals.for_quantile(value, ordered, q, ess)
    doubt = doubt or doubts.few_visits(below, ess, independent)
    return _compared(Estimate(value, se, interval, ess, doubt), x)


def _compared(estimate: Estimate, x: Series) -> Estimate:
    """Add what comparing several chains shows."""
    if x.ndim == 1:
        return estimate
    ratio = rhat(x)
    doubt = doubts.shared_stream(x) or doubts.disagreement(ratio) or estimate.doubt
    return replace(estimate, rhat=ratio, doubt=doubt)


def _no_claim(
    value: float, possible: tuple[float, float], x: Series, independent: bool
) -> Estimate:
    """Equal draws say nothing about their error. If they are a stuck chain's, they count as one."""
    ess = float(x.size) if independent else 1.0
    return _compared(Estimate(value, 0.0, possible, ess, doubts.no_spread(independent)), x)
