"""Text as terms, read with declared names."""

from collections.abc import Iterable, Iterator
from typing import Any

import sympy
from sympy.core.function import AppliedUndef, UndefinedFunction

from verify.errors import InputError
from verify.kernel.terms import ZERO, Term
from verify.language.branches import with_branches
from verify.language.from_sympy import sign_of, symbol_of, to_term
from verify.language.grammar import Parser
from verify.language.names import Declared, Map, Names
from verify.language.vectors import Objective, Operator, Projection, VectorSequence


def _declared(symbol: Any) -> Iterator[Declared]:
    """A matrix brings its sizes along."""
    if isinstance(symbol, list | tuple | set | frozenset):
        for item in symbol:
            yield from _declared(item)
    elif isinstance(symbol, Map):
        yield symbol
    elif isinstance(symbol, Objective):
        yield Map(symbol.name)
    elif isinstance(symbol, Operator | Projection):
        yield Map(symbol.name, "x", ("x",), part="value" if isinstance(symbol, Operator) else "projection")
    elif isinstance(symbol, VectorSequence):
        yield Map(symbol.name, symbol.space, indexed=True)
    elif isinstance(symbol, UndefinedFunction | AppliedUndef):
        name, _, sign = to_term(symbol if isinstance(symbol, AppliedUndef) else symbol(0)).labels
        yield Map(name, sign=sign)
    elif isinstance(symbol, sympy.Symbol | sympy.MatrixSymbol):
        yield from sorted(to_term(symbol).free, key=lambda name: name.labels)
    elif isinstance(symbol, Term) and symbol.op in ("variable", "matrix"):
        yield from sorted(symbol.free, key=lambda name: name.labels)
    else:
        raise InputError(f"only symbols, functions, vectors, objectives and matrices can be declared, not {symbol!r}")


def declared(symbols: Iterable[Any]) -> Names:
    exact: dict[str, Declared] = {}
    for meaning in _declared(list(symbols)):
        name = meaning.name if isinstance(meaning, Map) else meaning.labels[0]
        if exact.setdefault(name, meaning) != meaning:
            raise InputError(f"two different things are called {name}")
    return Names(exact)


def declared_sides(x: Term, point: Term) -> str:
    """A variable that is declared positive comes to 0 from above."""
    return {">": "+", "<": "-"}.get(sign_of(symbol_of(x))[:1], "+-") if point is ZERO else "+-"


class Notation:
    """Reads plain formulas and LaTeX in which these symbols, functions, vectors, objectives and matrices occur."""

    def __init__(self, *symbols: Any) -> None:
        self.names = declared(symbols)

    def __call__(self, text: str) -> Term:
        if not isinstance(text, str):
            raise InputError(f"a formula is a string, not {text!r}")
        return with_branches(Parser(text, self.names, declared_sides).whole())
