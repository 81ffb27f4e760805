"""A family of discs that never meets a plane region."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import ClassVar

import sympy

from verify.effort import Effort
from verify.errors import InputError
from verify.evidence import Evidence, Formula
from verify.kernel.terms import Term, every, substituted
from verify.language.from_sympy import to_term
from verify.language.variables import as_real
from verify.simulation.gap import Discs
from verify.statements import authoring
from verify.statements.forall import ForAll
from verify.statements.ranges import domain
from verify.statements.scalar import Problem, Scalar
from verify.statements.statement import Role
from verify.typeset import math
from verify.witnesses import parameters

# The disc's own coordinates: the point is centre + radius·(u + iv).
_U, _V = sympy.symbols("u v", real=True)


def _is_free(symbol: object) -> bool:
    """Whether SymPy takes a symbol for any real number, and so has simplified nothing by its sign."""
    return isinstance(symbol, sympy.Symbol) and symbol.assumptions0 in (_U.assumptions0, {"commutative": True})


@dataclass(frozen=True)
class DiscAvoids(Scalar):
    """No point x + iy of the disc satisfies ``region``, an inequality in ``plane`` = (x, y), for any parameters.

    It is the ``ForAll`` over the points of the disc. Beside that, the gap between the two is measured in mpmath as the
    parameter ``shrinking`` tends to 0.
    """

    centre: sympy.Expr
    radius: sympy.Expr
    region: sympy.Basic
    _: KW_ONLY
    plane: Sequence[sympy.Symbol]
    shrinking: sympy.Symbol
    closed: bool = False
    _pointwise: ForAll = field(init=False, repr=False, compare=False)

    roles: ClassVar[Mapping[str, Role]] = {"centre": "subject", "radius": "subject", "region": "subject"}

    def __post_init__(self) -> None:
        for name in ("centre", "radius"):
            object.__setattr__(self, name, authoring.expression(getattr(self, name), f"the {name}"))
        if not isinstance(authoring.condition(self.region, "the region"), sympy.Rel) or self.region.rel_op in "==!=":
            raise InputError(f"the region must be one inequality, not {self.region}")
        if len(self.plane) != 2 or self.shrinking not in self._parameters or {_U, _V} & set(self._parameters):
            raise InputError("plane is (x, y), shrinking is a parameter, and no parameter is called u or v")
        moves = self.centre.has(*self.plane) or self.radius.has(*self.plane)
        if len(set(self.plane)) != 2 or not all(map(_is_free, self.plane)) or moves:
            raise InputError("plane takes two real symbols of no declared sign, on which the disc does not depend")
        if not self.radius.is_positive:
            raise InputError(f"the symbols' assumptions must make the radius {self.radius} positive")
        centre, radius, u, v = (to_term(part, principal=True) for part in (self.centre, self.radius, _U, _V))
        point = (Term(part, centre) + Term("re", radius) * step for part, step in (("re", u), ("im", v)))
        region = as_real(to_term(self.region), map(to_term, self.plane))
        inside = substituted(
            region, {as_real(x, [x]): at for x, at in zip(map(to_term, self.plane), point, strict=True)}
        )
        disc = _U**2 + _V**2 <= 1 if self.closed else _U**2 + _V**2 < 1
        then = every(radius > 0, Term("not", inside))
        object.__setattr__(self, "_pointwise", ForAll([*self._parameters, _U, _V], given=[disc], then=then))

    @property
    def _parameters(self) -> list[sympy.Symbol]:
        return [s for s in authoring.free_symbols([self.centre, self.radius, self.region]) if s not in self.plane]

    def typeset(self) -> tuple[Formula, ...]:
        x, y = self.plane
        offset = sympy.Abs(x + sympy.I * y - self.centre, evaluate=False)
        disc = sympy.Rel(offset, self.radius, "<=" if self.closed else "<", evaluate=False)
        return (
            Formula("for all", math(*map(domain, self._parameters), between=",")),
            Formula("no point of the disc", math(disc)),
            Formula("lies in the region", math(self.region)),
        )

    @property
    def problem(self) -> Problem:
        return self._pointwise.problem

    def check(self, effort: Effort) -> Iterator[Evidence]:
        yield from (evidence := list(super().check(effort)))
        if not any(item.witness for item in evidence):
            simplest = {s: next(value for value in parameters.values(s) if value) for s in self._parameters}
            level = self.region.lts - self.region.gts
            yield Discs(self.centre, self.radius, level, tuple(self.plane), self.shrinking, simplest).gap(effort)
