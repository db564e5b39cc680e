"""Judging a learner's function, by running it beside a right one and some wrong ones."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mclib._inputs.numbers import brief
from mclib._typing import Floats
from mclib.exercises.feedback import Feedback
from mclib.exercises.judge import written

_ALLOWED_ERRORS = 4.5  # wider than for one number, since a function faces dozens of comparisons
_ALLOWED_SPREAD = 2  # times the right function's, from call to call

_OTHER_GENERATOR = (
    "The method is right, but the same seed gives different results. Take every draw from the rng "
    "that is passed: call rng.normal and the like, or give SciPy random_state=rng."
)

Outcome = dict[str, Floats] | str  # for each measure, a row for each call; or the error raised


class _NotWrittenError(Exception):
    """The function still returns the three dots."""


@dataclass(frozen=True)
class Function:
    """A function for the learner to write.

    Attributes:
        solution: A right one. If its last parameter is `rng`, each call is given a generator.
        cases: The other arguments, for each input to try.
        lesson: What to say after a right answer.
        mistakes: Wrong functions, each with what to say about it.
        measures: The numbers to compare, by name, each computed from one call's result.
        calls: How often to call a random function on each input. Averages are compared.
    """

    solution: Callable[..., Any]
    cases: Sequence[tuple[Any, ...]]
    lesson: str
    mistakes: Sequence[tuple[Callable[..., Any], str]] = ()
    measures: Mapping[str, Callable[[Any], ArrayLike]] = field(
        default_factory=lambda: {"result": lambda result: result}
    )
    calls: int = 200

    def judge(self, answer: object) -> Feedback:
        if not callable(answer):
            return Feedback("not yet", "Pass the function itself: its name, with no brackets.")
        try:
            found = [self._run(answer, case, seed=1) for case in self.cases]
        except _NotWrittenError:
            return Feedback.untried()
        for case, outcome in zip(self.cases, found, strict=True):
            if difference := _difference(outcome, self._run(self.solution, case, seed=2)):
                words = f"For {self._name(case)}, {difference} {self._slip(found)}"
                return Feedback("not yet", words.strip())
        case = self.cases[0]
        first, again = (self._call(answer, case, np.random.default_rng(0)) for _ in range(2))
        if not np.array_equal(first, again):
            return Feedback("not yet", _OTHER_GENERATOR)
        return Feedback("right", f"It passed on {len(self.cases)} inputs. {self.lesson}")

    @property
    def _parameters(self) -> list[str]:
        return list(inspect.signature(self.solution).parameters)

    def _call(self, function: Any, case: tuple[Any, ...], rng: np.random.Generator) -> Floats:
        result = function(*deepcopy(case), *[rng] * ("rng" in self._parameters))
        if result is ...:
            raise _NotWrittenError
        if result is None:
            raise ValueError("It returned nothing. End the function with a return line.")
        if isinstance(result, Mapping):
            result = [result[key] for key in sorted(result)]
        return np.asarray(result, dtype=float)

    def _run(self, function: Any, case: tuple[Any, ...], seed: int) -> Outcome:
        rng, calls = np.random.default_rng(seed), self.calls if "rng" in self._parameters else 1
        try:
            with np.errstate(all="ignore"):
                outputs = [self._call(function, case, rng) for _ in range(calls)]
                return {
                    name: np.array([np.squeeze(measure(output)) for output in outputs], dtype=float)
                    for name, measure in self.measures.items()
                }
        except _NotWrittenError:
            raise
        except Exception as error:
            return f"{type(error).__name__}: {error}"

    def _slip(self, found: list[Outcome]) -> str:
        """Name a mistake only if it alone behaves like the learner's function on every input."""
        fitting = {
            reason
            for wrong, reason in self.mistakes
            if not any(
                _difference(outcome, self._run(wrong, case, seed=2))
                for case, outcome in zip(self.cases, found, strict=True)
            )
        }
        return fitting.pop() if len(fitting) == 1 else ""

    def _name(self, case: tuple[Any, ...]) -> str:
        shown = (getattr(v, "__name__", None) or brief(np.asarray(v).tolist()) for v in case)
        arguments = ", ".join(
            f"{name}={v}" for name, v in zip(self._parameters, shown, strict=False)
        )
        return f"{self.solution.__name__.strip('_')}({arguments})"


def _difference(found: Outcome, right: Outcome) -> str:
    """Say how two outcomes differ, or nothing if chance explains it."""
    if isinstance(found, str):
        return "" if found == right else f"it failed, or its result could not be used. {found}"
    if isinstance(right, str):
        return f"the function that it is compared with failed. {right}"
    if any(map(_varies, right.values())) and not any(map(_varies, found.values())):
        return "the result never varies. Simulate it with the rng that is passed, not a new one."
    for name, expected in right.items():
        if fault := _compare(found[name], expected):
            return f"the {name} {fault}"
    return ""


def _compare(given: Floats, expected: Floats) -> str:
    """Compare one measure's values, a row for each call, in size, mean and spread."""
    mean, target, spread = given.mean(axis=0), expected.mean(axis=0), expected.std(axis=0)
    if given.shape != expected.shape:
        return f"has {mean.size:,} numbers, but should have {target.size:,}."
    chance = _ALLOWED_ERRORS * spread * np.sqrt(2 / len(given))
    rounding = np.minimum(0.00051, 0.005 * np.abs(target))  # to three decimals, if that is little
    if not (np.abs(mean - target) <= chance + rounding).all():
        over = f" on average over {len(given):,} calls" if _varies(given) else ""
        about = "about " if _varies(expected) else ""
        return f"is {written(mean)}{over}, but should be {about}{written(target)}."
    is_random = spread > 1e-9 * np.abs(expected).max()
    ratio = given.std(axis=0)[is_random] / spread[is_random]
    if (ratio > _ALLOWED_SPREAD).any():
        return "varies too much from call to call."
    return "varies too little from call to call." if (ratio < 1 / _ALLOWED_SPREAD).any() else ""


def _varies(values: Floats) -> bool:
    return bool((np.ptp(values, axis=0) > 0).any())
