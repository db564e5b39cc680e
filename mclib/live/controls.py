"""The controls of an explorer.

Every slider moves along a list of stops. A value between them, typed or set from Python, becomes
one more stop, where ipywidgets' numeric sliders would quietly round or clamp it.
"""

import math
from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import partial
from typing import Any, Protocol

import ipywidgets as widgets

from mclib._inputs.labels import position
from mclib._inputs.numbers import finite_number, read_number, whole_number

LARGEST_SEED = 2**31 - 1  # R's
MOST_STOPS = 500  # a track has fewer pixels than this


class Control(Protocol):
    """The browser knows a control only by the text that each of its `fields` shows."""

    widget: widgets.Widget
    fields: list[widgets.Widget]
    value: Any

    def read(self, texts: Sequence[str]) -> Any:
        """Return the value that the control has when its fields show `texts`."""


class Slider:
    """One of ipywidgets' sliders. `accept` checks a value, and `label` writes it."""

    def __init__(
        self,
        name: str,
        value: Any,
        stops: Iterable[Any],
        accept: Callable[[Any], Any],
        label: Callable[[Any], str] = str,
    ) -> None:
        self._accept, self._label = accept, label
        value = accept(value)
        self.widget = widgets.SelectionSlider(
            options=[(label(stop), stop) for stop in stops], description=name
        )
        self.fields = [self.widget]
        self.value = value

    @property
    def stops(self) -> list[Any]:
        return [stop for _, stop in self.widget.options]

    @property
    def value(self) -> Any:
        return self.widget.value

    @value.setter
    def value(self, value: Any) -> None:
        if (value := self._accept(value)) not in self.stops:
            # The browser must have the longer track before the handle moves, or it clamps it.
            with self.widget.hold_sync():
                index = self.widget.index
                self.widget.options = [(self._label(s), s) for s in sorted([*self.stops, value])]
                self.widget.index = index
        self.widget.index = self.stops.index(value)

    def read(self, texts: Sequence[str]) -> Any:
        """Return the stop that has this label, or else the number that was typed."""
        (text,), stops = texts, dict(self.widget.options)
        if text in stops:
            return stops[text]
        try:
            return read_number(text)
        except ValueError:
            raise ValueError(f"“{text}” is not a value of {self.widget.description}.") from None


def whole(name: str, value: float, low: int, high: int, stops: Iterable[int] = ()) -> Slider:
    """Whole numbers from `low` to `high`. Dragging visits them all, or only those in `stops`."""
    accept = partial(whole_number, name=name, minimum=low, maximum=high)
    stops = stops or [*range(low, high, math.ceil((high - low + 1) / MOST_STOPS)), high]
    return Slider(name, value, stops, accept)


def real(name: str, value: float, low: float, high: float, step: float) -> Slider:
    """Numbers from `low` to `high`, with a stop at every `step`."""
    if not (step > 0 and low < high):
        raise ValueError(f"{name} needs low < high and a step above 0, not {low, high, step}.")
    decimals = next(d for d in range(324) if math.isclose(round(step, d), step))
    count = math.floor((high - low) / step + 1e-9)
    stops = [
        round(low + i * step, decimals + 6) + 0.0  # adding zero turns -0 into 0
        for i in range(0, count + 1, math.ceil((count + 1) / MOST_STOPS))
    ]

    def label(number: float) -> str:
        return f"{number:.{decimals}f}" if round(number, decimals) == number else repr(number)

    return Slider(name, value, stops, partial(_within, name, low, high), label)


def logarithmic(name: str, value: float, low: float, high: float) -> Slider:
    """Round values, evenly spread on a log scale. They are whole numbers if `low` is an int."""
    if not 0 < low < high:
        raise ValueError(f"{name} needs 0 < low < high, not {low} and {high}.")

    def accept(value: Any) -> float:
        number = _within(name, low, high, value)
        return whole_number(number, name) if isinstance(low, int) else number

    return Slider(name, value, round_steps(low, high), accept, "{:,}".format)


def seed(value: float) -> Slider:
    """Seeds from 0 to 200. Any other can be typed."""
    return whole("seed", value, 0, LARGEST_SEED, range(201))


def state(name: str, value: Hashable, states: Sequence[Hashable]) -> Slider:
    """One of `states`, or of any other list of choices."""

    def accept(value: Hashable) -> Hashable:
        return states[position(value, tuple(states))]

    return Slider(name, value, states, accept)


def player(slider: Slider) -> list[widgets.Widget]:
    """Play, pause and single-step buttons for a slider, to pass to an explorer as `extras`."""
    track = slider.widget
    play = widgets.Play(track.index, max=len(track.options) - 1, interval=400, show_repeat=False)
    play.link = widgets.jslink((play, "value"), (track, "index"))  # kept, to be closed with it

    def move(change: int, _: widgets.Button) -> None:
        track.index = min(max(track.index + change, 0), len(track.options) - 1)

    back, forward = (widgets.Button(description=f"Step {way}") for way in ("back", "forward"))
    back.on_click(partial(move, -1))
    forward.on_click(partial(move, 1))
    return [play, back, forward]


def round_steps(low: float, high: float) -> list[float]:
    """1, 1.5, 2, 3, 4, 5, 7, 10, 15, ... from `low` to `high`."""
    decades = range(math.floor(math.log10(low)), math.floor(math.log10(high)) + 1)
    steps = [float(f"{lead}e{power}") for power in decades for lead in (1, 1.5, 2, 3, 4, 5, 7)]
    if isinstance(low, int):
        return [int(step) for step in steps if low <= step <= high and step.is_integer()]
    return [step for step in steps if low <= step <= high]


def _within(name: str, low: float, high: float, value: Any) -> float:
    if not low <= (number := finite_number(value, name)) <= high:
        raise ValueError(f"{name} must be from {low:,.12g} to {high:,.12g}, not {number:,.12g}.")
    return number + 0.0
