import math
from dataclasses import replace

import mpmath
import numpy
import pytest
import sympy
from sympy import Integral, S, exp, symbols

from verify.simulation.blow_up import blow_up
from verify.simulation.compiled import Unreliable
from verify.simulation.flows import integrate

x, y, z, s = symbols("x y z s", real=True)


@pytest.fixture(scope="module")
def circle():
    return integrate({x: -y, y: x}, {x: 1, y: 0}, 10)


def test_the_slack_covers_the_true_error(circle):
    assert (abs(circle.values(x) - numpy.cos(circle.times)) <= circle.slack(x)).all()
    assert circle.slack(x).max() < 1e-7


def test_quadrature(circle):
    seen = circle.values(Integral(exp(-(s**2)), (s, 0, x)))
    assert seen[-1] == pytest.approx(math.sqrt(math.pi) / 2 * math.erf(math.cos(10)), abs=1e-9)


def test_a_circle_has_a_period_and_a_spiral_has_none(circle):
    assert circle.period() == pytest.approx(2 * math.pi)
    assert integrate({x: -y - x / 10**4, y: x}, {x: 1, y: 0}, 10).period() is None


def test_mpmath_catches_a_solver_that_follows_another_field(circle):
    digits = mpmath.mp.dps
    reached, difference = circle.cross_check(3)
    assert reached > 0.5
    assert difference < 1e-9
    with pytest.raises(Unreliable, match="differ"):
        replace(circle, field=lambda state, t: [-state[1], 1.0001 * state[0]]).cross_check(3)
    assert mpmath.mp.dps == digits


def test_chaos_is_not_trusted():
    lorenz = {x: 10 * (y - x), y: x * (28 - z) - y, z: x * y - 8 * z / 3}
    with pytest.raises(Unreliable, match="two tolerances"):
        integrate(lorenz, {x: 1, y: 1, z: 1}, 50)


def test_blow_up_is_told_from_exponential_growth():
    assert blow_up({x: x**2}, {x: S(2)}, 1).times[-1] == pytest.approx(0.5, abs=1e-5)
    for velocity, start in ((x, 1), (-x, 0), (x * sympy.log(x), 2)):
        with pytest.raises(Unreliable, match="no blow-up"):
            blow_up({x: velocity}, {x: S(start)}, 1000)
    with pytest.raises(Unreliable):
        integrate({x: x**2}, {x: 2}, 1)


def test_a_fast_cycle_is_followed_at_a_tighter_tolerance():
    a, b = sympy.symbols("a b", real=True)
    flow = {a: -2 * (3 * a**2 + 1) * (b**3 + b + sympy.Rational(75, 64)), b: 2 * (3 * b**2 + 1) * (a**3 + a - 2)}
    run = integrate(flow, {a: sympy.Rational(3, 4), b: sympy.Rational(1, 4)}, 30)
    assert abs(run.states - run.coarse).max() < 1e-4
