"""The `rng` argument: a seed, a NumPy generator or R's stream."""

from typing import TypeAlias

import numpy as np

from mclib.inputs.numbers import brief, whole_number
from mclib.rstream import RGenerator

Generator: TypeAlias = np.random.Generator | RGenerator
Randomness: TypeAlias = Generator | np.random.SeedSequence | int | float | None


def as_generator(rng: Randomness) -> Generator:
    """Return a generator as it is, so that its stream runs on; otherwise start a new one."""
    if isinstance(rng, Generator):
        return rng
    if rng is None or isinstance(rng, np.random.SeedSequence):
        return np.random.default_rng(rng)
    try:
        return np.random.default_rng(whole_number(rng, "rng"))
    except ValueError:
        raise ValueError(
            "rng must be a seed (a whole number, 0 or more), np.random.default_rng(seed) "
            f"or mclib.r_rng(seed), not {brief(rng)}."
        ) from None
