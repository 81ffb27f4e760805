"""Polynomials whose coefficients are irrational constants, and matrices of them."""

import math
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import sympy
from flint import arb, arb_poly, ctx, fmpq_mpoly, fmpq_mpoly_ctx

from verify.exact.numbers.convert import rational, to_sympy
from verify.exact.numbers.linear import expanded_determinant
from verify.point.constants import Constants, atoms, compose

# Beyond this size the 2ⁿ minors of an expansion cost more than elimination's long products.
_EXPANDED = 10


def _split(entry: sympy.Expr) -> tuple[sympy.Rational, sympy.Expr]:
    """A rational factor and the rest, so that multiples of one constant share it."""
    content, rest = entry.primitive() if entry.is_Add else entry.as_coeff_Mul(rational=True)
    return (-content, -rest) if rest.is_Add and rest.could_extract_minus_sign() else (content, rest)


class ConstantRing:
    """Polynomials in z, s and the ``unknowns``: the constants that the entries are made of, or else the entries.

    Any relation between the unknowns comes to light when a value is asked for.
    """

    def __init__(self, entries: Iterable[sympy.Expr], constants: Constants) -> None:
        parts = {entry: _split(entry) for entry in entries}
        whole = {rest for _, rest in parts.values()} - {sympy.S.One}
        self.constants = constants
        self.unknowns = list(sympy.ordered(min(whole, set().union(*map(atoms, whole)), key=len)))
        self.z, self.s, *generators = fmpq_mpoly_ctx.get(("g", 2 + len(self.unknowns))).gens()
        images = dict(zip(self.unknowns, generators, strict=True))
        self.images = {
            entry: compose(rest, images, self.z**0) * rational(content) for entry, (content, rest) in parts.items()
        }
        self._balls: dict[int, list[arb]] = {}

    def _at(self, constant: fmpq_mpoly, values: Sequence[Any], number: Any) -> Iterable[Any]:
        """The terms, with values for the unknowns."""
        for powers, coefficient in constant.terms():
            factors = (value ** int(power) for value, power in zip(values, powers[2:], strict=True) if power)
            yield math.prod(factors, start=number(coefficient))

    def value(self, constant: fmpq_mpoly) -> arb:
        """A ball at the working precision, which is exactly 0 if and only if the constant is."""
        if ctx.prec not in self._balls:
            self._balls[ctx.prec] = [self.constants.ball(unknown, ctx.prec) for unknown in self.unknowns]
        ball = sum(self._at(constant, self._balls[ctx.prec], arb), arb(0))
        factors = [factor for factor, _ in constant.factor()[1]] if ball.contains(0) else []
        signs = (self.constants.sign(sympy.Add(*self._at(factor, self.unknowns, to_sympy))) for factor in factors)
        return ball if all(signs) else arb(0)

    def in_s(self, polynomial: fmpq_mpoly) -> arb_poly:
        """A polynomial that is free of z, in balls."""
        return arb_poly([self.value(coefficient) for coefficient in by_powers(polynomial, self.s)])


def by_powers(polynomial: fmpq_mpoly, variable: fmpq_mpoly) -> list[fmpq_mpoly]:
    """The coefficients of the powers of one variable, lowest first."""
    found = []
    while not polynomial.is_zero():
        polynomial, lowest = divmod(polynomial, variable)
        found.append(lowest)
    return found


def objects(height: int, width: int, entries: Iterable[Any]) -> np.ndarray:
    """A matrix of polynomials, each of which ``np.array`` would take for a sequence."""
    return np.fromiter(entries, object).reshape(height, width)


def shifted(matrix: np.ndarray, value: Any) -> list[list[Any]]:
    """The rows of M + value·I."""
    return list((matrix + np.eye(len(matrix), dtype=int) * objects(1, 1, [value])).tolist())


def determinant(rows: Sequence[Sequence[fmpq_mpoly]], one: fmpq_mpoly) -> fmpq_mpoly:
    """Of a matrix whose leading minors are not zero, such as z − M."""
    if len(rows) <= _EXPANDED:
        return expanded_determinant(rows, one)
    divisor = one
    while rows:  # Bareiss
        (pivot, *top), *below = rows
        rows = [[(pivot * a - first * b) / divisor for a, b in zip(rest, top, strict=True)] for first, *rest in below]
        divisor = pivot
    return divisor
