"""The one rule that chooses which stops a web page's sliders keep.

A page holds a frame for every combination, so it cannot keep them all. Each slider keeps its
opening value, its ends, and every value that the text beside it names. Then, until the frames
run out, the slider with the fewest stops for its weight has its widest gap halved.
"""

import math
import re
from collections.abc import Collection, Mapping, Sequence
from itertools import pairwise
from typing import Any

_WEIGHTS = {"m": 5, "h": 5, "phi": 5, "steps": 5, "width": 2, "gap": 2, "seed": 0.7}
_NUMBER = re.compile(r"(?<![\w.])-?\d+(?:,\d{3})*(?:\.\d+)?(?!\w)")


def most_frames(sliders: int) -> int:
    return 125 * 2**sliders


def choose(
    stops: Mapping[str, Sequence[Any]],
    opening: Mapping[str, Any],
    text: str,
    whole: Collection[str] = (),
) -> dict[str, list[int]]:
    """Return the positions to keep on each slider. Those named in `whole` keep them all."""
    named = {float(n.replace(",", "")) for n in _NUMBER.findall(text.replace("−", "-"))}
    kept = {}
    for name, values in stops.items():
        wanted = {opening[name], values[0], values[-1]} | (named if name != "seed" else set())
        kept[name] = [i for i, value in enumerate(values) if value in wanted or name in whole]

    def has_room(name: str) -> bool:
        frames = math.prod(len(places) + (other == name) for other, places in kept.items())
        return len(kept[name]) < len(stops[name]) and frames <= most_frames(len(stops))

    while growing := [name for name in kept if has_room(name)]:
        name = min(growing, key=lambda name: len(kept[name]) / _WEIGHTS.get(name, 1))
        low, high = max(pairwise(kept[name]), key=lambda gap: gap[1] - gap[0])
        kept[name] = sorted([*kept[name], (low + high) // 2])
    return kept
