"""The step of a method on a game too large for its characteristic polynomial, at one timescale at a time."""

import math
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from types import SimpleNamespace

import numpy as np
from flint import arb, arb_mat, ctx, fmpq

from verify.epsilon import eps
from verify.exact.eigenvalues.discs import floats, largest_modulus, proposing
from verify.exact.numbers.algebraic import Inconclusive, known_sign
from verify.exact.numbers.convert import rational
from verify.exact.polynomials.real_roots import RealRoot
from verify.games import symbols
from verify.games.methods import Method
from verify.games.regions import radii
from verify.games.second_order import SecondOrder
from verify.games.step_polynomial import as_flint
from verify.point.constants import values_on
from verify.point.enclosed_roots import Enclosure

DECADES = 8
_TIMESCALES = [rational(f"{tau:.3g}") for tau in np.logspace(0, DECADES, 8 * DECADES + 1)]
_DIGITS = 7
_BITS = 64
_PARAMETERS = symbols.eta, eps
# A floating-point radius this close to 1 suggests nothing.
_NOISE = 1e-13


@dataclass(frozen=True)
class LargeStep:
    """Its parameter is τ itself. ``radius`` and ``is_stable`` are certified; the cuts are proposed in floats."""

    game: SecondOrder
    method: Method
    eta: fmpq

    @cached_property
    def _blocks(self) -> dict[str, arb_mat]:
        with ctx.workprec(_BITS):
            return self.game.balls()

    def radius(self, tau: fmpq) -> arb:
        try:
            with ctx.workprec(_BITS):
                at = arb(self.eta), arb(1 / tau)
                step = as_flint(self.method.jacobian, self._blocks, lambda c: values_on([c], _PARAMETERS, at)[0])
        except ZeroDivisionError:
            raise Inconclusive("the rule solves with a matrix that could not be told from a singular one") from None
        return largest_modulus(step)

    def is_stable(self, s: fmpq) -> bool:
        if (sign := known_sign(1 - self.radius(s))) is None:
            raise Inconclusive("an eigenvalue could not be told from the unit circle")
        return sign == 1

    @cached_property
    def _floats(self) -> SimpleNamespace:
        return SimpleNamespace(**{name: floats(block) for name, block in self._blocks.items()})

    def _excess(self, tau: fmpq) -> float:
        """The spectral radius less 1, in floats."""
        with proposing():
            return float(radii(self._floats, self.method, float(self.eta), [float(tau)])[0] - 1)

    @cached_property
    def _scan(self) -> dict[fmpq, float]:
        return {tau: excess for tau in _TIMESCALES if abs(excess := self._excess(tau)) > _NOISE}

    def _narrowed(self, low: fmpq, high: fmpq) -> Enclosure:
        """By bisection, for as long as balls are likely to tell the two ends from the unit circle."""
        margin, rising = 4 * float(self.radius(low).rad()), self._scan[high] > 0
        while low < (middle := rational(f"{math.sqrt(low * high):.{_DIGITS}g}")) < high:
            if abs(excess := self._excess(middle)) < margin:
                break
            low, high = (low, middle) if (excess > 0) == rising else (middle, high)
        return Enclosure(low, high)

    def cuts(self, above: int) -> list[RealRoot]:
        pairs = pairwise(tau for tau in self._scan if tau >= above)
        return [self._narrowed(low, high) for low, high in pairs if self._scan[low] * self._scan[high] < 0]

    def fastest(self) -> fmpq | None:
        """The τ at which the scan finds the radius least, if it is below 1."""
        return min((tau for tau in self._scan if self._scan[tau] < 0), key=self._scan.__getitem__, default=None)
