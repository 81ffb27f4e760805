import pytest
from sympy import Abs, Function, I, Integral, Rational, S, exp, log, sqrt, symbols

from verify import InputError
from verify.flows import closed_form, gaussian_mean
from verify.provers.calculus.flows import derivative, is_smooth

x, y, s = symbols("x y s", real=True)


def test_a_closed_form_is_real_left_of_a_pole():
    assert closed_form(Integral(1 / s, (s, -1, x))).subs(x, -2) == log(2)


@pytest.mark.parametrize("integrand", [(s + 3) / (1 + s**2), s**3 / (2 * s + 8), 1 / (1 + exp(s)), s * exp(-(s**3))])
def test_closed_forms_agree_with_quadrature(integrand):
    integral = Integral(integrand, (s, -1, x))
    assert float(closed_form(integral).subs(x, 2)) == pytest.approx(float(integral.subs(x, 2).evalf(12)))


def test_smoothness_conditions():
    f = sqrt(x) + 1 / y + exp(x)
    points = [{x: S(a), y: S(b)} for a, b in ((1, -1), (0, 1), (-1, 1), (1, 0))]
    assert [is_smooth(f, at=point) for point in (*points, None)] == [True, False, False, False, False]
    assert is_smooth(sqrt(1 + x**2) / (1 + exp(y)))
    assert not is_smooth(Integral(1 / s, (s, 1, x)), at={x: S(-1)})
    assert not is_smooth(Abs(x), at={x: S(0)})
    assert not is_smooth(I * x)


def test_gaussian_moments():
    assert gaussian_mean(s * x**4 * y**2 + x**3 + Rational(1, 2) + x**6, x, y) == 3 * s + Rational(31, 2)
    with pytest.raises(InputError, match="polynomial"):
        gaussian_mean(exp(x), x)


def test_the_quick_derivative_agrees_with_sympy():
    u, v = symbols("u v", real=True)
    unknown = Function("f")(u, v)
    for f in (u * v**3 / (1 + u**2) ** 2, u**v * sqrt(1 + u) * exp(u * v), u * unknown**2, v + 1):
        assert (derivative(f, u) - f.diff(u)).expand() == 0


def test_an_antiderivative_that_sympy_gets_wrong_is_not_used():
    a, c = symbols("a", real=True), symbols("c", positive=True)
    unknown_sign = Integral(1 / (s**2 + a), (s, 0, x))
    assert closed_form(unknown_sign) == unknown_sign
    assert closed_form(Integral(2 * s / (s**2 + c), (s, 0, x))) == log((c + x**2) / c)
