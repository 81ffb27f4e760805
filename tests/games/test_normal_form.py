import pytest
import sympy

from verify import Game
from verify.games import A, B_pinv, C
from verify.games.second_order import Shape
from verify.games.spectrum.normal_form import normal_form
from verify.games.spectrum.problem import LAMBDA, T

SHAPES = [Shape(*shape) for shape in [(1, 1, 0, 1), (2, 2, 1, 1), (3, 2, 1, 1), (4, 1, 1, 0)]]


@pytest.mark.parametrize("shape", SHAPES)
def test_the_characteristic_polynomial_is_sympys(shape):
    form = normal_form(shape, ())
    a, c = form.blocks["A"], form.blocks["C"]
    matrix = a * c * c.transpose() + a
    expected = sum(c * form.ring(LAMBDA) ** k for k, c in enumerate(reversed(matrix.charpoly())))
    assert form.charpoly(((A * C * C.T + A,),), 1, LAMBDA) == expected


@pytest.mark.parametrize("shape", SHAPES)
def test_the_keys_of_the_game_are_the_variables(shape):
    form = normal_form(shape, ())
    point = {symbol: sympy.Integer(k + 2) for k, symbol in enumerate(form.ring.symbols)}
    game = Game(*(form.blocks[name].to_Matrix().xreplace(point) for name in "ABC"))
    assert [game.sigma, game.mu, game.nu] == [[point[x] for x in values] for values in form.values.values()]


def test_the_pseudoinverse_gives_the_schur_complement():
    form = normal_form(Shape(1, 2, 2, 0), ())
    _, (mu,), (first, second) = form.values.values()
    assert form.charpoly(((A - C * B_pinv * C.T,),), 1, T) == form.ring((T - mu) * first * second)


def test_factors_multiply_back():
    form = normal_form(SHAPES[0], ())
    x, y = form.ring.gens[:2]
    assert dict(form.factors(-(x**2 - y**2) * (x + y) / 3)) == {form.ring(sympy.Rational(-1, 3)): 1, x + y: 2, x - y: 1}
