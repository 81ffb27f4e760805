"""A scalar counterexample as data for the script that confirms it."""

from collections.abc import Collection, Mapping, Sequence
from functools import partial
from typing import Any

import sympy

from verify.provers.work import from_sympy
from verify.witnesses import snippet
from verify.witnesses.rechecks import scalars

Assignment = Mapping[sympy.Symbol, sympy.Expr]

SECONDS = 3
_CONNECTIVES = {sympy.And: "and", sympy.Or: "or", sympy.Not: "not"}
_KINKED = (sympy.Piecewise, sympy.Abs, sympy.sign, sympy.floor, sympy.ceiling, sympy.Max, sympy.Min)


def _by_symbols(derivative: sympy.Derivative) -> sympy.Expr:
    """A derivative with respect to a function, such as ∂f(g(t))/∂g(t), as a substitution into one."""
    result = derivative.expr
    for variable in derivative.variables:
        slot = sympy.Symbol(f"xi_{len(result.atoms(sympy.Symbol))}_", real=True)
        result = sympy.Subs(sympy.Derivative(result.xreplace({variable: slot}), slot), slot, variable)
    return result


def _side(node: sympy.Basic, free: Collection[str]) -> sympy.Basic:
    """Without what would go wrong in a script: 1/2 between Python's integers, and ``subs`` on a limit's variable."""
    if not node.args:
        return node
    if isinstance(node, sympy.acos):  # near 1, SymPy takes it for 0 now and then
        return sympy.pi / 2 - sympy.asin(_side(node.args[0], free))
    node = node.func(*(_side(part, free) for part in node.args))
    if isinstance(node, sympy.Derivative) and not all(x.is_Symbol for x, _ in node.variable_count):
        return _by_symbols(node)
    if isinstance(node, sympy.Limit) and str(x := node.args[1]) in free:
        bound = sympy.Symbol(f"{x}_", **x.assumptions0)
        return sympy.Limit(node.args[0].xreplace({x: bound}), bound, *node.args[2:])
    return node


def _condition(node: sympy.Basic, free: Collection[str]) -> list[Any]:
    if isinstance(node, sympy.Rel):
        return [node.rel_op, *(_side(side, free) for side in node.args)]
    parts = [_condition(part, free) for part in node.args]
    if isinstance(node, sympy.Implies):
        return ["or", ["not", parts[0]], parts[1]]
    if isinstance(node, sympy.Equivalent):
        return ["or", ["and", *parts], ["not", ["or", *parts]]]
    return [_CONNECTIVES[node.func], *parts] if parts else ["and" if node else "or"]


def _data(stated: Sequence[sympy.Basic], point: Assignment) -> tuple[list[list[Any]], Assignment]:
    named = {str(symbol): number for symbol, number in point.items()}  # the statement may have made a symbol real
    values = {s: named[str(s)] for s in sympy.ordered(sympy.Tuple(*stated).free_symbols) if str(s) in named}
    return [_condition(part, named) for part in stated], values


def confirmed_script(
    stated: Sequence[sympy.Basic], point: Assignment, functions: Mapping[str, snippet.Template]
) -> str | None:
    """A script whose assertions hold, with ``functions`` for the undefined ones. The conclusion is stated last."""
    (*given, then), values = _data(stated, point)
    whole = sympy.Tuple(*stated)
    kinked = any(part.has(*_KINKED) for part in whole.atoms(sympy.Integral, sympy.Sum))
    ways = ["point by point"] * kinked + ["quadrature"] * whole.has(sympy.Integral)
    attempt = partial(snippet.confirmed, scalars.conclusion_fails, given=given, then=then, point=values)
    scripts = (from_sympy(partial(attempt, functions=functions, way=way), SECONDS) for way in (*ways, "closed form"))
    return next(filter(None, scripts), None)


def confirmed_order(given: Sequence[sympy.Basic], point: Assignment, **order: sympy.Basic) -> str | None:
    """A script that follows a sequence along which a remainder outgrows its bound."""
    conditions, values = _data(given, point)
    return from_sympy(partial(snippet.confirmed, scalars.order_fails, given=conditions, point=values, **order), SECONDS)


def confirmed_recurrence(
    stated: Sequence[sympy.Basic], point: Assignment, steps: Sequence[Any], j: sympy.Symbol, first: int
) -> str | None:
    """A script that takes the steps from the index ``first``. The point names free members too, as in x(1)."""
    (*given, then), values = _data(stated, point)
    members = {x.name: value for x, value in point.items() if "(" in x.name}
    data = {"steps": [[_side(side, ()) for side in step] for step in steps], "j": j, "first": first, "values": members}
    script = partial(snippet.confirmed, scalars.recurrence_fails, **data, given=given, then=then, point=values)
    return from_sympy(script, SECONDS)
