"""Statements on which SymPy or mpmath is wrong, or which SymPy rewrites before they arrive."""

import pytest
import sympy
from sympy import (
    Abs,
    Derivative,
    Eq,
    Gt,
    Integral,
    Limit,
    Lt,
    Piecewise,
    Rational,
    S,
    Sum,
    Symbol,
    asech,
    asin,
    cos,
    exp,
    log,
    oo,
    pi,
    sin,
    sqrt,
    symbols,
)

from verify import Equal, ForAll, InputError, Notation, O, check, o

x, y = symbols("x y", real=True)
a = Symbol("a", positive=True)
k, n = symbols("k n", integer=True, positive=True)
read = Notation(x, y, a, n)


def near_one(z):
    return exp(z) * log(1 + exp(-z))


pulse = Integral(Piecewise((1, sin(x) > Rational(99, 100)), (0, True)), (x, 2 * pi, 4 * pi))
distances = Sum(Abs(near_one(k) - S.Half), (k, 30, 31))
plus, minus = symbols("x^+ x^-", positive=True)
subscripted = Symbol("x₁", real=True)

FALSE = {
    "no value": ForAll([x], then="exp(log(x)) < exp(x)"),
    "a cancelled divisor": ForAll([x], then="x/x = 1"),
}
REFUTED = {
    "a tiny integral": Equal(Integral(1 / (x**8 + 1), (x, 100, 200)), 0),
    "a narrow step": Equal(pulse, 0),
    "evalf loses a logarithm": ForAll(
        [x], then=Gt(x**2 - 2000 * log(2 + near_one(100)) * x + 10**6, 0, evaluate=False)
    ),
    "a sum of moduli": ForAll([], then=Lt(distances, 0, evaluate=False)),
    "a derivative on the cut": Equal(Derivative(asech(x), x), -1 / (x * sqrt(1 - x**2)), given=[x < -1]),
    "a bound that vanishes again and again": Equal(a**2, O(a * sin(1 / a))),
    "a parameter that vanishes": Equal(1 / n, O(y**2 / n + 1 / n**2, (n, oo))),
    "the same as text": Equal(read("1/n"), read("O(y^2/n + 1/n^2, (n, oo))")),
    "the next term": Equal(cos(a), 1 - a**2 / 2 + a**4 / 24 + O(a**7)),
    "O is not o": Equal(sin(a), o(a)),
    "a small sine": Equal(read("sin(acos(7823207/7823209))"), 0),
    "a limit from the left": Equal(Limit(Piecewise((1, x < 0), (-1, True)), x, 0, "-"), -1),
    "a name that is no identifier": ForAll([subscripted], then=subscripted**2 > subscripted),
    "names that differ in a sign": ForAll([plus, minus], then=Eq(plus * minus, plus**2)),
}
PROVED = {
    "f = O(f)": Equal(1 / (1 + y**2 * n), O(1 / (1 + y**2 * n), (n, oo))),
    "remainders do not cancel": Equal(a**3, (a + O(a**2)) - (a + O(a**2))),
    "little o": Equal(sin(a), a + o(a**2)),
    "a hypothesis needs its roots": ForAll([x], given=["sqrt(x) sqrt(x) < 1"], then="x > -1"),
    "a square": ForAll([x], then="x^2 >= 0"),
    "LaTeX": ForAll([x, y], given=["x > 0"], then=r"\frac{2xy}{x} \le y^2 + 1"),
    "a hard limit": Equal(Limit((1 - 1 / sqrt(n + 1)) ** n * exp(sqrt(n)), n, oo), exp(-S.Half)),
    "a narrow step": Equal(pulse, pi - 2 * asin(Rational(99, 100))),
    "a symbolic order": Equal(Derivative(exp(x), (x, n)), exp(x)),
}


@pytest.mark.parametrize("name", FALSE)
def test_a_false_statement_does_not_hold(name):
    result = check(FALSE[name])
    assert result.finished and not result.verdict.holds


@pytest.mark.parametrize("name", REFUTED)
def test_a_false_statement_is_refuted(name):
    assert check(REFUTED[name]).verdict == "refuted"


@pytest.mark.parametrize("name", PROVED)
def test_a_true_statement_is_proved(name):
    assert check(PROVED[name]).verdict == "proved"


def test_the_libraries_agreement_is_only_observed():
    assert check(Equal(Sum(1 / k**2, (k, 1, oo)), pi**2 / 6)).verdict == "observed"
    assert not check(Equal(Sum(1 / k**2, (k, 1, oo)), Rational(str((pi**2 / 6).evalf(40))))).verdict.holds


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: Equal(sin(a), a + sympy.O(a**2)), "import O from verify"),
        (lambda: Equal(sin(pi), 0), "bare numbers"),
        (lambda: ForAll([], then=Eq(sin(pi), 0, evaluate=False)), "bare numbers"),
        (lambda: Equal(sympy.besselj(0, x), 1), "besselj"),
        (lambda: ForAll([x], then="x + y > 0"), "y"),
    ],
)
def test_a_statement_that_is_lost_or_unknown_is_refused(build, message):
    with pytest.raises(InputError, match=message):
        build()
