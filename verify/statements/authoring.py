"""Checks on what an author wrote, shared by every kind of statement."""

from collections.abc import Iterable
from typing import Any

import sympy
from sympy.logic.boolalg import Boolean, BooleanAtom

from verify.epsilon import refuse_look_alikes
from verify.errors import InputError


def expression(value: Any, what: str) -> sympy.Basic:
    """An exact SymPy expression. Text is refused, since SymPy would evaluate it as Python."""
    try:
        result = sympy.sympify(value, strict=True)
    except sympy.SympifyError:
        raise InputError(f"{what} must be a SymPy expression, not {value!r}") from None
    if floats := result.atoms(sympy.Float):
        raise InputError(f"{what} holds the float {float(min(floats)):g}; write an exact number such as Rational(1, 3)")
    if result.has(sympy.nan, sympy.zoo):
        raise InputError(f"{what} divides by zero")
    return result


def condition(value: Any, what: str) -> sympy.Basic:
    """A relation, or a Boolean combination of relations, that SymPy has not already turned into True or False."""
    result = expression(value, what)
    if isinstance(result, BooleanAtom):
        raise InputError(
            f"{what} was already {result} when it arrived, so there is nothing to check; "
            "write Eq(a, b) for a == b, and pass evaluate=False to a relation that SymPy decides by itself"
        )
    if not isinstance(result, Boolean) or result.is_Symbol:
        raise InputError(f"{what} must be a relation such as t > 0, not {result}")
    return result


def sequence(values: Any) -> tuple[Any, ...]:
    """A list or tuple as a tuple, and anything else as a tuple of one."""
    return tuple(values) if isinstance(values, list | tuple) else (values,)


def hypotheses(values: Any) -> tuple[sympy.Basic, ...]:
    """The conditions in ``given``. One that follows from its symbols' assumptions arrives as True and is dropped."""
    return tuple(condition(value, "a hypothesis") for value in sequence(values) if value is not sympy.true)


def free_symbols(expressions: Iterable[sympy.Basic], ours: Iterable[sympy.Basic] = ()) -> tuple[sympy.Basic, ...]:
    """The symbols of a statement, by name. Two that print alike are refused."""
    symbols = set().union(*(part.free_symbols for part in expressions))
    refuse_look_alikes(symbols, ours)
    return tuple(sorted(symbols, key=str))
