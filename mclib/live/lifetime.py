"""Closing explorers. ipywidgets keeps every widget alive until it is closed by hand."""

import gc
from collections.abc import Callable

import ipywidgets as widgets
from IPython.core.getipython import get_ipython

# For each cell: its latest run, and how to close what that run made.
_open: dict[str, tuple[str, list[Callable[[], None]]]] = {}


def close_when_cell_reruns(close: Callable[[], None]) -> None:
    """Close the explorers from the running cell's last run, and remember this one."""
    request = getattr(get_ipython(), "parent_header", None)
    if not request or "code" not in request["content"]:
        return
    # Only JupyterLab says which cell is running. Elsewhere its code is the best name for it.
    cell = request["metadata"].get("cellId", request["content"]["code"])
    run = request["header"]["msg_id"]
    last_run, closers = _open.get(cell, (run, []))
    if last_run != run:
        while closers:
            closers.pop()()
        # A figure holds megabytes in reference cycles, which Python would let pile up.
        gc.collect()
    _open[cell] = run, [*closers, close]


def close_tree(widget: widgets.Widget) -> None:
    """Close a widget with its children, layout and style, which `Widget.close` leaves open."""
    parts = [getattr(widget, name, None) for name in ("layout", "style")]
    for part in filter(None, [*parts, *getattr(widget, "children", ())]):
        close_tree(part)
    widget.close()
