"""The values of terms about vectors: in floats for many examples at once, or exactly for one.

A value is an array of matrices, one for each example. Where some vectors range over their space, with coordinates
z = (1, z₁, …), a vector's matrix M stands for Mz and a number's for zᵀMz. Columns and rows left off are zero.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import reduce
from typing import Any

import numpy as np
import sympy
from flint import fmpq
from scipy import special

from verify.errors import InputError
from verify.evidence import Values
from verify.exact.numbers.convert import rational
from verify.exact.numbers.evaluate import AtPoint
from verify.kernel.balls import SIGNS, Inconclusive
from verify.kernel.goals import Goal
from verify.kernel.gram import is_parameter
from verify.kernel.meaning import Meaning, meaning
from verify.kernel.sorts.signature import VECTOR
from verify.kernel.terms import HALF, Term, as_term, subterms
from verify.language.to_sympy import to_sympy
from verify.provers.gram.premises import Premises, applications, is_name, is_square, opened
from verify.witnesses import parameters

# The arrays by name. Exact ones hold rational numbers, and terms without variables for the other numbers.
Arrays = dict[str, np.ndarray]
# Of each unknown. A number has none.
Shapes = dict[str, tuple[int, ...]]

_FUNCTIONS = {"atan": np.arctan, "asin": np.arcsin, "erf": special.erf, "gamma": special.gamma}
_ROUNDING = 1e-11


def name_of(term: Term) -> str:
    return term.labels[0] + (f"[{', '.join(map(repr, term.args))}]" if term.args else "")


def as_sympy(matrix: np.ndarray) -> sympy.ImmutableMatrix:
    return sympy.ImmutableMatrix([[to_sympy(as_term(entry), evaluate=True) for entry in row] for row in matrix])


class Model(ABC):
    """The unknowns of a statement as it was typed: its ``free`` names and its ``maps``. A subclass forms the maps."""

    def __init__(self, goal: Goal) -> None:
        self.goal, self.classical = goal, meaning(goal)
        self.premises, self.reader = Premises(self.classical.given), Meaning(self.classical.given)
        terms = (*self.classical.given, *goal.terms)
        names = [part for part in subterms(*terms) if is_name(part) and part not in self.premises.definitions]
        free = frozenset().union(*(part.free for part in terms))
        self.free = sorted((name for name in names if name.free <= free), key=name_of)
        self.parameters = list(filter(is_parameter, self.free))
        self.maps = {node.labels[0]: node for node in applications(*terms)}
        self.late = set(applications(*self.classical.given))  # what is known only once the maps are
        for name, value in self.premises.definitions.items():
            self.late |= set() if self.late.isdisjoint(subterms(value)) else {name}

    def shapes(self, size: int) -> Shapes:
        return {name_of(name): (size, 1) if name.sort in VECTOR else () for name in self.free}

    @abstractmethod
    def image(self, example: "Example", term: Term) -> np.ndarray:
        """The value of a map at some vectors."""

    @abstractmethod
    def obeys(self, example: "Example", names: Sequence[Term], law: Term) -> np.ndarray:
        """Whether a law holds for all values of the names."""

    @abstractmethod
    def plain_maps(self, example: "Example") -> dict[str, Any]:
        """The maps, as a recheck takes them."""

    @abstractmethod
    def where(self, size: int) -> str:
        """What kind of example this is, for a reader."""

    @abstractmethod
    def read(self, values: Values) -> Iterator["Example"]:
        """The examples that a witness's values may describe."""

    def written(self, example: "Example") -> Values:
        shapes = self.shapes(example.size)
        texts = {name: [list(map(str, row)) for row in example.arrays[name][0]] for name in shapes}
        return {name: rows if shapes[name] else rows[0][0] for name, rows in texts.items()}

    def _parsed(self, values: Mapping[str, Any], size: int, shapes: Shapes) -> Iterator["Example"]:
        with suppress(KeyError, InputError, ValueError, TypeError):
            texts = {name: np.array(values[name], object) for name in shapes}
            if any(texts[name].shape != shape for name, shape in shapes.items()):
                return
            exact = np.frompyfunc(rational, 1, 1)
            yield Example(self, size, {name: exact(np.atleast_2d(text)[None]) for name, text in texts.items()})


def _padded(a: np.ndarray, rows: int, columns: int) -> np.ndarray:
    if a.shape[1:] == (rows, columns):
        return a
    padded = np.zeros((len(a), rows, columns), a.dtype)
    padded[:, : a.shape[1], : a.shape[2]] = a
    return padded


def added(*parts: np.ndarray) -> np.ndarray:
    rows, columns = (max(part.shape[axis] for part in parts) for axis in (1, 2))
    return reduce(np.add, (_padded(part, rows, columns) for part in parts))


def inner(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return a.swapaxes(1, 2) @ b


def _constant(a: np.ndarray) -> np.ndarray:
    if a.shape[1:] != (1, 1):
        raise Inconclusive("a term is not quadratic in the vectors that range")
    return a


class Example:
    """Values for a model's unknowns, with vectors of this ``size``. Calling it gives a term's value."""

    def __init__(self, model: Model, size: int, arrays: Arrays, exact: bool = True) -> None:
        self.model, self.size, self.arrays, self.exact = model, size, arrays, exact
        self.known: dict[Term, np.ndarray] = {}
        self._signs = AtPoint({})

    def having(self, known: Mapping[Term, np.ndarray]) -> "Example":
        other = Example(self.model, self.size, self.arrays, self.exact)
        other.known = dict(known)
        return other

    def ranging(self, names: Sequence[Term]) -> "Example":
        """With these vectors ranging over their spaces."""
        units = np.eye(1 + self.size * len(names), dtype=int).astype(object if self.exact else float)[None, 1:]
        return self.having({name: units[:, k * self.size : (k + 1) * self.size] for k, name in enumerate(names)})

    def __call__(self, term: Term) -> np.ndarray:
        if term not in self.known:
            with np.errstate(all="ignore"):
                self.known[term] = self._value(term)
        return self.known[term]

    def _number(self, value: Any) -> np.ndarray:
        return np.full((1, 1, 1), value if self.exact else float(value), object if self.exact else float)

    def _defined(self, name: Term) -> np.ndarray:
        """What it needs is worked out first and in order, or a long run would recurse too deeply."""
        definitions, needed, pending = self.model.premises.definitions, {name}, []
        for other in reversed(definitions):
            if other in needed and other not in self.known:
                pending.append(other)
                needed.update(subterms(definitions[other]))
        for other in reversed(pending):
            self.known[other] = self(definitions[other])
        return self.known[name]

    def _value(self, term: Term) -> np.ndarray:
        args = term.args
        if term in self.model.premises.definitions:
            return self._defined(term)
        if is_name(term):
            return self.arrays[name_of(term)]
        match term.op:
            case "number":
                return self._number(term.value)
            case "pi":
                return self._number(term if self.exact else np.pi)
            case "origin":
                return self._number(0).repeat(self.size, axis=1)
            case "add":
                return added(*map(self, args))
            case "mul":
                *factors, last = sorted(args, key=lambda part: (part.sort in VECTOR, not is_parameter(part)))
                return reduce(np.multiply, (_constant(self(part)) for part in factors), self(last))
            case "dot":
                return inner(*map(self, args))
            case "pow" if is_square(term):
                return added(*(inner(part, part) for part in map(self, args[0].args)))
            case "norm":
                return self._applied(HALF**HALF, np.power, self(term**2), self(HALF))
            case "pow" | "call":
                name = term.labels[0] if term.labels else "power"
                return self._applied(term, _FUNCTIONS.get(name) or getattr(np, name), *map(self, args))
            case "cases":
                return np.where(self.holds(args[0])[:, None, None], *(_constant(self(part)) for part in args[1:]))
            case "map":
                return self.model.image(self, term)
        raise Inconclusive(f"{term.op} cannot be evaluated")

    def _applied(self, like: Term, in_floats: Callable[..., np.ndarray], *parts: np.ndarray) -> np.ndarray:
        """The operator of a term, on other arguments."""
        if not self.exact:
            return in_floats(*map(_constant, parts))
        term = like.with_args(as_term(_constant(part).item()) for part in parts)
        return self._number(term if (value := self._signs.rational(term)) is None else value)

    def widened(self, term: Term, rows: int, columns: int) -> np.ndarray:
        return _padded(self(term), rows, columns)

    def symmetric(self, form: np.ndarray) -> np.ndarray:
        square = _padded(form, max(form.shape[1:]), max(form.shape[1:]))
        return (square + square.swapaxes(1, 2)) * self(HALF)

    def holds(self, formula: Term) -> np.ndarray:
        """For each instance, whether a classical formula holds; in floats, to within rounding."""
        with np.errstate(all="ignore"):
            return self._holds(formula)

    def _holds(self, formula: Term) -> np.ndarray:
        if formula.op in ("and", "or"):
            join = np.logical_and if formula.op == "and" else np.logical_or
            return reduce(join, map(self._holds, formula.args), np.array([formula.op == "and"]))
        if formula.op == "forall":
            return self.model.obeys(self, *opened(formula))
        if formula.op not in SIGNS:
            raise Inconclusive(f"{formula.op} cannot be evaluated")
        left, right = map(self, formula.args)
        signs = self._sign(added(left, -right), self._scale(left, right))
        signs = abs(signs).max(axis=(1, 2)) if formula.op in ("=", "!=") else _constant(signs)[:, 0, 0]
        return np.isin(signs, list(SIGNS[formula.op]))

    def _scale(self, *sides: np.ndarray) -> Any:
        return None if self.exact else sum(abs(side).max(axis=(1, 2), keepdims=True) for side in sides) + 1e-3

    def _sign(self, a: np.ndarray, scale: Any) -> np.ndarray:
        if not self.exact:
            return np.sign(a) * (abs(a) > _ROUNDING * scale)
        signs = [self._signs.sign(v) if isinstance(v, Term) else (v > 0) - (v < 0) for v in a.flat]
        return np.reshape(signs, a.shape)

    def dominates(self, high: np.ndarray, low: np.ndarray) -> np.ndarray:
        """Whether one form is nowhere below another, by symmetric elimination. A zero pivot must have a zero row."""
        M = self.symmetric(added(high, -low))
        good = np.ones(len(M), bool)
        if not self.exact:
            M = M + _ROUNDING * self._scale(low, high) * np.eye(M.shape[1])
        while M.shape[1]:
            pivot, row, M = M[:, :1, :1], M[:, :1, 1:], M[:, 1:, 1:]
            sign = self._sign(pivot, 0)[:, 0, 0]
            if self.exact and sign[0] <= 0:
                good &= sign[0] == 0 and not self._sign(row, 0).any()
            else:
                good &= sign > 0
                M = M - inner(row, row * (self._number(fmpq(1)) / pivot))
        return good

    def plain(self, term: Term) -> sympy.Basic:
        """An exact value, in SymPy."""
        value = as_sympy(self(term)[0])
        return value if term.sort in VECTOR else value[0]

    def satisfies(self, *formulas: Term) -> bool:
        """Whether an exact example is shown to."""
        try:
            return all(self.holds(part).all() for part in sorted(formulas, key=lambda part: part.op == "forall"))
        except ArithmeticError:
            return False

    def is_instance(self) -> bool:
        """Whether an exact example is shown to satisfy the hypotheses."""
        model = self.model
        if not all(parameters.admits(name, self.plain(name)) for name in model.parameters):
            return False
        if not self.satisfies(*model.classical.given):
            return False
        # Two names must not stand for one member of a sequence.
        members = [name for name in (*model.free, *model.premises.definitions) if name.args]
        with suppress(ArithmeticError):
            places = {(name.labels, *(self(index).item() for index in name.args)) for name in members}
            return len(places) == len(members) and not any(isinstance(i, Term) for place in places for i in place)
        return False
