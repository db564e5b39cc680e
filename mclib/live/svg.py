"""A matplotlib renderer that turns a live figure into inline SVG in a few milliseconds.

A bitmap that is sharp on a high-density screen takes longer to encode and decode than a whole
frame may. Matplotlib's own SVG output is a document: it redraws everything, and its style sheet
and ids would leak into the page. This writes bare shapes, and keeps those of unchanged axes.
"""

from functools import lru_cache
from html import escape
from itertools import groupby
from math import cos, radians, sin
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.backend_bases import GraphicsContextBase, RendererBase
from matplotlib.colors import to_hex
from matplotlib.font_manager import FontProperties
from matplotlib.path import Path
from matplotlib.transforms import Affine2D, Transform

from mclib.plot.figure import DescribedFigure
from mclib.plot.labels import Labels
from mclib.plot.pen import marks
from mclib.plot.style import PAPER

_COMMANDS = {Path.MOVETO: "M%.1f %.1f", Path.LINETO: " %.1f %.1f", Path.CLOSEPOLY: "Z%.0s%.0s"}
_TEMPLATES = np.array([_COMMANDS.get(np.uint8(code), "") for code in range(80)], dtype=object)
_ANCHORS = {"left": ("start", 0), "center": ("middle", 0.5), "right": ("end", 1)}


class SvgRenderer(RendererBase):
    def __init__(self, figure: DescribedFigure) -> None:
        super().__init__()
        self._figure = figure
        self._width, self._height = figure.bbox.size
        self._pixels_per_point = figure.dpi / 72
        self._flip = np.array([[1, 0, 0], [0, -1, self._height], [0, 0, 1]])
        self._written: list[str] = []
        self._kept: dict[Artist, str] = {}

    def frame(self) -> str:
        """Return the figure as it stands now."""
        previous, self._kept = self._kept, {}
        body = "".join(self._axes(ax, previous) for ax in self._figure.axes)
        paper = _colour(self._figure.get_facecolor())
        return (
            f'<rect width="{self._width:g}" height="{self._height:g}" fill="{paper}"/>'
            f'<g font-family="Arial,sans-serif">{body}</g>'
        )

    def _axes(self, ax: Axes, previous: dict[Artist, str]) -> str:
        ax.apply_aspect()
        parts = []
        ordered = sorted(marks(ax), key=Artist.get_zorder)
        for clipped, group in groupby(ordered, key=Artist.get_clip_on):
            shapes = "".join(map(self._render, group))
            parts.append(self._clip(ax, shapes) if clipped else shapes)
        surround = [*ax.spines.values(), ax.xaxis, ax.yaxis] if ax.axison else []
        for artist in filter(None, [*surround, ax.get_legend()]):
            fresh = artist not in previous or (artist.stale and artist.get_visible())
            self._kept[artist] = self._render(artist) if fresh else previous[artist]
            parts.append(self._kept[artist])
        return "".join(parts)

    def _render(self, artist: Artist) -> str:
        self._written.clear()
        if isinstance(artist, Labels):
            self._draw_labels(artist)
        elif isinstance(artist, Axis):
            self._draw_axis(artist)
        else:
            artist.draw(self)
        return "".join(self._written)

    def _clip(self, ax: Axes, shapes: str) -> str:
        """A nested viewport clips without the page-wide id that a clipPath needs."""
        x, bottom, width, height = ax.bbox.bounds
        y = self._height - bottom - height
        return (
            f'<svg x="{x:g}" y="{y:g}" width="{width:g}" height="{height:g}" '
            f'viewBox="{x:g} {y:g} {width:g} {height:g}">{shapes}</svg>'
        )

    def _draw_labels(self, labels: Labels) -> None:
        size = labels.size * self._pixels_per_point
        points = labels.get_transform().transform(labels.points).tolist()
        texts = "".join(
            _text(x, self._height - y + 0.35 * size, string)
            for (x, y), string in zip(points, labels.strings, strict=True)
        )
        halo = f'stroke="{PAPER}" stroke-width="5" stroke-linejoin="round" paint-order="stroke" '
        self._written.append(
            f'<g font-size="{size:.1f}" fill="{labels.color}" {halo if labels.backed else ""}'
            f'text-anchor="{_ANCHORS[labels.align][0]}">{texts}</g>'
        )

    def _draw_axis(self, axis: Axis) -> None:
        """Matplotlib picks the ticks. Its own drawing of them would double the time of a frame."""
        low, high = sorted(axis.get_view_interval())
        slack = 1e-9 * (high - low)
        places = axis.get_majorticklocs()
        names = axis.get_major_formatter().format_ticks(list(places))
        shown = [i for i, place in enumerate(places) if low - slack <= place <= high + slack]
        ax, model, across = axis.axes, axis.majorTicks[0], axis is axis.axes.xaxis
        along = ax.get_xaxis_transform() if across else ax.get_yaxis_transform()
        spots = np.c_[places[shown], np.zeros(len(shown))]
        points = self._to_page(along.get_affine()).transform(
            along.transform_non_affine(spots if across else spots[:, ::-1])
        )
        length = model.tick1line.get_markersize() * self._pixels_per_point
        size = float(model.label1.get_fontsize()) * self._pixels_per_point
        angle = model.label1.get_rotation()
        dx, dy = (0, length + 1.2 * size) if across else (-length - 5, 0.35 * size)
        ticks, texts = "", ""
        for (x, y), i in zip(points.tolist(), shown, strict=True):
            ticks += f"M{x:.1f} {y:.1f}{'v' if across else 'h-'}{length:.1f}"
            texts += _text(x + dx, y + dy, names[i].replace(r"\$", "$"), angle)
        anchor, ink = "middle" if across and not angle else "end", to_hex(model.label1.get_color())
        self._written.append(
            f'<path d="{ticks}" stroke="{ink}"/>'
            f'<g font-size="{size:.1f}" fill="{ink}" text-anchor="{anchor}">{texts}</g>'
        )
        axis.label.draw(self)
        axis.stale = False

    def _to_page(self, transform: Transform) -> Affine2D:
        return Affine2D(self._flip @ transform.get_matrix())

    # What follows is the interface that matplotlib's artists draw through.

    def draw_path(
        self, gc: GraphicsContextBase, path: Path, transform: Transform, rgbFace: Any = None
    ) -> None:
        # Dashing a line that runs far off the page would stall the browser.
        page = (0, 0, self._width, self._height) if rgbFace is None else None
        flat = path.cleaned(self._to_page(transform), remove_nans=True, clip=page)
        codes, vertices = np.asarray(flat.codes)[:-1], np.asarray(flat.vertices)[:-1]
        outline = "".join(_TEMPLATES[codes].tolist()) % tuple(vertices.ravel().tolist())
        fill = "none" if rgbFace is None else _colour(tuple(rgbFace))
        self._written.append(f'<path d="{outline}" fill="{fill}"{self._stroke(gc)}/>')

    def draw_markers(
        self,
        gc: GraphicsContextBase,
        marker_path: Path,
        marker_trans: Transform,
        path: Path,
        trans: Transform,
        rgbFace: Any = None,
    ) -> None:
        points = self._to_page(trans).transform(path.vertices)
        if Path.CURVE4 in np.asarray(marker_path.codes):
            # The shortest way to write a dot is a line of no length with round ends.
            dots = "M%.1f %.1fh0" * len(points) % tuple(points.ravel().tolist())
            self._written.append(
                f'<path d="{dots}" stroke="{_colour(tuple(rgbFace))}" stroke-linecap="round" '
                f'stroke-width="{2 * marker_trans.get_matrix()[0, 0]:.1f}"/>'
            )
        else:
            shape = marker_trans.transform(marker_path.vertices)
            vertices = (trans.transform(path.vertices)[:, None] + shape).reshape(-1, 2)
            strokes = [Path.MOVETO, Path.LINETO] * (len(vertices) // 2)  # a cross
            self.draw_path(gc, Path(vertices, strokes), Affine2D())

    def draw_quad_mesh(self, gc: GraphicsContextBase, transform: Transform, *mesh: Any) -> None:
        _columns, _rows, corners, _offsets, _offset_transform, colours, *_ = mesh
        grid = self._to_page(transform).transform(corners.reshape(-1, 2)).reshape(corners.shape)
        boxes = np.dstack([grid[:-1, :-1], grid[1:, 1:]]).reshape(-1, 4).tolist()
        cells = "".join(
            f'<path d="M{x:.1f} {y:.1f}H{right:.1f}V{bottom:.1f}H{x:.1f}Z" '
            f'fill="#{red:02x}{green:02x}{blue:02x}"/>'
            for (x, y, right, bottom), (red, green, blue, _) in zip(
                boxes, np.rint(255 * colours).astype(int).tolist(), strict=True
            )
        )
        self._written.append(f'<g stroke="{PAPER}">{cells}</g>')

    def draw_text(
        self,
        gc: GraphicsContextBase,
        x: float,
        y: float,
        s: str,
        prop: FontProperties,
        angle: float,
        ismath: Any = False,
        mtext: Any = None,
    ) -> None:
        # Matplotlib gives the left end. Only the browser knows the width, so let it align.
        anchor, share = _ANCHORS[mtext.get_horizontalalignment() if mtext else "center"]
        shift = share * self.get_text_width_height_descent(s, prop, ismath)[0]
        x, y = x + shift * cos(radians(angle)), y - shift * sin(radians(angle))
        size = prop.get_size_in_points() * self._pixels_per_point
        look = f' text-anchor="{anchor}" font-size="{size:.1f}" fill="{_colour(gc.get_rgb())}"'
        self._written.append(_text(x, y, s, angle, look))

    def get_text_width_height_descent(
        self, s: str, prop: FontProperties, ismath: Any
    ) -> tuple[float, float, float]:
        size = prop.get_size_in_points() * self._pixels_per_point
        return 0.53 * size * len(s), 0.95 * size, 0.2 * size

    def get_canvas_width_height(self) -> tuple[float, float]:
        return self._width, self._height

    def points_to_pixels(self, points: Any) -> Any:
        return points * self._pixels_per_point

    def _stroke(self, gc: GraphicsContextBase) -> str:
        if not gc.get_linewidth():
            return ""
        pattern: Any = gc.get_dashes()[1] or ()
        dashes = " ".join(f"{length * self._pixels_per_point:.1f}" for length in pattern)
        return (
            f' stroke="{_colour(gc.get_rgb())}" stroke-linejoin="{gc.get_joinstyle()}"'
            f' stroke-width="{gc.get_linewidth() * self._pixels_per_point:.2f}"'
            f' stroke-dasharray="{dashes or "none"}"'
        )


def _text(x: float, y: float, string: str, angle: float = 0, look: str = "") -> str:
    # Each transform is a layer for the browser to sort, so upright text goes without.
    turn = f' transform="rotate({-angle:g} {x:.1f} {y:.1f})"' if angle else ""
    return f'<text x="{x:.1f}" y="{y:.1f}"{turn}{look}>{escape(string)}</text>'


@lru_cache(maxsize=64)
def _colour(rgba: tuple[float, float, float, float]) -> str:
    return to_hex(rgba, keep_alpha=True)
