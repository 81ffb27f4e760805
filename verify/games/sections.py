"""Where gradient ascent on a function of one variable can go: between two neighbouring stationary points.

Signs come from exact arithmetic, and limits from the kernel's expansions.
"""

from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

import sympy
from flint import fmpq_poly

from verify.errors import InputError
from verify.exact.numbers.algebraic import Inconclusive
from verify.exact.numbers.convert import rational
from verify.exact.numbers.evaluate import Undefined, sign, truth
from verify.exact.polynomials.real_roots import real_roots
from verify.kernel.evident import evident
from verify.kernel.meaning import Meaning
from verify.kernel.refusal import Rejected
from verify.kernel.rules.calculus import asymptotic_fact
from verify.kernel.terms import bind, conjuncts, substituted
from verify.language.to_sympy import to_sympy
from verify.provers.calculus.derivatives import derivative
from verify.provers.calculus.flows import in_exponentials, is_smooth, real_term
from verify.provers.calculus.limits import ORDERS

s = sympy.Symbol("s", real=True)

_HIGHEST_ZERO = 64
_SIMPLE = tuple(map(sympy.Rational, ("0", "1/2", "-1/2", "1", "-1", "10", "-10")))


def _less(left: sympy.Expr, right: sympy.Expr) -> bool:
    try:
        return left != right and truth(sympy.Lt(left, right, evaluate=False), {})
    except (Inconclusive, Undefined):
        raise InputError(f"{left} and {right} cannot be compared exactly") from None


@dataclass(frozen=True)
class Section:
    """An open interval on which a function is strictly monotone, and the function's limits at its two ends."""

    ends: tuple[sympy.Expr, sympy.Expr]
    limits: tuple[sympy.Expr, sympy.Expr]

    @property
    def rises(self) -> bool:
        return _less(*self.limits)

    @property
    def image(self) -> tuple[sympy.Expr, sympy.Expr]:
        """The ends of the open interval of values that the function takes here."""
        return self.limits if self.rises else (self.limits[1], self.limits[0])

    @property
    def points(self) -> list[sympy.Rational]:
        """Some rational points inside, the simplest first."""
        low, high = self.ends
        if low.is_finite and high.is_finite:
            near = [sympy.Rational(str(((k * low + (10 - k) * high) / 10).evalf(15))) for k in (5, 1, 9)]
        else:
            near = [sympy.floor(end) + step for end in self.ends if end.is_finite for step in (-1, 1)]
        return [point for point in (*_SIMPLE, *near) if self.holds(point)]

    def holds(self, point: sympy.Expr) -> bool:
        return _less(self.ends[0], point) and _less(point, self.ends[1])

    def attains(self, value: sympy.Expr) -> bool:
        return _less(self.image[0], value) and _less(value, self.image[1])


def of_s(f: sympy.Expr) -> sympy.Expr:
    """A function of one variable in ``s``, which ranges over the whole line whatever its own symbol assumes."""
    if len(f.free_symbols) != 1:
        raise InputError(f"{f} must be a function of one variable, with no other symbol")
    return f.xreplace(dict.fromkeys(f.free_symbols, s))


def _stationary_points(f: sympy.Expr) -> list[sympy.Expr]:
    """Every real zero of f′, ascending. An empty answer of ``solve`` proves nothing, so each factor is settled."""
    if not is_smooth(function := of_s(f)):
        raise InputError(f"{f} is not known to be smooth on the whole real line")
    product = fmpq_poly([1])
    for factor in sympy.Mul.make_args(sympy.numer(sympy.factor(derivative(in_exponentials(function), s)))):
        base = factor.base if factor.is_Pow else factor
        if base.is_zero is False:
            continue
        polynomial = base.as_poly(s)
        if not polynomial or not (polynomial.domain.is_ZZ or polynomial.domain.is_QQ):
            raise InputError(
                f"the stationary points of {f} cannot be listed exactly: its derivative has the factor {base}"
            )
        product *= fmpq_poly([rational(c) for c in reversed(polynomial.all_coeffs())])
    return [root.as_expr() for root in real_roots(product)]


def _limit(function: sympy.Expr, end: sympy.Expr) -> sympy.Expr | None:
    """As s tends to ±∞, or to a point where the function is continuous. None if no expansion shows one."""
    if end not in (sympy.oo, -sympy.oo):
        return function.xreplace({s: end})
    x, body = real_term(s), Meaning().read(real_term(function))[0]
    limit = bind("ultimate", x, body if end > 0 else substituted(body, {x: -x}))
    for order in ORDERS:
        with suppress(Rejected):
            if (fact := asymptotic_fact(limit, order, evident(()))).op == "tends":
                return sympy.oo if fact.labels == ("+",) else -sympy.oo
            return to_sympy(conjuncts(fact)[-1].args[1], evaluate=True)
    return None


@lru_cache(maxsize=256)
def sections(f: sympy.Expr) -> tuple[Section, ...]:
    """The intervals between the stationary points of f, from left to right."""
    ends = [-sympy.oo, *_stationary_points(f), sympy.oo]
    if None in (limits := [_limit(of_s(f), end) for end in ends]):
        raise InputError(f"no limit of {f} is found at {ends[limits.index(None)]}")
    return tuple(map(Section, pairwise(ends), pairwise(limits)))


def section_of(f: sympy.Expr, start: sympy.Expr) -> Section | None:
    """The section that holds ``start``; None if f is stationary there, so that ascent stays put."""
    return next((section for section in sections(f) if section.holds(start)), None)


def is_safe(f: sympy.Expr, start: sympy.Expr, value: sympy.Expr) -> bool:
    """Whether ``start`` is not stationary, and gradient ascent or descent on f from there reaches ``value``."""
    given = sympy.Tuple(start, value)
    start, value = given.xreplace({number: sympy.Rational(number) for number in given.atoms(sympy.Float)})
    section = section_of(f, start)
    return section is not None and section.attains(value)


@lru_cache(maxsize=256)
def is_complete(f: sympy.Expr) -> bool:
    """Whether the gradient flow of f is known to exist for all time, forwards and backwards.

    It takes for ever to reach ±∞ if f′ grows at most linearly, or if f stays bounded, since (Δs)² ≤ Δt·Δf.
    """
    function = of_s(f)
    slope = derivative(function, s)
    return is_smooth(function) and all(
        _settles(slope / s, end) or _settles(function, end) for end in (-sympy.oo, sympy.oo)
    )


def _settles(function: sympy.Expr, end: sympy.Expr) -> bool:
    return _limit(function, end) not in (None, sympy.oo, -sympy.oo)


def _zero_at(function: sympy.Expr, point: sympy.Expr) -> tuple[int, int]:
    """The order of the first derivative that does not vanish at a point, and its sign there."""
    for order in range(_HIGHEST_ZERO):
        if found := sign(function.xreplace({s: point}), {}):
            return order, found
        function = derivative(function, s)
    raise Inconclusive(f"every derivative that was tried vanishes at {point}")


def divergence(integrand: sympy.Expr, end: sympy.Expr, outwards: int) -> int | None:
    """±1 if the integral in s tends to ±∞ as its upper limit moves ``outwards`` to ``end``, and 0 if it converges.

    At ±∞ it is compared with 1/s and 1/s². At a point, the order of its pole decides. None if neither tells.
    """
    with suppress(Inconclusive, Undefined):
        if end not in (sympy.oo, -sympy.oo):
            (m, above), (n, below) = (_zero_at(part, end) for part in sympy.fraction(sympy.together(integrand)))
            return outwards * above * below * (-outwards) ** (n - m) if n > m else 0
        if (weight := _limit(s * integrand, end)) is not None and weight != 0:
            return 1 if _less(sympy.S.Zero, weight) else -1
        return 0 if _settles(s**2 * integrand, end) else None
    return None
