"""The course's pictures. Each function takes `ax=` and returns the Axes."""

from mclib.plot.errors import intervals, running_mean
from mclib.plot.histograms import cumulative, histogram, pairs
from mclib.plot.network import diagram
from mclib.plot.paths import autocorrelation, trace, walks
from mclib.plot.states import distance, distribution, heatmap, state_path

__all__ = [
    "autocorrelation",
    "cumulative",
    "diagram",
    "distance",
    "distribution",
    "heatmap",
    "histogram",
    "intervals",
    "pairs",
    "running_mean",
    "state_path",
    "trace",
    "walks",
]
