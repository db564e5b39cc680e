"""The kernel's end of `viewer.js`."""

import time
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import anywidget
import traitlets

from mclib.live.stage import Frame
from mclib.saving import ASLEEP

Texts = tuple[str, ...]  # what each field of each control shows

_OFFLINE = "The kernel cannot be reached. What you enter is sent when the connection is back."
_LONGEST_REPLY = 30  # ms
_LONGEST_WAIT = 50  # ms in the kernel's queue, where a cell may be waiting too

# How long recent requests took to be read, by two clocks. The quickest did not wait in the queue.
_journeys: deque[float] = deque(maxlen=300)


class Viewer(anywidget.AnyWidget):
    """Sends the kernel what a person enters in the controls, and shows the frame for it."""

    _esm = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")
    _css = Path(__file__).with_suffix(".css").read_text(encoding="utf-8")

    # These travel one way, to the browser. They are state, so a view that opens later has them.
    settings = traitlets.Dict().tag(sync=True)
    taken = traitlets.Dict().tag(sync=True)  # the kernel's values, and the last entry that it read
    latest = traitlets.Dict().tag(sync=True)  # the frame for the last values that Python set

    def __init__(self, **settings: Any) -> None:
        super().__init__()
        self.settings = settings | {"id": self.model_id, "asleep": ASLEEP, "offline": _OFFLINE}

    def is_overdue(self, sent: float) -> bool:
        """Say whether a request has waited so long that drawing ahead would hold up a cell."""
        _journeys.append(1000 * time.time() - sent)
        return _journeys[-1] - min(_journeys) > _LONGEST_WAIT

    def reply(
        self, ticket: str, wanted: Sequence[Texts], frames_at: Callable[[Texts], dict[Texts, Frame]]
    ) -> None:
        """Send as many of the frames as are quick to draw, and always the first."""
        began, ms = time.perf_counter(), 0.0
        frames: dict[Texts, Frame] = {}
        for texts in wanted:
            frames |= frames_at(tuple(texts))
            if (ms := 1000 * (time.perf_counter() - began)) > _LONGEST_REPLY:
                break
        self.send(packed(frames) | {"ticket": ticket, "ms": ms})


def packed(frames: Mapping[Texts, Frame]) -> dict[str, Any]:
    """Put frames in the form that the browser takes, with each shared layer written once."""
    places: dict[str, int] = {}
    listed = [
        frame._asdict()
        | {"texts": texts, "layers": [places.setdefault(svg, len(places)) for svg in frame.layers]}
        for texts, frame in frames.items()
    ]
    return {"frames": listed, "layers": list(places)}
