"""The two kinds of answer, numbers and letters, and how each is read and judged."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mclib.estimates import Estimate
from mclib.exercises.feedback import Feedback
from mclib.inputs.numbers import read_number
from mclib.markov import MarkovChain

# A normal estimate strays this many standard errors about once in 150,000 tries.
ALLOWED_ERRORS = 4.5


@dataclass(frozen=True)
class Mistake:
    """The result of a usual slip, what to say about it, and its own Monte Carlo error."""

    value: ArrayLike
    reason: str
    se: float = 0.0


@dataclass(frozen=True)
class Numbers:
    """A number, list or matrix. `se` is the Monte Carlo error at the size the exercise asks for."""

    exact: ArrayLike
    lesson: str  # said after a right answer
    mistakes: list[Mistake]
    se: float = 0.0
    slack: float = 0.0  # for a method that is only approximate
    is_error: bool = False  # the question asks for a standard error, so read that off an Estimate

    def judge(self, answer: object) -> Feedback:
        exact = np.asarray(self.exact, dtype=float)
        try:
            given = self._read(answer)
        except (ValueError, TypeError, ArithmeticError):
            if callable(answer):
                return Feedback("not yet", "That is a function. Call it, as in x.mean().")
            return Feedback("not yet", f"I could not read that. I expected {_shape(exact)}.")
        if given.shape != exact.shape:
            advice = " Summarise the draws first." if given.size > 100 else ""
            return Feedback("not yet", f"I expected {_shape(exact)}, not {_shape(given)}.{advice}")
        if not np.isfinite(given).all():
            return Feedback("not yet", "That holds NaN or infinity. Look for a division by zero.")
        if _agrees(given, exact, self._margin):
            beside = f"The exact value is {exact:.4g}. " if self.se else ""
            return Feedback("right", beside + self.lesson)
        for mistake in self.mistakes:
            if _agrees(given, np.asarray(mistake.value, dtype=float), ALLOWED_ERRORS * mistake.se):
                return Feedback("not yet", mistake.reason)
        return Feedback("not yet", self._describe_miss(given, exact) + " The hint may help.")

    @property
    def _margin(self) -> float:
        return ALLOWED_ERRORS * self.se + self.slack

    def _read(self, answer: Any) -> NDArray[np.float64]:
        if isinstance(answer, dict) and np.ndim(self.exact) == 2:
            answer = MarkovChain(answer)
        if isinstance(answer, MarkovChain):
            answer = answer.Q
        entries = np.array(answer, dtype=object).squeeze()
        return np.reshape([self._read_entry(entry) for entry in entries.flat], entries.shape)

    def _read_entry(self, entry: Any) -> float:
        if isinstance(entry, Estimate):
            return entry.se if self.is_error else entry.value
        return read_number(entry) if isinstance(entry, str) else float(entry + 0)

    def _describe_miss(self, given: NDArray[np.float64], exact: NDArray[np.float64]) -> str:
        if given.ndim:
            part = "Row" if given.ndim == 2 else "Entry"
            wrong = next(
                i for i in range(len(exact)) if not _agrees(given[i], exact[i], self._margin)
            )
            return f"{part} {wrong + 1}, counting from 1, is the first that is off."
        side = f"{given:,.6g} is too {'high' if given > exact else 'low'}"
        if given > 1 > exact > 0 and abs(given / 100 - exact) < 0.2 * exact:
            return f"{side}. If it is a percentage, divide it by 100."
        if abs(given - exact) > 0.2 * abs(exact):
            return f"{side}."
        if self.se:
            return f"{side}, by more than chance allows with the number of draws asked for."
        return f"{side}. If you rounded, keep two or three significant digits."


@dataclass(frozen=True)
class Letters:
    """A choice of one or more letters. Each option says whether it holds, and why."""

    options: dict[str, tuple[bool, str]]

    def judge(self, answer: object) -> Feedback:
        # Without its punctuation, a list of letters reads the same as a string of them.
        chosen = set(re.sub(r"\band\b|\W", "", str(answer).lower()))
        if not chosen or not chosen <= self.options.keys():
            letters = ", ".join(self.options)
            return Feedback("not yet", f'Answer with letters from {letters} in quotes, like "a".')
        right = {letter for letter, (holds, _) in self.options.items() if holds}
        if chosen - right:
            return Feedback("not yet", self._explain(chosen - right))
        if right - chosen:
            return Feedback("not yet", "What you chose is right, but there is more to choose.")
        return Feedback("right", self._explain(right))

    def _explain(self, letters: set[str]) -> str:
        return " ".join(f"({letter}) {self.options[letter][1]}" for letter in sorted(letters))


Exercise = Callable[[], Numbers | Letters]


def _agrees(given: NDArray[np.float64], target: NDArray[np.float64], margin: float) -> bool:
    """Allow the margin, or else rounding to the digits given: two significant ones at least."""
    digits = np.vectorize(lambda x: len(Decimal(f"{x:.12g}").normalize().as_tuple().digits))(given)
    size = np.abs(target) + 1e-12
    last_place = 10.0 ** (np.floor(np.log10(size)) + 1 - np.maximum(digits, 2))
    # From three digits on, people cut as often as they round, and carry rounded values along.
    rounding = np.where(digits > 2, np.maximum(last_place, 1e-3 * size), 0.501 * last_place)
    return bool((np.abs(given - target) <= np.maximum(rounding, margin) + 1e-9).all())


def _shape(values: NDArray[np.float64]) -> str:
    if values.ndim < 2:
        return f"a list of {values.size:,} numbers" if values.ndim else "one number"
    return f"a {' by '.join(map(str, values.shape))} matrix"
