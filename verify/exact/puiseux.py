"""Puiseux expansions of the roots of a polynomial whose coefficients depend on ε."""

from flint import fmpq

from verify.exact.algebraic import Algebraic, Inconclusive
from verify.exact.charpoly import EpsPolynomial
from verify.exact.newton import newton_polygon

# Nonzero terms (power of ε, coefficient), powers ascending. An identically zero root has none.
Expansion = tuple[tuple[fmpq, Algebraic], ...]


def expansions(polynomial: EpsPolynomial, terms: int = 1) -> list[Expansion]:
    """The first ``terms`` nonzero terms of every root, with multiplicity. A root with fewer is exactly their sum."""
    if terms > 1:
        raise Inconclusive("only leading terms are computed")
    polygon = newton_polygon(polynomial)
    leading: list[Expansion] = [
        ((edge.order, root),) for edge in polygon.edges for root in Algebraic.roots(edge.polynomial)
    ]
    return leading + [()] * polygon.zero_roots
