"""Logic, equality, induction, and the three ways to close a goal: at a glance, by algebra, and by the oracle."""

from collections.abc import Callable
from functools import partial

from verify.kernel import oracle
from verify.kernel.algebra import Algebra
from verify.kernel.evident import evident
from verify.kernel.goals import Goal
from verify.kernel.refusal import require
from verify.kernel.sorts.signature import NUMBER
from verify.kernel.terms import (
    FALSE,
    TRUE,
    Term,
    body_at,
    every,
    fresh,
    implies,
    negated,
    rebuilt,
    some,
    substituted,
)


def fits(value: Term, name: Term) -> bool:
    """Whether a term can stand for a variable."""
    if name.op == "variable" and {value.sort, name.sort} <= set(NUMBER):
        return NUMBER.index(value.sort) <= NUMBER.index(name.sort)
    return name.op == "variable" and value.sort == name.sort


def at_a_glance(goal: Goal) -> list[Goal]:
    stated = goal.then in goal.given or FALSE in goal.given
    require(stated or evident(goal.given).knows(goal.then), "the conclusion is not evident")
    return []


def algebra(goal: Goal, *, circular: bool) -> list[Goal]:
    require(goal.then.op == "=", "algebra proves only equations")
    form = Algebra(evident(goal.given).knows, circular)
    require(not form(goal.then.args[0]) - form(goal.then.args[1]), "the sides have different normal forms")
    return []


def ask_z3(goal: Goal, *, method: str) -> list[Goal]:
    require(oracle.ask(goal, method).unsatisfiable, "z3 does not answer unsat")
    return []


def have(goal: Goal, lemma: Term) -> list[Goal]:
    return [goal.showing(lemma), goal.assuming(lemma)]


def keep(goal: Goal, *kept: Term) -> list[Goal]:
    """Forget the other hypotheses."""
    require(set(kept) <= set(goal.given), "only a hypothesis can be kept")
    return [Goal(kept, goal.then)]


def split(goal: Goal) -> list[Goal]:
    require(goal.then.op == "and", "only a conjunction can be split")
    return [goal.showing(part) for part in goal.then.args]


def by_cases(goal: Goal, condition: Term) -> list[Goal]:
    return [goal.assuming(condition), goal.assuming(negated(condition))]


def suppose(goal: Goal, kept: Term) -> list[Goal]:
    """To show a disjunction, show one part where the others fail."""
    require(goal.then.op == "or" and kept in goal.then.args, "that is no part of a disjunction")
    return [goal.assuming(negated(some(*(part for part in goal.then.args if part is not kept)))).showing(kept)]


def generalise(goal: Goal) -> list[Goal]:
    require(goal.then.op == "forall", "the conclusion is not about all values")
    return [goal.showing(body_at(goal.then, fresh(goal.then.args[0].sort, *goal.terms)))]


def specialise(goal: Goal, hypothesis: Term, *values: Term) -> list[Goal]:
    require(hypothesis in goal.given, "that is no hypothesis")
    for value in values:
        require(hypothesis.op == "forall" and fits(value, hypothesis.args[0]), "the value does not fit the hypothesis")
        hypothesis = body_at(hypothesis, value)
    return [goal.assuming(hypothesis)]


def instance(goal: Goal, given: Term, then: Term, *pairs: Term) -> list[Goal]:
    """Use another statement, with values for some of its variables. Each pair is a list of a variable and its value."""
    require(given.op == "list", "the hypotheses must come as a list")
    require(all(pair.op == "list" and len(pair.args) == 2 for pair in pairs), "each value must come with its variable")
    values = {pair.args[0]: pair.args[1] for pair in pairs}
    require(all(fits(value, name) for name, value in values.items()), "a value does not fit its variable")
    needs = goal.showing(substituted(every(*given.args), values))
    return [Goal(given.args, then), needs, goal.assuming(substituted(then, values))]


def rewrite(goal: Goal, *equations: Term) -> list[Goal]:
    """Replace the left side of each of these hypotheses by its right side, everywhere."""
    require(all(part.op == "=" and part in goal.given for part in equations), "only a hypothesis can be used")
    done = {part.args[0]: part.args[1] for part in equations}
    return [_changed(goal, lambda part: rebuilt(part, lambda same: same, done))]


def simplify(goal: Goal, *known: Term) -> list[Goal]:
    """Drop the cases that some of the hypotheses evidently rule out. Those hypotheses stay as they are."""
    require(set(known) <= set(goal.given), "only a hypothesis can be used")
    return [_changed(goal, evident(known).simplified, known)]


def _changed(goal: Goal, change: Callable[[Term], Term], kept: tuple[Term, ...] = ()) -> Goal:
    return Goal((), change(goal.then)).assuming(*(part if part in kept else change(part) for part in goal.given))


def induction(goal: Goal, n: Term, start: Term) -> list[Goal]:
    """On an integer variable, from a start. The hypotheses that mention it are part of what is carried."""
    require(
        n.op == "variable" and n.sort == start.sort == "integer" and n not in start.free, "n and its start are whole"
    )
    fixed = Goal(tuple(part for part in goal.given if n not in part.free), TRUE)
    moving = every(*(part for part in goal.given if n in part.free))
    base = fixed.assuming(substituted(moving, {n: start})).showing(substituted(goal.then, {n: start}))
    before = substituted(implies(moving, goal.then), {n: n - 1})
    return [goal.showing(start <= n), base, goal.assuming(start + 1 <= n, before)]


RULES: dict[str, Callable[..., list[Goal]]] = {
    "evident": at_a_glance,
    "algebra": partial(algebra, circular=False),
    "algebra with exp(ix)": partial(algebra, circular=True),
    **{f"z3 by {method}": partial(ask_z3, method=method) for method in oracle.METHODS},
    "have": have,
    "keep": keep,
    "split": split,
    "cases": by_cases,
    "suppose": suppose,
    "generalise": generalise,
    "specialise": specialise,
    "instance": instance,
    "rewrite": rewrite,
    "simplify": simplify,
    "induction": induction,
}
