"""Concrete quadratic games and vectors for a statement about an objective: thousands screened in floats at once."""

import operator
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, lru_cache, reduce
from itertools import combinations
from typing import Any, Literal

import numpy as np
import sympy

from verify.numeric.compiled import compiled
from verify.sampling import parameters
from verify.symbolic.premises import Premises, difference
from verify.symbolic.vectors import Dot, Evaluation, Norm, is_parameter, space_of

Instance = dict[sympy.Symbol, sympy.Expr]

_COORDINATES = tuple(map(sympy.Rational, (0, 0, 0, 1, -1, 1, -1, 2, -2, 3, "1/2", "-1/2", 10, "-1/10")))
# Parts of a Lipschitz constant or a modulus. 3/5 and 4/5 let a row of the Hessian attain the constant.
_SHARES = tuple(sympy.Rational(share) * sign for share in (0, 0, 1, 1, "3/5", "4/5", "1/2", 2) for sign in (1, -1))
OFFSET = sympy.Dummy("offset")


@cache
def hessian(size: int) -> tuple[sympy.ImmutableMatrix, ...]:
    """The blocks A, B and C, with symbols for entries."""
    A, B, C = (sympy.Matrix(size, size, lambda i, j: sympy.Dummy(real=True)) for _ in range(3))
    symmetric = [sympy.Matrix(size, size, lambda i, j, M=M: M[min(i, j), max(i, j)]) for M in (A, B)]
    return tuple(map(sympy.ImmutableMatrix, (*symmetric, C)))


@cache
def _rows(size: int) -> dict[str, list[list[sympy.Dummy]]]:
    """The rows of the Hessian that give each player's gradient."""
    A, B, C = hessian(size)
    return {"x": A.row_join(C).tolist(), "y": C.T.row_join(B).tolist()}


@cache
def coordinates(vector: sympy.Symbol, size: int) -> tuple[sympy.Dummy, ...]:
    return tuple(sympy.Dummy(real=True) for _ in range(size))


class Evaluator:
    """Values on f = offset + ½xᵀAx + xᵀCy + ½yᵀBy, moved to the declared stationary point.

    The symbols have exact values, or arrays of floats. A vector is a list of coordinates.
    """

    def __init__(self, premises: Premises, size: int, values: Mapping[sympy.Symbol, Any], *, exact: bool) -> None:
        self.premises, self.size, self.exact = premises, size, exact
        self.known: dict[sympy.Basic, Any] = dict(values)
        self.centre = premises.centre

    def vector(self, node: sympy.Expr) -> list[Any]:
        return [0] * self.size if node == 0 else self(node)

    def __call__(self, node: sympy.Expr) -> Any:
        if node not in self.known:
            self.known[node] = self._evaluate(node)
        return self.known[node]

    def _evaluate(self, node: sympy.Expr) -> Any:
        if node in self.premises.definitions:
            return (self.vector if space_of(node) else self)(self.premises.definitions[node])
        if node.is_Atom and node.is_number:
            return node if self.exact else np.float64(node.p / node.q if node.is_Rational else node)
        if isinstance(node, Evaluation):
            return self._objective(node)
        if isinstance(node, Dot):
            return _dot(*map(self.vector, node.args))
        if isinstance(node, Norm):
            return self(node**2) ** self(sympy.S.Half)
        if node.is_Pow and isinstance(node.base, Norm) and node.exp == 2:
            return sum(_dot(part, part) for part in map(self.vector, node.base.args))
        if space_of(node):
            if node.is_Symbol:
                return [self.known[entry] for entry in coordinates(node, self.size)]
            parts = [self(part) if space_of(part) else [self(part)] * self.size for part in node.args]
            return [reduce(operator.add if node.is_Add else operator.mul, row) for row in zip(*parts, strict=True)]
        arguments = [self(part) for part in node.args]
        if self.exact:
            return node.func(*arguments)
        if node.is_Add or node.is_Mul or node.is_Pow:
            return reduce(operator.add if node.is_Add else operator.mul if node.is_Mul else operator.pow, arguments)
        slots = sympy.symbols(f"a:{len(arguments)}")
        return compiled(slots, node.func(*slots), np)(*arguments)

    def _objective(self, node: Evaluation) -> Any:
        x, y = (
            [a - b for a, b in zip(self.vector(part), self.vector(centre), strict=True)]
            for part, centre in zip(node.operands, self.centre, strict=True)
        )
        gradients = {
            space: [_dot(list(map(self, row)), x + y) for row in rows]
            for space, rows in _rows(self.size).items()
            if node.space in (space, None)
        }
        if node.space:
            return gradients[node.space]
        return self(OFFSET) + (_dot(gradients["x"], x) + _dot(gradients["y"], y)) / 2

    def condition(self, node: sympy.Basic) -> Any:
        """Exactly, the condition between numbers. In floats, where it holds to within rounding."""
        if isinstance(node, sympy.logic.boolalg.BooleanAtom):
            return node if self.exact else np.bool_(bool(node))
        if isinstance(node, sympy.And):
            return reduce(operator.and_, map(self.condition, node.args))
        term = difference(node)
        if self.exact:
            return sympy.Rel(self(term.expression), 0, term.sign, evaluate=False)
        gap = self(term.expression)
        rounding = 1e-11 * sum(abs(self(part)) for part in sympy.Add.make_args(term.expression)) + 1e-20
        return {">=": gap >= -rounding, ">": gap > rounding, "==": abs(gap) <= rounding}[term.sign]


def _dot(a: Sequence[Any], b: Sequence[Any]) -> Any:
    return reduce(operator.add, map(operator.mul, a, b))


def membership(premises: Premises, size: int) -> list[sympy.Basic]:
    """The quadratic lies in the declared classes: every principal minor of their matrices is nonnegative."""
    return [minor for source in premises.classes for minor in _minors(source, size)]


@cache
def _minors(source: Any, size: int) -> list[sympy.Basic]:
    minors = []
    for M in source.semidefinite(*hessian(size)):
        minors += [M[i, i] for i in range(size)]
        minors += [M[i, i] * M[j, j] - M[i, j] ** 2 for i, j in combinations(range(size), 2)]
    return [sympy.Ge(minor, 0, evaluate=False) for minor in minors]


@lru_cache(maxsize=1024)
def _involving(conditions: tuple[sympy.Basic, ...], entry: sympy.Symbol) -> list[sympy.Basic]:
    return [condition for condition in conditions if condition.has(entry)]


class Draws:
    """Instances in dimension ``size`` + ``size``, for a size of 1 or 2, that satisfy the premises in floats.

    Parameters, then the game, then the vectors are drawn, each stage from the survivors of the one before.
    """

    def __init__(self, premises: Premises, symbols: Sequence[sympy.Symbol], size: int, count: int, seed: int) -> None:
        self.premises, self.size, self.count = premises, size, count
        self._random = np.random.default_rng([seed % 2**63, size])
        self._pools: dict[sympy.Symbol, tuple[sympy.Expr, ...]] = {}
        self._picks: dict[sympy.Symbol, np.ndarray] = {}
        self.floats: dict[sympy.Symbol, np.ndarray] = {}
        free = [symbol for symbol in symbols if symbol not in premises.definitions]
        scalar = [part for part in premises.relations if is_parameter(part)]
        extra = parameters.landmarks(scalar)
        self._draw({symbol: _moderate(symbol, extra) for symbol in free if is_parameter(symbol)})
        self._keep(np.flatnonzero(self.where(scalar)))
        self._favour_bounds(scalar)
        self._draw_game()
        entries = [entry for symbol in free if space_of(symbol) for entry in coordinates(symbol, size)]
        self._draw(dict.fromkeys([OFFSET, *entries], _COORDINATES))
        self._keep(np.flatnonzero(self.where([part for part in premises.relations if not is_parameter(part)])))

    def _draw(self, pools: Mapping[sympy.Symbol, tuple[sympy.Expr, ...]]) -> None:
        """Repeat the survivors until there are ``count`` again, and give each a value of every symbol."""
        if not len(self) or not all(pools.values()):
            self.count = 0
        self._keep(np.resize(np.arange(len(self)), self.count))
        for symbol, pool in pools.items():
            self._pools[symbol] = pool
            self._assign(symbol, self._random.integers(max(len(pool), 1), size=self.count))

    def _assign(self, symbol: sympy.Symbol, picks: np.ndarray) -> None:
        numbers, units, which = _split(self._pools[symbol])
        evaluate = self._evaluator()
        values = numbers[picks]
        with np.errstate(all="ignore"):
            for index, unit in enumerate(units[1:], 1):  # the first is 1
                values *= np.where(which[picks] == index, evaluate(unit), 1)
        self._picks[symbol], self.floats[symbol] = picks, values

    def _draw_game(self) -> None:
        """Few random matrices lie in a class. So start from multiples of I that do, and change one entry at a time."""
        constants = [c for source in self.premises.classes for c in source.args[1:] if c != 0 and is_parameter(c)]
        shares, blocks = _shares(tuple(constants)), hessian(self.size)
        self._draw({entry: shares for block in blocks for entry in block})
        others = {entry: block[0, 0] for block in blocks for entry in block[1:]}
        diagonal = {block[-1, -1] for block in blocks}
        for entry, corner in others.items():
            self._assign(entry, self._picks[corner] * (entry in diagonal))  # the first share is 0
        conditions = tuple(membership(self.premises, self.size))
        self._keep(np.flatnonzero(self.where(conditions)))
        self._draw({})
        for entry in others:
            before = self._picks[entry]
            self._assign(entry, self._random.integers(len(shares), size=len(self)))
            self._assign(entry, np.where(self.where(_involving(conditions, entry)), self._picks[entry], before))

    def _favour_bounds(self, conditions: Sequence[sympy.Basic]) -> None:
        """Give half the draws to parameters near a joint bound such as η < 1/L. Most survivors lie far inside it."""
        joint = [part for part in conditions if len(self.premises.resolved(part).free_symbols) > 1]
        if not joint or not len(self):
            return
        evaluate, weights = self._evaluator(), np.full(len(self), 1e-12)
        with np.errstate(all="ignore"):
            for part in joint:
                ratio = abs(evaluate(part.lhs) / evaluate(part.rhs))
                weights += np.nan_to_num(np.minimum(ratio, 1 / ratio)) ** 2
        shares = (weights / weights.sum() + 1 / len(self)) / 2
        self._keep(self._random.choice(len(self), self.count, p=shares))

    def _keep(self, rows: np.ndarray) -> None:
        self._picks = {symbol: picks[rows] for symbol, picks in self._picks.items()}
        self.floats = {symbol: values[rows] for symbol, values in self.floats.items()}

    def _evaluator(self) -> Evaluator:
        return Evaluator(self.premises, self.size, self.floats, exact=False)

    def __len__(self) -> int:
        return min([self.count, *map(len, self._picks.values())])

    def where(self, conditions: Sequence[sympy.Basic]) -> np.ndarray:
        evaluate = self._evaluator()
        with np.errstate(all="ignore"):
            return reduce(operator.and_, map(evaluate.condition, conditions), np.ones(len(self), bool))

    def instances(
        self, chosen: np.ndarray, first: Literal["simple", "generic", "any"] = "simple"
    ) -> Iterator[Instance]:
        """The chosen draws in exact values. A generic one has moderate, distinct parameters other than 0 and 1."""
        if not len(rows := np.flatnonzero(chosen)):
            return
        kept = [column[rows] for symbol, column in self.floats.items() if first != "generic" or not symbol.is_Dummy]
        values = np.abs(kept).reshape(len(kept), len(rows))
        if first == "generic":
            ordered = np.sort(np.vstack([values, np.zeros(len(rows)), np.ones(len(rows))]), axis=0)
            cost = (np.diff(ordered, axis=0) == 0).sum(axis=0) + (abs(np.log(values + 1e-9)) > 2.5).sum(axis=0)
        elif first == "simple":
            digits = sum(2 * ~np.isclose(scale * values, np.round(scale * values)) for scale in (1, 60, 60_000))
            cost = np.where(values == 0, 0, 1 + abs(np.log(values + 1e-300)) + digits).sum(axis=0)
        else:
            cost = np.zeros(len(rows))
        for row in rows[np.argsort(cost, kind="stable")]:
            instance: Instance = {}
            for symbol, pool in self._pools.items():
                value = pool[self._picks[symbol][row]]
                instance[symbol] = value if value.is_Rational else self.premises.resolved(value).xreplace(instance)
            yield instance


@lru_cache(maxsize=256)
def _moderate(symbol: sympy.Symbol, extra: tuple[sympy.Rational, ...]) -> tuple[sympy.Rational, ...]:
    """Values that floats can screen. The simplest come again, so that coincidences such as L_x = L_y are drawn."""
    alike = sympy.Symbol("p", **symbol.assumptions0)  # one cached list for all symbols of a kind
    pool = tuple(v for v in parameters.values(alike, extra) if max(abs(v.p), v.q) <= 1000 or v in extra)
    return pool[:4] + pool[:8] + pool


@cache
def _shares(constants: tuple[sympy.Expr, ...]) -> tuple[sympy.Expr, ...]:
    return tuple(share * constant for constant in (1, *constants) for share in _SHARES)


@cache
def _split(pool: tuple[sympy.Expr, ...]) -> tuple[np.ndarray, list[sympy.Expr], np.ndarray]:
    """Each value as a float times one of a few units, and the index of that unit."""
    pairs = [value.as_coeff_Mul() for value in pool]
    units = list(dict.fromkeys([sympy.S.One, *(unit for _, unit in pairs)]))
    return np.array([float(number) for number, _ in pairs]), units, np.array([units.index(u) for _, u in pairs], int)
