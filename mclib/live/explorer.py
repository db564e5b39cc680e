"""The one mechanism behind every explorer: controls in, a picture out."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from copy import deepcopy
from functools import cached_property, partial
from itertools import islice
from os import PathLike
from typing import Any

import ipywidgets as widgets

from mclib.live.controls import Control, button
from mclib.live.layout import Layout
from mclib.live.lifetime import close_tree, close_when_cell_reruns
from mclib.live.rendering import using
from mclib.live.stage import Frame, Layers, Panels, Stage, Values, current_style
from mclib.live.viewer import Texts, Viewer, packed
from mclib.plot.figure import DescribedFigure, MimeBundle


class Explorer:
    """A figure that follows its controls.

    `draw(panels, **values)` draws on the Axes that `layout` names, and returns the numbers behind
    the picture. It may use all of matplotlib, and finds the Axes empty. `extras` are widgets to
    show after the controls.

    `ahead=True` promises that `draw` is quick and depends on nothing but the values. It is then
    run for values near those on show, and the browser keeps the frames, so a slider never waits.

    `reuse_axes=True` promises that `draw` makes the same call of `mclib.plot` on each panel every
    time, and no call of matplotlib's own. Frames are then several times quicker to draw.
    """

    def __init__(
        self,
        draw: Callable[..., Any],
        layout: Layout,
        controls: Mapping[str, Control],
        extras: Sequence[widgets.Widget] = (),
        *,
        ahead: bool = False,
        reuse_axes: bool = False,
    ) -> None:
        self.layout, self.controls, self.extras = layout, controls, extras
        self._layers: Layers = {}
        kept = self._layers if reuse_axes else None
        self._new_stage = partial(Stage, draw, layout, current_style(), kept)
        self._opening = self.values

        fields = [field for control in controls.values() for field in control.fields]
        opening = self._texts(self.values)
        self._viewer = Viewer(fields=fields, opening=opening, size=layout.size(), ahead=ahead)
        self._viewer.on_msg(lambda _, message, __: self._answer(**message))
        reset = widgets.HTML(button("Reset")).add_class("mclib-reset")
        # The controls come first, so that nothing the picture does can move them under a drag.
        bar = widgets.HBox([*(control.widget for control in controls.values()), *extras, reset])
        widest = {"max_width": f"{layout.size()[0] / 0.72:.0f}px"}
        self.widget = widgets.VBox([bar, self._viewer], layout=widest).add_class("mclib-explorer")
        try:
            self.set()
            self._working_stage()
        except BaseException:
            self.close()
            raise
        close_when_cell_reruns(self.close)

    @property
    def values(self) -> Values:
        """The current value of each control."""
        return {name: control.value for name, control in self.controls.items()}

    @property
    def error(self) -> Exception | None:
        """What drawing the current values raised, if anything."""
        return self._stage.show(self.values).error

    @property
    def draws(self) -> Any:
        """A copy of the numbers behind the picture. Raises `error`, if there is one."""
        return deepcopy(self._working_stage().result)

    @property
    def figure(self) -> DescribedFigure:
        """The matplotlib figure on show: after an error, the last one that worked."""
        return self._lent_stage().figure

    @property
    def panels(self) -> Panels:
        """The figure's Axes, by name. They last until the next move."""
        return self._lent_stage().panels

    def set(self, **values: Any) -> None:
        """Move some controls, and redraw once."""
        if unknown := values.keys() - self.controls.keys():
            raise ValueError(
                f"There is no control named {min(unknown)}. Try {', '.join(self.controls)}."
            )
        accepted = {name: self.controls[name].accept(value) for name, value in values.items()}
        for name, value in accepted.items():
            self.controls[name].value = value
        self._stage.values = None  # `draw` may have been edited
        with self._viewer.hold_sync():
            self._publish(self._viewer.taken.get("ticket"))
            frame = self._stage.show(self.values).frame
            self._viewer.latest = packed({self._texts(self.values): frame})

    def reset(self) -> None:
        """Stop playing, and go back to the opening settings."""
        self.set(**self._opening)

    def save(self, path: str | PathLike[str]) -> None:
        """Save the picture, in the format that the file's extension names."""
        stage = self._working_stage()
        with using(stage.style):
            stage.figure.savefig(path, dpi=200)

    def frames_at(self, texts: Texts) -> dict[Texts, Frame]:
        """Draw the frame for any texts in the controls, named by those and by their tidy form."""
        try:
            values = {name: self.controls[name].read(own) for name, own in self._split(texts)}
        except ValueError as error:
            return {texts: Frame.failed(error)}
        stage = self._stage if values == self.values else self._backstage
        for _ in range(2):  # the first interrupt may have been meant for a cell
            with suppress(KeyboardInterrupt):
                return dict.fromkeys([texts, self._texts(values)], stage.show(values).frame)
        return {texts: Frame.failed(ValueError("Drawing was interrupted twice."))}

    def close(self) -> None:
        """Remove the widgets and free the figure. The values and draws can still be read."""
        close_tree(self.widget)
        self._viewer.latest = {}
        self._layers.clear()
        for heavy in "_stage", "_backstage":
            self.__dict__.pop(heavy, None)

    def __repr__(self) -> str:
        return self._stage.show(self.values).figure.description

    def _repr_mimebundle_(self, **_: Any) -> MimeBundle:
        """A live view, and a picture for readers who have no kernel."""
        with using(self._stage.style):
            data, metadata = self._stage.show(self.values).figure.snapshot()
        view = self.widget._repr_mimebundle_() if self.widget.comm else {}
        return view | data, metadata | {"mclib": {}}  # the mark that `mclib.saving` looks for

    @cached_property
    def _stage(self) -> Stage:
        return self._new_stage()

    @cached_property
    def _backstage(self) -> Stage:
        return self._new_stage()

    def _working_stage(self) -> Stage:
        if self.error:
            raise self.error
        return self._stage

    def _lent_stage(self) -> Stage:
        """Whatever the borrower draws must not reach the next frame."""
        self._stage.show(self.values).is_reusable = False
        return self._stage

    def _texts(self, values: Values) -> Texts:
        return tuple(text for name, c in self.controls.items() for text in c.write(values[name]))

    def _split(self, texts: Texts) -> Iterator[tuple[str, Texts]]:
        rest = iter(texts)
        return ((name, tuple(islice(rest, len(c.fields)))) for name, c in self.controls.items())

    def _publish(self, ticket: str | None, refusal: str = "") -> None:
        places = [place for control in self.controls.values() for place in control.places()]
        texts = self._texts(self.values)
        self._viewer.taken = {
            "ticket": ticket,
            "texts": texts,
            "places": places,
            "refusal": refusal,
        }

    def _answer(
        self,
        ticket: str,
        sent: float,
        entered: Texts = (),
        wanted: Sequence[Texts] = (),
        can_wait: bool = False,
    ) -> None:
        """Take the complete set of texts that a person has `entered`, and draw those `wanted`."""
        if entered:
            refusals = []
            for name, texts in self._split(entered):
                try:
                    self.controls[name].enter(texts)
                except ValueError as error:
                    refusals.append(str(error))
            self._publish(ticket, " ".join(refusals))
        is_overdue = self._viewer.is_overdue(sent)
        if wanted:
            self._viewer.reply(ticket, () if can_wait and is_overdue else wanted, self.frames_at)
