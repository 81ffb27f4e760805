"""Floating-point evidence from mpmath and SciPy. Nothing here uses the exact kernel."""
