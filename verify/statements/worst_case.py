"""The largest value of a quantity under the hypotheses of an inequality, between two rational numbers."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from heapq import merge
from math import floor, log10
from typing import Any

import sympy

from verify.effort import Effort
from verify.errors import InputError
from verify.evidence import Evidence, Layer, Verdict
from verify.kernel.balls import Inconclusive
from verify.kernel.goals import Step
from verify.kernel.gram import is_parameter
from verify.kernel.meaning import Meaning
from verify.kernel.sorts.signature import REAL
from verify.kernel.terms import Term
from verify.language.from_sympy import to_term
from verify.provers.gram.factor import ACCURATE, Multipliers, allowance
from verify.provers.gram.problem import MOST_POINTS, listed
from verify.provers.gram.semidefinite import Case
from verify.statements import authoring
from verify.statements.inequality import Inequality, lowered
from verify.statements.proving import proved
from verify.witnesses.vectors.refutation import refutation

WIDTH = sympy.Rational(1, 10**6)
_SLACK = 4e-7  # on each side of the solver's value
_DIGITS = 40  # decimals of a table from the central path, so that small entries keep all that their floats hold
_MOST_POINTS = 100  # of one map, for a program that holds every pair
_SCOPE = "every dimension: nonnegative multiples of true relations leave a form that is exactly semidefinite"


def _beside(value: float, slack: float) -> sympy.Rational:
    """A short decimal, about this far from a float."""
    unit = Fraction(10) ** (floor(log10(abs(slack))) - 1)
    return sympy.Rational(round((Fraction(value) + Fraction(slack)) / unit) * unit)


def _further(value: float | None, side: int) -> list[sympy.Rational]:
    """Bounds on one side of a float, the nearest first."""
    if value is None:
        return []
    size = max(abs(value), 1)
    return [_beside(value, side * slack) for slack in (_SLACK, 0.9 * float(WIDTH), size / 10**5, size / 10**3)]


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
        """The solver's own multipliers serve if they are accurate, and can be rounded. Then come those of the central
        path. Otherwise a bound is proved as any other is, though a long run that only needs more slack takes that.
        """
        unit, prover = self._unit, self._unit.prover([{}])
        goal = unit.refuter.classical.showing(self._value <= 1)
        problem, samples = prover.problem(goal), unit.refuter.samples(Effort().seed)
        self._factor = factor = problem.factor(0, _MOST_POINTS)
        self.estimate = factor.value
        if factor.value is None or not samples:
            return

        def by(multipliers: Multipliers, bound: sympy.Rational) -> tuple[sympy.Rational, Evidence]:
            last = Step("semidefinite combination", (problem.solved, listed(multipliers)))
            stated = unit.goal.showing(lowered(self._quantity <= to_term(bound)))
            return bound, proved(stated, (*prover.prepared(goal).steps, last), _SCOPE)

        bound = _beside(factor.value, _SLACK)
        serves = abs(factor.value) > 1000 * _SLACK and (factor.doubt < ACCURATE or not unit.table_model)
        if serves and (multipliers := factor.multipliers(bound.p / bound.q)) is not None:
            yield by(multipliers, bound)
        inside = ((_beside(value, allowance(value) / 2), found) for value, found in factor.uppers())
        further = ((bound, None) for bound in _further(factor.value, 1))
        lead = factor.doubt + _SLACK  # a bound that much lower than the path's may be false, and slow to give up on
        for bound, found in merge(inside, further, key=lambda pair: pair[0] - lead * bool(pair[1])):
            self.estimate = float(bound) - allowance(factor.value) / 2 if found else factor.value
            if found:
                yield by(found, bound)
                continue
            if (multipliers := factor.multipliers(bound.p / bound.q)) is not None:
                yield by(multipliers, bound)
            if problem.size <= MOST_POINTS or not factor.can_be_rounded or multipliers is not None:
                yield bound, self._at_most(bound).prove(samples)

    def _tabled(self, bound: sympy.Rational, case: Case | None) -> Evidence | None:
        """By this case, or else by one that the solver finds."""
        statement = self._at_most(bound)
        if case is not None and statement.table_model:
            with suppress(Inconclusive):
                return refutation(Layer.EXACT, [statement.table_model.table(self._factor.pairs, case, _DIGITS)])
        return statement.interpolate([{}]) if case is None else None

    def _witnesses(self) -> Iterator[tuple[sympy.Rational, Evidence | None]]:
        """The solver's table is the shortest, and the quickest to find. Linear maps are the last resort."""
        if self.estimate is not None and self._unit.table_model:
            nearest = _beside(self.estimate, -4 * allowance(self.estimate))
            yield nearest, self._tabled(nearest, None)
            inside = [(_beside(value, -allowance(value) / 2), case) for value, case in self._factor.lowers()]
            options = [*inside, *((bound, None) for bound in _further(self.estimate, -1) if bound < nearest)]
            yield from ((bound, self._tabled(bound, case)) for bound, case in sorted(options, key=lambda o: -o[0]))
        effort = Effort()
        drawn = self._unit.refuter.largest(self._value, effort.seed)
        yield from ((bound, self._at_most(bound).draw(effort)) for bound in _further(drawn, -1))

    @cached_property
    def _below(self) -> tuple[sympy.Expr, Evidence | None]:
        return next((pair for pair in self._witnesses() if pair[1] and pair[1].witness), (-sympy.oo, None))

    @property
    def low(self) -> sympy.Expr:
        return self._below[0]

    @property
    def low_evidence(self) -> Evidence | None:
        return self._below[1]

    @property
    def shortfall(self) -> str | None:
        """None if the ends are within 10⁻⁶. Otherwise it says that they are not, and why."""
        if (width := self.high - self.low) <= WIDTH:
            return None
        if self.high_evidence is None:
            return "no upper end was proved"
        apart = f"the ends are {float(width):.2g} apart" if self.low_evidence else "no witness was found"
        if self._unit.table_model is None:
            return f"{apart}: no interpolation theorem is known for these hypotheses"
        return f"{apart}: the solver's worst case could not be made exact to within 10⁻⁶"

    def __repr__(self) -> str:
        shortfall = f", shortfall={self.shortfall!r}" if self.shortfall else ""
        return f"WorstCase(low={self.low}, high={self.high}, estimate={self.estimate}{shortfall})"


def worst_case(quantity: Any, *, given: Sequence[Any] = ()) -> WorstCase:
    """Enclose the supremum of a quantity, in any dimension. Every parameter must have a value."""
    term = quantity if isinstance(quantity, Term) else to_term(authoring.expression(quantity, "the quantity"))
    if term.sort not in REAL:
        raise InputError(f"worst_case takes a real number, such as a squared norm, and not {quantity}")
    return WorstCase(term, given)
