"""Explorers for Markov chains: on a ring, on a list of states, and on the real line."""

from collections.abc import Callable, Hashable
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mclib import plot, processes
from mclib._inputs.labels import States, label_array
from mclib._rstream import r_rng
from mclib._text import format_number
from mclib._typing import Floats
from mclib.diagnostics import total_variation
from mclib.explore import samples
from mclib.explore.parts import (
    LAST_STEP,
    WIDE_LEFT,
    beside_table,
    held,
    horizon,
    layout,
    long_run_period,
    over_table,
    probability_top,
    room_for_names,
)
from mclib.live import Explorer, Panels, controls
from mclib.live.layout import NO_MARGINS
from mclib.markov import MarkovChain
from mclib.plot.bins import round_limits
from mclib.plot.scales import headroom
from mclib.plot.states import checked_chain
from mclib.plot.table import table

LONGEST_RUN = 100_000
LARGEST_RING = 10
MOST_STATES = 30
WALKS = 1_000
STRETCHES = 100

_ring = lru_cache(maxsize=16)(MarkovChain.ring)


def ring(step: float = 12, p: float = 0.5, seed: float = 35) -> Explorer:
    """A token that hops round the five-state ring, beside its path and its visits."""

    def draw(panels: Panels, step: int, p: float, seed: int) -> NDArray[Any]:
        chain = _ring(5, p)
        path = chain.simulate(step + 1, start=1, rng=seed)
        last = next(end for end in (25, 50, LAST_STEP) if step <= end)
        plot.diagram(chain, token=path[-1], ax=panels["diagram"])
        plot.state_path(path.tolist(), chain.states, last=last, ax=panels["path"])
        visits = np.bincount(path - 1, minlength=5)
        top = headroom(1.1 * max(visits.max(), 0.25 * step, 3))
        plot.distribution(
            chain.states, simulated=visits, label="visits", top=top, ax=panels["visits"]
        )
        return path

    steps = controls.whole("step", step, 0, LAST_STEP)
    sliders = {
        "step": steps,
        "p": controls.real("P(heads)", p, 0, 1, 0.02),
        "seed": controls.seed(seed),
    }
    panels = layout(
        [["diagram", "path"], ["diagram", "visits"]],
        [1.55, 1.85],
        WIDE_LEFT[::-1],
        diagram=NO_MARGINS,
        path=(0.74, 0.5, 0.3, 0.1),
    )
    return held(draw, panels, sliders, controls.player(steps))


def walks(steps: float = 30, seed: float = 34) -> Explorer:
    """A fan of random walks inside ± 2 √steps, and where a thousand of them have got to."""

    def draw(panels: Panels, steps: int, seed: int) -> Floats:
        moves = np.random.default_rng(seed).normal(size=(steps, WALKS))
        paths: Floats = np.vstack([np.zeros(WALKS), moves.cumsum(axis=0)]).T
        plot.walks(paths, last=LAST_STEP, ax=panels["trace"])
        plot.histogram(
            paths[:, -1],
            samples.normal(0, np.sqrt(steps)),
            label="position",
            limits=panels["trace"].get_ylim(),
            top=headroom(0.42 / np.sqrt(steps)),
            sideways=True,
            ax=panels["histogram"],
        )
        table(panels["table"], {"variance": (format_number(paths[:, -1].var(ddof=1)), str(steps))})
        table(panels["note"], {}, f"The histogram and the variance count {WALKS:,} walks.")
        return paths

    sliders = {"steps": controls.whole("steps", steps, 4, LAST_STEP), "seed": controls.seed(seed)}
    return held(draw, over_table("trace", "histogram", WIDE_LEFT), sliders)


def powers(chain: MarkovChain | None = None, *, h: float = 2, start: Hashable = None) -> Explorer:
    """The matrix Q^h, beside the row for one start. The chain is the lesson's ring by default."""
    chain = checked_chain(_ring(5) if chain is None else chain, MOST_STATES)
    states = chain.states

    def draw(panels: Panels, h: int, start: Hashable) -> Floats:
        power = chain.power(h)
        plot.heatmap(power, states, ax=panels["heatmap"])
        row = power[states.index(start)]
        plot.distribution(states, row, top=probability_top(row.max()), ax=panels["row"])
        table(panels["table"], {}, f"Q to the power {h}.")
        table(panels["note"], {}, f"Its row for a start at {start}.")
        return power

    starts = controls.state("start", states[0] if start is None else start, states)
    both, across = room_for_names(states)
    panels = layout([["heatmap", "row"], ["table", "note"]], [3.2, 0.3], heatmap=both, row=across)
    return held(draw, panels, {"h": horizon(h), "start": starts})


def settling(
    h: float = 5, size: float = 5, start: Hashable = None, *, chain: MarkovChain | None = None
) -> Explorer:
    """Q^h for a ring of any size or for `chain`, and how far one row is from the stationary law."""
    chain_of, sizes, states = _ring_or(chain, size, h)

    def draw(panels: Panels, h: int, start: Hashable, size: int = 0) -> Floats:
        chain = chain_of(size)
        place = states.index(start) % len(chain.states)
        power, stationary, state = chain.power(h), _stationary(chain), chain.states[place]
        plot.heatmap(power, chain.states, ax=panels["heatmap"])
        row, top = power[place], probability_top(np.max([power[place], stationary]))
        plot.distribution(chain.states, row, stationary=stationary, top=top, ax=panels["row"])
        plot.distance(range(LAST_STEP + 1), _distances(chain, state), h, ax=panels["distance"])
        period = long_run_period(chain, stationary)
        verdict = "settles" if period == 1 else f"has period {period} and never settles"
        lap = "" if state == start else f" Round the ring, {start} is {state}."
        table(panels["note"], {}, f"Q to the power {h}. This chain {verdict}.{lap}")
        return power

    starts = controls.state("start", states[0] if start is None else start, states)
    both, across = room_for_names(states)
    panels = layout(
        [["heatmap", "row"], ["heatmap", "distance"], ["note", "distance"]],
        [1.35 + across[1], 1.3, 0.45],
        heatmap=both,
        row=(0.85, *across[1:]),
        distance=(0.85, 0.5, 0.2, 0.1),
    )
    return held(draw, panels, {"h": horizon(h), **sizes, "start": starts})


def visits(
    n: float = 5_000, size: float = 5, seed: float = 34, *, chain: MarkovChain | None = None
) -> Explorer:
    """The share of one run that a ring or `chain` spends in each state, and its stationary law."""
    chain_of, sizes, states = _ring_or(chain, size, n)

    def draw(panels: Panels, n: int, seed: int, size: int = 0) -> NDArray[Any]:
        chain, rng = chain_of(size), r_rng(seed)
        rng.normal(size=99)  # the lesson's random walk comes first
        path, stationary = _numbered(chain).simulate(n, rng=rng), _stationary(chain)
        lengths = np.array([*(m for m in controls.round_steps(10, LONGEST_RUN) if m < n), n])
        parts = np.split(path, lengths[:-1])
        counts = [np.bincount(part, minlength=len(stationary)) for part in parts]
        shares = np.cumsum(counts, axis=0) / lengths[:, None]
        plot.distribution(
            chain.states,
            simulated=shares[-1],
            stationary=stationary,
            label="share of visits",
            top=probability_top(np.max([shares[-1], stationary])),
            ax=panels["shares"],
        )
        plot.distance(
            lengths,
            total_variation(shares, stationary),
            current=-1,
            last=LONGEST_RUN,
            limits=(3e-4, 1),
            simulated=True,
            ax=panels["distance"],
        )
        table(panels["note"], {}, f"R's draws for seed {seed}, from a start at {states[0]}.")
        return np.take(label_array(chain.states), path)

    sliders = {
        "n": controls.logarithmic("n", n, 10, LONGEST_RUN),
        **sizes,
        "seed": controls.seed(seed),
    }
    panels = layout(
        [["shares", "distance"], ["note", "."]], [2.9, 0.4], shares=room_for_names(states)[1]
    )
    return held(draw, panels, sliders)


def ar1(phi: float = -0.6, n: float = 1_500, seed: float = 38) -> Explorer:
    """The lesson's AR(1) chain: its trace, its histogram and its autocorrelation."""

    def draw(panels: Panels, phi: float, n: int, seed: int) -> Floats:
        x = processes.ar1(n, phi, rng=r_rng(seed))
        settles = abs(phi) < 1
        sd = (1 - phi**2) ** -0.5 if settles else np.inf
        if settles:
            reach = max(6, headroom(max(0.85 * np.abs(x).max(), 2.7 * sd)))
            limits = -reach, reach
        else:  # there is no centre, so the axis goes where the walk goes
            limits = round_limits(x.min(), x.max(), steps=6)
        plot.trace(x, limits=limits, ax=panels["trace"])
        plot.histogram(
            x,
            samples.normal(0, sd) if settles else None,
            label="x",
            limits=limits,
            top=headroom(0.42 / min(sd, x.std())) if settles else None,
            exact_label="stationary",
            ax=panels["histogram"],
        )
        plot.autocorrelation(x, phi if settles else None, ax=panels["autocorrelation"])
        truths = ("0", format_number(sd**2, 7)) if settles else ("none", "none")
        rows = {
            "mean": (format_number(x.mean(), 7), truths[0]),
            "variance": (format_number(x.var(ddof=1), 7), truths[1]),
        }
        note = f"R's draws for seed {seed}." if settles else "There is no stationary distribution."
        table(panels["table"], rows, note)
        return x

    sliders = {
        "phi": controls.real("phi", phi, -1, 1, 0.01),
        "n": controls.logarithmic("n", n, 50, LONGEST_RUN),
        "seed": controls.seed(seed),
    }
    panels = layout(
        [["trace", "histogram"], ["autocorrelation", "histogram"], ["autocorrelation", "table"]],
        [1.9, 0.7, 1.05],
        (4.2, 3.8),
    )
    return held(draw, panels, sliders)


def burn_in(start: float = 40, phi: float = 0.9, seed: float = 38) -> Explorer:
    """An AR(1) chain forgetting a far start."""
    steps = np.arange(150)

    def draw(panels: Panels, start: float, phi: float, seed: int) -> Floats:
        x = processes.ar1(len(steps), phi, start, rng=r_rng(seed))
        mean, sd = start * phi**steps, np.sqrt((1 - phi ** (2 * steps)) / (1 - phi**2))
        limits = (-60 if start < -5 else -25), (60 if start > 5 else 25)
        plot.trace(x, limits=limits, mean=mean, sd=sd, ax=panels["trace"])
        rows = {
            "mean of all": (format_number(x.mean(), 3), "0"),
            "of the last half": (format_number(x[len(x) // 2 :].mean(), 3), "0"),
        }
        table(panels["table"], rows, "The exact values are those of the stationary distribution.")
        return x

    sliders = {
        "start": controls.real("start", start, -50, 50, 1),
        "phi": controls.real("phi", phi, 0, 0.99, 0.01),
        "seed": controls.seed(seed),
    }
    return held(draw, beside_table("trace"), sliders)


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
        rows = {}
        for name, error in errors.items():
            label = f"{name}, in true se"
            plot.intervals(
                means / unit, error / unit, 0, label=label, limits=(-7, 7), ax=panels[name]
            )
            rows[f"typical {name} se"] = format_number(np.median(error), 3), format_number(unit, 3)
        table(panels["table"], rows)
        table(panels["note"], {}, "About 5 in 100 should miss the truth.")
        return runs

    sliders = {
        "phi": controls.real("phi", phi, -0.7, 0.95, 0.05),
        "n": controls.logarithmic("n", n, 100, 10_000),
        "seed": controls.seed(seed),
    }
    return held(draw, over_table("naive", "aware"), sliders)


def _ring_or(
    chain: MarkovChain | None, size: float, first_argument: object
) -> tuple[Callable[[int], MarkovChain], dict[str, controls.Slider], States]:
    """Return the chain for each size, the slider for size if there is one, and all the states."""
    if not np.isscalar(first_argument):
        raise ValueError("To explore a chain of your own, pass it by name: chain=your_chain.")
    if chain is None:
        sizes = controls.whole("ring size", size, 3, LARGEST_RING)
        return _ring, {"size": sizes}, _ring(LARGEST_RING).states
    own = checked_chain(chain, MOST_STATES)
    return lambda _: own, {}, own.states


@lru_cache(maxsize=16)
def _numbered(chain: MarkovChain) -> MarkovChain:
    return MarkovChain(chain.Q, range(len(chain.Q)))


_stationary = lru_cache(maxsize=16)(MarkovChain.stationary)


@lru_cache(maxsize=2)
def _distances(chain: MarkovChain, start: Hashable) -> Floats:
    rows = [chain.distribution(start, 0)]
    for _ in range(LAST_STEP):
        rows.append(rows[-1] @ chain.Q)
    return total_variation(rows, _stationary(chain))
