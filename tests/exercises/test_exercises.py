"""The checks pass honest work with any seed, and refuse and name wrong methods that are run."""

import linecache
import re
from collections import Counter
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import mclib
from mclib import check, exercises
from mclib.exercises import Function, Letters, Numbers
from tests.course import NOTEBOOKS, solutions
from tests.exercises.slips import SLIPS

EXERCISES = dict(exercises.EXERCISES)  # the course's, whatever a notebook adds later
SOLUTIONS = {
    name: code
    for notebook in NOTEBOOKS
    for name, code in solutions(notebook).items()
    if name in EXERCISES
}
SIMULATED = [name for name, code in SOLUTIONS.items() if "default_rng(1)" in code]
FUNCTIONS = [name for name, code in SOLUTIONS.items() if code.startswith("def ")]
PRINTER = np.array([[0.8, 0.15, 0.05], [0.3, 0.5, 0.2], [0.1, 0, 0.9]])
CONDITIONS = ["working", "jammed", "broken"]


def run_of(Q, n, rng):
    return mclib.MarkovChain(Q, range(len(Q))).simulate(n, rng=rng)


def solve(name, seed=1, change=("", "")):
    """Run a worked solution, perhaps with another seed or a slip, and return its answer."""
    assert change[0] in SOLUTIONS.get(name, "") or not change[0], (
        f"tests/exercises/slips.py edits {change[0]!r} in the Solution of {name}. That has "
        "changed. Update or remove that row."
    )
    code = SOLUTIONS[name].replace(*change).replace("default_rng(1)", f"default_rng({seed})")
    code, _, call = code.rpartition("mclib.check")
    names = {"np": np, "mclib": mclib, "printer": PRINTER}
    file = f"<{name} {change}>"  # as a notebook's cell has, so that its lines can be quoted
    linecache.cache[file] = len(code), None, code.splitlines(keepends=True), file
    exec(compile(code, file, "exec"), names)
    return names[re.search(r", (\w+)\)", call)[1]]


def test_each_exercise_is_in_a_notebook_and_each_lesson_has_a_function_to_write():
    assert SOLUTIONS.keys() == EXERCISES.keys(), "Remove from EXERCISES what no notebook solves."
    for path in NOTEBOOKS:
        assert not re.match(r"32[a-c]_|33[a-d]_", path.name) or solutions(path).keys() & set(
            FUNCTIONS
        )


@pytest.mark.parametrize("name", SIMULATED)
def test_a_right_simulation_passes_with_any_seed_and_the_margin_is_its_own_error(name):
    exercise = EXERCISES[name]()
    answers = np.array([solve(name, seed) for seed in range(200)])
    assert all(exercise.judge(answer) for answer in answers)
    assert all(exercise.judge(answers.mean() + z * answers.std()) for z in (-3.1, 3.1))
    assert not any(exercise.judge(answers.mean() + z * answers.std()) for z in (-5, 5))


def test_the_effective_sample_size_gives_an_honest_error():
    by_mclib = ("batch_means.std(ddof=1) / np.sqrt(400)", "mclib.mean(run).se")
    assert all(check("33d.4b", solve("33d.4b", seed, by_mclib)) for seed in range(20))


@pytest.mark.parametrize("name", FUNCTIONS)
def test_a_right_function_passes_however_it_uses_the_stream(name):
    function = solve(name)
    for skipped in range(3 * ("rng" in SOLUTIONS[name])):

        def shifted(*arguments, skipped=skipped):
            arguments[-1].random(skipped)
            return function(*arguments)

        assert check(name, shifted), check(name, shifted)
    assert check(name, function)
    assert check(name, lambda *_: ...).status == "not tried yet"
    assert "its name" in check(name, 1).message


@pytest.mark.parametrize(("name", "right", "slip", "words"), SLIPS)
def test_a_wrong_method_is_refused_and_named(name, right, slip, words):
    exercise = EXERCISES[name]()
    seeds = range(1, 21) if name in SIMULATED and name != "33d.4b" else [1]
    replies = [exercise.judge(solve(name, seed, (right, slip))) for seed in seeds]
    assert {reply.status for reply in replies} == {"not yet"}
    assert np.mean([words.lower() in reply.message.lower() for reply in replies]) >= 0.9, replies[0]
    if not words:
        assert not any(reason in replies[0].message for _, reason in exercise.mistakes)


def of_kind(kind):
    return [name for name, make in EXERCISES.items() if isinstance(make(), kind)]


@pytest.mark.parametrize("name", of_kind(Numbers))
def test_no_listed_mistake_is_near_the_margin(name):
    exercise = EXERCISES[name]()
    assert exercise.mistakes
    for value, reason in exercise.mistakes:
        # A wrong simulation that strays towards the answer must still be refused.
        nearer = 0.6 * value + 0.4 * exercise.exact if exercise.draws else value
        assert not exercise.judge(nearer), reason


@pytest.mark.parametrize("name", of_kind(Function))
def test_every_listed_wrong_function_is_refused(name):
    exercise = EXERCISES[name]()
    assert exercise.mistakes
    for wrong, reason in exercise.mistakes:
        assert not exercise.judge(wrong), reason


@pytest.mark.parametrize("name", of_kind(Letters))
def test_every_wrong_letter_is_explained(name):
    wrong = {letter: why for letter, (holds, why) in EXERCISES[name]().options.items() if not holds}
    assert wrong
    for letter, why in wrong.items():
        assert check(name, letter).message == f"({letter}) {why}"


def test_a_reply_says_on_which_input_a_function_fails_and_shows_exact_values():
    reply = check("33d.5", solve("33d.5", change=("    x[0] = start\n", "")))
    assert reply.message == (
        "It never uses start. The first value is 0, but should be 10. "
        "The call was run(n=10, phi=0.5, start=10)."
    )
    assert "exact value is 2.778." in check("33d.1", 2.8).message
    assert "exact value is [0.6, 0.4]." in check("33c.1", [0.6, 0.4]).message


def test_the_widths_that_are_right_have_the_acceptance_rate_asked_for():
    rng = np.random.default_rng(1)
    here = rng.normal(0, 20, 100_000)
    for width in 10, 30, 42, 60, 75, 100, 400:
        there = here + rng.normal(0, width, len(here))
        rate = np.minimum(1, np.exp((here**2 - there**2) / 800)).mean()
        assert bool(check("mcmc.3", width)) == (0.3 <= rate <= 0.5)
    assert ["further" in check("mcmc.3", width).message for width in (10, 400)] == [True, False]


@pytest.mark.parametrize("name", ["32a.4", "x"])
def test_an_unknown_name_is_told_how_to_get_a_newer_notebook(name):
    assert check(name, 1).status == "not marked"
    assert "python -m mclib" in check(name, 1).message


def test_an_instructors_exercise_gets_the_same_feedback(monkeypatch):
    monkeypatch.setattr(exercises, "EXERCISES", dict(exercises.EXERCISES))
    exercises.add("Quiz.1", Numbers(0.3, "Good.", kind="probability", draws=1_000))
    exercises.add("quiz.2", Function(lambda x: 2 * x, [(1,), (5,)], "Good."))
    assert check("quiz.1", 0.31)
    assert "opposite" in check("quiz.1", 0.69).message
    assert (
        "is 6, but should be 10. The call was <lambda>(x=5)"
        in check("quiz.2", lambda x: x + 1).message
    )
    with pytest.raises(ValueError, match="course's own"):
        exercises.add("32a.1", Numbers(1, ""))


def test_an_instructors_answer_may_be_simulated_shares_or_a_matrix_that_is_not_square():
    shares = Numbers([0.2, 0.8], "", kind="probability", draws=1_000)
    assert shares.judge([0.21, 0.79])
    assert "reverse order" in shares.judge([0.79, 0.21]).message
    assert "Row 2" in Numbers([[1, 2, 3], [4, 5, 6]], "").judge([[1, 2, 3], [4, 5, 7]]).message


@pytest.mark.parametrize(
    ("name", "answers"),
    [
        ("33d.1", [25 / 9, Fraction(25, 9), np.float32(25 / 9), Decimal("2.78"), 2.8, 2.777]),
        ("33d.1", ["25/9", " 2,78 ", [2.78], np.array([[2.778]])]),
        ("32b.3", [720_000, 7.2e5, "720,000", (720, 000), np.int64(720_001)]),
        ("33b.2", [0.115, "11.5%", (0, 115)]),
        ("33c.1", ["0.6, 0.4", "[0.6,0.4]", "0,6; 0,4", "3/5 2/5", {2: 0.4, 1: 0.6}]),
        ("32b.3", ["720 000", "720000 draws"]),
        ("32b.5", ["0.140 to 0.172"]),
        ("33b.3", [[0.53, 0.21, 0.26], [0.53, 0.2, 0.26]]),
        ("32b.6", [lambda x: {"se": round(stats.sem(x), 3), "mean": round(x.mean(), 3)}]),
        ("32a.7", [lambda h, a, b, m, rng: h(rng.gamma(a, 1 / b, (m, 1))).mean(axis=0)]),
        ("32b.6", [lambda x: {"mean": x.mean(), "error": stats.sem(x)}]),
        ("32b.6", [lambda x: [float(f"{part:.3g}") for part in (x.mean(), stats.sem(x))]]),
        ("33c.5", [lambda Q, n, rng: pd.Series(run_of(Q, n, rng)).value_counts(normalize=True)]),
        ("33c.5", [lambda Q, n, rng: {s: k / n for s, k in Counter(run_of(Q, n, rng)).items()}]),
        ("32b.1", [{"sd": 0.2, "mean": 8}, (8, 0.2)]),
        ("32b.5", [mclib.probability(np.arange(2000) < 312, independent=True), [0.1401, 0.1719]]),
        (
            "33c.2",
            [
                kind({"Broken": 11 / 24, "working": 5 / 12, "J": 1 / 8})
                for kind in (dict, pd.Series)
            ],
        ),
        (
            "33b.1",
            [
                table := pd.DataFrame(PRINTER, CONDITIONS, CONDITIONS).iloc[::-1],
                mclib.MarkovChain(table),
            ],
        ),
        ("own.2", [mclib.MarkovChain.fit("DDWDDDWWWDDDDWDDDDDWW", states="WD")]),
        ("33c.2", [[0.42, 0.125, 0.46], (Fraction(5, 12), Fraction(1, 8), Fraction(11, 24))]),
        ("33c.2", np.linalg.matrix_power(PRINTER, 30)),
        ("33b.1", [{i: dict(enumerate(row)) for i, row in enumerate(PRINTER)}]),
        ("33b.1", [PRINTER, PRINTER.tolist(), mclib.MarkovChain(PRINTER)]),
        ("32a.1", ["c", "C", " (c) ", ["c"]]),
        ("33a.1", ["a, c", "CA", "a and c", ["A", "c"], {"a", "c"}]),
        ("32a.3", [mclib.Estimate(24.1, 0.12, (23.86, 24.34), 1e4), 24]),
        ("33d.4b", [mclib.Estimate(0.02, 0.016, (-0.012, 0.052), 2e4)]),
    ],
)
def test_answers_are_taken_as_people_give_them(name, answers):
    assert [check(name, answer).status for answer in answers] == ["right"] * len(answers)


@pytest.mark.parametrize(
    ("name", "answer"),
    [
        ("33d.1", 3),
        ("33d.1", 2.7),
        ("33d.1", 2.75),
        ("33b.2", 0.12),
        ("33c.2", {"broken": 5 / 12, "jammed": 1 / 8, "working": 11 / 24}),
        ("33a.1", "a"),
    ],
)
def test_near_misses_are_not_right(name, answer):
    assert check(name, answer).status == "not yet"


@pytest.mark.parametrize("name", ["32a.1", "32a.3", "32b.1", "33b.1", "33b.4", "mcmc.3"])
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


def test_another_generator_gets_the_same_refusal_every_time():
    function = solve("33b.4", change=("rng.choice", "np.random.choice"))
    (message,) = {check("33b.4", function).message for _ in range(30)}
    assert "not from np.random" in message


def test_a_leftover_print_shows_a_few_lines(capsys):
    assert check("33b.4", solve("33b.4", change=("    return", "    print(state)\n    return")))
    assert capsys.readouterr().out == "1\n1\n1\n(The rest is not shown.)\n"


def test_an_interrupt_says_where_the_loop_was():
    endless = ("    return path", "    while True: raise KeyboardInterrupt")
    reply = check("33a.4", solve("33a.4", change=endless))
    assert "`while True: raise KeyboardInterrupt`. Does the loop there ever end?" in reply.message


def test_a_large_input_is_described_and_the_cause_comes_first():
    Q = np.roll(np.eye(6), 1, axis=1) * 0.8 + np.eye(6) * (1 - 0.8)
    square = Function(lambda Q: Q @ Q, [(Q,)], "", [(lambda Q: Q**2, "it squares each entry.")])
    assert square.judge(lambda Q: Q * Q).message == (
        "It looks as if it squares each entry. The result at index [0, 1] is 0.64, but should be "
        "0.32. The call was <lambda>(Q=<a 6 by 6 matrix>)."
    )


def test_a_likeness_is_never_called_a_fact():
    for name in of_kind(Numbers) + of_kind(Function):
        assert all(reason[0].islower() for _, reason in EXERCISES[name]().mistakes), name


def test_one_rate_for_all_the_counts_is_named_whatever_number_it_gives():
    replies = [
        check("32c.2", solve("32c.2", k, ("size=10_000))", "), 10_000)"))) for k in range(20)
    ]
    refusals = [reply.message for reply in replies if not reply]  # luck can give the right number
    assert len(refusals) > 15
    assert all("one rate was drawn for all the counts" in message for message in refusals)


def test_rounding_never_excuses_a_wrong_count_or_a_wrong_tiny_chance():
    assert not Function(lambda n: n + 1, [(1000,)], "").judge(lambda n: n)
    assert not Function(lambda n: 0.5**n, [(30,)], "").judge(lambda n: 0.5 ** (n + 1))


def test_an_answer_that_is_not_finite_is_called_that():
    assert check("33d.1", np.nan).message.startswith("That holds NaN or infinity.")
