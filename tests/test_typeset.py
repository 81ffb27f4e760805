import random

import sympy
from sympy import Dummy, Eq, Float, MatAdd, MatMul, Matrix, MatrixSymbol, Rational, Symbol

from verify import eps
from verify.games import I1, A
from verify.typeset import math


def test_unnamed_dummies_print_the_same_in_every_process():
    first, second = (math(Eq(Dummy(), 2)) for _ in range(2))
    assert first == second
    assert first.latex == r"\xi_{1} = 2"


def test_a_difference_of_matrices_has_one_sign():
    assert "+ -" not in math(I1 - eps * (A + A**2)).latex


def test_a_dummy_is_named_by_its_own_line_even_if_it_was_printed_before():
    first, second = Dummy(), Dummy()
    assert math(second**2).text == "xi_1**2"
    assert math(first, second**2, between=",").text == "xi_1, xi_2**2"


def test_a_float_prints_the_same_whatever_was_printed_before():
    x = Symbol("x")
    before = math(Float(0.625) * x).text
    math(Float(0.625))
    assert math(Float(0.625) * x**2).text == f"{before}**2"


def test_a_negative_symbolic_exponent_keeps_its_sign():
    k, c = sympy.symbols("k c", positive=True)
    assert math(-2 * k**-c).latex == "- 2 k^{- c}"


def test_the_text_of_a_matrix_expression_has_its_value():
    rng = random.Random(0)
    a, b = sympy.symbols("a b")
    X, Y = MatrixSymbol("X", 2, 2), MatrixSymbol("Y", 2, 2)
    values = {a: Rational(2, 7), b: Rational(-5, 3), X: Matrix([[1, 2], [3, 5]]), Y: Matrix([[0, 7], [-1, 4]])}
    names = {str(name): value for name, value in values.items()} | {"I": sympy.eye(2)}
    scalars = [-1, 2, Rational(-2, 3), a, -a, -a * b, a - b, -a - b, 1 / a, -b / a, -1 / (a + b), a**2, -a * (a + b)]

    def draw(depth):
        if not depth:
            return rng.choice([X, Y, X.T, Y.I])
        left, right, scalar = draw(depth - 1), draw(rng.randrange(depth)), sympy.S(rng.choice(scalars))
        as_written = [MatAdd(left, right), MatMul(scalar, left, right), MatMul(left, scalar)]
        return rng.choice([left + scalar * right, left * right, -left, *as_written])

    for expression in (draw(3) for _ in range(60)):
        read = sympy.parse_expr(math(expression).text, names)
        assert read == expression.subs(values).doit().as_explicit(), math(expression).text
