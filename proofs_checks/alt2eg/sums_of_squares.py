"""A quadratic form whose coefficients are polynomials in s, written as a sum of squares on an interval of s.

In Bernstein's basis the form is Σ B_i·s^i·(1 − s/bound)^(d − i), and it is nonnegative if each rational B_i is
semidefinite. That leaves the kernel one polynomial identity to check, with no call to z3.
"""

from collections.abc import Iterator, Sequence
from functools import partial
from math import comb
from typing import Any

from sympy import QQ, Add, Expr, Mul, Pow, Rational, Symbol
from sympy.polys.matrices import DomainMatrix

from proofs_checks.alt2eg.lyapunov_forms import Lemma, Values, evidently
from proofs_checks.alt2eg.thm_6_1_example_1 import s

Squares = list[tuple[Any, list[Any]]]  # weights, and the coefficients of the linear forms that are squared

rest = Symbol("r", nonnegative=True)  # 1 − s/bound
# SymPy would study the sign of every term.
added, multiplied, raised = (partial(operation, evaluate=False) for operation in (Add, Mul, Pow))


def squares(rows: list[list[Any]]) -> Squares | None:
    """A symmetric rational matrix as LDLᵀ. None if it is not positive semidefinite."""
    found = []
    for i in range(len(rows)):
        pivot = rows[i][i]
        if pivot < 0 or (pivot == 0 and any(rows[i])):
            return None
        if pivot:
            found.append((pivot, form := [entry / pivot for entry in rows[i]]))
            rows = [[entry - row[i] * part for entry, part in zip(row, form, strict=True)] for row in rows]
    return found


def is_positive_definite(S: DomainMatrix) -> bool:
    return len(squares(S.to_list()) or ()) == S.shape[0]


def _bernstein(P: DomainMatrix, bound: Rational) -> Iterator[Squares | None]:
    """The squares of each B_i in turn."""
    rows, end = P.to_list(), QQ.from_sympy(bound)
    d = max(0, *(entry.degree() for row in rows for entry in row))

    def coefficient(entry: Any, i: int) -> Any:
        return sum((value * comb(d - p, i - p) / end ** (i - p) for (p,), value in entry.items() if p <= i), QQ(0))

    return (squares([[coefficient(entry, i) for entry in row] for row in rows]) for i in range(d + 1))


def is_sum_of_squares(P: DomainMatrix, bound: Rational) -> bool:
    """If it is, then P(s) ⪰ 0 for 0 ≤ s ≤ bound."""
    return all(found is not None for found in _bernstein(P, bound))


def sum_of_squares(P: DomainMatrix, bound: Rational, z: Sequence[Symbol]) -> tuple[Lemma, Values]:
    """The lemma that those squares, which add up to zᵀP(s)z, are nonnegative for s ≤ bound."""

    def square(weight: Any, form: list[Any]) -> Expr:
        terms = (multiplied(QQ.to_sympy(part), name) for part, name in zip(form, z, strict=True) if part)
        return multiplied(QQ.to_sympy(weight), raised(added(*terms), 2))

    groups = list(_bernstein(P, bound))
    terms = [
        multiplied(s**i, rest ** (len(groups) - 1 - i), added(*(square(*item) for item in group)))
        for i, group in enumerate(groups)
        if group
    ]
    return evidently(added(*terms), [s, rest, *z]), {rest: 1 - s / bound}
