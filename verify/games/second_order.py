"""The shape of a game, and the class and assumptions that follow from its ranks and signs."""

from abc import ABC, abstractmethod
from functools import cache, cached_property
from typing import TYPE_CHECKING, Literal, NamedTuple

from flint import arb_mat, fmpq_mat

from verify.exact.numbers.algebraic import Algebraic

if TYPE_CHECKING:
    from verify.games.rounded_game import RoundedGame

# The largest d₁ + d₂ at which exact polynomials are the first resort.
MAX_EXACT = 24
MAX_DIMENSION = 6  # of a player, in the games that are drawn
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


@cache
def shapes(largest: int = MAX_DIMENSION) -> tuple[Shape, ...]:
    """Every shape with 1 ≤ d₁, d₂ ≤ ``largest``, smallest first."""
    sizes = range(1, largest + 1)
    every = [
        Shape(d1, d2, r, q) for d1 in sizes for d2 in sizes for r in range(d2 + 1) for q in range(min(d1, d2 - r) + 1)
    ]
    return tuple(sorted(every, key=lambda shape: (shape.d1 + shape.d2, shape)))


class SecondOrder(ABC):
    """What the ranks and the signs of a Hessian decide, whatever field its entries lie in."""

    d1: int
    d2: int

    @property
    @abstractmethod
    def r(self) -> int:
        """The rank of B."""

    @property
    @abstractmethod
    def q(self) -> int:
        """The rank of C₂."""

    @property
    @abstractmethod
    def H_nullity(self) -> int:
        """The dimension of the Hessian's kernel."""

    @abstractmethod
    def balls(self) -> dict[str, arb_mat]:
        """A, B and C at the working precision."""

    @property
    def theta(self) -> Algebraic:
        """A real number that generates the field of the entries, if they are algebraic."""
        return Algebraic.of(0)

    @abstractmethod
    def blocks_at(self, node: int) -> dict[str, fmpq_mat]:
        """A, B and C as polynomials in θ, of less than its degree, with an integer in its place."""

    @property
    def is_large(self) -> bool:
        return self.d1 + self.d2 > MAX_EXACT

    @cached_property
    def in_balls(self) -> "RoundedGame":
        from verify.games.rounded_game import RoundedGame  # it loads NumPy

        return RoundedGame(self)

    def inertia(self, name: str) -> tuple[int, int, int]:
        """How many eigenvalues of "B" or "S_res" are negative, zero and positive."""
        size, balls = self.d2 if name == "B" else self.d1 - self.q, self.in_balls.nonzero("nu" if name == "B" else "mu")
        negative = sum(ball > 0 if name == "B" else ball < 0 for ball in balls)
        return negative, size - len(balls), len(balls) - negative

    @property
    def shape(self) -> Shape:
        return Shape(self.d1, self.d2, self.r, self.q)

    @property
    def assumption_3(self) -> bool:
        """S_res or B is invertible."""
        return self.r == self.d2 or self.inertia("S_res")[1] == 0

    @property
    def assumption_3_prime(self) -> bool:
        """Assumption 3 holds and H is invertible. The nullity of H is d₂ − r − q plus that of S_res."""
        return self.shape.rest == 0 and self.inertia("S_res")[1] == 0

    @property
    def classification(self) -> Classification:
        negative, zero, _ = self.inertia("S_res")
        if negative or self.inertia("B")[2]:
            return "strict-non-minimax"
        return "second-order-necessary" if zero or self.r < self.d2 else "strict-local-minimax"
