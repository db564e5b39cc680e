"""What makes a figure live. The explorers in `mclib.explore` are all built on this."""

from mclib.live import controls
from mclib.live.explorer import Explorer
from mclib.live.layout import Layout
from mclib.live.stage import Panels

__all__ = ["Explorer", "Layout", "Panels", "controls"]
