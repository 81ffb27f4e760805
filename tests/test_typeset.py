from sympy import Dummy, Eq

from verify import eps
from verify.games import I1, A
from verify.typeset import math


def test_unnamed_dummies_print_the_same_in_every_process():
    first, second = (math(Eq(Dummy(), 2)) for _ in range(2))
    assert first == second
    assert first.latex == r"\xi_{1} = 2"


def test_a_difference_of_matrices_has_one_sign():
    assert "+ -" not in math(I1 - eps * (A + A**2)).latex
