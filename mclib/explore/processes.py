"""Explorers for chains on the real line."""

from collections.abc import Callable
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike
from scipy import stats

from mclib import estimates, plot, processes
from mclib.inputs.numbers import finite_number
from mclib.live import Explorer, Layout, Panels, controls, table
from mclib.plot.bins import Distribution, as_draws, ceiling, window
from mclib.plot.errors import misses
from mclib.plot.pen import Floats, Pen, format_number
from mclib.plot.style import INK
from mclib.rstream import r_rng

LAST_STEP = 100
WALKS = 1_000
STRETCHES = 100

_BESIDE_A_TRACE = {"histogram": (0.55, 0.5, 0.2, 0.32), "trace": (0.64, 0.5, 0.25, 0.32)}


def walks(steps: float = 30, seed: float = 34) -> Explorer:
    """A fan of random walks inside ± 2 √steps, and where a thousand of them have got to."""

    def draw(panels: Panels, steps: int, seed: int) -> Floats:
        moves = np.random.default_rng(seed).normal(size=(steps, WALKS))
        paths: Floats = np.vstack([np.zeros(WALKS), moves.cumsum(axis=0)]).T
        plot.walks(paths, last=LAST_STEP, ax=panels["trace"])
        plot.histogram(
            paths[:, -1],
            _normal(steps),
            label="position",
            limits=panels["trace"].get_ylim(),
            top=0.25,
            sideways=True,
            ax=panels["histogram"],
        )
        rows = {"variance of the position": (format_number(paths[:, -1].var(ddof=1)), str(steps))}
        table(panels["table"], rows, f"The histogram counts {WALKS:,} walks.")
        return paths

    return Explorer(
        draw,
        Layout([["trace", "histogram"]], [3.0], widths=[5, 2], lines=3, margins=_BESIDE_A_TRACE),
        {"steps": controls.whole("steps", steps, 4, LAST_STEP), "seed": controls.seed(seed)},
    )


def ar1(phi: float = -0.6, n: float = 1_500, seed: float = 38) -> Explorer:
    """The lesson's AR(1) chain: its trace, its histogram and its autocorrelation."""

    def draw(panels: Panels, phi: float, n: int, seed: int) -> Floats:
        x = processes.ar1(n, phi, rng=r_rng(seed))
        settles = abs(phi) < 1
        variance = 1 / (1 - phi**2) if settles else n
        # The axes move only in big jumps, when the chain has outgrown them.
        reach = next(r for r in (6, 25, 150, 600, 1_200) if r >= 3.4 * np.sqrt(variance))
        limits = -reach, reach
        plot.trace(x, limits=limits, ax=panels["trace"])
        plot.histogram(
            x,
            _normal(variance) if settles else None,
            label="x",
            limits=limits,
            top=(3.2 if reach == 6 else 6.5) / reach,
            exact_label="stationary",
            ax=panels["histogram"],
        )
        plot.autocorrelation(x, phi if settles else None, ax=panels["autocorrelation"])
        rows = {
            "mean": (format_number(x.mean(), 7), "0" if settles else "none"),
            "variance": (
                format_number(x.var(ddof=1), 7),
                format_number(variance, 7) if settles else "none",
            ),
        }
        note = f"R's draws for seed {seed}. The exact values are the stationary distribution's."
        if not settles:
            note = f"At φ = {format_number(phi)} no stationary distribution exists."
            Pen(panels["histogram"]).note("no stationary distribution", y=0.8, color=INK)
        table(panels["table"], rows, note)
        return x

    return Explorer(
        draw,
        Layout(
            [["trace", "trace"], ["histogram", "autocorrelation"]],
            [1.9, 2.2],
            lines=4,
            margins={"trace": (0.64, 0.5, 0.35, 0.32)},
        ),
        {
            "phi": controls.real("phi", phi, -1, 1, 0.01),
            "n": controls.logarithmic("n", n, 50, 100_000),
            "seed": controls.seed(seed),
        },
    )


def burn_in(start: float = 40, phi: float = 0.9, seed: float = 38) -> Explorer:
    """An AR(1) chain forgetting a far start."""
    steps = np.arange(150)

    def draw(panels: Panels, start: float, phi: float, seed: int) -> Floats:
        x = processes.ar1(len(steps), phi, start, rng=r_rng(seed))
        mean, sd = start * phi**steps, np.sqrt((1 - phi ** (2 * steps)) / (1 - phi**2))
        plot.trace(x, limits=(-55, 55), mean=mean, sd=sd, ax=panels["trace"])
        half = len(x) // 2
        rows = {
            f"mean of all {len(x)} values": (format_number(x.mean(), 3), "0"),
            f"mean of the last {half}": (format_number(x[half:].mean(), 3), "0"),
        }
        table(panels["table"], rows, "The exact values are the stationary distribution's.")
        return x

    return Explorer(
        draw,
        Layout([["trace"]], [2.9], lines=4),
        {
            "start": controls.real("start", start, -50, 50, 1),
            "phi": controls.real("phi", phi, 0, 0.99, 0.01),
            "seed": controls.seed(seed),
        },
    )


def coverage(phi: float = 0.9, n: float = 1_000, seed: float = 38) -> Explorer:
    """Intervals for an AR(1) mean that ignore autocorrelation, beside those that allow for it."""

    def draw(panels: Panels, phi: float, n: int, seed: int) -> Floats:
        runs = processes.ar1(STRETCHES * n, phi, rng=seed).reshape(STRETCHES, n)
        means = runs.mean(axis=1)
        centred = runs - means[:, None]
        squares = np.einsum("ij,ij->i", centred, centred)
        lag_one = np.einsum("ij,ij->i", centred[:, 1:], centred[:, :-1]) / squares
        naive = np.sqrt(squares / (n - 1) / n)
        errors = {"naive": naive, "aware": naive * np.sqrt((1 + lag_one) / (1 - lag_one))}
        # In these units the means have the same spread at every phi and n, so the axes hold still.
        unit = 1 / ((1 - phi) * np.sqrt(n))
        covered = {}
        for name, error in errors.items():
            label = f"{name} interval, in true se"
            plot.intervals(
                means / unit, error / unit, 0, label=label, limits=(-7, 7), ax=panels[name]
            )
            covered[name] = 1 - misses(means, error, 0).mean()
        rows = {
            f"typical {name} se": (format_number(np.median(error), 3), format_number(unit, 3))
            for name, error in errors.items()
        }
        note = f"Coverage: naive {covered['naive']:.0%}, aware {covered['aware']:.0%}."
        table(panels["table"], rows, note + " It should be about 95%.")
        return runs

    return Explorer(
        draw,
        Layout([["naive", "aware"]], [2.9], lines=4),
        {
            "phi": controls.real("phi", phi, -0.7, 0.95, 0.05),
            "n": controls.logarithmic("n", n, 100, 10_000),
            "seed": controls.seed(seed),
        },
    )


def sampler(
    run: Callable[[float, int, np.random.Generator], ArrayLike],
    target: Distribution,
    *,
    width: float = 10,
    n: float = 2_000,
    seed: float = 1,
) -> Explorer:
    """Your own Metropolis sampler, `run(width, n, rng)`, against the distribution it aims at."""
    limits, top, truth = window(target), ceiling(target), format_number(target.mean())
    # Widths from far too timid to far too bold, whatever the target's scale.
    decade = round(np.log10(limits[1] - limits[0]))
    width = finite_number(width, "width")
    if width <= 0:
        raise ValueError(f"width must be above 0, not {width:g}.")
    narrowest, widest = min(10.0 ** (decade - 2), width), max(3 * 10.0 ** (decade + 1), width)

    def draw(panels: Panels, width: float, n: int, seed: int) -> Floats:
        x = as_draws(run(width, n, np.random.default_rng(seed)), "What your function returns")
        found = estimates.mean(x)
        plot.trace(x, label="θ", limits=limits, ax=panels["trace"])
        plot.histogram(
            x, target, label="θ", limits=limits, top=top, sideways=True, ax=panels["histogram"]
        )
        accepted = np.mean(x[1:] != x[:-1])
        note = (
            f"Acceptance rate {accepted:.0%}. Effective sample size {found.ess:,.0f} of {len(x):,}."
        )
        table(
            panels["table"],
            {"mean": (f"{format_number(found)} ± {format_number(2 * found.se, 2)} (2 se)", truth)},
            note,
        )
        return x

    return Explorer(
        draw,
        Layout([["trace", "histogram"]], [3.0], widths=[5, 2], lines=3, margins=_BESIDE_A_TRACE),
        {
            "width": controls.logarithmic("width", width, narrowest, widest),
            "n": controls.logarithmic("n", n, 100, 30_000),
            "seed": controls.seed(seed),
        },
    )


@lru_cache(maxsize=2)
def _normal(variance: float) -> Distribution:
    return stats.norm(0, np.sqrt(variance))
