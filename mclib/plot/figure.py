"""A figure that can say what it shows."""

from base64 import b64encode
from io import BytesIO
from typing import Any

from IPython.display import publish_display_data
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from PIL import Image

MimeBundle = tuple[dict[str, Any], dict[str, Any]]


class DescribedFigure(Figure):
    """Displays as a sharp PNG whose plain-text form states the plotted values.

    nbval skips images but compares text, so the description also exposes a changed picture.
    """

    is_reused = False  # by an explorer, with fixed margins and the same axes for the next frame

    @property
    def description(self) -> str:
        parts = [self.get_label(), *(ax.get_label() or ax.get_title() for ax in self.axes)]
        return " ".join(str(part) for part in parts if part not in ("", "<colorbar>"))

    def snapshot(self) -> MimeBundle:
        """Return the data and metadata of a notebook output."""
        full_colour, compact = BytesIO(), BytesIO()
        self.savefig(full_colour, format="tiff", dpi=200)
        # A palette makes the stored notebooks less than half the size.
        image = Image.open(full_colour).convert("RGB").quantize(method=Image.Quantize.MAXCOVERAGE)
        image.save(compact, format="png")
        data = {"image/png": b64encode(compact.getvalue()).decode(), "text/plain": self.description}
        return data, {"image/png": {"width": image.width // 2, "alt": self.description}}

    def _ipython_display_(self) -> None:
        publish_display_data(*self.snapshot())  # type: ignore[no-untyped-call]


def new_axes(size: tuple[float, float]) -> Axes:
    # Explorers never need pyplot, so they do not pay to import it.
    import matplotlib.pyplot as plt

    return plt.figure(figsize=size, layout="constrained", FigureClass=DescribedFigure).subplots()
