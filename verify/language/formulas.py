"""Formulas on the command line: real expressions in a few functions, which SymPy evaluates within limits."""

import re
import unicodedata
from collections.abc import Callable, Mapping
from functools import lru_cache
from types import MappingProxyType

import sympy

from verify.errors import InputError
from verify.kernel.terms import PI, Term, subterms, variable
from verify.language import limits
from verify.language.grammar import Parser
from verify.language.limits import excerpt
from verify.language.names import Names
from verify.language.printing import text as as_text
from verify.language.spelling import LOWERED
from verify.language.tokens import NUMBER as NUMBER

NAME = r"[^\W\d]\w*"
NO_SYMBOLS: Mapping[str, sympy.Symbol] = MappingProxyType({})

_TYPOGRAPHY = str.maketrans("−–×·⋅", "--***")


def _power(base: sympy.Expr, exponent: sympy.Expr) -> sympy.Expr:
    if base == sympy.E:
        return _exp(exponent)
    limits.power_size(base, exponent)
    return base**exponent


def _exp(argument: sympy.Expr) -> sympy.Expr:
    for term in sympy.Add.make_args(argument):  # SymPy turns exp(k·log b) into bᵏ at once
        for logarithm in term.atoms(sympy.log):
            limits.power_size(logarithm.args[0], term.as_coeff_Mul()[0])
    return sympy.exp(argument)


_CALLS: dict[str, Callable[[sympy.Expr], sympy.Expr]] = {
    **{name: getattr(sympy, name) for name in ("log", "sin", "cos", "tan", "asin", "acos", "atan")},
    **{name: getattr(sympy, name) for name in ("sinh", "cosh", "tanh")},
    "exp": _exp,
    "abs": lambda t: sympy.sqrt(t**2),
}
# The words that stand for values in a table.
CONSTANTS = ("pi", "π", "e")
FUNCTIONS = (*_CALLS, "sqrt", "ln", "arcsin", "arccos", "arctan", "sigmoid", "softplus")


def plain(text: str) -> str:
    """Typographic signs as their ASCII forms, and é as one letter. NFKC would turn 10³ into 103."""
    text = unicodedata.normalize("NFC", text).translate(_TYPOGRAPHY)
    return re.sub("⁻?[⁰¹²³⁴⁵⁶⁷⁸⁹]+", lambda run: "^" + run[0].translate(LOWERED), text)


@lru_cache(maxsize=16)
def _names(names: tuple[str, ...]) -> Names:
    return Names({name: variable(name) for name in names})


def _value(term: Term, parts: list[sympy.Expr], symbols: Mapping[str, sympy.Symbol]) -> sympy.Expr:
    if term.value is not None:
        return sympy.Rational(int(term.value.p), int(term.value.q))
    if term is PI:
        return sympy.pi
    match term.op:
        case "variable" if term.labels[0] in symbols:
            return symbols[term.labels[0]]
        case "add":
            return sympy.Add(*parts)
        case "mul":
            if sum(limits.size(part).digits for part in parts) > 2 * limits.MAX_DIGITS:
                raise InputError(f"a number is past the limit of {limits.MAX_DIGITS} digits")
            return sympy.Mul(*parts)
        case "pow":
            if parts == [0, -1]:
                raise InputError("division by zero")
            return _power(*parts)
        case "call" if term.labels[0] in _CALLS:
            return _CALLS[term.labels[0]](*parts)
        case "i" | "infinity" | "nothing":
            raise InputError(f"{as_text(term)} is not a finite real number")
    raise InputError(f"{excerpt(as_text(term))} cannot be used here; the functions are {', '.join(FUNCTIONS)}")


def read_formula(text: str, *, symbols: Mapping[str, sympy.Symbol] = NO_SYMBOLS) -> sympy.Expr:
    """The exact expression that ``text`` spells. A name in ``symbols`` hides a constant or function of that name."""
    return read_steps(text, symbols)[0]


def read_steps(text: str, symbols: Mapping[str, sympy.Symbol]) -> tuple[sympy.Expr, list[sympy.Expr]]:
    """The expression, and the parts that it was built from. SymPy takes sqrt(x)^2 to x, and forgets that x ≥ 0."""
    whole = Parser(text, _names(tuple(symbols)), lambda *_: "+-").whole()
    values: dict[Term, sympy.Expr] = {}
    steps: list[sympy.Expr] = []
    for term in subterms(whole):
        parts = [values[part] for part in term.args]
        value = values[term] = _value(term, parts, symbols)
        limits.size(value)
        if term.op in ("call", "pow"):
            if value.has(sympy.nan, sympy.I) or (value.is_number and not value.is_real):
                raise InputError(f"{excerpt(as_text(term))} is not a finite real number")
            steps.append(sympy.Pow(*parts, evaluate=False) if parts[1:] == [-1] else value)
    return values[whole], steps


def split_list(text: str) -> list[str]:
    """The items of "a, b", "(a, b)" or "[a, b]"."""
    text = text.strip()
    first = text.split(",")[0]
    if text[:1] + text[-1:] == "[]" or (text[:1] + text[-1:] == "()" and first.count("(") > first.count(")")):
        text = text[1:-1]
    return [item.strip() for item in text.split(",")]


def read_variables(text: str) -> dict[str, sympy.Symbol]:
    """Real symbols for the names in "x1, x2" or "x1 x2"."""
    names = " ".join(split_list(text)).split()
    for name in names:
        if not re.fullmatch(NAME, plain(name)):
            raise InputError(f"{excerpt(name)} is not a variable's name")
        if names.count(name) > 1:
            raise InputError(f"the variable {name} is named twice")
    return {name: sympy.Symbol(name, real=True) for name in names}


def significant_digits(text: str) -> int:
    """The most that a decimal in the formula has."""
    decimals = re.findall(r"\d*\.\d+", text)
    return max((len(number.replace(".", "").strip("0")) for number in decimals), default=0)
