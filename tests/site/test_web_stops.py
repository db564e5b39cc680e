"""The rule that thins a web page's sliders."""

import numpy as np

from mclib import explore
from tools.web.stops import choose


def test_the_opening_the_ends_and_what_the_text_names_are_kept():
    text = "Try $\\phi = 0.97$ or −0.33, with `n` = 70,000 (see 33d)."
    kept = choose(explore.ar1().controls, text)
    assert {-1, -0.6, -0.33, 0.97, 1} <= set(kept["phi"])
    assert {50, 1_500, 70_000, 100_000} <= set(kept["n"])
    assert 38 in kept["seed"]
    assert np.diff(kept["phi"]).max() < 0.11


def test_a_number_is_kept_only_on_the_slider_that_it_is_about():
    kept = choose(explore.integration().controls, "At level 0.5, and with `stats.poisson(4)`.")
    assert kept["threshold"] == [0, 5, 10, 15, 20, 25, 27.75]
    assert 0.5 in kept["level"]


def test_a_slider_that_plays_keeps_every_stop():
    assert choose(explore.ring().controls, "", whole=["step"])["step"] == list(range(101))
