"""One axis of a picture: its label, range and ticks."""

import math
from collections.abc import Sequence
from typing import NamedTuple, Self

from matplotlib.axis import Axis
from matplotlib.ticker import FixedLocator, FuncFormatter, LogLocator, MaxNLocator, NullLocator

from mclib.plot.writing import LETTER_WIDTH, format_number, shorten

Limits = tuple[float, float]

MOST_NAMED_TICKS = 15
LONGEST_NAME = 14


class Scale(NamedTuple):
    """Limits that are not `fixed` give way to whatever else is drawn on the same Axes."""

    label: str
    limits: Limits
    fixed: bool = False
    log: bool = False
    whole: bool = False
    names: tuple[str, ...] = ()

    @classmethod
    def of_states(cls, label: str, states: Sequence[object], downward: bool = False) -> Self:
        """Put the states at 0, 1, 2, ..."""
        first, last = -0.5, len(states) - 0.5
        limits = (last, first) if downward else (first, last)
        return cls(label, limits, fixed=True, names=tuple(map(str, states)))

    def apply(self, axis: Axis, room: float) -> None:
        """Set up an axis that is `room` points long."""
        ax, across = axis.axes, axis is axis.axes.xaxis
        if axis.get_scale() != (kind := "log" if self.log else "linear"):
            (ax.set_xscale if across else ax.set_yscale)(kind)
        (ax.set_xlim if across else ax.set_ylim)(self.limits, auto=not self.fixed)
        axis.set_label_text(self.label)
        room /= float(axis.majorTicks[0].label1.get_fontsize())
        slanted = False
        if self.names:
            ticks = range(0, len(self.names), math.ceil(len(self.names) / MOST_NAMED_TICKS))
            names = {tick: shorten(self.names[tick], LONGEST_NAME) for tick in ticks}
            slanted = across and max(map(len, names.values())) * len(ticks) * LETTER_WIDTH > room
            axis.set_major_locator(FixedLocator(ticks))
            # Or matplotlib would read "$5-$10" as a formula.
            axis.set_major_formatter(lambda tick, _: names.get(round(tick), "").replace("$", r"\$"))
        else:
            letters = max(len(format_number(end, 2)) for end in self.limits)
            count = max(2, int(room / (1.5 + LETTER_WIDTH * letters if across else 1.8)))
            steps = [1, 2, 5, 10]
            linear = MaxNLocator(
                min(count, 11 if self.whole else 7), steps=steps, integer=self.whole
            )
            axis.set_major_locator(LogLocator(numticks=count + 1) if self.log else linear)
            axis.set_minor_locator(NullLocator())
            axis.set_major_formatter(FuncFormatter(lambda tick, _: format_number(tick, 12)))
        if across:
            for tick in axis.majorTicks:
                turn = (
                    {"rotation": 35, "ha": "right"} if slanted else {"rotation": 0, "ha": "center"}
                )
                tick.label1.set(rotation_mode="anchor", **turn)


def headroom(value: float) -> float:
    """A limit a little above `value`. It moves in jumps, so that a drag seldom moves the axis."""
    return float(1.5 ** math.ceil(math.log(1.2 * value, 1.5)))
