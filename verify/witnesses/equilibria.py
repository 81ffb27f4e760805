"""Exact cases about an equilibrium that depends on a parameter: its local rate, and its limit."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache, partial
from itertools import pairwise

import sympy
from flint import fmpq_mat

from verify.effort import Effort
from verify.errors import InputError
from verify.evidence import Math, Plot
from verify.exact.numbers.algebraic import Algebraic, Inconclusive
from verify.exact.numbers.convert import rational
from verify.exact.numbers.evaluate import is_zero, sign, value
from verify.games.hidden import Point, stationary_point
from verify.provers.calculus.flows import Flow, gradient, is_smooth, jacobian
from verify.simulation.plots import curve
from verify.typeset import math, plain
from verify.witnesses import parameters
from verify.witnesses.cases import Case
from verify.witnesses.rechecks.flows import equilibrium_moves, rate_differs, rate_drops


def _vanish(point: Point, *expressions: sympy.Expr) -> bool:
    return all(is_zero(expression.xreplace(point).expand(), {}) for expression in expressions)


@lru_cache(maxsize=256)
def local_rate(matrix: sympy.ImmutableMatrix) -> sympy.Expr:
    """Minus the largest real part of an eigenvalue of a rational matrix.

    The Kronecker sum has the eigenvalues λᵢ + λⱼ, and the largest real one among them is twice that real part.
    """
    one = sympy.eye(matrix.rows)
    sums = sympy.kronecker_product(matrix, one) + sympy.kronecker_product(one, matrix)
    polynomial = fmpq_mat(*sums.shape, [rational(-entry / 2) for entry in sums]).charpoly()
    least, *others = (root.as_expr() for root in Algebraic.roots(polynomial) if root.is_real)
    for other in others:
        least = other if sign(other - least, {}) < 0 else least
    return least


def _rate_at(flow: Flow, parameter: sympy.Symbol, point: Point) -> sympy.Expr:
    where = f"at {plain(parameter)} = {point[parameter]}"
    if not all(rest.is_real and parameters.admits(x, rest) for x, rest in point.items()):
        raise Inconclusive(f"{where}, the point is not real, or not of the declared signs")
    if not is_smooth(*flow.values(), at=point):
        raise Inconclusive(f"{where}, the flow is not known to be smooth at the equilibrium")
    if not _vanish(point, *flow.values()):
        raise Inconclusive(f"{where}, the point is no equilibrium")
    matrix = jacobian(flow).xreplace(point)
    if not all(entry.is_Rational for entry in matrix):
        raise Inconclusive(f"{where}, the Jacobian is not rational")
    return local_rate(matrix.as_immutable())


def _about(rate: sympy.Expr) -> Math:
    return math(rate, Math("≈", r"\approx"), rate.evalf(3))


def rate_cases(
    flow: Flow, parameter: sympy.Symbol, points: Sequence[Point], increasing: bool, _: Effort, *equals: sympy.Expr
) -> Iterator[Case]:
    """Each equilibrium in ``points`` also gives the parameter its value."""
    rates = [(point, point[parameter], _rate_at(flow, parameter, point)) for point in points]
    name, latex = plain(parameter), math(parameter).latex
    for stated in equals:
        for point, setting, rate in rates:
            holds = is_zero(rate - stated, {parameter: value(setting, {})})
            number = stated.subs(parameter, setting)
            why = f"at {name} = {setting} the rate is about {float(rate):.3g}"
            recheck = partial(rate_differs, flow=dict(flow), point=dict(point), stated=number)
            yield Case({parameter: setting}, math(number), _about(rate), holds, why, recheck)
    for (before, low, first), (after, high, second) in pairwise(rates if increasing else ()):
        at = {Math("smaller", f"{{{latex}}}_1"): low, Math("larger", f"{{{latex}}}_2"): high}
        stated = math(Math("at least", r"\text{at least }"), _about(first))
        why = f"the rate drops from {float(first):.3g} at {name} = {low} to {float(second):.3g} at {name} = {high}"
        recheck = partial(rate_drops, flow=dict(flow), before=dict(before), after=dict(after))
        yield Case(at, stated, _about(second), sign(second - first, {}) >= 0, why, recheck)


def rate_plot(flow: Flow, parameter: sympy.Symbol, points: Sequence[Point]) -> Plot:
    rates = [_rate_at(flow, parameter, point) for point in points]
    series = curve("local rate", [point[parameter] for point in points], rates, "marked-line")
    caption = "The rate is minus the largest real part of the Jacobian’s eigenvalues. Only the marks are exact."
    return Plot("Local rate of convergence", plain(parameter), "rate", (series,), caption=caption)


def _is_singular(slopes: Flow, point: Point) -> bool:
    return _vanish({}, jacobian(slopes).xreplace(point).det(method="berkowitz"))


def _limit_case(
    of: sympy.Expr, perturbed: sympy.Expr, variables: Sequence[sympy.Symbol], parameter: sympy.Symbol, at: Point
) -> Case:
    """Whether a stationary point of ``perturbed`` tends to ``at``, that of ``of``, as the parameter tends to 0.

    With a gradient that is continuous in the parameter, it does not if the gradient at the limit is not 0. It does, by
    the implicit function theorem, if the gradient is 0 there and the Hessian is invertible.
    """
    point = {**at, parameter: sympy.S.Zero}
    # A root of the parameter is one more variable that tends to 0. Each has its own name, so that no two cancel.
    powers = (power for power in perturbed.atoms(sympy.Pow) if power.base == parameter and parameter.is_nonnegative)
    roots = {x: sympy.Dummy(real=True) for x in powers if x.exp.is_positive and not x.exp.has(parameter, *variables)}
    if not is_smooth(of, perturbed.xreplace(roots), at=point | dict.fromkeys(roots.values(), sympy.S.Zero)):
        raise Inconclusive(f"the functions are not known to be real and smooth at the point, when {parameter} = 0")
    original, moved = gradient(of, variables), gradient(perturbed, variables)
    if not _vanish(point, *original.values()) or _is_singular(original, point):
        raise Inconclusive("the unperturbed function has no stationary point with an invertible Hessian there")
    if (holds := _vanish(point, *moved.values())) and _is_singular(moved, point):
        raise Inconclusive(f"the perturbed Hessian is singular when {parameter} = 0")
    slopes = math(sympy.Tuple(*moved.values()).xreplace(point))
    why = "the perturbed gradient does not tend to 0 at the stationary point"
    recheck = partial(equilibrium_moves, original=of, perturbed=perturbed, variables=list(variables), point=point)
    return Case({**at}, "the perturbed gradient tends to 0", slopes, holds, why, recheck)


def limit_cases(
    variables: Sequence[sympy.Symbol], parameter: sympy.Symbol, constants: Sequence[sympy.Symbol], at: Point,
    effort: Effort, of: sympy.Expr, perturbed: sympy.Expr,
) -> Iterator[Case]:  # fmt: skip
    """The case ``at`` a given point. Without one, the functions are quadratics, and their ``constants`` are drawn."""
    case = partial(_limit_case, of, perturbed, variables, parameter)
    if at:
        yield case(at)
        return
    # With one gradient at 0 for all the constants, a single case shows that the hypothesis can be met.
    slopes = gradient(change := (perturbed - of).expand(), variables).values()
    same = (
        perturbed.is_polynomial(parameter, *variables)
        and all(slope.xreplace({parameter: sympy.S.Zero}).expand() == 0 for slope in slopes)
        and is_smooth(change, signed=constants)
    )

    def build(choose: parameters.Choose) -> Case | None:
        values = parameters.choose_point(choose, constants)
        with suppress(InputError):
            return case(values | stationary_point(of.xreplace(values), variables))
        return None

    found = parameters.example(build, lambda one: one and (same or not one.holds), draws=20, seed=effort.seed)
    if not found:
        raise Inconclusive("the limit was neither derived nor refuted; unless the functions are quadratics, give at")
    yield found
