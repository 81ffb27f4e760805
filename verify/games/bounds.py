"""A bound on a step's spectral radius or norm, decided exactly along one curve of timescales and parameters."""

from collections.abc import Mapping
from dataclasses import dataclass
from math import lcm

import sympy
from flint import fmpq_poly

from verify.epsilon import eps, powers_of_eps
from verify.errors import InputError
from verify.exact.numbers import evaluate
from verify.exact.numbers.algebraic import Inconclusive
from verify.exact.numbers.convert import rational
from verify.exact.stability.family import RING, Family, S, Z, in_ring
from verify.games.game import Game
from verify.games.methods import Method
from verify.games.step_polynomial import Power, step_polynomial
from verify.games.step_symbols import abscissa, rho, step_norm, tau
from verify.games.symbols import eta

# A value for τ and for each parameter: a rational times a power of ε, which tends to 0.
Curve = Mapping[sympy.Symbol, sympy.Expr]
# τ is a power of this, such that a step and a bound hold only whole powers of it.
TIMESCALE = sympy.Dummy("t", positive=True)


def exponents(*expressions: sympy.Basic) -> set[sympy.Symbol]:
    """The parameters that stand in an exponent."""
    return {symbol for power in sympy.Tuple(*expressions).atoms(sympy.Pow) for symbol in power.exp.free_symbols}


@dataclass(frozen=True)
class Bound:
    """``relation`` has the ``size`` alone on its left, and the ``radius`` on its right."""

    size: sympy.Symbol
    radius: sympy.Expr
    relation: sympy.Rel

    @staticmethod
    def of(relation: sympy.Basic) -> "Bound":
        sizes = [size for size in (rho, step_norm, abscissa) if relation.has(size)]
        if isinstance(relation, sympy.Rel) and len(sizes) == 1 and relation.rel_op not in ("==", "!="):
            rest, term = (relation.lhs - relation.rhs).as_independent(size := sizes[0], as_Add=True)
            if (slope := term / size).is_Rational and slope and not rest.atoms(sympy.Function):
                kind = relation.func if slope > 0 else relation.reversed.func
                return Bound(size, -rest / slope, kind(size, -rest / slope, evaluate=False))
        raise InputError(
            f"the conclusion must bound rho, step_norm or abscissa by powers of the parameters, unlike {relation}"
        )

    def allows(self, sign: int) -> bool:
        """Whether it holds if size − radius has this sign."""
        return bool(self.relation.func(sign, 0))

    @property
    def is_upper(self) -> bool:
        return self.allows(-1)

    def sign(self, game: Game, method: Method, curve: Curve) -> int:
        """The sign of size − radius along the curve, for all small ε."""
        along = powers_of_eps(self.radius.xreplace(curve))
        if not all(c.is_Rational for c in along.values()):
            raise InputError(f"{self.radius} must be rational where the parameters are; bound it by a parameter")
        terms = {rational(order): rational(c) for order, c in along.items()}
        if terms and terms[min(terms)] < 0 and self.size != abscissa:
            return 1
        gram = self.size == step_norm
        family, N = step_polynomial(
            game,
            method.at(curve),
            eta=_power(curve[eta]),
            eps=_power(1 / curve[tau]),
            refine=lcm(*(int(order.q) for order in terms)),
            gram=gram,
        )
        shift = -int(min([0, *terms]) * N)
        radius = sum((fmpq_poly([c]).left_shift(int(order * N) + shift) for order, c in terms.items()), fmpq_poly())
        if self.size == abscissa:
            return _against_line(family, (game.d1 + game.d2) * (1 + method.memory), radius, shift)
        return family.compare_near_zero(radius ** (1 + gram), shift * (1 + gram))


def _against_line(family: Family, size: int, line: fmpq_poly, shift: int) -> int:
    """The sign of (largest real part) − line(s)/s^shift. Cayley's map takes the left of that line to the unit disc."""
    polynomial = family.polynomial * Z ** int(family.polynomial.degrees()[0] < size)  # a family omits the eigenvalue 0
    n, below = int(polynomial.degrees()[0]), S**shift * (Z + 1)
    above = S**shift * (Z - 1) + in_ring(line, S) * (Z + 1)
    terms = (c * S ** int(i) * above ** int(k) * below ** int(n - k) for (k, i, _), c in polynomial.terms())
    mapped = sum(terms, RING.constant(0))
    # An eigenvalue that lies 1 to the right of the line goes to infinity.
    return 1 if mapped.degrees()[0] < n else Family(mapped).compare_near_zero(fmpq_poly([1]))


def _power(monomial: sympy.Expr) -> Power:
    return Power(*map(rational, monomial.as_coeff_exponent(eps)))


def holds_near_zero(relation: sympy.Rel, curve: Curve) -> bool:
    """Whether a relation between parameters holds along the curve, for all small ε."""
    gap = (relation.lhs - relation.rhs).xreplace(curve)
    leading = next(iter(powers_of_eps(gap).values()), sympy.S.Zero) if gap.has(eps) else gap
    try:
        return bool(relation.func(leading if leading.is_Rational else evaluate.sign(leading, {}), 0))
    except (evaluate.Undefined, Inconclusive):
        return False
