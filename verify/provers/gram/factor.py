"""The least factor c for which a ≤ c·b has a certificate, and exact multipliers for a factor just above it."""

from collections.abc import Iterator
from functools import cache, cached_property
from math import floor, inf, log10
from typing import NamedTuple, TypeVar

import numpy as np
from flint import fmpq, fmpq_mat

from verify.kernel.terms import Term, number
from verify.provers.gram.faces import simple_fraction
from verify.provers.gram.pairs import Pairs
from verify.provers.gram.semidefinite import FAIR, ROUGH, Case, Program

ACCURATE = 3e-7  # the most doubt about the solver's value that leaves the enclosure narrow
_VIOLATED, _NOISE = 1e-7, 1e-3
_ROUNDING = 1e-16
_LOW_RANK = 3
_LONG = 16  # points of a map; past this, a program with all pairs costs far more than one with second neighbours
_PRICE = 0.3  # of the trace, as a share of the value if every atom has length 1
_MOST_ENTRIES = 6_000_000  # of the dense matrix on which the central path is followed

_Point = TypeVar("_Point")
Multipliers = list[tuple[Term, Term]]


class Inside(NamedTuple):
    """Strictly feasible points, the best last: multipliers, and dual solutions with their values."""

    uppers: list[np.ndarray]
    lowers: list[tuple[float, np.ndarray]]


def allowance(value: float) -> float:
    """How near to come to a value: a tenth of the enclosure's width, and to four digits if the value is small.

    Floats hold no more than twelve digits of a large one.
    """
    return max(min(abs(value) / 10**4, 1e-7), abs(value) / 10**12, _ROUNDING)


class Factor:
    """The target of the ``pairs`` is −a, and their form 1 is −b. ``value`` is None if no factor was found.

    Near points are tried first. That is the answer if a case that attains it satisfies all the other pairs too.
    Where the solver is inaccurate on them, the central path costs far less than a program with all the pairs.
    """

    def __init__(self, pairs: Pairs, most_points: int) -> None:
        self.pairs, self.value, self.doubt = pairs, None, inf
        self._solved: list[tuple[np.ndarray, Program]] = []
        self._inside = cache(_followed)
        self._every = every = pairs.within(most_points)
        long = max(map(len, pairs.known.points.values()), default=0) > _LONG
        for chosen in (pairs.near, *[pairs.within(0, 2)] * long, every) if pairs.listed[0].form else ():
            program, last = pairs.program(chosen, careful=True), (chosen == every).all()
            if program and (found := program.cheapest(_first(program), FAIR)):
                value, doubt = program.least(*found)
                if doubt > ACCURATE and not last and all(inside := self._inside(program)):
                    (lower, dual), weights = inside.lowers[-1], inside.uppers[-1]
                    found, value, doubt = (weights, dual), float(weights[0] + lower) / 2, weights[0] - lower
                if self.value is None or value < self.value - _tolerance(program) or doubt < self.doubt / 10:
                    self._solved.append((chosen.nonzero()[0][1:], program))
                    self._weights, self.value, self.doubt = found[0], value, doubt
                last = last or self._is_attained(program, found[1], every)
            if last:
                break

    def _is_attained(self, program: Program, dual: np.ndarray, every: np.ndarray) -> bool:
        """Of many worst cases the solver gives one of the highest rank. A price on the trace finds one of low rank,
        in which the laws are likelier to pass from near points to far ones.
        """
        if (case := program.case(dual, self.pairs.count)) is None:
            return False
        if (attained := self._serves(program, case, every)) or _rank(case) <= _LOW_RANK:
            return attained
        price = _PRICE * abs(self._weights[0]) / program.units[0] / len(program.atoms)
        found = program.cheapest(_first(program), FAIR, shift=-price)
        case = program.case(found[1], self.pairs.count) if found else None
        return case is not None and self._serves(program, case, every)

    def _serves(self, program: Program, case: Case, every: np.ndarray) -> bool:
        """A solver's case is good only to the root of its tolerance. Newton's method removes such an error, once the
        dimensions that hold nothing else are dropped.
        """
        units = np.full(len(every), program.units[len(self.pairs.listed) :].max(initial=0))
        units[: 1 + len(self.pairs.listed)] = 1, *program.units[: len(self.pairs.listed)]
        for step in range(5):
            errors = -self.pairs.values(case)[0] * every
            errors[:2] = self.value * errors[1] - errors[0], 0  # the first is what it lacks of the value
            worst = (np.where(self.pairs.free, abs(errors), errors) * units).max()
            if not _tolerance(program) < worst < _NOISE * program.units[0]:
                break
            tight = every & (errors * units > -_VIOLATED * program.units[0] * self.pairs.near)
            tight[:2], errors[0] = (True, False), -errors[0]
            case = self.pairs.corrected(case, tight, errors[tight]) if step else case[:, : 1 + _rank(case)]
        return bool(worst <= _tolerance(program))

    @cached_property
    def _room(self) -> np.ndarray | None:
        """Multipliers that bound the squares of all the atoms. A little of them leaves room to round the others."""
        last = self._solved[-1][0]
        for chosen, program in self._solved:
            if found := program.cheapest(_first(program), ROUGH, lead=0, shift=1):
                room = np.zeros(len(last))
                room[last.searchsorted(chosen)] = found[0] * (abs(found[0]) > 1e-3 * program.units)
                return room if room[0] > 0 else None
        return None

    @property
    def can_be_rounded(self) -> bool:
        return self.value is not None and self._room is not None

    def multipliers(self, factor: float) -> Multipliers | None:
        """Numbers with what they multiply, which seem to leave a semidefinite form. All the data must be rational."""
        if self.value is None or self._room is None:
            return None
        program, slack = self._solved[-1][1], factor - self._weights[0]
        for small in slack * 10.0 ** np.arange(0, -6, -1) if slack > 0 else ():
            weights = self._weights * (abs(self._weights) > small * program.units)
            weights += 0.9 * slack / self._room[0] * self._room
            if (found := self._rounded(weights, slack / self._room[0] / 1000)) is not None:
                return found
        return None

    def _rounded(self, weights: np.ndarray, error: float) -> Multipliers | None:
        chosen, program = self._solved[-1]
        if (exact := _exact(program, weights, error)) is None:
            return None
        weights[list(exact)] = list(map(float, exact.values()))
        if program.margin(weights) < 0:
            return None
        return [(number(c), part) for k, c in exact.items() if c for part in self.pairs.cited(chosen[k])]

    def uppers(self) -> Iterator[tuple[float, Multipliers]]:
        """Factors with their multipliers, from the central path. That is slower than the solver, and more accurate."""
        program = self._solved[-1][1]
        for weights in _some(self._inside(program).uppers):
            error = min(program.margin(weights), allowance(weights[0]) / program.units[0]) / 10**4
            if (found := self._rounded(weights.copy(), error)) is not None:
                yield float(weights[0]), found

    def lowers(self) -> Iterator[tuple[float, Case]]:
        """Values of a with cases, from the central path, in which every pair seems to hold strictly."""
        if not self._solved or not (program := self.pairs.program(self._every, careful=True)):
            return
        program = self._solved[-1][1] if len(self._solved[-1][0]) == len(program.units) else program
        for value, dual in _some(self._inside(program).lowers):
            if (case := program.case(dual, self.pairs.count)) is not None:
                yield value, case


def _followed(program: Program) -> Inside:
    uppers, lowers = inside = Inside([], [])
    if (len(program.units) + len(program.atoms) ** 2 / 2) * len(program.units) <= _MOST_ENTRIES:
        for weights, dual, lower in program.path():
            uppers += [weights] * bool(program.margin(weights) > _ROUNDING)
            lowers += [(lower, dual)] * bool(lower > -inf)
            if uppers and lowers and uppers[-1][0] - lowers[-1][0] < allowance(weights[0]):
                break
    return inside


def _some(points: list[_Point]) -> list[_Point]:
    """The last points are the best, and the likeliest to fail once they are rounded."""
    return [points[-k] for k in (1, 2, 3, 5, 9) if k <= len(points)]


def _tolerance(program: Program) -> float:
    return _VIOLATED * min(program.units[0], 1)


def _rank(case: Case) -> int:
    widths = (case[:, 1:] ** 2).sum(axis=0)
    return int((widths > _NOISE * widths.max(initial=0)).sum())


def _first(program: Program) -> np.ndarray:
    return np.eye(1, len(program.units))[0]


def _exact(program: Program, weights: np.ndarray, error: float) -> dict[int, fmpq] | None:
    """Rounded, and then with the largest ones changed so that the values of the objectives cancel."""
    used = [k for k in np.argsort(-abs(weights / program.units)).tolist() if k and weights[k]]
    digits = (fmpq(10) ** floor(log10(error * unit)) for unit in program.units[used].tolist())
    exact = [round(c / float(digit)) * digit for c, digit in zip(weights[used].tolist(), digits, strict=True)]
    table = program.rows[program.linear >= 0][:, [*(k + 1 for k in used), 0]]
    if len(table):
        fraction = cache(lambda value: simple_fraction(value, 1e-14 * abs(value)))
        system = fmpq_mat(*table.shape)
        for i, j in np.argwhere(table).tolist():
            system[i, j] = fraction(table[i, j])
        system, rank = system.rref()
        rest = system * fmpq_mat([[c] for c in (*exact, -1)])
        for i in range(rank):
            if (pivot := next(j for j in range(i, len(used) + 1) if system[i, j])) == len(used):
                return None
            exact[pivot] -= rest[i, 0]
    return dict(zip(used, exact, strict=True))
