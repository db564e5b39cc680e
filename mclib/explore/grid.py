"""An explorer whose control is the transition matrix itself."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from html import escape
from typing import Any

import ipywidgets as widgets
import numpy as np

from mclib import plot
from mclib.explore.chains import LAST_STEP, checked_chain, room_for_names
from mclib.inputs.numbers import read_number
from mclib.inputs.tables import SUM_TOLERANCE
from mclib.live import Explorer, Panels, controls
from mclib.live.layout import MARGINS, NO_MARGINS, Layout, table
from mclib.markov import MarkovChain
from mclib.plot.pen import Floats

MOST_STATES = 10


def editor(chain: MarkovChain, *, h: float = 1) -> Explorer:
    """An editable matrix, linked to its diagram, Q^h and its stationary distribution."""
    chain = checked_chain(chain, MOST_STATES)
    states = chain.states

    def draw(panels: Panels, entries: list[list[str]], h: int) -> Floats:
        edited = MarkovChain([_read_row(*row) for row in zip(states, entries, strict=True)], states)
        plot.diagram(edited, ax=panels["diagram"])
        plot.heatmap(edited.power(h), states, ax=panels["heatmap"])
        # Each closed class has states of its own, so their laws fit side by side.
        laws = edited.stationary_distributions()
        plot.distribution(
            states, laws.sum(axis=0), label="stationary", top=1.15, ax=panels["long run"]
        )
        table(panels["table"], {}, f"Q to the power {h}. {_long_run(edited, len(laws))}")
        return edited.Q

    margins = room_for_names(chain)
    if len(states) <= 4:
        mosaic, heights = [["diagram", "heatmap"], ["long run"] * 2], [3.2, 1.3 + margins[1]]
    else:
        mosaic, heights = [["diagram"] * 2, ["heatmap", "long run"]], [5.0, 2.8 + margins[1]]
    around = {"diagram": NO_MARGINS, "heatmap": margins, "long run": (MARGINS[0], *margins[1:])}
    return Explorer(
        draw,
        Layout(mosaic, heights, lines=1, margins=around),
        {"entries": Grid(chain), "h": controls.whole("h", h, 0, LAST_STEP)},
    )


class Grid:
    """A text box for each entry. Text, unlike a number box, keeps what is half typed."""

    def __init__(self, chain: MarkovChain) -> None:
        names = [str(state) for state in chain.states]
        self._boxes = [
            [
                widgets.Text(
                    _as_text(p), tooltip=f"from {source} to {target}", layout={"width": "auto"}
                )
                for target, p in zip(names, row, strict=True)
            ]
            for source, row in zip(names, chain.Q, strict=True)
        ]
        cells = [_heading("from ↓ to →"), *map(_heading, names)]
        for name, boxes in zip(names, self._boxes, strict=True):
            cells += [_heading(name), *boxes]
        columns = f"max-content repeat({len(names)}, minmax(0, 90px))"
        self.widget = widgets.GridBox(
            cells, layout={"grid_template_columns": columns, "width": "100%"}
        )

    @property
    def value(self) -> list[list[str]]:
        return [[box.value for box in boxes] for boxes in self._boxes]

    @value.setter
    def value(self, entries: Sequence[Sequence[Any]]) -> None:
        k = len(self._boxes)
        if np.shape(np.array(entries, dtype=object)) != (k, k):
            raise ValueError(f"entries must be {k} rows of {k} entries each.")
        for boxes, row in zip(self._boxes, entries, strict=True):
            for box, entry in zip(boxes, row, strict=True):
                box.value = str(entry)

    def watch(self, callback: Callable[[], None]) -> None:
        for boxes in self._boxes:
            for box in boxes:
                box.observe(lambda _: callback(), "value")


def _read_row(state: object, texts: list[str]) -> list[float]:
    row = []
    for text in texts:
        try:
            p = read_number(text.strip() or "0")
        except ValueError:
            p = np.nan
        if not 0 <= p <= 1:
            raise ValueError(
                f"In the row for {state}, “{text}” is not a probability. "
                "Type a number from 0 to 1, such as 0.25, 1/4 or 25%."
            )
        row.append(p)
    if abs(gap := 1 - sum(row)) > SUM_TOLERANCE:
        advice = f"Add {gap:.6g} to it" if gap > 0 else f"Take {-gap:.6g} from it"
        raise ValueError(f"The row for {state} adds up to {sum(row):.7g}, not 1. {advice}.")
    return row


def _as_text(p: float) -> str:
    """The short decimal or the fraction that gives p, such as 0.25 or 1/3."""
    fraction = Fraction(p).limit_denominator(1000)
    decimal = f"{p:.12g}"
    return str(fraction) if len(decimal) > 6 and abs(fraction - p) <= 1e-12 * p else decimal


def _heading(text: str) -> widgets.HTML:
    return widgets.HTML(
        f'<b style="white-space:nowrap">{escape(text)}</b>', layout={"overflow": "hidden"}
    )


def _long_run(chain: MarkovChain, laws: int) -> str:
    if laws > 1:
        return f"The bars are {laws} stationary distributions, one for each closed class."
    if chain.is_irreducible and chain.period > 1:
        return (
            f"One stationary distribution, but the period is {chain.period}: the rows never settle."
        )
    return "One stationary distribution."
