"""Pictures of probabilities and visits over a chain's states."""

from collections.abc import Hashable, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import QuadMesh
from numpy.typing import ArrayLike

from mclib.markov import MarkovChain
from mclib.plot import style
from mclib.plot.pen import Floats, Pen, Scale, format_number

MOST_NUMBERED = 12
MOST_DESCRIBED = 6
_COLOUR_KEY = {
    f"{p:g}": {"facecolor": style.PROBABILITY_COLOURS(style.PROBABILITY_SCALE(p)), "linewidth": 0}
    for p in (0, 0.2, 0.5, 1)
}


def heatmap(
    matrix: ArrayLike | MarkovChain,
    states: Sequence[Hashable] | None = None,
    *,
    ax: Axes | None = None,
) -> Axes:
    """Draw a transition matrix with its numbers, on a colour scale that is always 0 to 1."""
    if isinstance(matrix, MarkovChain):
        return heatmap(matrix.Q, matrix.states if states is None else states, ax=ax)
    matrix = np.asarray(matrix, dtype=float)
    k = len(np.atleast_1d(matrix))
    states = range(1, k + 1) if states is None else states
    if matrix.shape != (k, k) or len(states) != k:
        raise ValueError(
            f"Expected a square matrix with a state for each row, not shape {matrix.shape} "
            f"with {len(states)} states."
        )
    pen = Pen(ax, size=(4.2, 3.8))
    pen.scales(Scale.of_states("to", states), Scale.of_states("from", states, downward=True))
    pen.legend(_COLOUR_KEY)
    corners = np.indices((k + 1, k + 1))[::-1].transpose(1, 2, 0) - 0.5
    colours = {"cmap": style.PROBABILITY_COLOURS, "norm": style.PROBABILITY_SCALE}
    pen.add(QuadMesh(corners, array=matrix, antialiased=False, **colours), "matrix")  # type: ignore[arg-type]
    if k <= MOST_NUMBERED:
        _write_entries(pen, matrix)
    rows = "; ".join(
        f"from {states[i]}: {_listed(matrix[i])}" for i in range(min(k, MOST_DESCRIBED))
    )
    return pen.describe(f"Heatmap of a {k} by {k} matrix, {rows}.")


def distribution(
    states: Sequence[Hashable],
    exact: ArrayLike | None = None,
    *,
    simulated: ArrayLike | None = None,
    stationary: ArrayLike | None = None,
    label: str = "probability",
    top: float | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw a bar for each state, `exact` or `simulated`, under dots for a `stationary` law."""
    given = {"exact": exact, "simulated": simulated, "stationary": stationary}
    series = {name: np.asarray(v, dtype=float) for name, v in given.items() if v is not None}
    if not series or any(values.shape != (len(states),) for values in series.values()):
        raise ValueError(f"Expected one number for each of the {len(states)} states.")
    looks = {"exact": style.EXACT_AREA, "simulated": style.SIMULATED_AREA}
    highest = np.max(list(series.values()), axis=0)
    top = top or 1.25 * highest.max()

    pen = Pen(ax, size=(5.0, 2.8))
    pen.scales(Scale.of_states("state", states), Scale(label, (0, top)))
    pen.legend({name: looks.get(name, style.EXACT_DOTS) for name in series})
    places = np.arange(len(states))
    for name, values in series.items():
        if name in looks:
            pen.bars(places, values, looks[name], name)
        else:
            pen.line(places, values, style.EXACT_DOTS, name)
    if pen.size[0] / len(states) > 23:
        numbers = [format_number(round(value, 3)) for value in next(iter(series.values()))]
        above = np.minimum(highest + 9 * top / pen.size[1], 0.96 * top)
        pen.labels(np.c_[places, above], numbers, "values", size=8)
    told = "; ".join(f"{name}: {_listed(values)}" for name, values in series.items())
    return pen.describe(f"Bar chart of {label} by state, {told}.")


def state_path(
    path: Sequence[Hashable],
    states: Sequence[Hashable],
    *,
    last: int | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw the state after each step. `last` fixes the end of the steps axis."""
    place = {state: i for i, state in enumerate(states)}
    if unknown := [state for state in path if state not in place]:
        raise ValueError(f"The path visits {unknown[0]}, which is not among the states.")
    steps, places = np.arange(len(path)), np.array([place[state] for state in path])
    pen = Pen(ax, size=(6.4, 2.2))
    pen.scales(
        Scale("steps taken", (-1, (last or steps[-1]) + 1)), Scale.of_states("state", states)
    )
    pen.line(steps, places, style.SIMULATED_FAINT, "steps")
    pen.line(steps, places, style.SIMULATED_DOTS, "simulated")
    recent = ", ".join(map(str, path[-8:]))
    return pen.describe(f"Path of {steps[-1]} steps that ends {recent}.")


def distance(
    steps: ArrayLike,
    distances: ArrayLike,
    current: int,
    *,
    last: int | None = None,
    simulated: bool = False,
    ax: Axes | None = None,
) -> Axes:
    """Draw distances from the stationary law, with a dot at position `current`.

    Exact distances are drawn against h, `simulated` ones against the length n of the run.
    `last` fixes the end of that axis.
    """
    x, y = np.asarray(steps), np.asarray(distances)
    pen = Pen(ax)
    across = Scale(
        "length of the run, n" if simulated else "steps h", (x[0], last or x[-1]), log=simulated
    )
    pen.scales(across, Scale("distance", (-0.03, 1)))
    line, dot = (
        (style.SIMULATED, style.SIMULATED_DOTS) if simulated else (style.EXACT, style.EXACT_DOTS)
    )
    pen.line(x, y, line, "distance")
    pen.line([x[current]], [y[current]], dot | {"markersize": 8}, "current")
    pen.note(f"now {y[current]:.3f}", color=style.INK)
    return pen.describe(f"The distance from stationary is {y[current]:.3f} at {x[current]:,}.")


def _write_entries(pen: Pen, matrix: Floats) -> None:
    cell = pen.size[0] / len(matrix)
    decimals = 3 if cell > 26 else 2
    size = min(style.FONT_SIZE, cell / (0.62 * (decimals + 2)))
    dark = matrix > 0.78
    for chosen, color in (~dark, style.INK), (dark, style.PAPER):
        # A bare 0 means impossible; 0.000 only means unlikely.
        numbers = [f"{p:.{decimals}f}" if p else "0" for p in matrix[chosen].tolist()]
        pen.labels(np.argwhere(chosen)[:, ::-1], numbers, "entries", color=color, size=size)


def _listed(values: Floats) -> str:
    shown = ", ".join(f"{round(value, 4):g}" for value in values[:MOST_NUMBERED].tolist())
    return shown + (", …" if len(values) > MOST_NUMBERED else "")
