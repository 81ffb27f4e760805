"""Follow a trajectory to infinity, on a clock that slows down as it speeds up."""

import math
from itertools import count

import numpy

from verify.effort import Effort
from verify.evidence import Evidence, Formula, Plot
from verify.provers.calculus.flows import Flow, is_smooth
from verify.simulation.compiled import Unreliable, compiled
from verify.simulation.criteria import Criteria, sighting
from verify.simulation.flows import columns_of, instantiated, integrate
from verify.simulation.paths import Path, time
from verify.simulation.plots import curve

FAST, FASTEST = 1e100, 1e150
# The time between those two speeds, as a share of the whole, must be below this; so must the error of the whole.
INSTANT = 1e-8
_MAX_EVALUATIONS = 200_000
CRITERION = f"the speed goes from {FAST:g} to {FASTEST:g} in less than {INSTANT:g} of the time so far"


def blow_up(flow: Flow, start: Flow, until: float) -> Path:
    """The trajectory, if its speed goes from ``FAST`` to ``FASTEST`` in an instant, and clearly before ``until``.

    A smaller speed would not do: the bounded flow dx/dt = x² − x³ speeds up without limit as its start nears 0.
    """
    from scipy.integrate import solve_ivp

    velocities = tuple(instantiated(flow, start).values())
    field, calls = compiled((tuple(flow), time), velocities, numpy), count()

    def speed(point: numpy.ndarray) -> float:
        return math.hypot(*field(point[:-1], point[-1]))

    def slowed(_: float, point: numpy.ndarray) -> numpy.ndarray:
        if next(calls) > _MAX_EVALUATIONS:
            raise Unreliable(f"the solver cannot follow the flow beyond t = {point[-1]:g}")
        velocity = field(point[:-1], point[-1])
        return numpy.array([*velocity, 1]) / math.hypot(1, math.hypot(*velocity) / math.hypot(1, *point[:-1]))

    events = (lambda _, p: speed(p) - FAST, lambda _, p: speed(p) - FASTEST, lambda _, p: p[-1] - until)
    for event in events[1:]:
        event.terminal = True  # type: ignore[union-attr]
    initial = numpy.array([*(float(start[x]) for x in flow), 0])
    scale = min(1.0, until, *abs(initial[initial != 0]))
    with numpy.errstate(all="ignore"):
        run = solve_ivp(slowed, (0, until + 1e9), initial, "DOP853", events=events, rtol=1e-10, atol=1e-12 * scale)
    (fast, fastest, _), times = run.y_events, run.y[-1]
    if not (len(fast) and len(fastest)) or times[-1] - fast[0][-1] > INSTANT * times[-1]:
        raise Unreliable(f"no blow-up is seen before t = {until:g}")
    if times[-1] * (1 + 10 * INSTANT) > until:
        raise Unreliable(f"the time of the blow-up cannot be told from {until:g}")
    # A field that is smooth everywhere is large only far away. Any other may have a pole.
    if math.hypot(*fastest[0][:-1]) < 2 * math.hypot(*fast[0][:-1]) and not is_smooth(*velocities):
        raise Unreliable(f"the speed becomes infinite near t = {times[-1]:.7g}, but the state seems to stay bounded")
    return Path(tuple(flow), times, columns_of(flow, start, times, run.y[:-1].T))


def follow_to_infinity(flow: Flow, start: Flow, until: float, _: Criteria, effort: Effort) -> Evidence:
    path = blow_up(flow, start, until)
    end = path.times[-1]
    shown = path.times < end * (1 - 1e-6)
    curves = tuple(curve(str(x), path.times[shown], path.values(x)[shown]) for x in flow)
    return sighting(
        True,
        f"up to the speed {FASTEST:g}, at t = {end:.7g}",
        formulas=(Formula("blow-up time", f"{end:.7g}"), integrate(flow, start, 0.9 * end).cross_checked(effort)),
        plots=(Plot("Up to the blow-up", "t", "state", curves),),
    )
