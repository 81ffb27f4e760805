"""Relations between inner products, norms and values of maps, in every real inner product space."""

from collections.abc import Callable
from functools import cache, partial

from verify.kernel.goals import Goal
from verify.kernel.gram import Gram, combined, is_semidefinite
from verify.kernel.refusal import require
from verify.kernel.rules.logic import fits
from verify.kernel.sorts.signature import REAL
from verify.kernel.terms import Term, total


def _pairs(listed: Term) -> list[tuple[Term, ...]]:
    require(listed.op == "list" and all(p.op == "list" and len(p.args) == 2 for p in listed.args), "pairs are needed")
    return [pair.args for pair in listed.args]


def _cited(item: Term) -> tuple[Term, Term, dict[Term, Term]]:
    """A formula, and a relation with values at which it follows. A list holds a law, and values for its variables."""
    source, *values = item.args if item.op == "list" and item.args else [item]
    relation, names = source, {}
    for value in values:
        require(relation.op == "forall" and fits(value, relation.args[0]), "the value does not fit the law")
        names[relation.args[0]], relation = value, relation.args[1]
    return source, relation, names


def combination(goal: Goal, solved: Term, weighted: Term, *, exact: bool) -> list[Goal]:
    """The difference of the sides is a sum of multiples of the differences in true relations.

    ``solved`` pairs each vector equation with the unknown that it removes. ``weighted`` pairs each multiplier with its
    relation. Whatever is used, and is neither a hypothesis nor evident, is left as a goal. Unless the sum must be
    ``exact``, it may fall short by a semidefinite form.
    """
    gram, needs = Gram(goal.given), []
    for equation, unknown in _pairs(solved):
        gram.solve(equation, unknown)
        needs.append(equation)
    target, wanted = gram.gap(goal.then)
    parts, instances, strict, gap = [(gram.one, target)], [], [], cache(gram.gap)
    for weight, item in _pairs(weighted):
        source, relation, values = _cited(item)
        form, op = gap(relation)
        require(weight.sort in REAL, "a multiplier must be real")
        require(wanted != "=" or op == "=", "only equations add up to an equation")
        if values:
            instances.append((-gram.algebra(weight), form, values))
        else:
            parts.append((-gram.algebra(weight), form))
        needs += [source] if op == "=" or (weight.value is not None and weight.value >= 0) else [source, weight >= 0]
        strict += [weight] if op == "<" else []
    if rest := combined([*parts, (gram.one, gram.instances(instances))]):
        require(not exact and wanted != "=" and is_semidefinite(rest), "the sum is not the difference of the sides")
    needs += [total(strict) > 0] if wanted == "<" else []
    given = set(goal.given)
    left = dict.fromkeys([*needs, *gram.needs])
    return [goal.showing(part) for part in left if part not in given and not gram.evident.knows(part)]


def squared_sides(goal: Goal) -> list[Goal]:
    """A number is below a nonnegative one if its square is."""
    require(goal.then.op in ("<", "<=") and all(side.sort in REAL for side in goal.then.args), "that is no inequality")
    low, high = goal.then.args
    return [goal.showing(high >= 0), goal.showing(goal.then.with_args([low**2, high**2]))]


def _blocks(first: Term, second: Term) -> list[tuple[Term, Term]]:
    require(first.op == second.op == "norm" and len(first.args) == len(second.args), "two like norms are needed")
    return list(zip(first.args, second.args, strict=True))


def triangle(goal: Goal, first: Term, second: Term) -> list[Goal]:
    return [goal.assuming(Term("norm", *(a + b for a, b in _blocks(first, second))) <= first + second)]


def cauchy_schwarz(goal: Goal, first: Term, second: Term) -> list[Goal]:
    return [goal.assuming(total(Term("dot", a, b) for a, b in _blocks(first, second)) <= first * second)]


RULES: dict[str, Callable[..., list[Goal]]] = {
    "combination": partial(combination, exact=True),
    "semidefinite combination": partial(combination, exact=False),
    "squared sides": squared_sides,
    "triangle inequality": triangle,
    "Cauchy–Schwarz": cauchy_schwarz,
}
