"""Writing a number with as many digits as its error allows."""

import math
from decimal import Decimal


def rounded(number: float, margin: float) -> str:
    """Write a number down to the place of the margin's second significant digit."""
    if number == 0 or math.isinf(number) or not 0 < margin < math.inf:
        return f"{number:z.15g}"
    place = Decimal(f"{margin:.1e}").adjusted() - 1
    if -8 <= place <= 4 and abs(number) < 1e16:
        return f"{round(number, -place):z.{max(-place, 0)}f}"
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
