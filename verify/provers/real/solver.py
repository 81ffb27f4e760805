"""Two questions for the layers that need no certificate: what follows from hypotheses, and what satisfies them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from math import inf
from typing import Literal

import sympy
import z3

from verify.errors import InputError
from verify.exact.numbers.evaluate import satisfies
from verify.kernel import checker, oracle
from verify.kernel.goals import Goal
from verify.kernel.meaning import Meaning, meaning
from verify.kernel.terms import FALSE, TRUE, Term
from verify.language.from_sympy import declared_signs, to_term
from verify.language.variables import as_real
from verify.provers.draft import NoProof
from verify.provers.real.arithmetic import ModelFound, arithmetic
from verify.provers.real.search import BUDGETS
from verify.provers.scalars import ScalarProver
from verify.provers.work import patience


@dataclass(frozen=True)
class Satisfiability:
    """Whether anything satisfies some hypotheses: it is ``proved`` by the point, or they are ``vacuous``."""

    status: Literal["proved", "vacuous", "unknown"]
    point: dict[sympy.Symbol, sympy.Expr] = field(default_factory=dict)


def value_in(model: z3.ModelRef, name: Term) -> sympy.Expr:
    """A variable's real part in a model of the oracle's query."""
    value = model.eval(z3.Real(oracle.name_of(name), model.ctx), model_completion=True)
    if z3.is_rational_value(value):
        return sympy.Rational(value.as_fraction())
    coefficients = [sympy.Rational(c.as_fraction()) for c in reversed(value.poly())]
    return sympy.rootof(sympy.Poly(coefficients, sympy.Symbol("x")), value.index() - 1)


def guess(goal: Goal, names: Iterable[Term], seconds: float = inf) -> dict[Term, sympy.Expr] | None:
    """Where z3 expects a statement to be false; None if it shows that there is no such place. It may know of none."""
    try:
        classical = meaning(goal.showing(TRUE)).assuming(Meaning().false(goal.then))
        with patience(seconds):
            arithmetic(classical.showing(FALSE), BUDGETS[:2])
    except ModelFound as candidate:
        return {name: value_in(candidate.model, name) for name in names}
    except (NoProof, InputError):
        return {}
    return None


def _goal(given: Sequence[Term], then: Term) -> Goal:
    return Goal((*declared_signs(*given, then), *given), then)


@lru_cache(maxsize=4096)
def _is_valid(goal: Goal) -> bool:
    try:
        checker.check(goal, ScalarProver(BUDGETS[:2])(meaning(goal)))
    except (NoProof, InputError):
        return False
    return True


def follows(given: Sequence[Term], then: Term) -> bool:
    """Whether the kernel accepts a proof that ``then`` is true wherever ``given`` is, which may be nowhere."""
    return _is_valid(_goal(given, then))


def _real(node: sympy.Basic) -> Term:
    term = to_term(node)
    return as_real(term, term.free)


def entails(given: Sequence[sympy.Basic], then: sympy.Basic) -> bool:
    """The same for SymPy's relations, in which every symbol is read as real."""
    try:
        return follows(list(map(_real, given)), _real(then))
    except InputError:
        return False


def satisfy(given: Sequence[sympy.Basic]) -> Satisfiability:
    """Every symbol is read as real, and z3's point is checked exactly."""
    try:
        names = {symbol: _real(symbol) for symbol in sympy.ordered(sympy.Tuple(*given).free_symbols)}
        found = guess(_goal(list(map(_real, given)), FALSE), names.values())
    except InputError:
        return Satisfiability("unknown")
    if found is None:
        return Satisfiability("vacuous")
    point = {symbol: found[name] for symbol, name in names.items() if name in found}
    whole = all(number.is_integer for symbol, number in point.items() if symbol.is_integer)
    holds = len(point) == len(names) and whole and all(satisfies(part, point) for part in given)
    return Satisfiability("proved", point) if holds else Satisfiability("unknown")
