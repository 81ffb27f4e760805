"""What a statement may say of a trajectory, and the criteria that judge it in floating point."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import ClassVar, Literal

import numpy
import sympy

from verify.errors import InputError
from verify.evidence import Evidence, Formula, Layer, Math, Series, Verdict
from verify.numeric.flows import DIGITS, Run, Samples
from verify.statements import authoring
from verify.statements.flows import arguments
from verify.statements.statement import Effort, Role, Statement
from verify.typeset import math

Sampler = Callable[[sympy.Expr], Samples]
WITHIN = sympy.Rational(1, 10**6)


def tends(limits: Mapping[sympy.Expr, sympy.Expr]) -> list[Formula]:
    return [Formula("as t → ∞", math(quantity, Math("→", r"\to"), limit)) for quantity, limit in limits.items()]


def limits(values: object) -> dict[sympy.Expr, sympy.Expr]:
    if not isinstance(values, Mapping):
        raise InputError("converges must be a dict from quantities to their limits, such as {x: 0}")
    return {arguments.scalar(k, "a quantity"): arguments.scalar(v, "a limit") for k, v in values.items()}


def curve(label: str, x: numpy.ndarray, y: numpy.ndarray, style: Literal["line", "points"] = "line") -> Series:
    """At most 800 of the finite points, to six digits."""
    kept = numpy.flatnonzero(numpy.isfinite(y))[:: len(x) // 800 + 1]
    across, up = (tuple(float(f"{value:.6g}") for value in axis[kept]) for axis in (x, y))
    return Series(label, across, up, style)


def cross_checked(run: Run, effort: Effort) -> Formula:
    reached, difference = run.cross_check(effort.pick(quick=1, full=12))
    return Formula("cross-check", f"mpmath at {DIGITS} digits agrees to {difference:.0e}, up to t = {reached:.3g}")


def doubt(why: object) -> Evidence:
    """Floating point refutes nothing, so a criterion that fails leaves the statement undecided."""
    return Evidence(Layer.NUMERIC, Verdict.UNDECIDED, str(why))


@dataclass(frozen=True, kw_only=True)
class Behaviour(Statement):
    """Along a trajectory: what never rises, what is constant, what holds always or at some time, and the limits.

    Each is judged at every sample, with the solver's estimated error as the only slack. A limit is met if the
    quantity is ``within`` that distance of it all through the last tenth of the run, and is still closing in.
    """

    falls: Sequence[sympy.Expr] = ()
    conserved: Sequence[sympy.Expr] = ()
    always: Sequence[sympy.Basic] = ()
    sometimes: Sequence[sympy.Basic] = ()
    converges: Mapping[sympy.Expr, sympy.Expr] = field(default_factory=dict)
    within: sympy.Expr = WITHIN

    roles: ClassVar[Mapping[str, Role]] = {
        **dict.fromkeys(("falls", "always", "sometimes"), "bound"),
        "conserved": "subject",  # any function of a conserved quantity is conserved
        "converges": "conclusion",
    }

    def __post_init__(self) -> None:
        for name in ("falls", "conserved"):
            quantities = authoring.sequence(getattr(self, name))
            object.__setattr__(self, name, tuple(arguments.scalar(part, name) for part in quantities))
        for name in ("always", "sometimes"):
            relations = tuple(authoring.condition(part, name) for part in authoring.sequence(getattr(self, name)))
            if not all(isinstance(part, sympy.Rel) and part.rel_op in ("<", "<=", ">", ">=") for part in relations):
                raise InputError(f"{name} takes inequalities, one by one; a constant quantity goes in conserved")
            object.__setattr__(self, name, relations)
        object.__setattr__(self, "converges", limits(self.converges))
        object.__setattr__(self, "within", arguments.positive(self.within, "within"))

    @property
    def criteria(self) -> tuple[sympy.Basic, ...]:
        return (*self.falls, *self.conserved, *self.always, *self.sometimes, *self.converges, *self.converges.values())

    def typeset(self) -> tuple[Formula, ...]:
        groups = {"never rises": self.falls, "is constant": self.conserved}
        groups |= {"at all times": self.always, "at some time": self.sometimes}
        return (
            *(Formula(label, math(part)) for label, parts in groups.items() for part in parts),
            *tends(self.converges),
            *([Formula("to within", math(self.within))] if self.converges else []),
        )

    def breaches(self, sample: Sampler, times: numpy.ndarray) -> Iterator[str]:
        """The criteria that fail at some sample, which no longer run could mend."""
        for quantity in self.falls:
            seen = sample(quantity)
            rise = seen.values - numpy.minimum.accumulate(seen.values)
            if (bad := rise > 2 * seen.slack).any():
                yield f"{quantity} rises by {rise.max():.2g}, first at t = {times[bad][0]:.3g}"
        for quantity in self.conserved:
            seen = sample(quantity)
            drift = abs(seen.values - seen.values[0])
            if (bad := drift > 2 * seen.slack).any():
                yield f"{quantity} moves by {drift.max():.2g}, first at t = {times[bad][0]:.3g}"
        for relation in self.always:
            margin = _margin(relation, sample)
            if (bad := margin.values <= 0 if relation.rel_op in "<>" else margin.values < -margin.slack).any():
                yield f"{relation} fails at t = {times[bad][0]:.3g}"

    def shortfalls(self, sample: Sampler, times: numpy.ndarray) -> Iterator[str]:
        """The criteria that the run has not met by its end."""
        for relation in self.sometimes:
            margin = _margin(relation, sample)
            if not (margin.values > margin.slack + 1e-9 * abs(margin.values).max()).any():
                yield f"{relation} is never seen up to t = {times[-1]:g}"
        for quantity, limit in self.converges.items():
            seen, late = sample(quantity - limit), times >= 0.9 * times[-1]
            gap, before = (abs(seen.values[part]).max() for part in (late, ~late & (times >= times[-1] / 2)))
            if gap > self.within:
                yield f"{quantity} is still {gap:.2g} from {limit} near t = {times[-1]:g}"
            elif gap > max(0.99 * before, 2 * seen.slack[-1]):
                yield f"{quantity} is {gap:.2g} from {limit} near t = {times[-1]:g}, and comes no closer"


def _margin(relation: sympy.Rel, sample: Sampler) -> Samples:
    greater, less = sample(relation.gts), sample(relation.lts)
    return Samples(greater.values - less.values, greater.slack + less.slack)
