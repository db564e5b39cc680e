"""What makes long simulations quick. The plain loops in markov.py and processes.py define them.

Each step waits for the one before, which suits neither Python nor NumPy. So where a chain is
simple enough, runs of steps are looked up in a table. The path is the same either way.
"""

from array import array
from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from mclib.inputs.randomness import Generator
from mclib.rstream import choice_intervals

Floats: TypeAlias = NDArray[np.float64]
Positions: TypeAlias = NDArray[np.intp]
# From a state and some uniforms to the states that follow it, one for each uniform.
Walker: TypeAlias = Callable[[int, Floats], Positions]

# These sizes were chosen by timing, and none of them affects the path.
_CHUNK = 2**17  # steps at a time: few enough to stay in the processor's cache
_SHORT_RUN = 2_000  # steps
_SHORT_ROW = 100  # possible steps; lists are quicker to search, but arrays take less room
_MAX_LETTERS = 128  # a letter must fit in a byte
_MAX_WALKS = 2**16  # rows in the table of walks, unless words have only one letter
_BLOCK = 32  # words in a block
_FEW_STATES = 32  # above this, trying every start state costs more than a Python loop


class Rows(dict[int, tuple[Sequence[int], Sequence[float]]]):
    """Each state's possible next states and the running total of their probabilities.

    A row is prepared when it is first asked for. R puts the likeliest next state first.
    """

    def __init__(self, Q: Floats, in_r_order: bool) -> None:
        self.Q, self._in_r_order = Q, in_r_order

    def __missing__(self, state: int) -> tuple[Sequence[int], Sequence[float]]:
        p = self.Q[state]
        if self._in_r_order:
            targets, totals = choice_intervals(p)
        else:
            targets = (p > 0).nonzero()[0]
            totals = np.minimum(p[targets].cumsum(), 1)
            totals[-1] = 1  # a total that rounded to just under 1 would leave some uniforms out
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

    The totals of all rows together cut (0, 1) into intervals, the "letters". Whatever the state,
    a uniform's letter settles the step, so a "word" of several letters settles several steps.
    """
    k = len(rows.Q)
    if n < max(_SHORT_RUN, k * k):
        return None
    cuts: set[float] = set()
    for state in range(k):
        cuts.update(rows[state][1])
        if len(cuts) > _MAX_LETTERS:
            return None
    bounds = np.array(sorted(cuts))
    step = np.array([np.take(rows[i][0], np.searchsorted(rows[i][1], bounds)) for i in range(k)])
    room = min(n // 16, _MAX_WALKS)
    length = max((size for size in range(2, 9) if k * len(bounds) ** size <= room), default=1)
    walks = _all_walks(step, length)
    ends = walks[:, -1].copy()

    def walk(state: int, uniforms: Floats) -> Positions:
        words = k * _spell(uniforms, bounds, length)
        words += _starts(words, ends, k, state)
        return walks.take(words, axis=0).ravel()[: len(uniforms)]

    return walk


def _all_walks(step: Positions, length: int) -> Positions:
    """From step[state, letter], list the states that each word visits, in row k * word + state."""
    k, letters = step.shape
    walks = np.empty((letters**length, k, length), dtype=np.intp)
    reached = np.arange(k)[np.newaxis]  # by each word of t letters, from each state
    for t in range(length):
        reached = step[reached].swapaxes(1, 2).reshape(-1, k)
        walks[:, :, t] = reached.repeat(len(walks) // len(reached), axis=0)
    return walks.reshape(-1, length)


def _spell(uniforms: Floats, bounds: Floats, length: int) -> Positions:
    """Number each word by reading its letters as digits. Pad the text to whole blocks."""
    text = np.zeros(len(uniforms) + -len(uniforms) % (length * _BLOCK), dtype=np.uint8)
    for bound in bounds[:-1]:  # with so few bounds, comparing with all is quicker than searching
        text[: len(uniforms)] += (uniforms > bound).view(np.uint8)
    words = text[::length].astype(np.intp)
    for t in range(1, length):
        words *= len(bounds)
        words += text[t::length]
    return words


def _starts(words: Positions, ends: Positions, k: int, state: int) -> Positions:
    """Do what `_starts_in_turn` does, on all blocks of words side by side.

    Run every block from every state to see where it would end. A block then acts as one long
    word, so a short loop finds where each really starts. Run the blocks again from there.
    """
    if k > _FEW_STATES:
        return _starts_in_turn(words, ends, state)
    columns = words.reshape(-1, _BLOCK).T.copy()
    reached = np.arange(k)[:, np.newaxis]
    for column in columns:
        reached = ends.take(column + reached)
    starts = np.empty_like(columns)
    starts[0] = _starts_in_turn(k * np.arange(columns.shape[1]), reached.T.ravel(), state)
    for t in range(1, _BLOCK):
        starts[t] = ends.take(columns[t - 1] + starts[t - 1])
    return starts.T.ravel()


def _starts_in_turn(words: Positions, ends: Positions, state: int) -> Positions:
    """Return the state at which each word starts, given that it ends at ends[word + state]."""
    end_of = ends.data
    starts = [state] + [state := end_of[word + state] for word in words[:-1].data]
    return np.fromiter(starts, dtype=np.intp, count=len(starts))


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
    """Do `x[t] += phi * x[t - 1]` for t = 1, 2, ... in turn, without a Python loop.

    Every second value of an AR(1) chain is itself an AR(1) chain, with coefficient phi².
    Solve that one, then fill in the values between.
    """
    if len(x) > 1:
        odd = phi * x[:-1:2]
        odd += x[1::2]
        _accumulate(odd, phi * phi)
        x[1::2] = odd
        x[2::2] += phi * x[1:-1:2]
