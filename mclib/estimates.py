"""Monte Carlo estimates and their errors.

Each estimate's error is that of some average, sd / sqrt(ess). For independent draws the effective
sample size, ess, is their number; for a chain's draws it is measured from the autocorrelation.
SciPy and ArviZ are slow to load, so they are imported where they are used.
"""

import math
import sys
from bisect import bisect
from dataclasses import dataclass
from decimal import Decimal
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mclib.inputs.numbers import brief, finite_number, is_number

Floats: TypeAlias = NDArray[np.float64]

_TAIL = 0.025  # the chance that a 95% interval misses on one given side
_FEW_DRAWS = 10  # fewer effective draws than this say little about their own error
_FEW_HITS = 30  # a count below this is too skewed for value ± 2 se


@dataclass(frozen=True, repr=False)
class Estimate:
    """A Monte Carlo estimate, which prints like "6.023 ± 0.085 (2 se)".

    Attributes:
        value: The estimate; `float(estimate)` gives it too.
        se: Its standard error.
        interval: (low, high), which holds the true value about 95% of the time. It is
            value ± 2 se unless that would mislead, and then it is printed instead.
        ess: The effective sample size: how many independent draws would be as precise.
    """

    value: float
    se: float
    interval: tuple[float, float]
    ess: float

    def __float__(self) -> float:
        return self.value

    def __format__(self, spec: str) -> str:
        return format(self.value, spec) if spec else repr(self)

    def __repr__(self) -> str:
        few = self.ess < _FEW_DRAWS
        caution = f"; unreliable: effective sample size {self.ess:.2g}" if few else ""
        if self.interval == _two_se(self.value, self.se):
            value, margin = (_rounded(x, 2 * self.se) for x in (self.value, 2 * self.se))
            return f"{value} ± {margin} (2 se{caution})"
        gaps = [abs(end - self.value) for end in self.interval]
        nearest = min((gap for gap in gaps if 0 < gap < math.inf), default=0.0)
        value, low, high = (_rounded(x, nearest) for x in (self.value, *self.interval))
        return f"{value} (95% interval {low} to {high}{caution})"


def mean(draws: ArrayLike, *, independent: bool = False) -> Estimate:
    """Estimate the mean of the distribution that the draws came from.

    The error allows for autocorrelation, so the draws may be a chain's, in their order.
    With `independent=True` it is sd / sqrt(m). True/False draws are passed to `probability`.
    """
    x = _checked(draws, independent)
    if np.asarray(draws).dtype == bool:
        return probability(x, independent=independent)
    if _is_constant(x):
        return _without_spread(float(x[0]), len(x), independent)
    deviations, unit = _deviations(x)
    ess = _effective_size(deviations, independent)
    value = float((x / unit).mean()) * unit
    se = math.sqrt(np.square(deviations).sum() / (len(x) - 1) / ess) * unit
    return Estimate(value, se, _two_se(value, se), ess)


def variance(draws: ArrayLike, *, independent: bool = False) -> Estimate:
    """Estimate the variance, dividing by m - 1 as R does. See `mean` for `independent`."""
    x = _checked(draws, independent)
    if _is_constant(x):
        return _without_spread(0.0, len(x), independent)
    deviations, unit = _deviations(x)
    squares = np.square(deviations)
    ess = _effective_size(squares, independent)
    spread = float(squares.sum()) / (len(x) - 1)
    # The second term is the error from estimating the mean. For a fair coin it is all there is.
    se = math.sqrt(squares.var() / ess + 2 * (spread / ess) ** 2) * unit * unit
    value = spread * unit * unit
    low, high = _two_se(value, se)
    if value < sys.float_info.min or high == math.inf:
        raise ValueError(
            f"The variance of draws of size {unit:.0e} is beyond the numbers that the computer "
            "can hold. Change their units first."
        )
    return Estimate(value, se, (max(low, 0.0), high), ess)


def probability(events: ArrayLike, *, independent: bool = False) -> Estimate:
    """Estimate a probability from True/False values, as in `probability(draws < 5)`.

    See `mean` for `independent`. With few hits or few misses the interval is Clopper and
    Pearson's, which stays within 0 and 1 and never shrinks to a point. With none at all there is
    no autocorrelation to see, so the draws count as independent.
    """
    x = _checked(events, independent)
    if (other := (x != 0) & (x != 1)).any():
        raise ValueError(
            f"probability needs events, each True or False (1 or 0), but found {x[other][0]}. "
            "Give it a condition, as in probability(draws < 5)."
        )
    m = len(x)
    value = float(x.sum()) / m
    ess = _effective_size(x, independent)
    se = math.sqrt(value * (1 - value) * m / (m - 1) / ess)
    hits, misses = value * ess, (1 - value) * ess
    if min(hits, misses) >= _FEW_HITS:
        return Estimate(value, se, _two_se(value, se), ess)

    from scipy.special import betaincinv

    low = float(betaincinv(hits, misses + 1, _TAIL)) if hits else 0.0
    high = float(betaincinv(hits + 1, misses, 1 - _TAIL)) if misses else 1.0
    return Estimate(value, se, (low, high), ess)


def quantile(draws: ArrayLike, q: float, *, independent: bool = False) -> Estimate:
    """Estimate the value with probability q below it, interpolating as NumPy and R do.

    See `mean` for `independent`. The error comes from the sorted draws on either side, so it
    holds for discrete and heavy-tailed draws too. Where too few draws lie beyond the quantile
    to bound it, that end of the interval is infinite; where none can be expected to, so is se.
    """
    q = finite_number(q, "q")
    if not 0 < q < 1:
        raise ValueError(f"q must be between 0 and 1, such as 0.9 for 90%, not {q:g}.")
    x = _checked(draws, independent)
    m, ordered = len(x), np.sort(x)
    if ordered[0] == ordered[-1] and not independent:
        return _without_spread(float(x[0]), m, independent)
    if float(ordered[-1]) - float(ordered[0]) == math.inf:
        raise ValueError("The draws are too far apart for the computer. Change their units first.")
    rank, fraction = divmod(q * (m - 1), 1)
    neighbours = ordered[int(rank) : int(rank) + 2]
    value = float(neighbours[0] + fraction * (neighbours[-1] - neighbours[0]))
    ess = _effective_size(x <= value if value < ordered[-1] else x < value, independent)

    below, above = _bracketing_ranks(q, m, ess)
    low = float(ordered[below]) if below >= 0 else -math.inf
    high = float(ordered[above]) if above < m else math.inf
    # The error of the share of draws below the quantile, times the slope of the sorted draws.
    first, last = max(below, 0), min(above, m - 1)
    rise = float(ordered[last] - ordered[first])
    tail = min(q, 1 - q)
    has_slope = last > first and (m + 1) * tail >= 1
    se = math.sqrt(q * (1 - q) / ess) * m / (last - first) * rise if has_slope else math.inf
    balanced = min(value - low, high - value) >= (high - low) / 4
    if balanced and tail * ess >= _FEW_HITS:
        low, high = _two_se(value, se)
    return Estimate(value, se, (low, high), ess)


def _bracketing_ranks(q: float, m: int, ess: float) -> tuple[int, int]:
    """Find the sorted draws surely below and surely above the quantile: -1 or m if none is."""
    from scipy.special import betainc

    def chance_above(rank: int) -> float:
        # The probability below a sorted draw has a Beta law, whatever the draws' own law.
        return 1 - float(betainc((rank + 1) * ess / m, (m - rank) * ess / m, q))

    ranks = range(m)
    return bisect(ranks, _TAIL, key=chance_above) - 1, bisect(ranks, 1 - _TAIL, key=chance_above)


def _effective_size(series: Floats | NDArray[np.bool_], independent: bool) -> float:
    """Return how many independent terms would give as precise an average as the series does."""
    if independent or _is_constant(series):
        return float(len(series))

    from arviz_stats.base.array import array_stats

    # ArviZ takes any series with a range below 1e-15 for a constant, so standardise it.
    standard = (series - series.mean()) / series.std()
    ess = array_stats.ess(standard[np.newaxis], method="mean")  # type: ignore[no-untyped-call]
    return float(ess)


def _deviations(x: Floats) -> tuple[Floats, float]:
    """Return x less its mean, and its unit: a power of two that keeps fourth powers in range."""
    unit = math.ldexp(0.5, math.frexp(max(x.max(), -x.min()))[1])
    deviations = x / unit
    deviations -= deviations[0]  # takes off any large offset before the mean is rounded
    deviations -= deviations.mean()
    return deviations, unit


def _is_constant(x: Floats | NDArray[np.bool_]) -> bool:
    return bool((x == x[0]).all())


def _without_spread(value: float, m: int, independent: bool) -> Estimate:
    """Equal draws may be a stuck chain, worth one draw, unless they are known to be independent."""
    return Estimate(value, 0.0, (value, value), float(m) if independent else 1.0)


def _two_se(value: float, se: float) -> tuple[float, float]:
    return value - 2 * se, value + 2 * se


def _rounded(number: float, margin: float) -> str:
    """Write a number down to the place of the margin's second significant digit."""
    if number == 0 or math.isinf(number) or not 0 < margin < math.inf:
        return f"{number:z.12g}"
    place = Decimal(f"{margin:.1e}").adjusted() - 1
    if -8 <= place <= 4 and abs(number) < 1e16:
        return f"{round(number, -place):z.{max(-place, 0)}f}"
    decimals = min(max(Decimal(number).adjusted() - place, 0), 16)
    return f"{number:.{decimals}e}"


def _checked(draws: ArrayLike, independent: bool) -> Floats:
    """Return the draws as a one-dimensional array of finite floats, or say why they are not."""
    if np.ma.is_masked(draws):
        raise ValueError("Some draws are masked. To leave them out, pass draws.compressed().")
    try:
        x = np.asarray(draws)
    except ValueError:
        raise ValueError("The draws must be one flat list of numbers, not nested lists.") from None
    if x.ndim == 0:
        raise ValueError(f"The draws must be a list or an array of numbers, not {brief(draws)}.")
    if x.ndim > 1:
        raise ValueError(
            f"The draws must be one-dimensional, but their shape is {x.shape}. "
            "Pass one quantity from one chain at a time, such as draws[:, 0]."
        )
    if len(x) == 0:
        raise ValueError("There are no draws: the list is empty.")
    if x.dtype.kind not in "biuf":
        for position, draw in enumerate(x):
            if x.dtype != object or not is_number(draw):
                raise ValueError(
                    f"The draws must be real numbers, but the one at position {position:,} is "
                    f"{brief(draw)}. For named states, try probability(draws == 'name')."
                )
    if len(x) < (needed := 2 if independent else _FEW_DRAWS):
        hint = "" if independent else " (or 2, with independent=True)"
        raise ValueError(f"Too few draws: an error needs at least {needed}{hint}, not {len(x)}.")
    x = x.astype(np.float64, copy=False)
    if not (finite := np.isfinite(x)).all():
        position = int(finite.argmin())
        cause = "NaN (not a number)" if np.isnan(x[position]) else "infinite"
        raise ValueError(f"The draw at position {position:,} is {cause}. Draws must be finite.")
    return x
