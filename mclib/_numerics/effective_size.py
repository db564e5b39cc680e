"""ArviZ's measures of a run: its effective sample size, and R-hat for several chains."""

import math
from typing import Any

import numpy as np

from mclib._numerics.moments import Series, is_constant, standardised, variance_of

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
    chains: Any = np.atleast_2d(series)
    count, n = chains.shape
    length = max(1, min(math.ceil(m / _LONGEST), n // 10))
    grouped = chains[:, : n - n % length].reshape(count, -1, length)
    batches = grouped.mean(axis=2) if length > 1 else chains
    # ArviZ cuts each run into equal halves, and never reports more than m log10(m) for them.
    most = (used := count * (n - n % 2)) * math.log10(used)
    if is_constant(batches):
        return LowerBound(most)
    # ArviZ takes any series with a range below 1e-15 for a constant, so standardise it.
    standard = standardised(batches)
    ess = float(array_stats.ess(standard, method="mean"))  # type: ignore[no-untyped-call]
    if length > 1:
        ess *= variance_of(series) / float(batches.var())
    return LowerBound(most) if ess > most or math.isclose(ess, most) else ess


def rhat(chains: Series) -> float:
    """Compare the spread of all the draws with that within a chain: near 1 if the chains agree."""
    from arviz_stats.base import array_stats  # type: ignore[attr-defined]

    n = chains.shape[1]
    stride = max(1, min(chains.size // _LONGEST, n // 10))
    # Even strides could meet a periodic chain in one phase only.
    offsets = np.random.default_rng(0).integers(stride, size=n // stride)
    thinned = chains[:, stride * np.arange(n // stride) + offsets]
    if all(map(is_constant, thinned)):
        return math.nan if is_constant(thinned) else math.inf
    with np.errstate(all="ignore"):  # the part that compares tails has none to see in events
        return float(array_stats.rhat(thinned.astype(float)))  # type: ignore[no-untyped-call]
