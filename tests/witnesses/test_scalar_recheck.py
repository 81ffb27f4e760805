import pytest
from sympy import Abs, Eq, Implies, Integral, Piecewise, Rational, S, Sum, Symbol, exp, log, pi, sin, sqrt, symbols

from verify.witnesses.rechecks.scalars import is_met
from verify.witnesses.scalar_recheck import confirmed_order, confirmed_script

x, s = symbols("x s", real=True)
n = Symbol("n", integer=True, positive=True)
step = Integral(Piecewise((1, 3 * s < x), (0, True)), (s, 0, 1))


@pytest.mark.parametrize(
    ("holds", "fails"),
    [
        (x >= 1, x > 1),
        (Eq(sqrt(3 + 2 * sqrt(2 * x)), 1 + sqrt(2)), sqrt(3 + 2 * sqrt(2 * x)) > 1 + sqrt(2)),
        (exp(100) * log(x + exp(-100)) > S.Half, exp(100) * log(x + exp(-100)) < S.Half),
        (Eq(step, Rational(1, 3)), Eq(step, Rational(1, 4))),
        (Eq(Sum(Abs(x - n), (n, 1, 3)), 3), Eq(Sum(Abs(x - n), (n, 1, 3)), 4)),
        (Implies(x > 2, x < 0), Implies(x > 0, x < 0)),
    ],
)
def test_only_a_conclusion_that_fails_is_confirmed(holds, fails):
    assert confirmed_script([holds], {x: S.One}, {}) is None
    assert confirmed_script([holds, fails], {x: S.One}, {})
    assert confirmed_script([fails, fails], {x: S.One}, {}) is None


def test_an_order_fails_only_along_a_sequence_that_breaks_it():
    order = {"f": x**2, "g": x * sin(1 / x), "x": x, "to": S.Zero, "n": n}
    assert confirmed_order([], {}, sequence=1 / (pi * n), **order)
    assert confirmed_order([], {}, sequence=1 / (2 * pi * n + pi / 2), **order) is None


@pytest.mark.parametrize(("last", "end", "met"), [(2, 1, True), (3, 1, False), (2, 2, False)])
def test_a_law_is_rechecked_on_its_whole_range_and_no_further(last, end, met):
    k, t = Symbol("k", integer=True), Symbol("t", real=True)
    within = ["and", [">=", k, 1], ["<=", k, last], [">=", t, 0], ["<=", t, end]]
    law = ["or", ["not", within], ["<=", k * t**2, Rational(5, 2)]]
    assert is_met(law, {}, {}, "closed form") is met
