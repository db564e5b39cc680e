"""Markov chains on the real line: the random walk and AR(1)."""

import numpy as np

from mclib._inputs.numbers import MAX_STEPS, finite_number, whole_number
from mclib._inputs.randomness import Randomness, as_generator
from mclib._numerics import long_runs
from mclib._typing import Floats

_SHORT_RUN = 1_500  # values; those after them come from the same rule, in a quicker form


def ar1(n: float, phi: float, start: float = 0.0, rng: Randomness = None) -> Floats:
    """Simulate n values of x[t] = phi * x[t - 1] + N(0, 1), the first being `start`.

    With phi = 0.5, a start at 100 fades by half at each step, give or take the noise:

    >>> ar1(5, phi=0.5, start=100, rng=1).round(1).tolist()
    [100.0, 50.3, 26.0, 13.3, 5.4]

    phi = 1 is the random walk, and only -1 < phi < 1 has a stationary distribution.
    Exactly n - 1 normals are drawn, and for one seed a longer run begins with the shorter one.
    """
    n, phi = whole_number(n, "n", 1, MAX_STEPS), finite_number(phi, "phi")
    rng = as_generator(rng)

    x = [finite_number(start, "start")]
    for noise in rng.normal(size=min(n, _SHORT_RUN) - 1).tolist():
        x.append(phi * x[-1] + noise)

    path = np.empty(n)
    path[: len(x)] = x
    long_runs.continue_ar1(path[len(x) - 1 :], phi, rng)
    if not np.isfinite(path[-1]):
        raise ValueError(
            f"With phi = {phi} the chain explodes: after {np.isfinite(path).argmin():,} values "
            "it is too large for the computer to hold. Use a smaller n, or a phi from -1 to 1."
        )
    return path
