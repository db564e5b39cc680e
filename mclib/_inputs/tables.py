"""Turn what the user gave into a matrix or a vector, or say what is wrong with it.

One rule holds for labelled tables: the rows name the states, each number goes where its labels
say, and what is left out is 0. A table without labels is read by position.
"""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np

from mclib._inputs import labels as names
from mclib._inputs.frames import check_order, is_numbered, labelled
from mclib._inputs.labels import States, as_states, is_state, named, positions
from mclib._inputs.numbers import as_amounts, brief
from mclib._typing import Floats

Labels: TypeAlias = Iterable[Hashable] | None

SUM_TOLERANCE = 1e-6  # passes R's seven printed digits, and float32 values


def read_matrix(Q: Any, labels: Labels, normalize: bool) -> tuple[Floats, States]:
    """Return a new matrix whose rows sum to 1, and its states."""
    matrix, states = read_table(Q, labels)
    if normalize and labels is None:  # counts carry the slips of the data behind them
        names.check_spelling(states)
    _check_layout(matrix)
    sums = matrix.sum(axis=1)
    check_sums(np.sign(sums) if normalize else sums, states, _cure)
    # Rows that are as exact as floats can be stay as they were typed.
    matrix /= np.where(abs(sums - 1) > 4 * np.finfo(float).eps, sums, 1.0)[:, np.newaxis]
    return matrix, states


def check_sums(sums: Floats, states: States, cure: Callable[[float], str]) -> None:
    """Refuse the first row that does not sum to 1, with the `cure` for its total."""
    if (wrong := abs(sums - 1) > SUM_TOLERANCE).any():
        state, total = states[wrong.argmax()], sums[wrong.argmax()]
        raise ValueError(f"The row for state {state!r} sums to {total:.8g}, not 1. {cure(total)}.")


def shortfall(total: float) -> str:
    change = f"Add {1 - total:.6g} to" if total < 1 else f"Take {total - 1:.6g} from"
    return f"{change} that row"


def read_table(Q: Any, labels: Labels) -> tuple[Floats, States]:
    """Return a new square matrix of finite numbers, none of them negative, and its states."""
    states = None if labels is None else as_states(labels)
    if isinstance(Q, Mapping):
        return _from_dicts(Q, states)
    if hasattr(Q, "columns") and hasattr(Q, "iloc"):
        return _from_data_frame(Q, states)
    if hasattr(Q, "toarray"):  # a SciPy sparse matrix
        names.check_size(max(Q.shape))
        Q = Q.toarray()
    return _by_position(np.asarray(Q) if isinstance(Q, np.matrix) else Q, states)


def read_vector(values: Any, states: States, name: str) -> Floats:
    """Return a number for each state, from a list in their order or a dict, Series or Counter."""
    own = states
    if hasattr(values, "items"):
        own, values = as_states(list(values.keys())), [value for _, value in values.items()]
    elif not _is_list(values) or len(values) != len(states):
        raise ValueError(
            f"{name} must be a list of {len(states):,} numbers, one for each of the states "
            f"({named(states)}), not {brief(values)}."
        )
    vector = np.zeros(len(states))
    vector[positions(own, states)] = as_amounts(values, own, f"In {name}, the entry for state")
    return vector


def read_distribution(start: Any, states: States) -> Floats:
    """Return a probability for each state, from one state or from a vector."""
    if is_state(start, states) or not (_is_list(start) or hasattr(start, "items")):
        start = {states[names.position(start, states)]: 1}
    p = read_vector(start, states, "start")
    if abs((total := float(p.sum())) - 1) > SUM_TOLERANCE:
        raise ValueError(f"The probabilities in start sum to {total:.8g}, but must sum to 1.")
    return p / total


def _by_position(Q: Any, states: States | None) -> tuple[Floats, States]:
    if not _is_list(Q) or not any(_is_list(row) and len(row) for row in Q):
        raise ValueError(f"Q must be a table of rows, as in [[0.9, 0.1], [1, 0]], not {brief(Q)}.")
    names.check_size(k := len(Q))
    states = tuple(range(1, k + 1)) if states is None else states
    if len(states) != k:
        raise ValueError(f"Q has {k:,} rows, so states needs {k:,} names, not {len(states):,}.")
    for state, row in zip(states, Q, strict=True):
        if not _is_list(row) or len(row) != k:
            raise ValueError(
                f"Q must be square, with a list of {k:,} numbers in each of its {k:,} rows, but "
                f"the row for state {state!r} has {len(row) if _is_list(row) else 'no list'}."
            )
    return _as_numbers(Q, states, states), states


def _from_dicts(Q: Mapping[Any, Any], states: States | None) -> tuple[Floats, States]:
    rows = as_states(Q)
    if not rows or not all(hasattr(row, "items") for row in Q.values()):
        raise ValueError(
            "Each row of Q must be a dict of next states and their probabilities, as in "
            f"{{'a': {{'a': 0.9, 'b': 0.1}}, 'b': {{'a': 1}}}}, but Q is {brief(Q)}."
        )
    targets = dict.fromkeys(target for row in Q.values() for target, _ in row.items())
    states = _states_of(rows, targets, states, "Q[{0!r}] = {{{0!r}: 1}}")
    cells = [read_vector(row, states, f"the row for {source!r}") for source, row in Q.items()]
    return np.array(cells)[positions(states, rows)], states


def _from_data_frame(frame: Any, states: States | None) -> tuple[Floats, States]:
    if all(map(is_numbered, frame.axes)):
        own = tuple(frame.index)
        if states is not None:
            check_order(own, states, "Q = Q.rename_axis(index='from', columns='to')")
        return _by_position(frame.to_numpy(), states or own)
    frame = labelled(frame, states)
    rows, columns = as_states(frame.index), as_states(frame.columns)
    states = _states_of(rows, columns, states, "Q.loc[{0!r}] = 1 * (Q.columns == {0!r})")
    matrix = np.zeros((len(states), len(states)))
    places = np.ix_(positions(rows, states), positions(columns, states))
    matrix[places] = _as_numbers(frame.to_numpy(), rows, columns)
    return matrix, states


def _states_of(rows: States, columns: Iterable[Any], states: States | None, cure: str) -> States:
    """Every column needs a row, and `states` can only put the rows in another order."""
    if lacking := [column for column in columns if not is_state(column, rows)]:
        raise ValueError(
            f"Q has steps to {named(lacking)}, but rows only for {named(rows)}. Check the "
            "spelling. If the chain never leaves such a state (it is absorbing), give it a row "
            f"with 1 in its own column: {cure.format(lacking[0])}"
        )
    if states is not None and set(map(names.canonical, states)) != set(map(names.canonical, rows)):
        raise ValueError(f"Q names its states {named(rows)}, but states lists {named(states)}.")
    return rows if states is None else states


def _as_numbers(cells: Any, rows: States, columns: States) -> Floats:
    matrix = np.empty((len(rows), len(columns)))
    for i, source in enumerate(rows):
        matrix[i] = as_amounts(cells[i], columns, f"The entry from state {source!r} to state")
    return matrix


def _check_layout(matrix: Floats) -> None:
    """Refuse the tables that rescaling their rows would turn into a different chain."""
    across, down = matrix.sum(axis=1), matrix.sum(axis=0)
    for whole in (1, 100):
        row_error, column_error = (abs(sums / whole - 1).max() for sums in (across, down))
        if column_error < 0.021 and row_error > 2 * column_error + SUM_TOLERANCE:
            raise ValueError(
                f"The columns of Q sum to {whole}, but its rows do not. Each row must be the "
                "state that the chain moves from. If your columns are, pass the transpose. "
                "If your rows are, divide each by its total yourself."
            )
    has_totals = np.allclose([across, down], [2 * matrix[:, -1], 2 * matrix[-1]], atol=0)
    if has_totals and len(matrix) > 2 and matrix.any():
        raise ValueError(
            "The last row and column of Q are the totals of the others. Leave them out. "
            "If they are a real state, divide each row by its total yourself."
        )


def _cure(total: float) -> str:
    if total == 0:
        return "If the chain never leaves this state, put 1 in the state's own column"
    if total >= 2:
        kind = "percentages or counts" if 80 <= total <= 120 else "counts"
        return f"If these are {kind}, pass normalize=True to divide each row by its total"
    return f"{shortfall(total)}, or pass normalize=True to rescale it"


def _is_list(value: Any) -> bool:
    if isinstance(value, Sequence):
        return not isinstance(value, str | bytes)
    return isinstance(value, np.ndarray) and value.ndim > 0
