"""The objectives and the schedule that the observed results are run on."""

from sympy import Expr, Rational, symbols

x, y, x1, x2 = symbols("x y x1 x2", real=True)
k = symbols("k", positive=True)
example_1 = -(x**2) + 2 * x * y


def increasing(c: Expr | int) -> Expr:
    """The timescale τ_k of Alt2-EG-ITS. It is 0 at k = 0, so runs start at k = 1."""
    return k ** (Rational(1, 2) / (1 + c))
