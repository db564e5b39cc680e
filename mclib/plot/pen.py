"""The few marks that every picture is made of.

A pen adds artists directly, since `Axes.plot` and its kin spend most of their time on
autoscaling. It leaves an axis or legend alone if it is already as asked, which lets a live
figure run a plot function for every frame and pay only for what changed.
"""

from collections.abc import Sequence
from functools import cached_property, partial
from typing import Any
from weakref import WeakKeyDictionary

import matplotlib as mpl
import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.legend import Legend
from matplotlib.lines import Line2D
from matplotlib.patches import PathPatch, StepPatch
from matplotlib.path import Path
from matplotlib.text import Text
from numpy.typing import ArrayLike

from mclib._inputs.labels import States
from mclib._typing import Floats
from mclib.plot import style
from mclib.plot.figure import new_axes
from mclib.plot.scales import Limits, Scale
from mclib.plot.strings import Labels
from mclib.plot.style import LETTER_WIDTH, Style

# Everything that a pen made or set up. For an axis or legend, the value settles how it looks.
made: WeakKeyDictionary[Artist, Any] = WeakKeyDictionary()


class Pen:
    """Draws on `ax`, or on a new figure, until `describe` finishes the picture.

    `color` takes the place of blue. `sideways` swaps x and y for scales, lines and bars. A mark's
    `name` goes into the legend, unless it starts with an underscore.
    """

    def __init__(
        self,
        ax: Axes | None,
        size: tuple[float, float] = (5.2, 2.9),
        color: str | None = None,
        sideways: bool = False,
    ) -> None:
        self.ax = new_axes(size) if ax is None else ax
        self.font: float = mpl.rcParams["font.size"]
        self.sideways = sideways
        self._autoscale, self._is_reused = False, getattr(self.ax.figure, "is_reused", False)
        self.shared = self.ax.has_data()
        self._earlier = self.ax.get_label() if self.shared else ""
        self._colours = {style.INK: mpl.rcParams["text.color"]}
        if color is not None:
            self._colours |= dict.fromkeys([style.BLUE, style.SKY_BLUE], color)

    @cached_property
    def size(self) -> tuple[float, float]:
        """The width and height of the axes in points, before any aspect ratio shrinks them."""
        box = self.ax.get_position(original=True).transformed(self.ax.figure.transSubfigure)
        return box.width * 72 / self.ax.figure.dpi, box.height * 72 / self.ax.figure.dpi

    def names_on(self, axis: Axis, states: States) -> list[str]:
        """The names for an axis of states. Any that an earlier plot put there keep their places."""
        earlier = made[axis].names if self.shared and axis in made else ()
        return list(dict.fromkeys([*earlier, *map(str, states)]))

    def scales(self, x: Scale, y: Scale) -> None:
        """Set up the axes, before any mark is drawn."""
        if self.sideways:
            x, y = y, x
        ax = self.ax
        if ax.xaxis not in made:
            ax.spines[["top", "right"]].set_visible(False)
            ax.spines[:].set_zorder(0.6)  # beneath the marks, where a live frame puts them
            ax.set_axisbelow(True)
        self._scale(ax.xaxis, x, ax.get_shared_x_axes().get_siblings(ax), ax.get_autoscalex_on())
        self._scale(ax.yaxis, y, ax.get_shared_y_axes().get_siblings(ax), ax.get_autoscaley_on())
        self._keep_in_view(np.transpose([x.limits, y.limits]))

    def blank(self, x: Limits, y: Limits) -> None:
        """Set the coordinates and show no axes."""
        if (self.ax.get_xlim(), self.ax.get_ylim()) != (x, y):
            self.ax.set(xscale="linear", yscale="linear", xlim=x, ylim=y)
        self.ax.set_axis_off()

    def line(self, x: ArrayLike, y: ArrayLike, look: Style, name: str) -> None:
        """Draw a line or dots. A NaN lifts the pen."""
        x, y = (y, x) if self.sideways else (x, y)
        line = Line2D(np.asarray(x), np.asarray(y), **self._coloured(look))
        self.add(line, name, line.get_xydata())

    def cloud(self, x: Floats, y: Floats, look: Style, name: str) -> None:
        """Draw many dots as one line of very short strokes, which SVG writes as one element."""
        strokes = np.c_[x, x + 1e-4 * np.ptp(self.ax.get_xlim()), np.full(len(x), np.nan)]
        self.line(strokes.ravel(), y.repeat(3), look | {"snap": False}, name)

    def histogram(self, edges: Floats, heights: Floats, look: Style, name: str) -> None:
        way: Any = "horizontal" if self.sideways else "vertical"
        steps = StepPatch(heights, edges, orientation=way, **self._coloured(look))
        (steps.sticky_edges.x if self.sideways else steps.sticky_edges.y).append(0)
        self.add(steps, name, steps.get_path().vertices)

    def bars(
        self, centres: ArrayLike, heights: ArrayLike, look: Style, name: str, width: float = 0.7
    ) -> None:
        """Draw separate bars, as a histogram in which every other bin is empty."""
        edges = np.add.outer(centres, [-width / 2, width / 2]).ravel()
        spaced = np.zeros(len(edges) - 1)
        spaced[::2] = heights
        self.histogram(edges, spaced, look, name)

    def shapes(self, polygons: ArrayLike, look: Style, name: str) -> None:
        """Fill polygons, given as an array of shape (count, corners, 2)."""
        outline = Path.make_compound_path_from_polys(np.asarray(polygons))
        self.add(PathPatch(outline, **self._coloured(look)), name, np.reshape(polygons, (-1, 2)))

    def band(self, x: Floats, low: Floats, high: Floats, look: Style, name: str) -> None:
        self.shapes([np.c_[np.r_[x, x[::-1]], np.r_[low, high[::-1]]]], look, name)

    def labels(self, points: ArrayLike, strings: Sequence[str], name: str, **look: Any) -> None:
        self.add(Labels(points, strings, **look), name)

    def note(self, text: str, right: bool = True, top: bool = True) -> None:
        """Write in a box, in a corner of the axes."""
        for earlier in [mark for mark in marks(self.ax) if mark.get_label() in ("_note", "_box")]:
            earlier.remove()
        size = 0.9 * self.font
        half = np.array([LETTER_WIDTH * len(text) + 0.8, 1.4]) * size / 2 / self.size
        centre = np.abs(np.array([right, top]) - half - 3 / np.array(self.size))
        paper = style.NOTE | {"facecolor": self.ax.get_facecolor(), "transform": self.ax.transAxes}
        outline = Path(centre + half * [(-1, -1), (1, -1), (1, 1), (-1, 1), (-1, -1)], closed=True)
        self.add(PathPatch(outline, **paper), "_box")
        note = Labels(centre, [text], size=size)
        note.set_transform(self.ax.transAxes)
        self.add(note, "_note")

    def add(self, artist: Artist, name: str, reach: ArrayLike = ()) -> None:
        artist.set_label(name)
        made[self.ax.add_artist(artist)] = None
        self._keep_in_view(reach)

    def legend(self) -> None:
        """List the named marks above the axes, where they can hide no data."""
        entries = {_appearance(mark): mark for mark in self.ax.get_legend_handles_labels()[0]}
        shown = self.ax.get_legend()
        if not entries:
            return
        if shown and made.get(shown) == tuple(entries):
            shown.set_visible(True)
            return
        names = [str(handle.get_label()) for handle in entries.values()]
        width = sum(LETTER_WIDTH * len(name) + 2.2 for name in names) * self.font
        share = min(1, 1.2 * self.size[0] / max(width, 1))  # of one row that fits
        legend = self.ax.legend(
            entries.values(),
            names,
            loc="lower left",
            bbox_to_anchor=(0, 1),
            # A fixed margin has room for only one row.
            ncols=len(names) if self._is_reused else max(1, int(len(names) * share)),
            fontsize=self.font * share if self._is_reused else None,
            frameon=False,
            borderaxespad=0.1,
            borderpad=0.2,
            handlelength=1.3,
            handletextpad=0.4,
            columnspacing=0.9,
        )
        made[legend] = tuple(entries)
        for title in (child for child in self.ax.get_children() if isinstance(child, Text)):
            if title not in self.ax.texts and title not in made:
                made[title] = title.add_callback(partial(_make_way_for_title, self.ax))
        _make_way_for_title(self.ax)

    def describe(self, description: str) -> Axes:
        """Finish the picture, and add to its alt text."""
        self.ax.set_label(f"{self._earlier} {description}".strip())
        if self._autoscale:
            self.ax.autoscale_view()
        return self.ax

    def _scale(self, axis: Axis, scale: Scale, sharing: list[Axes], is_automatic: bool) -> None:
        last: Scale = made.get(axis) or Scale("", (0, 1))
        untouched = (axis.get_scale() == "log", is_automatic) == (last.log, not last.fixed)
        if scale.fixed or (untouched and not any(ax.has_data() for ax in sharing)):
            if scale != last or tuple(axis.get_view_interval()) != scale.limits:
                scale.apply(axis, self.size[axis is self.ax.yaxis])
                made[axis] = scale
        elif self._is_reused:
            raise ValueError("With reuse_axes=True, each panel can take only one picture.")
        else:
            axis.set_label_text(axis.get_label_text() or scale.label)
            self._autoscale = True

    def _keep_in_view(self, points: ArrayLike) -> None:
        """Tell matplotlib what to keep in view, should it autoscale later."""
        if not self._is_reused and len(np.atleast_1d(points)):
            self.ax.update_datalim(points)

    def _coloured(self, look: Style) -> Style:
        return {part: self._colours.get(value, value) for part, value in look.items()}


def marks(ax: Axes) -> list[Artist]:
    """Everything that has been drawn inside the axes, in the order in which it is painted."""
    surround = {*ax.spines.values(), ax.xaxis, ax.yaxis, ax.get_legend(), ax.patch}
    inside = (a for a in ax.get_children() if a not in surround and not isinstance(a, Text))
    return sorted([*inside, *ax.texts], key=Artist.get_zorder)


def _appearance(mark: Any) -> object:
    """What a mark's entry in the legend looks like."""
    if mark not in made:
        return mark
    if isinstance(mark, Line2D):
        return mark.get_label(), mark.get_color(), mark.get_marker(), mark.get_linewidth()
    return mark.get_label(), mark.get_facecolor()


def _make_way_for_title(ax: Axes, *_: object) -> None:
    legend = ax.get_legend()
    titled = any(ax.get_title(side) for side in ("left", "center", "right"))
    if titled and isinstance(legend, Legend) and legend in made:
        legend.set_bbox_to_anchor(None)
        legend.set_loc("best")
