"""Explorers for a learner's own matrix and a learner's own sampler."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from mclib import estimates, plot
from mclib.explore.parts import (
    WIDE_LEFT,
    checked_chain,
    horizon,
    layout,
    over_table,
    room_for_names,
)
from mclib.inputs.distributions import Distribution, moments
from mclib.inputs.draws import read_draws
from mclib.inputs.numbers import finite_number
from mclib.live import Explorer, Panels, controls
from mclib.live.grid import Grid, read_entries
from mclib.live.layout import NO_MARGINS
from mclib.markov import MarkovChain
from mclib.numerics.effective_size import LowerBound
from mclib.plot.bins import peak, window
from mclib.plot.pen import Floats
from mclib.plot.scales import headroom
from mclib.plot.table import table
from mclib.plot.writing import format_number, format_probability
from mclib.rounding import rounded

MOST_EDITED = 10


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
        top = headroom(1.1 * laws.max())
        plot.distribution(
            states, laws.sum(axis=0), label="stationary", top=top, ax=panels["long run"]
        )
        table(
            panels["note"], {}, f"The table is Q to the power {h}. {_long_run(edited, len(laws))}"
        )
        return edited.Q

    both, across = room_for_names(states)
    panels = layout(
        [["diagram", "heatmap"], ["diagram", "long run"], ["note", "long run"]],
        [max(1.1, 0.27 * len(states)) + both[1] + both[3], 0.5 + across[1], 0.65],
        **{"diagram": NO_MARGINS, "heatmap": both, "long run": across},
    )
    return Explorer(draw, panels, {"entries": Grid(chain.Q, states), "h": horizon(h)}, ahead=True)


def sampler(
    run: Callable[[float, int, np.random.Generator], ArrayLike],
    target: Distribution,
    *,
    width: float = 10,
    n: float = 2_000,
    seed: float = 1,
) -> Explorer:
    """Your own Metropolis sampler, `run(width, n, rng)`, against the distribution it aims at."""
    limits, top, (mean, sd) = window(target), 1.5 * peak(target), moments(target)
    # Widths from far too small to far too large, whatever the target's scale.
    decade = round(np.log10(limits[1] - limits[0]))
    if (width := finite_number(width, "width")) <= 0:
        raise ValueError(f"width must be above 0, not {width:g}.")
    narrowest, widest = min(10.0 ** (decade - 2), width), max(3 * 10.0 ** (decade + 1), width)

    def draw(panels: Panels, width: float, n: int, seed: int) -> Floats:
        x = read_draws(run(width, n, np.random.default_rng(seed)), "What your function returns")
        found = estimates.mean(x)
        plot.trace(x, label="θ", limits=limits, ax=panels["trace"])
        plot.histogram(
            x, target, label="θ", limits=limits, top=top, sideways=True, ax=panels["histogram"]
        )
        margin = 2 * found.se
        rows = {
            "mean": (rounded(found.value, margin), format_number(mean, 4, sd)),
            "2 se": (rounded(margin, margin) if found.reliable else "unreliable", ""),
        }
        table(panels["table"], rows)
        accepted = format_probability(np.mean(x[1:] != x[:-1]), 2)
        ess = found.ess if isinstance(found.ess, LowerBound) else f"{found.ess:,.0f}"
        table(panels["note"], {}, f"Acceptance rate {accepted}. Effective sample size {ess}.")
        return x

    sliders = {
        "width": controls.logarithmic("width", width, narrowest, widest),
        "n": controls.logarithmic("n", n, 100, 30_000),
        "seed": controls.seed(seed),
    }
    return Explorer(draw, over_table("trace", "histogram", WIDE_LEFT), sliders)


def _long_run(chain: MarkovChain, laws: int) -> str:
    if laws > 1:
        return f"The bars are {laws} stationary distributions, one for each closed class."
    if chain.is_irreducible and chain.period > 1:
        return f"The period is {chain.period}, so its rows never settle."
    return "There is one stationary distribution."
