"""Proofs whose outline the author gives: an induction, and a function that rises along rays."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import partial

from verify.kernel.derivatives import derivative
from verify.kernel.goals import Goal, Proof
from verify.kernel.terms import (
    ONE,
    ZERO,
    Term,
    conjuncts,
    equal,
    every,
    fresh,
    implies,
    substituted,
    total,
    unequal,
)
from verify.provers.draft import NoProof, first
from verify.provers.induction import induction
from verify.provers.real.arithmetic import abstractly
from verify.provers.real.lemmas import BINDERS
from verify.provers.scalars import SECONDS, prove
from verify.provers.work import patience


@patience(SECONDS)
def by_induction(goal: Goal, n: Term, start: Term, stones: Sequence[Term]) -> Proof:
    try:
        return induction(goal, n, start, stones, prove)
    except NoProof:
        *needs, bound = conjuncts(goal.then)
        if bound.op != "<=" or "product" not in bound.args[0].ops:
            raise
    # A product that changes sign is bounded only through its modulus.
    low, high = bound.args
    draft = prove.draft(goal)
    draft.have(every(*needs, -high <= low, bound), by=partial(induction, n=n, start=start, stones=stones, prove=prove))
    return draft.finish()


def _rises(goal: Goal, slopes: Mapping[Term, Term]) -> Proof:
    """A sum of slopes is positive: term by term if each is so off its own coordinate's rest, and else whole."""
    draft = prove.draft(goal)
    with suppress(NoProof):
        for off, slope in slopes.items():
            draft.have(every(slope >= 0, implies(off, slope > 0)), by=draft.prover_for_sides)
    return draft.finish()


def by_rays(goal: Goal, at: Mapping[Term, Term]) -> Proof:
    """0 < V, where V vanishes ``at`` a point and rises along the ray from there, on which the hypotheses hold."""
    V, draft = goal.then.args[1], prove.draft(goal)
    s = fresh("real", *goal.terms)
    ray = {x: centre + s * (x - centre) for x, centre in at.items()}
    slopes = {unequal(x, centre): (x - centre) * derivative(V, x) for x, centre in at.items()}
    general = Goal(tuple(part for part in goal.given if part.ops.isdisjoint(BINDERS)), total(slopes.values()) > 0)
    draft.step("mean value", s, substituted(V, ray), ZERO, ONE)
    rise = draft.goal.given[-1]
    (top, bottom), slope = rise.args[0].args, rise.args[1]
    pairs = (Term("list", *pair) for pair in ray.items())
    draft.step(
        "instance",
        Term("list", *general.given),
        general.then,
        *pairs,
        by=lambda part: _rises(part, slopes) if part == general else prove(part),
    )
    positive = draft.goal.given[-1].args[1]
    lemmas = equal(top, V), equal(bottom.args[1], 0), equal(positive, s * slope)
    for lemma in lemmas:
        draft.have(lemma, by=draft.prover_for_sides)
    outline = [s > 0, rise, positive > 0, *lemmas]
    draft.have(s > 0)
    abstractly(draft, outline, goal.then, [top, bottom.args[1], slope, V, positive])
    return draft.close("evident")


def lyapunov(goal: Goal, at: Mapping[Term, Term]) -> Proof:
    """The last part of the conclusion says that V is positive off the point ``at``."""
    *clauses, positive = conjuncts(goal.then) or [goal.then]
    draft = prove.draft(goal)
    for clause in clauses:
        draft.have(clause)

    def positivity(part: Goal) -> Proof:
        inner = prove.draft(part)
        inner.step("keep", *(kept for kept in part.given if kept in goal.given or kept.free.isdisjoint(at)))
        inner.step("suppose", [way for way in part.then.args if "diverges" not in way.ops][-1])
        *needs, sign = conjuncts(inner.goal.then)
        inner.have(sign, by=lambda last: first([partial(by_rays, last, at), partial(prove, last)], "V > 0"))
        inner.have(every(*needs))
        return inner.close("evident")

    draft.have(positive, by=prove if positive.ops.isdisjoint(("integral", "call")) else positivity)
    return draft.close("evident")
