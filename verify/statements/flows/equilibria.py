"""Statements about an equilibrium that depends on a parameter."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import sympy

from verify.errors import InputError
from verify.evidence import Formula
from verify.games.hidden import Point
from verify.provers.calculus.flows import Flow
from verify.statements import authoring
from verify.statements.cases import Cases
from verify.statements.flows import arguments
from verify.typeset import equations, math, plain, system
from verify.witnesses.equilibria import limit_cases, rate_cases, rate_plot


def LocalRate(
    flow: Flow, *, at: Point, parameter: sympy.Symbol, values: Any, equals: Any = None, increasing: bool = False
) -> Cases:
    """At the listed ``values`` of a ``parameter``, the local rate at the equilibrium ``at`` is as stated.

    The rate is minus the largest real part of the Jacobian's eigenvalues. It ``equals`` an expression in the
    parameter, or is ``increasing``: it never drops from one value to the next. The Jacobians must be rational.
    """
    flow = arguments.flow(flow)
    if parameter in (at := arguments.point(at, "the equilibrium", flow)):
        raise InputError(f"the parameter {parameter} must not be a coordinate")
    values = sorted({arguments.numbers({parameter: v}, "values", ())[parameter] for v in authoring.sequence(values)})
    conclusion = {} if equals is None else {"the local rate is": arguments.scalar(equals, "equals")}
    if not (conclusion or increasing) or len(values) < 1 + increasing:
        raise InputError("LocalRate needs equals and a value of the parameter, or increasing and two values")
    for parts, known in (([*at.values(), *conclusion.values()], {parameter}), ([*flow.values()], {parameter, *flow})):
        if unknown := [symbol for symbol in authoring.free_symbols(parts) if symbol not in known]:
            raise InputError(f"unknown symbol {unknown[0]}: the only parameter is {parameter}")
    points = [{x: rest.subs(parameter, value) for x, rest in at.items()} | {parameter: value} for value in values]
    return Cases(
        setting=[
            Formula("flow", system(flow)),
            Formula("equilibrium", equations(at)),
            Formula(f"for {plain(parameter)} in", math(*values, between=",")),
            *([Formula("the local rate", f"never drops as {plain(parameter)} grows")] if increasing else []),
        ],
        conclusion=conclusion,
        cases=partial(rate_cases, flow, parameter, points, increasing),
        scope=f"by exact Jacobians at {len(values)} values of {plain(parameter)}",
        plot=partial(rate_plot, flow, parameter, points),
    )


def EquilibriumLimit(
    perturbed: Any, *, of: Any, variables: Sequence[sympy.Symbol], parameter: sympy.Symbol, at: Point | None = None
) -> Cases:
    """If the Hessian ``of`` a function is invertible at its stationary point, that of ``perturbed`` tends to it.

    The limit is ``parameter`` → 0. Quadratics are solved exactly, and their other symbols may take any value that
    keeps the Hessian invertible. Any other function needs its stationary point ``at``.
    """
    perturbed, of = arguments.scalar(perturbed, "perturbed"), arguments.scalar(of, "of")
    variables = authoring.sequence(variables)
    if not variables or not all(isinstance(x, sympy.Symbol) for x in (parameter, *variables)) or of.has(parameter):
        raise InputError("variables and parameter must be symbols, and the unperturbed function free of the parameter")
    if parameter.is_integer:
        raise InputError(f"the parameter {parameter} tends to 0, so it is no integer")
    if absent := [x for x in variables if not of.has(x)]:
        raise InputError(f"the unperturbed function does not depend on {absent[0]}, so its Hessian is singular")
    constants = [symbol for symbol in authoring.free_symbols([perturbed, of]) if symbol not in (parameter, *variables)]
    at = arguments.numbers(at, "the stationary point", (*variables, *constants)) if at else {}
    return Cases(
        setting=[Formula("in", math(*variables, between=",")), *([Formula("at", equations(at))] if at else [])],
        subject={
            "given an invertible Hessian of": of,
            f"its stationary point is the limit at {plain(parameter)} → 0 of that of": perturbed,
        },
        cases=partial(limit_cases, variables, parameter, constants, at),
        scope=f"{'at the given point' if at else 'for all the coefficients'}, by the implicit function theorem",
    )
