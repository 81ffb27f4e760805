"""The least factor c for which a ≤ c·b has a certificate, and exact multipliers for a factor just above it."""

from functools import cache, cached_property
from math import floor, log10

import numpy as np
from flint import fmpq, fmpq_mat

from verify.kernel.terms import Term, number
from verify.provers.gram.faces import simple_fraction
from verify.provers.gram.pairs import Pairs
from verify.provers.gram.semidefinite import FAIR, ROUGH, Case, Program

_VIOLATED, _NOISE = 1e-7, 1e-3
_LOW_RANK = 3
_PRICE = 0.3  # of the trace, as a share of the value if every atom has length 1


class Factor:
    """The target of the ``pairs`` is −a, and their form 1 is −b. ``value`` is None if no factor was found.

    Near points are tried first. That is the answer if a case that attains it satisfies all the other pairs too.
    """

    def __init__(self, pairs: Pairs, most_points: int) -> None:
        self.pairs, self.value = pairs, None
        self._solved: list[tuple[np.ndarray, Program]] = []
        every = pairs.within(most_points)
        for chosen in (pairs.near, every) if pairs.listed[0].form else ():
            program, last = pairs.program(chosen), (chosen == every).all()
            found = program and program.cheapest(_first(program), FAIR)
            if program and found and (self.value is None or found[0][0] < self.value - _VIOLATED):
                self._solved.append((chosen.nonzero()[0][1:], program))
                self._weights, self.value = found[0], float(found[0][0])
                last = last or self._is_attained(program, found[1], every)
            if last:
                break

    def _is_attained(self, program: Program, dual: np.ndarray, every: np.ndarray) -> bool:
        """Of many worst cases the solver gives one of the highest rank. A price on the trace finds one of low rank,
        in which the laws are likelier to pass from near points to far ones.
        """
        if (case := program.case(dual, self.pairs.count)) is None:
            return False
        if (attained := self._serves(case, every)) or _rank(case) <= _LOW_RANK:
            return attained
        price = _PRICE * abs(self._weights[0]) / program.units[0] / len(program.atoms)
        found = program.cheapest(_first(program), FAIR, shift=-price)
        case = program.case(found[1], self.pairs.count) if found else None
        return case is not None and self._serves(case, every)

    def _serves(self, case: Case, every: np.ndarray) -> bool:
        """A solver's case is good only to the root of its tolerance. Newton's method removes such an error, once the
        dimensions that hold nothing else are dropped.
        """
        for step in range(5):
            errors = -self.pairs.values(case)[0] * every
            errors[:2] = self._weights[0] * errors[1] - errors[0], 0  # the first is what it lacks of the value
            if not _VIOLATED < (worst := np.where(self.pairs.free, abs(errors), errors).max()) < _NOISE:
                break
            tight = every & (errors > -_VIOLATED * self.pairs.near)
            tight[:2], errors[0] = (True, False), -errors[0]
            case = self.pairs.corrected(case, tight, errors[tight]) if step else case[:, : 1 + _rank(case)]
        return bool(worst <= _VIOLATED)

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

    def multipliers(self, factor: float) -> list[tuple[Term, Term]] | None:
        """Numbers with what they multiply, which seem to leave a semidefinite form. All the data must be rational."""
        if self.value is None or self._room is None:
            return None
        (chosen, program), slack = self._solved[-1], factor - self.value
        for small in slack * 10.0 ** np.arange(0, -6, -1):
            weights = self._weights * (abs(self._weights) > small * program.units)
            weights += 0.9 * slack / self._room[0] * self._room
            if (exact := _exact(program, weights, slack / self._room[0] / 1000)) is None:
                continue
            weights[list(exact)] = list(map(float, exact.values()))
            if (weights[program.signed] >= 0).all() and (np.linalg.eigvalsh(program.remainder(weights)) > 0).all():
                return [(number(c), part) for k, c in exact.items() if c for part in self.pairs.cited(chosen[k])]
        return None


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
