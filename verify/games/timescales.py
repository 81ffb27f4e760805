"""Exactly which timescales and step sizes make a method's step a local contraction: spectral radius below 1."""

import math
from bisect import bisect_right
from contextlib import suppress
from itertools import zip_longest
from typing import Any, Protocol

from flint import arb, fmpq, fmpq_mat

from verify.errors import InputError
from verify.exact.numbers.algebraic import Inconclusive
from verify.exact.numbers.convert import rational
from verify.exact.polynomials.real_roots import RealRoot, between
from verify.exact.stability.family import Family
from verify.games.methods import Method, Rule, as_method
from verify.games.second_order import MAX_EXACT, SecondOrder
from verify.games.stable_set import StableSamples, StableSet
from verify.games.step_polynomial import Power, step_polynomial

MAX_STATE = 48
MAX_DEGREE = 2000
MAX_BITS = 10**8
# The digits of an entry or a parameter, times d₁ + d₂. It keeps the work before the other limits are tested short.
MAX_LENGTH = 2000
MAX_DIGITS = 1000
_ONE = fmpq(1)
# Gaps are tested at fractions with this denominator. At a simpler one a minor might be 0, which no ball could show.
_SAMPLES = 127


class PastLimit(InputError):
    """The game is too large, or its numbers too long, for the characteristic polynomial of its step."""


class VaryingStep(Protocol):
    """What is asked of a step that depends on a parameter s."""

    def cuts(self, above: int) -> list[RealRoot]:
        """Values of s beyond ``above``, ascending, at which stability may change."""

    def is_stable(self, s: fmpq) -> bool:
        """The answer is certified, or ``Inconclusive``."""


class CompleteStep(VaryingStep, Protocol):
    """A step whose stability is certified to change nowhere but at its cuts."""

    def touches(self, cut: RealRoot) -> bool:
        """Whether the step is unstable at a cut, or at the start, though it is stable beside it."""


def step_size(eta: Any) -> Power:
    if rational(eta) <= 0:
        raise InputError(f"the step size eta must be positive, not {eta}")
    return Power(rational(eta))


def inverse_timescale(tau: Any) -> Power:
    if rational(tau) < 1:
        raise InputError(f"the timescale separation tau must be at least 1, not {tau}")
    return Power(1 / rational(tau))


def _digits(game: SecondOrder, *parameters: fmpq) -> int:
    entries, denominator = fmpq_mat(
        [[e for block in game.blocks_at(1).values() for e in block.entries()]]
    ).numer_denom()
    bits = max(number.height_bits() for number in (*entries.entries(), denominator, *parameters))
    return math.ceil(bits * math.log10(2))


def require_small(game: SecondOrder, method: Method) -> None:
    if game.d1 + game.d2 > (limit := min(MAX_EXACT, MAX_STATE // (1 + method.memory))):
        raise PastLimit(f"exact stability of {method} is limited to d₁ + d₂ ≤ {limit}, not {game.d1}+{game.d2}")


def bounded_family(game: SecondOrder, method: str | Method | Rule, eta: Power, eps: Power) -> tuple[Family, int]:
    """``step_polynomial``, within the limits on size."""
    method = as_method(method)
    method.require_steps()
    if not isinstance(game, SecondOrder):
        raise InputError(f"the game must be a verify.Game(A, B, C), not {type(game).__name__}")
    require_small(game, method)
    if (digits := _digits(game, eta.coefficient, eps.coefficient)) * (game.d1 + game.d2) > MAX_LENGTH:
        raise PastLimit(
            f"over a common denominator the numbers have {digits} digits, and at this size the limit is "
            f"{MAX_LENGTH // (game.d1 + game.d2)}; give the entries, eta and tau with fewer digits"
        )
    family, N = step_polynomial(game, method, eta=eta, eps=eps)
    if family.critical_degree > MAX_DEGREE:
        raise PastLimit(
            f"the stability of {method} on this game hangs on a polynomial of degree {family.critical_degree}, "
            f"and the limit is {MAX_DEGREE}"
        )
    return family, N


def _family(game: SecondOrder, method: str | Method | Rule, eta: Power, eps: Power) -> tuple[Family, int]:
    family, N = bounded_family(game, method, eta, eps)
    if family.critical_bits > MAX_BITS:
        raise PastLimit(
            f"the stability of {method} on this game hangs on a polynomial of about {family.critical_bits:.1e} bits, "
            f"and the limit is {MAX_BITS:.0e}; give the entries and eta with fewer digits"
        )
    return family, N


def stable_set(step: CompleteStep, start: int, variable: str) -> StableSet:
    """The s ≥ ``start`` at which the step is stable; s = 0 itself is left out."""
    cuts = [RealRoot.of(start), *step.cuts(above=start)]
    after = [step.is_stable(between(low, high, _SAMPLES)) for low, high in zip_longest(cuts, cuts[1:])]

    def member(point: RealRoot) -> bool:
        index = bisect_right(cuts, point) - 1
        if point is not cuts[index]:
            return after[index]
        # The stable set is open, so a cut belongs to it only along with its neighbours.
        return after[max(index - 1, 0)] and after[index] and point.high > 0 and not step.touches(point)

    return StableSet.where(cuts, member, variable)


def stable_samples(step: VaryingStep, start: int) -> StableSamples:
    """What is known where the cuts may be wrong or incomplete: the stability at the start and on both sides of each."""
    verdicts = {}
    for s in sorted({fmpq(start), *(bound for cut in step.cuts(above=start) for bound in (cut.low, cut.high))}):
        with suppress(Inconclusive):
            verdicts[s] = step.is_stable(s)
    if not verdicts:
        raise Inconclusive("an eigenvalue could not be told from the unit circle")
    return StableSamples(verdicts)


def stable_timescales(game: SecondOrder, method: str | Method | Rule, eta: Any) -> StableSet:
    """The exact set of τ ≥ 1 at which the method's step, at step size ``eta``, has spectral radius below 1."""
    family, N = _family(game, method, step_size(eta), Power(_ONE, -1))
    return stable_set(family, 1, "tau") ** N


def stable_step_sizes(game: SecondOrder, method: str | Method | Rule, tau: Any) -> StableSet:
    """The exact set of η > 0 at which the method's step, at timescale ``tau``, has spectral radius below 1."""
    return stable_set(_family(game, method, Power(_ONE, 1), inverse_timescale(tau))[0], 0, "eta")


def spectral_radius(game: SecondOrder, method: str | Method | Rule, eta: Any, tau: Any, digits: int = 15) -> arb:
    """The local rate: a ball, which ``float`` accepts, that holds the step's spectral radius to ``digits`` digits."""
    if not isinstance(digits, int) or not 1 <= digits <= MAX_DIGITS:
        raise InputError(f"digits must be a whole number from 1 to {MAX_DIGITS}, not {digits}")
    family, _ = _family(game, method, step_size(eta), inverse_timescale(tau))
    return family.spectral_radius(_ONE, math.ceil(digits * math.log2(10)))
