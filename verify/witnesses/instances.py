"""Rational values for the sizes, scalars and matrices of a statement, and exact evaluation at them."""

from collections.abc import Mapping
from typing import Any, TypeAlias

import sympy
from flint import fmpq, fmpq_mat, fmpq_poly

from verify.exact.numbers.convert import matrix_to_sympy, to_sympy
from verify.exact.numbers.evaluate import AtPoint
from verify.exact.numbers.numberfield import interpolate
from verify.kernel.meaning import paths
from verify.kernel.refusal import Rejected
from verify.kernel.rules.blocks import at_infinity
from verify.kernel.terms import Term, body_at, fresh, subterms
from verify.language.branches import with_branches
from verify.language.from_sympy import to_term
from verify.language.to_sympy import to_sympy as term_to_sympy
from verify.witnesses.explicit import explicit

Value: TypeAlias = fmpq | fmpq_mat


class NotRational(ArithmeticError):
    """The value is not reached by rational arithmetic alone."""


def as_sympy(value: Value) -> sympy.Basic:
    return matrix_to_sympy(value) if isinstance(value, fmpq_mat) else to_sympy(value)


def _term(node: sympy.Basic | Term) -> Term:
    return node if isinstance(node, Term) else to_term(node)


class Assignment:
    """A value for each symbol. Evaluation raises ``ZeroDivisionError`` where a term has no value."""

    def __init__(self, values: Mapping[sympy.Basic, Value]) -> None:
        self.values = values
        self._at = AtPoint({_term(symbol): value for symbol, value in values.items()})

    def in_sympy(self) -> dict[sympy.Basic, sympy.Basic]:
        return {symbol: as_sympy(value) for symbol, value in self.values.items()}

    def value(self, node: sympy.Basic | Term) -> sympy.Basic:
        """The exact value. SymPy writes out one that rational arithmetic does not reach."""
        try:
            return as_sympy(self.rational(node))
        except NotRational:
            result = explicit(term_to_sympy(_term(node)), self.in_sympy())
        if result.has(sympy.zoo, sympy.nan):
            raise ZeroDivisionError(f"{node} has no value")
        return result

    def size(self, node: sympy.Expr | int) -> int:
        return node if isinstance(node, int) else int(self.rational(node))

    def rational(self, node: sympy.Basic | Term) -> Any:
        if (term := _term(node)).op == "limit":
            return self._limit(term)
        if "cases" in term.ops:  # ``AtPoint`` decides only the tests of classical terms
            raise NotRational(term)
        if (value := self._at.rational(term)) is not None:
            return value
        for power in (part for part in subterms(term) if part.op in ("pow", "cpow")):
            whole, base, exponent = map(self._at.rational, (power, *power.args))
            if whole is None and base is not None and exponent is not None and exponent.q == 1:
                raise ZeroDivisionError(power)
        raise NotRational(term)

    def _limit(self, limit: Term) -> Any:
        """By substitution, where the kernel's rule for that applies."""
        t = fresh("real", limit)
        try:
            ways = paths(limit.args[2], limit.labels[0], t)
            return [self.rational(at_infinity(with_branches(body_at(limit, way)), t, [])) for way in ways][0]  # noqa: RUF015
        except (Rejected, ZeroDivisionError):  # the limit may exist all the same
            raise NotRational(limit) from None

    def polynomial(self, term: Term, variable: sympy.Symbol) -> fmpq_poly:
        """A polynomial in a variable that has no value here, by interpolation."""

        def at(point: int) -> Assignment:
            return Assignment({**self.values, variable: fmpq(point)})

        return interpolate([at(k).rational(term) for k in range(at(0)._degree_bound(term, to_term(variable)) + 1)])

    def _degree_bound(self, term: Term, x: Term) -> int:
        if term is x or x not in term.free:
            return int(term is x)
        bounds = [self._degree_bound(part, x) for part in term.args]
        if term.op in ("det", "pow", "cpow"):
            times = self.rational(term.args[0]).nrows() if term.op == "det" else self.rational(term.args[1])
            if times < 0 or fmpq(times).q > 1:
                raise NotRational(term)
            return bounds[0] * int(times)
        return sum(bounds) if term.op == "mul" else max(bounds)
