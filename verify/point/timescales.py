"""The stable timescales of a user's game, from the cheapest form of its step that settles them."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from flint import arb_poly, ctx, fmpq

from verify.exact.numbers.algebraic import Inconclusive
from verify.exact.numbers.convert import columns
from verify.exact.polynomials.factors import squarefree_part
from verify.exact.stability.family import Family
from verify.exact.stability.unit_disc import cayley
from verify.games.game import Game
from verify.games.methods import Method, Rule, as_method
from verify.games.stable_set import StableSet
from verify.games.step_polynomial import Power, ramification
from verify.games.timescales import bounded_family, require_small, stable_set, stable_timescales
from verify.point.enclosed_family import NEVER_STABLE, EnclosedFamily
from verify.point.enclosed_minor import last_minor
from verify.point.enclosed_roots import Enclosure
from verify.point.irrational import IrrationalGame
from verify.point.irrational_step import MAX_EIGENVALUES, factored_family, generic_family

# Exact end points take about a second where their polynomial has this many bits.
EXACT_BITS = 3 * 10**6
_PRECISIONS = (1024, 4096)
# With more constants than this, the determinant has too many terms to be worth writing out first.
_FEW = 2
# Up to this degree in λ the last Hurwitz minor is short enough to factor, which separates its repeated roots.
_FACTORED = 3
# Past this many eigenvalues, exact arithmetic in a number field is the faster route.
_LARGE = 12


def rounded_family(family: Family) -> EnclosedFamily:
    """A family over ℚ, in balls."""
    coefficients = cayley(columns(family.polynomial, 0, 1))
    if any(coefficient.is_zero() for coefficient in coefficients):
        return NEVER_STABLE
    edges = [arb_poly(squarefree_part(part)) for part in (coefficients[0], coefficients[-1])]
    minors = [last_minor(coefficients)] if len(coefficients) > 2 else []
    return EnclosedFamily([list(map(arb_poly, coefficients))], edges + minors)


def in_balls(enclose: Callable[[], EnclosedFamily], method: Method, bits: int = _PRECISIONS[0]) -> StableSet:
    with ctx.workprec(bits):
        return stable_set(enclose(), 1, "tau") ** ramification(method)


def rational_timescales(game: Game, method: str | Method | Rule, eta: fmpq) -> StableSet:
    """The set of ``stable_timescales``, which is called at once only where it is cheap or nothing else serves."""
    exact_set = partial(stable_timescales, game, method, eta)
    family, _ = bounded_family(game, method, Power(eta), Power(fmpq(1), -1))
    for bits in _PRECISIONS if family.critical_bits > EXACT_BITS else ():
        with suppress(Inconclusive):
            found = in_balls(partial(rounded_family, family), as_method(method), bits)
            return found.mapped(lambda end: Enclosure(end.low, end.high, exact_set) if end.low < end.high else end)
    return exact_set()


def irrational_timescales(game: IrrationalGame, method: Method, eta: fmpq) -> StableSet:
    """It is ``Inconclusive`` rather than wrong."""
    require_small(game, method)
    state = (game.d1 + game.d2) * (1 + method.memory)
    if state <= _LARGE or not game.is_algebraic:
        if len(game.ring.unknowns) > _FEW and state <= MAX_EIGENVALUES:
            with suppress(Inconclusive):
                return in_balls(partial(generic_family, game, method, eta), method)
        with suppress(Inconclusive):
            return in_balls(partial(factored_family, game, method, eta, _FACTORED), method)
    if game.is_algebraic:
        return stable_timescales(game, method, eta)
    return in_balls(partial(factored_family, game, method, eta, state), method)
