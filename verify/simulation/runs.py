"""A run of a method on a concrete objective: made in floats, and spot-checked in mpmath."""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import KW_ONLY, dataclass, replace
from functools import cached_property, lru_cache
from itertools import islice
from types import ModuleType
from typing import Any

import mpmath
import numpy as np
import sympy

from verify.errors import InputError
from verify.exact.numbers.convert import rational, to_sympy
from verify.games.game import Game
from verify.games.linearisation import Gradients
from verify.games.methods import Method, as_method
from verify.provers.calculus.derivatives import derivative
from verify.simulation.compiled import Unreliable, compiled

MAX_STEPS = 10**7
DIGITS = 40
_HESSIANS = 300
# A run ends once its distance to the point leaves this range, well inside that of floats.
NEAREST, FARTHEST = 1e-250, 1e100
# A run's distance to its point, divided by the first.
distance = sympy.Symbol("d", nonnegative=True)


def _group(value: Any) -> tuple[Any, ...]:
    return tuple(value) if isinstance(value, list | tuple) else (value,)


def _exact(value: Any) -> sympy.Expr:
    return value if isinstance(value, sympy.Expr) and not value.is_Float else to_sympy(rational(value))


def sequence_in_k(expression: sympy.Expr, what: str) -> tuple[sympy.Symbol]:
    """The index of a sequence that is written as an expression."""
    if len(expression.free_symbols) > 1:
        raise InputError(f"{what} may hold one symbol, the number of the step, but it is {expression}")
    return (next(iter(expression.free_symbols), sympy.Dummy()),)


def _is_linear(method: Method) -> bool:
    try:
        return bool(method.jacobian)
    except InputError:
        return False


@lru_cache(maxsize=64)
def _unrolled(method: Method, module: ModuleType) -> Method:
    """The method with its rule as straight-line code. A rule is built of small functions, whose calls cost the most."""
    if not _is_linear(method):
        return method
    method.require_steps()
    gradients = Gradients(sympy.Function("gradient_x"), sympy.Function("gradient_y"))
    arguments = (gradients, *sympy.symbols(f"a:{4 + 2 * method.memory}", cls=sympy.Dummy))
    return replace(method, rule=compiled(arguments, tuple(method.rule(*arguments)), module))


@dataclass(frozen=True)
class Run:
    """``steps`` steps of a method on ``f``, a formula in the variables ``over=(x, y)``; each is a symbol or a list.

    ``tau`` is a number, or a formula in the number k = 1, 2, … of the step. ``start`` and the stationary ``point``
    that distances are measured from list all the coordinates, and default to ones and to the origin.
    """

    method: Any
    f: sympy.Expr
    _: KW_ONLY
    over: Sequence[Any]
    eta: Any
    steps: int
    tau: Any = 1
    start: Sequence[Any] = ()
    point: Sequence[Any] = ()

    def __post_init__(self) -> None:
        over = tuple(map(_group, _group(self.over)))
        names = [name for group in over for name in group]
        symbols = all(isinstance(name, sympy.Symbol) for name in names) and len(set(names)) == len(names)
        if len(over) != 2 or not all(over) or not symbols:
            raise InputError("over names the variables of the two players, as in over=(x, y) or over=([x1, x2], y)")
        if not isinstance(self.f, sympy.Expr) or self.f.free_symbols - set(names):
            raise InputError(f"f must be a SymPy expression in {', '.join(map(str, names))} alone, not {self.f}")
        if not isinstance(self.steps, int) or not 8 <= self.steps <= MAX_STEPS:
            raise InputError(f"a run has between 8 and {MAX_STEPS:,} steps, not {self.steps}")
        fields = {"method": as_method(self.method), "over": over, "eta": _exact(self.eta), "tau": _exact(self.tau)}
        for name, default in (("start", 1), ("point", 0)):
            fields[name] = tuple(map(_exact, _group(getattr(self, name)) or [default] * len(names)))
            if len(fields[name]) != len(names) or not all(value.is_number and value.is_real for value in fields[name]):
                raise InputError(f"{name} must be {len(names)} real numbers, one for each variable")
        for name, value in fields.items():
            object.__setattr__(self, name, value)
        _unrolled(self.method, math)  # it refuses a flow, a symbol in the rule, and the use of the Hessian
        first = self.tau.subs(*sequence_in_k(self.tau, "tau"), 1)
        if not (self.eta.is_number and self.eta.is_positive and first.is_positive):
            raise InputError(f"eta and tau must be positive, not {self.eta} and {self.tau}")
        if self.tau.has(*names):
            raise InputError(f"tau is a formula in the number of the step, not in the variables of f: {self.tau}")
        if self.start == self.point:
            raise InputError("the run starts at the point that it is measured from")

    def __str__(self) -> str:
        return f"{self.method}, η = {self.eta}, τ = {self.tau}"

    @property
    def variables(self) -> tuple[sympy.Symbol, ...]:
        return (*self.over[0], *self.over[1])

    @cached_property
    def game(self) -> Game | None:
        """The game at the point, if its Hessian is rational. A point that is not stationary is refused."""
        at = dict(zip(self.variables, self.point, strict=True))
        slopes = (slope.subs(at) for slope in self._gradient)
        if any(slope != 0 and sympy.simplify(slope) != 0 for slope in slopes):
            raise Unreliable(f"{self.point} is not a stationary point of {self.f}")
        H, d = self._hessian.subs(at), len(self.over[0])
        return Game(H[:d, :d], H[d:, d:], H[:d, d:]) if all(entry.is_Rational for entry in H) else None

    def lipschitz_constant(self, path: np.ndarray) -> float:
        """√(L_x² + L_y²) from the Hessians at some points of a path and around the point. The true L is no smaller."""
        around = np.random.default_rng(0).uniform(-4, 4, (_HESSIANS, len(self.point)))
        around[0] = 0
        points = np.vstack([path[:-1][:: len(path) // _HESSIANS + 1], np.array(self.point, dtype=float) + around])
        entries = compiled(self.variables, tuple(self._hessian), np)
        with np.errstate(all="ignore"):
            hessians = np.array(np.broadcast_arrays(points[:, 0], *entries(*points.T))[1:], dtype=float)
        if not np.isfinite(hessians).all():
            return math.inf
        rows = np.split(hessians.T.reshape(len(points), *self._hessian.shape), [len(self.over[0])], axis=1)
        return math.hypot(*(np.linalg.norm(part, 2, axis=(1, 2)).max() for part in rows))

    @cached_property
    def _gradient(self) -> tuple[sympy.Expr, ...]:
        return tuple(derivative(self.f, name) for name in self.variables)

    @cached_property
    def _hessian(self) -> sympy.Matrix:
        return sympy.Matrix([[derivative(slope, name) for name in self.variables] for slope in self._gradient])

    def _gradients(self, module: ModuleType) -> Gradients:
        """On scalars for a 1+1 game, and otherwise on arrays."""
        if len(self.variables) == 2:
            return Gradients(*(compiled(self.variables, slope, module) for slope in self._gradient))
        d = len(self.over[0])
        in_x, in_y = (compiled(tuple(self.over), part, module) for part in (self._gradient[:d], self._gradient[d:]))
        return Gradients(lambda x, y: np.array(in_x(x, y)), lambda x, y: np.array(in_y(x, y)))

    def _iterates(self, module: ModuleType, start: Sequence[float], done: int = 0) -> Iterator[Sequence[Any]]:
        """The points that follow ``start``, which was reached after ``done`` steps."""
        number = float if module is math else mpmath.mpf
        gradients, schedule = self._gradients(module), compiled(sequence_in_k(self.tau, "tau"), self.tau, module)
        eta = number(self.eta.evalf(DIGITS))
        tau = (lambda k: schedule(number(k + done))) if self.tau.free_symbols else schedule(number(1))
        method = _unrolled(self.method, module)
        if len(self.variables) == 2:
            return method.iterates(gradients, *map(number, start), eta=eta, tau=tau)
        x, y = np.split(np.array(list(map(number, start))), [len(self.over[0])])
        return ((*x, *y) for x, y in method.iterates(gradients, x, y, eta=eta, tau=tau))

    def path(self, start: Sequence[float] | None = None) -> np.ndarray:
        """The start and the points after it, one to a row. It is cut short before an overflow or an underflow."""
        points: list[Sequence[float]] = [tuple(map(float, self.start if start is None else start))]
        try:
            with np.errstate(all="ignore"), suppress(OverflowError):
                points.extend(islice(self._iterates(math, points[0]), self.steps))
        except (ValueError, ZeroDivisionError):
            raise Unreliable(f"{self}: step {len(points)} has no value") from None
        path = np.array(points, dtype=float)
        distances = self.distances(path)
        inside = (distances > NEAREST) & (distances < FARTHEST)
        return path if inside.all() else path[: np.argmin(inside) + 1]

    def distances(self, path: np.ndarray) -> np.ndarray:
        with np.errstate(all="ignore"):
            return np.hypot.reduce(path - np.array(self.point, dtype=float), axis=1)

    def rounding(self, path: np.ndarray, length: int, windows: int) -> float:
        """The worst relative gap between floats and mpmath, ``length`` steps on from some points of a path."""
        length = min(length, len(path) - 1)
        worst = 0.0
        for done in sorted({int(k) for k in np.linspace(0, len(path) - 1 - length, windows)}):
            with mpmath.workdps(DIGITS):
                rough, fine = (
                    np.array(list(islice(self._iterates(module, path[done].tolist(), done), length)), dtype=float)
                    for module in (math, mpmath)
                )
            gap = math.dist(rough[-1], fine[-1]) / max(abs(fine).max(), NEAREST)
            worst = max(worst, gap if math.isfinite(gap) else math.inf)
        return worst
