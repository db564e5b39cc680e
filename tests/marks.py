"""Read plotted data back from an Axes, and ranges back from sliders."""

from types import SimpleNamespace

import numpy as np

from mclib.plot.pen import marks


def mark(ax, name):
    (found,) = (artist for artist in marks(ax) if artist.get_label().lstrip("_") == name)
    return found


def line(ax, name):
    return tuple(np.asarray(values, dtype=float) for values in mark(ax, name).get_data())


def cloud(ax):
    """The dots of a cloud, which is one line of short strokes."""
    return tuple(values[::3] for values in line(ax, "simulated"))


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
        if hasattr(control, "stops"):
            found[name] = control.stops[0], control.stops[-1]
    return found


def sent(explorer):
    """The frame that was last sent to the browser: its SVG, alt text and error."""
    packet = explorer.widget.children[1].latest
    (frame,) = packet["frames"]
    svg = "".join(packet["layers"][i] for i in frame["layers"])
    return SimpleNamespace(svg=svg, alt=frame["alt"], error=frame["error"])


def enter(explorer, *texts):
    """Send the kernel what the browser would, and return what it then says that it holds."""
    viewer = explorer.widget.children[1]
    viewer._handle_custom_msg({"ticket": "t", "sent": 0, "entered": texts}, [])
    return viewer.taken
