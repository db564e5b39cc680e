"""Judging numbers and letters."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import partial
from itertools import chain, repeat
from typing import Literal, Protocol

import numpy as np
from numpy.typing import ArrayLike

from mclib._text import format_number
from mclib._typing import Floats
from mclib.exercises.feedback import Feedback
from mclib.exercises.reading import UnreadableError, read_answer, shape_in_words

ALLOWED_ERRORS = 4  # a normal estimate strays further about once in 16,000 tries
_MISTAKE_ERRORS = 3  # narrower, so that a slip that is not listed is seldom given a wrong name

TRANSPOSED = "the matrix is transposed. Rows are where the chain is now; columns are next."

_ROUNDED = "If you rounded, keep three significant digits."
_digits = np.vectorize(lambda x: len(Decimal(f"{x:.12g}").normalize().as_tuple().digits))

Mistakes = Sequence[tuple[ArrayLike, str]]  # the result of each usual slip, and what to say


class Exercise(Protocol):
    def judge(self, answer: object) -> Feedback: ...


@dataclass(frozen=True)
class Numbers:
    """A number, list or matrix.

    Attributes:
        exact: The answer.
        lesson: What to say after a right answer.
        mistakes: The result of each usual slip, with what to say about it. Words that begin in
            lower case follow "It looks as if".
        kind: Brings the slips that are usual for every answer of that kind.
        draws: How many draws the question asks for, if it asks for a simulation.
        se: The Monte Carlo error at that size. For a probability, independent draws are assumed
            unless it is given.
        slack: How far off an approximate method may be.
        labels: Names for the entries, by which a dict, Series or table is read.
        caution: What to add to any refusal, about a slip that can give almost any number.
    """

    exact: ArrayLike
    lesson: str
    mistakes: Mistakes = ()
    kind: Literal["", "probability", "variance", "error"] = ""
    draws: int = 0
    se: float = 0.0
    slack: float = 0.0
    labels: Sequence[str] = ()
    caution: str = ""

    def judge(self, answer: object) -> Feedback:
        exact = np.asarray(self.exact, dtype=float)
        try:
            given = read_answer(answer, exact, self.labels, self.kind == "error")
        except UnreadableError as error:
            return Feedback("not yet", str(error))
        if self._is_near(given, exact, ALLOWED_ERRORS):
            return Feedback("right", f"The exact value is {written(exact)}. {self.lesson}")
        words = self._name_slip(given, exact) or self._miss(given, exact)
        if self._is_rounded(given, exact) and _ROUNDED not in words:
            words = f"{_ROUNDED} If not: {words}"
        return Feedback("not yet", f"{words} {self.caution}".strip())

    def _is_rounded(self, given: Floats, exact: Floats) -> bool:
        """Say whether the answer could be the right one, with too few digits."""
        if given.shape != exact.shape or not np.isfinite(given).all() or not given.any():
            return False
        places = np.floor(np.log10(np.abs(given) + 1e-12)) + 1 - _digits(given)
        return bool((np.abs(given - exact) <= 0.501 * 10.0**places).all())

    def _error_at(self, value: Floats) -> Floats:
        """The Monte Carlo error of a method that aims at `value`."""
        exact = np.asarray(self.exact, dtype=float)
        if self.kind != "probability" or not self.draws:
            return np.asarray(self.se * np.abs(value).max() / (np.abs(exact).max() or 1))
        se = self.se or np.sqrt(exact * (1 - exact) / self.draws)
        if value.max() > 1:  # a count or a percentage
            return np.asarray(se * value / exact)
        return np.asarray(se * np.sqrt(np.abs(value * (1 - value)) / (exact * (1 - exact))))

    def _is_near(self, given: Floats, target: Floats, errors: float) -> bool:
        if given.shape != target.shape or not np.isfinite([given, target]).all():
            return np.array_equal(given, target)
        return bool((np.abs(given - target) <= self._margin(given, target, errors)).all())

    def _margin(self, given: Floats, target: Floats, errors: float) -> Floats:
        if self.se or self.draws:
            return errors * self._error_at(target) + self.slack + 1e-12
        return np.maximum(self.slack, rounding(given, target)) + 1e-12

    def _general_slips(self, exact: Floats) -> Iterator[tuple[ArrayLike, str]]:
        if self.kind == "probability":
            yield 100 * exact, "this is in percent. Divide it by 100."
            if not exact.ndim:
                yield 1 - exact, "this is the probability of the opposite event."
        if self.kind == "variance":
            yield np.sqrt(exact), "this is the standard deviation. The variance is its square."
        if self.kind == "error":
            yield exact**2, "this is a variance. A standard error is its square root."
            yield 2 * exact, "this is two standard errors. The question asks for one."
        if self.draws and self.kind in ("", "probability"):
            yield self.draws * exact, "this is a count or a total. Divide by the number of draws."
        if exact.ndim:
            yield exact.T, TRANSPOSED
            yield np.flip(exact), "these are the right numbers, in reverse order."

    def _name_slip(self, given: Floats, exact: Floats) -> str:
        if not given.any() or (self.kind == "probability" and (given == 1).all()):
            return ""  # too many slips end here
        slips = [*self.mistakes, *self._general_slips(exact)]
        near = partial(self._is_near, given, errors=_MISTAKE_ERRORS)
        return diagnosis([why for value, why in slips if near(np.asarray(value, dtype=float))])

    def _wrong_shape(self, given: Floats, exact: Floats) -> str:
        words = f"I expected {shape_in_words(exact)}, not {shape_in_words(given)}."
        if given.size > 100:
            return f"{words} Summarise the draws first."
        part_shape = given.shape[given.ndim - exact.ndim :]
        parts = given.reshape(-1, *part_shape) if given.size else given
        if any(self._is_near(np.asarray(part), exact, ALLOWED_ERRORS) for part in parts):
            whole, part = "matrix" if given.ndim == 2 else "list", "row" if exact.ndim else "entry"
            return f"It looks as if this is the whole {whole}. Pick one {part} of it. {words}"
        return words

    def _wrong_entries(self, given: Floats, exact: Floats) -> str:
        if self.kind == "probability":
            sums = given.sum(axis=-1)
            if np.allclose(given, exact * sums[..., None], rtol=0.005) and sums.all():
                return "The proportions are right. Divide by their sum, so that they add up to 1."
            if np.allclose(np.sort(given), np.sort(exact), atol=0.006):
                return "It looks as if the numbers are right, but not in the order of the states."
            if not np.allclose(sums, 1, atol=0.02):
                return f"The probabilities must sum to 1, but the sum is {written(sums)}."
        is_off = np.abs(given - exact) > self._margin(given, exact, ALLOWED_ERRORS)
        part = "Row" if given.ndim == 2 else "Entry"
        return (
            f"{part} {np.argwhere(is_off)[0, 0] + 1}, counting from 1, is the first that is wrong."
        )

    def _miss(self, given: Floats, exact: Floats) -> str:
        if not np.isfinite(given).all():
            return "That holds NaN or infinity. Print your values, to see where it first appears."
        if given.shape != exact.shape:
            return self._wrong_shape(given, exact)
        if given.ndim:
            return self._wrong_entries(given, exact)
        side = f"{given:,.6g} is too {'high' if given > exact else 'low'}"
        if self.kind == "probability" and self.draws and given in (0, 1):
            return f"{side}. Print some of your draws, and compare them with the condition."
        if self.kind == "probability" and not 0 <= given <= 1:
            return f"{side}. A probability is from 0 to 1: a share, and not a count or a total."
        if self.draws and abs(given - exact) < 10 * self._error_at(exact):
            return f"{side} for chance to explain, if you made {self.draws:,} draws. Did you?"
        if not self.draws and abs(given - exact) < 0.06 * abs(exact):
            return f"{side}. {_ROUNDED}"
        return f"{side}." if self.caution else f"{side}. The hint may help."


@dataclass(frozen=True)
class Between:
    """Any number from `low` to `high`, with what to say for one that is too small or too large."""

    low: float
    high: float
    lesson: str
    too_small: str
    too_large: str

    def judge(self, answer: object) -> Feedback:
        try:
            given = read_answer(answer, np.asarray(self.low, dtype=float))
        except UnreadableError as error:
            return Feedback("not yet", str(error))
        if given.ndim or np.isnan(given):
            return Feedback("not yet", "I expected one number.")
        if not self.low <= given <= self.high:
            return Feedback("not yet", self.too_small if given < self.low else self.too_large)
        return Feedback("right", f"I accept {self.low:.3g} to {self.high:.3g}. {self.lesson}")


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


def diagnosis(reasons: Sequence[str]) -> str:
    """Join the reasons that fit. A likeness is no proof, and those in lower case say so."""
    openings = chain(["It looks as if "], repeat("Or it may be that "))
    return " ".join(
        next(openings) + reason if reason[:1].islower() else reason
        for reason in dict.fromkeys(reasons)
    )


def written(values: ArrayLike) -> str:
    array = np.asarray(values, dtype=float)
    if array.ndim:
        return f"[{', '.join(map(written, array))}]"
    return format_number(array)


def rounding(given: Floats, target: Floats, least: int = 2) -> Floats:
    """How far rounding to the digits given may move a value.

    Two digits are enough, unless the target is one number with only three: a wrong route through
    the same short decimals is then too likely to end nearby.
    """
    kept = np.maximum(_digits(given), least if target.ndim or _digits(target) > 3 else 3)
    size = np.abs(target) + 1e-12
    last_place = 10.0 ** (np.floor(np.log10(size)) + 1 - kept)
    # From three digits on, people cut as often as they round, and carry rounded values along.
    cut = np.maximum(0.999 * last_place, 1e-3 * size)
    return np.asarray(np.where(kept > 2, cut, 0.501 * last_place))
