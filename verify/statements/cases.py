"""The general kind for what exact arithmetic decides one case at a time."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import ClassVar

import sympy

from verify.effort import Effort
from verify.errors import InputError
from verify.evidence import Evidence, Formula, Layer, Plot, Table, Values, Verdict, Witness
from verify.exact.numbers.algebraic import Inconclusive
from verify.exact.numbers.evaluate import Undefined
from verify.statements.statement import Role, Statement
from verify.typeset import equations, math
from verify.witnesses import snippet
from verify.witnesses.cases import Case


@dataclass(frozen=True, kw_only=True)
class Cases(Statement):
    """In a ``setting``, a ``subject`` has a ``conclusion``. Both map the labels of their lines to expressions.

    ``cases`` takes the effort and those expressions, and raises ``Inconclusive`` where exact arithmetic does not reach.
    ``scope`` says what the cases cover, and ``at_best`` whether they are the whole statement or a sample of it.
    """

    setting: Sequence[Formula]
    subject: Mapping[str, sympy.Basic] = field(default_factory=dict)
    conclusion: Mapping[str, sympy.Basic] = field(default_factory=dict)
    cases: Callable[..., Iterator[Case]]
    scope: str
    at_best: Verdict = Verdict.CERTIFIED
    plot: Callable[..., Plot] | None = None

    roles: ClassVar[Mapping[str, Role]] = {"subject": "subject", "conclusion": "conclusion"}

    def typeset(self) -> tuple[Formula, ...]:
        lines = {**self.subject, **self.conclusion}
        return (*self.setting, *(Formula(label, math(part)) for label, part in lines.items()))

    def check(self, effort: Effort) -> Iterator[Evidence]:
        try:
            yield self._decide(effort)
        except (Inconclusive, Undefined, InputError) as why:
            yield Evidence(Layer.EXACT, Verdict.UNDECIDED, str(why))

    def _decide(self, effort: Effort) -> Evidence:
        rows, verdict, scope, witness = [], self.at_best, self.scope, None
        for case in self.cases(effort, *self.subject.values(), *self.conclusion.values()):
            rows.append((equations(case.at), case.stated, case.found))
            if not case.holds:
                verdict, scope, witness = Verdict.REFUTED, case.why, _witness(case)
                break
        if not rows:
            raise Inconclusive("no case could be decided exactly")
        table = Table("Cases", ("at", "stated", "found"), tuple(rows))
        plots = (self.plot(*self.subject.values()),) if self.plot else ()
        return Evidence(Layer.EXACT, verdict, scope, witness=witness, tables=(table,), plots=plots)


def _witness(case: Case) -> Witness:
    if not (script := snippet.confirmed(case.recheck.func, **case.recheck.keywords)):
        raise Inconclusive(f"SymPy does not confirm that {case.why}")
    values: Values = {str(name): str(value) for name, value in case.at.items()}
    route = "found in exact arithmetic, and confirmed by another method in plain SymPy"
    return Witness(values, case.stated, case.found, route, script, story=(Formula("at", equations(case.at)),))
