"""The one mechanism behind every explorer: controls in, a picture out."""

from collections.abc import Callable, Mapping, Sequence
from copy import deepcopy
from functools import cached_property, partial
from os import PathLike
from typing import Any

import ipywidgets as widgets

from mclib.live.controls import Control
from mclib.live.layout import Layout
from mclib.live.lifetime import close_tree, close_when_cell_reruns
from mclib.live.stage import Frame, Layers, Panels, Stage, Values, current_style
from mclib.live.viewer import Key, Viewer
from mclib.plot.figure import DescribedFigure, MimeBundle


class Explorer:
    """A figure that follows its controls.

    `draw(panels, **values)` draws on the Axes that `layout` names, and returns the numbers behind
    the picture. It may use all of matplotlib, and finds the Axes empty. `extras` are widgets to
    show after the controls.

    `ahead=True` promises that `draw` is quick and depends on nothing but the values. It is then
    run for values near those on show, and the browser keeps the frames, so a slider never waits.
    """

    def __init__(
        self,
        draw: Callable[..., Any],
        layout: Layout,
        controls: Mapping[str, Control],
        extras: Sequence[widgets.Widget] = (),
        *,
        ahead: bool = False,
    ) -> None:
        self.layout, self.controls, self.extras = layout, controls, extras
        self._layers: Layers = {}
        self._new_stage = partial(Stage, draw, layout, current_style(), self._layers)
        self._opening = self._worked = self._tried = self.values
        self._error: Exception | None = None
        self._moving = False

        fields = [field for control in controls.values() for field in control.fields]
        self._viewer = Viewer(fields, layout.size(), ahead)
        self._viewer.on_msg(lambda _, message, __: self._answer(**message))
        reset = widgets.Button(description="Reset", tooltip="Back to the opening settings")
        reset.on_click(lambda _: self.reset())
        # The controls come first, so that nothing the picture does can move them under a drag.
        bar = widgets.HBox([*(control.widget for control in controls.values()), *extras, reset])
        widest = {"max_width": f"{layout.size()[0] / 0.72:.0f}px"}
        self.widget = widgets.VBox([bar, self._viewer], layout=widest).add_class("mclib-explorer")
        try:
            self._viewer.show(self._stage_on_show().frame())
        except BaseException:
            self.close()
            raise
        for field in [] if ahead else fields:
            field.observe(self._follow, "value")
        close_when_cell_reruns(self.close)

    @property
    def values(self) -> Values:
        """The current value of each control."""
        return {name: control.value for name, control in self.controls.items()}

    @property
    def error(self) -> Exception | None:
        """What drawing the current values raised, if anything."""
        if self._tried != self.values:
            self._try()
        return self._error

    @property
    def draws(self) -> Any:
        """A copy of the numbers behind the picture. Raises `error`, if there is one."""
        if self.error:
            raise self.error
        return deepcopy(self._stage_on_show().result)

    @property
    def figure(self) -> DescribedFigure:
        """The matplotlib figure on show: after an error, the last one that worked."""
        return self._stage_on_show().figure

    @property
    def panels(self) -> Panels:
        """The figure's Axes, by name."""
        return self._stage_on_show().panels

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
        self._viewer.show(self._try())

    def reset(self) -> None:
        """Stop playing, and go back to the opening settings."""
        for extra in self.extras:
            if isinstance(extra, widgets.Play):
                extra.playing = False
        self.set(**self._opening)

    def save(self, path: str | PathLike[str]) -> None:
        """Save the picture, in the format that the file's extension names."""
        if self.error:
            raise self.error
        with self._stage_on_show().looking() as figure:
            figure.savefig(path, dpi=200)

    def frame_at(self, key: Key) -> Frame:
        """Draw the frame for any texts in the controls, without disturbing the figure on show."""
        try:
            self._backstage.draw(self._values_at(key))
            return self._backstage.frame()
        except Exception as error:
            return Frame.failed(error)

    def close(self) -> None:
        """Remove the widgets and free the figure. The values and draws can still be read."""
        close_tree(self.widget)
        self._viewer.latest = {}
        self._layers.clear()
        for heavy in "_stage", "_backstage":
            self.__dict__.pop(heavy, None)

    def __repr__(self) -> str:
        return self.figure.description

    def _repr_mimebundle_(self, **_: Any) -> MimeBundle:
        """A live view, and a picture for readers who have no kernel."""
        with self._stage_on_show().looking() as figure:
            data, metadata = figure.snapshot()
        view = self.widget._repr_mimebundle_() if self.widget.comm else {}
        return view | data, metadata | {"mclib": {}}  # the mark that `mclib.saving` looks for

    @cached_property
    def _stage(self) -> Stage:
        return self._new_stage()

    @cached_property
    def _backstage(self) -> Stage:
        return self._new_stage()

    def _stage_on_show(self) -> Stage:
        values = self._worked if self.error else self.values
        if self._stage.values != values:
            self._stage.draw(values)
        return self._stage

    def _try(self) -> Frame:
        self._tried = self.values
        try:
            self._stage.draw(self._tried)
            frame = self._stage.frame()  # a bad formula fails only here
        except Exception as error:  # JupyterLab would hide it in the log console
            self._error = error
            return Frame.failed(error)
        self._worked, self._error = self._tried, None
        return frame

    def _follow(self, _: object) -> None:
        if not self._moving:
            self._viewer.show(self._try())

    def _move(self, values: Values) -> None:
        self._moving = True
        try:
            for name, value in values.items():
                self.controls[name].value = value
        finally:
            self._moving = False

    def _values_at(self, key: Key) -> Values:
        texts = iter(key)
        return {
            name: control.read([next(texts) for _ in control.fields])
            for name, control in self.controls.items()
        }

    def _answer(self, typed: Key = (), ticket: str = "", keys: Sequence[Key] = ()) -> None:
        if keys:
            self._viewer.reply(ticket, keys, self.frame_at)
            return
        try:
            self.set(**self._values_at(typed))
        except ValueError as error:
            self._viewer.send({"refusal": str(error)})
