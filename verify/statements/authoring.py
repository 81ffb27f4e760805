"""Checks on what an author wrote, shared by every kind of statement."""

from collections.abc import Callable, Iterable
from typing import Any

import sympy
from sympy.logic.boolalg import Boolean, BooleanAtom

from verify.epsilon import refuse_look_alikes
from verify.errors import InputError
from verify.kernel.terms import Term
from verify.language.from_sympy import to_term
from verify.language.orders import Remainder, has_remainder
from verify.language.setting import parts
from verify.language.to_sympy import to_sympy
from verify.typeset import math

_MOVERS = sympy.Sum, sympy.Product, sympy.Integral, sympy.Derivative, sympy.Subs, sympy.Limit, Remainder


def expression(value: Any, what: str) -> sympy.Basic:
    """An exact SymPy expression. Text is refused, since SymPy would evaluate it as Python."""
    if isinstance(value, Term):
        raise InputError(f"{what} must be a SymPy expression; this kind of statement does not take text")
    try:
        result = sympy.sympify(value, strict=True)
    except sympy.SympifyError:
        raise InputError(f"{what} must be a SymPy expression, not {value!r}") from None
    if floats := result.atoms(sympy.Float):
        raise InputError(f"{what} holds the float {float(min(floats)):g}; write an exact number such as Rational(1, 3)")
    if result.has(sympy.Order):
        raise InputError(f"{what} holds SymPy's O(…), which has dropped part of its argument; import O from verify")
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


def typed(value: Any, what: str) -> sympy.Basic | Term:
    """What a ``Notation`` has read, or an exact SymPy expression that the kernel has a term for."""
    result = value if isinstance(value, Term) else expression(value, what)
    to_term(result)
    return result


def formula(value: Any, what: str) -> sympy.Basic | Term:
    """The same for a condition."""
    if isinstance(value, Term) and value.sort != "truth":
        raise InputError(f"{what} must be a relation such as t > 0, not {math(value)}")
    result = typed(value if isinstance(value, Term) else condition(value, what), what)
    refuse_remainders(to_term(result))
    return result


def refuse_remainders(term: Term) -> None:
    """Only ``Equal`` and a ``Notation`` give one a meaning."""
    if has_remainder(term):
        raise InputError("O(…) and o(…) may stand only in a scalar Equal, or in an equation that is typed as text")


def refuse_moving(nodes: Iterable[sympy.Basic], subject: str) -> None:
    """For statements whose instances put a number for each symbol. That means nothing for a variable that moves."""
    for part in (part for node in nodes for part in parts(node)):
        if isinstance(part, _MOVERS):
            raise InputError(f"{type(part).__name__} is not supported in a statement about {subject}")


def refuse_bare_numbers(*sides: Any) -> None:
    """SymPy has then worked the statement out by itself, rightly or wrongly."""
    if all(isinstance(side, sympy.Rational) for side in sides):
        raise InputError(
            f"the conclusion arrived as the bare numbers {', '.join(map(str, sides[:4]))}, so SymPy has already "
            "evaluated it; type it as text, or with operators that are not evaluated, such as Derivative and Subs"
        )


def sequence(values: Any) -> tuple[Any, ...]:
    """A list or tuple as a tuple, and anything else as a tuple of one."""
    return tuple(values) if isinstance(values, list | tuple) else (values,)


def hypotheses(values: Any, *kinds: type, read: Callable[[Any, str], Any] = condition) -> tuple[Any, ...]:
    """The parts of ``given``. Those of the ``kinds`` stay as they are, and the others are ``read``.

    One that follows from its symbols' assumptions arrives as True and is dropped.
    """
    parts = (part for part in sequence(values) if part is not sympy.true)
    return tuple(part if isinstance(part, kinds) else read(part, "a hypothesis") for part in parts)


def free_symbols(
    expressions: Iterable[sympy.Basic | Term], ours: Iterable[sympy.Basic] = ()
) -> tuple[sympy.Basic, ...]:
    """The symbols of a statement, by name. Two that print alike are refused."""
    symbols = set().union(*(set(map(to_sympy, p.free)) if isinstance(p, Term) else p.free_symbols for p in expressions))
    refuse_look_alikes(symbols, ours)
    return tuple(sorted(symbols, key=str))
