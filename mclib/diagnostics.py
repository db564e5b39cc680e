"""Measures of how well a simulation is doing."""

import numpy as np
from numpy.typing import ArrayLike

from mclib._inputs.draws import read_draws
from mclib._inputs.numbers import whole_number
from mclib._typing import Floats, Mask


def autocorrelation(path: ArrayLike, lags: int = 20) -> Floats:
    """Return the correlation between values that are 0, 1, ..., `lags` steps apart.

    >>> autocorrelation([1, -1, 1, -1], lags=2)
    array([ 1.  , -0.75,  0.5 ])
    """
    x = read_draws(path, "path")
    if x.min() == x.max():
        raise ValueError("The path never moves, so it has no autocorrelation.")
    x, n = x - x.mean(), len(x)
    apart = range(min(whole_number(lags, "lags", 1) + 1, n))
    # einsum is x[h:] @ x[: n - h], without the threads that make short products slow.
    products = np.array([np.einsum("i,i", x[h:], x[: n - h]) for h in apart])
    return np.asarray(products / products[0])


def covers(estimates: ArrayLike, errors: ArrayLike, truth: float) -> Mask:
    """Say which intervals, estimate ± 2 errors, hold the truth. Their share is the coverage.

    >>> covers([0.5, 3.0], [1, 1], truth=0)
    array([ True, False])
    """
    return np.asarray(np.abs(np.subtract(estimates, truth)) <= 2 * np.asarray(errors))


def total_variation(p: ArrayLike, q: ArrayLike) -> Floats:
    """Return the share of probability that must move to turn `p`, or each row of it, into `q`.

    >>> total_variation([[1, 0], [0.75, 0.25]], [0.5, 0.5])
    array([0.5 , 0.25])
    """
    return np.asarray(np.abs(np.subtract(p, q)).sum(axis=-1) / 2)
