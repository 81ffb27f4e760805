"""Hypotheses on a game, for ``given=[…]``."""

from dataclasses import dataclass
from typing import Literal

import sympy

from verify.errors import InputError
from verify.evidence import Math
from verify.games.game import Game
from verify.games.symbols import A, B, H, S_res
from verify.typeset import math

Quality = Literal["invertible", "positive semidefinite", "negative semidefinite"]


@dataclass(frozen=True)
class Property:
    """One of A, B, S_res and H has a quality. An empty matrix has them all."""

    matrix: sympy.MatrixSymbol
    quality: Quality

    def __post_init__(self) -> None:
        allowed = (A, B, S_res, H) if self.quality == "invertible" else (A, B, S_res)
        if self.matrix not in allowed:
            raise InputError(f"'{self.quality}' applies to {', '.join(map(str, allowed))}, not to {self.matrix}")

    def holds(self, game: Game) -> bool:
        negative, zero, positive = game.inertia(self.matrix.name) if self.matrix != H else (0, game.H_nullity, 0)
        return not {"invertible": zero, "positive semidefinite": negative, "negative semidefinite": positive}[
            self.quality
        ]

    def typeset(self) -> Math:
        if self.quality == "invertible":
            return math(Math("det", r"\det"), self.matrix, Math("≠ 0", r"\neq 0"))
        positive = self.quality == "positive semidefinite"
        return math(self.matrix, Math("⪰ 0", r"\succeq 0") if positive else Math("⪯ 0", r"\preceq 0"))

    def source(self) -> str:
        """The test in plain SymPy, for explicit matrices of these names."""
        if self.quality == "invertible":
            return f"{self.matrix}.det() != 0"
        relation = ">=" if self.quality == "positive semidefinite" else "<="
        return f"all(t {relation} 0 for t in real_roots({self.matrix}.charpoly()))"


@dataclass(frozen=True)
class Condition:
    """Every clause holds, and a clause holds if one of its properties does."""

    clauses: tuple[tuple[Property, ...], ...]

    def holds(self, game: Game) -> bool:
        return all(any(part.holds(game) for part in clause) for clause in self.clauses)

    def conjuncts(self) -> list["Condition"]:
        """Conditions that together say the same."""
        return [Condition((clause,)) for clause in self.clauses]

    def typeset(self) -> Math:
        either = [[part.typeset() for part in clause] for clause in self.clauses]
        return math(
            *(Math(" or ".join(map(str, c)), r" \text{ or } ".join(part.latex for part in c)) for c in either),
            between=",",
        )

    def source(self) -> str:
        return " and ".join("(" + " or ".join(part.source() for part in clause) + ")" for clause in self.clauses)

    def __str__(self) -> str:
        return self.typeset().text


def invertible(matrix: sympy.MatrixSymbol) -> Condition:
    return Condition(((Property(matrix, "invertible"),),))


def positive_semidefinite(matrix: sympy.MatrixSymbol) -> Condition:
    return Condition(((Property(matrix, "positive semidefinite"),),))


def negative_semidefinite(matrix: sympy.MatrixSymbol) -> Condition:
    return Condition(((Property(matrix, "negative semidefinite"),),))


assumption_3 = Condition(((Property(S_res, "invertible"), Property(B, "invertible")),))
assumption_3_prime = Condition(assumption_3.clauses + invertible(H).clauses)
