import pytest
from sympy import (
    asinh,
    atan,
    cos,
    exp,
    log,
    oo,
    pi,
    sin,
    sqrt,
    symbols,
    tanh,
)

from verify import InputError
from verify.flows import (
    is_safe,
    sigmoid,
)
from verify.games.sections import divergence, is_complete, sections

x = symbols("s", real=True)


def test_sections_lie_between_stationary_points():
    found = sections(x**3 - 3 * x)
    assert [part.ends for part in found] == [(-oo, -1), (-1, 1), (1, oo)]
    assert [part.image for part in found] == [(-oo, 2), (-2, 2), (-2, oo)]


def test_an_inflection_stops_a_gradient_line_and_images_are_open():
    assert is_safe(x**3, 1, 5)
    assert not is_safe(x**3, 1, -1)
    assert not is_safe(x**3, 1, 0)
    assert not is_safe(sigmoid(x), 0, 1)


@pytest.mark.parametrize("f", [sin(x), x**2 / 2 + cos(x), 1 / x, exp(x) - x**2])
def test_stationary_points_that_cannot_be_listed_are_not_taken_for_none(f):
    with pytest.raises(InputError):
        sections(f)


def test_completeness():
    assert [is_complete(f) for f in (x**2, sigmoid(x), x + x**3, exp(x))] == [True, True, False, False]


@pytest.mark.parametrize(
    ("f", "image"),
    [
        (tanh(x), (-1, 1)),
        (log(1 + exp(x)), (0, oo)),
        (x * exp(x**4), (-oo, oo)),
        (-2 * atan(x), (-pi, pi)),
        (x / sqrt(1 + x**2), (-1, 1)),
        (exp(exp(x)), (1, oo)),
        (asinh(x), (-oo, oo)),
        (1 / (1 + exp(-(x**3) - x)), (0, 1)),
    ],
)
def test_an_image_ends_at_the_limits(f, image):
    (section,) = sections(f)
    assert section.image == image


@pytest.mark.parametrize(
    ("integrand", "end", "outwards", "direction"),
    [
        (1 / x, oo, 1, 1),
        (1 / x, -oo, -1, 1),
        (1 / x**2, oo, 1, 0),
        (1 / x, 0, -1, -1),
        (1 / (x**2 - 2), sqrt(2), 1, -1),
        (x + 1, 1, 1, 0),
        (1 / (1 + exp(x)), oo, 1, 0),
        (1 / (1 + exp(x)), -oo, -1, -1),
        (exp(-(x**2)), oo, 1, 0),
        (1 / (x * log(x)), oo, 1, None),
        (1 / x**2, 0, -1, -1),
        (1 / x**2, 0, 1, 1),
        (sin(x) / x, 0, 1, 0),
    ],
)
def test_the_leading_term_decides_an_integral(integrand, end, outwards, direction):
    assert divergence(integrand, end + 0 * x, outwards) == direction
