"""What makes a figure live. The explorers in `mclib.explore` are all built on this."""

from mclib.live.explorer import Explorer, Panels
from mclib.live.layout import Layout, table

__all__ = ["Explorer", "Layout", "Panels", "table"]
