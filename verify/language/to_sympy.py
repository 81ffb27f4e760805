"""Terms as SymPy values. SymPy has principal roots and logarithms only, so the real ones become those."""

from functools import lru_cache

import sympy

from verify.errors import InputError
from verify.kernel.terms import INFINITY, NOTHING, ONE, ZERO, Term, is_bound, subterms
from verify.language import matrix_terms, vector_terms
from verify.language.from_sympy import FUNCTIONS, OPERATORS, RANGED, SIGN_NAMES, symbol_of
from verify.language.orders import O, o
from verify.language.remainders import as_bound

_CONSTANTS = {"pi": sympy.pi, "i": sympy.I, "nothing": sympy.nan}
_FUNCTIONS = {name: function for function, name in FUNCTIONS.items()}
_OPERATORS = {op: kind for kind, op in OPERATORS.items()} | {"pow": sympy.Pow, "cpow": sympy.Pow}
_OPERATORS["iff"] = sympy.Equivalent
_RANGED = {op: kind for kind, op in RANGED.items()}
_REMAINDERS = {"O": O, "o": o}


@lru_cache(maxsize=8192)
def to_sympy(term: Term, evaluate: bool = False) -> sympy.Basic:
    """The value as it was typed, so that x/x keeps its divisor, or else as SymPy's constructors leave it."""
    named = (part for part in subterms(term) if part.op in ("variable", "matrix", "unknown") and not is_bound(part))
    return _ToSympy({}, frozenset(part.labels[0] for part in named), evaluate)(term)


def as_limits(relation: Term) -> sympy.Basic:
    """For a recheck, which takes f = O(g) to say that f/g does not grow without bound."""
    if relation.op == "and" and "order" in relation.ops:
        return sympy.And(*map(as_limits, relation.args))
    if relation.op != "order":
        return to_sympy(relation)
    x, gap, bound, point = relation.args
    letter, ways = relation.labels
    limits = [
        to_sympy(Term("limit", x, gap / bound, point, labels=(way,))) for way in ways[: 1 + (point.sort != "infinite")]
    ]
    if letter == "o":
        return sympy.And(*(sympy.Eq(limit, 0, evaluate=False) for limit in limits))
    return sympy.And(*(sympy.Ne(sympy.Abs(limit, evaluate=False), sympy.oo, evaluate=False) for limit in limits))


class _ToSympy:
    def __init__(self, scope: dict[Term, sympy.Basic], taken: frozenset[str], evaluate: bool) -> None:
        self.scope, self.taken, self.evaluate = scope, taken, evaluate
        self._done = dict(scope)

    def __call__(self, term: Term) -> sympy.Basic:
        if term not in self._done:
            self._done[term] = self._convert(term)
        return self._done[term]

    def _convert(self, term: Term) -> sympy.Basic:
        if term.value is not None:
            return sympy.Rational(int(term.value.p), int(term.value.q))
        for subject in (vector_terms, matrix_terms):
            if (value := subject.to_sympy(term, self)) is not None:
                return value
        if bound := as_bound(term):
            return _REMAINDERS[bound.letter](self(bound.g), self(bound.x), self(bound.point))
        if term.op in ("call", "principal") and term.labels[0] in _FUNCTIONS:
            if term.labels[0] == "exp" and term.args[0] is ONE:
                return sympy.E
            return _FUNCTIONS[term.labels[0]](*map(self, term.args), evaluate=self.evaluate)
        if term.op in ("and", "or") and len(term.args) < 2:
            return _OPERATORS[term.op](*map(self, term.args))
        if term.op in _OPERATORS:
            return _OPERATORS[term.op](*map(self, term.args), evaluate=self.evaluate)
        return _CONSTANTS[term.op] if term.op in _CONSTANTS else self._special(term)

    def _special(self, term: Term) -> sympy.Basic:
        args = term.args
        match term.op:
            case "variable":
                return symbol_of(term)
            case "infinity":
                return sympy.oo if term is INFINITY["+"] else -sympy.oo
            case "cases":
                pieces = []
                while term.op == "cases":
                    pieces.append((self(term.args[1]), self(term.args[0])))
                    term = term.args[2]
                otherwise = [] if term is NOTHING else [(self(term), sympy.true)]
                return sympy.Piecewise(*pieces, *otherwise, evaluate=self.evaluate)
            case "unknown":
                return self._unknown(term)
            case "derivative":
                return self._derivative(term)
            case "sum" | "product" | "integral":
                x, inner = self._binding(args[0])
                return _RANGED[term.op](inner(args[1]), (x, self(args[2]), self(args[3])))
            case "limit":
                x, inner = self._binding(args[0])
                return sympy.Limit(inner(args[1]), x, self(args[2]), term.labels[0])
            case "ultimate":
                x, inner = self._binding(args[0])
                return sympy.Limit(inner(args[1]), x, sympy.oo)
            case "order":
                letter, side = term.labels
                sign = {"+": "positive", "-": "negative"}.get(side) if args[3] is ZERO else None
                x, inner = self._binding(args[0], sign)
                return sympy.Eq(inner(args[1]), _REMAINDERS[letter](inner(args[2]), x, self(args[3])), evaluate=False)
        raise InputError(f"SymPy has no form for {':'.join((term.op, *term.labels))}")

    def _symbol(self, name: str, *facts: str | None) -> sympy.Symbol:
        while name in self.taken:
            name += "'"
        return sympy.Symbol(name, **{fact: True for fact in facts if fact and fact != "complex"})

    def _binding(self, bound: Term, sign: str | None = None) -> tuple[sympy.Symbol, "_ToSympy"]:
        """A symbol that is not in use, and the converter for its scope."""
        x = self._symbol(bound.labels[0], bound.sort, sign)
        return x, _ToSympy({**self.scope, bound: x}, self.taken | {x.name}, self.evaluate)

    def _derivative(self, term: Term) -> sympy.Basic:
        bound, body, point, order = term.args
        if point.op == "variable" and point.sort == bound.sort and point not in body.free - {bound}:
            inner = _ToSympy({**self.scope, bound: self(point)}, self.taken, self.evaluate)
            return sympy.Derivative(inner(body), (self(point), self(order)))
        x, inner = self._binding(bound)
        return sympy.Subs(sympy.Derivative(inner(body), (x, self(order))), x, self(point))

    def _unknown(self, term: Term) -> sympy.Basic:
        name, orders, sign = term.labels
        function = sympy.Function(name, **{SIGN_NAMES.get(sign, "real"): True})
        args, counts, points = list(map(self, term.args)), [], {}
        for k, order in enumerate(map(int, orders.split(","))):
            if order and (not args[k].is_Symbol or sum(term.args[k] in part.free for part in term.args) > 1):
                slot = self._symbol(f"xi_{k + 1}", "real")
                points[slot], args[k] = args[k], slot
            counts += [(args[k], order)] if order else []
        value = sympy.Derivative(function(*args), *counts) if counts else function(*args)
        return sympy.Subs(value, list(points), list(points.values())) if points else value
