"""The step of a method on a game with irrational entries, as a family in s = τ^(1/N) whose coefficients are balls."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import sympy
from flint import arb_poly, fmpq, fmpq_mpoly

from verify.epsilon import powers_of_eps
from verify.exact.numbers.convert import rational, to_sympy
from verify.exact.numbers.linear import expanded_determinant
from verify.exact.stability.unit_disc import cayley
from verify.games import symbols
from verify.games.methods import Method
from verify.games.regions import as_array
from verify.games.step_polynomial import ramification
from verify.games.timescales import PastLimit
from verify.point.constant_ring import by_powers, determinant, objects, shifted
from verify.point.enclosed_family import NEVER_STABLE, EnclosedFamily
from verify.point.irrational import IrrationalGame

MAX_EIGENVALUES = 16


def _negated_step(blocks: Mapping[str, np.ndarray], method: Method, eta: fmpq, s: Any) -> tuple[np.ndarray, Any]:
    """−uJ and u, the power of s that clears the negative ones, over the ring of ``s``."""
    N = ramification(method)
    powers = {c: powers_of_eps(c.subs(symbols.eta, to_sympy(eta))) for c in method.jacobian.terms.values()}
    highest = max([0, *(int(power * N) for terms in powers.values() for power in terms)])

    def scalar(coefficient: sympy.Expr) -> np.ndarray:
        terms = (s ** (highest - int(power * N)) * rational(k) for power, k in powers.get(coefficient, {}).items())
        return objects(1, 1, [-sum(terms, s * 0)])

    return as_array(method.jacobian, blocks, scalar), s**highest


def _hurwitz_determinant(coefficients: Sequence[Any]) -> Any:
    """Δₙ₋₁, expanded: the divisions in Routh's table would blur the terms that are exactly 0."""
    n, padded, zero = len(coefficients) - 1, dict(enumerate(reversed(coefficients))), coefficients[0] * 0
    rows = [[padded.get(2 * j - i + 1, zero) for j in range(n - 1)] for i in range(n - 1)]
    return expanded_determinant(rows, zero + 1)


def generic_family(game: IrrationalGame, method: Method, eta: fmpq) -> EnclosedFamily:
    """From det(I − J + w(I + J)) in balls throughout. That serves if nothing cancels and no root is repeated."""
    s = arb_poly([0, 1])
    blocks = {
        name: objects(len(block), block.shape[1], map(game.ring.in_s, block.flat))
        for name, block in game.blocks.items()
    }
    step, unit = _negated_step(blocks, method, eta, s)
    # A power of s beyond the determinant's degree stands for w.
    stride = 1 + sum(max(entry.degree() for entry in (*row, unit)) for row in step)
    w = s**stride
    coefficients = expanded_determinant(shifted(step * objects(1, 1, [1 - w]), unit * (1 + w)), s**0).coeffs()
    balls = [arb_poly(coefficients[k * stride : (k + 1) * stride]) for k in range(len(step) + 1)]
    return EnclosedFamily([balls], [balls[0], balls[-1], _hurwitz_determinant(balls)])


def factored_family(game: IrrationalGame, method: Method, eta: fmpq, degree: int) -> EnclosedFamily:
    """From the exact factors of det(z − J). Up to this ``degree``, their Hurwitz minors are factored too."""
    ring, factors, critical = game.ring, [], []
    exact: list[fmpq_mpoly] = []
    step, unit = _negated_step(game.blocks, method, eta, ring.s)
    for factor, _ in determinant(shifted(step, ring.z * unit), ring.z**0).factor()[1]:
        *lower, leading = in_z = by_powers(factor, ring.z)
        if len(lower) > MAX_EIGENVALUES:
            raise PastLimit(f"with transcendental entries, at most {MAX_EIGENVALUES} eigenvalues may be coupled")
        if not lower:
            continue
        in_w = [c / leading.leading_coefficient() for c in cayley(in_z)]  # that is a rational times a power of s
        factors.append(list(map(ring.in_s, in_w)))
        minors = [_hurwitz_determinant(in_w)] if len(lower) <= degree else []
        if any(ball.length() == 0 for ball in (*factors[-1], *map(ring.in_s, minors))):
            return NEVER_STABLE
        if not minors:
            critical.append(_hurwitz_determinant(factors[-1]))
        for polynomial in (in_w[0], in_w[-1], *minors):
            exact += [part for part, _ in polynomial.factor()[1] if part not in exact]
    at_one = False
    for polynomial in exact:
        while ring.value(polynomial % (ring.s - 1)).is_zero():
            at_one, polynomial = True, polynomial // (ring.s - 1)
        critical.append(ring.in_s(polynomial))
    return EnclosedFamily(factors, critical, at_one)
