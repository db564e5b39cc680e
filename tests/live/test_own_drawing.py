"""A user's `draw` may call any of matplotlib, and its frame depends on the values alone."""

import re

import numpy as np
import pytest
from scipy import stats

from mclib import plot
from mclib.live import Explorer, Layout, controls
from tests.marks import sent

X = np.linspace(1, 2, 20)

DRAWINGS = {
    "fill_between": lambda ax, k: ax.fill_between(X, k * X),
    "square markers": lambda ax, k: ax.plot(X, X**k, "s"),
    "clear": lambda ax, k: (ax.clear(), ax.scatter(X, X**k)),
    "text": lambda ax, k: (ax.set_title(f"k is {k}"), ax.text(0.1 * k, 0.5, "here")),
    "annotate": lambda ax, k: ax.annotate("it", (0.2 * k, 0.2), (0.5, 0.8), arrowprops={}),
    "imshow": lambda ax, k: ax.figure.colorbar(ax.imshow(np.eye(k + 1))),
    "legend": lambda ax, k: (ax.plot(X, 10**k * X, label="$x_1$"), ax.legend()),
    "twin": lambda ax, k: ax.twinx().bar(["a", "b"], [1, k]),
    "suptitle": lambda ax, k: ax.figure.suptitle(k * "long "),
    "a face": lambda ax, k: plot.trace(X, ax=ax).patch.set_facecolor(f"C{k}"),
    "a label": lambda ax, k: plot.trace(X, ax=ax).xaxis.label.set_text(k),
    "a locator": lambda ax, k: (
        plot.trace(X, ax=ax).xaxis.get_major_locator().set_params(nbins=k * k + 1)
    ),
    "the paper": lambda ax, k: (ax.set_title(k), k == 2 and ax.figure.set_facecolor("red")),
    "sometimes a grid": lambda ax, k: (plot.trace(k * X, ax=ax), k == 2 and ax.grid()),
    "sometimes log": lambda ax, k: (plot.trace(k * X, ax=ax), k == 2 and ax.set_yscale("log")),
    "inverted": lambda ax, k: plot.trace(1e6 * k * X, ax=ax).invert_yaxis(),
    "sometimes a line": lambda ax, k: (plot.trace(k * X, ax=ax), k == 2 and ax.plot(X)),
    "sometimes a legend": lambda ax, k: (plot.trace(k * X, ax=ax), k == 2 and ax.legend()),
    "sometimes nothing": lambda ax, k: k == 2 or plot.trace(k * X, ax=ax),
    "ours or theirs": lambda ax, k: ax.plot(X) if k == 2 else plot.trace(k * X, ax=ax),
    "two of ours": lambda ax, k: [plot.trace(k * X, ax=ax), plot.trace(X[:k], color="red", ax=ax)],
    "ours in turn": lambda ax, k: [
        lambda: plot.running_mean(X, stats.norm(), ax=ax),
        lambda: plot.state_path(["a long name", "b"], ["a long name", "b"], ax=ax),
        lambda: plot.diagram([[0, 1], [1, 0]], ax=ax),
    ][k - 1](),
}


def explorer_of(drawing, k):
    def draw(panels, k):
        drawing(panels["only"], k)

    return Explorer(draw, Layout([["only"]], [2.5]), {"k": controls.whole("k", k, 1, 3)})


@pytest.mark.parametrize("drawing", DRAWINGS.values(), ids=DRAWINGS)
def test_no_frame_depends_on_the_one_before(drawing):
    fresh = {k: sent(explorer_of(drawing, k)) for k in (1, 2, 3)}
    assert len({frame.svg for frame in fresh.values()}) == 3
    explorer = explorer_of(drawing, 1)
    for k in 2, 3, 1, 3, 2, 1:
        explorer.set(k=k)
        assert sent(explorer) == fresh[k]


def test_text_is_shown_once_and_formulas_are_typeset():
    explorer = explorer_of(
        lambda ax, k: (ax.text(0.5, 0.5, f"k is {k}"), ax.set_xlabel("$x_1$")), 1
    )
    explorer.set(k=2)
    assert [text.get_text() for text in explorer.panels["only"].texts] == ["k is 2"]
    assert ">k is 2</text>" in sent(explorer).svg
    assert re.search(r'href="#DejaVuSans-Oblique-\w+"', sent(explorer).svg)  # outlines, not a font


def test_axes_that_are_reused_take_one_picture_each():
    def draw(panels, k):
        DRAWINGS["two of ours"](panels["only"], k)

    with pytest.raises(ValueError, match="reuse_axes"):
        Explorer(draw, Layout([["only"]], [2]), {"k": controls.seed(1)}, reuse_axes=True)


def test_a_move_calls_draw_once():
    calls = []
    for name in "text", "two of ours":
        explorer = explorer_of(lambda ax, k, name=name: calls.append(k) or DRAWINGS[name](ax, k), 1)
        explorer.set(k=2)
        repr(explorer), explorer.draws
    assert calls == [1, 2, 1, 2]


def test_a_formula_that_cannot_be_typeset_is_an_error_like_any_other():
    explorer = explorer_of(lambda ax, k: ax.set_title(r"$\nope$" * (k == 2)), 1)
    explorer.set(k=2)
    assert "nope" in sent(explorer).error
    assert repr(explorer) == "At k = 1."


@pytest.mark.parametrize(
    "drawing",
    [
        lambda ax, k: ax.set(ylim=(0, 900_000), ylabel="cost", title="two\nlines"),
        lambda ax, k: ax.twinx().set_ylabel("on the right"),
        lambda ax, k: ax.legend(ax.plot(X), ["outside"], loc="upper left", bbox_to_anchor=(1, 1)),
    ],
)
def test_labels_stay_in_the_picture(drawing):
    figure = explorer_of(drawing, 1).figure
    assert all(figure.bbox_inches.contains(*c) for c in figure.get_tightbbox().get_points())
