"""The checks pass honest work with any seed, and name each usual mistake."""

from decimal import Decimal
from fractions import Fraction
from types import SimpleNamespace

import numpy as np
import pytest
from scipy import stats

import mclib
from mclib import check
from mclib.exercises import EXERCISES
from tests.course import NOTEBOOKS, solutions

SOLUTIONS = {name: code for notebook in NOTEBOOKS for name, code in solutions(notebook).items()}
SIMULATED = [name for name, code in SOLUTIONS.items() if "default_rng(1)" in code]
PRINTER = np.array([[0.8, 0.15, 0.05], [0.3, 0.5, 0.2], [0.1, 0, 0.9]])


def solve(name, rng=None, change=("", "")):
    """Run a worked solution, perhaps with another generator or a slip, and return its answer."""
    assert change[0] in SOLUTIONS[name]
    code = SOLUTIONS[name].replace(*change).replace("np.random.default_rng(1)", "rng")
    names = {"np": np, "mclib": mclib, "printer": PRINTER, "rng": rng or np.random.default_rng(1)}
    exec(code.rpartition("mclib.check")[0], names)
    return names["answer"]


def r_stream(seed):
    """R's stream, with the Poisson sampler that it lacks made from its uniforms."""
    rng = mclib.r_rng(seed)
    return SimpleNamespace(
        gamma=rng.gamma, poisson=lambda rate: stats.poisson.ppf(rng.random(len(rate)), rate)
    )


def test_each_exercise_is_in_a_notebook_and_each_lesson_has_three_to_five():
    assert SOLUTIONS.keys() == EXERCISES.keys()
    assert all(3 <= len(solutions(path)) <= 5 for path in NOTEBOOKS if path.name.startswith("3"))


@pytest.mark.parametrize("name", SIMULATED)
def test_a_right_simulation_fails_less_than_once_in_a_thousand(name):
    """No failure in any run, and so wide a margin that one in 1,000 is out of reach.

    Over all the exercises that is 3,900 runs, which alone bounds the pooled rate below 0.001.
    """
    exercise = EXERCISES[name]()
    from_r = r_stream if "poisson" in SOLUTIONS[name] else mclib.r_rng
    streams = [*map(np.random.default_rng, range(290)), *map(from_r, range(10))]
    answers = np.array([solve(name, rng) for rng in streams])
    assert all(exercise.judge(answer) for answer in answers)
    # A normal value strays 3.3 sd from its mean once in 1,000 tries.
    assert all(exercise.judge(answers.mean() + z * answers.std()) for z in (-3.5, 3.5))


@pytest.mark.parametrize("name", EXERCISES)
def test_each_listed_mistake_fails_with_its_own_reason(name):
    exercise = EXERCISES[name]()
    for mistake in getattr(exercise, "mistakes", []):
        three_digits = np.vectorize(lambda x: float(f"{x:.3g}"))(mistake.value)
        assert exercise.judge(mistake.value).message == mistake.reason
        assert exercise.judge(three_digits).message == mistake.reason
        for z in -3.3, 3.3:
            assert not exercise.judge(np.add(mistake.value, z * mistake.se))
    for letter, (holds, reason) in getattr(exercise, "options", {}).items():
        assert holds or check(name, letter).message == f"({letter}) {reason}"


@pytest.mark.parametrize(
    ("name", "right", "slip", "words"),
    [
        ("32a.2", "x) / 2", "x)", "density"),
        ("32a.2", "scale=1 / 2", "scale=2", "scale"),
        ("32a.2", "np.log(1 + x)", "np.log(1 + x.mean())", "h of the mean"),
        ("32a.3", "scale=1 / 2", "scale=2", "scale"),
        ("32a.3", "gap.mean()", "60 / np.mean(60 / gap)", "h of the mean"),
        ("32a.4", "scale=1 / 2", "scale=2", "scale"),
        ("32a.5", "gap, 0.9", "gap, 0.1", "0.1 quantile"),
        ("32b.1", "np.sqrt", "", "variance"),
        ("32b.2", "np.sqrt(7.3 / 2_500)", "np.sqrt(7.3) / 2_500", "square root of m"),
        ("32b.4", "np.sqrt(10_000)", "10_000", "square root of m"),
        ("32b.4", "swamped.std(ddof=1) / np.sqrt(10_000)", "swamped.mean()", "itself"),
        ("32c.2", "scale=1 / 0.5", "scale=0.5", "scale"),
        ("32c.3", "calls.var", "calls.std", "standard deviation"),
        ("32c.4", "(10, phi)", "(10, rng.permutation(phi))", "independent"),
        ("33b.2", "printer @ printer", "printer**2", "each entry"),
        ("33b.2", "[0, 2]", "[2, 0]", "transposed"),
        ("33b.3", "printer, 3", "printer, 4", "too many"),
        ("33b.3", "printer, 3", "printer.T, 3", "transposed"),
        ("32a.3", "gap.mean()", "gap.mean", "Call it"),
        ("32a.4", "np.mean(gap > 30)", "gap > 30", "Summarise"),
        ("32a.4", "np.mean", "100 * np.mean", "percentage"),
        ("33d.4", "mclib.mean(run).se", "run.std() / np.sqrt(len(run))", "independent"),
    ],
)
def test_a_slip_in_a_worked_solution_is_recognised(name, right, slip, words):
    feedback = check(name, solve(name, change=(right, slip)))
    assert feedback.status == "not yet"
    assert words in feedback.message


@pytest.mark.parametrize(
    ("name", "answers"),
    [
        ("33d.1", [25 / 9, Fraction(25, 9), np.float32(25 / 9), Decimal("2.78"), 2.8, 2.777]),
        ("33d.1", ["25/9", " 2,78 ", [2.78], np.array([[2.778]])]),
        ("32b.3", [720_000, 7.2e5, "720,000", np.int64(720_001)]),
        ("33b.2", [0.115, 0.12, "11.5%"]),
        ("33c.2", [[0.42, 0.125, 0.46], (Fraction(5, 12), Fraction(1, 8), Fraction(11, 24))]),
        ("33c.2", np.linalg.matrix_power(PRINTER, 30)),
        ("33b.1", [{i: dict(enumerate(row)) for i, row in enumerate(PRINTER)}]),
        ("33b.1", [PRINTER, PRINTER.tolist(), mclib.MarkovChain(PRINTER)]),
        ("32a.1", ["c", "C", " (c) ", ["c"]]),
        ("33a.1", ["a, c", "CA", "a and c", ["A", "c"], {"a", "c"}]),
        ("32a.3", [mclib.Estimate(24.1, 0.12, (23.86, 24.34), 1e4), 24]),
        ("33d.4", [mclib.Estimate(0.02, 0.07, (-0.12, 0.16), 1e3)]),
    ],
)
def test_answers_are_taken_as_people_give_them(name, answers):
    assert [check(name, answer).status for answer in answers] == ["right"] * len(answers)


@pytest.mark.parametrize(
    ("name", "answer"),
    [("33d.1", 3), ("33d.1", 2.7), ("33d.1", 2.75), ("33b.2", 0.1), ("33a.1", "a"), ("x", 1)],
)
def test_near_misses_are_not_right(name, answer):
    assert check(name, answer).status == "not yet"


@pytest.mark.parametrize("name", ["32a.1", "32a.3", "33b.1"])
def test_anything_else_gets_a_message(name):
    odd = [
        object(),
        len,
        {"x": 1},
        [1, [2]],
        [],
        np.nan,
        1j,
        np.ones(10**5),
        "<b>",
        10**400,
        [..., 1],
    ]
    for answer in [*odd, stats.norm(), np.array("q"), np.array([24 + 1j])]:
        assert check(name, answer).status in ("not yet", "not tried yet")
    for blank in ..., None, "", "...", [..., ...]:
        assert check(name, blank).status == "not tried yet"
    assert "<script>" not in check("<script>", 1)._repr_html_()
