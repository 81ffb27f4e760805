"""Real arithmetic by z3."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Literal

import sympy
import z3

from verify.symbolic.abstraction import Abstraction
from verify.symbolic.axioms import TIERS
from verify.symbolic.complex_parts import Unsupported

# z3's own count of its work. Unlike seconds, it gives the same answer on a busy machine.
BUDGETS = (20_000, 200_000, 2_000_000, 20_000_000)
SIDE_BUDGETS = BUDGETS[:2]


@dataclass(frozen=True)
class Answer:
    """``candidate`` comes with a point to recheck exactly; ``unknown`` and ``vacuous`` with the reason.

    ``valid`` means that the conclusion follows, but that z3 cannot tell whether anything satisfies the hypotheses,
    since it sees integers as reals and transcendental terms as variables. ``point`` is then its guess.
    """

    status: Literal["proved", "valid", "candidate", "vacuous", "unknown"]
    why: str = ""
    point: dict[sympy.Symbol, sympy.Expr] = field(default_factory=dict)


class _Problem:
    """Hypotheses, read simplest first so that they can settle the side conditions of later ones."""

    def __init__(self, given: Sequence[sympy.Basic], budgets: Sequence[int], seconds: float) -> None:
        self.budgets, self.seconds = budgets, seconds
        self.translation = Abstraction(entails)
        self.hypotheses: list[z3.BoolRef] = []
        for hypothesis in sorted(given, key=lambda part: sum(1 for _ in sympy.preorder_traversal(part))):
            try:
                self.hypotheses.append(self.translation.formula(hypothesis).true)
                self.translation.known.append(hypothesis)
            except Unsupported:  # a proof that does without a hypothesis is still a proof
                self.translation.exact = False

    def _attempts(self, formulas: Sequence[z3.BoolRef], budget: int) -> Iterator[tuple[z3.CheckSatResult, z3.Solver]]:
        """The cost of a cylindrical decomposition hangs on the order of the variables, so several are tried."""
        context = self.translation.context
        for seed in range(3):
            if seed == 1:
                solver = z3.SimpleSolver(ctx=context)
            else:
                tactic = z3.Tactic("qfnra-nlsat", context)
                solver = (z3.With(tactic, shuffle_vars=True, reorder=False, seed=budget) if seed else tactic).solver()
            solver.set(rlimit=budget, timeout=int(self.seconds * 1000))
            solver.add(*self.translation.facts, *self.hypotheses, *formulas)
            yield solver.check(), solver

    def solve(self, *formulas: z3.BoolRef, tiers: int = TIERS) -> tuple[z3.CheckSatResult, z3.ModelRef | None]:
        """``unsat`` from any tier of axioms; else the model of the highest tier that has one."""
        graphs = self.translation.graphs
        pending, model = list(range(tiers if graphs else 1)), None
        for budget in self.budgets:
            for tier in list(pending):
                for status, solver in self._attempts([*graphs.axioms(tier), *formulas], budget):
                    if status == z3.unsat:
                        return z3.unsat, None
                    if status == z3.sat:
                        pending, model = [higher for higher in pending if higher > tier], solver.model()
                        break
                    if solver.reason_unknown() == "timeout":
                        return z3.unknown, None
        return z3.unknown if model is None else z3.sat, model

    def point(self, model: z3.ModelRef) -> dict[sympy.Symbol, sympy.Expr]:
        point = {}
        for symbol, variable in self.translation.symbols.items():
            value = model.eval(variable, model_completion=True)
            if z3.is_rational_value(value):
                point[symbol] = sympy.Rational(value.as_fraction())
            else:
                coefficients = [sympy.Rational(c.as_fraction()) for c in reversed(value.poly())]
                point[symbol] = sympy.rootof(sympy.Poly(coefficients, sympy.Symbol("x")), value.index() - 1)
        return point


def entails(given: Sequence[sympy.Basic], then: sympy.Basic, budgets: Sequence[int] = SIDE_BUDGETS) -> bool:
    """Whether z3 shows that ``then`` is defined and true wherever ``given`` is, which may be nowhere."""
    return _entails(tuple(given), then, tuple(budgets))


@lru_cache(maxsize=4096)
def _entails(given: tuple[sympy.Basic, ...], then: sympy.Basic, budgets: tuple[int, ...]) -> bool:
    if then is sympy.true:
        return True
    problem = _Problem(given, budgets, seconds=30)
    try:
        return bool(problem.solve(z3.Not(problem.translation.formula(then).true))[0] == z3.unsat)
    except Unsupported:
        return False


def satisfy(given: Sequence[sympy.Basic], *, seconds: float = 30) -> Answer:
    """Whether anything satisfies ``given``: ``proved`` if so, with the point."""
    return _satisfy(_Problem(given, BUDGETS[:3], seconds))


def _satisfy(problem: _Problem) -> Answer:
    status, model = problem.solve()
    if status == z3.unsat:
        return Answer("vacuous", "the hypotheses contradict one another")
    if model is not None and problem.translation.exact:
        return Answer("proved", point=problem.point(model))
    return Answer("valid", "nothing was found that satisfies the hypotheses", problem.point(model) if model else {})


def prove(given: Sequence[sympy.Basic], then: sympy.Basic, *, seconds: float = 30, inhabited: bool = False) -> Answer:
    """Whether ``then`` is defined and true for all real values that satisfy ``given`` and the symbols' assumptions.

    ``inhabited`` says that the caller has a point that satisfies them. ``seconds`` only stops a query that z3 does not
    charge to its budget.
    """
    problem = _Problem(given, BUDGETS, seconds)
    try:
        conclusion = problem.translation.formula(then)
    except Unsupported as unsupported:
        return Answer("unknown", str(unsupported))
    status, model = problem.solve(z3.Not(conclusion.true))
    if status == z3.unsat:
        return Answer("proved") if inhabited else _satisfy(problem)
    if model is None:
        return Answer("unknown", "z3 answered unknown")
    if not z3.is_true(model.eval(conclusion.false, model_completion=True)):
        _, model = problem.solve(conclusion.false)
    if model is None:
        why = "the hypotheses do not keep every denominator nonzero and every root and logarithm real"
        return Answer("unknown", why)
    return Answer("candidate", point=problem.point(model))
