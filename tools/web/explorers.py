"""An explorer on a web page: all its frames, and the markup that `sliders.js` brings to life."""

import gzip
import json
from base64 import b64encode
from html import escape
from itertools import product
from pathlib import Path
from typing import Any

from mclib.live import Explorer
from mclib.live.controls import Slider
from mclib.live.grid import Grid
from mclib.live.viewer import packed
from tools.web.stops import choose


def publish(explorer: Explorer, text: str, source: Path, page: str) -> str:
    """Write the frames to a script, and return the HTML. `text` is the prose around it."""
    frames = source / "_static" / "frames" / f"{page}.js"
    sliders = {name: c for name, c in explorer.controls.items() if isinstance(c, Slider)}
    extras = " ".join(str(getattr(extra, "value", "")) for extra in explorer.extras)
    played = [name for name, slider in sliders.items() if slider.widget.model_id in extras]
    places = choose({name: s.stops for name, s in sliders.items()}, explorer.values, text, played)

    fields: list[dict[str, Any]] = []
    for name, control in explorer.controls.items():
        if isinstance(control, Slider):
            stops = [control.label(control.stops[i]) for i in places[name]]
            start = stops.index(control.label(control.value))
            fields.append(
                {"name": control.name, "stops": stops, "start": start, "plays": name in played}
            )
        else:
            fields += [{"stops": [text], "start": 0} for text in control.write(control.value)]
    _write_frames(explorer, [field["stops"] for field in fields], frames)

    width, height = explorer.layout.size()
    settings = {
        "frames": f"_static/frames/{frames.name}",
        "size": [width, height],
        "fields": fields,
    }
    fold = explorer.layout.columns()[1]
    shape = f"--width:{width};--height:{height};--fold:{fold:.4f}"
    grids = "".join(_matrix(c) for c in explorer.controls.values() if isinstance(c, Grid))
    image = '<img src="" loading="lazy" alt='  # the page knows where its still picture is
    return (
        f'<div class="explorer" style="{shape}" data-explorer="{escape(json.dumps(settings))}">'
        f'{grids}<div class="halves">{image}"{escape(repr(explorer))}">{image}""></div></div>'
    )


def _write_frames(explorer: Explorer, stops: list[list[str]], path: Path) -> None:
    # The first slider changes fastest and the seed slowest, so that its draws are reused.
    every = (texts[::-1] for texts in product(*stops[::-1]))
    frames = {texts: explorer.frames_at(texts)[texts] for texts in every}
    if failed := [(texts, frame.error) for texts, frame in frames.items() if frame.error]:
        raise ValueError(f"the explorer has no picture at {failed[0]}")
    data = gzip.compress(json.dumps(packed(frames), separators=(",", ":")).encode(), 6, mtime=0)
    # A script, because a page that is opened from a file may not fetch anything else.
    path.write_text(f'document.currentScript.frames = "{b64encode(data).decode()}";\n')


def _matrix(grid: Grid) -> str:
    head = "".join(f'<th scope="col">{escape(str(state))}</th>' for state in grid.states)
    rows = "".join(
        f'<tr><th scope="row">{escape(str(state))}</th><td>{"</td><td>".join(row)}</td></tr>'
        for state, row in zip(grid.states, grid.value, strict=True)
    )
    return (
        "<table><caption>Editing the matrix needs the notebook.</caption>"
        f'<tr><th scope="col">from ↓ to →</th>{head}</tr>{rows}</table>'
    )
