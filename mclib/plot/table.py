"""Numbers and remarks as part of a figure, so that a saved picture keeps them."""

from textwrap import wrap

from matplotlib.axes import Axes

from mclib.plot import style
from mclib.plot.pen import Pen

_LINE = 1.45  # font sizes
_LETTER = 0.54
_SMALLEST = 10  # points. A larger font shrinks towards this until the text fits
_COLUMNS = 0.0, 0.38, 0.72


def table(ax: Axes, rows: dict[str, tuple[str, str]], note: str = "", truth: str = "exact") -> None:
    """Write rows of (simulated, exact) values, then a remark, centred in the height of `ax`."""
    pen = Pen(ax)
    size = pen.font
    while size > _SMALLEST and not _fits(rows, note, *(side / size for side in pen.size)):
        size -= 0.5
    width, height = (side / size for side in pen.size)
    remark = wrap(note, int(width / _LETTER))
    top = len(rows) + 1.3 if rows else 0
    middle = (top + len(remark) - 1 - 0.3 * (not remark)) / 2
    pen.blank((0, 1), (height / _LINE / 2, -height / _LINE / 2))
    if rows:
        cells = [("", "simulated", truth), *((name, *values) for name, values in rows.items())]
        points = [(x, y - middle) for y in range(len(cells)) for x in _COLUMNS]
        pen.labels(
            points, [cell for row in cells for cell in row], "_cells", align="left", size=size
        )
        pen.line([0, 1], [0.5 - middle] * 2, style.GUIDE | {"linewidth": 0.6}, "_rule")
    points = [(0, top + y - middle) for y in range(len(remark))]
    pen.labels(points, remark, "_remark", align="left", size=size)
    told = [
        f"{name}: simulated {found}{f', {truth} {exact}' if exact else ''}."
        for name, (found, exact) in rows.items()
    ]
    pen.describe(" ".join([*told, note]).strip())


def _fits(rows: dict[str, tuple[str, str]], note: str, width: float, height: float) -> bool:
    lines = len(wrap(note, int(width / _LETTER))) + (len(rows) + 1 if rows else 0)
    names = max(map(len, rows), default=0) * _LETTER
    numbers = max((len(found) for found, _ in rows.values()), default=0) * 0.68
    return (lines - 0.3) * _LINE <= height and names <= 0.38 * width and numbers <= 0.34 * width
