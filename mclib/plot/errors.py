"""Pictures of how far estimates fall from the truth."""

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from mclib._inputs.distributions import Distribution, moments, summary
from mclib._inputs.draws import read_draws
from mclib._text import format_number
from mclib.diagnostics import covers
from mclib.plot import style
from mclib.plot.pen import Pen
from mclib.plot.scales import Limits, Scale


def running_mean(
    draws: ArrayLike,
    exact: Distribution,
    *,
    label: str = "mean of the first m",
    first: int = 10,
    last: int | None = None,
    color: str | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw the mean of the first m draws against m, inside the exact mean ± 2 standard errors.

    The m axis runs from `first` to `last`.
    """
    draws = read_draws(draws)
    first = first if first <= len(draws) else 1
    last = max(last or len(draws), 10 * first)
    counts = np.unique(np.geomspace(first, last, 400).round().astype(int))
    counts = np.r_[counts[counts < len(draws)], len(draws)]
    means = np.add.reduceat(draws, np.r_[0, counts[:-1]]).cumsum() / counts
    (centre, sd), levels = moments(exact), summary(exact).levels
    target = "exact mean" if np.isfinite(centre) else "median (no mean)"
    centre = centre if np.isfinite(centre) else levels[0.5]
    reach = 3.2 * sd / np.sqrt(first) if np.isfinite(sd) else 4 * (levels[0.75] - levels[0.25])
    reach = reach or 1.0
    # The axis grows in jumps to hold the whole line, so that a drag seldom moves it.
    reach *= 2 ** np.ceil(np.log2(max(np.abs(means - centre).max() / reach, 1)))
    pen = Pen(ax, color=color)
    pen.scales(
        Scale("number of draws, m", (first, last), fixed=True, log=True),
        Scale(label, (centre - reach, centre + reach)),
    )
    pen.line(counts, means, style.SIMULATED, "simulated")
    pen.line([first, last], [centre, centre], style.EXACT, target)
    if np.isfinite(sd):
        m = np.geomspace(first, last, 60)
        margin = 2 * sd / np.sqrt(m)
        pen.band(m, centre - margin, centre + margin, style.EXACT_WASH, "± 2 se")
    pen.line(counts[-1:], means[-1:], style.SIMULATED_DOTS | {"clip_on": False}, "_now")
    pen.legend()
    found, true = (format_number(x, 4, sd) for x in (means[-1], centre))
    return pen.describe(
        f"The running mean is {found} after {len(draws):,} draws; the {target} is {true}."
    )


def intervals(
    estimates: ArrayLike,
    errors: ArrayLike,
    truth: float,
    *,
    label: str = "estimate ± 2 se",
    limits: Limits | None = None,
    color: str | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw each estimate ± 2 standard errors, and mark and count those that miss the `truth`."""
    estimates, errors = read_draws(estimates, "estimates"), read_draws(errors, "errors")
    count = len(estimates)
    if len(errors) not in (1, count) or errors.min() < 0:
        raise ValueError(f"errors must be {count:,} numbers, one for each estimate, none below 0.")
    covered = covers(estimates, errors, truth)
    low, high = estimates - 2 * errors, estimates + 2 * errors
    reach = 1.25 * max(truth - low.min(), high.max() - truth) or 1.0
    bottom, top = limits or (truth - reach, truth + reach)

    pen = Pen(ax, color=color)
    pen.scales(
        Scale("repeat", (0, count + 1), whole=True), Scale(label, (bottom, top), bool(limits))
    )
    repeat = np.arange(1, count + 1)
    x, y = np.c_[repeat, repeat, repeat], np.c_[low, high, np.full(count, np.nan)]
    pen.line(x[covered].ravel(), y[covered].ravel(), style.SIMULATED, "covers")
    pen.line(x[~covered].ravel(), y[~covered].ravel(), style.MISS, "_missed")
    missed = repeat[~covered]
    pen.line(
        missed, np.full(len(missed), bottom + 0.04 * (top - bottom)), style.MISS_MARK, "misses"
    )
    pen.line([0, count + 1], [truth, truth], style.EXACT, "truth")
    pen.legend()
    pen.note(f"{len(missed)} of {count} miss")
    return pen.describe(
        f"Intervals for {format_number(truth, 4, reach)}, {label}: "
        f"{covered.sum()} of {count} cover, {len(missed)} miss."
    )
