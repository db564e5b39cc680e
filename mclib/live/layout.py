"""Where an explorer's panels go."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox, BboxTransform

WIDTH = 8  # inches
_CLEARANCE = 7  # points, enough for the frame round a legend's text

# Inches around a panel for its labels and legend: left, bottom, right, top.
Margins = tuple[float, float, float, float]
MARGINS: Margins = (0.74, 0.5, 0.3, 0.3)
NO_MARGINS: Margins = (0.1, 0.05, 0.05, 0.05)


@dataclass(frozen=True)
class Layout:
    """Panels on a grid, as for `Figure.subplot_mosaic`.

    Positions are fixed in advance: a layout engine would be slow, and would move the axes
    whenever a label changed. Inches are for a font size of 10. With a larger one the margins
    grow, the heights grow less, and the width stays, so that the text is larger in any window.
    """

    mosaic: list[list[str]]
    heights: Sequence[float]  # of the rows, in inches
    widths: Sequence[float] | None = None  # of the columns, relative to each other
    margins: dict[str, Margins] = field(default_factory=dict)

    def size(self) -> tuple[float, float]:
        """The figure's width and height, in points."""
        return 72 * WIDTH, round(72 * sum(self.heights) * _magnified() ** 0.5)

    def columns(self) -> list[float]:
        """Where the columns begin and end, as shares of the width."""
        widths = self.widths or [1] * len(self.mosaic[0])
        return [sum(widths[:i]) / sum(widths) for i in range(len(widths) + 1)]

    def add_panels(self, figure: Figure) -> dict[str, Axes]:
        cells, height = np.array(self.mosaic), figure.get_figheight()
        if cells.shape != (len(self.heights), len(self.columns()) - 1):
            raise ValueError("A layout needs a height for each row, and a width for each column.")
        across = WIDTH * np.array(self.columns())
        down = height * np.cumsum([0, *self.heights]) / sum(self.heights)
        panels = {}
        for name in dict.fromkeys(cells[cells != "."].tolist()):
            rows, columns = np.nonzero(cells == name)
            left, bottom, right, top = _magnified() * np.array(self.margins.get(name, MARGINS))
            x0, x1 = across[columns.min()] + left, across[columns.max() + 1] - right
            y0, y1 = down[rows.min()] + top, down[rows.max() + 1] - bottom
            box = x0 / WIDTH, 1 - y1 / height, (x1 - x0) / WIDTH, (y1 - y0) / height
            panels[name] = figure.add_axes(box)
        return panels


def make_room(figure: Figure, lettering: list[complex]) -> bool:
    """Squeeze the panels together if any text reaches beyond the figure, and say if it did."""
    written = figure.bbox.padded(-_CLEARANCE)
    written.update_from_data_xy(np.c_[np.real(lettering), np.imag(lettering)], ignore=False)
    if all(figure.bbox.contains(*corner) for corner in written.get_points()):
        return False
    low, high = written.padded(_CLEARANCE).get_points() / figure.bbox.size
    inward = np.array([(-low).clip(0, 0.3), (1 - high).clip(-0.3, 0)])
    boxes = {ax: ax.get_position(original=True) for ax in figure.axes}
    whole = Bbox.union(list(boxes.values()))
    squeeze = BboxTransform(whole, Bbox(whole.get_points() + inward))
    for ax, box in boxes.items():
        ax.set_position(box.transformed(squeeze))
    return True


def _magnified() -> float:
    return float(mpl.rcParams["font.size"]) / 10
