"""The general kind for runs and flows that are followed in floating point."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar

from verify.effort import Effort
from verify.evidence import Evidence, Formula
from verify.simulation.compiled import Unreliable
from verify.simulation.criteria import Criteria, sighting
from verify.statements import authoring
from verify.statements.statement import Role, Statement
from verify.typeset import equations, math


@dataclass(frozen=True)
class Simulation(Criteria, Statement):
    """The paths that ``setting`` describes, and that ``follow`` makes and judges, meet the criteria.

    It speaks only up to a step or a time and within tolerances, which are typeset with it. So it is observed or
    undecided, unless an exact counterexample comes first. ``ending`` labels the limits in ``converges``.
    """

    setting: Sequence[Formula]
    follow: Callable[[Criteria, Effort], Evidence]
    ending: str = "it ends near"

    roles: ClassVar[Mapping[str, Role]] = {
        **dict.fromkeys(("falls", "always", "sometimes", "rate"), "bound"),
        **dict.fromkeys(("converges", "peak"), "conclusion"),
        "conserved": "subject",  # any function of a conserved quantity is conserved
    }

    def __post_init__(self) -> None:
        """A mutant comes here without its constructor's checks."""
        for part in (*self.parts, *([] if self.rate is None else [self.rate])):
            authoring.expression(part, "a criterion")

    def typeset(self) -> tuple[Formula, ...]:
        groups = {"never rises": self.falls, "is constant": self.conserved}
        groups |= {"at every such time": self.always, "at some such time": self.sometimes}
        lines = [*self.setting, *(Formula(label, math(part)) for label, parts in groups.items() for part in parts)]
        if self.converges:
            lines.append(Formula(self.ending, equations(self.converges)))
        if self.rate is not None:
            pace = "the greatest ratio of d to the rate is no larger than in the third"
            lines += [Formula("at the rate", math(self.rate)), Formula("in the last quarter", pace, setup=True)]
        if self.peak:
            decades, near = self.peak
            top = f"is 10^({float(decades):g} ± 0.05), within 1% of step {near:,}, and ten times d in the last quarter"
            lines += [Formula("by a factor of", f"10^{float(decades):g}"), Formula("the peak of d", top, setup=True)]
        return (*lines, *(Formula(end.label, math(end.relation), setup=True) for end in self.all_ends))

    def check(self, effort: Effort) -> Iterator[Evidence]:
        try:
            yield self.follow(self, effort)
        except Unreliable as error:
            yield sighting(False, str(error))
