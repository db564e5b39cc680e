"""A Jupyter Server extension that saves each explorer as its picture.

JupyterLab prefers a widget to the picture stored beside it, and once the kernel is gone it shows
"model not found" instead of either.
"""

from typing import Any

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
ASLEEP = "This is a still picture. Run ▸ Run All Cells brings the sliders back."


def keep_pictures(model: dict[str, Any], **_: Any) -> None:
    """Drop the explorers' live views from a notebook that is about to be saved."""
    if model.get("type") != "notebook":
        return
    for cell in model.get("content", {}).get("cells", []):
        if "outputs" in cell:
            cell["outputs"] = [kept for output in cell["outputs"] for kept in _as_stored(output)]


def _as_stored(output: dict[str, Any]) -> list[dict[str, Any]]:
    if "mclib" not in output.get("metadata", {}) or not output["data"].pop(WIDGET_VIEW, None):
        return [output]
    return [{"output_type": "display_data", "data": {"text/plain": ASLEEP}, "metadata": {}}, output]


def _load_jupyter_server_extension(server: Any) -> None:
    server.contents_manager.register_pre_save_hook(keep_pictures)
