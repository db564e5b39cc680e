"""Numbers and names, as a picture writes them."""

import math
from typing import SupportsFloat

LETTER_WIDTH = 0.6  # of the font size, on average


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
