"""Checks on the arguments that several modules share."""

import math
import re
import reprlib
from collections.abc import Sequence
from contextlib import suppress
from decimal import Decimal
from numbers import Real
from typing import Any, TypeGuard

import numpy as np

from mclib._typing import Floats

# 800 MB of 8-byte numbers, which a 2 GB Binder kernel survives.
MAX_STEPS = 100_000_000


def brief(value: object) -> str:
    """Show a value in a message: short, and without NumPy's `np.float64(...)` wrapping."""
    return reprlib.repr(value.item() if isinstance(value, np.generic) else value)


def whole_number(value: object, name: str, minimum: int = 0, maximum: int | None = None) -> int:
    """Return `value` as an int. Whole floats pass, since R users write 1e4 for a count."""
    if not _is_finite(value) or value % 1 != 0:
        raise ValueError(f"{name} must be a whole number, not {brief(value)}.")
    number = int(value)
    if number < minimum:
        raise ValueError(f"{name} must be at least {minimum:,}, not {number:,}.")
    if maximum is not None and number > maximum:
        raise ValueError(f"{name} must be at most {maximum:,}, not {number:,}.")
    return number


def finite_number(value: object, name: str) -> float:
    """Return `value` as a float, refusing text, NaN and infinity."""
    if not _is_finite(value):
        raise ValueError(f"{name} must be a finite number, not {brief(value)}.")
    return float(value)


def read_number(text: str) -> float:
    """Read a typed number such as 0.25, 0,25, 1/4, 25% or 720,000. ValueError if it is none."""
    number = text.strip().replace("−", "-")
    has_thousands = re.fullmatch(r"-?[1-9]\d{0,2}(,\d{3})+(\.\d*)?", number)
    number = number.replace(",", "" if has_thousands else ".")
    top, slash, bottom = number.removesuffix("%").partition("/")
    divisor = (float(bottom) if slash else 1) * (100 if number.endswith("%") else 1)
    if divisor == 0:
        raise ValueError(f"{text!r} divides by zero.")
    return float(top) / divisor


def is_number(value: object) -> bool:
    """Say whether an entry of a list is a real number. True and False count, as 1 and 0."""
    return isinstance(value, Real | Decimal | np.bool_)


def as_amounts(entries: Any, names: Sequence[object], place: str) -> Floats:
    """Return probabilities or counts as new floats. A wrong one is called `place` and its name."""
    if type(entries) is np.ndarray and entries.ndim == 1 and entries.dtype.kind in "biuf":
        amounts = entries.astype(np.float64)
    else:
        amounts = np.array([as_float(entry) for entry in entries], dtype=np.float64)
    # 1 - 0.9 - 0.1 is slightly negative in floating point.
    if (fine := (amounts > -1e-15) & (amounts < np.inf)).all():
        return np.where(amounts > 0, amounts, 0.0)
    i = int(fine.argmin())
    if not np.isnan(amounts[i]):
        cause = "negative" if amounts[i] < 0 else "infinite"
    elif isinstance(entries[i], str):
        cause = "not a clear number. Write it as in 0.25 or 1250"
    else:
        cause = "not a number. If an empty cell means 0, write 0 or use pandas' fillna(0)"
    raise ValueError(f"{place} {brief(names[i])} is {brief(entries[i])}, which is {cause}.")


def as_float(entry: Any) -> float:
    """NaN for what is no number, and for "1,250", which is 1.25 in much of the world."""
    if isinstance(entry, str) and not re.fullmatch(r"[1-9]\d{0,2},\d{3}\s*%?", entry.strip()):
        with suppress(ValueError):
            return read_number(entry)
    return float(entry) if isinstance(entry, float) or is_number(entry) else math.nan


def _is_finite(value: Any) -> TypeGuard[float]:
    is_real = isinstance(value, Real) and not isinstance(value, bool)
    return is_real and -math.inf < value < math.inf  # math.isfinite fails on huge integers
