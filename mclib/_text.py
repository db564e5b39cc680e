"""Numbers, names and chains as text, with the digits that they deserve."""

import math
from decimal import Decimal
from html import escape
from typing import SupportsFloat

from mclib._inputs.labels import States
from mclib._typing import Floats

_MAX_SHOWN = 12  # larger chains show only their corners
_CORNER = 4
_MAX_LABEL = 24


def rounded(number: float, margin: float, thousands: str = "") -> str:
    """Write a number down to the place of the margin's second significant digit."""
    if number == 0 or math.isinf(number) or not 0 < margin < math.inf:
        return f"{number:z{thousands}.15g}"
    place = Decimal(f"{margin:.1e}").adjusted() - 1
    if -8 <= place <= 4 and abs(number) < 1e16:
        return f"{round(number, -place):z{thousands}.{max(-place, 0)}f}"
    decimals = min(max(Decimal(number).adjusted() - place, 0), 16)
    return f"{number:.{decimals}e}"


def rounded_interval(value: float, low: float, high: float) -> list[str]:
    """Write a value and its interval so that the nearer end can be told from the value."""
    gaps = [gap for gap in (value - low, high - value) if 0 < gap < math.inf]
    margin = min(gaps, default=0.0)
    texts = []
    for number in (value, low, high):
        text = rounded(number, margin)
        # For a probability or a variance, exactly 0 or 1 says more than nearly 0 or 1.
        if float(text) in (0, 1) and float(text) != number:
            text = rounded(number, min(margin, abs(number - float(text))))
        texts.append(text)
    return texts


def format_number(value: SupportsFloat, digits: int = 4, spread: float = math.inf) -> str:
    """Round to significant digits, with more if the value is large beside its `spread`."""
    number = float(value)
    if 0 < 10 * spread < abs(number) < math.inf:
        digits = min(digits + int(math.log10(abs(number) / spread)), 14)
    rounded = float(f"{number:.{digits}g}") + 0.0  # adding zero turns -0 into 0
    return f"{rounded:,.14g}".replace("-", "−")


def format_probability(p: float, decimals: int = 3, most_decimals: int = 5) -> str:
    """Round a probability, but never to 0 or 1, which would say impossible or certain."""
    if p == 0 or abs(p - 1) < 1e-13:  # sums of exact probabilities miss 1 by float noise
        return f"{p:.0f}"
    for places in range(decimals, most_decimals + 1):
        if round(p, places) not in (0, 1):
            return f"{p:.{places}f}".rstrip("0").rstrip(".")
    return f"≈{p:.0f}"


def shorten(name: str, length: int) -> str:
    """Cut from the middle, since similar names tend to differ at their ends."""
    if len(name) <= length:
        return name
    return name[: length // 2] + "…" + name[len(name) - (length - 1) // 2 :]


def counted(count: int, thing: str) -> str:
    return f"1 {thing}" if count == 1 else f"{count:,} {thing}s"


def chain_as_text(Q: Floats, states: States) -> str:
    cells = _cells(Q, states)
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    lines = ["  ".join(map(str.rjust, row, widths)) for row in cells]
    return "\n".join([_title(states), *lines])


def chain_as_html(Q: Floats, states: States) -> str:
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
    return f"Markov chain with {counted(len(states), 'state')}"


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
