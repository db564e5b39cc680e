"""Helpers for the Monte Carlo and Markov chain notebooks."""

from importlib import import_module
from typing import TYPE_CHECKING

from mclib._rstream import r_rng
from mclib.diagnostics import autocorrelation, covers, total_variation
from mclib.estimates import Estimate, mean, probability, quantile, variance
from mclib.markov import MarkovChain
from mclib.processes import ar1

__all__ = [
    "Estimate",
    "MarkovChain",
    "ar1",
    "autocorrelation",
    "check",
    "covers",
    "explore",
    "mean",
    "plot",
    "probability",
    "quantile",
    "r_rng",
    "total_variation",
    "variance",
]

if TYPE_CHECKING:
    from mclib import explore, plot
    from mclib.exercises import check
else:

    def __getattr__(name: str) -> object:
        # These load matplotlib, ipywidgets and scipy.stats, so they wait until they are used.
        if name in ("explore", "plot"):
            return import_module(f"mclib.{name}")
        if name == "check":
            return import_module("mclib.exercises").check
        raise AttributeError(f"module 'mclib' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__
