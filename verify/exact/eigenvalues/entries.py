"""A user's matrix in ε, checked and split into the terms of its nonzero entries."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

import sympy
from flint import fmpq, fmpq_mat
from sympy.utilities.iterables import strongly_connected_components

from verify.epsilon import eps, powers_of_eps, refuse_look_alikes
from verify.errors import InputError
from verify.exact.numbers.convert import rational, to_sympy
from verify.language import limits

MAX_SIZE = 200
MAX_RAMIFICATION = 1000
# Each power of ε is held as a dense matrix.
MAX_CELLS = 4_000_000

# (order, constant) stands for constant·ε^order. The constant is 1, or an irrational number such as I or sqrt(2).
Monomial = tuple[sympy.Rational, sympy.Expr]


@dataclass(frozen=True)
class EpsEntries:
    """Entry (i, j) is the sum of factor·product over ``nonzero[i, j]``. Few products differ, as a rule."""

    size: int
    nonzero: Mapping[tuple[int, int], Sequence[tuple[fmpq, sympy.Expr]]]

    @staticmethod
    def read(matrix: Any) -> "EpsEntries":
        matrix = _as_matrix(matrix)
        if not matrix.is_square:
            raise InputError(f"the matrix is {matrix.rows}×{matrix.cols}, not square")
        if matrix.rows > MAX_SIZE:
            raise InputError(f"the matrix has {matrix.rows} rows; the limit is {MAX_SIZE}")
        entries = EpsEntries(matrix.rows, {place: _terms(entry) for place, entry in matrix.todok().items()})
        entries.orders()  # checks every entry, also those that lie outside the blocks
        return entries

    @cached_property
    def _by_product(self) -> dict[sympy.Expr, list[tuple[tuple[int, int], fmpq]]]:
        groups = defaultdict(list)
        for place, terms in self.nonzero.items():
            for factor, product in terms:
                groups[product].append((place, factor))
        return groups

    def orders(self) -> set[sympy.Rational]:
        """The powers of ε that occur."""
        return {order for product in self._by_product for (order, _), _ in _monomials(product)}

    def blocks(self) -> "list[EpsEntries]":
        """The diagonal blocks of the finest block-triangular form, the largest first. They share out the spectrum."""
        indices = range(self.size)
        if any(all((i, j) in self.nonzero and (j, i) in self.nonzero for j in indices) for i in indices):
            return [self]  # a full row and column link everything
        components = strongly_connected_components((indices, list(self.nonzero)))
        if len(components) == 1:
            return [self]
        blocks = []
        for component in sorted(components, key=len, reverse=True):
            local = list(enumerate(component))
            nonzero = {(a, b): self.nonzero[i, j] for a, i in local for b, j in local if (i, j) in self.nonzero}
            blocks.append(EpsEntries(len(component), nonzero))
        return blocks

    def coefficient_matrices(self) -> dict[tuple[fmpq, sympy.Expr], fmpq_mat]:
        """The rational matrix that multiplies each monomial."""
        matrices: dict[Monomial, fmpq_mat] = {}
        for product, factors in self._by_product.items():
            matrix = fmpq_mat(self.size, self.size)
            for place, factor in factors:
                matrix[place] += factor
            for monomial, factor in _monomials(product):
                matrices[monomial] = matrices[monomial] + factor * matrix if monomial in matrices else factor * matrix
                if len(matrices) * self.size**2 > MAX_CELLS:
                    raise InputError(f"{self.size} rows allow at most {len(matrices) - 1} different powers of eps")
        if (ramification := math.lcm(*(order.q for order, _ in matrices))) > MAX_RAMIFICATION:
            raise InputError(f"the exponents' common denominator is {ramification}; the limit is {MAX_RAMIFICATION}")
        return {(rational(order), constant): matrix for (order, constant), matrix in matrices.items()}


def _as_matrix(matrix: Any) -> sympy.MatrixBase:
    if isinstance(matrix, sympy.MatrixBase):
        return matrix
    try:
        if isinstance(matrix, sympy.MatrixExpr):
            return matrix.as_explicit()
        # Strictly, since SymPy would run text as Python.
        rows = [[sympy.sympify(entry, strict=True) for entry in row] for row in matrix]
    except (TypeError, ValueError):
        raise InputError("the matrix must be a SymPy matrix, or rows of numbers and SymPy expressions") from None
    if len({len(row) for row in rows}) > 1:
        raise InputError("the matrix's rows differ in length")
    if not all(isinstance(entry, sympy.Expr) and not entry.is_Matrix for row in rows for entry in row):
        raise InputError("each entry of the matrix must be a number or a scalar SymPy expression")
    return sympy.Matrix(rows)


def _terms(entry: sympy.Expr) -> list[tuple[fmpq, sympy.Expr]]:
    terms = []
    for term in entry.args if entry.is_Add else (entry,):
        number, product = term.as_coeff_Mul()
        terms.append((fmpq(number.p, number.q) if number.is_Rational else rational(number), product))
    return terms


@lru_cache(maxsize=4096)
def _monomials(product: sympy.Expr) -> tuple[tuple[Monomial, fmpq], ...]:
    """Multiply out a product."""
    refuse_look_alikes(product.free_symbols, [eps])
    if unknown := product.free_symbols - {eps}:
        raise InputError(f"the matrix may depend on eps alone, not on {min(map(str, unknown))}")
    product = product.xreplace({x: to_sympy(rational(x)) for x in product.atoms(sympy.Float)})
    if product.has(sympy.nan, sympy.zoo, sympy.oo, -sympy.oo):
        raise InputError(f"an entry holds {product}, which is not finite")
    limits.size(product)
    factors: dict[Monomial, fmpq] = defaultdict(fmpq)
    for order, coefficient in powers_of_eps(product).items():
        for constant, factor in sympy.expand(coefficient).as_coefficients_dict().items():
            factors[order, constant] += rational(factor)
    return tuple(factors.items())
