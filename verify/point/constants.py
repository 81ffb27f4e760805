"""Real constants such as √2, π or a coordinate that only an enclosure pins down, and their certified signs.

A ball that excludes 0 proves a sign. Zero is proved by algebra: in a number field where the constant is algebraic, and
by an identity where it is not. Where neither succeeds the sign is ``Inconclusive``.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import sympy
from flint import acb, arb, ctx, fmpq, fmpq_poly

from verify.exact.numbers.algebraic import PRECISIONS, Algebraic, Inconclusive, Root, certified_sign
from verify.exact.numbers.convert import binary_fraction, rational, to_sympy
from verify.exact.numbers.evaluate import enclose, value
from verify.exact.numbers.numberfield import NumberField, adjoin_number


@dataclass(frozen=True)
class _Range:
    value: arb

    def ball(self, bits: int) -> acb:
        return acb(self.value)


def values_on(expressions: Iterable[sympy.Expr], variables: Sequence[sympy.Symbol], box: Sequence[arb]) -> list[arb]:
    """Balls that hold the expressions' real parts wherever the variables lie in the box."""
    point: dict[sympy.Symbol, Any] = dict(zip(variables, map(_Range, box), strict=True))
    return [enclose(expression, point).real for expression in expressions]


def midpoint(ball: arb) -> fmpq:
    return binary_fraction(*ball.mid().man_exp())


def atoms(expression: sympy.Expr) -> set[sympy.Expr]:
    """The constants of which the expression is a polynomial with rational coefficients."""
    if expression.is_Rational:
        return set()
    if expression.is_Add or expression.is_Mul:
        return set().union(*map(atoms, expression.args))
    if expression.is_Pow and expression.exp.is_Integer and abs(expression.exp) > 1:
        return atoms(expression.base if expression.exp > 0 else 1 / expression.base)
    return {expression}


def compose(expression: sympy.Expr, images: Mapping[sympy.Expr, Any], one: Any) -> Any:
    """The expression in the ring of ``one``, from the images of its ``atoms``."""
    if expression.is_Rational:
        return one * rational(expression)
    if expression in images:
        return images[expression]
    if expression.is_Pow:
        base = expression.base if expression.exp > 0 else 1 / expression.base
        return compose(base, images, one) ** abs(int(expression.exp))
    result, *others = (compose(part, images, one) for part in expression.args)
    for other in others:
        result = result + other if expression.is_Add else result * other
    return result


@dataclass
class Constants:
    """Expressions in known constants and in the symbols of ``named``, each an ``Algebraic`` or else has a ``ball``.

    The algebraic constants met so far lie in ℚ(``theta``), as the polynomials ``elements``. ``quotients`` gives
    symbols as a numerator and a denominator in θ, which are divided only if algebra is needed: that can be slow.
    """

    named: Mapping[sympy.Symbol, Any] = field(default_factory=dict)
    theta: Algebraic = field(default_factory=lambda: Algebraic.of(0))
    quotients: dict[sympy.Symbol, tuple[list[fmpq], list[fmpq]]] = field(default_factory=dict)
    elements: dict[sympy.Expr, fmpq_poly] = field(default_factory=dict)

    def __getstate__(self) -> tuple:
        elements = {atom: element.coeffs() for atom, element in self.elements.items()}  # FLINT's do not pickle
        return self.named, self.theta, self.quotients, elements

    def __setstate__(self, state: tuple) -> None:
        self.named, self.theta, self.quotients, coefficients = state
        self.elements = {atom: fmpq_poly(listed) for atom, listed in coefficients.items()}

    def ball(self, expression: sympy.Expr, bits: int) -> arb:
        """An enclosure of a real constant, computed with this many bits."""
        with ctx.workprec(bits):
            ball = enclose(expression, self.named)
        if ball.is_finite() and not ball.imag.contains(0):
            raise Inconclusive(f"{expression} is not real")
        return ball.real

    def approximate(self, expression: sympy.Expr, digits: int) -> fmpq:
        """A short rational that agrees with a constant in this many digits."""
        if expression.is_Rational:
            return rational(expression)
        wanted = 4 * digits
        for bits in PRECISIONS if self.sign(expression) else ():
            ball = self.ball(expression, bits + wanted)
            if ball.rel_accuracy_bits() > wanted:
                with ctx.workprec(wanted):
                    return midpoint(+ball)
        return fmpq(0)

    def is_algebraic(self, expression: sympy.Expr) -> bool:
        """Whether the constant is algebraic by its form."""
        if expression.is_Symbol:
            return isinstance(self.named[expression], Algebraic)
        if expression.is_Add or expression.is_Mul:
            return all(map(self.is_algebraic, expression.args))
        if expression.is_Pow:
            return expression.exp.is_Rational and self.is_algebraic(expression.base)
        if expression.func in (sympy.sin, sympy.cos, sympy.tan):
            return bool((expression.args[0] / sympy.pi).is_Rational)
        return expression.is_Rational or isinstance(expression, Root)

    def _algebraic(self, atom: sympy.Expr) -> Algebraic:
        roots = {}
        for angle in atom.atoms(sympy.sin, sympy.cos, sympy.tan):
            minimal = sympy.minimal_polynomial(angle, polys=True).all_coeffs()[::-1]
            found = Algebraic.identify(fmpq_poly([rational(c) for c in minimal]), lambda a=angle: enclose(a, {}))  # type: ignore[misc]
            roots[angle] = found.as_expr()
        return value(atom.xreplace(roots), self.named)

    def _inverse(self, element: fmpq_poly) -> fmpq_poly:
        return NumberField(self.theta.polynomial).inverse(element % self.theta.polynomial)

    def _adjoin(self, atom: sympy.Expr) -> None:
        if atom.is_Pow and atom.exp == -1:
            self.elements[atom] = self._inverse(self.element(atom.base))
            return
        root, self.theta = adjoin_number(self.theta, self._algebraic(atom))
        self.elements = {known: root.lift(old) for known, old in self.elements.items()} | {atom: root.value}

    def adjoin(self, expressions: Iterable[sympy.Expr]) -> None:
        """Let the field hold every algebraic atom of the expressions."""
        while self.quotients:
            symbol, (top, bottom) = self.quotients.popitem()
            self.elements[symbol] = fmpq_poly(top) * self._inverse(fmpq_poly(bottom)) % self.theta.polynomial
        for atom in sympy.ordered(set().union(*map(atoms, expressions))):
            if atom not in self.elements and self.is_algebraic(atom):
                self._adjoin(atom)

    def element(self, expression: sympy.Expr) -> fmpq_poly:
        """An algebraic constant as a polynomial in θ. A later ``adjoin`` may change θ."""
        self.adjoin([expression])
        return compose(expression, self.elements, fmpq_poly(1)) % self.theta.polynomial

    def closed_form(self, expression: sympy.Expr) -> sympy.Expr:
        """The expression with its algebraic symbols written out."""
        return expression.xreplace({s: v.as_expr() for s, v in self.named.items() if isinstance(v, Algebraic)})

    def _proved_zero(self, expression: sympy.Expr) -> bool:
        if self.is_algebraic(expression):
            return self.element(expression).is_zero()
        # As a polynomial in its other atoms, the expression vanishes if all its algebraic coefficients do.
        numerator = sympy.expand(expression.rewrite(sympy.tanh, sympy.exp).as_numer_denom()[0])
        groups: dict[sympy.Expr, sympy.Expr] = {}
        for term in sympy.Add.make_args(numerator):
            algebraic, others = sympy.sift(sympy.Mul.make_args(term), self.is_algebraic, binary=True)
            groups[sympy.Mul(*others)] = groups.get(sympy.Mul(*others), 0) + sympy.Mul(*algebraic)
        if all(self.element(coefficient).is_zero() for coefficient in groups.values()):
            return True
        return bool(sympy.simplify(self.closed_form(numerator)) == 0)

    def sign(self, expression: sympy.Expr) -> int:
        """The sign of a real constant."""
        return certified_sign(lambda: self.ball(expression, ctx.prec), lambda: self._proved_zero(expression))

    def simplest(self, expression: sympy.Expr) -> sympy.Expr:
        """The constant as a rational if it is one in disguise, such as sin²1 + cos²1; else as it is."""
        if expression.is_Rational:
            return expression
        near = to_sympy(midpoint(self.ball(expression, 512))).limit_denominator(10**30)
        if self.ball(expression - near, 512).contains(0) and self._proved_zero(expression - near):
            return near
        return expression
