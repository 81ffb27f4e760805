"""Flows in floating point: SciPy integrates them, and mpmath repeats a stretch at high precision."""

import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import mpmath
import numpy
import sympy

from verify.effort import Effort
from verify.evidence import Formula
from verify.provers.calculus.flows import Flow
from verify.simulation.compiled import Unreliable, compiled
from verify.simulation.paths import Path, time

Field = Callable[[Sequence[float], float], Sequence[float]]

_DIGITS = 25
_FINEST, _FINE, _COARSE = 1e-13, 1e-11, 1e-9
_SAMPLES = 600
_DEGREE = 16
# Two samples are too far apart if the solver took more steps than this between them.
_CROWDED = 12


def _solve(
    field: Field, start: numpy.ndarray, times: numpy.ndarray, tolerance: float, scales: numpy.ndarray,
    longest: float = 0.0,
) -> numpy.ndarray:  # fmt: skip
    """The states at ``times``, by LSODA, which switches to an implicit method where the flow is stiff."""
    from scipy.integrate import ODEintWarning, odeint

    with warnings.catch_warnings():
        warnings.simplefilter("error", ODEintWarning)
        try:
            states = odeint(
                lambda state, t: field(state.tolist(), t), start, times,
                rtol=tolerance, atol=tolerance * scales / 100, hmax=longest, mxstep=5000,
            )  # fmt: skip
        except (ODEintWarning, ArithmeticError, ValueError, TypeError):
            raise Unreliable(f"the solver cannot follow the flow up to t = {times[-1]:g}") from None
    if not numpy.isfinite(states).all():
        raise Unreliable(f"the state is not finite up to t = {times[-1]:g}")
    return states


def instantiated(flow: Flow, start: Flow) -> Flow:
    """The flow, with the values that a start gives its parameters."""
    values = {symbol: value for symbol, value in start.items() if symbol not in flow}
    return {x: velocity.xreplace(values) for x, velocity in flow.items()}


def columns_of(flow: Flow, start: Flow, times: numpy.ndarray, states: numpy.ndarray) -> dict[sympy.Expr, Any]:
    """For a path of the flow. The last axis of ``states`` is that of the coordinates."""
    parameters = {symbol: float(value) for symbol, value in start.items()}
    return {**parameters, **dict(zip(flow, numpy.moveaxis(states, -1, 0), strict=True)), time: times}


@dataclass
class FlowSolution(Path):
    """One trajectory: its ``states``, and the ``coarse`` ones that a looser tolerance gave.

    Below its entry in ``scales`` a coordinate is followed to an absolute tolerance, and above it to a relative one.
    """

    flow: Flow
    start: Flow
    field: Field
    states: numpy.ndarray
    coarse: numpy.ndarray
    scales: numpy.ndarray

    def period(self) -> float | None:
        """The first time at which every coordinate is back at its start, to within the solver's error."""
        from scipy.optimize import brentq

        start = self.states[0]
        heading = numpy.array(self.field(start, 0.0))
        ahead = (self.states - start) @ heading

        def state_at(t: float, k: int) -> numpy.ndarray:
            return _solve(self.field, self.states[k], numpy.array([self.times[k], t]), _FINE, self.scales)[-1]

        for k in numpy.flatnonzero((ahead[:-1] < 0) & (ahead[1:] >= 0)).tolist():
            left, right = self.times[k], self.times[k + 1]
            t = brentq(
                lambda t, k=k, left=left: ahead[k] if t == left else (state_at(t, k) - start) @ heading, left, right
            )
            error = 2 * abs(self.states - self.coarse)[: k + 2].max(axis=0)
            excursion = abs(self.states[: k + 1] - start).max()
            if (abs(state_at(t, k) - start) <= numpy.minimum(error, 1e-6 * excursion)).all():
                return float(t)
        return None

    def cross_check(self, steps: int) -> tuple[float, float]:
        """Repeat the run for about ``steps`` steps of mpmath's Taylor method: the time reached, and the difference."""
        field = compiled((time, tuple(self.flow)), tuple(self.flow.values()), mpmath)
        calls: list[mpmath.mpf] = []

        def counted(t: mpmath.mpf, state: list[mpmath.mpf]) -> list[mpmath.mpf]:
            calls.append(t)
            return list(field(t, state))

        with mpmath.workdps(_DIGITS):
            start = [mpmath.mpf(sympy.N(self.start[x], _DIGITS)) for x in self.flow]
            solution = mpmath.odefun(counted, 0, start, tol=1e-16, degree=_DEGREE)
            for t in self.times[-1] / 2.0 ** numpy.arange(40, -1, -1):
                precise = numpy.array(solution(t), dtype=float)
                if len(calls) > steps * _DEGREE:
                    break
        states = _solve(self.field, self.states[0], numpy.array([0, t]), _FINE, self.scales)
        difference = float(abs(precise - states[-1]).max() / (abs(states).max() or 1.0))
        if not difference < 1e-7:
            raise Unreliable(f"SciPy and mpmath differ by {difference:.1e} at t = {t:g}")
        return float(t), difference

    def cross_checked(self, effort: Effort) -> Formula:
        reached, difference = self.cross_check(effort.pick(quick=1, full=12))
        return Formula("cross-check", f"mpmath at {_DIGITS} digits agrees to {difference:.0e}, up to t = {reached:.3g}")


def integrate(
    flow: Flow, start: Flow, until: float, *, dense: bool = False, also: Sequence[float] = ()
) -> FlowSolution:
    """The trajectory from ``start``, sampled evenly up to ``until``, more closely near 0, and ``also`` at some times.

    If ``dense``, samples are added wherever the solver takes many steps between two of them.
    """
    flow = instantiated(flow, start)
    field = compiled((tuple(flow), time), tuple(flow.values()))
    early = numpy.geomspace(until / 10**5, until / 10, _SAMPLES // 4)
    times = numpy.unique(numpy.concatenate([numpy.linspace(0, until, _SAMPLES), early, [until * (1 - 1e-6)], also]))
    initial = numpy.array([float(start[x]) for x in flow])
    # A tiny coordinate gets a scale of its own, or an implicit step could damp it where it should grow.
    scales = numpy.minimum(min(1.0, abs(initial).max() or 1.0), numpy.where(initial, 1000 * abs(initial), 1.0))
    # The solver would step over a short pulse in time.
    longest = until / _SAMPLES if any(velocity.has(time) for velocity in flow.values()) else 0.0
    visited: list[float] = []

    def watched(state: Sequence[float], t: float) -> Sequence[float]:
        visited.append(t)
        return field(state, t)

    states = _solve(watched if dense else field, initial, times, _COARSE, scales, longest)
    if len(missed := _between_samples(numpy.unique(visited), times)):
        times = numpy.union1d(times, missed)
        states = _solve(field, initial, times, _COARSE, scales, longest)
    for tolerance in (_FINE, _FINEST):  # a fast cycle loses phase, and needs the second
        coarse, states = states, _solve(field, initial, times, tolerance, scales, longest)
        if all(_agree(states[part], coarse[part], scales) for part in (times >= 0, times >= until / 2)):
            break
    else:
        raise Unreliable(f"two tolerances give different trajectories up to t = {until:g}; shorten the run")
    # Early on the two runs may share their error, so the looser one is also shaken by a fixed pattern.
    pattern = numpy.cos(numpy.arange(coarse.size) ** 2).reshape(coarse.shape)
    coarse += _FINE * (10 * pattern * coarse + abs(pattern) * numpy.sign(coarse) * scales / 10)
    columns = columns_of(flow, start, times, numpy.stack([states, coarse]))
    return FlowSolution(tuple(flow), times, columns, flow, start, field, states, coarse, scales)


def _between_samples(steps: numpy.ndarray, times: numpy.ndarray) -> numpy.ndarray:
    """Some of the solver's steps, in the gaps between samples that hold many."""
    steps = steps[(steps > times[1]) & (steps < times[-1])]
    gap = numpy.searchsorted(times, steps)
    return steps[numpy.bincount(gap)[gap] > _CROWDED][:: _CROWDED // 2]


def _agree(fine: numpy.ndarray, coarse: numpy.ndarray, scales: numpy.ndarray) -> bool:
    """Whether the gap between two solutions is small against the motion, in each coordinate."""
    allowed = 1e-4 * numpy.ptp(fine, axis=0) + 1e-6 * abs(fine).max(axis=0) + 10 * _COARSE * scales
    return bool((abs(fine - coarse) <= allowed).all())
