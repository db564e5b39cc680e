"""A control that is a table of probabilities, and never loses a finished one."""

from collections.abc import Sequence
from fractions import Fraction
from html import escape
from pathlib import Path
from typing import Any

import ipywidgets as widgets
import numpy as np

from mclib._inputs.labels import States
from mclib._inputs.numbers import as_float
from mclib._inputs.tables import check_sums, read_table, shortfall
from mclib._typing import Floats

# An output would not do: running the cell again clears it.
KEPT = "my_matrices.py"

Entries = list[list[str]]


class Grid:
    """A text box for each entry, beside the same table as code.

    Text, unlike a number box, keeps what is half typed. Each valid table that a person types is
    added to the end of a file beside the notebook, which is never read or rewritten.
    """

    def __init__(self, Q: Floats, states: States) -> None:
        self.states, self._file = states, Path(KEPT).absolute()
        self.fields: list[dict[str, Any]] = [{}] * Q.size
        self._code = widgets.HTML().add_class("mclib-code")
        self.value = self._opening = [[_as_text(p) for p in row] for row in Q.tolist()]
        self.widget = widgets.HBox(
            [widgets.HTML(self._boxes()), self._code], layout={"width": "100%"}
        )

    @property
    def value(self) -> Entries:
        return [list(row) for row in self._entries]

    @value.setter
    def value(self, entries: Entries) -> None:
        self._entries = entries
        self._show_code(f"A finished matrix that you type is added to {KEPT}.")

    def accept(self, entries: Any) -> Entries:
        k, table = len(self.states), np.array(entries, dtype=object)
        if table.shape != (k, k):
            raise ValueError(f"entries must be {k} rows of {k} entries each.")
        return self.read(table.astype(str).ravel().tolist())

    def read(self, texts: Sequence[str]) -> Entries:
        k = len(self.states)
        return [list(texts[first : first + k]) for first in range(0, k * k, k)]

    def write(self, entries: Entries) -> list[str]:
        return [text for row in entries for text in row]

    def places(self) -> list[float]:
        return [0] * len(self.fields)

    def enter(self, texts: Sequence[str]) -> None:
        before, self._entries = self._as_code(self._entries), self.read(texts)
        if (code := self._as_code(self._entries)) == before:
            return
        self.value = self._entries
        if code != self._as_code(self._opening):
            try:
                read_entries(self._entries, self.states)
                _append(self._file, code)
                self._show_code(f"It is kept in {KEPT}.")
            except ValueError:
                self._show_code("It is not finished.")
            except OSError as error:
                self._show_code(f"Copy it now, as {KEPT} cannot be written ({error.strerror}).")

    def _as_code(self, entries: Entries) -> str:
        rows = ", ".join(f"[{', '.join(map(_as_python, row))}]" for row in entries)
        return f"mclib.MarkovChain([{rows}], states={list(self.states)!r})"

    def _show_code(self, remark: str) -> None:
        self._code.value = f"As code. {remark}<code>{escape(self._as_code(self._entries))}</code>"

    def _boxes(self) -> str:
        names = [escape(str(state)) for state in self.states]
        cells = [f"<b>{name}</b>" for name in ("from ↓ to →", *names)]
        for source, row in zip(names, self._opening, strict=True):
            cells.append(f"<b>{source}</b>")
            for target, text in zip(names, row, strict=True):
                box = f'<input type="text" aria-label="from {source} to {target}" value="{text}">'
                cells.append(f'<span class="widget-text">{box}</span>')
        return f'<div class="mclib-grid" style="--states:{len(names)}">{"".join(cells)}</div>'


def read_entries(entries: Entries, states: States) -> Floats:
    """Return the typed probabilities, or say which row needs what. An empty box is 0."""
    Q, _ = read_table([[text.strip() or 0 for text in row] for row in entries], states)
    check_sums(Q.sum(axis=1), states, shortfall)
    return Q


def _append(path: Path, code: str) -> None:
    with path.open("ab", buffering=0) as file:
        end = file.tell()
        text = (f"\n{code}\n" if end else f"import mclib\n\n{code}\n").encode()
        if file.write(text) != len(text):
            file.truncate(end)  # half a line would stop the file from running
            raise OSError(0, "the disk is full")


def _as_python(text: str) -> str:
    return _as_text(p) if np.isfinite(p := as_float(text.strip() or 0)) else repr(text)


def _as_text(p: float) -> str:
    """The short decimal or the fraction that gives p, such as 0.25 or 1/3."""
    fraction = Fraction(p).limit_denominator(1000)
    decimal = f"{p:.12g}"
    return str(fraction) if len(decimal) > 6 and abs(fraction - p) <= 1e-12 * p else decimal
