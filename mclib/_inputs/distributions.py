"""Frozen SciPy distributions: checking them, and asking each slow question only once."""

from functools import lru_cache
from typing import Any, NamedTuple, TypeAlias

import numpy as np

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
