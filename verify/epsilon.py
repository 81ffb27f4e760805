"""The small parameter ε = 1/τ, and sums of its rational powers."""

from collections.abc import Iterable
from functools import lru_cache

import sympy

from verify.errors import InputError

eps = sympy.Symbol("epsilon", positive=True)


@lru_cache(maxsize=4096)
def _spellings(symbol: sympy.Basic) -> tuple[str, str]:
    """How a symbol prints, and what tells it from others that print alike."""
    return str(symbol), sympy.srepr(symbol)


def refuse_look_alikes(symbols: Iterable[sympy.Basic], ours: Iterable[sympy.Basic] = ()) -> None:
    """Refuse a symbol that prints like ε, like one of ``ours`` or like another, yet is a different symbol.

    The letter ε itself is free, as in a paper, where none of our symbols takes part.
    """
    symbols, ours = set(symbols), tuple(ours)
    known = {"eps": eps} | {_spellings(symbol)[0]: symbol for symbol in (eps, *ours)}
    if ours or eps in symbols:
        known["ε"] = eps
    for symbol in sorted(symbols, key=_spellings):
        if known.setdefault(_spellings(symbol)[0], symbol) != symbol:
            raise InputError(
                f"the symbol {symbol} looks like another of that name but is not the same; "
                "import eps from verify and the game's symbols from verify.games, and declare your own once"
            )


def powers_of_eps(expression: sympy.Expr) -> dict[sympy.Rational, sympy.Expr]:
    """Write a finite sum of rational powers of ε as {power: coefficient}, powers ascending. Zero has no terms."""
    terms: dict[sympy.Rational, sympy.Expr] = {}
    pending = [term for term in sympy.Add.make_args(expression) if term != 0]
    while pending:
        term = pending.pop()
        coefficient, rest = term.as_independent(eps, as_Add=False)
        base, power = rest.as_base_exp() if rest != 1 else (eps, sympy.S.Zero)
        if base == eps and power.is_Rational:
            terms[power] = terms.get(power, sympy.S.Zero) + coefficient
            continue
        expanded = sympy.expand(sympy.factor_terms(rest))
        if expanded == rest:
            raise InputError(f"{expression} is not a finite sum of rational powers of eps")
        pending.extend(coefficient * part for part in sympy.Add.make_args(expanded))
    return {power: terms[power] for power in sorted(terms) if terms[power] != 0}
