"""The rule that thins a web page's sliders."""

import math

from mclib import explore
from tools.web.stops import choose, most_frames


def kept_values(explorer, text, whole=()):
    stops = {name: slider.stops for name, slider in explorer.controls.items()}
    kept = choose(stops, explorer.values, text, whole)
    assert 0.8 < math.prod(map(len, kept.values())) / most_frames(len(stops)) <= 1
    return {name: [stops[name][i] for i in places] for name, places in kept.items()}


def test_the_opening_the_ends_and_what_the_text_names_are_kept():
    kept = kept_values(explore.ar1(), "Try $\\phi = 0.97$ or −0.33, with `n` = 70,000 (see 33d).")
    assert {-1, -0.6, -0.33, 0.97, 1} <= set(kept["phi"])
    assert {50, 1_500, 70_000, 100_000} <= set(kept["n"])
    assert 38 in kept["seed"]
    assert max(b - a for a, b in zip(kept["phi"], kept["phi"][1:], strict=False)) < 0.11


def test_a_slider_that_plays_keeps_every_stop():
    assert kept_values(explore.ring(), "", whole=["step"])["step"] == list(range(101))
