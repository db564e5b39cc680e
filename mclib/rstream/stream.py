"""The uniforms that follow R's `set.seed`, and the normals that R makes from them."""

from array import array

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

_BLOCK = 4096  # uniforms drawn ahead, since a call to NumPy costs as much as hundreds of them
_INSTEAD_OF_ZERO = 0.5 / (2**32 - 1)  # R's uniforms stay strictly between 0 and 1


class Stream:
    """One sequence of uniforms, read singly or in bulk, in any order."""

    def __init__(self, seed: int) -> None:
        self._twister = _seeded_twister(seed)
        self._uniforms = array("d")
        self._normals = array("d")  # the normal that would start at each position, once needed
        self._position = 0

    def uniform(self) -> float:
        position = self._position
        try:
            value = self._uniforms[position]
        except IndexError:
            self._read_ahead()
            return self.uniform()
        self._position = position + 1
        return value

    def normal(self) -> float:
        position = self._position
        try:
            value = self._normals[position]
        except IndexError:
            self._read_ahead()
            ahead = np.asarray(self._uniforms)
            self._normals = array("d", _normals_from(ahead[:-1], ahead[1:]).tobytes())
            return self.normal()
        self._position = position + 2
        return value

    def uniforms(self, count: int) -> Floats:
        ahead = np.asarray(self._uniforms[self._position : self._position + count])
        self._position += ahead.size
        if ahead.size == count:
            return ahead
        fresh = self._twister.random_raw(count - ahead.size) / 2**32
        np.maximum(fresh, _INSTEAD_OF_ZERO, out=fresh)
        return np.concatenate([ahead, fresh]) if ahead.size else fresh

    def normals(self, count: int) -> Floats:
        pairs = self.uniforms(2 * count)
        return _normals_from(pairs[::2], pairs[1::2])

    def _read_ahead(self) -> None:
        self._uniforms = array("d", self.uniforms(_BLOCK).tobytes())
        self._normals = array("d")
        self._position = 0


def _seeded_twister(seed: int) -> np.random.MT19937:
    """R fills the Mersenne Twister's 624 words from a congruential generator, skipping 51."""
    words = [seed := (69069 * seed + 1) % 2**32 for _ in range(51 + 624)]
    twister = np.random.MT19937(0)
    twister.state = {
        "bit_generator": "MT19937",
        "state": {"key": np.array(words[51:], dtype=np.uint32), "pos": 624},
    }
    return twister


def _normals_from(coarse: Floats, fine: Floats) -> Floats:
    """Invert the normal CDF at two uniforms joined: 32 bits alone would cut the tails short."""
    from scipy.special import ndtri  # slow to import, and many notebooks never need it

    return ndtri((np.floor(2**27 * coarse) + fine) / 2**27)
