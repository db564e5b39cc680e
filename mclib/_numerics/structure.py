"""What follows from which steps are possible: classes, the period and what can be reached."""

from typing import Any

import numpy as np
import scipy

from mclib._typing import Floats, Integers, Mask


def communicating_classes(Q: Floats) -> list[Integers]:
    """Group the positions of states that can reach each other, ordered by their first state."""
    _, class_of = scipy.sparse.csgraph.connected_components(_graph(Q), connection="strong")
    return [np.flatnonzero(class_of == label) for label in dict.fromkeys(class_of.tolist())]


def is_closed(Q: Floats, members: Integers) -> bool:
    """Say whether no step, however unlikely, leads out of these states."""
    return not np.delete(Q[members], members, axis=1).any()


def period(Q: Floats) -> int:
    """Return the greatest common divisor of an irreducible chain's cycle lengths."""
    if Q.diagonal().any():
        return 1
    # A cycle's length is the sum of its steps' detours from the shortest routes out of a state.
    distance = _fewest_steps(Q, [0]).astype(int)
    sources, targets = Q.nonzero()
    return int(np.gcd.reduce(distance[sources] + 1 - distance[targets]))


def chances_of_reaching(Q: Floats, goal: Mask) -> tuple[Mask, Mask]:
    """Mark the states from which `goal` is certain, and those from which it is only possible."""
    backwards = (Q * ~goal[:, np.newaxis]).T  # a run ends when it reaches the goal
    possible = np.isfinite(_fewest_steps(backwards, np.flatnonzero(goal)))
    may_fail = np.isfinite(_fewest_steps(backwards, np.flatnonzero(~possible)))
    return ~may_fail, possible & may_fail


def _fewest_steps(Q: Floats, starts: Any) -> Floats:
    return scipy.sparse.csgraph.dijkstra(_graph(Q), indices=starts, unweighted=True, min_only=True)


def _graph(Q: Floats) -> Any:
    """Mark the possible steps. Given Q itself, SciPy would take entries below 1e-8 for zeros."""
    return scipy.sparse.csr_array(Q > 0)
