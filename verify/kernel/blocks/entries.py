"""Matrices of fixed sizes, written out entry by entry."""

from collections.abc import Sequence
from functools import cache, reduce
from typing import TypeVar

from verify.kernel.balls import Evaluation
from verify.kernel.blocks.forms import SYMMETRIC, having, whole_exponent
from verify.kernel.goals import Goal
from verify.kernel.refusal import Rejected, require
from verify.kernel.terms import ONE, TRUE, ZERO, Term, equal, every, product, total, unequal, variable

MAX_SIZE = 10
T = TypeVar("T")
Rows = tuple[tuple[Term, ...], ...]


def _size(term: Term) -> range:
    value = None if "cases" in term.ops else Evaluation().rational(term)
    if value is None or value.q != 1 or not 1 <= value <= MAX_SIZE:
        raise Rejected(f"a size is not a number from 1 to {MAX_SIZE}")
    return range(int(value.p))


def _identity(size: range) -> Rows:
    return tuple(tuple(ONE if i == j else ZERO for j in size) for i in size)


def _zipped(*parts: Sequence[T]) -> tuple[tuple[T, ...], ...]:
    require(len(set(map(len, parts))) == 1 and parts[0], "the sizes do not fit")
    return tuple(zip(*parts, strict=True))


def _times(left: Rows, right: Rows) -> Rows:
    return tuple(tuple(total(map(product, _zipped(row, column))) for column in _zipped(*right)) for row in left)


class Entries:
    """``needs`` collects the conditions under which what was written out has a value."""

    def __init__(self, goal: Goal) -> None:
        self.needs: list[Term] = []
        self._taken = frozenset().union(*(part.free for part in goal.terms))
        self._symmetric, self._diagonal = having(goal.given, *SYMMETRIC), having(goal.given, "diagonal")
        self._det = cache(self._expanded)

    def __call__(self, term: Term) -> Term:
        """A number or a formula, without matrices."""
        args = term.args
        if term.op == "det":
            return self._det(self._square(args[0]))
        if term.op == "trace":
            return total(row[i] for i, row in enumerate(self._square(args[0])))
        if term.op == "is" and term.labels[0] in ("square", "invertible"):
            determinant = self._det(self._square(args[0]))
            return unequal(determinant, 0) if term.labels[0] == "invertible" else TRUE
        if term.op == "defined":
            self._rows(args[0])
            return TRUE
        if term.op == "=" and args[0].sort == "matrix":
            return every(*(equal(*pair) for rows in _zipped(*map(self._rows, args)) for pair in _zipped(*rows)))
        require(term.sort != "matrix", "a matrix stands where it cannot be written out")
        return term.with_args(map(self, args))

    def _square(self, term: Term) -> Rows:
        rows = self._rows(term)
        require(len(rows) == len(rows[0]) <= MAX_SIZE, "a matrix is not square, or is too large")
        return rows

    def _entry(self, matrix: Term, i: int, j: int) -> Term:
        place = sorted((i, j)) if matrix in self._symmetric else [i, j]
        entry = variable(f"{matrix.labels[0]}{place}", "real", matrix.digest.hex())
        require(entry not in self._taken, "the name of an entry is taken")
        return ZERO if i != j and matrix in self._diagonal else entry

    def _rows(self, term: Term) -> Rows:
        require(term.sort == "matrix", "that is no matrix")
        args = term.args
        match term.op:
            case "matrix":
                return tuple(tuple(self._entry(term, i, j) for j in _size(args[1])) for i in _size(args[0]))
            case "identity":
                return _identity(_size(args[0]))
            case "zeros":
                return tuple(tuple(ZERO for _ in _size(args[1])) for _ in _size(args[0]))
            case "blocks":
                require(all(row.op == "list" for row in args), "the rows must be lists")
                cells = [tuple(map(self._rows, row.args)) for row in args]
                for column in _zipped(*cells):
                    _zipped(*(cell[0] for cell in column))
                return tuple(sum(pieces, ()) for row in cells for pieces in _zipped(*row))
            case "transpose":
                return _zipped(*self._rows(args[0]))
            case "add":
                return tuple(tuple(map(total, _zipped(*rows))) for rows in _zipped(*map(self._rows, args)))
            case "mul":
                rows = reduce(_times, (self._rows(part) for part in args if part.sort == "matrix"))
                scale = [self(part) for part in args if part.sort != "matrix"]
                return tuple(tuple(product([*scale, entry]) for entry in row) for row in rows)
            case "pow":
                base, exponent = self._square(args[0]), whole_exponent(args[1])
                factor = base if exponent >= 0 else self._inverse(base)
                return reduce(_times, [factor] * abs(exponent), _identity(range(len(base))))
        raise Rejected(f"{term.op} cannot be written out as a matrix")

    def _cofactor(self, rows: Rows, i: int, j: int) -> Term:
        minor = self._det(tuple(row[:j] + row[j + 1 :] for row in rows[:i] + rows[i + 1 :]))
        return -minor if (i + j) % 2 else minor

    def _expanded(self, rows: Rows) -> Term:
        return total(entry * self._cofactor(rows, 0, j) for j, entry in enumerate(rows[0])) if rows else ONE

    def _inverse(self, rows: Rows) -> Rows:
        self.needs.append(unequal(self._det(rows), 0))
        size = range(len(rows))
        return tuple(tuple(self._cofactor(rows, j, i) / self._det(rows) for j in size) for i in size)
