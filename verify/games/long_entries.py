"""The stable timescales of a rational game whose entries are as long as floats, with enclosed end points."""

from contextlib import suppress

from flint import arb_poly, ctx, fmpq, fmpq_poly

from verify.exact.algebraic import Inconclusive
from verify.exact.enclosed_minor import last_minor
from verify.exact.family import Family
from verify.exact.unit_disc import cayley
from verify.games.enclosed_set import between_roots
from verify.games.game import Game
from verify.games.methods import Method
from verify.games.stable_set import StableSet
from verify.games.step_polynomial import Power
from verify.games.timescales import bounded_family, stable_timescales

# Exact end points take about a second where their polynomial has this many bits.
EXACT_BITS = 3 * 10**6
_PRECISIONS = (1024, 4096)


def _cayley_transform(family: Family) -> list[fmpq_poly]:
    columns = [fmpq_poly() for _ in range(family.polynomial.degrees()[0] + 1)]
    for (k, power, _), coefficient in family.polynomial.terms():
        columns[k][power] = coefficient
    return cayley(columns)


def enclosed(family: Family, N: int) -> StableSet:
    """For a family over ℚ in s = τ^(−1/N). It is ``Inconclusive`` where roots are repeated or terms cancel."""
    coefficients = _cayley_transform(family)
    if any(coefficient.is_zero() for coefficient in coefficients):
        return StableSet(())  # a stable polynomial has only positive coefficients
    edges = [part // part.gcd(part.derivative()) for part in (coefficients[0], coefficients[-1])]
    minors = [last_minor(coefficients)] if len(coefficients) > 2 else []
    return between_roots([*map(arb_poly, edges), *minors], N, family.is_stable)


def rational_timescales(game: Game, method: Method, eta: fmpq) -> StableSet:
    """The τ ≥ 1 at which the step is stable: with exact end points where those are cheap, or nothing else serves."""
    family, N = bounded_family(game, method, Power(eta), Power(fmpq(1), 1))
    for bits in _PRECISIONS if family.critical_bits > EXACT_BITS else ():
        with ctx.workprec(bits), suppress(Inconclusive):
            return enclosed(family, N)
    return stable_timescales(game, method, eta)
