"""Hypothesis strategies, for property-based tests of your own."""

from verify.sampling.games import games, strata

__all__ = ["games", "strata"]
