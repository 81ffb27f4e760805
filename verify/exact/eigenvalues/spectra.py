"""The eigenvalues of a user's matrix in ε: as series, and at one value of ε."""

import math
import numbers
from collections.abc import Sequence
from typing import Any

import mpmath
from flint import acb, arb, ctx, fmpq, fmpq_poly, nmod_mat

from verify.errors import InputError
from verify.evidence import Plot
from verify.exact.eigenvalues.branches import Branch, Branches, DeferredExpansion, Eigenvalues
from verify.exact.eigenvalues.charpoly import EpsPolynomial, charpoly
from verify.exact.eigenvalues.enclosures import eigenvalue_balls
from verify.exact.eigenvalues.entries import EpsEntries
from verify.exact.eigenvalues.matrix import EpsMatrix
from verify.exact.eigenvalues.radicals import RadicalMatrix
from verify.exact.numbers.algebraic import centre
from verify.exact.numbers.convert import binary_fraction, rational, to_mpmath
from verify.exact.numbers.deferred import deferred_values
from verify.exact.polynomials.newton import newton_polygon, polygon_plot
from verify.exact.polynomials.puiseux import expansions, expansions_over

MAX_TERMS = 50
MAX_DIGITS = 10_000
# For the numerator and the denominator of ε: a little over 10,000 digits.
_MAX_BITS = 34_000
_GUARD_BITS = 16


def asymptotics(M: Any, terms: int = 1) -> Branches:
    """The Puiseux series of each eigenvalue of a square matrix in ``eps``, to ``terms`` nonzero terms, exactly.

    There is one branch for each eigenvalue, repeated ones included. The largest as ε → 0⁺ come first.
    """
    terms = _count("terms", terms, MAX_TERMS)
    blocks = [RadicalMatrix.of(block) for block in EpsEntries.read(M).blocks()]
    found = sorted((expansion for block in blocks for expansion in _expansions(block, terms)), key=_largest_first)
    return Branches(Branch(expansion, ends=len(expansion) < terms) for expansion in found)


def eigenvalues(M: Any, at: Any, digits: int = 50) -> Eigenvalues:
    """The eigenvalues at ε = ``at``, the largest first, each with an error below 10^−digits of its absolute value.

    A float counts as the decimal that it prints as, and an ``mpmath.mpf`` as its exact binary value.
    """
    bits = math.ceil(_count("digits", digits, MAX_DIGITS) * math.log2(10)) + _GUARD_BITS
    at, entries = _value_of_eps(at), EpsEntries.read(M)
    orders = entries.orders()
    if at == 0 and min(orders, default=0) < 0:
        raise InputError("the matrix has a negative power of eps, and so no value at 0")
    if at < 0 and not all(order.is_Integer for order in orders):
        raise InputError("the matrix has a fractional power of eps, so at must not be negative")
    blocks = [RadicalMatrix.of(block) for block in entries.blocks()]
    balls = [ball for block in blocks for ball in eigenvalue_balls(block, at, bits)]
    balls.sort(key=lambda ball: _position(ball, bits - _GUARD_BITS // 2))
    with ctx.workprec(bits):  # drop the digits that nothing vouches for
        parts = [[to_mpmath((1 * part).mid())._mpf_ for part in centre(ball)] for ball in balls]
    return Eigenvalues(mpmath.mp.make_mpc(tuple(pair)) for pair in parts)


def newton_plot(M: Any) -> Plot:
    """The Newton polygon of the matrix's characteristic polynomial."""
    matrix = RadicalMatrix.of(EpsEntries.read(M))
    monomials = matrix.charpoly()
    lowest = min(i for i, _ in monomials)
    # The picture depends only on which monomials occur.
    support = [fmpq_poly() for _ in range(matrix.packed.size + 1)]
    for i, j in monomials:
        support[j][i - lowest] = 1
    return polygon_plot(newton_polygon(EpsPolynomial(matrix.packed.ramification, tuple(support))))


def _expansions(block: RadicalMatrix, terms: int) -> Sequence[DeferredExpansion]:
    matrix = block.packed
    if terms > 1 or block.field.degree > 1:
        return expansions_over(block.field, block.theta, block.charpoly(), matrix.ramification, terms, deferred_values)
    low = min(matrix.terms, default=None)
    # If the lowest power's matrix is invertible (modulo a prime is enough), the others change no leading term.
    if low is not None and nmod_mat(matrix.terms[low].numer_denom()[0], 2**61 - 1).det():
        matrix = EpsMatrix(matrix.size, matrix.ramification, {low: matrix.terms[low]})
    return expansions(charpoly(matrix, leading=True))


def _position(ball: acb, bits: int = 53) -> tuple[arb, arb, arb]:
    """By falling size, then real part, then imaginary part. Rounding to fewer bits than are known makes ties tie."""
    real, imag = centre(ball)
    with ctx.workprec(2 * bits):
        size = abs(acb(real, imag))
    with ctx.workprec(bits):
        return (-1 * size).mid(), (-1 * real).mid(), (-1 * imag).mid()


def _largest_first(expansion: DeferredExpansion) -> tuple[bool, list[tuple[fmpq, tuple[arb, arb, arb]]]]:
    return not expansion, [(order, _position(number.ball())) for order, number in expansion]


def _count(name: str, value: Any, limit: int) -> int:
    if not isinstance(value, numbers.Integral) or not 1 <= int(value) <= limit:
        raise InputError(f"{name} must be a whole number from 1 to {limit}, not {value!r}")
    return int(value)


def _value_of_eps(at: Any) -> fmpq:
    if isinstance(at, mpmath.mpf) and mpmath.isfinite(at):
        # ``man_exp`` drops the sign.
        value = binary_fraction(*at.man_exp) * (-1 if at < 0 else 1) if abs(at.exp) <= _MAX_BITS else None
    else:
        value = rational(at)
    if value is None or value.height_bits() > _MAX_BITS:
        raise InputError(f"at is past the limit of {MAX_DIGITS} digits")
    return value
