"""Every explorer at the ends of every control, against the mathematics that it claims to show."""

import math
import re
from functools import partial
from itertools import pairwise
from math import comb

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import special, stats

from mclib import MarkovChain, explore
from tests.marks import bars, bins, cloud, ends, line, mark, sent, strings

WEATHER = MarkovChain([[0.7, 0.3, 0], [0.3, 0.4, 0.3], [0.2, 0.4, 0.4]], ["sun", "cloud", "rain"])


def lazy_sampler(width, n, rng):
    """Each value is held twice, so half of the steps move."""
    return np.repeat(rng.normal(0, width, n // 2), 2)


def assert_histogram_of(ax, draws):
    edges, heights = bins(ax)
    shares = [np.mean((low <= draws) & (draws < high)) for low, high in pairwise(edges)]
    assert_allclose(heights * np.diff(edges), shares, atol=1e-12)


def assert_normal_curve(ax, mean, variance, sideways=False, name="exact"):
    x, y = line(ax, name)[:: -1 if sideways else 1]
    assert_allclose(
        y, np.exp(-((x - mean) ** 2) / 2 / variance) / np.sqrt(2 * np.pi * variance), atol=1e-12
    )


def assert_beta_binomial(ax, y, a, b, sideways=False):
    k, exact = line(ax, "exact")[:: -1 if sideways else 1]
    assert k.tolist() == list(range(11))
    assert_allclose(
        exact, special.comb(10, k) * special.beta(k + a, 10 - k + b) / special.beta(a, b)
    )
    assert_allclose(bars(ax)[1], [np.mean(y == value) for value in k])
    assert y.mean() == pytest.approx(10 * a / (a + b), abs=5 * 4 / np.sqrt(len(y)))


def assert_misses(ax, means, errors, truth):
    assert_array_equal(line(ax, "misses")[0], 1 + np.flatnonzero(abs(means - truth) > 2 * errors))


def ring_power(size, h):
    """Count the ways to get each number of heads."""
    row = np.zeros(size)
    for heads in range(h + 1):
        row[(2 * heads - h) % size] += comb(h, heads) / 2**h
    return np.array([np.roll(row, start) for start in range(size)])


def check_gamma(panels, draws, m, seed):
    assert len(draws) == m
    assert draws.mean() == pytest.approx(6, abs=5 * np.sqrt(18 / m))
    assert_histogram_of(panels["histogram"], draws)
    x, y = line(panels["histogram"], "exact")
    assert_allclose(y, x * np.exp(-x / 3) / 9)


def check_integration(panels, draws, threshold, level, m, seed):
    edges, heights = bins(panels["area"], "counted")
    assert (edges[1:][heights > 0] <= threshold + 1e-9).all()
    assert heights @ np.diff(edges) == pytest.approx(np.mean(draws < threshold))
    z = line(panels["quantile"], "exact quantile")[0][0]
    assert 1 - (1 + z / 3) * np.exp(-z / 3) == pytest.approx(level)
    found = line(panels["quantile"], "simulated quantile")[0][0]
    assert np.mean(draws < found) == pytest.approx(level, abs=1 / m)
    x, share = line(panels["quantile"], "simulated")
    assert_allclose(share, np.searchsorted(np.sort(draws), x, side="right") / m)
    x, share = line(panels["quantile"], "exact")
    assert_allclose(share, 1 - (1 + x / 3) * np.exp(-x / 3), atol=1e-12)
    exact = float(mark(panels["table"], "cells").strings[5])
    assert exact == pytest.approx(1 - (1 + threshold / 3) * np.exp(-threshold / 3))


def check_marginal(panels, draws, m, seed):
    assert len(draws) == m
    assert_beta_binomial(panels["histogram"], draws, 2, 2)
    centres, heights = bars(panels["histogram"])
    assert_allclose(bars(panels["histogram"], "tallest")[0], centres[heights == heights.max()])


def check_joint(panels, draws, a, b, m, seed):
    phi, y = draws
    assert_histogram_of(panels["phi"], phi)
    assert stats.kstest(phi, partial(special.betainc, a, b)).pvalue > 1e-4
    assert_beta_binomial(panels["y"], y, a, b, sideways=True)
    dots = cloud(panels["pairs"])
    assert_array_equal([dots[0], dots[1].round()], draws[:, :1000])


def check_running_mean(panels, draws, m, seed):
    for ax in panels["mean"], panels["close-up"]:
        counts, means = line(ax, "simulated")
        assert counts[-1] == m
        assert_allclose(means, draws.cumsum()[counts.astype(int) - 1] / counts)
        x, y = mark(ax, "± 2 se").get_path().vertices[:-1].T
        assert_allclose(abs(y - 6), 2 * np.sqrt(18 / x))
    assert 4 * np.sqrt(18 / m) > 0.05 * np.ptp(ax.get_ylim()), "the funnel is too thin to see"


def check_sample_means(panels, draws, m, seed):
    assert draws.var() == pytest.approx(18 / m, rel=0.3)
    assert_histogram_of(panels["spread"], draws)
    assert_histogram_of(panels["shape"], (draws - 6) / np.sqrt(18 / m))
    assert_normal_curve(panels["spread"], 6, 18 / m, name="normal")
    assert_normal_curve(panels["shape"], 0, 1, name="normal")
    assert np.ptp(draws) > 0.25 * np.ptp(panels["spread"].get_xlim())


def check_intervals(panels, draws, m, seed):
    assert draws.shape == (100, m)
    means, errors = draws.mean(axis=1), stats.sem(draws, axis=1)
    assert_misses(panels["all"], means, errors, 6)
    x, y = np.hstack([line(panels["all"], name) for name in ("covers", "missed")])
    low, high, _ = y.reshape(-1, 3)[np.argsort(x[::3])].T
    assert_allclose([low, high], [means - 2 * errors, means + 2 * errors])


def check_cauchy(panels, draws, m, seed):
    assert_histogram_of(panels["means"], draws)
    assert np.mean(abs(draws) < 1) == pytest.approx(0.5, abs=0.1)


def check_ring(panels, draws, step, p, seed):
    assert len(draws) == step + 1
    assert set(np.diff(draws) % 5) <= {move for move, chance in [(1, p), (4, 1 - p)] if chance}
    assert_array_equal(cloud(panels["path"])[1], draws - 1)
    assert bars(panels["visits"])[1].tolist() == [np.sum(draws == s) for s in range(1, 6)]
    token = mark(panels["diagram"], "token").get_path().vertices[:-1].mean(axis=0)
    angle = 2 * np.pi * (draws[-1] - 1) / 5
    assert_allclose(token, [np.sin(angle), np.cos(angle)], atol=0.02)


def check_powers(panels, draws, h, start):
    power = np.linalg.matrix_power(WEATHER.Q, h)
    assert_allclose(mark(panels["heatmap"], "matrix").get_array(), power)
    assert_allclose(bars(panels["row"], "exact")[1], power[WEATHER.states.index(start)])


def check_settling(panels, draws, h, size, start):
    power, start = ring_power(size, h), (start - 1) % size + 1
    assert_allclose(mark(panels["heatmap"], "matrix").get_array(), power)
    assert_allclose(bars(panels["row"], "exact")[1], power[start - 1])
    gap = abs(power[0] - 1 / size).sum() / 2
    assert_allclose(np.ravel(line(panels["distance"], "now")), [h, gap], atol=2e-12)
    assert panels["distance"].get_yscale() == "log"
    assert ("never settles" in panels["note"].get_label()) == (size % 2 == 0)


def check_visits(panels, draws, n, size, seed):
    shares = np.array([np.sum(draws == state) / n for state in range(1, size + 1)])
    assert_allclose(bars(panels["shares"])[1], shares)
    assert_allclose(line(panels["shares"], "stationary")[1], 1 / size)
    assert_allclose(
        np.ravel(line(panels["distance"], "now")), [n, abs(shares - 1 / size).sum() / 2]
    )


def check_editor(panels, draws, entries, h):
    assert_allclose(
        mark(panels["heatmap"], "matrix").get_array(), np.linalg.matrix_power(WEATHER.Q, h)
    )
    assert_allclose(bars(panels["long run"], "exact")[1], np.array([8, 6, 3]) / 17)


def check_walks(panels, draws, steps, seed):
    assert draws[:, -1].var() == pytest.approx(steps, rel=0.2)
    assert_array_equal(line(panels["trace"], "25 walks")[1][: steps + 1], draws[0])
    t, edge = line(panels["trace"], "± 2 √steps")
    assert_allclose(abs(edge), 2 * np.sqrt(t))
    assert_normal_curve(panels["histogram"], 0, steps, sideways=True)


def check_ar1(panels, draws, phi, n, seed):
    assert len(draws) == n
    assert stats.kstest(draws[1:] - phi * draws[:-1], "norm").pvalue > 1e-4
    assert line(panels["trace"], "simulated")[1].max() == draws.max()
    assert_histogram_of(panels["histogram"], draws)
    assert ("no stationary distribution" in panels["table"].get_label()) == (abs(phi) == 1)
    low, high = panels["trace"].get_ylim()
    assert low <= draws.min() < draws.max() <= high
    assert np.ptp(draws) / (high - low) > (0.6 if abs(phi) == 1 else 0.3)
    if abs(phi) < 1:
        assert_normal_curve(panels["histogram"], 0, 1 / (1 - phi**2), name="stationary")
        assert_allclose(line(panels["autocorrelation"], "exact")[1], phi ** np.arange(21))


def check_burn_in(panels, draws, start, phi, seed):
    t, mean = line(panels["trace"], "exact mean")
    assert_allclose(mean, start * phi ** (t - 1))
    assert_array_equal(line(panels["trace"], "simulated")[1], draws)
    assert draws[0] == start
    t, edge = mark(panels["trace"], "± 2 sd").get_path().vertices[:-1].T
    variance = np.array([np.sum(phi ** (2 * np.arange(time - 1))) for time in t])  # shock by shock
    assert_allclose(abs(edge - start * phi ** (t - 1)), 2 * np.sqrt(variance), atol=1e-9)


def check_coverage(panels, draws, phi, n, seed):
    naive = stats.sem(draws, axis=1)
    assert_misses(panels["naive"], draws.mean(axis=1), naive, 0)
    assert len(line(panels["aware"], "misses")[0]) <= (12 if n >= 1000 else 25)
    expected = 200 * stats.norm.sf(2 * np.sqrt((1 - phi) / (1 + phi)))
    assert len(line(panels["naive"], "misses")[0]) == pytest.approx(expected, abs=18)


def check_sampler(panels, draws, width, n, seed):
    assert_array_equal(draws, lazy_sampler(width, n, np.random.default_rng(seed)))
    assert_histogram_of(panels["histogram"], draws)
    assert_normal_curve(panels["histogram"], 0, 1, sideways=True, name="target")
    assert re.search(r"Acceptance rate 0\.(49|5)\.", panels["note"].get_label())


def check_convergence(panels, draws, gap, width, seed):
    assert draws[:, 0].tolist() == [-12, -4, 4, 12]
    assert_histogram_of(panels["histogram"], draws[:, 200:].ravel())
    density, x = line(panels["histogram"], "exact")
    assert_allclose(density, stats.norm.pdf([x - gap / 2, x + gap / 2]).mean(axis=0), atol=0.002)
    for i, chain in enumerate(draws, 1):
        assert line(panels["trace"], f"chain {i}")[1].max() == chain.max()


NAMES = sorted(set(explore.__all__) - {"Explorer"})
ARGUMENTS = {"editor": [WEATHER], "powers": [WEATHER], "sampler": [lazy_sampler, stats.norm()]}


def shapes(explorer):
    return re.findall("<path [^>]*>", sent(explorer).svg)


@pytest.mark.parametrize("name", NAMES)
def test_at_both_ends_of_every_control(name):
    make = partial(getattr(explore, name), *ARGUMENTS.get(name, []))
    explorer = make()
    opening, opening_values = sent(explorer), explorer.values
    for control, values in ends(explorer).items():
        seen = []
        for value in values:
            explorer.set(**{control: value})
            assert explorer.error is None
            globals()[f"check_{name}"](explorer.panels, explorer.draws, **explorer.values)
            assert f"{control} = {value}" in sent(explorer).alt
            fresh = make(**{k: v for k, v in explorer.values.items() if k != "entries"})
            assert sent(explorer) == sent(fresh)
            fresh.set(**opening_values)
            assert sent(fresh) == opening, "on axes that it has used before"
            fresh.close()
            seen.append(shapes(explorer))
        assert seen[0] != seen[1], f"{control} changes nothing"
        explorer.reset()
        assert sent(explorer) == opening
    explorer.close()


@pytest.mark.parametrize(
    ("make", "numbers"),
    [
        (explore.gamma, ["6.023273", "18.04318", "0.497", "11.74338", "0.4963317", "11.66916"]),
        (partial(explore.gamma, m=100), ["5.514068"]),
        (explore.integration, ["0.497", "11.74338"]),
        (explore.running_mean, ["6.023273", "0.08495454"]),
        (explore.ar1, ["−0.008110252", "1.370526", "1.5625"]),
    ],
)
def test_explorers_open_on_the_lessons_numbers(make, numbers):
    assert set(numbers) <= set(strings(make().panels["table"]))


def test_visits_open_on_the_lessons_table():
    assert_allclose(
        bars(explore.visits().panels["shares"])[1], [0.1996, 0.202, 0.198, 0.1994, 0.201]
    )


@pytest.mark.parametrize(
    "make", [explore.integration, partial(explore.integration, stats.poisson(3)), explore.marginal]
)
def test_raising_m_extends_the_same_draws(make):
    explorer = make(m=1e6)
    longest = explorer.draws
    explorer.set(seed=1)
    explorer.set(seed=2)
    for m in 10, 777, 10_000, 150_000:
        explorer.set(m=m, seed=32)
        assert_array_equal(explorer.draws, longest[:m])


@pytest.mark.parametrize(
    ("exact", "threshold", "below"),
    [
        (stats.poisson(4), 0, 0),
        (stats.hypergeom(10, 5, 2), 1, 2 / 9),
        (stats.poisson(2), 2, 3 * np.exp(-2)),
        (stats.bernoulli(0.05), 1, 0.95),
        (stats.geom(1e-4), 1001, 1 - (1 - 1e-4) ** 1000),
        (stats.randint(-5, 5), 0, 0.5),
        (stats.rv_discrete(values=([0.5, 1.25, 4], [0.2, 0.3, 0.5]))(), 1.25, 0.2),
        (stats.cauchy(), 1, 0.75),
        (stats.beta(0.5, 0.5), 0.25, 1 / 3),
        (stats.norm(1e6, 0.01), 1e6, 0.5),
        (stats.expon(scale=1e-9), 1e-9, 1 - np.exp(-1)),
    ],
)
def test_integration_takes_any_distribution(exact, threshold, below):
    explorer = explore.integration(exact, threshold=threshold)
    found, truth = mark(explorer.panels["table"], "cells").strings[4:6]
    assert float(truth) == pytest.approx(below, rel=1e-6, abs=0)
    assert float(found) == pytest.approx(below, abs=0.025)
    for value in ends(explorer)["threshold"]:
        explorer.set(threshold=value)
        assert explorer.error is None


@pytest.mark.parametrize(
    "make",
    [
        partial(explore.intervals, stats.norm(101_325, 0.5)),
        partial(explore.integration, stats.norm(0, 1e-5)),
        partial(explore.running_mean, stats.norm(1013.25, 0.5), m=1e6),
        partial(explore.running_mean, stats.norm(101_325, 0.5)),
        partial(explore.running_mean, stats.expon(scale=1e6)),
        partial(explore.settling, chain=MarkovChain(np.full((30, 30), 1 / 30))),
    ],
)
def test_tick_labels_stay_apart_and_in_the_picture(make):
    figure = make().figure
    figure.draw_without_rendering()
    for axis in (axis for ax in figure.axes if ax.axison for axis in (ax.xaxis, ax.yaxis)):
        low, high = sorted(axis.get_view_interval())
        ticks = [tick for tick in axis.get_major_ticks() if low <= tick.get_loc() <= high]
        boxes = [text.get_window_extent() for text in [*(t.label1 for t in ticks), axis.label]]
        assert len(ticks) > 1
        assert min(box.x0 for box in boxes) >= 0
        assert max(box.y1 for box in boxes) <= figure.bbox.y1
        assert not any(a.overlaps(b) for a, b in pairwise(boxes))


def test_the_grid_reads_entries_as_people_type_them():
    explorer = explore.editor(MarkovChain([[1 / 3, 2 / 3], [0.25, 0.75]]))
    assert explorer.values["entries"] == [["1/3", "2/3"], ["0.25", "0.75"]]
    explorer.set(entries=[[" 0,125", "87.5%"], ["", "1"]])
    assert_allclose(explorer.draws, [[0.125, 0.875], [0, 1]])


@pytest.mark.parametrize(
    ("typed", "message"),
    [("0.", "sums to 0.5, not 1. Add 0.5"), ("1/0", "'1/0', which is not"), ("-0.5", "negative")],
)
def test_a_half_typed_row_keeps_the_entries_and_the_picture(typed, message):
    explorer = explore.editor(MarkovChain([[0.5, 0.5], [1, 0]]))
    picture = repr(explorer)
    explorer.set(entries=[[typed, "0.5"], ["1", "0"]])
    assert message in sent(explorer).error
    assert repr(explorer) == picture
    for use in lambda: explorer.draws, lambda: explorer.save("never.png"):
        with pytest.raises(ValueError, match="state 1"):
            use()
    assert explorer.values["entries"][0][0] == typed


@pytest.mark.parametrize(
    ("make", "panel", "entries"),
    [
        (explore.gamma, "histogram", ["simulated", "exact"]),
        (explore.integration, "quantile", ["simulated", "exact"]),
        (explore.intervals, "all", ["covers", "misses", "truth"]),
        (explore.burn_in, "trace", ["simulated", "exact mean", "± 2 sd"]),
    ],
)
def test_the_key_names_the_marks_and_exact_lines_are_dashed(make, panel, entries):
    ax = make().panels[panel]
    assert sorted(text.get_text() for text in ax.get_legend().get_texts()) == sorted(entries)
    assert mark(ax, next(name for name in entries if name[:5] in ("exact", "truth"))).is_dashed()


@pytest.mark.parametrize(
    ("settings", "verdict"), [({}, "disagree"), ({"gap": 4}, "agree"), ({"width": 10}, "agree")]
)
def test_four_chains_agree_where_the_text_says(settings, verdict):
    explorer = explore.convergence(**settings)
    assert f"The chains {verdict}, with R-hat" in repr(explorer)
    if verdict == "agree":
        assert explorer.draws.var() == pytest.approx(1 + explorer.values["gap"] ** 2 / 4, rel=0.1)


def test_a_fair_coin_visits_unevenly_as_the_text_says():
    fair, biased = (np.bincount(explore.ring(100, p).draws)[1:] for p in (0.5, 0.9))
    assert np.ptp(fair) > 3 * np.ptp(biased)


def test_settling_and_visits_take_a_chain():
    pi = np.array([8, 6, 3]) / 17
    explorer = explore.settling(chain=WEATHER, h=2, start="rain")
    assert explorer.values == {"h": 2, "start": "rain"}
    gap = abs(WEATHER.Q[2] @ WEATHER.Q - pi).sum() / 2
    assert_allclose(np.ravel(line(explorer.panels["distance"], "now")), [2, gap])
    explorer = explore.visits(chain=WEATHER, n=100_000)
    shares = [np.mean(explorer.draws == state) for state in WEATHER.states]
    assert_allclose(bars(explorer.panels["shares"])[1], shares)
    assert_allclose(shares, pi, atol=0.01)
    assert "period 2" in repr(explore.settling(chain=[[0, 1, 0], [0, 0, 1], [0, 1, 0]]))
    with pytest.raises(ValueError, match="more than one stationary"):
        explore.visits(chain=np.eye(2))


@pytest.mark.parametrize(
    ("log_density", "start", "law"),
    [
        (lambda x: math.log(x) - x / 3, 1, stats.gamma(2, scale=3)),
        (lambda x: -2 * (x - 1013.25) ** 2, 0, stats.norm(1013.25, 0.5)),
        (lambda x: -np.log1p(x * x) - 900, 5, stats.cauchy()),
        (lambda x: np.log(x) + 4 * np.log(1 - x), 0.5, stats.beta(2, 5)),
    ],
)
def test_a_log_density_is_drawn_with_its_constant(log_density, start, law):
    def run(width, n, rng):
        return np.r_[start, law.rvs(n - 1, random_state=rng)]

    explorer = explore.sampler(run, log_density)
    density, x = line(explorer.panels["histogram"], "target")
    assert_allclose(density, law.pdf(x), atol=0.04 * law.pdf(x).max())
    assert "target" not in explorer.panels["table"].get_label()


def test_hard_log_densities_keep_their_shape_and_get_no_verdict():
    spike = stats.gamma(0.1, scale=3)
    explorer = explore.sampler(lambda w, n, rng: spike.rvs(n, random_state=rng), spike.logpdf)
    density, x = line(explorer.panels["histogram"], "target")
    assert_allclose(density, spike.pdf(x), rtol=0.05)

    def log_peaks(x):
        return np.logaddexp(-200 * x**2, -200 * (x - 20) ** 2)

    explorer = explore.sampler(
        lambda w, n, rng: rng.normal(rng.choice([0, 20], n), 0.05), log_peaks
    )
    density, x = line(explorer.panels["histogram"], "target")
    assert_allclose(density, stats.norm.pdf([x, x - 20], 0, 0.05).mean(axis=0), atol=0.1)
    assert density[x < 10].max() == pytest.approx(density[x > 10].max(), rel=0.01)
    assert "misses" not in repr(explorer)


def test_a_chain_that_hardly_moves_is_seen_against_the_whole_target():
    explorer = explore.sampler(lambda w, n, rng: rng.normal(1, 0.01, n), lambda x: -x * x / 2)
    density, x = line(explorer.panels["histogram"], "target")
    assert_allclose(density, stats.norm.pdf(x), atol=0.002)


@pytest.mark.parametrize("make", [explore.settling, explore.visits])
@pytest.mark.parametrize("chain", [WEATHER, WEATHER.Q, [[0, 1], [1, 0]]])
def test_a_chain_in_first_place_is_told_its_name(make, chain):
    with pytest.raises(ValueError, match="chain="):
        make(chain)
    assert make(chain=chain).error is None


def test_the_sampler_follows_an_edited_target_and_calls_nothing_exact():
    cell = (
        "def log_p(x): return -(x - {0}) ** 2 / 2\ndef run(w, n, rng): return rng.normal({0}, 1, n)"
    )

    def peak():
        density, x = line(followed.panels["histogram"], "target")
        return pytest.approx(x[density.argmax()], abs=0.05)

    exec(cell.format(0), names := {})
    followed, fixed = (explore.sampler(names["run"], t) for t in (names["log_p"], stats.norm()))
    exec(cell.format(1013.25), names)
    for explorer in followed, fixed:
        explorer.set(seed=2)
        assert "exact" not in repr(explorer)
    assert peak() == 1013.25
    assert ["misses this target" in repr(e) for e in (followed, fixed)] == [False, True]
    exec("centre = 1013.25\ndef log_p(x): return -(x - centre) ** 2 / 2", names)
    followed.set(seed=3)
    names["centre"] = 1010
    followed.set(seed=3)
    assert peak() == 1010
    assert "target" not in repr(explore.sampler(names["run"]))
    with pytest.raises(ValueError, match="log-density"):
        explore.sampler(names["run"], stats.norm().pdf)


def test_every_bar_keeps_its_number_clear_of_the_stationary_dots():
    explorer = explore.settling()
    for h in range(12):
        explorer.set(h=h)
        ax = explorer.panels["row"]
        numbers = mark(ax, "exact values")
        dots = np.transpose(line(ax, "stationary"))
        gaps = ax.transData.transform(numbers.points) - ax.transData.transform(dots)
        assert np.abs(gaps[:, 1] + numbers.size).min() > 2.5 + numbers.size * 0.35
