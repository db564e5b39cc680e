"""The effective sample size: how many independent draws would give as precise an average."""

import math

import numpy as np

from mclib.numerics.moments import Series, is_constant, standardised

_LONGEST = 100_000  # ArviZ needs about 100 bytes a value, so it gets no more values than this


class LowerBound(float):
    """A number that stands for a larger one, and says so when it is printed."""

    def __repr__(self) -> str:
        return f"at least {math.floor(self):,}"


def effective_size(series: Series, independent: bool) -> float:
    """Return m for independent draws, and about m / (1 + 2 Σ autocorrelations) for a chain's."""
    m = series.size
    if independent or is_constant(series):
        return float(m)

    from arviz_stats.base import array_stats  # type: ignore[attr-defined]  # slow to load

    # A long run is replaced by the means of short batches, whose average is the same.
    length = math.ceil(m / _LONGEST)
    batches = series[: m - m % length].reshape(-1, length).mean(axis=1) if length > 1 else series
    # ArviZ cuts a run into equal halves, and never reports more than m log10(m) for them.
    most = (m - m % 2) * math.log10(m - m % 2)
    if is_constant(batches):
        return LowerBound(most)
    # ArviZ takes any series with a range below 1e-15 for a constant, so standardise it.
    standard = standardised(batches)[np.newaxis]
    ess = float(array_stats.ess(standard, method="mean"))  # type: ignore[no-untyped-call]
    if length > 1:
        share = series.mean()  # gives the variance of events without a copy of them as floats
        spread = share * (1 - share) if series.dtype == bool else series.var()
        ess *= float(spread / batches.var())
    return LowerBound(most) if ess > most or math.isclose(ess, most) else ess
