"""Certified balls around the eigenvalues of a matrix at one value of ε."""

import math
from collections import defaultdict

from flint import acb, acb_poly, arb, ctx, fmpq, fmpq_mat, fmpq_mpoly_ctx, fmpq_poly

from verify.exact.algebraic import Algebraic, Inconclusive
from verify.exact.charpoly import charpoly
from verify.exact.convert import binary_fraction
from verify.exact.matrix import EpsMatrix
from verify.exact.numberfield import NumberField, Polynomial
from verify.exact.radicals import RadicalMatrix, adjoin_radical

_DOUBLINGS = 12


def eigenvalue_balls(matrix: RadicalMatrix, at: fmpq, bits: int) -> list[acb]:
    """A ball for each eigenvalue at ε = ``at``, with a radius of about 2⁻ᵇⁱᵗˢ of its size. Zero is exact."""
    root, theta = adjoin_radical(matrix.field, matrix.theta, at, matrix.packed.ramification)
    field = root.field
    if matrix.field.degree == 1:
        factors = _factors_in_s(_substitute(matrix.packed, field))
        polynomials = [([c % field.modulus for c in factor], power) for factor, power in factors]
    else:
        coefficients = [fmpq_poly() for _ in range(matrix.packed.size + 1)]
        for (i, j), c in matrix.charpoly().items():
            coefficients[j] += root.lift(c) * field.power(root.value, i) % field.modulus
        polynomials = [(coefficients, 1)]
    return [ball for polynomial, power in polynomials for ball in _root_balls(field, theta, polynomial, bits) * power]


def _substitute(matrix: EpsMatrix, field: NumberField) -> EpsMatrix:
    """Bring the powers of s down, where s generates the field. Its minimal polynomial is a binomial sᵈ − value."""
    degree, value = field.degree, -field.modulus[0]
    terms: dict[int, fmpq_mat] = defaultdict(lambda: fmpq_mat(matrix.size, matrix.size))
    for power, term in matrix.terms.items():
        # ε itself is cheaper as a power of s than as a long number in the entries.
        turns, rest = (0, power) if degree > 1 and 0 <= power <= matrix.ramification else divmod(power, degree)
        terms[rest] += term * value**turns
    return EpsMatrix(matrix.size, matrix.ramification, dict(terms))


def _factors_in_s(matrix: EpsMatrix) -> list[tuple[Polynomial, int]]:
    """Split off the roots that are repeated for every s, which is much faster over ℚ than over a number field."""
    coefficients = charpoly(matrix).coefficients
    if set(matrix.terms) <= {0}:
        return [(coefficients, 1)]
    monomials = {(j, i): c for j, coefficient in enumerate(coefficients) for i, c in enumerate(coefficient.coeffs())}
    factors: list[tuple[Polynomial, int]] = []
    for factor, power in fmpq_mpoly_ctx.get(("y", "s")).from_dict(monomials).factor_squarefree()[1]:
        columns = [fmpq_poly() for _ in range(factor.degrees()[0] + 1)]
        for (j, i), c in factor.terms():
            columns[j][i] = c
        factors.append((columns, int(power)))
    return factors


def _root_balls(field: NumberField, theta: Algebraic, polynomial: Polynomial, bits: int) -> list[acb]:
    zeros = next(k for k, c in enumerate(polynomial) if c)
    rest, balls = polynomial[zeros:], [acb(0)] * zeros
    if all(c.degree() < 1 for c in rest):
        with ctx.workprec(bits):
            roots = fmpq_poly([c[0] for c in rest]).complex_roots()
        return balls + [ball for ball, power in roots for _ in range(power)]
    for factor, power in field.squarefree_factors(rest):
        balls += _simple_root_balls(theta, factor, bits) * power
    return balls


def _simple_root_balls(theta: Algebraic, monic: Polynomial, bits: int) -> list[acb]:
    """Solve a rounded polynomial, and certify its roots zᵢ against the true one, p.

    By Gershgorin's theorem the discs around zᵢ of radius n·|p(zᵢ)/∏(zᵢ − zⱼ)| hold all roots, and k discs that hang
    together hold k. So roots and centres pair off within 2n of the widest radius, even where discs overlap.
    """
    n = len(monic) - 1
    for working in (bits + 64 + 2 * n << doublings for doublings in range(_DOUBLINGS)):
        with ctx.workprec(working):
            at = theta.ball(working)
            polynomial = acb_poly([acb_poly(c)(at) for c in monic])
            centres = _approximate_roots(polynomial)
            if len(centres) != n:
                continue
            corrections = (polynomial(z) / z / math.prod(z - w for w in centres if w is not z) for z in centres)
            if all(4 * n * n * abs(correction) < arb(2) ** -bits for correction in corrections):
                error = arb(0, arb(2) ** -bits)
                return [z + abs(z) * acb(error, error) for z in centres]
    raise Inconclusive("the eigenvalues could not be certified")


def _approximate_roots(polynomial: acb_poly) -> list[acb]:
    """The distinct roots of the midpoint polynomial. FLINT's robust solver takes real coefficients only."""
    midpoints = [c.mid() for c in polynomial.coeffs()]
    real = fmpq_poly([binary_fraction(*c.real.man_exp()) for c in midpoints])
    imag = fmpq_poly([binary_fraction(*c.imag.man_exp()) for c in midpoints])
    if not imag:
        return [ball.mid() for ball, _ in real.complex_roots()]
    with ctx.workprec(2 * ctx.prec):
        with_conjugates = (real**2 + imag**2).complex_roots()
        return [ball.mid() for ball, _ in with_conjugates if acb_poly(midpoints)(ball).contains(0)]
