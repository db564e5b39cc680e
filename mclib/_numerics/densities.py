"""The shape of a density that lacks its constant, around some draws that aim at it.

No search can be sure of all its mass, so nothing here gives a mean or any other number about it.
"""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from mclib._typing import Floats

LogDensity: TypeAlias = Callable[[float], float]

_DROP = 5  # in the logarithm: under 1% of the density at a typical draw


def reach(log_density: LogDensity, draws: Floats) -> tuple[float, float]:
    """Return the draws' range, widened at each end until the density has fallen away."""
    low, *middle, high = np.quantile(draws, np.linspace(0.005, 0.995, 21))
    faint = np.median(_logs(log_density, np.array(middle))) - _DROP
    steps = np.r_[0, np.geomspace(1e-3, 1e12, 200) * (high - low or 1e-6)]
    ends = []
    for outwards in low - steps, high + steps:
        beyond = (i for i in range(len(steps)) if _logs(log_density, outwards[[i]])[0] <= faint)
        if (first := next(beyond, None)) is None:
            raise ValueError("The target must be a log-density, which falls away on both sides.")
        ends.append(float(outwards[max(first - 1, 0)]))
    return (ends[0], ends[1]) if ends[0] < ends[1] else (low - 1, high + 1)


def shape(
    log_density: LogDensity, draws: Floats, limits: tuple[float, float]
) -> tuple[Floats, Floats]:
    """Return edges between `limits`, and the density in each gap, with the area that draws have."""
    inside = np.sort(draws[(limits[0] <= draws) & (draws <= limits[1])])
    # Even steps alone would miss a narrow peak.
    edges = np.union1d(np.linspace(*limits, 300), inside[:: len(inside) // 300 + 1])
    logs = _logs(log_density, (edges[1:] + edges[:-1]) / 2)
    if not np.isfinite(logs.max()):
        raise ValueError("The target's density is 0 at your draws. Is it the one that they aim at?")
    density = np.exp(logs - logs.max())
    return edges, density / (density @ np.diff(edges)) * len(inside) / len(draws)


def _logs(log_density: LogDensity, points: Floats) -> Floats:
    def at(x: float) -> float:
        try:
            return float(log_density(x))
        except (ValueError, ArithmeticError):  # such as the logarithm of a negative number
            return -np.inf

    with np.errstate(all="ignore"):
        logs = np.array([at(point) for point in points.tolist()])
    return np.where(np.isfinite(logs), logs, -np.inf)
