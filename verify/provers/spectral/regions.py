"""Goals about where the eigenvalues of an explicit matrix lie: Hurwitz's conditions, handed to the oracle."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache

import z3
from flint import fmpq

from verify.kernel import oracle
from verify.kernel.algebra import Algebra
from verify.kernel.evident import evident
from verify.kernel.goals import Goal, Proof
from verify.kernel.meaning import meaning
from verify.kernel.quotients import Quotient
from verify.kernel.refusal import Rejected
from verify.kernel.rules.spectra import coefficients, hurwitz_polynomials
from verify.kernel.terms import FALSE, ONE, Term, bind, equal, every, fresh, some, subterms
from verify.provers.draft import Draft, NoProof

_THRESHOLDS = 1, 10, 10**3, 10**9
_DIGITS = 12
_HUGE = 10**200
_WEAK = {"<": "<=", "<=": "<=", ">": ">=", ">=": ">=", "=": "="}


class Unsettled(NoProof):
    """The oracle has values at which the goal may fail."""


def _ask(goal: Goal, budget: int = oracle.MAX_BUDGET) -> oracle.Answer:
    """z3 does not charge all its work to the budget, so the time that it may take grows with that too."""
    return oracle.ask(goal, "decomposition", budget, milliseconds=max(1000, budget // 500))


def _values(model: z3.ModelRef, goal: Goal) -> dict[Term, fmpq]:
    """An irrational value is rounded."""
    values = {}
    for name in frozenset().union(*(part.free for part in goal.terms)):
        value = model.eval(z3.Real(oracle.name_of(name), model.ctx), model_completion=True)
        values[name] = fmpq((value if z3.is_rational_value(value) else value.approx(_DIGITS)).as_string())
    return values


def prove(goal: Goal) -> Proof:
    """Raises ``NoProof``."""
    try:
        return _prove(goal)
    except Rejected as refusal:
        raise NoProof(str(refusal)) from None


def _prove(goal: Goal) -> Proof:
    draft, then = Draft(goal, _prove), goal.then
    if then.op == "eventually":
        for threshold in _THRESHOLDS:
            with suppress(Unsettled):
                return _beyond(goal, threshold)
        raise Unsettled("no threshold was found")
    if then.op == "forall" or (then.op == "and" and "eventually" in then.ops):
        return draft.close("generalise" if then.op == "forall" else "split")
    if then.op == "or" and (bounds := [part for part in then.args if "eigenvalues" in part.ops]):
        draft.step("suppose", bounds[0])
    for formula in [part for part in subterms(*draft.goal.terms) if part.op == "eigenvalues"]:
        draft.step("Hurwitz", formula)
    answer = _ask(draft.goal)
    if not answer.unsatisfiable:
        raise NoProof("z3 answered unknown") if answer.model is None else Unsettled("z3 does not prove the bound")
    return draft.close("z3 by decomposition")


def _beyond(goal: Goal, threshold: int) -> Proof:
    def by_expansion(side: Goal) -> Proof:
        draft = Draft(side, _prove)
        draft.step("expand", side.then, ONE)
        return draft.close("evident")

    t, draft = fresh("real", *goal.terms), Draft(goal, _prove)
    draft.step("eventually", bind("eventually", t, t >= threshold), by=by_expansion)
    return draft.finish()


def _criterion(given: Sequence[Term], formula: Term) -> tuple[Goal, Algebra, list[Quotient]]:
    """The hypotheses as a goal, and the polynomials that are positive just if the eigenvalues lie inside."""
    hypotheses = meaning(Goal(tuple(given), FALSE))
    known = evident(hypotheses.given)
    algebra = Algebra(lambda fact: fact.op == "!=" or known.knows(fact))
    return hypotheses, algebra, hurwitz_polynomials(formula, algebra)


def by_leading_terms(given: Sequence[Term], formula: Term, wanted: bool, large: Term) -> bool:
    """Whether one threshold for ``large`` plainly gives a formula about eigenvalues the ``wanted`` truth.

    ``given`` compares polynomials, so without its strict signs it describes a closed set. If that is bounded too, and
    the leading coefficients have their signs on all of it, then they decide. That question has one variable fewer.
    It must be bounded in every variable: where ab ≥ 1 and a ≤ 1, a comes as near to 0 as one likes.
    """
    _, algebra, forms = _criterion([*given, large > 0], formula)
    leads = [algebra.term([algebra.zero, *coefficients(form, algebra(large))][-1]) for form in forms]
    closed = tuple(Term(_WEAK[part.op], *part.args) for part in given if part.op in _WEAK)
    needs = [name**2 < _HUGE for name in sorted(every(formula, *closed).free - {large}, key=oracle.name_of)]
    needs += [lead > 0 for lead in leads] if wanted else [some(*(lead < 0 for lead in leads))]
    entries = [formula.args[1], *(entry for row in formula.args[0].args for entry in row.args)]
    has_value = Goal((*given, large > 0), every(*(Term("defined", entry) for entry in entries)))
    return all(_ask(meaning(goal)).unsatisfiable for goal in (*(Goal(closed, need) for need in needs), has_value))


def placements(
    given: Sequence[Term], formula: Term, wanted: bool, large: Term | None, pins: Sequence[Term] = (),
    budget: int = oracle.MAX_BUDGET,
) -> Iterator[dict[Term, fmpq]]:  # fmt: skip
    """Values that satisfy ``given``, and may give a formula about eigenvalues the ``wanted`` truth.

    If a variable is ``large``, that is for all its large values. Whoever asks must check them. Where z3 gives up,
    the ``pins`` are fixed one after another, at values that the hypotheses allow.
    """
    hypotheses, algebra, forms = _criterion(given, formula)

    def positive(form: Quotient, or_zero: bool) -> Term:
        """For a large variable, the highest coefficient that is not 0 decides."""
        found = every() if or_zero else some()
        for part in [form] if large is None else filter(None, coefficients(form, algebra(large))):
            found = some(algebra.term(part) > 0, every(equal(algebra.term(part), 0), found))
        return found

    @cache
    def allowed() -> list[Term]:
        model = _ask(hypotheses, budget).model
        values = {} if model is None else _values(model, hypotheses)
        return [equal(name, values[name]) for name in pins if name in values]

    is_open = formula.labels[0].startswith("open")
    inside = every(*(positive(form, not is_open) for form in forms))
    outside = some(*(positive(-form, is_open) for form in forms))
    for way in [inside] if wanted else outside.args if outside.op == "or" else [outside]:
        goal = hypotheses.assuming(way)
        for count in range(len(pins) + 1):
            answer = _ask(goal.assuming(*(allowed()[:count] if count else ())), budget)
            if answer.model is not None:
                yield _values(answer.model, goal)
            if answer.model is not None or answer.unsatisfiable:
                break
