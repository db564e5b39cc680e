"""The one visual language: simulated is solid blue, exact is dashed vermilion.

The hues are Okabe and Ito's, which colour-blind readers can tell apart. Each meaning also
has a shape of its own, so the pictures survive printing in grey.
"""

from typing import Any

from matplotlib.colors import LinearSegmentedColormap, PowerNorm

Style = dict[str, Any]

BLUE, PALE_BLUE = "#0072b2", "#a6d0ee"
VERMILION, PALE_VERMILION = "#d55e00", "#f5c9a5"
INK, GREY, PAPER = "#222222", "#6b6b6b", "#ffffff"
FONT_SIZE = 9.5

_DOTS: Style = {"linestyle": "none", "marker": "o", "markeredgewidth": 0}

# Lines and dots
SIMULATED: Style = {"color": BLUE, "linewidth": 1.5}
SIMULATED_THIN: Style = {"color": BLUE, "linewidth": 0.7, "solid_joinstyle": "bevel"}
SIMULATED_FAINT: Style = SIMULATED_THIN | {"color": BLUE + "70"}
SIMULATED_DOTS: Style = _DOTS | {"color": BLUE, "markersize": 3.5}
SIMULATED_CLOUD: Style = _DOTS | {"color": BLUE + "90", "markersize": 2.2}
EXACT: Style = {"color": VERMILION, "linewidth": 1.8, "linestyle": (0, (3.5, 1.2))}
EXACT_DOTS: Style = _DOTS | {"color": VERMILION, "markersize": 6}
MISS: Style = {"color": INK, "linewidth": 2.0}
MISS_MARK: Style = {"color": INK, "linestyle": "none", "marker": "x", "markersize": 4.5}
GUIDE: Style = {"color": GREY, "linewidth": 1.0}

# Filled shapes
SIMULATED_AREA: Style = {"facecolor": PALE_BLUE, "linewidth": 0}
COUNTED_AREA: Style = {"facecolor": BLUE, "linewidth": 0}
EXACT_AREA: Style = {"facecolor": PALE_VERMILION, "linewidth": 0}
EXACT_WASH: Style = {"facecolor": VERMILION + "28", "linewidth": 0}
STATE: Style = {"facecolor": PAPER, "edgecolor": INK, "linewidth": 1.1}
ARROW: Style = {"facecolor": "#8c8c8c", "linewidth": 0}

# The scale is always 0 to 1. The square root spreads out the small values where most entries lie.
PROBABILITY_COLOURS = LinearSegmentedColormap.from_list(
    "probability", ["#fdf6f0", "#fbdcc0", "#f0a060", "#a84300"]
)
PROBABILITY_SCALE = PowerNorm(0.5, vmin=0, vmax=1)
