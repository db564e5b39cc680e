"""What follows from which steps are possible: classes, the period and what can be reached.

SciPy is slow to load and a simulation needs none of this, so it is imported where it is used.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Mask = NDArray[np.bool_]


def communicating_classes(Q: NDArray[np.float64]) -> list[NDArray[np.intp]]:
    """Group the positions of states that can reach each other, ordered by their first state."""
    from scipy.sparse.csgraph import connected_components

    _, class_of = connected_components(_graph(Q), connection="strong")
    return [np.flatnonzero(class_of == label) for label in dict.fromkeys(class_of.tolist())]


def is_closed(Q: NDArray[np.float64], members: NDArray[np.intp]) -> bool:
    """Say whether no step, however unlikely, leads out of these states."""
    return not np.delete(Q[members], members, axis=1).any()


def period(Q: NDArray[np.float64]) -> int:
    """Return the greatest common divisor of an irreducible chain's cycle lengths."""
    from scipy.sparse.csgraph import dijkstra

    if Q.diagonal().any():
        return 1
    # A cycle's length is the sum of its steps' detours from the shortest routes out of a state.
    distance = dijkstra(_graph(Q), indices=[0], unweighted=True)[0].astype(int)
    sources, targets = Q.nonzero()
    return int(np.gcd.reduce(distance[sources] + 1 - distance[targets]))


def chances_of_reaching(Q: NDArray[np.float64], goal: Mask) -> tuple[Mask, Mask]:
    """Mark the states from which `goal` is certain, and those from which it is only possible."""
    from scipy.sparse.csgraph import dijkstra

    backwards = _graph((Q * ~goal[:, np.newaxis]).T)  # a run ends when it reaches the goal

    def leading_to(ends: Mask) -> Mask:
        return np.isfinite(dijkstra(backwards, indices=np.flatnonzero(ends), min_only=True))

    possible = leading_to(goal)
    may_fail = leading_to(~possible)
    return ~may_fail, possible & may_fail


def _graph(Q: NDArray[np.float64]) -> Any:
    """Mark the possible steps. Given Q itself, SciPy would take entries below 1e-8 for zeros."""
    from scipy.sparse import csr_array

    return csr_array(Q > 0)
