"""Text keeps the misfits and the inverses that SymPy would simplify away."""

import subprocess
import sys

import pytest
import sympy
from sympy import Eq, MatrixSymbol, Q

from verify import Degree, InputError, Nonzero, SameRoots, check, det, eps
from verify.games import A, B, B_pinv, C, H, invertible
from verify.language.from_sympy import to_term
from verify.language.notation import Notation
from verify.language.to_sympy import to_sympy
from verify.statements.matrices.statement import MatrixStatement

m, n = sympy.symbols("m n", integer=True, positive=True)
z = sympy.Symbol("z")
X, Y, W = MatrixSymbol("X", m, m), MatrixSymbol("Y", m, m), MatrixSymbol("W", n, n)
U, V = MatrixSymbol("U", m, n), MatrixSymbol("V", n, m)
read = Notation(X, Y, U, V, W, A, B, C, H, eps, z)


def checked(equation, given=()):
    return check(MatrixStatement(*map(read, equation.split("=")), given))


@pytest.mark.parametrize(
    "equation",
    [
        r"\det\begin{pmatrix} X & U \\ V & W \end{pmatrix} = det(W) det(X - U W^{-1} V)",
        r"\det\begin{pmatrix} z I & U \\ 0 & W \end{pmatrix} = z^m det(W)",
        r"\det\begin{pmatrix} z & 1 \\ 2 & z \end{pmatrix} = z^2 - 2",
        r"\lim_{z \to 0} det(X + z Y) = det(X)",
        "det(X Y) / (det(X) det(Y)) = 1",
        "det((z + sqrt(2)) X) = (z + sqrt(2))^m det(X)",
        "(z / z) X = X",
        "X - X = 0",
        r"\lim_{z \to 0} (X + z Y^{-1} / (m - 2)) = X",
        "det(X^2) / det(X)^2 = 1",
        r"\det\begin{pmatrix} \cos z & -\sin z \\ \sin z & \cos z \end{pmatrix} = 1",
    ],
)
def test_proved(equation):
    result = checked(equation)
    assert result.verdict == "proved", result.reason


@pytest.mark.parametrize(
    "equation",
    [
        "I_n X = X",
        "(I_n X)^T = X^T",
        "X + 0_{n,n} = X",
        "X W^{-1} W = X",
        "det(X + U - U) = det(X)",
        "det(U) - det(U) = 0",
        "U^0 = I_m",
        "(U^{-1})^{-1} = U",
        "tr(I_n X) = tr(X)",
        "0 (X W) = 0_{m,n}",
        "det(U) det(X) / det(U) = det(X)",
        r"\lim_{z \to 0} (I_n X + z X) = X",
    ],
)
def test_a_misfit_refutes(equation):
    result = checked(equation)
    assert (result.verdict, result.reason[:10]) == ("refuted", "ill-shaped")


def test_sizes_that_a_hypothesis_equates_fit():
    assert checked("I_n X = X", [Eq(n, m)]).verdict == "proved"


@pytest.mark.parametrize(
    "equation",
    ["U W^{-1} W = U", "(W^{-1})^{-1} = W", "W^{-2} W^3 = W", "W^{-1} - W^{-1} + W = W", "det(W)/det(W) = 1"],
)
def test_a_cancelled_inverse_limits_the_proof(equation):
    result = checked(equation)
    assert result.verdict == "proved"
    assert "only where W is invertible" in result.reason
    assert "only where" not in checked(equation, [Q.invertible(W)]).reason


@pytest.mark.parametrize(
    "equation",
    [
        "B B^{-1} = B^0",
        "det(B)^2 / det(B) = det(B)",
        "det(B) / (2 det(B)) = 1/2",
        "det(H) = det(-B) det(A - C B^{-1} C^T)",
    ],
)
def test_the_inverse_of_a_games_matrix_needs_a_hypothesis(equation):
    assert checked(equation).verdict == "undecided"
    assert checked(equation, [invertible(B)]).verdict == "proved"


def test_a_determinant_in_sympy_does_not_cancel_unseen():
    assert "only where X is invertible" in check(MatrixStatement(det(X) / det(X), 1)).reason
    assert check(MatrixStatement(det(X) / det(X), 2)).verdict == "refuted"


def test_the_root_of_a_square_is_not_the_matrix():
    assert checked("(X^2)^(1/2) = X").verdict == "refuted"


def test_the_other_statements_take_text():
    assert check(Nonzero(read("det(B B^{-1})"))).verdict == "undecided"
    assert check(Nonzero(read("det(X Y)"), given=[Q.invertible(X), Q.invertible(Y)])).verdict == "proved"
    assert check(Degree(read("det(z I - X)"), z, read("m"))).verdict == "proved"
    assert check(Degree(read("det(z I - X)"), z, n)).verdict == "refuted"
    assert check(SameRoots(read("det(z I - X)"), read("det(X^T - z I)"), z)).verdict == "proved"


def test_a_definition_is_seen_as_it_was_typed():
    assert checked("Y = X", [read("Y = I_m X")]).verdict == "proved"
    with pytest.raises(InputError):
        checked("Y = X", [read("Y = I_n X")])


@pytest.mark.parametrize("value", [A, B_pinv, X.T * Y.I, det(X + Y), sympy.Trace(X**2), Q.positive_definite(X)])
def test_a_value_comes_back_from_its_term(value):
    assert to_sympy(to_term(value)) == value


def test_nothing_in_sympy_is_patched():
    code = "import sympy; old = dict(vars(sympy.MatrixExpr)); from verify import Equal, games; "
    subprocess.run([sys.executable, "-c", code + "assert old == dict(vars(sympy.MatrixExpr))"], check=True)


def test_a_negated_condition_is_assumed_as_such():
    from verify.games import strict_non_minimax

    assert strict_non_minimax.term(to_term).op == "not"
