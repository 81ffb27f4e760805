"""Kernels, pseudo-inverses and inertia over ℚ, and determinants of polynomials. A matrix may be empty."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from flint import fmpq_mat, fmpq_poly


def kernel(matrix: fmpq_mat) -> fmpq_mat:
    """A matrix whose columns are a basis of the kernel."""
    basis, nullity = matrix.numer_denom()[0].nullspace()
    n = matrix.ncols()
    return fmpq_mat(n, nullity, [basis[i, j] for i in range(n) for j in range(nullity)])


def left_inverse(basis: fmpq_mat) -> fmpq_mat:
    """(NᵀN)⁻¹Nᵀ for independent columns N."""
    return (basis.transpose() * basis).solve(basis.transpose())


def onto_kernel(matrix: fmpq_mat) -> fmpq_mat:
    """The orthogonal projector."""
    basis = kernel(matrix)
    return basis * left_inverse(basis)


def nonzero_part(polynomial: fmpq_poly) -> fmpq_poly:
    """The polynomial without its roots at 0."""
    return polynomial.right_shift(next(k for k, c in enumerate(polynomial.coeffs()) if c))


def inertia(polynomial: fmpq_poly) -> tuple[int, int, int]:
    """How many roots are negative, zero and positive, if all are real: Descartes' rule is then exact."""
    nonzero = nonzero_part(polynomial)
    positive = sum(a * b < 0 for a, b in pairwise(c for c in nonzero.coeffs() if c))
    return nonzero.degree() - positive, polynomial.degree() - nonzero.degree(), positive


def expanded_determinant(rows: Sequence[Sequence[Any]], one: Any) -> Any:
    """Laplace expansion neither divides nor forms terms that must cancel, so a ball is exactly 0 if every term is."""
    minors = {0: one}  # of the rows so far, keyed by the set of columns, as bits
    for row in rows:
        larger: dict[int, Any] = defaultdict(lambda: one * 0)
        entries = [(j, entry) for j, entry in enumerate(row) if len(entry)]
        for columns, minor in minors.items():
            for j, entry in entries:
                if not columns >> j & 1:
                    larger[columns | 1 << j] += -entry * minor if (columns >> j).bit_count() % 2 else entry * minor
        minors = larger
    return minors[2 ** len(rows) - 1]
