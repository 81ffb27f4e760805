"""Follow a flow from given starts, with the solver or by Euler steps on samples, and say what was seen."""

from collections.abc import Mapping, Sequence
from functools import partial

import numpy
import sympy

from verify.effort import Effort
from verify.evidence import Evidence, Formula
from verify.provers.calculus.flows import Flow
from verify.simulation import plots
from verify.simulation.compiled import Unreliable, compiled
from verify.simulation.criteria import Criteria, Observation, sighting
from verify.simulation.flows import columns_of, instantiated, integrate
from verify.simulation.paths import Path, time
from verify.typeset import plain


def follow_starts(
    flow: Flow, starts: Sequence[Flow], until: sympy.Expr, cycles: bool, plot: Mapping[str, sympy.Expr],
    criteria: Criteria, effort: Effort,
) -> Evidence:  # fmt: skip
    """Each start gives the parameters their values too."""
    paths, formulas = {}, []
    for start in starts:
        differing = {x: v for x, v in start.items() if any(other.get(x) != v for other in starts)}
        label = ", ".join(f"{plain(x)} = {v}" for x, v in (differing or start).items())
        path = paths[label] = criteria.closely(partial(integrate, flow, start, float(until)), dense=cycles)
        outcome = criteria.outcome(path)
        if cycles and (period := path.period()):
            formulas.append(Formula(f"period from {label}", f"{period:.6g}"))
        elif cycles:
            outcome = Observation(False, f"there is no return to the start by t = {until}")
        if not outcome.met:
            return sighting(False, f"from {label}, {outcome.seen}", plots=plots.trajectories(paths, plot))
    scope = f"from {len(paths)} start{'s' * (len(paths) > 1)}, up to t = {until}"
    formulas.append(path.cross_checked(effort))
    return sighting(True, scope, formulas=tuple(formulas), plots=plots.trajectories(paths, plot))


def follow_samples(
    flow: Flow, start: Flow, noise: Sequence[sympy.Symbol], step: float, steps: int, batch: int,
    criteria: Criteria, effort: Effort,
) -> Evidence:  # fmt: skip
    """Euler's iterates, each step averaging the field over ``batch`` fresh standard normal draws of the ``noise``."""
    field = compiled((tuple(flow), tuple(noise), time), tuple(instantiated(flow, start).values()), numpy)
    generator, times = numpy.random.default_rng(abs(effort.seed)), step * numpy.arange(steps + 1)
    states = numpy.empty((steps + 1, len(flow)))
    states[0] = [float(start[x]) for x in flow]
    velocities = numpy.empty((len(flow), batch))
    with numpy.errstate(all="ignore"):
        for k in range(steps):
            for row, velocity in enumerate(field(states[k], generator.standard_normal((len(noise), batch)), times[k])):
                velocities[row] = velocity
            states[k + 1] = states[k] + step / batch * velocities.sum(axis=1)
    if not numpy.isfinite(states).all():
        raise Unreliable("the iterates overflow")
    path = Path(tuple(flow), times, columns_of(flow, start, times, states))
    met, seen = criteria.outcome(path)
    gaps = {str(quantity - limit): quantity - limit for quantity, limit in criteria.converges.items()}
    scope = f"on one run up to step {steps:,}" if met else seen
    return sighting(met, scope, formulas=(Formula("seen", seen),), plots=plots.trajectories({"the run": path}, gaps))
