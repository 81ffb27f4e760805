"""Finite sums and products of any length."""

from contextlib import suppress
from functools import partial
from itertools import chain, permutations

from verify.kernel.algebra import Algebra
from verify.kernel.evident import evident
from verify.kernel.refusal import Rejected
from verify.kernel.terms import ONE, ZERO, Term, bind, body_at, equal, every, fresh, number, product, some, substituted
from verify.provers.calculus import guesses
from verify.provers.draft import Draft, NoProof, first
from verify.provers.real.arithmetic import by_algebra, side_condition
from verify.provers.real.asking import Asking

MAX_PEELED = 8


def _names(draft: Draft, fold: Term) -> tuple[Term, Term]:
    k = fresh("integer", *draft.goal.terms, fold)
    return k, fresh(fold.sort, *draft.goal.terms, fold, k)


def _empty(fold: Term) -> Term:
    return ZERO if fold.op == "sum" else ONE


def _telescoped(body: Term, k: Term) -> list[Term]:
    """S with S(k) − S(k − 1) = body, if the body is written as such a difference."""
    return [sign * substituted(part, {k: k + shift}) for part in body.args for sign, shift in ((1, 0), (-1, 1))]


def close_form(draft: Draft, fold: Term) -> None:
    """Replace a sum or product by a closed form, which is checked by induction."""
    k, y = _names(draft, fold)
    low, high, body = *fold.args[2:], body_at(fold, k)

    def attempt(S: Term) -> None:
        start = substituted(S, {k: low - 1})
        claim = equal(y, S - start) if fold.op == "sum" else equal(y, S)
        draft.step("invariant", fold, k, y, claim, by=draft.prover_for_sides)
        draft.step("rewrite", substituted(claim, {k: high, y: fold}))

    candidates = chain(
        guesses.from_the_statement(draft.goal.then, k, high),
        _telescoped(body, k) if (fold.op, body.op) == ("sum", "add") and len(body.args) == 2 else (),
        () if "unknown" in body.ops else guesses.partial_results(fold, body, k),
    )
    first((partial(attempt, S) for S in candidates), "no closed form of a sum or product was found")


def take_apart(draft: Draft, whole: Term) -> None:
    """Write a sum or an integral as a combination of those of monomials, with the constants outside."""
    x = fresh(whole.args[0].sort, *draft.goal.terms)
    algebra = Algebra(evident(draft.goal.given).knows)
    parts: dict[Term, Term] = {}
    for monomial in _summands(algebra.term(algebra(body_at(whole, x)))):
        factors = _factors(monomial)
        varying = product(sorted((part for part in factors if x in part.free), key=lambda part: part.digest))
        constant = product(part for part in factors if x not in part.free)
        inner = bind(whole.op, x, varying, *whole.args[2:])
        parts[inner] = parts[inner] + constant if inner in parts else constant
    if parts == {whole: ONE} or not parts:
        raise NoProof("there is nothing to take apart")
    draft.step("linearity", whole, *(c * inner for inner, c in parts.items()), by=draft.prover_for_sides)
    draft.step("rewrite", next(part for part in reversed(draft.goal.given) if part.op == "=" and part.args[0] is whole))


def _summands(term: Term) -> list[Term]:
    if term.op == "mul" and term.args[0].op == "add":
        return [product([part, *term.args[1:]]) for part in term.args[0].args]
    return list(term.args) if term.op == "add" else [term]


def _factors(term: Term) -> list[Term]:
    return [factor for part in term.args for factor in _factors(part)] if term.op == "mul" else [term]


def peel(draft: Draft, folds: list[Term]) -> bool:
    """Shorten one fold that is a few terms longer than another, or than the empty one. Whether there was one."""
    algebra = Algebra(evident(draft.goal.given).knows)
    for fold in folds:
        low, high = fold.args[2:]
        others = [other.args[3] for other in folds if (other.op, *other.args[:3]) == (fold.op, *fold.args[:3])]
        gaps = [(algebra(high) - algebra(end)).rational for end in (low - 1, *others)]
        with suppress(NoProof, Rejected):
            if gaps[0] == 0:
                k, y = _names(draft, fold)
                draft.step("invariant", fold, k, y, some(low <= k, equal(y, _empty(fold))), by=side_condition)
                draft.have(equal(fold, _empty(fold)), by=side_condition)
                draft.step("rewrite", equal(fold, _empty(fold)))
                return True
            if any(gap is not None and 0 < gap <= MAX_PEELED for gap in gaps):
                draft.have(low <= high, by=side_condition)
                draft.step("last term", fold)
                longer = next(part for part in reversed(draft.goal.given) if part.op == "or").args[-1]
                draft.have(longer, by=side_condition)
                draft.step("rewrite", longer)
                return True
    return False


def align(draft: Draft, folds: list[Term]) -> bool:
    """Give one fold the terms of another by a change of index, or else its start. Whether there was such a pair."""
    for fold, other in permutations(dict.fromkeys(folds), 2):
        with suppress(NoProof, Rejected):
            if fold.op == other.op and fold.args[:3] != other.args[:3]:
                (_start_with if fold.args[:2] == other.args[:2] else _reindex)(draft, fold, other)
                draft.step("rewrite", next(p for p in reversed(draft.goal.given) if (p.op, *p.args[:1]) == ("=", fold)))
                return True
    return False


def _reindex(draft: Draft, fold: Term, other: Term) -> None:
    algebra, k = Algebra(evident(draft.goal.given).knows), fresh("integer", *draft.goal.terms)
    (low, high), (start, end) = fold.args[2:], other.args[2:]
    shifts = [start - low, end - high, *map(number, range(-2, 3))]
    for c, way in [*((c, ONE) for c in shifts), (low + end, -ONE), (high + start, -ONE)]:
        if not algebra(body_at(fold, k)) - algebra(body_at(other, c + way * k)):
            ends = [algebra.term(algebra(c + way * index)) for index in (low, high)][:: 1 if way is ONE else -1]
            moved = other.with_args([*other.args[:2], *ends])
            return draft.step("reindex", fold, moved, c, way, by=draft.prover_for_sides)
    raise NoProof("the terms differ")


def _start_with(draft: Draft, fold: Term, other: Term) -> None:
    algebra = Algebra(evident(draft.goal.given).knows)
    if not algebra(fold.args[2]) - algebra(start := other.args[2]):
        same = fold.with_args([*other.args[:3], fold.args[3]])
        return draft.have(equal(fold, same), by=by_algebra)
    if not algebra(fold.args[3] + 1 - start):
        raise NoProof("the cut would leave the fold as it is")
    return draft.step("cut range", fold, start, by=side_condition)


def bound(draft: Draft, fold: Term) -> None:
    """Add the sign that the terms give a fold, and for a product that it is at most 1."""
    k, y = _names(draft, fold)
    inside = Draft(draft.goal.assuming(fold.args[2] <= k, k <= fold.args[3]), side_condition)
    knows, term = Asking(inside, side_condition).knows, body_at(fold, k)
    if fold.sort == "complex":
        return
    if fold.op == "sum":
        claims = [y >= 0] if knows(term >= 0) else [y <= 0] if knows(term <= 0) else []
    else:
        claims = [y > 0] if knows(term > 0) else [y >= 0] if knows(term >= 0) else []
        claims += [y <= 1] if claims and knows(term <= 1) else []
    with suppress(NoProof, Rejected):
        if claims:
            draft.step("invariant", fold, k, y, every(*claims), by=side_condition)
