"""Square matrices whose entries are finite sums of rational powers of ε."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from flint import fmpq, fmpq_mat

from verify.errors import InputError
from verify.exact.entries import Entries


@dataclass(frozen=True)
class EpsMatrix:
    """Σ terms[k]·sᵏ with ε = s^ramification. The powers k may be negative."""

    size: int
    ramification: int
    terms: Mapping[int, fmpq_mat]

    @staticmethod
    def from_orders(size: int, terms: Mapping[fmpq, fmpq_mat]) -> "EpsMatrix":
        """From {power of ε: coefficient matrix}."""
        ramification = math.lcm(*(int(order.q) for order in terms))
        return EpsMatrix(size, ramification, {int(order * ramification): term for order, term in terms.items()})

    @staticmethod
    def from_sympy(matrix: Any) -> "EpsMatrix":
        """From a SymPy matrix, or rows of SymPy expressions, with rational coefficients."""
        entries = Entries.read(matrix)
        terms = entries.coefficient_matrices()
        for _, constant in terms:
            if constant != 1:
                raise InputError(f"{constant} is not a rational number")
        return EpsMatrix.from_orders(entries.size, {order: term for (order, _), term in terms.items()})
