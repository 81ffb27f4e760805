"""A formula about eigenvalues as ε → 0⁺, read in s, where ε = sᴺ."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any, NamedTuple

from flint import fmpq_mpoly

from verify.kernel.algebra import Algebra
from verify.kernel.blocks.scalars import ramifications
from verify.kernel.goals import Goal
from verify.kernel.meaning import Meaning
from verify.kernel.quotients import Quotient
from verify.kernel.refusal import require
from verify.kernel.terms import Term, body_at, fresh


def _by_power(polynomial: fmpq_mpoly, place: int) -> dict[int, fmpq_mpoly]:
    terms: dict[int, dict[tuple[int, ...], Any]] = {}
    for monomial, c in polynomial.terms():
        terms.setdefault(int(monomial[place]), {})[*monomial[:place], 0, *monomial[place + 1 :]] = c
    return {power: polynomial.context().from_dict(terms[power]) for power in sorted(terms)}


@lru_cache(maxsize=512)  # the scales of one proof share most of their blocks
def laurent(algebra: Algebra, form: Quotient, x: Term) -> Mapping[int, Quotient]:
    """The coefficients of a finite sum of whole powers of a variable, lowest first. None is identically zero."""
    ring, place = algebra.ring, algebra(x).top.degrees().index(1)
    for k, degrees in enumerate(zip(form.top.degrees(), form.bottom.degrees(), strict=True)):
        if k != place and max(degrees) > 0:
            require(x not in algebra.term(ring.polynomial(ring.context.gen(k))).free, "that is no sum of powers")
    (shift, divisor), *others = _by_power(form.bottom, place).items()
    require(not others, "that is no finite sum of powers")
    return {power - shift: ring.quotient(c, divisor) for power, c in _by_power(form.top, place).items()}


class TruncatedBranch(NamedTuple):
    """value + o(s^precision)."""

    value: Quotient
    precision: int


def branches(algebra: Algebra, family: Term, value: Term, s: Term) -> list[TruncatedBranch]:
    """Those that a family has for one of its values."""
    listed, found = body_at(family, value), []
    require(listed.op == "list" and all(part.op == "branch" for part in listed.args), "a family must list branches")
    for centre, error in (part.args for part in listed.args):
        powers = laurent(algebra, algebra(error), s)
        require(list(powers.values()) == [algebra.one], "the error of a branch must be a power of ε")
        found.append(TruncatedBranch(algebra(centre), min(powers)))
    return found


class Asymptotics(NamedTuple):
    N: int
    matrix: Term
    families: tuple[Term, ...]
    rest: Term
    rest_count: Term

    @staticmethod
    def of(formula: Term, s: Term) -> "Asymptotics":
        require(formula.op == "asymptotics", "that is not about eigenvalues as ε → 0⁺")
        N = ramifications([formula]).get(formula.args[0], 1)
        matrix, families, rest = (body_at(formula, s**N, which) for which in (1, 2, 3))
        require(families.op == "list" and all(part.op == "family" for part in families.args), "families must be listed")
        require(all(s not in family.args[2].free for family in families.args), "a family's values depend on ε")
        return Asymptotics(N, matrix, families.args, rest, formula.args[4])


def new_variables(count: int, sort: str, *others: Term) -> list[Term]:
    found: list[Term] = []
    for _ in range(count):
        found.append(fresh(sort, *others, *found))
    return found


def to_show(context: Goal, formula: Term) -> Goal:
    """The goal that a formula is true as it is typed, so that its terms have values too."""
    return context.showing(Meaning(context.given).true(formula))


def has_values(context: Goal, *terms: Term) -> Goal:
    """The goal that the numbers in these terms have values."""
    return context.showing(Meaning(context.given).read(Term("list", *terms))[1])
