"""A transition matrix as a labelled table, in plain text and in HTML."""

from html import escape

from mclib.arrays import Floats
from mclib.inputs.labels import States
from mclib.writing import shorten

_MAX_SHOWN = 12  # larger chains show only their corners
_CORNER = 4
_MAX_LABEL = 24


def as_text(Q: Floats, states: States) -> str:
    cells = _cells(Q, states)
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    lines = ["  ".join(map(str.rjust, row, widths)) for row in cells]
    return "\n".join([_title(states), *lines])


def as_html(Q: Floats, states: States) -> str:
    def heading(label: str, scope: str) -> str:
        # MathJax would typeset a label such as $5-$10, but it never looks inside <code>.
        return f'<th scope="{scope}"><code>{escape(label)}</code></th>'

    (corner, *labels), *rows = _cells(Q, states)
    head = f"<td>{corner}</td>" + "".join(heading(label, "col") for label in labels)
    body = "\n".join(
        f"<tr>{heading(label, 'row')}{''.join(f'<td>{entry}</td>' for entry in entries)}</tr>"
        for label, *entries in rows
    )
    return (
        f"<table>\n<caption>{_title(states)}</caption>\n"
        f"<thead><tr>{head}</tr></thead>\n<tbody>\n{body}\n</tbody>\n</table>"
    )


def _title(states: States) -> str:
    return f"Markov chain with {len(states):,} state{'s' * (len(states) > 1)}"


def _cells(Q: Floats, states: States) -> list[list[str]]:
    k = len(states)
    shown: list[int | None] = [*range(k)]
    if k > _MAX_SHOWN:
        shown[_CORNER:-_CORNER] = [None]
    names = ["..." if i is None else " ".join(str(states[i]).splitlines()) for i in shown]
    labels = [shorten(name, _MAX_LABEL) for name in names]
    if len(set(labels)) < len(labels):  # different states must not look the same
        labels = names
    rows = [["..." if i is None or j is None else _entry(Q[i, j]) for j in shown] for i in shown]
    return [["from \\ to", *labels], *([a, *row] for a, row in zip(labels, rows, strict=True))]


def _entry(p: float) -> str:
    """Four digits, but never a rounded 1, which would make a state look absorbing."""
    return "≈1" if 0.99995 <= p < 1 else f"{p:.4g}"
