"""r_rng against real R (recorded by tools/record_r_draws.R), the lessons, and NumPy's interface."""

import copy
import inspect
import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from mclib._rstream import choice_intervals, r_rng

RECORDING = Path(__file__).parent / "r_draws.jsonl"
CASES = [json.loads(line) for line in RECORDING.read_text().splitlines()]
RING = (np.roll(np.eye(5), 1, axis=1) + np.roll(np.eye(5), -1, axis=1)) / 2
METHODS = ["random", "uniform", "normal", "exponential", "gamma", "beta", "binomial", "choice"]


def case_name(case):
    return f"{case['calls'][0]['method']}-{case['seed']}"


def numpy_arguments(call):
    arguments = dict(call["arguments"])
    if weights := arguments.pop("weights", None):
        arguments["p"] = np.divide(weights, sum(weights))
    return arguments


def assert_same_as_r(rng, draws, call):
    rtol = 1e-15 if call["method"] in ("binomial", "choice") else 1e-9
    assert_allclose(draws[:3], np.atleast_1d(call["first"]), rtol=rtol)
    checksum = np.sum(np.abs(draws) * np.arange(1.0, len(draws) + 1))
    assert_allclose(checksum, call["checksum"], rtol=max(rtol, 1e-14))
    assert rng.random() == call["then"], "the call used a different number of uniforms"


@pytest.mark.parametrize("case", CASES, ids=case_name)
def test_draws_match_r(case):
    rng = r_rng(case["seed"])
    for call in case["calls"]:
        assert_same_as_r(rng, getattr(rng, call["method"])(**numpy_arguments(call)), call)


def test_single_draws_match_r_in_any_order():
    case = max(CASES, key=lambda case: len(case["calls"]))
    assert {call["method"] for call in case["calls"]} == set(METHODS)
    rng = r_rng(case["seed"])
    for call in case["calls"]:
        arguments = numpy_arguments(call)
        size = arguments.pop("size")
        draws = [getattr(rng, call["method"])(**arguments) for _ in range(size)]
        assert_same_as_r(rng, draws, call)


def printed(number):
    """Seven significant digits, as R prints."""
    return float(f"{number:.7g}")


def test_lesson_32():
    rng = r_rng(32)
    assert printed(rng.gamma(shape=2, scale=3, size=100).mean()) == 5.514068

    theta = rng.gamma(shape=2, scale=3, size=1e4)
    assert printed(theta.mean()) == 6.023273
    assert printed(theta.var(ddof=1)) == 18.04318
    assert printed(np.mean(theta < 5)) == 0.497
    assert printed(np.quantile(theta, 0.9)) == 11.74338
    assert printed(2 * theta.std(ddof=1) / 100) == 0.08495454
    assert printed(2 * np.std(theta < 5, ddof=1) / 100) == 0.01000032

    assert printed(np.mean([rng.binomial(10, rng.beta(2, 2)) for _ in range(100_000)])) == 4.99831
    assert printed(rng.binomial(10, rng.beta(2, 2, size=100_000)).mean()) == 5.00008


def test_lesson_33_walk_and_visits():
    rng = r_rng(34)
    x = 0.0
    for _ in range(99):
        x = rng.normal(x, 1)
    assert printed(x) == -1.452588

    uniforms = copy.deepcopy(rng).random(4999)
    intervals = [choice_intervals(row) for row in RING]
    by_choice, by_intervals = [0], [0]
    for u in uniforms:
        by_choice.append(rng.choice(5, p=RING[by_choice[-1]]))
        outcomes, upper = intervals[by_intervals[-1]]
        by_intervals.append(outcomes[np.searchsorted(upper, u)])
    assert list(np.bincount(by_choice) / 5000) == [0.1996, 0.2020, 0.1980, 0.1994, 0.2010]
    assert by_intervals == by_choice


def test_lesson_33_autoregression():
    rng = r_rng(38)
    x = [0.0]
    for _ in range(1499):
        x.append(rng.normal(-0.6 * x[-1], 1))
    assert printed(np.mean(x)) == -0.008110252
    assert printed(np.var(x, ddof=1)) == 1.370526


@pytest.mark.parametrize(
    "case", [case for case in CASES if "weights" in case["calls"][0]["arguments"]], ids=case_name
)
def test_choice_intervals_follow_rs_single_draw(case):
    *earlier, single = case["calls"]
    rng = r_rng(case["seed"])
    for call in earlier:
        rng.choice(**numpy_arguments(call))
        rng.random()
    outcomes, upper = choice_intervals(numpy_arguments(single)["p"])
    assert outcomes[np.searchsorted(upper, rng.random())] == single["first"]


@pytest.mark.parametrize("weights", [[1], [0, 3, 0, 1], [0.1] * 10 + [0], [1, 1e-30, 0]])
def test_choice_intervals_share_out_the_unit_interval(weights):
    outcomes, upper = choice_intervals(weights)
    assert sorted(outcomes) == list(np.flatnonzero(weights))
    assert_allclose(
        np.diff(upper, prepend=0), np.divide(weights, sum(weights))[outcomes], atol=1e-15
    )
    assert upper[-1] == 1


@pytest.mark.parametrize("method", METHODS)
def test_signatures_are_numpys(method):
    def described(rng):
        return [
            (p.name, p.default) for p in inspect.signature(getattr(rng, method)).parameters.values()
        ]

    try:
        expected = described(np.random.default_rng(1))
    except ValueError:
        pytest.skip("this NumPy does not publish its signatures")
    assert described(r_rng(1)) == expected


@pytest.mark.parametrize("size", [None, (), 0, 3, (2, 3), [4, 1, 3], (0, 3), np.int64(3)], ids=repr)
@pytest.mark.parametrize(
    ("method", "arguments"),
    [
        ("random", {}),
        ("uniform", {"low": 1, "high": 1}),
        ("uniform", {"high": [1, 2, 3]}),
        ("normal", {"loc": np.array(1)}),
        ("normal", {"loc": [[0], [1]], "scale": [1, 0, 2]}),
        ("exponential", {"scale": np.float32(2)}),
        ("gamma", {"shape": 0}),
        ("gamma", {"shape": []}),
        ("beta", {"a": [[1], [2]], "b": [1, 2, 3]}),
        ("binomial", {"n": np.int64(10), "p": 1}),
        ("binomial", {"n": 10, "p": [0.1, 0.5, 1]}),
        ("choice", {"a": 20, "replace": False}),
        ("choice", {"a": 2, "p": np.float32([0.1, 0.9])}),
        ("choice", {"a": ["heads", "tails"]}),
        ("choice", {"a": [None, len]}),
        ("choice", {"a": []}),
        ("choice", {"a": np.eye(3)[:2], "axis": 1}),
    ],
)
def test_results_have_numpys_type_and_shape(method, arguments, size):
    ours = getattr(r_rng(1), method)
    try:
        expected = getattr(np.random.default_rng(1), method)(**arguments, size=size)
    except ValueError:
        with pytest.raises(ValueError, match=r"does not fit|nothing to choose"):
            ours(**arguments, size=size)
        return
    result = ours(**arguments, size=size)
    assert np.shape(result) == np.shape(expected)
    assert np.asarray(result).dtype == np.asarray(expected).dtype
    assert type(result) is type(expected) or np.asarray(expected).dtype == object


@pytest.mark.parametrize("method", ["uniform", "normal", "gamma", "beta"])
def test_arrays_fill_in_c_order(method):
    firsts, seconds = [0.5, 2.0], [2.0, 3.0, 4.0]
    one = getattr(r_rng(1), method)
    expected = [[one(first, second) for second in seconds] for first in firsts]
    assert_array_equal(getattr(r_rng(1), method)(np.c_[firsts], seconds), expected)


def test_choice_of_a_sequence_gives_its_elements():
    # R: set.seed(1); sample(c("a", "b", "c", "d", "e"))
    assert "".join(r_rng(1).choice(list("abcde"), 5, replace=False)) == "adceb"


@pytest.mark.parametrize(
    ("method", "arguments", "message"),
    [
        ("random", (-1,), "size must be at least 0"),
        ("random", (2.5,), "size must be a whole number"),
        ("random", ("10",), "size must be a whole number, not '10'"),
        ("uniform", (2, 1), "high - low must be .* 0 or more"),
        ("uniform", ([0, 1], [2, 3, 4]), r"shapes \(3,\) \(2,\)"),
        ("normal", (np.nan,), "loc must be a finite number"),
        ("normal", ("0",), "loc must be a finite number, not '0'"),
        ("normal", (None,), "not None"),
        ("normal", (0, [1, -1]), "Every entry of scale .* not -1"),
        ("exponential", (np.inf,), "scale must be a finite number"),
        ("gamma", (-1,), "shape must be .* 0 or more"),
        ("gamma", ([1, 2], 1, 3), "size=3 does not fit"),
        ("beta", (1, 0), "b must be .* above 0"),
        ("binomial", (2.5, 0.5), "n must be a whole number"),
        ("binomial", (10, [0.5, 1.5]), "from 0 to 1, not 1.5"),
        ("choice", (0,), "nothing to choose from"),
        ("choice", ("abc",), "list of things"),
        ("choice", (3, 4, False), "only 3 are possible"),
        ("choice", (3, 3, False, [0.5, 0.5, 0]), "only 2 are possible"),
        ("choice", (3, 1, True, [0.5, 0.5]), "p has 2 entries, but a has 3"),
        ("choice", (2, 1, True, [1, 1]), "must sum to 1"),
        ("choice", (2, 1, True, [0, 0]), "must sum to 1, not 0"),
        ("choice", (2, 1, True, [1.5, -0.5]), "0 or more"),
        ("choice", (5, 1, True, RING), "one row of a matrix"),
        ("random", (3, np.float32), "np.random.default_rng"),
        ("random", (3, float, np.empty(3)), "np.random.default_rng"),
        ("gamma", (2, 3, (10**6, 10**6)), "10,000,000.*np.random.default_rng"),
        ("beta", (1e308, 1e308), "up to 1e307"),
        ("binomial", ([1, 10**16], 0.5), "np.random.default_rng"),
        ("choice", (10**16,), "np.random.default_rng"),
    ],
)
def test_a_refused_call_says_why_and_draws_nothing(method, arguments, message):
    rng = r_rng(1)
    with pytest.raises(ValueError, match=message):
        getattr(rng, method)(*arguments)
    assert rng.random() == r_rng(1).random()


@pytest.mark.parametrize("name", ["poisson", "integers", "standard_normal", "bit_generator"])
def test_other_methods_point_to_numpy(name):
    with pytest.raises(AttributeError, match=rf"For {name}, use np\.random\.default_rng"):
        getattr(r_rng(1), name)


@pytest.mark.parametrize("seed", [None, 1.5, "32", 2**31, -(2**31)])
def test_bad_seeds_are_refused(seed):
    with pytest.raises(ValueError, match="seed must be"):
        r_rng(seed)


def test_a_deep_copy_carries_on_independently():
    rng = r_rng(1)
    rng.normal()
    twin = copy.deepcopy(rng)
    assert_array_equal(rng.gamma(2, size=3000), twin.gamma(2, size=3000))


def test_repr_names_the_seed_and_no_address():
    assert "set.seed(32)" in repr(r_rng(32.0))
    assert "0x" not in repr(r_rng(32))


def test_importing_leaves_the_slow_parts_of_scipy_alone():
    code = "import sys, mclib._rstream; print(*{'scipy.special', 'scipy.stats'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == ""
