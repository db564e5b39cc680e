"""Answers for the two extra notebooks."""

from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.random import Generator

from mclib._typing import Floats
from mclib.exercises.functions import Function
from mclib.exercises.judge import Between, Exercise, Numbers
from mclib.exercises.lesson33 import (
    NO_START,
    ONE_TOO_LONG,
    ONLY_THE_END,
    PATH_MEASURES,
    chances,
    jumps,
    shares_of,
    strays,
)
from mclib.markov import MarkovChain

_OTHER_START = "this is for another start. Check which state your entry belongs to."
_FAIR = "this is for a fair game."


def _gambler(p: float, goal: int = 6) -> MarkovChain:
    Q = p * np.eye(goal + 1, k=1) + (1 - p) * np.eye(goal + 1, k=-1)
    Q[[0, goal]] = np.eye(goal + 1)[[0, goal]]
    return MarkovChain(Q, range(goal + 1))


def _gamblers_chance() -> Numbers:
    gambler = _gambler(0.45)
    p = gambler.hitting_probability(6)
    from_1 = "this stops at 5 coins. Give states=range(7), or the states are named 1 to 7."
    unfinished = "this is after too few bets: many games are not over yet. Go higher."
    return chances(
        p[3],
        "A small disadvantage on each bet becomes a large one over a whole game.",
        [
            *((p[start], _OTHER_START) for start in (2, 4)),
            (0.5, _FAIR),
            (_gambler(0.55).hitting_probability(6)[3], "winning and losing have changed places."),
            *((p, from_1) for p in _gambler(0.45, goal=5).hitting_probability(5)[2:4]),
            *((gambler.power(h)[3, 6], unfinished) for h in (3, 5, 6, 10, 15, 20, 25, 30)),
        ],
    )


def _fit_a_diary() -> Numbers:
    diary = "DDWDDDWWWDDDDWDDDDDWW"
    counts = np.asarray(MarkovChain.fit(diary).counts)
    days = np.array([[diary.count("D")], [diary.count("W")]])
    return chances(
        counts / counts.sum(axis=1, keepdims=True),
        "Each row is the counts out of one state, over their total.",
        [
            (counts, "these are the counts. Divide each row by its total."),
            (
                counts / counts.sum(),
                "you divided by all the steps. Divide each row by its own total.",
            ),
            (counts / counts.sum(axis=0), "you divided by the totals of columns, and not of rows."),
            (counts.T / counts.T.sum(axis=1, keepdims=True), "this counts the steps backwards."),
            (counts / counts.sum(axis=1), "the totals went across. Sum with keepdims=True."),
            (counts / days, "the last day is in a total, though it has no next day."),
        ],
        labels=("dry", "wet"),
    )


def _length_of_a_game() -> Numbers:
    steps = _gambler(0.3).hitting_time([0, 6])
    return Numbers(
        steps[2],
        "The game ends at either side, so the target is both states.",
        [
            *((steps[start], _OTHER_START) for start in (1, 3)),
            (steps[4], "the chance of winning is not 0.3, or the start is not 2."),
            (np.inf, "the target is one end, which may never come. Give both ends."),
            (steps[2] + 1, "this counts the states. Count the bets, which is one fewer."),
            (_gambler(0.5).hitting_time([0, 6])[2], _FAIR),
            (2 / (0.7 - 0.3), "this is for a game with no upper limit. This one also stops at 6."),
        ],
        slack=0.03,
    )


def _chance_of_moving() -> Numbers:
    accept = 3 / 4
    return chances(
        accept / 2,
        "The chance of proposing the move, times the chance of accepting it.",
        [
            (accept, "this is the chance of accepting. The move must be proposed first."),
            (1 / 2, "this is the chance of proposing. A move to a lower weight may be refused."),
            (1 / accept / 2, "the ratio is upside down. It is the new weight over the current."),
            (3 / 7 / 2, "the new weight is over the sum. Divide by the current weight."),
            ((1 - accept) / 2, "this is the chance that the move is proposed and refused."),
        ],
    )


def _metropolis_on_a_ring() -> Function:
    def run(
        chance: Callable[[float], float], weights: Floats, n: int, rng: Generator, down: int = -1
    ) -> list[int]:
        path = [0]
        for coin, u in rng.random((n - 1, 2)).tolist():
            there = (path[-1] + (1 if coin < 0.5 else down)) % len(weights)
            path.append(there if u < chance(weights[there] / weights[path[-1]]) else path[-1])
        return path

    def bent_ring(weights: Floats, n: int, rng: Generator) -> list[int]:
        return run(lambda ratio: ratio, weights, n, rng)

    def one_draw(weights: Floats, n: int, rng: Generator) -> list[int]:
        path = [0]
        for u in rng.random(n - 1):
            there = (path[-1] + (1 if u < 0.5 else -1)) % len(weights)
            path.append(there if u < weights[there] / weights[path[-1]] else path[-1])
        return path

    def only_moves(weights: Floats, n: int, rng: Generator) -> Floats:
        path = np.array(bent_ring(weights, n, rng))
        return np.asarray(path[np.diff(path, prepend=-1) != 0])

    def until_n_moves(weights: Floats, n: int, rng: Generator) -> Floats:
        return only_moves(weights, 10 * n, rng)[:n]

    again = "it records only moves. After a refusal, record the current state again."
    return Function(
        bent_ring,
        [(np.array([1, 2, 4, 3, 2]), 16), (np.array([6.0, 1, 3]), 10), (np.ones(4), 3)],
        "That is the whole of Metropolis: propose, compare, and record either way.",
        [
            (lambda weights, n, rng: bent_ring(weights, n + 1, rng), ONE_TOO_LONG),
            (lambda weights, n, rng: bent_ring(weights, n + 1, rng)[1:], NO_START),
            (one_draw, "one uniform both proposes and accepts. Draw one for each."),
            (only_moves, again),
            (lambda weights, n, rng: only_moves(weights, n + 1, rng), again),
            (lambda weights, n, rng: only_moves(weights, n, rng)[1:], again),
            (lambda weights, n, rng: bent_ring(weights, n, rng)[-1], ONLY_THE_END),
            (
                lambda weights, n, rng: bent_ring(np.roll(weights, 1), n, rng),
                "it takes 1 from the state to find its weight.",
            ),
            (until_n_moves, again),
            (
                partial(run, lambda ratio: 1 / ratio),
                "the ratio is upside down. It is the new weight over the current.",
            ),
            (partial(run, lambda ratio: ratio, down=1), "it never proposes a step down."),
            (partial(run, lambda ratio: 1), "it accepts every move."),
            (partial(run, lambda ratio: ratio >= 1), "it never goes to a lower weight."),
            (
                partial(run, lambda ratio: 1 - ratio),
                "it accepts when the uniform is above the ratio.",
            ),
        ],
        lambda weights, n: (
            PATH_MEASURES | {"share of each state": partial(shares_of, states=range(len(weights)))}
        ),
        rule=lambda paths, weights, n: (
            strays(paths, range(len(weights)), "The path has")
            or jumps(paths, [1, len(weights) - 1])
        ),
    )


def _tune_a_proposal() -> Between:
    # On a normal target, the acceptance rate is (2 / π) arctan(2 sd / width).
    narrowest, widest = (2 * 20 / np.tan(rate * np.pi / 2) for rate in (0.52, 0.28))
    return Between(
        narrowest,
        widest,
        "The effective sample size is highest near 2.5 times the target's sd.",
        "At that width over half of the proposals are accepted. Jump further.",
        "At that width under 30% of the proposals are accepted. Jump less far.",
    )


EXERCISES: dict[str, Callable[[], Exercise]] = {
    "own.1": _gamblers_chance,
    "own.2": _fit_a_diary,
    "own.3": _length_of_a_game,
    "mcmc.1": _chance_of_moving,
    "mcmc.2": _metropolis_on_a_ring,
    "mcmc.3": _tune_a_proposal,
}
