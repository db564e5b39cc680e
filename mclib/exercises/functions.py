"""Judging a learner's function, by running it beside a right one and some wrong ones."""

import inspect
from collections.abc import Callable, Hashable, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from mclib._inputs.numbers import brief
from mclib._typing import Floats
from mclib.exercises.comparing import compare, varies
from mclib.exercises.feedback import Feedback
from mclib.exercises.judge import diagnosis, written
from mclib.exercises.reading import by_label, shape_in_words
from mclib.exercises.running import brief_printing, own_line, wrong_form

_REPEATS = 20  # calls that must come out the same from the same seed

_OTHER_GENERATOR = (
    "It gives different results from the same inputs and the same seed. Take every draw from the "
    "rng that is passed, and not from np.random, random or a new generator; give SciPy "
    "random_state=rng. Keep nothing from one call to the next."
)

Case = tuple[Any, ...]
Measures = Mapping[str, Callable[[Any], ArrayLike]]


class _NotWrittenError(Exception):
    """The function still returns the three dots."""


class _Run(NamedTuple):
    results: list[Floats]  # one for each call
    fault: str = ""  # why there are none
    has_drawn: bool = False


@dataclass(frozen=True)
class Function:
    """A function for the learner to write.

    Attributes:
        solution: A right one. If its last parameter is `rng`, each call is given a generator.
        cases: The other arguments, for each input to try.
        lesson: What to say after a right answer.
        mistakes: Wrong functions, each with what to say about it.
        measures: The numbers to compare, by name, each computed from one call's result. A
            function of a case may give them.
        calls: How often to call a random function on each input. Averages are compared.
        exact: From a case, the exact means of any measures, which a reply may then quote.
        rule: From a case and a row for each call's result, what is impossible in them, or "".
        labels: Names for the result's entries, by which a dict or Series is read.
    """

    solution: Callable[..., Any]
    cases: Sequence[Case]
    lesson: str
    mistakes: Sequence[tuple[Callable[..., Any], str]] = ()
    measures: Measures | Callable[..., Measures] = field(
        default_factory=lambda: {"result": lambda result: result}
    )
    calls: int = 200
    exact: Callable[..., Mapping[str, ArrayLike]] = lambda *_: {}
    rule: Callable[..., str] = lambda *_: ""
    labels: Sequence[Hashable] = ()

    def judge(self, answer: object) -> Feedback:
        if not callable(answer):
            return Feedback("not yet", "Pass the function itself: its name, with no ( ) after it.")
        try:
            with brief_printing(), np.errstate(all="ignore"):
                fault = self._fault(answer)
        except _NotWrittenError:
            return Feedback.untried()
        except KeyboardInterrupt as interrupt:
            if not (where := own_line(interrupt, answer)):
                raise
            fault = f"It was stopped{where}. Does the loop there ever end?"
        if fault:
            return Feedback("not yet", fault)
        return Feedback("right", f"It passed on {len(self.cases)} inputs. {self.lesson}")

    @property
    def parameters(self) -> list[str]:
        return list(inspect.signature(self.solution).parameters)

    def _fault(self, answer: Any) -> str:
        # This comes first, because chance would decide all that follows.
        for case in self.cases if "rng" in self.parameters else ():
            first, again = (self._run(answer, case, 1, _REPEATS).results for _ in range(2))
            if [x.tobytes() for x in first] != [x.tobytes() for x in again]:
                return _OTHER_GENERATOR
        found = [self._run(answer, case, 1, self.calls) for case in self.cases]
        for i, (case, run) in enumerate(zip(self.cases, found, strict=True)):
            right = self._run(self.solution, case, 2, self.calls)
            if difference := self._difference(run, right, case):
                cause = wrong_form(answer, self.parameters) or self._slip(found)
                if i and run.fault and not cause:
                    cause = "It passed on an earlier input. Does it assume that input's size?"
                return f"{cause} {difference} The call was {self.call_in_words(case)}.".strip()
        return ""

    def _run(self, function: Any, case: Case, seed: int, calls: int) -> _Run:
        rng, results = np.random.default_rng(seed), []
        is_random, unused = "rng" in self.parameters, rng.bit_generator.state
        right = self.solution(*deepcopy(case), *([np.random.default_rng(0)] if is_random else []))
        labels = list(right) if isinstance(right, Mapping) else self.labels[: np.size(right)]
        right = np.asarray(by_label(right, labels))
        wanted = shape_in_words(right.squeeze())
        for _ in range(calls if is_random else 1):
            try:
                result = function(*deepcopy(case), *([rng] if is_random else []))
            except Exception as error:
                words = f"{type(error).__name__}: {str(error).rstrip('.')}"
                return _Run([], f"It stopped{own_line(error, function)} with {words}.")
            if result is ...:
                raise _NotWrittenError
            if result is None:
                return _Run([], f"It returned nothing. End it with a line that returns {wanted}.")
            try:
                x = np.array(by_label(result, labels), dtype=float)
            except (TypeError, ValueError, ArithmeticError):
                return _Run([], f"It returned {brief(result)}, but should return {wanted}.")
            results.append(
                x.reshape(right.shape) if x.squeeze().shape == right.squeeze().shape else x
            )
        return _Run(results, has_drawn=rng.bit_generator.state != unused)

    def _difference(self, found: _Run, right: _Run, case: Case) -> str:
        """Say how a run differs from the right function's, or nothing if chance explains it."""
        if found.fault:
            return found.fault
        if len({x.shape for x in right.results}) == 1:
            if odd := [x for x in found.results if x.shape != right.results[0].shape]:
                given, wanted = map(shape_in_words, [odd[0], right.results[0]])
                return f"It returned {given}, but should return {wanted}."
            results, expected = np.array(found.results), np.array(right.results)
            if impossible := self.rule(results, *case):
                return impossible
            if varies(expected) and not varies(results):
                return "The result is the same on every call, but should be random."
            if len(expected) > 1 and not varies(expected):  # chance plays no part in this case
                odd = [x for x in results if not np.allclose(x, expected[0], rtol=0.005)]
                if odd and self._measured_difference(found, right, case, {}):
                    return (
                        f"It returned {written(odd[0])}, but should return {written(expected[0])}."
                    )
        return self._measured_difference(found, right, case, self.exact(*case))

    def _measured_difference(self, found: _Run, other: _Run, case: Case, exact: Any) -> str:
        measures = self.measures(*case) if callable(self.measures) else self.measures
        for name, measure in measures.items():
            try:
                given, expected = (
                    np.array(
                        [np.squeeze(measure(np.atleast_1d(x))) for x in run.results], dtype=float
                    )
                    for run in (found, other)
                )
            except (IndexError, ValueError):
                return f"The {name} cannot be found from {shape_in_words(found.results[0])}."
            if fault := compare(given, expected, exact.get(name)):
                return f"The {name} {fault}"
        return ""

    def _slip(self, found: list[_Run]) -> str:
        """Name the mistakes that behave like the learner's function on every input."""

        def behaves_like(wrong: Any, case: Case, run: _Run) -> bool:
            other = self._run(wrong, case, 2, self.calls)
            if run.fault or other.fault:
                return run.fault.rpartition(" with ")[2] == other.fault.rpartition(" with ")[2]
            sizes = (np.array([x.size for x in r.results], dtype=float) for r in (run, other))
            return not (compare(*sizes) or self._measured_difference(run, other, case, {}))

        if "rng" in self.parameters and not any(run.fault or run.has_drawn for run in found):
            return "It never draws from the rng that is passed."
        pairs = list(zip(self.cases, found, strict=True))
        return diagnosis(
            [why for wrong, why in self.mistakes if all(behaves_like(wrong, *p) for p in pairs)]
        )

    def call_in_words(self, case: Case) -> str:
        arguments = (f"{name}={_shown(v)}" for name, v in zip(self.parameters, case, strict=False))
        return f"{self.solution.__name__.strip('_')}({', '.join(arguments)})"


def _shown(argument: Any) -> str:
    if isinstance(argument, np.ndarray | list) and np.asarray(argument).dtype.kind in "biuf":
        values = np.asarray(argument)
        return written(values) if values.size <= 9 else f"<{shape_in_words(values)}>"
    return getattr(argument, "__name__", None) or brief(argument)
