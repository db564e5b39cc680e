"""Matplotlib's SVG renderer, run on some of a figure's artists to make one layer of a frame."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from io import StringIO
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.artist import Artist
from matplotlib.backend_bases import GraphicsContextBase
from matplotlib.backends.backend_svg import RendererSVG
from matplotlib.font_manager import FontProperties, findfont
from matplotlib.path import Path
from matplotlib.textpath import text_to_path
from matplotlib.transforms import IdentityTransform, Transform

# Text stays text, and ids depend only on what they name.
SVG_SETTINGS = {"svg.fonttype": "none", "svg.hashsalt": "mclib", "svg.image_inline": True}

_NO_METADATA = dict.fromkeys(["Creator", "Date", "Format", "Type"])


class _Brief(RendererSVG):
    """Writes the same picture with fewer digits and no groups."""

    def __init__(self, size: tuple[float, float], text: StringIO) -> None:
        super().__init__(*size, text, image_dpi=144, metadata=_NO_METADATA)  # type: ignore[no-untyped-call]
        self._text = text
        self.lettering: list[complex] = []  # the corners of each text

    def draw_text(
        self,
        gc: Any,
        x: float,
        y: float,
        s: str,
        prop: Any,
        angle: float,
        ismath: Any = False,
        mtext: Any = None,
    ) -> None:
        width, height, descent = self.get_text_width_height_descent(s, prop, ismath)
        corners = np.add.outer([0, width], [-1j * descent, 1j * (height - descent)]).ravel()
        self.lettering += [*(corners * np.exp(1j * np.radians(angle)) + x + 1j * (self.height - y))]
        # A browser lacks the fonts of formulas, so those are drawn as outlines.
        with using({"svg.fonttype": "path"} if ismath else {}):
            super().draw_text(gc, x, y, s, prop, angle, ismath, mtext)  # type: ignore[no-untyped-call]

    def get_text_width_height_descent(self, s: str, prop: FontProperties, ismath: Any) -> Any:
        """Matplotlib remembers these for one renderer, and each frame has a new one."""
        return _measured(s, prop.copy(), ismath, findfont(prop))

    def draw_markers(
        self,
        gc: Any,
        marker: Path,
        size: Transform,
        path: Path,
        trans: Transform,
        rgbFace: Any = None,
    ) -> None:
        """Let matplotlib write one marker, and copy it: it would work out each one's style anew."""
        start = self._text.tell()
        super().draw_markers(
            gc, marker, size, Path([(0, self.height)]), IdentityTransform(), rgbFace
        )  # type: ignore[no-untyped-call]
        self._text.seek(start)
        before, use, after = re.split("(<use .*/>)", self._text.read())
        left, right = use.split('x="0" y="0"')
        points = trans.transform(path.vertices) * [1, -1] + [0, self.height]
        points = points[np.isfinite(points).all(axis=1)].tolist()
        self._text.seek(start)
        self._text.truncate()
        copies = (f'{left}x="{x:.1f}" y="{y:.1f}"{right}' for x, y in points)
        self._text.write(before + "".join(copies) + after)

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


@lru_cache(maxsize=1_000)
def _measured(text: str, font: FontProperties, ismath: Any, _file: str) -> Any:
    return text_to_path.get_text_width_height_descent(text, font, ismath)


def layer(artists: Iterable[Artist], size: tuple[float, float]) -> tuple[str, list[complex]]:
    """Return the SVG that paints artists on a figure of `size` points, and its texts' corners."""
    text = StringIO()
    renderer = _Brief(size, text)
    start = text.tell()  # past the header, whose style sheet would leak into the page
    for artist in artists:
        artist.draw(renderer)
    renderer.finalize()
    return text.getvalue()[start:].rpartition("</svg>")[0], renderer.lettering


@contextmanager
def using(settings: dict[Any, Any]) -> Iterator[None]:
    """`matplotlib.rc_context`, but it touches only what differs: checking all takes 1 ms."""
    before = {name: now for name, value in settings.items() if (now := mpl.rcParams[name]) != value}
    mpl.rcParams.update({name: settings[name] for name in before})
    try:
        yield
    finally:
        mpl.rcParams.update(before)
