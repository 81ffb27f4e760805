"""The semidefinite program behind a certificate, in floats. Nothing that it answers is trusted."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import clarabel
import numpy as np
from scipy import linalg, sparse

from verify.kernel.gram import Key
from verify.provers.gram.path import follow

FINE, FAIR, ROUGH = 1e-12, 1e-10, 1e-4  # tolerances
_DENSE = 16  # atoms; past this the solver splits a banded remainder into small blocks

# Values for the atoms, a row each, and then a row for the constant 1. A number has its value in column 0 and a
# vector in the others, so every key is the product of two rows.
Case = np.ndarray


def solver_settings(iterations: int, tolerance: float) -> clarabel.DefaultSettings:
    settings = clarabel.DefaultSettings()
    settings.verbose, settings.max_threads, settings.max_iter = False, 1, iterations
    settings.tol_feas = settings.tol_gap_abs = settings.tol_gap_rel = tolerance
    return settings


class Solution(NamedTuple):
    """The multipliers, and the least eigenvalue of the scaled remainder that they leave."""

    weights: np.ndarray
    margin: float


class Cells(NamedTuple):
    """The coefficients of some forms, each in its column. A key is two atoms i ≤ j, of which −1 stands for none."""

    i: np.ndarray
    j: np.ndarray
    columns: np.ndarray
    values: np.ndarray

    @classmethod
    def of(cls, keys: Sequence[Key], table: np.ndarray) -> "Cells":
        rows, columns = np.nonzero(table)
        i, j = np.array([(-1, -1, *key)[-2:] for key in keys], int).reshape(-1, 2)[rows].T
        return cls(i, j, columns, table[rows, columns])

    def on_face(self) -> tuple["Cells", np.ndarray]:
        """If no form holds an atom's square, its inner products must cancel, as values do. Each gets a new key, after
        all the others. With the cells comes a table of those atoms and their partners.
        """
        base, inner = self.j.max(initial=0) + 1, self.i >= 0
        loose = np.bincount(self.j[self.i == self.j] + 1, minlength=base + 1)[1:] == 0
        both = inner & loose[self.i] & loose[self.j]
        loose[self.i[both]] = loose[self.j[both]] = False
        moved, i, j = inner & (loose[self.i] | loose[self.j]), self.i.copy(), self.j.copy()
        codes, keys = np.unique(np.where(loose[i], i * base + j, j * base + i)[moved], return_inverse=True)
        i[moved], j[moved] = -1, base + keys
        return self._replace(i=i, j=j), np.array(np.divmod(codes, base))

    def sizes(self, kinds: np.ndarray) -> np.ndarray:
        """For each atom, and last for 1, the power of ten that its units seem to give it. Those of a kind share it.

        With these and a factor for each column, the logarithms of the coefficients have the least sum of squares.
        """
        marks = np.eye(kinds.max() + 1)[kinds]
        table = np.vstack([marks[self.i].T * (self.i >= 0) + marks[self.j].T, np.log10(abs(self.values))])
        counts = np.bincount(self.columns)[self.columns]
        table -= [np.bincount(self.columns, row)[self.columns] / counts for row in table]
        return 10 ** np.trunc(np.linalg.lstsq(table[:-1].T, -table[-1], rcond=1e-9)[0])[kinds]


class _ConeProgram(NamedTuple):
    """Clarabel's data. Its constant is a combination of the ``ends``: the target's, the shift's and that of 1."""

    P: sparse.csc_matrix
    A: sparse.csc_matrix
    ends: np.ndarray
    cones: list[object]


def numbered(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The distinct ones among small numbers from −1 on, and the place of each number among them."""
    present = np.bincount(values + 1) > 0
    return present.nonzero()[0] - 1, present.cumsum()[values + 1] - 1


def _inverse(sizes: np.ndarray) -> np.ndarray:
    return 1 / (sizes + (sizes == 0))


class Program:
    """Is the target, less multiples of the terms, a sum of squares? Column 0 of the ``cells`` is the target.

    The multipliers of the terms that are not ``free`` are nonnegative. The keys that are no inner product are
    ``linear``, and must cancel: they have ``rows``. Given the ``sizes`` of the atoms, the program is set up with
    care: it does not depend on their units, and it has an interior even if some of them are unbounded.
    """

    def __init__(self, cells: Cells, free: Sequence[bool] | np.ndarray, sizes: np.ndarray | None = None) -> None:
        self._careful, base = sizes is not None, cells.j.max(initial=0) + 1
        if sizes is None:
            sizes, self._loose = np.ones(base), np.zeros((2, 0), int)
        else:
            cells, self._loose = cells.on_face()
            sizes = np.concatenate([sizes[:base], sizes[self._loose].prod(axis=0), sizes[-1:]])
        self.signed = (~np.array(free, bool)).nonzero()[0]
        inner = cells.i >= 0
        self.linear, row = numbered(cells.j[~inner])
        self.rows = np.zeros((len(self.linear), len(free) + 1))
        self.rows[row, cells.columns[~inner]] = cells.values[~inner]
        # Each entry of an inner product, with its column and its two atoms.
        self._entries, self._columns = cells.values[inner], cells.columns[inner]
        atoms, places = numbered(np.concatenate([cells.i[inner], cells.j[inner]]))
        self._i, self._j = places.reshape(2, -1)
        self.scales, row_scales, atom_scales = self._balanced(sizes[self.linear], sizes[atoms])
        self._row_scales, self.units = row_scales, self.scales[1:] / self.scales[0]
        self._scaled_rows = self.rows * row_scales[:, None] * self.scales
        self._entries = self._entries * self.scales[self._columns] * atom_scales[self._i] * atom_scales[self._j]
        kept = self._independent(len(atoms))
        inside, place = kept[self._i] & kept[self._j], kept.cumsum() - 1
        self._entries, self._columns = self._entries[inside], self._columns[inside]
        self._i, self._j = place[self._i[inside]], place[self._j[inside]]
        self.atoms, self.atom_scales = atoms[kept].tolist(), atom_scales[kept]

    def _balanced(self, row_scales: np.ndarray, atom_scales: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Scales for the columns, the rows and the atoms, with which the largest entry of each is near 1."""
        rows, entries = abs(self.rows), abs(self._entries)
        for _ in range(4):
            sizes = (rows * row_scales[:, None]).max(axis=0, initial=0)
            scaled = entries * atom_scales[self._i] * atom_scales[self._j]
            np.maximum.at(sizes, self._columns, scaled)
            scales, lengths = _inverse(sizes), np.zeros(len(atom_scales))
            scaled *= scales[self._columns]
            np.maximum.at(lengths, self._i, scaled)
            np.maximum.at(lengths, self._j, scaled)
            row_scales *= _inverse((rows * scales).max(axis=1) * row_scales) ** 0.5
            atom_scales *= _inverse(lengths) ** 0.25
        return scales, row_scales, atom_scales

    def _independent(self, count: int) -> np.ndarray:
        """No form changes if all points move together. For each such direction, one atom may be taken for zero."""
        kept, i, j = np.ones(count, bool), np.concatenate([self._i, self._j]), np.concatenate([self._j, self._i])
        if count:
            used, row = numbered(np.concatenate([self._columns] * 2) * count + i)
            stacked = np.bincount(row * count + j, np.concatenate([self._entries] * 2), len(used) * count)
            values, vectors = np.linalg.eigh(stacked.reshape(-1, count).T @ stacked.reshape(-1, count))
            if (null := vectors[:, values <= 1e-13 * values[-1]]).size:
                degrees = np.bincount(numbered(i * count + j)[0] // count, minlength=count)
                kept[linalg.qr(null.T * degrees, mode="r", pivoting=True, check_finite=False)[1][: null.shape[1]]] = (
                    False
                )
        return kept

    def remainder(self, weights: np.ndarray) -> np.ndarray:
        """The matrix of what is left, in the scaled atoms."""
        n, factors = len(self.atoms), np.concatenate([[1], -weights / self.units])
        half = np.bincount(self._i * n + self._j, self._entries * factors[self._columns] / 2, n * n).reshape(n, n)
        return half + half.T

    def _system(self, unknown: slice, equations: np.ndarray | None = None) -> _ConeProgram:
        """The variables are the target's factor, the multipliers, a shift, and 1; some of them are ``unknown``.
        The remainder, less the shift times the identity, is a sum of squares. Each equation has their coefficients.
        """
        n, m, i, j = len(self.atoms), len(self.scales), self._i, self._j
        signs = np.array([1.0] + [-1.0] * (m - 1))
        zero = np.concatenate([self._scaled_rows * signs, np.zeros((len(self.rows), 2))], axis=1)
        zero = zero if equations is None else np.concatenate([zero, equations])
        signed = 1 + (self.signed if unknown.start else np.append(-1, self.signed))
        top = len(zero) + len(signed)
        capped = unknown == slice(1, m + 1)  # or the margin may have no bound
        cone = top + capped
        blocks = [
            (*zero.nonzero(), zero[zero != 0]),
            (np.arange(len(zero), top), signed, np.ones(len(signed))),
            *[([top, top], [m, m + 1], [-1, 1])] * capped,
            (cone + j * (j + 1) // 2 + i, self._columns, self._entries * signs[self._columns] * 0.5 ** ((i != j) / 2)),
            (cone + np.arange(1, n + 1).cumsum() - 1, np.full(n, m), np.full(n, -1.0)),
        ]
        rows, columns, values = map(np.concatenate, zip(*blocks, strict=True))
        height, order = cone + n * (n + 1) // 2, np.lexsort((rows, columns))
        starts = columns[order].searchsorted(np.arange(unknown.start, unknown.stop + 1))
        order, width = order[starts[0] : starts[-1]], len(starts) - 1
        A = sparse.csc_matrix((-values[order], rows[order], starts - starts[0]), (height, width))
        P = sparse.csc_matrix((values[:0], rows[:0], 0 * starts), (width, width))
        ends = np.array([np.bincount(rows, values * (columns == k), height) for k in (0, m, m + 1)])
        cones = [clarabel.ZeroConeT(len(zero)), clarabel.NonnegativeConeT(cone - len(zero))]
        return _ConeProgram(P, A, ends, [*cones, clarabel.PSDTriangleConeT(n)])

    def _solve(
        self,
        system: _ConeProgram,
        cost: np.ndarray,
        lead: float,
        shift: float,
        tolerance: float,
        steadying: float = 1e-8,
    ) -> tuple[np.ndarray, np.ndarray] | None:
        """The unknowns of least cost, and the dual solution. ``lead`` and ``shift`` are 0 where they are unknown."""
        settings = solver_settings(80, tolerance)
        settings.iterative_refinement_enable = tolerance <= FINE
        settings.static_regularization_constant = steadying
        settings.chordal_decomposition_enable = len(self.atoms) > _DENSE
        settings.chordal_decomposition_merge_method = "none"
        b = [lead, shift, 1] @ system.ends
        found = clarabel.DefaultSolver(system.P, cost, system.A, b, system.cones, settings).solve()
        if "Infeasible" in str(found.status) or not max(found.r_prim, found.r_dual) < max(tolerance, 1e-6):
            return None
        return np.array(found.x), np.array(found.z)

    def interior(self, equations: np.ndarray | None = None, tolerance: float = FINE) -> Solution | None:
        """The multipliers with the widest margin. Each equation is a row: a constant, and then its coefficients."""
        m = len(self.scales)
        rows = np.zeros((0, m)) if equations is None else equations * np.append(1, self.units)
        if not np.isfinite(rows).all():
            return None
        rows = rows / np.maximum(abs(rows).max(axis=1, keepdims=True), 1e-300)
        system = self._system(slice(1, m + 1), np.pad(rows, ((0, 0), (0, 2))))
        found = self._solve(system, -np.eye(1, m, m - 1)[0], 1, 0, tolerance)
        return found and Solution(found[0][:-1] * self.units, found[0][-1])

    @cached_property
    def _in_multipliers(self) -> _ConeProgram:
        return self._system(slice(1, len(self.scales)))

    def cheapest(
        self, cost: np.ndarray, tolerance: float = FINE, lead: float = 1, shift: float = 0
    ) -> tuple[np.ndarray, np.ndarray] | None:
        """The multipliers of least cost, for ``lead`` times the target, and the dual solution."""
        cost = cost * self.units
        found = self._solve(self._in_multipliers, cost / abs(cost).max(), lead, shift, tolerance)
        return found and (found[0] * self.units, found[1])

    def margin(self, weights: np.ndarray) -> float:
        """The least of the scaled multipliers that have a sign, and of the remainder's eigenvalues."""
        return np.append((weights / self.units)[self.signed], np.linalg.eigvalsh(self.remainder(weights))).min()

    def least(self, weights: np.ndarray, dual: np.ndarray) -> tuple[float, float]:
        """The least value of the first multiplier, and how far the solver is from it.

        The Lagrangian gives that value, since the solver's errors enter it only in the second order.
        """
        system, x = self._in_multipliers, weights / self.units
        bound = -([1, 0, 1] @ system.ends @ dual)
        value = x[0] + system.A @ x @ dual + bound
        return float(value * self.units[0]), max(abs(value - x[0]), abs(value - bound)) * self.units[0]

    def path(self) -> Iterator[tuple[np.ndarray, np.ndarray, float]]:
        """Multipliers whose first tends to its least value, with dual solutions and the lower bounds that they give."""
        A, b, top = self._in_multipliers.A.toarray(), [1, 0, 1] @ self._in_multipliers.ends, len(self.rows)
        for x, z in follow(A, b, np.eye(1, len(self.units))[0], top, len(self.atoms)):
            inside = (abs(z @ A)[self.signed] < z[top : top + len(self.signed)] / 2).all()
            yield x * self.units, z, -b @ z * self.units[0] if inside else -np.inf

    def worst(self, count: int) -> Iterator[Case]:
        """Cases in which the terms seem positive and the target does not, the cheapest to find first.

        Each is the dual solution of the search for a convex combination that is as near to nonpositive as can be.
        They may form a thin set, where the solver's last steps break down. Steadying helps, but costs accuracy.
        """
        m = len(self.scales)
        convex = np.zeros((1, m + 2))
        convex[0, [0, *(1 + self.signed)]], convex[0, -1] = 1, -1
        system = self._system(slice(0, m + 1), convex)
        for settings in ((FAIR,), (FAIR, 1e-7), (FINE,)) if -1 in self.linear else ():
            found = self._solve(system, -np.eye(1, m + 1, m)[0], 0, 0, *settings)
            if found and found[0][-1] >= 0:
                return
            if found and (case := self.case(found[1], count)) is not None:
                yield case

    def case(self, dual: np.ndarray, count: int) -> Case | None:
        """For ``count`` atoms. Those that the program does not hold are zero, and the widest columns come first."""
        if -1 not in self.linear or dual[0] <= 0 or not np.isfinite(dual).all():
            return None
        n, dual = len(self.atoms), dual / (dual[0] * self._row_scales[0])
        half = np.zeros((n, n))
        half[np.tri(n, dtype=bool)] = dual[len(dual) - n * (n + 1) // 2 :]
        values, vectors = np.linalg.eigh((half + half.T) * np.where(np.eye(n), 0.5, 0.5**0.5))
        values = np.maximum(values, 1e-17 * values.max(initial=0))
        kept = values > (0 if self._careful else 1e-13 * values.max(initial=0))
        case = np.zeros((count + 1, 1 + max(kept.sum(), 1)))
        coordinates = (vectors[:, kept] * values[kept] ** 0.5)[:, ::-1] * self.atom_scales[:, None]
        case[self.atoms, 1 : 1 + kept.sum()] = coordinates
        numbers, first = dual[: len(self.linear)] * self._row_scales, len(self.linear) - self._loose.shape[1]
        case[self.linear[:first], 0] = numbers[:first]
        if self._loose.size:  # those atoms are as long as their inner products need
            products = np.zeros((count + 1, count))
            products[tuple(self._loose)] = numbers[first:]
            inverse = (vectors[:, kept] / values[kept] ** 0.5)[:, ::-1] / self.atom_scales[:, None]
            case[:, 1 : 1 + kept.sum()] += products[:, self.atoms] @ inverse
        return case
