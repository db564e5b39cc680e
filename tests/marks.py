"""Read plotted data back from an Axes, and ranges back from sliders."""

import numpy as np

from mclib.plot.pen import marks


def mark(ax, name):
    (found,) = (artist for artist in marks(ax) if artist.get_label() == f"_{name}")
    return found


def line(ax, name):
    return tuple(np.asarray(values, dtype=float) for values in mark(ax, name).get_data())


def bins(ax, name="simulated"):
    heights, edges, _ = mark(ax, name).get_data()
    return edges, heights


def bars(ax, name="simulated"):
    edges, heights = bins(ax, name)
    return (edges[::2] + edges[1::2]) / 2, heights[::2]


def strings(ax):
    return [string for artist in marks(ax) for string in getattr(artist, "strings", ())]


def ends(explorer):
    """The first and last value of each of an explorer's sliders."""
    found = {}
    for name, control in explorer.controls.items():
        widget = control.widget
        if hasattr(widget, "options"):
            found[name] = widget.options[0][1], widget.options[-1][1]
        elif hasattr(widget, "max"):
            found[name] = widget.min, widget.max
    return found
