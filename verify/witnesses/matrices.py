"""Instances that satisfy hypotheses on matrices. Structure is constructed; only invertibility is filtered."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import islice, product
from random import Random
from typing import Literal, NamedTuple

import sympy
from flint import fmpq, fmpq_mat
from sympy import Q

from verify.epsilon import eps
from verify.exact.numbers.convert import diagonal, identity, rational
from verify.exact.numbers.linear import inertia
from verify.language.setting import Setting, columns_of, parts, ramifications, symbols_of
from verify.witnesses import parameters
from verify.witnesses.instances import Assignment, NotRational, Value

Sizes = Mapping[sympy.Basic, fmpq]
# "plain" values make a short witness, "generic" ones seldom hide a difference, and "wide" ones reach extremes.
Spread = Literal["plain", "generic", "wide"]

MAX_SIZE = 64
_ENTRIES = {"plain": (0, 1, 1, -1, 2), "generic": (*range(-9, 0), *range(1, 10)), "wide": range(-3, 4)}
_AMONG = {"plain": range(3), "generic": range(2, 14), "wide": range(100)}  # the values of a scalar, simplest first
_ATTEMPTS = 12
_LARGE = 12


class Shapes(NamedTuple):
    """Choices of sizes. ``small`` ascend, empty blocks last; ``distinct`` keep sizes apart, and above 1."""

    small: tuple[Sizes, ...]
    empty: tuple[Sizes, ...]
    distinct: tuple[Sizes, ...]


def _satisfies(conditions: Iterable[sympy.Basic], scalars: parameters.Point) -> bool:
    return all(parameters.satisfies(condition, scalars) for condition in conditions)


@lru_cache(maxsize=256)
def _shapes(lengths: frozenset[sympy.Expr], conditions: tuple[sympy.Basic, ...]) -> Shapes:
    symbols = symbols_of(lengths)
    bounds = [int(b) for part in conditions for b in part.atoms(sympy.Integer) if b < MAX_SIZE]
    pools = [
        [n for n in range(max([8, *bounds]) + 2) if parameters.admits(symbol, sympy.Integer(n))] for symbol in symbols
    ]
    random = Random(0)
    candidates = list(islice(product(*(pool[:3] for pool in pools)), 243))
    candidates += [tuple(map(random.choice, pools)) for _ in range(300 if all(pools) else 0)]
    return _fitting(candidates, lengths, conditions)


def _fitting(
    candidates: Iterable[tuple[int, ...]], lengths: frozenset[sympy.Expr], conditions: tuple[sympy.Basic, ...]
) -> Shapes:
    symbols, found = symbols_of(lengths), []
    for numbers in dict.fromkeys(candidates):
        sizes = {symbol: fmpq(n) for symbol, n in zip(symbols, numbers, strict=True)}
        edges = list(map(Assignment(sizes).rational, lengths))
        if all(0 <= edge <= MAX_SIZE and edge.q == 1 for edge in edges) and _satisfies(
            conditions, dict(zip(symbols, map(sympy.Integer, numbers), strict=True))
        ):
            found.append((sum(map(int, edges)), numbers, {int(edge) for edge in edges}, sizes))
    found.sort(key=lambda item: item[:2])
    full = [item for item in found if 0 not in item[2]]
    empty = tuple(item[3] for item in found if 0 in item[2])
    distinct = sorted(full, key=lambda item: (1 in item[2], -len(item[2])))
    return Shapes((*(item[3] for item in full), *empty), empty, tuple(item[3] for item in distinct))


class Space:
    """The instances of some expressions under a setting. ``bound`` variables get no value."""

    def __init__(self, expressions: Sequence[sympy.Basic], setting: Setting, bound: Sequence[sympy.Symbol]) -> None:
        self._conditions = [setting.resolve(condition) for condition in setting.conditions]
        self._defined = {s: setting.resolve(s) for s in setting.definitions if not s.is_Matrix}
        predicates = [part.arguments[0] for part in setting.predicates]
        # A definition such as κ = 0 can remove a symbol that the statement as written still needs.
        written = symbols_of([*expressions, *setting.given])
        nodes = [setting.resolve(node) for node in (*expressions, *predicates, *written, *self._conditions)]
        matrices = {part for node in nodes for part in parts(node) if isinstance(part, sympy.MatrixExpr)}
        leaves = (m for m in matrices if isinstance(m, sympy.MatrixSymbol | sympy.Identity | sympy.ZeroMatrix))
        lengths = frozenset(size for matrix in leaves for size in matrix.shape)
        self.sizes = symbols_of(lengths)
        self.matrices = [symbol for symbol in symbols_of(nodes) if symbol.is_Matrix]
        self.scalars = [s for s in written if not s.is_Matrix and s not in (*self.sizes, *self._defined, *bound)]
        on_sizes = tuple(c for c in self._conditions if set(symbols_of([c])) <= set(self.sizes))
        self.shapes = _shapes(lengths, on_sizes)
        self.lengths, self._on_sizes, self._nodes = lengths, on_sizes, nodes
        self._roots = ramifications(nodes)
        self.symmetric = [m for m in self.matrices if m == m.T or m in map(setting.resolve, setting.symmetric)]
        # SymPy has already read Aᵀ as A, so a definition of A that is not symmetric contradicts the statement.
        self._mirrored = [setting.resolve(m) for m in setting.definitions if m.is_Matrix and m == m.T]
        self.diagonal, self._positive, self.orthogonal, self._invertible = (
            [setting.resolve(matrix) for matrix in setting.having(predicate)]
            for predicate in (Q.diagonal, Q.positive_definite, Q.orthogonal, Q.invertible)
        )

    def large(self) -> tuple[Sizes, ...]:
        """Shapes in which some sizes pass each number in the statement, since a rank bound hides below them."""
        numbers = {max(abs(n.p), n.q) for node in self._nodes for n in parts(node) if n.is_Rational}
        tops = sorted({_LARGE, *(n + 1 for n in numbers if _LARGE <= n < MAX_SIZE)})
        corners = (corner for top in tops for corner in islice(product((top, 1, top + 1), repeat=len(self.sizes)), 81))
        admitted = (c for c in corners if all(map(parameters.admits, self.sizes, map(sympy.Integer, c))))
        return _fitting(admitted, self.lengths, self._on_sizes).small

    def is_roomy(self, instance: Assignment) -> bool:
        """Whether the instance has as few sizes below 2 as any shape has. Matrices of size 1 commute."""
        first, this = (
            sum(sizes.size(length) < 2 for length in self.lengths)
            for sizes in (Assignment(self.shapes.distinct[0]), instance)
        )
        return this <= first

    def candidates(
        self, sizes: Sizes, spread: Spread, random: Random, choose: parameters.Choose | None = None
    ) -> Iterator[Assignment]:
        """A few instances of these sizes that satisfy the hypotheses. ``choose`` picks their common scalars."""
        size, scalars = Assignment(sizes).size, self._scalars(sizes, spread, choose or random.choice)
        for _ in range(_ATTEMPTS if self.matrices else 1):
            values: dict[sympy.Basic, Value] = {**sizes, **scalars}
            for matrix in self.orthogonal:
                entries = iter(_orthogonal(size(matrix.rows), spread, random).entries())
                for part in columns_of(matrix):
                    m, n = map(size, part.shape)
                    values[part] = fmpq_mat(n, m, list(islice(entries, m * n))).transpose()
            for matrix in self.matrices:
                if matrix not in values:
                    values[matrix] = self._matrix(matrix, size(matrix.rows), size(matrix.cols), spread, random)
            if self.admits(instance := Assignment(values)):
                yield instance

    def _scalars(self, sizes: Sizes, spread: Spread, choose: parameters.Choose) -> Sizes:
        """A scalar under an Nth root is an Nth power, so that the root is rational, if the conditions allow."""
        whole = [scalar for scalar in self.scalars if scalar.is_integer]  # they may be exponents
        small = [eps < 1] if eps in self.scalars and spread != "wide" else []  # as a reader expects of a witness
        powers = {scalar: scalar ** self._roots.get(scalar, 1) for scalar in self.scalars}
        known = Assignment(sizes).in_sympy()
        for change, wishes in ((powers, small), (powers, []), ({}, [])):
            relations = [*(part.xreplace(change) for part in self._conditions), *wishes]
            point = parameters.choose_point(
                choose, self.scalars, relations, known, whole, height=100, among=_AMONG[spread]
            )
            if _satisfies(relations, point):
                break
        return {scalar: rational(change.get(scalar, scalar).xreplace(point)) for scalar in self.scalars}

    def _matrix(self, symbol: sympy.MatrixSymbol, m: int, n: int, spread: Spread, random: Random) -> fmpq_mat:
        entries = _ENTRIES[spread]
        if symbol in self.diagonal:
            if symbol in self._positive or symbol in self._invertible:
                entries = [entry for entry in entries if entry > 0 or (entry and symbol not in self._positive)]
            return diagonal([random.choice(entries) for _ in range(n)])
        rows = [[random.choice(entries) for _ in range(n)] for _ in range(m)]
        mirror = symbol in self.symmetric
        matrix = fmpq_mat(m, n, [rows[j][i] if mirror and j < i else rows[i][j] for i in range(m) for j in range(n)])
        return matrix * matrix + identity(n) if symbol in self._positive else matrix

    def admits(self, instance: Assignment) -> bool:
        """Whether the instance satisfies every hypothesis, exactly."""
        values, value = instance.values, instance.rational
        scalars = {symbol: instance.value(symbol) for symbol in (*self.sizes, *self.scalars)}
        numbers = scalars | {symbol: formula.xreplace(scalars) for symbol, formula in self._defined.items()}
        try:
            return (
                all(parameters.admits(symbol, number) for symbol, number in numbers.items())
                and _satisfies(self._conditions, scalars)
                and all((values[m].nrows(), values[m].ncols()) == tuple(map(value, m.shape)) for m in self.matrices)
                and all(value(m) == value(m).transpose() for m in (*self.symmetric, *self._mirrored))
                and all(value(m) == diagonal([value(m)[i, i] for i in range(value(m).nrows())]) for m in self.diagonal)
                and all(inertia(value(m).charpoly())[2] == value(m).nrows() for m in self._positive)
                and all(value(m).transpose() * value(m) == identity(value(m).nrows()) for m in self.orthogonal)
                and all(value(m).det() != 0 for m in self._invertible)
            )
        except (ZeroDivisionError, NotRational):
            return False


def _orthogonal(size: int, spread: Spread, random: Random) -> fmpq_mat:
    """A product of reflections. Fewer than ``size`` leave a vector fixed, and one more changes the determinant."""
    matrix = identity(size)
    for _ in range(random.choice((0, 1) if spread == "plain" else (size, size + 1))):
        normal = fmpq_mat(size, 1, [random.choice(_ENTRIES[spread]) for _ in range(size)])
        if length := (normal.transpose() * normal)[0, 0]:
            matrix -= matrix * normal * normal.transpose() * (2 / length)
    return matrix
