"""Reading draws: finite numbers or events, as one run or with a row for each of several chains."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mclib._inputs.numbers import brief, is_number
from mclib._typing import Floats, Mask

_SMALLEST, _LARGEST = 1e-140, 1e140  # so that a sum of squares fits in a float


def read_draws(values: ArrayLike, name: str = "draws", chains: bool = False) -> Floats:
    """Return a finite, non-empty float64 array, flat unless it may hold several `chains`.

    Float64 input is not copied.
    """
    x = _numbers(values, name, chains).astype(np.float64, copy=False)
    if not (finite := np.isfinite(x)).all():
        position = int(finite.argmin())
        cause = "NaN (not a number)" if np.isnan(x.flat[position]) else "infinite"
        raise ValueError(f"{name} must be finite, but position {position:,} is {cause}.")
    return x


def read_sample(values: ArrayLike, independent: bool) -> Floats:
    """Read draws that are enough for an estimate, and of a size that can be squared."""
    x = read_draws(values, chains=True)
    _check_run(values, x, independent)
    size = max(x.max(), -x.min())
    if size and not _SMALLEST <= size <= _LARGEST:
        raise ValueError(
            f"The largest draw has size {size:.3g}, but it must be from {_SMALLEST} to {_LARGEST}. "
            "Change the units first: divide the draws by that size."
        )
    return x


def read_events(values: ArrayLike, independent: bool) -> Mask:
    """Read True and False, or 1 and 0, that are enough for an estimate."""
    x = _numbers(values, "events")
    _check_run(values, x, independent)
    if x.dtype != bool and not np.isin(x := read_draws(x, "events", chains=True), (0, 1)).all():
        raise ValueError(
            "probability needs events, each True or False (1 or 0), but found "
            f"{x[(x != 0) & (x != 1)][0]}. Give it a condition, as in probability(draws < 5)."
        )
    return x.astype(bool, copy=False)


def are_events(values: ArrayLike) -> bool:
    """Only True and False are certainly events: draws of 0 and 1 may have a rare 1,000 to come."""
    return bool(_numbers(values, "draws").dtype == bool)


def check_one_run(values: Any, name: str) -> None:
    """Refuse a pandas column whose index has levels, which may hold several runs end to end."""
    if getattr(getattr(values, "index", None), "nlevels", 1) > 1:
        raise ValueError(
            f"The index has several levels. If level 0 tells one run from another, pass "
            f"{name}.groupby(level=0). If it is all one run, pass {name}.to_numpy()."
        )


def _numbers(values: Any, name: str, chains: bool = True) -> NDArray[Any]:
    if "chain" in getattr(getattr(values, "index", None), "names", ()):
        values = values.groupby(level="chain")
    if hasattr(values, "ngroups"):  # pandas' groupby
        values = [np.squeeze(group.to_numpy()) for _, group in values]
    if np.ma.is_masked(values):
        raise ValueError(f"{name} has masked values. To leave them out, use its .compressed().")
    try:
        x = np.asarray(values)
    except ValueError:
        raise ValueError(
            f"{name} has chains or nested lists of different lengths. Cut them to one length."
        ) from None
    if x.ndim == 0:
        raise ValueError(f"{name} must be a list or an array of numbers, not {brief(values)}.")
    if x.size == 0:
        raise ValueError(f"{name} is empty: it must hold at least one number.")
    if x.ndim == 2 and 1 in x.shape:  # one chain, or a table with one column
        x = x.ravel()
    if x.ndim == 2 and not chains:
        raise ValueError(
            f"{name} must be one flat list of numbers, but has shape {x.shape}. Pass one row, "
            "such as array[0] for the first chain, or one column, such as table['theta']."
        )
    if x.ndim > 2 or len(x) > x.shape[-1]:
        raise ValueError(
            f"{name} must be one flat list of numbers, or a row for each chain, but has shape "
            f"{x.shape}. If each column is a chain, pass np.transpose({name}). If it holds "
            "several quantities, pass one, such as table['theta'] or array[..., 0]."
        )
    if x.dtype.kind not in "biuf":
        # NumPy turns every entry into text if one is, so look at the entries as they were given.
        for position, entry in enumerate(np.asarray(values, dtype=object).flat):
            if x.dtype.kind in "mM" or not is_number(entry):
                raise ValueError(
                    f"{name} must be real numbers, but position {position:,} is {brief(entry)}. "
                    "For named states, use a condition such as np.array(path) == 'rain'."
                )
    return x


def _check_run(values: ArrayLike, x: NDArray[Any], independent: bool) -> None:
    if x.ndim == 1 and not independent:
        check_one_run(values, "draws")
    if (m := x.shape[-1]) < (needed := 2 if independent else 10):
        hint = "" if independent else " (or 2, with independent=True)"
        raise ValueError(f"Too few draws: an error needs at least {needed}{hint}, not {m}.")
