"""The samplers, dressed as `numpy.random.Generator`."""

from collections.abc import Callable, Iterator
from functools import partial
from math import prod
from typing import Any, NoReturn

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from mclib._inputs.numbers import whole_number
from mclib._rstream import binomial, choice, continuous
from mclib._rstream.parameters import (
    BETA_SHAPE,
    FINITE,
    NONNEGATIVE,
    PROBABILITY,
    TRIALS,
    Parameter,
    Size,
    checked,
    checked_weights,
    refuse,
    result_shape,
)
from mclib._rstream.stream import Stream
from mclib._typing import Floats

_METHODS = "random, uniform, normal, exponential, gamma, beta, binomial and choice"
_LARGEST_SEED = 2**31 - 1
_LARGEST_POPULATION = 4_500_000_000_000_000  # R's own limit


def r_rng(seed: float) -> "RGenerator":
    """Return the random numbers that follow R's `set.seed(seed)`, with NumPy's method names.

    >>> round(float(r_rng(32).gamma(shape=2, scale=3, size=100).mean()), 6)
    5.514068
    """
    return RGenerator(seed)


class RGenerator:
    """A stand-in for `numpy.random.Generator` whose draws are R's. Make one with `r_rng`.

    Each method returns a single number if `size` is None and every parameter is a single
    number, and otherwise an array of at most 10 million, filled in C order (last axis fastest).
    """

    def __init__(self, seed: float) -> None:
        self._seed = whole_number(seed, "seed", -_LARGEST_SEED, _LARGEST_SEED)
        self._stream = Stream(self._seed)

    def __repr__(self) -> str:
        return f"<r_rng({self._seed}): the random numbers that follow R's set.seed({self._seed})>"

    def __getattr__(self, name: str) -> NoReturn:
        message = f"r_rng has no {name!r}: it reproduces R's numbers for {_METHODS}."
        if hasattr(np.random.Generator, name):
            message += f" For {name}, use np.random.default_rng(seed) instead."
        else:
            message += " np.random.default_rng has no such method either."
        raise AttributeError(message)

    def random(self, size: Size = None, dtype: DTypeLike = np.float64, out: None = None) -> Any:
        """R's `runif(size)`."""
        if out is not None or np.dtype(dtype) != np.float64:
            refuse("fill `out`, or draw any dtype but float64")
        if size is None:
            return self._stream.uniform()
        shape = result_shape(size)
        return self._stream.uniforms(prod(shape)).reshape(shape)

    def uniform(self, low: ArrayLike = 0.0, high: ArrayLike = 1.0, size: Size = None) -> Any:
        """R's `runif(size, min = low, max = high)`."""
        low, high = checked(low, "low", FINITE), checked(high, "high", FINITE)
        width = checked(high - low, "high - low", NONNEGATIVE)
        return _shift_and_scale(self._stream.uniform, self._stream.uniforms, low, width, size)

    def normal(self, loc: ArrayLike = 0.0, scale: ArrayLike = 1.0, size: Size = None) -> Any:
        """R's `rnorm(size, mean = loc, sd = scale)`."""
        loc, scale = checked(loc, "loc", FINITE), checked(scale, "scale", NONNEGATIVE)
        return _shift_and_scale(self._stream.normal, self._stream.normals, loc, scale, size)

    def exponential(self, scale: ArrayLike = 1.0, size: Size = None) -> Any:
        """R's `rexp(size, rate = 1 / scale)`."""
        scale = checked(scale, "scale", NONNEGATIVE)
        return self._draw(continuous.exponential, float, size, scale)

    def gamma(self, shape: ArrayLike, scale: ArrayLike = 1.0, size: Size = None) -> Any:
        """R's `rgamma(size, shape, rate = 1 / scale)`."""
        shape, scale = checked(shape, "shape", NONNEGATIVE), checked(scale, "scale", NONNEGATIVE)
        return self._draw(continuous.gamma, float, size, shape, scale)

    def beta(self, a: ArrayLike, b: ArrayLike, size: Size = None) -> Any:
        """R's `rbeta(size, shape1 = a, shape2 = b)`."""
        a, b = checked(a, "a", BETA_SHAPE), checked(b, "b", BETA_SHAPE)
        return self._draw(continuous.beta, float, size, a, b)

    def binomial(self, n: ArrayLike, p: ArrayLike, size: Size = None) -> Any:
        """R's `rbinom(size, n, prob = p)`. R's own names for size and n are swapped."""
        n, p = checked(n, "n", TRIALS), checked(p, "p", PROBABILITY)
        return self._draw(binomial.binomial, np.int64, size, n, p)

    def choice(
        self,
        a: ArrayLike,
        size: Size = None,
        replace: bool = True,
        p: ArrayLike | None = None,
        axis: int = 0,
        shuffle: bool = True,
    ) -> Any:
        """R's `sample(a, size, replace, prob = p)`; a whole number `a` stands for `range(a)`.

        `replace` is True by default, as in NumPy, but FALSE in R. Even for a single draw the
        two differ once `p` has over 200 sizeable entries. `shuffle` has no effect.
        """
        population = np.asarray(a)
        if population.ndim == 0:
            n = whole_number(population.item(), "a, unless it is a list of things to choose from,")
        else:
            n = population.shape[np.lib.array_utils.normalize_axis_index(axis, population.ndim)]
        if n > _LARGEST_POPULATION:
            refuse(f"choose from more than {_LARGEST_POPULATION:,} things, since R cannot")
        count = prod(shape := result_shape(size))
        weights = None if p is None else checked_weights(p, n)
        possible = n if weights is None else np.count_nonzero(weights)
        if count and not possible:
            raise ValueError("There is nothing to choose from: a is 0 or empty.")
        if count > possible and not replace:
            raise ValueError(
                f"Cannot choose {count:,} different things when only {possible:,} are possible. "
                "Lower size, or pass replace=True."
            )

        indices = choice.sample(self._stream, n, count, replace, weights).reshape(shape)
        if population.ndim == 0:
            return int(indices) if size is None else indices
        chosen = population.take(indices, axis)
        return chosen if size is None else np.asarray(chosen, population.dtype)

    def _draw(
        self,
        sampler: Callable[..., Iterator[float]],
        dtype: DTypeLike,
        size: Size,
        *parameters: Parameter,
    ) -> Any:
        """Run a sampler draw by draw, since each uses an unforeseeable number of uniforms."""
        if type(parameters[0]) is type(parameters[-1]) is float:
            draws = sampler(self._stream, *parameters)
            if size is None:
                return next(draws)
            shape = result_shape(size)
        else:
            shape = result_shape(size, *parameters)
            # A buffer yields Python floats, whose arithmetic is faster than NumPy scalars'.
            columns = [np.broadcast_to(values, shape).flatten().data for values in parameters]
            draws = map(next, map(partial(sampler, self._stream), *columns))
        return np.fromiter(draws, dtype, prod(shape)).reshape(shape)


def _shift_and_scale(
    one: Callable[[], float],
    many: Callable[[int], Floats],
    shift: Parameter,
    scale: Parameter,
    size: Size,
) -> Parameter:
    """Return shift + scale * (a standard draw). Like R, draw nothing where scale is 0."""
    if size is None and isinstance(shift, float) and isinstance(scale, float):
        return shift + scale * one() if scale else shift
    draws = np.zeros(result_shape(size, shift, scale))
    varies = np.broadcast_to(scale != 0, draws.shape)
    draws[varies] = many(int(np.count_nonzero(varies)))
    draws *= scale
    draws += shift
    return draws
