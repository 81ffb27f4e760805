"""All real solutions of a polynomial system that has finitely many complex ones.

A Gröbner basis gives the matrices that multiply by each unknown in the quotient algebra. Once its nilpotents are gone,
one linear form θ generates that algebra, each unknown is a polynomial in θ, and each real θ is one real solution.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count

from flint import acb_poly, ctx, fmpq_mat, fmpq_mpoly, fmpq_poly, fmpz_mpoly_ctx, fmpz_mpoly_vec

from verify.exact.algebraic import Algebraic
from verify.exact.convert import from_blocks, identity
from verify.exact.linear import kernel, left_inverse

MAX_SOLUTIONS = 256

Monomial = tuple[int, ...]


class TooManySolutions(ArithmeticError):
    """The complex solutions are infinitely many, or more than ``MAX_SOLUTIONS`` with multiplicity."""


@dataclass(frozen=True)
class Solution:
    """The ``coordinates`` are the polynomials ``elements`` at ``theta``."""

    theta: Algebraic
    elements: tuple[fmpq_poly, ...]
    coordinates: tuple[Algebraic, ...]


def _groebner(equations: Sequence[fmpq_mpoly]) -> list[fmpq_mpoly]:
    ring = equations[0].context()
    integers = fmpz_mpoly_ctx.get(ring.names(), ring.ordering())
    cleared = [
        integers.from_dict(dict(zip(p.monoms(), fmpq_poly(p.coeffs()).numer().coeffs(), strict=True)))
        for p in equations
        if not p.is_zero()
    ]
    basis = fmpz_mpoly_vec(cleared, integers).buchberger_naive().autoreduction() if cleared else []
    return [ring.from_dict(basis[k].to_dict()) for k in range(len(basis))]


def _raised(monomial: Monomial, index: int) -> Monomial:
    return tuple(power + (k == index) for k, power in enumerate(monomial))


def _standard_monomials(basis: Sequence[fmpq_mpoly], unknowns: int) -> list[Monomial]:
    """The monomials that no leading monomial divides, with 1 first."""
    leading = [polynomial.monomial(0) for polynomial in basis]
    found: list[Monomial] = []
    pending = [(0,) * unknowns]
    while pending:
        monomial = pending.pop(0)
        if monomial in found or any(all(a <= b for a, b in zip(lead, monomial, strict=True)) for lead in leading):
            continue
        found.append(monomial)
        if len(found) > MAX_SOLUTIONS:
            raise TooManySolutions
        pending += [_raised(monomial, index) for index in range(unknowns)]
    return found


def _multiplication(basis: Sequence[fmpq_mpoly], monomials: Sequence[Monomial], index: int) -> fmpq_mat:
    columns = []
    for monomial in monomials:
        remainder, before = basis[0].context().term(exp_vec=_raised(monomial, index)), None
        while remainder != before:
            before = remainder
            for polynomial in basis:
                remainder = remainder % polynomial
        columns.append([remainder[other] for other in monomials])
    return fmpq_mat(columns).transpose()


def _squarefree(polynomial: fmpq_poly) -> fmpq_poly:
    return polynomial // polynomial.gcd(polynomial.derivative())


def _without_nilpotents(matrices: list[fmpq_mat], one: fmpq_mat) -> tuple[list[fmpq_mat], fmpq_mat]:
    """Seidenberg: the squarefree parts of the unknowns' characteristic polynomials generate the radical."""
    size = one.nrows()
    nilpotents = []
    for matrix in matrices:
        image = fmpq_mat(size, size)
        for coefficient in reversed(_squarefree(matrix.charpoly()).coeffs()):
            image = image * matrix + identity(size) * coefficient
        nilpotents.append([image.transpose()])
    functionals = kernel(from_blocks(nilpotents))
    onto, back = functionals.transpose(), left_inverse(functionals).transpose()
    return [onto * matrix * back for matrix in matrices], onto * one


def real_solutions(equations: Sequence[fmpq_mpoly]) -> list[Solution]:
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
        polynomial = form.charpoly()
        if _squarefree(polynomial).degree() == polynomial.degree():
            break
    powers = [one]
    while len(powers) < one.nrows():
        powers.append(form * powers[-1])
    solved = from_blocks([powers]).solve(from_blocks([[matrix * one for matrix in matrices]]))
    in_theta = [fmpq_poly(column) for column in solved.transpose().tolist()]
    polynomials = [matrix.charpoly() for matrix in matrices]
    return [_solution(theta, in_theta, polynomials) for theta in Algebraic.roots(polynomial) if theta.is_real]


def _solution(theta: Algebraic, in_theta: Sequence[fmpq_poly], polynomials: Sequence[fmpq_poly]) -> Solution:
    elements = tuple(element % fmpq_poly(list(theta.minimal)) for element in in_theta)
    coordinates = (
        Algebraic.identify(polynomial, lambda e=element: acb_poly(e)(theta.ball(ctx.prec)))  # type: ignore[misc]
        for element, polynomial in zip(elements, polynomials, strict=True)
    )
    return Solution(theta, elements, tuple(coordinates))
