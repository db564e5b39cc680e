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

_NO_METADATA = dict.fromkeys(["Creator", "Date", "Format", "Type"])


class _Brief(RendererSVG):
    """Writes the same picture with fewer digits and no groups."""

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


def layer(artists: Iterable[Artist], size: tuple[float, float]) -> str:
    """Return the SVG elements that paint the artists on a figure of `size` points."""
    text = StringIO()
    renderer = _Brief(*size, text, image_dpi=144, metadata=_NO_METADATA)
    start = text.tell()  # past the header, whose style sheet would leak into the page
    for artist in artists:
        artist.draw(renderer)
    renderer.finalize()
    return text.getvalue()[start:].rpartition("</svg>")[0]
