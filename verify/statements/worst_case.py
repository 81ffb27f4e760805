"""The largest value of a quantity under the hypotheses of an inequality, between two rational numbers."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from typing import Any

import sympy

from verify.effort import Effort
from verify.errors import InputError
from verify.evidence import Evidence, Verdict
from verify.kernel.goals import Step
from verify.kernel.gram import is_parameter
from verify.kernel.meaning import Meaning
from verify.kernel.sorts.signature import REAL
from verify.kernel.terms import Term
from verify.language.from_sympy import to_term
from verify.provers.gram.problem import MOST_POINTS, listed
from verify.statements import authoring
from verify.statements.inequality import Inequality, lowered
from verify.statements.proving import proved

_SLACKS = {4e-7: 8, 9e-7: 8, 1e-5: 7, 1e-3: 5}  # each with the decimals of its bound
_MOST_POINTS = 100  # of one map, for a program that holds every pair
_SCOPE = "every dimension: nonnegative multiples of true relations leave a form that is exactly semidefinite"


def _beside(value: float | None, side: int) -> Iterator[sympy.Rational]:
    """Short decimals on one side of a float, the nearest first."""
    for slack, decimals in _SLACKS.items() if value is not None else ():
        yield sympy.Rational(round(Fraction((value or 0) + side * slack) * 10**decimals), 10**decimals)


class WorstCase:
    """The quantity is proved never to exceed ``high``, and exceeds ``low`` on a witness, which is sought when it is
    first asked for. An end that was not shown is infinite, and has no evidence. ``estimate`` is the solver's float,
    which shows nothing.
    """

    def __init__(self, quantity: Term, given: Sequence[Any]) -> None:
        self._quantity, self._unit = quantity, Inequality(quantity <= 1, given=given)
        refuter = self._unit.refuter
        if free := [name.labels[0] for name in refuter.model.free if is_parameter(name)]:
            raise InputError(f"worst_case needs a number for {', '.join(free)}; give one with Eq({free[0]}, …)")
        self._value = Meaning(refuter.classical.given).read(lowered(quantity))[0]
        self.estimate: float | None = None
        self.high_evidence: Evidence | None
        proofs = (pair for pair in self._proofs() if pair[1].verdict is Verdict.PROVED)
        self.high, self.high_evidence = next(proofs, (sympy.oo, None))

    def _at_most(self, bound: sympy.Rational) -> Inequality:
        return replace(self._unit, then=self._quantity <= to_term(bound))

    def _proofs(self) -> Iterator[tuple[sympy.Rational, Evidence]]:
        """The solver's own multipliers serve if they can be rounded. Otherwise the bound is proved as any other is.

        A long run that only needs more slack goes on to the next bound.
        """
        unit, prover = self._unit, self._unit.prover([{}])
        goal = unit.refuter.classical.showing(self._value <= 1)
        problem, samples = prover.problem(goal), unit.refuter.samples(Effort().seed)
        factor = problem.factor(0, _MOST_POINTS)
        self.estimate = factor.value
        for bound in _beside(factor.value if samples else None, 1):
            if (multipliers := factor.multipliers(bound.p / bound.q)) is not None:
                last = Step("semidefinite combination", (problem.solved, listed(multipliers)))
                stated = unit.goal.showing(lowered(self._quantity <= to_term(bound)))
                yield bound, proved(stated, (*prover.prepared(goal).steps, last), _SCOPE)
            if problem.size <= MOST_POINTS or not factor.can_be_rounded or multipliers is not None:
                yield bound, self._at_most(bound).prove(samples)

    def _witnesses(self) -> Iterator[tuple[sympy.Rational, Evidence | None]]:
        effort = Effort()
        yield from ((bound, self._at_most(bound).interpolate([{}])) for bound in _beside(self.estimate, -1))
        drawn = self._unit.refuter.largest(self._value, effort.seed)
        yield from ((bound, self._at_most(bound).draw(effort)) for bound in _beside(drawn, -1))

    @cached_property
    def _below(self) -> tuple[sympy.Expr, Evidence | None]:
        return next((pair for pair in self._witnesses() if pair[1] and pair[1].witness), (-sympy.oo, None))

    @property
    def low(self) -> sympy.Expr:
        return self._below[0]

    @property
    def low_evidence(self) -> Evidence | None:
        return self._below[1]

    def __repr__(self) -> str:
        return f"WorstCase(low={self.low}, high={self.high}, estimate={self.estimate})"


def worst_case(quantity: Any, *, given: Sequence[Any] = ()) -> WorstCase:
    """Enclose the supremum of a quantity, in any dimension. Every parameter must have a value."""
    term = quantity if isinstance(quantity, Term) else to_term(authoring.expression(quantity, "the quantity"))
    if term.sort not in REAL:
        raise InputError(f"worst_case takes a real number, such as a squared norm, and not {quantity}")
    return WorstCase(term, given)
