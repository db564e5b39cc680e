"""Helpers for the Monte Carlo and Markov chain notebooks."""
