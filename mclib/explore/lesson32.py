"""Explorers for Monte Carlo integration, its error, and marginalization."""

import math
from functools import lru_cache
from typing import SupportsFloat

import numpy as np
from scipy import stats

from mclib import estimates, plot
from mclib._inputs.distributions import Distribution, moments, summary
from mclib._numerics.moments import sorted_quantile
from mclib._rstream import r_rng
from mclib._text import format_number
from mclib._typing import Floats
from mclib.explore import samples
from mclib.explore.parts import WIDE_LEFT, beside_table, held, layout, over_table
from mclib.explore.samples import LESSON_GAMMA, MOST_DRAWS
from mclib.live import Explorer, Panels, controls
from mclib.plot import style
from mclib.plot.bins import chance_below, peak, round_up, window
from mclib.plot.pen import Pen
from mclib.plot.scales import headroom
from mclib.plot.table import table

TRIALS = 10
MEANS = 1_000
ZOOM_AFTER = 30  # draws in each mean
INTERVALS = 100


def gamma(m: float = 10_000, seed: float = 32) -> Explorer:
    """The lesson's Gamma histogram against its density, with estimates beside exact values."""
    exact = LESSON_GAMMA
    names = "mean", "variance", "P(θ < 5)", "0.9 quantile"
    truths = exact.mean(), exact.var(), exact.cdf(5), exact.ppf(0.9)

    def draw(panels: Panels, m: int, seed: int) -> Floats:
        theta: Floats
        if m <= samples.FIRST_BATCH:
            theta, source = r_rng(seed).gamma(2, 3, m), f"R's first draws for seed {seed}."
        else:
            theta, source = samples.draws_of(exact, m, seed)
        ordered = np.sort(theta)
        plot.histogram(ordered, exact, label="θ", limits=(0, 30), top=0.2, ax=panels["histogram"])
        found = theta.mean(), theta.var(ddof=1), np.mean(theta < 5), sorted_quantile(ordered, 0.9)
        rows = dict(zip(names, map(_row, found, truths), strict=True))
        table(panels["table"], rows, source)
        return theta

    return held(draw, beside_table("histogram"), _m_and_seed(m, seed))


def integration(
    distribution: Distribution = LESSON_GAMMA,
    *,
    threshold: float | None = None,
    level: float = 0.9,
    m: float = 10_000,
    seed: float = 32,
) -> Explorer:
    """A probability as an area and a quantile as its inverse, for any frozen distribution."""
    exact, limits, top = distribution, window(distribution), 1.5 * peak(distribution)
    spread = limits[1] - limits[0]
    step = round_up(spread / 120)
    if summary(exact).discrete and spread >= 1:
        step = math.ceil(step)
    low, high = step * math.floor(limits[0] / step), step * (math.floor(limits[1] / step) + 1)
    if threshold is None:
        stops = math.ceil(exact.median() / step - 0.5)
        threshold = float(f"{step * (stops + (step * stops <= limits[0])):.14g}")

    def draw(panels: Panels, threshold: float, level: float, m: int, seed: int) -> Floats:
        theta, source = samples.draws_of(exact, m, seed)
        ordered = np.sort(theta)  # once, since all that follows is quicker on sorted draws
        plot.histogram(
            ordered, exact, label="θ", limits=limits, top=top, below=threshold, ax=panels["area"]
        )
        plot.cumulative(ordered, exact, level, label="θ", limits=limits, ax=panels["quantile"])
        below = chance_below(exact, threshold)
        rows = {
            f"P(θ < {format_number(threshold, 12)})": _row(np.mean(ordered < threshold), below),
            f"{level:g} quantile": _row(sorted_quantile(ordered, level), exact.ppf(level), spread),
        }
        table(panels["table"], rows)
        table(panels["note"], {}, source)
        return theta

    sliders = {
        "threshold": controls.real("threshold", threshold, low, high, step),
        "level": controls.real("level", level, 0.01, 0.99, 0.01),
    }
    return held(draw, over_table("area", "quantile", WIDE_LEFT), sliders | _m_and_seed(m, seed))


def running_mean(
    distribution: Distribution = LESSON_GAMMA, *, m: float = 10_000, seed: float = 32
) -> Explorer:
    """The mean of the first m draws inside its funnel of two standard errors, and a close-up."""
    mean, sd = moments(distribution)

    def draw(panels: Panels, m: int, seed: int) -> Floats:
        theta, source = samples.draws_of(distribution, m, seed)
        last = 10 ** max(math.ceil(math.log10(m)), 3)
        plot.running_mean(theta, distribution, last=MOST_DRAWS, ax=panels["mean"])
        plot.running_mean(
            theta,
            distribution,
            label="close-up",
            first=last // 100,
            last=last,
            ax=panels["close-up"],
        )
        found = estimates.mean(theta, independent=True)
        rows = {"mean": _row(found.value, mean, sd), "2 se": _row(2 * found.se, 2 * sd / m**0.5)}
        table(panels["table"], rows)
        doubt = (
            "" if found.reliable else f"This se is unreliable: {found.doubt.partition(',')[0]}. "
        )
        table(panels["note"], {}, doubt + source)
        return theta

    wide_ticks = dict.fromkeys(["mean", "close-up"], (0.74, 0.5, 0.42, 0.3))
    panels = layout([["mean", "close-up"], ["table", "note"]], [2.7, 0.75], **wide_ticks)
    return held(draw, panels, _m_and_seed(m, seed))


def sample_means(
    distribution: Distribution = LESSON_GAMMA, *, m: float = 2, seed: float = 32
) -> Explorer:
    """A thousand means of m draws each, against the central limit theorem's normal."""
    mean, sd = _finite_moments(distribution)

    def draw(panels: Panels, m: int, seed: int) -> Floats:
        means: Floats = _repeats(distribution, m, MEANS, seed).mean(axis=0)
        se, reach = sd / np.sqrt(m), sd * (2 if m <= ZOOM_AFTER else 1)
        plot.histogram(
            means,
            samples.normal(mean, se),
            label="sample mean",
            limits=(mean - reach, mean + reach),
            top=headroom(0.42 / se),
            exact_label="normal",
            ax=panels["spread"],
        )
        plot.histogram(
            (means - mean) / se,
            samples.normal(0, 1),
            label="error, in se",
            limits=(-4.5, 4.5),
            top=0.6,
            exact_label="normal",
            ax=panels["shape"],
        )
        table(panels["table"], {"sd of the means": _row(means.std(ddof=1), se, digits=4)})
        each = "one draw" if m == 1 else f"{m} draws"
        zoom = " The first panel is now zoomed in." if m > ZOOM_AFTER else ""
        table(panels["note"], {}, f"{MEANS:,} sample means, each of {each}.{zoom}")
        return means

    counts = controls.whole("m", m, 1, 100, [*range(1, 30), *range(30, 101, 5)])
    sliders = {"m": counts, "seed": controls.seed(seed)}
    return held(draw, over_table("spread", "shape"), sliders)


def intervals(
    distribution: Distribution = LESSON_GAMMA, *, m: float = 100, seed: float = 32
) -> Explorer:
    """A hundred intervals of mean ± 2 standard errors, with the misses marked and counted."""
    mean, sd = _finite_moments(distribution)

    def draw(panels: Panels, m: int, seed: int) -> Floats:
        draws = _repeats(distribution, m, INTERVALS, seed)
        means, errors = draws.mean(axis=0), draws.std(axis=0, ddof=1) / np.sqrt(m)
        reach = sd * (1.5 if m < 100 else 0.48)  # one axis from 100 on, to show them shrink
        limits = mean - reach, mean + reach
        plot.intervals(means, errors, mean, label="mean ± 2 se", limits=limits, ax=panels["all"])
        rows = {"typical 2 se": _row(2 * np.median(errors), 2 * sd / m**0.5, digits=4)}
        table(panels["table"], rows, "For a large m, about 5 in 100 miss the truth.")
        return draws.T

    return held(draw, beside_table("all"), _m_and_seed(m, seed, most=2_000))


def cauchy(m: float = 10, seed: float = 32) -> Explorer:
    """Sample means and intervals for Cauchy draws, which no m makes narrower."""
    exact = stats.cauchy()

    def draw(panels: Panels, m: int, seed: int) -> Floats:
        draws = _repeats(exact, m, MEANS // 2, seed)
        means: Floats = draws.mean(axis=0)
        plot.histogram(
            means,
            exact,
            label="sample mean",
            limits=(-10, 10),
            top=0.48,
            exact_label="one draw",
            ax=panels["means"],
        )
        errors = draws[:, :50].std(axis=0, ddof=1) / np.sqrt(m)
        plot.intervals(
            means[:50], errors, 0, label="mean ± 2 se", limits=(-25, 25), ax=panels["all"]
        )
        table(panels["table"], {"P(|mean| < 1)": _row(np.mean(np.abs(means) < 1), 0.5)})
        table(panels["note"], {}, f"{len(means)} sample means, each of {m:,} draws.")
        return means

    return held(draw, over_table("means", "all"), _m_and_seed(m, seed, 2, 1_000))


def marginal(m: float = 100_000, seed: float = 32) -> Explorer:
    """The draws of y in the Beta-binomial hierarchy, against their exact law."""
    exact = _laws(2, 2)[1]
    mean, sd = moments(exact)

    def draw(panels: Panels, m: int, seed: int) -> Floats:
        y: Floats = samples.hierarchy(2, 2, TRIALS, seed).first(m)[1]
        shares = np.bincount(y.astype(int)) / m
        tallest = np.flatnonzero(shares == shares.max())
        top = 0.17 if shares.max() < 0.16 else headroom(shares.max())
        plot.histogram(y, exact, label="y", limits=(0, TRIALS), top=top, ax=panels["histogram"])
        pen = Pen(panels["histogram"])
        pen.bars(tallest, shares[tallest], style.COUNTED_AREA, "_tallest")
        pen.describe("The tallest bar is dark.")
        more = "…" if len(tallest) > 2 else ""
        rows = {
            "tallest bar at": (" and ".join(map(str, tallest[:2])) + more, "5"),
            "mean": _row(y.mean(), mean, digits=6),
            "variance": _row(y.var(ddof=1), sd**2, digits=6),
        }
        table(panels["table"], rows, "NumPy's stream, for speed, so the digits differ from R's.")
        return y

    return held(draw, beside_table("histogram"), _m_and_seed(m, seed))


def joint(a: float = 2, b: float = 2, m: float = 2_000, seed: float = 32) -> Explorer:
    """Pairs of phi ~ Beta(a, b) and y ~ Binomial(10, phi), with both margins."""

    def draw(panels: Panels, a: float, b: float, m: int, seed: int) -> Floats:
        phi, y = pairs = samples.hierarchy(a, b, TRIALS, seed).first(m)
        prior, predictive, tops = _laws(a, b)
        plot.histogram(phi, prior, label="φ", limits=(0, 1), top=tops[0], ax=panels["phi"])
        plot.pairs(phi, y, TRIALS, ax=panels["pairs"])
        plot.histogram(
            y, predictive, label="y", limits=(0, TRIALS), top=tops[1], sideways=True, ax=panels["y"]
        )
        rows = {
            "mean of φ": _row(phi.mean(), a / (a + b), digits=4),
            "mean of y": _row(y.mean(), TRIALS * a / (a + b), digits=4),
        }
        table(panels["table"], rows, "At most 1,000 pairs have a dot.")
        return pairs

    sliders = {
        "a": controls.real("prior a", a, 0.5, 5, 0.25),
        "b": controls.real("prior b", b, 0.5, 5, 0.25),
    }
    over_pairs = 0.74, 0.2, 0.3, 0.3  # its label goes in their margin, free of a legend
    panels = layout([["phi", "table"], ["pairs", "y"]], [1.45, 2.2], WIDE_LEFT, phi=over_pairs)
    return held(draw, panels, sliders | _m_and_seed(m, seed, most=100_000))


def _m_and_seed(
    m: float, seed: float, fewest: int = 10, most: int = MOST_DRAWS
) -> dict[str, controls.Slider]:
    return {"m": controls.logarithmic("m", m, fewest, most), "seed": controls.seed(seed)}


def _row(
    found: SupportsFloat, exact: float, spread: float = math.inf, digits: int = 7
) -> tuple[str, str]:
    truth = format_number(exact, digits, spread) if np.isfinite(exact) else "does not exist"
    return format_number(found, digits, spread), truth


def _repeats(exact: Distribution, m: int, count: int, seed: int) -> Floats:
    """A column of m draws for each repeat. A larger m adds rows."""
    return samples.sample_of(exact, seed).first(m * count).reshape(m, count)


def _finite_moments(exact: Distribution) -> tuple[float, float]:
    mean, sd = moments(exact)
    if not 0 < sd < np.inf:
        raise ValueError(
            "The central limit theorem needs a variance that is finite and above zero. "
            "To see what happens without one, try explore.running_mean or explore.cauchy."
        )
    return mean, sd


@lru_cache(maxsize=2)
def _laws(a: float, b: float) -> tuple[Distribution, Distribution, list[float]]:
    """The laws of phi and of y, and a height for each one's axis."""
    laws = stats.beta(a, b), stats.betabinom(TRIALS, a, b)
    return *laws, [headroom(1.1 * peak(law)) for law in laws]
