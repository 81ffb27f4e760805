"""Every instance of the laws, in floats. A law is expanded once, and an instance only if it is asked for."""

from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from verify.kernel.gram import Form, Linear
from verify.kernel.sorts.signature import VECTOR
from verify.kernel.terms import Term, substituted
from verify.provers.gram.basis import Basis
from verify.provers.gram.candidates import Candidate, Candidates, Scheme
from verify.provers.gram.multipliers import Coefficients
from verify.provers.gram.premises import is_name
from verify.provers.gram.semidefinite import Case, Cells, Program, numbered

_FAR = 4  # how far apart the points of a pair may be, in a run that is too long for all pairs


class Pairs:
    """Forms in a ``basis``, at one sample. Form 0 is the target, then come the ``listed`` ones, and then the instances.

    Each is a sum of products of two parts. A part is a combination of atoms, such as a point or a map's value there.
    """

    def __init__(
        self,
        target: Form,
        listed: Sequence[Candidate],
        schemes: Sequence[Scheme],
        known: Candidates,
        field: Coefficients,
        sample: int,
        basis: Basis,
    ) -> None:
        self.listed, self.known, self.field, self.sample, self._basis = listed, known, field, sample, basis
        self._parts = [{i: 1.0} for i in range(-1, len(known.gram.atoms))]
        plain = [
            (*(0, 0, *(i + 1 for i in key))[-2:], column, field.at(value, sample))
            for column, form in enumerate([target, *(term.form for term in listed)])
            for key, value in basis.form(form).items()
        ]
        products = [tuple(zip(*plain, strict=True))]
        self._choices: list[tuple[int, Scheme, np.ndarray]] = []
        distances, free = [0] * (1 + len(listed)), [False, *(term.op == "=" for term in listed)]
        for scheme in schemes:
            (rows, apart), formal = known.choices(scheme), known.summed(scheme.cited({}))
            products += self._instances(scheme, formal.form, rows, len(free)) if len(rows) else []
            self._choices.append((len(free), scheme, rows))
            distances += apart.tolist()
            free += [formal.op == "="] * len(rows)
        self._distances, self.free = np.array(distances), np.array(free)
        self._products = Cells(*map(np.concatenate, zip(*products, strict=True)))
        self.count = len(known.gram.atoms)
        self._matrix = np.zeros((len(self._parts), self.count + 1))
        for k, part in enumerate(self._parts):
            for i, value in part.items():
                self._matrix[k, i] = value
        # A symmetric law has each instance twice. Equal forms have equal values and errors in a generic case.
        values, errors = self.values(np.sin(np.arange(2 * self.count + 2) ** 2).reshape(-1, 2))
        mantissas, exponents = np.frexp([values, errors])
        rounded = np.ldexp(mantissas.round(7), exponents)
        first = np.unique(rounded[0] + 1j * rounded[1], return_index=True)[1]
        self._distinct = np.zeros(len(free), bool)
        self._distinct[first] = ~(abs(values[first]) <= errors[first])
        self._distinct[: 1 + len(listed)] = True
        self.near = self._distinct & (self._distances <= 1)

    def _instances(self, scheme: Scheme, form: Form, rows: np.ndarray, first: int) -> Iterator[tuple]:
        parts = {i: self._expanded(scheme, self.known.gram.atoms[i], rows) for i in {i for key in form for i in key}}
        one, columns = np.zeros(len(rows), int), np.arange(first, first + len(rows))
        for key, coefficient in form.items():
            left, right = (one, one, *(parts[i] for i in key))[-2:]
            yield left, right, columns, one + self.field.at(coefficient, self.sample)

    def _expanded(self, scheme: Scheme, atom: Term, rows: np.ndarray) -> np.ndarray:
        """The part that an atom of a law is in each instance."""
        depends = [not atom.free.isdisjoint(slot.args) for slot in scheme.slots]
        codes, which = numbered((rows * depends) @ (base := rows.max() + 1) ** np.arange(len(depends)))
        for row in (codes[:, None] // base ** np.arange(len(depends)) % base).tolist():
            part = self.part(substituted(atom, self.known.values(scheme, row)))
            self._parts.append({i: self.field.at(c, self.sample) for i, c in part.items()})
        return len(self._parts) - len(codes) + which

    def part(self, term: Term) -> Linear:
        """A vector in the basis, or a number without inner products."""
        found = self.known.gram(term)
        return self._basis.vector(found) if term.sort in VECTOR else {(-1, *key)[-1]: c for key, c in found.items()}

    def values(self, case: Case) -> tuple[np.ndarray, np.ndarray]:
        """The value of each form, and a bound on its rounding error."""
        parts, (left, right, columns, coefficients) = self._matrix @ case, self._products
        terms = coefficients * (parts @ parts.T)[left, right]
        return np.bincount(columns, terms, len(self.free)), 1e-13 * np.bincount(columns, abs(terms), len(self.free))

    def within(self, most_points: int, reach: int = _FAR) -> np.ndarray:
        """Which forms to use: all, unless a map has more points than this."""
        short = all(len(points) <= most_points for points in self.known.points.values())
        return self._distinct & (short | (self._distances <= reach))

    def cells(self, chosen: np.ndarray) -> Cells:
        """Some of the forms, multiplied out."""
        kept = chosen[self._products.columns]
        left, right, columns, values = (array[kept] for array in self._products)
        parts, atoms = self._matrix.nonzero()
        weights, widths = self._matrix[parts, atoms], np.bincount(parts, minlength=len(self._matrix))
        starts, counts = widths.cumsum() - widths, widths[left] * widths[right]
        which = np.arange(len(counts)).repeat(counts)
        a, b = np.divmod(np.arange(len(which)) - (counts.cumsum() - counts)[which], widths[right][which])
        a, b = a + starts[left][which], b + starts[right][which]
        base, values = self.count + 1, values[which] * weights[a] * weights[b]
        i, j = (atoms[a] + 1) % base, (atoms[b] + 1) % base  # the constant comes first
        codes = (((chosen.cumsum() - 1)[columns][which] * base) + np.minimum(i, j)) * base + np.maximum(i, j)
        codes, places = np.unique(codes, return_inverse=True)
        sums = np.bincount(places, values)
        kept = ~(abs(sums) <= 1e-14 * np.bincount(places, abs(values)))  # the others cancel, but for rounding
        codes = codes[kept]
        return Cells(codes // base % base - 1, codes % base - 1, codes // base**2, sums[kept])

    def corrected(self, case: Case, chosen: np.ndarray, errors: np.ndarray) -> Case:
        """With the least change that raises the chosen forms by these errors, to first order."""
        i, j, columns, values = self.cells(chosen)
        slopes = np.zeros((len(errors), *case.shape))
        for moved, other in ((i, j), (j, i)):
            np.add.at(slopes, (columns, moved), (values * (moved >= 0))[:, None] * case[other])
        J = slopes.reshape(len(errors), -1)
        damping = max(1e-10, 1e-15 * (J**2).sum())
        return case + np.linalg.solve(J.T @ J + damping * np.eye(case.size), errors @ J).reshape(case.shape)

    def program(self, chosen: np.ndarray, careful: bool = False) -> Program | None:
        cells = self.cells(chosen)
        if not np.isfinite(cells.values).all():
            return None
        return Program(cells, self.free[chosen][1:], cells.sizes(self._kinds) if careful else None)

    @cached_property
    def _kinds(self) -> np.ndarray:
        """A number for each atom, and last for 1. The values of a map have one unit, and so have the points."""
        atoms = self.known.gram.atoms[: self.count]
        kinds = [atom.sort if is_name(atom) else str(atom.labels) for atom in atoms]
        return np.unique([*kinds, ""], return_inverse=True)[1]

    def cited(self, k: int) -> list[Term]:
        """What the kernel is told of a form: the relations or the instances of which it is the sum."""
        if k <= len(self.listed):
            return [self.listed[k - 1].relation]
        first, scheme, rows = next(choice for choice in reversed(self._choices) if choice[0] <= k)
        return scheme.cited(self.known.values(scheme, rows[k - first].tolist()))

    def candidate(self, k: int) -> Candidate:
        return self.listed[k - 1] if k <= len(self.listed) else self.known.summed(self.cited(k))
