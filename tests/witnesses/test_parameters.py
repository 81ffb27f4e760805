from random import Random

from sympy import Eq, Rational, Symbol, sqrt, symbols

from verify.kernel.terms import equal, variable
from verify.witnesses import parameters
from verify.witnesses.search import search

a, b = symbols("a b", positive=True)


def test_a_narrow_range_is_reached_beside_what_is_known():
    found = list(parameters.options(b, [7 * b > a, 7 * b < a * Rational(101, 100)], {a: Rational(3)}))
    assert found and all(3 < 7 * value < Rational(303, 100) for value in found)
    assert list(parameters.options(b, [Eq(7 * b, a)], {a: Rational(3)})) == [Rational(3, 7)]
    assert not list(parameters.options(b, [b < 1, b > sqrt(2)], {}))


def test_a_failure_is_shrunk_to_simple_values_that_keep_the_relations():
    points = parameters.choosing(lambda choose: parameters.choose_point(choose, [a, b], [a < b]))
    failure = search(points, lambda point: point[a] < 1, draws=50, seed=0).failure
    assert failure == {a: 1, b: 2}


def test_zeros_are_rational_and_keep_the_declared_sign():
    assert parameters.zeros((a**2 - b**2) * (a**2 - 2), a, {a: 5, b: Rational(3)}) == [3]
    assert parameters.zeros(b - 1, Symbol("c"), {b: Rational(1)}) == []


def test_terms_are_sampled_and_a_dead_end_is_mended():
    x, y, z = names = [variable(name, "real", "positive") for name in "xyz"]
    relations = [x < y, 100 * y < 1, equal(x + y + z, 1)]
    points = [parameters.choose_point(Random(seed).choice, names, relations) for seed in range(20)]
    fitting = [point for point in points if all(parameters.satisfies(part, point) for part in relations)]
    assert len(fitting) >= 10  # four first values of x in five leave y none
    assert all(sum(point.values()) == 1 and 0 < point[x] < point[y] and point[z] > 0 for point in fitting)


def test_the_ends_of_a_relation_that_is_only_visited_are_offered():
    assert Rational(1, 7) in parameters.options(a, [], {}, visiting=[(7 * a - 1) ** 2 > 0])
    assert Rational(1, 7) not in parameters.options(a, [], {})


def test_the_end_of_a_bound_on_a_modulus_is_offered():
    assert 28 in parameters.options(b, [sqrt(a**2 + b**2) <= 35], {a: Rational(21)})
