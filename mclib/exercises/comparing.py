"""Comparing what two functions gave over many calls, allowing for chance and for rounding."""

from typing import Any

import numpy as np

from mclib._typing import Floats
from mclib.exercises.judge import rounding, written
from mclib.exercises.reading import shape_in_words

_ALLOWED_ERRORS = 4.5  # wider than for one number, since a function faces dozens of comparisons
_ALLOWED_SPREAD = 2  # times the right function's, from call to call


def compare(given: Floats, expected: Floats, exact: Any = None) -> str:
    """Say how one measure's values, a row for each call, differ in size, mean or spread."""
    mean, spread = given.mean(axis=0), expected.std(axis=0)
    target = expected.mean(axis=0) if exact is None else np.asarray(exact, dtype=float)
    if given.shape != expected.shape:
        return f"is {shape_in_words(mean)}, but should be {shape_in_words(target)}."
    margin = np.minimum(0.00051, 0.005 * np.abs(target)) + 1e-12  # up to three decimals
    margin += _ALLOWED_ERRORS * spread * np.sqrt(2 / len(given))
    if len(given) == 1 and np.isfinite([mean, target]).all():
        margin = np.maximum(margin, np.where(target % 1, rounding(mean, target, least=3), 0))
    is_off = ~np.isclose(mean, target, rtol=0, atol=np.nan_to_num(margin), equal_nan=True)
    if is_off.any():
        first, part = tuple(np.argwhere(is_off)[0]), ""
        if mean.size > 6:
            mean, target, part = mean[first], target[first], f"at index {list(map(int, first))} "
        over = f" on average over {len(given):,} calls" if varies(given) else ""
        found = f"{part}is {written(mean)}{over}"
        if exact is not None or not varies(expected):
            return f"{found}, but should be {written(target)}."
        if mean.ndim:  # the target too is only an estimate, so it is not quoted
            return f"{found}, which is too far from what it should be."
        return f"{found}, which is too {'high' if mean > target else 'low'}."
    is_random = spread > 1e-9 * np.abs(expected).max(initial=0)
    ratio = given.std(axis=0)[is_random] / spread[is_random]
    if (ratio > _ALLOWED_SPREAD).any():
        return "varies too much from call to call."
    return "varies too little from call to call." if (ratio < 1 / _ALLOWED_SPREAD).any() else ""


def varies(values: Floats) -> bool:
    return bool((np.ptp(values, axis=0) > 0).any())
