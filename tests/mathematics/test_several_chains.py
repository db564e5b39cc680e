"""The four estimates on a (chain, draw) array."""

from functools import partial

import numpy as np
import pandas as pd
import pytest

from mclib import MarkovChain, ar1, mean, probability, quantile, variance
from mclib._numerics.doubts import agreement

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
        assert "unreliable: the chains di" in str(estimate)
        assert ("disagree" in estimate.doubt) == (estimate.rhat > 1.1)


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


@each
@pytest.mark.parametrize("count", [2, 4])
def test_chains_from_one_seed_are_marked(estimator, pooled, count):
    x = np.array([ar1(2_000, 0.5, start, rng=1) for start in range(count)])
    assert "a seed of its own" in estimator(x).doubt


@pytest.mark.parametrize("n", [49_999, 50_000, 75_000])
@pytest.mark.parametrize("ring", [MarkovChain.ring(6), MarkovChain.ring(3, 1)])
def test_periodic_chains_in_different_phases_agree(ring, n):
    runs = [ring.simulate(n, start % len(ring.Q) + 1, rng=start) for start in range(4)]
    assert mean(runs).reliable


def test_sound_chains_are_not_said_to_share_a_stream_and_short_ones_are_told_to_run_on():
    rng = np.random.default_rng(1)
    doubts = [mean(rng.normal(size=(2, 50))).doubt for _ in range(200)]
    assert not any("share" in doubt for doubt in doubts)
    assert all("Run them longer" in doubt for doubt in doubts if "R-hat" in doubt)
    assert np.mean(["disagree" in doubt for doubt in doubts]) < 0.02
    assert np.mean(["too short" in doubt for doubt in doubts]) > 0.2


def test_the_same_r_hat_is_never_printed_beside_two_verdicts():
    assert agreement(1.0098).endswith("agree, with R-hat 1.010")
    assert agreement(1.0102).endswith("a little, with R-hat 1.011")


def test_chains_in_a_table():
    x = chains(500)
    table = pd.DataFrame({"chain": np.tile(range(4), 500), "draw": np.arange(2000) // 4})
    table["mu"] = x.T.ravel()
    indexed = table.set_index(["draw", "chain"])
    for given in table.groupby("chain")["mu"], indexed["mu"], indexed:
        assert mean(given) == mean(x)
    assert probability(indexed["mu"] > 1) == probability(x > 1)
    unnamed = pd.concat(map(pd.Series, x), keys=range(4))
    with pytest.raises(ValueError, match=r"groupby\(level=0\)"):
        mean(unnamed)
    assert mean(unnamed.groupby(level=0)) == mean(x)
