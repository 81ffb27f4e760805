"""Expansion into Gram entries: what is left of a term about vectors once the dimension is forgotten."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from functools import reduce
from typing import TypeVar

from flint import fmpq_mat

from verify.kernel.algebra import Algebra
from verify.kernel.evident import evident
from verify.kernel.quotients import Quotient
from verify.kernel.refusal import require
from verify.kernel.sorts.signature import REAL, VECTOR
from verify.kernel.terms import ONE, Term, substituted, unequal

K = TypeVar("K")
MAX_ROWS = 300

# A vector is a combination of atoms, by number. A real number is a combination of keys: () for the constant 1,
# (i,) for an atom such as a value of f or a norm, and (i, j) with i ≤ j for the inner product of two atoms.
Linear = dict[int, Quotient]
Key = tuple[int, ...]
Form = dict[Key, Quotient]


def is_parameter(term: Term) -> bool:
    """Whether a number or a formula says nothing about vectors."""
    return term.ops.isdisjoint(("dot", "norm", "map", "origin")) and all(x.sort not in VECTOR for x in term.free)


def collect(terms: Iterable[tuple[K, Quotient]]) -> dict[K, Quotient]:
    total: dict[K, Quotient] = {}
    for key, coefficient in terms:
        total[key] = total[key] + coefficient if key in total else coefficient
    return {key: coefficient for key, coefficient in total.items() if coefficient}


def combined(parts: Iterable[tuple[Quotient, dict[K, Quotient]]]) -> dict[K, Quotient]:
    return collect([(key, factor * value) for factor, part in parts for key, value in part.items()])


def inner(a: Linear, b: Linear) -> Form:
    return collect([((i, j) if i < j else (j, i), p * q) for i, p in a.items() for j, q in b.items()])


def is_semidefinite(form: Form) -> bool:
    """Whether a form is Σ Mᵢⱼ⟨aᵢ, aⱼ⟩ + c, for a rational M with no negative eigenvalue and a rational c ≥ 0."""
    rows = {atom: row for row, atom in enumerate({atom for key in form for atom in key}, 1)}
    require(len(rows) <= MAX_ROWS, f"what is left is past the limit of {MAX_ROWS} vectors")
    M = fmpq_mat(len(rows) + 1, len(rows) + 1)
    for key, value in form.items():
        if len(key) == 1 or value.rational is None:
            return False
        i, j = (rows[atom] for atom in key) if key else (0, 0)
        M[i, j] = -value.rational
    # The roots are real, and none is positive just when no coefficient is negative.
    return all(c >= 0 for c in (M + M.transpose()).charpoly().coeffs())


class Gram:
    """Expands terms under hypotheses. An expansion equals its term, provided that every formula in ``needs`` holds.

    What no law takes apart is an atom, and ``atoms`` has a term with the value of each. Two values of a map are one
    atom if their arguments expand alike.
    """

    def __init__(self, given: Sequence[Term]) -> None:
        self.evident = evident(tuple(filter(is_parameter, given)))
        self.algebra = Algebra(self._knows)
        self.one = self.algebra.one
        self.needs: dict[Term, None] = {}
        self.atoms: list[Term] = []
        self._numbers: dict[Hashable, int] = {}
        self._squares: dict[Key, Form] = {}  # of the atoms that are norms
        self._solved: dict[int, Linear] = {}
        self._expanded: dict[Term, dict] = {}

    def _knows(self, formula: Term) -> bool:
        """A divisor is taken to be nonzero, and that is left to be shown."""
        known = self.evident.knows(formula)
        if not known and formula.op == "!=":
            self.needs[formula] = None
        return known or formula.op == "!="

    def _atom(self, key: Hashable, term: Term) -> int:
        if key not in self._numbers:
            self._numbers[key] = len(self.atoms)
            self.atoms.append(term)
        return self._numbers[key]

    def _basis(self, number: int) -> Linear:
        if number not in self._solved:
            return {number: self.one}
        self._solved[number] = combined((c, self._basis(i)) for i, c in self._solved[number].items())
        return self._solved[number]

    def solve(self, equation: Term, unknown: Term) -> None:
        """Use a true equation between vectors to remove one atom from all later expansions."""
        require(equation.op == "=" and equation.args[0].sort == unknown.sort in VECTOR, "that is no vector equation")
        zero, atoms = self.difference(equation), list(self(unknown))
        require(len(atoms) == 1 and atoms[0] in zero, "the equation does not hold that unknown")
        pivot = zero.pop(atoms[0])
        if pivot.rational is None:
            self._knows(unequal(self.algebra.term(pivot), 0))
        factor = -self.one / pivot
        self._solved[atoms[0]] = {i: c * factor for i, c in zero.items()}
        self._expanded.clear()

    def difference(self, relation: Term) -> dict:
        """The right side less the left."""
        left, right = relation.args
        return collect([*self(right).items(), *((key, -value) for key, value in self(left).items())])

    def gap(self, relation: Term) -> tuple[Form, str]:
        """A form, and the one of <, <= and = that stands between 0 and it just when the relation holds."""
        require(relation.op in ("<", "<=", "=", "!="), "that is no relation")
        gap = self.difference(relation)
        if relation.args[0].sort in VECTOR:
            square = inner(gap, gap)
            return (combined([(-self.one, square)]), "<=") if relation.op == "=" else (square, "<")
        return (self._times(gap, gap), "<") if relation.op == "!=" else (gap, relation.op)

    def __call__(self, term: Term) -> dict:
        """A ``Linear`` for a vector, and a ``Form`` for a real number."""
        if (found := self._expanded.get(term)) is None:
            require(term.sort in VECTOR or term.sort in REAL, "only vectors and real numbers have Gram entries")
            found = self._expanded[term] = self._expand(term)
        return found

    def instances(self, weighted: Iterable[tuple[Quotient, Form, Mapping[Term, Term]]]) -> Form:
        """A sum of multiples of forms, each with values for some variables. No coefficient may depend on those.

        The multiples of each inner product are gathered before its vectors are expanded.
        """
        entries = []
        for weight, form, values in weighted:
            at = {i: substituted(self.atoms[i], values) for i in {i for key in form for i in key}}
            for key, c in form.items():
                steady = c.rational is not None or self.algebra.term(c).free.isdisjoint(values)
                require(steady, "a coefficient depends on a variable of the law")
                entries.append((tuple([at[i] for i in key]), weight * c))
        parts, rows = [], defaultdict(list)
        for terms, c in collect(entries).items():
            if len(terms) == 2:
                rows[terms[0]].append((c, self(terms[1])))
            else:
                parts.append((c, self(terms[0] if terms else ONE)))
        products = (inner(self(left), combined(row)) for left, row in rows.items())
        return collect(item for form in (combined(parts), *products) for item in form.items())

    def _expand(self, term: Term) -> dict:
        args = term.args
        if term.sort in REAL and is_parameter(term):
            return collect([((), self.algebra(term))])
        key: Hashable = term
        match term.op:
            case "origin":
                return {}
            case "add":
                return collect(item for part in args for item in self(part).items())
            case "mul" if term.sort in VECTOR:
                (vector,) = (part for part in args if part.sort in VECTOR)
                factors = (self.algebra(part) for part in args if part.sort in REAL)
                return combined([(reduce(Quotient.__mul__, factors, self.one), self(vector))])
            case "mul":
                return reduce(self._times, map(self, args))
            case "dot":
                return inner(self(args[0]), self(args[1]))
            case "pow" if args[1].value == 2 and args[0].op == "norm":
                return self._square(args[0])
            case "pow" if args[1].value == 2:
                return self._times(self(args[0]), self(args[0]))
            case "norm":
                if not (square := self._square(term)):
                    return {}
                key = frozenset(square.items())
                self._squares[(self._atom(key, term),)] = square
            case "map":
                key = (
                    term.labels,
                    *((part.sort in VECTOR and part.sort, frozenset(self(part).items())) for part in args),
                )
        number = self._atom(key, term)
        return self._basis(number) if term.sort in VECTOR else {(number,): self.one}

    def _square(self, norm: Term) -> Form:
        return collect(item for part in map(self, norm.args) for item in inner(part, part).items())

    def _times(self, first: Form, second: Form) -> Form:
        def entry(key: Key) -> Term:
            return self.atoms[key[0]] if len(key) == 1 else Term("dot", *(self.atoms[i] for i in key))

        def product(a: Key, b: Key) -> Form:
            if not a or not b:
                return {a or b: self.one}
            if a == b and a in self._squares:
                return self._squares[a]
            return {(self._atom(("product", *sorted((a, b))), entry(a) * entry(b)),): self.one}

        return combined((p * q, product(a, b)) for a, p in first.items() for b, q in second.items())
