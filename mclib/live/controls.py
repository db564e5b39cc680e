"""The controls of an explorer.

A control owns its value, which travels to and from the browser as text. Its widget never changes.
A slider moves along a fixed list of stops, and can also hold any value between them that is typed
or set from Python, where ipywidgets' numeric sliders would quietly round or clamp it.
"""

import math
from bisect import bisect
from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import partial
from typing import Any, Protocol

import ipywidgets as widgets

from mclib._inputs.labels import position
from mclib._inputs.numbers import finite_number, read_number, whole_number

LARGEST_SEED = 2**31 - 1  # R's
MOST_STOPS = 500  # a track has fewer pixels than this


class Control(Protocol):
    """The browser knows a control only by the text in each of its `fields`."""

    widget: widgets.Widget
    fields: list[dict[str, Any]]
    value: Any

    def accept(self, value: Any, /) -> Any:
        """Return the value in its proper form, or raise a ValueError."""

    def read(self, texts: Sequence[str], /) -> Any:
        """Return the value that the fields' texts stand for, or raise a ValueError."""

    def write(self, value: Any, /) -> list[str]:
        """Return the fields' texts for a value."""

    def places(self) -> list[float]:
        """Return where each field's handle is, in stops."""

    def enter(self, texts: Sequence[str], /) -> None:
        """Take what a person has put in the fields."""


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
        self.name, self.accept, self.label = name, accept, label
        self.value, self.stops = accept(value), list(stops)
        if self.value not in self.stops:
            self.stops = sorted([*self.stops, self.value])
        self._by_label = {label(stop): stop for stop in self.stops}
        self.widget = widgets.SelectionSlider(
            options=list(self._by_label), value=label(self.value), description=name
        ).add_class("mclib-slider")
        self.fields = [{"id": self.widget.model_id, "name": name, "stops": list(self._by_label)}]

    def read(self, texts: Sequence[str]) -> Any:
        (text,) = texts
        if text in self._by_label:
            return self._by_label[text]
        try:
            number = read_number(text)
        except ValueError:
            raise ValueError(f"“{text}” is not a value of {self.name}.") from None
        return self.accept(number)

    def write(self, value: Any) -> list[str]:
        return [self.label(value)]

    def places(self) -> list[float]:
        if self.value in self.stops:
            return [self.stops.index(self.value)]
        return [bisect(self.stops, self.value) - 0.5]

    def enter(self, texts: Sequence[str]) -> None:
        self.value = self.read(texts)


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
    buttons = "".join(map(button, ["Play", "Step back", "Step forward"]))
    moved = slider.widget.model_id
    return [widgets.HTML(f'<div class="mclib-player" data-slider="{moved}">{buttons}</div>')]


def button(name: str) -> str:
    """The browser answers these itself, so that they work while the kernel is busy."""
    return f'<button class="jupyter-button">{name}</button>'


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
