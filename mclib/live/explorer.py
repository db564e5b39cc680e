"""The one mechanism behind every explorer: controls in, a redrawn figure out."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from html import escape
from os import PathLike
from typing import Any

import ipywidgets as widgets
from matplotlib.axes import Axes

from mclib.live.controls import Control
from mclib.live.layout import Layout
from mclib.live.lifetime import close_tree, close_when_cell_reruns
from mclib.live.svg import SvgRenderer
from mclib.plot.figure import DescribedFigure, MimeBundle
from mclib.plot.pen import redrawing

Panels = dict[str, Axes]


@dataclass
class _Stage:
    """The heavy parts of an explorer, which closing lets go of."""

    figure: DescribedFigure
    panels: Panels
    renderer: SvgRenderer
    result: Any = None


class Explorer:
    """A figure that follows its controls.

    `draw(panels, **values)` calls `mclib.plot` functions on the Axes that `layout` names, and
    returns the numbers behind the picture. `extras` are widgets to show below the controls.
    """

    def __init__(
        self,
        draw: Callable[..., Any],
        layout: Layout,
        controls: dict[str, Control],
        extras: Sequence[widgets.Widget] = (),
    ) -> None:
        self._draw, self._layout, self.controls = draw, layout, controls
        self._opening = self._drawn = self.values
        self._paused = False
        self.error: Exception | None = None

        self._picture = widgets.HTML(layout={"margin": "0", "max_width": f"{layout.pixels}px"})
        reset = widgets.Button(
            description="Reset", tooltip="Back to the opening settings", layout={"width": "auto"}
        )
        reset.on_click(lambda _: self.reset())
        # The controls come first, so that nothing the picture does can move them under a drag.
        bar = widgets.HBox(
            [*(control.widget for control in controls.values()), *extras, reset],
            layout={"flex_flow": "row wrap", "max_width": f"{layout.pixels}px"},
        )
        self.widget = widgets.VBox([bar, self._picture])
        try:
            self._show_frame()
        except BaseException:
            self.close()
            raise
        for control in controls.values():
            control.watch(self._update)
        close_when_cell_reruns(self.close)

    @property
    def values(self) -> dict[str, Any]:
        """The current value of each control."""
        return {name: control.value for name, control in self.controls.items()}

    @property
    def draws(self) -> Any:
        """A copy of the numbers behind the picture."""
        return self._stage.result.copy()

    @property
    def figure(self) -> DescribedFigure:
        """The matplotlib figure that is on show."""
        return self._stage.figure

    @property
    def panels(self) -> Panels:
        """The figure's Axes, by name."""
        return self._stage.panels

    @property
    def html(self) -> str:
        """What the browser is showing below the controls."""
        return str(self._picture.value)

    def set(self, **values: Any) -> None:
        """Move some controls, and redraw once."""
        if unknown := values.keys() - self.controls.keys():
            raise ValueError(
                f"There is no control named {min(unknown)}. Try {', '.join(self.controls)}."
            )
        before = self.values
        try:
            self._move(values)
        except ValueError:
            self._move(before)
            raise
        self._update()

    def reset(self) -> None:
        """Go back to the opening settings."""
        self.set(**self._opening)

    def save(self, path: str | PathLike[str]) -> None:
        """Save the picture, in the format that the file's extension names."""
        self.figure.savefig(path, dpi=200)

    def close(self) -> None:
        """Remove the widgets and free the figure. The values and draws can still be read."""
        close_tree(self.widget)
        self._picture.value = ""
        self.__dict__.pop("_stage", None)

    def __repr__(self) -> str:
        return self.figure.description

    def _repr_mimebundle_(self, **_: Any) -> MimeBundle:
        """A live view, and a picture for readers who have no kernel."""
        data, metadata = self.figure.snapshot()
        return (self.widget._repr_mimebundle_() if self.widget.comm else {}) | data, metadata

    @cached_property
    def _stage(self) -> _Stage:
        figure, panels = self._layout.build()
        stage = _Stage(figure, panels, SvgRenderer(figure))
        self._redraw(stage, self._drawn)
        return stage

    def _redraw(self, stage: _Stage, values: dict[str, Any]) -> None:
        with redrawing(stage.figure.axes):
            stage.result = self._draw(stage.panels, **values)
        self._drawn = values
        shown = (
            f"{name} = {value}" for name, value in values.items() if not isinstance(value, list)
        )
        stage.figure.set_label(f"At {', '.join(shown)}.")

    def _move(self, values: dict[str, Any]) -> None:
        self._paused = True
        try:
            # In the controls' own order, since one may set the range of a later one.
            for name, control in self.controls.items():
                if name in values:
                    control.value = values[name]
        finally:
            self._paused = False

    def _update(self) -> None:
        if self._paused:
            return
        try:
            self._redraw(self._stage, self.values)
            self.error = None
        except Exception as error:  # JupyterLab would hide it in the log console
            self.error = error
        self._show_frame()

    def _show_frame(self) -> None:
        alert = ""
        if self.error is not None:
            kind = "" if isinstance(self.error, ValueError) else f"{type(self.error).__name__}: "
            alert = (
                '<div role="alert" style="border-left:4px solid var(--jp-error-color1,#c00);'
                f'padding:4px 8px;line-height:1.4">{escape(kind + str(self.error))} '
                "<i>The picture is the last one that worked.</i></div>"
            )
        self._picture.value = alert + self._stage.renderer.frame()
