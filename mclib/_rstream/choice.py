"""The methods of R's `sample.int`, with outcomes counted from 0."""

from collections.abc import Iterator
from math import ceil, log2

import numpy as np

from mclib._rstream.stream import Stream
from mclib._typing import Floats, Integers


def choice_intervals(p: Floats, in_r_order: bool = True) -> tuple[Integers, Floats]:
    """Cut up (0, 1), so that a uniform `u` picks `outcomes[np.searchsorted(upper, u)]`.

    Return `(outcomes, upper)`, without the outcomes of weight zero. R puts the heaviest first.
    """
    if in_r_order:
        outcomes, weights = _heaviest_first(_normalized(p))
    else:
        weights = p[outcomes := (p > 0).nonzero()[0]]
    upper = np.minimum(weights.cumsum(), 1)
    upper[-1] = 1  # a total that rounded to just under 1 would leave some uniforms out
    return outcomes, upper


def sample(stream: Stream, n: int, count: int, replace: bool, weights: Floats | None) -> Integers:
    """R's `sample.int(n, count, replace, weights) - 1`. Each method has its own use of uniforms."""
    if weights is None:
        if replace:
            draws = _equally_likely(stream, n)
        elif n > 10**7 and count <= n / 2:
            draws = _skipping_repeats(stream, n)
        else:
            draws = _dealt(stream, n)
    else:
        p = _normalized(weights)
        if not replace:
            draws = _dealt_by_weight(stream, p)
        elif np.count_nonzero(n * p > 0.1) > 200:
            draws = _by_alias(stream, p)
        else:
            outcomes, upper = choice_intervals(weights)
            return outcomes[np.searchsorted(upper, stream.uniforms(count))]
    return np.fromiter(draws, np.int64, count)


def _index(stream: Stream, n: int) -> int:
    """One of range(n): gather random bits, 16 to a uniform, until they spell a number below n."""
    width = ceil(log2(n))  # in floating point, which matters just above 2**49
    while True:
        bits = 0
        for _ in range(width // 16 + 1):
            bits = bits << 16 | int(65536 * stream.uniform())
        bits %= 1 << width
        if bits < n:
            return bits


def _equally_likely(stream: Stream, n: int) -> Iterator[int]:
    while True:
        yield _index(stream, n)


def _skipping_repeats(stream: Stream, n: int) -> Iterator[int]:
    seen = set()
    for outcome in _equally_likely(stream, n):
        if outcome not in seen:
            seen.add(outcome)
            yield outcome


def _dealt(stream: Stream, n: int) -> Iterator[int]:
    """Deal from a deck whose last card fills each gap (Durstenfeld 1964)."""
    deck = np.arange(n)
    for last in reversed(range(n)):
        gap = _index(stream, last + 1)
        yield deck[gap]
        deck[gap] = deck[last]


def _dealt_by_weight(stream: Stream, p: Floats) -> Iterator[int]:
    outcomes, weights = _heaviest_first(p)
    remaining = 1.0
    while True:
        i = np.searchsorted(np.cumsum(weights[:-1]), remaining * stream.uniform())
        yield outcomes[i]
        remaining -= weights[i]
        outcomes, weights = np.delete(outcomes, i), np.delete(weights, i)


def _by_alias(stream: Stream, p: Floats) -> Iterator[int]:
    """Walker's (1977) alias method: n equal slots, each shared by an outcome and its alias."""
    n = p.size
    share: list[float] = (n * p).tolist()
    alias = list(range(n))
    short = [i for i in range(n) if share[i] < 1]
    tall = [i for i in range(n) if share[i] >= 1]
    for i in short:  # grows as tall outcomes give their excess away
        if not tall:
            break
        alias[i] = donor = tall[-1]
        share[donor] += share[i] - 1
        if share[donor] < 1:
            short.append(tall.pop())
    for slot in _equally_likely(stream, n):
        yield slot if stream.uniform() < share[slot] else alias[slot]


def _normalized(weights: Floats) -> Floats:
    total: float = np.cumsum(weights)[-1]  # np.sum adds in another order, so rounds differently
    return weights / total


def _heaviest_first(p: Floats) -> tuple[Integers, Floats]:
    """The possible outcomes and their weights, with ties in the order that R leaves them."""
    outcomes = np.flatnonzero(p)
    outcomes = outcomes[np.argsort(-p[outcomes])]
    if not np.diff(p[outcomes]).all():  # without ties, every way of sorting gives this order
        outcomes[:] = _heapsort(p.tolist())[: len(outcomes)]
    return outcomes, p[outcomes]


def _heapsort(weights: list[float]) -> list[int]:
    """Positions by falling weight (Williams 1964; Knuth's Algorithm 5.2.3H). It is not stable."""
    heap = list(range(size := len(weights)))

    def sink(outcome: int, hole: int, end: int) -> None:
        while (child := 2 * hole + 1) < end:
            if child + 1 < end and weights[heap[child + 1]] < weights[heap[child]]:
                child += 1
            if weights[outcome] <= weights[heap[child]]:
                break
            heap[hole], hole = heap[child], child
        heap[hole] = outcome

    for root in reversed(range(size // 2)):
        sink(heap[root], root, size)
    for end in reversed(range(1, size)):
        displaced, heap[end] = heap[end], heap[0]
        sink(displaced, 0, end)
    return heap
