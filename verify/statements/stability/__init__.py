"""Statements about the stability of a method: for all large τ, for all τ, or for exactly which values."""
