"""Quadratic objectives and linear operators, on which each law is decided exactly, for all vectors."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np
import sympy

from verify.evidence import Values
from verify.kernel.balls import Inconclusive
from verify.kernel.goals import Goal
from verify.kernel.sorts.signature import VECTOR
from verify.kernel.terms import HALF, ONE, Term, subterms
from verify.provers.gram.premises import is_name, is_objective
from verify.witnesses.vectors.values import Example, Model, Shapes, added, as_sympy, inner, name_of

SIZES = (1, 2)


class Quadratics(Model):
    """An objective is offset + ½xᵀAx + xᵀCy + ½yᵀBy, moved to its centre. An operator is a matrix, and a projection
    keeps its centre. That is the first stationary point that is known before the map is; without one, it is drawn.
    """

    def __init__(self, goal: Goal) -> None:
        super().__init__(goal)
        self.centres: dict[str, tuple[Term, ...]] = {}
        for node, zero in (equation.args for equation in self.premises.equations):
            stationary = node.op == "map" and not is_name(node) and zero.op == "origin"
            if stationary and self.late.isdisjoint(subterms(*node.args)):
                self.centres.setdefault(node.labels[0], node.args)
        self._taken = set(map(name_of, (*self.free, *self.premises.definitions)))
        # The part that each matrix plays.
        self.matrices = {self._label(name, part): part for name in self.maps for part in self._parts(name)}
        self._origins = [label for name in self.maps if name not in self.centres for label in self._centre(name)]
        self.vectors = [*self._origins, *(name_of(name) for name in self.free if name.sort in VECTOR)]

    def _label(self, name: str, part: str) -> str:
        label = f"{name}_{part}" if len(self.maps) > 1 else part
        return label + "_" * (label in self._taken)

    def _parts(self, name: str) -> list[str]:
        if not is_objective(node := self.maps[name]):
            return ["matrix"]
        return ["hessian_xx", "hessian_yy", "hessian_xy"] if node.args[1:] else ["hessian_xx"]

    def _centre(self, name: str) -> list[str]:
        return [self._label(name, f"centre_{part.sort}") for part in self.maps[name].args]

    def is_symmetric(self, matrix: str) -> bool:
        return self.matrices[matrix] in ("hessian_xx", "hessian_yy")

    def shapes(self, size: int) -> Shapes:
        shapes: Shapes = dict.fromkeys(self.matrices, (size, size))
        shapes |= {self._label(name, "offset"): () for name, node in self.maps.items() if is_objective(node)}
        return shapes | dict.fromkeys(self._origins, (size, 1)) | super().shapes(size)

    def _unknowns(self, example: Example, name: str) -> tuple[list[np.ndarray], list[np.ndarray]]:
        """A map's centre and its matrices."""
        matrices = [example.arrays[self._label(name, part)] for part in self._parts(name)]
        if name in self.centres:
            return list(map(example, self.centres[name])), matrices
        return [example.arrays[label] for label in self._centre(name)], matrices

    def image(self, example: Example, term: Term) -> np.ndarray:
        name, part, _ = term.labels
        centre, (A, *others) = self._unknowns(example, name)
        point = [added(example(arg), -origin) for arg, origin in zip(term.args, centre, strict=True)]
        gradients = [A @ point[0]]
        if others:
            (B, C), (x, y) = others, point
            gradients = [added(A @ x, C @ y), added(inner(C, x), B @ y)]
        if term.sort in VECTOR:
            return added(gradients[part == "grad_y"], *(centre if part == "projection" else ()))
        return added(example.arrays[self._label(name, "offset")], added(*map(inner, point, gradients)) * example(HALF))

    @cached_property
    def _implicit(self) -> dict[Term, Term]:
        """The equations other than a centre's, such as implicit steps, each under a vector that it brings in."""
        found, free = {}, set(self.free) - set(subterms(*chain(*self.centres.values())))
        for equation in (part for part in self.classical.given if part.op == "="):
            new = [name for name in subterms(equation) if name in free and name.sort == equation.args[0].sort]
            if new and equation in self.premises.equations:
                found[new[0]] = equation.args[0] - equation.args[1]
            free -= set(new)
        return found

    @cached_property
    def measured(self) -> dict[Term, Term]:
        """The parameters that an equation gives in terms of vectors, as it does AdaGrad's sums."""
        movable = {name for name in self.parameters if name.sort == "real"} - set(subterms(*self.premises.laws))
        sides = (part.args[::way] for part in self.premises.relations if part.op == "=" for way in (1, -1))
        return {name: value for name, value in sides if name in movable and name not in value.free}

    def solved(self, example: Example) -> Example:
        """With those vectors and parameters moved to where the equations hold, as far as that is one rational place."""
        size, unit = example.size, np.eye(example.size, dtype=int)
        with suppress(ArithmeticError):
            for name, zero in self._implicit.items():
                gap = example.having(example.known | example.ranging([name]).known).widened(zero, size, 1 + size)
                b, A = gap[:, :, :1], gap[:, :, 1:] * example(ONE)
                adjugate = unit if size == 1 else A.trace(axis1=1, axis2=2)[:, None, None] * unit - A
                determinant = (adjugate @ A)[:, :1, :1]
                solution = -adjugate @ b / np.where(determinant != 0, determinant, example(ONE))
                example.arrays[name_of(name)] = np.where(determinant != 0, solution, example.arrays[name_of(name)])
                example(zero)  # the next equation starts from these values
            for name, value in [*self.measured.items()] * len(self.measured):  # each round settles one more
                if not isinstance((found := example.having({})(value)).flat[0], Term):
                    example.arrays[name_of(name)] = np.broadcast_to(found, example.arrays[name_of(name)].shape)
        return example.having({})

    def obeys(self, example: Example, names: Sequence[Term], law: Term) -> np.ndarray:
        if law.op != "<=" or any(name.sort not in VECTOR for name in names):
            raise Inconclusive("only a weak inequality is decided for all vectors")
        low, high = map(example.ranging(names), law.args)
        return example.dominates(high, low)

    def plain_maps(self, example: Example) -> dict[str, Any]:
        """Each as its columns of variables, and its formula in them."""
        found = {}
        columns = [sympy.Matrix(sympy.symbols(f"{space}:{example.size}", cls=sympy.Dummy)) for space in "xy"]
        for name, node in self.maps.items():
            centre, (A, *others) = ([as_sympy(part[0]) for part in group] for group in self._unknowns(example, name))
            x, *rest = (column - origin for column, origin in zip(columns, centre, strict=False))
            if is_objective(node):
                formula = as_sympy(example.arrays[self._label(name, "offset")][0])[0] + x.dot(A * x) / 2
                formula += sum(x.dot(others[1] * y) + y.dot(others[0] * y) / 2 for y in rest)
            else:
                formula = A * x + centre[0] * int(node.labels[1] == "projection")
            found[name] = [columns[: len(centre)], formula]
        return found

    def where(self, size: int) -> str:
        if self.maps and all(len(node.args) == 2 for node in self.maps.values()):
            return f"on a quadratic game in dimension {size} + {size}"
        return "for linear operators and gradients " * bool(self.maps) + f"in dimension {size}"

    def read(self, values: Values) -> Iterator[Example]:
        """A centre that is left out is 0."""
        for size in SIZES:
            for example in self._parsed(dict.fromkeys(self._origins, [["0"]] * size) | values, size, self.shapes(size)):
                hessians = (example.arrays[name][0] for name in filter(self.is_symmetric, self.matrices))
                if all((A == A.T).all() for A in hessians):
                    yield example
