"""The MarkovChain class: it speaks in labels, and leaves positions to the modules beside it."""

import math
from collections.abc import Hashable, Iterable
from functools import cached_property
from itertools import pairwise
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from mclib import display
from mclib.inputs.labels import (
    MAX_STATES,
    States,
    is_hashable,
    label_array,
    listing,
    named,
    unknown_state,
)
from mclib.inputs.numbers import MAX_STEPS, brief, finite_number, whole_number
from mclib.inputs.randomness import Randomness, as_generator
from mclib.inputs.sequences import count_transitions
from mclib.inputs.tables import read_distribution, read_matrix
from mclib.numerics import algebra, long_runs, structure


class MarkovChain:
    """A Markov chain on finitely many states.

    An argument that names a state is a label, never a position. Results are NumPy arrays in the
    order of `states`.

    Args:
        Q: The transition matrix, with a row for each state that the chain moves from: nested
            lists, an array, a dict of dicts or a pandas DataFrame. It is copied.
        states: The states' labels. By default they are Q's own, or else 1, 2, ..., k.
        normalize: Divide each row by its sum, for counts or percentages.
    """

    def __init__(
        self, Q: Any, states: Iterable[Hashable] | None = None, normalize: bool = False
    ) -> None:
        self._Q, self._states = read_matrix(Q, states, normalize)
        self._positions = {state: i for i, state in enumerate(self._states)}

    @classmethod
    def ring(cls, k: float, p: float = 0.5) -> Self:
        """States 1 to k in a circle: step up with probability p, and otherwise down."""
        stay = np.eye(whole_number(k, "k", 1, MAX_STATES))
        p = finite_number(p, "p")
        if not 0 <= p <= 1:
            raise ValueError(f"p is the probability of stepping up, from 0 to 1, not {p}.")
        return cls(p * np.roll(stay, 1, axis=1) + (1 - p) * np.roll(stay, -1, axis=1))

    @classmethod
    def fit(cls, sequence: Iterable[Any], states: Iterable[Hashable] | None = None) -> Self:
        """Estimate Q by counting the steps in one observed sequence, or in a list of lists.

        Nothing is counted across a gap (None or NaN) or between sequences. A string is read one
        letter per state, and a tuple within a sequence is one state. By default the states are
        the values seen, sorted.
        """
        return cls(*count_transitions(sequence, states), normalize=True)

    @property
    def Q(self) -> NDArray[np.float64]:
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
        """The groups of states that can reach each other, ordered by their first state."""
        return [[self._states[i] for i in members] for members in self._classes]

    @property
    def is_irreducible(self) -> bool:
        """Whether every state can reach every other."""
        return len(self._classes) == 1

    @property
    def period(self) -> int:
        """The largest d such that returns to a state always take a multiple of d steps."""
        if not self.is_irreducible:
            raise ValueError(
                "This chain has no single period, because it is reducible: not every state can "
                f"reach every other. Its classes, {self._describe(self._classes)}, may each have "
                "a different period."
            )
        return structure.period(self._Q)

    def power(self, h: float) -> NDArray[np.float64]:
        """Return Q^h, the probabilities of moving between states in exactly h steps."""
        return algebra.advance(np.eye(len(self._Q)), self._Q, whole_number(h, "h"))

    def distribution(self, start: Any, h: float) -> NDArray[np.float64]:
        """Return the probability of each state h steps after `start`.

        `start` is a state, or a probability for each state. If it could be either, it is a state.
        """
        if is_hashable(start) and start in self._positions:
            start = {start: 1.0}
        return algebra.advance(
            read_distribution(start, self._states), self._Q, whole_number(h, "h")
        )

    def transition_probability(self, source: Hashable, target: Hashable, h: float = 1) -> float:
        """Return the probability of being at `target` exactly h steps after `source`."""
        i, j = self._position(source), self._position(target)
        return float(self.distribution(self._states[i], h)[j])

    def path_probability(self, path: Iterable[Hashable]) -> float:
        """Return the probability of following `path`, given a start at its first state."""
        positions = [self._position(state) for state in path] if isinstance(path, Iterable) else []
        if not positions:
            raise ValueError(f"path must be a list of one or more states, not {brief(path)}.")
        return math.prod((self._Q.item(step) for step in pairwise(positions)), start=1.0)

    def stationary(self) -> NDArray[np.float64]:
        """Return the distribution that a step leaves unchanged; explain if there are several."""
        if len(closed := self._closed_classes) > 1:
            raise ValueError(
                "This chain has more than one stationary distribution, so the long run depends "
                f"on the start. It has {len(closed):,} closed classes, groups of states that it "
                f"never leaves: {self._describe(closed)}. stationary_distributions() gives one "
                "for each."
            )
        return self.stationary_distributions().ravel()

    def stationary_distributions(self) -> NDArray[np.float64]:
        """Return a row for each closed class. Every stationary distribution is a mix of them."""
        rows = np.zeros((len(self._closed_classes), len(self._Q)))
        for row, members in zip(rows, self._closed_classes, strict=True):
            row[members] = algebra.stationary_distribution(self._Q[np.ix_(members, members)])
        return rows

    def simulate(self, n: float, start: Hashable = None, rng: Randomness = None) -> NDArray[Any]:
        """Return n states, beginning with `start`, which is by default the first state.

        For one seed a longer run begins with the shorter one. With `r_rng` the path is the one
        that R gives when each step is `sample.int(k, size=1, prob=Q[x, ])`, unless a row has
        over 200 sizeable entries, where R changes method.
        """
        labels = label_array(self._states)
        # Long names take more room than numbers, so fewer of them fit in the same memory.
        n = whole_number(n, "n", 1, MAX_STEPS * 8 // max(labels.itemsize, 8))
        first = self._positions.get(None, 0) if start is None else self._position(start)
        return long_runs.simulate(self._Q, labels, n, first, as_generator(rng))

    def __repr__(self) -> str:
        return display.as_text(self._Q, self._states)

    def _repr_html_(self) -> str:
        return display.as_html(self._Q, self._states)

    @cached_property
    def _classes(self) -> list[NDArray[np.intp]]:
        return structure.communicating_classes(self._Q)

    @cached_property
    def _closed_classes(self) -> list[NDArray[np.intp]]:
        return [members for members in self._classes if structure.is_closed(self._Q, members)]

    def _position(self, state: Hashable) -> int:
        if not is_hashable(state) or state not in self._positions:
            raise unknown_state(state, self._states)
        return self._positions[state]

    def _describe(self, classes: list[NDArray[np.intp]]) -> str:
        return listing([f"[{named(self._states[i] for i in members)}]" for members in classes])
