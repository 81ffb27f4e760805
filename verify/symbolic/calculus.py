"""Closed forms of derivatives, integrals, limits, sums and products, none taken on SymPy's word alone."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from math import lcm

import mpmath
import sympy
from sympy import oo
from sympy.core.function import AppliedUndef

from verify.symbolic.complex_parts import Unsupported
from verify.symbolic.derivatives import derivative
from verify.symbolic.identity import by_rewriting, cancels
from verify.symbolic.jets import Jet, as_jet, by_symbols, sidewise
from verify.symbolic.limits import limit
from verify.symbolic.solver import entails

OPERATORS = (sympy.Derivative, sympy.Subs, sympy.Integral, sympy.Limit, sympy.Sum, sympy.Product)
_JUMPS = (sympy.sign, sympy.Piecewise, sympy.floor, sympy.ceiling, sympy.Heaviside, sympy.frac, sympy.Mod, sympy.arg)
_MAX_TERMS = 200


def _has_value(expression: sympy.Expr) -> sympy.Basic:
    """True where the expression is defined and real."""
    return sympy.Le(expression, expression, evaluate=False)


@cache
def _bound(name: str, whole: bool, positive: bool) -> sympy.Dummy:
    """A bound variable that no hypothesis can mention, and that is the same wherever one expression recurs."""
    return sympy.Dummy(
        name, real=True, **{fact: True for fact, so in (("integer", whole), ("positive", positive)) if so}
    )


def _keep_to_assumptions(variable: sympy.Symbol, *reached: sympy.Expr) -> None:
    """SymPy has used a bound variable's declared sign already: for a positive x, ∫|x| over [−1, 1] arrives as ∫x."""
    for value in reached:
        if (variable.is_nonnegative and value.is_extended_negative) or (
            variable.is_nonpositive and value.is_extended_positive
        ):
            raise Unsupported(f"{variable} takes values that its declared sign rules out; declare it real")


class Calculus:
    """Evaluates operators under hypotheses, and records each closed form in ``steps`` with how it was checked.

    ``hints`` are expressions that may hold the closed form, such as the other side of an identity. With ``fold``
    off, finite sums and products of symbolic length stay as they are.
    """

    def __init__(self, given: Sequence[sympy.Basic] = (), hints: Sequence[sympy.Expr] = (), fold: bool = True) -> None:
        # z3 reads every symbol as real, and would take z² = a to mean that a ≥ 0.
        self.given = tuple(part for part in given if all(symbol.is_real for symbol in part.free_symbols))
        self.hints = [hint for hint in hints if not hint.has(*OPERATORS, AppliedUndef, oo, -oo)]
        self.fold = fold
        self.steps: list[tuple[sympy.Expr, sympy.Expr, str]] = []

    def evaluate(self, node: sympy.Basic) -> sympy.Basic:
        """The expression or condition with jets for its undefined functions, and no operator that has a closed form."""
        result = self._evaluate(by_symbols(node))
        if result.has(sympy.nan, sympy.zoo):
            raise Unsupported(f"{node} has no value")
        return result

    def _evaluate(self, node: sympy.Basic, keep: tuple[sympy.Symbol, ...] = ()) -> sympy.Basic:
        """``keep`` lists variables about to be differentiated by, for which Leibniz's rule needs no closed form."""
        if not node.has(*OPERATORS, AppliedUndef):
            return node
        if not isinstance(node, sympy.Expr):
            return sidewise(node, self._evaluate)
        if isinstance(node, sympy.Derivative):
            return self._derivative(node)
        if isinstance(node, sympy.Subs):
            slots = [sympy.Dummy(real=True) for _ in node.variables]
            body = self._evaluate(node.expr.xreplace(dict(zip(node.variables, slots, strict=True))))
            return self._evaluate(body.xreplace(dict(zip(slots, map(self._evaluate, node.point), strict=True))))
        if isinstance(node, sympy.Limit):
            return self._limit(node)
        if isinstance(node, sympy.Integral | sympy.Sum | sympy.Product):
            return self._ranged(node, keep)
        arguments = [self._evaluate(argument, keep) for argument in node.args]
        if isinstance(node, AppliedUndef):
            return as_jet(node, arguments)
        return node.func(*arguments)

    def _record(self, node: sympy.Expr, value: sympy.Expr, how: str) -> sympy.Expr:
        self.steps.append((node, value, how))
        return value

    def _holds(self, condition: sympy.Basic, *also: sympy.Basic) -> bool:
        real = all(symbol.is_real for symbol in condition.free_symbols)
        return real and entails((*self.given, *also), condition)

    def _defined(self, expression: sympy.Expr, *where: sympy.Basic) -> bool:
        return bool(expression.free_symbols and expression.is_polynomial()) or self._holds(
            _has_value(expression), *where
        )

    def _derivative(self, node: sympy.Derivative) -> sympy.Expr:
        if not all(count.is_Integer for _, count in node.variable_count):
            raise Unsupported(f"{node} is of symbolic order")
        result = self._evaluate(node.expr, keep=node.variables)
        for variable in node.variables:
            # SymPy differentiates across kinks and jumps: to it |x| has slope 0 at 0.
            for kink in sympy.ordered(result.atoms(sympy.Abs, sympy.Max, sympy.Min, *_JUMPS)):
                smooth = isinstance(kink, sympy.Abs | sympy.sign) and self._holds(sympy.Gt(kink**2, 0, evaluate=False))
                if kink.has(variable) and not (smooth and self._holds(_has_value(kink.args[0]))):
                    raise Unsupported(f"{kink} may not be differentiable")
            result = derivative(result, variable).replace(sympy.DiracDelta, lambda *_: sympy.S.Zero)
        if result.has(sympy.Derivative):
            raise Unsupported(f"SymPy cannot evaluate {node}")
        return self._record(node, self._evaluate(result), "by the rules of differentiation")

    def _limit(self, node: sympy.Limit) -> sympy.Expr:
        body, variable, point, side = node.args
        beside = [sympy.Integer(f"{sign}1") for sign in str(side)] if point == 0 else []
        _keep_to_assumptions(variable, point, *beside)
        weight, fold = body.as_coeff_Mul()
        if isinstance(fold, sympy.Sum | sympy.Product) and point == oo and len(fold.limits) == 1:
            index, low, high = fold.limits[0]
            if (high - variable).is_Integer and not sympy.Tuple(fold.function, low).has(variable):
                return weight * self._evaluate(fold.func(fold.function, (index, low, oo)))
        # The variable is bound, so the hypotheses say nothing of it.
        bound = sympy.Dummy(variable.name, **(variable.assumptions0 | {"real": True}))
        if variable.is_integer and point not in (oo, -oo):
            raise Unsupported(f"the integer {variable} cannot tend to {point}")
        body = Calculus(self.given)._evaluate(body.xreplace({variable: bound}))
        if body.has(*OPERATORS):
            raise Unsupported(f"{node} needs a closed form that was not found")
        value = limit(body, bound, self._evaluate(point), str(side), self.given)
        return self._record(node, value, "by the algebra of limits; mpmath confirms any part left to SymPy")

    def _ranged(self, node: sympy.Integral | sympy.Sum | sympy.Product, keep: tuple[sympy.Symbol, ...]) -> sympy.Expr:
        *inner, (variable, *ends) = node.limits
        if len(ends) != 2:
            raise Unsupported(f"{node} has no limits")
        low, high = map(self._evaluate, ends)
        integral = isinstance(node, sympy.Integral)
        if integral and variable.is_integer:
            raise Unsupported(f"the integer {variable} cannot be integrated over; declare it real")
        _keep_to_assumptions(variable, low, high)
        body = node.func(node.function, *inner) if inner else node.function
        if not integral and (high - low).is_Integer and -1 <= high - low < _MAX_TERMS:
            terms = (self._evaluate(body.subs(variable, low + k)) for k in range(high - low + 1))
            return sympy.Add(*terms) if isinstance(node, sympy.Sum) else sympy.Mul(*terms)
        if integral and low == high:
            return sympy.S.Zero
        positive = bool(low.is_positive and (high.is_extended_positive or not integral))
        x = _bound(variable.name, not integral, positive)
        if (x != variable and node.has(x)) or x in sympy.Tuple(low, high, *self.given).free_symbols:
            x = sympy.Dummy(variable.name, **x.assumptions0)
        inside = _between(x, low, high) if integral else sympy.And(*_ordered(low, x, high, sympy.Le))
        body = Calculus((*self.given, inside), fold=self.fold)._evaluate(body.xreplace({variable: x}))
        kept = node.func(body, (x, low, high))
        finite = not sympy.Tuple(low, high).has(oo, -oo)
        if integral:
            leibniz = (
                finite
                and bool(keep)
                and not body.has(*keep)
                and not body.has(Jet)
                and self._defined(body, sympy.Or(inside, *(sympy.Eq(x, end, evaluate=False) for end in (low, high))))
            )
            if finite and not body.has(*_JUMPS) and (body.has(Jet) or leibniz):
                return kept
            return self._record(node, *self._integral(body, x, low, high))
        if not finite:
            return self._record(node, *self._series(node.func, body, x, low, high, inside))
        if not (low.is_integer and high.is_integer and self._holds(sympy.Le(low, high + 1, evaluate=False))):
            raise Unsupported(f"the limits of {node} may be reversed, or not whole")
        closed = self._telescoped(node.func, body, x, low, high) if self.fold and not body.has(Jet) else None
        return kept if closed is None else self._record(node, closed, "checked by induction")

    def _guesses(self, x: sympy.Symbol, end: sympy.Expr) -> Iterator[sympy.Expr]:
        """Each hint as a function of the upper limit, where that is a symbol plus a constant."""
        shift, symbol = end.as_coeff_Add()
        if symbol.is_Symbol:
            yield from (hint.xreplace({symbol: x - shift}) for hint in self.hints if hint.has(symbol))

    def _integral(self, f: sympy.Expr, x: sympy.Symbol, low: sympy.Expr, high: sympy.Expr) -> tuple[sympy.Expr, str]:
        def candidates() -> Iterator[sympy.Expr]:
            yield from self._guesses(x, high)
            # SymPy is far quicker once x = uᴺ has cleared the roots of x.
            degree = lcm(
                1, *(p.exp.q for p in f.atoms(sympy.Pow) if p.base == x and p.exp.is_Rational and x.is_positive)
            )
            found = sympy.integrate(f.xreplace({x: x**degree}) * (x**degree).diff(x), x, conds="none")
            yield (found := found.xreplace({x: sympy.root(x, degree)}))
            yield found.replace(sympy.log, lambda u: sympy.log(u**2) / 2)

        inside = _between(x, low, high)
        if not self._defined(f, inside):
            raise Unsupported(f"{f} may have no real value between {low} and {high}")
        for F in candidates():
            # An antiderivative that is undefined somewhere inside may jump there, as −1/x does for 1/x².
            if F.has(sympy.Integral, *_JUMPS) or not by_rewriting(derivative(F, x) - f, (*self.given, inside)):
                continue
            if all(self._defined(part, inside) for part in (F, derivative(F, x))):
                value = self._at_end(F, x, high, low) - self._at_end(F, x, low, high)
                return value, "the antiderivative is continuous on the range, and differentiates back"
        terms = [term.as_independent(x, as_Add=False) for term in sympy.Add.make_args(sympy.expand_mul(f))]
        known = [(c, *_by_quadrature(sympy.Integral(rest, (x, low, high)))) for c, rest in terms]
        return sympy.Add(*(c * value for c, value, _ in known)), known[0][2]

    def _at_end(self, F: sympy.Expr, x: sympy.Symbol, end: sympy.Expr, other: sympy.Expr) -> sympy.Expr:
        if end in (oo, -oo):
            return limit(F, x, end, "", self.given)
        if self._defined(F, *_ordered(end, x, end, sympy.Le)):
            return F.xreplace({x: end})
        for side, (a, b) in {"+": (end, other), "-": (other, end)}.items():
            if a == -oo or b == oo or (other.is_finite and self._holds(sympy.Lt(a, b, evaluate=False))):
                return limit(F, x, end, side, self.given)
        raise Unsupported(f"{F} may have no value at {end}")

    def _telescoped(
        self, kind: type, term: sympy.Expr, x: sympy.Symbol, low: sympy.Expr, high: sympy.Expr
    ) -> sympy.Expr | None:
        """A closed form S with S(low − 1) empty and S(x) = S(x − 1) joined with the term, or None."""
        n = sympy.Dummy("n", integer=True)
        term, empty = term.xreplace({x: n}), int(kind is sympy.Product)

        def candidates() -> Iterator[sympy.Expr]:
            yield from self._guesses(n, high)
            found = kind(term.xreplace({n: x}), (x, low, n)).doit()
            yield from (piece for piece, _ in found.args) if isinstance(found, sympy.Piecewise) else [found]
            yield sympy.piecewise_fold(found).args[-1][0] if found.has(sympy.Piecewise) else sympy.combsimp(found)

        for S in candidates():
            before = S.xreplace({n: n - 1})
            step = S - (before * term if empty else before + term)
            if S.has(kind) or not by_rewriting(S.xreplace({n: low - 1}) - empty, self.given):
                continue
            defined = self._defined(S, *_ordered(low - 1, n, high, sympy.Le))
            if defined and self._defined(term, *_ordered(low, n, high, sympy.Le)) and cancels(step):
                return S.xreplace({n: high}) if high != oo else limit(S, n, oo, "", self.given)
        return None

    def _series(
        self, kind: type, term: sympy.Expr, x: sympy.Symbol, low: sympy.Expr, high: sympy.Expr, inside: sympy.Basic
    ) -> tuple[sympy.Expr, str]:
        if high == oo and low.is_integer and self._defined(term, inside):
            with suppress(Unsupported):
                if kind is sympy.Sum:
                    weight = limit(sympy.powsimp(x * term), x, oo, "", self.given)
                else:
                    near_one = limit(term, x, oo, "", self.given) == 1
                    weight = limit(sympy.expand(x * (1 - term)), x, oo, "", self.given) if near_one else sympy.S.Zero
                for sign in (1, -1) if kind is sympy.Sum else (1,):
                    if weight != 0 and self._holds(sympy.Gt(sign * weight, 0, evaluate=False)):
                        return (
                            sign * oo if kind is sympy.Sum else sympy.S.Zero,
                            "by comparison with the harmonic series",
                        )
            if (closed := self._telescoped(kind, term, x, low, oo)) is not None:
                return closed, "the limit of partial results that are checked by induction"
        return _by_quadrature(kind(term, (x, low, high)))


def _ordered(low: sympy.Expr, x: sympy.Symbol, high: sympy.Expr, less: type[sympy.Rel]) -> list[sympy.Basic]:
    return [less(a, b, evaluate=False) for a, b in ((low, x), (x, high)) if a != -oo and b != oo]


def _between(x: sympy.Symbol, a: sympy.Expr, b: sympy.Expr) -> sympy.Basic:
    orders = [(low, high) for low, high in ((a, b), (b, a)) if low != oo and high != -oo]
    return sympy.Or(*(sympy.And(*_ordered(low, x, high, sympy.Lt)) for low, high in orders))


def _by_quadrature(node: sympy.Integral | sympy.Sum | sympy.Product) -> tuple[sympy.Expr, str]:
    """SymPy's value of a definite integral or series with no parameter, if mpmath finds the same."""
    if node.free_symbols or node.has(Jet):
        raise Unsupported(f"no closed form of {node} could be checked for every value of its parameters")
    value = sympy.nan
    with suppress(ValueError, NotImplementedError):
        if isinstance(node, sympy.Integral) or node.is_convergent():  # mpmath gives values to divergent series too
            value = node.doit()
    if not value.has(*OPERATORS, sympy.AccumBounds) and value.is_finite:
        x, *ends = node.limits[0]
        method = {sympy.Integral: mpmath.quad, sympy.Sum: mpmath.nsum, sympy.Product: mpmath.nprod}[node.func]
        with mpmath.workdps(30), suppress(ZeroDivisionError):
            expected, *limits = (sympy.lambdify((), part, "mpmath")() for part in (value, *ends))
            found = method(sympy.lambdify(x, node.function, "mpmath"), limits)
            if abs(found - expected) <= (abs(expected) or 1) * mpmath.mpf(10) ** -14:
                return value, "SymPy's closed form, which mpmath confirms to 14 digits"
    raise Unsupported(f"no closed form of {node} was confirmed")
