"""Statements about block matrices that a careless author could get past the provers, or wrongly refuted."""

import pytest
import sympy
from sympy import Eq, Identity, Limit, MatrixSymbol, Q, Symbol

from verify import Degree, Equal, InputError, Nonzero, SameRoots, check, det, eps
from verify.games import I2, A, B, B_pinv, d1, positive_semidefinite, strict_non_minimax
from verify.provers.draft import NoProof
from verify.witnesses.explicit import explicit

pytestmark = pytest.mark.usefixtures("no_crash")

n, lam = Symbol("n", integer=True, positive=True), Symbol("lambda")
X = MatrixSymbol("X", n, n)
pencil = det(lam * Identity(n) - X)


def test_a_vanishing_factor_does_not_hide_an_inverse_that_blows_up():
    statement = Equal(Limit(det(A) + eps * det((B + eps * I2).I), eps, 0), det(A))
    assert check(statement).verdict == "refuted"
    with pytest.raises(NoProof):
        statement.prove()


def test_a_negated_condition_stays_negated():
    # B = 1 is a strict non-minimax point, and no B ⪯ 0 makes det(I − B) vanish.
    assert check(Nonzero(det(I2 - B), given=[strict_non_minimax])).verdict == "refuted"


def test_the_definition_of_a_symmetric_matrix_is_symmetric():
    Z, P = MatrixSymbol("Z", d1, d1), MatrixSymbol("P", d1, d1)
    assert check(Equal(Z.T, Z, given=[Eq(A, Z)])).verdict == "proved"
    assert check(Equal(Z * P, P * Z, given=[Eq(A, Z * Z * P), Q.orthogonal(P)])).verdict in ("undecided", "refuted")


def test_a_symbolic_power_does_not_stall_on_symbolic_entries():
    k = Symbol("k", integer=True)
    assert check(Equal(sympy.MatMul(X**k, X**-k), Identity(n))).verdict == "tested"


@pytest.mark.parametrize("exponent", [2**n - n, (n + 3 * n**2) / 2])
def test_only_an_integer_polynomial_is_reduced_modulo_two(exponent):
    with pytest.raises(NoProof):
        Equal((-1) ** exponent * det(X), det(X.T)).prove()


@pytest.mark.parametrize(
    "build",
    [
        lambda: Equal(B * B_pinv * B, B),
        lambda: Degree(pencil, lam, 0, given=[Eq(lam, 0), Q.invertible(X)]),
        lambda: Degree(det(X), n, 0, given=[Q.invertible(X)]),
        lambda: SameRoots(pencil, 2 * pencil, Symbol("lambda", real=True)),
        lambda: Nonzero(det(MatrixSymbol("A", n, n) + Identity(n)), given=[positive_semidefinite(A)]),
    ],
)
def test_a_symbol_that_would_lose_its_meaning_is_refused(build):
    with pytest.raises(InputError):
        build()


def test_an_inverse_with_a_zero_coefficient_is_written_out():
    x, y = sympy.symbols("x y")
    for entries in (sympy.ImmutableMatrix([[x, y], [1, -x]]), sympy.ImmutableMatrix([[0, x, 0], [0, 0, y], [1, 0, 0]])):
        assert (explicit(X.I, {X: entries}) * entries).applyfunc(sympy.cancel) == sympy.eye(entries.rows)


def test_draws_at_one_solution_of_an_equation_do_not_certify():
    t = Symbol("t", real=True)
    rational, irrational = (
        Equal(det(X + t * X.T), det(X), given=[Eq(t * factor, 0), Q.orthogonal(X)]) for factor in (t - 123457, t**2 - 2)
    )
    assert check(rational).verdict == "refuted"
    assert check(irrational).verdict == "undecided"


def test_an_orthogonal_matrix_need_not_fix_a_vector():
    assert check(Equal(det(X - Identity(n)), 0, given=[Q.orthogonal(X), n >= 5])).verdict == "refuted"


def test_an_orthogonal_matrix_may_turn_in_several_planes():
    skew = X - X.T
    one_plane = Equal(2 * skew**3, sympy.Trace(skew**2) * skew, given=[Q.orthogonal(X)])
    assert check(one_plane).verdict == "refuted"


@pytest.mark.parametrize("value", [det(X) ** 2 + 1, sympy.Trace(X * X.T) + 1])
def test_the_search_ends_at_a_number_that_is_its_own_factor(value):
    assert check(Nonzero(value)).verdict != "refuted"


def test_a_huge_factorial_is_not_multiplied_out():
    with pytest.raises(OverflowError):
        explicit(sympy.gamma(lam) + 1, {lam: sympy.Integer(10**12)})
    assert check(Nonzero(sympy.gamma(Symbol("t", real=True)) * det(X))).verdict == "refuted"


def test_a_factor_that_draws_cannot_evaluate_crashes_no_layer():
    t = Symbol("t", real=True)
    assert not check(Equal(sympy.Function("f")(t) * X, X)).verdict.holds
    with pytest.raises(InputError, match="does not know the function"):
        Equal(sympy.re(sympy.sqrt(t)) * X, X)
