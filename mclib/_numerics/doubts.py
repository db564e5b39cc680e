"""Reasons not to trust an interval. Each function returns its reason, or "" if it finds none.

The limits were chosen by simulation, so that few runs miss the true value without a reason.
"""

import numpy as np

from mclib._numerics.moments import Series, variance_of
from mclib._typing import Mask

RHAT_LIMIT = 1.01

_CURE = "For independent draws, pass independent=True"
_EVENTS = "If they count events, use mclib.probability"
_EXTREME = "a few extreme draws decide it"
_RARE = "the chain reached the rarer outcomes too seldom"


def no_spread(independent: bool) -> str:
    if independent:
        return f"all draws are equal, but a rare one may differ by any amount. {_EVENTS}"
    return f"all draws are equal, so the chain may be stuck. {_CURE}"


def agreement(rhat: float) -> str:
    """Say what R-hat shows. Sound chains pass its usual limit only once they are long."""
    if rhat > 1.1:
        return f"the chains disagree, with R-hat {rhat:.3f}"
    if rhat > RHAT_LIMIT:  # never rounded down to the limit
        return f"the chains differ a little, with R-hat {max(rhat, RHAT_LIMIT + 0.001):.3f}"
    return f"the chains agree, with R-hat {rhat:.3f}"


def disagreement(rhat: float) -> str:
    if not rhat > RHAT_LIMIT:
        return ""
    return f"{agreement(rhat)}. They may be too short, or stuck apart. Run them longer"


def shared_stream(chains: Series) -> str:
    """Doubt chains that go up and down together at the same step, and not at steps near it."""
    moves = np.sign(np.diff(chains[:20, -2_000:].astype(float)))
    moves /= np.linalg.norm(moves, axis=1, keepdims=True).clip(min=1)
    together, *shifted = (abs(moves @ np.roll(moves, shift, axis=1).T) for shift in range(13))
    excess = np.triu(together - np.max(shifted, axis=0), 1).max()
    if excess > max(0.15, 4 / np.sqrt(moves.shape[1])):
        return "the chains share their random numbers. Give each one a seed of its own"
    return ""


def slow_drift(series: Series, ess: float, independent: bool) -> str:
    """Doubt a run whose long stretches differ more than `ess` allows, or follow one another.

    ArviZ stops at the first small autocorrelation, so it misses a weak, slow one.
    """
    if independent or (m := series.size) < 100:
        return ""
    few, many = (series.ravel()[: m - m % k].reshape(k, -1).mean(axis=1) for k in (20, 50))
    allowed = variance_of(series) / ess
    many -= many.mean()
    are_close = few.var(ddof=1) / 20 <= 2 * allowed and many.var(ddof=1) / 50 <= 1.65 * allowed
    if are_close and many[1:] @ many[:-1] <= 0.4 * (many @ many):
        return ""
    return (
        "long stretches of the run differ more than its error allows. "
        "Run it longer, or if it mixes several chains, pass a row for each"
    )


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
    return few_draws(ess, m, independent) or slow_drift(events, ess, independent)


def _is_slow(ess: float, m: int) -> bool:
    """Say whether the draws are plainly correlated."""
    return ess < m / 2
