"""Where to look at a distribution, and how to cut that range into bars."""

import math
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from mclib._inputs.distributions import LEVELS, Distribution, summary
from mclib._typing import Floats
from mclib.plot.scales import Limits

MOST_BARS = 200


class Bins(NamedTuple):
    """Bars that tile a range. A bar's share of the draws, over its size, is its height."""

    edges: Floats
    centres: Floats
    sizes: Floats
    discrete: bool

    def heights(self, draws: Floats, total: int) -> Floats:
        """Dividing by the `total` keeps draws beyond the edges in the density."""
        ordered = in_order(draws)
        below = np.r_[
            ordered.searchsorted(self.edges[:-1]), ordered.searchsorted(self.edges[-1], "right")
        ]
        return np.asarray(np.diff(below) / (total * self.sizes))

    def exact_heights(self, exact: Distribution) -> Floats:
        """What the bars tend to. Unlike the density, this is finite everywhere."""
        if self.discrete:
            return np.asarray(exact.pmf(self.centres))
        return np.asarray(np.diff(exact.cdf(self.edges)) / self.sizes)

    def cut_at(self, point: float) -> "Bins":
        """Move the nearest edge to `point`. One more edge could leave a bar too thin to trust."""
        if self.discrete or not self.edges[0] < point < self.edges[-1]:
            return self
        nearest = np.abs(self.edges - point).argmin()
        return _between(
            np.unique(np.r_[self.edges[[0, -1]], np.delete(self.edges, nearest), point])
        )


def in_order(draws: Floats) -> Floats:
    """NumPy's sort takes as long on draws that are already sorted."""
    return draws if (draws[:-1] <= draws[1:]).all() else np.sort(draws)


def choose_bins(
    draws: Floats, exact: Distribution | None, limits: Limits | None
) -> tuple[Bins, Limits]:
    """Return bins for the draws, and the range that shows them."""
    if limits is not None and not -np.inf < limits[0] < limits[1] < np.inf:
        raise ValueError(f"limits must be a lower and then a higher number, not {limits}.")
    discrete = _are_whole(draws) if exact is None else summary(exact).discrete
    spacing = 1.0 if discrete and exact is not None else _spacing(draws)
    if limits is None:
        levels = dict(zip(LEVELS, np.quantile(draws, LEVELS), strict=True))
        low, high = _bulk(levels, draws.min(), draws.max(), discrete)
        margin = spacing / 2 * (not discrete)
        if exact is not None:
            low, high = min(low, window(exact)[0]), max(high, window(exact)[1])
        elif discrete:  # a thin bar at the very end would hide behind the axis
            margin = (high - low) // 50
        limits = low - margin, high + margin
    if discrete and (exact is not None or limits[1] - limits[0] < MOST_BARS * spacing):
        bins = _discrete_bins(limits, exact, spacing, draws[0])
        return bins, (bins.edges[0], bins.edges[-1])
    bulk = limits if exact is None else window(exact)
    return _continuous_bins(limits, bulk, len(draws), spacing, draws[0]), limits


def window(exact: Distribution) -> Limits:
    """The range that holds the bulk of a distribution, reaching to a nearby end of its support."""
    discrete, (first, last), levels = summary(exact)
    low, high = _bulk(levels, levels[0.001], levels[0.999], discrete and _listed(exact) is None)
    near = (high - low) / 4
    return (first if low - first <= near else low), (last if last - high <= near else high)


def peak(exact: Distribution) -> float:
    """The height of the tallest bar, given endless draws."""
    bulk = window(exact)
    discrete = summary(exact).discrete
    bins = _discrete_bins(bulk, exact) if discrete else _continuous_bins(bulk, bulk, 10**6)
    return float(bins.exact_heights(exact).max())


def chance_below(exact: Distribution, point: float) -> float:
    """P(X < point). Some of SciPy's discrete laws have a cdf only at their possible values."""
    if summary(exact).discrete and _listed(exact) is None:
        shift = window(exact)[0] % 1
        return float(exact.cdf(np.ceil(point - shift) + shift - 1))
    return float(exact.cdf(point - 1e-9 * np.ptp(window(exact)) * summary(exact).discrete))


def round_up(value: float) -> float:
    """The next of 1, 2, 2.5, 5, 10, 20, ... in any decade."""
    power = math.floor(math.log10(value))
    return next(r for lead in (1, 2, 2.5, 5, 10) if (r := float(f"{lead}e{power}")) >= value)


def round_limits(low: float, high: float, steps: int) -> Limits:
    """Widen a range to whole round steps, so that it seldom changes from one move to the next."""
    step = round_up((high - low) / steps)
    return step * math.floor(low / step), step * math.ceil(high / step)


def _continuous_bins(
    limits: Limits, bulk: Limits, m: int, spacing: float = 0, anchor: float = 0
) -> Bins:
    """Round-numbered bins across `limits`, as fine as `m` draws spread over `bulk` can fill.

    Draws that lie a `spacing` apart get the same number of possible values in every bin.
    """
    wanted = (bulk[1] - bulk[0]) / np.clip(2 * np.sqrt(m), 8, 45)
    width, shift = round_up(max(wanted, (limits[1] - limits[0]) / MOST_BARS)), 0.0
    if spacing:
        width, shift = spacing * max(1, round(width / spacing)), (anchor + spacing / 2) % spacing
    first, last = (np.array(limits) - shift) / width
    return _between(shift + width * np.arange(np.floor(first), np.ceil(last) + 1))


def _between(edges: Floats) -> Bins:
    return Bins(edges, (edges[1:] + edges[:-1]) / 2, np.diff(edges), discrete=False)


def _discrete_bins(
    limits: Limits, exact: Distribution | None, spacing: float = 1, anchor: float = 0
) -> Bins:
    """A bar for each possible value. Past MOST_BARS values, neighbours share one."""
    if exact is None:
        first, last = (np.array(limits) - anchor) / spacing
        edges = anchor + spacing * np.arange(np.ceil(first - 0.5) - 0.5, np.floor(last + 0.5) + 1)
        return _between(edges)._replace(sizes=np.ones(len(edges) - 1), discrete=True)
    if (listed := _listed(exact)) is not None:
        ends = np.r_[listed[0] - 1, listed, listed[-1] + 1]
        return Bins((ends[1:] + ends[:-1]) / 2, listed, np.ones(len(listed)), discrete=True)
    shift = window(exact)[0] % 1
    first = np.ceil(limits[0] - shift) + shift
    size = 2 * np.ceil(((limits[1] - first + 1) / MOST_BARS - 1) / 2) + 1  # odd, to have a middle
    return _between(np.arange(first - 0.5, limits[1] + size + 0.01, size))._replace(discrete=True)


def _bulk(levels: Mapping[float, float], lowest: float, highest: float, whole: bool) -> Limits:
    """Trim tails so long that they would squeeze the middle into one bar, but 2% at most."""
    reach = 5 * (levels[0.75] - levels[0.25]) or np.inf
    if whole:
        reach = max(np.ceil(reach), MOST_BARS / 2)
    low = max(lowest, min(levels[0.25] - reach, levels[0.02]))
    high = min(highest, max(levels[0.75] + reach, levels[0.98]))
    return (low, high) if low < high else (low - 1, high + 1)


def _spacing(draws: Floats) -> float:
    """The gap between possible values, for counts, shares and rounded data. Otherwise 0."""
    if _are_whole(draws):
        return float(np.gcd.reduce((draws - draws[0]).astype(np.int64))) or 1.0
    gaps = np.diff(np.sort(draws[:1_000]))
    steps = gaps[gaps > 1e-9 * gaps.sum()]
    if not 0 < len(steps) < 0.9 * len(gaps):  # few ties
        return 0.0
    multiples = steps / steps.min()
    return float(steps.min()) if np.abs(multiples - multiples.round()).max() < 1e-6 else 0.0


def _are_whole(draws: Floats) -> bool:
    return all(np.array_equal(part, np.floor(part)) for part in (draws[:10], draws))


def _listed(exact: Distribution) -> Floats | None:
    """The values of a distribution made by `rv_discrete(values=...)`, which need not be whole."""
    values = getattr(getattr(exact, "dist", exact), "xk", None)
    return None if values is None else np.asarray(values - values[0] + summary(exact).support[0])
