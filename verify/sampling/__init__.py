"""Hypothesis strategies and the seeded search for a small counterexample."""
