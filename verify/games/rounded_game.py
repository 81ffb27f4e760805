"""σ, μ, ν and S_res in balls, for a game whose exact polynomials are not rational, or would take minutes.

The ranks are exact and say how many eigenvalues are 0. So more precision always tells the others from 0 in the end.
"""

from contextlib import suppress

import numpy as np
from flint import arb, arb_mat, ctx

from verify.exact.eigenvalues.discs import precise_eigenvalues, symmetric_eigenvalues
from verify.exact.numbers.algebraic import Inconclusive
from verify.exact.numbers.convert import identity
from verify.games.second_order import SecondOrder

_ATTEMPTS = ((symmetric_eigenvalues, 256), *((precise_eigenvalues, 256 * 4**k) for k in range(5)))
# The right bits that an eigenvalue needs: in a large game few, so that floating point can propose it.
_ROUGH, _FINE = 12, 70


def _solve(matrix: arb_mat, right: arb_mat) -> arb_mat:
    """Plain elimination in balls loses a few bits with every row."""
    return matrix.solve(right, algorithm="precond")


def _off_range(matrix: arb_mat, rank: int) -> arb_mat:
    """The projector onto the complement of the range. Random vectors in the range span it, or the solve fails."""
    n, width = matrix.nrows(), matrix.ncols()
    if rank == n:
        return arb_mat(n, n)
    basis = matrix * arb_mat(width, rank, np.random.default_rng(0).normal(size=width * rank).tolist())
    return arb_mat(identity(n)) - basis * _solve(basis.transpose() * basis, basis.transpose())


def _orthonormal(projector: arb_mat, rank: int) -> arb_mat:
    """Rows that are an orthonormal basis of a projector's range: its Cholesky factor, with the largest pivots."""
    n, entries = projector.nrows(), []
    if rank == n:
        return projector
    for _ in range(rank):
        k = max(range(n), key=[projector[i, i].mid() for i in range(n)].__getitem__)
        row = arb_mat([[projector[k, j] for j in range(n)]]) / projector[k, k].sqrt()
        projector -= row.transpose() * row
        entries += row.entries()
    return arb_mat(rank, n, entries)


class RoundedGame:
    """The symmetric matrices "sigma", "mu" and "nu", whose nonzero eigenvalues are the σ², the μ and the ν."""

    def __init__(self, game: SecondOrder) -> None:
        self.game = game
        self._resolved: dict[str, tuple[arb_mat, list[arb]]] = {}

    def _matrix(self, name: str) -> arb_mat:
        game, (A, B, C) = self.game, self.game.balls().values()
        if name == "nu":
            return -B
        onto_null = _off_range(B, game.r)
        if name == "sigma":
            return C * onto_null * C.transpose()
        # The inverse is B† + onto_null, and the rows of the basis are orthogonal to C·onto_null.
        basis = _orthonormal(_off_range(C * onto_null, game.q), game.d1 - game.q)
        return basis * (A - C * _solve(B + onto_null, C.transpose())) * basis.transpose()

    def _resolve(self, name: str) -> tuple[arb_mat, list[arb]]:
        """Each zero lies in a ball of its own. So if ``rank`` balls exclude 0, they hold all the other eigenvalues."""
        d1, _, r, q = shape = self.game.shape
        # The nullity of H is d₂ − r − q plus that of S_res.
        rank = {"sigma": q, "nu": r}[name] if name != "mu" else d1 - q - self.game.H_nullity + shape.rest
        if not rank:  # only the matrix of the μ is ever shown
            return arb_mat(d1 - q, d1 - q), []
        wanted = _ROUGH if self.game.is_large else _FINE
        for enclose, bits in _ATTEMPTS:
            with ctx.workprec(bits), suppress(Inconclusive, ZeroDivisionError):
                balls = enclose(matrix := self._matrix(name))
                clear = [ball for ball in balls if not ball.contains(0) and ball.rel_accuracy_bits() >= wanted]
                if len(clear) == rank:
                    return matrix, clear
        raise Inconclusive("σ, μ and ν could not be resolved with thousands of digits")

    def nonzero(self, name: str) -> list[arb]:
        """Ascending balls about the eigenvalues that are not zero. None of them holds 0."""
        if name not in self._resolved:
            self._resolved[name] = self._resolve(name)
        return self._resolved[name][1]

    @property
    def S_res(self) -> arb_mat:
        """In one orthonormal basis, and precise enough to resolve its eigenvalues."""
        self.nonzero("mu")
        return self._resolved["mu"][0]
