"""Limits, orders, and what holds for all large values."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import product

from verify.kernel.derivatives import derivative
from verify.kernel.evident import evident
from verify.kernel.functions import cos, sin
from verify.kernel.goals import Goal, Proof
from verify.kernel.refusal import Rejected
from verify.kernel.rules.calculus import asymptotic_fact
from verify.kernel.terms import (
    HALF,
    ONE,
    PI,
    Term,
    bind,
    body_at,
    conjuncts,
    every,
    fresh,
    number,
    replaced,
    substituted,
    subterms,
)
from verify.provers.calculus.survey import root
from verify.provers.draft import Draft, NoProof, first
from verify.provers.real.arithmetic import side_condition
from verify.provers.real.asking import Asking
from verify.provers.real.lemmas import BINDERS, closed_subterms

ORDERS = (2, 4, 8, 14)


def expand(draft: Draft, binder: Term, doubts: list[Term]) -> Term:
    """Add what the shortest expansion that says anything says of a binder, and return it."""
    known = Asking(draft, side_condition, doubts)
    for order in ORDERS:
        try:
            fact = asymptotic_fact(binder, order, known)
            draft.step("expand", binder, number(order))
        except Rejected as refusal:
            why = str(refusal)
        else:
            return fact
    raise NoProof(why)


def _late(t: Term, *bodies: Term) -> list[Term]:
    """That t is past the lower end of each sum in the bodies, and that their other plain conditions hold."""
    ends = [part.args[2] for part in closed_subterms(*bodies) if part.op in ("sum", "product", "integral")]
    late = [t > 1, *(t > end for end in ends if end.sort in ("integer", "real") and t not in end.free)]
    plain = [
        part for body in bodies if body.sort == "truth" for part in conjuncts(body) if part.ops.isdisjoint(BINDERS)
    ]
    return [*late, *plain]


def eventually(draft: Draft, doubts: list[Term]) -> None:
    """Reduce the conclusion "for all large t" to one about a t that satisfies some plain conditions."""
    t = fresh(draft.goal.then.args[0].sort, *draft.goal.terms)
    known = bind("eventually", t, every(*_late(t, body_at(draft.goal.then, t))))
    expand(draft, known, doubts)
    draft.step("eventually", known, by=side_condition)


def sequences(t: Term, n: Term, *bodies: Term) -> Iterator[tuple[Term, dict[Term, Term]]]:
    """Paths t(n) on which an angle that is linear in t comes round to one place; and its sine and cosine there."""
    waves = [part for part in subterms(*bodies) if part.op == "call" and part.labels[0] in ("sin", "cos")]
    for u in dict.fromkeys(wave.args[0] for wave in waves if t in wave.free):
        for turns, quarter in product((2, -2), range(4)):
            path = root(u - PI * (turns * n + HALF * quarter), t, (t > 0,))
            if path is not None and evident(()).knows(derivative(path, n) > 0):
                yield path, {sin(u): number((0, 1, 0, -1)[quarter]), cos(u): number((1, 0, -1, 0)[quarter])}


def along_a_sequence(draft: Draft, order: Term) -> None:
    """Add that an order fails, if it does along one of those paths."""
    t, n = fresh("real", *draft.goal.terms), fresh("integer", *draft.goal.terms)
    bodies = [body_at(order, t, k) for k in (1, 2)] if order.op == "dominated" else []

    def late(goal: Goal) -> Proof:
        inner = Draft(goal, draft.prover_for_sides)
        expand(inner, known := bind("eventually", n, n > 1), [])
        return inner.close("eventually", known)

    for path, values in sequences(t, n, *bodies):
        along, plain = (
            bind("dominated", n, *(substituted(body, {t: path}) for body in pair), labels=order.labels)
            for pair in (bodies, [replaced(body, values) for body in bodies])
        )
        with suppress(NoProof, Rejected):
            if expand(draft, plain, []) is not plain:
                draft.step("subsequence", order, bind("ultimate", n, path), by=draft.prover_for_sides)
                return draft.step("same limit", along, plain, by=late)
    raise NoProof("the order fails along no sequence that was tried")


def by_closed_form(draft: Draft, limit: Term, resolve: Callable[[Draft], None]) -> None:
    """Tie a limit to that of a body whose sums and integrals have been worked out."""
    t = fresh(limit.args[0].sort, *draft.goal.terms)
    bodies = [body_at(limit, t, k) for k in range(1, len(limit.args))]
    marker = Term("=", Term("unknown", *bodies, labels=("", ",".join("0" * len(bodies)), "")), t * t)
    plain = tuple(part for part in draft.goal.given if part.ops.isdisjoint(BINDERS))
    trial = Draft(Goal(plain, marker).assuming(*_late(t, *bodies)), draft.prover_for_sides)
    resolve(trial)
    closed = trial.goal.then.args[0].args
    if not all(part.ops.isdisjoint(BINDERS) for part in closed):
        raise NoProof("a limit needs a closed form that was not found")
    draft.step("same limit", limit, bind(limit.op, t, *closed, labels=limit.labels), by=draft.prover_for_sides)


def by_comparison(draft: Draft, limit: Term, doubts: list[Term]) -> None:
    """An infinite sum or product whose terms fall no faster than the harmonic ones."""
    n = fresh("integer", *draft.goal.terms)
    if (
        limit.op != "ultimate"
        or limit.args[0].sort != "integer"
        or (fold := body_at(limit, n)).op not in ("sum", "product")
    ):
        raise NoProof("that is no series")
    term = body_at(fold, n)
    weight = bind("ultimate", n, n * (term if fold.op == "sum" else 1 - term))
    candidates = [ONE, -ONE]
    with suppress(NoProof):
        fact = conjuncts(expand(draft, weight, doubts))[-1]
        candidates = [HALF * fact.args[1]] if fact.op == "=" else [ONE if fact.labels == ("+",) else -ONE]
    # With a parameter in an exponent the terms may lie above 1/n only weakly, so the constant factor is tried too.
    constant = [part for part in (term.args if term.op == "mul" else ()) if n not in part.free]
    candidates += [Term("mul", *constant)] if constant else []

    def attempt(c: Term) -> None:
        draft.have(c > 0 if Asking(draft, side_condition).knows(c > 0) else c < 0, by=side_condition)
        draft.step("harmonic series", limit, c, by=draft.prover_for_sides)

    first((partial(attempt, c) for c in candidates), "no comparison with the harmonic series was found")
