"""The worst case of a semidefinite program as a witness: a table of points and values, made exact.

Such a table need not come from any member of a class. It counts only where an interpolation theorem says that it does.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np
import sympy
from flint import fmpq

from verify.evidence import Values
from verify.exact.numbers.evaluate import AtPoint
from verify.kernel.balls import Inconclusive
from verify.kernel.goals import Goal
from verify.kernel.gram import is_parameter
from verify.kernel.sorts.signature import VECTOR
from verify.kernel.terms import Term, conjuncts
from verify.language.from_sympy import to_term
from verify.language.function_classes import Convex, ConvexConcave, FunctionClass, Law, Smooth, below
from verify.language.operator_classes import AllVectors, Cocoercive, Lipschitz, Monotone, Noise, Projects
from verify.language.vector_terms import law_term
from verify.language.vectors import dot, norm2
from verify.provers.gram.pairs import Pairs
from verify.provers.gram.premises import applications
from verify.provers.gram.problem import MOST_POINTS, GramProblem
from verify.provers.gram.semidefinite import Case
from verify.witnesses.vectors.values import Example, Model, Shapes, name_of

_STEEP = sympy.Integer(10**30)  # a smooth convex function serves as a convex one
_ZERO = 1e-14


class Theorem(NamedTuple):
    """A table extends to a member of the class if the ``conditions`` hold, and the ``laws`` at each pair of points."""

    name: str
    laws: list[Law]
    conditions: list[sympy.Basic]


def _smooth_convex(value: Any, grad: Any, mu: sympy.Expr, L: sympy.Expr, u: Any, v: Any) -> sympy.Basic:
    """f − μ‖·‖²/2 is convex, with an (L − μ)-Lipschitz gradient."""
    gap = value(u) - value(v) - dot(grad(v), u - v) - mu * norm2(u - v) / 2
    return below(norm2(grad(u) - grad(v) - mu * (u - v)), 2 * (L - mu) * gap)


def _theorem(classes: Sequence[FunctionClass]) -> Theorem | None:
    """For the classes with laws that one map is in."""
    smooth_convex = "the interpolation theorem of Taylor, Hendrickx and Glineur"
    f = classes[0].f
    match sorted(classes, key=lambda part: type(part).__name__):
        case [Monotone() as one]:
            return Theorem("the extension theorem of Debrunner and Flor", list(one.laws().values()), [])
        case [Lipschitz() | Cocoercive() as one]:
            return Theorem(
                "Kirszbraun's theorem", list(one.laws().values()), [sympy.Lt(0, one.args[1], evaluate=False)]
            )
        case [Projects() as one]:
            return Theorem("projecting onto the convex hull of the values", list(one.laws().values()), [])
        case [Convex(args=(_, mu))]:
            L = _STEEP
        case [Smooth(args=(_, L))]:
            mu = -L
        case [Convex(args=(_, mu)), Smooth(args=(_, L))]:
            pass
        case [ConvexConcave(args=(_, mu, mu_y)), Smooth(args=(_, L, L_y))]:
            # Where y never moves, f(x, y) = φ(x) − L_y‖y − y₀‖²/2 serves.
            def in_x(u: Any, y: Any, v: Any, w: Any) -> sympy.Basic:
                at = {u: y, v: w}
                return _smooth_convex(lambda x: f(x, at[x]), lambda x: f.grad_x(x, at[x]), mu, L, u, v)

            laws = [in_x, lambda u, y, v, w: below(norm2(y - w, f.grad_y(u, y), f.grad_y(v, w)), 0)]
            conditions = [sympy.Lt(mu, L, evaluate=False), below(-L, mu), below(mu_y, L_y)]
            return Theorem(smooth_convex, [Law("xyxy", law) for law in laws], conditions)
        case _:
            return None
    law = Law("xx", lambda u, v: _smooth_convex(f, f.grad, mu, L, u, v))
    return Theorem(smooth_convex, [law], [sympy.Lt(mu, L, evaluate=False), below(-L, mu)])


def _parts(node: Term) -> list[tuple[str, str]]:
    """What a table lists of the map that a term applies."""
    if len(node.args) == 2:
        return [("value", "real"), ("grad_x", "x"), ("grad_y", "y")]
    objective = node.sort == "real" or node.labels[1] == "grad"
    return [("value", "real"), ("grad", "x")] if objective else [(node.labels[1], node.sort)]


class Tables(Model):
    """Each map is a table of points and values. The goal has the laws of the ``theorems`` in place of its classes'."""

    def __init__(self, goal: Goal, theorems: dict[str, Theorem]) -> None:
        given = [part for whole in goal.given for part in conjuncts(whole) if part.op != "forall"]
        for theorem in theorems.values():
            given += [*map(to_term, theorem.conditions), *(law_term(law, to_term) for law in theorem.laws)]
        super().__init__(Goal(tuple(given), goal.then))
        self.theorems = theorems

    def shapes(self, size: int, values: Values | None = None) -> Shapes:
        """Each column of a table has a row for each point that a witness's ``values`` list."""
        shapes = super().shapes(size)
        for name, node in self.maps.items():
            rows = len((values or {}).get(f"{name}.points", ()))
            shapes[f"{name}.points"] = rows, size * len(node.args)
            shapes |= {f"{name}.{part}": (rows, 1 if sort == "real" else size) for part, sort in _parts(node)}
        return shapes

    def image(self, example: Example, term: Term) -> np.ndarray:
        """At a point that is listed twice, the first row counts."""
        name, part, _ = term.labels
        points = np.concatenate(np.broadcast_arrays(*map(example, term.args)), axis=1)
        listed = (example.arrays[f"{name}.points"] == points.swapaxes(1, 2)).all(axis=2)
        if not listed.any(axis=1).all():
            raise Inconclusive("a point is not in the table")
        return example.arrays[f"{name}.{part}"][0, listed.argmax(axis=1), :, None]

    def obeys(self, example: Example, names: Sequence[Term], law: Term) -> np.ndarray:
        """At each pair of points. The first half of the names are the first point."""
        points, half = example.arrays[f"{next(applications(law)).labels[0]}.points"][0], len(names) // 2
        each = example.having(dict(zip(names, np.split(points[:, :, None], half, 1) * 2, strict=True)))
        rows = np.divmod(np.arange(len(points) ** 2), len(points))
        known = {
            node: each(node)[chosen]
            for chosen, own in zip(rows, (names[:half], names[half:]), strict=True)
            for node in (*own, *applications(law))
            if node.free.issubset(own)
        }
        return np.array([example.having(known).holds(law).all()])

    def plain_maps(self, example: Example) -> dict[str, Any]:
        def column(label: str) -> list[sympy.Matrix]:
            return [sympy.Matrix([sympy.Rational(int(c.p), int(c.q)) for c in row]) for row in example.arrays[label][0]]

        parts = {name: ("points", *dict(_parts(node))) for name, node in self.maps.items()}
        return {name: {part: column(f"{name}.{part}") for part in parts[name]} for name in parts}

    def where(self, size: int) -> str:
        extended = "".join(f"; {name} extends by {theorem.name}" for name, theorem in self.theorems.items())
        return f"in dimension {size}, on a table of points and values{extended}"

    def written(self, example: Example) -> Values:
        return {"dimension": str(example.size), **super().written(example)}

    def read(self, values: Values) -> Iterator[Example]:
        if re.fullmatch("[1-9][0-9]{0,3}", size := str(values.get("dimension"))):
            yield from self._parsed(values, int(size), self.shapes(int(size), values))

    def proposals(self, problem: GramProblem) -> Iterator[Example]:
        """Tables near the solver's worst case, the shortest to write first."""
        if problem.size > MOST_POINTS or problem.op == "=":
            return
        for sample in problem.field.moderate_first()[:8]:
            pairs = problem.pairs(problem.target, sample)
            for case, digits in _rounded(pairs):
                with suppress(Inconclusive):
                    yield self.table(pairs, case, digits)

    def table(self, pairs: Pairs, case: Case, digits: int) -> Example:
        gram, at, size = pairs.known.gram, AtPoint(pairs.field.samples[pairs.sample]), case.shape[1] - 1
        atoms = np.frompyfunc(lambda value: fmpq(round(value * 10**digits), 10**digits), 1, 1)(case)

        def value(term: Term) -> np.ndarray:
            total = np.full(size + 1, fmpq(0), object)
            for i, coefficient in pairs.part(term).items():
                if (factor := coefficient.rational or at.rational(gram.algebra.term(coefficient))) is None:
                    raise Inconclusive("a step is not rational")
                total = total + atoms[i] * np.array([factor], object) if i < pairs.count else total
            return total[1:, None] if term.sort in VECTOR else total[:1, None]

        arrays = {name_of(name): np.array([[[number]]], object) for name, number in at.point.items()}
        arrays |= {name_of(name): value(name)[None] for name in self.free if not is_parameter(name)}
        points = pairs.known.points
        for name, node in self.maps.items():
            rows = points.get(name) or [tuple(Term("origin", labels=(part.sort,)) for part in node.args)]
            arrays[f"{name}.points"] = np.hstack([np.vstack([value(part) for part in row]) for row in rows]).T[None]
            for part, sort in _parts(node):
                column = np.hstack([value(Term("map", *row, labels=(name, part, sort))) for row in rows]).T[None]
                arrays[f"{name}.{part}"] = column * 0 if part == "grad_y" and name in self.theorems else column
        return Example(self, size, arrays)


def _rounded(pairs: Pairs) -> Iterator[tuple[Case, int]]:
    """Worst cases that seem to serve after rounding, with their digits."""
    program = pairs.program(every := pairs.within(MOST_POINTS))
    for case in program.worst(pairs.count) if program else ():
        for size, digits in ((1, 2), (2, 3), (len(case), 4), (len(case), 8), (len(case), 15)):
            short = case[:, : size + 1].round(digits)
            values, errors = (array[every] for array in pairs.values(short))
            if values[0] <= errors[0] + _ZERO and (values >= -errors - _ZERO)[1:].all():
                yield short, digits


def tables_for(goal: Goal, classes: Sequence[FunctionClass]) -> Tables | None:
    """None unless every law of the statement comes from a class that can be interpolated."""
    laws = [part for whole in goal.given for part in conjuncts(whole) if "forall" in part.ops]
    if any(isinstance(c, AllVectors | Noise) for c in classes) or len(laws) != sum(len(c.laws()) for c in classes):
        return None
    groups: dict[str, list[FunctionClass]] = {}
    for one in (one for one in dict.fromkeys(classes) if one.laws()):
        groups.setdefault(one.f.name, []).append(one)
    theorems = {name: theorem for name, group in groups.items() if (theorem := _theorem(group))}
    return Tables(goal, theorems) if len(theorems) == len(groups) else None
