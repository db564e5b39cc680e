"""An explorer on a web page: all its frames, and the markup that `sliders.js` brings to life."""

import gzip
import json
from base64 import b64encode
from html import escape
from itertools import chain, product
from pathlib import Path
from typing import Any

from mclib.live import Explorer
from mclib.live.controls import Slider
from mclib.live.grid import Grid
from mclib.live.viewer import packed
from tools.web.stops import choose

Choices = dict[str, list[str]]  # what a page's field can show, with the control's texts for each


def publish(explorer: Explorer, text: str, source: Path, page: str) -> str:
    """Write the frames to a script, and return the HTML. `text` is the prose around it."""
    sliders = {name: c for name, c in explorer.controls.items() if isinstance(c, Slider)}
    extras = " ".join(str(getattr(extra, "value", "")) for extra in explorer.extras)
    played = [name for name, slider in sliders.items() if slider.widget.model_id in extras]
    kept = choose(sliders, text, played)

    fields: list[dict[str, Any]] = []
    choices: list[Choices] = []
    for name, control in explorer.controls.items():
        if isinstance(control, Slider):
            choices.append({control.label(stop): control.write(stop) for stop in kept[name]})
            start = kept[name].index(control.value)
            field = {"name": control.name, "start": start, "plays": name in played}
        else:
            choices.append(_matrices(control))
            field = {"name": "matrix", "start": 0, "tables": list(choices[-1].values())}
        fields.append(field | {"stops": list(choices[-1])})
    frames = f"_static/frames/{page}.js"
    write_carrier(source / frames, _frames(explorer, choices))

    width, height = explorer.layout.size()
    settings = {"frames": frames, "size": [width, height], "fields": fields}
    shape = f"--width:{width};--height:{height};--fold:{_fold(explorer):.4f}"
    grids = "".join(_table(c) for c in explorer.controls.values() if isinstance(c, Grid))
    image = '<img src="" loading="lazy" alt='  # the page knows where its still picture is
    return (
        f'<div class="explorer" style="{shape}" data-explorer="{escape(json.dumps(settings))}">'
        f'{grids}<div class="halves">{image}"{escape(repr(explorer))}">{image}""></div></div>'
    )


def write_carrier(path: Path, content: bytes) -> None:
    """Write a script for `carriedBy` in dom.js."""
    data = b64encode(gzip.compress(content, 6, mtime=0)).decode()
    path.write_text(f'document.currentScript.carried = "{data}";\n')


def _fold(explorer: Explorer) -> float:
    """Where a narrow screen cuts the picture: between two columns that no panel crosses."""
    mosaic = explorer.layout.mosaic
    is_clean = all(len(row) == 2 and (row[0] != row[1] or row[0] == ".") for row in mosaic)
    return explorer.layout.columns()[1] if is_clean else 1


def _frames(explorer: Explorer, choices: list[Choices]) -> bytes:
    frames = {}
    # The first slider changes fastest and the seed slowest, so that its draws are reused.
    for shown in (backwards[::-1] for backwards in product(*choices[::-1])):
        texts = tuple(chain(*(choice[s] for choice, s in zip(choices, shown, strict=True))))
        frames[shown] = explorer.frames_at(texts)[texts]
        if error := frames[shown].error:
            raise ValueError(f"the explorer has no picture at {shown}. {error}")
    return json.dumps(packed(frames), separators=(",", ":")).encode()


def _matrices(grid: Grid) -> Choices:
    """A page cannot draw a matrix that is typed, so it offers to make each state absorbing."""
    matrices = {"as given": grid.write(grid.value)}
    for i, state in enumerate(grid.states):
        rows = grid.value
        rows[i] = [str(int(j == i)) for j in range(len(rows))]
        matrices[f"{state} never ends"] = grid.write(rows)
    return matrices


def _table(grid: Grid) -> str:
    head = "".join(f'<th scope="col">{escape(str(state))}</th>' for state in grid.states)
    rows = "".join(
        f'<tr><th scope="row">{escape(str(state))}</th><td>{"</td><td>".join(row)}</td></tr>'
        for state, row in zip(grid.states, grid.value, strict=True)
    )
    return (
        "<table><caption>Typing other numbers needs the notebook.</caption>"
        f'<tr><th scope="col">from ↓ to →</th>{head}</tr>{rows}</table>'
    )
