"""Real arithmetic by z3."""

import operator
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import reduce
from typing import Literal

import sympy
import z3

_RELATIONS = {
    "==": operator.eq, "!=": operator.ne, "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge,
}  # fmt: skip
_SIGNS = {"positive": ">", "negative": "<", "nonnegative": ">=", "nonpositive": "<=", "nonzero": "!="}


@dataclass(frozen=True)
class Answer:
    """``candidate`` comes with a point to recheck exactly; ``unknown`` and ``vacuous`` with the reason."""

    status: Literal["proved", "candidate", "vacuous", "unknown"]
    why: str = ""
    point: dict[sympy.Symbol, sympy.Expr] = field(default_factory=dict)


class _Unsupported(Exception):
    pass


class _Translation:
    """SymPy to z3, in a context of its own so that no earlier query can change an answer.

    z3 gives x/0 and the root of a negative number arbitrary values, so each quotient and root is a fresh variable that
    is pinned only where it is defined. Integers are relaxed to reals, which keeps proofs sound.
    """

    def __init__(self) -> None:
        self.context = z3.Context()
        self.variables: dict[sympy.Basic, z3.ArithRef] = {}
        self.facts: list[z3.BoolRef] = []
        self.domains: dict[sympy.Basic, z3.BoolRef] = {}

    def _fresh(self, node: sympy.Basic) -> z3.ArithRef:
        self.variables[node] = z3.Real(f"v{len(self.variables)}", self.context)
        return self.variables[node]

    def defined(self, node: sympy.Basic) -> z3.BoolRef:
        """Every quotient and root inside a node that was translated has a value."""
        return z3.And(*(domain for part, domain in self.domains.items() if node.has(part)), self.context)

    def formula(self, node: sympy.Basic) -> z3.BoolRef:
        if isinstance(node, sympy.Rel):
            return _RELATIONS[node.rel_op](self.term(node.lhs), self.term(node.rhs))
        if node in (sympy.true, sympy.false):
            return z3.BoolVal(bool(node), self.context)
        if isinstance(node, sympy.And | sympy.Or | sympy.Not | sympy.Implies):
            return getattr(z3, type(node).__name__)(*map(self.formula, node.args))
        if isinstance(node, sympy.Equivalent):
            first, *others = map(self.formula, node.args)
            return z3.And(*(first == other for other in others))
        raise _Unsupported(node)

    def term(self, node: sympy.Expr) -> z3.ArithRef:
        if node in self.variables:
            return self.variables[node]
        if node.is_Rational:
            return z3.RealVal(f"{node.p}/{node.q}", self.context)
        if node.is_Symbol:
            return self._symbol(node)
        if node.is_Add or node.is_Mul:
            return reduce(operator.add if node.is_Add else operator.mul, map(self.term, node.args))
        if node.is_Pow and node.exp.is_Rational:
            return self._power(node)
        if isinstance(node, sympy.Abs):
            inner = self.term(node.args[0])
            return z3.If(inner >= 0, inner, -inner)
        if isinstance(node, sympy.Max | sympy.Min):
            wins = operator.ge if isinstance(node, sympy.Max) else operator.le
            return reduce(lambda a, b: z3.If(wins(a, b), a, b), map(self.term, node.args))
        raise _Unsupported(node)

    def _symbol(self, symbol: sympy.Symbol) -> z3.ArithRef:
        variable = self._fresh(symbol)
        self.facts += [_RELATIONS[op](variable, 0) for fact, op in _SIGNS.items() if getattr(symbol, f"is_{fact}")]
        if symbol.is_integer:
            self.facts.append(z3.Or(variable <= -1, variable == 0, variable >= 1))
        return variable

    def _power(self, node: sympy.Pow) -> z3.ArithRef:
        base, power = self.term(node.base), node.exp
        if power.q > 1:
            key = sympy.Tuple(node.base, power.q)
            if key not in self.variables:
                root = self._fresh(key)
                self.facts.append(z3.Implies(base >= 0, z3.And(root >= 0, z3.Product([root] * power.q) == base)))
            self.domains[node] = base >= 0 if power > 0 else base > 0
            base = self.variables[key]
        elif power < 0:
            self.domains[node] = base != 0
        if power < 0:
            key = sympy.Tuple(node.base, -power.q)
            if key not in self.variables:
                self.facts.append(z3.Implies(base != 0, self._fresh(key) * base == 1))
            base = self.variables[key]
        return z3.Product([base] * abs(power.p)) if power else z3.RealVal(1, self.context)

    def solve(self, formulas: Sequence[z3.BoolRef], seconds: float) -> tuple[z3.CheckSatResult, z3.Solver]:
        solver = z3.SolverFor("QF_NRA", ctx=self.context)
        solver.set(timeout=int(seconds * 1000))
        solver.add(*self.facts, *formulas)
        return solver.check(), solver

    def point(self, model: z3.ModelRef) -> dict[sympy.Symbol, sympy.Expr]:
        point = {}
        for symbol, variable in self.variables.items():
            if symbol.is_Symbol:
                value = model.eval(variable, model_completion=True)
                if z3.is_rational_value(value):
                    point[symbol] = sympy.Rational(value.as_fraction())
                else:
                    coefficients = [sympy.Rational(c.as_fraction()) for c in reversed(value.poly())]
                    point[symbol] = sympy.rootof(sympy.Poly(coefficients, sympy.Symbol("x")), value.index() - 1)
        return point


def prove(given: Sequence[sympy.Basic], then: sympy.Basic, *, seconds: float = 30) -> Answer:
    """Whether ``then`` is defined and true for all real values that satisfy ``given`` and the symbols' assumptions."""
    translation = _Translation()
    try:
        hypotheses = [translation.formula(hypothesis) for hypothesis in given]
        conclusion = translation.formula(then)
    except _Unsupported as unsupported:
        return Answer("unknown", f"z3 has no theory of {unsupported}")
    # A single relation cannot hold where it is undefined; a disjunction can.
    hypotheses += [translation.defined(hypothesis) for hypothesis in given if isinstance(hypothesis, sympy.Rel)]
    defined = translation.defined(then)

    status, solver = translation.solve([*hypotheses, defined, z3.Not(conclusion)], seconds)
    if status == z3.sat:
        return Answer("candidate", point=translation.point(solver.model()))
    if status != z3.unsat:
        return Answer("unknown", f"z3 answered unknown ({solver.reason_unknown()})")
    if translation.solve([*hypotheses, z3.Not(defined)], seconds)[0] != z3.unsat:
        return Answer("unknown", "the hypotheses do not keep every denominator nonzero and every radicand nonnegative")
    status, solver = translation.solve(hypotheses, seconds)
    if status == z3.unsat:
        return Answer("vacuous", "the hypotheses contradict one another")
    if status != z3.sat:
        return Answer("unknown", "z3 could not show that the hypotheses can be satisfied")
    return Answer("proved", point=translation.point(solver.model()))
