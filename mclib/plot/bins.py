"""Where to look at a distribution, and how to cut that range into bars."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from mclib.plot.pen import Floats, Limits

# A frozen scipy.stats distribution. SciPy exports no type for one.
Distribution = Any
T = TypeVar("T")

MOST_BARS = 200
_LEVELS = [0.001, 0.25, 0.75, 0.999]


@dataclass(frozen=True)
class Bins:
    """Bars that tile a range. A bar's share of the draws, over `size`, is its height."""

    edges: Floats
    centres: Floats
    size: float
    discrete: bool

    def heights(self, draws: Floats, total: int) -> Floats:
        """Dividing by the `total` keeps draws beyond the edges in the density."""
        return np.asarray(np.histogram(draws, self.edges)[0] / (total * self.size))


def as_draws(values: ArrayLike, name: str = "draws") -> Floats:
    draws = np.asarray(values, dtype=float)
    if draws.ndim != 1 or draws.size == 0:
        raise ValueError(f"{name} must be a flat list of numbers, but has shape {draws.shape}.")
    if not np.isfinite(draws).all():
        raise ValueError(f"{name} must be finite numbers, but NaN or infinity is among them.")
    return draws


def is_discrete(exact: Distribution) -> bool:
    return hasattr(exact, "pmf")


def once_per_distribution(compute: Callable[[Distribution], T]) -> Callable[[Distribution], T]:
    """Check the distribution and remember the result: SciPy is too slow to ask on every frame."""
    refusal = (
        "Expected a scipy.stats distribution of one variable with valid parameters filled in, "
        "such as stats.gamma(2, scale=3) or stats.poisson(4)."
    )

    @lru_cache(maxsize=16)
    def remembered(exact: Distribution) -> T:
        try:
            median = exact.ppf(0.5)
        except TypeError:  # its parameters are missing
            raise ValueError(refusal) from None
        if np.ndim(median) or not np.isfinite(median):
            raise ValueError(refusal)
        return compute(exact)

    def checked(exact: Distribution) -> T:
        if hasattr(exact, "icdf"):
            raise ValueError(
                "That is one of SciPy's newer random variables, which mclib does not read. "
                "Use the frozen form: stats.norm(0, 1) for stats.Normal(), and so on."
            )
        if not hasattr(exact, "ppf"):
            raise ValueError(refusal)
        return remembered(exact)

    return checked


@once_per_distribution
def window(exact: Distribution) -> Limits:
    """The range that holds the bulk of a distribution, reaching to a nearby end of its support."""
    low, high = _bulk(exact.ppf(_LEVELS), is_discrete(exact) and _listed_values(exact) is None)
    first, last = exact.support()
    near = (high - low) / 4
    return float(first if low - first <= near else low), float(
        last if last - high <= near else high
    )


def window_of_draws(draws: Floats, discrete: bool) -> Limits:
    quartiles = np.quantile(draws, _LEVELS[1:3])
    return _bulk([draws.min(), *quartiles, draws.max()], discrete)


def continuous_bins(limits: Limits, bulk: Limits, m: int) -> Bins:
    """Round-numbered bins across `limits`, as fine as `m` draws spread over `bulk` can fill."""
    wanted = (bulk[1] - bulk[0]) / np.clip(2 * np.sqrt(m), 8, 45)
    width = round_up(max(wanted, (limits[1] - limits[0]) / MOST_BARS))
    edges = width * np.arange(np.floor(limits[0] / width), np.ceil(limits[1] / width) + 1)
    return Bins(edges, edges[:-1] + width / 2, width, discrete=False)


def discrete_bins(limits: Limits, exact: Distribution | None) -> Bins:
    """A bar for each possible value. Past MOST_BARS values, neighbours share one."""
    if (listed := _listed_values(exact)) is not None:
        ends = np.r_[listed[0] - 1, listed, listed[-1] + 1]
        return Bins((ends[1:] + ends[:-1]) / 2, listed, 1, discrete=True)
    shift = 0 if exact is None else window(exact)[0] % 1
    first = np.ceil(limits[0] - shift) + shift
    size = 2 * np.ceil(((limits[1] - first + 1) / MOST_BARS - 1) / 2) + 1  # odd, to have a middle
    edges = np.arange(first - 0.5, limits[1] + size + 0.01, size)
    return Bins(edges, edges[:-1] + size / 2, size, discrete=True)


def exact_heights(exact: Distribution, bins: Bins) -> Floats:
    """What the bars tend to. Unlike the density, this is finite everywhere."""
    if bins.discrete:
        return np.asarray(exact.pmf(bins.centres))
    return np.asarray(np.diff(exact.cdf(bins.edges)) / bins.size)


def ceiling(exact: Distribution) -> float:
    """A height for a fixed axis, which leaves the bars room to overshoot the exact law."""
    bulk = window(exact)
    bins = discrete_bins(bulk, exact) if is_discrete(exact) else continuous_bins(bulk, bulk, 10**6)
    return 1.5 * float(exact_heights(exact, bins).max())


def round_up(value: float) -> float:
    """The next of 1, 2, 2.5, 5, 10, 20, ... in any decade."""
    decade = 10.0 ** np.floor(np.log10(value))
    return float(next(decade * step for step in (1, 2, 2.5, 5, 10) if decade * step >= value))


def _bulk(quantiles: ArrayLike, whole: bool) -> Limits:
    """Trim tails so heavy that they would squeeze the middle into one bar."""
    lowest, lower, upper, highest = np.asarray(quantiles, dtype=float)
    reach = max(np.ceil(5 * (upper - lower)), 30) if whole else 5 * (upper - lower) or np.inf
    low, high = max(lowest, lower - reach), min(highest, upper + reach)
    return (low, high) if low < high else (low - 1, high + 1)


def _listed_values(exact: Distribution | None) -> Floats | None:
    """The values of a distribution made by `rv_discrete(values=...)`, which need not be whole."""
    values = getattr(getattr(exact, "dist", exact), "xk", None)
    if exact is None or values is None:
        return None
    return np.asarray(values - values[0] + float(exact.support()[0]))
