"""The ways in which the oracle is asked. Its cost hangs on the hypotheses and their order, so several are tried."""

from collections.abc import Callable, Sequence
from functools import cache
from itertools import product
from typing import NamedTuple

import z3

from verify.kernel import oracle
from verify.kernel.goals import Goal, Proof, Step
from verify.kernel.terms import Term, equal, number, subterms
from verify.provers.work import seconds_left

# Every way is tried on a small budget before any gets a large one.
BUDGETS = (50_000, 500_000, oracle.MAX_BUDGET)
# z3's linearisation lists all 2ᵈ ways to split a monomial of degree d, uncharged and deaf to interrupts.
MAX_LINEARISED_DEGREE = 16


class Reply(NamedTuple):
    """A proof from the hypotheses that it ``uses``; or a model of the query; or neither."""

    proof: Proof | None = None
    uses: tuple[Term, ...] = ()
    model: z3.ModelRef | None = None


def _asked(goal: Goal, budget: int, method: str = "decomposition") -> Reply:
    answer = oracle.ask(goal, method, budget, milliseconds=int(min(max(250, budget // 1000), 1000 * seconds_left())))
    if answer.unsatisfiable:
        return Reply((Step("keep", goal.given), Step(f"z3 by {method}")), goal.given)
    return Reply(model=answer.model)


@cache
def degree(term: Term) -> int:
    if term.op == "pow" and (exponent := term.args[1].value) is not None:
        return max(int(abs(exponent.p)) * (degree(term.args[0]) if exponent.q == 1 else 1), degree(term.args[0]) + 1)
    if term.op == "mul":
        return sum(map(degree, term.args))
    return max((int(term.sort != "truth" and term.value is None), *map(degree, term.args)))


def _linearised(goal: Goal, budget: int) -> Reply:
    if max(map(degree, goal.terms)) > MAX_LINEARISED_DEGREE:
        return Reply()
    return _asked(goal, max(BUDGETS[0], budget // 4), "linearisation")


def _reversed(goal: Goal, budget: int) -> Reply:
    return _asked(Goal(goal.given[::-1], goal.then), budget) if len(goal.given) > 1 else Reply()


def _holds(model: z3.ModelRef, formula: Term) -> bool:
    query = oracle.Query()
    text = query.formula(formula)
    parts = z3.parse_smt2_string("\n".join([*query.lines, f"(assert {text})"]), ctx=model.ctx)
    return all(z3.is_true(model.eval(part, model_completion=True)) for part in parts)


def _sparingly(goal: Goal, budget: int) -> Reply:
    """Start with no hypothesis, and take up the shortest that the last model breaks. Most proofs need few."""
    spare = sorted(goal.given, key=lambda part: sum(1 for _ in subterms(part)))
    taken: list[Term] = []
    while (found := _asked(Goal(tuple(taken), goal.then), budget)).model is not None:
        broken = next((k for k, part in enumerate(spare) if not _holds(found.model, part)), None)
        if broken is None:
            break
        taken.append(spare.pop(broken))
    return found


def _pinned(goal: Goal, budget: int) -> Reply:
    """Look for a model in a plane, where the decomposition is cheap. Finding none there says nothing."""
    names = sorted((name for name in subterms(*goal.terms) if name in goal.then.free), key=lambda name: name.labels)
    for value in (number(1) / 2, number(1), number(2)) if len(names) > 2 else ():
        pins = [equal(name, value) for name in names[:-2] if name.sort in ("integer", "real")]
        if (model := _asked(goal.assuming(*pins), budget).model) is not None:
            return Reply(model=model)
    return Reply()


def solve(goal_at: Callable[[int], Goal], tiers: int, budgets: Sequence[int]) -> Reply:
    """A proof at any tier of hypotheses; else the model of the highest tier that has one."""
    goal_at, solved, best = cache(goal_at), -1, Reply()
    ways = [_asked, _sparingly, _reversed, _pinned]
    ways.insert(1 if tiers > 1 else 3, _linearised)  # it does best among many facts
    for budget, way in product(budgets, ways):
        for tier in range(solved + 1, tiers):
            if tier and goal_at(tier) == goal_at(tier - 1):
                solved += solved == tier - 1
                continue
            found = way(goal_at(tier), budget)
            if found.proof is not None:
                return found
            if found.model is not None:
                solved, best = tier, found
    return best
