"""Newton's method along the central path of a dense semidefinite program.

Clarabel's points are infeasible by about as much as they miss the optimum, and on a degenerate program it stalls near
10⁻⁶. These points soon are strictly feasible and stay so, which leaves room to round both solutions. The method is
Mehrotra's, in the scaling of Nesterov and Todd. It factors by QR, since normal equations would cost half the digits.
"""

from collections.abc import Iterator
from contextlib import suppress

import numpy as np
from scipy import linalg

_STEPS, _START = 60, 10.0
_LEAST_GAP = 1e-14  # below this, rounding errors exceed the slacks
_REACH = 0.95  # of the way to the cone's boundary
_CENTRING = 0.1  # at least, so that the residuals fall faster than the gap


class _Scaling:
    """Coordinates in which the slack and the dual solution are one diagonal ``point``.

    A member of the cone is ``count`` numbers, and then the triangle of a matrix of this ``size``, as Clarabel has it.
    """

    def __init__(self, count: int, size: int) -> None:
        self.count, self.factors, self.basis = count, np.ones(count), np.eye(size)
        self._i, self._j = np.tril_indices(size)
        self._weights = np.where(self._i == self._j, 1, 2**0.5)
        self.identity = self._joined(self.factors, self.basis)
        self._settle(np.full(count, _START), np.full(size, _START))

    def _settle(self, numbers: np.ndarray, diagonal: np.ndarray) -> None:
        self.point = self._joined(numbers, np.diag(diagonal))
        self.means = np.append(numbers, (diagonal[self._i] + diagonal[self._j]) / 2)
        self._roots = np.append(numbers, (diagonal[self._i] * diagonal[self._j]) ** 0.5)

    def _joined(self, numbers: np.ndarray, matrix: np.ndarray) -> np.ndarray:
        return np.concatenate([numbers, matrix[..., self._i, self._j] * self._weights], axis=-1)

    def _split(self, member: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        matrix = np.zeros((*member.shape[:-1], *self.basis.shape))
        matrix[..., self._i, self._j] = matrix[..., self._j, self._i] = member[..., self.count :] / self._weights
        return member[..., : self.count], matrix

    def scaled(self, slacks: np.ndarray) -> np.ndarray:
        numbers, matrices = self._split(slacks)
        return self._joined(numbers * self.factors, self.basis @ matrices @ self.basis.T)

    def dual(self) -> np.ndarray:
        numbers, matrix = self._split(self.point)
        return self._joined(numbers * self.factors, self.basis.T @ matrix @ self.basis)

    def product(self, left: np.ndarray, right: np.ndarray) -> np.ndarray:
        (a, A), (b, B) = self._split(left), self._split(right)
        return self._joined(a * b, (A @ B + B @ A) / 2)

    def length(self, step: np.ndarray) -> float:
        numbers, matrix = self._split(step / self._roots)
        return _REACH / max(_REACH, -np.append(numbers, np.linalg.eigvalsh(matrix)).min())

    def move(self, slack: np.ndarray, dual: np.ndarray) -> None:
        (s, S), (z, Z) = self._split(self.point + slack), self._split(self.point + dual)
        root = np.linalg.cholesky(Z)
        U, diagonal, _ = np.linalg.svd(root.T @ np.linalg.cholesky(S))
        self.factors, self.basis = self.factors * (z / s) ** 0.5, (root @ U / diagonal**0.5).T @ self.basis
        self._settle((s * z) ** 0.5, diagonal)


def _newton(A: np.ndarray, R: np.ndarray, wanted: np.ndarray, start: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The x and z = start + Ax with Aᵀz as wanted, by iterative refinement. R is A's triangular factor."""
    x, z = np.zeros(len(R)), start
    for _ in range(3):
        change = linalg.cho_solve((R, False), wanted - z @ A, check_finite=False)
        x, z = x + change, z + A @ change
    return x, z


def follow(
    A: np.ndarray, b: np.ndarray, cost: np.ndarray, equations: int, size: int
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Points x of falling cost, with their dual solutions. b − Ax is zero in the first rows, and then in the cone."""
    inverse, null = linalg.pinv(A[:equations]), linalg.null_space(A[:equations])
    x, A, b = inverse @ b[:equations], A[equations:], b[equations:]
    free, cone = A @ null, _Scaling(len(b) - size * (size + 1) // 2, size)
    with suppress(np.linalg.LinAlgError):
        for _ in range(_STEPS):
            B, point = cone.scaled(free.T).T, cone.point
            R, lacking = np.asarray(np.linalg.qr(B, mode="r")), cone.scaled(b - A @ x) - point
            wanted = -cost @ null - point @ B
            dz = _newton(B, R, wanted, -point - lacking)[1]
            ds, gap = -point - dz, point @ point
            share = max(_CENTRING, ((point + cone.length(ds) * ds) @ (point + cone.length(dz) * dz) / gap) ** 2)
            aim = (share * gap / cone.identity.sum() * cone.identity - cone.product(ds, dz)) / cone.means - point
            dx, dz = _newton(B, R, wanted, aim - lacking)
            if gap < _LEAST_GAP or not np.isfinite(dz).all():
                return
            length = cone.length(aim - dz)
            x = x + length * null @ dx
            cone.move(length * (aim - dz), cone.length(dz) * dz)
            yield x, np.append(-(cost + cone.dual() @ A) @ inverse, cone.dual())
