"""Markov chains on the real line: the random walk and AR(1)."""

import numpy as np
from numpy.typing import NDArray

from mclib.inputs.numbers import MAX_STEPS, finite_number, whole_number
from mclib.inputs.randomness import Randomness, as_generator

_CHUNK = 2**17  # steps at a time: few enough to stay in the processor's cache


def ar1(n: float, phi: float, start: float = 0.0, rng: Randomness = None) -> NDArray[np.float64]:
    """Simulate n values of x[t] = phi * x[t - 1] + N(0, 1), the first being `start`.

    phi = 1 is the random walk, and only -1 < phi < 1 has a stationary distribution.
    Exactly n - 1 normals are drawn, and for one seed a longer run begins with the shorter one.
    """
    path = np.empty(whole_number(n, "n", 1, MAX_STEPS))
    phi = finite_number(phi, "phi")
    path[0] = finite_number(start, "start")
    generator = as_generator(rng)
    for first in range(0, len(path) - 1, _CHUNK):
        chunk = path[first : first + _CHUNK + 1]  # begins with the last finished value
        chunk[1:] = generator.normal(size=len(chunk) - 1)
        with np.errstate(all="ignore"):
            _accumulate(chunk, phi)
        if abs(phi) > 1 and not (finite := np.isfinite(chunk)).all():
            raise ValueError(
                f"With phi = {phi} the chain explodes: after {first + finite.argmin():,} values "
                "it is too large for the computer to hold. Use a smaller n, or a phi from -1 to 1."
            )
    return path


def _accumulate(x: NDArray[np.float64], phi: float) -> None:
    """Do `x[t] += phi * x[t - 1]` for t = 1, 2, ... in turn, without a Python loop.

    Every second value of an AR(1) chain is itself an AR(1) chain, with coefficient phi².
    Solve that one, then fill in the values between.
    """
    if len(x) > 1:
        odd = phi * x[:-1:2]
        odd += x[1::2]
        _accumulate(odd, phi * phi)
        x[1::2] = odd
        x[2::2] += phi * x[1:-1:2]
