"""A ``Spectrum`` taken apart into what the layers work with. Mistakes in the statement surface here."""

import math
from collections.abc import Mapping, Sequence
from functools import cached_property, lru_cache
from itertools import combinations
from typing import NamedTuple

import sympy

from verify.epsilon import eps, powers_of_eps, refuse_look_alikes
from verify.errors import InputError
from verify.games import words
from verify.games.conditions import Given, Property
from verify.games.second_order import Shape, shapes
from verify.games.symbols import GAME_SYMBOLS, KEYS, SIZES, A, B, B_pinv, C, H, S_res, mu, nu, sigma, sizes

MAX_RAMIFICATION = 60
MAX_POWER = 20

# An eigenvalue, and a root of a key's polynomial: σ², μ or ν.
LAMBDA, T = sympy.Dummy("lambda"), sympy.Dummy("t")

# What a property of the game says of each value of a key.
_FACTS = {
    Property(S_res, "invertible"): sympy.Ne(mu, 0),
    Property(H, "invertible"): sympy.Ne(mu, 0),
    Property(S_res, "positive semidefinite"): mu >= 0,
    Property(B, "negative semidefinite"): nu >= 0,
}


class PredictedBranch(NamedTuple):
    """For each value of ``key``, one eigenvalue Σ terms[p]·εᵖ + o(ε^precision). The powers ascend."""

    key: sympy.Symbol
    terms: Mapping[sympy.Rational, sympy.Expr]

    @property
    def precision(self) -> sympy.Rational:
        return max(self.terms)

    @property
    def value(self) -> sympy.Expr:
        return sympy.Add(*(coefficient * eps**order for order, coefficient in self.terms.items()))


@lru_cache(maxsize=256)
def multiplied_out(key: sympy.Symbol, values: tuple[sympy.Expr, ...]) -> sympy.Poly | None:
    """∏(λ − value) in λ, T and its other symbols, denominators cleared; None if it is not rational.

    Only expansion is used. Squaring a radical away would lose the sign that tells iσ twice from ±iσ.
    """
    product = sympy.expand(sympy.Mul(*(LAMBDA - value for value in values)))
    numerator = sympy.numer(sympy.together(product.xreplace({key: sympy.sqrt(T) if key == sigma else T})))
    try:
        return sympy.Poly(numerator, LAMBDA, T, *sympy.ordered(numerator.free_symbols - {LAMBDA, T}), domain=sympy.QQ)
    except (sympy.PolynomialError, sympy.CoercionFailed):
        return None


def is_rational(term: sympy.Expr) -> bool:
    """Whether it is a quotient of polynomials over ℚ."""
    others = term.atoms(sympy.Function, sympy.Max, sympy.Min, sympy.NumberSymbol, sympy.I)
    return not others and all(power.exp.is_Integer for power in term.atoms(sympy.Pow))


def _matrix(block: sympy.Basic, place: str, shape: tuple[sympy.Expr, ...] | None = None) -> sympy.MatrixExpr:
    if shape and block == 0:
        return sympy.ZeroMatrix(*shape)
    if not isinstance(block, sympy.MatrixExpr):
        raise InputError(f"{place} is {block}, not a matrix expression; multiply a scalar by I1 or I2")
    for symbol in words.strangers(block, (A, B, C, B_pinv)):
        raise InputError(f"unknown matrix {symbol} in {place}: use A, B, C, B_pinv, I1 and I2 from verify.games")
    words.expand(block)
    if shape and block.shape != shape:
        raise InputError(f"{place}, {block}, is {block.rows}×{block.cols} where {shape[0]}×{shape[1]} fits")
    return block


class SpectrumProblem:
    """``squares[key]`` is the matrix whose eigenvalues are the key's values in ``where``, or for σ their squares."""

    def __init__(
        self,
        matrix: Sequence[Sequence[sympy.Basic]],
        branches: Mapping[sympy.Symbol, Sequence[sympy.Expr]],
        rest: sympy.Expr,
        given: Given,
        nonzero: str | Mapping[sympy.Symbol, str] | None,
        where: Mapping[sympy.Symbol, sympy.MatrixExpr],
    ) -> None:
        self.written, self.rest, self.given = branches, rest, given
        self.matrix = tuple(
            tuple(_matrix(matrix[i][j], f"block ({i + 1}, {j + 1})", (SIZES[i], SIZES[j])) for j in range(2))
            for i in range(2)
        )
        self.where = {key: _matrix(value, f"the matrix for {key}") for key, value in where.items()}
        self.squares = {key: sympy.MatMul(value, value.T) if key == sigma else value for key, value in where.items()}
        self.branches = tuple(PredictedBranch(key, powers_of_eps(value)) for key in branches for value in branches[key])
        self.always_nonzero = nonzero == "always"
        self.nonzero_keys = frozenset(KEYS if isinstance(nonzero, str) else nonzero or ())

        matrices = *self.matrix[0], *self.matrix[1], *where.values()
        scalars = [*(c for block in matrices for c in words.expand(block).values()), rest]
        # Each scalar of the matrices, and the rest, by powers of ε.
        self.coefficients = {scalar: powers_of_eps(scalar) for scalar in scalars}
        self.sums = [*self.coefficients.values(), *(branch.terms for branch in self.branches)]
        # The N for which ε = sᴺ makes every power an integer.
        self.ramification = math.lcm(*(order.q for terms in self.sums for order in terms))
        written = (value for values in branches.values() for value in values)
        used = sympy.Tuple(*scalars, *written, *given.relations).free_symbols | given.class_parameters
        refuse_look_alikes(used, GAME_SYMBOLS)
        self.parameters = tuple(sorted(used - {eps, *KEYS, *SIZES}, key=str))
        self._validate_symbols()
        self._validate_scalars()
        self._validate_count()

    def _validate_symbols(self) -> None:
        for parameter in self.parameters:
            if not isinstance(parameter, sympy.Symbol) or (parameter.is_complex and not parameter.is_real):
                raise InputError(f"{parameter} is not a real scalar; hypotheses on matrices are like invertible(B)")
        for key in filter(sympy.Tuple(*self.coefficients).has, KEYS):
            raise InputError(f"{key} may appear only in its own branches")
        for branch in self.branches:
            if not branch.terms:
                raise InputError(f"a branch of {branch.key} is 0, which has no last term to check it to")
            if branch.value.has(*(set(KEYS) - {branch.key})):
                raise InputError(f"a branch of {branch.key} may not mention the other keys")
        for symbol in self.given.class_parameters & {eps, *KEYS}:
            raise InputError(f"a condition on the game may not mention {symbol}")
        if any(relation.has(eps) for relation in self.given.relations):
            raise InputError("a hypothesis may not mention eps, which tends to 0")

    def _validate_scalars(self) -> None:
        for term in (term for terms in self.coefficients.values() for term in terms.values()):
            if not is_rational(term):
                raise InputError(f"in the matrix and in rest, {term} must be a rational function of the parameters")
        if self.ramification > MAX_RAMIFICATION or any(abs(p) > MAX_POWER for terms in self.sums for p in terms):
            raise InputError(
                f"powers of eps must lie within ±{MAX_POWER} with a common denominator of at most {MAX_RAMIFICATION}"
            )
        for key, value in self.where.items():
            if value.has(eps):
                raise InputError(f"the matrix for {key} may not depend on eps")
            if key != sigma and (value.rows != value.cols or words.expand(value.T) != words.expand(value)):
                raise InputError(f"the matrix for {key}, {value}, is not symmetric")

    def _validate_count(self) -> None:
        if self.where or [len(self.written.get(key, ())) for key in KEYS] == [2, 1, 1]:
            return
        for shape in self.shapes:
            total = sum(counts(shape)[branch.key] for branch in self.branches) + shape.rest
            if total != shape.d1 + shape.d2:
                raise InputError(
                    f"the branches do not add up to d1 + d2: they give {total} eigenvalues at {shape}; "
                    "list two branches for sigma, one for mu and one for nu"
                )

    @cached_property
    def by_order(self) -> dict[sympy.Rational, list[list[words.Words]]]:
        """The matrix as {power of ε: blocks}."""
        parts: dict[sympy.Rational, list[list[dict]]] = {}
        for i, j in ((0, 0), (0, 1), (1, 0), (1, 1)):
            for word, scalar in words.expand(self.matrix[i][j]).items():
                for order, coefficient in self.coefficients[scalar].items():
                    parts.setdefault(order, [[{}, {}], [{}, {}]])[i][j][word] = coefficient
        return parts  # type: ignore[return-value]

    @cached_property
    def leading(self) -> dict[tuple[sympy.Symbol, sympy.Rational], tuple[sympy.Expr, ...]]:
        """The first coefficients of the branches, by their key and their first power of ε."""
        starts = [((branch.key, min(branch.terms)), branch.terms[min(branch.terms)]) for branch in self.branches]
        return {start: tuple(c for other, c in starts if other == start) for start, _ in starts}

    @cached_property
    def discriminants(self) -> list[sympy.Expr]:
        """One vanishes where two branches of a key start alike."""
        pairs = (pair for coefficients in self.leading.values() for pair in combinations(coefficients, 2))
        return [sympy.expand((first - second) ** 2) for first, second in pairs]

    @property
    def terms(self) -> int:
        """The most terms that a branch has."""
        return max((len(branch.terms) for branch in self.branches), default=1)

    def _clauses(self, shape: Shape | None) -> list[list[Property]]:
        """Those that hold of every game, without the alternatives that a shape rules out."""
        ruled_out = {B: shape.r < shape.d2, H: shape.rest > 0} if shape else {}
        clauses = (
            clause for condition in self.given.conditions if not condition.negated for clause in condition.clauses
        )
        return [
            [p for p in clause if not (p.quality == "invertible" and ruled_out.get(p.matrix))] for clause in clauses
        ]

    def facts(self, shape: Shape | None = None) -> list[sympy.Rel]:
        """What the conditions say of each eigenvalue μ of S_res and each ν of −B."""
        return [_FACTS[clause[0]] for clause in self._clauses(shape) if len(clause) == 1 and clause[0] in _FACTS]

    @cached_property
    def shapes(self) -> tuple[Shape, ...]:
        """The shapes that the hypotheses leave, smallest first."""
        on_sizes = [relation for relation in self.given.relations if relation.free_symbols <= set(SIZES)]
        left = (shape for shape in shapes() if all(relation.xreplace(sizes(shape)) for relation in on_sizes))
        return tuple(shape for shape in left if all(self._clauses(shape)))


def counts(shape: Shape) -> dict[sympy.Symbol, int]:
    """How many values each key has."""
    return {sigma: shape.q, mu: shape.d1 - shape.q, nu: shape.r}
