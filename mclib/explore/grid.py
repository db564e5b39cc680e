"""An explorer whose control is the transition matrix itself."""

from mclib import plot
from mclib.explore.chains import LAST_STEP, checked_chain, room_for_names
from mclib.live import Explorer, Panels, controls
from mclib.live.grid import Grid, read_entries
from mclib.live.layout import MARGINS, NO_MARGINS, Layout, table
from mclib.markov import MarkovChain
from mclib.plot.pen import Floats

MOST_STATES = 10


def editor(chain: MarkovChain, *, h: float = 1) -> Explorer:
    """An editable matrix, linked to its diagram, Q^h and its stationary distribution."""
    chain = checked_chain(chain, MOST_STATES)
    states = chain.states

    def draw(panels: Panels, entries: list[list[str]], h: int) -> Floats:
        edited = MarkovChain(read_entries(entries, states), states)
        plot.diagram(edited, ax=panels["diagram"])
        plot.heatmap(edited.power(h), states, ax=panels["heatmap"])
        # Each closed class has states of its own, so their laws fit side by side.
        laws = edited.stationary_distributions()
        plot.distribution(
            states, laws.sum(axis=0), label="stationary", top=1.15, ax=panels["long run"]
        )
        table(panels["table"], {}, f"Q to the power {h}. {_long_run(edited, len(laws))}")
        return edited.Q

    margins = room_for_names(chain)
    if len(states) <= 4:
        mosaic, heights = [["diagram", "heatmap"], ["long run"] * 2], [3.2, 1.3 + margins[1]]
    else:
        mosaic, heights = [["diagram"] * 2, ["heatmap", "long run"]], [5.0, 2.8 + margins[1]]
    around = {"diagram": NO_MARGINS, "heatmap": margins, "long run": (MARGINS[0], *margins[1:])}
    return Explorer(
        draw,
        Layout(mosaic, heights, lines=1, margins=around),
        {"entries": Grid(chain.Q, states), "h": controls.whole("h", h, 0, LAST_STEP)},
    )


def _long_run(chain: MarkovChain, laws: int) -> str:
    if laws > 1:
        return f"The bars are {laws} stationary distributions, one for each closed class."
    if chain.is_irreducible and chain.period > 1:
        return (
            f"One stationary distribution, but the period is {chain.period}: the rows never settle."
        )
    return "One stationary distribution."
