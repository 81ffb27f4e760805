"""Goals for the oracle: inequalities, and whatever algebra leaves."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import lru_cache, partial

import z3

from verify.kernel.algebra import Algebra
from verify.kernel.evident import evident
from verify.kernel.goals import Goal, Proof, Step
from verify.kernel.refusal import Rejected
from verify.kernel.sorts.signature import REAL
from verify.kernel.terms import (
    FALSE,
    HALF,
    ONE,
    ZERO,
    Term,
    conjuncts,
    equal,
    every,
    number,
    product,
    replaced,
    subterms,
    total,
    variable,
)
from verify.provers.draft import Draft, NoProof
from verify.provers.real import lemmas
from verify.provers.real.asking import Asking
from verify.provers.real.lemmas import BINDERS
from verify.provers.real.samples import is_false
from verify.provers.real.search import BUDGETS, solve


class ModelFound(NoProof):
    """z3 has a model of the query. It may be no counterexample, since z3 knows only some facts."""

    def __init__(self, model: z3.ModelRef) -> None:
        super().__init__("z3 found no proof, and its candidate is no counterexample")
        self.model = model


def by_algebra(goal: Goal) -> Proof:
    return Draft(goal, by_algebra).close("algebra")


def _names(term: Term) -> set[object]:
    unknowns = (part.labels[0] for part in subterms(term) if part.op == "unknown") if "unknown" in term.ops else ()
    return {*term.free, *unknowns}


def bearing_on(then: Term, given: Sequence[Term]) -> tuple[Term, ...]:
    """The hypotheses that share a variable with the conclusion, directly or through others."""
    names, of = _names(then), {part: _names(part) for part in given}
    while more := set().union(*(own for own in of.values() if own & names)) - names:
        names |= more
    return tuple(part for part in given if of[part] & names or not of[part] or not names)


@lru_cache(maxsize=4096)
def _side_condition(goal: Goal) -> Proof | None:
    """First from the hypotheses that bring in nothing new."""
    if (proof := _by_normal_form(goal)) is not None:
        return proof
    plain = [part for part in goal.given if part.ops.isdisjoint(BINDERS) and "unknown" not in part.ops]
    if "unknown" not in goal.then.ops and is_false(Goal(bearing_on(goal.then, plain), goal.then)):
        return None
    known = {part for part in subterms(goal.then) if part.op not in ("add", "mul", "number")}
    plain = [p for p in plain if not lemmas.is_transcendental(p) or set(lemmas.closed_subterms(p)) & known - p.free]
    for given in dict.fromkeys([bearing_on(goal.then, plain), bearing_on(goal.then, goal.given)]):
        try:
            return Step("keep", given), *_by_oracle(Draft(Goal(given, goal.then), side_condition), [], BUDGETS[:1])
        except NoProof:
            continue
    return None


def side_condition(goal: Goal) -> Proof:
    """A quick try, for the many small conditions that larger proofs ask about."""
    draft = Draft(goal, side_condition)
    if FALSE in goal.given or evident(goal.given).knows(goal.then):
        return draft.close("evident")
    if goal.then.op == "forall":
        return draft.close("generalise")
    if (proof := _side_condition(goal)) is None:
        raise NoProof("a side condition was not proved")
    return proof


def _by_oracle(draft: Draft, known: list[lemmas.Lemma], budgets: Sequence[int]) -> Proof:
    goal = draft.goal
    stated = bearing_on(goal.then, goal.given)
    facts = list(lemmas.facts(*stated, goal.then))
    if known:  # the terms that they bring in come later, and have only their signs at first
        own = {lemma.steps for lemma in facts}
        more = lemmas.facts(*stated, goal.then, *(formula for lemma in known for formula in lemma.formulas))
        facts += [
            *known,
            *(lemma._replace(tier=1 + 2 * lemma.tier + (lemma.tier > 0)) for lemma in more if lemma.steps not in own),
        ]
    knows, tiers = evident(goal.given).knows, sorted({0, *(lemma.tier for lemma in facts)})

    def at(tier: int) -> Goal:
        added = (formula for lemma in facts if lemma.tier <= tiers[tier] for formula in lemma.formulas)
        return Goal(tuple(dict.fromkeys([*stated, *(part for part in added if _tells_z3(part, knows))])), goal.then)

    found = solve(at, len(tiers), budgets)
    if found.proof is None:
        raise NoProof("z3 answered unknown") if found.model is None else ModelFound(found.model)
    used = set(found.uses).difference(goal.given)
    needed = (lemma for lemma in facts if not used.isdisjoint(lemma.formulas))
    return *draft.steps, *(step for lemma in needed for step in lemma.steps), *found.proof


def _tells_z3(fact: Term, knows: Callable[[Term], bool]) -> bool:
    """What is evident for a reason that z3 has too would only slow it down."""
    return lemmas.is_transcendental(fact) or not knows(fact)


def _merge(draft: Draft) -> None:
    """Give equal roots, inverses and function values one spelling."""
    while equations := lemmas.repeated(draft.goal, Algebra(evident(draft.goal.given).knows)):
        before = draft.goal
        for equation in equations:
            draft.have(equation, by=by_algebra)
        draft.step("rewrite", *equations)
        if set(before.terms) <= set(draft.goal.terms):
            return


def abstractly(draft: Draft, given: Sequence[Term], then: Term, opaque: Sequence[Term]) -> None:
    """Add what follows from some hypotheses whatever the ``opaque`` terms are, so that z3 need not look into them."""
    parts = dict.fromkeys(part for part in opaque if part.args)
    names = {part: variable(f"ξ_{k}", part.sort, "opaque") for k, part in enumerate(parts)}
    *hypotheses, conclusion = (replaced(part, names) for part in (*given, then))
    pairs = (Term("list", name, part) for part, name in names.items())
    draft.step("instance", Term("list", *hypotheses), conclusion, *pairs, by=side_condition)


def loosen(draft: Draft) -> None:
    """max(a, b) ≤ c says that a ≤ c and that b ≤ c, of which a proof may need only one."""
    for hypothesis in draft.goal.given:
        if hypothesis.op in ("<", "<=") and len(pairs := _pairs(*hypothesis.args)) > 1:
            sides = [side for pair in pairs for side in pair]
            abstractly(draft, [hypothesis], every(*map(hypothesis.with_args, pairs)), sides)
            draft.step("keep", *(part for part in draft.goal.given if part is not hypothesis))


def _pairs(low: Term, high: Term) -> list[tuple[Term, Term]]:
    if low.op == "cases" and low.args[0].op == "<=" and low.args[0].args == low.args[:0:-1]:
        return [pair for part in low.args[1:] for pair in _pairs(part, high)]
    if high.op == "cases" and high.args[0].op == "<=" and high.args[0].args == high.args[1:]:
        return [pair for part in high.args[1:] for pair in _pairs(low, part)]
    return [(low, high)]


def _by_normal_form(goal: Goal) -> Proof | None:
    """The sign of a difference is evident once it is multiplied out, or factored."""
    if goal.then.op not in ("<", "<=", "!=") or not all(side.sort in REAL for side in goal.then.args):
        return None
    known, gap = evident(goal.given), goal.then.args[0] - goal.then.args[1]
    with suppress(Rejected):
        algebra = Algebra(known.knows)
        content, factors = algebra.factors(algebra(gap)) if algebra(gap) else (0, [])
        normal = product([number(content), *(algebra.term(factor) ** k for factor, k in factors)])
        if known.knows(goal.then.with_args([normal, ZERO])):
            return by_signs_of(Draft(goal, by_algebra), normal)
    return None


def by_signs_of(draft: Draft, normal: Term) -> Proof:
    """The left side less the right is this product, whose sign is evident."""
    gap = draft.goal.then.args[0] - draft.goal.then.args[1]
    draft.have(equal(gap, normal), by=by_algebra)
    draft.have(draft.goal.then.with_args([gap, ZERO]), by=lambda inner: _rewritten(inner, equal(gap, normal)))
    return draft.close("evident")


def _rewritten(goal: Goal, equation: Term) -> Proof:
    draft = Draft(goal, by_algebra)
    draft.step("rewrite", equation)
    return draft.close("evident")


def _by_squaring(goal: Goal, budgets: Sequence[int]) -> Proof:
    """a < b − √u follows from 0 ≤ u < (b − a)² and a < b."""
    low, high = goal.then.args if goal.then.op in ("<", "<=") else (ZERO, ZERO)
    for part in high.args if high.op == "add" else ():
        if part.op == "mul" and part.args[0] is -ONE and [root.args[1:] for root in part.args[1:]] == [(HALF,)]:
            others, u = [other for other in high.args if other is not part], part.args[1].args[0]
            rest = total(others) - low
            needs = [u >= 0, rest > 0, goal.then.with_args([u, rest**2])]
            draft = Draft(goal, partial(arithmetic, budgets=budgets))
            for need in needs:
                draft.have(need)
            abstractly(draft, needs, goal.then, [u, low, *others])
            return draft.close("evident")
    raise NoProof("there is no root to square")


def arithmetic(goal: Goal, budgets: Sequence[int] = BUDGETS) -> Proof:
    if (proof := _by_normal_form(goal)) is not None:
        return proof
    if not lemmas.is_transcendental(goal.then):
        with suppress(NoProof):
            return _by_squaring(goal, budgets[:1])
    draft = Draft(goal, side_condition)
    _merge(draft)
    loosen(draft)
    known = []
    if lemmas.is_transcendental(*draft.goal.terms):
        known = lemmas.laws(draft.goal, Algebra(Asking(draft, side_condition).knows))
    if all(part in draft.goal.given for part in conjuncts(draft.goal.then)):
        return draft.close("evident")
    return _by_oracle(draft, known, budgets)
