"""Count the transitions in observed sequences."""

from collections.abc import Hashable, Iterable, Mapping, Set
from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mclib.inputs.labels import (
    MAX_STATES,
    States,
    as_states,
    is_hashable,
    is_missing,
    named,
    unknown_state,
)
from mclib.inputs.numbers import brief

_GAP = -1


def count_transitions(
    observed: Any, labels: Iterable[Hashable] | None
) -> tuple[NDArray[np.intp], States]:
    """Return how often each state was followed by each other, and the states."""
    values = _joined(observed)
    seen = [value for value in dict.fromkeys(values) if not is_missing(value)]
    states = _natural_states(seen) if labels is None else as_states(labels)
    position = {state: i for i, state in enumerate(states) if state is not None}
    for value in seen:
        if value not in position:
            raise unknown_state(value, states)

    path = np.array([position.get(value, _GAP) for value in values], dtype=np.intp)
    unbroken = (path[:-1] != _GAP) & (path[1:] != _GAP)
    if not unbroken.any():
        raise ValueError(
            "There are no transitions to count: fit needs a sequence with at least two "
            "observations in a row."
        )
    k = len(states)
    counts = np.bincount((path[:-1] * k + path[1:])[unbroken], minlength=k * k).reshape(k, k)
    if never_left := [states[i] for i in np.flatnonzero(counts.sum(axis=1) == 0)]:
        # ["SSRS", "RRS"] has been read as two observations, and was probably not meant to be.
        packed = len(seen) == len(values) and isinstance(seen[0], str | tuple)
        hint = " If each item is a whole sequence, write each as list(item)." if packed else ""
        raise ValueError(
            f"The data never show what follows {named(never_left)}: a state that is never left "
            "has no row to estimate. Add data or leave it out; if the chain stays there for good, "
            f"repeat it at the end of a sequence.{hint}"
        )
    return counts, states


def _joined(observed: Any) -> list[Any]:
    """Return one list of observations, with a gap between sequences. A tuple in it is a label."""
    items = _as_list(observed)
    if is_hashable(tuple(items)):
        return items
    values = []
    for item in items:
        if is_hashable(item) and not isinstance(item, tuple | str):
            raise ValueError(
                f"fit takes one sequence or a list of sequences, but found {brief(item)} "
                "on its own among sequences."
            )
        values += [*_as_list(item), None]
    if not is_hashable(tuple(values)):
        raise ValueError("The lists are nested too deeply. Write a state with parts as a tuple.")
    return values


def _as_list(sequence: Any) -> list[Any]:
    if isinstance(sequence, Mapping | Set) or not isinstance(sequence, Iterable):
        raise ValueError(f"fit needs a list of states in the order seen, not {brief(sequence)}.")
    if hasattr(sequence, "columns"):
        raise ValueError(
            "fit cannot tell which way to read a DataFrame. Pass one column, table['name'], "
            "or table.to_numpy() if each row is a sequence."
        )
    if isinstance(sequence, str) and any(c.isspace() or c == "," for c in sequence):
        raise ValueError(
            "Text is read one letter per state, as in 'SSRS', but this has spaces or commas. "
            "Split it into a list first, with text.split() or text.split(',')."
        )
    return list(sequence.tolist() if hasattr(sequence, "tolist") else sequence)


def _natural_states(seen: list[Any]) -> States:
    """Sort the observed values where they can be sorted; otherwise keep the order first seen."""
    if len(seen) > MAX_STATES:
        raise ValueError(
            f"The data take {len(seen):,} different values, and a chain can have at most "
            f"{MAX_STATES:,} states. Group measurements into a few ranges first."
        )
    # One NaN turns a whole column of integers into floats.
    if all(isinstance(value, float) and value.is_integer() for value in seen):
        seen = [int(value) for value in seen]
    with suppress(TypeError):
        seen = sorted(seen)
    return as_states(seen)
