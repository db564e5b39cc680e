"""Judging a learner's function, by running it beside a right one and some wrong ones."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mclib.exercises.feedback import Feedback
from mclib.exercises.judge import written
from mclib.exercises.reading import Floats
from mclib.inputs.numbers import brief

_ALLOWED_ERRORS = 4.5  # wider than for one number, since a function faces dozens of comparisons
_ALLOWED_SPREAD = 2  # times the right function's, from call to call

Results = dict[str, Floats]  # for each measure, a row for each call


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
        found: list[Results] = []
        for case in self.cases:
            try:
                first, again = (self._call(answer, case, np.random.default_rng(0)) for _ in "12")
                if first is ...:
                    return Feedback.untried()
                if fault := self._plain_fault(first, again):
                    return Feedback("not yet", f"{self._name(case)} {fault}")
                found.append(self._run(answer, case, seed=1))
            except Exception as error:
                failure = (
                    f"failed, or its result could not be used. {type(error).__name__}: {error}"
                )
                return Feedback("not yet", f"{self._name(case)} {failure}")
        for case, results in zip(self.cases, found, strict=True):
            if difference := self._difference(results, self._run(self.solution, case, seed=2)):
                words = f"For {self._name(case)}, {difference} {self._slip(found)}"
                return Feedback("not yet", words.strip())
        return Feedback("right", f"It passed on {len(self.cases)} inputs. {self.lesson}")

    @property
    def _parameters(self) -> list[str]:
        return list(inspect.signature(self.solution).parameters)

    def _call(self, function: Any, case: tuple[Any, ...], rng: np.random.Generator) -> Any:
        return function(*deepcopy(case), *[rng] * ("rng" in self._parameters))

    def _run(self, function: Any, case: tuple[Any, ...], seed: int) -> Results:
        rng, calls = np.random.default_rng(seed), self.calls if "rng" in self._parameters else 1
        outputs = [np.asarray(self._call(function, case, rng), dtype=float) for _ in range(calls)]
        with np.errstate(all="ignore"):
            return {
                name: np.array([measure(output) for output in outputs], dtype=float)
                for name, measure in self.measures.items()
            }

    @staticmethod
    def _plain_fault(first: Any, again: Any) -> str:
        if first is None:
            return "returned nothing. End the function with a return line."
        if not np.array_equal(np.asarray(first, float), np.asarray(again, float), equal_nan=True):
            return (
                "gave two results for the same seed. Take every draw from the rng that is passed."
            )
        return ""

    def _difference(self, found: Results, right: Results) -> str:
        """Say how the first measure that differs by more than chance does so."""
        for name, expected in right.items():
            given, spread = found[name], expected.std(axis=0)
            if given.shape != expected.shape:
                return f"the {name} has {given[0].size:,} numbers, but should have {spread.size:,}."
            is_random = spread > 1e-9 * np.abs(expected).max()
            if is_random.any() and not np.ptp(given, axis=0).any():
                return f"the {name} never varies. Simulate it, with the rng that is passed."
            mean, target = given.mean(axis=0), expected.mean(axis=0)
            margin = _ALLOWED_ERRORS * spread * np.sqrt(2 / len(given)) + 1e-9 * np.abs(target)
            over = f", on average over {len(given):,} calls," * bool(np.ptp(given, axis=0).any())
            if not (np.abs(mean - target) <= margin).all():
                about = "about " * bool(is_random.any())
                return (
                    f"the {name}{over} is {written(mean)}, but should be {about}{written(target)}."
                )
            ratio = given.std(axis=0)[is_random] / spread[is_random]
            if (np.abs(np.log(ratio + 1e-9)) > np.log(_ALLOWED_SPREAD)).any():
                amount = "much" if ratio.mean() > 1 else "little"
                return f"the {name} varies too {amount} from call to call."
        return ""

    def _slip(self, found: list[Results]) -> str:
        """Name a mistake only if it alone behaves like the learner's function on every input."""
        fitting = {
            reason
            for wrong, reason in self.mistakes
            if not any(
                self._difference(results, self._run(wrong, case, seed=2))
                for case, results in zip(self.cases, found, strict=True)
            )
        }
        return fitting.pop() if len(fitting) == 1 else ""

    def _name(self, case: tuple[Any, ...]) -> str:
        shown = (getattr(v, "__name__", None) or brief(np.asarray(v).tolist()) for v in case)
        arguments = ", ".join(
            f"{name}={v}" for name, v in zip(self._parameters, shown, strict=False)
        )
        return f"{self.solution.__name__.strip('_')}({arguments})"
