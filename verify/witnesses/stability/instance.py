"""One game with values for the outer parameters: a curve along which the bound fails, and its witness."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice, product
from math import lcm
from typing import NamedTuple, Self

import sympy
from flint import fmpq

from verify.epsilon import eps
from verify.evidence import Evidence, Layer, Math, Witness
from verify.exact.numbers.convert import to_sympy
from verify.games.bounds import TIMESCALE, Curve, exponents, holds_near_zero
from verify.games.lipschitz import is_tight, squared_constants
from verify.games.stability import StabilityProblem
from verify.games.step_symbols import L, step_norm, tau
from verify.kernel.meaning import meaning
from verify.kernel.terms import Term
from verify.language.from_sympy import to_term
from verify.provers.draft import NoProof
from verify.provers.real.solver import satisfy
from verify.provers.spectral import regions
from verify.typeset import math
from verify.witnesses import parameters
from verify.witnesses.game_data import GameInstance, as_data, jacobian_at, matrices, refuted
from verify.witnesses.rechecks.stability import bound_fails

ROUTE = "decided by Hurwitz minors in FLINT, and confirmed by the Schur–Cohn recursion in SymPy"
_LARGE = Math("for all large τ", r"\quad\text{for all large }\tau")
_PATHS = eps, sympy.sqrt(eps), eps**2
_MAX_CURVES = 40
_S = sympy.Dummy("s", positive=True)


def placed(found: Mapping[Term, fmpq], symbols: Iterable[sympy.Symbol]) -> Curve:
    """The values that z3 has found. One that it was not asked about is 1."""
    return {symbol: to_sympy(found.get(to_term(symbol), fmpq(1))) for symbol in symbols}


class FailingCurve(NamedTuple):
    """A curve along which the bound fails. The parameters in ``limits`` tend to 0 at each τ, and are 0 in it."""

    curve: Curve
    limits: tuple[sympy.Symbol, ...] = ()


@dataclass(frozen=True, repr=False)
class StabilityInstance(GameInstance[StabilityProblem]):
    """``suspect`` holds values of τ and of the uniform parameters, which are tried first."""

    suspect: Curve | None = None

    def satisfies(self, relation: sympy.Basic) -> bool:
        """A relation on a uniform parameter is left to each curve."""
        return relation.has(*self.problem.uniform) or holds_near_zero(relation, self.point)

    @cached_property
    def is_expected(self) -> bool:
        """Whether the statement says that the bound holds here."""
        return all(condition.holds(self.game, self.point) for condition in self.problem.iff)

    def holds(self) -> bool | None:
        """As far as the curves show."""
        if not self.is_admitted or (L in self.point and not is_tight(self.game, self.point[L])):
            return None
        return not self.failure if self.is_expected else bool(self.failure or self.problem.needs_solver)

    @cached_property
    def failure(self) -> FailingCurve | None:
        """A curve on which the bound fails, if one of a few simple ones does."""
        return next(filter(None, map(self._fails, self._curves())), None)

    def _curves(self) -> Iterator[Curve]:
        problem = self.problem
        if self.suspect:
            yield {**self.point, **self.suspect}
        options = (
            parameters.options(s, problem.given.relations, self.point, short=s in problem.exponents)
            for s in problem.uniform
        )
        # The exact decision takes a rule's own parameters, and what it solves with, as numbers.
        fixed = problem.method.parameters | problem.method.jacobian.in_solves
        choices = (
            [*islice(pool, 2), *_PATHS * (s not in fixed)] for s, pool in zip(problem.uniform, options, strict=True)
        )
        for values in islice(product(*choices), _MAX_CURVES):
            curve = {**self.point, **dict(zip(problem.uniform, values, strict=True))}
            yield curve | {tau: 1 / eps}
            if problem.for_all_tau and not any(value.has(eps) for value in values):
                yield from (curve | {tau: sympy.S(t) ** problem.depth(curve)} for t in (1, 2))

    def _fails(self, curve: Curve) -> FailingCurve | None:
        problem, relations = self.problem, self.problem.inner
        admitted = all(parameters.admits(s, curve[s].xreplace({eps: sympy.S.Half})) for s in problem.uniform)
        if not admitted or not all(holds_near_zero(relation, curve) for relation in relations):
            return None
        # τ^ε is no power of ε. But a power of a positive base is continuous, so a strict failure at 0 is one near 0.
        limits = tuple(s for s in problem.uniform if s in exponents(problem.bound.radius) and curve[s].has(eps))
        if limits and any(len(r.free_symbols) > 1 and r.has(*limits) for r in relations):
            return None
        curve = {**curve, **dict.fromkeys(limits, sympy.S.Zero)}
        bases = (power.base for power in problem.bound.radius.atoms(sympy.Pow) if power.exp.has(*limits))
        if not all(holds_near_zero(sympy.Gt(base, 0, evaluate=False), curve) for base in bases):
            return None
        sign = problem.bound.sign(self.game, problem.method, curve)
        return None if problem.bound.allows(sign) or (limits and not sign) else FailingCurve(curve, limits)

    def solve(self) -> Self | bool:
        """True if z3 shows the bound; this instance with the failure that it offers; False if that stays open."""
        problem, bound = self.problem, self.problem.bound
        inner = [relation.xreplace(self.point) for relation in problem.inner]
        if exponents(bound.radius) & set(problem.uniform) or (inner and satisfy(inner).status != "proved"):
            return False
        given, region, t = problem.hypotheses(self.point), problem.region(self.game, self.point), to_term(TIMESCALE)
        is_rational = bound.radius.is_rational_function(*problem.uniform) and all(
            (r.lhs - r.rhs).is_polynomial(*problem.uniform) for r in problem.inner
        )
        may_lead = is_rational and not problem.for_all_tau and bound.size != step_norm
        try:
            if not (may_lead and regions.by_leading_terms(given, region, bound.is_upper, t)):
                regions.prove(meaning(problem.goal([self.game], self.point)))
        except regions.Unsettled:
            large = None if problem.for_all_tau else t
            offers = regions.placements([*given, t >= 1], region, not bound.is_upper, large)
            suspected = (self.suspecting(placed(found, (*problem.uniform, TIMESCALE))) for found in offers)
            return next((instance for instance in suspected if instance.failure), False)
        except NoProof:
            return False
        return True

    def suspecting(self, values: Curve) -> Self:
        """With these values of the uniform parameters, and of ``TIMESCALE`` if the bound is for every τ."""
        problem = self.problem
        timescale = values[TIMESCALE] ** problem.depth({**self.point, **values}) if problem.for_all_tau else 1 / eps
        return replace(self, suspect={**{s: values[s] for s in problem.uniform}, tau: timescale})

    def refutation(self, layer: Layer, found_by: str = "") -> Evidence:
        """With no ``failure``, the bound holds for all large τ although the other side of the equivalence does not."""
        from verify.simulation.plots import bound_along  # it loads NumPy

        problem, bound = self.problem, self.problem.bound
        curve, limits = self.failure or FailingCurve({**self.point, tau: 1 / eps})
        claimed = bound.relation if self.failure else bound.relation.negated
        found = claimed.negated.strict if limits else claimed.negated
        values = self.values
        for symbol, value in curve.items():
            if value != 1 / eps or symbol != tau:
                values[str(symbol)] = "0+" if symbol in limits else str(value.xreplace({eps: 1 / tau}))
        reason = "false on a game that satisfies the hypotheses"
        if moving := " and ".join(str(s) for s in problem.uniform if s in limits or curve[s].has(eps)):
            reason = f"no one threshold in τ serves every {moving}, on a game that satisfies the hypotheses"
        when = [_LARGE] * curve[tau].has(eps)

        # By continuity, a strict inequality at 0 holds near 0, so there the hypotheses alone see a parameter move.
        power = _S ** (lcm(*(value.as_coeff_exponent(eps)[1].q for value in curve.values())) * problem.depth(curve))
        at = {symbol: value.xreplace({eps: power}) for symbol, value in curve.items()}
        near = at | dict.fromkeys(limits, power)
        evidence = refuted(
            layer,
            found_by + reason,
            Witness(values, math(claimed, *when), math(found, *when), ROUTE),
            bound_fails,
            game=matrices(self.game),
            given=[as_data(condition, at) for condition in problem.given.conditions],
            iff=[as_data(condition, at) for condition in problem.iff],
            expected=self.is_expected,
            lipschitz=[at[L], *map(to_sympy, squared_constants(self.game))] if problem.has_L else [],
            relations=[((r.lhs - r.rhs).xreplace(near), r.rel_op) for r in problem.given.relations],
            jacobian=jacobian_at(problem.method, at),
            bound=[bound.size.name, found.rel_op, bound.radius.xreplace(at)],
            s=_S,
        )
        plots = (bound_along(problem.method.jacobian.matrix(self.game), bound, curve),) if when else ()
        return replace(evidence, plots=plots)
