"""The `rng` argument: whatever `np.random.default_rng` takes, or R's stream."""

from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from mclib._inputs.numbers import brief
from mclib._rstream import RGenerator

Generator: TypeAlias = np.random.Generator | RGenerator
Seed: TypeAlias = float | Sequence[int] | NDArray[np.integer] | np.random.SeedSequence
Randomness: TypeAlias = Generator | np.random.BitGenerator | np.random.RandomState | Seed | None


def as_generator(rng: Randomness) -> Generator:
    """Return `np.random.default_rng(rng)`, but let R's stream and seeds such as 1e4 pass too."""
    if isinstance(rng, RGenerator):
        return rng
    seed: Any = int(rng) if isinstance(rng, float | np.floating) and rng.is_integer() else rng
    try:
        return np.random.default_rng(seed)
    except (TypeError, ValueError):
        raise ValueError(
            "rng must be a seed (a whole number, 0 or more, or a list of them), "
            f"np.random.default_rng(seed) or mclib.r_rng(seed), not {brief(rng)}."
        ) from None
