"""Live figures. Each function returns an `Explorer`, which displays itself in a notebook."""

from mclib.explore.extras import convergence, editor, sampler
from mclib.explore.lesson32 import (
    cauchy,
    gamma,
    integration,
    intervals,
    joint,
    marginal,
    running_mean,
    sample_means,
)
from mclib.explore.lesson33 import ar1, burn_in, coverage, powers, ring, settling, visits, walks
from mclib.live import Explorer

__all__ = [
    "Explorer",
    "ar1",
    "burn_in",
    "cauchy",
    "convergence",
    "coverage",
    "editor",
    "gamma",
    "integration",
    "intervals",
    "joint",
    "marginal",
    "powers",
    "ring",
    "running_mean",
    "sample_means",
    "sampler",
    "settling",
    "visits",
    "walks",
]
