"""What makes long simulations quick. The plain loops in markov.py and processes.py define them.

Each step waits for the one before, which suits neither Python nor NumPy. But two steps in a row
are also one step of a chain. So find every second state first, then fill in those between.
"""

from array import array
from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from mclib._inputs.randomness import Generator
from mclib._rstream import choice_intervals
from mclib._typing import Floats, Integers

# From a state and some uniforms to the states that follow it, one for each uniform.
Walker: TypeAlias = Callable[[int, Floats], Integers]

# These sizes were chosen by timing, and none of them affects the path.
_CHUNK = 2**17  # steps at a time: few enough to stay in the processor's cache
_SHORT_RUN = 500  # steps
_SHORT_ROW = 100  # possible steps; lists are quicker to search, but arrays take less room
_MOST_MOVES = 128  # a move must fit in a byte
_FEW_STATES = 32  # above this, moving every state costs more than a Python loop


class Rows(dict[int, tuple[Sequence[int], Sequence[float]]]):
    """Each state's possible next states and the running total of their probabilities.

    A row is prepared when it is first asked for. R puts the likeliest next state first.
    """

    def __init__(self, Q: Floats, in_r_order: bool) -> None:
        self.Q, self._in_r_order = Q, in_r_order

    def __missing__(self, state: int) -> tuple[Sequence[int], Sequence[float]]:
        targets, totals = choice_intervals(self.Q[state], self._in_r_order)
        if len(targets) <= _SHORT_ROW:
            self[state] = targets.tolist(), totals.tolist()
        else:
            self[state] = array("h", targets.astype("h").tobytes()), array("d", totals.tobytes())
        return self[state]


def run(walk: Walker, state: int, n: int, rng: Generator, labels: NDArray[Any]) -> NDArray[Any]:
    """Return the labels of n states. Walking in chunks needs little memory beside the result."""
    path = np.empty(n, dtype=labels.dtype)
    path[0] = labels[state]
    for first in range(1, n, _CHUNK):
        chunk = path[first : first + _CHUNK]
        positions = walk(state, rng.random(len(chunk)))
        labels.take(positions, out=chunk, mode="clip")  # the default mode copies twice
        state = int(positions[-1])
    return path


def table_walker(rows: Rows, n: int) -> Walker | None:
    """Walk by table, or return None if n steps would not repay the making of the table.

    The totals of all rows together cut (0, 1) into intervals. Each interval is a move: wherever
    in it a uniform falls, it sends each state to the same next one.
    """
    k = len(rows.Q)
    if n < max(4 * _SHORT_RUN, k * k):
        return None
    cuts: set[float] = set()
    for state in range(k):
        cuts.update(rows[state][1])
        if len(cuts) > _MOST_MOVES:
            return None
    bounds = sorted(cuts)
    columns = [np.take(rows[i][0], np.searchsorted(rows[i][1], bounds)) for i in range(k)]
    table = np.column_stack(columns)

    def walk(state: int, uniforms: Floats) -> Integers:
        moves = np.zeros(len(uniforms), dtype=np.uint8)
        for bound in bounds[:-1]:  # with so few, comparing with all is quicker than searching
            moves += (uniforms > bound).view(np.uint8)
        path = np.full(len(moves) + 1, state)
        _follow(table, moves.astype(np.intp), path)
        return path[1:]

    return walk


def _follow(table: Integers, moves: Integers, path: Integers) -> None:
    """Fill in the states after path[0], where each move leads to table[move, state]."""
    count, k = table.shape
    first, second = moves[:-1:2], moves[1::2]
    if count * count * k < len(first):  # list every possible pair
        pairs, doubled = first + count * second, table[:, table].reshape(-1, k)
    elif k <= _FEW_STATES and len(moves) > _SHORT_RUN:  # list those that occur
        pairs = np.arange(len(first))
        doubled = table.take(table.take(first, axis=0) + k * second[:, np.newaxis])
    else:
        goes, state = table.ravel().data, int(path[0])
        path[1:] = [state := goes[row + state] for row in (k * moves).data]
        return
    _follow(doubled, pairs, path[::2])
    path[1::2] = table.take(k * moves[::2] + path[:-1:2])


def continue_ar1(path: Floats, phi: float, rng: Generator) -> None:
    """Fill in the AR(1) values that follow path[0]."""
    for first in range(0, len(path) - 1, _CHUNK):
        chunk = path[first : first + _CHUNK + 1]  # begins with the last finished value
        chunk[1:] = rng.normal(size=len(chunk) - 1)
        with np.errstate(all="ignore"):  # the caller reports a chain that overflows
            _accumulate(chunk, phi)
        if not np.isfinite(chunk[-1]):
            path[first + len(chunk) :] = chunk[-1]
            return


def _accumulate(x: Floats, phi: float) -> None:
    """Do `x[t] += phi * x[t - 1]` in turn. Every second value is an AR(1) chain with phi²."""
    if len(x) > 1:
        odd = phi * x[:-1:2]
        odd += x[1::2]
        _accumulate(odd, phi * phi)
        x[1::2] = odd
        x[2::2] += phi * x[1:-1:2]
