"""Sliders that refuse a value they cannot show, where ipywidgets would quietly clamp it."""

from collections.abc import Callable, Iterable
from typing import Any, Protocol

import ipywidgets as widgets
import numpy as np
from traitlets import CFloat, CInt, Int

from mclib.inputs.numbers import finite_number, whole_number

LARGEST_SEED = 2**31 - 1  # R's


# By default the kernel echoes each move back to the browser, which delays the picture behind it.
class _IntSlider(widgets.IntSlider):  # type: ignore[misc]
    value = CInt().tag(sync=True, echo_update=False)


class _FloatSlider(widgets.FloatSlider):  # type: ignore[misc]
    value = CFloat().tag(sync=True, echo_update=False)


class _SelectionSlider(widgets.SelectionSlider):  # type: ignore[misc]
    index = Int().tag(sync=True, echo_update=False)


class Control(Protocol):
    widget: widgets.Widget
    value: Any

    def watch(self, callback: Callable[[], None]) -> None: ...


class Slider:
    """One of ipywidgets' sliders. `accept` checks a value from Python and makes room for it."""

    def __init__(self, widget: widgets.Widget, accept: Callable[[Any], Any], value: Any) -> None:
        self.widget, self._accept = widget, accept
        try:
            self.value = value
        except ValueError:
            widget.close()
            raise

    @property
    def value(self) -> Any:
        value = self.widget.value
        # The browser adds up steps of 0.01 in binary; twelve digits undo that.
        return float(f"{value:.12g}") if isinstance(value, float) else value

    @value.setter
    def value(self, value: Any) -> None:
        self.widget.value = self._accept(value)

    def watch(self, callback: Callable[[], None]) -> None:
        self.widget.observe(lambda _: callback(), "value")


def whole(name: str, value: float, low: int, high: int) -> Slider:
    widget = _IntSlider(min=low, max=high, **_look(name))
    return Slider(widget, lambda v: whole_number(v, name, widget.min, widget.max), value)


def real(name: str, value: float, low: float, high: float, step: float) -> Slider:
    decimals = len(f"{step:.10f}".rstrip("0").partition(".")[2])
    widget = _FloatSlider(
        min=low, max=high, step=step, readout_format=f".{decimals}f", **_look(name)
    )

    def accept(value: Any) -> float:
        if not low <= (number := finite_number(value, name)) <= high:
            raise ValueError(f"{name} must be from {low:g} to {high:g}, not {number:g}.")
        return number

    return Slider(widget, accept, value)


def seed(value: float) -> Slider:
    widget = _IntSlider(min=0, max=200, **_look("seed"))

    def accept(value: Any) -> int:
        number = whole_number(value, "seed", 0, LARGEST_SEED)
        widget.max = max(widget.max, number)
        return number

    return Slider(widget, accept, value)


def logarithmic(name: str, value: float, low: float, high: float) -> Slider:
    """Round values, evenly spread on a log scale. They are whole numbers if `low` is an int."""
    counting = isinstance(low, int)
    widget = _SelectionSlider(options=_options(round_steps(low, high)), **_look(name))

    def accept(value: Any) -> float:
        number = whole_number(value, name) if counting else finite_number(value, name)
        if not low <= number <= high:
            raise ValueError(f"{name} must be from {low:,} to {high:,}, not {number:,}.")
        if number not in (stops := [stop for _, stop in widget.options]):
            widget.options = _options([*stops, number])
        return number

    return Slider(widget, accept, value)


def state(name: str, value: Any, states: tuple[Any, ...]) -> Slider:
    widget = _SelectionSlider(options=[(str(s), s) for s in states], **_look(name))

    def accept(value: Any) -> Any:
        if value not in states:
            raise ValueError(f"{name} must be one of the chain's states, not {value!r}.")
        return value

    return Slider(widget, accept, value)


def player(slider: widgets.IntSlider) -> list[widgets.Widget]:
    """Play, pause and single-step buttons for a slider."""
    play = widgets.Play(
        slider.value, min=slider.min, max=slider.max, interval=400, show_repeat=False
    )
    play.link = widgets.jslink((play, "value"), (slider, "value"))  # kept, to be closed with it
    buttons = [play]
    for text, change in ("Step back", -1), ("Step forward", 1):
        button = widgets.Button(description=text, layout={"width": "auto"})
        button.on_click(lambda _, change=change: setattr(slider, "value", slider.value + change))
        buttons.append(button)
    return buttons


def round_steps(low: float, high: float) -> list[float]:
    """1, 1.5, 2, 3, 4, 5, 7, 10, 15, ... from `low` to `high`."""
    decades = range(int(np.floor(np.log10(low))), int(np.log10(high)) + 1)
    steps = [float(f"{lead}e{power}") for power in decades for lead in (1, 1.5, 2, 3, 4, 5, 7)]
    if isinstance(low, int):
        return [int(step) for step in steps if low <= step <= high and step.is_integer()]
    return [step for step in steps if low <= step <= high]


def _options(values: Iterable[float]) -> list[tuple[str, float]]:
    return [(f"{value:,.12g}", value) for value in sorted(values)]


def _look(name: str) -> dict[str, Any]:
    return {
        "description": name,
        "continuous_update": True,
        "style": {"description_width": "68px"},
        "layout": {"flex": "1 1 300px"},
    }
