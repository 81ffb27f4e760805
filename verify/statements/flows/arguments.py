"""Checks on the flows, points and criteria that an author wrote."""

from collections.abc import Iterable, Mapping
from typing import Any

import sympy

from verify.errors import InputError
from verify.games.sections import of_s
from verify.simulation.criteria import WITHIN, Criteria
from verify.simulation.paths import time
from verify.statements import authoring
from verify.witnesses.parameters import admits

Assignment = dict[sympy.Symbol, sympy.Expr]


def scalar(value: Any, what: str) -> sympy.Expr:
    result = authoring.expression(value, what)
    if not isinstance(result, sympy.Expr) or result.is_Matrix:
        raise InputError(f"{what} must be a scalar expression, not {result}")
    if result.has(sympy.I):
        raise InputError(f"{what} must be real, not {result}")
    return result


def assignment(values: Any, what: str) -> Assignment:
    """A mapping from symbols to exact expressions."""
    if not isinstance(values, Mapping) or not values or not all(isinstance(key, sympy.Symbol) for key in values):
        raise InputError(f"{what} must be a dict from symbols to expressions, such as {{x: -y, y: x}}")
    return {symbol: scalar(value, f"{what}, at {symbol},") for symbol, value in values.items()}


def flow(values: Any) -> Assignment:
    result = assignment(values, "the flow")
    for x in result:
        if x.is_rational or x.is_real is False:
            raise InputError(f"the coordinates of a flow range over real numbers, and {x} does not")
    return result


def point(values: Any, what: str, needs: Iterable[sympy.Symbol]) -> Assignment:
    """An assignment with a value for every symbol that it ``needs``."""
    result = assignment(values, what)
    for symbol in needs:
        if symbol not in result:
            raise InputError(f"{what} gives no value for {symbol}")
    return result


def numbers(values: Any, what: str, needs: Iterable[sympy.Symbol]) -> Assignment:
    """A point whose values are real numbers that agree with their symbols' assumptions."""
    result = point(values, what, needs)
    for symbol, value in result.items():
        if not (value.is_number and value.is_real and admits(symbol, value)):
            raise InputError(f"{what} gives {symbol} the value {value}, which is not a real number in its range")
    return result


def positive(value: Any, what: str) -> sympy.Expr:
    number = scalar(value, what)
    if not (number.is_number and number.is_positive):
        raise InputError(f"{what} must be a positive number, not {number}")
    return number


def activations(values: Any) -> tuple[sympy.Expr, ...]:
    """Functions of one variable."""
    functions = tuple(scalar(f, "an activation") for f in authoring.sequence(values))
    for f in functions:
        of_s(f)
    return functions


def start(
    values: Any, flow: Assignment, parts: Iterable[sympy.Basic], noise: Iterable[sympy.Symbol] = ()
) -> Assignment:
    """Numbers for the coordinates, and for the parameters of the flow and of other ``parts``."""
    symbols = authoring.free_symbols([*flow, *flow.values(), *parts], [time])
    result = numbers(values, "the start", [symbol for symbol in symbols if symbol not in (time, *noise)])
    if time in flow or time in result:
        raise InputError("the time t is no coordinate and no parameter: it starts at 0")
    return result


def _inequalities(values: Any, what: str) -> tuple[sympy.Rel, ...]:
    relations = tuple(authoring.condition(part, what) for part in authoring.sequence(values))
    if not all(isinstance(part, sympy.Rel) and part.rel_op in ("<", "<=", ">", ">=") for part in relations):
        raise InputError(f"{what} takes inequalities, one by one; a constant quantity goes in conserved")
    return relations


def criteria(
    falls: Any = (), conserved: Any = (), always: Any = (), sometimes: Any = (), converges: Any = None,
    within: Any = WITHIN,
) -> Criteria:  # fmt: skip
    if not isinstance(converges, Mapping | None):
        raise InputError("converges must be a dict from quantities to their limits, such as {x: 0}")
    return Criteria(
        falls=tuple(scalar(part, "falls") for part in authoring.sequence(falls)),
        conserved=tuple(scalar(part, "conserved") for part in authoring.sequence(conserved)),
        always=_inequalities(always, "always"),
        sometimes=_inequalities(sometimes, "sometimes"),
        converges={scalar(q, "a quantity"): scalar(limit, "a limit") for q, limit in (converges or {}).items()},
        within=positive(within, "within"),
    )
