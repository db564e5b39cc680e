"""The shape of a sample. `einsum` adds up powers without making an array of them."""

import math
from typing import TypeAlias

import numpy as np

from mclib._typing import Floats, Mask

Series: TypeAlias = Floats | Mask


def is_constant(series: Series) -> bool:
    return bool(series.flat[0] == series.flat[-1] and series.min() == series.max())


def variance_of(series: Series) -> float:
    """That of events needs no copy of them as floats."""
    share = series.mean()
    return float(share * (1 - share) if series.dtype == bool else series.var())


def standardised(x: Series) -> Floats:
    """Return (x - mean) / sd."""
    z: Floats = x - x.mean()
    z /= math.sqrt(np.einsum("i,i", z.ravel(), z.ravel()) / z.size)
    return z


def skewness(x: Floats, mean: float, sd: float) -> float:
    z = (x - mean).ravel("K")
    z *= 1 / (sd or 1)
    return float(np.einsum("i,i,i", z, z, z)) / z.size


def sorted_quantile(ordered: Floats, q: float) -> float:
    """Go a share q along sorted draws, interpolating between two of them as NumPy and R do."""
    rank, fraction = divmod(q * (ordered.size - 1), 1)
    neighbours = ordered[int(rank) : int(rank) + 2]
    return float(neighbours[0] + fraction * (neighbours[-1] - neighbours[0]))
