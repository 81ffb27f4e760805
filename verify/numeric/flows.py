"""Flows in floating point: SciPy integrates them, and mpmath repeats a stretch at high precision."""

import math
import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from types import ModuleType
from typing import Any

import mpmath
import numpy
import sympy
from sympy.printing.numpy import NumPyPrinter
from sympy.printing.pycode import MpmathPrinter, PythonCodePrinter

Flow = Mapping[sympy.Symbol, sympy.Expr]
Field = Callable[[Sequence[float], float], list[float]]

time = sympy.Symbol("t", nonnegative=True)

DIGITS = 25
_FINEST, _FINE, _COARSE = 1e-13, 1e-11, 1e-9
_SAMPLES = 600
_DEGREE = 16
_PRINTERS = {math: PythonCodePrinter, numpy: NumPyPrinter, mpmath: MpmathPrinter}


class Unreliable(ArithmeticError):
    """The numbers lend no support: the solver gave up, two runs disagree, or a criterion is not met."""


@lru_cache(maxsize=256)
def compiled(arguments: tuple[object, ...], body: object, module: ModuleType = math) -> Callable[..., Any]:
    """An expression, or nested tuples of them, as a function in ``math``, ``numpy`` or ``mpmath``."""
    # Sorting the terms takes most of a printer's time. Given the name "numpy", SymPy would import every subpackage.
    printer = _PRINTERS[module]({"fully_qualified_modules": False, "inline": True, "order": "none"})
    try:
        return sympy.lambdify(arguments, body, modules=[module], printer=printer, docstring_limit=0)
    except NotImplementedError:
        raise Unreliable(f"{body} holds a function that has no numerical value") from None


def _solve(field: Field, start: Sequence[float], times: numpy.ndarray, tolerance: float) -> numpy.ndarray:
    """The states at ``times``, by LSODA, which switches to an implicit method where the flow is stiff."""
    from scipy.integrate import ODEintWarning, odeint

    scale = min(1.0, max(map(abs, start)) or 1.0)
    with warnings.catch_warnings():
        warnings.simplefilter("error", ODEintWarning)
        try:
            states = odeint(
                lambda state, t: field(state.tolist(), t), start, times,
                rtol=tolerance, atol=tolerance * scale / 100, mxstep=5000,
            )  # fmt: skip
        except (ODEintWarning, ArithmeticError, ValueError, TypeError):
            raise Unreliable(f"the solver cannot follow the flow up to t = {times[-1]:g}") from None
    if not numpy.isfinite(states).all():
        raise Unreliable(f"the state is not finite up to t = {times[-1]:g}")
    return states


@dataclass(frozen=True)
class Samples:
    """A quantity along a run, and how far each value may be off."""

    values: numpy.ndarray
    slack: numpy.ndarray


@dataclass(frozen=True)
class Run:
    """One trajectory, solved twice. The looser solution's distance from the tighter one estimates every error."""

    flow: Flow
    start: Mapping[sympy.Symbol, sympy.Expr]
    field: Field
    times: numpy.ndarray
    states: numpy.ndarray
    coarse: numpy.ndarray

    def sample(self, quantity: sympy.Expr) -> Samples:
        """A function of the state and the time. Its integrals are taken by adaptive quadrature."""
        columns = dict(zip(self.flow, numpy.concatenate([self.states, self.coarse]).T, strict=True))
        fine, coarse = numpy.split(evaluate(quantity, columns | {time: numpy.tile(self.times, 2)}), 2)
        return Samples(fine, numpy.maximum.accumulate(abs(fine - coarse) + _FINE * abs(fine)))

    def sampler(self, values: Mapping[sympy.Symbol, sympy.Expr]) -> Callable[[sympy.Expr], Samples]:
        """``sample``, after putting ``values`` in for the symbols that are neither coordinates nor the time."""
        return cache(lambda quantity: self.sample(sympy.S(quantity.xreplace(values))))

    def period(self) -> float | None:
        """The first time at which the state, having left the start, is back to within 10⁻⁶ of its excursion."""
        from scipy.optimize import brentq

        start = self.states[0]
        heading = numpy.array(self.field(start, 0.0))
        ahead = (self.states - start) @ heading

        def state_at(t: float, sample: int) -> numpy.ndarray:
            return _solve(self.field, self.states[sample], numpy.array([self.times[sample], t]), _FINE)[-1]

        for k in numpy.flatnonzero((ahead[:-1] < 0) & (ahead[1:] >= 0)).tolist():
            left, right = self.times[k], self.times[k + 1]
            t = brentq(
                lambda t, k=k, left=left: ahead[k] if t == left else (state_at(t, k) - start) @ heading, left, right
            )
            if abs(state_at(t, k) - start).max() < 1e-6 * abs(self.states[: k + 1] - start).max():
                return float(t)
        return None

    def cross_check(self, steps: int) -> tuple[float, float]:
        """Repeat the run for about ``steps`` steps of mpmath's Taylor method: the time reached, and the difference."""
        field = compiled((time, tuple(self.flow)), tuple(self.flow.values()), mpmath)
        calls: list[mpmath.mpf] = []

        def counted(t: mpmath.mpf, state: list[mpmath.mpf]) -> list[mpmath.mpf]:
            calls.append(t)
            return list(field(t, state))

        with mpmath.workdps(DIGITS):
            start = [mpmath.mpf(sympy.N(self.start[x], DIGITS)) for x in self.flow]
            solution = mpmath.odefun(counted, 0, start, tol=1e-16, degree=_DEGREE)
            for t in self.times[-1] / 2.0 ** numpy.arange(40, -1, -1):
                precise = numpy.array(solution(t), dtype=float)
                if len(calls) > steps * _DEGREE:
                    break
        states = _solve(self.field, self.states[0], numpy.array([0, t]), _FINE)
        difference = float(abs(precise - states[-1]).max() / (abs(states).max() or 1.0))
        if not difference < 1e-7:
            raise Unreliable(f"SciPy and mpmath differ by {difference:.1e} at t = {t:g}")
        return float(t), difference


def integrate(flow: Flow, start: Mapping[sympy.Symbol, sympy.Expr], until: float) -> Run:
    """The trajectory from ``start``, sampled evenly up to ``until`` and more densely near t = 0."""
    field = compiled((tuple(flow), time), tuple(flow.values()))
    times = numpy.union1d(numpy.linspace(0, until, _SAMPLES), numpy.geomspace(until / 10**5, until / 10, _SAMPLES // 4))
    initial = [float(start[x]) for x in flow]
    states = _solve(field, initial, times, _COARSE)
    for tolerance in (_FINE, _FINEST):  # a fast cycle loses phase, and needs the second
        coarse, states = states, _solve(field, initial, times, tolerance)
        if abs(states - coarse).max() <= 1e-4 * abs(states).max():
            break
    else:
        raise Unreliable(f"two tolerances give different trajectories up to t = {until:g}; shorten the run")
    # Early on the two runs may share their error, so the looser one is also shaken by a fixed pattern.
    coarse *= 1 + 10 * _FINE * numpy.cos(numpy.arange(coarse.size) ** 2).reshape(coarse.shape)
    return Run(flow, start, field, times, states, coarse)


def evaluate(quantity: sympy.Expr, columns: dict[sympy.Symbol, numpy.ndarray]) -> numpy.ndarray:
    """A quantity at every row of ``columns``, one of which is the time."""
    if quantity.is_Number and quantity.is_finite:
        return numpy.full(columns[time].shape, float(quantity))
    integrals = {
        node: sympy.Symbol(f"_integral{k}") for k, node in enumerate(sympy.ordered(quantity.atoms(sympy.Integral)))
    }
    columns = columns | {name: _quadrature(integral, columns) for integral, name in integrals.items()}
    with numpy.errstate(all="ignore"):
        values = compiled(tuple(columns), quantity.xreplace(integrals), numpy)(*columns.values())
    if numpy.iscomplexobj(values) or not numpy.isfinite(numpy.asarray(values, dtype=float)).all():
        raise Unreliable(f"{quantity} is not a finite real number all along the trajectory")
    return numpy.broadcast_to(numpy.asarray(values, dtype=float), columns[time].shape)


def _quadrature(integral: sympy.Integral, columns: dict[sympy.Symbol, numpy.ndarray]) -> numpy.ndarray:
    from scipy.integrate import quad_vec

    ((s, *bounds),) = integral.limits
    low, high = (columns[end] if end in columns else evaluate(end, columns) for end in bounds)
    u, others = sympy.Symbol("_u"), [x for x in columns if x != s and integral.function.has(x)]
    integrand = compiled((u, *others), integral.function.xreplace({s: u}), numpy)
    with numpy.errstate(all="ignore"):
        values, _, info = quad_vec(
            lambda part: (high - low) * integrand(low + part * (high - low), *(columns[x] for x in others)),
            0, 1, epsrel=_FINE, norm="max", limit=50, full_output=True,
        )  # fmt: skip
    if not info.success:
        raise Unreliable(f"the quadrature of {integral} does not converge")
    return values


def blow_up(flow: Flow, start: Mapping[sympy.Symbol, sympy.Expr], until: float) -> tuple[numpy.ndarray, ...] | None:
    """The times, states and speeds up to a blow-up before ``until``; None if none is seen.

    A blow-up is seen when the speed has grown 10¹²-fold, and the last thousandfold took under 10⁻⁴ of the time. The
    second condition tells it from exponential growth.
    """
    from scipy.integrate import solve_ivp

    field = compiled((tuple(flow), time), tuple(flow.values()), numpy)
    initial = [float(start[x]) for x in flow]
    fastest = 1e12 * math.hypot(*field(initial, 0.0))

    def escaped(t: float, state: numpy.ndarray) -> float:
        return math.hypot(*field(state, t)) - fastest

    escaped.terminal = True  # type: ignore[attr-defined]
    with numpy.errstate(all="ignore"):
        run = solve_ivp(
            lambda t, state: field(state, t), (0, until), initial, "DOP853", events=escaped, rtol=1e-10, atol=1e-12
        )
        speeds = numpy.array([math.hypot(*field(state, t)) for t, state in zip(run.t, run.y.T, strict=True)])
    if not speeds[-1] > fastest / 10 or run.t[-1] - run.t[speeds > fastest / 1000][0] > 1e-4 * run.t[-1]:
        return None
    return run.t, run.y.T, speeds


def stochastic_steps(
    flow: Flow, start: Mapping[sympy.Symbol, sympy.Expr], noise: Sequence[sympy.Symbol],
    *, step: float, steps: int, batch: int, seed: int,
) -> numpy.ndarray:  # fmt: skip
    """Euler's iterates, each step averaging the field over ``batch`` fresh standard normal draws of the ``noise``."""
    field = compiled((tuple(flow), tuple(noise)), tuple(flow.values()), numpy)
    generator = numpy.random.default_rng(abs(seed))
    states = numpy.empty((steps + 1, len(flow)))
    states[0] = [float(start[x]) for x in flow]
    velocities = numpy.empty((len(flow), batch))
    with numpy.errstate(all="ignore"):
        for k in range(steps):
            for row, velocity in enumerate(field(states[k], generator.standard_normal((len(noise), batch)))):
                velocities[row] = velocity
            states[k + 1] = states[k] + step / batch * velocities.sum(axis=1)
    if not numpy.isfinite(states).all():
        raise Unreliable("the iterates overflow")
    return states
