"""The few marks that every picture is made of.

A pen adds artists directly, since `Axes.plot` and its kin spend most of their time on
autoscaling. It leaves an axis or legend alone if it is already as asked, which lets a live
figure run a plot function for every frame and pay only for what changed.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, SupportsFloat
from weakref import WeakKeyDictionary

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.lines import Line2D
from matplotlib.patches import Patch, PathPatch, StepPatch
from matplotlib.path import Path
from matplotlib.ticker import (
    FixedFormatter,
    FixedLocator,
    FuncFormatter,
    LogLocator,
    MaxNLocator,
    NullLocator,
)
from numpy.typing import ArrayLike, NDArray

from mclib.plot.figure import new_axes
from mclib.plot.labels import Labels
from mclib.plot.style import FONT_SIZE, GREY, Style

Limits = tuple[float, float]
Floats = NDArray[np.float64]

MOST_NAMED_TICKS = 15
LONGEST_NAME = 14
LETTER_WIDTH = 0.6  # of the font size, on average


@dataclass(frozen=True)
class Scale:
    """One axis: its label, its range and the kind of ticks that it has."""

    label: str
    limits: Limits
    log: bool = False
    whole: bool = False
    names: tuple[str, ...] = ()

    @classmethod
    def of_states(cls, label: str, states: Sequence[object], downward: bool = False) -> "Scale":
        """Put the states at 0, 1, 2, ..."""
        first, last = -0.5, len(states) - 0.5
        limits = (last, first) if downward else (first, last)
        return cls(label, limits, names=tuple(map(str, states)))


_scales: WeakKeyDictionary[Axis, Scale] = WeakKeyDictionary()


class Pen:
    """Draws on `ax`, or on a new figure. `sideways` swaps x and y for scales, lines and bars."""

    def __init__(
        self, ax: Axes | None, size: tuple[float, float] = (6.4, 3.0), sideways: bool = False
    ) -> None:
        self.ax = new_axes(size) if ax is None else ax
        self.sideways = sideways

    def scales(self, x: Scale, y: Scale) -> None:
        if self.sideways:
            x, y = y, x
        for axis, scale in (self.ax.xaxis, x), (self.ax.yaxis, y):
            if _scales.get(axis) != scale or tuple(axis.get_view_interval()) != scale.limits:
                self._apply(axis, scale)

    def blank(self, x: Limits, y: Limits) -> None:
        """Set the coordinates and show no axes."""
        if self.ax.axison or (self.ax.get_xlim(), self.ax.get_ylim()) != (x, y):
            self.ax.set(xlim=x, ylim=y)
            self.ax.set_axis_off()

    def legend(self, entries: dict[str, Style]) -> None:
        """Put a key above the axes, where it can hide no data."""
        shown = self.ax.get_legend()
        if shown and [text.get_text() for text in shown.get_texts()] == list(entries):
            return
        self.ax.legend(
            [Patch(**s) if "facecolor" in s else Line2D([], [], **s) for s in entries.values()],
            entries,
            loc="lower left",
            bbox_to_anchor=(0, 1),
            ncols=len(entries),
            frameon=False,
            fontsize=FONT_SIZE - 0.5,
            borderaxespad=0.1,
            borderpad=0.3,
            handlelength=1.5,
            handletextpad=0.4,
            columnspacing=1,
        )

    def line(self, x: ArrayLike, y: ArrayLike, style: Style, name: str) -> None:
        """Draw a line or dots. A NaN lifts the pen."""
        x, y = (y, x) if self.sideways else (x, y)
        self.add(Line2D(np.asarray(x), np.asarray(y), **style), name)

    def histogram(self, edges: ArrayLike, heights: ArrayLike, style: Style, name: str) -> None:
        orientation: Any = "horizontal" if self.sideways else "vertical"
        self.add(StepPatch(heights, edges, orientation=orientation, **style), name)

    def bars(
        self, centres: ArrayLike, heights: ArrayLike, style: Style, name: str, width: float = 0.7
    ) -> None:
        """Draw separate bars, as a histogram in which every other bin is empty."""
        edges = np.add.outer(centres, [-width / 2, width / 2]).ravel()
        spaced = np.zeros(len(edges) - 1)
        spaced[::2] = heights
        self.histogram(edges, spaced, style, name)

    def shapes(self, polygons: ArrayLike, style: Style, name: str) -> None:
        """Fill polygons, given as an array of shape (count, corners, 2)."""
        self.add(PathPatch(Path.make_compound_path_from_polys(np.asarray(polygons)), **style), name)

    def band(self, x: Floats, low: Floats, high: Floats, style: Style, name: str) -> None:
        self.shapes([np.c_[np.r_[x, x[::-1]], np.r_[low, high[::-1]]]], style, name)

    def labels(self, points: ArrayLike, strings: Sequence[str], name: str, **look: Any) -> None:
        self.add(Labels(points, strings, **look), name)

    def note(self, text: str, y: float = 0.94, color: str = GREY, size: float = FONT_SIZE) -> None:
        """Write at the right edge, a fraction `y` of the way up."""
        note = Labels([0.99, y], [text], color, size, align="right", backed=True)
        note.set_transform(self.ax.transAxes)
        self.add(note, "note")

    def add(self, artist: Artist, name: str) -> None:
        # The underscore keeps it out of any legend that the caller adds later.
        artist.set_label(f"_{name}")
        self.ax.add_artist(artist)

    def describe(self, description: str) -> Axes:
        """Finish the picture by giving it its alt text."""
        self.ax.set_label(description)
        return self.ax

    @property
    def size(self) -> tuple[float, float]:
        """The width and height of the axes, in points."""
        points_per_pixel = 72 / self.ax.figure.dpi
        return self.ax.bbox.width * points_per_pixel, self.ax.bbox.height * points_per_pixel

    def _apply(self, axis: Axis, scale: Scale) -> None:
        across = axis is self.ax.xaxis
        if axis.get_label_text() == "":
            self.ax.spines[["top", "right"]].set_visible(False)
            axis.set_tick_params(labelsize=FONT_SIZE - 1, length=0 if scale.names else 3)
        axis.set_label_text(_literal(scale.label), fontsize=FONT_SIZE)
        room = self.size[0 if across else 1]
        if scale.log:
            (self.ax.set_xscale if across else self.ax.set_yscale)("log")
            axis.set_major_locator(LogLocator(numticks=10))
            axis.set_minor_locator(NullLocator())
        else:
            count = int(np.clip(room / (22 if across else 16), 3, 12 if scale.whole else 8))
            if across and max(map(abs, scale.limits)) >= 1000:
                count = max(2, min(count, int(room / 60)))
            axis.set_major_locator(MaxNLocator(count, steps=[1, 2, 5, 10], integer=scale.whole))
        axis.set_major_formatter(FuncFormatter(lambda tick, _: format_number(tick, 10)))
        if scale.names:
            self._name_ticks(axis, scale.names, room if across else np.inf)
        (self.ax.set_xlim if across else self.ax.set_ylim)(scale.limits)
        axis.stale = True
        _scales[axis] = scale

    def _name_ticks(self, axis: Axis, names: Sequence[str], room: float) -> None:
        ticks = range(0, len(names), -(-len(names) // MOST_NAMED_TICKS))
        shown = [shorten(names[tick], LONGEST_NAME) for tick in ticks]
        axis.set_major_locator(FixedLocator(ticks))
        axis.set_major_formatter(FixedFormatter([_literal(name) for name in shown]))
        if max(map(len, shown)) * len(shown) * LETTER_WIDTH * (FONT_SIZE - 1) > room:
            for label in axis.get_ticklabels():
                label.set(rotation=35, rotation_mode="anchor", ha="right")


def marks(ax: Axes) -> list[Artist]:
    """Everything that has been drawn inside the axes."""
    return [*ax.collections, *ax.patches, *ax.lines, *ax.artists]


@contextmanager
def redrawing(axes: Sequence[Axes]) -> Iterator[None]:
    """Replace the marks on `axes` with those drawn in the block, or keep them if it fails."""
    old = {mark for ax in axes for mark in marks(ax)}
    descriptions = [ax.get_label() for ax in axes]
    try:
        yield
    except BaseException:
        for ax, description in zip(axes, descriptions, strict=True):
            ax.set_label(description)
            for mark in set(marks(ax)) - old:
                mark.remove()
        raise
    for mark in old:
        mark.remove()


def format_number(value: SupportsFloat, digits: int = 4) -> str:
    """Round to significant digits, with thousands separators and a true minus sign."""
    rounded = float(f"{float(value):.{digits}g}") + 0.0  # adding zero turns -0 into 0
    return f"{rounded:,.12g}".replace("-", "−")


def shorten(name: str, length: int) -> str:
    """Cut from the middle, since similar names tend to differ at their ends."""
    if len(name) <= length:
        return name
    return name[: length // 2] + "…" + name[len(name) - (length - 1) // 2 :]


def _literal(text: str) -> str:
    """Stop matplotlib from reading "$5-$10" as a formula."""
    return text.replace("$", r"\$")
