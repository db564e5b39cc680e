"""Simulate a chain: one uniform draw a step, by inversion of the current state's row.

Each step waits for the one before, which suits neither Python nor NumPy. So where the chain is
simple enough, runs of steps are looked up in a table. The path is the same either way.
"""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from mclib.inputs.randomness import Generator
from mclib.rstream import RGenerator, choice_intervals

Floats: TypeAlias = NDArray[np.float64]
Positions: TypeAlias = NDArray[np.intp]
# From a state and some uniforms to the states that follow it, one for each uniform.
Walker: TypeAlias = Callable[[int, Floats], Positions]

# These sizes were chosen by timing, and none of them affects the path.
_CHUNK = 2**17  # steps at a time
_PARTS = 256  # equal parts of (0, 1); a part's number must fit in a byte
_MAX_LETTERS = 128  # so must a letter
_MAX_WALKS = 2**16  # rows in the table of walks, unless words have only one letter
_BLOCK = 32  # words in a block
_FEW_STATES = 32  # above this, trying every start state costs more than a Python loop


class Row(NamedTuple):
    """A uniform u picks the first target with upper >= u. Impossible steps are left out."""

    targets: Positions
    upper: Floats


def simulate(Q: Floats, labels: NDArray[Any], n: int, state: int, rng: Generator) -> NDArray[Any]:
    """Return the labels of n states, the first at position `state`, using n - 1 uniforms."""
    rows = [Row(*choice_intervals(p)) if isinstance(rng, RGenerator) else _row(p) for p in Q]
    walk = _table_walker(rows, n) or _stepwise_walker(rows)
    path = np.empty(n, dtype=labels.dtype)
    path[0] = labels[state]
    for first in range(1, n, _CHUNK):
        chunk = path[first : first + _CHUNK]
        positions = walk(state, rng.random(len(chunk)))
        labels.take(positions, out=chunk, mode="clip")  # the default mode copies twice
        state = int(positions[-1])
    return path


def _row(p: Floats) -> Row:
    targets = (p > 0).nonzero()[0]
    upper = np.minimum(p[targets].cumsum(), 1)
    upper[-1] = 1  # a total that rounded to just under 1 would leave some uniforms unclaimed
    return Row(targets, upper)


def _stepwise_walker(rows: list[Row]) -> Walker:
    """Walk one step a turn, by indexed search.

    The part of (0, 1) that a uniform falls in usually settles the step. If it does not, it tells
    where in the row to begin looking.
    """
    edges = np.arange(_PARTS + 1) / _PARTS
    outcomes = np.array([*range(len(rows)), None])  # shared objects stay in the processor's cache
    settled, searches = [], []
    for targets, upper in rows:
        at = upper.searchsorted(edges).astype(np.int16)
        settled.append(outcomes[np.where(at[:-1] == at[1:], targets[at[1:]], -1)].tolist())
        searches.append((at.data, upper.data, targets.data))  # quicker to index than arrays

    def walk(state: int, uniforms: Floats) -> Positions:
        steps = []
        parts = (uniforms * _PARTS).astype(np.uint8).tobytes()
        for part, u in zip(parts, uniforms.data, strict=True):
            target = settled[state][part]
            if target is None:
                begin, upper, targets = searches[state]
                i = begin[part]
                while upper[i] < u:
                    i += 1
                target = targets[i]
            steps.append(state := target)
        return np.fromiter(steps, dtype=np.intp, count=len(steps))

    return walk


def _table_walker(rows: list[Row], n: int) -> Walker | None:
    """Walk by table, or return None if the table would not repay its making.

    The bounds of all rows together cut (0, 1) into intervals, the "letters". Whatever the state,
    a uniform's letter settles the step, so a "word" of several letters settles several steps.
    """
    if max(len(row.upper) for row in rows) > _MAX_LETTERS:
        return None
    bounds = np.unique(np.concatenate([row.upper for row in rows]))
    k, letters = len(rows), len(bounds)
    if letters > _MAX_LETTERS or k * letters > n:
        return None
    room = min(n // 16, _MAX_WALKS)
    length = max((size for size in range(2, 9) if k * letters**size <= room), default=1)
    walks = _all_walks(np.array([t[upper.searchsorted(bounds)] for t, upper in rows]), length)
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
