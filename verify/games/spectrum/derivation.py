"""A ``Spectrum`` on one shape with symbolic entries: its characteristic polynomial against the predicted one.

A branch's last term εᵖ gives the scale λ = centre + κεᵖ, where the centre is its earlier terms. If at each scale the
two polynomials have one limit in κ, up to a factor that the hypotheses keep nonzero, then on every game of the shape
each branch finds its eigenvalue.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from math import prod

import sympy
from sympy.polys.rings import PolyElement

from verify.epsilon import eps
from verify.evidence import Formula, Table
from verify.games.second_order import Shape
from verify.games.spectrum.normal_form import S, SymbolicGame, normal_form
from verify.games.spectrum.problem import LAMBDA, PredictedBranch, SpectrumProblem, T, is_rational, multiplied_out
from verify.games.symbols import KEYS, mu, sigma, sizes
from verify.provers.real.solver import entails
from verify.typeset import math, power_of_eps


class Mismatch(Exception):
    """For generic entries, the derivation does not give what the statement predicts."""


@lru_cache(maxsize=8)
def unbarred(problem: SpectrumProblem) -> list[PredictedBranch]:
    """The branches, with an absolute value written without its bars if the hypotheses give the sign."""

    def signed(argument: sympy.Expr) -> sympy.Expr:
        # A relation on another key says nothing of a game in which that has no value.
        known = [part for part in problem.given.relations if all(argument.has(key) for key in KEYS if part.has(key))]
        known += [fact for fact in problem.facts() if not fact.has(*problem.where)]
        sides = (side for side in (argument, -argument) if entails(known, sympy.Ge(side, 0, evaluate=False)))
        return next(sides, sympy.Abs(argument))

    return [b._replace(terms={p: c.replace(sympy.Abs, signed) for p, c in b.terms.items()}) for b in problem.branches]


@lru_cache(maxsize=8)
def derivable(problem: SpectrumProblem) -> list[PredictedBranch]:
    """Each branch as far as its centre is rational and free of the key, and no other branch ends there."""
    whole = unbarred(problem)

    def cut(branch: PredictedBranch) -> PredictedBranch:
        terms = {}
        for order, coefficient in branch.terms.items():
            terms[order] = coefficient
            if coefficient.has(*KEYS) or not is_rational(coefficient) or any(terms == other.terms for other in whole):
                break
        return branch._replace(terms=terms)

    return list(map(cut, whole))


def _coefficient(polynomial: PolyElement, power: int | None = None) -> PolyElement:
    """That of λ^power; by default the leading one."""
    return polynomial.coeff_wrt(0, polynomial.degree(0) if power is None else power)


def _lowest(polynomial: PolyElement, power: int = 0) -> PolyElement:
    """Put λ·s^power for λ, and keep the terms that are lowest in s."""
    weights = {monomial: monomial[0] * power + monomial[1] for monomial in polynomial}
    lowest = min(weights.values(), default=0)
    return polynomial.new({(m[0], 0, *m[2:]): c for m, c in polynomial.items() if weights[m] == lowest})


class Derivation:
    """Building it raises ``Mismatch`` unless the limits are as predicted.

    ``assumed`` holds what must not vanish, for the generic result to hold for every game of the shape.
    """

    def __init__(self, problem: SpectrumProblem, shape: Shape) -> None:
        self.problem, self.form, self.N = problem, normal_form(shape, problem.parameters), problem.ramification
        self.charpoly = self.form.charpoly(problem.matrix, self.N, LAMBDA)
        remaining, _ = self.form.fraction(LAMBDA - problem.rest, self.N)
        reduced, remainder = self.charpoly.div(remaining**shape.rest) if shape.rest else (self.charpoly, 0)
        if remainder:
            raise Mismatch("the remaining eigenvalues do not divide the characteristic polynomial")
        self.assumed = [_coefficient(self.charpoly), *[_coefficient(reduced, 0)] * problem.always_nonzero]
        predicted = {key: product for key in problem.written if (product := self._predicted(key))}
        if sum(product.degree(0) for product in predicted.values()) != reduced.degree(0):
            raise Mismatch("the branches do not give as many eigenvalues as the matrix has")
        self.limits: dict[str, PolyElement] = {}
        ends = (
            (b.value - b.terms[b.precision] * eps**b.precision, b.precision)
            for b in derivable(problem)
            if b.key in predicted
        )
        for centre, order in sorted(dict.fromkeys(ends), key=lambda scale: scale[1]):
            derived, *parts = (self._limit(part, centre, order) for part in (reduced, *predicted.values()))
            claimed, scale = (
                prod(parts),
                f"λ = {centre} + κ·{power_of_eps(order)}".replace("= 0 +", "=").removesuffix("·1"),
            )
            if derived * _coefficient(claimed) != claimed * _coefficient(derived):
                raise Mismatch(f"the limit polynomial at {scale} is not the predicted one")
            self.assumed += [_coefficient(derived), _coefficient(claimed)]
            self.limits[scale] = derived

    def _key_polynomial(self, key: sympy.Symbol) -> PolyElement:
        """The polynomial in T whose roots are the key's values, or for σ their squares."""
        ring = self.form.ring
        if key not in self.problem.where:
            return prod(
                (ring(T) - ring(value) ** (1 + (key == sigma)) for value in self.form.values[key]), start=ring.one
            )
        polynomial = self.form.charpoly(((self.problem.squares[key],),), 1, T)
        if key != mu:
            polynomial = polynomial.exquo(ring(T) ** polynomial.tail_degree(2))
            self.assumed.append(polynomial.coeff_wrt(2, 0))
        self.assumed.append(polynomial.coeff_wrt(2, polynomial.degree(2)))
        return polynomial

    def _predicted(self, key: sympy.Symbol) -> PolyElement | None:
        """∏(λ − branch) over the key's values, if it has any."""
        if not (keys := self._key_polynomial(key)).degree(2):
            return None
        at = {eps: S**self.N, **sizes(self.form.shape)}
        each = multiplied_out(key, tuple(b.value.xreplace(at) for b in derivable(self.problem) if b.key == key))
        if each is None:
            raise Mismatch(f"the branches of {key} do not multiply out to a rational polynomial")
        product = self.form.over_roots(keys, self.form.ring(each.as_expr()))
        self.assumed.append(_coefficient(product))
        if key in self.problem.nonzero_keys:
            self.assumed.append(_lowest(_coefficient(product, 0)))
        return product

    def _limit(self, polynomial: PolyElement, centre: sympy.Expr, order: sympy.Rational) -> PolyElement:
        if centre != 0:
            (top, bottom), n = self.form.fraction(LAMBDA + centre, self.N), polynomial.degree(0)
            polynomial = sum(_coefficient(polynomial, k) * top**k * bottom ** (n - k) for k in range(n + 1))
        return _lowest(polynomial, int(order * self.N))

    def assumed_factors(self) -> Iterator[sympy.Expr]:
        """The irreducible factors that were taken to be nonzero. Zero counts as a factor of itself."""
        factors = (factor for part in dict.fromkeys(self.assumed) for factor, _ in self.form.factors(part))
        return (factor.as_expr() for factor in dict.fromkeys(factors) if not factor or not factor.is_ground)

    def written_out(self) -> tuple[tuple[Formula, ...], Table]:
        """The normal form, its determinant and its limit polynomials; and its characteristic polynomial."""
        return _written_out(self.form, self.problem.matrix, self.N, tuple(self.limits.items()))


@lru_cache(maxsize=16)  # a theorem and its clauses share all of it
def _written_out(
    form: SymbolicGame, matrix: tuple, N: int, limits: Sequence[tuple[str, PolyElement]]
) -> tuple[tuple[Formula, ...], Table]:
    def factorised(polynomial: PolyElement) -> sympy.Expr:
        return form.readable(sympy.Mul(*(factor.as_expr() ** k for factor, k in form.factors(polynomial))), N)

    charpoly, (numerator, denominator) = form.charpoly(matrix, N, LAMBDA), form.matrix(matrix, N)
    n, lead, rows = charpoly.degree(0), factorised(_coefficient(charpoly)), []
    formulas = (
        Formula(f"normal form at {form.shape}", math(form.readable(numerator.to_Matrix() / denominator.as_expr(), N))),
        Formula("determinant", math(factorised((-1) ** n * _coefficient(charpoly, 0)) / lead)),
        *(Formula(f"limit at {scale}", math(factorised(limit))) for scale, limit in limits),
    )
    for k in range(n, -1, -1):
        terms = (term / lead for term in sympy.Add.make_args(form.readable(_coefficient(charpoly, k).as_expr(), N)))
        rows.append((math(sympy.Symbol("lambda") ** k), math(sympy.collect(sympy.Add(*terms), eps))))
    return formulas, Table(f"Characteristic polynomial at {form.shape}", ("term", "coefficient"), tuple(rows))
