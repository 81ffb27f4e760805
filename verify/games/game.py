"""A game's Hessian blocks and their exact invariants."""

from collections.abc import Sized
from functools import cached_property
from numbers import Rational
from typing import Any

import sympy
from flint import arb_mat, fmpq, fmpq_mat, fmpq_poly

from verify.errors import InputError
from verify.exact.numbers.algebraic import Algebraic
from verify.exact.numbers.convert import from_blocks, matrix_to_sympy, matrix_to_text, rational, to_sympy
from verify.exact.numbers.linear import inertia, kernel, left_inverse, nonzero_part, onto_kernel
from verify.games.second_order import SecondOrder, Shape as Shape


def shape_and_entries(name: str, matrix: Any) -> tuple[tuple[int, int], list[Any]]:
    """A list of rows, or a SymPy or NumPy matrix, with its entries as they are: a NumPy scalar knows its precision."""
    rows = matrix.tolist() if hasattr(matrix, "tolist") else matrix
    if not isinstance(rows, list | tuple) or not all(
        isinstance(row, Sized) and not isinstance(row, str) for row in rows
    ):
        raise InputError(f"{name} must be a matrix: a list of rows, or a SymPy or NumPy matrix")
    if len({len(row) for row in rows}) > 1:
        raise InputError(f"the rows of {name} differ in length")
    shape = len(rows), len(rows[0]) if rows else getattr(matrix, "shape", (0,))[-1]
    floats = hasattr(matrix, "dtype") and matrix.dtype.kind == "f" and matrix.ndim == 2
    return shape, list(matrix.flat) if floats else [entry for row in rows for entry in row]


def check_shapes(a: tuple[int, int], b: tuple[int, int], c: tuple[int, int]) -> None:
    for name, (rows, columns) in (("A", a), ("B", b)):
        if rows != columns:
            raise InputError(f"{name} is {rows}×{columns}, not square")
    if c != (a[0], b[0]) and not (c == (0, 0) and a[0] * b[0] == 0):  # an empty list has no second dimension
        raise InputError(f"C is {c[0]}×{c[1]}, but A and B make it {a[0]}×{b[0]}")


def _ascending(polynomial: fmpq_poly) -> list[sympy.Expr]:
    """The roots, which are all real, with multiplicity."""
    return [root.as_expr() for root in sorted(Algebraic.roots(polynomial), key=lambda root: root.ball(256).real.mid())]


class Game(SecondOrder):
    """A = ∇ₓₓf, B = ∇ᵧᵧf and C = ∇ₓᵧf at a stationary point, over ℚ. Everything about it is exact.

    ``A``, ``B``, ``C`` and ``S_res`` are SymPy matrices; ``blocks`` holds A, B and C for the exact kernel.

    A float counts as the decimal that it prints as. If a rank or a symmetry then hangs on rounding, the game is
    refused. With ``rank_tol``, singular values and asymmetries up to it count as zero: the blocks become those of an
    exact game close by, and ``moved`` is the largest change in an entry. ``rounded`` says that exact-looking entries
    were computed from floats.
    """

    moved = sympy.S.Zero

    def __init__(self, A: Any, B: Any, C: Any, *, rank_tol: Any = None, rounded: bool = False) -> None:
        self.blocks: dict[str, fmpq_mat] = {}
        entries: dict[str, list[Any]] = {}
        for name, block in zip("ABC", (A, B, C), strict=True):
            if not isinstance(block, fmpq_mat):
                shape, entries[name] = shape_and_entries(name, block)
                block = fmpq_mat(*shape, [rational(entry) for entry in entries[name]])
            self.blocks[name] = block
        check_shapes(*((block.nrows(), block.ncols()) for block in self.blocks.values()))
        self.d1, self.d2 = self.blocks["A"].nrows(), self.blocks["B"].nrows()
        if self.d1 * self.d2 == 0:
            self.blocks["C"] = fmpq_mat(self.d1, self.d2)
        exact = all(isinstance(entry, Rational | fmpq) for given in entries.values() for entry in given)
        symmetric = all(self.blocks[name] == self.blocks[name].transpose() for name in "AB")
        if rounded or rank_tol is not None or not (exact and symmetric):
            from verify.games.rounding import settle  # it loads NumPy

            self.blocks, moved = settle(self.blocks, entries, rank_tol, rounded)
            self.moved = to_sympy(moved)

    def __reduce__(self) -> tuple[type, tuple[list[list[fmpq]], ...], dict[str, Any]]:
        rows = tuple(block.tolist() for block in self.blocks.values())  # FLINT's matrices do not pickle
        return Game, rows, {"moved": self.moved}

    def __repr__(self) -> str:
        return "Game({})".format(", ".join(f"{name}={matrix_to_text(block)}" for name, block in self.blocks.items()))

    def _repr_latex_(self) -> str:
        lines = [[("A", self.A), ("B", self.B), ("C", self.C)], [("r", self.r), ("q", self.q)]]
        lines[1] += [(r"\sigma", self.sigma), (r"\mu", self.mu), (r"\nu", self.nu)]
        rows = [r",\quad ".join(f"{name} = {sympy.latex(value)}" for name, value in line) for line in lines]
        rows.append(rf"\text{{{self.classification}}}")
        return r"$\begin{array}{l}" + r" \\ ".join(rows) + r"\end{array}$"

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
        return onto_kernel(self.blocks["B"])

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
        schur, basis = self._schur
        columns: list[fmpq_mat] = []
        for entries in basis.transpose().tolist():
            column = fmpq_mat(self.d1, 1, entries)
            for earlier in columns:
                column -= earlier * (left_inverse(earlier) * column)
            columns.append(column)
        U = from_blocks([[fmpq_mat(self.d1, 0), *columns]])
        scales = [1 / sympy.sqrt(to_sympy((column.transpose() * column)[0, 0])) for column in columns]
        form = matrix_to_sympy(U.transpose() * schur * U)
        return sympy.ImmutableMatrix(*form.shape, lambda i, j: form[i, j] * scales[i] * scales[j])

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
    def r(self) -> int:
        """The rank of B."""
        return int(self.blocks["B"].rank())

    @cached_property
    def q(self) -> int:
        """The rank of C₂."""
        return int((self.blocks["C"] * kernel(self.blocks["B"])).rank()) if self.r < self.d2 else 0

    def balls(self) -> dict[str, arb_mat]:
        return {name: arb_mat(block) for name, block in self.blocks.items()}

    def blocks_at(self, node: int) -> dict[str, fmpq_mat]:
        return self.blocks

    @property
    def sigma(self) -> list[sympy.Expr]:
        """The nonzero singular values of C₂, ascending, as exact SymPy numbers."""
        return _ascending(self.polynomials["sigma"](fmpq_poly([0, 0, 1])))[self.q :]

    @property
    def mu(self) -> list[sympy.Expr]:
        """The eigenvalues of S_res."""
        return _ascending(self.polynomials["mu"])

    @property
    def nu(self) -> list[sympy.Expr]:
        """The nonzero eigenvalues of −B."""
        return _ascending(self.polynomials["nu"])

    @cached_property
    def jacobian(self) -> fmpq_mat:
        """H = [[A, C], [−Cᵀ, −B]]."""
        A, B, C = self.blocks.values()
        return from_blocks([[A, C], [-C.transpose(), -B]])

    @cached_property
    def H_nullity(self) -> int:
        return self.d1 + self.d2 - int(self.jacobian.rank())

    def inertia(self, name: str) -> tuple[int, int, int]:
        """How many eigenvalues of "A", "B" or "S_res" are negative, zero and positive."""
        if self.is_large and name != "A":
            return super().inertia(name)
        return inertia(self.polynomials["mu"] if name == "S_res" else self.blocks[name].charpoly())
