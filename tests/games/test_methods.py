import math
from itertools import islice

import mpmath
import numpy
import pytest
import sympy
from sympy import Rational

from verify import Game, InputError, eps
from verify.games import (
    METHODS,
    Gradients,
    Method,
    alt2_eg,
    alternating_eg,
    eg,
    eta,
    gda,
    gradients,
    ogda,
    regularised_eg,
)
from verify.games.methods import as_method
from verify.games.regions import eigenvalue_paths

EXAMPLE = Game([[-2]], [[0]], [[2]])
WIDE = Game([[1, 2], [2, -1]], [[-3]], [[1], [4]])


@pytest.mark.parametrize("method", [*METHODS.values(), alternating_eg(Rational(1, 3)), regularised_eg(3, 0.5)], ids=str)
def test_the_traced_jacobian_is_the_derivative_of_the_rule_on_a_curved_objective(method):
    x, y, p, q = sympy.symbols("x y p q")
    f = x**2 / 2 + 3 * x * y - y**2 + x**3 * y + sympy.sin(x * y**2)
    slopes = Gradients(*(sympy.Lambda((x, y), f.diff(variable)) for variable in (x, y)))
    state = (x, y, p, q)[: 2 + 2 * method.memory]
    image = sympy.Matrix(method.rule(slopes, Rational(1, 7), sympy.Integer(64), *state))
    traced = method.jacobian.matrix(Game([[1]], [[-2]], [[3]])).subs({eta: Rational(1, 7), eps: Rational(1, 64)})
    assert image.jacobian(state).xreplace(dict.fromkeys(state, sympy.S.Zero)) == traced


def test_one_step_of_each_scheme_by_hand():
    def first(method):
        return next(method.iterates(gradients(EXAMPLE), 1.0, 2.0, eta=0.5, tau=4.0))

    assert first(gda) == first(ogda) == (0.75, 3.0)
    assert first(eg) == (0.4375, 2.75)
    assert first(alt2_eg) == (0.5625, 1.875)


def test_arrays_of_floats_follow_the_jacobian():
    points = alt2_eg.iterates(gradients(WIDE), numpy.array([1.0, 2.0]), numpy.array([3.0]), eta=0.1, tau=2.0)
    step = numpy.array(alt2_eg.jacobian.matrix(WIDE).subs({eta: 0.1, eps: 0.5}), float)
    assert numpy.concatenate(list(islice(points, 3))[-1]) == pytest.approx(step @ step @ step @ [1, 2, 3])


def test_mpmath_numbers_keep_their_precision_through_a_cube_root():
    method = alternating_eg(Rational(1, 3))
    exact = method.jacobian.matrix(EXAMPLE).subs({eta: Rational(1, 10), eps: Rational(1, 2)}) * sympy.ones(2, 1)
    with mpmath.workdps(50):
        one = mpmath.mpf(1)
        _, y = next(method.iterates(gradients(EXAMPLE, mpmath.mpf), one, one, eta=one / 10, tau=2 * one))
        assert abs(y - mpmath.mpf(exact[1].evalf(50))) < 1e-48


def test_an_increasing_timescale_starts_at_k_equal_to_1():
    points = gda.iterates(Gradients(lambda x, y: 1, lambda x, y: 0), 0, 0, eta=1, tau=lambda k: 2**k)
    assert [x for x, _ in islice(points, 3)] == [-0.5, -0.75, -0.875]


def test_floats_in_a_rule_are_decimals():
    method = as_method(lambda f, eta, tau, x, y: (x - 0.1 * eta * 3.0 / tau**0.5 * f.x(x, y), y))
    assert method.jacobian.matrix(EXAMPLE)[0, 1] == -Rational(3, 5) * eta * sympy.sqrt(eps)


@pytest.mark.parametrize(
    ("rule", "cause"),
    [
        (lambda f, eta, tau, x, y: (x * x, y), "not linear"),
        (lambda f, eta, tau, x, y: (x + 1, y), "not linear"),
        (lambda f, eta, tau, x, y: (x / f.x(x, y), y), "not linear"),
        (lambda f, eta, tau, x, y: (x - f.y(x, y), y), "player"),
        (lambda f, eta, tau, x, y: (f.x(y, x), y), "player"),
        (lambda f, eta, tau, x, y: (x,), "returns 1"),
        (lambda f, eta, tau, x, y: (x / math.sqrt(tau), y), "symbols"),
        (lambda f, eta, tau, x, y: (x if tau == 1 else -x, y), "branches"),
        (lambda x, y: (x, y), "takes f, eta, tau"),
    ],
)
def test_a_rule_without_a_jacobian_is_refused(rule, cause):
    with pytest.raises(InputError, match=cause):
        Method("mine", rule).jacobian.blocks()


def test_the_drawn_region_is_where_the_step_has_modulus_1():
    region, path, *_ = eigenvalue_paths(EXAMPLE, "eg", Rational(1, 4)).series
    edge = (numpy.array(region.x) + 1j * numpy.array(region.y)) / 4
    assert abs(1 - edge + edge**2) == pytest.approx(1)
    assert abs(numpy.diff(edge)).max() < 0.05
    assert (path.x[0], abs(path.y[0])) == pytest.approx((-1, math.sqrt(3)))
