"""An answer as people give it, turned into an array."""

import re
from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mclib.estimates import Estimate
from mclib.inputs.numbers import read_number
from mclib.inputs.tables import read_table
from mclib.markov import MarkovChain

Floats = NDArray[np.float64]


class LabelError(ValueError):
    pass


def read_answer(answer: Any, exact: Floats, labels: Sequence[str], is_error: bool) -> Floats:
    """`exact` says what shape to expect. `labels` name its entries, or its rows and columns."""
    if isinstance(answer, Estimate) and exact.shape == (2,):
        answer = answer.interval
    elif isinstance(answer, str) and exact.ndim:
        comma = "," if re.search("[./]", answer) else ""  # otherwise it may be a decimal comma
        parts = [part.strip(",") for part in re.split(rf"[][();\s{comma}]+", answer)]
        parts = [part for part in parts if part]
        answer = np.reshape(parts, exact.shape if len(parts) == exact.size else -1)
    elif isinstance(answer, tuple) and not exact.ndim and all(type(n) is int for n in answer):
        # Python reads 720,000 as (720, 0), and 2,78 as (2, 78).
        thousands = sum(n * 1000**place for place, n in enumerate(reversed(answer)))
        decimal = float(f"{answer[0]}.{''.join(map(str, answer[1:]))}")
        answer = min(thousands, decimal, key=lambda number: abs(number - exact))
    elif isinstance(answer, MarkovChain) or (hasattr(answer, "items") and exact.ndim == 2):
        is_chain = isinstance(answer, MarkovChain)
        Q, states = (answer.Q, answer.states) if is_chain else read_table(answer, None)
        answer = Q[np.ix_(order := _order(states, labels), order)]
    elif hasattr(answer, "items") and np.ndim(answer) < 2:
        keys, values = zip(*answer.items(), strict=True)
        answer = [values[i] for i in _order(keys, labels)]
    entries = np.array(answer, dtype=object).squeeze()
    return np.reshape([_number(entry, is_error) for entry in entries.flat], entries.shape)


def _number(entry: Any, is_error: bool) -> float:
    if isinstance(entry, Estimate):
        return entry.se if is_error else entry.value
    return read_number(entry) if isinstance(entry, str) else float(entry + 0)


def _order(keys: Sequence[Hashable], labels: Sequence[str]) -> list[int]:
    """Where each entry is. A key may be the start of its label; numbers go in their own order."""
    if not all(isinstance(key, str) for key in keys):
        return np.argsort(np.array(keys)).tolist()  # type: ignore[no-any-return]
    texts = [str(key).strip().lower() for key in keys]
    order = [i for label in labels for i, key in enumerate(texts) if label.lower().startswith(key)]
    if labels and sorted(order) != list(range(len(keys))):
        raise LabelError(f"I expected the labels {', '.join(labels)}, or a plain list.")
    return order or list(range(len(keys)))
