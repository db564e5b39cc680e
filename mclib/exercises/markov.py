"""Answers for lesson 33 and the extras. Each is computed, as is the result of each mistake."""

import numpy as np
from scipy import stats

from mclib.exercises.answers import Exercise, Letters, Mistake, Numbers
from mclib.exercises.monte_carlo import NO_ROOT, TWO_ERRORS, share, share_error
from mclib.markov import MarkovChain

N = 20_000  # the length of run that these exercises ask for

TRANSPOSED = "It looks as if Q is transposed. Rows are where the chain is now; columns are next."
ENTRYWISE = "Q**h raises each entry to the power. Use Q @ Q, or np.linalg.matrix_power(Q, h)."
ONE_TOO_MANY = "That is one step too many. Count the moves, not the states."
ONE_TOO_FEW = "That is one step too few."
VARIANCE_FOR_SD = "It looks as if the variance went in where a standard deviation belongs."

_PRINTER = MarkovChain([[0.8, 0.15, 0.05], [0.3, 0.5, 0.2], [0.1, 0, 0.9]])


def _which_are_markov() -> Letters:
    return Letters(
        {
            "a": (True, "The next total is this total plus a fresh roll."),
            "b": (
                False,
                "A sum of 7 hides the last roll, but the sums before it can give it away.",
            ),
            "c": (True, "The next record depends only on this record and a fresh roll."),
            "d": (False, "The chance of red depends on all the cards dealt, not just the last."),
        }
    )


def _path_probability() -> Numbers:
    path, heads = [1, 2, 3, 2, 1, 5], 0.7
    p = MarkovChain.ring(5, heads).path_probability(path)
    return Numbers(
        p,
        "One factor for each move: two up and three down.",
        [
            Mistake(
                MarkovChain.ring(5, 1 - heads).path_probability(path), "Up and down are swapped."
            ),
            Mistake(p * heads, ONE_TOO_MANY),
            Mistake(p * (1 - heads), ONE_TOO_MANY),
            Mistake(p / 5, "The start is given, so its probability is 1 and not 1/5."),
            Mistake(MarkovChain.ring(5).path_probability(path), "That is for a fair coin."),
        ],
    )


def _far_from_home() -> Numbers:
    steps, far = 25, 8
    p = 2 * stats.norm(0, np.sqrt(steps)).sf(far)
    return Numbers(
        p,
        "After 25 steps the variance is 25, so the standard deviation is 5.",
        [
            share(p / 2, "That counts one side only. Use np.abs."),
            share(1 - p, "That is the chance of ending within 8."),
            share(2 * stats.norm(0, steps).sf(far), VARIANCE_FOR_SD),
        ],
        share_error(p),
    )


def _matrix_from_story() -> Numbers:
    Q = _PRINTER.Q
    no_staying = "Each row must sum to 1. The diagonal holds the chance of staying as it is."
    return Numbers(
        Q,
        "Each row is a distribution: where the printer goes from one state.",
        [
            Mistake(Q.T, TRANSPOSED),
            Mistake(Q - np.diag(Q.diagonal()), no_staying),
            Mistake(100 * Q, "Those are percentages. Divide them by 100."),
        ],
    )


def _two_steps() -> Numbers:
    return Numbers(
        _PRINTER.transition_probability(1, 3, h=2),
        "It adds up three routes, one through each state.",
        [
            Mistake(_PRINTER.Q[0, 2] ** 2, ENTRYWISE),
            Mistake(_PRINTER.transition_probability(3, 1, h=2), TRANSPOSED),
            Mistake(_PRINTER.transition_probability(1, 3, h=3), ONE_TOO_MANY),
            Mistake(_PRINTER.transition_probability(1, 3, h=1), ONE_TOO_FEW),
        ],
    )


def _push_forward() -> Numbers:
    monday, h = np.array([0.5, 0.5, 0]), 3
    return Numbers(
        _PRINTER.distribution(monday, h),
        "A distribution goes on the left of Q, once for each step.",
        [
            Mistake(_PRINTER.power(h) @ monday, TRANSPOSED + " The distribution goes on the left."),
            Mistake(monday @ _PRINTER.Q**h, ENTRYWISE),
            Mistake(_PRINTER.distribution(monday, h + 1), ONE_TOO_MANY),
            Mistake(_PRINTER.distribution(monday, h - 1), ONE_TOO_FEW),
        ],
    )


def _test_a_claim() -> Numbers:
    chain, claim = MarkovChain([[0.9, 0.1], [0.3, 0.7]]), np.array([0.5, 0.5])
    return Numbers(
        chain.distribution(claim, 1),
        "A step changes it, so it is not stationary.",
        [
            Mistake(
                chain.Q @ claim, "Q @ pi leaves equal entries unchanged for every Q. Use pi @ Q."
            ),
            Mistake(chain.distribution(claim, 2), ONE_TOO_MANY),
            Mistake(
                chain.stationary(),
                "That is the true stationary distribution. Take one step from the claim.",
            ),
        ],
    )


def _find_stationary() -> Numbers:
    pi = _PRINTER.stationary()
    unscaled = "The proportions are right. Divide by their sum, so that they add up to 1."
    unsettled = "That looks like a row of Q^10, which has not settled yet. Go higher."
    length = np.sqrt(pi @ pi)  # eigenvectors come with length 1, and either sign
    return Numbers(
        pi,
        "The printer is broken more often than it works. Time for a new one.",
        [
            Mistake(np.full(3, 1 / 3), TRANSPOSED + " Solve pi @ Q = pi, not Q @ pi = pi."),
            *(Mistake(pi / scale, unscaled) for scale in (pi[0], length, -length)),
            *(Mistake(row, unsettled) for row in _PRINTER.power(10)),
        ],
        slack=0.002,  # enough for a row of Q^30
    )


def _which_never_settle() -> Letters:
    ring = MarkovChain.ring
    chains = {
        "a": (ring(7), "A return can take 2 steps or 7, so there is no fixed rhythm."),
        "b": (ring(8), "It alternates between odd and even states for ever."),
        "c": (MarkovChain(0.1 * np.eye(8) + 0.9 * ring(8).Q), "A pause breaks the rhythm."),
        "d": (ring(7, p=1), "It goes round like a clock, with period 7."),
    }
    return Letters({letter: (chain.period > 1, why) for letter, (chain, why) in chains.items()})


def _long_run_cost() -> Numbers:
    pi, costs = _PRINTER.stationary(), np.array([0, 60, 10])
    centred = costs - pi @ costs
    # The variance of a chain's average, through Kemeny and Snell's fundamental matrix.
    summed = np.linalg.solve(np.eye(3) - _PRINTER.Q + pi, centred)
    se = np.sqrt(pi @ (centred * (2 * summed - centred)) / N)
    return Numbers(
        pi @ costs,
        "An average along one run estimates a mean under the stationary distribution.",
        [
            Mistake(
                costs.mean(), "That weights the states equally. Weight them by their visits.", se
            )
        ],
        se,
    )


def _stationary_variance() -> Numbers:
    phi = 0.8
    variance = 1 / (1 - phi**2)
    return Numbers(
        variance,
        "It is more than the variance of one shock, since old shocks linger.",
        [
            Mistake(
                np.sqrt(variance), "That is the standard deviation. The variance is its square."
            ),
            Mistake(1 / (1 - phi), "Multiplying by φ multiplies a variance by φ², not by φ."),
            Mistake(1 / variance, "That is one over the variance."),
        ],
    )


def _which_phi() -> Letters:
    cases = {
        "a": (-1, "Flipping the sign shrinks nothing: the variance grows by 1 each step."),
        "b": (-0.99, "Old shocks fade, though slowly."),
        "c": (0, "The values are independent N(0, 1) draws."),
        "d": (1, "That is the random walk, which spreads for ever."),
    }
    return Letters({letter: (abs(phi) < 1, why) for letter, (phi, why) in cases.items()})


def _tail_of_a_chain() -> Numbers:
    phi, level = 0.8, 2
    variance = 1 / (1 - phi**2)
    p = stats.norm(0, np.sqrt(variance)).sf(level)
    # An upper bound: no function of a normal chain is more autocorrelated than the chain itself.
    se = np.sqrt(p * (1 - p) / N * (1 + phi) / (1 - phi))
    both_sides_or_variance = "Did you count values below −2 too, or give the variance as the sd?"
    return Numbers(
        p,
        "The chain's values stand in for draws from the stationary distribution.",
        [
            Mistake(stats.norm(0, variance).sf(level), both_sides_or_variance, se),
            share(stats.norm.sf(level), "That is for one shock, N(0, 1), and not for the chain."),
            Mistake(1 - p, "That is the chance of being below 2.", se),
        ],
        se,
    )


def _honest_error() -> Numbers:
    phi = 0.9
    se, naive = 1 / ((1 - phi) * np.sqrt(N)), 1 / np.sqrt((1 - phi**2) * N)
    # Estimates of an error vary too: by a tenth from 50 batch means, and by half that from mclib.
    # This puts the limit at 3.6 times the former, which one right answer in 3,000 exceeds.
    wobble = 0.08
    return Numbers(
        se,
        "It is over four times the naive error.",
        [
            Mistake(
                naive, "That is sd / √n, which holds only for independent draws.", wobble * naive
            ),
            Mistake(2 * se, TWO_ERRORS, wobble * se),
            Mistake(
                se**2,
                NO_ROOT + " With batches, divide by √(number of batches), not √n.",
                2 * wobble * se**2,
            ),
        ],
        wobble * se,
        is_error=True,
    )


def _gamblers_chance() -> Numbers:
    def chance(p: float, start: int = 3, goal: int = 6) -> float:
        odds = (1 - p) / p
        return (1 - odds**start) / (1 - odds**goal)

    return Numbers(
        chance(0.45),
        "A small edge on each bet becomes a large one over a whole game.",
        [
            Mistake(
                1 - chance(0.45), "That is the chance of ruin, or else wins and losses are swapped."
            ),
            Mistake(chance(0.45, start=2), "That is for a start of 2. The states begin at 0."),
            Mistake(0.45**3, "That is three straight wins. There are longer ways to get there."),
        ],
    )


def _chance_of_moving() -> Numbers:
    weights = {3: 4, 4: 3}
    accept = weights[4] / weights[3]
    return Numbers(
        accept / 2,
        "The chance of proposing the move, times the chance of accepting it.",
        [
            Mistake(accept, "That is the chance of accepting. The move must be proposed first."),
            Mistake(
                min(1, 1 / accept) / 2, "That is the move from 4 to 3, which is never refused."
            ),
        ],
    )


EXERCISES: dict[str, Exercise] = {
    "33a.1": _which_are_markov,
    "33a.2": _path_probability,
    "33a.3": _far_from_home,
    "33b.1": _matrix_from_story,
    "33b.2": _two_steps,
    "33b.3": _push_forward,
    "33c.1": _test_a_claim,
    "33c.2": _find_stationary,
    "33c.3": _which_never_settle,
    "33c.4": _long_run_cost,
    "33d.1": _stationary_variance,
    "33d.2": _which_phi,
    "33d.3": _tail_of_a_chain,
    "33d.4": _honest_error,
    "own.1": _gamblers_chance,
    "mcmc.1": _chance_of_moving,
}
