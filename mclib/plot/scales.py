"""One axis of a picture: its label, range and ticks."""

import math
from collections.abc import Sequence
from typing import NamedTuple, Self

from matplotlib.axis import Axis
from matplotlib.ticker import FixedLocator, LogLocator, MaxNLocator, NullLocator

from mclib._text import format_number, shorten
from mclib.plot.style import LETTER_WIDTH

Limits = tuple[float, float]

LONGEST_NAME = 14
_WIDEST_LEVEL_TICK = 5  # letters that fit beside a y axis whose margin is fixed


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
        turned = (self._name_ticks if self.names else self._number_ticks)(axis, room, across)
        if across:
            turn = {"rotation": 35 * turned, "ha": "right" if turned else "center"}
        else:
            turn = {"rotation": 90 * turned, "va": "center" if turned else "center_baseline"}
        for tick in axis.majorTicks:
            tick.label1.set(**turn)

    def _name_ticks(self, axis: Axis, room: float, across: bool) -> bool:
        """Name as many states as fit in `room` font sizes, and say whether to slant them."""
        names = dict(enumerate(shorten(name, LONGEST_NAME) for name in self.names))
        letters = max(map(len, names.values()))
        slanted = across and letters > 2 and letters * len(names) * LETTER_WIDTH > room
        each = 1.8 if slanted else LETTER_WIDTH * max(letters, min(letters + 1, 3)) if across else 1
        axis.set_major_locator(FixedLocator(list(names)[:: math.ceil(len(names) * each / room)]))
        # Or matplotlib would read "$5-$10" as a formula.
        axis.set_major_formatter(lambda tick, _: names.get(round(tick), "").replace("$", r"\$"))
        return slanted

    def _number_ticks(self, axis: Axis, room: float, across: bool) -> bool:
        """Write as many numbers as fit in `room` font sizes, and say whether to turn them."""
        most = 11 if self.whole else 7
        finest = MaxNLocator(most, steps=[1, 2, 5], integer=self.whole)
        ticks = self.limits if self.log else finest.tick_values(*self.limits)[1:-1]
        letters = max((len(_tick(tick)) for tick in ticks), default=1)
        is_reused = getattr(axis.figure, "is_reused", False)
        turned = is_reused and not (across or self.log) and letters > _WIDEST_LEVEL_TICK
        count = max(2, int(room / (1.5 + LETTER_WIDTH * letters if across else 1.8)))
        # With room for two, a step of 5 may leave only one, and matplotlib then writes four.
        steps = [1, 2, 3, 4, 5] if count == 2 else [1, 2, 5]
        spaced = _TwoTicks if turned else MaxNLocator
        linear = spaced(min(count, most), steps=steps, integer=self.whole)
        axis.set_major_locator(LogLocator(numticks=count + 1) if self.log else linear)
        axis.set_minor_locator(NullLocator())
        axis.set_major_formatter(_tick)
        return turned


class _TwoTicks(MaxNLocator):
    """Long numbers that are turned need room between them, and above the top one."""

    def tick_values(self, vmin: float, vmax: float) -> list[float]:
        low, high = sorted([vmin, vmax - 0.1 * (vmax - vmin)])  # the axis may be upside down
        inside = [tick for tick in super().tick_values(low, high) if low <= tick <= high]
        return [inside[0], inside[-1]]


def _tick(value: float, _: object = None) -> str:
    return format_number(value, 12)


def headroom(value: float) -> float:
    """A limit a little above `value`. It moves in jumps, so that a drag seldom moves the axis."""
    return float(1.5 ** math.ceil(math.log(1.2 * value, 1.5)))
