"""`mclib.plot` beside ordinary matplotlib calls and settings."""

import io
import re

import matplotlib as mpl
import numpy as np
import pytest
from matplotlib import style
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import to_hex, to_rgb
from matplotlib.figure import Figure
from matplotlib.text import Text
from scipy import stats

from mclib import MarkovChain, plot
from mclib.plot.pen import marks

# Matplotlib 3.10 calls pyparsing by names that it has deprecated.
pytestmark = pytest.mark.filterwarnings("error", "ignore::DeprecationWarning")

X = np.random.default_rng(1).gamma(2, 3, 500)
GAMMA = stats.gamma(2, scale=3)
KEYED = {
    "histogram": lambda **k: plot.histogram(X, GAMMA, **k),
    "cumulative": lambda **k: plot.cumulative(X, GAMMA, 0.9, **k),
    "running_mean": lambda **k: plot.running_mean(X, GAMMA, **k),
    "intervals": lambda **k: plot.intervals([5, 6, 9], [1, 1, 1], 6, **k),
    "trace": lambda **k: plot.trace(X, mean=6, sd=2, **k),
    "walks": lambda **k: plot.walks([[0, 1, 2], [0, -1, 1]], **k),
    "autocorrelation": lambda **k: plot.autocorrelation(X, 0.5, **k),
    "distribution": lambda **k: plot.distribution("ab", [0.3, 0.7], simulated=[0.4, 0.6], **k),
}
COLOURED = KEYED | {
    "pairs": lambda **k: plot.pairs([0.2, 0.5], [1, 6], 10, **k),
    "state_path": lambda **k: plot.state_path("aba", "ab", **k),
    "distance": lambda **k: plot.distance([0, 1, 2], [1, 0.1, 0], 1, **k),
}
ALL = COLOURED | {"diagram": lambda **k: plot.diagram(MarkovChain.ring(3), **k)}


def each(pictures):
    return pytest.mark.parametrize("draw", pictures.values(), ids=pictures)


def new_axes():
    return FigureCanvasAgg(Figure()).figure.subplots()


def entries(legend):
    return [text.get_text() for text in legend.get_texts()]


def test_every_picture_is_tried_here():
    assert {*ALL, "heatmap"} == set(plot.__all__)


@each(KEYED)
def test_a_later_legend_keeps_our_entries(draw):
    ax = draw(ax=new_axes())
    ours = entries(ax.get_legend())
    ax.axvline(1, label="mine")
    assert len(ours) > 1
    assert entries(ax.legend()) == [*ours, "mine"]


@each(KEYED)
@pytest.mark.parametrize("side", ["left", "center"])
@pytest.mark.parametrize("title_first", [False, True])
def test_a_title_and_the_key_do_not_overlap(draw, side, title_first):
    ax = new_axes()
    steps = [lambda: draw(ax=ax), lambda: ax.set_title("A title of some length", loc=side)]
    for step in steps[:: -1 if title_first else 1]:
        step()
    ax.figure.canvas.draw()
    (title,) = ax.findobj(lambda a: isinstance(a, Text) and a.get_text().startswith("A title"))
    assert not title.get_window_extent().overlaps(ax.get_legend().get_window_extent())


def test_a_label_is_typeset():
    ax, saved = plot.histogram(X, label=r"$\theta$", ax=new_axes()), io.StringIO()
    with mpl.rc_context({"svg.fonttype": "none"}):
        ax.figure.savefig(saved, format="svg")
    assert ">θ</tspan>" in saved.getvalue()


@pytest.mark.parametrize("name", ["histogram", "trace", "cumulative", "distribution"])
@pytest.mark.parametrize("log_first", [False, True])
@pytest.mark.parametrize("form", ["png", "svg", "pdf"])
def test_a_log_axis_saves(name, log_first, form):
    ax = new_axes()
    steps = [lambda: ALL[name](ax=ax), lambda: ax.set_yscale("log")]
    for step in steps[:: -1 if log_first else 1]:
        step()
    ax.figure.savefig(io.BytesIO(), format=form)
    low, high = ax.get_ylim()
    assert (ax.get_yscale(), 1e-9 < low < high / 2) == ("log", True)


@pytest.mark.parametrize(
    "second", [lambda ax: plot.histogram(X + 100, ax=ax), lambda ax: ax.hist(X + 100)]
)
def test_a_second_plot_keeps_the_first_in_view(second):
    ax = plot.histogram(X / 10, ax=new_axes())
    second(ax)
    assert ax.get_xlim()[0] <= X.min() / 10
    assert ax.get_xlim()[1] >= 120
    assert ax.get_ylim()[0] == 0
    assert ax.get_ylim()[1] > 1.2  # the first one's peak


def test_two_traces_have_a_colour_and_a_name_each():
    ax = plot.trace(X, name="long", ax=new_axes())
    plot.trace(-X[:50], name="short", color="green", ax=ax)
    assert entries(ax.get_legend()) == ["long", "short"]
    assert ax.get_xlim()[1] >= len(X)
    assert ax.get_ylim()[0] < -X[:50].max() < X.max() < ax.get_ylim()[1]


def test_limits_that_the_user_set_and_shared_axes_are_respected():
    left, right = Figure().subplots(1, 2, sharey=True)
    left.set_xlim(0, 7)
    plot.trace(X, ax=left)
    plot.trace(X / 100, ax=right)
    assert left.get_xlim() == (0, 7)
    assert left.get_ylim()[1] > X.max()


@each(COLOURED)
def test_color_replaces_blue(draw):
    drawn = marks(draw(color="#00ff00", ax=new_axes()))
    colours = {to_hex(m.get_color()) for m in drawn if hasattr(m, "get_color")}
    colours |= {to_hex(m.get_facecolor()) for m in drawn if hasattr(m, "get_facecolor")}
    assert "#00ff00" in colours
    assert not {"#0072b2", "#56b4e9"} & colours


@pytest.mark.parametrize(
    ("draw", "view", "numbers"),
    [
        (plot.heatmap, {"xlim": (-0.5, 0.5)}, ["0.125", "0.375"]),
        (lambda Q, ax: plot.distribution("ab", Q[0], ax=ax), {"ylim": (0, 0.5)}, ["0.125"]),
        (lambda Q, ax: plot.distribution("ab", [10, 9e5], ax=ax), {"ylim": (0, 20)}, ["10"]),
    ],
)
def test_numbers_leave_the_view_with_their_marks(draw, view, numbers):
    ax = draw([[0.125, 0.875], [0.375, 0.625]], ax=new_axes())
    ax.set(**view, xticks=[], yticks=[])
    ax.figure.canvas.draw()
    with mpl.rc_context({"svg.fonttype": "none"}):
        ax.figure.savefig(svg := io.StringIO(), format="svg")
    assert re.findall(r">([\d.,]+)</text>", svg.getvalue()) == numbers


@each(ALL)
def test_text_follows_the_users_settings(draw):
    with style.context(["dark_background", {"font.size": 18}]):
        ax = draw(ax=new_axes())
        ax.figure.canvas.draw()
        texts = [text for text in ax.findobj(Text) if text.get_text()]
    assert texts
    assert min(text.get_fontsize() for text in texts) > 12
    assert {to_rgb(text.get_color()) for text in texts} == {(1, 1, 1)}
