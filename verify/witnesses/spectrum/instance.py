"""A ``Spectrum`` at one game and one choice of parameters, decided over ℚ with no tolerance and no value of ε.

A branch b + o(εᵖ) is a ball of Puiseux series: those that agree with b up to εᵖ. Two such balls are nested or disjoint,
so by Hall's theorem the eigenvalues match the branches one to one exactly if each ball holds at least as many
eigenvalues as it holds balls.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from math import prod
from typing import NamedTuple

import sympy
from flint import fmpq, fmpq_mat, fmpq_mpoly_ctx, fmpq_poly

from verify.epsilon import eps
from verify.errors import InputError
from verify.evidence import Evidence, Layer, Math, Witness
from verify.exact.eigenvalues.charpoly import EpsPolynomial, charpoly
from verify.exact.eigenvalues.matrix import EpsMatrix
from verify.exact.numbers.algebraic import Algebraic
from verify.exact.numbers.convert import from_blocks, rational, to_sympy
from verify.exact.numbers.evaluate import Undefined, satisfies, value
from verify.exact.numbers.linear import nonzero_part
from verify.exact.polynomials.deflation import deflate
from verify.exact.polynomials.puiseux import Expansion, expansions
from verify.games import words
from verify.games.spectrum.problem import SpectrumProblem, multiplied_out
from verify.games.symbols import KEYS, mu, sigma, sizes
from verify.kernel.balls import Inconclusive
from verify.typeset import math
from verify.witnesses.game_data import GameInstance, as_data, matrices, on_game, refuted
from verify.witnesses.rechecks.spectrum import spectrum_differs

_REASONS = {
    "rest": "the d₂ − r − q remaining eigenvalues are not exactly the value claimed",
    "count": "the branches do not give as many eigenvalues as the matrix has",
    "branches": "the eigenvalues do not match the branches",
    "vanishes": "an eigenvalue that is claimed to be nonzero is 0 for every ε",
    "vanishes somewhere": "an eigenvalue that is claimed to be nonzero is 0 at some ε > 0",
}
_S = sympy.Dummy("s", positive=True)


def series(terms: Iterable[tuple[sympy.Rational, sympy.Expr]], precision: sympy.Rational | None) -> Math:
    """Σ coefficient·ε^power, largest term first, with the error that is claimed of it."""
    parts = [math(coefficient * eps**order) for order, coefficient in terms]
    if precision is not None:
        power = math(eps**precision)
        parts.append(Math(f"o({power.text})", rf"o\left({power.latex}\right)"))
    line = math(*parts, between="+") if parts else math(sympy.S.Zero)
    return Math(line.text.replace("+ -", "- "), line.latex.replace("+ -", "- "))


def _expansion(terms: Expansion, precision: fmpq | None) -> Math:
    written = [(to_sympy(order), coefficient.as_expr()) for order, coefficient in terms]
    return series(written, None if precision is None else to_sympy(precision))


class SeriesBall(NamedTuple):
    """The series that start with the nonzero ``terms`` and have no other term up to ε^precision."""

    key: sympy.Symbol
    terms: Expansion
    precision: fmpq

    def holds(self, series: Expansion) -> bool:
        return self.terms == tuple(term for term in series if term[0] <= self.precision)


def _matches(balls: Sequence[SeriesBall], roots: Sequence[Expansion]) -> bool:
    return all(
        sum(map(ball.holds, roots)) >= sum(b.precision >= ball.precision and ball.holds(b.terms) for b in balls)
        for ball in balls
    )


@dataclass(frozen=True, repr=False)
class SpectrumInstance(GameInstance[SpectrumProblem]):
    @cached_property
    def scalars(self) -> dict[sympy.Symbol, sympy.Rational]:
        """The parameters, the dimensions and the ranks."""
        return {**self.point, **sizes(self.game.shape)}

    def _number(self, expression: sympy.Expr) -> fmpq:
        if not (number := expression.xreplace(self.scalars)).is_Rational:
            raise Undefined(f"{expression} divides by zero")
        return rational(number)

    @cached_property
    def matrix(self) -> dict[fmpq, fmpq_mat]:
        """The statement's matrix as {power of ε: coefficient}."""
        game, n = self.game, (self.game.d1, self.game.d2)
        return {
            rational(order): from_blocks(
                [[words.on_game(blocks[i][j], game, n[i], n[j], self._number) for j in range(2)] for i in range(2)]
            )
            for order, blocks in self.problem.by_order.items()
        }

    @cached_property
    def charpoly(self) -> EpsPolynomial:
        return charpoly(EpsMatrix.from_orders(self.game.d1 + self.game.d2, self.matrix))

    @cached_property
    def polynomials(self) -> dict[sympy.Symbol, fmpq_poly]:
        """For each key, the polynomial whose roots are its values (for σ, their squares)."""
        found = {key: self.game.polynomials[key.name] for key in KEYS}
        for key, square in self.problem.squares.items():
            n = int(square.rows.xreplace(self.scalars))
            polynomial = words.on_game(words.expand(square), self.game, n, n, self._number).charpoly()
            found[key] = polynomial if key == mu else nonzero_part(polynomial)
        return found

    def spectrum(self, key: sympy.Symbol) -> list[Algebraic]:
        """The key's values, with multiplicity."""
        if key != sigma:
            return Algebraic.roots(self.polynomials[key])
        return [root for root in Algebraic.roots(self.polynomials[key](fmpq_poly([0, 0, 1]))) if root.sign() > 0]

    def satisfies(self, relation: sympy.Basic) -> bool:
        """A relation that mentions a key must hold for each of its values."""
        keys = [key for key in KEYS if relation.has(key)]
        points = (dict(zip(keys, values, strict=True)) for values in product(*map(self.spectrum, keys)))
        return all(satisfies(relation, self.scalars | point) for point in points)

    def _over_values(self, key: sympy.Symbol, polynomial: sympy.Poly) -> list[Algebraic]:
        """The roots λ for all values of the key, by a resultant: no root of the key's polynomial is computed."""
        ring, keys = fmpq_mpoly_ctx.get(("k", "t")), self.polynomials[key]
        (k, t), scalars = ring.gens(), list(map(self._number, polynomial.gens[2:]))
        terms = (rational(c) * prod(map(pow, (k, t, *scalars), powers)) for powers, c in polynomial.terms())
        resultant = sum(terms, 0 * k).resultant(sum(c * t**power for power, c in enumerate(keys.coeffs())), "t")
        if (degree := resultant.degrees()[0]) != polynomial.degree(0) * keys.degree():
            raise Undefined(f"a branch of {key} divides by zero")
        return Algebraic.roots(fmpq_poly([resultant[power, 0] for power in range(degree + 1)]))

    def _series(self, key: sympy.Symbol, order: sympy.Rational) -> Iterator[list[tuple[sympy.Rational, Algebraic]]]:
        """The key's branches that start at this power of ε, at each of its values."""
        group = [branch for branch in self.problem.branches if (branch.key, min(branch.terms)) == (key, order)]
        polynomial = multiplied_out(key, self.problem.leading[key, order])
        if polynomial is not None and all(len(branch.terms) == 1 for branch in group):
            return ([(order, root)] for root in self._over_values(key, polynomial))
        points = [self.scalars | {key: root} for root in self.spectrum(key)]
        return ([(p, value(term, point)) for p, term in branch.terms.items()] for point in points for branch in group)

    @cached_property
    def predicted(self) -> list[SeriesBall]:
        return [
            SeriesBall(key, tuple((rational(p), c) for p, c in terms if not c.is_zero), rational(terms[-1][0]))
            for key, order in self.problem.leading
            if self.polynomials[key].degree() > 0
            for terms in self._series(key, order)
        ]

    @cached_property
    def flaw(self) -> str | None:
        """The first part of the statement that is false here, as a key of ``_REASONS``; None if all of it is true."""
        problem, polynomial = self.problem, self.charpoly
        for _ in range(self.game.shape.rest):
            rest = {rational(order): self._number(c) for order, c in problem.coefficients[problem.rest].items()}
            if (quotient := deflate(polynomial, rest)) is None:
                return "rest"
            polynomial = quotient
        balls, roots = self.predicted, expansions(polynomial, problem.terms)
        if len(balls) != len(roots):
            return "count"
        if not _matches(balls, roots):
            return "branches"
        # Only a branch that is 0 as far as it is written, and is not claimed nonzero, can take a zero eigenvalue.
        if not _matches([b for b in balls if b.terms or b.key in problem.nonzero_keys], list(filter(None, roots))):
            return "vanishes"
        zeros = Algebraic.roots(nonzero_part(polynomial.coefficients[0])) if problem.always_nonzero else []
        return "vanishes somewhere" if any(s.is_real and s.sign() > 0 for s in zeros) else None

    def holds(self) -> bool | None:
        try:
            return self.flaw is None if self.is_admitted else None
        except Undefined as error:
            raise InputError(f"{error} at {self}; add a hypothesis that rules this out") from None
        except Inconclusive as error:
            raise InputError(f"the branches cannot be decided exactly at {self}: {error}") from None

    def refutation(self, layer: Layer, found_by: str = "") -> Evidence:
        problem, flaw, N = self.problem, self.flaw, self.problem.ramification
        assert flaw is not None
        claimed = [_expansion(ball.terms, ball.precision) for ball in self.predicted]
        predicted = math(*claimed, *[problem.rest.xreplace(self.scalars)] * self.game.shape.rest, between=",")
        roots = expansions(self.charpoly, problem.terms)
        witness = Witness(
            self.values,
            predicted=math(predicted, Math("(nonzero)", r"\quad\text{(nonzero)}")) if "vanishes" in flaw else predicted,
            actual=math(*(_expansion(x, x[-1][0] if len(x) == problem.terms else None) for x in roots), between=","),
            recheck="decided by FLINT's characteristic polynomial, and confirmed from A, B and C by SymPy",
            region=str(self.game.shape),
        )
        at = {**self.point, eps: _S**N}
        stated = [
            [[block.xreplace(at) for block in row] for row in problem.matrix],
            dict.fromkeys(KEYS) | {key: matrix.xreplace(at) for key, matrix in problem.where.items()},
            [(relation.xreplace(at), list(filter(relation.has, KEYS))) for relation in problem.given.relations],
            [(b.key, b.value.xreplace(at), b.precision * N, b.key in problem.nonzero_keys) for b in problem.branches],
            problem.rest.xreplace(at),
        ]
        conditions = [as_data(condition, at) for condition in problem.given.conditions]
        data = {"game": matrices(self.game), "conditions": conditions, "stated": on_game(stated), "s": _S, "flaw": flaw}
        return refuted(layer, found_by + _REASONS[flaw], witness, spectrum_differs, **data)
