"""Numbers and names as text, with the digits that they deserve."""

import math
from decimal import Decimal
from typing import SupportsFloat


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
