"""Pictures of processes over time."""

from itertools import cycle
from typing import cast

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.lines import Line2D
from numpy.typing import ArrayLike

from mclib import diagnostics
from mclib._inputs.draws import read_draws
from mclib._text import format_number
from mclib._typing import Floats
from mclib.plot import style
from mclib.plot.pen import Pen
from mclib.plot.scales import Limits, Scale

COLUMNS = 400
MOST_WALKS = 25


def trace(
    path: ArrayLike,
    *,
    label: str = "x",
    limits: Limits | None = None,
    mean: ArrayLike | None = None,
    sd: ArrayLike = 0.0,
    name: str = "simulated",
    color: str | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw a path against time, over its exact `mean` ± 2 `sd` at each time if those are given.

    In the legend, the path is called `name`. A (chain, draw) array gets a colour for each chain.
    """
    chains = np.atleast_2d(read_draws(path, "path", chains=True))
    (count, n), low, high = chains.shape, chains.min(), chains.max()
    margin = 0.08 * (high - low) or 1.0
    pen = Pen(ax, color=color)
    pen.scales(
        Scale("time t", (0, n), whole=n < 10),
        Scale(label, limits or (low - margin, high + margin), limits is not None),
    )
    look = style.SIMULATED if n <= COLUMNS / 2 else style.SIMULATED_THIN
    columns = max(COLUMNS, int(pen.size[0])) // min(count, 2)  # chains hide each other's detail
    unlisted = "_" if count > len(style.CHAINS) else ""
    for i, (chain, hue) in enumerate(zip(chains, cycle(style.CHAINS))):
        entry = name if count == 1 else f"{unlisted}chain {i + 1}"
        line = _Trace(
            chain, columns, look | {"color": color or hue, "alpha": 0.65 if count > 1 else 1}
        )
        pen.add(line, entry, line.get_xydata())
    if mean is not None:
        times, middle = np.arange(1.0, n + 1), np.broadcast_to(mean, n)
        reach = 2 * np.asarray(sd)
        pen.line(times, middle, style.EXACT, "exact mean")
        pen.band(times, middle - reach, middle + reach, style.EXACT_WASH, "± 2 sd")
    pen.legend()
    ends = chains[0, 0], chains[0, -1], low, high
    first, last, low, high = (format_number(x, 4, high - low) for x in ends)
    if count > 1:
        return pen.describe(f"{count} traces of {n:,} values of {label}, between {low} and {high}.")
    return pen.describe(
        f"Trace of {n:,} values of {label} from {first} to {last}, between {low} and {high}."
    )


def walks(
    paths: ArrayLike, *, last: int | None = None, color: str | None = None, ax: Axes | None = None
) -> Axes:
    """Draw the first few random walks, one to a row, inside ± 2 √steps.

    `last` fixes the end of the steps axis.
    """
    shown = np.array([read_draws(row, "A walk") for row in np.atleast_2d(paths)[:MOST_WALKS]])
    count, length = shown.shape
    end = last or max(length - 1, 1)
    pen = Pen(ax, color=color)
    reach = max(3.5 * np.sqrt(end), 0 if last else 1.05 * np.abs(shown).max())
    pen.scales(Scale("steps taken", (0, end), last is not None), Scale("position", (-reach, reach)))
    x, y = np.tile(np.r_[:length, np.nan], count), np.c_[shown, np.full(count, np.nan)].ravel()
    pen.line(x, y, style.SIMULATED_FAINT, f"{count} walks")
    edge = np.linspace(-2, 2, 81) * np.sqrt(end)
    pen.line((edge / 2) ** 2, edge, style.EXACT, "± 2 √steps")
    pen.legend()
    inside = np.sum(np.abs(shown[:, -1]) <= 2 * np.sqrt(length - 1))
    return pen.describe(f"After {length - 1} steps, {inside} of {count} walks are within 2 √steps.")


def autocorrelation(
    path: ArrayLike,
    phi: float | None = None,
    *,
    lags: int = 20,
    color: str | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw the correlation between values 0 to `lags` steps apart, beside an AR(1)'s `phi`**lag."""
    correlations = diagnostics.autocorrelation(path, lags)
    lag = np.arange(len(correlations))
    pen = Pen(ax, color=color)
    pen.scales(Scale("lag", (-0.7, lags + 0.7), whole=True), Scale("autocorrelation", (-1.1, 1.1)))
    pen.bars(lag, correlations, style.SIMULATED_AREA, "simulated")
    if phi is not None:
        pen.line(lag, float(phi) ** lag, style.EXACT_DOTS | {"markersize": 4}, "exact")
    pen.legend()
    return pen.describe(f"The autocorrelation at lag 1 is {format_number(correlations[1], 3)}.")


class _Trace(Line2D):
    """A path, of which a long stretch is drawn as the lowest and highest value in each column."""

    def __init__(self, path: Floats, columns: int, look: style.Style) -> None:
        self._values, self._columns, self._stretch = path.copy(), columns, (0, len(path))
        super().__init__(*self._outline(), **look)

    def draw(self, renderer: RendererBase) -> None:
        """Zooming in brings the detail back."""
        left, right = sorted(cast(Axes, self.axes).get_xlim())
        stretch = tuple(np.clip([left - 2, right + 1], 0, len(self._values)).astype(int))
        if stretch != self._stretch:
            self._stretch = stretch
            self.set_data(*self._outline())
        super().draw(renderer)

    def _outline(self) -> tuple[Floats, Floats]:
        first, path = self._stretch[0] + 1.0, self._values[slice(*self._stretch)]
        if len(path) <= 2 * self._columns:
            return np.arange(first, first + len(path)), path
        # Each extreme stays at its own time. At even times they would look like a wave.
        length = -(-len(path) // self._columns)
        starts = np.arange(0, len(path), length)
        columns = np.pad(path, (0, -len(path) % length), mode="edge").reshape(-1, length)
        times = np.unique([starts + columns.argmin(axis=1), starts + columns.argmax(axis=1)])
        return first + times, path[times]
