"""A trajectory that leaves every bounded set in finite time."""

from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass

import sympy

from verify.evidence import Evidence, Formula, Layer, Plot, Verdict
from verify.numeric.flows import Unreliable, blow_up, integrate
from verify.statements import authoring
from verify.statements.flows import arguments
from verify.statements.flows.arguments import Assignment
from verify.statements.flows.behaviour import cross_checked, curve, doubt
from verify.statements.statement import Effort, Statement
from verify.symbolic.flows import Flow
from verify.typeset import math


@dataclass(frozen=True)
class BlowsUp(Statement):
    """From ``start`` the speed of the flow becomes infinite at some time ``before`` the given one."""

    flow: Flow
    start: Assignment
    _: KW_ONLY
    before: sympy.Expr

    def __post_init__(self) -> None:
        object.__setattr__(self, "flow", arguments.assignment(self.flow, "the flow"))
        needs = authoring.free_symbols([*self.flow, *self.flow.values()])
        object.__setattr__(self, "start", arguments.numbers(self.start, "the start", needs))
        object.__setattr__(self, "before", arguments.positive(self.before, "before"))

    def typeset(self) -> tuple[Formula, ...]:
        return (
            Formula("flow", arguments.system(dict(self.flow))),
            Formula("from", arguments.equations(self.start)),
            Formula("blows up before the time", math(self.before)),
        )

    def check(self, effort: Effort) -> Iterator[Evidence]:
        flow = arguments.instantiated(self.flow, self.start)
        if not (seen := blow_up(flow, self.start, float(self.before))):
            yield doubt(f"no blow-up is seen before t = {self.before}")
            return
        times, states, speeds = seen
        try:
            agreement = cross_checked(integrate(flow, self.start, 0.9 * times[-1]), effort)
        except Unreliable as error:
            yield doubt(error)
            return
        paths = tuple(curve(str(x), times, column) for x, column in zip(flow, states.T, strict=True))
        yield Evidence(
            Layer.NUMERIC,
            Verdict.OBSERVED,
            f"the speed passes {speeds[-1]:.0e} as t approaches {times[-1]:.7g}",
            formulas=(Formula("blow-up time", f"{times[-1]:.7g}"), agreement),
            plots=(Plot("Up to the blow-up", "t", "state", paths),),
        )
