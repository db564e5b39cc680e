"""The four estimates on a (chain, draw) array."""

from functools import partial

import numpy as np
import pytest

from mclib import ar1, mean, probability, quantile, variance

pytestmark = pytest.mark.filterwarnings("error")

ESTIMATES = {
    "mean": (mean, np.mean),
    "variance": (variance, partial(np.var, ddof=1)),
    "probability": (lambda x, **k: probability(x > 1, **k), lambda x: np.mean(x > 1)),
    "quantile": (partial(quantile, q=0.7), partial(np.quantile, q=0.7)),
}
each = pytest.mark.parametrize(("estimator", "pooled"), ESTIMATES.values(), ids=ESTIMATES)


def chains(n, phi=0.5):
    return np.array([ar1(n, phi, rng=seed) for seed in range(4)])


@each
def test_chains_that_agree_are_pooled(estimator, pooled):
    x = chains(5_000)
    estimate, one = estimator(x), estimator(x[0])
    assert estimate.value == pytest.approx(pooled(x))
    assert estimate.se == pytest.approx(one.se / 2, rel=0.3)
    assert estimate.rhat == pytest.approx(1, abs=0.005)
    assert estimate.reliable
    assert one.rhat is None
    assert estimator(x[:1]) == one
    assert estimator(x, independent=True).ess == x.size


@each
@pytest.mark.parametrize("independent", [False, True])
def test_chains_that_disagree_are_unreliable(estimator, pooled, independent):
    apart = np.array([[-6], [-6], [6], [6]])
    for x in chains(2_000) + apart, np.zeros((4, 100)) + apart, chains(2_000) + (apart > 0):
        estimate = estimator(x, independent=independent)
        assert estimate.rhat > 1.05
        assert "unreliable: the chains disagree" in str(estimate)


@pytest.mark.parametrize("n", [10_000, 200_000])
def test_the_effective_sample_size_is_that_of_all_the_chains(n):
    assert mean(chains(n, 0.8)).ess == pytest.approx(4 * n * 0.2 / 1.8, rel=0.15)


@each
def test_more_rows_than_columns_is_refused_with_a_cure_that_works(estimator, pooled):
    x = chains(500).T
    with pytest.raises(ValueError, match=r"\(500, 4\).*np\.transpose"):
        estimator(x)
    assert estimator(np.transpose(x)).value == pytest.approx(pooled(x))
    with pytest.raises(ValueError, match="Too few draws"):
        estimator(x[:3])
