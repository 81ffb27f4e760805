"""SymPy values as terms. A value is taken as it arrives, and nothing in it is evaluated."""

from collections.abc import Iterator, Mapping
from functools import cache, lru_cache

import sympy
from flint import fmpq
from sympy.core.function import AppliedUndef

from verify.errors import InputError
from verify.kernel import terms
from verify.kernel.functions import NAMES
from verify.kernel.terms import BOUND, INFINITY, NOTHING, ONE, TRUE, Term, call, number, power, variable
from verify.language import matrix_terms, vector_terms
from verify.language.branches import with_branches
from verify.language.orders import Remainder
from verify.language.remainders import PendingOrder

SIGNS = {"positive": ">", "negative": "<", "nonnegative": ">=", "nonpositive": "<=", "nonzero": "!="}
SIGN_NAMES = {op: fact for fact, op in SIGNS.items()}
FUNCTIONS = {getattr(sympy, name.capitalize() if name in ("abs", "max", "min") else name): name for name in NAMES}
_CONSTANTS = {
    sympy.pi: terms.PI, sympy.I: terms.I, sympy.E: call("exp", ONE), sympy.oo: INFINITY["+"], -sympy.oo: INFINITY["-"],
    sympy.true: TRUE, sympy.false: terms.FALSE,
}  # fmt: skip
OPERATORS = {
    sympy.Add: "add", sympy.Mul: "mul", sympy.re: "re", sympy.im: "im", sympy.Tuple: "list",
    sympy.And: "and", sympy.Or: "or", sympy.Not: "not", sympy.Implies: "implies",
    sympy.Eq: "=", sympy.Ne: "!=", sympy.Lt: "<", sympy.Le: "<=", sympy.Gt: ">", sympy.Ge: ">=",
}  # fmt: skip
RANGED = {sympy.Sum: "sum", sympy.Product: "product", sympy.Integral: "integral"}

Scope = Mapping[sympy.Basic, Term]


@lru_cache(maxsize=4096)
def symbol_term(symbol: sympy.Symbol) -> Term:
    """A symbol is complex unless it is declared otherwise. The term remembers the declaration, for the way back."""
    sort = "integer" if symbol.is_integer else "real" if symbol.is_real else "complex"
    if not symbol.is_commutative or symbol.is_real is False or symbol.is_infinite:
        raise InputError(f"the symbol {symbol} must be a finite number that may be real")
    return variable(str(symbol), sort, _declaration(frozenset(symbol.assumptions0.items())))


@cache
def _declaration(facts: frozenset[tuple[str, bool]]) -> str:
    """The fewest assumptions that give all of these: one symbol may be declared in several ways."""
    stated = sorted(
        facts, key=lambda item: (item[1], "extended" not in item[0], item[0] in (*SIGNS, "integer", "real"), item)
    )
    for item in list(stated):
        rest = [other for other in stated if other != item]
        if sympy.Symbol("", **dict(rest)).assumptions0 == dict(facts):
            stated = rest
    return ",".join(fact if so else f"not {fact}" for fact, so in stated)


@lru_cache(maxsize=4096)
def symbol_of(term: Term) -> sympy.Symbol:
    """The SymPy symbol for a variable that stands for a number."""
    name, sort, stated = term.labels
    facts = {} if stated == BOUND else {f.removeprefix("not "): " " not in f for f in stated.split(",") if f}
    return sympy.Symbol(name, **(facts or ({} if sort == "complex" else {sort: True})))


def sign_of(node: sympy.Expr) -> str:
    """How SymPy's assumptions say that a symbol compares with 0; empty if they do not."""
    return next((op for fact, op in SIGNS.items() if getattr(node, f"is_{fact}")), "")


def declared_signs(*parts: Term) -> Iterator[Term]:
    """What was declared of the free variables, as hypotheses. The kernel knows nothing else of them."""
    for name in sorted(frozenset().union(*(part.free for part in parts)), key=lambda name: name.labels):
        if name.op == "variable" and name.sort in ("integer", "real") and (op := sign_of(symbol_of(name))):
            yield Term(op, name, terms.ZERO)


@lru_cache(maxsize=8192)
def to_term(
    node: sympy.Basic | Term, principal: bool = False, names: tuple[tuple[sympy.Basic, Term], ...] = ()
) -> Term:
    """With ``principal``, roots and logarithms may be complex from the start, as on the side of an equation.

    ``names`` gives the terms for some of the parts.
    """
    return with_branches(node if isinstance(node, Term) else _FromSympy(dict(names))(node), principal)


def declared(name: Term, fact: str) -> Term:
    """The variable with one more of SymPy's assumptions."""
    return symbol_term(sympy.Symbol(name.labels[0], **(symbol_of(name).assumptions0 | {fact: True})))


class _FromSympy:
    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        self._done: dict[sympy.Basic, Term] = dict(scope)

    def __call__(self, node: sympy.Basic) -> Term:
        if node not in self._done:
            self._done[node] = self._convert(node)
        return self._done[node]

    def _convert(self, node: sympy.Basic) -> Term:
        if node.is_Rational:
            return number(fmpq(node.p, node.q))
        if node in _CONSTANTS:
            return _CONSTANTS[node]
        for subject in (vector_terms, matrix_terms):
            if (term := subject.to_term(node, self)) is not None:
                return term
        if node.func in OPERATORS:
            return Term(OPERATORS[node.func], *map(self, node.args))
        if node.func in FUNCTIONS:
            return call(FUNCTIONS[node.func], *map(self, node.args))
        return self._special(node)

    def _special(self, node: sympy.Basic) -> Term:
        match node:
            case sympy.Symbol():
                return symbol_term(node)
            case sympy.Pow():
                return power(self(node.base), self(node.exp))
            case sympy.Equivalent():
                head, *others = map(self, sympy.ordered(node.args))
                return terms.every(*(Term("iff", head, other) for other in others))
            case sympy.Piecewise():
                result = NOTHING
                for piece, condition in reversed(node.args):
                    result = (
                        self(piece) if condition is sympy.true else Term("cases", self(condition), self(piece), result)
                    )
                return result
            case AppliedUndef():
                return self._unknown(node)
            case sympy.Derivative():
                return self._derivative(node.expr, list(node.variable_count))
            case sympy.Subs():
                points = dict(zip(node.variables, map(self, node.point), strict=True))
                value = self._within(node.expr, points)(node.expr)
                # SymPy has simplified the body by each variable's declared sign, so it has no value beyond that.
                signs = [Term(op, point, terms.ZERO) for x, point in points.items() if (op := sign_of(x))]
                return Term("cases", terms.every(*signs), value, NOTHING) if signs else value
            case sympy.Limit():
                body, x, point, side = node.args
                bound, inner = self._binding(x, "integer" if x.is_integer else "real", body)
                return Term("limit", bound, inner(body), self(point), labels=(str(side),))
            case sympy.Sum() | sympy.Product() | sympy.Integral():
                return self._ranged(node)
            case Remainder():
                bound, x, point = map(self, node.args)
                return PendingOrder(node.letter, bound, x, point).term
            case sympy.Order():
                raise InputError(f"SymPy has already simplified {node}; import O from verify, after SymPy's names")
        what = f"the function {node.func.__name__}" if node.args else str(node)
        raise InputError(f"verify does not know {what}; the functions are {', '.join(sorted(NAMES))}")

    def _unknown(self, node: AppliedUndef) -> Term:
        facts = node.func.default_assumptions
        if facts.get("real") is False or any(facts.get(f) is not None for f in ("integer", "rational", "algebraic")):
            raise InputError(f"the undefined function {node.func} is real and smooth; only its sign can be declared")
        sign = next((op for fact, op in SIGNS.items() if facts.get(fact)), "")
        return Term("unknown", *map(self, node.args), labels=(node.name, ",".join("0" * len(node.args)), sign))

    def _binding(self, symbol: sympy.Basic, sort: str, body: sympy.Basic) -> tuple[Term, "_FromSympy"]:
        """A bound variable that hides none in use, and the converter for its scope."""
        name = symbol.name if symbol.is_Symbol and not symbol.name.startswith("Dummy_") else "xi"
        taken = {other.labels[0] for value in self.scope.values() for other in value.free if terms.is_bound(other)}
        while name in taken:
            name += "'"
        bound = variable(name, sort, BOUND)
        return bound, self._within(body, {symbol: bound})

    def _within(self, body: sympy.Basic, names: Scope) -> "_FromSympy":
        """Within ∂/∂f(t), f(t) is a variable. Then f′(t) is another, and nothing else can hold f(t) as t moves."""
        stale = [part for part in self.scope if part not in names and not part.free_symbols.isdisjoint(names)]
        if held := [part for part in stale if body != part and body.has(part)]:
            raise InputError(f"{held[0]} is taken as a variable, and also moves in {body}; write out the inner step")
        return _FromSympy({**{part: term for part, term in self.scope.items() if part not in stale}, **names})

    def _derivative(self, body: sympy.Expr, counts: list[tuple[sympy.Expr, sympy.Expr]]) -> Term:
        """SymPy also differentiates by a function's value, as in ∂f(g(t))/∂g(t)."""
        if not counts:
            return self(body)
        x, order = counts[-1]
        point = self(x)
        bound, inner = self._binding(x, "complex" if point.sort == "complex" else "real", body)
        if x.is_integer:
            raise InputError(f"nothing can be differentiated by the integer {x}; declare it real")
        return Term("derivative", bound, inner._derivative(body, counts[:-1]), point, self(order))

    def _ranged(self, node: sympy.Sum | sympy.Product | sympy.Integral) -> Term:
        *inside, (x, *ends) = node.limits
        if len(ends) != 2:
            raise InputError(f"{node} is indefinite; give it limits, or differentiate the other side")
        body = node.func(node.function, *inside) if inside else node.function
        bound, inner = self._binding(x, "real" if isinstance(node, sympy.Integral) else "integer", body)
        return Term(RANGED[node.func], bound, inner(body), *map(self, ends))
