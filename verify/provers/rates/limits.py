"""That a nonnegative term vanishes along a run, because a potential falls by a multiple of it in each step."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice
from typing import NamedTuple

from verify.kernel.algebra import Algebra
from verify.kernel.checker import apply
from verify.kernel.evident import evident
from verify.kernel.goals import Goal, Proof, Step
from verify.kernel.meaning import Meaning
from verify.kernel.terms import (
    ONE,
    ZERO,
    Term,
    bind,
    body_at,
    conjuncts,
    every,
    fresh,
    negated,
    product,
    substituted,
    total,
    variable,
)
from verify.provers.draft import Draft, NoProof
from verify.provers.gram.prover import Hint
from verify.provers.induction import showing
from verify.provers.rates.ansatz import State
from verify.provers.rates.coefficients import SignConstraint
from verify.provers.rates.induction import Induction, ProofPlan
from verify.provers.rates.lemmas import on_numbers, summed, use
from verify.provers.rates.potentials import combinations, condition, families


class Descent(NamedTuple):
    """V(k + 1) + weight·term ≤ V(k), at each k where the conditions ``once`` hold."""

    V: Term
    weight: Term = ONE
    once: Sequence[Term] = ()
    hints: tuple[Hint, ...] = ()


class Telescope:
    """For a classical goal which says that a term is nonnegative, and then how it vanishes."""

    def __init__(self, run: Induction, term: Term) -> None:
        self.run, self.k, self.term = run, run.k, term

    def outlines(self, stated: Descent | None) -> Iterator[ProofPlan]:
        for descent in self._guesses() if stated is None else [self._classical(stated)]:
            shown = [("the potential" + " that was found" * (stated is None), descent.V)]
            shown += [("falls in each step by", descent.weight * self.term)]
            yield ProofPlan(partial(self._prove, descent), ", by telescoping", shown, descent.V)

    def _classical(self, stated: Descent) -> Descent:
        reader = Meaning(self.run.goal.given)
        once = [last for part in stated.once for last in conjuncts(reader.true(part))[-1:]]
        return Descent(reader.read(stated.V)[0], reader.read(stated.weight)[0], once, stated.hints)

    def _prove(self, descent: Descent) -> Proof:
        run, draft = self.run, Draft(self.run.goal, on_numbers)
        *signs, last = conjuncts(run.goal.then)
        for sign in (sign for sign in signs if sign.op == "forall"):
            with showing("the term is nonnegative"):
                draft.have(sign, by=partial(run.always, run.lemmas))
        if last.op != "not":
            if self.k in descent.weight.free:
                raise NoProof("it was not shown that it vanishes: a weight that changes gives only a limit inferior")
            draft.step("telescoping", self.k, descent.V / descent.weight, self.term, run.first, by=self._late(descent))
        else:
            draft.have(last, by=partial(self._limit_inferior, descent))
        return draft.close("evident")

    def _series(self, weight: Term) -> tuple[Term, Term]:
        """That a series diverges, and its terms: one that is given, if the weight is a fixed multiple of those."""
        k, given = self.k, self.run.goal.given
        algebra, n = Algebra(evident(given).knows), fresh("integer", k, *self.run.goal.terms)
        for tends in (part for part in given if part.op == "tends" and part.args[1].op == "sum"):
            terms = body_at(body_at(tends, n), k)
            if algebra(terms) and k not in algebra.term(algebra(weight) / algebra(terms)).free:
                return tends, terms
        return bind("tends", n, bind("sum", k, weight, self.run.first, n), labels=("+",)), weight

    def _limit_inferior(self, descent: Descent, goal: Goal) -> Proof:
        """If the term stayed above some ε, the weights would have a finite sum."""
        k, above = self.k, negated(goal.then)
        floor, (tends, terms) = body_at(above, k), self._series(descent.weight)
        algebra = Algebra(evident(goal.given).knows)
        unit = algebra.term(algebra(descent.weight) / algebra(terms)) * floor.args[0]
        stays, _ = apply(goal, cases := Step("cases", (above,)))
        draft = Draft(stays, on_numbers)
        with showing("the weights have an infinite sum"):
            draft.have(tends)
        late = self._late(descent, floor, unit)
        draft.step("telescoping", k, descent.V / unit, terms, tends.args[1].args[2], by=late)
        draft.step("keep", tends, negated(tends))
        draft.step("simplify", tends)
        return cases, *draft.close("evident"), Step("evident")

    def _late(self, descent: Descent, floor: Term | None = None, unit: Term | None = None) -> partial[Proof]:
        return partial(self._eventually, descent, floor, descent.weight if unit is None else unit)

    def _eventually(self, descent: Descent, floor: Term | None, unit: Term, goal: Goal) -> Proof:
        """The premise of telescoping, for the potential divided by the ``unit``."""
        k, run, draft = self.k, self.run, Draft(goal, on_numbers)
        conditions = []
        for wanted in descent.once:
            with showing("the conditions hold from some step on"):
                conditions.append(self._reached(draft, wanted))
        conditions += [run.first <= k, *([] if floor is None else [floor])]
        *known, at_last = apply(
            draft.goal, rule := Step("eventually", tuple(bind("eventually", k, c) for c in conditions))
        )
        (t,) = at_last.then.free - goal.then.free
        general = run.since(run.first, body_at(goal.then, k)).assuming(*conditions)
        inner = Draft(at_last, on_numbers)
        use(inner, general, {k: t}, partial(self._falls, descent, floor, unit))
        return *draft.steps, rule, *(step for one in known for step in on_numbers(one)), *inner.close("evident")

    def _reached(self, draft: Draft, wanted: Term) -> Term:
        """A condition that holds at last, and that gives the wanted one."""
        k = self.k
        if wanted.op in ("<", "<=") and k not in wanted.args[0].free:
            tends = bind("tends", k, wanted.args[1], labels=("+",))
            if tends in draft.goal.given:
                draft.step("past any bound", tends, wanted.args[0])
                return wanted.args[0] < wanted.args[1]
        draft.have(bind("eventually", k, wanted), by=on_numbers)
        return wanted

    def _falls(self, descent: Descent, floor: Term | None, unit: Term, goal: Goal) -> Proof:
        V, lemmas, draft = descent.V, self.run.lemmas, Draft(goal, on_numbers)
        falls = self.run.at(V, self.k + 1) + product([descent.weight, self.term]) <= V
        kept = tuple(part for part in goal.given if part is not floor)

        def lemma(inner: Goal, hints: tuple[Hint, ...] = ()) -> Proof:
            return Step("keep", kept), *lemmas(Goal(kept, inner.then), hints)

        *signs, step = conjuncts(goal.then)
        with showing("one step lowers it by the weight times the term"):
            draft.have(falls, by=partial(lemma, hints=descent.hints))
        with showing("it is nonnegative, and the weight is positive"):
            draft.have(V >= 0, by=lemma)
            draft.have(unit > 0, by=lemma)
            draft.have(signs[0], by=summed((unit**-1, V >= 0)))
            draft.have(signs[-1], by=lemma)
            draft.have(descent.weight > 0, by=lemma)
            more = [] if floor is None else [(descent.weight / unit, floor)]
            draft.have(step, by=summed((unit**-1, falls), *more))
        return draft.close("evident")

    def _guesses(self) -> Iterator[Descent]:
        """First a multiple of each squared distance or of each gap, and then any quadratic potential."""
        run, k = self.run, self.k
        state, goal = State(run.goal, k, self.term), run.since(run.first, self.term >= 0)
        squares = [Term("norm", distance) ** 2 for distance in state.distances()]
        for pieces in filter(None, (squares, [gap.term for gap in state.gaps()])):
            unknowns = [variable(f"·c{j}", "real", "real") for j in range(len(pieces))]
            V = total(c * piece for c, piece in zip(unknowns, pieces, strict=True))
            problem, abstract = run.lemmas.problem(goal.showing(run.at(V, k + 1) + self.term <= V))
            for values in islice(problem.coefficients(unknowns), 2):
                yield Descent(
                    substituted(substituted(V, values), {name: part for part, name in abstract.names.items()})
                )

        def conditions(terms: list[Term]) -> Iterator[SignConstraint]:
            yield condition(run.lemmas, goal, [-weight * self.term, *(V - run.at(V, k + 1) for V in terms)], run.first)
            yield condition(run.lemmas, goal, [ZERO, *terms], run.first)

        # A fixed share of the term's unit serves as a weight only if the parameters do no more than set the units.
        weight, numbers = state.unit(self.term) / 100, {name for name in every(*goal.given).free if name.sort == "real"}
        for family in families(state, run.constants, ONE, 0, 0) if len(numbers) <= 1 else ():
            yield from (Descent(V, weight) for V in combinations(state, family, conditions))
