"""Many short strings as one artist."""

from collections.abc import Iterable, Sequence
from itertools import compress
from typing import Any, Literal

import matplotlib as mpl
import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.backends.backend_svg import RendererSVG
from matplotlib.colors import to_hex
from matplotlib.text import Text
from matplotlib.transforms import Transform, offset_copy
from numpy.typing import ArrayLike

from mclib._typing import Floats

_ANCHORS = {"left": "start", "center": "middle", "right": "end"}


class Labels(Artist):
    """Plain strings at points, centred vertically and then raised by `rise` font sizes.

    A `Text` for each cell of a heatmap would cost more than the rest of a live frame. SVG can
    align text itself, so there the strings go straight to matplotlib's writer.
    """

    zorder = 4

    def __init__(
        self,
        points: ArrayLike,
        strings: Sequence[str],
        color: str | None = None,
        size: float | None = None,
        align: Literal["left", "center", "right"] = "center",
        rise: float = 0,
    ) -> None:
        super().__init__()
        self.points, self.strings = np.reshape(points, (-1, 2)), strings
        self.color = color or mpl.rcParams["text.color"]
        self.size = size or mpl.rcParams["font.size"]
        self._align, self._rise = align, (rise - 0.35) * self.size
        self.set_clip_on(False)
        self.set_in_layout(False)

    def set_clip_path(self, *_: object, **__: object) -> None:
        """Labels are never clipped, so skip the dearest part of adding an artist to an Axes."""

    def get_children(self) -> list[Artist]:
        look: Any = {"color": self.color, "size": self.size, "ha": self._align, "parse_math": False}
        return [
            Text(x, y, string, transform=self._to_baseline(), figure=self.figure, **look)
            for (x, y), string in self._in_view(self.points)
        ]

    def draw(self, renderer: RendererBase) -> None:
        if not isinstance(renderer, RendererSVG):
            for text in self.get_children():
                text.draw(renderer)
            return
        settings: Any = mpl.rcParams
        generic = settings["font.family"]
        fonts = ",".join([*map(repr, settings.get(f"font.{generic[0]}", [])), *generic])
        look = f"font:{self.size:.1f}px {fonts};fill:{to_hex(self.color)}"
        renderer.writer.start("g", style=f"{look};text-anchor:{_ANCHORS[self._align]}")
        for (x, y), string in self._in_view(self._to_baseline().transform(self.points)):
            renderer.writer.element("text", string, x=f"{x:.1f}", y=f"{renderer.height - y:.1f}")
        renderer.writer.end("g")

    def _in_view(self, places: Floats) -> Iterable[tuple[list[float], str]]:
        """Pair places with their strings, less any whose point new limits have left outside."""
        pairs = zip(places.tolist(), self.strings, strict=True)
        if not (isinstance(self.axes, Axes) and self.axes.axison):
            return pairs
        low, high = self.axes.bbox.get_points()
        points = self.get_transform().transform(self.points)
        return compress(pairs, ((low - 1 < points) & (points < high + 1)).all(axis=1))

    def _to_baseline(self) -> Transform:
        return offset_copy(
            self.get_transform(), self.get_figure(True), y=self._rise, units="points"
        )
