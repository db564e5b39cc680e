"""An explorer on a web page: all its frames, and the markup that `sliders.js` brings to life."""

import gzip
import json
from base64 import b64encode
from html import escape
from itertools import product
from pathlib import Path
from typing import Any

import ipywidgets as widgets

from mclib.live import Explorer
from mclib.live.controls import Slider
from mclib.live.grid import Grid
from mclib.live.viewer import packed
from tools.web.stops import choose


def publish(explorer: Explorer, text: str, picture: str, frames: Path) -> str:
    """Write the frames to a script, and return the HTML. `text` is the prose around it."""
    sliders = {name: c for name, c in explorer.controls.items() if isinstance(c, Slider)}
    links = [extra.link for extra in explorer.extras if isinstance(extra, widgets.Play)]
    played = [name for name, s in sliders.items() if any(s.widget is k.target[0] for k in links)]
    places = choose({name: s.stops for name, s in sliders.items()}, explorer.values, text, played)

    fields: list[dict[str, Any]] = []
    for name, control in explorer.controls.items():
        if isinstance(control, Slider):
            track = control.widget
            stops = [track.options[i][0] for i in places[name]]
            start = stops.index(track.label)
            fields.append(
                {"name": track.description, "stops": stops, "start": start, "plays": name in played}
            )
        else:
            fields += [{"stops": [box.value], "start": 0} for box in control.fields]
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
    image = f'<img src="{picture}" loading="lazy" alt='
    return (
        f'<div class="explorer" style="{shape}" data-explorer="{escape(json.dumps(settings))}">'
        f'{grids}<div class="halves">{image}"{escape(repr(explorer))}">{image}""></div></div>'
    )


def _write_frames(explorer: Explorer, stops: list[list[str]], path: Path) -> None:
    # The first slider changes fastest and the seed slowest, so that its draws are reused.
    keys = (key[::-1] for key in product(*stops[::-1]))
    frames = {key: explorer.frame_at(key) for key in keys}
    if failed := [(key, frame.error) for key, frame in frames.items() if frame.error]:
        raise ValueError(f"{path.stem} has no picture at {failed[0]}")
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
