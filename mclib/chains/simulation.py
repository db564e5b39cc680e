"""Simulate a chain: one uniform draw a step, by inversion of the current state's row.

Each step waits for the one before, so the loop has to be Python's. It is kept short by taking
several steps a turn, from a table, whenever such a table is small. The path is the same either way.
"""

from bisect import bisect_left
from collections.abc import Callable
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from mclib.randomness import Generator
from mclib.rstream import RGenerator, choice_intervals

Floats: TypeAlias = NDArray[np.float64]
Positions: TypeAlias = NDArray[np.intp]
# From a state and some uniforms to the states that follow it, one for each uniform.
Walker: TypeAlias = Callable[[int, Floats], Positions]

_CHUNK = 2**15  # steps at a time: few enough to stay in the processor's cache
_MAX_TABLE = 2**16  # rows of the table of walks, for the same reason
_MAX_CUTS = 255  # so that a letter fits in a byte


class Row(NamedTuple):
    """A uniform u leads to targets[number of cuts below u]. Impossible steps are left out."""

    targets: Positions
    cuts: Floats


def simulate(Q: Floats, labels: NDArray[Any], n: int, state: int, rng: Generator) -> NDArray[Any]:
    """Return the labels of n states, the first at position `state`, using n - 1 uniforms."""
    rows = [_row(p, like_r=isinstance(rng, RGenerator)) for p in Q]
    walk = _table_walker(rows, n) or _stepwise_walker(rows)
    path = np.empty(n, dtype=labels.dtype)
    path[0] = labels[state]
    for first in range(1, n, _CHUNK):
        chunk = path[first : first + _CHUNK]
        positions = walk(state, rng.random(len(chunk)))
        labels.take(positions, out=chunk, mode="clip")  # the default mode copies twice
        state = int(positions[-1])
    return path


def _row(p: Floats, like_r: bool) -> Row:
    if like_r:
        targets, upper = choice_intervals(p)
    else:
        targets = (p > 0).nonzero()[0]
        upper = p[targets].cumsum()
    # With no last cut, a total that rounds to just under 1 leaves no uniform unclaimed.
    return Row(targets, upper[:-1])


def _stepwise_walker(rows: list[Row]) -> Walker:
    # Lists are quicker to search, but long ones take much time and memory to make.
    targets: list[Any] = [t.tolist() if len(t) <= 256 else t.data for t, _ in rows]
    cuts: list[Any] = [c.tolist() if len(c) <= 256 else c.data for _, c in rows]

    def walk(state: int, uniforms: Floats) -> Positions:
        steps = [state := targets[state][bisect_left(cuts[state], u)] for u in uniforms.data]
        return np.fromiter(steps, dtype=np.intp, count=len(steps))

    return walk


def _table_walker(rows: list[Row], n: int) -> Walker | None:
    """Walk several steps a turn, or return None if the table would not repay its making.

    The cuts of all rows together split (0, 1) into intervals, the "letters". Whatever the state,
    a uniform's letter decides the step, so a "word" of several letters decides several steps.
    """
    if max(len(row.cuts) for row in rows) > _MAX_CUTS:
        return None
    cuts = np.unique(np.concatenate([row.cuts for row in rows]))
    k, letters, room = len(rows), len(cuts) + 1, min(n // 8, _MAX_TABLE)
    if len(cuts) > _MAX_CUTS or k * letters > room:
        return None
    length = max(size for size in range(1, 17) if k * letters**size <= room)

    tops = np.append(cuts, np.inf)
    step = np.array([row.targets[row.cuts.searchsorted(tops)] for row in rows])
    walks = _all_walks(step, length)
    ends = walks[:, -1].tolist()
    place_values = k * float(letters) ** np.arange(length)[::-1]

    def walk(state: int, uniforms: Floats) -> Positions:
        text = np.zeros(len(uniforms) + -len(uniforms) % length, dtype=np.uint8)
        spelled = text[: len(uniforms)]
        for cut in cuts:  # with so few cuts, comparing with all is quicker than searching
            spelled += (uniforms > cut).view(np.uint8)
        words = (text.reshape(-1, length) @ place_values).astype(np.intp)
        starts = [state] + [state := ends[word + state] for word in words[:-1].tolist()]
        words += np.fromiter(starts, dtype=np.intp, count=len(starts))
        return walks.take(words, axis=0).ravel()[: len(uniforms)]

    return walk


def _all_walks(step: Positions, length: int) -> Positions:
    """From step[state, letter], list the states that each word visits, in row word * k + state."""
    k, letters = step.shape
    walks = np.empty((letters**length, k, length), dtype=np.intp)
    reached = np.arange(k)[np.newaxis]  # by each word of t letters, from each state
    for t in range(length):
        reached = step[reached].swapaxes(1, 2).reshape(-1, k)
        walks[:, :, t] = reached.repeat(len(walks) // len(reached), axis=0)
    return walks.reshape(-1, length)
