"""Finite Markov chains. Start reading at `chain`; the other modules each do one job for it."""

from mclib.chains.chain import MarkovChain

__all__ = ["MarkovChain"]
