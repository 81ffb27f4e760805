"""The Newton polygon: its slopes are the roots' orders, and its edges give their leading coefficients."""

from dataclasses import dataclass
from itertools import pairwise

from flint import fmpq, fmpq_poly

from verify.exact.charpoly import EpsPolynomial


@dataclass(frozen=True)
class Edge:
    """The roots of order ε^order, whose leading coefficients are the roots of the monic ``polynomial``."""

    order: fmpq
    polynomial: fmpq_poly


@dataclass(frozen=True)
class NewtonPolygon:
    """``points`` are (power of λ, order in ε of its coefficient); ``vertices`` is their lower hull."""

    points: tuple[tuple[int, fmpq], ...]
    vertices: tuple[tuple[int, fmpq], ...]
    edges: tuple[Edge, ...]

    @property
    def zero_roots(self) -> int:
        """How many roots are 0 for every ε."""
        return self.vertices[0][0]


def newton_polygon(polynomial: EpsPolynomial) -> NewtonPolygon:
    """The polygon, with the edges in ascending order: the largest roots first."""
    lowest = {
        k: next((fmpq(power, polynomial.ramification), c) for power, c in enumerate(coefficient.coeffs()) if c)
        for k, coefficient in enumerate(polynomial.coefficients)
        if coefficient
    }
    points = tuple((k, order) for k, (order, _) in lowest.items())
    hull: list[tuple[int, fmpq]] = []
    for k, order in points:
        while len(hull) > 1 and (hull[-1][1] - hull[-2][1]) * (k - hull[-2][0]) >= (order - hull[-2][1]) * (
            hull[-1][0] - hull[-2][0]
        ):
            hull.pop()
        hull.append((k, order))
    edges = []
    for (left, top), (right, bottom) in pairwise(hull):
        order = (top - bottom) / (right - left)
        on_edge = [
            lowest[k][1] if k in lowest and lowest[k][0] == top - order * (k - left) else 0
            for k in range(left, right + 1)
        ]
        edges.append(Edge(order, fmpq_poly(on_edge) / on_edge[-1]))
    return NewtonPolygon(points, tuple(hull), tuple(reversed(edges)))
