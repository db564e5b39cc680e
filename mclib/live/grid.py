"""A control that is a table of probabilities, and never loses what was typed into it."""

from collections.abc import Sequence
from fractions import Fraction
from html import escape
from pathlib import Path
from typing import Any

import ipywidgets as widgets
import numpy as np

from mclib._inputs.labels import States
from mclib._inputs.numbers import read_number
from mclib._inputs.tables import check_sums, read_table, shortfall
from mclib._typing import Floats

# An output would not do: running the cell again clears it.
KEPT = "my_matrices.py"


class Grid:
    """A text box for each entry, beside the same table as code.

    Text, unlike a number box, keeps what is half typed. Typing also writes the code to a file
    beside the notebook: one line for each table, from its first keystroke until Reset.
    """

    def __init__(self, Q: Floats, states: States) -> None:
        self.states, self._file = states, Path(KEPT).absolute()
        self._opening = [[_as_text(p) for p in row] for row in Q.tolist()]
        self._line = ""  # the one in the file that the next keystroke replaces
        self._setting = False

        self.fields = [
            widgets.Text(text, tooltip=f"from {source} to {target}", layout={"width": "auto"})
            for source, row in zip(states, self._opening, strict=True)
            for target, text in zip(states, row, strict=True)
        ]
        cells = [_heading("from ↓ to →"), *map(_heading, states)]
        for state, boxes in zip(states, self.read(self.fields), strict=True):
            cells += [_heading(state), *boxes]
        columns = f"max-content repeat({len(states)}, minmax(38px, 70px))"
        self._code = widgets.HTML().add_class("mclib-code")
        self.widget = widgets.HBox(
            [widgets.GridBox(cells, layout={"grid_template_columns": columns}), self._code],
            layout={"width": "100%"},
        )
        self._show_code()
        for box in self.fields:
            box.observe(self._keep, "value")

    @property
    def value(self) -> list[list[str]]:
        return self.read([box.value for box in self.fields])

    @value.setter
    def value(self, entries: Sequence[Sequence[Any]]) -> None:
        k, table = len(self.states), np.array(entries, dtype=object)
        if table.shape != (k, k):
            raise ValueError(f"entries must be {k} rows of {k} entries each.")
        if (texts := table.astype(str).tolist()) != self.value:
            self._setting, self._line = True, ""
            for box, text in zip(self.fields, np.ravel(texts).tolist(), strict=True):
                box.value = text
            self._setting = False
            self._show_code()

    def read(self, texts: Sequence[Any]) -> list[list[Any]]:
        k = len(self.states)
        return [list(texts[first : first + k]) for first in range(0, k * k, k)]

    def _as_code(self) -> str:
        rows = ", ".join(f"[{', '.join(map(_as_python, row))}]" for row in self.value)
        return f"mclib.MarkovChain([{rows}], states={list(self.states)!r})"

    def _kept_lines(self) -> list[str]:
        return self._file.read_text(encoding="utf-8").splitlines() if self._file.exists() else []

    def _keep(self, _: object) -> None:
        if self._setting:
            return
        self._show_code()
        lines = self._kept_lines()
        if lines[-1:] == [self._line]:
            lines.pop()
        self._line = self._as_code()
        self._file.write_text("\n".join([*lines, self._line, ""]), encoding="utf-8")

    def _show_code(self) -> None:
        title, code = f"As code. What you type is also kept in {KEPT}.", self._as_code()
        ending = code[code.index("], states=") :]
        earlier = [line for line in self._kept_lines() if line.endswith(ending)]
        if earlier and self.value == self._opening:
            title, code = f"You typed this earlier. It is kept in {KEPT}.", earlier[-1]
        self._code.value = f"{title}<code>{escape(code)}</code>"


def read_entries(entries: list[list[str]], states: States) -> Floats:
    """Return the typed probabilities, or say which row needs what. An empty box is 0."""
    Q, _ = read_table([[text.strip() or 0 for text in row] for row in entries], states)
    check_sums(Q.sum(axis=1), states, shortfall)
    return Q


def _number(text: str) -> float:
    try:
        return read_number(text.strip() or "0")
    except ValueError:
        return np.nan


def _as_python(text: str) -> str:
    return _as_text(p) if np.isfinite(p := _number(text)) else repr(text)


def _as_text(p: float) -> str:
    """The short decimal or the fraction that gives p, such as 0.25 or 1/3."""
    fraction = Fraction(p).limit_denominator(1000)
    decimal = f"{p:.12g}"
    return str(fraction) if len(decimal) > 6 and abs(fraction - p) <= 1e-12 * p else decimal


def _heading(name: object) -> widgets.HTML:
    return widgets.HTML(
        f'<b style="white-space:nowrap">{escape(str(name))}</b>', layout={"overflow": "hidden"}
    )
