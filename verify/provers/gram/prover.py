"""Proves a classical goal about vectors: each relation in it is a sum of true ones, with multipliers."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from verify.kernel.checker import apply
from verify.kernel.evident import evident
from verify.kernel.goals import Goal, Proof, Step
from verify.kernel.gram import is_parameter
from verify.kernel.meaning import Meaning
from verify.kernel.sorts.signature import REAL, VECTOR
from verify.kernel.terms import Term, conjuncts, equal, substituted, subterms
from verify.provers import scalars
from verify.provers.draft import Draft, NoProof, first
from verify.provers.gram.candidates import Candidate, Candidates
from verify.provers.gram.multipliers import Coefficients, Weighted
from verify.provers.gram.norms import as_numbers
from verify.provers.gram.premises import RELATIONS, Premises, Sample
from verify.provers.gram.problem import MOST_ROWS, GramProblem, listed, on_parameters


class Hint(NamedTuple):
    """A relation as it was typed, with its multiplier if one was stated, and with its vectors if it is a law's."""

    weight: Term | None
    relation: Term
    at: tuple[Term, ...] = ()


class Sum(NamedTuple):
    """A certificate for a reader: the relation that it shows, and each multiplier, relation and reason."""

    then: Term
    rows: list[tuple[Term, Term, str]]


class GramProver:
    """``samples`` are values of the free parameters that satisfy the hypotheses. ``names`` label the laws, in order."""

    def __init__(self, samples: Sequence[Sample], hints: Sequence[Hint] = (), names: Sequence[str] = ()) -> None:
        self.samples, self.hints, self.names = samples, hints, names
        self.sums: list[Sum] = []
        self._definitions: list[dict[Term, Term]] = []

    def __call__(self, goal: Goal) -> Proof:
        """Raises ``NoProof``."""
        return self.prepared(goal).finish()

    def prepared(self, goal: Goal) -> Draft:
        """With each defined parameter replaced by its value."""
        draft, self._definitions = Draft(goal, self._show), []
        numbers = any(part.op == "=" and part.args[0].sort in REAL for part in goal.given)
        for name, value in Premises(goal.given).definitions.items() if numbers else ():
            if name.sort in REAL:
                value = self._resolved(value)
                draft.step("rewrite", equal(name, value))
                self._definitions.append({name: value})
        return draft

    def problem(self, goal: Goal) -> GramProblem:
        """A classical goal's last relation, for those who search in other ways. The others only give it a value."""
        prepared = self.prepared(goal).goal
        if not (parts := conjuncts(prepared.then)) or parts[-1].op not in RELATIONS:
            raise NoProof("there is no relation to show")
        return self._problem(prepared.showing(parts[-1]))

    def _problem(self, goal: Goal) -> GramProblem:
        return GramProblem(goal, self.samples, self.names)

    def _resolved(self, term: Term) -> Term:
        for definition in self._definitions:
            term = substituted(term, definition)
        return term

    def _show(self, goal: Goal) -> Proof:
        then, draft = goal.then, Draft(goal, self._show)
        if then.op == "and":
            for part in then.args:
                draft.have(part)
        if evident(draft.goal.given).knows(then):
            return draft.close("evident")
        if then.op not in RELATIONS:
            return scalars.prove(goal)
        attempts = [partial(on_parameters, goal)] if is_parameter(then) else []
        attempts += [partial(way, goal) for way in (self._squared, self._combination, self._both_ways, as_numbers)]
        return first(attempts, "none was found")

    def _both_ways(self, goal: Goal) -> Proof:
        left, right = goal.then.args
        if goal.then.op != "=" or left.sort in VECTOR:
            raise NoProof("that is no equation between numbers")
        draft = Draft(goal, self._show)
        draft.have(left <= right)
        draft.have(right <= left)
        return draft.close("evident")

    def _squared(self, goal: Goal) -> Proof:
        """For a gap p‖b‖ − q‖a‖, compare the squares."""
        parents = (node for node in subterms(goal.then) if node.op != "pow")
        if goal.then.op not in ("<", "<=") or not any(part.op == "norm" for node in parents for part in node.args):
            raise NoProof("that compares no norms")
        problem = self._problem(goal)
        gram, solved, field, gap = problem.gram, problem.solved, problem.field, problem.target
        if len(gap) != 2 or not all(len(key) == 1 and gram.atoms[key[0]].op == "norm" for key in gap):
            raise NoProof("that compares no two norms")
        ((a,), q), ((b,), p) = sorted(gap.items(), key=lambda item: field.may_be_nonnegative(item[1]))
        lemma = goal.then.with_args([field.term(-q) * gram.atoms[a], field.term(p) * gram.atoms[b]])
        draft = Draft(goal, self._combination)
        draft.have(lemma, by=lambda inner: Draft(inner, self._plainly).close("squared sides"))
        return draft.close("combination", solved, listed([(field.term(field.one), lemma)]), by=on_parameters)

    def _plainly(self, goal: Goal) -> Proof:
        return (Step("evident"),) if evident(goal.given).knows(goal.then) else self._combination(goal)

    def _combination(self, goal: Goal) -> Proof:
        problem = self._problem(goal)
        # An equation is an identity, or else it is two inequalities.
        sums = [[]] if problem.op == "=" else problem.sums(list(self._hinted(goal, problem.known)))
        return first(
            (partial(self._closed, goal, problem.solved, terms, problem.field) for terms in sums), "none was found"
        )

    def _hinted(self, goal: Goal, known: Candidates) -> Iterator[tuple[Term | None, Candidate]]:
        reader = Meaning(tuple(filter(is_parameter, goal.given)))

        def read(term: Term) -> Term:
            return reader.read(self._resolved(term))[0]

        for weight, relation, at in self.hints:
            sides = list(map(read, relation.args))
            mirrored = relation.op in (">", ">=")
            relation = Term(relation.op.replace(">", "<"), *(reversed(sides) if mirrored else sides))
            if term := known.matching(relation, list(map(read, at))):
                yield None if weight is None else read(weight), term

    def _closed(self, goal: Goal, solved: Term, terms: Weighted, field: Coefficients) -> Proof:
        terms = [(weight, part) for weight, term in terms if weight and term.form for part in term.parts or [term]]
        if not all(term.op == "=" or field.may_be_nonnegative(weight) for weight, term in terms):
            raise NoProof("a multiplier is negative")
        steps = tuple(step for _, term in terms for step in term.steps)
        rows = [(field.term(weight), term.relation, term.reason) for weight, term in terms]
        informed = goal.assuming(*(term.relation for _, term in terms if term.steps))
        cited = (term.relation if term.cited is None else term.cited for _, term in terms)
        rule = "semidefinite combination" if len(rows) > MOST_ROWS else "combination"
        last = Step(rule, (solved, listed(zip((row[0] for row in rows), cited, strict=True))))
        sides = [step for side in apply(informed, last) for step in on_parameters(side)]
        self.sums.append(Sum(goal.then, rows))
        return (*steps, last, *sides)
