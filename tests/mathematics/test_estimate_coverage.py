"""How often intervals hold the true value, and whether those that miss were marked."""

import numpy as np
import pytest
from scipy import stats

from mclib import MarkovChain, ar1, mean, probability, quantile, variance

pytestmark = pytest.mark.filterwarnings("error")

GAMMA = stats.gamma(2, scale=3)


def covers(estimate, truth):
    low, high = estimate.interval
    return low <= truth <= high


def outcomes(runs, law, independent=False):
    """For each run and each of the four estimates: did it cover, and was it reliable?"""
    cut, truths = law.isf(0.04), [law.mean(), law.var(), 0.04, law.ppf(0.9)]
    covered, reliable = [], []
    for x in runs:
        estimates = [
            mean(x, independent=independent),
            variance(x, independent=independent),
            probability(x > cut, independent=independent),
            quantile(x, 0.9, independent=independent),
        ]
        assert all(e.reliable == ("unreliable" not in str(e)) for e in estimates)
        covered.append(list(map(covers, estimates, truths)))
        reliable.append([e.reliable for e in estimates])
    return np.array(covered), np.array(reliable)


def ar1_runs(count, n, phi):
    rng = np.random.default_rng(2024)
    return (ar1(n, phi, rng=rng) for _ in range(count)), stats.norm(0, (1 - phi**2) ** -0.5)


def gamma_draws(count, m):
    return GAMMA.rvs((count, m), random_state=2024), GAMMA


def metropolis_runs(count, n, width):
    rng, x = np.random.default_rng(2024), np.ones((n, count))
    for t in range(1, n):
        here, there = x[t - 1], x[t - 1] + rng.normal(0, width, count)
        x[t] = np.where(rng.random(count) < there / here * np.exp((here - there) / 3), there, here)
    return x.T, GAMMA


@pytest.mark.parametrize(
    ("make", "settings"), [(gamma_draws, [1000]), (ar1_runs, [20_000, 0.9])], ids=["Gamma", "AR(1)"]
)
def test_good_runs_cover_about_95_percent_and_are_seldom_marked(make, settings):
    covered, reliable = outcomes(*make(500, *settings))
    assert covered.mean(axis=0) == pytest.approx(0.95, abs=0.03)
    assert reliable.mean(axis=0).min() > 0.98


@pytest.mark.parametrize(
    ("make", "n", "setting"),
    [
        (metropolis_runs, 2000, 0.1),
        (metropolis_runs, 2000, 1),
        (metropolis_runs, 2000, 3),
        (metropolis_runs, 2000, 100),
        (ar1_runs, 100, 0.99),
        (ar1_runs, 1500, 0.9),
        (ar1_runs, 50, 0.5),
    ],
)
def test_poor_chains_seldom_miss_without_a_mark(make, n, setting):
    covered, reliable = outcomes(*make(100, n, setting))
    assert (reliable & ~covered).mean(axis=0).max() <= 0.1


@pytest.mark.parametrize("m", [10, 30, 100])
def test_small_skewed_samples_cover(m):
    covered, reliable = outcomes(*gamma_draws(1000, m), independent=True)
    assert covered.mean(axis=0).min() >= 0.92
    assert reliable.mean(axis=0).min() >= 0.8


@pytest.mark.parametrize("law", [stats.lognorm(1), stats.gamma(0.5), stats.t(5)])
@pytest.mark.parametrize("m", [30, 1000])
def test_long_tails_seldom_miss_without_a_mark(law, m):
    covered, reliable = outcomes(law.rvs((400, m), random_state=2024), law, independent=True)
    assert (reliable & ~covered).mean(axis=0).max() <= 0.1


@pytest.mark.parametrize("law", [stats.cauchy(), stats.poisson(3), stats.bernoulli(0.11)])
@pytest.mark.parametrize(("m", "q"), [(10, 0.9), (50, 0.5), (1000, 0.9), (1000, 0.999)])
def test_quantile_intervals_cover_for_heavy_tails_ties_and_few_draws(law, m, q):
    samples, truth = law.rvs(size=(400, m), random_state=1), law.ppf(q)
    assert np.mean([covers(quantile(x, q, independent=True), truth) for x in samples]) >= 0.92


@pytest.mark.parametrize("m", [10, 100, 500])
def test_exact_coverage_of_a_probability(m):
    estimates = [probability(np.arange(m) < hits, independent=True) for hits in range(m + 1)]
    assert all(0 <= e.interval[0] <= e.value <= e.interval[1] <= 1 for e in estimates)
    for p in np.linspace(0.001, 0.999, 100):
        assert stats.binom.pmf(range(m + 1), m, p) @ [covers(e, p) for e in estimates] > 0.93


def regimes(switch, chance, rng):
    """An event whose chance is `chance` or its opposite, and changes rarely."""
    Q = np.kron([[1 - switch, switch], [switch, 1 - switch]], np.ones((2, 2)))
    chain = MarkovChain(Q * [chance, 1 - chance, 1 - chance, chance])
    return probability(chain.simulate(10_000, rng=rng) % 2 == 0), 0.5


def four(phi, rngs, starts=(0, 0, 0, 0)):
    return np.array([ar1(1000, phi, x, rng) for x, rng in zip(starts, rngs, strict=True)])


HIDDEN = {
    "rare prize": lambda rng: (mean(1000 * (rng.random(1000) < 0.001), independent=True), 1),
    "slow regimes": lambda rng: regimes(0.0005, 0.55, rng),
    "milder regimes": lambda rng: regimes(0.001, 0.6, rng),
    "interleaved": lambda rng: (mean(four(0.9, [rng] * 4).T.ravel()), 0),
    "interleaved variance": lambda rng: (variance(four(0.9, [rng] * 4).T.ravel()), 1 / 0.19),
    "interleaved median": lambda rng: (quantile(four(0.9, [rng] * 4).T.ravel(), 0.5), 0),
    "one seed": lambda rng: (mean(four(0.5, [rng.integers(10**9)] * 4, (-3, -1, 1, 3))), 0),
}


@pytest.mark.parametrize("run", HIDDEN.values(), ids=HIDDEN)
def test_what_the_effective_sample_size_cannot_see_is_marked(run):
    rng = np.random.default_rng(2024)
    results = [run(rng) for _ in range(200)]
    assert np.mean([found.reliable and not covers(found, truth) for found, truth in results]) <= 0.1
