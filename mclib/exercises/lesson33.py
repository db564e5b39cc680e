"""Answers for lesson 33. Each is computed, and so is the result of each usual mistake."""

import math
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

TOO_MANY = "this is too many steps. Count the moves, not the states."
TOO_FEW = "this is too few steps."
ONE_TOO_LONG = "it takes n steps. The start is one of the n values, so take n − 1 steps."
NO_START = "the start is missing: it is the first of the n values."
DRAWN_ONCE = "one draw serves for every step. Draw inside the loop."
ONLY_THE_END = "it returns only the last state. Collect them all in a list."
UP_FOR_DOWN = "up and down have changed places."

_PRINTER = MarkovChain([[0.8, 0.15, 0.05], [0.3, 0.5, 0.2], [0.1, 0, 0.9]])
_CONDITIONS = "working", "jammed", "broken"

chances = partial(Numbers, kind="probability")


def _slips_in_powers(pick: Callable[[Floats], Any], Q: Floats, h: int) -> Iterator[tuple[Any, str]]:
    """The usual ways to get Q^h wrong, for an answer that is `pick` of it."""
    power = partial(np.linalg.matrix_power, Q)
    yield pick(power(h).T), TRANSPOSED + " A distribution goes on the left of Q."
    yield from ((pick(power(steps)), TOO_FEW) for steps in range(h))
    yield from ((pick(power(steps)), TOO_MANY) for steps in (h + 1, h + 2))
    yield pick(power(2**20)), "this is the long run. The question is about a few steps."
    if h > 1:
        yield (
            pick(Q**h),
            "you used Q**h, which raises each entry to the power. Use @ or np.linalg.matrix_power.",
        )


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
            (p * up / down, "this has three moves up. Is 1 to 5 up or down, and which has 0.7?"),
            *((p * move, TOO_MANY) for move in (up, down)),
            *((p / move, TOO_FEW) for move in (up, down)),
            (p / 5, "the start got probability 1/5. It is given, so it has 1."),
            (10 * p, "this counts every order of the moves. The question gives one path."),
            (2 * up + 3 * down, "you added the chances. Along a path they multiply."),
            (0.5**5, "this is for a fair coin."),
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
            (beyond(4) / 2, "this counts one side only."),
            (
                np.mean([*map(beyond, range(1, 5))]),
                "this counts after every step. Use only the end.",
            ),
            *((beyond(steps), TOO_FEW) for steps in (1, 3)),
            (beyond(5), TOO_MANY),
            (1 - always_near, "this counts walks that were ever that far. Look only at the end."),
            (beyond(16), VARIANCE_FOR_SD),
            (2 / 2**4, "this is for steps of +1 or −1. These steps are normal."),
        ],
    )


def shares_of(path: Floats, states: range) -> Floats:
    return np.array([np.mean(path == state) for state in states])


def strays(values: Floats, states: range, words: str) -> str:
    """Complain of the first value that is not a state."""
    if not len(others := values[~np.isin(values, states)]):
        return ""
    return f"{words} {others[0]:.4g}, but the states are {states[0]} to {states[-1]}."


def jumps(paths: Floats, distances: list[int]) -> str:
    """Complain of the first move that is not to a neighbour."""
    for row, t in np.argwhere(~np.isin(np.abs(np.diff(paths)), [0, *distances]))[:1]:
        here, there = paths[row, t : t + 2]
        return f"The path jumps from {here:g} to {there:g}. Each step must begin at the last state."
    return ""


PATH_MEASURES: dict[str, Callable[[Any], Any]] = {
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

    def two_coins(n: int, p: float, rng: Generator) -> Any:
        path = [1]
        for up, down in rng.random((n - 1, 2)) < [p, 1 - p]:
            path.append(min(max(path[-1] + (1 if up else -1 if down else 0), 1), 5))
        return path

    def one_coin(n: int, p: float, rng: Generator) -> Any:
        return corridor(n, rng.random() < p, rng)

    return Function(
        corridor,
        [(6, 1), (3, 0), (16, 0.5), (12, 0.7)],
        "Every chain is this loop: keep the current state, and apply one rule to it.",
        [
            (lambda n, p, rng: corridor(n + 1, p, rng), ONE_TOO_LONG),
            (lambda n, p, rng: corridor(n + 1, p, rng)[1:], NO_START),
            (lambda n, p, rng: corridor(n, 1 - p, rng), UP_FOR_DOWN),
            (partial(run, lambda x: (x - 1) % 5 + 1), "it goes round a ring. Stop at the walls."),
            (two_coins, "it draws twice for one move. Flip one coin, and use else."),
            (one_coin, DRAWN_ONCE),
            (lambda n, p, rng: corridor(n - 1, p, rng), "it stops one step early."),
            (lambda n, p, rng: corridor(n, p, rng)[-1], ONLY_THE_END),
            (
                partial(run, lambda x: {0: 1, 6: 4}.get(x, x)),
                "heads at 5 falls through to a move down.",
            ),
            (walls_afterwards, "the walls cut the finished path. Apply them at each step."),
            (
                partial(run, lambda x: min(max(x, 0), 5)),
                "the lower wall is at 0. The lowest state is 1.",
            ),
            (partial(run, lambda x: x), "nothing stops it at the walls."),
            (
                partial(run, lambda x: {0: 2, 6: 4}.get(x, x)),
                "it bounces back. It should not move.",
            ),
        ],
        PATH_MEASURES
        | {"share of visits to 1, 2, 3, 4, 5": partial(shares_of, states=range(1, 6))},
        rule=lambda paths, n, p: (
            strays(paths, range(1, 6), "The path leaves the corridor: it has") or jumps(paths, [1])
        ),
    )


def _matrix_from_story() -> Numbers:
    Q = _PRINTER.Q
    no_staying = "the chances of staying are missing. They go on the diagonal."
    return chances(
        Q,
        "Each row is a distribution: where the printer goes from one state.",
        [(Q - np.diag(Q.diagonal()), no_staying)],
        labels=_CONDITIONS,
    )


def _two_steps() -> Numbers:
    Q = _PRINTER.Q
    routes, two = Q[0] * Q[:, 2], _PRINTER.power(2)
    some = "this leaves out a route. On Tuesday it can be working, jammed or already broken."
    return chances(
        two[0, 2],
        "It adds up three routes, one through each state.",
        [
            *_slips_in_powers(lambda power: power[0, 2], Q, 2),
            *((part, some) for route in routes for part in (route, routes.sum() - route)),
            (
                routes[:2].sum() + Q[0, 2],
                "a broken printer surely stays broken here. That has probability 0.9.",
            ),
            *((p, "this is another entry. Python counts from 0.") for p in (two[0, 1], two[1, 2])),
        ],
    )


def _push_forward() -> Numbers:
    monday, three = np.array([0.5, 0.5, 0]), _PRINTER.power(3)
    return chances(
        monday @ three,
        "A distribution goes on the left of Q, once for each step.",
        [
            *_slips_in_powers(lambda power: monday @ power, _PRINTER.Q, 3),
            *((row, "this is for one known start. Monday has two possibilities.") for row in three),
        ],
        labels=_CONDITIONS,
    )


def _one_step() -> Function:
    def step(state: int, Q: Floats, rng: Generator) -> int:
        return int(np.searchsorted(Q[state].cumsum() / Q[state].sum(), rng.random(), side="right"))

    def rule(moves: Floats, state: int, Q: Floats) -> str:
        if np.isin(moves[moves % 1 > 0], Q).any():
            return f"It returned {moves.max():g}, which is a probability and not a state."
        return strays(moves, range(len(Q)), "It returned")

    printer, four = np.array(_PRINTER.Q), MarkovChain.ring(4, 0.8).Q.copy()
    return Function(
        step,
        [(1, printer), (2, printer), (0, four)],
        "Calling it in a loop simulates any finite chain.",
        [
            (lambda state, Q, rng: step(state, Q.T, rng), TRANSPOSED),
            (lambda state, Q, rng: rng.choice(len(Q), p=Q[:, state]), TRANSPOSED),
            (lambda state, Q, rng: step(state - 1, Q, rng), "it subtracts 1. State 0 is row 0."),
            (
                lambda state, Q, rng: step(state, Q, rng) + 1,
                "it adds 1. The states count from 0.",
            ),
            (lambda state, Q, rng: rng.choice(len(Q), Q[state]), "p= is missing before the row."),
            (lambda state, Q, rng: rng.integers(len(Q)), "it draws evenly. Pass the row as p=."),
            (lambda state, Q, rng: step(0, Q, rng), "it always uses the first row."),
        ],
        lambda state, Q: {"share of moves to each state": lambda move: move == np.arange(len(Q))},
        calls=1_500,
        exact=lambda state, Q: {"share of moves to each state": Q[state]},
        rule=rule,
    )


def _test_a_claim() -> Numbers:
    Q, claim = np.array([[0.9, 0.1], [0.3, 0.7]]), np.array([0.5, 0.5])
    unchanged = "this is the claim, unchanged. Take one step with pi @ Q, and not Q @ pi."
    slips = _slips_in_powers(lambda power: claim @ power, Q, 1)
    return chances(
        claim @ Q,
        "A step changes it, so it is not stationary.",
        [
            *((value, unchanged if np.allclose(value, claim) else why) for value, why in slips),
            (claim * Q, "you used *, which works entry by entry. The matrix product is @."),
        ],
    )


def _find_stationary() -> Numbers:
    pi = _PRINTER.stationary()
    unsettled = "this is a row of a low power of Q, which has not settled. Go higher."
    return chances(
        pi,
        "The printer is broken more often than it works.",
        [
            (np.full(3, 1 / 3), "you assumed equal shares. Test them with pi @ Q."),
            (-pi / np.sqrt(pi @ pi), "this is an eigenvector. Divide it by its sum."),
            (_PRINTER.Q.mean(axis=0), "this is the average row of Q: one step from equal shares."),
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
    misplaced = "the costs are on the wrong states. simulate numbers the states from 1."
    return Numbers(
        pi @ costs,
        "An average along one run estimates a mean under the stationary distribution.",
        [
            (costs.mean(), "this weights the states equally. Weight them by their visits."),
            *((pi @ wrong, misplaced) for wrong in ([60, 10, 0], [0, 10, 60])),
            *((part, "this counts only one of the two costs.") for part in (pi * costs)[1:]),
            (pi @ costs / pi[1:].sum(), "this leaves out the working days, which cost 0."),
            (_PRINTER.Q[0] @ costs, "this is the day after a working day, not the long run."),
            (pi @ [1, 2, 3], "this is the mean of the states' numbers. Turn them into costs."),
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

    unvisited = "states that were never visited are left out. Each needs a share of 0."
    return Function(
        visit_shares,
        [(np.array(_PRINTER.Q), 25), *((MarkovChain.ring(4, p).Q.copy(), 2) for p in (1, 0))],
        "With a large n the shares approach π. Try it on the printer.",
        [
            (lambda Q, n, rng: n * visit_shares(Q, n, rng), "these are counts. Divide them by n."),
            (lambda Q, n, rng: visit_shares(Q, n + 1, rng), ONE_TOO_LONG),
            (without_start, NO_START),
            (lambda Q, n, rng: visit_shares(Q, n, rng) - np.eye(len(Q))[0] / n, NO_START),
            (
                lambda Q, n, rng: np.append(visit_shares(Q, n, rng)[1:], 0),
                "it counts states 1 to k.",
            ),
            (always_first_row, "it always uses the first row. Update the state at each step."),
            (
                lambda Q, n, rng: visit_shares(np.roll(Q, 1, axis=0), n, rng),
                "it takes 1 from the state to find its row. Here state 0 is row 0.",
            ),
            (from_state_1, "it starts at state 1. Start at 0."),
            (only_visited, unvisited),
            (lambda Q, n, rng: np.trim_zeros(visit_shares(Q, n, rng), "b"), unvisited),
        ],
        lambda Q, n: {
            "sum of the shares": np.sum,
            "share of each state": lambda shares: np.append(shares, 0 * Q[0])[: len(Q)],
        },
        exact=lambda Q, n: {"sum of the shares": 1},
        labels=range(4),
    )


def _stationary_variance() -> Numbers:
    phi = 0.8
    return Numbers(
        1 / (1 - phi**2),
        "It is more than the variance of one shock, since old shocks fade only slowly.",
        [
            *(
                (v, "φ is not squared. A variance is multiplied by φ².")
                for v in (1 / (1 - phi), 25)
            ),
            (1 - phi**2, "this is one over the variance."),
            (1 + phi**2, "this is the variance after two steps. It must not change with a step."),
            (1 / (1 + phi**2), "a sign is wrong: v = φ² v + 1 gives v (1 − φ²) = 1."),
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
            (2 * p, "this counts the values below −2 too."),
            (above_2(variance**2), VARIANCE_FOR_SD),
            (above_2(1), "this is for one shock, N(0, 1), and not for the chain."),
            (above_2(1 / (1 - phi**4)), "this is for a chain with φ² in place of φ."),
            (above_2(1 / (1 - 0.6**2)), "this is for the lesson's φ of −0.6. Use 0.8."),
            (above_2(1 / (1 - phi)), "φ is not 0.8, or the variance is not 1 / (1 − φ²)."),
        ],
        kind="probability",
        draws=N,
        se=np.sqrt((p * (1 - p) + 2 * covariances.sum()) / N),
    )


def _honest_error() -> Numbers:
    phi, n, batches = 0.9, 400_000, 400
    se, naive = 1 / ((1 - phi) * np.sqrt(n)), 1 / np.sqrt((1 - phi**2) * n)
    factor = "the factor is wrong. It is the square root of (1 + φ) / (1 − φ)."
    independent = (
        "this is about sd / √n, which holds only for independent draws. "
        "If you use batches, each must hold values that follow one another."
    )
    wrong_factors = [np.sqrt((1 + phi**2) / (1 - phi**2)), (1 + phi) / (1 - phi), naive / se]
    return Numbers(
        se,
        "It is over four times the naive error.",
        [
            *((naive * share, independent) for share in (1, 1.4)),  # batches down the columns
            *((naive * wrong, factor) for wrong in wrong_factors),
            (se * np.sqrt(batches / n), "you divided by √n. Divide by the root of 400 batches."),
            (se * np.sqrt(batches), "this is the sd of the batch means. Divide it by √400."),
            (se / np.sqrt(batches), M_FOR_ROOT_M),
            (se * batches / np.sqrt(n), "the number of batches and their length changed places."),
            (se * np.sqrt(1 - phi**2), "the sd is one shock's. The formula wants the chain's."),
        ],
        kind="error",
        draws=n,
        se=se / np.sqrt(2 * batches),  # of batch means, the least precise of the three methods
    )


def _uniform(normal: float) -> float:
    return math.erfc(-normal / math.sqrt(2)) / 2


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

    def same(shock: float, x: float, phi: float, _: float) -> float:
        return phi * x + shock

    def rule(runs: Floats, n: int, phi: float, start: float) -> str:
        if (runs % 1).any():
            return ""
        return (
            "Every value is a whole number. An array that is made from a whole start, as by "
            "np.full(n, start), cuts off what is put into it. Use np.zeros(n)."
        )

    return Function(
        run,
        [(10, 0.5, 10), (12, -0.8, 0), (4, 0, -2.5)],
        "The rule is the whole chain: the rest is a loop.",
        [
            (lambda n, phi, start, rng: run(n + 1, phi, start, rng), ONE_TOO_LONG),
            (lambda n, phi, start, rng: run(n + 1, phi, start, rng)[1:], NO_START),
            (lambda n, phi, start, rng: run(n, phi, 0, rng), "it ignores start."),
            (lambda n, phi, start, rng: run(n, phi, start, rng)[-1], ONLY_THE_END),
            (lambda n, phi, start, rng: run(n + 1, phi, 0, rng)[1:], "it overwrites the start."),
            (
                lambda n, phi, start, rng: with_step(partial(same, rng.normal()))(
                    n, phi, start, rng
                ),
                DRAWN_ONCE,
            ),
            (with_step(lambda x, phi, e: phi * x + e + 1), "rng.normal(1) set the mean to 1."),
            (
                with_step(lambda x, phi, e: phi * x + phi * x + e),
                "φ times the old value is added twice.",
            ),
            (with_step(lambda x, phi, e: phi * (x + e)), "φ multiplies the shock too."),
            (
                with_step(lambda x, phi, e: x + phi * e),
                "it multiplies the shock by φ, and not the old value.",
            ),
            (with_step(lambda x, phi, e: phi * x + _uniform(e)), "the shock is not a normal draw."),
            (with_step(lambda x, phi, e: phi * x + np.sign(e)), "the shock is not a normal draw."),
            (
                with_step(lambda x, phi, e: phi * x + e / np.sqrt(1 - phi**2)),
                "the shock is too large. It has sd 1.",
            ),
        ],
        {
            "first value": lambda x: x[0],
            "second value": lambda x: x[1],
            "mean size of the values": lambda x: np.abs(x).mean(),
            "mean size of a change": lambda x: np.abs(np.diff(x)).mean(),
        },
        exact=lambda n, phi, start: {"second value": phi * start},
        rule=rule,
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
