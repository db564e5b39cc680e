"""95% intervals: value ± 2 se where that is accurate, and a more careful one where it is not."""

import math
from bisect import bisect
from typing import TypeAlias

import scipy

from mclib._typing import Floats

Interval: TypeAlias = tuple[float, float]

_TAIL = 0.025  # the chance that a 95% interval misses on one given side
_FEW_HITS = 30  # a count below this is too skewed for value ± 2 se


def two_se(value: float, se: float) -> Interval:
    return value - 2 * se, value + 2 * se


def for_mean(value: float, se: float, ess: float, skew: float, independent: bool) -> Interval:
    """Student's interval, lengthened on the side of the long tail."""
    below, above = _reach(ess, skew, independent)
    if ess >= 30 and max(below, above) < 2.3:  # then 2 on each side covers nearly as often
        return two_se(value, se)
    return value - below * se, value + above * se


def for_variance(value: float, se: float, ess: float, skew: float, independent: bool) -> Interval:
    """The same on the log scale. `skew` is that of the squared deviations."""
    # A small sample seldom shows how long its tails are. The allowance comes from simulation.
    log_se = math.sqrt((se / value) ** 2 + (12 / (ess + 10)) ** 2)
    if log_se < 0.06:
        return two_se(value, se)
    below, above = _reach(ess, skew, independent)
    return value * math.exp(-below * log_se), value * math.exp(above * log_se)


def for_probability(value: float, se: float, ess: float) -> Interval:
    """Clopper and Pearson's interval, which stays within 0 and 1 and is never a single point."""
    hits, misses = value * ess, (1 - value) * ess
    if min(hits, misses) >= _FEW_HITS:
        return two_se(value, se)

    low = float(scipy.special.betaincinv(hits, misses + 1, _TAIL)) if hits else 0.0
    high = float(scipy.special.betaincinv(hits + 1, misses, 1 - _TAIL)) if misses else 1.0
    return low, high


def for_quantile(value: float, ordered: Floats, q: float, ess: float) -> tuple[float, Interval]:
    """Return a quantile's standard error, and an interval between two of the sorted draws."""
    m, tail = ordered.size, min(q, 1 - q)
    below, above = _bracketing_ranks(q, m, ess)
    low = float(ordered[below]) if below >= 0 else -math.inf
    high = float(ordered[above]) if above < m else math.inf
    # The error of the share of draws below the quantile, times the slope of the sorted draws.
    first, last = max(below, 0), min(above, m - 1)
    rise = float(ordered[last] - ordered[first])
    has_slope = last > first and (m + 1) * tail >= 1
    se = math.sqrt(q * (1 - q) / ess) * m / (last - first) * rise if has_slope else math.inf
    balanced = min(value - low, high - value) >= (high - low) / 4
    return se, two_se(value, se) if balanced and tail * ess >= _FEW_HITS else (low, high)


def _bracketing_ranks(q: float, m: int, ess: float) -> tuple[int, int]:
    """Find the sorted draws surely below and surely above the quantile: -1 or m if none is."""

    def chance_above(rank: int) -> float:
        # The probability below a sorted draw has a Beta law, whatever the draws' own law.
        return 1 - float(scipy.special.betainc((rank + 1) * ess / m, (m - rank) * ess / m, q))

    ranks = range(m)
    return bisect(ranks, _TAIL, key=chance_above) - 1, bisect(ranks, 1 - _TAIL, key=chance_above)


def _reach(ess: float, skew: float, independent: bool) -> tuple[float, float]:
    """Return how many standard errors an interval needs below and above an average."""
    ess = max(ess, 5)  # below this the terms explode, and the estimate is marked anyway
    t = float(scipy.special.stdtrit(ess - 1, 1 - _TAIL))
    # Small samples understate their skewness. So does a chain, which lingers in its long tail.
    skew *= (1 + 10 / ess) * (1 if independent else 2)
    shift = skew * (2 * t**2 + 1) / (6 * math.sqrt(ess))  # Cornish and Fisher's first term
    return t + max(-shift, 0), t + max(shift, 0)
