"""The exact characteristic polynomial of a matrix in ε."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

from flint import fmpq_mat, fmpq_poly, fmpz, fmpz_mat, fmpz_poly

from verify.errors import InputError
from verify.exact.eigenvalues.matrix import EpsMatrix
from verify.exact.eigenvalues.modular import modular_charpoly

MAX_DEGREE = 200_000
# Measured: up to this many bits in all, and this many rows, one call to FLINT beats a loop over primes in Python.
_PACKED_BITS = 20_000
_PACKED_SIZE = 15


@dataclass(frozen=True)
class EpsPolynomial:
    """Σ coefficients[k](s)·λᵏ with ε = s^ramification."""

    ramification: int
    coefficients: tuple[fmpq_poly, ...]


def charpoly(matrix: EpsMatrix, *, leading: bool = False) -> EpsPolynomial:
    """det(λ − M), times the power of s that clears negative powers.

    With ``leading``, all but the lowest term of each coefficient may be left out. The Newton polygon needs no more.
    """
    n = matrix.size
    low, high = min(matrix.terms, default=0), max(matrix.terms, default=0)
    if (degree := n * (max(high, 0) - min(low, 0))) > MAX_DEGREE:
        raise InputError(
            f"the characteristic polynomial may have degree {degree} in eps^(1/{matrix.ramification}); "
            f"the limit is {MAX_DEGREE}"
        )
    # M = s^low·P(s^step), and P has the lower degree.
    step = math.gcd(*(power - low for power in matrix.terms)) or 1
    terms = {(power - low) // step: term for power, term in matrix.terms.items()}
    coefficients = _packed_charpoly(n, terms) or modular_charpoly(n, terms, leading=leading)
    if step > 1:
        coefficients = [fmpq_poly(c.numer().inflate(step), c.denom()) for c in coefficients]
    shifted = (c.left_shift(low * (n - k) if low > 0 else -low * k) for k, c in enumerate(coefficients))
    return EpsPolynomial(matrix.ramification, tuple(shifted))


def _packed_charpoly(n: int, terms: Mapping[int, fmpq_mat]) -> list[fmpq_poly] | None:
    """Put s = 2^bits and read the coefficients off as digits (Kronecker's substitution). None if that is too long."""
    if n > _PACKED_SIZE and len(terms) > 1:
        return None
    cleared = {power: term.numer_denom() for power, term in terms.items()}
    common = fmpz(math.lcm(*(int(denominator) for _, denominator in cleared.values())))
    integral = {power: term * (common // denominator) for power, (term, denominator) in cleared.items()}
    height = max((fmpz_poly(term.entries()).height_bits() for term in integral.values()), default=0)
    # The coefficients' absolute values sum to at most ∏(1 + a row's sum).
    width = n * (height + (n * len(terms)).bit_length()) // 8 + 1
    digits = n * max(terms, default=0) + 1
    if n > 3 and 8 * width * digits > _PACKED_BITS:
        return None
    packed = sum((term * (1 << 8 * width * power) for power, term in integral.items()), fmpz_mat(n, n))
    half = 1 << 8 * width - 1
    offset = int.from_bytes(half.to_bytes(width) * digits)  # makes every digit nonnegative
    coefficients = []
    for k, value in enumerate(packed.charpoly().coeffs()):
        text = (int(value) + offset).to_bytes(width * digits, "little")
        unpacked = [int.from_bytes(text[i : i + width], "little") - half for i in range(0, len(text), width)]
        coefficients.append(fmpq_poly(fmpz_poly(unpacked), common ** (n - k)))
    return coefficients
