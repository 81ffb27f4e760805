"""Square matrices whose entries are finite sums of rational powers of ε."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import sympy
from flint import fmpq, fmpq_mat

from verify.epsilon import eps, powers_of_eps, refuse_look_alikes
from verify.errors import InputError
from verify.exact.convert import rational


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
        matrix = sympy.Matrix(matrix)
        if not matrix.is_square:
            raise InputError(f"the matrix is {matrix.rows}×{matrix.cols}, not square")
        refuse_look_alikes(matrix.free_symbols)
        if unknown := matrix.free_symbols - {eps}:
            raise InputError(f"the matrix may depend on eps alone, not on {min(map(str, unknown))}")
        terms: dict[fmpq, fmpq_mat] = {}
        for (i, j), entry in matrix.todok().items():
            for order, coefficient in powers_of_eps(entry).items():
                terms.setdefault(rational(order), fmpq_mat(*matrix.shape))[i, j] = rational(coefficient)
        return EpsMatrix.from_orders(matrix.rows, terms)
