"""What a few steps of a run show. They are put in at the indices that matter, and the Gram prover does the rest."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cache, partial
from typing import NamedTuple

from verify.kernel.evident import evident
from verify.kernel.goals import Goal, Proof, Step
from verify.kernel.gram import Gram, is_parameter
from verify.kernel.refusal import Rejected
from verify.kernel.terms import (
    ONE,
    Term,
    body_at,
    conjuncts,
    equal,
    every,
    negated,
    number,
    rebuilt,
    replaced,
    some,
    variable,
)
from verify.language import printing
from verify.provers import scalars
from verify.provers.calculus import folds
from verify.provers.draft import Draft, NoProof, Prover, first
from verify.provers.gram.premises import Sample, applications
from verify.provers.gram.problem import MOST_POINTS, GramProblem, listed
from verify.provers.gram.prover import GramProver, Hint, Sum
from verify.provers.rates.members import Update, bearing, is_member, joined, places, spelt, split
from verify.provers.real.arithmetic import by_algebra, side_condition
from verify.provers.real.lemmas import closed_subterms

_FOLDS = ("sum", "product")


def is_step(formula: Term) -> bool:
    return formula.op == "forall" and formula.args[0].sort == "integer"


def is_growth(term: Term) -> bool:
    """Whether it is a power such as qᵏ."""
    return term.op == "pow" and term.args[1].sort == "integer" and bool(term.args[1].free)


def _is_lasting(formula: Term) -> bool:
    """Whether it speaks of the whole run."""
    return is_step(formula) or not formula.ops.isdisjoint(("tends", "converges", "eventually", "ultimate"))


def on_numbers(goal: Goal, prover: Prover = scalars.prove) -> Proof:
    if evident(goal.given).knows(goal.then):
        return (Step("evident"),)
    draft = Draft(goal, prover)
    draft.step("keep", *(part for part in goal.given if is_parameter(part) and not _is_lasting(part)))
    return draft.finish()


def holds(goal: Goal, prover: Prover = scalars.quickly) -> bool:
    with suppress(NoProof, Rejected):
        return bool(on_numbers(goal, prover))
    return False


def detach(draft: Draft, implication: Term) -> None:
    """From a hypothesis "not the guard, or the rest", and a proof of the guard, add the rest."""
    guard, rest = negated(implication.args[0]), some(*implication.args[1:])
    draft.have(guard, by=on_numbers)
    draft.have(rest, by=lambda _: (Step("keep", (implication, guard)), Step("simplify", (guard,)), Step("evident")))


def use(draft: Draft, general: Goal, values: Mapping[Term, Term], by: Prover) -> None:
    """Add an instance of a lemma. Its hypotheses are the draft's, or conditions on numbers."""

    def prove(goal: Goal) -> Proof:
        if goal == general:
            return by(goal)
        needs = Draft(goal, on_numbers)
        for part in conjuncts(goal.then):
            needs.have(part)
        return needs.close("evident")

    draft.step("instance", Term("list", *general.given), general.then, *listed(values.items()).args, by=prove)


def summed(*weighted: tuple[Term, Term]) -> Prover:
    """Proves a relation that is just this combination of hypotheses."""
    return lambda goal: Draft(goal, on_numbers).close("combination", listed([]), listed(weighted))


def replace(draft: Draft, old: Term, new: Term, by: Prover = by_algebra) -> None:
    if old is not new:
        draft.have(equal(old, new), by=by)
        draft.step("rewrite", equal(old, new))


def _by_last_terms(goal: Goal) -> Proof:
    """A sum of nonnegative terms is positive if its last term is."""
    draft = Draft(goal, on_numbers)
    for fold in (part for part in closed_subterms(goal.then) if part.op in _FOLDS):
        draft.step("last term", fold)
        detach(draft, draft.goal.given[-1])
    if not draft.steps:
        raise NoProof("there is no sum")
    return draft.finish()


def changed(hints: Iterable[Hint], change: Callable[[Term], Term]) -> tuple[Hint, ...]:
    return tuple(Hint(None if c is None else change(c), change(fact), tuple(map(change, at))) for c, fact, at in hints)


def _near(goal: Goal) -> list[Term]:
    return [part for part in goal.terms if part is goal.then or not _is_lasting(part)]


def _align_folds(draft: Draft) -> None:
    """Take terms off the sums until those of one kind have one length, and one spelling."""

    def present() -> list[Term]:
        return [part for part in closed_subterms(*_near(draft.goal)) if part.op in _FOLDS]

    while folds.peel(draft, present()):
        pass
    for fold in present():
        replace(draft, fold, fold.with_args([*fold.args[:3], joined(*split(fold.args[3]))]))


def _align_numbers(draft: Draft) -> None:
    """Give each member of a sequence of numbers one spelling, and write the powers of one base with the least."""
    for member in closed_subterms(*_near(draft.goal)):
        replace(draft, member, spelt(member))
    least: dict[tuple[Term, Term], Term] = {}
    for power in sorted(filter(is_growth, closed_subterms(*_near(draft.goal))), key=lambda p: split(p.args[1])[1]):
        base, (moving, offset) = power.args[0], split(power.args[1])
        unit = least.setdefault((base, moving), power)
        if unit is not power:
            replace(draft, power, unit * base ** (offset - split(unit.args[1])[1]), by=on_numbers)


class Abstract(NamedTuple):
    """A goal about vectors, with the ``names`` as variables for the numbers that a search cannot evaluate."""

    goal: Goal
    names: dict[Term, Term]

    def of(self, term: Term) -> Term:
        return replaced(rebuilt(term, spelt), self.names)


def _abstract(draft: Draft) -> Abstract:
    names = {}
    for part in closed_subterms(*draft.goal.terms):
        if is_parameter(part) and (part.op in ("unknown", *_FOLDS) or is_growth(part)):
            signs = {"positive": part > 0, "nonnegative": part >= 0, "real": every()}
            prover = side_condition if part.op == "unknown" else scalars.quickly
            sign = next(sign for sign, fact in signs.items() if holds(draft.goal.showing(fact), prover))
            draft.have(signs[sign], by=partial(on_numbers, prover=prover))
            names[part] = variable(printing.text(part), "real", sign)
    *given, then = (replaced(part, names) for part in draft.goal.terms)
    return Abstract(Goal(tuple(given), then), names)


class Lemmas:
    """Proves goals about the run near some indices.

    ``sampler`` gives values of a goal's parameters, ``names`` label the laws, and ``sums`` collects the certificates.
    """

    def __init__(self, k: Term, sampler: Callable[[Goal], Sequence[Sample]], names: Sequence[str]) -> None:
        self.k, self.sampler, self.names = k, sampler, names
        self.sums: dict[Term, list[Sum]] = {}
        self._relation = cache(self._prove_relation)

    @property
    def certificates(self) -> list[Sum]:
        return [found for sums in self.sums.values() for found in sums]

    def __call__(self, goal: Goal, hints: tuple[Hint, ...] = ()) -> Proof:
        draft = Draft(goal, partial(self._relation, hints=hints))
        for part in conjuncts(goal.then):
            plain = is_parameter(part) and not places(part)
            ways = [on_numbers] * (plain or part.op == "forall") + [_by_last_terms] * plain + [draft.prover]
            first((partial(draft.have, part, way) for way in ways), "no certificate was found")
        return draft.close("evident")

    def _prove_relation(self, goal: Goal, hints: tuple[Hint, ...]) -> Proof:
        draft = self._prepared(goal, *(hint.relation for hint in hints))
        if all(map(is_parameter, draft.goal.terms)) or evident(draft.goal.given).knows(draft.goal.then):
            return draft.finish(on_numbers)
        abstract = _abstract(draft)
        read = changed(hints, abstract.of)
        prover = GramProver(self._samples(abstract.goal), read, self.names)

        def prove(lemma: Goal) -> Proof:
            parted = [] if hints else [partial(self._by_slope, lemma, prover, shift) for shift in (1, 0, -1)]
            return first([*parted, partial(prover, lemma)], "no certificate was found")

        if abstract.names:
            use(draft, abstract.goal, {name: part for part, name in abstract.names.items()}, prove)
        proof = draft.close("evident") if abstract.names else draft.finish(prove)
        self.sums[goal.then] = prover.sums
        return proof

    def _by_slope(self, goal: Goal, prover: GramProver, shift: int) -> Proof:
        """Where no step changes with k, a gap a + (k + shift)·b is nonnegative if a and b are."""
        k, gram = self.k, Gram(goal.given)

        def at(term: Term, value: int) -> Term:
            indexed = (part for part in closed_subterms(term) if is_member(part) or part.op in _FOLDS)
            return replaced(term, {part: part for part in indexed} | {k: number(value)})

        if goal.then.op != "<=" or any(at(part, 0) is not part for part in goal.given if not is_parameter(part)):
            raise NoProof("the steps change with k")
        gap = goal.then.args[1] - goal.then.args[0]
        slope = at(gap, 3) - at(gap, 2)
        level = at(gap, 2) - (2 + shift) * slope
        if not gram(slope) or gram(gap - level - (k + shift) * slope) or not holds(goal.showing(k + shift >= 0)):
            raise NoProof("the gap is not linear in k")
        draft, earlier = Draft(goal, prover), len(prover.sums)
        try:
            draft.have(level >= 0)
            draft.have(slope >= 0)
        except NoProof:
            del prover.sums[earlier:]
            raise
        return draft.finish(summed((ONE, level >= 0), (k + shift, slope >= 0)))

    def _samples(self, goal: Goal) -> Sequence[Sample]:
        if not (samples := self.sampler(goal)):
            raise NoProof("no values of the parameters were found")
        return samples

    def problem(
        self, goal: Goal, chosen: Callable[[Sequence[Sample]], Sequence[Sample]] = list
    ) -> tuple[GramProblem, Abstract]:
        """For a search. The conclusion keeps its shape, and the samples are ``chosen`` from those that were drawn."""
        abstract = _abstract(self._prepared(goal))
        return GramProver(chosen(self._samples(abstract.goal)), (), self.names).problem(abstract.goal), abstract

    def _prepared(self, goal: Goal, *hinted: Term) -> Draft:
        draft, trivial = Draft(goal, on_numbers), evident(()).knows
        _align_folds(draft)
        self._specialise(draft, hinted)
        _align_numbers(draft)
        draft.step("keep", *(part for part in draft.goal.given if not _is_lasting(part) and not trivial(part)))
        return draft

    def _specialise(self, draft: Draft, hinted: Sequence[Term]) -> None:
        """Only the run's first steps reach back before the members that the goal names, and one projected step,
        which shows that its member is in the set.
        """
        k, goal = self.k, draft.goal
        sources = {}
        for step in filter(is_step, goal.given):
            if (body := body_at(step, k)).op == "or":
                sources[Update(k, some(*body.args[1:]))] = step
        wanted = places(*hinted, *_near(goal))

        def admits(update: Update, base: Term, shift: int) -> bool:
            offsets = [place.offset for place in wanted if place.base is base] or [0]
            projects = any(node.labels[1] == "projection" for node in applications(update.formula))
            lowest = min(offsets) - (projects if base.free else MOST_POINTS)
            if not all(lowest <= place.offset + shift <= max(offsets) + 1 for place in update.places):
                return False
            return holds(goal.showing(negated(body_at(sources[update], joined(base, shift)).args[0])), side_condition)

        indices = dict.fromkeys([*([(k, 0)] if k in goal.then.free else []), *(place[1:] for place in wanted)])
        plain = [(update, *index) for update in sources if not update.places for index in indices]
        for update, base, shift in [*(one for one in plain if admits(*one)), *bearing(list(sources), wanted, admits)]:
            draft.step("specialise", sources[update], joined(base, shift))
            implication = body_at(sources[update], joined(base, shift))
            detach(draft, implication)
            draft.step("keep", *(part for part in draft.goal.given if part is not implication))
