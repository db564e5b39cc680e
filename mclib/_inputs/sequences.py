"""Count the transitions in observed sequences."""

import re
from collections.abc import Hashable, Iterable, Mapping, Set
from contextlib import suppress
from typing import Any

import numpy as np

from mclib._inputs import labels as names
from mclib._inputs.draws import check_one_run
from mclib._inputs.labels import MAX_STATES, States, as_states, canonical, is_hashable, named
from mclib._inputs.numbers import brief
from mclib._typing import Integers


def count_transitions(observed: Any, labels: Iterable[Hashable] | None) -> tuple[Integers, States]:
    """Return how often each state was followed by each other, and the states."""
    categories: list[Any] = []
    values = _joined(observed, categories)
    distinct = dict.fromkeys(values)
    if " " in distinct and all(len(str(value)) == 1 for value in distinct):
        raise ValueError("Is ' ' a state or a gap? Write '_' for a state, or None for a gap.")
    seen = [value for value in distinct if not names.is_missing(value)]
    ranks = {value: rank for rank, value in enumerate(dict.fromkeys(categories))}
    states = _natural_states(seen, ranks) if labels is None else as_states(labels)
    position = dict(zip(seen, names.positions(seen, states), strict=True))
    path = np.array([position.get(value, -1) for value in values], dtype=np.intp)  # -1 is a gap
    if not (unbroken := (path[:-1] >= 0) & (path[1:] >= 0)).any():
        raise ValueError("There are no transitions to count: fit needs two observations in a row.")
    k = len(states)
    counts = np.bincount((path[:-1] * k + path[1:])[unbroken], minlength=k * k).reshape(k, k)
    if never_left := [states[i] for i in np.flatnonzero(counts.sum(axis=1) == 0)]:
        # ["SSRS", "RRS"] has been read as two observations, and was probably not meant to be.
        packed = len(seen) == len(values) and isinstance(seen[0], str | tuple)
        hint = " If the items are whole sequences, make each a list of states." if packed else ""
        raise ValueError(
            f"The data never show what follows {named(never_left)}: a state that is never left "
            "has no row to estimate. Add data, or remove it from the data and from states. If "
            f"the chain stays there for good, repeat it at the end of a sequence.{hint}"
        )
    return counts, states


def _joined(observed: Any, categories: list[Any]) -> list[Any]:
    """Return one list of observations, with a gap between sequences. A tuple in it is a label."""
    check_one_run(observed, "sequence")
    items = _as_list(observed, categories)
    if is_hashable(tuple(items)):
        return items
    values = [value for item in items for value in (*_as_list(item, categories), None)]
    if not is_hashable(tuple(values)):
        raise ValueError("The lists are nested too deeply. Write a state with parts as a tuple.")
    return values


def _as_list(sequence: Any, categories: list[Any]) -> list[Any]:
    """List the items, and add to `categories` any order that pandas holds for them."""
    if isinstance(sequence, Mapping | Set) or not isinstance(sequence, Iterable):
        raise ValueError(f"fit needs a list of states in the order seen, not {brief(sequence)}.")
    if isinstance(sequence, str):
        return _letters(names.plain(sequence))
    if hasattr(sequence, "ngroups"):  # pandas' groupby
        return [group for _, group in sequence]
    if getattr(sequence, "shape", ())[1:] == (1,):  # a table of one column
        sequence = np.squeeze(sequence, axis=1)  # type: ignore[call-overload]
    if getattr(getattr(sequence, "dtype", None), "ordered", False):
        categories += sequence.dtype.categories.tolist()
    if hasattr(sequence, "columns"):
        raise ValueError(
            f"Which of the columns {named(sequence.columns)} holds the states? Pass one column, "
            "table['state'], or table.groupby('who')['state'] for several sequences. If each "
            "row is a sequence and holds only states, pass table.to_numpy()."
        )
    return list(sequence.tolist() if hasattr(sequence, "tolist") else sequence)


def _letters(text: str) -> list[str]:
    """Read "SSRS" or "++-+". In any other text, some of the characters are not states."""
    if text.isalnum() or re.fullmatch(r"[^\w\s,;|\ufe0f]*", text):
        return list(text)
    cure = "Pass a list, such as ['sun', 'rain']. If this names a file, read the file first."
    for mark in ("_", "-", "/", "→", "->", "", "\n", "\t", "|", ";", ","):  # the last fit wins
        parts = text.split(mark or None)
        if parts[1:] and all(re.fullmatch(r"([\w ]|[-+.]\d)*", part.strip()) for part in parts):
            cure = f"Split it into a list first, with text.split({repr(mark) if mark else ''})."
    raise ValueError(f"Text is read one letter per state, as in 'SSRS', not {brief(text)}. {cure}")


def _natural_states(seen: list[Any], ranks: dict[Any, int]) -> States:
    """Sort the observed values where they can be sorted; otherwise keep the order first seen."""
    # One NaN turns a whole column of integers into floats.
    if all(isinstance(value, float) and value.is_integer() for value in seen):
        seen = [int(value) for value in seen]
    spelling: dict[Hashable, Any] = {}
    for value in seen:
        spelling.setdefault(canonical(value), names.plain(value))
        if len(spelling) > MAX_STATES:
            raise ValueError(
                f"The data take {len(seen):,} different values, and a chain can have at most "
                f"{MAX_STATES:,} states. Group measurements into a few ranges first."
            )
    states = tuple(spelling.values())
    orders: Any = None, names.numeric, ranks.get
    for order in orders:  # the last that fits wins, so that "2" comes before "10"
        with suppress(TypeError):
            states = tuple(sorted(states, key=order))
    names.check_spelling(states)
    return as_states(states)
