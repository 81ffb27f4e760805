"""Exact values, signs and truth of SymPy expressions at exact points.

A ball that excludes 0 settles a sign. Where none does, resultants give a polynomial that the value is a root of, and
the ball says which root: radicals keep their principal values, and nothing is squared away.
"""

from collections.abc import Callable, Mapping
from functools import reduce
from operator import add, mul

import sympy
from flint import acb, arb, ctx, fmpq, fmpq_mpoly, fmpq_mpoly_ctx, fmpq_poly

from verify.exact.algebraic import PRECISIONS, Algebraic, Inconclusive, Root
from verify.exact.convert import rational

Point = Mapping[sympy.Symbol, Algebraic]

_FUNCTIONS: dict[type, Callable[[acb], acb]] = {
    getattr(sympy, name): getattr(acb, name)
    for name in ("exp", "log", "sin", "cos", "tan", "atan", "sinh", "cosh", "tanh", "asinh")
}
_SIGNS = {"==": (0,), "!=": (-1, 1), "<": (-1,), "<=": (-1, 0), ">": (1,), ">=": (0, 1)}


class Undefined(ArithmeticError):
    """The expression has no value at the point: it divides by zero, or it is not real where it must be."""


def _select(node: sympy.Expr, point: Point) -> sympy.Expr | None:
    """The piece of a piecewise node that applies at the point; None for any other node."""
    if isinstance(node, sympy.Abs):
        return node.args[0] * sign(node.args[0], point)
    if isinstance(node, sympy.sign):
        return sympy.Integer(sign(node.args[0], point))
    if isinstance(node, sympy.Max | sympy.Min):
        wanted = 1 if isinstance(node, sympy.Max) else -1
        return reduce(lambda best, other: other if sign(other - best, point) == wanted else best, node.args)
    if isinstance(node, sympy.Piecewise):
        for piece, condition in node.args:
            if truth(condition, point):
                return piece
        raise Undefined(f"no piece of {node} applies")
    return None


def enclose(node: sympy.Expr, point: Point) -> acb:
    """A ball around the value, at the working precision."""
    if node.is_Rational:
        return acb(rational(node))
    if node.is_Symbol:
        return point[node].ball(ctx.prec)
    if node.is_Add or node.is_Mul:
        return reduce(add if node.is_Add else mul, (enclose(term, point) for term in node.args))
    if node.is_Pow:
        base = enclose(node.base, point)
        if not node.exp.is_Rational:
            return base ** enclose(node.exp, point)
        root = base if node.exp.q == 1 else base.sqrt() if node.exp.q == 2 else base.root(node.exp.q)
        return root**node.exp.p
    if node.func in _FUNCTIONS:
        return _FUNCTIONS[node.func](enclose(node.args[0], point))
    if isinstance(node, Root):
        return node.value.ball(ctx.prec)
    if node in (sympy.I, sympy.pi, sympy.E):
        return acb(0, 1) if node is sympy.I else acb(arb.pi() if node is sympy.pi else arb.const_e())
    piece = _select(node, point)
    if piece is None:
        raise Inconclusive(f"{node} cannot be evaluated exactly")
    return enclose(piece, point)


class _Tower:
    """An expression as a quotient of polynomials in generators, each algebraic over those before it."""

    def __init__(self, expression: sympy.Expr, point: Point) -> None:
        self.point = point
        radicals = [power for power in expression.atoms(sympy.Pow) if not power.exp.is_Integer]
        room = len(radicals) + len(expression.free_symbols) + len(expression.atoms(Root)) + 2
        self.ring = fmpq_mpoly_ctx.get(("g", room))
        self.one = self.ring.constant(1)
        self.generators: dict[object, fmpq_mpoly] = {}
        self.relations: list[fmpq_mpoly] = []

    def _adjoin(self, key: object, relation: Callable[[fmpq_mpoly], fmpq_mpoly]) -> fmpq_mpoly:
        if key not in self.generators:
            self.generators[key] = self.ring.gen(len(self.relations) + 1)
            self.relations.append(relation(self.generators[key]))
        return self.generators[key]

    def _number(self, number: Algebraic) -> fmpq_mpoly:
        if number.degree == 1:
            return self.ring.constant(number.rational)
        return self._adjoin(number, lambda g: sum(c * g**k for k, c in enumerate(number.minimal)))

    def quotient(self, node: sympy.Expr) -> tuple[fmpq_mpoly, fmpq_mpoly]:
        if node.is_Rational:
            return self.ring.constant(rational(node)), self.one
        if node.is_Symbol or isinstance(node, Root):
            return self._number(self.point[node] if node.is_Symbol else node.value), self.one
        if node is sympy.I:
            return self._adjoin(node, lambda g: g**2 + 1), self.one
        if node.is_Add:
            return reduce(lambda a, b: (a[0] * b[1] + b[0] * a[1], a[1] * b[1]), map(self.quotient, node.args))
        if node.is_Mul:
            return reduce(lambda a, b: (a[0] * b[0], a[1] * b[1]), map(self.quotient, node.args))
        if node.is_Pow and node.exp.is_Rational:
            if node.exp < 0 and is_zero(node.base, self.point):
                raise Undefined(f"{node} divides by zero")
            top, bottom = self.quotient(node.base)
            if node.exp.q > 1:
                top, bottom = self._adjoin((node.base, node.exp.q), lambda g: g**node.exp.q * bottom - top), self.one
            power = abs(node.exp.p)
            return (top**power, bottom**power) if node.exp > 0 else (bottom**power, top**power)
        piece = _select(node, self.point)
        if piece is None:
            raise Inconclusive(f"{node} is not algebraic")
        return self.quotient(piece)

    def annihilator(self, expression: sympy.Expr) -> fmpq_poly:
        """A nonzero polynomial that has the expression's value among its roots."""
        top, bottom = self.quotient(expression)
        polynomial = self.ring.gen(0) * bottom - top
        for index in range(len(self.relations), 0, -1):
            if polynomial.degrees()[index] > 0:
                polynomial = polynomial.resultant(self.relations[index - 1], index)
        if polynomial.is_zero():
            raise Inconclusive(f"a conjugate of {expression} is 0/0")
        terms = {monomial[0]: coefficient for monomial, coefficient in polynomial.terms()}
        return fmpq_poly([terms.get(k, fmpq(0)) for k in range(max(terms) + 1)])


def value(expression: sympy.Expr, point: Point) -> Algebraic:
    """The exact value of an algebraic expression, with principal roots."""
    polynomial = _Tower(expression, point).annihilator(expression)
    if polynomial.degree() == 1:
        return Algebraic.of(-polynomial[0] / polynomial[1])
    return Algebraic.identify(polynomial, lambda: enclose(expression, point))


def is_zero(expression: sympy.Expr, point: Point) -> bool:
    with ctx.workprec(PRECISIONS[1]):
        ball = enclose(expression, point)
    if ball.is_finite() and (ball.is_zero() or not ball.contains(0)):
        return bool(ball.is_zero())
    return value(expression, point).is_zero


def sign(expression: sympy.Expr, point: Point) -> int:
    """The sign of an expression whose value is real."""
    for bits in PRECISIONS[:5:2]:
        with ctx.workprec(bits):
            ball = enclose(expression, point)
        if ball.is_finite() and not ball.imag.contains(0):
            raise Undefined(f"{expression} is not real")
        if ball.is_finite() and ball.imag.is_zero() and (ball.real > 0 or ball.real < 0 or ball.is_zero()):
            return 1 if ball.real > 0 else -1 if ball.real < 0 else 0
    number = value(expression, point)
    if not number.is_real:
        raise Undefined(f"{expression} is not real")
    return number.sign()


def truth(condition: sympy.Basic, point: Point) -> bool:
    """Whether a Boolean combination of real relations holds at the point."""
    if isinstance(condition, sympy.Rel):
        # Unevaluated, so that a side with no value at the point is not cancelled.
        difference = sympy.Add(condition.lhs, sympy.Mul(-1, condition.rhs, evaluate=False), evaluate=False)
        return sign(difference, point) in _SIGNS[condition.rel_op]
    return bool(condition.func(*(truth(part, point) for part in condition.args)) if condition.args else condition)
