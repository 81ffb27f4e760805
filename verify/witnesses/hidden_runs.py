"""Simulations of drawn hidden games from safe starts, and the quantities that theorems about them are written in."""

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from functools import partial
from random import Random
from typing import Any

import numpy
import sympy

from verify.effort import Effort
from verify.evidence import Evidence
from verify.simulation.compiled import Unreliable
from verify.simulation.criteria import Criteria, sighting
from verify.simulation.flows import FlowSolution, integrate
from verify.simulation.paths import evaluate, time
from verify.witnesses.hidden_games import Payoffs, SafeStart, choose_safe_start, strata

H, r, drift, residual = sympy.symbols("H r d rho", real=True)
H0, r0, kappa, K, lam = sympy.symbols("H_0 r_0 kappa K lambda", positive=True)
MEANINGS = {
    H: "the Lyapunov function",
    r: "the squared distance of the outputs from the solution",
    drift: "the squared distance of the parameters from those of the solution",
    residual: "the norm of the payoff's gradient at the outputs",
    H0: "H at the start",
    r0: "r at the start",
    kappa: "the least ‖∇f‖² between the solution and the trajectory",
    K: "the greatest ‖∇f‖² between the solution and the trajectory",
    lam: "the strength of the regularisation",
    time: "the time",
}
_HORIZONS = (30, 300, 3000, 30000)


def quantities(used: Collection[sympy.Basic], instance: SafeStart) -> dict[sympy.Symbol, sympy.Expr]:
    """Those of H, r, drift and residual that are used, as functions of the instance's parameters."""
    game, at = instance.game, instance.at
    formulas: dict[sympy.Symbol, Callable[[], sympy.Expr]] = {
        H: lambda: game.lyapunov(at),
        r: lambda: game.distance(game.outputs_at(at)),
        drift: lambda: sum((x - value) ** 2 for x, value in at.items()),
        residual: lambda: game.residual,
    }
    return {symbol: formula() for symbol, formula in formulas.items() if symbol in used}


def _horizons(criteria: Criteria) -> Sequence[int]:
    return _HORIZONS[bool(criteria.converges) :]


def extent(criteria: Criteria) -> str:
    """How far the simulations go, in words."""
    first, *_, last = _horizons(criteria)
    longer = f", or up to {last:,} if need be" if criteria.converges or criteria.sometimes else ""
    return f"on drawn games, to the solver's error, up to t = {first}{longer}"


def follow_games(
    payoffs: Payoffs, among: Sequence[sympy.Expr], local: bool, criteria: Criteria, effort: Effort
) -> Evidence:
    """Games from each stratum in turn, so that even a few draws meet both cycles and damping."""
    if not among:
        raise Unreliable("no activation is known to satisfy the hypotheses")
    shrink, choose = sympy.Rational(1, 10 if local else 1), Random(effort.seed).choice
    counts, paths = Counter[str](), []
    for stratum in strata(payoffs) * effort.pick(quick=1, full=4):
        instance = choose_safe_start(choose, payoffs, stratum, among, shrink)
        counts.update(["draws", *instance.strata])
        try:
            paths.append(_passing_path(criteria, instance))
        except Unreliable as error:
            game = instance.game
            return sighting(False, f"{error}, for L = {game.payoff} with {game.outputs}, from {instance.start}")
    shortest = min(path.times[-1] for path in paths)
    scope = f"on {len(paths)} drawn games and safe starts, each up to t = {shortest:g} or more"
    formulas = (paths[0].cross_checked(effort),) if effort.profile != "quick" else ()
    return sighting(True, scope, counts=dict(counts), formulas=formulas)


def _passing_path(criteria: Criteria, instance: SafeStart) -> FlowSolution:
    """A trajectory that meets the criteria. It is lengthened for as long as that might help."""
    for until in _horizons(criteria):
        path: FlowSolution = criteria.closely(
            partial(_solved, sympy.Tuple(*criteria.parts).free_symbols, instance, until)
        )
        met, seen = criteria.outcome(path)
        if met:
            return path
        if any(criteria.breaches(path)):
            break
    raise Unreliable(seen)


def _solved(used: Collection[sympy.Basic], instance: SafeStart, until: float, **sampling: Any) -> FlowSolution:
    """The trajectory, with a column for each of the paper's symbols that is used."""
    game = instance.game
    path = integrate(game.flow, instance.start, until, **sampling)
    named = {symbol: path.rows(formula) for symbol, formula in quantities(used, instance).items()}
    first = {x: path.values(x)[0] for x in game.flow}
    for initial, symbol in ((H0, H), (r0, r)):
        if initial in used:
            named[initial] = evaluate(quantities([symbol], instance)[symbol], first)
    if kappa in used or K in used:
        weights = []
        for output, parameter in zip(game.outputs, game.flow, strict=True):
            reached = numpy.append(path.values(parameter), float(instance.at[parameter]))
            grid = numpy.linspace(reached.min(), reached.max(), 200)
            weights.append(evaluate(game.squared_gradient(output), {parameter: grid}))
        named |= {kappa: min(map(numpy.min, weights)), K: max(map(numpy.max, weights))}
    path.columns |= {**named, lam: float(instance.strength)}
    return path
