import pytest
from flint import fmpq
from sympy import Abs, Eq, I, Max, Or, Product, Rational, Sum, cos, exp, im, log, oo, pi, sin, sqrt, symbols

from verify.exact.numbers.algebraic import Algebraic, Inconclusive
from verify.exact.numbers.evaluate import Undefined, sign, truth, value

x, y = symbols("x y", real=True)
j, n = symbols("j n", integer=True)


def at(**numbers):
    return {symbol: Algebraic.of(fmpq(numbers[symbol.name])) for symbol in (x, y, n) if symbol.name in numbers}


@pytest.mark.parametrize(
    ("expression", "point", "expected"),
    [
        (sqrt(3 + 2 * sqrt(x)) - sqrt(x), at(x=2), 1),
        (sqrt(x) * sqrt(y), at(x=-2, y=-8), -4),
        (1 / (sqrt(x) + 2), at(x=4), fmpq(1, 4)),
        (Abs(x + I * y), at(x=3, y=4), 5),
        (im(x ** Rational(1, 3), evaluate=False) ** 2, at(x=-8), 3),
        (x**y, at(x=8, y=fmpq(2, 3)), 4),
        (Product(1 + 1 / j, (j, 1, n)), at(n=9), 10),
        (Sum(j, (j, 1, n)), at(n=0), 0),
    ],
)
def test_values_are_exact_and_roots_principal(expression, point, expected):
    assert value(expression, point) == Algebraic.of(expected)


def test_a_tiny_difference_keeps_its_sign():
    assert sign(sqrt(x**2 + Rational(1, 10**600)) - x, at(x=1)) == 1


@pytest.mark.parametrize(
    "condition",
    [1 / x > 0, Eq(1 / x, y / x), sqrt(x - 1) + y > sqrt(x - 1), Max(1 / x, y) > 0, Sum(1 / j, (j, n, 2)) > 0],
)
def test_a_relation_without_a_real_value_is_neither_true_nor_false(condition):
    with pytest.raises(Undefined):
        truth(condition, at(x=0, y=1, n=0))


@pytest.mark.parametrize("condition", [sin(1 / x) < 2, log(x) < 0, (1 / x + 1) ** y > 0])
def test_a_nan_ball_settles_nothing(condition):
    with pytest.raises((Undefined, Inconclusive)):
        truth(condition, at(x=0, y=0))


def test_one_true_part_settles_a_disjunction():
    assert truth(Or(x <= 0, 1 / x > 0), at(x=0))


@pytest.mark.parametrize("relation", [Eq, lambda a, b: a < b, lambda a, b: a >= b])
def test_a_ball_around_zero_is_not_read_as_false(relation):
    with pytest.raises(Inconclusive):
        truth(relation(sin(x) ** 2 + cos(x) ** 2, 1), at(x=1))


def test_balls_order_transcendental_numbers():
    assert truth(exp(pi * sqrt(x)) < 640320**3 + 744, at(x=163))


def test_infinity_equals_no_number():
    assert not truth(Eq(x, oo, evaluate=False), at(x=1))


def test_a_tie_among_many_roots_is_settled():
    assert sign(Sum(1 / (sqrt(j) + sqrt(j + 1)), (j, 1, n)) - sqrt(n + 1) + 1, at(n=7)) == 0
