"""Many short strings as one artist."""

from collections.abc import Sequence
from typing import Literal

import numpy as np
from matplotlib.artist import Artist
from matplotlib.backend_bases import RendererBase
from matplotlib.text import Text
from matplotlib.transforms import Bbox
from numpy.typing import ArrayLike

from mclib.plot.style import FONT_SIZE, INK, PAPER

Align = Literal["left", "center", "right"]


class Labels(Artist):
    """Plain strings at points, centred vertically.

    A `Text` for each cell of a heatmap would cost more than the rest of a live frame, so they
    are built only when one of matplotlib's own renderers asks for them.
    """

    zorder = 4

    def __init__(
        self,
        points: ArrayLike,
        strings: Sequence[str],
        color: str = INK,
        size: float = FONT_SIZE,
        align: Align = "center",
        backed: bool = False,
    ) -> None:
        super().__init__()
        self.points = np.reshape(points, (-1, 2))
        self.strings, self.color, self.size, self.align = strings, color, size, align
        self.backed = backed  # by paper, to be legible over other marks
        self.set_clip_on(False)

    def set_clip_path(self, *_: object, **__: object) -> None:
        """Labels are never clipped, so skip the dearest part of adding an artist to an Axes."""

    def get_children(self) -> list[Artist]:
        return [
            Text(
                x,
                y,
                string,
                color=self.color,
                fontsize=self.size,
                ha=self.align,
                va="center_baseline",
                bbox={"facecolor": PAPER, "linewidth": 0, "pad": 0} if self.backed else None,
                parse_math=False,
                usetex=False,
                transform=self.get_transform(),
                figure=self.figure,
            )
            for (x, y), string in zip(self.points, self.strings, strict=True)
        ]

    def get_window_extent(self, renderer: RendererBase | None = None) -> Bbox:
        boxes = [text.get_window_extent(renderer) for text in self.get_children()]
        return Bbox.union(boxes) if boxes else Bbox.null()

    def draw(self, renderer: RendererBase) -> None:
        for text in self.get_children():
            text.draw(renderer)
