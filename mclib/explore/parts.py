"""The layouts and controls that several explorers share.

Every layout is two columns, and no panel crosses between them. That keeps a picture low enough
for a projector, and lets a narrow screen show one column above the other.
"""

from collections.abc import Sequence
from functools import partial

import numpy as np

from mclib._inputs.labels import States
from mclib._numerics import structure
from mclib._typing import Floats
from mclib.live import Explorer, Layout, controls
from mclib.live.layout import MARGINS, NO_MARGINS, Margins
from mclib.markov import MarkovChain
from mclib.plot.scales import LONGEST_NAME
from mclib.plot.states import MOST_NUMBERED

LAST_STEP = 100
WIDE_LEFT = 4.6, 3.4
_INDENTED = 0.3, *NO_MARGINS[1:]

# The course's pictures are quick, depend on the values alone, and use only `mclib.plot`.
held = partial(Explorer, ahead=True, reuse_axes=True)


def layout(
    mosaic: list[list[str]],
    heights: Sequence[float],
    widths: Sequence[float] | None = None,
    **margins: Margins,
) -> Layout:
    return Layout(mosaic, heights, widths, {"table": NO_MARGINS, "note": _INDENTED} | margins)


def beside_table(panel: str) -> Layout:
    return layout([[panel, "table"]], [3.2], WIDE_LEFT)


def over_table(left: str, right: str, widths: Sequence[float] | None = None) -> Layout:
    return layout([[left, right], ["table", "note"]], [2.7, 0.75], widths)


def horizon(h: float) -> controls.Slider:
    """Most happens in the first steps, so they get most of the track."""
    return controls.whole("h", h, 0, LAST_STEP, [*range(20), *range(20, LAST_STEP + 1, 5)])


def long_run_period(chain: MarkovChain, stationary: Floats) -> int:
    """The period of a chain's one closed class."""
    return structure.period(chain.Q[np.ix_(stationary > 0, stationary > 0)])


def probability_top(highest: float) -> float:
    """Few heights for the axis, so that the bars are seen to change."""
    return next(top for top in (0.08, 0.16, 0.32, 0.64, 1.3) if highest <= 0.8 * top)


def room_for_names(states: States) -> tuple[Margins, Margins]:
    """Margins for a panel with the states along both axes, and for one with them along x."""
    letters = min(max(len(str(state)) for state in states), LONGEST_NAME)
    bottom = MARGINS[1] + 0.048 * letters * (letters > 2 and letters * len(states) > 22)
    top = MARGINS[3] if len(states) > MOST_NUMBERED else 0.1  # a larger heatmap has a legend
    return (0.45 + 0.08 * letters, bottom, 0.15, top), (MARGINS[0], bottom, 0.15, MARGINS[3])
