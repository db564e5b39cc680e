"""Turn what the user gave into a transition matrix, or say what is wrong with it."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mclib.inputs.labels import States, as_states, check_size, named, unknown_state
from mclib.inputs.numbers import brief, is_number

SUM_TOLERANCE = 1e-6  # passes R's seven printed digits, and float32 values copied into a list


def read_matrix(
    Q: Any, labels: Iterable[Hashable] | None, normalize: bool
) -> tuple[NDArray[np.float64], States]:
    """Return a new matrix whose rows sum to 1, and its states."""
    states = None if labels is None else as_states(labels)
    if isinstance(Q, Mapping):
        Q, states = _from_dicts(Q, states)
    elif hasattr(Q, "columns") and hasattr(Q, "iloc"):
        Q, states = _from_data_frame(Q, states)
    elif hasattr(Q, "toarray"):  # a SciPy sparse matrix
        check_size(max(Q.shape))
        Q = Q.toarray()
    elif isinstance(Q, np.matrix):  # whose rows are themselves matrices
        Q = np.asarray(Q)
    states = _states_of_square(Q, states)
    matrix, noise = _as_numbers(Q, states)
    _check_entries(matrix, states, noise)
    matrix[matrix <= 0] = 0.0  # 1 - 0.9 - 0.1 is slightly negative in floating point
    return _with_unit_rows(matrix, states, noise, normalize), states


def read_distribution(vector: Any, states: States) -> NDArray[np.float64]:
    """Return a probability for each state, from a list in their order or a dict or Series."""
    if hasattr(vector, "items"):
        vector = _in_order(vector, states)
    if not _is_list(vector):
        raise unknown_state(vector, states)
    if len(vector) != len(states) or not all(map(is_number, vector)):
        raise ValueError(
            f"start must be one of the states ({named(states)}) or a list of {len(states):,} "
            f"probabilities, one for each, not {brief(vector)}."
        )
    p = np.array(vector, dtype=np.float64)
    for state, chance in zip(states, p, strict=True):
        if not chance >= -_noise(np.asarray(vector)):
            raise ValueError(f"start gives state {state!r} {chance:g}, which is not a probability.")
    if abs(p.sum() - 1) > SUM_TOLERANCE:
        raise ValueError(f"The probabilities in start sum to {p.sum():.8g}, but must sum to 1.")
    p[p < 0] = 0.0
    p /= p.sum()
    return p


def _from_dicts(Q: Mapping[Any, Any], states: States | None) -> tuple[list[list[Any]], States]:
    states = _matching(as_states(Q), states)
    rows = []
    for state in states:
        if not hasattr(Q[state], "items"):
            raise ValueError(
                f"The row for state {state!r} must be a dict of next states and their "
                f"probabilities, such as {{{state!r}: 1.0}}, not {brief(Q[state])}."
            )
        try:
            rows.append(_in_order(Q[state], states))
        except ValueError as error:
            raise ValueError(
                f"In the row for state {state!r}, {error} Every state needs a row of its own."
            ) from None
    return rows, states


def _in_order(chances: Any, states: States) -> list[Any]:
    """List a mapping's values in the order of the states, with 0 for those left out."""
    row = dict.fromkeys(states, 0)
    for state, chance in chances.items():
        if state not in row:
            raise unknown_state(state, states)
        row[state] = chance
    return list(row.values())


def _from_data_frame(frame: Any, states: States | None) -> tuple[NDArray[Any], States | None]:
    rows, columns = as_states(frame.index), as_states(frame.columns)
    if set(rows) != set(columns):
        # pandas numbers an axis that was given no labels, so the other axis names the states.
        numbered = [_is_unlabelled(axis) for axis in (frame.index, frame.columns)]
        if len(rows) != len(columns) or numbered[0] == numbered[1]:
            raise ValueError(
                "Q must be square, with the same states on both sides, but its rows are "
                f"{named(rows)} and its columns are {named(columns)}."
            )
        rows = columns = columns if numbered[0] else rows
    if states and rows == columns == tuple(range(len(rows))) and set(states) != set(rows):
        return frame.to_numpy(), states
    states = _matching(rows, states)
    row_at, column_at = ({state: i for i, state in enumerate(axis)} for axis in (rows, columns))
    order = np.ix_([row_at[state] for state in states], [column_at[state] for state in states])
    return frame.to_numpy()[order], states


def _is_unlabelled(axis: Any) -> bool:
    return axis.name is None and getattr(axis, "start", None) == 0 and axis.step == 1


def _matching(own: States, states: States | None) -> States:
    """When Q carries labels of its own, `states` can only put them in another order."""
    if states is not None and set(states) != set(own):
        raise ValueError(f"Q names its states {named(own)}, but states lists {named(states)}.")
    return own if states is None else states


def _states_of_square(Q: Any, states: States | None) -> States:
    if not _is_list(Q):
        raise ValueError(
            f"Q must be a table of rows, such as [[0.9, 0.1], [0.5, 0.5]], not {brief(Q)}."
        )
    if all(_is_list(row) and len(row) == 0 for row in Q):
        raise ValueError("Q is empty. A chain needs at least one state.")
    if not any(map(_is_list, Q)):
        raise ValueError(
            "Q is one flat list, but needs a list for each row, such as [[0.9, 0.1], [0.5, 0.5]]."
        )
    check_size(k := len(Q))
    if states is None:
        states = tuple(range(1, k + 1))
    if len(states) != k:
        raise ValueError(f"Q has {k:,} rows, so states needs {k:,} names, not {len(states):,}.")
    for state, row in zip(states, Q, strict=True):
        if not _is_list(row):
            raise ValueError(f"The row for state {state!r} must be a list, not {brief(row)}.")
        if len(row) != k:
            raise ValueError(
                f"Q must be square, with {k:,} entries in each of its {k:,} rows, "
                f"but the row for state {state!r} has {len(row):,}."
            )
    return states


def _as_numbers(Q: Any, states: States) -> tuple[NDArray[np.float64], float]:
    """Return Q as new floats, and the rounding error that its own number type may carry."""
    if np.ma.is_masked(Q):
        Q = Q.tolist()  # masked entries become None
    try:
        array = np.asarray(Q)
    except ValueError:  # some entry is itself a list
        array = np.array(None)
    if array.ndim != 2 or array.dtype.kind not in "biuf":
        for source, row in zip(states, Q, strict=True):
            for target, entry in zip(states, row, strict=True):
                if not is_number(entry):
                    raise ValueError(f"{_entry(source, target)} is {brief(entry)}, not a number.")
    return np.array(array, dtype=np.float64, order="C"), _noise(array)


def _check_entries(matrix: NDArray[np.float64], states: States, noise: float) -> None:
    wrong = ~np.isfinite(matrix) | (matrix < -noise)
    if wrong.any():
        i, j = np.argwhere(wrong)[0]
        p = matrix[i, j]
        cause = f"negative ({p:g})" if p < 0 else "infinite" if p > 0 else "NaN (missing)"
        raise ValueError(
            f"{_entry(states[i], states[j])} is {cause}. A probability is a number from 0 to 1."
        )


def _with_unit_rows(
    matrix: NDArray[np.float64], states: States, noise: float, normalize: bool
) -> NDArray[np.float64]:
    if normalize and matrix.max() > 1e300:  # or the sums might overflow
        matrix /= matrix.max(axis=1, keepdims=True).clip(min=1)
    tolerance = max(SUM_TOLERANCE, noise * len(states) ** 0.5)
    sums = matrix.sum(axis=1)
    wrong = sums == 0 if normalize else abs(sums - 1) > tolerance
    if wrong.any():
        i = wrong.argmax()
        advice = _advice(matrix, sums[i], tolerance)
        raise ValueError(f"The row for state {states[i]!r} sums to {sums[i]:.8g}, not 1. {advice}")
    # Rows that are as exact as floats can be stay as they were typed.
    matrix /= np.where(abs(sums - 1) > _noise(matrix), sums, 1.0)[:, np.newaxis]
    return matrix


def _advice(matrix: NDArray[np.float64], total: float, tolerance: float) -> str:
    """Guess why a row has this total instead of 1."""
    if (abs(matrix.sum(axis=0) - 1) <= tolerance).all():
        return (
            "The columns do sum to 1, so you may want the transpose: each row is the state "
            "that the chain moves from."
        )
    if total == 0:
        return "If the chain never leaves this state, put 1 in the state's own column."
    if abs(total - 100) <= 1:
        return "If these are percentages, divide them by 100 or pass normalize=True."
    if (matrix % 1 == 0).all():
        return "If these are counts, divide each row by its total or pass normalize=True."
    change = f"Add {1 - total:.6g} to" if total < 1 else f"Take {total - 1:.6g} from"
    return f"{change} that row, or pass normalize=True to rescale it."


def _noise(array: NDArray[Any]) -> float:
    return 4 * float(np.finfo(np.float32 if array.dtype == np.float32 else np.float64).eps)


def _entry(source: Hashable, target: Hashable) -> str:
    return f"The entry from state {source!r} to state {target!r}"


def _is_list(value: Any) -> bool:
    if isinstance(value, Sequence):
        return not isinstance(value, str | bytes)
    return isinstance(value, np.ndarray) and value.ndim > 0
