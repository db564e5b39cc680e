"""The one visual language: simulated is solid blue, exact is dashed vermilion.

The hues are Okabe and Ito's, which colour-blind readers can tell apart. Each meaning also
has a shape of its own, so the pictures survive printing in grey. Text, and any mark whose
colour is INK, follows matplotlib's settings.
"""

from typing import Any

from matplotlib.colors import LinearSegmentedColormap, PowerNorm

Style = dict[str, Any]

BLUE, SKY_BLUE, VERMILION, GREY = "#0072b2", "#56b4e9", "#d55e00", "#808080"
INK = "ink"
LETTER_WIDTH = 0.6  # of the font size, on average
CHAINS = BLUE, "#cc79a7", "#009e73", "#5d3a9b", SKY_BLUE, GREY  # no orange, which means exact

_DOTS: Style = {"linestyle": "none", "marker": "o", "markeredgewidth": 0}

# Lines and dots
SIMULATED: Style = {"color": BLUE, "linewidth": 1.5}
SIMULATED_THIN: Style = {"color": BLUE, "linewidth": 0.7, "solid_joinstyle": "bevel"}
SIMULATED_FAINT: Style = SIMULATED_THIN | {"alpha": 0.5}
SIMULATED_DOTS: Style = _DOTS | {"color": BLUE, "markersize": 7}
SIMULATED_CLOUD: Style = {"color": BLUE, "linewidth": 2.4, "solid_capstyle": "round", "alpha": 0.6}
EXACT: Style = {"color": VERMILION, "linewidth": 1.8, "linestyle": (0, (3.5, 1.2))}
EXACT_DOTS: Style = _DOTS | {"color": VERMILION, "markersize": 5}
MISS: Style = {"color": INK, "linewidth": 2.0}
MISS_MARK: Style = {"color": INK, "linestyle": "none", "marker": "x", "markersize": 4.5}
GUIDE: Style = {"color": GREY, "linewidth": 1.0}

# Filled shapes
SIMULATED_AREA: Style = {"facecolor": SKY_BLUE, "linewidth": 0, "alpha": 0.6}
COUNTED_AREA: Style = {"facecolor": BLUE, "linewidth": 0}
EXACT_AREA: Style = {"facecolor": VERMILION, "linewidth": 0, "alpha": 0.45}
EXACT_WASH: Style = EXACT_AREA | {"alpha": 0.2}
STATE: Style = {"fill": False, "edgecolor": INK, "linewidth": 1.1}
TOKEN: Style = {"facecolor": SKY_BLUE + "90", "edgecolor": BLUE, "linewidth": 3}
NOTE: Style = {"edgecolor": GREY, "linewidth": 0.6, "alpha": 0.9, "zorder": 3}
ARROW: Style = {"facecolor": GREY, "linewidth": 0}

# The scale is always 0 to 1. The square root spreads out the small values where most entries lie.
PROBABILITY_COLOURS = LinearSegmentedColormap.from_list(
    "probability", ["#fdf6f0", "#fbdcc0", "#f0a060", "#a84300"]
)
PROBABILITY_SCALE = PowerNorm(0.5, vmin=0, vmax=1)
