from dataclasses import replace

import pytest
import sympy
from sympy import (
    Abs,
    BlockMatrix,
    Determinant,
    Eq,
    Identity,
    Limit,
    Matrix,
    MatrixSymbol,
    Q,
    Rational,
    Symbol,
    Trace,
    ZeroMatrix,
    sqrt,
    symbols,
)

from verify import InputError, eps
from verify.effort import Effort
from verify.evidence import smallest_witness
from verify.games import I1, I2, A, B, C, H, S_res, assumption_3, d1, d2, eta, invertible, negative_semidefinite, r
from verify.language.blocks import blocks, det
from verify.statements.equal import Equal
from verify.suite.checking import examine
from verify.witnesses import snippet

pytestmark = pytest.mark.usefixtures("no_crash")

m, n = symbols("m n")
t = Symbol("t", real=True)
X, Y, Z = (MatrixSymbol(name, m, m) for name in "XYZ")
W, U, V = MatrixSymbol("W", n, n), MatrixSymbol("U", m, n), MatrixSymbol("V", n, m)
P1, P2 = MatrixSymbol("P1", m, n), MatrixSymbol("P2", m, m - n)
Im, In = Identity(m), Identity(n)
M = det([[X, U], [V, W]])
scaled, plain = det([[eps * A, eps * C], [-C.T, -B]]), det([[A, C], [-C.T, -B]])


def checked(statement, seed=0):
    return examine(statement, Effort(seed=seed))


def witness(statement):
    result = checked(statement)
    assert result.verdict == "refuted", result.reason
    return smallest_witness(result.evidence)


TRUE = {
    "scaling": Equal(scaled, eps**d1 * plain),
    "Schur": Equal(M, det(W) * det(X - U * W.I * V)),
    "the other Schur": Equal(M, det(X) * det(W - V * X.I * U)),
    "a quotient": Equal(M / det(W), det(X - U * W.I * V)),
    "Sylvester": Equal(t**n * det(t * Im - U * V), t**m * det(t * In - V * U)),
    "determinant lemma": Equal(det(X + U * V), det(X) * det(In + V * X.I * U)),
    "exchange": Equal(det([[V, W], [X, U]]), (-1) ** (m * n) * M),
    "transpose": Equal(det([[X.T, V.T], [U.T, W.T]]), M),
    "product": Equal(det(X * Y + X * Z), det(X) * det(Y + Z)),
    "inverse": Equal(det(X.I) * det(X), 1),
    "circulant": Equal(det([[X, Y], [Y, X]]), det(X + Y) * det(X - Y)),
    "similarity": Equal(det(t * Im - Y * X * Y.I), det(t * Im - X)),
    "rotation": Equal(det(t * Im - Y.T * X * Y), det(t * Im - X), given=[Q.orthogonal(Y)]),
    "orthogonal": Equal(det(Y) ** 2, 1, given=[Q.orthogonal(Y)]),
    "projector": Equal(det(Im + t * P1 * P1.T), (1 + t) ** n, given=[Q.orthogonal(blocks([[P1, P2]]))]),
    "radicals": Equal(det(sqrt(2 * t**2 + 1) * X), det(X * sqrt(2 * t**2 + 1) * Y) / det(Y)),
    "SymPy's nodes": Equal(Determinant(BlockMatrix([[X, U], [ZeroMatrix(n, m), W]])), det(X) * det(W)),
    "the game's H": Equal(det(H), det(-B) * det(A - C * B.I * C.T), given=[invertible(B)]),
    "a game's condition": Equal(scaled, eps**d1 * plain, given=[assumption_3, negative_semidefinite(B)]),
    "equal sizes": Equal(det([[X, V], [0, W]]), det(X) * det(W), given=[Eq(n, m)]),
    "block product": Equal(blocks([[Im, 0], [V, In]]) * blocks([[X, U], [0, W]]), [[X, U], [V * X, V * U + W]]),
    "symmetry": Equal(X * Y, (Y * X).T, given=[Q.symmetric(X), Q.diagonal(Y)]),
    "resolvent": Equal(X * (t * Im - X).I + Im - t * (t * Im - X).I, 0),
    "limit": Equal(Limit(det([[t * Im - sqrt(eps) * X, eps * U], [V, W]]), eps, 0), t**m * det(W)),
    "limit of an inverse": Equal(Limit((eps * Im - X).I, eps, 0), -X.I),
    "explicit entries": Equal(det([[t, 1], [eps, t]]), t**2 - eps),
    "scalars": Equal((t + 1) ** 2, t**2 + 2 * t + 1),
    "rows of scalars": Equal([[t, (t + 1) ** 2]], Matrix([[t, t**2 + 2 * t + 1]])),
}


@pytest.mark.parametrize("name", TRUE)
def test_proved(name):
    result = checked(TRUE[name])
    assert result.verdict == "proved", result.reason


FALSE = {
    "the other size": Equal(scaled, eps**d2 * plain),
    "blocks as numbers": Equal(det([[X, Y], [Z, X]]), det(X * X - Y * Z)),
    "a sign of a size": Equal(det([[V, W], [X, U]]), M),
    "a transpose": Equal(det(X + Y), det(X + Y.T)),
    "commuting": Equal(X * Y, Y * X),
    "simplify's merge": Equal(X * (X**2).T * X, X**4),
    "a reflection": Equal(det(Y), 1, given=[Q.orthogonal(Y)]),
    "a negative scalar": Equal(det(Abs(t) * X), t**m * det(X), given=[t < 1]),
    "an irrational factor": Equal(det(sqrt(2) * X), 2**m * det(X)),
    "a limit's sign": Equal(Limit((eps * Im - X).I, eps, 0), X.I),
    "an infinite limit": Equal(Limit(det(X / eps), eps, 0), det(X)),
    "a game's condition": Equal(det(B), det(-B), given=[invertible(S_res), negative_semidefinite(B)]),
    "a symbol that a definition removes": Equal(t * det(Y) + det(X), 1, given=[Eq(t, 0)]),
    "only past 2×2": Equal(X**2, Trace(X) * X - det(X) * Im, given=[m >= 2]),
    "scalars": Equal((t + 1) ** 2, t**2 + 1),
}


@pytest.mark.parametrize("name", FALSE)
def test_refuted_by_a_witness_that_replays(name):
    found = witness(FALSE[name])
    assert snippet.confirms(found.snippet)
    assert FALSE[name].replay(found.values).verdict == "refuted"


def test_a_witness_is_small_and_really_is_one():
    values = witness(FALSE["commuting"]).values
    left, right = Matrix(values["X"]), Matrix(values["Y"])
    assert values["m"] == "2"
    assert left * right != right * left


def test_a_witness_satisfies_the_hypotheses():
    given = [Q.orthogonal(Y), Q.diagonal(X), Q.positive_definite(X), t > 7, t < 8]
    values = witness(Equal(t * X * Y, t * Y * X, given=given)).values
    diagonal, rotation = Matrix(values["X"]), Matrix(values["Y"])
    assert diagonal.is_diagonal() and diagonal.is_positive_definite
    assert rotation.T * rotation == sympy.eye(rotation.rows)
    assert 7 < Rational(values["t"]) < 8


@pytest.mark.parametrize(
    "change",
    [
        {"X": [["1", "0"], ["0", "1"]]},
        {"X": [["1", "1"], ["0", "2"]]},
        {"X": [["1"]]},
        {"m": "-2"},
        {"Y": "print(1)"},
        {"Y": [["1", "2"], ["3"]]},
    ],
)
def test_stored_values_that_are_no_witness_are_ignored(change):
    statement = Equal(X * Y, Y * X, given=[Q.diagonal(X)])
    values = {"m": "2", "X": [["1", "0"], ["0", "2"]], "Y": [["0", "1"], ["0", "0"]]}
    assert statement.replay(values).verdict == "refuted"
    assert statement.replay(values | change) is None


@pytest.mark.parametrize(
    ("statement", "block"),
    [
        (Equal(det([[A, C], [C, B]]), det([[A, C], [C, B]])), "C"),
        (Equal(det([[X, 0], [0, t * In - U.T * U - U]]), 1), "U"),
        (Equal(det(U), det(U.T)), "U"),
        (Equal(det(C * A * C.T), det(A)), "A"),
        (Equal(U, V), "V"),
        (Equal(U, V, given=[Eq(n, m + 1)]), "V"),
        (Equal(det([[MatrixSymbol("K", 2, 2), MatrixSymbol("N", 3, 1)]]), 0), "N"),
    ],
)
def test_an_ill_shaped_display_is_refuted_with_its_block(statement, block):
    found = witness(statement)
    assert f"{block} is" in found.actual.text
    assert snippet.confirms(found.snippet)
    assert statement.replay(found.values).verdict == "refuted"


def test_what_the_prover_cannot_do_is_tested_on_shapes_only():
    result = checked(Equal(det(Identity(U.rows) + U * V) + 1, det(In + V * U) + 1))
    assert result.verdict == "tested"
    assert "m=1, n=2" in [shape for item in result.evidence for shape in item.covers]


def test_woodbury_is_proved():
    assert checked(Equal((X + U * V).I, X.I - X.I * U * (In + V * X.I * U).I * V * X.I)).verdict == "proved"


def test_a_difference_that_draws_miss_is_not_passed():
    needle = Abs(t - 37) + Abs(t - 39) - 2 * Abs(t - 38)
    assert not checked(Equal(det(X) + needle, det(X))).verdict.holds


def test_a_hint_gives_the_step_that_the_search_misses():
    K = Y + Y**2 + Y.T
    left = det([[Im + K * Z, X + K * Y], [Z, Y]])
    hint = ([[Im, -K], [0, Im]], Identity(2 * m))
    result = checked(Equal(left, det([[Im, X], [Z, Y]]), hint=hint))
    assert result.verdict == "proved"
    assert result.evidence[0].formulas[0].label == "step 1, the hint"


@pytest.mark.parametrize(
    "statement",
    [
        Equal(det(X), det(X.T), given=[t > 1, t < 0]),
        Equal(det(X), det(X.T), given=[m > n, Q.invertible(U * V)]),
        Equal((U * V + U * W * V).I.T, (U * V + U * W * V).T.I, given=[m > n]),
    ],
)
def test_hypotheses_that_nothing_satisfies_prove_nothing(statement):
    assert checked(statement).verdict == "undecided"


def test_one_seed_gives_one_result():
    assert checked(FALSE["a transpose"], seed=3) == checked(replace(FALSE["a transpose"]), seed=3)


def test_a_mutant_is_rebuilt_from_its_fields():
    statement = TRUE["scaling"]
    assert replace(statement, rhs=statement.rhs.xreplace({-C.T: C.T})).draw(Effort()).verdict == "refuted"


def test_the_display_is_typeset_as_written():
    shown = Equal(det([[A, 0], [C.T, B]]), det(A) * det(B)).typeset()[-1].body
    assert shown.latex.startswith(r"\det \begin{bmatrix}A & 0 \\ C^{T} & B\end{bmatrix} =")


@pytest.mark.parametrize(
    ("build", "cause"),
    [
        (lambda: det([[A, C], [B]]), "same number of blocks"),
        (lambda: det([]), "at least one"),
        (lambda: det("A"), "list of rows"),
        (lambda: det([[A, C], [C.T, eta]]), "Identity"),
        (lambda: det([[A, 0], [0, 0]]), "ZeroMatrix"),
        (lambda: Equal(det(0.5 * A), det(A)), "float"),
        (lambda: Equal(det(A), A), "a matrix and the other a scalar"),
        (lambda: Equal(det(A), "1"), "SymPy expression"),
        (lambda: Equal(det(Symbol("eps") * A), det(A)), "looks like"),
        (lambda: Equal(det(A), det(MatrixSymbol("A", d1, d1))), "looks like"),
        (lambda: Equal(det(S_res), 1), "needs a definition"),
        (lambda: Equal(det(eps * B), eps**r * det(B)), "ranks"),
        (lambda: Equal(X, Y, given=[Eq(X * Y, Y * X)]), "cannot use the hypothesis"),
        (lambda: Equal(X, Y, given=[Eq(X, Y), Eq(Y, 2 * X)]), "circle"),
        (lambda: Equal(X, Y, given=[Eq(X, Y), Eq(X, Z)]), "twice"),
        (lambda: Equal(X, Y, given=[Eq(X, U, evaluate=False)]), "definition of X"),
        (lambda: Equal(X, Y, given=[Q.orthogonal(U)]), "square"),
        (lambda: Equal(X, Y, given=[Q.orthogonal(X), Q.symmetric(X)]), "no other structure"),
        (lambda: Equal(X, Y, given=[Q.symmetric(X * Y)]), "only a MatrixSymbol"),
        (lambda: Equal(Limit(det(eps * X), eps, 0), eps), "own variable"),
        (lambda: Equal(2 * Limit(det(eps * X), eps, 0), 0), "whole side"),
        (lambda: Equal(X**1000, X), "limit of 64"),
        (lambda: Equal(det(MatrixSymbol("K", 1000, 1000)), 1), "more than 64"),
        (lambda: Equal(sympy.HadamardProduct(X, Y), X), "not supported"),
        (lambda: Equal(sympy.arg(t) * X, X), "does not know the function arg"),
        (lambda: Equal(t * X, X, given=[sympy.arg(t) < 1]), "does not know the function arg"),
        (lambda: Equal(det(X), X[0, 0]), "single entry"),
        (lambda: Equal(sympy.Derivative(det(t * X), t), 0), "Derivative is not supported"),
        (lambda: Equal(det(A), 1, hint=I1), "pair"),
        (lambda: Equal(t, t, hint=(I1, I2)), "block determinants"),
    ],
)
def test_bad_input_names_its_cause(build, cause):
    with pytest.raises(InputError, match=cause):
        build()


def test_a_scalar_that_is_defined_by_cases_is_evaluated():
    t, size = Symbol("t", real=True), Symbol("m", integer=True, positive=True)
    M, N = (MatrixSymbol(name, size, size) for name in "MN")
    weight = sympy.Piecewise((1 / t, t > 0), (0, True))
    assert examine(Equal(weight * (M + N), weight * M + weight * N), Effort()).verdict == "proved"
    assert examine(Equal(weight * (M + N), weight * M + N), Effort()).verdict == "refuted"
