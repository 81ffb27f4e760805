"""Hypotheses on a game, for ``given=[…]``."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

import sympy
from flint import fmpq, fmpq_mat

from verify.errors import InputError
from verify.evidence import Formula, Math
from verify.exact.numbers.convert import rational, to_sympy
from verify.exact.numbers.linear import inertia
from verify.exact.polynomials.real_roots import real_roots
from verify.games import words
from verify.games.game import Game
from verify.games.symbols import A, B, B_pinv, C, H, S_res, d1, d2, sizes
from verify.kernel.spectra.games import has
from verify.kernel.terms import Term, every, some
from verify.typeset import math

Quality = Literal["invertible", "positive semidefinite", "negative semidefinite"]
Matrices = Mapping[sympy.MatrixSymbol, Any]
Point = Mapping[sympy.Symbol, sympy.Expr]

_LETTERS = (A, B, C, B_pinv, H)
_BITS = 10


@dataclass(frozen=True)
class Property:
    """S_res, or a polynomial in the game's matrices and in parameters, has a quality. An empty matrix has them all."""

    matrix: sympy.MatrixExpr
    quality: Quality

    def __post_init__(self) -> None:
        matrix, start = self.matrix, f"'{self.quality}' applies to"
        if matrix in (A, B, S_res):
            return
        if not isinstance(matrix, sympy.MatrixExpr) or words.strangers(matrix, _LETTERS):
            raise InputError(f"{start} S_res, or sums of products of A, B, C, B_pinv, H, I1 and I2, not to {matrix}")
        terms = self._words
        if matrix.rows != matrix.cols or matrix.rows not in (d1, d2, d1 + d2):
            raise InputError(f"{start} a square matrix of the game's sizes, not to {matrix}")
        if self.quality != "invertible" and words.expand(matrix.T) != terms:
            raise InputError(f"{start} a symmetric matrix, not to {matrix}")
        if matrix.has(sympy.Float) or not all(c.is_rational_function() for c in terms.values()):
            raise InputError(f"the coefficients in {matrix} must be exact, and rational in the parameters")

    @cached_property
    def _words(self) -> words.Words:
        return words.expand(self.matrix)

    @cached_property
    def parameters(self) -> frozenset[sympy.Symbol]:
        return frozenset().union(*(c.free_symbols for c in self._words.values()))

    def _on(self, game: Game, terms: words.Words, point: Point) -> fmpq_mat:
        scalars = {**sizes(game.shape), **point}

        def number(coefficient: sympy.Expr) -> fmpq:
            if not (value := coefficient.xreplace(scalars)).is_Rational:
                raise InputError(f"a coefficient of {self.matrix} has no rational value here")
            return rational(value)

        n = int(self.matrix.rows.xreplace(scalars))
        return words.on_game(terms, game, n, n, number)

    def holds(self, game: Game, point: Point) -> bool:
        if self.matrix == H:
            return not game.H_nullity
        if self.matrix in (A, B, S_res):
            negative, zero, positive = game.inertia(self.matrix.name)
        else:  # the count of zeros is right even where the eigenvalues are not real
            negative, zero, positive = inertia(self._on(game, self._words, point).charpoly())
        counts = {"invertible": zero, "positive semidefinite": negative, "negative semidefinite": positive}
        return not counts[self.quality]

    def formula(self, matrices: Matrices) -> sympy.Basic:
        """The same for matrices with symbolic entries. Real roots have one sign if the coefficients' signs allow."""
        if self.matrix == S_res:
            matrix = matrices[S_res]
        else:
            n = self.matrix.rows.xreplace(dict(zip(C.shape, matrices[C].shape, strict=True)))
            letters = words.with_transposes({symbol.name: value for symbol, value in matrices.items()})
            matrix = words.evaluate(self._words, letters, sympy.eye(n), sympy.zeros(n), sympy.S)
        if self.quality == "invertible":
            return sympy.Ne(matrix.det(method="berkowitz").expand(), 0)
        signed = -matrix if self.quality == "positive semidefinite" else matrix
        return sympy.And(*(coefficient >= 0 for coefficient in signed.charpoly(sympy.Dummy()).all_coeffs()))

    def guide(self, game: Game) -> sympy.Basic:
        """Where on this game to look for parameters, if they only shift the matrix by a multiple of the identity."""
        rest = {word: c for word, c in self._words.items() if word} if self.parameters else {}
        if self.quality == "invertible" or not rest or any(c.free_symbols for c in rest.values()):
            return sympy.true
        side = 1 if self.quality == "positive semidefinite" else -1
        least = real_roots((side * self._on(game, rest, {})).charpoly())[0].refined(_BITS)
        return side * self._words[()] + to_sympy(least.low) >= 0

    def typeset(self) -> Math:
        if self.quality == "invertible":
            matrix = math(self.matrix) if self.matrix.is_symbol else _between("(", self.matrix, ")")
            return math(Math("det", r"\det"), matrix, Math("≠ 0", r"\neq 0"))
        positive = self.quality == "positive semidefinite"
        return math(self.matrix, Math("⪰ 0", r"\succeq 0") if positive else Math("⪯ 0", r"\preceq 0"))


def _between(left: str, matrix: sympy.MatrixExpr, right: str) -> Math:
    inner, latex = math(matrix), {"‖": r"\| ", "σ_min(": r"\sigma_{\min}("}
    return Math(left + inner.text + right, latex.get(left, left) + inner.latex + latex.get(right, right))


@dataclass(frozen=True)
class Condition:
    """Every clause holds, or if ``negated`` not every one. A clause holds if one of its properties does."""

    clauses: tuple[tuple[Property, ...], ...]
    negated: bool = False
    shown: Math | None = field(default=None, compare=False, repr=False)

    @property
    def properties(self) -> list[Property]:
        return [part for clause in self.clauses for part in clause]

    @property
    def parameters(self) -> frozenset[sympy.Symbol]:
        return frozenset().union(*(part.parameters for part in self.properties))

    def holds(self, game: Game, point: Point | None = None) -> bool:
        return all(any(part.holds(game, point or {}) for part in clause) for clause in self.clauses) != self.negated

    def formula(self, matrices: Matrices) -> sympy.Basic:
        whole = sympy.And(*(sympy.Or(*(part.formula(matrices) for part in clause)) for clause in self.clauses))
        return ~whole if self.negated else whole

    def term(self, read: Callable[[sympy.Basic], Term]) -> Term:
        """For the kernel, with each matrix as it is ``read``."""
        clauses = (some(*(has(read(part.matrix), part.quality) for part in clause)) for clause in self.clauses)
        return Term("not", every(*clauses)) if self.negated else every(*clauses)

    def guides(self, game: Game) -> list[sympy.Basic]:
        """Relations that lead a sampler to parameters at which the condition holds, and to the ends of their range."""
        clauses = () if self.negated or not self.parameters else self.clauses
        return [sympy.Or(*(part.guide(game) for part in clause)) for clause in clauses]

    def conjuncts(self) -> list["Condition"]:
        """Conditions that together say the same, for the statements that know the game's matrices only by name."""
        for part in self.properties:
            if part.matrix not in (A, B, S_res, H):
                raise InputError(
                    f"a statement about matrices takes conditions on A, B, S_res and H, not on {part.matrix}"
                )
        return [self] if self.negated or len(self.clauses) == 1 else [Condition((clause,)) for clause in self.clauses]

    def typeset(self) -> Math:
        if self.shown:
            return self.shown
        either = [[part.typeset() for part in clause] for clause in self.clauses]
        whole = math(
            *(Math(" or ".join(map(str, c)), r" \text{ or } ".join(part.latex for part in c)) for c in either),
            between=",",
        )
        return Math(f"not ({whole.text})", rf"\text{{not }}\left({whole.latex}\right)") if self.negated else whole

    def __str__(self) -> str:
        return self.typeset().text


@dataclass(frozen=True)
class Given:
    """A statement's hypotheses: ``conditions`` on the game, and ``relations`` between numbers."""

    conditions: tuple[Condition, ...] = ()
    relations: tuple[sympy.Basic, ...] = ()

    @property
    def parts(self) -> tuple[Condition | sympy.Basic, ...]:
        return (*self.conditions, *self.relations)

    @property
    def class_parameters(self) -> frozenset[sympy.Symbol]:
        """The parameters in the conditions."""
        return frozenset().union(*(condition.parameters for condition in self.conditions))

    @property
    def definitions(self) -> dict[sympy.Symbol, sympy.Expr]:
        """The symbols that a relation sets equal to something else."""
        equations = [part.args for part in self.relations if isinstance(part, sympy.Eq)]
        pairs = (sides if sides[0].is_Symbol else sides[::-1] for sides in equations)
        return {symbol: value for symbol, value in pairs if symbol.is_Symbol and not value.has(symbol)}

    def guides(self, game: Game) -> list[sympy.Basic]:
        """The relations, and those that the conditions suggest on this game."""
        return [*self.relations, *(guide for condition in self.conditions for guide in condition.guides(game))]

    def typeset(self) -> list[Formula]:
        lines = [*(part.typeset() for part in self.conditions), *map(math, self.relations)]
        return [Formula("given", line) for line in lines]


def invertible(matrix: sympy.MatrixExpr) -> Condition:
    return Condition(((Property(matrix, "invertible"),),))


def positive_semidefinite(matrix: sympy.MatrixExpr) -> Condition:
    return Condition(((Property(matrix, "positive semidefinite"),),))


def negative_semidefinite(matrix: sympy.MatrixExpr) -> Condition:
    return Condition(((Property(matrix, "negative semidefinite"),),))


def _gram_less(matrix: sympy.MatrixExpr, bound: Any) -> sympy.MatrixExpr:
    """MᵀM − bound²·I."""
    if not isinstance(matrix, sympy.MatrixExpr):
        raise InputError(f"{matrix} is no matrix; use A, B, C and H from verify.games")
    if isinstance(bound, str) or not sympy.S(bound).is_nonnegative:
        raise InputError(f"a bound on singular values must be a number or a symbol that is not negative, not {bound}")
    return matrix.T * matrix - bound**2 * sympy.Identity(matrix.cols)


def norm_at_most(matrix: sympy.MatrixExpr, bound: Any) -> Condition:
    """A bound on the operator norm. That of H = DF is the Lipschitz constant of the saddle gradient F."""
    clauses = negative_semidefinite(_gram_less(matrix, bound)).clauses
    return Condition(clauses, shown=math(_between("‖", matrix, "‖"), Math("≤", r"\le"), sympy.S(bound)))


def singular_values_at_least(matrix: sympy.MatrixExpr, bound: Any) -> Condition:
    """A bound on the least singular value. An m×n matrix has min(m, n) of them."""
    tall = Property(_gram_less(matrix, bound), "positive semidefinite")
    clause = tuple(dict.fromkeys([tall, Property(_gram_less(matrix.T, bound), "positive semidefinite")]))
    return Condition((clause,), shown=math(_between("σ_min(", matrix, ")"), Math("≥", r"\ge"), sympy.S(bound)))


assumption_3 = Condition(((Property(S_res, "invertible"), Property(B, "invertible")),))
assumption_3_prime = Condition(assumption_3.clauses + invertible(H).clauses)
bilinear = Condition(
    tuple(sign(block).clauses[0] for block in (A, B) for sign in (positive_semidefinite, negative_semidefinite)),
    shown=Math("A = 0, B = 0", r"A = 0,\quad B = 0"),
)
