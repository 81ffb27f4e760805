"""The general kind of statement about numbers: a goal for the kernel, and a search for a point that refutes it."""

from abc import abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from types import MappingProxyType
from typing import Any

import sympy

from verify.effort import Effort
from verify.errors import InputError
from verify.evidence import Evidence, Formula, Layer, Math, Values, Verdict
from verify.kernel.goals import Goal, Proof
from verify.kernel.meaning import Meaning, meaning
from verify.kernel.refusal import Rejected
from verify.kernel.terms import Term, conjuncts, negated, subterms
from verify.language.from_sympy import to_term
from verify.language.to_sympy import as_limits, to_sympy
from verify.provers import scalars
from verify.provers.chains import prover as chains
from verify.provers.draft import NoProof
from verify.provers.real.arithmetic import ModelFound
from verify.provers.real.solver import value_in
from verify.statements import quantified
from verify.statements.proving import goal_of, proved
from verify.statements.readings import ambiguity
from verify.statements.statement import Statement
from verify.typeset import math
from verify.witnesses.counterexample import Counterexamples
from verify.witnesses.points import Points, opened
from verify.witnesses.recurrences import Recurrences, recurrences

NO_VALUE = "the hypotheses do not keep every denominator nonzero and every root and logarithm real"


def _stated(part: sympy.Basic | Term, assumed: bool) -> sympy.Basic:
    """In SymPy, which cannot state an inner quantifier. What then stands in for the part confirms no witness."""
    if not isinstance(part, Term):
        return part
    if "forall" in (part := opened(part, "every" if assumed else "some")).ops:
        return sympy.S(not assumed)
    return to_sympy(part) if assumed else as_limits(part)


def refuse_namesakes(*parts: sympy.Basic | Term) -> None:
    """To SymPy, functions of one name but of other declarations differ. A reader and a witness know only the name."""
    kinds: dict[str, tuple[int, str]] = {}
    for call in (part for part in subterms(*map(to_term, parts)) if part.op == "unknown"):
        name, _, sign = call.labels
        if kinds.setdefault(name, (len(call.args), sign)) != (len(call.args), sign):
            raise InputError(f"two functions are called {name}, with different declarations or numbers of arguments")


@dataclass(frozen=True)
class Problem:
    """A statement in terms. Its parts need a value only where the conditions ``where`` hold.

    ``written`` holds the hypotheses and, last, the conclusion, as the author gave them.
    """

    given: Sequence[Term]
    then: Term
    written: Sequence[sympy.Basic | Term]
    shown: Math | sympy.Basic | Term
    variables: Sequence[Term] = ()
    where: Sequence[Term] = ()

    @cached_property
    def goal(self) -> Goal:
        return goal_of([*self.given, *self.where], self.then)

    @property
    def has_laws(self) -> bool:
        """Whether it holds an ``Every``."""
        return any("forall" in part.ops for part in self.goal.terms)

    @cached_property
    def _in_sympy(self) -> list[sympy.Basic]:
        *given, then = self.written
        return [*(_stated(part, assumed=True) for part in given), _stated(then, assumed=False)]

    def _counterexamples(self, degree: int) -> Counterexamples:
        points = Points([*self.given, *self.where], opened(self.then, "some"), self.variables, degree)
        return Counterexamples(points, self._in_sympy, self.shown)

    @cached_property
    def counterexamples(self) -> Counterexamples:
        return self._counterexamples(degree=0)

    @property
    def polynomials(self) -> Iterator[Counterexamples]:
        """Further searches, for functions that must meet a law."""
        return map(self._counterexamples, (1, 2) if self.has_laws and self.counterexamples.points.functions else ())

    @cached_property
    def recurrences(self) -> Recurrences | None:
        given, then = [*self.given, *self.where], opened(self.then, "some")
        return recurrences(given, then, self.variables, self._in_sympy, self.shown)

    @cached_property
    def ambiguity(self) -> str:
        return ambiguity(self.given, self.then, self.written)

    @property
    def exclusions(self) -> list[Formula]:
        """The conditions for a value that the hypotheses do not evidently give."""
        reader = Meaning(meaning(goal_of(self.given, self.then)).given)
        needs = dict.fromkeys(need for part in self.where for need in conjuncts(reader.true(part)))
        return [Formula("where", math(need)) for need in needs]


class Scalar(Statement):
    """Only a proof makes it hold. Draws look for a witness, and show that something satisfies the hypotheses."""

    example: Mapping[Any, Any] = MappingProxyType({})  # values and functions that satisfy an ``Every``

    @property
    @abstractmethod
    def problem(self) -> Problem: ...

    def proof(self, goal: Goal) -> Proof:
        """A proof of the classical goal. Nothing that it returns is believed."""
        return chains.prove(goal) if self.problem.has_laws else scalars.prove(goal)

    def draw(self, effort: Effort) -> Evidence:
        return self.problem.counterexamples.drawn(effort)

    def replay(self, values: Values) -> Evidence | None:
        if (problem := self.problem).ambiguity:
            return None
        searches = [problem.counterexamples, *problem.polynomials]
        found = next(filter(None, (search.replayed(values) for search in searches)), None)
        return found or (problem.recurrences.replayed(values) if problem.recurrences else None)

    def lacks_value(self) -> bool:
        """Whether a few draws find a point within the hypotheses where the conclusion has no value."""
        points = self.problem.counterexamples.points
        return points.find(points.undefined, 4 if points.is_slow else 30, seed=0) is not None

    def check(self, effort: Effort) -> Iterator[Evidence]:
        """A few draws; then the proof; then, if that fails, many more draws."""
        if self.problem.ambiguity:
            yield Evidence(Layer.SYMBOLIC, Verdict.UNDECIDED, self.problem.ambiguity)
            return
        if self.problem.has_laws:
            yield quantified.checked(self.problem, self.proof, self.example, effort)
            return
        search = self.problem.counterexamples
        draws = search.drawn(effort, persistence=1 / 3)
        if not draws.witness:
            proof = self._proved(inhabited=bool(draws.counts.get("admitted")))
            if proof.verdict is Verdict.UNDECIDED:
                draws = search.drawn(effort, persistence=12 if search.points.is_slow else 60)
                # A failed proof does not abstain, so that draws alone never make a statement hold.
                proof = replace(proof, abstains=True) if draws.witness else self.without_proof(proof)
            yield proof
        yield draws

    def without_proof(self, failure: Evidence) -> Evidence:
        """What can still be said, if that is no proof and there is no witness."""
        return failure

    def _proved(self, inhabited: bool) -> Evidence:
        problem, search = self.problem, self.problem.counterexamples
        try:
            proof = self.proof(meaning(problem.goal))
        except (NoProof, Rejected) as failure:
            guesses = []
            if isinstance(failure, ModelFound) and not search.points.functions:
                guesses.append({name: value_in(failure.model, name) for name in search.points.variables})
            found = search.near(guesses) or search.near(search.points.guesses())
            return found or Evidence(Layer.SOLVER, Verdict.UNDECIDED, NO_VALUE if self._never_false() else str(failure))
        if not inhabited and (why := search.points.why_empty()):
            return Evidence(Layer.SOLVER, Verdict.UNDECIDED, why)
        exclusions = problem.exclusions
        scope = "wherever the hypotheses hold" + (" and the sides have a value" if exclusions else "")
        return proved(problem.goal, proof, scope, exclusions)

    def _never_false(self) -> bool:
        """Whether all that the conclusion may lack is a value."""
        if self.lacks_value():
            return True
        try:
            goal = meaning(self.problem.goal)
            never = negated(Meaning(goal.given).false(self.problem.then))
            return never is not goal.then and "defined" not in never.ops and bool(scalars.quickly(goal.showing(never)))
        except (NoProof, Rejected):
            return False
