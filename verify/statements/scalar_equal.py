"""An identity between numbers, or between tuples of them. Users reach it as ``Equal``."""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from functools import cached_property
from typing import Any, ClassVar

import sympy

from verify.errors import InputError
from verify.evidence import Evidence, Formula, Layer, Math, Verdict
from verify.kernel.sorts.signature import EXTENDED
from verify.kernel.terms import Term, equal, every
from verify.language.branches import with_branches
from verify.language.from_sympy import symbol_of, to_term
from verify.language.orders import has_remainder, order_relation
from verify.language.to_sympy import as_limits, to_sympy
from verify.language.variables import implied, redeclared
from verify.provers.real.solver import follows
from verify.simulation.agreement import agree
from verify.statements import authoring
from verify.statements.provisos import provisos
from verify.statements.ranges import domain
from verify.statements.scalar import Problem, Scalar, refuse_namesakes
from verify.statements.statement import Role
from verify.typeset import math


def _entries(side: Any) -> list[Any]:
    return list(side) if isinstance(side, tuple | sympy.Tuple | sympy.MatrixBase) else [side]


def _shape(side: Any) -> tuple[int, int]:
    return side.shape if isinstance(side, sympy.MatrixBase) else (len(_entries(side)), 1)


def _side(value: Any, what: str) -> Any:
    if isinstance(value, list | tuple | sympy.Tuple):
        side: Any = tuple(authoring.typed(entry, what) for entry in value)
    else:
        side = (
            authoring.expression(value, what) if isinstance(value, sympy.MatrixBase) else authoring.typed(value, what)
        )
    for entry in _entries(side):
        if to_term(entry).sort not in EXTENDED:
            raise InputError(f"{what} must be a scalar or a tuple of scalars, not {math(entry)}")
    return side


def _in_sympy(relation: Term, sides: Sequence[Any]) -> sympy.Basic:
    if relation.op != "order":
        return sympy.Eq(*(to_sympy(side) if isinstance(side, Term) else side for side in sides), evaluate=False)
    return as_limits(relation)


@dataclass(frozen=True)
class ScalarEqual(Scalar):
    """``lhs`` equals ``rhs`` wherever the hypotheses hold and both sides have a value.

    Roots and logarithms are principal. A symbol is complex unless it is declared real or its place says so. An
    undefined function is real and smooth.
    """

    lhs: Any
    rhs: Any
    _: KW_ONLY
    given: Sequence[Any] = ()

    roles: ClassVar[Mapping[str, Role]] = {"lhs": "conclusion", "rhs": "conclusion", "given": "hypothesis"}

    def __post_init__(self) -> None:
        object.__setattr__(self, "lhs", _side(self.lhs, "the left side"))
        object.__setattr__(self, "rhs", _side(self.rhs, "the right side"))
        object.__setattr__(self, "given", authoring.hypotheses(self.given, read=authoring.formula))
        if _shape(self.lhs) != _shape(self.rhs) or 0 in _shape(self.lhs):
            raise InputError(f"the sides must have one nonempty shape, not {_shape(self.lhs)} and {_shape(self.rhs)}")
        authoring.refuse_bare_numbers(*_entries(self.lhs), *_entries(self.rhs))
        authoring.free_symbols([*_entries(self.lhs), *_entries(self.rhs), *self.given])
        refuse_namesakes(*_entries(self.lhs), *_entries(self.rhs), *self.given)
        for left, right in self._pairs:
            order_relation(to_term(left), to_term(right), lambda *_: "+")

    @property
    def _pairs(self) -> list[tuple[Any, Any]]:
        return list(zip(_entries(self.lhs), _entries(self.rhs), strict=True))

    @cached_property
    def _implied(self) -> dict[Term, Term]:
        return implied(map(to_term, self.given), *(to_term(side) for pair in self._pairs for side in pair))

    def _term(self, part: Any) -> Term:
        return redeclared(to_term(part), self._implied)

    @cached_property
    def _shown(self) -> Math:
        def shown(side: Any) -> Math:
            if not isinstance(side, tuple):
                return math(side)
            return math(Math("(", r"\left("), math(*side, between=","), Math(")", r"\right)"))

        return math(shown(self.lhs), shown(self.rhs), between="=")

    def typeset(self) -> tuple[Formula, ...]:
        ranges = (Formula("for all", domain(symbol_of(name))) for name in self._implied.values())
        return (*ranges, *(Formula("given", math(part)) for part in self.given), Formula("then", self._shown))

    def _sides(self, x: Term, point: Term) -> str:
        """From where the hypotheses let x approach a point."""
        if point.sort == "infinite":
            return "-" if point.labels == ("+",) else "+"
        given = [part for part in map(self._term, self.given) if x in part.free]
        bounds = {"+": x >= point, "-": x <= point} if x.sort != "complex" else {}
        return next((side for side, bound in bounds.items() if follows(given, bound)), "+-")

    @cached_property
    def problem(self) -> Problem:
        relations, written = [], []
        for pair in self._pairs:
            left, right = map(self._term, pair)
            remainder = order_relation(left, right, self._sides) if has_remainder(equal(left, right)) else None
            relations.append(with_branches(equal(left, right)) if remainder is None else remainder)
            written.append(_in_sympy(relations[-1], pair))
        where = list(dict.fromkeys(part for relation in relations for part in provisos(relation)))
        given = list(map(self._term, self.given))
        return Problem(given, every(*relations), [*self.given, sympy.And(*written)], self._shown, where=where)

    def without_proof(self, failure: Evidence) -> Evidence:
        """A limit, an integral or a series with no parameter may at least agree with the libraries' values."""
        then = self.problem.then
        if self.given or then.free or then.op != "=" or then.ops.isdisjoint(("limit", "integral", "sum", "product")):
            return failure
        if not agree(*self.problem.written[-1].args):
            return failure
        return Evidence(Layer.NUMERIC, Verdict.OBSERVED, "in SymPy's closed form and in mpmath's digits, with no proof")
