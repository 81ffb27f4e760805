"""A few rational points, which spare z3 most of the side conditions that are false."""

from random import Random

from flint import fmpq

from verify.exact.numbers.evaluate import AtPoint
from verify.kernel.balls import Inconclusive
from verify.kernel.goals import Goal
from verify.kernel.terms import Term

_WHOLE = (1, 2, 3, 5, 12, 0, -2)
_REAL = tuple(fmpq(text) for text in ("1/7", "1/3", "5/7", "3/2", "9/2", "40", "1/50", "-1/3", "-3", "0", "1"))
_TRIES = 12


def _broken(at: AtPoint, formulas: tuple[Term, ...]) -> Term | None:
    return next((part for part in formulas if not at.truth(part)), None)


def is_false(goal: Goal) -> bool:
    """Whether one of them satisfies the hypotheses, and not the conclusion."""
    names = sorted(frozenset().union(*(part.free for part in goal.terms)), key=lambda name: name.labels)
    random = Random(0)

    def drawn(name: Term) -> fmpq:
        return fmpq(random.choice(_WHOLE if name.sort == "integer" else _REAL))

    point = {name: drawn(name) for name in names}
    try:
        for _ in range(_TRIES + 3 * len(names) if names else 0):
            if (broken := _broken(at := AtPoint(point), goal.given)) is None and not at.truth(goal.then):
                return True
            if free := [name for name in names if name in (goal.then if broken is None else broken).free]:
                name = random.choice(free)
                point[name] = drawn(name)
    except Inconclusive:
        pass
    return False
