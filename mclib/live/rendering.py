"""Matplotlib's SVG renderer, run on some of a figure's artists to make one layer of a frame."""

from collections.abc import Iterable
from io import StringIO
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.backend_bases import GraphicsContextBase
from matplotlib.backends.backend_svg import RendererSVG
from matplotlib.path import Path
from matplotlib.transforms import IdentityTransform, Transform

# Text stays text, and ids depend only on what they name.
SVG_SETTINGS = {"svg.fonttype": "none", "svg.hashsalt": "mclib", "svg.image_inline": True}

_FEW_MARKERS = 100
_NO_METADATA = dict.fromkeys(["Creator", "Date", "Format", "Type"])


class _Brief(RendererSVG):
    """Writes the same picture with fewer digits and fewer elements."""

    def open_group(self, s: str, gid: object = None) -> None:
        pass

    def close_group(self, s: str) -> None:
        pass

    def draw_path(
        self, gc: GraphicsContextBase, path: Path, transform: Transform, rgbFace: Any = None
    ) -> None:
        rounded = Path(np.round(transform.transform(path.vertices), 1), path.codes)
        # Simplifying would drop the short strokes that a cloud of dots is made of.
        rounded.should_simplify = path.should_simplify and gc.get_snap() is not False
        super().draw_path(gc, rounded, IdentityTransform(), rgbFace)  # type: ignore[no-untyped-call]

    def draw_markers(
        self,
        gc: GraphicsContextBase,
        marker_path: Path,
        marker_trans: Transform,
        path: Path,
        trans: Transform,
        rgbFace: Any = None,
    ) -> None:
        # Each reused marker is a layer for the browser to sort, so a few are quicker as one path.
        if len(path) > _FEW_MARKERS or gc.get_forced_alpha():
            super().draw_markers(gc, marker_path, marker_trans, path, trans, rgbFace)  # type: ignore[no-untyped-call]
            return
        marker = marker_trans.transform_path(marker_path)
        outlines = trans.transform(path.vertices)[:, np.newaxis] + marker.vertices
        codes = (
            [Path.MOVETO, *[Path.LINETO] * (len(marker) - 1)]
            if marker.codes is None
            else marker.codes
        )
        together = Path(outlines.reshape(-1, 2), np.tile(codes, len(path)))
        self.draw_path(gc, together, IdentityTransform(), rgbFace)


def layer(artists: Iterable[Artist], size: tuple[float, float]) -> str:
    """Return the SVG elements that paint the artists on a figure of `size` points."""
    text = StringIO()
    renderer = _Brief(*size, text, image_dpi=144, metadata=_NO_METADATA)
    start = text.tell()  # past the header, whose style sheet would leak into the page
    for artist in artists:
        artist.draw(renderer)
    renderer.finalize()
    return text.getvalue()[start:].rpartition("</svg>")[0]
