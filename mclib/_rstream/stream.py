"""The uniforms that follow R's `set.seed`, and the normals that R makes from them."""

from random import Random

import numpy as np
import scipy

from mclib._typing import Floats

_INSTEAD_OF_ZERO = 0.5 / (2**32 - 1)  # R's uniforms stay strictly between 0 and 1


class Stream:
    """One sequence of uniforms, read singly or in bulk. Python's twister is the same as R's."""

    def __init__(self, seed: int) -> None:
        # R fills the Mersenne Twister's 624 words from a congruential generator, skipping 51.
        words = [seed := (69069 * seed + 1) % 2**32 for _ in range(51 + 624)]
        self._twister = Random(0)
        self._twister.setstate((3, (*words[51:], 624), None))

    def uniform(self) -> float:
        return self._twister.getrandbits(32) / 2.0**32 or _INSTEAD_OF_ZERO

    def uniforms(self, count: int) -> Floats:
        values: Floats = np.frombuffer(self._twister.randbytes(4 * count), "<u4") / 2**32
        return np.maximum(values, _INSTEAD_OF_ZERO, out=values)

    def normal(self) -> float:
        """Invert the normal CDF at two uniforms joined: 32 bits alone would cut the tails short."""
        return float(scipy.special.ndtri((int(2**27 * self.uniform()) + self.uniform()) / 2**27))

    def normals(self, count: int) -> Floats:
        pairs = self.uniforms(2 * count)
        return scipy.special.ndtri((np.floor(2**27 * pairs[::2]) + pairs[1::2]) / 2**27)
