"""The names of a chain's states.

One rule holds wherever a name is given: names that read the same are the same state. Spaces
around text do not count, and 1, 1.0 and "1" are one name, as they are in a CSV file.
"""

import re
import unicodedata
from collections.abc import Hashable, Iterable, Sequence
from functools import lru_cache
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from mclib._inputs.numbers import brief

States: TypeAlias = tuple[Hashable, ...]

MAX_STATES = 5_000  # Q is held in full: 200 MB at this size

_INVISIBLE = re.compile("[\u200b\ufeff]")  # come with text copied from web pages and files
_NUMBER = re.compile(r"[+-]?(0|[1-9][0-9]*)(\.[0-9]+)?")  # not 007, which is a code
_MISSING = {"", "nan", "NaN", "NaT", "<NA>", "N/A", "n/a", "#N/A"}
_PERHAPS_MISSING = {"na", "none", "null", "missing", "?", "-", "--", "–", "—"}


def plain(label: Any) -> Any:
    """Return a label as an ordinary Python value, and text without spaces around it."""
    if isinstance(label, np.number | np.bool_):
        return label.item()
    return _INVISIBLE.sub("", label).strip() if isinstance(label, str) else label


def canonical(label: Any) -> Any:
    """Return what two labels share exactly when they name the same state."""
    if isinstance(label, bool | np.bool_):
        return str(label)  # or True would be the state 1
    if not isinstance(label, str):
        return label
    text = unicodedata.normalize("NFC", " ".join(plain(label).split()))
    if str(number := numeric(text)) == text.replace("−", "-").removeprefix("+"):  # "3.10" is not
        text = number
    return {"true": "True", "false": "False"}.get(str(text).lower(), text)


def numeric(label: Any) -> Any:
    """Return the number that a label spells, or else the label."""
    if isinstance(label, str) and (number := _NUMBER.fullmatch(plain(label).replace("−", "-"))):
        return float(number[0]) if number[2] else int(number[0])
    return label


def is_missing(value: object) -> bool:
    """Recognise None, NaN, pandas' NA and NaT, and the text that they are saved as."""
    if isinstance(value, str):
        return plain(value) in _MISSING
    try:
        return value is None or bool(value != value)
    except TypeError:  # pandas' NA is neither equal nor unequal to itself
        return True


def as_states(labels: Iterable[Hashable]) -> States:
    """Return the labels as a tuple of plain values, no two of which read the same."""
    if isinstance(labels, set | frozenset):
        raise ValueError("states must be in the order of the rows, so use a list and not a set.")
    if not isinstance(labels, Iterable):
        raise ValueError(f"states must be a list of names, not {brief(labels)}.")
    labels = list(labels)
    check_size(len(labels))
    earlier: dict[Hashable, Hashable] = {}
    for label in labels:
        if not is_hashable(label) or is_missing(label):
            raise ValueError(f"{brief(label)} cannot name a state. Use a word, number or tuple.")
        readings = (canonical(label), str(label))
        if twins := [earlier[reading] for reading in readings if reading in earlier]:
            raise ValueError(
                f"The state {brief(label)} is a duplicate of {brief(twins[0])}. "
                "Name each state once, with a name that reads differently from the others."
            )
        earlier.update(dict.fromkeys(readings, label))
    return tuple(map(plain, labels))


def check_spelling(states: States) -> None:
    """Question names that came from data and may be slips. Listing them in `states` settles it."""
    words = [state for state in states if isinstance(state, str)]
    earlier: dict[Any, str] = {}
    for word in words:
        folded = numeric(unicodedata.normalize("NFKC", word).casefold().strip(".,;'\"") or word)
        if (twin := earlier.setdefault(folded, word)) != word:
            raise ValueError(
                f"{twin!r} and {word!r} differ only in how they are written. If they are one "
                "state, spell it one way. If they are two, list every state in states=[...]."
            )
        if folded in _PERHAPS_MISSING and not (word == "-" and "+" in words):
            raise ValueError(
                f"{word!r} may stand for a missing value. If it does, write None for it in the "
                "data. If it is a state, list every state in states=[...]."
            )


def position(state: object, states: States) -> int:
    """Return where the state that a user named is in `states`, or raise a ValueError."""
    return positions([state], states)[0]


def positions(names: Iterable[object], states: States) -> list[int]:
    """Return the position of each named state."""
    index, found = _index(*states), []
    for name in names:
        if not is_hashable(name) or (i := index.get(canonical(name))) is None:
            raise unknown_state(name, states)
        found.append(i)
    return found


def is_state(name: object, states: States) -> bool:
    return is_hashable(name) and canonical(name) in _index(*states)


@lru_cache(maxsize=16, typed=True)
def _index(*states: Hashable) -> dict[Hashable, int]:
    return {canonical(state): i for i, state in enumerate(states)}


def check_size(k: int) -> None:
    if k > MAX_STATES:
        raise ValueError(f"A chain can have at most {MAX_STATES:,} states, not {k:,}.")


def is_hashable(value: object) -> bool:
    try:
        hash(value)
    except TypeError:
        return False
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
    words = f"{brief(state)} is not a state. The states are {named(states)}."
    if isinstance(state, bool | np.bool_):
        words += " To pick states by a condition, pass np.array(chain.states)[condition]"
    return ValueError(words)
