"""A figure on which an explorer draws one set of values after another.

A frame must depend on the values alone, so the panels are made anew for each. An explorer that
draws only with `mclib.plot`, which says in full how it wants each axis, may ask to reuse them.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, NamedTuple, Self

import matplotlib as mpl
from matplotlib.artist import Artist
from matplotlib.axes import Axes

from mclib.live.layout import Layout, make_room
from mclib.live.rendering import SVG_SETTINGS, layer, using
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
    return {name: mpl.rcParams[name] for name in mpl.rcParams if not name.startswith(others)}


class Stage:
    """With a store of `kept` layers, which stages can share, axes are reused and rendered once."""

    def __init__(
        self, draw: Callable[..., Any], layout: Layout, style: dict[str, Any], kept: Layers | None
    ) -> None:
        self._draw, self._layout, self.style, self._kept = draw, layout, style, kept
        self.values: Values | None = None  # which gave `frame`, and `result` or else `error`
        self.frame = Frame()
        self.result: Any = None
        self.error: Exception | None = None
        self.panels: Panels = {}
        self.is_reusable = False
        self._last_good: Values | None = None
        with using(style):
            self._size = layout.size()
            self.figure = DescribedFigure((self._size[0] / 72, self._size[1] / 72), dpi=72)
            self.figure.set_layout_engine("none")
        self.figure.is_reused = kept is not None

    def show(self, values: Values) -> Self:
        """Draw `values`, unless they are on show. If that fails, go back to the last good ones."""
        if values != self.values:
            self.values = None  # an interrupt leaves it so
            try:
                self.frame, self.error, self._last_good = self._frame(values), None, values
            except Exception as error:  # JupyterLab would hide it in the log console
                self.frame, self.error = Frame.failed(error), error
                if self._last_good is not None:
                    with suppress(Exception):
                        self._frame(self._last_good)
            self.values = values
        return self

    def _frame(self, values: Values) -> Frame:
        with using(self.style | SVG_SETTINGS):
            reuse, self.is_reusable = self.is_reusable, False
            panels = self._wiped() if reuse else self._rebuilt()
            shown = (f"{name} = {v}" for name, v in values.items() if not isinstance(v, list))
            self.figure.set_label(f"At {', '.join(shown)}.")
            self.result = self._draw(panels, **values)
            layers = self._whole() if self._kept is None else self._in_layers(self._kept)
            self.is_reusable = self._kept is not None
            return Frame(tuple(layers), self.figure.description)

    def _whole(self) -> list[str]:
        svg, lettering = layer([self.figure], self._size)
        return [layer([self.figure], self._size)[0] if make_room(self.figure, lettering) else svg]

    def _in_layers(self, kept: Layers) -> list[str]:
        if len(kept) > _MOST_KEPT:
            kept.clear()

        def once(panel: str, artists: Sequence[Artist]) -> str:
            key = panel, type(artists[0]), made.get(artists[0])
            if key not in kept:
                kept[key] = layer(artists, self._size)[0]
            return kept[key]

        layers = [once("paper", [self.figure.patch])]
        for name, ax in self.panels.items():
            ax.apply_aspect()
            if ax.axison:
                layers += [once(name, [part]) for part in (ax.patch, ax.xaxis, ax.yaxis)]
                layers.append(once(name, list(ax.spines.values())))
            layers.append(layer(marks(ax), self._size)[0])
            if (legend := ax.get_legend()) and legend.get_visible():
                layers.append(once(name, [legend]))
        return layers

    def _wiped(self) -> Panels:
        for ax in self.panels.values():
            ax.set_label("")
            if legend := ax.get_legend():
                legend.set_visible(False)
            for mark in marks(ax):
                mark.remove()
        return self.panels

    def _rebuilt(self) -> Panels:
        for ax in self.figure.axes:
            ax.remove()  # or `clear` would spend a frame's time on resetting each
        self.figure.clear()
        self.figure.patch.set(facecolor=mpl.rcParams["figure.facecolor"], alpha=None)
        self.panels = self._layout.add_panels(self.figure)
        return self.panels
