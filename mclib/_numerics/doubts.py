"""Reasons not to trust an interval. Each function returns its reason, or "" if it finds none.

The limits were chosen by simulation, so that few runs miss the true value without a reason.
"""

import numpy as np

from mclib._typing import Mask

_CURE = "For independent draws, pass independent=True"
_EXTREME = "a few extreme draws decide it"
_RARE = "the chain reached the rarer outcomes too seldom"


def no_spread(independent: bool) -> str:
    if independent:
        return "all draws are equal, but a rare one may differ by any amount"
    return f"all draws are equal, so the chain may be stuck. {_CURE}"


def disagreement(rhat: float) -> str:
    """Doubt chains that differ by more than the usual limit."""
    return f"the chains disagree, with R-hat {rhat:.3f}" if rhat > 1.01 else ""


def few_draws(ess: float, m: int, independent: bool) -> str:
    """Doubt a short run. A chain needs more, because its effective size is only an estimate."""
    if independent:
        return f"only {m} draws" if m < 10 else ""
    if _is_slow(ess, m):
        return f"effective sample size {int(ess)}" if ess < 100 else ""
    return f"effective sample size {int(ess)}. {_CURE}" if min(ess, m) < 30 else ""


def long_tail(skew: float, ess: float) -> str:
    """Doubt a mean that rests on a few extreme draws: more extreme ones may be still unseen."""
    return _EXTREME if skew**2 > max(4, ess / 15) else ""


def heavy_tails(kurtosis: float, ess: float) -> str:
    """Doubt a variance for the same reason."""
    return _EXTREME if kurtosis**2 > max(30, ess / 2) else ""


def few_visits(events: Mask, ess: float, independent: bool) -> str:
    """Doubt a chain whose hits, or misses, come in a few bursts: longer ones may be unseen."""
    if independent:
        return ""
    events = events.ravel()
    m, hits = events.size, np.count_nonzero(events)
    parts = np.linspace(0, m, min(20, m), endpoint=False, dtype=int)
    with_hit = np.logical_or.reduceat(events, parts).sum()
    with_miss = (~np.logical_and.reduceat(events, parts)).sum()
    if _is_slow(ess, m) and min(hits, m - hits) * ess / m < 15:
        return few_draws(ess, m, independent) or _RARE
    if min(with_hit, with_miss) < 5:
        return f"{_RARE}. {_CURE}"
    return few_draws(ess, m, independent)


def _is_slow(ess: float, m: int) -> bool:
    """Say whether the draws are plainly correlated."""
    return ess < m / 2
