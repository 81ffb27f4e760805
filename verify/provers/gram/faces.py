"""From a semidefinite program's floats to exact multipliers, over the field of the parameters.

A tight bound leaves no room to round. So the multipliers are first confined by exact linear equations, which the
floats suggest, and only those that stay free are rounded.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from functools import cached_property, reduce
from itertools import chain, combinations, product
from operator import mul

import numpy as np
from flint import fmpq
from scipy import linalg, sparse
from scipy.sparse.linalg import lsqr

from verify.kernel.gram import Form, Key, collect, combined
from verify.kernel.quotients import Quotient
from verify.kernel.terms import variable
from verify.provers.gram.candidates import Candidate, completed_square
from verify.provers.gram.multipliers import Coefficients, Weighted
from verify.provers.gram.semidefinite import Cells, Program, Solution

# A combination of 1, at place 0, and of the multipliers, from place 1 on. As an equation it says that this is zero.
Row = dict[int, Quotient]

FEASIBLE = -1e-7  # a scaled margin above this may be zero
INFEASIBLE = -1e-5
_SAMPLES = 8
_MOST_WORK = 30_000  # products of monomials in one elimination
_MOST_TERMS = 150  # for a search that solves a program for each term


class Face:
    """The multipliers that satisfy some equations. Each one that is ``solved`` is a combination of the others."""

    def __init__(self, one: Quotient, solved: dict[int, Row] | None = None) -> None:
        self.one, self.solved = one, solved or {}

    def reduced(self, row: Row) -> Row:
        return combined((c, self.solved.get(i, {i: self.one})) for i, c in row.items())

    def meeting(self, rows: Iterable[Row], sizes: np.ndarray | None = None) -> "Face | None":
        """None if they contradict or are too dense. Each removes the largest multiplier, which errors harm least."""
        family, work = Face(self.one, dict(self.solved)), 0
        for row in map(family.reduced, rows):
            if not row:
                continue
            if not (unknowns := [i for i in row if i]):
                return None
            i = max(unknowns, key=lambda i: i if sizes is None else sizes[i - 1])
            size = sum((len(c.top) + len(c.bottom)) ** 2 for c in row.values()) // 4
            if (work := work + size * (1 + sum(i in old for old in family.solved.values()))) > _MOST_WORK:
                return None
            value = Face(self.one, {i: {j: -c / row[i] for j, c in row.items() if j != i}})
            family.solved |= {j: value.reduced(old) for j, old in family.solved.items() if i in old} | value.solved
        return family


class MultiplierSearch:
    """Looks for multipliers that leave a sum of squares, for all the parameters.

    A ``strict`` target needs some of a strict term. So those leave the square of one more atom, which wants a margin.
    """

    def __init__(self, target: Form, terms: Sequence[Candidate], field: Coefficients, strict: bool = False) -> None:
        self.terms, self.field, self.one = terms, field, field.one
        held = (i for form in (target, *(term.form for term in terms)) for key in form for i in key)
        self._spare = (1 + max(held, default=0),) * 2
        spare: Form = {self._spare: -field.one} if strict else {}
        self.forms = [target, *(term.form | spare if term.op == "<" else term.form for term in terms)]
        keys, tables = field.table(self.forms)
        tame = [k for k in field.moderate_first() if np.isfinite(tables[k]).all()]
        self.samples = tame[: 1 if self._is_scaled else _SAMPLES]
        self.programs = [Program(Cells.of(keys, tables[k]), [term.op == "=" for term in terms]) for k in self.samples]
        self.entries: dict[Key, Row] = {key: {} for key in keys}  # of the remainder
        for place, form in enumerate(self.forms):
            for key, value in form.items():
                self.entries[key][place] = -value if place else value

    def solutions(self) -> Iterator[Weighted]:
        """Proposals. The remainder of each is still to be written as squares, and the signs to be proved."""
        start = Face(self.one).meeting(self._linear)
        if start is None or (centre := self._centre()) is None:
            return
        if not self._is_scaled and len(self.terms) <= _MOST_TERMS:
            for order in (1, -1):
                family = self._narrowed(start, order)
                yield from self._rounded(family, self._feasible(family) or centre)
        yield from self._rounded(Face(self.one), centre)

    def _centre(self) -> Solution | None:
        """The first solution, unless one sample clearly has none. Samples that floats cannot settle are dropped."""
        kept = []
        for sample, program in zip(self.samples, self.programs, strict=True):
            solution = program.interior()
            if solution and solution.margin < INFEASIBLE:
                return None
            kept += [(sample, program, solution)] if solution and solution.margin >= FEASIBLE else []
        self.samples, self.programs = [found[0] for found in kept], [found[1] for found in kept]
        return kept[0][2] if kept else None

    @property
    def _linear(self) -> list[Row]:
        return [row for key, row in self.entries.items() if len(key) != 2]

    @cached_property
    def _is_scaled(self) -> bool:
        """Whether the parameters only set the units, as L does when η = 1/L. Then one sample stands for all."""
        monomials = all(len(c.top) == len(c.bottom) == 1 for form in self.forms for c in form.values())
        return monomials and self._degrees[2]

    @cached_property
    def _degrees(self) -> tuple[np.ndarray, dict[object, np.ndarray], bool]:
        """The degrees, in each generator, of the multipliers and of the atoms' inverses; and whether they fit."""
        cells = [(place, key, value) for place, form in enumerate(self.forms) for key, value in form.items()]
        unknowns: dict[object, int] = {("term", place): place for place in range(len(self.forms))}
        if all(value.rational is not None for _, _, value in cells):
            return np.zeros((len(self.forms), 0)), {}, True
        entries = []
        for row, (place, key, _) in enumerate(cells):
            parts = key if len(key) == 2 else [key]
            entries += [
                (row, place, -float(place > 0)),
                *((row, unknowns.setdefault(i, len(unknowns)), 1.0) for i in parts),
            ]
        rows, columns, values = zip(*entries, strict=True)
        matrix = sparse.csr_array((values, (rows, columns)))
        wanted = np.array([value.top.degrees() for _, _, value in cells], int)
        wanted -= np.array([value.bottom.degrees() for _, _, value in cells], int)
        found = np.zeros((len(unknowns), wanted.shape[1]))
        for generator in np.flatnonzero(wanted.any(axis=0)):
            found[:, generator] = lsqr(matrix, wanted[:, generator], atol=1e-10, btol=1e-10, iter_lim=10**4)[0]
        atoms = {name: found[column] for name, column in unknowns.items()}
        return found[: len(self.forms)], atoms, bool(np.allclose(matrix @ found, wanted, atol=1e-4))

    def _unit(self, degrees: np.ndarray) -> tuple[Quotient, float]:
        """The monomial of about these degrees, and its value at the first sample."""
        ring = self.one.ring
        powers = (ring.polynomial(ring.context.gen(g)) ** int(k) for g, k in enumerate(np.round(degrees)) if k)
        unit = reduce(mul, powers, self.one)
        value = self.field.floats(unit)[self.samples[0]]
        return (unit, value) if value and np.isfinite(value) else (self.one, 1.0)

    def _floats(self, family: Face, sample: int) -> np.ndarray:
        rows = np.zeros((len(family.solved), len(self.forms)))
        for row, (i, value) in zip(rows, family.solved.items(), strict=True):
            row[[i, *value]] = -1, *(self.field.floats(c)[sample] for c in value.values())
        return rows

    def _feasible(self, family: Face) -> Solution | None:
        """The solution at the first sample, if there is one at every sample."""
        solutions = []
        for sample, program in zip(self.samples, self.programs, strict=True):
            solution = program.interior(self._floats(family, sample))
            if solution is None or solution.margin < FEASIBLE:
                return None
            solutions.append(solution)
        return solutions[0]

    def _free(self, family: Face) -> list[int]:
        return [i for i in range(1, len(self.forms)) if i not in family.solved]

    def _narrowed(self, family: Face, order: int) -> Face:
        """Add simple equations while the program stays feasible: a term goes unused, or an entry cancels."""

        def tried(rows: Iterable[Row]) -> bool:
            nonlocal family
            narrower = family.meeting(rows)
            if narrower is None or len(narrower.solved) == len(family.solved):
                return False
            spare = self.entries.get(self._spare)
            if (spare and not narrower.reduced(spare)) or not self._feasible(narrower):
                return False
            family = narrower
            return True

        sizes = np.zeros(len(self.terms))
        for program in self.programs:
            cost = np.isin(np.arange(len(sizes)), program.signed) / program.units
            if cost.any() and (found := program.cheapest(cost)):
                sizes = np.maximum(sizes, abs(found[0] / program.units))
        optional = [i for i in np.argsort(sizes, kind="stable").tolist() if self.terms[i].op == "<="]
        if order == 1:
            tried({i + 1: self.one} for i in optional if sizes[i] < 1e-6)
        for i in optional[::order]:
            tried([{i + 1: self.one}])
        for atom in self.programs[0].atoms[::order]:
            tried(row for key, row in self.entries.items() if len(key) == 2 and atom in key)
        for key in list(combinations(self.programs[0].atoms, 2))[::order]:
            tried([self.entries.get(key, {})])
        while any(tried([row]) for row in chain(self._pivot_factors(family), self._simple_values(family))):
            pass
        return family

    def _simple_values(self, family: Face) -> Iterator[Row]:
        """A free multiplier as a simple multiple of a ratio that has its units, from its value at each sample.

        At a sample on the edge of the hypotheses, there is often only one value that serves.
        """
        ring, rows = self.one.ring, list(map(family.reduced, self.entries.values()))

        def monomials(value: Quotient) -> Iterator[Quotient]:
            yield value
            for powers in value.top.monoms()[:3]:
                yield ring.quotient(ring.context.term(exp_vec=powers), value.bottom)

        pairs = zip(self.samples, self.programs, strict=True)
        solutions = [(k, found) for k, program in pairs if (found := program.interior(self._floats(family, k)))]
        for i in self._free(family)[:4]:
            entries = (row for row in rows if 0 in row and i in row)
            units = dict.fromkeys(a / b for row in entries for a in monomials(row[0]) for b in monomials(row[i]))
            values: Counter[Quotient] = Counter()
            for unit, (k, found) in product(list(units)[:12], solutions):
                if (size := self.field.floats(unit)[k]) and np.isfinite(ratio := found.weights[i - 1] / size):
                    values.update(unit * ring.constant(simple_fraction(ratio, abs(ratio) * e)) for e in (0.2, 1e-3))
            yield from ({i: -self.one, 0: value} for value, _ in values.most_common(24) if value)

    def _pivot_factors(self, family: Face) -> Iterator[Row]:
        """Where a pivot of the remainder is zero or largest, as far as that is linear in the free multipliers."""
        free, ring = self._free(family), self.one.ring
        if not 0 < len(free) <= 3 or len(self.programs[0].atoms) > 7:
            return
        unknowns = {i: self.field.algebra(variable(f"·{k}")) for k, i in enumerate(free)}
        places = {i: unknown.top.degrees().index(1) for i, unknown in unknowns.items()}
        values = unknowns | {0: self.one}
        form = collect(
            (key, c * values[i]) for key, row in self.entries.items() for i, c in family.reduced(row).items()
        )
        pivots = []
        while diagonal := [key for key in form if key == (key[0], key[0]) and len(form[key].top) < 500]:
            pivots.append(completed_square(form, min(diagonal, key=lambda key: len(form[key].top))[0])[0])
        for pivot in (*form.values(), *reversed(pivots)):
            top, bottom = pivot.top, pivot.bottom
            slopes = [top.derivative(g) * bottom - top * bottom.derivative(g) for g in places.values()]
            for polynomial in filter(None, (top, top.derivative(places[free[0]]), *slopes)):
                for factor, _ in polynomial.factor()[1]:
                    if max(sum(powers[g] for g in places.values()) for powers in factor.monoms()) == 1:
                        parts = {i: factor.derivative(g) for i, g in places.items()}
                        parts[0] = factor.subs(dict.fromkeys(places.values(), 0))
                        yield collect((i, ring.polynomial(part)) for i, part in parts.items())

    def _rounded(self, family: Face, centre: Solution) -> Iterator[Weighted]:
        """Find the face that the floats lie on, and round within it."""
        program, units = self.programs[0], self.programs[0].units
        sizes = abs(centre.weights / units)
        values, vectors = np.linalg.eigh(program.remainder(centre.weights))
        faces = [(0.0, 0.0)] if centre.margin > 1e-12 or not self._is_scaled or not self._free(family) else []
        # A face at one sample says nothing of the others, unless they differ only in their units.
        faces += [(1e-7, 1e-6), (1e-5, 1e-4), (1e-4, 2e-3), (1e-3, 1e-2)] if self._is_scaled else []
        for chained, (small, error) in product((False, True), faces):
            if chained and not small:
                continue
            unused = [i for i in program.signed.tolist() if sizes[i] < (small or max(centre.margin / 1000, 0))]
            null = vectors[:, values < small] if small else vectors[:, :0]
            rows = [*({i + 1: self.one} for i in unused), *self._linear, *self._annihilating(null, error, chained)]
            if (face := family.meeting(rows if self._free(family) else [], sizes)) is None:
                continue
            room = max(values[null.shape[1] :].min(initial=1), 1e-13) / 100
            point = {0: self.one}
            for i in self._free(face):
                unit, size = self._unit(self._degrees[0][i])
                step = min(room, max(sizes[i - 1] / 1000, 1e-15)) * units[i - 1] / abs(size)
                digit = fmpq(10) ** int(np.floor(np.log10(step)))
                point[i] = unit * unit.ring.constant(round(centre.weights[i - 1] / size / float(digit)) * digit)
            zero = self.one - self.one
            solved = (face.reduced({i: self.one}) for i in range(1, len(self.forms)))
            weights = (sum((c * point[j] for j, c in row.items()), zero) for row in solved)
            yield [(weight, term) for weight, term in zip(weights, self.terms, strict=True) if weight]
            if not self._free(family):
                return

    def _annihilating(self, null: np.ndarray, error: float, chained: bool) -> Iterator[Row]:
        """The equations by which the remainder vanishes on a space, which holds the atoms of the worst case.

        Each atom is taken to be a simple combination of a few leading ones; or, if ``chained``, of those before it.
        """
        program, degrees, rank = self.programs[0], self._degrees[1], null.shape[1]
        if not null.size:
            return
        basis = list(range(rank)) if chained else linalg.qr(null.T, pivoting=True)[2][:rank].tolist()
        exact = {k: {k: self.one} for k in basis}
        for k in (k for k in range(len(null)) if k not in exact):
            parts = []
            for j, entry in zip(basis, np.linalg.lstsq(null[basis].T, null[k])[0], strict=True):
                gap = degrees[program.atoms[j]] - degrees[program.atoms[k]] if degrees else np.zeros(0)
                unit, size = self._unit(gap)
                factor = program.atom_scales[k] / program.atom_scales[j] / size
                parts.append(
                    (unit * unit.ring.constant(simple_fraction(entry * factor, abs(error * factor))), exact[j])
                )
            exact[k], basis = combined(parts), [*basis[1:], k] if chained else basis
        for first, a in product(list(exact)[:rank], program.atoms):
            vector = ((program.atoms[k], row[first]) for k, row in exact.items() if first in row)
            yield combined((c + c if a == b else c, self.entries.get((min(a, b), max(a, b)), {})) for b, c in vector)


def simple_fraction(value: float, error: float) -> fmpq:
    """A fraction with a small denominator, within this distance of a float."""
    exact = Fraction(value)
    options = (exact.limit_denominator(4**k) for k in range(600))
    return fmpq(*next(near for near in options if abs(near - exact) <= error).as_integer_ratio())
