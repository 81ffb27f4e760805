"""A user's matrix in ε, checked and split into the terms of its nonzero entries."""

import math
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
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
SparseMatrix = dict[tuple[int, int], fmpq | int]


@dataclass(frozen=True)
class EpsEntries:
    """The sum of product·``factors[product]`` over the SymPy products in the entries. Few of them differ, as a rule."""

    size: int
    factors: Mapping[sympy.Expr, SparseMatrix]

    @staticmethod
    def read(matrix: Any) -> "EpsEntries":
        matrix = _as_matrix(matrix)
        if not matrix.is_square:
            raise InputError(f"the matrix is {matrix.rows}×{matrix.cols}, not square")
        if matrix.rows > MAX_SIZE:
            raise InputError(f"the matrix has {matrix.rows} rows; the limit is {MAX_SIZE}")
        factors: dict[sympy.Expr, SparseMatrix] = defaultdict(dict)
        for place, entry in matrix.iter_items():
            for term in entry.args if entry.is_Add else (entry,):
                number, product = term.as_coeff_Mul()
                sparse = factors[product]
                sparse[place] = sparse.get(place, 0) + (number.p if number.is_Integer else rational(number))
        entries = EpsEntries(matrix.rows, dict(factors))
        entries.orders()  # checks every entry, also those that lie outside the blocks
        return entries

    def orders(self) -> set[sympy.Rational]:
        """The powers of ε that occur."""
        return {order for product in self.factors for (order, _), _ in _monomials(product)}

    def blocks(self) -> "list[EpsEntries]":
        """The diagonal blocks of the finest block-triangular form, the largest first. They share out the spectrum."""
        indices, nonzero = range(self.size), set().union(*self.factors.values())
        if any(all((i, j) in nonzero and (j, i) in nonzero for j in indices) for i in indices):
            return [self]  # a full row and column link everything
        components = sorted(strongly_connected_components((indices, sorted(nonzero))), key=len, reverse=True)
        if len(components) == 1:
            return [self]
        block = {i: k for k, component in enumerate(components) for i in component}
        local = {i: k for component in components for k, i in enumerate(component)}
        parts: list[dict[sympy.Expr, SparseMatrix]] = [{} for _ in components]
        for product, sparse in self.factors.items():
            for (i, j), factor in sparse.items():
                if block[i] == block[j]:
                    parts[block[i]].setdefault(product, {})[local[i], local[j]] = factor
        return list(map(EpsEntries, map(len, components), parts))

    def coefficient_matrices(self) -> dict[tuple[fmpq, sympy.Expr], fmpq_mat]:
        """The rational matrix that multiplies each monomial."""
        matrices: dict[Monomial, fmpq_mat] = {}
        for product, sparse in self.factors.items():
            matrix = fmpq_mat(self.size, self.size)
            for place, factor in sparse.items():
                matrix[place] = factor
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
