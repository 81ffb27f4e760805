"""The range that a symbol's SymPy assumptions give it."""

import sympy

from verify.evidence import Math
from verify.typeset import math


def domain(symbol: sympy.Symbol) -> Math:
    """A symbol with the range that its SymPy assumptions give it."""
    parts = [math(symbol), Math("∈ ℤ", r"\in \mathbb{Z}") if symbol.is_integer else Math("∈ ℝ", r"\in \mathbb{R}")]
    signs = {"positive": ">0", "negative": "<0", "nonnegative": "≥0", "nonpositive": "≤0", "nonzero": "≠0"}
    bound = next((bound for fact, bound in signs.items() if getattr(symbol, f"is_{fact}")), None)
    if bound:
        parts[1] = Math(f"{parts[1].text}{bound}", f"{parts[1].latex}_{{{bound}}}")
    return math(*parts)
