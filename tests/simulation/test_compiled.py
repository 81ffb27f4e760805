import math

import mpmath
import numpy
import pytest
from sympy import Abs, E, Function, Integral, Max, Piecewise, Rational, atan, cos, exp, log, pi, sqrt, symbols

from verify.simulation.compiled import Unreliable, compiled
from verify.simulation.paths import evaluate

x, y, e, s = symbols("x y e s", real=True)


@pytest.mark.parametrize("module", [math, numpy, mpmath])
@pytest.mark.parametrize(
    "expression",
    [
        E * e + pi / x**3 - sqrt(2) * atan(e),
        (1 + exp(-x)) ** -2 * log(1 + exp(-x)) + x ** Rational(1, 3) + x**e,
        Abs(e - 3) + Max(x, e),
        Piecewise((sqrt(e), e > 0), (x, True)),
    ],
)
def test_values_agree_with_sympy(expression, module):
    expected = expression.subs({x: Rational(3, 2), e: Rational(-1, 4)})
    with numpy.errstate(all="ignore"):
        assert float(compiled((x, e), expression, module)(1.5, -0.25)) == pytest.approx(float(expected), rel=1e-14)


def test_constants_keep_their_digits_in_mpmath():
    function = compiled(((x, y),), (x / 3 + sqrt(2), y), mpmath)
    with mpmath.workdps(100):
        assert abs(function([1, 0])[0] - mpmath.mpf(1) / 3 - mpmath.sqrt(2)) < 1e-99


def test_what_has_no_value_is_unreliable():
    for expression in (Function("g")(x), y):
        with pytest.raises(Unreliable, match=r"no .*value"):
            compiled((x,), expression)


def test_integrals_keep_their_digits_on_both_sides_of_the_lower_limit():
    highs = numpy.array([-40, -1e-9, 0, 1e-9, 0.3, 25])
    assert evaluate(Integral(cos(9 * s), (s, 0, x)), {x: highs}) == pytest.approx(numpy.sin(9 * highs) / 9, rel=1e-9)
    assert evaluate(Integral(x * s, (s, 1, x)), {x: highs}) == pytest.approx(highs * (highs**2 - 1) / 2)
    with pytest.raises(Unreliable, match="quadrature"):
        evaluate(Integral(1 / (s - 1) ** 2, (s, 0, x)), {x: highs})
