"""A Lyapunov function of a flow: positive off the equilibrium, and never rising along the field."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from functools import cached_property
from typing import ClassVar

import sympy

from verify.effort import Effort
from verify.errors import InputError
from verify.evidence import Evidence, Formula, Layer, Math, Values, Verdict, abstention
from verify.kernel.meaning import Meaning, meaning
from verify.kernel.refusal import Rejected
from verify.kernel.terms import FALSE, ONE, ZERO, Term, bind, equal, every, some, substituted, total, unequal
from verify.language.from_sympy import declared_signs
from verify.language.variables import variables_of
from verify.provers import tactics
from verify.provers.calculus.flows import Flow, along, closed_form, real_term
from verify.provers.draft import NoProof
from verify.statements import authoring
from verify.statements.flows import arguments
from verify.statements.proving import goal_of, proved
from verify.statements.scalar import Problem
from verify.statements.statement import Role, Statement
from verify.typeset import equations, math, system

AT_REST, POSITIVE, FALLS = (
    "V and the field vanish at the equilibrium",
    "V is positive elsewhere",
    "dV/dt has the stated sign",
)


def _partial(term: Term, x: Term) -> Term:
    return bind("derivative", x, term, x, ONE)


@dataclass(frozen=True)
class Lyapunov(Statement):
    """On the domain ``given``, V and the field vanish ``at`` a point, V > 0 elsewhere, and dV/dt ≤ 0.

    With ``strict``, dV/dt < 0 off that point. Other symbols are parameters, and the statement is about all their
    values that satisfy ``given``. V may hold integrals from a constant to a coordinate.
    """

    flow: Flow
    V: sympy.Expr
    _: KW_ONLY
    at: Mapping[sympy.Symbol, sympy.Expr]
    given: Sequence[sympy.Basic] = ()
    strict: bool = False

    roles: ClassVar[Mapping[str, Role]] = {"V": "subject", "flow": "subject", "at": "conclusion", "given": "hypothesis"}

    def __post_init__(self) -> None:
        object.__setattr__(self, "flow", arguments.flow(self.flow))
        object.__setattr__(self, "V", arguments.scalar(self.V, "V"))
        object.__setattr__(self, "at", arguments.point(self.at, "the equilibrium", self.flow))
        object.__setattr__(self, "given", authoring.hypotheses(self.given))
        if self.at.keys() != self.flow.keys() or any(value.has(*self.flow) for value in self.at.values()):
            raise InputError(
                "the equilibrium must give each coordinate of the flow, and nothing else, a constant value"
            )
        if any(str(x) == "t" for x in sympy.Tuple(self.V, *self.at.values()).free_symbols - self.flow.keys()):
            raise InputError("V and the equilibrium must not depend on the time t; give a parameter another name")
        parts = (*self.flow, *self.flow.values(), self.V, *self.at.values(), *self.given)
        authoring.free_symbols([authoring.typed(part, "a part of the statement") for part in parts])

    def typeset(self) -> tuple[Formula, ...]:
        relation = ("<", "<") if self.strict else ("≤", r"\le")
        return (
            Formula("flow", system(self.flow)),
            Formula("V", math(self.V)),
            *(Formula("given", math(part)) for part in self.given),
            Formula("V and the field vanish at", equations(self.at)),
            Formula("and elsewhere", Math(f"V > 0, dV/dt {relation[0]} 0", rf"V > 0,\quad \dot V {relation[1]} 0")),
        )

    @cached_property
    def _terms(self) -> tuple[Term, dict[Term, Term], dict[Term, Term], list[Term]]:
        """V, the field, the equilibrium and the hypotheses."""
        field, at = ({real_term(x): real_term(value) for x, value in part.items()} for part in (self.flow, self.at))
        return real_term(self.V), field, at, list(map(real_term, self.given))

    @cached_property
    def _clauses(self) -> dict[str, Term]:
        V, field, at, _ = self._terms
        off = some(*(unequal(x, value) for x, value in at.items()))
        rate = total(_partial(V, x) * velocity for x, velocity in field.items())
        return {
            AT_REST: every(*(equal(substituted(part, at), ZERO) for part in (V, *field.values()))),
            FALLS: Term("implies", off, rate < 0) if self.strict else rate <= 0,
            POSITIVE: Term("implies", off, V > 0),
        }

    @cached_property
    def _problems(self) -> dict[str, Problem]:
        V, field, at, given = self._terms
        names = variables_of(V, *field, *field.values(), *at.values(), *given)
        return {name: Problem(given, then, [*given, then], math(then), names) for name, then in self._clauses.items()}

    def check(self, effort: Effort) -> Iterator[Evidence]:
        quick = [name for name, problem in self._problems.items() if not problem.counterexamples.points.is_slow]
        evidence = self._drawn(quick, effort) or self._proved()
        yield (evidence.verdict is Verdict.UNDECIDED and self._drawn(self._problems, effort, 8)) or evidence

    def _proved(self) -> Evidence:
        V, field, at, given = self._terms
        # The equilibrium lies in the domain, and the field is smooth there. V is, if dV/dt has a value.
        inside = [substituted(part, at) for part in (*declared_signs(*at), *given) if not part.free.isdisjoint(at)]
        if Meaning().true(every(*inside)) is FALSE:
            return Evidence(Layer.SOLVER, Verdict.UNDECIDED, "the equilibrium is outside the domain")
        smooth = [Term("defined", _partial(part, x)) for part in (V, *field.values()) for x in field]
        goal = goal_of(given, every(*inside, *smooth, *self._clauses.values()))
        try:
            classical = meaning(goal)
            rest = {x: Meaning(classical.given).read(value)[0] for x, value in at.items()}
            proof = tactics.lyapunov(classical, rest)
        except (NoProof, Rejected) as failure:
            searches = ((name, problem.counterexamples) for name, problem in self._problems.items())
            found = ((name, search.near(search.points.guesses())) for name, search in searches)
            why = f"the equilibrium's place, the smoothness of V and the field, or a sign was not shown: {failure}"
            return self._refutation(found) or Evidence(Layer.SOLVER, Verdict.UNDECIDED, why)
        if why := self._problems[AT_REST].counterexamples.points.why_empty():
            return Evidence(Layer.SOLVER, Verdict.UNDECIDED, why)
        rate = sympy.factor(along(self.V, self.flow))
        return proved(
            goal, proof, "on the whole domain", [Formula("V", math(closed_form(self.V))), Formula("dV/dt", math(rate))]
        )

    def draw(self, effort: Effort) -> Evidence:
        return self._drawn(self._problems, effort) or abstention(Layer.RANDOM, "no drawn point refutes it")

    def _drawn(self, names: Iterable[str], effort: Effort, persistence: int = 1) -> Evidence | None:
        return self._refutation(
            (name, self._problems[name].counterexamples.drawn(effort, persistence)) for name in names
        )

    def replay(self, values: Values) -> Evidence | None:
        return self._refutation((name, part.counterexamples.replayed(values)) for name, part in self._problems.items())

    @staticmethod
    def _refutation(found: Iterator[tuple[str, Evidence | None]]) -> Evidence | None:
        for name, evidence in found:
            if evidence and evidence.witness:
                return replace(evidence, scope=f"at an exact point, it is false that {name}")
        return None
