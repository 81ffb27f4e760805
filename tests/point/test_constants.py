import pytest
from sympy import Rational, cbrt, exp, pi, sqrt

from verify.exact.numbers.algebraic import Inconclusive
from verify.point.constants import Constants


def test_a_constant_beyond_every_ball_is_not_said_to_be_near_zero():
    with pytest.raises(Inconclusive, match="too large"):
        Constants().sign(exp(exp(exp(exp(3)))))


def test_a_constant_that_is_not_real_has_no_sign():
    assert Constants().sign(sqrt(pi - 3)) == 1
    with pytest.raises(Inconclusive, match="not real"):
        Constants().sign(sqrt(3 - pi))


def test_a_quotient_of_radicals_is_compared_exactly():
    zero = 1 / (1 + cbrt(2)) - (1 - cbrt(2) + cbrt(4)) / 3
    assert [Constants().sign(zero + k * Rational(1, 10**300)) for k in (-1, 0, 1)] == [-1, 0, 1]
