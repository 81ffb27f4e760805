"""Statements that may not say what their author meant. A verdict on them would mislead either way, so they get none.

Given τ = 1/η, an author means ητ to tend to 1 as η → 0. Read literally, the hypothesis is about another η, the limit
keeps τ fixed, and it is 0. And for a positive x, SymPy hands over ∫|x| from −1 to 1 as ∫x.
"""

from collections.abc import Iterator, Sequence

import sympy

from verify.kernel.meaning import between
from verify.kernel.sorts import SIGNATURES
from verify.kernel.terms import INFINITY, TRUE, ZERO, Term, body_at, conjuncts, every, fresh, substituted, subterms
from verify.language.from_sympy import declared_signs, sign_of
from verify.language.variables import variables_of
from verify.provers.real.solver import follows
from verify.typeset import math

_MOVERS = ("limit", "order", "sum", "product", "integral")


def _approach(binder: Term) -> tuple[Term, str]:
    return binder.args[-1], binder.labels[-1]


def _reach(binder: Term, x: Term) -> Term:
    """Where a sum or an integral takes its variable."""
    low, high = binder.args[2:]
    if binder.op == "integral":
        return between(low, x, high, closed=False)
    return every(*(a <= b for a, b in ((low, x), (x, high)) if "infinite" not in (a.sort, b.sort)))


def _binders(term: Term, context: tuple[Term, ...]) -> Iterator[tuple[Term, Term, tuple[Term, ...]]]:
    """Each limit, sum and integral, a new variable for its own, and what is known of the variables around it."""
    if term.ops.isdisjoint(_MOVERS):
        return
    parts, scope = list(term.args), SIGNATURES[term.op].scope
    if scope:
        x = fresh(term.args[0].sort, term, *context)
        inside = (*context, _reach(term, x) if term.op in _MOVERS[2:] else Term("=", x, x))
        yield from [(term, x, context)] * (term.op in _MOVERS)
        for k in range(1, scope + 1):
            yield from _binders(body_at(term, x, k), inside)
        parts = parts[scope + 1 :]
    for part in parts:
        yield from _binders(part, context)


def _keeps_to(symbol: sympy.Symbol, binder: Term, x: Term, context: Sequence[Term]) -> bool:
    """Whether a bound variable stays within what was declared of its symbol."""
    continuous = binder.op == "integral" or (binder.op == "limit" and _approach(binder)[0].sort != "infinite")
    if symbol.is_integer and continuous:
        return False
    if not (op := sign_of(symbol)):
        return True
    if binder.op not in ("limit", "order"):
        return follows([*context, _reach(binder, x)], Term(op, x, ZERO))
    point, sides = _approach(binder)
    if op == "!=" or point.sort == "infinite":
        return op == "!=" or (point is INFINITY["+"]) == (">" in op)
    outward = "-" if ">" in op else "+"  # the side from which 0 cannot be reached
    return follows(context, Term(op[0] if outward in sides else op[0] + "=", point, ZERO))


def _names(term: Term) -> set[str]:
    return {part.labels[0] for part in subterms(term) if part.op == "unknown" or part in term.free}


def _tied(binder: Term, x: Term, given: Sequence[Term], then: Term) -> Term | None:
    """A hypothesis on the namesake of a bound variable, which may fail as that moves and all else stays."""
    text = binder.args[0].labels[0]
    if (name := next((name for name in variables_of(*given) if name.labels[0] == text), None)) is None:
        return None
    names = _names(binder) - {text}
    for _ in given:
        names = names.union(*(_names(part) for part in given if _names(part) & names)) - {text}
    is_limit = binder.op in ("limit", "order")
    # A range for a variable that occurs only in a limit is about that limit: κ² is not O(κ) for κ ≥ 1.
    own = [part for part in given if is_limit and name not in then.free and _names(part) == {text}]
    point, sides = _approach(binder) if is_limit else (ZERO, "")
    inside = between(name, x, point, closed=False) if is_limit else _reach(binder, x)
    signs = [substituted(sign, {name: x}) for sign in declared_signs(name)]
    for part in (*own, *(part for part in given if name in part.free and _names(part) & names)):
        if part.op == "!=":  # to leave out single points restricts no range
            continue
        behind = Term({"+": "<=", "-": ">="}[sides], name, point) if sides in ("+", "-") else None
        shut_out = part in own and behind is not None and point.sort != "infinite" and follows([part], behind)
        if shut_out or not follows([*given, *signs, inside], substituted(part, {name: x})):
            return part
    return None


def _bound_symbols(written: Sequence[sympy.Basic | Term]) -> Iterator[sympy.Symbol]:
    for node in (node for part in written if isinstance(part, sympy.Basic) for node in sympy.preorder_traversal(part)):
        if isinstance(node, sympy.Sum | sympy.Product | sympy.Integral):
            yield from node.variables
        elif isinstance(node, sympy.Limit):
            yield node.args[1]


def ambiguity(given: Sequence[Term], then: Term, written: Sequence[sympy.Basic | Term]) -> str:
    """Why the statement has two readings; empty if it has one. ``written`` is what the author handed over."""
    given = [part for whole in given for part in conjuncts(whole) if part is not TRUE]
    symbols = set(_bound_symbols(written))
    for binder, x, context in (found for part in (then, *given) for found in _binders(part, tuple(given))):
        name = binder.args[0].labels[0].rstrip("'")
        plain = [part for part in context if part.ops.isdisjoint(_MOVERS)]
        if not all(_keeps_to(symbol, binder, x, plain) for symbol in symbols if symbol.name == name):
            return f"{name} may take values that its declaration rules out; declare it real or integer, with no sign"
        if (hypothesis := _tied(binder, x, given, then)) is not None:
            return (
                f"the hypothesis {math(hypothesis)} may fail as {name} moves in {math(binder)}, where all else stays "
                f"fixed; write what depends on {name} into the expression, or rename the free {name}"
            )
    return ""
