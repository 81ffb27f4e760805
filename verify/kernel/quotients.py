"""Quotients of polynomials over ℚ, in generators of which some are roots of polynomials in earlier ones."""

from math import comb

from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx

from verify.kernel.refusal import require

MAX_GENERATORS = 64
MAX_WORK = 10**7  # pairs of monomials in one product
MAX_POWER = 10_000


class Ring:
    """A later generator is the greater in the order of monomials, so a remainder lowers the degree of a root."""

    def __init__(self) -> None:
        self.context = fmpq_mpoly_ctx.get(("g", MAX_GENERATORS), "lex")
        self.unit = self.context.constant(1)
        self._count = 0
        self._relations: list[tuple[int, fmpq_mpoly]] = []

    def constant(self, value: int | fmpq) -> "Quotient":
        return Quotient(self, fmpq(value))

    def polynomial(self, top: fmpq_mpoly) -> "Quotient":
        if top.is_constant():
            return self.constant(0 if top.is_zero() else top.leading_coefficient())
        return Quotient(self, None, top)

    def generator(self) -> tuple[int, "Quotient"]:
        """A new one, and its place in a monomial."""
        self._count += 1
        require(self._count <= MAX_GENERATORS, f"past the limit of {MAX_GENERATORS} symbols, roots and functions")
        place = MAX_GENERATORS - self._count
        return place, self.polynomial(self.context.gen(place))

    def root(self, radicand: fmpq_mpoly, degree: int) -> tuple[int, "Quotient"]:
        """A new generator g, of which all that is known is gᵈᵉᵍʳᵉᵉ = radicand."""
        require(degree <= MAX_POWER, f"a root is past the limit of {MAX_POWER}")
        place, generator = self.generator()
        self._relations.append((place, generator.top**degree - radicand))
        return place, generator

    def _reduced(self, polynomial: fmpq_mpoly) -> fmpq_mpoly:
        for _, relation in reversed(self._relations):
            polynomial %= relation
        return polynomial

    def norm(self, polynomial: fmpq_mpoly) -> fmpq_mpoly:
        """A polynomial without roots, which vanishes wherever this one does for some choice of the roots."""
        for place, relation in reversed(self._relations):
            if polynomial.degrees()[place] > 0:
                polynomial = polynomial.resultant(relation, place)
        return polynomial

    def quotient(self, top: fmpq_mpoly, bottom: fmpq_mpoly) -> "Quotient":
        top, bottom = self._reduced(top), self._reduced(bottom)
        require(not bottom.is_zero(), "a denominator is zero")
        if not bottom.is_one():
            common = top.gcd(bottom) * bottom.leading_coefficient()
            top, bottom = top / common, bottom / common
        return self.polynomial(top) if bottom.is_one() else Quotient(self, None, top, bottom)


def _times(first: fmpq_mpoly, second: fmpq_mpoly) -> fmpq_mpoly:
    require(len(first) * len(second) <= MAX_WORK, "a product has too many terms")
    return first * second


class Quotient:
    """top/bottom, made by a ``Ring``. Whoever divides must know that the divisor is not zero; then no ``bottom`` is.

    It is false when it is identically zero. Without roots, equal values are also ``==``. ``rational`` is its value, if
    that is a rational number. Most are, and they compute several times faster without their polynomials.
    """

    __slots__ = ("_top", "bottom", "rational", "ring")

    def __init__(
        self, ring: Ring, rational: fmpq | None, top: fmpq_mpoly | None = None, bottom: fmpq_mpoly | None = None
    ) -> None:
        self.ring, self.rational, self._top = ring, rational, top
        self.bottom = ring.unit if bottom is None else bottom

    @property
    def top(self) -> fmpq_mpoly:
        if self._top is None:
            self._top = self.ring.context.constant(self.rational)
        return self._top

    def __add__(self, other: "Quotient") -> "Quotient":
        if self.rational is not None and other.rational is not None:
            return Quotient(self.ring, self.rational + other.rational)
        if self.bottom is other.bottom or self.bottom == other.bottom:
            return self.ring.quotient(self.top + other.top, self.bottom)
        top = _times(self.top, other.bottom) + _times(other.top, self.bottom)
        return self.ring.quotient(top, _times(self.bottom, other.bottom))

    def __neg__(self) -> "Quotient":
        if self.rational is not None:
            return Quotient(self.ring, -self.rational)
        return Quotient(self.ring, None, -self.top, self.bottom)

    def __sub__(self, other: "Quotient") -> "Quotient":
        return self + -other

    def __mul__(self, other: "Quotient") -> "Quotient":
        if self.rational is not None and other.rational is not None:
            return Quotient(self.ring, self.rational * other.rational)
        if self.bottom is other.bottom is self.ring.unit:
            return self.ring.quotient(_times(self.top, other.top), self.bottom)
        return self.ring.quotient(_times(self.top, other.top), _times(self.bottom, other.bottom))

    def __truediv__(self, other: "Quotient") -> "Quotient":
        if self.rational is not None and other.rational:
            return Quotient(self.ring, self.rational / other.rational)
        return self.ring.quotient(_times(self.top, other.bottom), _times(self.bottom, other.top))

    def __pow__(self, exponent: int) -> "Quotient":
        top, bottom = (self.top, self.bottom) if exponent >= 0 else (self.bottom, self.top)
        n, terms = abs(exponent), max(len(top), len(bottom))
        small = n <= MAX_POWER and all(c.height_bits() * n <= MAX_WORK for c in (*top.coeffs(), *bottom.coeffs()))
        require(small and comb(terms + n - 1, n) <= MAX_WORK, "a power is too large to multiply out")
        return self.ring.quotient(top**n, bottom**n)

    def __bool__(self) -> bool:
        return self.rational is None or bool(self.rational)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Quotient) or self.rational != other.rational:
            return False
        return self.rational is not None or (self.top == other.top and self.bottom == other.bottom)

    def __hash__(self) -> int:
        if self.rational is not None:
            return hash(self.rational.p)
        return hash((len(self.top), len(self.bottom), self.top.leading_coefficient().p))
