"""The state diagram. Points in the plane are complex numbers here, which makes turning easy."""

from collections.abc import Hashable
from textwrap import wrap
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import NDArray

from mclib._inputs.labels import position
from mclib._text import format_probability, shorten
from mclib._typing import Floats, Mask
from mclib.plot import style
from mclib.plot.pen import Pen
from mclib.plot.states import checked_chain
from mclib.plot.style import LETTER_WIDTH

Points = NDArray[np.complex128]

MOST_STATES = 20
MOST_LABELLED_ARROWS = 32
ARROW_POINTS = 15
HEAD_LENGTH = 0.11

_ALONG, _MIDDLE = np.linspace(0, 1, ARROW_POINTS), ARROW_POINTS // 2


def diagram(chain: Any, *, token: Hashable = None, ax: Axes | None = None) -> Axes:
    """Draw the states in a circle, and each possible step as an arrow as thick as it is likely.

    `chain` is a MarkovChain, or a matrix that makes one. The state named by `token` is filled in.
    """
    chain = checked_chain(chain, MOST_STATES)
    Q, states, k = chain.Q, chain.states, len(chain.states)
    held = [] if token is None else [position(token, states)]
    centres = np.exp(1j * np.pi * ((1 if k == 2 else 0.5) - 2 * np.arange(k) / k))
    radius = min(0.3, 1.8 / k)
    sources, targets = np.nonzero(Q)
    chances = Q[sources, targets]
    short = np.isin((targets - sources) % k, [0, 1, k - 1])
    curves = np.array(
        [
            _route(centres[i], centres[j], radius, Q[j, i] > 0, swerve=k > 6 and not near)
            for i, j, near in zip(sources, targets, short, strict=True)
        ]
    )
    discs = centres[:, None] + radius * np.exp(2j * np.pi * np.linspace(0, 1, 41))
    spots = _label_spots(curves, short)
    everything = _xy(np.r_[discs.ravel(), curves.ravel(), spots - 0.1, spots + 0.1])
    low, high = everything.min(axis=0) - 0.08, everything.max(axis=0) + 0.08

    pen = Pen(ax, size=(3.8, 3.6) if k <= 5 and len(chances) <= 16 else (5.2, 5.2))
    pen.blank((low[0], high[0]), (low[1], high[1]))
    pen.ax.set_aspect("equal")
    pen.shapes(_xy(_arrows(curves, chances)), style.ARROW, "_arrows")
    pen.shapes(_xy(discs), style.STATE, "_states")
    unit = float(min(pen.size / (high - low)))
    if len(chances) <= MOST_LABELLED_ARROWS:
        numbers = [format_probability(p, 2) for p in chances.tolist()]
        _write(pen, spots, numbers, 0.85 * pen.font, unit, "_chances")
    else:
        pen.note("thicker is likelier", top=False)
    names = [_lines(str(state)) for state in states]
    lines = [line for name in names for line in name]
    fitting = 1.85 * radius * unit / (LETTER_WIDTH * max(2, *map(len, lines)))
    size = float(np.clip(fitting, 0.7 * pen.font, 1.1 * pen.font))  # better spilt than vanished
    rises = [((len(name) - 1) / 2 - np.arange(len(name))) * 1.1 * size / unit for name in names]
    spots = np.concatenate(
        [centre + 1j * rise for centre, rise in zip(centres, rises, strict=True)]
    )
    _write(pen, spots, lines, size, unit, "_names")
    if held:
        pen.shapes(_xy(discs[held]), style.TOKEN, "_token")

    steps = [
        f"{states[i]} to {states[j]} ({format_probability(Q[i, j])})"
        for i, j in np.argwhere(Q)[:16]
    ]
    more = ", …" if len(chances) > len(steps) else ""
    where = "" if token is None else f" The token is on {token}."
    return pen.describe(f"Diagram of {k} states: {', '.join(steps)}{more}.{where}")


def _route(start: complex, end: complex, radius: float, two_way: bool, swerve: bool) -> Points:
    """The points along one arrow, from the rim of one disc to the rim of the other."""
    if start == end:
        turns = np.exp(-1j * (0.95 + (2 * np.pi - 1.9) * _ALONG))
        return np.asarray(start * (1 + radius + 0.1 - 0.17 * turns))
    middle, left = (start + end) / 2, 1j * (end - start) / abs(end - start)
    # Opposite arrows each keep to their own left. On a crowded circle, long ones dodge the discs.
    bend = middle * (0.6 if swerve else 1) + 0.17 * min(abs(end - start), 1.2) * left * two_way
    tail = start + radius * (bend - start) / abs(bend - start)
    tip = end + 1.05 * radius * (bend - end) / abs(bend - end)
    return np.asarray((1 - _ALONG) ** 2 * tail + 2 * _ALONG * (1 - _ALONG) * bend + _ALONG**2 * tip)


def _label_spots(curves: Points, short: Mask) -> Points:
    """Put labels beside short arrows, and on the others wherever they are least crowded."""
    middles = curves[:, _MIDDLE]
    left = 1j * (curves[:, _MIDDLE + 1] - curves[:, _MIDDLE - 1])
    left /= np.abs(left)
    spots = middles + (0.1 + 0.08 * np.abs(left.real)) * left
    for i in np.flatnonzero(~short):
        others = np.delete(curves, i, axis=0).ravel()
        choices = curves[i, 2:-3]
        placed = spots[short | (np.arange(len(spots)) < i)]
        from_labels = np.abs(choices[:, None] - placed).min(axis=1, initial=0.25)
        from_arrows = np.abs(choices[:, None] - others).min(axis=1, initial=0.1)
        spots[i] = choices[np.argmax(from_labels + from_arrows)]
    return np.asarray(spots)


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


def _lines(name: str) -> list[str]:
    return [shorten(line, 12) for line in wrap(shorten(name, 27), 9, break_long_words=False)]


def _write(pen: Pen, spots: Points, texts: list[str], size: float, unit: float, name: str) -> None:
    """Write on patches of paper. `unit` is the number of points in a length of 1."""
    widths = LETTER_WIDTH * np.array([[len(text)] for text in texts])
    corners = (widths * [-1, 1, 1, -1] + [-1j, -1j, 1j, 1j]) * size / unit / 2
    paper = {"facecolor": pen.ax.figure.get_facecolor(), "linewidth": 0}
    pen.shapes(_xy(spots[:, None] + corners), paper, "_paper")
    pen.labels(_xy(spots), texts, name, size=size)


def _xy(points: Points) -> Floats:
    return np.stack([points.real, points.imag], axis=-1)
