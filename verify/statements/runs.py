"""Statements about what runs of a method do, up to their last step."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import sympy

from verify.errors import InputError
from verify.evidence import Formula
from verify.games.step_symbols import L, tau
from verify.games.symbols import eta
from verify.simulation.criteria import WITHIN, End
from verify.simulation.distances import follow_runs
from verify.simulation.runs import FARTHEST, NEAREST, Run, distance, sequence_in_k
from verify.statements import authoring
from verify.statements.given import sort
from verify.statements.simulation import Simulation
from verify.typeset import equations

_RADIUS = 1e-3
_late = partial(End, "in the last quarter", 4)


def _runs(runs: Any, given: Any, meaning: str, radius: float = 0, **criteria: Any) -> Simulation:
    """``given`` holds conditions on the Hessian at each run's point, and inequalities such as ``eta < 1/L``."""
    runs, hypotheses = authoring.sequence(runs), sort(given)
    if not runs or not all(isinstance(run, Run) for run in runs):
        raise InputError("a statement about runs takes a Run, or a list of them")
    if hypotheses.class_parameters:
        raise InputError("a condition on the game of a run takes numbers, and no parameters")
    if not all(isinstance(part, sympy.Rel) and part.free_symbols <= {eta, L} for part in hypotheses.relations):
        raise InputError("the hypotheses of a run are conditions on a game, such as assumption_3, or on eta and L")
    setting = hypotheses.typeset()
    for run in runs:
        values = equations({sympy.Symbol("f"): run.f, eta: run.eta, tau: run.tau})
        setting.append(Formula(f"{run.method}, up to step {run.steps:,}", values, setup=True))
    setting += [
        Formula("each run appears to", meaning),
        *([Formula("it starts", f"at random points {radius} from its point", setup=True)] if radius else []),
        Formula("a run stops", f"at an overflow, or a distance outside [{NEAREST:g}, {FARTHEST:g}]", setup=True),
        Formula("let d be", "the distance to the point, divided by the first", setup=True),
    ]
    return Simulation(setting, partial(follow_runs, runs, hypotheses, radius), **criteria)


def Converges(runs: Run | Sequence[Run], *, given: Sequence[Any] = (), rate: sympy.Expr | None = None) -> Simulation:
    """Each run ends near its point. It keeps pace with ``rate``, a formula in the number k of the step."""
    if rate is not None:
        rate = authoring.expression(rate, "the rate")
        sequence_in_k(rate, "the rate")
    end = End("in the last twentieth", 20, "greatest", distance < WITHIN)
    return _runs(runs, given, "converge to its stationary point", ends=[end], rate=rate)


def DoesNotConverge(runs: Run | Sequence[Run], *, given: Sequence[Any] = ()) -> Simulation:
    """Late in each run, it is as far from its point as it began."""
    ends = [_late("greatest", distance >= 1), _late("least", distance > 0)]
    return _runs(runs, given, "stay away from its stationary point, or to leave it again and again", ends=ends)


def Escapes(runs: Run | Sequence[Run], *, given: Sequence[Any] = ()) -> Simulation:
    """Runs from random starts near the point leave it. The runs' own starts are not used."""
    ends = [_late("least", distance > 100)]
    return _runs(runs, given, "leave its stationary point, from random starts near it", _RADIUS, ends=ends)


def Peaks(runs: Run | Sequence[Run], *, given: Sequence[Any] = (), decades: Any, near: int) -> Simulation:
    """The distance grows by a factor 10^``decades``, to one decimal, peaks within 1% of step ``near``, and falls."""
    decades = authoring.expression(decades, "decades")
    if not decades.is_Rational or not isinstance(near, int) or near < 1:
        raise InputError("decades is a rational number, and near is the number of a step")
    return _runs(runs, given, "come back after moving away from its stationary point", peak=(decades, near))
