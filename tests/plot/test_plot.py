"""Static pictures, judged by the data that they hold."""

import io
from collections import Counter

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from numpy.testing import assert_allclose
from scipy import stats

from mclib import MarkovChain, plot
from tests.marks import bars, bins, line, mark, strings

LOPSIDED = [[0.1, 0.9, 0.0], [0.0, 0.3, 0.7], [0.6, 0.0, 0.4]]
WEATHER = MarkovChain([[0.9, 0.1], [0.3, 0.7]], ["sun", "rain"])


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
    assert "1 outside" in strings(ax)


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
    assert (written["0.9"], written["0.6"]) == ((1, 0), (0, 2))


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


@pytest.mark.parametrize(
    "given",
    [
        WEATHER,
        pd.DataFrame(WEATHER.Q, WEATHER.states, WEATHER.states),
        {"sun": {"sun": 0.9, "rain": 0.1}, "rain": {"sun": 0.3, "rain": 0.7}},
    ],
)
@pytest.mark.parametrize(
    ("order", "Q"), [(None, [[0.9, 0.1], [0.3, 0.7]]), (["rain", "sun"], [[0.7, 0.3], [0.1, 0.9]])]
)
def test_a_heatmaps_numbers_stay_with_their_labels(ax, given, order, Q):
    plot.heatmap(given, order, ax=ax)
    assert [label.get_text() for label in ax.get_yticklabels()] == (order or ["sun", "rain"])
    assert_allclose(mark(ax, "matrix").get_array(), Q)


def test_a_large_heatmap_has_row_1_at_the_top(ax):
    Q = np.zeros((40, 40))
    Q[:, -1] = Q[0, 0] = 1
    Q[20:, -1] = 0
    plot.heatmap(Q, ax=ax)
    canvas = FigureCanvasAgg(ax.figure)
    canvas.draw()
    pixels = np.asarray(canvas.buffer_rgba())[::-1]
    for row, column in (0, 0), (5, 39), (30, 39), (38, 1):
        x, y = ax.transData.transform((column, row)).astype(int)
        assert (pixels[y, x, 2] < 100) == Q[row, column]


@pytest.mark.parametrize("kind", [pd.Series, dict, Counter])
def test_bars_are_read_by_label_and_stand_side_by_side(ax, kind):
    plot.distribution(
        ["sun", "rain"], [0.75, 0.25], simulated=kind({"rain": 0.4, "sun": 0.6}), ax=ax
    )
    assert_allclose(bars(ax)[1], [0.6, 0.4])
    assert bins(ax)[0][1] <= bins(ax, "exact")[0][0] + 1e-12
    for name, texts in ("simulated", ["0.6", "0.4"]), ("exact", ["0.75", "0.25"]):
        labels = mark(ax, f"{name} values")
        assert labels.strings == texts
        assert_allclose(labels.points.T, bars(ax, name))


@pytest.mark.parametrize("unit", [1, 0.05, 2.5])
def test_draws_on_a_lattice_stand_as_high_as_their_density(ax, unit):
    draws = unit * np.random.default_rng(1).binomial(20, 0.5, 100_000)
    exact = stats.norm(10 * unit, 5**0.5 * unit)
    plot.histogram(draws, exact, ax=ax)
    edges, heights = bins(ax)
    assert_allclose(heights, exact.pdf((edges[1:] + edges[:-1]) / 2), atol=0.006 / unit)


@pytest.mark.parametrize(("far", "share"), [(100, 0.2), (10_000, 0.05), (100.5, 0.2), (-90, 0.01)])
def test_a_second_group_of_draws_is_in_view(ax, far, share):
    plot.histogram([0] * round(100 - 100 * share) + [far] * round(100 * share), ax=ax)
    heights = bins(ax)[1]
    assert_allclose(sorted(heights[heights > 0] / heights.sum()), [share, 1 - share])


@pytest.mark.parametrize(
    ("draw", "name", "texts"),
    [
        (lambda Q, ax: plot.distribution("ab", Q[0], ax=ax), "exact values", ["0.9996", "0.0004"]),
        (lambda Q, ax: plot.distribution("ab", Q[1], ax=ax), "exact values", ["≈0", "≈1"]),
        (lambda Q, ax: plot.diagram(Q, ax=ax), "chances", ["0.9996", "0.0004", "≈0", "≈1"]),
    ],
)
def test_a_probability_is_never_rounded_to_0_or_1(ax, draw, name, texts):
    draw([[0.9996, 0.0004], [1e-9, 1 - 1e-9]], ax)
    assert mark(ax, name).strings == texts


@pytest.mark.parametrize("far", [100, 1_000, -250])
def test_two_possible_values_get_two_wide_bars_of_their_probabilities(ax, far):
    plot.histogram([0] * 80 + [far] * 20, ax=ax)
    assert dict(zip(*bars(ax), strict=True)) == pytest.approx({0: 0.8, far: 0.2})
    assert np.diff(bins(ax)[0])[0] > 0.1 * np.ptp(ax.get_xlim())


def test_whole_numbers_that_share_a_bar_are_a_density(ax):
    plot.histogram([0] * 80 + [1, 1_000] * 10, ax=ax)
    edges, heights = bins(ax)
    assert (ax.get_ylabel(), heights @ np.diff(edges)) == ("density", pytest.approx(1))


@pytest.mark.parametrize(
    ("draw", "name"),
    [
        (lambda ax: plot.running_mean([1, 2, 3], stats.norm(), ax=ax), "simulated"),
        (lambda ax: plot.running_mean(np.full(500, 9), stats.norm(), ax=ax), "simulated"),
        (lambda ax: plot.walks([5 * np.arange(50)], ax=ax), "1 walks"),
        (lambda ax: plot.distance([0, 1, 2], [2, 1, 0.5], 0, ax=ax), "distance"),
    ],
)
def test_the_whole_line_is_in_view(ax, draw, name):
    draw(ax)
    for values, (low, high) in zip(line(ax, name), [ax.get_xlim(), ax.get_ylim()], strict=True):
        assert low <= np.nanmin(values) <= np.nanmax(values) <= high


def test_a_long_trace_keeps_its_extremes(ax):
    path = np.zeros(100_000)
    path[[12_345, 99_999]] = 7, -3
    plot.trace(path, ax=ax)
    t, y = line(ax, "simulated")
    assert (y.max(), y.min()) == (7, -3)
    assert t[y.argmax()] == pytest.approx(12_346, abs=250)


def test_zooming_in_on_a_long_trace_shows_every_value(ax):
    path = np.random.default_rng(1).normal(size=20_000)
    plot.trace(path, ax=ax).set_xlim(5_000, 5_200)
    ax.figure.draw_without_rendering()
    t, y = line(ax, "simulated")
    assert set(range(5_000, 5_201)) <= set(t)
    assert_allclose(y, path[t.astype(int) - 1])


@pytest.mark.parametrize("exact", [stats.cauchy(), stats.t(2), stats.laplace(), stats.expon()])
def test_the_exact_curve_keeps_its_peak(ax, exact):
    plot.histogram(exact.rvs(200, random_state=1), exact, ax=ax)
    assert ax.get_ylim()[1] > exact.pdf(0)


@pytest.mark.parametrize("below", [3.9, 4.01, 4.25, 5])
def test_a_threshold_leaves_no_thin_bar(ax, below):
    draws = np.linspace(0.001, 29.9, 100)
    plot.histogram(draws, limits=(0, 30), below=below, ax=ax)
    edges, heights = bins(ax, "counted")
    assert np.diff(edges).min() >= np.median(np.diff(edges)) / 2
    assert heights @ np.diff(edges) == pytest.approx(np.mean(draws < below))


def test_a_second_plot_keeps_each_state_in_its_place():
    top, bottom = Figure().subplots(2)
    plot.distribution(["sun", "rain"], [0.9, 0.1], ax=top)
    plot.distribution(["snow", "rain", "sun"], simulated=[0.05, 0.15, 0.8], ax=top)
    names = [label.get_text() for label in top.get_xticklabels()]
    shown = {
        kind: {names[round(x)]: height for x, height in zip(*bars(top, kind), strict=True)}
        for kind in ("exact", "simulated")
    }
    assert shown["exact"] == {"sun": 0.9, "rain": 0.1}
    assert shown["simulated"] == {"sun": 0.8, "rain": 0.15, "snow": 0.05}

    plot.state_path(["sun", "sun"], ["sun", "rain"], ax=bottom)
    plot.state_path(["rain", "rain"], ["rain", "sun"], ax=bottom)
    names = [label.get_text() for label in bottom.get_yticklabels()]
    assert [names[int(steps.get_ydata()[0])] for steps in bottom.lines[::2]] == ["sun", "rain"]


def test_a_bars_number_is_on_the_bar_and_never_on_a_dot(ax):
    plot.distribution("abc", [0, 0.3, 0.7], stationary=[0.34, 0.33, 0.33], ax=ax)
    numbers = mark(ax, "exact values")
    assert (numbers.strings, numbers.points[::2, 1].tolist()) == (["0", "0.3", "0.7"], [0, 0.7])
    assert 0.15 < numbers.points[1, 1] < 0.25  # inside the bar, which has a dot just above it


def test_exact_bars_alone_take_a_colour_and_counts_are_called_counts(ax):
    plot.distribution("ab", [30, 70], color="#00ff00", ax=ax)
    assert (mark(ax, "exact").get_facecolor()[:3], ax.get_ylabel()) == ((0, 1, 0), "count")


def test_autocorrelation_of_an_alternating_path(ax):
    plot.autocorrelation([1, -1] * 50, ax=ax)
    lag, heights = bars(ax)
    assert_allclose(heights, (-1.0) ** lag.round() * (1 - lag / 100))


def test_intervals_that_miss_are_marked_and_counted(ax):
    plot.intervals([0.5, 3, -2.1], [1, 1, 1], truth=0, ax=ax)
    assert line(ax, "misses")[0].tolist() == [2, 3]
    assert "2 of 3 miss" in strings(ax)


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
        (lambda ax: plot.histogram([], ax=ax), "empty"),
        (lambda ax: plot.histogram([1, np.nan], ax=ax), "NaN"),
        (lambda ax: plot.histogram([1, 2], stats.gamma, ax=ax), "parameters"),
        (lambda ax: plot.histogram([1, 2], stats.gamma(-1), ax=ax), "parameters"),
        (lambda ax: plot.histogram([1, 2], [0.5, 0.5], ax=ax), "scipy.stats distribution"),
        (lambda ax: plot.histogram([1, 2], limits=(3, 1), ax=ax), "lower and then a higher"),
        (lambda ax: plot.heatmap([[0.5, 0.5]], ax=ax), "square"),
        (lambda ax: plot.diagram(MarkovChain.ring(21), ax=ax), "at most 20"),
        (lambda ax: plot.diagram(MarkovChain.ring(3), token=0, ax=ax), "0 is not a state"),
        (lambda ax: plot.distribution("ab", [1], ax=ax), "list of 2 numbers"),
        (lambda ax: plot.state_path([1, 9], [1, 2], ax=ax), "9 is not a state"),
        (lambda ax: plot.state_path([], [1, 2], ax=ax), "empty"),
        (lambda ax: plot.histogram(["sun", "rain"], ax=ax), "real numbers"),
        (lambda ax: plot.histogram([1, 2], stats.Normal(), ax=ax), r"stats\.norm\(0, 1\)"),
        (lambda ax: plot.histogram([1, 2], stats.zipf(1.3), ax=ax), "tail is too long"),
        (lambda ax: plot.heatmap([[np.nan, 1], [0, 1]], ax=ax), "not a number"),
        (lambda ax: plot.heatmap([[-1, 1], [0, 1]], ax=ax), "negative"),
        (lambda ax: plot.heatmap([[3, 1], [0, 1]], ax=ax), "normalize=True"),
        (lambda ax: plot.heatmap(np.broadcast_to(0.0, (5000, 5000)), ax=ax), "at most 1,000"),
        (lambda ax: plot.heatmap(WEATHER, ["sun", "snow"], ax=ax), "'snow' is not a state"),
        (lambda ax: plot.diagram([[0.5, 0.4], [1, 0]], ax=ax), "sums to 0.9"),
        (lambda ax: plot.distribution("ab", {"c": 1}, ax=ax), "'c' is not a state"),
        (lambda ax: plot.pairs([0.5], [1, 2], 10, ax=ax), "Each phi needs its y"),
        (lambda ax: plot.intervals([1, 2], [1, -1], 0, ax=ax), "none below 0"),
        (lambda ax: plot.cumulative([1, 2], stats.norm(), 90, ax=ax), "0.9 for 90%"),
        (lambda ax: plot.distance([0, 1], [1, 0.5], 2, ax=ax), "2 steps"),
        (lambda ax: plot.autocorrelation([1, 1, 1], ax=ax), "never moves"),
    ],
)
def test_bad_input_is_refused_with_the_cause(ax, draw, cause):
    with pytest.raises(ValueError, match=cause):
        draw(ax)


def test_a_histogram_pools_chains(ax):
    plot.histogram([[1, 1, 1, 2], [2, 2, 2, 2]], ax=ax)
    assert_allclose(bars(ax), [[1, 2], [3 / 8, 5 / 8]])
    with pytest.raises(ValueError, match=r"array\[0\] for the first chain"):
        plot.autocorrelation(np.eye(4))
