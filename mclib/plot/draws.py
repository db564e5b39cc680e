"""Pictures of a sample beside the distribution that it came from."""

from functools import lru_cache

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from mclib.plot import style
from mclib.plot.bins import (
    Bins,
    Distribution,
    as_draws,
    continuous_bins,
    discrete_bins,
    exact_heights,
    is_discrete,
    window,
    window_of_draws,
)
from mclib.plot.pen import Floats, Limits, Pen, Scale, format_number

CURVE_POINTS = 160
MOST_DOTS = 1_000


def histogram(
    draws: ArrayLike,
    exact: Distribution | None = None,
    *,
    label: str = "value",
    limits: Limits | None = None,
    top: float | None = None,
    below: float | None = None,
    exact_label: str = "exact",
    sideways: bool = False,
    ax: Axes | None = None,
) -> Axes:
    """Draw a histogram on the density scale, under the `exact` density or probabilities.

    `limits` and `top` fix the axes. `below` shades the draws that are less than it.
    """
    draws = as_draws(draws)
    bins, limits = _choose_bins(draws, exact, limits)
    heights = bins.heights(draws, len(draws))
    if top is None:
        top = (
            1.15 * (heights if exact is None else np.r_[heights, exact_heights(exact, bins)]).max()
        )

    pen = Pen(ax, sideways=sideways)
    pen.scales(
        Scale(label, _view(bins, limits), whole=bins.discrete),
        Scale("probability" if bins.discrete else "density", (0, top or 1)),
    )
    key = {"simulated": style.SIMULATED_AREA}
    _bars(pen, bins, heights, style.SIMULATED_AREA, "simulated")
    if below is not None:
        key["counted"] = style.COUNTED_AREA
        _bars(pen, bins, bins.heights(draws[draws < below], len(draws)), key["counted"], "counted")
        pen.line([below, below], [0, top], style.GUIDE, "threshold")
    description = f"Histogram of {label}: {len(draws):,} draws, mean {format_number(draws.mean())}"
    if exact is not None:
        dotted = bins.discrete and len(bins.centres) <= 60
        key[exact_label] = style.EXACT_DOTS if dotted else style.EXACT
        if bins.discrete:
            x, y = bins.centres, exact_heights(exact, bins)
        else:
            x, y = _density(exact, limits)
        pen.line(x, y, key[exact_label], "exact")
        description += f". The distribution marked {exact_label} {_summary(exact)}"
    if not sideways:
        pen.legend(key)
    _flag_overflow(pen, bins, heights, top, len(draws))
    return pen.describe(description + ".")


def cumulative(
    draws: ArrayLike,
    exact: Distribution,
    level: float,
    *,
    label: str = "value",
    limits: Limits | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw the share of draws up to each value, and read the `level` quantile off it."""
    draws = np.sort(as_draws(draws))
    bins, limits = _choose_bins(draws, exact, limits)
    view = _view(bins, limits)
    pen = Pen(ax)
    pen.scales(Scale(label, view, whole=bins.discrete), Scale("share at or below", (0, 1.03)))
    pen.legend({"simulated": style.SIMULATED, "exact": style.EXACT})

    x = np.r_[view[0], bins.centres, view[1]] if bins.discrete else np.linspace(*view, 400)
    steps = {"drawstyle": "steps-post"} if bins.discrete else {}
    share = np.searchsorted(draws, x, side="right") / len(draws)
    pen.line(x, share, style.SIMULATED | steps, "simulated")
    if bins.discrete:
        pen.line(x, np.r_[0, exact.cdf(x[1:-1]), exact.cdf(x[-2])], style.EXACT | steps, "exact")
    else:
        pen.line(x[::3], exact.cdf(x[::3]), style.EXACT, "exact")

    estimate, truth = np.quantile(draws, level), exact.ppf(level)
    pen.line([view[0], max(estimate, truth)], [level, level], style.GUIDE, "level")
    pen.line([estimate, estimate], [0, level], style.SIMULATED, "simulated quantile")
    pen.line([truth, truth], [0, level], style.EXACT, "exact quantile")
    return pen.describe(
        f"The share of draws at or below each value reaches {level:g} at "
        f"{format_number(estimate)}; the exact curve does at {format_number(truth)}."
    )


def pairs(phi: ArrayLike, y: ArrayLike, trials: int, *, ax: Axes | None = None) -> Axes:
    """Draw the first pairs of a chance `phi` and a count `y`, spread out so that all show."""
    phi, y = as_draws(phi, "phi")[:MOST_DOTS], as_draws(y, "y")[:MOST_DOTS]
    pen = Pen(ax)
    pen.scales(Scale("φ", (0, 1)), Scale("y", (-0.5, trials + 0.5), whole=True))
    # Multiples of the golden ratio fill a band evenly, and stay put from frame to frame.
    jitter = 0.6 * (np.arange(len(y)) * 0.6180339887 % 1 - 0.5)
    pen.line(phi, y + jitter, style.SIMULATED_CLOUD, "simulated")
    return pen.describe(f"Scatter plot of the first {len(y):,} pairs of φ and y.")


def _choose_bins(
    draws: Floats, exact: Distribution | None, limits: Limits | None
) -> tuple[Bins, Limits]:
    discrete = bool((draws % 1 == 0).all()) if exact is None else is_discrete(exact)
    if limits is None:
        limits = window_of_draws(draws, discrete)
        if exact is not None:
            limits = min(limits[0], window(exact)[0]), max(limits[1], window(exact)[1])
    if discrete:
        return discrete_bins(limits, exact), limits
    return continuous_bins(limits, limits if exact is None else window(exact), len(draws)), limits


def _view(bins: Bins, limits: Limits) -> Limits:
    return (bins.edges[0], bins.edges[-1]) if bins.discrete else limits


def _bars(pen: Pen, bins: Bins, heights: Floats, look: style.Style, name: str) -> None:
    if bins.discrete:
        pen.bars(
            bins.centres, heights, look, name, 0.7 * np.diff(bins.centres).min(initial=bins.size)
        )
    else:
        pen.histogram(bins.edges, heights, look, name)


def _flag_overflow(pen: Pen, bins: Bins, heights: Floats, top: float, m: int) -> None:
    """Own up to what fixed axes cut off."""
    if len(tall := bins.centres[heights > top]):
        points = np.c_[tall, np.full(len(tall), 0.97 * top)]
        arrow, points = ("►", points[:, ::-1]) if pen.sideways else ("▲", points)
        pen.labels(points, [arrow] * len(tall), "overflow", size=7)
    if (outside := m - round(heights.sum() * bins.size * m)) and not pen.sideways:
        pen.note(f"{outside:,} off the axis", size=8)


@lru_cache(maxsize=16)
def _density(exact: Distribution, limits: Limits) -> tuple[Floats, Floats]:
    """Points on the density, closest together where its mass is."""
    x = np.union1d(np.linspace(*window(exact), CURVE_POINTS), np.linspace(*limits, 40))
    return x, exact.pdf(x)


@lru_cache(maxsize=16)
def _summary(exact: Distribution) -> str:
    lower, median, upper = (format_number(round(q, 12)) for q in exact.ppf([0.25, 0.5, 0.75]))
    return f"has quartiles {lower}, {median} and {upper}"
