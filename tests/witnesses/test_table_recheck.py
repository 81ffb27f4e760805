import pytest
from sympy import Function, Matrix, Rational, sqrt, symbols

from verify.witnesses.rechecks.vectors import relation_holds

u, v = symbols("u v")
dot, norm, value, grad = map(Function, ("dot", "norm", "f.value", "f.grad"))
POINTS = [Matrix([0, 0]), Matrix([1, 2]), Matrix([Rational(-1, 3), 1])]


def table(raised=0):
    """Of ‖x‖², but for the last value."""
    values = [Matrix([point.dot(point) + raised * int(point is POINTS[-1])]) for point in POINTS]
    return {"f": {"points": POINTS, "value": values, "grad": [2 * point for point in POINTS]}}


@pytest.mark.parametrize(
    ("modulus", "raised", "holds"),
    [
        (1, 0, True),
        (1, Rational(1, 10**30), False),
        (1, -Rational(1, 10**30), False),
        (1 + Rational(1, 10**30), 0, False),
        (sqrt(2) / 2, 0, True),
        (sqrt(2), 0, False),
    ],
)
def test_a_law_is_decided_at_each_pair_of_a_table(modulus, raised, holds):
    law = [[u, v], "<=", value(v) + dot(grad(v), u - v) + modulus * norm(u - v) ** 2, value(u)]
    assert relation_holds(law, {}, table(raised), 2) is holds
