"""The one rule that chooses which stops a web page's sliders keep.

A page holds a frame for every combination, so it cannot keep them all. Each slider keeps evenly
spaced stops, with its opening value, its ends, and every value that the text names for it. Then,
until the frames run out, the slider with the fewest stops for its weight gets finer ones.
"""

import math
import re
import statistics
from collections.abc import Collection, Mapping
from itertools import pairwise
from typing import Any

from mclib.live.controls import Slider

_LEADING = {"m", "phi", "steps"}  # the sliders that a lesson is about
_FEW = 12  # stops, which are all kept: a state, say, is not near any other
_NUMBER = r"(?<![\w.])-?\d+(?:,\d{3})*(?:\.\d+)?(?!\w)"


def most_frames(sliders: int) -> int:
    return 125 * 2**sliders


def choose(
    sliders: Mapping[str, Slider], text: str, whole: Collection[str] = ()
) -> dict[str, list[Any]]:
    """Return the stops to keep on each slider. Those named in `whole` keep them all."""
    named, choices = _named(sliders, text), {}
    for name, slider in sliders.items():
        stops = slider.stops
        if name == "seed":
            first = min(stops.index(slider.value), max(len(stops) - 12, 0))
            counts = range(6 if "seed" in text else 3, 13)
            choices[name] = [sorted({slider.value, *stops[first : first + n]}) for n in counts]
        # Leaving out some values of h would hide a period.
        elif name in whole or name == "h" or len(stops) <= _FEW or not _is_number(stops[0]):
            choices[name] = [stops]
        else:
            always = {slider.value, stops[0], stops[-1], *named[name]}
            grids = [[s for s in stops if s in always or s in grid] for grid in _grids(slider)]
            least = min(15 if name in _LEADING else 6, len(stops))
            choices[name] = [grid for grid in grids if len(grid) >= least]

    def can_grow(name: str) -> bool:
        sizes = (len(grids[other == name]) for other, grids in choices.items())
        return len(choices[name]) > 1 and math.prod(sizes) <= most_frames(len(sliders))

    while growing := [name for name in choices if can_grow(name)]:
        name = min(growing, key=lambda n: len(choices[n][0]) / (4 if n in _LEADING else 1))
        choices[name].pop(0)
    return {name: grids[0] for name, grids in choices.items()}


def _is_number(stop: object) -> bool:
    return isinstance(stop, int | float)


def _grids(slider: Slider) -> list[list[Any]]:
    """Evenly spaced parts of the stops, from coarse to fine."""
    stops = slider.stops
    if stops[0] > 0 and stops[len(stops) // 2] < stops[-1] / 8:  # a logarithmic slider
        leads = [1], [1, 3], [1, 2, 5], [1, 2, 3, 5]
        return [*([s for s in stops if float(f"{s:e}"[:4]) in lead] for lead in leads), stops]
    here = stops.index(slider.value)
    step = statistics.median(b - a for a, b in pairwise(stops))
    round_strides = [
        k for k in range(100, 1, -1) if f"{k * step:e}"[:4] in ("1.00", "2.00", "5.00")
    ]
    return [stops[here % stride :: stride] for stride in (*round_strides, 1)]


def _named(sliders: Mapping[str, Slider], text: str) -> dict[str, set[float]]:
    """A number is for the slider that was mentioned last, or failing that for any that has it."""
    text = re.sub(r"`[\w.]+\(.*?\)`(?! to)|\]\(.*?\)", "", text).replace("−", "-")  # calls, links
    names = "|".join(
        rf"[`$\\]{n}\b" if len(n) < 3 else rf"\b{n}\b" for n in map(re.escape, sliders)
    )
    named: dict[str, set[float]] = {name: set() for name in sliders}
    last = None
    for word in re.findall(f"{_NUMBER}|{names}", text):
        if not re.fullmatch(_NUMBER, word):
            last = word.lstrip("`$\\")
            continue
        number = float(word.replace(",", ""))
        having = [name for name, slider in sliders.items() if number in slider.stops]
        for name in [last] if last in having else having:
            named[name].add(number)
    return named
