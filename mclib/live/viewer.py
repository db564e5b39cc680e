"""The kernel's end of `viewer.js`."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import anywidget
import ipywidgets as widgets
import traitlets

from mclib.live.stage import Frame
from mclib.saving import ASLEEP

Key = tuple[str, ...]  # the text in each field of each control


class Viewer(anywidget.AnyWidget):
    """Shows the frame for whatever the `fields` hold in the browser."""

    _esm = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")
    _css = Path(__file__).with_suffix(".css").read_text(encoding="utf-8")

    settings = traitlets.Dict().tag(sync=True)
    # State rather than a message, so that a view which opens later has a picture too.
    latest = traitlets.Dict().tag(sync=True)

    def __init__(self, fields: Sequence[widgets.Widget], size: tuple[float, float]) -> None:
        ids = [field.model_id for field in fields]
        super().__init__(settings={"fields": ids, "size": size, "asleep": ASLEEP})
        self._fields = fields

    def show(self, frame: Frame) -> None:
        """Send the frame for the fields as they are in the kernel."""
        key = tuple(getattr(field, "label", field.value) for field in self._fields)
        self.latest = packed({key: frame})


def packed(frames: Mapping[Key, Frame]) -> dict[str, Any]:
    """Put frames in the form that the browser takes, with each shared layer written once."""
    places: dict[str, int] = {}
    listed = [
        frame._asdict()
        | {"key": key, "layers": [places.setdefault(layer, len(places)) for layer in frame.layers]}
        for key, frame in frames.items()
    ]
    return {"frames": listed, "layers": list(places)}
