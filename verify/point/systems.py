"""All real solutions of a polynomial system that has finitely many complex ones.

A Gröbner basis gives the matrices that multiply by each unknown in the quotient algebra. Once its nilpotents are gone,
one linear form θ generates that algebra, each unknown is a function of θ, and each real θ is one real solution.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import count

from flint import acb, acb_poly, ctx, fmpq_mat, fmpq_mpoly, fmpq_poly, fmpz_mpoly_ctx, fmpz_mpoly_vec

from verify.exact.eigenvalues.charpoly import charpoly
from verify.exact.eigenvalues.matrix import EpsMatrix
from verify.exact.numbers.algebraic import Algebraic, Inconclusive
from verify.exact.numbers.convert import from_blocks, identity
from verify.exact.numbers.linear import kernel, left_inverse
from verify.exact.polynomials.factors import squarefree_part

MAX_SOLUTIONS = 256
# The longest coefficient in a Gröbner basis, unless the equations' own are long. Beyond it the work takes minutes.
MAX_BITS = 12_000

Exponents = tuple[int, ...]


class TooManySolutions(Inconclusive):
    """They are counted with multiplicity."""


@dataclass(frozen=True)
class RealSolution:
    """The ``coordinates`` are the ``numerators`` over the ``denominator``, all polynomials in ``theta``."""

    theta: Algebraic
    numerators: tuple[fmpq_poly, ...]
    denominator: fmpq_poly
    coordinates: tuple[Algebraic, ...]


def _groebner(equations: Sequence[fmpq_mpoly]) -> list[fmpq_mpoly]:
    ring = equations[0].context()
    integers = fmpz_mpoly_ctx.get(ring.names(), ring.ordering())
    cleared = [
        integers.from_dict(dict(zip(p.monoms(), fmpq_poly(p.coeffs()).numer().coeffs(), strict=True)))
        for p in equations
        if not p.is_zero()
    ]
    if not cleared:
        return []
    bits = max(MAX_BITS, 64 * max(c.bit_length() for p in cleared for c in p.coeffs()))
    basis, finished = fmpz_mpoly_vec(cleared, integers).buchberger_naive(limits=(10**6, 10**9, bits))
    if not finished:
        raise Inconclusive(f"a Gröbner basis needs numbers of more than {bits * 3 // 10:,} digits")
    basis = basis.autoreduction()
    return [ring.from_dict(basis[k].to_dict()) for k in range(len(basis))]


def _raised(monomial: Exponents, index: int) -> Exponents:
    return tuple(power + (k == index) for k, power in enumerate(monomial))


def _standard_monomials(basis: Sequence[fmpq_mpoly], unknowns: int) -> list[Exponents]:
    """The monomials that no leading monomial divides, with 1 first."""
    leading = [polynomial.monomial(0) for polynomial in basis]
    found: list[Exponents] = []
    pending = [(0,) * unknowns]
    while pending:
        monomial = pending.pop(0)
        if monomial in found or any(all(a <= b for a, b in zip(lead, monomial, strict=True)) for lead in leading):
            continue
        found.append(monomial)
        if len(found) > MAX_SOLUTIONS:
            raise TooManySolutions(f"there are infinitely many complex stationary points, or more than {MAX_SOLUTIONS}")
        pending += [_raised(monomial, index) for index in range(unknowns)]
    return found


def _multiplication(basis: Sequence[fmpq_mpoly], monomials: Sequence[Exponents], index: int) -> fmpq_mat:
    columns = []
    for monomial in monomials:
        remainder, before = basis[0].context().term(exp_vec=_raised(monomial, index)), None
        while remainder != before:
            before = remainder
            for polynomial in basis:
                remainder = remainder % polynomial
        columns.append([remainder[other] for other in monomials])
    return fmpq_mat(columns).transpose()


def _charpoly(matrix: fmpq_mat) -> fmpq_poly:
    """Only a few columns hold fractions. FLINT's own routine would give their denominator to all."""
    found = charpoly(EpsMatrix(matrix.nrows(), 1, {0: matrix.transpose()}))
    return fmpq_poly([coefficient[0] for coefficient in found.coefficients])


def _without_nilpotents(matrices: list[fmpq_mat], one: fmpq_mat) -> tuple[list[fmpq_mat], fmpq_mat]:
    """Seidenberg: the squarefree parts of the unknowns' characteristic polynomials generate the radical."""
    size = one.nrows()
    nilpotents = []
    for matrix in matrices:
        image = fmpq_mat(size, size)
        for coefficient in reversed(squarefree_part(_charpoly(matrix)).coeffs()):
            image = image * matrix + identity(size) * coefficient
        nilpotents.append([image.transpose()])
    functionals = kernel(from_blocks(nilpotents))
    onto, back = functionals.transpose(), left_inverse(functionals).transpose()
    return [onto * matrix * back for matrix in matrices], onto * one


def real_solutions(equations: Sequence[fmpq_mpoly]) -> list[RealSolution]:
    """Each real common zero, once."""
    unknowns = equations[0].context().nvars()
    basis = _groebner(equations)
    monomials = _standard_monomials(basis, unknowns)
    if not monomials:
        return []
    matrices = [_multiplication(basis, monomials, index) for index in range(unknowns)]
    one = fmpq_mat([[int(k == 0)] for k in range(len(monomials))])
    for attempt in count():  # only finitely many forms take one value at two solutions
        if attempt == 3:
            matrices, one = _without_nilpotents(matrices, one)
        form = sum((matrix * attempt**k for k, matrix in enumerate(matrices[1:], 1)), matrices[0])
        polynomial = _charpoly(form)
        if squarefree_part(polynomial).degree() == polynomial.degree():
            break
    denominator, *numerators = _in_terms_of(form, polynomial, [one, *(matrix * one for matrix in matrices)])
    polynomials = [polynomial if matrix == form else _charpoly(matrix) for matrix in matrices]
    thetas = [theta for theta in Algebraic.roots(polynomial) if theta.is_real]
    return [_solution(theta, numerators, denominator, polynomials) for theta in thetas]


def _in_terms_of(form: fmpq_mat, polynomial: fmpq_poly, elements: Sequence[fmpq_mat]) -> list[fmpq_poly]:
    """Polynomials in θ that have the same ratios as the elements, of which the first is 1.

    For a linear functional L, the sum Σ L(a·θᵏ)/Tᵏ⁺¹ is Nₐ(T)/p(T), and its residue at a solution is a's value there
    times a weight that does not depend on a. Dividing by N₁ would make the coefficients far longer.
    """
    size, columns = form.nrows(), from_blocks([elements])
    for base in count():  # only finitely many give a solution the weight 0
        first = fmpq_mat([[base**k for k in range(size)]])
        functional, sequence = fmpq_mat(1, size), []
        for coefficient in polynomial.coeffs()[:0:-1]:  # Horner's rule, in which the numbers stay short
            functional = functional * form + first * coefficient
            sequence.append((functional * columns).entries())
        found = [fmpq_poly(list(terms[::-1])) for terms in zip(*sequence, strict=True)]
        if found[0].gcd(polynomial).degree() == 0:
            break
    return found


def _solution(
    theta: Algebraic, numerators: Sequence[fmpq_poly], denominator: fmpq_poly, polynomials: Sequence[fmpq_poly]
) -> RealSolution:
    def ball(numerator: fmpq_poly) -> acb:
        return acb_poly(numerator)(theta.ball(ctx.prec)) / acb_poly(denominator)(theta.ball(ctx.prec))

    coordinates = (Algebraic.identify(p, partial(ball, top)) for top, p in zip(numerators, polynomials, strict=True))
    return RealSolution(theta, tuple(numerators), denominator, tuple(coordinates))
