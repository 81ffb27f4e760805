"""A relation for every k, from an invariant that induction carries along the run."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from verify.kernel.checker import apply
from verify.kernel.goals import Goal, Proof, Step
from verify.kernel.meaning import Meaning
from verify.kernel.refusal import Rejected
from verify.kernel.terms import (
    ONE,
    TRUE,
    Term,
    body_at,
    conjuncts,
    every,
    for_all,
    implies,
    number,
    product,
    substituted,
    subterms,
)
from verify.provers.draft import Draft, NoProof, Prover
from verify.provers.gram.prover import Hint
from verify.provers.induction import showing
from verify.provers.rates.lemmas import Lemmas, detach, holds, is_growth, on_numbers, replace, summed, use
from verify.provers.rates.members import joined, places, split
from verify.provers.real.lemmas import closed_subterms


class Timing(NamedTuple):
    """An invariant holds from ``origin`` on, and gives the conclusion at the index that is ``lag`` steps later."""

    origin: Term
    lag: int = 0


class Invariant(NamedTuple):
    """A ``relation`` for all k. Its step may be a lemma ``falls``, plus ``factor`` times itself."""

    relation: Term
    timing: Timing
    falls: Term | None = None
    factor: Term = ONE
    rate: Term | None = None  # its multiplier in the proof of the conclusion, if that is known


class ProofPlan(NamedTuple):
    """One way to ``prove`` a goal. ``shown`` labels what a reader needs, and a failure names the ``potential``."""

    prove: Callable[[], Proof]
    how: str = ""
    shown: Sequence[tuple[str, Term]] = ()
    potential: Term | None = None


class GeometricFactor(NamedTuple):
    """The product of the powers such as qᵏ in a term, and the factor by which a step changes it."""

    powers: list[Term]
    factor: Term

    @classmethod
    def of(cls, term: Term, k: Term) -> "GeometricFactor":
        powers = [
            part for part in closed_subterms(term) if is_growth(part) and k in part.args[1].free - part.args[0].free
        ]
        exponents = (power.args[1] for power in powers)
        slopes = [split(substituted(exponent, {k: k + 1}) - exponent)[1] for exponent in exponents]
        return cls(powers, product(power.args[0] ** slope for power, slope in zip(powers, slopes, strict=True)))


STEADY = GeometricFactor([], ONE)


class Induction:
    """For a classical goal about every k from ``start`` on, whose steps hold from ``first`` on.

    ``constants`` are those of its classes.
    """

    def __init__(self, goal: Goal, lemmas: Lemmas, first: Term, start: Term, constants: Sequence[Term]) -> None:
        self.goal, self.lemmas, self.k, self.constants = goal, lemmas, lemmas.k, constants
        self.first, self.start = first, start

    def at(self, term: Term, index: Term) -> Term:
        return substituted(term, {self.k: index})

    def since(self, origin: Term, then: Term, goal: Goal | None = None) -> Goal:
        """The goal's hypotheses, for any k from the origin on."""
        return Goal((*(part for part in (goal or self.goal).given if self.k not in part.free), origin <= self.k), then)

    def timings(self, *terms: Term) -> list[Timing]:
        """From the run's first index, if these terms mean something there; from the start; and from the index after it.

        Last, a potential may bound what the step from it gives.
        """
        early = self.since(self.first, TRUE)
        sides = [side for term in terms for side in (term.args if term.sort == "truth" else [term])]
        needs = every(*(Meaning(early.given).read(side)[1] for side in sides))
        known = all(place.offset >= 0 for place in places(*terms)) and holds(early.showing(needs))
        origins = dict.fromkeys([*[self.first] * known, self.start, *[self._second] * (not self.start.free)])
        return [*map(Timing, origins), *[Timing(self.first, 1)] * (known and not self.start.free)]

    @property
    def _second(self) -> Term:
        return number(split(self.start)[1] + 1)

    def served(self, timing: Timing) -> Term:
        """From where an invariant is to give the conclusion."""
        return self._second if timing in (Timing(self._second), Timing(self.start, 1)) else self.start

    def potential(self, V: Term, timing: Timing, growth: GeometricFactor = STEADY) -> Invariant:
        """V never rises, or it shrinks as fast as some powers do."""
        size, origin = product(growth.powers), timing.origin
        relation = product([self.at(size, origin), V]) <= product([size, self.at(V, origin)])
        scale = self.at(size, origin)
        falls = product([scale, self.at(V, self.k + 1)]) <= product([scale, growth.factor, V])
        return Invariant(relation, timing, falls, growth.factor)

    def itself(self, relation: Term) -> Invariant:
        """A bound as its own invariant."""
        low, high = relation.args
        if relation.op == "<=" and (growth := GeometricFactor.of(high, self.k)).powers:
            falls = self.at(low - high, self.k + 1) <= growth.factor * (low - high)
            return Invariant(relation, Timing(self.start), falls, growth.factor)
        return Invariant(relation, Timing(self.start))

    def serving(self, term: Term, timing: Timing) -> Term:
        """The index at which an invariant gives the conclusion. It is later if the conclusion's sums are longer."""
        ends = [
            max((split(part.args[3])[1] for part in subterms(whole) if part.op == "sum"), default=None)
            for whole in (self.goal.then, term)
        ]
        lead = 0 if ends[0] is None or ends[1] is None else max(0, ends[0] - ends[1])
        return joined(self.k, lead - timing.lag)

    def prove(self, invariants: Sequence[Invariant], hints: tuple[Hint, ...]) -> Proof:
        """Each invariant may use those before it, at any index. The last gives the conclusion."""
        if not invariants:
            return self.lemmas(self.goal, hints)
        if self.served(invariants[-1].timing) is self.start:
            return self._carried(invariants, hints, self.goal)
        later, early = apply(self.goal, cases := Step("cases", (self._second <= self.k,)))
        steps, draft = self._carried(invariants, hints, later), Draft(early, on_numbers)
        draft.step("whole number", self.k - self.start)
        replace(draft, self.k, self.start, by=on_numbers)
        with showing("the conclusion holds at the start"):
            return cases, *steps, *draft.finish(self.lemmas)

    def _carried(self, invariants: Sequence[Invariant], hints: tuple[Hint, ...], goal: Goal) -> Proof:
        draft, k = Draft(goal, on_numbers), self.k
        *others, last = invariants
        for invariant in others:
            draft.have(
                for_all(k, implies(invariant.timing.origin <= k, invariant.relation)),
                partial(self.always, partial(self._induction, invariant, ())),
            )
        index = self.serving(last.relation, last.timing)
        general = self.since(last.timing.origin, last.relation, draft.goal)
        use(draft, general, {k: index}, partial(self._induction, last, hints))
        if last.rate is not None:
            with suppress(NoProof, Rejected):
                carried, bound = self.at(last.relation, index), conjuncts(goal.then)[-1]
                link = (bound.args[1] - bound.args[0]) / last.rate + carried.args[0] - carried.args[1] >= 0
                draft.have(link, by=partial(self._without, carried, ()))
                draft.have(bound, by=summed((last.rate, link), (last.rate, carried)))
        with showing("this gives the conclusion"):
            return draft.finish(self.lemmas)

    def always(self, by: Prover, goal: Goal) -> Proof:
        """A conclusion about all indices from some origin, by a prover for the index k."""
        draft = Draft(goal, on_numbers)
        draft.step("generalise")
        guard, relation = draft.goal.then.args
        draft.step("suppose", relation)
        general = self.since(guard.args[1], body_at(goal.then, self.k).args[1], goal)
        use(draft, general, {self.k: guard.args[0]}, by)
        return draft.close("evident")

    def _without(self, hypothesis: Term, hints: tuple[Hint, ...], goal: Goal) -> Proof:
        kept = tuple(part for part in goal.given if part is not hypothesis)
        return Step("keep", kept), *self.lemmas(Goal(kept, goal.then), hints)

    def _induction(self, invariant: Invariant, hints: tuple[Hint, ...], goal: Goal) -> Proof:
        k, relation = self.k, invariant.relation
        above, base, step = apply(goal, rule := Step("induction", (k, invariant.timing.origin)))
        draft = Draft(step, on_numbers)
        detach(draft, step.given[-1])
        with showing("one step keeps it"):
            forward = goal.assuming(relation).showing(self.at(relation, k + 1))
            use(draft, forward, {k: k - 1}, partial(self._step, invariant, hints))
        replace(draft, k - 1 + 1, k)
        with showing("it holds at the start"):
            return rule, *on_numbers(above), *self.lemmas(base), *draft.close("evident")

    def _step(self, invariant: Invariant, hints: tuple[Hint, ...], goal: Goal) -> Proof:
        if invariant.falls is None:
            return self.lemmas(goal, hints)

        draft = Draft(goal, partial(self._without, invariant.relation, hints))
        draft.have(invariant.falls)
        return draft.finish(summed((ONE, invariant.falls), (invariant.factor, invariant.relation)))
