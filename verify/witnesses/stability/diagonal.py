"""Counterexamples that are solved for, and not drawn: the 1+1 game with symbolic entries, and diagonal games from it.

Draws have moderate entries, and miss a bound that fails only where one entry dwarfs another. Nothing here is trusted,
since each instance is decided afresh.
"""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from math import isqrt
from typing import NamedTuple

import sympy

from verify.errors import InputError
from verify.games.bounds import TIMESCALE, Curve
from verify.games.conditions import Condition
from verify.games.game import Game
from verify.games.lipschitz import SLACK
from verify.games.stability import StabilityProblem
from verify.games.step_symbols import L
from verify.games.symbols import A, B, B_pinv, C, H, S_res
from verify.language.from_sympy import declared_signs, to_term
from verify.provers.spectral.regions import placements
from verify.witnesses import parameters
from verify.witnesses.stability.instance import StabilityInstance, placed

ENTRIES = a, b, c = sympy.symbols("a b c", real=True, cls=sympy.Dummy)
_LEAST = a**2 + b**2 + 2 * c**2  # L_x² + L_y²


class OneByOne(NamedTuple):
    """The 1+1 games of one shape. ``schur`` has the sign of S_res, or no entry if that is empty."""

    A: sympy.Matrix
    B: sympy.Matrix
    C: sympy.Matrix
    schur: sympy.Matrix
    holds: sympy.Basic

    def satisfies(self, conditions: Iterable[Condition]) -> sympy.Basic:
        jacobian = sympy.Matrix([[*self.A, *self.C], [*-self.C, *-self.B]])
        pseudo_inverse = self.B.applyfunc(lambda entry: 1 / entry if entry else entry)
        matrices = {A: self.A, B: self.B, C: self.C, B_pinv: pseudo_inverse, H: jacobian, S_res: self.schur}
        return sympy.And(*(condition.formula(matrices) for condition in conditions))


def one_by_one() -> Iterator[OneByOne]:
    for first, second, coupling, schur, holds in (
        (a, b, c, [b * (a * b - c**2)], sympy.Ne(b, 0) & (c >= 0)),
        (a, 0, c, [], sympy.Eq(b, 0) & (c > 0)),
        (a, 0, 0, [a], sympy.Eq(b, 0) & sympy.Eq(c, 0)),
    ):
        yield OneByOne(sympy.diag(first), sympy.diag(second), sympy.diag(coupling), sympy.diag(*schur), holds)


def candidates(problem: StabilityProblem, budget: int) -> Iterator[StabilityInstance]:
    """Instances on which z3, within its budget for each query, thinks that the statement fails."""
    relations, exponents = problem.given.relations, sorted(problem.exponents, key=str)
    fixed = parameters.choose_point(lambda options: options[0], exponents, relations, short=exponents)
    for shape in one_by_one():
        given = [part.xreplace(fixed) for part in (shape.holds, shape.satisfies(problem.given.conditions), *relations)]
        expected = shape.satisfies(problem.iff).xreplace(fixed)
        for holds, side in ((False, expected), (True, ~expected)):
            if sympy.false not in (*given, side) and not (holds and problem.needs_solver):
                with suppress(InputError):  # the rule has no value on this shape, or is past the kernel's limits
                    yield from _solved(problem, shape, [*given, side], fixed, holds, budget)


def _solved(
    problem: StabilityProblem, shape: OneByOne, given: list[sympy.Basic], fixed: Curve, holds: bool, budget: int
) -> Iterator[StabilityInstance]:
    """With L free to be loose, one query shows that there is nothing to find. Only then is a tight L sought."""
    names = [s for s in (*ENTRIES, *[L] * problem.has_L, *problem.outer, *problem.uniform, TIMESCALE) if s not in fixed]
    inside, t = problem.region(shape, fixed), to_term(TIMESCALE)
    pins = [to_term(entry) for entry in (b, a, c) if any(block.has(entry) for block in shape[:3])]
    wanted = holds == problem.bound.is_upper

    def solutions(*more: sympy.Basic) -> Iterator[Curve]:
        stated = [*declared_signs(*map(to_term, names)), t >= 1, *map(to_term, (*given, *more))]
        for found in placements(stated, inside, wanted, None if problem.for_all_tau else t, pins, budget):
            yield {**fixed, **placed(found, names)}

    for values in solutions(*[L**2 >= _LEAST] * problem.has_L):
        yield _instance(problem, values)
        if problem.has_L and (least := _LEAST.xreplace(values)):
            for tight in islice(solutions(L**2 >= _LEAST, L**2 <= SLACK * _LEAST), 1):
                yield _instance(problem, tight)
            # A larger copy of the game beside it makes L the least constant, and changes no sign.
            scale = 2**12
            yield _instance(problem, values, sympy.Rational(isqrt(int(scale**2 * values[L] ** 2 / least)), scale))


def _instance(problem: StabilityProblem, values: Curve, *factors: sympy.Rational) -> StabilityInstance:
    game = Game(*(sympy.diag(1, *factors) * values[entry] for entry in ENTRIES))
    point = {symbol: values[symbol] for symbol in (*[L] * problem.has_L, *problem.outer)}
    return StabilityInstance(problem, game, point).suspecting(values)
