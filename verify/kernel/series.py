"""Asymptotic expansions as t → +∞, with remainders: Taylor's theorem, and the arithmetic of O(·).

An expansion exists only if the term has a value for all large t. Each condition on the parameters is strict, so an
expansion is uniform while they range over a compact set. That lets sin u, for an unbounded u, be expanded as the
constant sin s: the conditions are then asked for every s.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import accumulate
from math import factorial

from flint import fmpq

from verify.kernel.algebra import Algebra
from verify.kernel.balls import SIGNS
from verify.kernel.derivatives import derivative
from verify.kernel.evident import Evident
from verify.kernel.functions import PRIMITIVES, cos, holomorphic
from verify.kernel.monomials import UNIT, Growth, Monomial
from verify.kernel.quotients import Quotient
from verify.kernel.refusal import Rejected, require
from verify.kernel.sorts.signature import NUMBER, REAL
from verify.kernel.terms import (
    HALF,
    PI,
    Term,
    body_at,
    call,
    equal,
    for_all,
    fresh,
    negated,
    substituted,
    unequal,
)

MAX_TERMS = 400


@dataclass(frozen=True)
class Expanded:
    """Σ c·monomial + O(Σ errors)."""

    terms: dict[Monomial, Quotient]
    errors: tuple[Monomial, ...] = ()


class Expansion:
    """Expands the bodies of one binder, with ``order`` terms of each Taylor series."""

    def __init__(self, binder: Term, order: int, known: Evident) -> None:
        self.binder, self.order, self.known = binder, order, known
        self.t = fresh(binder.args[0].sort, binder, *known.given)
        self.swings: dict[Term, Term] = {}
        self.algebra = Algebra(self.knows)
        self.growth = Growth(self.algebra)
        self._series: dict[Term, Expanded] = {}
        self._settled: dict[Term, Term] = {}

    def knows(self, condition: Term) -> bool:
        return self.known.knows(reduce(lambda inner, s: for_all(s, inner), self.swings.values(), condition))

    def body(self, which: int = 1) -> Term:
        """A body, with each case chosen that applies for all large t."""
        return self._settle(body_at(self.binder, self.t, which))

    def _settle(self, term: Term) -> Term:
        if term not in self._settled:
            if term.op == "cases" and self.t in term.free:
                self._settled[term] = self._settle(term.args[1 if self.eventually(term.args[0]) else 2])
            elif term.op == "cases" and (self.knows(term.args[0]) or self.knows(negated(term.args[0]))):
                self._settled[term] = self._settle(term.args[1 if self.knows(term.args[0]) else 2])
            elif term.op in ("add", "mul", "pow", "cpow", "call", "principal", "re", "im", "unknown"):
                step = Evident(()).step(whole := term.with_args(map(self._settle, term.args)))
                self._settled[term] = whole if step is whole else self._settle(step)
            else:
                self._settled[term] = term
        return self._settled[term]

    def eventually(self, formula: Term) -> bool:
        """Its truth for all large t. A formula that may keep changing is refused."""
        if formula.op in ("and", "or"):
            decisive, doubt = formula.op == "or", None
            for part in formula.args:
                try:
                    if self.eventually(part) == decisive:
                        return decisive
                except Rejected as error:
                    doubt = error
            if doubt:
                raise doubt
            return not decisive
        if self.t not in formula.free:
            holds = self.knows(formula)
            require(holds or self.knows(negated(formula)), "a condition on the parameters is not known")
            return holds
        require(formula.op in SIGNS and formula.args[0].sort in NUMBER, "no rule says what holds for all large values")
        gap = self._settle(formula.args[0] - formula.args[1])
        if (lead := self.lead(self(gap))) is None:
            return 0 in SIGNS[formula.op]
        return formula.op == "!=" if formula.op in ("=", "!=") else self.sign(lead[1]) in SIGNS[formula.op]

    def sign(self, c: Quotient) -> int:
        require(sign := self.algebra.sign(c), "the sign of a leading coefficient is not known")
        return sign

    def _is_zero(self, c: Quotient) -> bool:
        return c.rational is None and self.knows(equal(self.algebra.term(c), 0))

    def lead(self, series: Expanded) -> tuple[Monomial, Quotient] | None:
        """The term that outgrows all else, whose coefficient is known not to vanish. None for 0 itself."""
        terms = dict(series.terms)
        while terms or series.errors:
            tops = (m for m in terms if all(self._below(n, m) for n in (*(terms.keys() - {m}), *series.errors)))
            if (top := next(tops, None)) is None:
                raise Rejected("no term is known to lead")
            c = terms.pop(top)
            if c.rational is not None or self.knows(unequal(self.algebra.term(c), 0)):
                return top, c
            require(self._is_zero(c), "a leading coefficient may vanish")
        return None

    def _below(self, first: Monomial, second: Monomial) -> bool:
        return self.growth.compare(first, second) == -1

    def within(self, series: Expanded, bound: Monomial, strictly: bool) -> bool:
        """Whether the series is known to be O(bound), or o(bound)."""
        allowed = (-1,) if strictly else (-1, 0)
        above = [c for m, c in series.terms.items() if self.growth.compare(m, bound) not in allowed]
        return all(self.growth.compare(m, bound) in allowed for m in series.errors) and all(map(self._is_zero, above))

    def parts(self, series: Expanded) -> tuple[dict[Monomial, Quotient], Quotient, Expanded]:
        """The terms that grow, the constant, and the rest, which tends to 0."""
        small = {m: c for m, c in series.terms.items() if self._below(m, UNIT)}
        large = {m: c for m, c in series.terms.items() if m not in small and m != UNIT and not self._is_zero(c)}
        settled = all(self._below(UNIT, m) for m in large) and all(self._below(m, UNIT) for m in series.errors)
        require(settled, "the expansion is too short, or it is not known which terms vanish")
        return large, series.terms.get(UNIT, self.algebra.zero), Expanded(small, series.errors)

    def _trimmed(self, terms: Iterable[tuple[Monomial, Quotient]], errors: Iterable[Monomial]) -> Expanded:
        found = list(dict.fromkeys(errors))
        kept = tuple(m for m in found if not any(self._below(m, n) for n in found))
        collected: dict[Monomial, Quotient] = {}
        for m, c in terms:
            if not any(self.growth.compare(m, n) in (-1, 0) for n in kept):
                collected[m] = collected[m] + c if m in collected else c
        require(len(collected) + len(kept) <= MAX_TERMS, "an expansion is too long")
        return Expanded({m: c for m, c in collected.items() if c}, kept)

    def _constant(self, c: Quotient, m: Monomial = UNIT) -> Expanded:
        return Expanded({m: c} if c else {})

    def _sum(self, a: Expanded, b: Expanded) -> Expanded:
        return self._trimmed([*a.terms.items(), *b.terms.items()], [*a.errors, *b.errors])

    def _product(self, a: Expanded, b: Expanded) -> Expanded:
        errors = [
            *(m * n for m in a.errors for n in (*b.terms, *b.errors)),
            *(m * n for m in a.terms for n in b.errors),
        ]
        return self._trimmed(((m * n, c * d) for m, c in a.terms.items() for n, d in b.terms.items()), errors)

    def _taylor(self, coefficients: Sequence[Quotient], small: Expanded) -> Expanded:
        """Horner's scheme, in which the remainder is a last coefficient that is O(1)."""
        result = Expanded({}, (UNIT,))
        for c in reversed(coefficients):
            result = self._sum(self._constant(c), self._product(result, small))
        return result

    def _numbers(self, values: Iterable[fmpq]) -> list[Quotient]:
        return [self.algebra.ring.constant(value) for value in values]

    def __call__(self, term: Term) -> Expanded:
        if term not in self._series:
            self._series[term] = self._expand(term)
        return self._series[term]

    def _expand(self, term: Term) -> Expanded:
        algebra, args = self.algebra, term.args
        if self.t not in term.free:
            return self._constant(algebra(term))
        match term.op:
            case "variable":
                return self._constant(algebra.one, Monomial(frozenset({(1, algebra.one)})))
            case "add" | "mul":
                return reduce(self._sum if term.op == "add" else self._product, map(self, args))
            case "re" | "im":
                parts = ((m, algebra(term.with_args([algebra.term(c)]))) for m, c in self(args[0]).terms.items())
                return self._trimmed(parts, self(args[0]).errors)
            case "pow" | "cpow":
                return self._power(term)
            case "unknown":
                return self._smooth(term)
            case "call" | "principal" if len(args) == 1 and term.labels[0] in PRIMITIVES:
                require(term.op == "call" or holomorphic(term.labels[0]), "the function is not primitive")
                return self._function(term, term.labels[0], args[0])
        raise Rejected(f"no rule expands {term.op}")

    def _factored(self, series: Expanded) -> tuple[Monomial, Quotient, Expanded]:
        """m, c and a small u, such that the series is c·m·(1 + u)."""
        if (lead := self.lead(series)) is None:
            raise Rejected("an expression is zero for all large values")
        m, c = lead
        scaled = self._product(series, self._constant(self.algebra.one / c, m**-self.algebra.one))
        return m, c, self.parts(scaled)[2]

    def _log(self, series: Expanded) -> Expanded:
        m, c, small = self._factored(series)
        require(self.sign(c) == 1, "a logarithm or a root is of a negative number")
        large = Expanded({self.growth.monomial(scale): d for scale, d in m.logarithm})
        rest = [self.algebra.log(c), *self._numbers(fmpq((-1) ** (k + 1), k) for k in range(1, self.order))]
        return self._sum(large, self._taylor(rest, small))

    def _exp(self, series: Expanded) -> Expanded:
        large, constant, small = self.parts(series)
        require(all(self.algebra.term(c).sort in REAL for c in large.values()), "an exponent may not be real")
        m = reduce(Monomial.__mul__, (self.growth.exp(c, n) for n, c in large.items()), UNIT)
        rest = self._taylor(self._numbers(fmpq(1, factorial(k)) for k in range(self.order)), small)
        return self._product(self._constant(self.algebra.exp(constant), m), rest)

    def _power(self, term: Term) -> Expanded:
        base, exponent = term.args
        if exponent.value is not None and exponent.sort == "integer":
            n, series = int(exponent.value.p), self(base)
            require(abs(n) <= MAX_TERMS, "a power is too large to expand")
            if n < 0:
                m, c, small = self._factored(series)
                geometric = self._taylor(self._numbers(fmpq(-1) ** k for k in range(self.order)), small)
                series = self._product(self._constant(self.algebra.one / c, m**-self.algebra.one), geometric)
            return reduce(self._product, [series] * abs(n), self._constant(self.algebra.one))
        if base.sort in REAL and exponent.sort == "integer" and self.eventually(base < 0):
            return self._product(self._swing(cos(PI * exponent)), self((-base) ** exponent))
        if self.lead(self(base)) is None and self.eventually(exponent > 0):
            return self(base)
        return self._exp(self._product(self(exponent), self._log(self(base))))

    def _swing(self, wave: Term) -> Expanded:
        """The sine or cosine of a real number, as a constant that may be any of its values."""
        (u,) = wave.args
        require(u.sort in REAL, "the sine of a complex number is not bounded")
        if u not in self.swings:
            self.swings[u] = fresh("real", self.t, self.binder, *self.known.given, *self.swings.values())
        return self._constant(self.algebra(wave.with_args([self.swings[u]])))

    def _function(self, term: Term, name: str, u: Term) -> Expanded:
        series = self(u)
        if name in ("exp", "log"):
            return self._exp(series) if name == "exp" else self._log(series)
        if name == "floor" and not self.within(series, UNIT, strictly=False):
            return self._sum(series, Expanded({}, (UNIT,)))
        if name in ("sin", "cos") and not self.settles(series):
            return self._swing(term)
        if name in ("atan", "erf") and u.sort in REAL and not self.settles(series):
            m, c, _ = self._factored(series)
            require(self._below(UNIT, m), "an argument oscillates")
            if name == "atan":
                return self(self.sign(c) * HALF * PI - call("atan", u**-1))
            error = m ** self.algebra.ring.constant(-self.order)  # 1 − erf falls faster than any power
            return Expanded({UNIT: self.algebra.ring.constant(self.sign(c))}, (error,))
        return self._smooth(term)

    def settles(self, series: Expanded) -> bool:
        return self.within(Expanded({m: c for m, c in series.terms.items() if m != UNIT}, series.errors), UNIT, True)

    def _smooth(self, term: Term) -> Expanded:
        """Taylor's series in one argument. If several move, only the value and the order of the change."""
        large, values, smalls = zip(*(self.parts(self(part)) for part in term.args), strict=True)
        require(not any(large) and all(part.sort in REAL for part in term.args if term.op != "principal"), "no limit")
        point = list(map(self.algebra.term, values))
        if term.op == "call":
            require(self.knows(PRIMITIVES[term.labels[0]].smooth(point[0])), "a function may not be smooth at a limit")
        moving = [k for k, part in enumerate(term.args) if self.t in part.free]
        if len(moving) > 1:
            errors = (m for small in smalls for m in (*small.terms, *small.errors))
            return self._trimmed([(UNIT, self.algebra(term.with_args(point)))], errors)
        k, y = moving[0], fresh("real", self.t, *point)
        function = term.with_args([*point[:k], y, *point[k + 1 :]])
        slopes = accumulate([y] * (self.order - 1), derivative, initial=function)
        scaled = (substituted(slope, {y: point[k]}) * fmpq(1, factorial(n)) for n, slope in enumerate(slopes))
        return self._taylor(list(map(self.algebra, scaled)), smalls[k])
