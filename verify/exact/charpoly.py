"""The exact characteristic polynomial of a matrix in ε."""

from dataclasses import dataclass

from flint import fmpq_mat, fmpq_poly

from verify.exact.matrix import EpsMatrix


@dataclass(frozen=True)
class EpsPolynomial:
    """Σ coefficients[k](s)·λᵏ with ε = s^ramification."""

    ramification: int
    coefficients: tuple[fmpq_poly, ...]


def charpoly(matrix: EpsMatrix) -> EpsPolynomial:
    """det(λ − M), times the power of s that clears negative powers: FLINT's charpoly at integers, interpolated."""
    n = matrix.size
    low = min(0, *matrix.terms) if matrix.terms else 0
    terms = {power - low: term for power, term in matrix.terms.items()}
    degree = sum(
        max((power for power, term in terms.items() if any(term[i, j] for j in range(n))), default=0) for i in range(n)
    )
    nodes = [k - degree // 2 for k in range(degree + 1)]
    values = [sum((term * s**power for power, term in terms.items()), fmpq_mat(n, n)).charpoly() for s in nodes]
    vandermonde = fmpq_mat([[s**k for k in range(degree + 1)] for s in nodes])
    solved = vandermonde.solve(fmpq_mat([[p[k] for k in range(n + 1)] for p in values]))
    columns = enumerate(solved.transpose().tolist())
    return EpsPolynomial(matrix.ramification, tuple(fmpq_poly(column).left_shift(-low * k) for k, column in columns))
