"""Real arithmetic by z3."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache
from itertools import product
from typing import Literal

import sympy
import z3

from verify.symbolic.abstraction import Abstraction
from verify.symbolic.axioms import TIERS
from verify.symbolic.complex_parts import Unsupported

# z3's own count of its work. Unlike seconds, it gives the same answer on a busy machine.
BUDGETS = (50_000, 500_000, 5_000_000)
SIDE_BUDGETS = BUDGETS[:2]
_Formulas = Sequence[z3.BoolRef]
_Outcome = tuple[z3.CheckSatResult, z3.ModelRef | None]

NO_VALUE = "the hypotheses do not keep every denominator nonzero and every root and logarithm real"


@dataclass(frozen=True)
class Answer:
    """``candidate`` comes with a point to recheck exactly; ``unknown`` and ``vacuous`` with the reason.

    ``valid`` means that the conclusion follows, but that z3 cannot tell whether anything satisfies the hypotheses,
    since it sees integers as reals and transcendental terms as variables. ``point`` is then its guess.
    """

    status: Literal["proved", "valid", "candidate", "vacuous", "unknown"]
    why: str = ""
    point: dict[sympy.Symbol, sympy.Expr] = field(default_factory=dict)


def _seconds(budget: int) -> float:
    """The time after which a query is taken to run uncharged. The next budget tries it again, for longer."""
    return max(2, budget / 100_000)


def _conjuncts(condition: sympy.Basic) -> list[sympy.Basic]:
    """The separate facts in a hypothesis: max(a, b) ≤ c says that a ≤ c and that b ≤ c."""
    parts = list(condition.args) if isinstance(condition, sympy.And) else []
    if condition.is_Relational and condition.rel_op[0] in "<>":
        less = sympy.Le if condition.rel_op.endswith("=") else sympy.Lt
        if isinstance(condition.lts, sympy.Max):
            parts = [less(part, condition.gts, evaluate=False) for part in condition.lts.args]
        elif isinstance(condition.gts, sympy.Min):
            parts = [less(condition.lts, part, evaluate=False) for part in condition.gts.args]
    return [fact for part in parts for fact in _conjuncts(part)] or [condition]


class _Problem:
    """Hypotheses, read simplest first so that they can settle the side conditions of later ones."""

    def __init__(self, given: Sequence[sympy.Basic], budgets: Sequence[int], seconds: float) -> None:
        self.budgets, self.seconds = budgets, seconds
        self.translation = Abstraction(entails)
        self._nlsat = z3.Tactic("qfnra-nlsat", self.translation.context)
        self.hypotheses: list[z3.BoolRef] = []
        for hypothesis in sorted(
            (part for whole in given for part in _conjuncts(whole)),
            key=lambda part: sum(1 for _ in sympy.preorder_traversal(part)),
        ):
            try:
                self.hypotheses.append(self.translation.formula(hypothesis).true)
                self.translation.known.append(hypothesis)
            except Unsupported:  # a proof that does without a hypothesis is still a proof
                self.translation.exact = False

    def _check(self, solver: z3.Solver, formulas: _Formulas, budget: int) -> _Outcome:
        solver.set(rlimit=budget, timeout=int(min(self.seconds, _seconds(budget)) * 1000))
        solver.add(z3.And(*formulas, self.translation.context))
        status = solver.check()
        if status == z3.unknown and solver.reason_unknown() == "timeout":
            raise TimeoutError
        return status, solver.model() if status == z3.sat else None

    def _sparingly(self, premises: _Formulas, goal: _Formulas, budget: int) -> _Outcome:
        """Start with no premise, and take up the shortest that the last model breaks. Most proofs need few."""
        spare, taken = sorted(premises, key=lambda premise: len(premise.sexpr())), list(goal)
        while True:
            status, model = self._directly((), taken, budget)
            if model is None:
                return status, None
            broken = next(
                (k for k, p in enumerate(spare) if not z3.is_true(model.eval(p, model_completion=True))), None
            )
            if broken is None:
                return status, model
            taken.append(spare.pop(broken))

    def _directly(self, premises: _Formulas, goal: _Formulas, budget: int) -> _Outcome:
        return self._check(self._nlsat.solver(), [*premises, *goal], budget)

    def _shuffled(self, premises: _Formulas, goal: _Formulas, budget: int) -> _Outcome:
        tactic = z3.With(self._nlsat, shuffle_vars=True, reorder=False, seed=budget)
        return self._check(tactic.solver(), [*premises, *goal], budget)

    def _linearised(self, premises: _Formulas, goal: _Formulas, budget: int) -> _Outcome:
        solver = z3.SimpleSolver(ctx=self.translation.context)
        return self._check(solver, [*premises, *goal], budget if budget <= BUDGETS[0] else budget // 4)

    def solve(self, *goal: z3.BoolRef) -> _Outcome:
        """``unsat`` from any tier of axioms; else the model of the highest tier that has one.

        The cost of a cylindrical decomposition hangs on the premises and on the order of the variables, so every way
        is tried on a small budget before any gets a large one.
        """
        graphs = self.translation.graphs
        axioms = cache(graphs.axioms)
        solved, best, patience = -1, None, self.seconds
        ways = (self._directly, self._sparingly, self._shuffled, self._linearised)
        for budget, way in product(self.budgets, ways):
            try:
                for tier in range(solved + 1, TIERS if graphs else 1):
                    status, model = way([*self.translation.facts, *self.hypotheses, *axioms(tier)], goal, budget)
                    if status == z3.unsat:
                        return z3.unsat, None
                    if status == z3.sat:
                        solved, best = tier, model
            except TimeoutError:  # another way may not get stuck
                if (patience := patience - _seconds(budget)) <= 0:
                    break
        return z3.unknown if best is None else z3.sat, best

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
    return _satisfy(_Problem(given, SIDE_BUDGETS, seconds))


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
        return Answer("unknown", NO_VALUE)
    return Answer("candidate", point=problem.point(model))
