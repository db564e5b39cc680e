"""Frozen SciPy distributions: checking them, and asking each slow question only once."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import scipy

Distribution: TypeAlias = Any  # SciPy exports no type for one

_LONGEST_TAIL = 5_000  # in widths of the middle half


class Summary(NamedTuple):
    discrete: bool
    support: tuple[float, float]
    levels: dict[float, float]  # quantiles, by their level


LEVELS = (0.001, 0.02, 0.25, 0.5, 0.75, 0.98, 0.999)


def summary(exact: Distribution) -> Summary:
    """Return where a distribution lies, or say why it cannot be used."""
    if hasattr(exact, "icdf"):
        raise ValueError(
            "That is one of SciPy's newer random variables, which mclib does not read. "
            "Use the frozen form: stats.norm(0, 1) for stats.Normal(), and so on."
        )
    try:
        return _summary(exact)
    except (AttributeError, TypeError):
        raise ValueError(
            "Expected a scipy.stats distribution of one variable with valid parameters filled in, "
            "such as stats.gamma(2, scale=3) or stats.poisson(4)."
        ) from None


def moments(exact: Distribution) -> tuple[float, float]:
    """The mean and standard deviation, either of which may be NaN or infinite."""
    summary(exact)
    return _moments(exact)


def from_log_density(log_density: Callable[[float], float], start: float) -> Distribution:
    """Tabulate a density that lacks its constant, searching outwards from `start` for its mass."""
    # The table is slow to make. A few values tell whether the data behind the function changed.
    nearby = start + np.outer([-1, 1], np.geomspace(1e-4, 1e4, 17)).ravel()
    return _tabulated(log_density, start, _logs(log_density, nearby).tobytes())


def _logs(log_density: Callable[[float], float], points: Any) -> Any:
    def at(x: float) -> float:
        try:
            return float(log_density(x))
        except (ValueError, ArithmeticError):  # such as the logarithm of a negative number
            return -np.inf

    with np.errstate(all="ignore"):
        return np.nan_to_num([at(point) for point in points.tolist()], nan=-np.inf)


@lru_cache(maxsize=2)
def _tabulated(log_density: Callable[[float], float], start: float, _sample: bytes) -> Distribution:
    outwards = np.geomspace(1e-9, 1e9, 450)
    x = first = start + np.r_[-outwards[::-1], outwards]
    with np.errstate(all="ignore"):
        for _ in range(3):  # close in on where it is at least a millionth of its peak
            logs = _logs(log_density, x)
            high = np.flatnonzero(logs >= logs.max() - 14)
            if x is first and (high[0] == 0 or high[-1] == len(x) - 1):
                raise ValueError(
                    "The target must be a log-density, which falls away on both sides."
                )
            density = np.exp(logs - logs.max())
            edges, masses = x, (density[1:] + density[:-1]) * np.diff(x)
            low, top = x[max(high[0] - 1, 0)], x[min(high[-1] + 1, len(x) - 1)]
            # Even steps would miss the narrow peak of a density with long tails.
            quantiles = np.interp(np.linspace(0, masses.sum(), 250), np.r_[0, masses.cumsum()], x)
            x = np.unique(np.r_[np.linspace(low, top, 250), quantiles, first])
            x = x[(low <= x) & (x <= top)]
    return scipy.stats.rv_histogram((masses, edges), density=False)


@lru_cache(maxsize=16)
def _moments(exact: Distribution) -> tuple[float, float]:
    return float(exact.mean()), float(exact.std())


@lru_cache(maxsize=16)
def _summary(exact: Distribution) -> Summary:
    first, last = exact.support()
    if np.ndim(first) or np.isnan(first):
        raise TypeError("its parameters are arrays, or out of range")
    discrete = hasattr(exact, "pmf")
    if discrete and last == np.inf:
        # SciPy finds such a quantile by listing every value below it, so look at draws first.
        lower, upper, far = np.quantile(exact.rvs(4_000, random_state=0), [0.25, 0.75, 0.999])
        if far - upper > _LONGEST_TAIL * max(upper - lower, 1):
            raise ValueError(
                f"This distribution's tail is too long to draw: half of it lies from {lower:,.0f} "
                f"to {upper:,.0f}, but it reaches past {far:.0e}. Choose a lighter tail."
            )
    levels = dict(zip(LEVELS, exact.ppf(LEVELS).tolist(), strict=True))
    return Summary(discrete, (float(first), float(last)), levels)
