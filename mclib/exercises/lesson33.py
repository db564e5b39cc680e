"""Answers for lesson 33. Each is computed, and so is the result of each usual mistake."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
from numpy.random import Generator
from scipy import special, stats

from mclib._typing import Floats
from mclib.exercises.functions import Function
from mclib.exercises.judge import TRANSPOSED, Exercise, Letters, Numbers
from mclib.exercises.lesson32 import M_FOR_ROOT_M, VARIANCE_FOR_SD, share
from mclib.markov import MarkovChain
from mclib.processes import ar1

N = 20_000  # the length of run that these exercises ask for

TOO_MANY = "That is too many steps. Count the moves, not the states."
TOO_FEW = "That is too few steps."
ONE_TOO_LONG = "The start is the first of the n values, so take only n − 1 steps."
NO_START = "The start is missing: it is the first of the n values."
UP_FOR_DOWN = "Up and down have changed places."

_PRINTER = MarkovChain([[0.8, 0.15, 0.05], [0.3, 0.5, 0.2], [0.1, 0, 0.9]])
_CONDITIONS = "working", "jammed", "broken"

chances = partial(Numbers, kind="probability")


def _slips_in_powers(pick: Callable[[Floats], Any], Q: Floats, h: int) -> Iterator[tuple[Any, str]]:
    """The usual ways to get Q^h wrong, for an answer that is `pick` of it."""
    power = partial(np.linalg.matrix_power, Q)
    yield pick(power(h).T), TRANSPOSED + " A distribution goes on the left of Q."
    yield from ((pick(power(steps)), TOO_FEW) for steps in range(h))
    yield from ((pick(power(steps)), TOO_MANY) for steps in (h + 1, h + 2))
    yield pick(power(2**20)), "That is the long run. The question is about a few steps."
    if h > 1:
        yield pick(Q**h), "Q**h raises each entry to the power. Use @ or np.linalg.matrix_power."


def _which_are_markov() -> Letters:
    return Letters(
        {
            "a": (True, "The next total is this total plus a fresh roll."),
            "b": (False, "A sum of 7 hides the last roll, but the sums before it can reveal it."),
            "c": (True, "The next record depends only on this record and a fresh roll."),
            "d": (False, "The chance of red depends on all the cards dealt, not just the last."),
        }
    )


def _path_probability() -> Numbers:
    up, down = 0.7, 0.3
    p = MarkovChain.ring(5, up).path_probability([1, 2, 3, 2, 1, 5])
    return chances(
        p,
        "One factor for each move: two up and three down.",
        [
            (p * up / down, "That has three moves up. Is 1 to 5 up or down, and which has 0.7?"),
            *((p * move, TOO_MANY) for move in (up, down)),
            *((p / move, TOO_FEW) for move in (up, down)),
            (p / 5, "The start is given, so its probability is 1 and not 1/5."),
            (10 * p, "That counts every order of the moves. The question gives one path."),
            (2 * up + 3 * down, "Multiply along a path. Add only across different paths."),
            (0.5**5, "That is for a fair coin."),
        ],
    )


def _far_from_home() -> Numbers:
    def beyond(variance: float) -> float:
        return float(2 * stats.norm(0, np.sqrt(variance)).sf(2.5))

    walk = stats.multivariate_normal(cov=np.minimum.outer(range(1, 5), range(1, 5)), seed=0)
    always_near = walk.cdf(np.full(4, 2.5), lower_limit=np.full(4, -2.5))
    return share(
        beyond(4),
        "After 4 steps the variance is 4, so the standard deviation is 2.",
        [
            (beyond(4) / 2, "That counts one side only. Use np.abs."),
            *((beyond(steps), TOO_FEW) for steps in (1, 3)),
            (beyond(5), TOO_MANY),
            (1 - always_near, "That counts walks that were ever that far. Look only at the end."),
            (beyond(16), VARIANCE_FOR_SD),
            (2 / 2**4, "That is for steps of +1 or −1. These steps are normal."),
        ],
    )


def shares_of(path: Floats, states: range) -> Floats:
    return np.array([np.mean(path == state) for state in states])


PATH_MEASURES: dict[str, Callable[[Any], Any]] = {
    "length": np.size,
    "first value": lambda path: path[0],
    "number of steps with no move": lambda path: np.sum(np.diff(path) == 0),
    "number of steps up by one": lambda path: np.sum(np.diff(path) == 1),
}


def _between_walls() -> Function:
    def run(land: Callable[[int], int], n: int, p: float, rng: Generator) -> list[int]:
        path = [1]
        for u in rng.random(n - 1):
            path.append(land(path[-1] + (1 if u < p else -1)))
        return path

    def corridor(n: int, p: float, rng: Generator) -> list[int]:
        return run(lambda x: min(max(x, 1), 5), n, p, rng)

    def walls_afterwards(n: int, p: float, rng: Generator) -> Any:
        return np.clip(run(lambda x: x, n, p, rng), 1, 5)

    return Function(
        corridor,
        [(16, 0.5), (6, 1), (3, 0), (12, 0.7)],
        "Every chain is this loop: keep the current state, and apply one rule to it.",
        [
            (lambda n, p, rng: corridor(n + 1, p, rng), ONE_TOO_LONG),
            (lambda n, p, rng: corridor(n + 1, p, rng)[1:], NO_START),
            (lambda n, p, rng: corridor(n, 1 - p, rng), UP_FOR_DOWN),
            (lambda n, p, rng: corridor(n, 0.5, rng), "It ignores p."),
            (partial(run, lambda x: (x - 1) % 5 + 1), "It goes round a ring. Stop at the walls."),
            (walls_afterwards, "Apply the walls at each step, not to the finished path."),
            (partial(run, lambda x: min(max(x, 0), 5)), "The lowest state is 1, not 0."),
            (partial(run, lambda x: x), "Nothing stops it at the walls."),
            (
                partial(run, lambda x: {0: 2, 6: 4}.get(x, x)),
                "It bounces back. It should not move.",
            ),
        ],
        PATH_MEASURES
        | {"share of visits to 1, 2, 3, 4, 5": partial(shares_of, states=range(1, 6))},
    )


def _matrix_from_story() -> Numbers:
    Q = _PRINTER.Q
    no_staying = "Each row must sum to 1. The diagonal holds the chance of staying as it is."
    return chances(
        Q,
        "Each row is a distribution: where the printer goes from one state.",
        [(Q - np.diag(Q.diagonal()), no_staying)],
        labels=_CONDITIONS,
    )


def _two_steps() -> Numbers:
    Q = _PRINTER.Q
    routes, two = Q[0] * Q[:, 2], _PRINTER.power(2)
    some = "That leaves out a route. On Tuesday it can be working, jammed or already broken."
    return chances(
        two[0, 2],
        "It adds up three routes, one through each state.",
        [
            *_slips_in_powers(lambda power: power[0, 2], Q, 2),
            *((part, some) for route in routes for part in (route, routes.sum() - route)),
            (
                routes[:2].sum() + Q[0, 2],
                "A broken printer stays broken only with probability 0.9.",
            ),
            *((p, "That is another entry. Python counts from 0.") for p in (two[0, 1], two[1, 2])),
        ],
    )


def _push_forward() -> Numbers:
    monday, three = np.array([0.5, 0.5, 0]), _PRINTER.power(3)
    return chances(
        monday @ three,
        "A distribution goes on the left of Q, once for each step.",
        [
            *_slips_in_powers(lambda power: monday @ power, _PRINTER.Q, 3),
            *((row, "That is for one known start. Monday has two possibilities.") for row in three),
        ],
        labels=_CONDITIONS,
    )


def _one_step() -> Function:
    def step(state: int, Q: Floats, rng: Generator) -> int:
        return int(np.searchsorted(Q[state].cumsum() / Q[state].sum(), rng.random(), side="right"))

    printer, four = np.array(_PRINTER.Q), MarkovChain.ring(4, 0.8).Q.copy()
    return Function(
        step,
        [(1, printer), (2, printer), (0, four)],
        "Calling it in a loop simulates any finite chain.",
        [
            (lambda state, Q, rng: step(state, Q.T, rng), TRANSPOSED),
            (lambda state, Q, rng: rng.choice(len(Q), p=Q[:, state]), TRANSPOSED),
            (lambda state, Q, rng: step(state - 1, Q, rng), "State 0 is row 0: subtract nothing."),
            (
                lambda state, Q, rng: step(state, Q, rng) + 1,
                "The states count from 0: add nothing.",
            ),
            (lambda state, Q, rng: step(0, Q, rng), "It always uses the first row."),
            (lambda state, Q, rng: rng.integers(len(Q)), "Pass the row as the probabilities, p=."),
            (lambda state, Q, rng: Q[state].argmax(), "It always takes the likeliest move."),
        ],
        {
            "size of the result": np.size,
            "share of moves to 0, 1, 2, 3": partial(shares_of, states=range(4)),
        },
        calls=1_500,
    )


def _test_a_claim() -> Numbers:
    Q, claim = np.array([[0.9, 0.1], [0.3, 0.7]]), np.array([0.5, 0.5])
    unchanged = "That is the claim, unchanged. Take one step with pi @ Q, and not Q @ pi."
    slips = _slips_in_powers(lambda power: claim @ power, Q, 1)
    return chances(
        claim @ Q,
        "A step changes it, so it is not stationary.",
        [
            *((value, unchanged if np.allclose(value, claim) else why) for value, why in slips),
            (claim * Q, "* multiplies entry by entry. The matrix product is @."),
        ],
    )


def _find_stationary() -> Numbers:
    pi = _PRINTER.stationary()
    unsettled = "That looks like a row of a low power of Q, which has not settled. Go higher."
    return chances(
        pi,
        "The printer is broken more often than it works.",
        [
            (np.full(3, 1 / 3), "Equal shares are not stationary here: check with pi @ Q."),
            (-pi / np.sqrt(pi @ pi), "The proportions are right. Divide by their sum."),
            (_PRINTER.Q.mean(axis=0), "That is the average row of Q: one step from equal shares."),
            *((row, unsettled) for h in range(1, 16) for row in _PRINTER.power(h)),
        ],
        slack=0.002,  # enough for a row of Q^30
        labels=_CONDITIONS,
    )


def _which_never_settle() -> Letters:
    ring = MarkovChain.ring
    chains = {
        "a": (ring(7), "A return can take 2 steps or 7, so the period is 1."),
        "b": (ring(8), "It alternates between odd and even states for ever."),
        "c": (MarkovChain(0.1 * np.eye(8) + 0.9 * ring(8).Q), "A return can take 1 step."),
        "d": (ring(7, p=1), "It goes round like a clock, with period 7."),
    }
    return Letters({letter: (chain.period > 1, why) for letter, (chain, why) in chains.items()})


def _long_run_cost() -> Numbers:
    pi, costs = _PRINTER.stationary(), np.array([0, 60, 10])
    centred = costs - pi @ costs
    # The variance of a chain's average, through Kemeny and Snell's fundamental matrix.
    summed = np.linalg.solve(np.eye(3) - _PRINTER.Q + pi, centred)
    misplaced = "The costs are on the wrong states. simulate numbers the states from 1."
    return Numbers(
        pi @ costs,
        "An average along one run estimates a mean under the stationary distribution.",
        [
            (costs.mean(), "That weights the states equally. Weight them by their visits."),
            *((pi @ wrong, misplaced) for wrong in ([60, 10, 0], [0, 10, 60])),
            *((part, "That counts only one of the two costs.") for part in (pi * costs)[1:]),
            (pi @ costs / pi[1:].sum(), "That leaves out the working days, which cost 0."),
            (_PRINTER.Q[0] @ costs, "That is the day after a working day, not the long run."),
            (pi @ [1, 2, 3], "That is the mean of the states' numbers. Turn them into costs."),
        ],
        draws=N,
        se=np.sqrt(pi @ (centred * (2 * summed - centred)) / N),
    )


def _visit_shares() -> Function:
    def visit_shares(Q: Floats, n: int, rng: Generator) -> Floats:
        path, totals = [0], Q.cumsum(axis=1).tolist()
        for u in rng.random(n - 1) * (1 - 1e-12):
            path.append(sum(total <= u for total in totals[path[-1]]))
        return np.bincount(path, minlength=len(Q)) / n

    def always_first_row(Q: Floats, n: int, rng: Generator) -> Floats:
        return visit_shares(np.tile(Q[0], (len(Q), 1)), n, rng)

    def without_start(Q: Floats, n: int, rng: Generator) -> Floats:
        return np.asarray((visit_shares(Q, n + 1, rng) * (n + 1) - np.eye(len(Q))[0]) / n)

    def only_visited(Q: Floats, n: int, rng: Generator) -> Any:
        shares = visit_shares(Q, n, rng)
        return shares[shares > 0]

    def from_state_1(Q: Floats, n: int, rng: Generator) -> Any:
        return np.roll(visit_shares(np.roll(Q, -1, axis=(0, 1)), n, rng), 1)

    unvisited = "A state that was never visited needs a share too, of 0."
    return Function(
        visit_shares,
        [(np.array(_PRINTER.Q), 25), *((MarkovChain.ring(4, p).Q.copy(), 2) for p in (1, 0))],
        "With a large n the shares approach π. Try it on the printer.",
        [
            (lambda Q, n, rng: n * visit_shares(Q, n, rng), "Those are counts. Divide them by n."),
            (lambda Q, n, rng: visit_shares(Q, n + 1, rng), ONE_TOO_LONG),
            (without_start, NO_START),
            (always_first_row, "It always uses the first row. Update the state at each step."),
            (from_state_1, "It starts at state 1. Start at 0."),
            (only_visited, unvisited),
            (lambda Q, n, rng: np.trim_zeros(visit_shares(Q, n, rng), "b"), unvisited),
        ],
        {
            "number of shares": np.size,
            "sum of the shares": np.sum,
            "share of visits to 0, 1, 2, 3": lambda shares: np.append(shares, np.zeros(4))[:4],
        },
    )


def _stationary_variance() -> Numbers:
    phi = 0.8
    return Numbers(
        1 / (1 - phi**2),
        "It is more than the variance of one shock, since old shocks fade only slowly.",
        [
            *((v, "Multiplying by φ multiplies a variance by φ².") for v in (1 / (1 - phi), 25)),
            (1 - phi**2, "That is one over the variance."),
            (1 + phi**2, "That is the variance after two steps. It must not change with a step."),
            (1 / (1 + phi**2), "Check the sign: v = φ² v + 1 gives v (1 − φ²) = 1."),
        ],
        kind="variance",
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
    def above_2(variance: float) -> float:
        return float(stats.norm(0, np.sqrt(variance)).sf(2))

    phi = 0.8
    variance = 1 / (1 - phi**2)
    p, z = above_2(variance), 2 / np.sqrt(variance)
    # Owen's T gives the chance that two correlated normals are both above z.
    rho = phi ** np.arange(1, 200)
    covariances = p - 2 * special.owens_t(z, np.sqrt((1 - rho) / (1 + rho))) - p**2
    return Numbers(
        p,
        "The chain's values stand in for draws from the stationary distribution.",
        [
            (2 * p, "That counts the values below −2 too."),
            (above_2(variance**2), VARIANCE_FOR_SD),
            (above_2(1), "That is for one shock, N(0, 1), and not for the chain."),
            (above_2(1 / (1 - phi**4)), "That is for a chain with φ² in place of φ."),
            (above_2(1 / (1 - 0.6**2)), "That is for the lesson's φ of −0.6. Use 0.8."),
            (above_2(1 / (1 - phi)), "The stationary variance is 1 / (1 − φ²)."),
        ],
        kind="probability",
        draws=N,
        se=np.sqrt((p * (1 - p) + 2 * covariances.sum()) / N),
    )


def _honest_error() -> Numbers:
    phi, n, batches = 0.9, 400_000, 400
    se, naive = 1 / ((1 - phi) * np.sqrt(n)), 1 / np.sqrt((1 - phi**2) * n)
    factor = "The naive error is multiplied by the square root of (1 + φ) / (1 − φ)."
    independent = (
        "That is about sd / √n, which holds only for independent draws. "
        "If you use batches, each must hold values that follow one another."
    )
    wrong_factors = [np.sqrt((1 + phi**2) / (1 - phi**2)), (1 + phi) / (1 - phi), naive / se]
    return Numbers(
        se,
        "It is over four times the naive error.",
        [
            (naive, independent),
            *((naive * wrong, factor) for wrong in wrong_factors),
            (se * np.sqrt(batches / n), "Divide by the root of the number of batches, not of n."),
            (se * np.sqrt(batches), "That is the sd of the batch means. Divide it by √400."),
            (se / np.sqrt(batches), M_FOR_ROOT_M),
            (se * np.sqrt(1 - phi**2), "The sd in the formula is the chain's, not one shock's."),
        ],
        kind="error",
        draws=n,
        se=se / np.sqrt(2 * batches),  # of batch means, the least precise of the three methods
    )


def _an_ar1_run() -> Function:
    def run(n: int, phi: float, start: float, rng: Generator) -> Floats:
        return ar1(n, phi, start, rng)

    def with_step(step: Callable[..., float]) -> Callable[..., list[float]]:
        def wrong(n: int, phi: float, start: float, rng: Generator) -> list[float]:
            x = [start]
            for shock in rng.normal(size=n - 1):
                x.append(step(x[-1], phi, shock))
            return x

        return wrong

    return Function(
        run,
        [(10, 0.5, 10), (12, -0.8, 0), (4, 0, -2.5)],
        "The rule is the whole chain: the rest is a loop.",
        [
            (lambda n, phi, start, rng: run(n + 1, phi, start, rng), ONE_TOO_LONG),
            (lambda n, phi, start, rng: run(n + 1, phi, start, rng)[1:], NO_START),
            (lambda n, phi, start, rng: run(n, phi, 0, rng), "It ignores start."),
            (lambda n, phi, start, rng: run(n, 1, start, rng), "That is the random walk. Use phi."),
            (with_step(lambda x, phi, e: phi * (x + e)), "Only the old value is multiplied by φ."),
            (
                with_step(lambda x, phi, e: x + phi * e),
                "φ multiplies the old value, not the shock.",
            ),
            (with_step(lambda x, phi, e: phi * x), "It has no shock. Add a normal draw."),
            (with_step(lambda x, phi, e: phi * x + special.ndtr(e)), "The shock must be normal."),
            (with_step(lambda x, phi, e: phi * x + np.sign(e)), "The shock must be normal."),
            (with_step(lambda x, phi, e: phi * x + e / np.sqrt(1 - phi**2)), "A shock has sd 1."),
        ],
        {
            "length": np.size,
            "first value": lambda x: x[0],
            "second value": lambda x: x[1],
            "mean size of the values": lambda x: np.abs(x).mean(),
            "mean size of a change": lambda x: np.abs(np.diff(x)).mean(),
        },
    )


def _how_long_a_burn_in() -> Letters:
    return Letters(
        {
            "a": (False, "The first values are far above the band, and would raise the mean."),
            "b": (False, "After 20 steps the trace is still on its way down."),
            "c": (True, "By then it has reached its band, and nine tenths of the run are left."),
            "d": (False, "That is safe, but it wastes most of the run and widens the error."),
        }
    )


EXERCISES: dict[str, Callable[[], Exercise]] = {
    "33a.1": _which_are_markov,
    "33a.2": _path_probability,
    "33a.3b": _far_from_home,
    "33a.4": _between_walls,
    "33b.1": _matrix_from_story,
    "33b.2": _two_steps,
    "33b.3": _push_forward,
    "33b.4": _one_step,
    "33c.1": _test_a_claim,
    "33c.2": _find_stationary,
    "33c.3": _which_never_settle,
    "33c.4": _long_run_cost,
    "33c.5": _visit_shares,
    "33d.1": _stationary_variance,
    "33d.2": _which_phi,
    "33d.3": _tail_of_a_chain,
    "33d.4b": _honest_error,
    "33d.5": _an_ar1_run,
    "33d.6": _how_long_a_burn_in,
}
