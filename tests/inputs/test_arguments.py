"""The argument checks that the modules share."""

from fractions import Fraction

import numpy as np
import pytest

from mclib import r_rng
from mclib._inputs.numbers import finite_number, whole_number
from mclib._inputs.randomness import as_generator

NOT_NUMBERS = ["3", None, True, np.True_, [3], 3j, np.nan, np.inf, np.float64("-inf")]


@pytest.mark.parametrize("value", [10_000, 1e4, np.int16(10_000), np.float32(1e4), Fraction(10**4)])
def test_whole_numbers_of_any_type_become_ints(value):
    number = whole_number(value, "n")
    assert (number, type(number)) == (10_000, int)


def test_huge_integers_stay_exact():
    assert whole_number(10**400 + 1, "h") == 10**400 + 1


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("value", [2.5, Fraction(5, 2), *NOT_NUMBERS])
def test_other_values_are_not_whole_numbers(value):
    with pytest.raises(ValueError, match="n must be a whole number"):
        whole_number(value, "n")


def test_bounds_are_inclusive_and_named():
    assert [whole_number(n, "n", 1, 1000) for n in (1, 1000)] == [1, 1000]
    with pytest.raises(ValueError, match="at least 1, not 0"):
        whole_number(0, "n", 1, 1000)
    with pytest.raises(ValueError, match="at most 1,000, not 1,001"):
        whole_number(1001, "n", 1, 1000)


def test_messages_show_numpy_numbers_plainly():
    with pytest.raises(ValueError, match=r"not 2\.5\.$"):
        whole_number(np.float64(2.5), "n")


@pytest.mark.parametrize("value", NOT_NUMBERS)
def test_finite_number_refuses_everything_else(value):
    with pytest.raises(ValueError, match="phi must be a finite number"):
        finite_number(value, "phi")


@pytest.mark.parametrize("seed", [7, 7.0, np.uint8(7), np.random.SeedSequence(7)])
def test_a_seed_starts_numpys_generator(seed):
    assert as_generator(seed).random() == np.random.default_rng(7).random()


@pytest.mark.parametrize(
    "make",
    [
        lambda: [1, 2],
        lambda: (1, 2),
        lambda: np.arange(3),
        lambda: 2**200,
        lambda: np.random.PCG64(1),
        lambda: np.random.MT19937(1),
    ],
)
def test_rng_takes_what_default_rng_takes(make):
    assert as_generator(make()).random() == np.random.default_rng(make()).random()


@pytest.mark.skipif(np.lib.NumpyVersion(np.__version__) < "2.2.0", reason="new in NumPy 2.2")
def test_rng_takes_a_legacy_generator():
    assert as_generator(np.random.RandomState(1)).random() == np.random.RandomState(1).rand()


@pytest.mark.parametrize("make", [np.random.default_rng, r_rng])
def test_a_generator_is_used_as_it_is(make):
    rng = make(1)
    assert as_generator(rng) is rng


def test_no_seed_gives_fresh_randomness():
    assert as_generator(None).random() != as_generator(None).random()


@pytest.mark.parametrize(
    "rng", [-1, 1.5, np.nan, [1, -2], [0.5], "1", np.random, np.random.default_rng]
)
def test_a_wrong_rng_is_told_the_choices(rng):
    with pytest.raises(ValueError, match=r"rng must be a seed.*r_rng"):
        as_generator(rng)
