"""What a ``Stability`` says, taken apart, and on explicit games as a goal for the kernel."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from math import lcm
from typing import Any

import sympy

from verify.epsilon import eps
from verify.games.bounds import TIMESCALE, Bound, Curve, exponents
from verify.games.conditions import Condition, Given
from verify.games.game import Game
from verify.games.methods import Method
from verify.games.step_symbols import abscissa, step_norm, tau
from verify.kernel.goals import Goal
from verify.kernel.meaning import Meaning
from verify.kernel.terms import Term, bind, every, for_all, implies, negated
from verify.language.from_sympy import declared_signs, to_term


@dataclass(frozen=True)
class StabilityProblem:
    """The ``outer`` parameters are chosen before τ*, and the ``uniform`` ones after it."""

    method: Method
    bound: Bound
    given: Given
    iff: tuple[Condition, ...]
    outer: tuple[sympy.Symbol, ...]
    uniform: tuple[sympy.Symbol, ...]
    for_all_tau: bool
    has_L: bool

    @cached_property
    def inner(self) -> tuple[sympy.Basic, ...]:
        """The relations on the uniform parameters."""
        return tuple(relation for relation in self.given.relations if relation.has(*self.uniform))

    @cached_property
    def exponents(self) -> set[sympy.Symbol]:
        return exponents(self.bound.radius, *self.given.relations)

    @property
    def needs_solver(self) -> bool:
        """Whether a failure could lie off the curves that are tried."""
        return bool(self.uniform) or self.for_all_tau

    @property
    def samples_parameters(self) -> bool:
        """Whether only some values are tried: of L, or of an outer parameter that no hypothesis sets to a number."""
        fixed = {symbol for symbol, value in self.given.definitions.items() if value.is_Rational}
        return self.has_L or not fixed.issuperset(self.outer)

    def depth(self, point: Curve) -> int:
        """The N in τ = TIMESCALEᴺ."""
        powers = sympy.Tuple(self.bound.radius.xreplace(point), *self.method.jacobian.terms.values()).atoms(sympy.Pow)
        return lcm(*(p.exp.q for p in powers if p.exp.is_Rational and p.base.has(tau, eps)))

    def _at(self, value: Any, point: Curve) -> Any:
        timescale = TIMESCALE ** self.depth(point)
        return value.xreplace({**point, tau: timescale, eps: 1 / timescale})

    def region(self, game: Any, point: Curve) -> Term:
        """The formula that an upper bound asserts, and a lower bound denies, where the radius is not negative."""
        bound = self.bound
        J, radius = self._at(self.method.jacobian.matrix(game), point), self._at(bound.radius, point)
        J, radius = (J.T * J, radius**2) if bound.size == step_norm else (J, radius)
        rows = Term("list", *(Term("list", *map(to_term, row)) for row in J.tolist()))
        edge = "closed" if bound.allows(0) == bound.is_upper else "open"
        shape = "half-plane" if bound.size == abscissa else "disc"
        return Term("eigenvalues", rows, to_term(radius), labels=(f"{edge} {shape}",))

    def hypotheses(self, point: Curve) -> list[Term]:
        """Those on the uniform parameters, at these values of L and the outer ones."""
        return [
            *declared_signs(*map(to_term, self.uniform)),
            *(to_term(r.xreplace(point)) for r in self.given.relations),
        ]

    def goal(self, games: Sequence[Game], point: Curve) -> Goal:
        """The bound on these games, at these values of L and the outer parameters. It needs no condition on a game."""
        t, given = to_term(TIMESCALE), self.hypotheses(point)
        signed = [to_term(self._at(self.bound.radius, point)) >= 0] * (self.bound.size == step_norm)
        insides = (every(*signed, self.region(game, point)) for game in games)
        then = every(*(inside if self.bound.is_upper else negated(inside) for inside in insides))
        if self.for_all_tau:
            return Goal((t >= 1, *given), then)
        body = implies(every(*given), then)
        for symbol in self.uniform:
            body = for_all(to_term(symbol), body)
        return Goal((), bind("eventually", t, Meaning((t > 0,)).true(body)))
