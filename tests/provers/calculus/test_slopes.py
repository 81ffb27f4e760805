from sympy import Symbol, exp, tanh

from verify import ForAll, check

a = Symbol("a", positive=True)


def test_a_denominator_that_vanishes_at_the_end_is_cleared():
    assert check(ForAll([a], then=a / tanh(a) <= 1 + a**2 / 3)).verdict == "proved"
    assert check(ForAll([a], then=a / (1 - exp(-a)) <= 1 + a / 2 + a**2 / 12)).verdict == "proved"
    assert check(ForAll([a], then=a / tanh(a) <= 1 + a**2 / 4)).verdict == "refuted"
