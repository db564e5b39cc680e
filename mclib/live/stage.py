"""A figure on which an explorer draws one set of values after another.

A frame must depend on the values alone. `mclib.plot` says in full how it wants each axis, so a
figure that only it has drawn on is used again, with its axes rendered once. After any other
matplotlib call the panels are made anew and the whole figure is rendered.
"""

from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple, Self

import matplotlib as mpl
from matplotlib.artist import Artist
from matplotlib.axes import Axes

from mclib.live.layout import Layout, make_room
from mclib.live.rendering import SVG_SETTINGS, layer
from mclib.plot.figure import DescribedFigure
from mclib.plot.pen import made, marks

Panels = dict[str, Axes]
Values = dict[str, Any]
Layers = dict[tuple[Any, ...], str]

_MOST_KEPT = 200  # layers of a few kilobytes


class Frame(NamedTuple):
    """One picture, as layers of SVG from back to front, or else why there is none."""

    layers: tuple[str, ...] = ()
    alt: str = ""
    error: str = ""

    @classmethod
    def failed(cls, error: Exception) -> Self:
        kind = "" if isinstance(error, ValueError) else f"{type(error).__name__}: "
        return cls(error=f"{kind}{error} The picture is the last one that worked.")


def current_style() -> dict[str, Any]:
    """Matplotlib's settings for how things look, to keep later changes out of the frames."""
    others = "backend", "interactive", "svg.", "pdf.", "ps."
    return {name: value for name, value in dict.items(mpl.rcParams) if not name.startswith(others)}


class Stage:
    """Stages for the same explorer can share the layers that are `kept`."""

    def __init__(
        self, draw: Callable[..., Any], layout: Layout, style: dict[str, Any], kept: Layers
    ) -> None:
        self._draw, self._layout, self._style = draw, layout, style
        self.values: Values | None = None
        self.result: Any = None
        self.panels: Panels = {}
        self._kept = kept
        self._setup: Hashable = None  # None if the panels cannot be used again
        with _using(self._style):
            self._size = layout.size()
            self.figure = DescribedFigure((self._size[0] / 72, self._size[1] / 72), dpi=72)
            self.figure.set_layout_engine("none")

    def draw(self, values: Values) -> None:
        with _using(self._style):
            setup, self._setup, self.values = self._setup, None, None
            reused = setup is not None and self._only_pens_drew()
            self._draw_on(self._wiped() if reused else self._rebuilt(), values)
            found = self._pens_setup()
            if reused and found != setup:  # something earlier may be showing through
                self._draw_on(self._rebuilt(), values)
                found = self._pens_setup()
            if found is None:
                make_room(self.figure)
            self._setup, self.values = found, values

    def frame(self) -> Frame:
        with self.looking(SVG_SETTINGS):
            if self._setup is None:
                return Frame((layer([self.figure], self._size),), self.figure.description)
            layers = [self._kept_layer("paper", [self.figure.patch])]
            for name, ax in self.panels.items():
                ax.apply_aspect()
                if ax.axison:
                    layers.append(self._kept_layer(name, [ax.patch]))
                    layers += [self._kept_layer(name, [axis]) for axis in (ax.xaxis, ax.yaxis)]
                    layers.append(self._kept_layer(name, list(ax.spines.values())))
                layers.append(layer(marks(ax), self._size))
                if (legend := ax.get_legend()) and legend.get_visible():
                    layers.append(self._kept_layer(name, [legend]))
            return Frame(tuple(layers), self.figure.description)

    @contextmanager
    def looking(self, settings: dict[str, Any] | None = None) -> Iterator[DescribedFigure]:
        """Render or save the figure, without that counting as drawing on it."""
        stale = self.figure.stale
        with _using(self._style | (settings or {})):
            yield self.figure
        self.figure.stale = stale

    def _draw_on(self, panels: Panels, values: Values) -> None:
        shown = (f"{name} = {v}" for name, v in values.items() if not isinstance(v, list))
        self.figure.set_label(f"At {', '.join(shown)}.")
        self.figure.stale = False
        self.result = self._draw(panels, **values)

    def _wiped(self) -> Panels:
        for ax in self.panels.values():
            ax.set_label("")
            ax.set_axis_on()
            if legend := ax.get_legend():
                legend.set_visible(False)
            for mark in marks(ax):
                mark.remove()
        return self.panels

    def _rebuilt(self) -> Panels:
        for ax in self.figure.axes:
            ax.remove()  # or `clear` would spend a frame's time on resetting each
        self.figure.clear()
        self.panels = self._layout.add_panels(self.figure)
        return self.panels

    def _only_pens_drew(self) -> bool:
        """Any setter makes a figure stale, but a pen leaves that flag as it found it."""
        drawn = (part for ax in self.figure.axes for part in [*marks(ax), ax.get_legend()])
        return not self.figure.stale and all(part in made for part in drawn if part)

    def _pens_setup(self) -> Hashable:
        """Which panels are in use and have axes. A pen puts right all else that it finds."""
        in_use = tuple((bool(ax.get_label()), ax.axison) for ax in self.panels.values())
        return in_use if self._only_pens_drew() else None

    def _kept_layer(self, panel: str, artists: Sequence[Artist]) -> str:
        key = panel, type(artists[0]), made.get(artists[0]), self._setup
        if key not in self._kept:
            if len(self._kept) > _MOST_KEPT:
                self._kept.clear()
            self._kept[key] = layer(artists, self._size)
        return self._kept[key]


@contextmanager
def _using(settings: dict[Any, Any]) -> Iterator[None]:
    """`matplotlib.rc_context`, but it touches only what differs: checking all takes 1 ms."""
    before = {name: now for name, now in dict.items(mpl.rcParams) if settings.get(name, now) != now}
    mpl.rcParams.update({name: settings[name] for name in before})
    try:
        yield
    finally:
        mpl.rcParams.update(before)
