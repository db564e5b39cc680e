"""The names of a chain's states."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from mclib.inputs.numbers import brief

States: TypeAlias = tuple[Hashable, ...]

MAX_STATES = 5_000  # Q is held in full: 200 MB at this size


def as_states(labels: Iterable[Hashable]) -> States:
    """Return the labels as a tuple of distinct, plain Python values."""
    if isinstance(labels, set | frozenset):
        raise ValueError("states must be in the order of the rows, so use a list and not a set.")
    if not isinstance(labels, Iterable):
        raise ValueError(f"states must be a list of names, not {brief(labels)}.")
    states = tuple(
        label.item() if isinstance(label, np.number | np.bool_ | np.str_) else label
        for label in labels
    )
    check_size(len(states))
    for state in states:
        if not is_hashable(state) or (state is not None and is_missing(state)):
            raise ValueError(f"{brief(state)} cannot name a state. Use text, a number or a tuple.")
    for state, count in Counter(states).items():
        if count > 1:
            raise ValueError(
                f"The state {state!r} is a duplicate: it is listed {count} times. "
                "Give each state its own name."
            )
    return states


def check_size(k: int) -> None:
    if k > MAX_STATES:
        raise ValueError(f"A chain can have at most {MAX_STATES:,} states, not {k:,}.")


def is_hashable(value: object) -> bool:
    try:
        hash(value)
    except TypeError:
        return False
    return True


def is_missing(value: object) -> bool:
    """Recognise None, NaN and pandas' NA and NaT, without importing pandas."""
    try:
        return value is None or bool(value != value)
    except TypeError:  # pandas' NA is neither equal nor unequal to itself
        return True


def label_array(states: States) -> NDArray[Any]:
    """Return numbers or text as an ordinary array, and anything NumPy would alter as objects."""
    if {type(state) for state in states} in ({int}, {float}, {bool}, {str}):
        array = np.array(states)
        if tuple(array.tolist()) == states:
            return array
    return np.fromiter(states, dtype=object, count=len(states))


def listing(items: Sequence[str], limit: int = 8) -> str:
    """Join items for a message, leaving out the middle of a long list."""
    return ", ".join(items if len(items) <= limit else [*items[: limit - 2], "...", items[-1]])


def named(states: Iterable[Hashable]) -> str:
    return listing([repr(state) for state in states])


def unknown_state(state: object, states: States) -> ValueError:
    return ValueError(f"{brief(state)} is not a state. The states are {named(states)}.")
