"""Find the states of a pandas table, and its totals, where the data prove which they are."""

from typing import Any

import numpy as np

from mclib._inputs.labels import States, canonical, is_state, named, numeric
from mclib._inputs.numbers import as_float

_TOTALS = {"all", "sum", "total", "totals", "row total", "column total", "grand total"}


def is_numbered(axis: Any) -> bool:
    """pandas numbers an axis that has no labels, so 0, 1, 2, ... may or may not be states."""
    return axis.name is None and list(map(repr, axis)) == list(map(repr, range(len(axis))))


def labelled(frame: Any, states: States | None) -> Any:
    """Return the table with states on both sides, and without its totals."""
    rows_lack_names, columns_lack_names = map(is_numbered, frame.axes)
    frame = frame.dropna(how="all").dropna(how="all", axis="columns")  # a sheet's empty edges
    if rows_lack_names and frame.size:
        frame = _with_row_names(frame)
    elif columns_lack_names and len(frame) == len(frame.columns):
        check_order(frame.columns, frame.index, "Q = Q.rename_axis(columns='to')")
        frame.columns = frame.index
    if frame.index.dtype.kind in "if":  # read_csv turns 0.50 into 0.5, but not in a heading
        frame.columns = frame.columns.map(numeric)
    if not set(map(canonical, frame.index)) & set(map(canonical, frame.columns)):
        cure = "If it came from read_csv, check sep=, skiprows=, header=None and index_col=0."
        if len(frame) == len(frame.columns) > 0:
            cure = "If those are the same states in the same order, write: Q.columns = Q.index"
        raise ValueError(
            f"Q needs the same states on both sides, but its rows are [{named(frame.index)}] and "
            f"its columns are [{named(frame.columns)}]. {cure}"
        )
    return _without_totals(frame, states or ())


def _as_floats(frame: Any) -> Any:
    """NaN for what is no number. Only a table that holds text needs reading cell by cell."""
    cells = frame.to_numpy()
    return cells.astype(float) if cells.dtype.kind in "biuf" else frame.map(as_float).to_numpy()


def _with_row_names(frame: Any) -> Any:
    headings, cells = list(map(canonical, frame.columns)), _as_floats(frame)
    is_square = len(frame) == len(headings) and not np.isnan(cells[:, 0]).all()
    readings = ["If they are in the order of the columns: Q.index = Q.columns"] if is_square else []
    if isinstance(headings[0], str) and len({*map(canonical, frame.iloc[:, 0])} & {*headings}) > 1:
        if not is_square:
            return frame.set_index(frame.columns[0])
        readings.append("If the first column names them: Q = Q.set_index(Q.columns[0])")
    elif len(headings) > 2 and not np.allclose(cells.sum(axis=1), 1, atol=0.02):
        roles = {"from": 0, "to": 1}
        source, target, count, *_ = sorted(frame, key=lambda name: roles.get(str(name).lower(), 2))
        is_list = str(target).lower() == "to" or set(frame[source]) & set(frame[target])
        if is_list and isinstance(canonical(target), str) and frame[count].dtype.kind in "if":
            readings.append(
                f"If each row is a step from {source!r} to {target!r}: Q = Q.pivot_table("
                f"index={source!r}, columns={target!r}, values={count!r}, aggfunc='sum', "
                "fill_value=0)"
            )
    if len(readings) > is_square:
        raise ValueError("\n".join(["The rows of Q have no names.", *readings]))
    if is_square and headings != list(frame.index):
        check_order(frame.index, frame.columns, "Q = Q.rename_axis('from')")
        frame.index = frame.columns
    return frame


def check_order(numbers: Any, names: Any, cure: str) -> None:
    """Refuse names that are pandas' own numbers in another order."""
    order = list(map(canonical, names))
    if set(order) == set(numbers) and order != list(numbers):
        raise ValueError(
            f"The states are given as {named(names)}, but Q also has pandas' own numbers.\n"
            f"If the rows and columns are in that order: Q.index = Q.columns = {order}\n"
            f"If pandas' numbers are the states: {cure}"
        )


def _without_totals(frame: Any, states: States) -> Any:
    """Drop rows and columns with names such as All, if they are the sums of the others."""
    row, column = (
        np.array([str(x).strip().lower() in _TOTALS and not is_state(x, states) for x in axis])
        for axis in frame.axes
    )
    if not (row.any() or column.any()):
        return frame
    cells = _as_floats(frame.fillna(0))
    inner, last = cells[~row][:, ~column], cells[row][:, ~column]
    if not inner.size or (column.any() and np.allclose(cells.sum(axis=1), 1)):
        return frame
    across = np.isclose(cells[~row][:, column].T, inner.sum(axis=1), rtol=0.02)
    down = np.isclose(last, inner.sum(axis=0), rtol=0.02)
    if np.allclose(inner.sum(axis=1), last.sum(), rtol=0.02):  # shares, which are averaged
        down |= (inner.min(axis=0) - 1e-9 <= last) & (last <= inner.max(axis=0) + 1e-9)
    if (are_sums := np.r_[across.ravel(), down.ravel()]).all():
        return frame.loc[~row, ~column]
    if row.any() and column.any() and are_sums.mean() <= 0.5:
        return frame
    rows, columns = list(frame.index[row]), list(frame.columns[column])
    raise ValueError(
        f"{(rows + columns)[0]!r} in Q is not the sum of the others.\n"
        "If it is a state, list every state in states=[...].\n"
        f"If it is a total: Q = Q.drop(index={rows}, columns={columns})"
    )
