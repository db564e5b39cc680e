"""Explorers for the size of Monte Carlo error, and for a case where it never shrinks."""

import numpy as np
from scipy import stats

from mclib import estimates, plot
from mclib.explore import samples
from mclib.explore.samples import LESSON_GAMMA, MOST_DRAWS
from mclib.live import Explorer, Layout, Panels, controls, table
from mclib.plot.bins import Distribution
from mclib.plot.errors import misses, moments
from mclib.plot.pen import Floats, format_number

MEANS = 1_000
INTERVALS = 100


def running_mean(
    distribution: Distribution = LESSON_GAMMA, *, m: float = 10_000, seed: float = 32
) -> Explorer:
    """The mean of the first m draws, inside its funnel of two standard errors."""
    mean, sd = moments(distribution)

    def draw(panels: Panels, m: int, seed: int) -> Floats:
        theta, source = samples.draws_of(distribution, m, seed)
        plot.running_mean(theta, distribution, last=MOST_DRAWS, ax=panels["mean"])
        found = estimates.mean(theta, independent=True)
        rows = {
            "mean": (format_number(found.value, 7), _if_finite(mean)),
            "2 standard errors": (format_number(2 * found.se, 7), _if_finite(2 * sd / np.sqrt(m))),
        }
        table(panels["table"], rows, source)
        return theta

    return Explorer(
        draw,
        Layout([["mean"]], [3.0], lines=4, margins={"mean": (0.7, 0.5, 0.4, 0.32)}),
        {"m": controls.logarithmic("m", m, 10, MOST_DRAWS), "seed": controls.seed(seed)},
    )


def sample_means(
    distribution: Distribution = LESSON_GAMMA, *, m: float = 2, seed: float = 32
) -> Explorer:
    """A thousand means of m draws each, against the central limit theorem's normal."""
    mean, sd = _finite_moments(distribution)
    standard = stats.norm()

    def draw(panels: Panels, m: int, seed: int) -> Floats:
        means: Floats = _repeats(distribution, m, MEANS, seed).mean(axis=0)
        se = sd / np.sqrt(m)
        plot.histogram(
            means,
            stats.norm(mean, se),
            label="sample mean",
            limits=(mean - 2.5 * sd, mean + 2.5 * sd),
            top=4.8 / sd,
            exact_label="normal",
            ax=panels["spread"],
        )
        plot.histogram(
            (means - mean) / se,
            standard,
            label="its error, in standard errors",
            limits=(-4.5, 4.5),
            top=0.6,
            exact_label="normal",
            ax=panels["shape"],
        )
        rows = {"sd of the sample means": (format_number(means.std(ddof=1)), format_number(se))}
        each = "one draw" if m == 1 else f"{m} draws"
        table(panels["table"], rows, f"{MEANS:,} sample means, each of {each}.")
        return means

    return Explorer(
        draw,
        Layout([["spread", "shape"]], [2.8], lines=3),
        {"m": controls.whole("m", m, 1, 100), "seed": controls.seed(seed)},
    )


def intervals(
    distribution: Distribution = LESSON_GAMMA, *, m: float = 100, seed: float = 32
) -> Explorer:
    """A hundred intervals of mean ± 2 standard errors, with the misses marked and counted."""
    mean, sd = _finite_moments(distribution)

    def draw(panels: Panels, m: int, seed: int) -> Floats:
        draws = _repeats(distribution, m, INTERVALS, seed)
        means, errors = _means_and_errors(draws)
        limits = mean - 1.3 * sd, mean + 1.3 * sd
        plot.intervals(means, errors, mean, label="mean ± 2 se", limits=limits, ax=panels["all"])
        rows = {
            "typical 2 se": (format_number(2 * np.median(errors)), format_number(2 * sd / m**0.5))
        }
        share = 1 - misses(means, errors, mean).mean()
        table(
            panels["table"], rows, f"{share:.0%} cover the truth; the theorem promises about 95%."
        )
        return draws.T

    return Explorer(
        draw,
        Layout([["all"]], [3.0], lines=3),
        {"m": controls.logarithmic("m", m, 10, 2_000), "seed": controls.seed(seed)},
    )


def cauchy(m: float = 10, seed: float = 32) -> Explorer:
    """Sample means and intervals for Cauchy draws, which no m makes narrower."""
    exact = stats.cauchy()

    def draw(panels: Panels, m: int, seed: int) -> Floats:
        means, errors = _means_and_errors(_repeats(exact, m, MEANS // 2, seed))
        plot.histogram(
            means,
            exact,
            label="sample mean",
            limits=(-10, 10),
            top=0.48,
            exact_label="one draw",
            ax=panels["means"],
        )
        shown = slice(INTERVALS // 2)
        plot.intervals(
            means[shown], errors[shown], 0, label="mean ± 2 se", limits=(-25, 25), ax=panels["all"]
        )
        rows = {"means within 1 of the centre": (f"{np.mean(np.abs(means) < 1):.0%}", "50%")}
        table(panels["table"], rows, f"{len(means)} sample means, each of {m:,} draws.")
        return means

    return Explorer(
        draw,
        Layout([["means", "all"]], [2.8], lines=3),
        {"m": controls.logarithmic("m", m, 2, 1_000), "seed": controls.seed(seed)},
    )


def _repeats(exact: Distribution, m: int, count: int, seed: int) -> Floats:
    """A column of m draws for each repeat. A larger m adds rows."""
    return samples.sample_of(exact, seed).first(m * count).reshape(m, count)


def _means_and_errors(draws: Floats) -> tuple[Floats, Floats]:
    return draws.mean(axis=0), draws.std(axis=0, ddof=1) / np.sqrt(len(draws))


def _finite_moments(exact: Distribution) -> tuple[float, float]:
    mean, sd = moments(exact)
    if not 0 < sd < np.inf:
        raise ValueError(
            "The central limit theorem needs a variance that is finite and above zero. "
            "To see what happens without one, try explore.running_mean or explore.cauchy."
        )
    return mean, sd


def _if_finite(value: float) -> str:
    return format_number(value, 7) if np.isfinite(value) else "does not exist"
