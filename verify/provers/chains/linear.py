"""A relation that is a combination of the hypotheses with rational multipliers, once all are multiplied out."""

from collections import defaultdict
from collections.abc import Sequence
from functools import reduce

import z3
from flint import fmpq

from verify.kernel.algebra import Algebra
from verify.kernel.evident import evident
from verify.kernel.goals import Goal, Proof
from verify.kernel.sorts.signature import REAL
from verify.kernel.terms import ONE, ZERO, Term, number, total
from verify.provers.draft import Draft, NoProof
from verify.provers.real.arithmetic import by_algebra, by_signs_of, loosen, side_condition
from verify.provers.real.asking import Asking
from verify.provers.real.lemmas import is_transcendental

_WEAKER = {"=": ("=",), "<=": ("=", "<=", "<"), "<": ("=", "<=", "<")}


def is_relation(formula: Term) -> bool:
    return formula.op in _WEAKER and all(side.sort in REAL for side in formula.args)


def plainly(goal: Goal) -> Proof:
    """For conditions that are often false: z3 is slow to give up among functions that have no bearing on them."""
    draft = Draft(goal, side_condition)
    if is_algebraic(goal.then):
        draft.step("keep", *(part for part in goal.given if is_algebraic(part)))
        if not evident(goal.given).knows(goal.then):
            loosen(draft)
    return draft.finish()


def is_algebraic(formula: Term) -> bool:
    return formula.ops.isdisjoint(("unknown", "forall")) and not is_transcendental(formula)


def _gap(relation: Term) -> Term:
    return relation.args[0] - relation.args[1]


def _multipliers(then: Term, facts: Sequence[Term], algebra: Algebra) -> list[fmpq] | None:
    """By Farkas's lemma, with each monomial as an unknown of its own."""
    forms = [algebra(_gap(part)) for part in (*facts, then)]
    common = reduce(lambda a, b: a * b / a.gcd(b), (form.bottom for form in forms))
    rows: dict[tuple[int, ...], list[str]] = defaultdict(list)
    for k, form in enumerate(forms):
        for monomial, c in algebra.ring.quotient(form.top * (common / form.bottom), algebra.ring.unit).top.terms():
            rows[monomial].append(f"(* (/ {c.p} {c.q}) m{k})")
    if any(len(row) == 1 and row[0].endswith(f" m{len(facts)})") for row in rows.values()):
        return None  # no fact has one of the conclusion's monomials, and z3 takes long to start
    lines = [f"(declare-const m{k} Real)" for k in range(len(forms))] + [f"(assert (= m{len(facts)} -1))"]
    lines += [f"(assert (>= m{k} 0))" for k, part in enumerate(facts) if part.op != "="]
    lines += [f"(assert (= 0 (+ 0 {row})))" for row in dict.fromkeys(map(" ".join, rows.values()))]
    if then.op == "<":
        lines.append(f"(assert (< 0 (+ 0 {' '.join(f'm{k}' for k, part in enumerate(facts) if part.op == '<')})))")
    solver = z3.SimpleSolver(ctx=z3.Context())
    solver.from_string("\n".join(lines))
    if solver.check() != z3.sat:
        return None
    model = solver.model()
    values = (model.eval(z3.Real(f"m{k}", solver.ctx), model_completion=True).as_fraction() for k in range(len(facts)))
    return [fmpq(value.numerator, value.denominator) for value in values]


def linear(goal: Goal) -> Proof:
    if not is_relation(goal.then):
        raise NoProof("that is no relation between real numbers")
    draft = Draft(goal, by_algebra)
    facts = [part for part in (*goal.given, ZERO < ONE) if is_relation(part) and part.op in _WEAKER[goal.then.op]]
    # To ask for the sign of each factor under a root is slow, and the sides of a lemma seldom need that.
    for known in (evident(goal.given), Asking(draft, plainly)):
        if (found := _multipliers(goal.then, facts, Algebra(known.knows))) is not None:
            return by_signs_of(draft, total(number(c) * _gap(part) for c, part in zip(found, facts, strict=True) if c))
    raise NoProof("the conclusion is no linear combination of the hypotheses")
