"""Static pictures, judged by the data that they hold."""

import io

import matplotlib.pyplot as plt
import numpy as np
import pytest
from matplotlib.figure import Figure
from numpy.testing import assert_allclose
from scipy import stats

from mclib import MarkovChain, plot
from tests.marks import bars, bins, line, mark, strings

LOPSIDED = [[0.1, 0.9, 0.0], [0.0, 0.3, 0.7], [0.6, 0.0, 0.4]]


@pytest.fixture
def ax():
    return Figure().subplots()


def test_the_density_is_the_one_asked_for(ax):
    assert plot.histogram([1.5, 2.5], stats.gamma(2, scale=3), ax=ax) is ax
    x, y = line(ax, "exact")
    assert_allclose(y, x * np.exp(-x / 3) / 9)


def test_draws_off_the_axis_still_count(ax):
    plot.histogram([0.5, 0.6, 0.7, 99.5], limits=(0, 1), ax=ax)
    edges, heights = bins(ax)
    assert heights @ np.diff(edges) == pytest.approx(0.75)
    assert "1 off the axis" in strings(ax)


def test_draws_far_from_the_exact_law_are_shown_with_it(ax):
    plot.histogram(np.linspace(40, 41, 50), stats.norm(), ax=ax)
    edges, heights = bins(ax)
    assert heights @ np.diff(edges) == pytest.approx(1)
    assert ax.get_xlim()[0] < -3


def test_integers_get_one_bar_each(ax):
    plot.histogram([2, 2, 3, 5], ax=ax)
    centres, heights = bars(ax)
    assert_allclose(centres, [2, 3, 4, 5])
    assert_allclose(heights, [0.5, 0.25, 0, 0.25])


def test_a_bar_above_a_fixed_top_is_flagged(ax):
    plot.histogram([1, 1, 1, 2], top=0.5, ax=ax)
    assert mark(ax, "overflow").points[:, 0].tolist() == [1]


def test_heatmap_rows_are_from_and_run_downwards(ax):
    plot.heatmap(LOPSIDED, "abc", ax=ax)
    mesh = mark(ax, "matrix")
    assert_allclose(mesh.get_array(), LOPSIDED)
    assert_allclose(mesh.get_coordinates()[0, 1], [0.5, -0.5])  # row 0, column 1: x is the column
    assert (mesh.norm.vmin, mesh.norm.vmax) == (0, 1)
    assert (ax.get_xlabel(), ax.get_ylabel(), ax.yaxis_inverted()) == ("to", "from", True)
    written = {
        text: tuple(point)
        for labels in ax.artists
        for text, point in zip(labels.strings, labels.points, strict=True)
    }
    assert (written["0.900"], written["0.600"]) == ((1, 0), (0, 2))


def test_arrows_point_from_row_to_column(ax):
    plot.diagram(MarkovChain(LOPSIDED), ax=ax)
    centres = mark(ax, "states").get_path().vertices.reshape(3, -1, 2)[:, :-1].mean(axis=1)
    outlines = mark(ax, "arrows").get_path().vertices.reshape(6, -1, 2)[:, :-1]
    ends = outlines[:, [0, outlines.shape[1] // 2]]
    nearest = np.linalg.norm(ends[:, :, None] - centres, axis=-1).argmin(axis=-1)
    assert nearest.tolist() == [[0, 0], [0, 1], [1, 1], [1, 2], [2, 0], [2, 2]]
    assert mark(ax, "chances").strings == ["0.1", "0.9", "0.3", "0.7", "0.6", "0.4"]


@pytest.mark.parametrize(
    "draw",
    [plot.diagram, plot.heatmap],
    ids=["diagram", "heatmap"],
)
def test_names_stay_text(ax, draw):
    draw(MarkovChain(LOPSIDED, ["<b>", "$5-$10", r"$\nope$"]), ax=ax)
    saved = io.StringIO()
    with plt.rc_context({"svg.fonttype": "none"}):
        ax.figure.savefig(saved, format="svg")
    for name in "&lt;b&gt;", "$5-$10", r"$\nope$":
        assert f">{name}</text>" in saved.getvalue()


def test_a_long_trace_keeps_its_extremes(ax):
    path = np.zeros(100_000)
    path[[12_345, 99_999]] = 7, -3
    plot.trace(path, ax=ax)
    t, y = line(ax, "simulated")
    assert (y.max(), y.min()) == (7, -3)
    assert t[y.argmax()] == pytest.approx(12_346, abs=250)


def test_autocorrelation_of_an_alternating_path(ax):
    plot.autocorrelation([1, -1] * 50, ax=ax)
    lag, heights = bars(ax)
    assert_allclose(heights, (-1.0) ** lag.round() * (1 - lag / 100))


def test_intervals_that_miss_are_marked_and_counted(ax):
    plot.intervals([0.5, 3, -2.1], [1, 1, 1], truth=0, ax=ax)
    assert line(ax, "miss marks")[0].tolist() == [2, 3]
    assert "1 of 3 cover, 2 miss" in strings(ax)


def test_a_new_figure_describes_itself_and_leaves_settings_alone():
    plt.switch_backend("agg")
    before = dict(plt.rcParams)
    figure = plot.trace([0, 2, 1]).figure
    data, metadata = figure.snapshot()
    plt.close(figure)
    assert data["text/plain"] == metadata["image/png"]["alt"]
    assert data["text/plain"] == "Trace of 3 values of x from 0 to 1, between 0 and 2."
    assert dict(plt.rcParams) == before


@pytest.mark.parametrize(
    ("draw", "cause"),
    [
        (lambda ax: plot.histogram([], ax=ax), "flat list"),
        (lambda ax: plot.histogram([1, np.nan], ax=ax), "NaN"),
        (lambda ax: plot.histogram([1, 2], stats.gamma, ax=ax), "parameters"),
        (lambda ax: plot.histogram([1, 2], stats.gamma(-1), ax=ax), "parameters"),
        (lambda ax: plot.histogram([1, 2], [0.5, 0.5], ax=ax), "scipy.stats distribution"),
        (lambda ax: plot.heatmap([[0.5, 0.5]], ax=ax), "square"),
        (lambda ax: plot.diagram(MarkovChain.ring(21), ax=ax), "at most 20"),
        (lambda ax: plot.diagram(MarkovChain.ring(3), token=0, ax=ax), "not among"),
        (lambda ax: plot.distribution("ab", [1], ax=ax), "each of the 2"),
        (lambda ax: plot.state_path([1, 9], [1, 2], ax=ax), "visits 9"),
        (lambda ax: plot.autocorrelation([1, 1, 1], ax=ax), "never moves"),
    ],
)
def test_bad_input_is_refused_with_the_cause(ax, draw, cause):
    with pytest.raises(ValueError, match=cause):
        draw(ax)
