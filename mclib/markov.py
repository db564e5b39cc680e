"""Markov chains on finitely many states."""

import math
from bisect import bisect_left
from collections.abc import Hashable, Iterable
from functools import cached_property
from itertools import pairwise
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from mclib._inputs.labels import (
    MAX_STATES,
    States,
    is_state,
    label_array,
    listing,
    named,
    position,
    positions,
)
from mclib._inputs.numbers import MAX_STEPS, brief, finite_number, whole_number
from mclib._inputs.randomness import Randomness, as_generator
from mclib._inputs.sequences import count_transitions
from mclib._inputs.tables import read_distribution, read_matrix
from mclib._numerics import algebra, long_runs, structure
from mclib._rstream import RGenerator
from mclib._text import chain_as_html, chain_as_text
from mclib._typing import Floats, Integers, Mask


class MarkovChain:
    """A chain that steps from state i to state j with probability Q[i, j], whatever came before.

    >>> weather = MarkovChain([[0.9, 0.1], [0.3, 0.7]], states=["sun", "rain"])
    >>> weather.transition_probability("rain", "sun")
    0.3

    An argument that names a state is a label, never a position. Results are NumPy arrays in the
    order of `states`.

    Args:
        Q: The transition matrix, with a row for each state that the chain moves from: nested
            lists, an array, a dict of dicts or a pandas DataFrame. It is copied.
        states: The states' labels. By default they are Q's own, or else 1, 2, ..., k.
        normalize: Divide each row by its sum, for counts or percentages.
    """

    counts: Integers | None = None  # for a fitted chain: steps from row to column

    def __init__(
        self, Q: Any, states: Iterable[Hashable] | None = None, normalize: bool = False
    ) -> None:
        self._Q, self._states = read_matrix(Q, states, normalize)
        self._labels = label_array(self._states)
        self._numpy_rows = long_runs.Rows(self._Q, in_r_order=False)
        self._r_rows = long_runs.Rows(self._Q, in_r_order=True)

    @classmethod
    def ring(cls, k: float, p: float = 0.5) -> Self:
        """States 1 to k in a circle: step up with probability p, and otherwise down.

        >>> MarkovChain.ring(4, p=0.75).Q[0].tolist()
        [0.0, 0.75, 0.0, 0.25]
        """
        stay = np.eye(whole_number(k, "k", 1, MAX_STATES))
        p = finite_number(p, "p")
        if not 0 <= p <= 1:
            raise ValueError(f"p is the probability of stepping up, from 0 to 1, not {p}.")
        return cls(p * np.roll(stay, 1, axis=1) + (1 - p) * np.roll(stay, -1, axis=1))

    @classmethod
    def fit(cls, sequence: Iterable[Any], states: Iterable[Hashable] | None = None) -> Self:
        """Estimate Q[i, j] as the number of steps from i to j, over the number of steps from i.

        Here S is followed three times by S and once by R, and R once by each:

        >>> MarkovChain.fit("SSSRRSS", states=["S", "R"]).Q
        array([[0.75, 0.25],
               [0.5 , 0.5 ]])

        `sequence` is one observed sequence, a list of them or a grouped pandas column. Nothing is
        counted across a gap (None, NaN or an empty cell) or between sequences. A string is read
        one letter per state, and a tuple within a sequence is one state. By default the states
        are the values seen, sorted, or in the order of an ordered Categorical. The chain's
        `counts` are the steps that were counted.
        """
        counts, states = count_transitions(sequence, states)
        chain = cls(counts, states, normalize=True)
        chain.counts = counts
        return chain

    @property
    def Q(self) -> Floats:
        """The transition matrix, read-only."""
        view = self._Q.view()
        view.flags.writeable = False
        return view

    @property
    def states(self) -> States:
        """The labels, in the order of Q's rows and columns."""
        return self._states

    @property
    def classes(self) -> list[list[Hashable]]:
        """The groups of states that can reach each other, ordered by their first state.

        >>> MarkovChain([[0.5, 0.5], [0, 1]], states=["working", "broken"]).classes
        [['working'], ['broken']]
        """
        return [[self._states[i] for i in members] for members in self._classes]

    @property
    def is_irreducible(self) -> bool:
        """Whether every state can reach every other."""
        return len(self._classes) == 1

    @property
    def period(self) -> int:
        """The largest d such that returns to a state always take a multiple of d steps.

        >>> MarkovChain.ring(4).period, MarkovChain.ring(5).period
        (2, 1)
        """
        if not self.is_irreducible:
            raise ValueError(
                "This chain has no single period, because it is reducible: not every state can "
                f"reach every other. Its classes, {self._describe(self._classes)}, may each have "
                "a different period."
            )
        return structure.period(self._Q)

    def power(self, h: float) -> Floats:
        """Return Q^h = Q @ Q @ ... @ Q, the probabilities of moving in exactly h steps.

        >>> weather = MarkovChain([[0.9, 0.1], [0.3, 0.7]], states=["sun", "rain"])
        >>> weather.power(2)
        array([[0.84, 0.16],
               [0.48, 0.52]])
        """
        return algebra.advance(np.eye(len(self._Q)), self._Q, whole_number(h, "h"))

    def distribution(self, start: Any, h: float) -> Floats:
        """Return start @ Q^h, the probability of each state h steps after `start`.

        >>> weather = MarkovChain([[0.9, 0.1], [0.3, 0.7]], states=["sun", "rain"])
        >>> weather.distribution([0.5, 0.5], h=1)
        array([0.6, 0.4])

        `start` is a state, or a probability for each state. If it could be either, it is a state.
        """
        start = read_distribution(start, self._states)
        return algebra.advance(start, self._Q, whole_number(h, "h"))

    def transition_probability(self, source: Hashable, target: Hashable, h: float = 1) -> float:
        """Return Q^h[source, target], the probability of being at `target` h steps after `source`.

        >>> MarkovChain.ring(5).transition_probability(1, 3, h=2)
        0.25
        """
        i, j = positions([source, target], self._states)
        return float(self.distribution(self._states[i], h)[j])

    def path_probability(self, path: Iterable[Hashable]) -> float:
        """Return Q[x1, x2] * Q[x2, x3] * ..., the probability of `path` given its first state.

        >>> MarkovChain.ring(5).path_probability([2, 1, 2, 3])
        0.125
        """
        visited = positions(path, self._states) if isinstance(path, Iterable) else []
        if not visited:
            raise ValueError(f"path must be a list of one or more states, not {brief(path)}.")
        return math.prod((self._Q.item(step) for step in pairwise(visited)), start=1.0)

    def stationary(self) -> Floats:
        """Return the distribution pi that a step leaves unchanged: pi @ Q = pi.

        >>> weather = MarkovChain([[0.9, 0.1], [0.3, 0.7]], states=["sun", "rain"])
        >>> weather.stationary()
        array([0.75, 0.25])
        >>> weather.stationary() @ weather.Q
        array([0.75, 0.25])

        Each closed class has one such pi, so a chain with several gets an error that names them.
        The equations are solved by elimination, in `mclib._numerics.algebra`.
        """
        if len(closed := self._closed_classes) > 1:
            raise ValueError(
                "This chain has more than one stationary distribution, so the long run depends "
                f"on the start. It has {len(closed):,} closed classes, groups of states that it "
                f"never leaves: {self._describe(closed)}. stationary_distributions() gives one "
                "for each."
            )
        return self.stationary_distributions().ravel()

    def stationary_distributions(self) -> Floats:
        """Return a row for each closed class. Every stationary distribution is a mix of them.

        >>> MarkovChain([[1, 0, 0], [0.5, 0, 0.5], [0, 0, 1]]).stationary_distributions()
        array([[1., 0., 0.],
               [0., 0., 1.]])
        """
        rows = np.zeros((len(self._closed_classes), len(self._Q)))
        for row, members in zip(rows, self._closed_classes, strict=True):
            row[members] = algebra.stationary_distribution(self._Q[np.ix_(members, members)])
        return rows

    def hitting_probability(self, target: Any) -> Floats:
        """Return the chance, from each state, of ever being at `target`: a state or a list of them.

        It is 1 at the target. Elsewhere, split by the first step: p[i] = sum(Q[i, j] * p[j]).

        >>> gambler = MarkovChain([[1, 0, 0], [0.6, 0, 0.4], [0, 0, 1]], ["broke", "even", "rich"])
        >>> gambler.hitting_probability("rich")
        array([0. , 0.4, 1. ])
        """
        certain, possible = structure.chances_of_reaching(self._Q, self._marked(target))
        p = certain.astype(float)
        p[possible] = algebra.total_before_leaving(self._Q, possible, gain=self._Q @ p)
        return p.clip(max=1)

    def hitting_time(self, target: Any) -> Floats:
        """Return the mean number of steps, from each state, until the chain is at `target`.

        It is 0 at the target, and infinite where the target may never come. Elsewhere, split by
        the first step: t[i] = 1 + sum(Q[i, j] * t[j]).

        >>> weather = MarkovChain([[0.9, 0.1], [0.3, 0.7]], states=["sun", "rain"])
        >>> weather.hitting_time("rain")
        array([10.,  0.])
        """
        goal = self._marked(target)
        on_the_way = structure.chances_of_reaching(self._Q, goal)[0] & ~goal
        t = np.where(goal, 0, np.inf)
        t[on_the_way] = algebra.total_before_leaving(self._Q, on_the_way, gain=np.ones(len(t)))
        return t

    def simulate(self, n: float, start: Hashable = None, rng: Randomness = None) -> NDArray[Any]:
        """Return n states: `start`, and then each drawn from the row of Q for the one before.

        >>> MarkovChain.ring(5).simulate(8, start=1, rng=1).tolist()
        [1, 5, 4, 3, 4, 3, 2, 3]

        By default `start` is the first state. For one seed a longer run begins with the shorter
        one. With `r_rng` the path is the one that R gives when each step is
        `sample.int(k, size=1, prob=Q[x, ])`, unless a row has over 200 sizeable entries, where R
        changes method.
        """
        rng = as_generator(rng)
        rows = self._r_rows if isinstance(rng, RGenerator) else self._numpy_rows

        def walk(state: int, uniforms: Floats) -> Integers:
            path = []
            for u in uniforms.tolist():
                # Go to the first state at which the row's running total reaches u.
                next_states, running_total = rows[state]
                state = next_states[bisect_left(running_total, u)]
                path.append(state)
            return np.fromiter(path, np.intp, len(path))

        # Long names take more room than numbers, so fewer of them fit in the same memory.
        n = whole_number(n, "n", 1, MAX_STEPS * 8 // max(self._labels.itemsize, 8))
        first = 0 if start is None else position(start, self._states)
        shortcut = long_runs.table_walker(rows, n)  # the same path, for a long run of a small chain
        return long_runs.run(shortcut or walk, first, n, rng, self._labels)

    def __repr__(self) -> str:
        return chain_as_text(self._Q, self._states)

    def _repr_html_(self) -> str:
        return chain_as_html(self._Q, self._states)

    @cached_property
    def _classes(self) -> list[Integers]:
        return structure.communicating_classes(self._Q)

    @cached_property
    def _closed_classes(self) -> list[Integers]:
        return [members for members in self._classes if structure.is_closed(self._Q, members)]

    def _marked(self, target: Any) -> Mask:
        one = is_state(target, self._states) or isinstance(target, str) or not np.iterable(target)
        if not (places := positions([target] if one else target, self._states)):
            raise ValueError("target is empty. Name one state, or a list of them.")
        if len(set(places)) < len(places) == len(self._Q):
            raise ValueError("target must list the states to reach, not a 0 or 1 for each state.")
        return np.isin(np.arange(len(self._Q)), places)

    def _describe(self, classes: list[Integers]) -> str:
        return listing([f"[{named(self._states[i] for i in members)}]" for members in classes])
