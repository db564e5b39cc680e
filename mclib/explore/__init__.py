"""Live figures. Each function returns an `Explorer`, which displays itself in a notebook."""

from mclib.explore.chains import powers, ring, settling, visits
from mclib.explore.errors import cauchy, intervals, running_mean, sample_means
from mclib.explore.grid import editor
from mclib.explore.integrals import gamma, integration, joint, marginal
from mclib.explore.processes import ar1, burn_in, coverage, sampler, walks
from mclib.live import Explorer

__all__ = [
    "Explorer",
    "ar1",
    "burn_in",
    "cauchy",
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
