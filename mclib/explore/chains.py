"""Explorers for finite Markov chains."""

from collections.abc import Hashable
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mclib import plot
from mclib.live import Explorer, Panels, controls
from mclib.live.layout import MARGINS, NO_MARGINS, Layout, Margins, table
from mclib.markov import MarkovChain
from mclib.plot.pen import LONGEST_NAME, Floats
from mclib.rstream import r_rng

LAST_STEP = 100
LONGEST_RUN = 100_000
LARGEST_RING = 10
MOST_STATES = 30

_ring = lru_cache(maxsize=16)(MarkovChain.ring)


def ring(step: float = 12, p: float = 0.5, seed: float = 34) -> Explorer:
    """A token that hops round the five-state ring, beside its path and its visits."""

    def draw(panels: Panels, step: int, p: float, seed: int) -> NDArray[Any]:
        chain = _ring(5, p)
        path = chain.simulate(step + 1, start=1, rng=seed)
        plot.diagram(chain, token=path[-1], ax=panels["diagram"])
        plot.state_path(path.tolist(), chain.states, last=LAST_STEP, ax=panels["path"])
        visits = np.bincount(path - 1, minlength=5)
        plot.distribution(
            chain.states, simulated=visits, label="visits", top=58, ax=panels["visits"]
        )
        return path

    steps = controls.whole("step", step, 0, LAST_STEP)
    return Explorer(
        draw,
        Layout(
            [["diagram", "path"], ["diagram", "visits"]],
            [1.65, 1.95],
            widths=[4, 5],
            margins={"diagram": NO_MARGINS, "path": (0.64, 0.5, 0.16, 0.1)},
        ),
        {"step": steps, "p": controls.real("P(heads)", p, 0, 1, 0.02), "seed": controls.seed(seed)},
        extras=controls.player(steps),
    )


def powers(chain: MarkovChain | None = None, *, h: float = 2, start: Hashable = None) -> Explorer:
    """The matrix Q^h, beside the row for one start. The chain is the lesson's ring by default."""
    chain = checked_chain(_ring(5) if chain is None else chain, MOST_STATES)

    def draw(panels: Panels, h: int, start: Hashable) -> Floats:
        power = chain.power(h)
        plot.heatmap(power, chain.states, ax=panels["heatmap"])
        row = power[chain.states.index(start)]
        plot.distribution(chain.states, row, top=1.1, ax=panels["row"])
        table(
            panels["table"], {}, f"Left: Q to the power {h}. Right: its row for the start {start}."
        )
        return power

    margins = room_for_names(chain)
    return Explorer(
        draw,
        Layout(
            [["heatmap", "row"]],
            [3.2],
            lines=1,
            margins={"heatmap": margins, "row": (MARGINS[0], *margins[1:])},
        ),
        {
            "h": controls.whole("h", h, 0, LAST_STEP),
            "start": controls.state(
                "start", chain.states[0] if start is None else start, chain.states
            ),
        },
    )


def settling(h: float = 5, size: float = 5, start: float = 1) -> Explorer:
    """Q^h for a ring of any size, and how far one start's row is from the stationary law."""

    def draw(panels: Panels, h: int, size: int, start: int) -> Floats:
        chain, start = _ring(size), (start - 1) % size + 1
        power = chain.power(h)
        plot.heatmap(power, chain.states, ax=panels["heatmap"])
        row, stationary = power[start - 1], chain.stationary()
        plot.distribution(chain.states, row, stationary=stationary, top=1.15, ax=panels["row"])
        plot.distance(range(LAST_STEP + 1), _distances(size, start), h, ax=panels["distance"])
        verdict = (
            "settles" if chain.period == 1 else f"has period {chain.period}, so it never settles"
        )
        table(panels["table"], {}, f"Q to the power {h}. A ring of {size} states {verdict}.")
        return power

    sizes = controls.whole("ring size", size, 3, LARGEST_RING)
    starts = controls.whole("start", start, 1, LARGEST_RING)
    return Explorer(
        draw,
        Layout([["heatmap", "row"], ["heatmap", "distance"]], [1.85, 1.85], widths=[6, 5], lines=1),
        {"h": controls.whole("h", h, 0, LAST_STEP), "size": sizes, "start": starts},
    )


def visits(n: float = 5_000, size: float = 5, seed: float = 34) -> Explorer:
    """The share of one run that a ring spends in each state, against its stationary law."""

    def draw(panels: Panels, n: int, size: int, seed: int) -> NDArray[Any]:
        chain = _ring(size)
        rng = r_rng(seed)
        rng.normal(size=99)  # the lesson's random walk comes first
        path, stationary = chain.simulate(n, start=1, rng=rng), chain.stationary()
        lengths = np.array([*(m for m in controls.round_steps(10, LONGEST_RUN) if m < n), n])
        counts = [np.bincount(part - 1, minlength=size) for part in np.split(path, lengths[:-1])]
        shares = np.cumsum(counts, axis=0) / lengths[:, None]
        plot.distribution(
            chain.states,
            simulated=shares[-1],
            stationary=stationary,
            label="share of visits",
            top=0.6,
            ax=panels["shares"],
        )
        gaps = _total_variation(shares, stationary)
        plot.distance(lengths, gaps, -1, last=LONGEST_RUN, simulated=True, ax=panels["distance"])
        table(panels["table"], {}, f"R's draws for seed {seed}; 34 is the lesson's.")
        return path

    return Explorer(
        draw,
        Layout(
            [["shares", "distance"]], [2.7], lines=1, margins={"distance": (0.64, 0.5, 0.35, 0.32)}
        ),
        {
            "n": controls.logarithmic("n", n, 10, LONGEST_RUN),
            "size": controls.whole("ring size", size, 3, LARGEST_RING),
            "seed": controls.seed(seed),
        },
    )


def checked_chain(chain: Any, most_states: int) -> MarkovChain:
    """Accept a chain, or anything that makes one."""
    chain = chain if isinstance(chain, MarkovChain) else MarkovChain(chain)
    if len(chain.states) > most_states:
        raise ValueError(
            f"This explorer shows at most {most_states} states, not {len(chain.states):,}. "
            "mclib.plot.heatmap(chain.power(h)) draws any number."
        )
    return chain  # type: ignore[no-any-return]


def room_for_names(chain: MarkovChain) -> Margins:
    """Margins for a panel that has the states along both axes."""
    letters = min(max(len(str(state)) for state in chain.states), LONGEST_NAME)
    slanted = letters * len(chain.states) > 20
    return 0.45 + 0.07 * letters, 0.5 + 0.04 * letters * slanted, 0.16, 0.32


@lru_cache(maxsize=2)
def _distances(size: int, start: int) -> Floats:
    chain = _ring(size)
    rows = [chain.distribution(start, 0)]
    for _ in range(LAST_STEP):
        rows.append(rows[-1] @ chain.Q)
    return _total_variation(np.array(rows), chain.stationary())


def _total_variation(rows: Floats, stationary: Floats) -> Floats:
    """The share of each row's probability that would have to move to make it `stationary`."""
    return np.asarray(np.abs(rows - stationary).sum(axis=1) / 2)
