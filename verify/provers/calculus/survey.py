"""Where a goal's variables range, and which signs terms take there, as a grid of points suggests. It only guides."""

from contextlib import suppress
from itertools import pairwise
from math import inf
from random import Random

from flint import arb, ctx, fmpq

from verify.exact.numbers.evaluate import AtPoint
from verify.kernel.algebra import Algebra
from verify.kernel.balls import SIGNS, Inconclusive
from verify.kernel.derivatives import derivative
from verify.kernel.evident import evident
from verify.kernel.functions import exp
from verify.kernel.goals import Goal
from verify.kernel.refusal import Rejected
from verify.kernel.sorts.signature import REAL
from verify.kernel.terms import HALF, INFINITY, ONE, ZERO, Term, number, substituted, subterms

_LANDMARKS = (ZERO, ONE, -ONE, HALF, number(2))
_BETWEEN = tuple(map(fmpq, ("1/1024", "1/8", "3/8", "5/8", "7/8", "1023/1024")))
_BEYOND = tuple(map(fmpq, ("1/1024", "1/4", "1/2", "1", "2", "4", "8", "20", "100")))
_MOST = 40  # points, if there are several variables


def root(gap: Term, x: Term, given: tuple[Term, ...]) -> Term | None:
    """Where a term that is linear in x vanishes."""
    with suppress(Rejected, ZeroDivisionError):
        algebra = Algebra(evident(given).knows)
        gap = algebra.term(algebra(gap))
        if (slope := algebra(derivative(gap, x))) and x not in algebra.term(slope).free:
            return algebra.term(-algebra(substituted(gap, {x: ZERO})) / slope)
    return None


def _ball(term: Term, at: AtPoint) -> arb | None:
    with suppress(Inconclusive), ctx.workprec(256):
        if (ball := at.ball(term)).is_finite():
            return ball.real
    return None


def sign(term: Term, at: AtPoint) -> int | None:
    """0 for all that is next to it, and None if there seems to be no value."""
    return None if (ball := _ball(term, at)) is None else (ball > 0) - (ball < 0)


def _fails(formula: Term, at: AtPoint) -> bool:
    with suppress(Inconclusive):
        return not at.truth(formula)
    return False


def nearly(constant: Term) -> fmpq | None:
    if constant.value is not None or (ball := _ball(constant, AtPoint({}))) is None:
        return constant.value
    return fmpq(*float(ball).as_integer_ratio()) if abs(ball) < 10**30 else None


class Survey:
    """``points`` satisfy the hypotheses. If there is one variable, they ascend."""

    def __init__(self, goal: Goal) -> None:
        self.goal = goal
        self.names = sorted(frozenset().union(*(part.free for part in goal.terms)), key=lambda name: name.labels)
        self.marks = {x: self._marks(x) for x in self.names}
        grids = {x: self._grid(x) for x in self.names}
        if len(grids) == 1:
            self.points = [at for x, grid in grids.items() for value in grid if self._admits(at := AtPoint({x: value}))]
            return
        for x, grid in grids.items():
            own = [part for part in goal.given if part.free == {x}]
            grids[x] = [value for value in grid if self._admits(AtPoint({x: value}), own)] or grid
        choose = Random(0).choice
        drawn = (AtPoint({x: choose(grid) for x, grid in grids.items()}) for _ in range(5 * _MOST if grids else 1))
        self.points = [at for at, _ in zip(filter(self._admits, drawn), range(_MOST), strict=False)]

    def _admits(self, at: AtPoint, given: list[Term] | None = None) -> bool:
        return not any(_fails(part, at) for part in (self.goal.given if given is None else given))

    def _marks(self, x: Term) -> list[Term]:
        """The values at which a range may end, or the two sides may meet."""
        found: list[Term | None] = []
        for part in subterms(*self.goal.given):
            if part.op in SIGNS and x in part.free:
                found.append(root(part.args[0] - part.args[1], x, ()))
                found += [end for side in part.args if not side.free for end in (side, -side)]
        logarithms = any(part.labels == ("log",) for part in subterms(self.goal.then))
        found += [*_LANDMARKS, *([exp(ONE), exp(-ONE)] if logarithms else []), *self.names]
        marks = [mark for mark in found if mark is not None and mark.sort in REAL and x not in mark.free]
        return list({mark if mark.free else nearly(mark): mark for mark in reversed(marks)}.values())[::-1]

    def _grid(self, x: Term) -> list[fmpq]:
        marks = sorted(value for mark in self.marks[x] if not mark.free and (value := nearly(mark)) is not None)
        grid = [a + (b - a) * part for a, b in pairwise(marks) for part in _BETWEEN]
        grid += [value for step in _BEYOND for value in (marks[0] - step, marks[-1] + step)]
        grid += [mark.value for mark in self.marks[x] if mark.value is not None]
        return sorted({fmpq(value.floor()) for value in grid} if x.sort == "integer" else set(grid))

    def signs(self, term: Term) -> set[int | None]:
        return {sign(term, at) for at in self.points}

    def lowest(self, term: Term) -> dict[Term, fmpq]:
        """A point within the hypotheses where a term is small: the best of the grid, moved while that helps."""

        def height(at: AtPoint) -> float:
            return inf if not self._admits(at) or (ball := _ball(term, at)) is None else float(ball)

        best = min(self.points, key=height, default=AtPoint({}))
        for step in (fmpq(1, 2**k) for k in range(16) for _ in range(2) if self.points):
            for x in (name for name in self.names if name.sort == "real"):
                best = min(
                    [best, *(AtPoint({**best.point, x: best.point[x] + move}) for move in (step, -step))], key=height
                )
        return dict(best.point)

    def end(self, x: Term, way: int) -> Term:
        """The nearest mark above (1) or below (−1) all the points."""
        outside = [mark for mark in self.marks[x] if self.signs(mark - x) <= {0, way}]
        nearest = (a for a in outside if all(self.signs(b - a) <= {0, way} for b in outside))
        return next(nearest, outside[0] if outside else INFINITY["+" if way > 0 else "-"])
