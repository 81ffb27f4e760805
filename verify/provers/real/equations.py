"""Equations by algebra, with their side conditions proved as they come up."""

from contextlib import suppress

from verify.kernel.algebra import Algebra
from verify.kernel.evident import evident
from verify.kernel.functions import cos, exp, sin
from verify.kernel.goals import Goal, Proof
from verify.kernel.refusal import Rejected
from verify.kernel.sorts.signature import NUMBER, REAL
from verify.kernel.terms import ONE, ZERO, Term, call, equal, replaced, subterms
from verify.provers.draft import Draft, NoProof, Prover
from verify.provers.real.arithmetic import by_algebra, side_condition
from verify.provers.real.asking import Asking
from verify.provers.real.lemmas import closed_subterms
from verify.provers.real.search import solve

MAX_STEPS = 8
_CIRCULAR = "algebra with exp(ix)"


def use_definitions(draft: Draft) -> None:
    """Substitute each hypothesis that gives a variable, or a function's value, in terms of others."""
    for _ in draft.goal.given:
        for hypothesis in (part for part in draft.goal.given if part.op == "="):
            sides = (hypothesis.args, hypothesis.args[::-1])
            found = next((pair for pair in sides if _defines(pair[0], pair[1], draft.goal.then)), None)
            if found is not None:
                draft.have(equal(*found), by=lambda goal: _from(goal, hypothesis))  # noqa: B023
                draft.step("rewrite", equal(*found))
                break
        else:
            return


def _defines(name: Term, value: Term, then: Term) -> bool:
    if name.op not in ("variable", "unknown") or name.sort not in NUMBER:
        return False
    fits = NUMBER.index(value.sort) <= NUMBER.index(name.sort)
    return fits and name not in subterms(value) and name in subterms(then)


def _from(goal: Goal, hypothesis: Term) -> Proof:
    draft = Draft(goal, side_condition)
    draft.step("rewrite", hypothesis)
    return draft.close("evident")


def _replace(draft: Draft, term: Term, value: Term, by: Prover) -> None:
    draft.have(equal(term, value), by=by)
    draft.step("rewrite", equal(term, value))


def _named(goal: Goal, *names: str) -> list[Term]:
    return [part for part in closed_subterms(goal.then) if part.op == "call" and part.labels[0] in names]


def _undo_angles(draft: Draft) -> None:
    """Write the sines and cosines of arcsines and arctangents, and of their sums and multiples, with roots."""
    for angle in _named(draft.goal, "asin", "atan"):
        waves = [wave for wave in _named(draft.goal, "sin", "cos") if angle in subterms(wave)]
        with suppress(NoProof, Rejected):
            for wave in waves:
                if wave.args[0] is not angle:
                    _replace(draft, wave, _added(wave, angle), lambda goal: Draft(goal, equation).close(_CIRCULAR))
            if waves:
                draft.step("inverse angle", angle)
                found = [part for part in draft.goal.given if part.op == "=" and part.args[0].args == (angle,)]
                draft.step("rewrite", *found)


def _added(wave: Term, angle: Term) -> Term:
    """The addition theorem, for the sine or cosine of rest + k·angle."""
    algebra = Algebra(lambda _: False)
    rest = replaced(wave.args[0], {angle: ZERO})
    k = ((algebra(wave.args[0]) - algebra(rest)) / algebra(angle)).rational
    if k is None or k.q != 1 or abs(k) > MAX_STEPS:
        raise NoProof("the angle is no small multiple")
    s, c, turn = sin(rest), cos(rest), sin(angle) if k > 0 else -sin(angle)
    for _ in range(int(abs(k.p))):
        s, c = s * cos(angle) + c * turn, c * cos(angle) - s * turn
    return s if wave.labels == ("sin",) else c


def _step_gammas(draft: Draft) -> None:
    """Γ(u + 1) = u·Γ(u), until no value lies a few steps above another, or above Γ(1)."""
    algebra = Algebra(evident(draft.goal.given).knows)
    with suppress(NoProof, Rejected):
        while values := _named(draft.goal, "gamma"):
            lows = [ONE, *(value.args[0] for value in values)]
            gaps = ((value, algebra(value.args[0] - low).rational) for value in values for low in lows)
            if (top := next((value for value, gap in gaps if gap in range(1, MAX_STEPS)), None)) is None:
                break
            u = algebra.term(algebra(top.args[0] - 1))
            draft.step("gamma", u)
            draft.have(step := equal(call("gamma", u + 1), u * call("gamma", u)))
            if top is not step.args[0]:
                _replace(draft, top, step.args[0], by_algebra)
            draft.step("rewrite", step)
        for value in values:
            if not value.free and evident(()).knows(equal(value, ONE)):
                _replace(draft, value, ONE, side_condition)


def equation(goal: Goal, doubts: list[Term] | None = None) -> Proof:
    """The two sides have one normal form. ``doubts`` collects the conditions that might have helped."""
    draft = Draft(goal, side_condition)
    use_definitions(draft)
    _undo_angles(draft)
    _step_gammas(draft)
    left, right = draft.goal.then.args
    trigonometric = any(part.labels in (("sin",), ("cos",)) for part in subterms(draft.goal.then))
    for knows in (evident(draft.goal.given).knows, Asking(draft, side_condition, doubts).knows):
        for circular in (False, True) if trigonometric else (False,):
            with suppress(Rejected):
                algebra = Algebra(knows, circular)
                if not algebra(left) - algebra(right):
                    return draft.close(_CIRCULAR if circular else "algebra")
    return _by_exponentiating(draft, Algebra(knows))


def _by_exponentiating(draft: Draft, algebra: Algebra) -> Proof:
    """A combination of logarithms vanishes if its exponential is 1."""
    left, right = draft.goal.then.args
    gap = algebra.term(algebra(left) - algebra(right))
    if gap.sort not in REAL or not any(part.labels == ("log",) for part in subterms(gap)):
        raise NoProof("the sides have different normal forms")
    _, factors = algebra.factors(algebra(gap))
    for factor, power in factors:
        if power > 0 and not algebra(exp(vanishing := algebra.term(factor))) - algebra.one:
            draft.have(equal(exp(vanishing), 1), by=equation)
            draft.have(equal(left - right, vanishing * algebra.term(algebra(gap) / factor)), by=equation)
            draft.step("sign of exp", exp(vanishing))
            goal = Goal(draft.goal.given[-7:], draft.goal.then)
            if (proof := solve(lambda _: goal, 1, [50_000]).proof) is not None:  # noqa: B023
                return *draft.steps, *proof
    raise NoProof("the sides have different normal forms")
