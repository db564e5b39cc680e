"""Explorers for Monte Carlo integration and marginalization."""

from functools import lru_cache

import numpy as np
from scipy import stats

from mclib import estimates, plot
from mclib.explore import samples
from mclib.explore.samples import LESSON_GAMMA, MOST_DRAWS
from mclib.live import Explorer, Layout, Panels, controls, table
from mclib.live.layout import MARGINS
from mclib.plot.bins import Distribution, ceiling, is_discrete, round_up, window
from mclib.plot.pen import Floats, format_number
from mclib.rstream import r_rng

TRIALS = 10


def gamma(m: float = 10_000, seed: float = 32) -> Explorer:
    """The lesson's Gamma histogram against its density, with estimates beside exact values."""
    exact = LESSON_GAMMA
    truths = [
        format_number(x, 7) for x in (exact.mean(), exact.var(), exact.cdf(5), exact.ppf(0.9))
    ]

    def draw(panels: Panels, m: int, seed: int) -> Floats:
        theta: Floats
        if m <= samples.FIRST_BATCH:
            theta, source = r_rng(seed).gamma(2, 3, m), f"R's first draws for seed {seed}."
        else:
            theta, source = samples.draws_of(exact, m, seed)
        plot.histogram(theta, exact, label="θ", limits=(0, 30), top=0.2, ax=panels["histogram"])
        found = theta.mean(), theta.var(ddof=1), np.mean(theta < 5), np.quantile(theta, 0.9)
        names = "mean", "variance", "P(θ < 5)", "0.9 quantile"
        rows = zip(names, found, truths, strict=True)
        table(
            panels["table"], {name: (format_number(x, 7), truth) for name, x, truth in rows}, source
        )
        return theta

    return Explorer(
        draw,
        Layout([["histogram"]], [2.8], lines=6),
        {"m": controls.logarithmic("m", m, 10, MOST_DRAWS), "seed": controls.seed(seed)},
    )


def integration(
    distribution: Distribution = LESSON_GAMMA,
    *,
    threshold: float | None = None,
    level: float = 0.9,
    m: float = 10_000,
    seed: float = 32,
) -> Explorer:
    """A probability as an area and a quantile as its inverse, for any frozen distribution."""
    exact, limits = distribution, window(distribution)
    top = ceiling(exact)
    step = round_up((limits[1] - limits[0]) / 120)
    if is_discrete(exact) and limits[1] - limits[0] >= 1:
        step = float(np.ceil(step))
    low, high = step * np.floor(limits[0] / step), step * (np.floor(limits[1] / step) + 1)
    if threshold is None:
        threshold = step * np.ceil(exact.median() / step - 0.5)
        threshold += step * (threshold <= limits[0])

    def draw(panels: Panels, threshold: float, level: float, m: int, seed: int) -> Floats:
        theta, source = samples.draws_of(exact, m, seed)
        plot.histogram(
            theta, exact, label="θ", limits=limits, top=top, below=threshold, ax=panels["area"]
        )
        plot.cumulative(theta, exact, level, label="θ", limits=limits, ax=panels["quantile"])
        rows = {
            f"P(θ < {format_number(threshold, 12)})": (
                format_number(np.mean(theta < threshold), 7),
                format_number(_chance_below(exact, threshold), 7),
            ),
            f"{level:g} quantile": (
                format_number(np.quantile(theta, level), 7),
                format_number(exact.ppf(level), 7),
            ),
        }
        table(panels["table"], rows, source)
        return theta

    return Explorer(
        draw,
        Layout(
            [["area", "quantile"]],
            [2.8],
            widths=[4, 3],
            lines=4,
            margins={"area": (0.85, *MARGINS[1:])},
        ),
        {
            "threshold": controls.real("threshold", threshold, low, high, step),
            "level": controls.real("level", level, 0.01, 0.99, 0.01),
            "m": controls.logarithmic("m", m, 10, MOST_DRAWS),
            "seed": controls.seed(seed),
        },
    )


def marginal(m: float = 100_000, seed: float = 32) -> Explorer:
    """The draws of y in the Beta-binomial hierarchy, against their exact law."""
    exact = _laws(2, 2)[1]
    mean, variance = (format_number(x) for x in exact.stats())

    def draw(panels: Panels, m: int, seed: int) -> Floats:
        y: Floats = samples.hierarchy(2, 2, TRIALS, seed).first(m)[1]
        plot.histogram(y, exact, label="y", limits=(0, TRIALS), top=0.22, ax=panels["histogram"])
        rows = {
            "mean": (format_number(y.mean(), 6), mean),
            "variance": (format_number(y.var(ddof=1), 6), variance),
        }
        table(panels["table"], rows, "NumPy's stream, for speed, so the digits differ from R's.")
        return y

    return Explorer(
        draw,
        Layout([["histogram"]], [2.8], lines=4),
        {"m": controls.logarithmic("m", m, 10, MOST_DRAWS), "seed": controls.seed(seed)},
    )


def joint(a: float = 2, b: float = 2, m: float = 2_000, seed: float = 32) -> Explorer:
    """Pairs of phi ~ Beta(a, b) and y ~ Binomial(10, phi), with both margins."""

    def draw(panels: Panels, a: float, b: float, m: int, seed: int) -> Floats:
        phi, y = pairs = samples.hierarchy(a, b, TRIALS, seed).first(m)
        prior, predictive = _laws(a, b)
        plot.histogram(phi, prior, label="φ", limits=(0, 1), top=5.5, ax=panels["phi"])
        plot.pairs(phi, y, TRIALS, ax=panels["pairs"])
        plot.histogram(
            y, predictive, label="y", limits=(0, TRIALS), top=0.6, sideways=True, ax=panels["y"]
        )
        rows = {
            "mean of φ": (_with_error(phi), format_number(a / (a + b))),
            "mean of y": (_with_error(y), format_number(TRIALS * a / (a + b))),
        }
        table(
            panels["table"], rows, "The dots are the first 1,000 pairs at most; the bars count all."
        )
        return pairs

    return Explorer(
        draw,
        Layout(
            [["phi", "."], ["pairs", "y"]],
            [2, 2.5],
            widths=[5, 3],
            lines=4,
            margins=dict.fromkeys(["pairs", "y"], (0.64, 0.5, 0.16, 0.02)),
        ),
        {
            "a": controls.real("prior a", a, 0.5, 5, 0.25),
            "b": controls.real("prior b", b, 0.5, 5, 0.25),
            "m": controls.logarithmic("m", m, 10, 100_000),
            "seed": controls.seed(seed),
        },
    )


@lru_cache(maxsize=2)
def _laws(a: float, b: float) -> tuple[Distribution, Distribution]:
    return stats.beta(a, b), stats.betabinom(TRIALS, a, b)


def _chance_below(exact: Distribution, threshold: float) -> float:
    """P(θ < threshold), which for a discrete law leaves out the threshold itself."""
    if not is_discrete(exact):
        return float(exact.cdf(threshold))
    return max(float(exact.cdf(threshold) - exact.pmf(threshold)), 0.0)


def _with_error(draws: Floats) -> str:
    return str(estimates.mean(draws, independent=True))
