"""Draws that a larger m extends, so that dragging m adds to a picture instead of shuffling it."""

from collections.abc import Callable
from functools import cache, lru_cache

import numpy as np
from scipy import stats

from mclib._inputs.distributions import Distribution
from mclib._rstream import r_rng
from mclib._typing import Floats

LESSON_GAMMA, LESSON_SEED = stats.gamma(2, scale=3), 32
# The lesson draws 100 values, then 10,000 more, and goes on with the second batch.
FIRST_BATCH, SECOND_BATCH = 100, 10_000
MOST_DRAWS = 1_000_000


class Sample:
    """The values from `draw(count)`, along their last axis, fetched as they are needed.

    Blocks double in size whatever is asked for, so the values never depend on the asking.
    """

    def __init__(self, draw: Callable[[int], Floats], start: Floats) -> None:
        self._draw, self._drawn = draw, start

    def first(self, m: int) -> Floats:
        blocks, have = [self._drawn], self._drawn.shape[-1]
        while have < m:
            blocks.append(self._draw(min(have, MOST_DRAWS - have)))
            have += blocks[-1].shape[-1]
        if len(blocks) > 1:
            self._drawn = np.concatenate(blocks, axis=-1)
        return self._drawn[..., :m]


@lru_cache(maxsize=2)
def sample_of(exact: Distribution, seed: int) -> Sample:
    rng = np.random.default_rng(seed)

    def draw(count: int) -> Floats:
        return np.asarray(exact.rvs(size=count, random_state=rng), dtype=float)

    return Sample(draw, draw(1_000))


@cache
def _lesson_sample() -> Sample:
    """The lesson's second batch, carried on by NumPy."""
    from_r = r_rng(LESSON_SEED).gamma(2, 3, FIRST_BATCH + SECOND_BATCH)
    rng = np.random.default_rng(LESSON_SEED)
    return Sample(lambda count: rng.gamma(2, 3, count), from_r[FIRST_BATCH:])


def draws_of(exact: Distribution, m: int, seed: int) -> tuple[Floats, str]:
    """Return m draws, and a line that says where they came from.

    R's Gamma stream is too slow to run under a slider, so it supplies only the lesson's draws.
    """
    if exact is not LESSON_GAMMA:
        return sample_of(exact, seed).first(m), f"NumPy's draws for seed {seed}."
    if seed != LESSON_SEED:
        source = f"NumPy's draws, for speed. Seed {LESSON_SEED} gives the lesson's."
        return sample_of(exact, seed).first(m), source
    source = "The lesson's draws, from R's stream."
    if m > SECOND_BATCH:
        source = f"The lesson's {SECOND_BATCH:,} draws, then NumPy's."
    return _lesson_sample().first(m), source


@lru_cache(maxsize=2)
def hierarchy(a: float, b: float, trials: int, seed: int) -> Sample:
    """Rows of phi ~ Beta(a, b) and y ~ Binomial(trials, phi)."""
    rng = np.random.default_rng(seed)

    def draw(count: int) -> Floats:
        # Both shortcuts are exact, and several times quicker than the general samplers.
        if a == b == 2:  # the middle one of three uniforms is Beta(2, 2)
            u, v, w = rng.random((3, count))
            phi = np.clip(u, np.minimum(v, w), np.maximum(v, w))
        else:
            phi = rng.beta(a, b, count)
        flips = rng.random((trials, count), dtype=np.float32) < phi.astype(np.float32)
        return np.array([phi, flips.sum(axis=0, dtype=np.uint8)])

    return Sample(draw, draw(3_125))  # doubles to the lesson's 100,000


@lru_cache(maxsize=4)
def normal(mean: float, sd: float) -> Distribution:
    return stats.norm(mean, sd)
