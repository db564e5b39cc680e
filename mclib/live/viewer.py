"""The kernel's end of `viewer.js`."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from time import perf_counter
from typing import Any

import anywidget
import ipywidgets as widgets
import traitlets

from mclib.live.stage import Frame
from mclib.saving import ASLEEP

Key = tuple[str, ...]  # the text in each field of each control

_LONGEST_REPLY = 30  # ms


class Viewer(anywidget.AnyWidget):
    """Shows the frame for whatever the `fields` hold in the browser.

    If it may look `ahead`, it asks for frames and keeps them. Otherwise it waits to be shown one.
    """

    _esm = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")
    _css = Path(__file__).with_suffix(".css").read_text(encoding="utf-8")

    settings = traitlets.Dict().tag(sync=True)
    # State rather than a message, so that a view which opens later has a picture too.
    latest = traitlets.Dict().tag(sync=True)

    def __init__(
        self, fields: Sequence[widgets.Widget], size: tuple[float, float], ahead: bool
    ) -> None:
        self._fields = fields
        ids = [field.model_id for field in fields]
        settings = {"fields": ids, "opening": self._key(), "size": size, "ahead": ahead}
        super().__init__(settings=settings | {"asleep": ASLEEP})

    def show(self, frame: Frame) -> None:
        """Send the frame for the fields as they are in the kernel."""
        self.latest = packed({self._key(): frame})

    def _key(self) -> Key:
        return tuple(getattr(field, "label", field.value) for field in self._fields)

    def reply(self, ticket: str, keys: Sequence[Key], frame_at: Callable[[Key], Frame]) -> None:
        """Send as many of the frames asked for as are quick to draw, and always the first."""
        began, frames = perf_counter(), {}
        for key in keys:
            frames[tuple(key)] = frame_at(key)
            if (ms := 1000 * (perf_counter() - began)) > _LONGEST_REPLY:
                break
        self.send(packed(frames) | {"ticket": ticket, "ms": ms})


def packed(frames: Mapping[Key, Frame]) -> dict[str, Any]:
    """Put frames in the form that the browser takes, with each shared layer written once."""
    places: dict[str, int] = {}
    listed = [
        frame._asdict()
        | {"key": key, "layers": [places.setdefault(layer, len(places)) for layer in frame.layers]}
        for key, frame in frames.items()
    ]
    return {"frames": listed, "layers": list(places)}
