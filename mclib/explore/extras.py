"""Explorers for a learner's own matrix and sampler, and for judging convergence."""

import math
from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import stats
from scipy.special import ndtr

from mclib import estimates, plot
from mclib._inputs.distributions import Distribution, moments
from mclib._inputs.draws import read_draws
from mclib._inputs.numbers import finite_number
from mclib._numerics import densities, doubts
from mclib._numerics.effective_size import LowerBound
from mclib._text import format_number, format_probability, rounded
from mclib._typing import Floats
from mclib.explore.parts import (
    WIDE_LEFT,
    held,
    horizon,
    layout,
    long_run_period,
    over_table,
    probability_top,
    room_for_names,
)
from mclib.live import Explorer, Panels, controls
from mclib.live.grid import Grid, read_entries
from mclib.live.layout import NO_MARGINS
from mclib.markov import MarkovChain
from mclib.plot import style
from mclib.plot.bins import peak, round_limits, window
from mclib.plot.pen import Pen
from mclib.plot.scales import Limits, headroom
from mclib.plot.states import checked_chain
from mclib.plot.table import table

MOST_EDITED = 10
STARTS = -12, -4, 4, 12
CHAIN_LENGTH, BURN_IN = 4_000, 200


def editor(chain: MarkovChain, *, h: float = 1) -> Explorer:
    """An editable matrix, linked to its diagram, Q^h and its stationary distribution."""
    chain = checked_chain(chain, MOST_EDITED)
    states = chain.states

    def draw(panels: Panels, entries: list[list[str]], h: int) -> Floats:
        edited = MarkovChain(read_entries(entries, states), states)
        plot.diagram(edited, ax=panels["diagram"])
        plot.heatmap(edited.power(h), states, ax=panels["heatmap"])
        # Each closed class has states of its own, so their laws fit side by side.
        laws = edited.stationary_distributions()
        top = probability_top(laws.max())
        plot.distribution(
            states, laws.sum(axis=0), label="stationary", top=top, ax=panels["long run"]
        )
        table(panels["note"], {}, f"The table is Q to the power {h}. {_long_run(edited, laws)}")
        return edited.Q

    both, across = room_for_names(states)
    panels = layout(
        [["diagram", "heatmap"], ["diagram", "long run"], ["note", "long run"]],
        [max(1.1, 0.27 * len(states)) + both[1] + both[3], 0.5 + across[1], 0.65],
        **{"diagram": NO_MARGINS, "heatmap": both, "long run": across},
    )
    return held(draw, panels, {"entries": Grid(chain.Q, states), "h": horizon(h)})


def sampler(
    run: Callable[[float, int, np.random.Generator], ArrayLike],
    target: Distribution | Callable[[float], float] | None = None,
    *,
    width: float = 10,
    n: float = 2_000,
    seed: float = 1,
) -> Explorer:
    """Your own Metropolis sampler, `run(width, n, rng)`, against the distribution it aims at.

    `target` is a frozen SciPy distribution, or a log-density that may lack its constant, of which
    only the shape is drawn. Both functions are looked up by name at each move, so the picture
    follows your edits.
    """
    if (width := finite_number(width, "width")) <= 0:
        raise ValueError(f"width must be above 0, not {width:g}.")
    is_fixed = target is not None and (hasattr(target, "ppf") or not callable(target))
    # Widths from far too small to far too large, whatever the target's scale.
    decade = round(np.log10(np.ptp(window(target)) if is_fixed else width))
    narrowest, widest = min(10.0 ** (decade - 2), width), max(3 * 10.0 ** (decade + 1), width)

    def draw(panels: Panels, width: float, n: int, seed: int) -> Floats:
        x = _latest(run)(width, n, np.random.default_rng(seed))
        found = estimates.mean(x := read_draws(x, "What your function returns"))
        mean, sd = moments(target) if is_fixed else (np.nan, np.nan)
        if is_fixed:
            _run_beside(panels, x, target, window(target), 1.5 * peak(target))
        elif target is None:
            _run_beside(panels, x)
        else:
            _run_beside_shape(panels, x, _latest(target))
        truth = format_number(mean, 4, sd) if np.isfinite(sd) else ""
        table(panels["table"], _mean_rows(found, truth), truth="target" if truth else "")
        note = f"Acceptance rate {format_probability(np.mean(x[1:] != x[:-1]), 2)}. {_worth(found)}"
        if truth and found.reliable and abs(found.value - mean) > 5 * found.se:
            note += " The run misses this target."
        elif not is_fixed and target is not None:
            note += " The target's curve is scaled to the draws in view."
        table(panels["note"], {}, note)
        return x

    sliders = {
        "width": controls.logarithmic("width", width, narrowest, widest),
        "n": controls.logarithmic("n", n, 100, 30_000),
        "seed": controls.seed(seed),
    }
    return Explorer(draw, over_table("trace", "histogram", WIDE_LEFT), sliders, reuse_axes=True)


def convergence(gap: float = 12, width: float = 2, seed: float = 1) -> Explorer:
    """Four Metropolis chains from far-apart starts, on two normal peaks that are `gap` apart."""

    def draw(panels: Panels, gap: float, width: float, seed: int) -> Floats:
        rng, limits = np.random.default_rng(seed), (-13, 13)
        chains = np.array([_on_two_peaks(gap / 2, start, width, rng) for start in STARTS])
        found = estimates.mean(kept := chains[:, BURN_IN:])
        plot.trace(chains, label="θ", limits=limits, ax=panels["trace"])
        plot.histogram(
            kept.ravel(),
            _two_peaks(gap / 2),
            label="θ",
            limits=limits,
            top=0.45,
            sideways=True,
            ax=panels["histogram"],
        )
        table(panels["table"], _mean_rows(found, "0"))
        verdict = doubts.agreement(found.rhat or 1)
        table(panels["note"], {}, f"{verdict[0].upper()}{verdict[1:]}. {_worth(found)}")
        return chains

    sliders = {
        "gap": controls.real("gap", gap, 0, 16, 0.5),
        "width": controls.logarithmic("width", width, 0.1, 100),
        "seed": controls.whole("seed", seed, 0, controls.LARGEST_SEED, range(31)),
    }
    return held(draw, over_table("trace", "histogram", WIDE_LEFT), sliders)


def _run_beside(
    panels: Panels,
    x: Floats,
    law: Distribution = None,
    limits: Limits | None = None,
    top: Any = None,
) -> None:
    limits = plot.trace(x, label="θ", limits=limits, ax=panels["trace"]).get_ylim()
    ax = panels["histogram"]
    plot.histogram(
        x, law, label="θ", limits=limits, top=top, exact_label="target", sideways=True, ax=ax
    )


def _run_beside_shape(panels: Panels, x: Floats, log_density: densities.LogDensity) -> None:
    limits = round_limits(*densities.reach(log_density, x), steps=8)
    edges, density = densities.shape(log_density, x, limits)
    middles = (edges[1:] + edges[:-1]) / 2
    areas, bars = np.histogram(middles, 45, limits, weights=density * np.diff(edges))
    _run_beside(panels, x, None, limits, headroom(1.1 * areas.max() / (bars[1] - bars[0])))
    pen = Pen(panels["histogram"], sideways=True)
    pen.line(middles, density, style.EXACT, "target")
    pen.legend()
    pen.describe("The curve is the target's shape.")


def _on_two_peaks(peak: float, x: float, width: float, rng: np.random.Generator) -> list[float]:
    draws = [x]
    jumps, uniforms = rng.normal(0, width, CHAIN_LENGTH - 1), rng.random(CHAIN_LENGTH - 1)
    here = math.exp(-((x - peak) ** 2) / 2) + math.exp(-((x + peak) ** 2) / 2)
    for jump, u in zip(jumps.tolist(), uniforms.tolist(), strict=True):
        right, left = x + jump - peak, x + jump + peak
        there = math.exp(-0.5 * right * right) + math.exp(-0.5 * left * left)
        if u * here < there:
            x, here = x + jump, there
        draws.append(x)
    return draws


@lru_cache(maxsize=2)
def _two_peaks(peak: float) -> Distribution:
    edges = np.linspace(-14, 14, 2_801)
    return stats.rv_histogram((np.diff(ndtr(edges - peak) + ndtr(edges + peak)), edges))


def _latest(function: Any) -> Any:
    """Running a function's cell again makes a new function under the same name."""
    return getattr(function, "__globals__", {}).get(getattr(function, "__qualname__", ""), function)


def _mean_rows(found: estimates.Estimate, truth: str) -> dict[str, tuple[str, str]]:
    margin = 2 * found.se
    mean, error = (rounded(x, margin, thousands=",") for x in (found.value, margin))
    return {
        "mean": (mean.replace("-", "−"), truth),
        "2 se": (error if found.reliable else "unreliable", ""),
    }


def _worth(found: estimates.Estimate) -> str:
    ess = found.ess if isinstance(found.ess, LowerBound) else f"{found.ess:,.0f}"
    return f"Effective sample size {ess}."


def _long_run(chain: MarkovChain, laws: Floats) -> str:
    if len(laws) > 1:
        return f"The bars are {len(laws)} stationary distributions, side by side."
    if (period := long_run_period(chain, laws[0])) > 1:
        return f"The period is {period}, so its rows never settle."
    return "There is one stationary distribution."
