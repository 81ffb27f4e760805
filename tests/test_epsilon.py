import pytest
from sympy import Rational, exp, sqrt, symbols

from verify import InputError, eps
from verify.epsilon import powers_of_eps


def test_products_are_multiplied_out_and_cancelled():
    c = symbols("c")
    assert powers_of_eps((1 + c * sqrt(eps)) ** 2 / eps - c**2) == {-1: 1, Rational(-1, 2): 2 * c}
    assert powers_of_eps(eps - eps) == {}


@pytest.mark.parametrize("expression", [1 / (1 + eps), exp(eps), sqrt(1 + eps), eps ** sqrt(2)])
def test_an_infinite_series_is_refused(expression):
    with pytest.raises(InputError):
        powers_of_eps(expression)
