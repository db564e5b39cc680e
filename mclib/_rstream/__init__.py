"""R's random numbers behind NumPy's method signatures, so that the lessons' digits reappear.

The target is R's default generator since version 3.6: Mersenne-Twister, Inversion, Rejection.
"""

from mclib._rstream.choice import choice_intervals
from mclib._rstream.generator import RGenerator, r_rng

__all__ = ["RGenerator", "choice_intervals", "r_rng"]
