"""The state diagram. Points in the plane are complex numbers here, which makes turning easy."""

from collections.abc import Hashable
from textwrap import wrap

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import NDArray

from mclib.chains import MarkovChain
from mclib.plot import style
from mclib.plot.pen import LETTER_WIDTH, Floats, Pen, shorten

Points = NDArray[np.complex128]

MOST_STATES = 20
MOST_LABELLED_ARROWS = 32
ARROW_POINTS = 14
HEAD_LENGTH = 0.11


def diagram(chain: MarkovChain, *, token: Hashable = None, ax: Axes | None = None) -> Axes:
    """Draw the states in a circle, and each possible step as an arrow as thick as it is likely.

    The state named by `token` is filled in.
    """
    Q, states = chain.Q, chain.states
    k = len(states)
    if k > MOST_STATES:
        raise ValueError(
            f"A diagram shows at most {MOST_STATES} states, not {k:,}. Try mclib.plot.heatmap."
        )
    if token is not None and token not in states:
        raise ValueError(f"The token is on {token!r}, which is not among the states.")
    centres = np.exp(1j * np.pi * ((1 if k == 2 else 0.5) - 2 * np.arange(k) / k))
    radius = min(0.3, 1.5 / k)
    reach = 1 + radius + (0.52 if Q.diagonal().any() else 0.08)
    pen = Pen(ax, size=(3.8, 3.8) if k <= 5 else (5.6, 5.6))
    pen.blank((-reach, reach), (-reach, reach))
    pen.ax.set_aspect("equal")

    sources, targets = np.nonzero(Q)
    chances = Q[sources, targets]
    curves, label_spots = _routes(
        centres[sources], centres[targets], radius, Q[targets, sources] > 0
    )
    pen.shapes(_xy(_arrows(curves, chances)), style.ARROW, "arrows")
    if len(chances) <= MOST_LABELLED_ARROWS:
        numbers = [f"{p:.2g}" if p < 0.99 else f"{p:.4g}" for p in chances]
        pen.labels(_xy(label_spots), numbers, "chances", size=8)
    else:
        pen.note("thicker is likelier", y=0.02, size=8)

    discs = centres[:, None] + radius * np.exp(2j * np.pi * np.linspace(0, 1, 41))
    pen.shapes(_xy(discs), style.STATE, "states")
    if token is not None:
        held = style.STATE | {"facecolor": style.PALE_BLUE, "edgecolor": style.BLUE, "linewidth": 3}
        pen.shapes(_xy(discs[[states.index(token)]]), held, "token")
    for state, centre in zip(states, centres, strict=True):
        _write_name(pen, str(state), centre, radius, unit=min(pen.size) / (2 * reach))

    steps = [f"{states[i]} to {states[j]} ({Q[i, j]:.3g})" for i, j in np.argwhere(Q)[:16]]
    more = ", …" if len(chances) > len(steps) else ""
    where = "" if token is None else f" The token is on {token}."
    return pen.describe(f"Diagram of {k} states: {', '.join(steps)}{more}.{where}")


def _routes(
    starts: Points, ends: Points, radius: float, two_way: NDArray[np.bool_]
) -> tuple[Points, Points]:
    """Return the points along each arrow, and a place beside it for its label."""
    along = np.linspace(0, 1, ARROW_POINTS)
    curves, spots = [], []
    for start, end, bowed in zip(starts, ends, two_way, strict=True):
        if start == end:
            middle = start * (1 + radius + 0.1)
            curves.append(middle - 0.17 * start * np.exp(-1j * (0.95 + (2 * np.pi - 1.9) * along)))
            spots.append(middle + 0.3 * start)
            continue
        heading = (end - start) / abs(end - start)
        # Opposite arrows each keep to their own left, so that they never overlap.
        left, turn = 1j * heading, np.exp(0.3j * bowed)
        tail, tip = start + radius * heading * turn, end - 1.05 * radius * heading / turn
        curve = (
            tail + (tip - tail) * along + bowed * 0.3 * abs(tip - tail) * along * (1 - along) * left
        )
        curves.append(curve)
        # Long arrows cross near their middles, so their labels go nearer the tail.
        anchor = curve[3] if abs(end - start) > 1.8 else (curve[6] + curve[7]) / 2
        spots.append(anchor + (0.09 + 0.06 * abs(left.real)) * left)
    return np.array(curves), np.array(spots)


def _arrows(curves: Points, chances: Floats) -> Points:
    """Outline each curve as a shaft with a head."""
    tips = curves[:, -1:]
    # The shaft stops at the neck: the last point that leaves room for the head.
    clear = np.abs(curves - tips) >= HEAD_LENGTH
    neck = np.where(clear, np.arange(ARROW_POINTS), 0).max(axis=1, keepdims=True)
    kept = np.minimum(np.arange(ARROW_POINTS), neck)
    heading = np.take_along_axis(np.gradient(curves, axis=1), kept, axis=1)
    shaft = np.take_along_axis(curves, kept, axis=1)
    heading[:, -1:] = tips - shaft[:, -1:]
    heading /= np.abs(heading)
    shaft[:, -1:] = tips - HEAD_LENGTH * heading[:, -1:]

    half_width = 0.004 + 0.018 * chances[:, None]
    side, barb = 1j * heading * half_width, 1j * heading[:, -1:] * (half_width + 0.032)
    head = [shaft[:, -1:] + barb, tips, shaft[:, -1:] - barb]
    return np.hstack([shaft + side, *head, (shaft - side)[:, ::-1]])


def _write_name(pen: Pen, name: str, centre: complex, radius: float, unit: float) -> None:
    """Fit a name into its disc. `unit` is the number of points in a length of 1."""
    lines = wrap(shorten(name, 27), 10) or [""]
    size = min(11, 1.85 * radius * unit / (LETTER_WIDTH * max(2, *map(len, lines))))
    rise = ((len(lines) - 1) / 2 - np.arange(len(lines))) * 1.1 * size / unit
    pen.labels(_xy(centre + 1j * rise), lines, "name", size=size)


def _xy(points: Points) -> Floats:
    return np.stack([points.real, points.imag], axis=-1)
