"""Powers, stationary distributions and first-step equations.

Nothing here subtracts one probability from another, so the tiny ones keep their digits.
"""

import numpy as np

from mclib._typing import Floats, Mask

# Underflow loses amounts near 1e-308, which cannot matter beside flows as large as this.
_SAFE_FLOW = 1e-280


def advance(start: Floats, Q: Floats, h: int) -> Floats:
    """Return start @ Q^h, where `start` is one distribution or has one in each row."""
    # Repeated squaring, until single steps of what is left cost less than one more square.
    while h > 1 and h * start.size > Q.size:
        if h % 2:
            start = start @ Q
        Q, h = _rescaled(Q @ Q), h // 2
    for _ in range(h):
        start = start @ Q
    return start.clip(max=1.0)


def _rescaled(Q: Floats) -> Floats:
    """Bring the rows back to a sum of 1: each squaring would double their rounding error."""
    Q /= Q.sum(axis=1, keepdims=True)
    return Q


def stationary_distribution(Q: Floats) -> Floats:
    """Solve pi Q = pi for an irreducible chain, by Grassmann, Taksar and Heyman's elimination.

    Take out the states one by one, rerouting the steps that went through each. Then put them
    back in reverse, giving each the weight at which its flow out equals its flow in.
    """
    k = len(Q)
    A, exits, weights = Q.copy(), np.ones(k), np.ones(k)
    with np.errstate(all="ignore"):
        for i in range(k - 1):
            _take_out(A, i)
            exits[i] = A[i, i + 1 :].sum()
            A[i, i + 1 :] /= exits[i]
        for i in reversed(range(k - 1)):
            weights[i] = weights[i + 1 :] @ A[i + 1 :, i] / exits[i]
        pi: Floats = weights / weights.sum()
        return pi if (pi * exits > _SAFE_FLOW).all() else _stationary_in_logs(Q)


def _stationary_in_logs(Q: Floats) -> Floats:
    """Do the same elimination on logarithms: slower, but nothing can underflow or overflow."""
    k = len(Q)
    A, exits, weights = np.log(Q), np.zeros(k), np.zeros(k)
    for i in range(k - 1):
        sources = i + 1 + np.flatnonzero(A[i + 1 :, i] > -np.inf)
        targets = i + 1 + np.flatnonzero(A[i, i + 1 :] > -np.inf)
        exits[i] = np.logaddexp.reduce(A[i, targets])
        rerouted = np.ix_(sources, targets)
        A[rerouted] = np.logaddexp(
            A[rerouted], np.add.outer(A[sources, i], A[i, targets] - exits[i])
        )
    for i in reversed(range(k - 1)):
        weights[i] = np.logaddexp.reduce(weights[i + 1 :] + (A[i + 1 :, i] - exits[i]))
    pi: Floats = np.exp(weights - weights.max())
    pi /= pi.sum()
    return pi


def total_before_leaving(Q: Floats, inside: Mask, gain: Floats) -> Floats:
    """Solve x = gain + Q x on the states `inside`, where x is 0 outside, by the same elimination.

    Every state inside must be able to leave.
    """
    k = int(inside.sum())
    A = np.c_[Q[np.ix_(inside, inside)], Q[np.ix_(inside, ~inside)].sum(axis=1), gain[inside]]
    x = np.zeros(k)
    with np.errstate(all="ignore"):
        for i in range(k):
            _take_out(A, i)
            A[i, i + 1 :] /= A[i, i + 1 : -1].sum()
        for i in reversed(range(k)):
            x[i] = A[i, -1] + A[i, i + 1 : k] @ x[i + 1 :]
    if not np.isfinite(x).all():
        raise ValueError("The chain is trapped for over 1e308 steps, more than a float can hold.")
    return x


def _take_out(A: Floats, i: int) -> None:
    """Reroute the steps through the states before i. Waiting until now allows matrix products."""
    A[i, i + 1 :] += A[i, :i] @ A[:i, i + 1 :]
    A[i + 1 :, i] += A[i + 1 :, :i] @ A[:i, i]
