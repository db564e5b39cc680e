"""AR(1) and the random walk, against their definition and the lesson's R output."""

from itertools import accumulate

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from mclib import ar1, r_rng

pytestmark = pytest.mark.filterwarnings("error")


def by_definition(n, phi, start, seed):
    noise = np.random.default_rng(seed).normal(size=n - 1).tolist()
    return list(accumulate(noise, lambda x, e: phi * x + e, initial=start))


@pytest.mark.parametrize("phi", [0, 1e-200, -0.6, 0.9, 0.99999, 1, -1, 1.0001])
def test_follows_the_recursion(phi):
    for n in [*range(1, 20), 1000, 140_000]:
        expected = by_definition(n, phi, 2.5, seed=n)
        assert_allclose(ar1(n, phi, 2.5, rng=n), expected, rtol=1e-9, atol=1e-9)


def test_the_lessons_paths():
    assert ar1(100, 1, rng=r_rng(34))[-1] == pytest.approx(-1.452588, abs=5e-7)
    x = ar1(1500, -0.6, rng=r_rng(38))
    assert x[0] == 0
    assert x.mean() == pytest.approx(-0.008110252, abs=5e-10)
    assert x.var(ddof=1) == pytest.approx(1.370526, abs=5e-7)


@pytest.mark.parametrize("make", [np.random.default_rng, r_rng])
@pytest.mark.parametrize("n", [1, 2, 140_000])
def test_draws_one_normal_a_step(make, n):
    used, reference = make(3), make(3)
    ar1(n, 0.5, rng=used)
    reference.normal(size=n - 1)
    assert used.random() == reference.random()


@pytest.mark.parametrize("phi", [-0.6, 0.999, 1])
def test_a_longer_run_begins_with_the_shorter_one(phi):
    long = ar1(3e5, phi, rng=1)
    for n in (1, 2, 7, 1500, 1501, 1502, 2**17 + 1499, 2**17 + 1500, 2**17 + 1501, 200_001):
        assert_array_equal(ar1(n, phi, rng=1), long[:n])


@pytest.mark.parametrize("phi", [2, -2])
def test_an_explosive_chain_runs_until_it_overflows(phi):
    assert_allclose(ar1(1000, phi, rng=1), by_definition(1000, phi, 0.0, seed=1), rtol=1e-9)
    with pytest.raises(ValueError, match=r"explodes: after 1,02\d values"):
        ar1(2000, phi, rng=1)
    with pytest.raises(ValueError, match=r"explodes: after 7[01],\d\d\d values"):
        ar1(10**6, 0.505 * phi, rng=1)  # 1.01 ** 71,333 is the largest float


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ((0, 0.5), "n must be at least 1"),
        ((10.5, 0.5), "n must be a whole number"),
        ((10**12, 0.5), "n must be at most 100,000,000"),
        ((10, np.nan), "phi must be a finite number"),
        ((10, 0.5, np.inf), "start must be a finite number"),
    ],
)
def test_refusals(arguments, cause):
    with pytest.raises(ValueError, match=cause):
        ar1(*arguments)
