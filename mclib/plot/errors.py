"""Pictures of how far estimates fall from the truth."""

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from mclib.plot import style
from mclib.plot.bins import Distribution, as_draws, once_per_distribution
from mclib.plot.pen import Limits, Pen, Scale, format_number

FIRST_COUNT = 10


@once_per_distribution
def moments(exact: Distribution) -> tuple[float, float]:
    """The mean and standard deviation, either of which may be NaN or infinite."""
    return float(exact.mean()), float(exact.std())


def running_mean(
    draws: ArrayLike, exact: Distribution, *, last: int | None = None, ax: Axes | None = None
) -> Axes:
    """Draw the mean of the first m draws against m, inside the exact mean ± 2 standard errors.

    `last` fixes the end of the m axis.
    """
    draws = as_draws(draws)
    last = max(last or len(draws), 10 * FIRST_COUNT)
    centre, sd = moments(exact)
    pen = Pen(ax)
    key = {"running mean": style.SIMULATED}
    if np.isfinite(sd):
        reach = sd or 1.0
        m = np.geomspace(FIRST_COUNT, last, 60)
        low, high = centre - 2 * sd / np.sqrt(m), centre + 2 * sd / np.sqrt(m)
        pen.band(m, low, high, style.EXACT_WASH, "funnel")
        key["± 2 standard errors"] = style.EXACT_WASH
    else:
        reach = 4 * (exact.ppf(0.75) - exact.ppf(0.25))
        pen.note("no finite variance, so no funnel", y=0.06)
    target = "exact mean" if np.isfinite(centre) else "median (no mean exists)"
    centre = centre if np.isfinite(centre) else exact.median()
    pen.line([FIRST_COUNT, last], [centre, centre], style.EXACT, "exact")
    pen.scales(
        Scale("number of draws, m", (FIRST_COUNT, last), log=True),
        Scale("mean of the first m draws", (centre - reach, centre + reach)),
    )
    pen.legend(key | {target: style.EXACT})

    counts = np.unique(np.geomspace(1, last, 700).round().astype(int))
    counts = np.r_[counts[counts < len(draws)], len(draws)]
    means = np.add.reduceat(draws, np.r_[0, counts[:-1]]).cumsum() / counts
    pen.line(counts, means, style.SIMULATED, "simulated")
    pen.line(counts[-1:], means[-1:], style.SIMULATED_DOTS | {"markersize": 7}, "latest")
    if abs(means[-1] - centre) > reach:
        pen.note(f"now off the axis, at {format_number(means[-1])}", color=style.INK)
    return pen.describe(
        f"The running mean is {format_number(means[-1])} after {len(draws):,} draws; "
        f"the {target} is {format_number(centre)}."
    )


def misses(estimates: ArrayLike, errors: ArrayLike, truth: float) -> np.ndarray:
    """Which of the intervals, estimate ± 2 errors, leave out the truth."""
    return np.asarray(np.abs(np.subtract(estimates, truth)) > 2 * np.asarray(errors))


def intervals(
    estimates: ArrayLike,
    errors: ArrayLike,
    truth: float,
    *,
    label: str = "estimate ± 2 se",
    limits: Limits | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw each estimate ± 2 standard errors, and mark and count those that miss the `truth`."""
    estimates, errors = as_draws(estimates, "estimates"), as_draws(errors, "errors")
    count, missed = len(estimates), misses(estimates, errors, truth)
    low, high = estimates - 2 * errors, estimates + 2 * errors
    if limits is None:
        reach = 1.25 * max(truth - low.min(), high.max() - truth) or 1.0
        limits = truth - reach, truth + reach

    pen = Pen(ax)
    pen.scales(Scale("repeat", (0, count + 1)), Scale(label, limits))
    pen.legend({"covers": style.SIMULATED, "misses": style.MISS_MARK, "truth": style.EXACT})
    repeat = np.arange(1, count + 1)
    x, y = np.c_[repeat, repeat, repeat], np.c_[low, high, np.full(count, np.nan)]
    pen.line(x[~missed].ravel(), y[~missed].ravel(), style.SIMULATED, "covers")
    pen.line(x[missed].ravel(), y[missed].ravel(), style.MISS, "misses")
    floor = limits[0] + 0.04 * (limits[1] - limits[0])
    pen.line(repeat[missed], np.full(missed.sum(), floor), style.MISS_MARK, "miss marks")
    pen.line([0, count + 1], [truth, truth], style.EXACT, "exact")
    tally = f"{count - missed.sum()} of {count} cover, {missed.sum()} miss"
    pen.note(tally, color=style.INK)
    return pen.describe(f"Intervals for {format_number(truth)}, {label}: {tally}.")
