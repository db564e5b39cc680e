"""Pictures of processes over time."""

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from mclib.plot import style
from mclib.plot.bins import as_draws
from mclib.plot.pen import Floats, Limits, Pen, Scale, format_number

COLUMNS = 400
MOST_WALKS = 25


def trace(
    path: ArrayLike,
    *,
    label: str = "x",
    limits: Limits | None = None,
    mean: ArrayLike | None = None,
    sd: ArrayLike = 0.0,
    ax: Axes | None = None,
) -> Axes:
    """Draw a path against time, over its exact `mean` ± 2 `sd` at each time if those are given."""
    path = as_draws(path, "path")
    n = len(path)
    margin = 0.08 * np.ptp(path) or 1.0
    pen = Pen(ax)
    pen.scales(
        Scale("time t", (0, n)), Scale(label, limits or (path.min() - margin, path.max() + margin))
    )
    look = style.SIMULATED if n <= COLUMNS / 2 else style.SIMULATED_THIN
    pen.line(*_outline(path), look, "simulated")
    key = {"simulated": style.SIMULATED}
    if mean is not None:
        times, middle = np.arange(1.0, n + 1), np.broadcast_to(mean, n)
        reach = 2 * np.asarray(sd)
        pen.band(times, middle - reach, middle + reach, style.EXACT_WASH, "band")
        pen.line(times, middle, style.EXACT, "exact")
        key |= {"exact mean": style.EXACT, "± 2 sd": style.EXACT_WASH}
    pen.legend(key)
    first, last, low, high = map(format_number, (path[0], path[-1], path.min(), path.max()))
    return pen.describe(
        f"Trace of {n:,} values of {label} from {first} to {last}, between {low} and {high}."
    )


def walks(paths: ArrayLike, *, last: int | None = None, ax: Axes | None = None) -> Axes:
    """Draw the first few random walks, one to a row, inside ± 2 √steps.

    `last` fixes the end of the steps axis.
    """
    shown = np.atleast_2d(paths)[:MOST_WALKS]
    count, length = shown.shape
    last = last or length - 1
    pen = Pen(ax)
    reach = 3.5 * np.sqrt(last)
    pen.scales(Scale("steps taken", (0, last)), Scale("position", (-reach, reach)))
    pen.legend({f"{count} walks": style.SIMULATED, "± 2 √steps": style.EXACT})
    x = np.tile(np.arange(length + 1), count)
    pen.line(x, np.c_[shown, np.full(count, np.nan)].ravel(), style.SIMULATED_FAINT, "simulated")
    edge = np.linspace(-2, 2, 81) * np.sqrt(last)
    pen.line((edge / 2) ** 2, edge, style.EXACT, "exact")
    inside = np.sum(np.abs(shown[:, -1]) <= 2 * np.sqrt(length - 1))
    return pen.describe(f"After {length - 1} steps, {inside} of {count} walks are within 2 √steps.")


def autocorrelation(
    path: ArrayLike, phi: float | None = None, *, lags: int = 20, ax: Axes | None = None
) -> Axes:
    """Draw the correlation between values 0 to `lags` steps apart, beside an AR(1)'s `phi`**lag."""
    centred = as_draws(path, "path")
    centred = centred - centred.mean()
    if not centred.any():
        raise ValueError("The path never moves, so it has no autocorrelation.")
    lag = np.arange(min(lags + 1, len(centred)))
    products = np.array([np.einsum("i,i", centred[h:], centred[: len(centred) - h]) for h in lag])
    correlations = products / products[0]

    pen = Pen(ax)
    pen.scales(Scale("lag", (-0.7, lags + 0.7), whole=True), Scale("autocorrelation", (-1.1, 1.1)))
    pen.bars(lag, correlations, style.SIMULATED_AREA, "simulated")
    if phi is not None:
        pen.line(lag, float(phi) ** lag, style.EXACT_DOTS | {"markersize": 4}, "exact")
    pen.legend(
        {"simulated": style.SIMULATED_AREA} | ({} if phi is None else {"exact": style.EXACT_DOTS})
    )
    return pen.describe(f"The autocorrelation at lag 1 is {format_number(correlations[1], 3)}.")


def _outline(path: Floats) -> tuple[Floats, Floats]:
    """Times and values, a long path reduced to the lowest and highest value in each column."""
    if len(path) <= 4 * COLUMNS:
        return np.arange(1.0, len(path) + 1), path
    starts = np.linspace(0, len(path), COLUMNS, endpoint=False).astype(int)
    extremes = np.c_[np.minimum.reduceat(path, starts), np.maximum.reduceat(path, starts)]
    extremes[::2] = extremes[::2, ::-1]  # up one column and down the next halves the ink
    return np.repeat(starts + 1.0, 2), extremes.ravel()
