"""Pictures of a sample beside the distribution that it came from."""

from functools import lru_cache

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from mclib._inputs.distributions import Distribution, summary
from mclib._inputs.draws import read_draws
from mclib._inputs.numbers import finite_number
from mclib._numerics.moments import sorted_quantile
from mclib._text import format_number
from mclib._typing import Floats
from mclib.plot import style
from mclib.plot.bins import Bins, choose_bins, in_order, window
from mclib.plot.pen import Pen
from mclib.plot.scales import Limits, Scale

MOST_DOTS = 1_000


def histogram(
    draws: ArrayLike,
    exact: Distribution | None = None,
    *,
    label: str = "value",
    limits: Limits | None = None,
    top: float | None = None,
    below: float | None = None,
    name: str = "simulated",
    exact_label: str = "exact",
    sideways: bool = False,
    color: str | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw a histogram on the density scale, under the `exact` density or probabilities.

    Several chains are pooled. `limits` and `top` fix the axes. `below` shades the draws that are
    less than it. In the legend, the bars are called `name` and the distribution `exact_label`.
    """
    draws = read_draws(draws, chains=True).ravel()
    bins, view = choose_bins(draws, exact, limits)
    if below is not None:
        bins = bins.cut_at(below)
    heights = bins.heights(draws, len(draws))
    tallest = heights.max()
    if exact is not None:
        limit = bins.exact_heights(exact)
        x, y = (bins.centres, limit) if bins.discrete else _density(exact, view)
        # A density that has no highest point must leave the axes.
        tallest = max(tallest, y.max() if y.max() < 3 * limit.max() else limit.max())
    reach = top or 1.15 * tallest

    pen = Pen(ax, color=color, sideways=sideways)
    pen.scales(
        Scale(label, view, limits is not None, whole=bins.discrete),
        Scale("probability" if bins.discrete else "density", (0, reach or 1), top is not None),
    )
    _bars(pen, bins, heights, style.SIMULATED_AREA, name)
    if below is not None:
        _bars(pen, bins, heights * (bins.centres < below), style.COUNTED_AREA, "counted")
        pen.line([below, below], [0, reach], style.GUIDE, "_threshold")
    spread = view[1] - view[0]
    words = (
        f"Histogram of {label}: {len(draws):,} draws, mean {format_number(draws.mean(), 4, spread)}"
    )
    if exact is not None:
        pen.line(
            x, y, style.EXACT_DOTS if bins.discrete and len(x) <= 60 else style.EXACT, exact_label
        )
        levels = summary(exact).levels
        lower, median, upper = (
            format_number(round(levels[q], 12), 4, spread) for q in (0.25, 0.5, 0.75)
        )
        words += (
            f". The distribution marked {exact_label} has quartiles {lower}, {median} and {upper}"
        )
    pen.legend()
    _flag_overflow(pen, bins, heights, reach, len(draws))
    return pen.describe(words + ".")


def cumulative(
    draws: ArrayLike,
    exact: Distribution,
    level: float,
    *,
    label: str = "value",
    limits: Limits | None = None,
    color: str | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw the share of draws up to each value, and read the `level` quantile off it."""
    if not 0 < finite_number(level, "level") < 1:
        raise ValueError(f"level must be between 0 and 1, such as 0.9 for 90%, not {level:g}.")
    draws = read_draws(draws, chains=True).ravel()
    bins, view = choose_bins(draws, exact, limits)
    draws = in_order(draws)
    pen = Pen(ax, color=color)
    pen.scales(
        Scale(label, view, limits is not None, whole=bins.discrete),
        Scale("share at or below", (0, 1.03)),
    )
    x = np.r_[view[0], bins.centres, view[1]] if bins.discrete else np.linspace(*view, 400)
    steps = {"drawstyle": "steps-post"} if bins.discrete else {}
    share = np.searchsorted(draws, x, side="right") / len(draws)
    pen.line(x, share, style.SIMULATED | steps, "simulated")
    if bins.discrete:
        pen.line(x, exact.cdf(np.r_[x[1] - 1, x[1:-1], x[-2]]), style.EXACT | steps, "exact")
    else:
        pen.line(x[::3], exact.cdf(x[::3]), style.EXACT, "exact")

    estimate = sorted_quantile(draws, level)
    truth = exact.ppf(level)
    pen.line([view[0], max(estimate, truth)], [level, level], style.GUIDE, "_level")
    pen.line([estimate, estimate], [0, level], style.SIMULATED, "_simulated quantile")
    pen.line([truth, truth], [0, level], style.EXACT, "_exact quantile")
    pen.legend()
    found, true = (format_number(z, 4, view[1] - view[0]) for z in (estimate, truth))
    return pen.describe(
        f"The share of draws at or below each value reaches {level:g} at {found}; "
        f"the exact curve does at {true}."
    )


def pairs(
    phi: ArrayLike, y: ArrayLike, trials: int, *, color: str | None = None, ax: Axes | None = None
) -> Axes:
    """Draw the first pairs of a chance `phi` and a count `y`, spread out so that all show."""
    phi, y = read_draws(phi, "phi"), read_draws(y, "y")
    if len(phi) != len(y):
        raise ValueError(f"Each phi needs its y, but there are {len(phi):,} and {len(y):,}.")
    phi, y = phi[:MOST_DOTS], y[:MOST_DOTS]
    pen = Pen(ax, color=color)
    pen.scales(Scale("φ", (0, 1)), Scale("y", (-0.5, trials + 0.5), whole=True))
    # Multiples of the golden ratio fill a band evenly, and stay put from frame to frame.
    jitter = 0.6 * (np.arange(len(y)) * 0.6180339887 % 1 - 0.5)
    pen.cloud(phi, y + jitter, style.SIMULATED_CLOUD, "simulated")
    return pen.describe(f"Scatter plot of the first {len(y):,} pairs of φ and y.")


def _bars(pen: Pen, bins: Bins, heights: Floats, look: style.Style, name: str) -> None:
    if bins.discrete:
        width = 0.7 * np.diff(bins.centres).min(initial=np.diff(bins.edges).min())
        pen.bars(bins.centres, heights, look, name, width)
    else:
        pen.histogram(bins.edges, heights, look, name)


def _flag_overflow(pen: Pen, bins: Bins, heights: Floats, top: float, m: int) -> None:
    """Own up to what the axes cut off."""
    if len(tall := bins.centres[heights > top]):
        points = np.c_[tall, np.full(len(tall), 0.97 * top)]
        arrow, points = ("►", points[:, ::-1]) if pen.sideways else ("▲", points)
        pen.labels(points, [arrow] * len(tall), "_overflow", size=0.7 * pen.font)
    if outside := m - round(np.sum(heights * bins.sizes) * m):
        pen.note(f"{outside:,} outside")


@lru_cache(maxsize=16)
def _density(exact: Distribution, limits: Limits) -> tuple[Floats, Floats]:
    """Points on the density, closest together where its mass is."""
    x = np.union1d(np.linspace(*window(exact), 160), np.linspace(*limits, 40))
    return x, exact.pdf(x)
