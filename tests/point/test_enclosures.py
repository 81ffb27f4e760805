import pytest
import sympy
from flint import arb, arb_poly, ctx, fmpq, fmpq_mat, fmpq_mpoly_ctx

from verify.exact.numbers.algebraic import Inconclusive
from verify.games.skeleton import truncate
from verify.point.constant_ring import determinant
from verify.point.constants import Constants
from verify.point.enclosed_roots import enclosed_roots
from verify.point.krawczyk import Coordinate, Zero

x = sympy.Symbol("x")


def test_krawczyk_certifies_a_simple_zero_and_nothing_else():
    zero = Zero((sympy.cos(x) - x,), (x,), (0.7390851332151607,))
    assert zero.certified
    with ctx.workprec(400):
        ball = Coordinate(zero, 0).ball(400).real
        assert abs(ball.cos() - ball) < 1e-100
    assert not Zero((sympy.cos(x) - x,), (x,), (0.739,)).certified
    assert not Zero((x**2 + sympy.Rational(1, 10**40),), (x,), (0.0,)).certified
    assert not Zero((x + 1,), (x,), (-1.0,), positive=(x,)).certified


def test_signs_beyond_any_working_precision():
    zero = sympy.sqrt(5 + 2 * sympy.sqrt(6)) - sympy.sqrt(2) - sympy.sqrt(3)
    tiny = sympy.Rational(1, 10**900)
    assert [Constants().sign(zero + k * tiny) for k in (-1, 0, 1)] == [-1, 0, 1]
    angle = sympy.pi / 7
    assert Constants().simplest(sympy.cos(angle) - sympy.cos(2 * angle) + sympy.cos(3 * angle)) == sympy.S.Half


def test_brackets_hold_every_root_and_mark_double_ones():
    with ctx.workprec(600):
        roots = [arb(2), arb.const_e(), arb.pi(), arb.pi() * 10**20]
        found = enclosed_roots([arb_poly.from_roots([*roots, roots[1], 0, 0.5, 0.99999])], above=1)
        assert all(arb(low) < root < arb(high) for (low, high, _), root in zip(found, roots, strict=True))
        assert [bracket.simple for bracket in found] == [True, False, True, True]
        shared = enclosed_roots([arb_poly([-arb.pi(), 1]), arb_poly([-2 * arb.pi(), 2])], above=1)
        assert [bracket.simple for bracket in shared] == [False]
        for vague in ([1, arb(0, 1e-100)], [arb(-2, 1e-3), 1]):
            with pytest.raises(Inconclusive):
                enclosed_roots([arb_poly(vague)], above=1)


@pytest.mark.parametrize("size", [0, 1, 5, 11])
def test_determinants_by_both_routes(size):
    rows = [[fmpq(1 + (i > j), i + j + 1) for j in range(size)] for i in range(size)]
    (z,) = fmpq_mpoly_ctx.get("z").gens()
    assert determinant([[z * entry for entry in row] for row in rows], z**0) == fmpq_mat(rows).det() * z**size


def test_truncation_keeps_symmetry_without_a_diagonal_pivot():
    matrix = fmpq_mat([[0, 1, 1], [1, 0, 1], [1, 1, 2 + fmpq(1, 10**20)]])
    hollow = fmpq_mat([[0, 1, 0], [1, 0, 0], [0, 0, fmpq(1, 10**20)]])
    for given in (matrix, hollow):
        lower = truncate(given, 2)
        assert (lower.rank(), lower.transpose()) == (2, lower)
        assert max(map(abs, (lower - given).entries())) < fmpq(1, 10**19)
