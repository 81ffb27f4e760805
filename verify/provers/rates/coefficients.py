"""Simple rational coefficients with which several forms all have certificates, at all their samples. Untrusted."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from math import ceil, floor
from typing import NamedTuple

import clarabel
import numpy as np
from flint import fmpq
from scipy import sparse

from verify.kernel.gram import Form
from verify.provers.gram.problem import GramProblem
from verify.provers.gram.semidefinite import FAIR, solver_settings
from verify.provers.work import seconds_left

_FEASIBLE = 2e-7  # a slack below this may be zero
_NUDGE = 1e-5  # what a coefficient costs, beside the slack
_LARGEST = 1e2
_NARROW = Fraction(1, 1000)


class SignConstraint(NamedTuple):
    """The first form, plus the others with the unknown coefficients, is to be nonnegative."""

    problem: GramProblem
    forms: Sequence[Form]


class _Block(NamedTuple):
    """One condition at one sample. The columns are its forms and then its terms; ``cone`` is a matrix's triangle."""

    rows: np.ndarray
    cone: np.ndarray
    diagonal: np.ndarray
    signed: np.ndarray


def _blocks(condition: SignConstraint) -> Iterator[_Block]:
    terms, count = condition.problem.terms(), len(condition.forms)
    keys, tables = condition.problem.field.table([*condition.forms, *(term.form for term in terms)])
    quadratic = np.array([len(key) == 2 for key in keys], bool)
    atoms, pairs = np.unique(np.array([key for key in keys if len(key) == 2], int), return_inverse=True)
    pairs, n = pairs.reshape(-1, 2), len(atoms)
    i, j = pairs.T
    for table in tables[np.isfinite(tables).all(axis=(1, 2))]:
        for _ in range(6):  # scale until the largest entry of each column, row and atom is near 1
            sizes = abs(table).max(axis=0)
            sizes[:count] = sizes[:count].max()
            table = table / np.where(sizes > 0, sizes, 1)
            rows, lengths = abs(table).max(axis=1), np.zeros(n)
            np.maximum.at(lengths, pairs, rows[quadratic, None])
            rows[quadratic] = np.sqrt(lengths[i] * lengths[j])
            table = table / np.sqrt(np.where(rows > 0, rows, 1))[:, None]
        table[:, count:] *= -1
        cone = np.zeros((n * (n + 1) // 2, table.shape[1]))
        cone[j * (j + 1) // 2 + i] = table[quadratic] * np.where(i == j, 1, 0.5**0.5)[:, None]
        diagonal = np.eye(n)[np.tril_indices(n)]
        yield _Block(table[~quadratic], cone, diagonal, np.eye(len(terms))[[term.op != "=" for term in terms]])


def _simplest(low: Fraction, high: Fraction) -> Fraction:
    """The fraction with the least denominator in a range, and then the one nearest to 0."""
    if ceil(low) <= high:
        return Fraction(min(max(0, ceil(low)), floor(high)))
    return floor(low) + 1 / _simplest(1 / (high - floor(low)), 1 / (low - floor(low)))


class PotentialProgram:
    """One semidefinite program. Its unknowns are the coefficients, their sizes, a slack, and the multipliers."""

    def __init__(self, conditions: Sequence[SignConstraint]) -> None:
        n = self.count = len(conditions[0].forms) - 1
        shared, own, self.cones = [], [], []
        for block in (block for condition in conditions for block in _blocks(condition)):
            whole = np.vstack([block.rows, -block.rows, np.pad(block.signed, ((0, 0), (n + 1, 0))), block.cone])
            slack = np.r_[np.ones(2 * len(block.rows)), np.zeros(len(block.signed)), block.diagonal]
            shared.append(np.c_[whole[:, : n + 1], np.zeros((len(whole), n)), slack])
            own.append(sparse.csr_array(whole[:, n + 1 :]))
            self.cones += [
                clarabel.NonnegativeConeT(len(whole) - len(block.cone)),
                clarabel.PSDTriangleConeT(int(block.diagonal.sum())),
            ]
        one, x, size, slack = np.split(np.eye(2 * n + 2), [1, n + 1, 2 * n + 1])
        shared.append(np.vstack([size - x, size + x, one - size / _LARGEST, slack]))
        own.append(sparse.csr_array((3 * n + 1, 0)))
        self.cones.append(clarabel.NonnegativeConeT(3 * n + 1))
        self.matrix = sparse.hstack([sparse.csr_array(np.vstack(shared)), sparse.block_diag(own)], format="csc")
        self.fixed: dict[int, Fraction] = {}

    def _solve(self, cost: np.ndarray | None = None, fixed: dict[int, Fraction] | None = None) -> np.ndarray | None:
        """The coefficients of least cost. With no cost, any at all. None if the slack stays."""
        seconds_left()
        n, fixed = self.count, self.fixed | (fixed or {})
        known = np.zeros(self.matrix.shape[1])
        known[[0, *(j + 1 for j in fixed)]] = 1, *map(float, fixed.values())
        free = [j for j in range(1, len(known)) if j - 1 not in fixed]
        costs = np.r_[0, np.zeros(2 * n) if cost is None else _NUDGE * cost, 1, np.zeros(len(known) - 2 * n - 2)]
        settings = solver_settings(50, FAIR)
        settings.chordal_decomposition_enable = False
        square, A = sparse.csc_matrix((len(free), len(free))), sparse.csc_matrix(-self.matrix[:, free])
        known[free] = (
            clarabel.DefaultSolver(square, costs[free], A, self.matrix @ known, self.cones, settings).solve().x
        )
        feasible = cost is not None or known[2 * n + 1] < _FEASIBLE
        return known[1 : n + 1] if feasible and np.isfinite(known).all() else None

    def _fix(self, values: dict[int, Fraction]) -> bool:
        if feasible := self._solve(fixed=values) is not None:
            self.fixed = self.fixed | values
        return feasible

    def simplest(self, prices: np.ndarray) -> Iterator[list[fmpq]]:
        """Most are zero, the dearest first. Each of the others is the simplest number in its range, or well inside."""
        n, weights = self.count, prices
        if not self._fix({}):
            return
        for _ in range(3):
            if (x := self._solve(np.r_[np.zeros(n), weights])) is None:
                return
            sizes = abs(x)
            weights = prices / (1 + 20 * sizes)
        for small in (1e-2, 1e-3, 1e-4, 1e-6):
            if self._fix({j: Fraction(0) for j in range(n) if sizes[j] < small}):
                break
        zeros, found = self.fixed, None
        for inside in (False, True):
            self.fixed = zeros
            rest = sorted(set(range(n)) - set(zeros), key=lambda j: -prices[j])
            if all(self._settle(j, inside) for j in rest) and self.fixed != found:
                found = self.fixed
                yield [fmpq(*found[j].as_integer_ratio()) for j in range(n)]

    def _settle(self, j: int, inside: bool) -> bool:
        ends = [self._solve(sign * np.eye(1, 2 * self.count, j)[0]) for sign in (1, -1)]
        if ends[0] is None or ends[1] is None:
            return False
        low, high = sorted([Fraction(ends[0][j]), Fraction(ends[1][j])])
        middle, width = (low + high) / 2, high - low
        radii = [width / 3, width / 10] if width > _NARROW else [_NARROW, _NARROW / 30]
        options = [_simplest(middle - radius, middle + radius) for radius in radii]
        plainest = _simplest(low - _NARROW, high + _NARROW)
        options = [plainest, *options] if not inside or not plainest else options
        return any(self._fix({j: option}) for option in dict.fromkeys(options))
