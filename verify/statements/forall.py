"""A statement about real numbers: for all values that satisfy the hypotheses, the conclusion holds."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from functools import cached_property
from typing import TYPE_CHECKING, ClassVar

import sympy

from verify.errors import InputError
from verify.evidence import Evidence, Formula, Layer, Math, Values, Verdict
from verify.statements import authoring
from verify.statements.statement import Effort, Role, Statement
from verify.typeset import math

if TYPE_CHECKING:
    from verify.statements.points import Points


def domain(symbol: sympy.Symbol) -> Math:
    """A symbol with the range that its SymPy assumptions give it."""
    parts = [math(symbol), Math("∈ ℤ", r"\in \mathbb{Z}") if symbol.is_integer else Math("∈ ℝ", r"\in \mathbb{R}")]
    signs = {"positive": ">0", "negative": "<0", "nonnegative": "≥0", "nonpositive": "≤0", "nonzero": "≠0"}
    bound = next((bound for fact, bound in signs.items() if getattr(symbol, f"is_{fact}")), None)
    if bound:
        parts[1] = Math(f"{parts[1].text}{bound}", f"{parts[1].latex}_{{{bound}}}")
    return math(*parts)


@dataclass(frozen=True)
class ForAll(Statement):
    """For all real ``variables`` that satisfy their SymPy assumptions and ``given``, ``then`` holds.

    Only the solver can make it hold. Draws look for a witness, and never stand in for a proof.
    """

    variables: Sequence[sympy.Symbol]
    _: KW_ONLY
    then: sympy.Basic
    given: Sequence[sympy.Basic] = ()

    roles: ClassVar[Mapping[str, Role]] = {"then": "conclusion", "given": "hypothesis"}

    def __post_init__(self) -> None:
        object.__setattr__(self, "variables", authoring.sequence(self.variables))
        object.__setattr__(self, "given", authoring.hypotheses(self.given))
        object.__setattr__(self, "then", authoring.condition(self.then, "the conclusion"))
        for variable in self.variables:
            if not isinstance(variable, sympy.Symbol) or variable.is_real is False:
                raise InputError(f"ForAll ranges over real symbols, and {variable} is not one")
            if variable.is_complex and not variable.is_real:
                raise InputError(f"ForAll ranges over real symbols; write the complex {variable} as x + I*y")
        for symbol in authoring.free_symbols([*self.variables, *self.given, self.then]):
            if symbol not in self.variables:
                raise InputError(f"unknown symbol {symbol}: it is not among the variables of the ForAll")

    def typeset(self) -> tuple[Formula, ...]:
        ranges = [Formula("for all", math(*map(domain, self.variables), between=","))] if self.variables else []
        return (*ranges, *(Formula("given", math(part)) for part in self.given), Formula("then", math(self.then)))

    @cached_property
    def _points(self) -> "Points":
        from verify.statements.points import Points

        return Points(self.variables, self.given, self.then)

    def draw(self, effort: Effort) -> Evidence:
        from verify.statements.counterexample import drawn

        return drawn(self._points, effort)

    def replay(self, values: Values) -> Evidence | None:
        from verify.statements.counterexample import replayed

        return replayed(self._points, values)

    def check(self, effort: Effort) -> Iterator[Evidence]:
        from verify.statements.counterexample import attack_and_prove

        return attack_and_prove(self._points, effort, self._prove)

    def _evaluated(self) -> tuple[list[sympy.Basic], sympy.Basic]:
        """The hypotheses and the conclusion in real symbols, with derivatives, limits and integrals worked out."""
        from verify.statements.points import substituted
        from verify.symbolic.calculus import Calculus

        real = {v: sympy.Symbol(v.name, **(v.assumptions0 | {"real": True})) for v in self.variables if not v.is_real}
        parts: list[sympy.Basic] = []
        for part in (*self.given, self.then):
            parts.append(Calculus(parts, fold=False).evaluate(substituted(part, real) if real else part))
        return parts[:-1], parts[-1]

    def _prove(self, inhabited: bool) -> Evidence:
        from verify.statements.counterexample import from_guess
        from verify.symbolic.identity import cancels
        from verify.symbolic.solver import entails, prove, satisfy

        given, then = self._evaluated()
        if inhabited and isinstance(then, sympy.Eq) and cancels(then.lhs - then.rhs):
            defined = sympy.And(*(sympy.Eq(side, side, evaluate=False) for side in then.args))
            if entails(given, defined):
                return Evidence(Layer.SYMBOLIC, Verdict.PROVED, "both sides have a value, and their difference cancels")
        answer = prove(given, then, inhabited=inhabited)
        named = {symbol.name: number for symbol, number in answer.point.items()}
        guess = {variable: named[variable.name] for variable in self.variables if variable.name in named}
        if answer.status == "proved" or (answer.status == "valid" and self._points.is_inhabited(guess)):
            return Evidence(
                Layer.SOLVER, Verdict.PROVED, "z3: the negation is unsatisfiable, and the hypotheses are not"
            )
        if answer.status != "candidate":
            return Evidence(Layer.SOLVER, Verdict.UNDECIDED, answer.why)
        if self._points.functions:
            *hypotheses, conclusion = self._points.conditions
            guess = satisfy([*hypotheses, sympy.Not(conclusion, evaluate=False)]).point
        why = "z3 found no proof, and its candidate is no counterexample"
        return from_guess(self._points, guess) or Evidence(Layer.SOLVER, Verdict.UNDECIDED, why)
