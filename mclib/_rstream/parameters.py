"""Checks on the samplers' arguments, made before any uniform is used."""

import sys
from math import prod, ulp
from typing import NamedTuple, NoReturn, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from mclib._inputs.numbers import brief, whole_number
from mclib._typing import Floats

Size: TypeAlias = float | tuple[float, ...] | None
Parameter: TypeAlias = float | Floats

MAX_DRAWS = 10**7  # in one call: several seconds, and a few hundred MB at most


class Domain(NamedTuple):
    """The values that a parameter may take, both ends included."""

    description: str
    low: float
    high: float = sys.float_info.max
    whole: bool = False


FINITE = Domain("a finite number", -sys.float_info.max)
NONNEGATIVE = Domain("a finite number, 0 or more", 0)
BETA_SHAPE = Domain("a number above 0, up to 1e307", ulp(0), 1e307)
PROBABILITY = Domain("a probability, from 0 to 1", 0, 1)
TRIALS = Domain("a whole number from 0 to 1e15 (np.random.default_rng takes more)", 0, 1e15, True)


def refuse(what: str) -> NoReturn:
    """Turn down a request that NumPy could meet, but not with R's numbers."""
    raise ValueError(f"r_rng cannot {what}. Use np.random.default_rng(seed) for that.")


def checked(value: ArrayLike, name: str, domain: Domain) -> Parameter:
    """Return a single number as a float, and several as an array."""
    description, low, high, whole = domain
    # Loops pass plain numbers, and an array costs more to make than the draw itself.
    if isinstance(value, (float, int)) and low <= value <= high and not (whole and value % 1):
        return float(value)
    values = np.asarray(value)
    if value is None or values.dtype.kind not in "biufO":
        raise ValueError(f"{name} must be {description}, not {brief(value)}.")
    values = values.astype(float, copy=False)
    valid = (low <= values) & (values <= high) & (values == np.floor(values) if whole else True)
    if not valid.all():
        subject = f"Every entry of {name}" if values.ndim else name
        raise ValueError(f"{subject} must be {description}, not {values[~valid][0]}.")
    return values if values.ndim else float(values)


def checked_weights(p: ArrayLike, n: int) -> Floats:
    weights = np.asarray(checked(p, "p", NONNEGATIVE))
    if weights.ndim != 1:
        raise ValueError("p must be a flat list of probabilities, such as one row of a matrix.")
    if weights.size != n:
        raise ValueError(f"p has {weights.size:,} entries, but a has {n:,}. Give one for each.")
    if abs(weights.sum() - 1) > 1e-6:  # float32 weights must pass
        raise ValueError(
            f"p must sum to 1, not {weights.sum()}. R rescales it for you; "
            "in NumPy, pass p / np.sum(p)."
        )
    return weights


def result_shape(size: Size, *parameters: Parameter) -> tuple[int, ...]:
    """NumPy's rule: `size` if given, and otherwise the parameters' shapes broadcast together."""
    shape = np.broadcast(*parameters).shape  # NumPy says so if they do not match
    if size is not None:
        lengths = size if np.iterable(size) and not isinstance(size, str) else [size]
        own, shape = shape, tuple(whole_number(length, "size") for length in lengths)
        pairs = zip(reversed(own), reversed(shape), strict=False)
        if len(own) > len(shape) or any(length not in (1, wanted) for length, wanted in pairs):
            raise ValueError(f"size={size} does not fit parameters of shape {own}. Leave size out.")
    if prod(shape) > MAX_DRAWS:
        refuse(f"make {prod(shape):,} draws in one call: its limit is {MAX_DRAWS:,}")
    return shape
