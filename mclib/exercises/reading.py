"""An answer as people give it, turned into an array."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np

from mclib._inputs.numbers import read_number
from mclib._inputs.tables import read_table
from mclib._text import counted
from mclib._typing import Floats
from mclib.estimates import Estimate
from mclib.markov import MarkovChain


class UnreadableError(Exception):
    """Its message is for the learner."""


def read_answer(
    answer: Any, exact: Floats, labels: Sequence[str] = (), is_error: bool = False
) -> Floats:
    """`exact` says what shape to expect. `labels` name its entries, or its rows and columns."""
    try:
        entries = np.array(_unpack(answer, exact, labels), dtype=object).squeeze()
        return np.reshape([_number(entry, is_error) for entry in entries.flat], entries.shape)
    except (ValueError, TypeError, ArithmeticError) as error:
        if callable(answer):
            raise UnreadableError("That is a function. Call it, as in x.mean().") from error
        expected = shape_in_words(exact)
        raise UnreadableError(f"I could not read that. I expected {expected}.") from error


def shape_in_words(values: Floats) -> str:
    if values.ndim < 2:
        return f"a list of {counted(values.size, 'number')}" if values.ndim else "one number"
    return f"a {' by '.join(map(str, values.shape))} matrix"


def _unpack(answer: Any, exact: Floats, labels: Sequence[str]) -> Any:
    if isinstance(answer, Estimate) and exact.shape == (2,):
        return answer.interval
    if isinstance(answer, str):
        answer = re.sub(r" [a-z]+\b", "", answer)  # "24 minutes", "0.14 to 0.17"
        if not exact.ndim:
            return re.sub(r"(?<=\d) (?=\d{3}\b)", "", answer)  # "720 000"
        comma = "," if re.search("[./]", answer) else ""  # otherwise it may be a decimal comma
        parts = [part.strip(",") for part in re.split(rf"[][();\s{comma}]+", answer)]
        parts = [part for part in parts if part]
        return np.reshape(parts, exact.shape if len(parts) == exact.size else -1)
    if isinstance(answer, tuple) and not exact.ndim and all(type(n) is int for n in answer):
        # Python reads 720,000 as (720, 0), and 2,78 as (2, 78).
        thousands = sum(n * 1000**place for place, n in enumerate(reversed(answer)))
        decimal = float(f"{answer[0]}.{''.join(map(str, answer[1:]))}")
        return min(thousands, decimal, key=lambda number: abs(number - exact))
    if isinstance(answer, MarkovChain) or (hasattr(answer, "items") and exact.ndim == 2):
        is_chain = isinstance(answer, MarkovChain)
        Q, states = (answer.Q, answer.states) if is_chain else read_table(answer, None)
        return Q[np.ix_(order := _order(states, labels), order)]
    return by_label(answer, labels)


def by_label(answer: Any, labels: Sequence[Any]) -> Any:
    """Put the values of a dict or Series in order. A numbered state that is left out has 0."""
    if not hasattr(answer, "items") or np.ndim(answer) > 1:
        return answer
    values = dict(answer.items())
    if isinstance(labels, range) and values.keys() <= set(labels):
        return [values.get(state, 0) for state in labels]
    return [list(values.values())[i] for i in _order(list(values), labels)]


def _number(entry: Any, is_error: bool) -> float:
    if isinstance(entry, Estimate):
        return entry.se if is_error else entry.value
    return read_number(entry) if isinstance(entry, str) else float(entry + 0)


def _order(names: Sequence[Any], labels: Sequence[Any]) -> list[int]:
    """Where each label's entry is. A name may be the start of its label; numbers are sorted.

    Names that match no label fill the places that are left, in their own order.
    """
    if not all(isinstance(name, str) for name in names):
        return sorted(range(len(names)), key=names.__getitem__)
    left = {i: name.strip().lower() for i, name in enumerate(names)}
    matches = []
    for label in map(str, labels):
        fitting = [i for i, name in left.items() if label.lower().startswith(name)]
        matches.append(max(fitting, key=lambda i: len(left[i]), default=-1))
        left.pop(matches[-1], None)
    rest = list(left)
    return [i if i >= 0 else rest.pop(0) for i in matches if i >= 0 or rest] + rest
