"""Pictures of probabilities and visits over a chain's states."""

from collections.abc import Hashable, Iterable
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import QuadMesh
from matplotlib.image import AxesImage
from numpy.typing import ArrayLike

from mclib._inputs.draws import read_draws
from mclib._inputs.labels import States, as_states, is_state, positions
from mclib._inputs.tables import SUM_TOLERANCE, read_table, read_vector
from mclib._text import format_number, format_probability
from mclib._typing import Floats
from mclib.markov import MarkovChain
from mclib.plot import style
from mclib.plot.pen import Pen
from mclib.plot.scales import Limits, Scale
from mclib.plot.style import LETTER_WIDTH

MOST_CELLS_ACROSS = 1_000  # more than a figure has pixels
MOST_NUMBERED = 12
MOST_DESCRIBED = 6


def heatmap(
    matrix: Any, states: Iterable[Hashable] | None = None, *, ax: Axes | None = None
) -> Axes:
    """Draw a chain or a table of probabilities, on a colour scale that is always 0 to 1.

    `states` names the rows of a plain matrix, and puts those of a labelled one in order.
    """
    Q, states = _read_probabilities(matrix, states)
    k = len(states)
    pen = Pen(ax, size=(4.2, 3.8))
    pen.scales(Scale.of_states("to", states), Scale.of_states("from", states, downward=True))
    colours: Any = {"cmap": style.PROBABILITY_COLOURS, "norm": style.PROBABILITY_SCALE}
    if k <= MOST_NUMBERED:
        corners = np.indices((k + 1, k + 1))[::-1].transpose(1, 2, 0) - 0.5
        pen.add(QuadMesh(corners, array=Q, antialiased=False, **colours), "_matrix")
        _write_entries(pen, Q)
    else:
        image = AxesImage(pen.ax, interpolation="none", origin="upper", **colours)
        image.set_data(Q)
        pen.add(image, "_matrix")
        for p in 0, 0.2, 0.5, 1:
            colour = style.PROBABILITY_COLOURS(style.PROBABILITY_SCALE(p))
            pen.shapes(np.zeros((1, 1, 2)), {"facecolor": colour, "linewidth": 0}, f"{p:g}")
        pen.legend()
    rows = "; ".join(f"from {states[i]}: {_listed(Q[i])}" for i in range(min(k, MOST_DESCRIBED)))
    return pen.describe(f"Heatmap of a {k} by {k} matrix, {rows}.")


def distribution(
    states: Iterable[Hashable],
    exact: Any = None,
    *,
    simulated: Any = None,
    stationary: Any = None,
    label: str | None = None,
    top: float | None = None,
    color: str | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw bars for each state, `exact` and `simulated`, under dots for a `stationary` law.

    Each is a list in the order of `states`, or a dict or Series, which is read by its labels.
    """
    states = as_states(states)
    given = {"simulated": simulated, "exact": exact, "stationary": stationary}
    series = {name: read_vector(v, states, name) for name, v in given.items() if v is not None}
    if not series:
        raise ValueError(f"Give a number for each of the {len(states)} states, as exact=[...].")
    looks = {"simulated": style.SIMULATED_AREA, "exact": style.EXACT_AREA}
    if color and simulated is None:
        looks["exact"] = style.EXACT_AREA | {"facecolor": color}
    barred, highest = [name for name in series if name in looks], np.max(list(series.values()))
    reach = top or 1.25 * highest or 1
    label = label or ("count" if highest > 1 + SUM_TOLERANCE else "probability")

    pen = Pen(ax, size=(5.0, 2.8), color=color)
    names = pen.names_on(pen.ax.xaxis, states)
    pen.scales(Scale.of_states("state", names), Scale(label, (0, reach), top is not None))
    places, dots = np.array([names.index(str(state)) for state in states]), series.get("stationary")
    room, aside = (0.3, 0.3) if pen.shared else (0.8, 0)  # so that earlier bars still show
    width = room / max(len(barred), 1)
    for i, name in enumerate(barred):
        centres, heights = places + aside + width * (i - (len(barred) - 1) / 2), series[name]
        pen.bars(centres, heights, looks[name], name, width)
        numbers, size = np.array([_written(height, 3) for height in heights]), 0.85 * pen.font
        if max(map(len, numbers)) * LETTER_WIDTH * size < 1.25 * width * pen.size[0] / len(names):
            line, tops = size * reach / pen.size[1], heights.clip(max=0.92 * reach)
            if dots is not None:  # a number that would meet a dot goes in its bar, or over the dot
                meets = (dots - tops > 0.15 * line) & (dots - tops < 2.1 * line)
                tops = np.where(meets, np.where(tops > 1.6 * line, tops - 1.9 * line, dots), tops)
            pen.labels(np.c_[centres, tops], numbers.tolist(), f"_{name} values", size=size, rise=1)
    if dots is not None:
        pen.line(places, dots, style.EXACT_DOTS, "stationary")
    pen.legend()
    told = "; ".join(f"{name}: {_listed(values)}" for name, values in series.items())
    return pen.describe(f"Bar chart of {label} by state, {told}.")


def state_path(
    path: Iterable[Hashable],
    states: Iterable[Hashable],
    *,
    last: int | None = None,
    color: str | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw the state after each step. `last` fixes the end of the steps axis."""
    states = as_states(states)
    visited = positions(path, states)
    if not visited:
        raise ValueError("The path is empty. It needs at least the state that it starts in.")
    pen = Pen(ax, size=(5.2, 2.2), color=color)
    names = pen.names_on(pen.ax.yaxis, states)
    places = np.array([names.index(str(state)) for state in states], dtype=float)[visited]
    steps = np.arange(len(places), dtype=float)
    end = last or steps[-1]
    across = Scale("steps taken", (-0.02 * end - 0.2, 1.02 * end + 0.2), bool(last), whole=True)
    pen.scales(across, Scale.of_states("state", names))
    pen.line(steps, places, style.SIMULATED_FAINT, "_steps")
    pen.cloud(steps, places, style.SIMULATED_CLOUD | {"linewidth": 3.5, "alpha": 1}, "simulated")
    recent = ", ".join(str(states[i]) for i in visited[-8:])
    return pen.describe(f"Path of {len(places) - 1} steps that ends {recent}.")


def distance(
    steps: ArrayLike,
    distances: ArrayLike,
    current: int,
    *,
    last: int | None = None,
    limits: Limits | None = None,
    simulated: bool = False,
    color: str | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw distances from the stationary law on a log scale, with a dot at position `current`.

    Exact distances are drawn against h, `simulated` ones against the length n of the run.
    `last` fixes the end of that axis, and `limits` the other one.
    """
    x, y = read_draws(steps, "steps"), read_draws(distances, "distances")
    if len(x) != len(y) or not -len(x) <= current < len(x):
        raise ValueError(f"There are {len(x):,} steps. Each needs a distance, and one is current.")
    # Below 1e-12 a distance is mostly rounding error, and a log scale has no place for 0.
    least = 10 ** np.floor(np.log10(np.clip(y.min(), 1e-12, 0.01)))
    bottom, top = limits or (least, max(1, y.max()))
    pen = Pen(ax, color=color)
    label = "run length n" if simulated else "steps h"
    pen.scales(
        Scale(label, (x[0], max(last or x[-1], x[0] + 1)), simulated, log=simulated),
        Scale("distance", (bottom, top), fixed=True, log=True),
    )
    line = style.SIMULATED if simulated else style.EXACT | {"color": color or style.VERMILION}
    pen.line(x, y.clip(min=1e-20), line, "distance")
    dot = style.SIMULATED_DOTS | {"color": line["color"], "clip_on": False}
    pen.line([x[current]], [max(y[current], bottom)], dot, "_now")
    now = format_number(y[current], 2) if y[current] > 1e-12 else "≈0"
    pen.note(f"now {now}", right=False, top=False)
    return pen.describe(f"The distance from stationary is {now} at {x[current]:,.0f}.")


def checked_chain(chain: Any, most_states: int) -> MarkovChain:
    """Accept a chain, or anything that makes one."""
    checked = chain if isinstance(chain, MarkovChain) else MarkovChain(chain)
    if len(checked.states) > most_states:
        raise ValueError(
            f"This picture shows at most {most_states} states, not {len(checked.states):,}. "
            f"mclib.plot.heatmap draws up to {MOST_CELLS_ACROSS:,}."
        )
    return checked


def _read_probabilities(matrix: Any, labels: Iterable[Hashable] | None) -> tuple[Floats, States]:
    is_chain = isinstance(matrix, MarkovChain)
    k = max(getattr(matrix.Q if is_chain else matrix, "shape", ()), default=0)
    if max(k, len(matrix) if isinstance(matrix, list | dict) else 0) > MOST_CELLS_ACROSS:
        raise ValueError(
            f"A heatmap shows at most {MOST_CELLS_ACROSS:,} states. Draw a part: Q[:50, :50]."
        )
    if is_chain:
        Q, states = read_table(matrix.Q, matrix.states if labels is None else labels)
        numbered = matrix.states == tuple(range(1, k + 1))
        if not numbered or all(is_state(state, matrix.states) for state in states):
            order = positions(states, matrix.states)
            Q = Q[np.ix_(order, order)]
    else:
        Q, states = read_table(matrix, labels)
    if Q.max() > 1 + SUM_TOLERANCE:
        raise ValueError(
            f"A heatmap shows probabilities, from 0 to 1, but an entry is {Q.max():g}. For counts "
            "or percentages, draw mclib.MarkovChain(table, normalize=True)."
        )
    return Q, states


def _write_entries(pen: Pen, Q: Floats) -> None:
    cell = pen.size[0] / len(Q)
    decimals = 3 if cell > 2.7 * pen.font else 2
    size = min(pen.font, cell / (LETTER_WIDTH * (decimals + 2.5)), 0.8 * pen.size[1] / len(Q))
    most = min(int(cell / (LETTER_WIDTH * size)) - 2, 5)
    for chosen, color in (Q <= 0.78, "#222222"), (Q > 0.78, "white"):  # to suit the cell's colour
        numbers = [format_probability(p, decimals, most) for p in Q[chosen].tolist()]
        pen.labels(np.argwhere(chosen)[:, ::-1], numbers, "_entries", color=color, size=size)


def _written(value: float, decimals: int) -> str:
    return format_probability(value, decimals) if value <= 1 else format_number(value, 4, 1)


def _listed(values: Floats) -> str:
    shown = ", ".join(_written(value, 4) for value in values[:MOST_NUMBERED].tolist())
    return shown + (", …" if len(values) > MOST_NUMBERED else "")
