"""Eigenvalues of large real matrices: floating point proposes them, and balls bound their error.

The error is absolute, near the rounding of the largest entry, and grows with the condition of the eigenvectors.
"""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import pairwise

import numpy as np
from flint import acb, arb, arb_mat, ctx, fmpq_mat, fmpz_mat

from verify.exact.numbers.algebraic import Inconclusive
from verify.exact.numbers.convert import identity

_BITS = 64
# A spectral radius with fewer right bits suggests a Jordan block.
_SHARP = 20


def floats(matrix: arb_mat | fmpq_mat) -> np.ndarray:
    return np.array(list(map(float, matrix.entries()))).reshape(matrix.nrows(), matrix.ncols())


@contextmanager
def proposing() -> Iterator[None]:
    """Around work in floats, which may overflow."""
    try:
        with np.errstate(all="ignore"):
            yield
    except np.linalg.LinAlgError:
        raise Inconclusive("floating point found no eigenvalues") from None


def _norm(matrix: arb_mat) -> arb:
    """A bound on the Frobenius norm."""
    return sum((entry * entry for entry in matrix.entries()), arb(0)).abs_upper().sqrt()


def distance(matrix: arb_mat, basis: np.ndarray, form: np.ndarray) -> arb:
    """A bound on the Frobenius norm of X⁻¹MX − D, for any ``basis`` X and any ``form`` D.

    For any Y that matrix is (YX)⁻¹·Y(MX − XD), and ‖(YX)⁻¹‖₂ ≤ 1/(1 − ‖I − YX‖).
    """
    with proposing():
        X, Y, D = (arb_mat(part.tolist()) for part in (basis, np.linalg.inv(basis), form))
    with ctx.workprec(_BITS):
        slack = 1 - _norm(Y * X - arb_mat(identity(len(basis))))
        bound = _norm(Y * (matrix * X - X * D)) / slack
        if not (slack > 0 and bound.is_finite()):
            raise Inconclusive("the eigenvectors are too close to dependent for floating point")
        return bound.upper()


def symmetric_eigenvalues(matrix: arb_mat) -> list[arb]:
    """A ball for each eigenvalue of a symmetric matrix, ascending.

    By Kahan's theorem, the eigenvalues of a symmetric D and of any D + E, in order, differ by at most √2·‖E‖_F.
    """
    with proposing():
        values, basis = np.linalg.eigh(floats(matrix))
    radius = 2 * distance(matrix, basis, np.diag(values))
    return [arb(value, radius) for value in sorted(values.tolist())]


def precise_eigenvalues(matrix: arb_mat) -> list[arb]:
    """As ``symmetric_eigenvalues``, to half the working precision and far more slowly.

    They are those of a symmetric integer matrix close to a multiple of this one, up to its distance (Weyl).
    """
    n = matrix.nrows()
    if not (size := _norm(matrix).upper()).is_finite() or size == 0:
        raise Inconclusive("the matrix has no scale")
    scale = (arb(2) ** (ctx.prec // 2) / size).mid()
    scaled = matrix * scale
    near = fmpz_mat(n, n, [scaled[min(i, j), max(i, j)].mid().floor().unique_fmpz() for i, j in np.ndindex(n, n)])
    error = arb(0, _norm(scaled - arb_mat(near)))
    roots = sorted((root.real for root, count in near.charpoly().complex_roots() for _ in range(count)), key=arb.mid)
    return [(root + error) / scale for root in roots]


def _real_form(matrix: np.ndarray) -> tuple[np.ndarray, np.ndarray, list[complex]]:
    """A real basis, the normal block-diagonal form that the matrix nearly has in it, and that form's eigenvalues.

    Of two conjugate eigenvalues, one is listed.
    """
    values, vectors = np.linalg.eig(matrix)
    upper = values.imag >= 0
    columns: list[np.ndarray] = []
    form = np.zeros(matrix.shape)
    for value, vector in zip(values[upper], vectors.T[upper], strict=True):
        k, a, b = len(columns), value.real, value.imag
        columns += [vector.real, vector.imag] if b else [vector.real]
        form[k : len(columns), k : len(columns)] = [[a, b], [-b, a]] if b else a
    return np.array(columns).T, form, values[upper].tolist()


def _largest_modulus(matrix: arb_mat, near: np.ndarray) -> arb:
    """A ball about the spectral radius, from the eigenvectors of a matrix ``near`` this one.

    By the Bauer–Fike theorem, each eigenvalue of D + E is within ‖E‖ of one of the normal D. As E grows from 0, the
    outermost eigenvalue can pass inwards only through discs whose moduli overlap.
    """
    with proposing():
        basis, form, values = _real_form(near)
    radius = distance(matrix, basis, form)
    with ctx.workprec(_BITS):
        moduli = sorted((abs(acb(value)) for value in values), key=arb.mid, reverse=True)
        radius += max(modulus.rad() for modulus in moduli)
        centres = [modulus.mid() for modulus in moduli]
        least = next((outer for outer, inner in pairwise(centres) if outer - inner > 2 * radius), centres[-1])
        return (least - radius).union(centres[0] + radius)


def largest_modulus(matrix: arb_mat) -> arb:
    """A ball about the spectral radius."""
    near = floats(matrix)
    with suppress(Inconclusive):
        if (ball := _largest_modulus(matrix, near)).rel_accuracy_bits() >= _SHARP:
            return ball
    # A Jordan block has too few eigenvectors, and a little noise splits it.
    with proposing():
        near += np.random.default_rng(0).uniform(-1, 1, near.shape) * abs(near).max() * 2.0**-46
    return _largest_modulus(matrix, near)
