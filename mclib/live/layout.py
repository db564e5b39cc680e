"""Where an explorer's panels go, and the table of numbers beneath them."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from matplotlib.axes import Axes

from mclib.plot import style
from mclib.plot.figure import PIXELS_PER_INCH, DescribedFigure
from mclib.plot.pen import Pen

WIDTH = 7.2  # inches
LINE = 0.21

# Inches around a panel for its labels and key: left, bottom, right, top.
Margins = tuple[float, float, float, float]
MARGINS: Margins = (0.64, 0.5, 0.16, 0.32)
NO_MARGINS: Margins = (0.05, 0.05, 0.05, 0.05)


@dataclass(frozen=True)
class Layout:
    """Panels on a grid, as for `Figure.subplot_mosaic`, over `lines` lines of text named "table".

    Positions are fixed in advance. A layout engine would be slow, and would move the axes
    whenever a label changed.
    """

    mosaic: list[list[str]]
    heights: Sequence[float]  # of the rows, in inches
    widths: Sequence[float] | None = None  # of the columns, relative to each other
    lines: int = 0
    margins: dict[str, Margins] = field(default_factory=dict)

    @property
    def size(self) -> tuple[float, float]:
        foot = LINE * self.lines + 0.12 * bool(self.lines)
        return WIDTH * PIXELS_PER_INCH, (sum(self.heights) + foot) * PIXELS_PER_INCH

    def build(self) -> tuple[DescribedFigure, dict[str, Axes]]:
        foot = LINE * self.lines + 0.12 * bool(self.lines)
        height = sum(self.heights) + foot
        figure = DescribedFigure(figsize=(WIDTH, height), dpi=PIXELS_PER_INCH)
        figure.set_layout_engine("none")
        edges = {"left": 0, "right": 1, "top": 1, "bottom": foot / height}
        panels: dict[str, Axes] = figure.subplot_mosaic(
            self.mosaic,  # type: ignore[arg-type]
            height_ratios=self.heights,
            width_ratios=self.widths,
            gridspec_kw={"wspace": 0, "hspace": 0} | edges,
        )
        for name, ax in panels.items():
            left, bottom, right, top = self.margins.get(name, MARGINS)
            x, y, across, up = ax.get_position().bounds
            across, up = across - (left + right) / WIDTH, up - (bottom + top) / height
            ax.set_position((x + left / WIDTH, y + bottom / height, across, up))
            # Fixed label positions spare matplotlib from measuring every tick on each redraw.
            ax.xaxis.set_label_coords(0.5, (0.2 - bottom) / (up * height))
            ax.yaxis.set_label_coords((0.19 - left) / (across * WIDTH), 0.5)
        if self.lines:
            panels["table"] = figure.add_axes(
                (0.03, 0.07 / height, 0.94, LINE * self.lines / height)
            )
        return figure, panels


def table(ax: Axes, rows: dict[str, tuple[str, str]], note: str = "") -> None:
    """Write rows of (simulated, exact) values, then a remark. Saved figures keep them."""
    pen = Pen(ax)
    lines = round(pen.size[1] / 72 / LINE)
    pen.blank((0, 1), (lines - 0.5, -0.5))
    if rows:
        pen.labels([0.33, 0], ["simulated"], "heading", color=style.BLUE, align="left")
        pen.labels([0.78, 0], ["exact"], "heading", color=style.VERMILION, align="left")
        points = [(x, y + 1) for y in range(len(rows)) for x in (0.02, 0.33, 0.78)]
        cells = [cell for name, values in rows.items() for cell in (name, *values)]
        pen.labels(points, cells, "cells", align="left")
        pen.line([0.02, 0.98], [0.5, 0.5], style.GUIDE | {"linewidth": 0.5}, "rule")
    pen.labels(
        [0.02, lines - 1], [note], "note", color=style.GREY if rows else style.INK, align="left"
    )
    told = [f"{name}: simulated {found}, exact {exact}." for name, (found, exact) in rows.items()]
    pen.describe(" ".join([*told, note]).strip())
