"""Exact values, signs and truth at exact points: of the kernel's terms, and of SymPy expressions through them.

A ball that excludes 0 settles a sign. Where none does, resultants give a polynomial that the value is a root of, and
the ball says which root: radicals keep their principal values, and nothing is squared away.
"""

from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import lru_cache, reduce
from operator import add, mod, mul
from typing import Any

import sympy
from flint import acb, ctx, fmpq, fmpq_mat, fmpq_mpoly, fmpq_mpoly_ctx, fmpq_poly

from verify.errors import InputError
from verify.exact.numbers.algebraic import Algebraic, Root
from verify.exact.numbers.convert import from_blocks, identity
from verify.kernel.balls import MAX_BITS, Evaluation, Inconclusive
from verify.kernel.enclosures import quadrature
from verify.kernel.meaning import Meaning
from verify.kernel.refusal import Rejected
from verify.kernel.sorts import SIGNATURES
from verify.kernel.terms import Term, number, substituted
from verify.language.from_sympy import symbol_term, to_term

MAX_DEGREE = 256

# For each variable or symbol an ``fmpq``, an ``fmpq_mat``, an ``Algebraic``, or an algebraic number in SymPy.
# For balls alone, anything with the method ``ball`` of an ``Algebraic`` will do.
Point = Mapping[Any, Any]
Fraction = tuple[fmpq_mpoly, fmpq_mpoly]

_BINDERS = frozenset(op for op, signature in SIGNATURES.items() if signature.scope)
_quadrature = lru_cache(maxsize=256)(quadrature)


class Undefined(ArithmeticError):
    """The expression has no value at the point: it divides by zero, or it is not real where it must be."""


def _power(base: Any, exponent: fmpq) -> fmpq | fmpq_mat | None:
    """None unless it is rational. Then the real power is also the principal one."""
    is_matrix = isinstance(base, fmpq_mat)
    if exponent.q > 1:
        if is_matrix or base < 0 or exponent.q > MAX_DEGREE:
            return None
        root = fmpq(*(part.root(int(exponent.q)) for part in (base.p, base.q)))
        return _power(root, fmpq(exponent.p)) if root ** int(exponent.q) == base else None
    if not is_matrix and base.height_bits() * abs(exponent.p) > MAX_BITS:
        return None
    with suppress(ZeroDivisionError):
        return (base.inv() if is_matrix else 1 / base) ** int(-exponent.p) if exponent < 0 else base ** int(exponent.p)
    return None


# What rational arithmetic makes of rational numbers and matrices.
_RATIONAL: dict[str, Any] = {
    "add": lambda *parts: reduce(add, parts),
    "mul": lambda *parts: reduce(mul, parts),
    "pow": _power,
    "cpow": _power,
    "re": lambda z: z,
    "im": lambda _: fmpq(0),
    "identity": lambda n: identity(int(n)),
    "zeros": lambda m, n: fmpq_mat(int(m), int(n)),
    "list": lambda *row: row,
    "blocks": lambda *rows: from_blocks(rows),
    "transpose": lambda matrix: matrix.transpose(),
    "det": lambda matrix: matrix.det(),
    "trace": lambda matrix: sum((matrix[i, i] for i in range(matrix.nrows())), fmpq(0)),
}


class AtPoint(Evaluation):
    """The kernel's evaluation of classical terms, with values for their variables, exact ties and rational matrices.

    The values are FLINT's, or ``Algebraic``. An integral with no parameter is enclosed on so many ``pieces``.
    """

    def __init__(self, point: Mapping[Term, Any], pieces: int = 64) -> None:
        super().__init__()
        self.point, self.pieces = point, pieces

    def _rational(self, term: Term) -> Any:
        if (operation := _RATIONAL.get(term.op)) is not None:
            parts = [self.rational(part) for part in term.args]
            return None if any(part is None for part in parts) else operation(*parts)
        if (known := self.point.get(term)) is not None:
            return known if isinstance(known, fmpq | fmpq_mat) else getattr(known, "rational", None)
        if term.op == "call" and term.labels == ("floor",) and (inner := self.rational(term.args[0])) is not None:
            return fmpq(inner.floor())
        return super()._rational(term)

    def _ball(self, term: Term) -> acb:
        if term.op == "integral":
            return acb(_quadrature(term, self.pieces))
        return self.point[term].ball(ctx.prec) if term in self.point else super()._ball(term)

    def truth(self, formula: Term) -> bool:
        if formula.op == "integrable":
            return bool(self.ball(Term("integral", *formula.args)).is_finite())
        return super().truth(formula)

    def sign(self, term: Term, real: bool = True) -> int:
        try:
            return super().sign(term, real)
        except Inconclusive:
            found = self.value(Term("re", term) if real and term.sort == "complex" else term)
            return found.sign() if real else int(not found.is_zero)

    def value(self, term: Term) -> Algebraic:
        if (exact := self.rational(term)) is not None:
            return Algebraic.of(exact)
        polynomial = _Tower(self).annihilator(term)
        if polynomial.degree() == 1:
            return Algebraic.of(-polynomial[0] / polynomial[1])
        return Algebraic.identify(polynomial, lambda: self.ball(term))


class _Tower:
    """A term as a quotient of polynomials in generators, each algebraic over those before it."""

    def __init__(self, at: AtPoint) -> None:
        self.at = at
        self.degree = 1
        self.ring = fmpq_mpoly_ctx.get(("g", MAX_DEGREE.bit_length() + 1))  # each generator at least doubles the degree
        self.one = self.ring.constant(1)
        self.generators: dict[Algebraic, fmpq_mpoly] = {}
        self.relations: list[fmpq_mpoly] = []

    def _number(self, value: Algebraic) -> Fraction:
        if value.degree == 1:
            return self.ring.constant(value.rational), self.one
        if value not in self.generators:
            if (degree := self.degree * value.degree) > MAX_DEGREE:
                raise Inconclusive(f"an algebraic number of degree above {MAX_DEGREE} is needed")
            self.degree, self.generators[value] = degree, self.ring.gen(len(self.relations) + 1)
            self.relations.append(sum(c * self.generators[value] ** k for k, c in enumerate(value.minimal)))
        return self.generators[value], self.one

    def _root(self, polynomial: fmpq_poly, enclosure: Callable[[], acb]) -> Fraction:
        return self._number(Algebraic.identify(polynomial, enclosure))

    def quotient(self, term: Term) -> Fraction:
        if (exact := self.at.rational(term)) is not None:
            return self.ring.constant(exact), self.one
        if isinstance(self.at.point.get(term), Algebraic):
            return self._number(self.at.point[term])
        match term.op:
            case "i":
                return self._root(fmpq_poly([1, 0, 1]), lambda: acb(0, 1))
            case "add":
                return reduce(lambda a, b: (a[0] * b[1] + b[0] * a[1], a[1] * b[1]), map(self.quotient, term.args))
            case "mul":
                return reduce(lambda a, b: (a[0] * b[0], a[1] * b[1]), map(self.quotient, term.args))
            case "cases":
                return self.quotient(self.at.chosen(term))
            case "pow" | "cpow" if (exponent := self.at.rational(term.args[1])) is not None:
                return self._power(term.args[0], exponent)
            case "re" | "im":
                z = self.at.value(term.args[0])
                (a, _), (i, _) = self._number(z), self.quotient(Term("i"))
                b, _ = self._root(fmpq_poly(list(z.minimal)), lambda: z.ball(ctx.prec).conjugate())
                return a + b if term.op == "re" else i * (b - a), 2 * self.one
        raise Inconclusive("a number is not known to be algebraic")

    def _power(self, base: Term, exponent: fmpq) -> Fraction:
        if exponent < 0 and self.at.sign(base, real=False) == 0:
            raise Inconclusive("a divisor is zero")
        if exponent.q > MAX_DEGREE or abs(exponent.p) > 10_000:
            raise Inconclusive(f"the exponent {exponent} is too large")
        if exponent.q == 1:
            top, bottom = self.quotient(base)
        else:
            # A root whose degree is lower than it looks, such as √4, would bring conjugates that divide by zero.
            z, q = self.at.value(base), int(exponent.q)
            polynomial = fmpq_poly(list(z.minimal))(fmpq_poly([0] * q + [1]))
            top, bottom = self._root(polynomial, lambda: acb(0) if z.is_zero else z.ball(ctx.prec).root(q))
        power = int(abs(exponent.p))
        return (top**power, bottom**power) if exponent > 0 else (bottom**power, top**power)

    def annihilator(self, term: Term) -> fmpq_poly:
        """A nonzero polynomial that has the term's value among its roots."""
        top, bottom = self.quotient(term)
        polynomial = self.ring.gen(0) * bottom - top
        for index in range(len(self.relations), 0, -1):
            polynomial = reduce(mod, self.relations[:index], polynomial)  # else each resultant swells the next
            if polynomial.degrees()[index] > 0:
                polynomial = polynomial.resultant(self.relations[index - 1], index)
        if polynomial.is_zero():
            raise Inconclusive("a conjugate of a number is 0/0")
        terms = {monomial[0]: coefficient for monomial, coefficient in polynomial.terms()}
        return fmpq_poly([terms.get(k, fmpq(0)) for k in range(max(terms) + 1)])


@lru_cache(maxsize=4096)
def _typed(node: sympy.Basic | Term) -> tuple[Term, dict[Term, Algebraic]]:
    """A term, with a variable for each algebraic number that has no radicals. Real roots are numbered upwards."""
    if isinstance(node, Term):
        return node, {}
    roots = {root: root.value for root in node.atoms(Root)}
    roots |= {
        r: Algebraic(tuple(map(int, r.poly.all_coeffs()[::-1])), r.index)
        for r in node.atoms(sympy.CRootOf)
        if r.is_real
    }
    names = {
        root: symbol_term(sympy.Dummy(f"root{k}", real=z.is_real or None)) for k, (root, z) in enumerate(roots.items())
    }
    try:
        term = to_term(node, principal=isinstance(node, sympy.Expr), names=tuple(names.items()))
    except InputError as error:
        raise (Undefined if node.has(sympy.zoo, sympy.nan) else Inconclusive)(str(error)) from None
    return term, {names[root]: z for root, z in roots.items()}


@lru_cache(maxsize=4096)
def _reading(term: Term) -> tuple[Term, Term]:
    """For a formula, when it is true and when it is false. For a number, its value and when it has one."""
    reader = Meaning()
    return (reader.true(term), reader.false(term)) if term.sort == "truth" else reader.read(term)


def prepared(node: sympy.Basic | Term, point: Point) -> tuple[AtPoint, Term, Term]:
    """The evaluation at the point, and the two classical terms that the kernel reads in a formula or a number."""
    term, constants = _typed(node)
    values = {
        name if isinstance(name, Term) else symbol_term(name): algebraic(z) if isinstance(z, sympy.Expr) else z
        for name, z in point.items()
    }
    at, reading = AtPoint(values | constants), _reading(term)
    if any(not part.ops.isdisjoint(_BINDERS) for part in reading):  # a sum is written out once its ends are numbers
        numbers = {name: number(z) for name in term.free if isinstance(z := at.rational(name), fmpq)}
        reading = _reading(substituted(term, numbers))
    return at, *reading


def _with_value(node: sympy.Expr | Term, point: Point) -> tuple[AtPoint, Term]:
    at, term, needs = prepared(node, point)
    if not at.truth(needs):
        raise Undefined(f"{node} has no value")
    return at, term


def enclose(node: sympy.Expr | Term, point: Point) -> acb:
    """A ball around the value, at the working precision. It is not finite where there may be no value."""
    at, term, _ = prepared(node, point)
    try:
        return at.ball(term)
    except Inconclusive:
        if "cases" not in term.ops:
            raise
        return acb("nan", "nan")


def value(node: sympy.Expr | Term, point: Point) -> Algebraic:
    """The exact value of an algebraic expression, with principal roots."""
    at, term = _with_value(node, point)
    return at.value(term)


def is_zero(node: sympy.Expr | Term, point: Point) -> bool:
    at, term = _with_value(node, point)
    return at.sign(term, real=False) == 0


def sign(node: sympy.Expr | Term, point: Point) -> int:
    """The sign of an expression whose value is real."""
    at, term = _with_value(node, point)
    if term.sort == "complex" and at.sign(Term("im", term)):
        raise Undefined(f"{node} is not real")
    return at.sign(term)


def truth(condition: sympy.Basic | Term, point: Point) -> bool:
    """Whether a condition holds at the point. It has no truth value if a part that it depends on has no value."""
    at, holds, fails = prepared(condition, point)
    if at.truth(holds):
        return True
    if at.truth(fails):
        return False
    raise Undefined(f"{condition} has no value")


def satisfies(condition: sympy.Basic | Term, point: Point) -> bool:
    """Whether a condition is shown to be true at the point. False also where it has no value, or none is found."""
    try:
        at, holds, _ = prepared(condition, point)
        return at.truth(holds)
    except (Undefined, Inconclusive, Rejected):
        return False


@lru_cache(maxsize=1024)
def algebraic(number: sympy.Expr) -> Algebraic:
    return Algebraic.of(fmpq(number.p, number.q)) if number.is_Rational else value(number, {})
