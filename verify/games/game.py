"""A game's Hessian blocks and their exact invariants."""

from functools import cached_property
from typing import Any, Literal, NamedTuple

import sympy
from flint import fmpq_mat, fmpq_poly

from verify.errors import InputError
from verify.exact.algebraic import Algebraic
from verify.exact.convert import from_blocks, matrix_to_sympy, matrix_to_text, rational
from verify.exact.linear import inertia, kernel, left_inverse, nonzero_part

Classification = Literal["strict-local-minimax", "second-order-necessary", "strict-non-minimax"]


class Shape(NamedTuple):
    """The players' dimensions, r = rank B and q = rank C₂."""

    d1: int
    d2: int
    r: int
    q: int

    @property
    def rest(self) -> int:
        return self.d2 - self.r - self.q

    def __str__(self) -> str:
        return f"d₁={self.d1}, d₂={self.d2}, r={self.r}, q={self.q}"


def _exact_matrix(name: str, matrix: Any) -> fmpq_mat:
    if isinstance(matrix, fmpq_mat):
        return matrix
    rows = matrix.tolist() if hasattr(matrix, "tolist") else matrix
    if not isinstance(rows, list | tuple) or not all(isinstance(row, list | tuple) for row in rows):
        raise InputError(f"{name} must be a matrix: a list of rows, or a SymPy or NumPy matrix")
    if len({len(row) for row in rows}) > 1:
        raise InputError(f"the rows of {name} differ in length")
    shape = getattr(matrix, "shape", (len(rows), len(rows[0]) if rows else 0))
    return fmpq_mat(*shape, [rational(entry) for row in rows for entry in row])


class Game:
    """A = ∇ₓₓf, B = ∇ᵧᵧf and C = ∇ₓᵧf at a stationary point, over ℚ. Everything about it is exact.

    ``A``, ``B``, ``C`` and ``S_res`` are SymPy matrices; ``blocks`` holds A, B and C for the exact kernel.
    """

    def __init__(self, A: Any, B: Any, C: Any) -> None:
        self.blocks = {name: _exact_matrix(name, block) for name, block in zip("ABC", (A, B, C), strict=True)}
        for name in "AB":
            block = self.blocks[name]
            if block.nrows() != block.ncols():
                raise InputError(f"{name} is {block.nrows()}×{block.ncols()}, not square")
            if block != block.transpose():
                raise InputError(f"{name} is not symmetric")
        self.d1: int = self.blocks["A"].nrows()
        self.d2: int = self.blocks["B"].nrows()
        shape = self.blocks["C"].nrows(), self.blocks["C"].ncols()
        if shape == (0, 0) and self.d1 * self.d2 == 0:  # an empty list has no second dimension
            self.blocks["C"] = fmpq_mat(self.d1, self.d2)
        elif shape != (self.d1, self.d2):
            raise InputError(f"C is {shape[0]}×{shape[1]}, but A and B make it {self.d1}×{self.d2}")

    def __reduce__(self) -> tuple[type, tuple[sympy.ImmutableMatrix, ...]]:
        return Game, (self.A, self.B, self.C)  # FLINT's matrices do not pickle

    def __repr__(self) -> str:
        return "Game({})".format(", ".join(f"{name}={matrix_to_text(block)}" for name, block in self.blocks.items()))

    @cached_property
    def A(self) -> sympy.ImmutableMatrix:
        return matrix_to_sympy(self.blocks["A"])

    @cached_property
    def B(self) -> sympy.ImmutableMatrix:
        return matrix_to_sympy(self.blocks["B"])

    @cached_property
    def C(self) -> sympy.ImmutableMatrix:
        return matrix_to_sympy(self.blocks["C"])

    @cached_property
    def _projector(self) -> fmpq_mat:
        """Π = I − BB†, onto the kernel of B."""
        basis = kernel(self.blocks["B"])
        return basis * left_inverse(basis)

    @cached_property
    def _coupling(self) -> fmpq_mat:
        """C₂C₂ᵀ = CΠCᵀ."""
        return self.blocks["C"] * self._projector * self.blocks["C"].transpose()

    @cached_property
    def B_pinv(self) -> fmpq_mat:
        """B†, the Moore–Penrose inverse."""
        return (self.blocks["B"] + self._projector).inv() - self._projector

    @cached_property
    def _schur(self) -> tuple[fmpq_mat, fmpq_mat]:
        """A − CB†Cᵀ, and a basis of the complement of C₂'s range."""
        A, _, C = self.blocks.values()
        return A - C * self.B_pinv * C.transpose(), kernel(self._coupling)

    @cached_property
    def S_res(self) -> sympy.ImmutableMatrix:
        """Uᵀ(A − CB†Cᵀ)U for one orthonormal basis U, which may need square roots."""
        schur, basis = map(matrix_to_sympy, self._schur)
        columns = sympy.GramSchmidt([basis[:, j] for j in range(basis.cols)], orthonormal=True)
        U = sympy.Matrix.hstack(sympy.zeros(self.d1, 0), *columns)
        return sympy.ImmutableMatrix(U.T * schur * U)

    @cached_property
    def polynomials(self) -> dict[str, fmpq_poly]:
        """The monic polynomials whose roots are the σ², the μ and the ν."""
        schur, basis = self._schur
        return {
            "sigma": nonzero_part(self._coupling.charpoly()),
            "mu": (left_inverse(basis) * schur * basis).charpoly(),
            "nu": nonzero_part((-self.blocks["B"]).charpoly()),
        }

    @cached_property
    def spectra(self) -> dict[str, list[Algebraic]]:
        """The σ, the μ and the ν, with multiplicity."""
        signed = Algebraic.roots(self.polynomials["sigma"](fmpq_poly([0, 0, 1])))
        roots = {name: Algebraic.roots(self.polynomials[name]) for name in ("mu", "nu")}
        return {"sigma": [root for root in signed if root.sign() > 0], **roots}

    @property
    def r(self) -> int:
        """The rank of B."""
        return int(self.polynomials["nu"].degree())

    @property
    def q(self) -> int:
        """The rank of C₂."""
        return int(self.polynomials["sigma"].degree())

    @property
    def shape(self) -> Shape:
        return Shape(self.d1, self.d2, self.r, self.q)

    @cached_property
    def jacobian(self) -> fmpq_mat:
        """H = [[A, C], [−Cᵀ, −B]]."""
        A, B, C = self.blocks.values()
        return from_blocks([[A, C], [-C.transpose(), -B]])

    @property
    def H_nullity(self) -> int:
        return self.d1 + self.d2 - int(self.jacobian.rank())

    def inertia(self, name: str) -> tuple[int, int, int]:
        """How many eigenvalues of "A", "B" or "S_res" are negative, zero and positive."""
        return inertia(self.polynomials["mu"] if name == "S_res" else self.blocks[name].charpoly())

    @property
    def assumption_3(self) -> bool:
        """S_res or B is invertible."""
        return self.r == self.d2 or self.inertia("S_res")[1] == 0

    @property
    def assumption_3_prime(self) -> bool:
        """Assumption 3 holds and H is invertible."""
        return self.assumption_3 and self.H_nullity == 0

    @property
    def classification(self) -> Classification:
        negative, zero, _ = self.inertia("S_res")
        if negative or self.inertia("B")[2]:
            return "strict-non-minimax"
        return "second-order-necessary" if zero or self.r < self.d2 else "strict-local-minimax"
