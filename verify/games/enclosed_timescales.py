"""The stable timescales of a game with irrational entries, with each end point in a certified enclosure.

With s = τ^(−1/N), an eigenvalue of the step meets the unit circle only where one of three polynomials in s vanishes.
Their coefficients are enclosed in balls, their roots in windows, and one Hurwitz test decides each gap between windows.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import sympy
from flint import arb, arb_poly, ctx, fmpq, fmpq_mpoly

from verify.epsilon import powers_of_eps
from verify.exact.algebraic import Inconclusive
from verify.exact.constant_ring import ConstantRing
from verify.exact.convert import rational, to_sympy
from verify.exact.enclosed_roots import Window, windows
from verify.exact.minors import RingMatrix, determinant, joined, leading_minors
from verify.exact.real_roots import RealRoot
from verify.exact.unit_disc import cayley
from verify.games import symbols
from verify.games.irrational import IrrationalGame
from verify.games.methods import Method
from verify.games.stable_set import Interval, StableSet
from verify.games.step_polynomial import ramification
from verify.games.timescales import stable_timescales

_BITS = 768
# Up to this degree in λ the last Hurwitz minor is short enough to factor, which separates its repeated roots.
_FACTORED = 3
# Past this many eigenvalues, exact arithmetic in a number field is the faster route.
_LARGE = 12


@dataclass(frozen=True)
class Enclosure:
    """A number that lies between ``low`` and ``high``. A comparison that this does not settle is ``Inconclusive``."""

    low: fmpq
    high: fmpq

    def __lt__(self, number: Any) -> bool:
        number = RealRoot.of(number)
        if not (number > self.high or number < self.low):
            raise Inconclusive(f"{number} is too close to an end point of the stable set to be compared with it")
        return bool(number > self.high)

    def __gt__(self, number: Any) -> bool:
        return not self < number

    def __float__(self) -> float:
        return float(self.low)

    def decimal(self, digits: int = 12) -> str:
        return RealRoot.of((self.low + self.high) / 2).decimal(min(digits, 25))

    def __str__(self) -> str:
        return self.decimal()

    def as_expr(self) -> sympy.Float:
        return to_sympy(self.low).evalf(25)


def _step_factors(game: IrrationalGame, method: Method, eta: fmpq) -> Iterator[list[fmpq_mpoly]]:
    """The distinct factors of det(λ − J) after the Cayley transform, as coefficients in w, with value > 0 at w = 1."""
    ring, N = game.ring, ramification(method)
    sizes, jacobian = (game.d1, game.d2), method.jacobian
    powers = {c: powers_of_eps(c.subs(symbols.eta, to_sympy(eta))) for c in jacobian.terms.values()}
    lowest = min([0, *(int(power * N) for terms in powers.values() for power in terms)])
    grid = jacobian.assemble(
        game.blocks,
        [RingMatrix.scalar(size, size, ring.one) for size in sizes],
        lambda i, j: RingMatrix.scalar(sizes[i], sizes[j], ring.one * 0),
        lambda c: -sum(rational(k) * ring.second ** (int(power * N) - lowest) for power, k in powers[c].items()),
    )
    rows = joined(grid)
    for i in range(len(rows)):
        rows[i][i] += ring.first * ring.second**-lowest
    for factor, _ in (determinant(rows, ring.one) % ring.modulus).factor()[1]:
        coefficients = ring.coefficients(factor, 0)
        if len(coefficients) > 1:  # the leading one is a rational times a power of s
            yield [c / coefficients[-1].leading_coefficient() for c in cayley(coefficients)]


def _hurwitz(coefficients: Sequence[Any], one: Any) -> list[Any]:
    """The minors Δ₀ … Δₙ₋₁. With the coefficients, all are positive just when all roots have negative real part."""
    n = len(coefficients) - 1
    padded = dict(enumerate(reversed(coefficients)))
    return leading_minors([[padded.get(2 * j - i + 1, one * 0) for j in range(n - 1)] for i in range(n - 1)], one)


def _balls(ring: ConstantRing, polynomial: fmpq_mpoly) -> arb_poly:
    return arb_poly([ring.value(coefficient) for coefficient in ring.coefficients(polynomial, 1)])


def _conditions(factors: Sequence[Sequence[arb_poly]], s: arb) -> list[arb]:
    values = [[coefficient(s) for coefficient in factor] for factor in factors]
    return [condition for row in values for condition in (*row, *_hurwitz(row, arb(1)))]


def _is_stable(factors: Sequence[Sequence[arb_poly]], s: fmpq) -> bool:
    conditions = _conditions(factors, arb(s))
    if all(condition > 0 for condition in conditions):
        return True
    if any(condition <= 0 for condition in conditions):
        return False
    raise Inconclusive("an eigenvalue could not be told from the unit circle")


def _critical_windows(
    ring: ConstantRing, factors: Sequence[list[fmpq_mpoly]], balls: Sequence[list[arb_poly]], factored: int
) -> tuple[list[Window], bool] | None:
    """Windows about the s < 1 at which an eigenvalue may be on the circle, and whether s = 1 is such a value.

    None if every s is.
    """
    formal: list[fmpq_mpoly] = []
    enclosed: list[arb_poly] = []
    for factor, ball in zip(factors, balls, strict=True):
        critical = [factor[0], factor[-1]]
        if len(factor) - 1 <= factored:
            critical.append(_hurwitz(factor, ring.one)[-1] % ring.modulus)
        else:
            enclosed.append(_hurwitz(ball, arb_poly([1]))[-1])
        if any(_balls(ring, polynomial).length() == 0 for polynomial in critical):
            return None
        formal += [part for polynomial in critical for part, _ in polynomial.factor()[1] if part not in formal]
    at_one = False
    for polynomial in formal:
        while ring.value(polynomial.subs({1: 1})).is_zero():
            at_one, polynomial = True, polynomial // (ring.second - 1)
        enclosed.append(_balls(ring, polynomial))
    return sorted((window for polynomial in enclosed for window in windows(polynomial)), key=lambda w: w.low), at_one


def _merged(found: Sequence[Window]) -> list[Window]:
    merged: list[Window] = []
    for window in found:
        if merged and window.low <= merged[-1].high:
            merged[-1] = Window(merged[-1].low, max(merged[-1].high, window.high), simple=False)
        else:
            merged.append(window)
    return merged


def _by_enclosures(game: IrrationalGame, method: Method, eta: fmpq, factored: int) -> StableSet:
    factors = list(_step_factors(game, method, eta))
    balls = [[_balls(game.ring, coefficient) for coefficient in factor] for factor in factors]
    if any(coefficient.length() == 0 for factor in balls for coefficient in factor):
        return StableSet(())
    critical = _critical_windows(game.ring, factors, balls, factored)
    if critical is None:
        return StableSet(())
    cuts, at_one = _merged(critical[0])[::-1], critical[1]
    if cuts and cuts[0].high >= 1:
        raise Inconclusive("an end point could not be told from τ = 1")
    if any(not cut.simple and not any(c < 0 for c in _conditions(balls, cut.ball)) for cut in cuts):
        raise Inconclusive("two possible end points could not be told apart")
    N = ramification(method)
    ends: list[Any] = [RealRoot.of(1), *(Enclosure(cut.high**-N, cut.low**-N) for cut in cuts), None]
    gaps = pairwise([Window(fmpq(1), fmpq(1), True), *cuts, Window(fmpq(0), fmpq(0), True)])
    intervals = [
        Interval(ends[k], ends[k + 1], low_closed=k == 0 and not at_one)
        for k, (upper, lower) in enumerate(gaps)
        if _is_stable(balls, (upper.low * 61 + lower.high * 66) / 127)
    ]
    return StableSet(tuple(intervals))


def enclosed_timescales(game: IrrationalGame, method: Method, eta: fmpq) -> StableSet:
    """The τ ≥ 1 at which the step has spectral radius below 1. It is ``Inconclusive`` rather than wrong."""
    state = (game.d1 + game.d2) * (1 + method.memory)
    if state > _LARGE and (field := game.over_field):
        return stable_timescales(field, method, eta)
    with ctx.workprec(_BITS):
        try:
            return _by_enclosures(game, method, eta, _FACTORED)
        except Inconclusive:
            if field := game.over_field:
                return stable_timescales(field, method, eta)
            return _by_enclosures(game, method, eta, state)
