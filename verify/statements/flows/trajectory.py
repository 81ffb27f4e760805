"""Statements about particular trajectories of a flow, up to a time."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

import sympy

from verify.effort import Effort
from verify.errors import InputError
from verify.evidence import Evidence, Formula, Math
from verify.language.from_sympy import sign_of
from verify.provers.calculus.flows import Flow, along, is_smooth
from verify.simulation import blow_up
from verify.simulation.criteria import Criteria, End
from verify.simulation.paths import time
from verify.simulation.trajectories import follow_samples, follow_starts
from verify.statements import authoring
from verify.statements.flows import arguments
from verify.statements.forall import ForAll
from verify.statements.simulation import Simulation
from verify.typeset import equations, math, system

MAX_DRAWS = 10**8


def Trajectory(
    flow: Flow, start: Flow | Sequence[Flow], *, until: Any, cycles: bool = False,
    plot: Mapping[str, sympy.Expr] | None = None, **criteria: Any,
) -> Simulation:  # fmt: skip
    """From ``start``, or each of a list of starts, the flow meets the criteria ``until`` a time.

    The criteria are ``falls``, ``conserved``, ``always``, ``sometimes``, and ``converges`` with its ``within``. With
    ``cycles`` the trajectory leaves its start and comes back. A start also gives a value to every parameter.
    ``plot`` names quantities to draw against time. The flow and the criteria may hold the time ``t``.
    """
    flow, until, wanted = arguments.flow(flow), arguments.positive(until, "until"), arguments.criteria(**criteria)
    plot = {str(name): arguments.scalar(quantity, f"the plot {name}") for name, quantity in (plot or {}).items()}
    if not wanted.parts and not cycles:
        raise InputError("a Trajectory needs a criterion: falls, conserved, always, sometimes, converges or cycles")
    starts = [arguments.start(one, flow, [*wanted.parts, *plot.values()]) for one in authoring.sequence(start)]
    if not starts:
        raise InputError("a Trajectory needs a start")
    if cycles and any(velocity.has(time) for velocity in flow.values()):
        raise InputError("a flow that depends on the time need not repeat itself when it returns to its start")
    setting = [
        Formula("flow", system(flow)),
        *(Formula("from", equations(one)) for one in starts),
        Formula("to the solver's error, for", math(Math("0 ≤ t ≤", r"0 \le t \le"), until), setup=True),
        *([Formula("cycles", "the trajectory returns to its start")] if cycles else []),
    ]
    wanted = replace(wanted, near=partial(End, f"from t = {until * 9 / 10} on", 10, "greatest"))

    def follow(criteria: Criteria, effort: Effort) -> Evidence:
        refutation = _false_at_a_start(flow, starts, criteria)
        return refutation or follow_starts(flow, starts, until, cycles, plot, criteria, effort)

    return Simulation(setting, follow, **vars(wanted))


def _implied_at(point: Flow, flow: Flow, criteria: Criteria) -> Iterator[tuple[str, sympy.Rel]]:
    """What the criteria imply at t = 0."""
    clock = {**flow, time: sympy.S.One}
    for quantities, verb, sign in ((criteria.falls, "rises", "<="), (criteria.conserved, "moves", "==")):
        for quantity in quantities:
            if is_smooth(quantity, *flow.values(), at=point):
                yield f"{quantity} {verb} at the start", sympy.Rel(along(quantity, clock), 0, sign, evaluate=False)
    yield from ((f"{relation} fails at the start", relation) for relation in criteria.always)


def _false_at_a_start(flow: Flow, starts: Sequence[Flow], criteria: Criteria) -> Evidence | None:
    for start in starts:
        point = {**start, time: sympy.S.Zero}
        for why, relation in _implied_at(point, flow, criteria):
            if relation.has(sympy.Integral) or not relation.free_symbols:
                continue
            with suppress(InputError):  # floats know more functions than exact arithmetic does
                found = ForAll(list(point), then=relation).replay({str(x): str(v) for x, v in point.items()})
                if found and found.witness:
                    return replace(found, scope=why, formulas=(Formula("would need", math(relation)),))
    return None


def BlowsUp(flow: Flow, start: Flow, *, before: Any) -> Simulation:
    """From ``start`` the speed passes all that floats can hold in an instant, ``before`` a time."""
    flow, before = arguments.flow(flow), arguments.positive(before, "before")
    start = arguments.start(start, flow, ())
    setting = [
        Formula("flow", system(flow)),
        Formula("from", equations(start)),
        Formula(f"before t = {before}", blow_up.CRITERION),
    ]
    return Simulation(setting, partial(blow_up.follow_to_infinity, flow, start, float(before)))


def StochasticSteps(
    flow: Flow, start: Flow, *, noise: Sequence[sympy.Symbol], step: Any, steps: int, batch: int = 1,
    converges: Mapping[sympy.Expr, sympy.Expr], within: Any,
) -> Simulation:  # fmt: skip
    """Euler steps, each on the field averaged over a ``batch`` of standard normal ``noise``, settle near a limit.

    A constant step never converges, so the criterion is the root mean square distance over the last quarter.
    """
    flow, noise, step = arguments.flow(flow), authoring.sequence(noise), arguments.positive(step, "step")
    wanted = arguments.criteria(converges=converges, within=within)
    if not all(isinstance(count, int) and count > 0 for count in (steps, batch)):
        raise InputError("steps and batch must be positive integers")
    if steps * batch > MAX_DRAWS:
        raise InputError(f"steps times batch may be at most {MAX_DRAWS:,}")
    if not wanted.parts:
        raise InputError("StochasticSteps needs a limit in converges")
    start = arguments.start(start, flow, wanted.parts, noise)
    for z in noise:
        if not isinstance(z, sympy.Symbol) or z in (time, *start) or any(part.has(z) for part in wanted.parts):
            raise InputError("noise takes symbols that are not in the start or in a limit")
        if sign_of(z) or z.is_rational:
            raise InputError(f"the noise {z} takes every real value; declare it real, and nothing more")
    setting = [
        Formula("sampled field", system(flow)),
        Formula("standard normal", math(*noise, between=",")),
        Formula("from", equations(start)),
        Formula("steps", f"{steps} of size {step}, with batches of {batch}", setup=True),
    ]
    wanted = replace(wanted, near=partial(End, "in the last quarter", 4, "root mean square of"))
    return Simulation(setting, partial(follow_samples, flow, start, noise, float(step), steps, batch), **vars(wanted))
