"""The characteristic polynomial of a method's step on one game, along a curve of step sizes and timescales."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from functools import lru_cache
from math import lcm
from typing import Any, NamedTuple

import sympy
from flint import fmpq, fmpq_mat, fmpq_poly

from verify.epsilon import eps
from verify.errors import InputError
from verify.exact.numbers.convert import Matrix, from_blocks, identity, rational, to_sympy
from verify.exact.polynomials.real_roots import real_roots
from verify.exact.stability.family import Family
from verify.games.linearisation import SINGULAR, Linearisation
from verify.games.methods import Method
from verify.games.second_order import SecondOrder
from verify.games.symbols import eta

MAX_RAMIFICATION = 60
MAX_POWER = 24


class Power(NamedTuple):
    """coefficient·t^order, where t > 0 runs along the curve."""

    coefficient: fmpq
    order: fmpq | int = 0


@lru_cache(maxsize=64)
def _monomials(method: Method) -> dict[tuple[int, fmpq], Linearisation]:
    """The Jacobian as Σ ηⁱ·εʲ·part[i, j], each part with rational coefficients."""
    parts: dict[tuple[int, fmpq], dict] = defaultdict(dict)
    for key, coefficient in method.jacobian.terms.items():
        for term in filter(None, sympy.Add.make_args(coefficient)):
            rest, i = term.as_coeff_exponent(eta)
            number, j = rest.as_coeff_exponent(eps)
            if not (number.is_Rational and i.is_Integer and j.is_Rational):
                raise InputError(
                    f"the Jacobian of {method} has the coefficient {term}; exact stability needs rational multiples "
                    "of whole powers of η and rational powers of τ"
                )
            if j.q > MAX_RAMIFICATION or max(abs(i), abs(j)) > MAX_POWER:
                raise InputError(
                    f"the Jacobian of {method} has the coefficient {term}; exponents are limited to ±{MAX_POWER} and "
                    f"their denominators to {MAX_RAMIFICATION} (write τ^(1/3) as tau**Rational(1, 3))"
                )
            parts[int(i), rational(j)][key] = number
    return {powers: Linearisation(method.jacobian.slots, terms) for powers, terms in parts.items()}


def ramification(method: Method) -> int:
    """The least N such that the method's Jacobian holds only whole powers of τ^(1/N)."""
    return lcm(*(int(j.q) for _, j in _monomials(method)))


def as_flint(part: Linearisation, blocks: Mapping[str, Matrix], scalar: Callable[[sympy.Expr], Any]) -> Matrix:
    """The matrix for these blocks, which are exact or balls."""
    kind, sizes = type(blocks["A"]), (blocks["A"].nrows(), blocks["B"].nrows())
    identities = [kind(identity(size)) for size in sizes]
    letters = part.letters(blocks, identities, kind.inv, scalar)
    return from_blocks(part.assemble(letters, identities, lambda i, j: kind(sizes[i], sizes[j]), scalar))


def _letters(method: Method, blocks: Mapping[str, fmpq_mat], step: Power, inverse_tau: Power) -> dict[str, fmpq_mat]:
    """The blocks and the rule's inverses, which must stay the same along the curve."""
    constant = {s: to_sympy(value) for s, (value, order) in ((eta, step), (eps, inverse_tau)) if not order}

    def scalar(coefficient: sympy.Expr) -> fmpq:
        if not (value := coefficient.xreplace(constant)).is_Rational:
            raise InputError(f"{method} solves with a matrix that holds {coefficient}, which must be a fixed rational")
        return rational(value)

    try:
        return method.jacobian.letters(blocks, [identity(blocks[n].nrows()) for n in "AB"], fmpq_mat.inv, scalar)
    except ZeroDivisionError:
        raise InputError(SINGULAR) from None


def step_polynomial(
    game: SecondOrder, method: Method, *, eta: Power, eps: Power, refine: int = 1, gram: bool = False
) -> tuple[Family, int]:
    """The eigenvalues of the Jacobian J, or of JᵀJ, as a family in s = t^(1/N); and N, a multiple of refine."""
    parts, depth = _monomials(method), ramification(method)
    size, in_theta = (game.d1 + game.d2) * (1 + method.memory), game.theta.degree - 1
    orders = {(i, j): i * fmpq(eta.order) + j * eps.order for i, j in parts}
    N = lcm(refine, *(int(order.q) for order in orders.values()))

    # Fractional powers of ε's coefficient are powers of this root, which becomes θ if it is irrational.
    root = real_roots(fmpq_poly([1]).left_shift(depth) - eps.coefficient, above=0)[0]
    if root.degree > 1 and in_theta:
        raise InputError(f"with an irrational Hessian, {method} needs a τ whose {depth}-th root is rational")
    if method.jacobian.solves and in_theta:
        raise InputError(f"{method} solves with the Hessian, and so needs a game with rational entries")
    longest = max((len(word) for _, _, word in method.jacobian.terms), default=0)
    theta, degree = (root.algebraic, depth - 1) if root.degree > 1 else (game.theta, longest * in_theta)

    def terms(node: int) -> dict[int, fmpq_mat]:
        blocks = _letters(method, game.blocks_at(node), eta, eps)
        jacobian: dict[int, fmpq_mat] = defaultdict(lambda: fmpq_mat(size, size))
        for (i, j), part in parts.items():
            whole, rest = divmod(int(j * depth), depth)
            weight = eta.coefficient**i * eps.coefficient**whole * (node if root.degree > 1 else root.low) ** rest
            jacobian[int(orders[i, j] * N)] += as_flint(part, blocks, rational) * weight
        if not gram:
            return jacobian
        product: dict[int, fmpq_mat] = defaultdict(lambda: fmpq_mat(size, size))
        for a, left in jacobian.items():
            for b, right in jacobian.items():
                product[a + b] += left.transpose() * right
        return product

    return Family.characteristic(size, terms, theta, degree * (1 + gram)), N
