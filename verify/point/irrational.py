"""Games whose Hessian has irrational entries. Ranks and signs are certified, or ``Inconclusive``."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np
import sympy
from flint import arb_mat, ctx, fmpq_mat

from verify.exact.numbers.algebraic import Algebraic
from verify.games.second_order import SecondOrder
from verify.point.constant_ring import ConstantRing, by_powers, determinant, objects, shifted
from verify.point.constants import Constants


class IrrationalGame(SecondOrder):
    """A, B and C as SymPy matrices of real ``constants``; A and B are symmetric."""

    def __init__(self, A: sympy.Matrix, B: sympy.Matrix, C: sympy.Matrix, constants: Constants) -> None:
        self.A, self.B, self.C, self.constants = A, B, C, constants
        self.d1, self.d2 = C.shape
        self.entries = {*A, *B, *C}

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        return IrrationalGame, (self.A, self.B, self.C, self.constants)

    def _blocks(self, matrix: Callable[..., Any], image: Callable[[sympy.Expr], Any]) -> dict[str, Any]:
        images, blocks = {entry: image(entry) for entry in self.entries}, {"A": self.A, "B": self.B, "C": self.C}
        return {name: matrix(*block.shape, [images[entry] for entry in block]) for name, block in blocks.items()}

    def balls(self) -> dict[str, arb_mat]:
        return self._blocks(arb_mat, lambda entry: self.constants.ball(entry, ctx.prec))

    def rounded(self, digits: int) -> list[fmpq_mat]:
        return list(self._blocks(fmpq_mat, lambda entry: self.constants.approximate(entry, digits)).values())

    @property
    def is_algebraic(self) -> bool:
        return all(map(self.constants.is_algebraic, self.entries))

    @property
    def theta(self) -> Algebraic:
        self.constants.adjoin(self.entries)
        return self.constants.theta

    def blocks_at(self, node: int) -> dict[str, fmpq_mat]:
        self.constants.adjoin(self.entries)
        return self._blocks(fmpq_mat, lambda entry: self.constants.element(entry)(node))

    @cached_property
    def ring(self) -> ConstantRing:
        return ConstantRing(self.entries, self.constants)

    @cached_property
    def blocks(self) -> dict[str, np.ndarray]:
        """A, B and C over ``ring``."""
        return self._blocks(objects, self.ring.images.__getitem__)

    def _nullity(self, symmetric: np.ndarray) -> int:
        """How often 0 is a root of the characteristic polynomial, which is written out only if balls cannot say."""
        ring = self.ring
        with ctx.workprec(256):
            if abs(arb_mat(*symmetric.shape, list(map(ring.value, symmetric.flat))).det()) > 0:
                return 0
            coefficients = by_powers(determinant(shifted(symmetric, ring.z), ring.z**0), ring.z)
            return next(k for k, coefficient in enumerate(coefficients) if not ring.value(coefficient).is_zero())

    @cached_property
    def r(self) -> int:
        return self.d2 - self._nullity(self.blocks["B"])

    @cached_property
    def q(self) -> int:
        """What C₂ takes to 0 is the common kernel of B and C."""
        _, B, C = self.blocks.values()
        return self.d2 - self.r - self._nullity(B @ B + C.T @ C) if self.r < self.d2 else 0

    @cached_property
    def H_nullity(self) -> int:
        A, B, C = self.blocks.values()
        return self._nullity(np.block([[A, C], [C.T, B]]))
