"""A figure on which an explorer draws one set of values after another."""

from collections.abc import Callable
from typing import Any, NamedTuple, Self

from matplotlib.axes import Axes

from mclib.live.layout import Layout
from mclib.live.svg import SvgRenderer
from mclib.plot.pen import redrawing

Panels = dict[str, Axes]
Values = dict[str, Any]


class Frame(NamedTuple):
    """One picture, as layers of SVG from back to front, or else why there is none."""

    layers: tuple[str, ...] = ()
    alt: str = ""
    error: str = ""

    @classmethod
    def failed(cls, error: Exception) -> Self:
        kind = "" if isinstance(error, ValueError) else f"{type(error).__name__}: "
        return cls(error=f"{kind}{error} The picture is the last one that worked.")


class Stage:
    def __init__(self, draw: Callable[..., Any], layout: Layout) -> None:
        self._draw = draw
        self.figure, self.panels = layout.build()
        self._renderer = SvgRenderer(self.figure)
        self.values: Values | None = None
        self.result: Any = None

    def draw(self, values: Values) -> None:
        self.values = None
        with redrawing(self.figure.axes):
            self.result = self._draw(self.panels, **values)
        shown = (f"{name} = {v}" for name, v in values.items() if not isinstance(v, list))
        self.figure.set_label(f"At {', '.join(shown)}.")
        self.values = values

    def frame(self) -> Frame:
        return Frame((self._renderer.frame(),), self.figure.description)
