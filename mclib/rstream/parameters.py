"""Checks on the samplers' arguments, made before any uniform is used."""

import reprlib
import sys
from math import prod, ulp
from typing import NamedTuple, NoReturn, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from mclib.inputs.numbers import whole_number
from mclib.rstream.stream import Floats

Size: TypeAlias = float | tuple[float, ...]
Parameter: TypeAlias = float | Floats

MAX_DRAWS = 10**7  # in one call: several seconds, and a few hundred MB at most


class Domain(NamedTuple):
    """The values that a parameter may take, both ends included."""

    description: str
    low: float
    high: float = sys.float_info.max
    whole: bool = False
    refused_above: float = sys.float_info.max  # valid in NumPy, but R's arithmetic gives out


FINITE = Domain("a finite number", -sys.float_info.max)
NONNEGATIVE = Domain("a finite number, 0 or more", 0.0)
BETA_SHAPE = Domain("a finite number above 0", ulp(0), refused_above=1e307)
PROBABILITY = Domain("a probability, from 0 to 1", 0.0, 1.0)
TRIALS = Domain("a whole number, 0 or more", 0.0, whole=True, refused_above=1e15)


def refuse(what: str) -> NoReturn:
    """Turn down a request that NumPy could meet, but not with R's numbers."""
    raise ValueError(f"r_rng cannot {what}. Use np.random.default_rng(seed) for that.")


def checked(value: ArrayLike, name: str, domain: Domain) -> Parameter:
    """Return a single number as a float, and several as an array."""
    description, low, high, whole, limit = domain
    # Loops pass plain numbers, and an array costs more to make than the draw itself.
    if (
        isinstance(value, (float, int))
        and low <= value <= high
        and value <= limit
        and not (whole and value % 1)
    ):
        return float(value)
    try:
        values = np.asarray(value)
        if value is None or values.dtype.kind not in "biufO":
            raise TypeError
        values = values.astype(float, copy=False)
    except (TypeError, ValueError, OverflowError):
        raise ValueError(f"{name} must be {description}, not {reprlib.repr(value)}.") from None
    valid = (low <= values) & (values <= high)
    if whole:
        valid &= values == np.floor(values)
    if not valid.all():
        subject = f"Every entry of {name}" if values.ndim else name
        raise ValueError(f"{subject} must be {description}, not {values[~valid][0]}.")
    if (values > limit).any():
        refuse(f"match R when {name} is above {limit:g}")
    return values if values.ndim else float(values)


def checked_weights(p: ArrayLike) -> Floats:
    weights = np.asarray(checked(p, "p", NONNEGATIVE))
    if weights.ndim != 1:
        raise ValueError("p must be a flat list of probabilities, such as one row of a matrix.")
    with np.errstate(over="ignore"):
        total = weights.sum()
    if not 0 < total < np.inf:
        raise ValueError(f"p must have a finite sum above 0, not {total}.")
    return weights


def result_shape(size: Size | None, *parameters: Parameter) -> tuple[int, ...]:
    """NumPy's rule: `size` if given, and otherwise the parameters' shapes broadcast together."""
    shapes = [values.shape for values in parameters if isinstance(values, np.ndarray)]
    if size is None:
        shape = _broadcast(shapes)
        if shape is None:
            raise ValueError(
                f"Parameters of shapes {shapes[0]} and {shapes[1]} cannot be paired up. "
                "Give them the same length, or make one of them a single number."
            )
    else:
        lengths = size if np.iterable(size) and not isinstance(size, str) else [size]
        shape = tuple(whole_number(length, "size") for length in lengths)
        if shapes and _broadcast([shape, *shapes]) != shape:
            raise ValueError(
                f"size={size} does not fit parameters of shape {' and '.join(map(str, shapes))}. "
                "Leave size out to get one draw for each entry."
            )
    if prod(shape) > MAX_DRAWS:
        refuse(f"make {prod(shape):,} draws in one call: its limit is {MAX_DRAWS:,}")
    return shape


def _broadcast(shapes: list[tuple[int, ...]]) -> tuple[int, ...] | None:
    try:
        return np.broadcast_shapes(*shapes) if shapes else ()
    except ValueError:
        return None
