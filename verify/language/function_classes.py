"""Classes of objectives. A class is a hypothesis: a few relations, some of which hold for all vectors."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import sympy
from sympy.logic.boolalg import Boolean

from verify.errors import InputError
from verify.language.vectors import Application, Objective, Operator, dot, is_parameter, norm2, require

Point = tuple[sympy.Expr, sympy.Expr]


class Law(NamedTuple):
    """A relation that holds for all vectors of these ``spaces``, which are written as in "xyx"."""

    spaces: str
    relation: Callable[..., sympy.Basic]


@dataclass(frozen=True)
class Fact:
    """One of a class's laws at some vectors."""

    source: "FunctionClass"
    law: str
    at: tuple[sympy.Expr, ...]

    @property
    def relation(self) -> sympy.Basic:
        return self.source.laws()[self.law].relation(*self.at)


def below(low: Any, high: Any) -> sympy.Basic:
    return sympy.Le(low, high, evaluate=False)


class FunctionClass(Boolean):
    """A hypothesis on an objective or an operator, which is its first argument. ``counts`` says how many may follow."""

    words: str
    applies_to: tuple[type, ...] = (Objective,)
    counts: tuple[int, ...] = (2,)

    def __new__(cls, f: Any, *args: Any) -> Any:
        if not isinstance(f, cls.applies_to):
            kinds = " or an ".join(kind.__name__ for kind in cls.applies_to)
            raise InputError(f"{cls.__name__} applies to an {kinds}, not to {f!r}")
        if len(args) not in cls.counts or (cls.counts == (1, 2) and isinstance(f, Operator) and len(args) > 1):
            raise InputError(f"{cls.__name__} cannot take {len(args)} arguments after {f}")
        try:
            return super().__new__(cls, f, *(sympy.sympify(arg, strict=True) for arg in args))
        except sympy.SympifyError:
            raise InputError(f"{cls.__name__} takes SymPy expressions, not {args!r}") from None

    @property
    def f(self) -> Any:
        return self.args[0]

    def constants(self) -> list[sympy.Expr]:
        """The slopes that its maps are likely to have at their worst."""
        return [arg for arg in self.args[1:] if arg != 0 and is_parameter(arg)]

    def validate(self) -> None:
        if not all(map(is_parameter, self.args[1:])):
            raise InputError(f"the constants of '{self}' must be scalars that depend on no vector")

    def relations(self) -> tuple[sympy.Basic, ...]:
        """What the class says of its own arguments."""
        return ()

    def laws(self) -> dict[str, Law]:
        return {}

    def _fact(self, law: str, *at: Any) -> Fact:
        return Fact(self, law, tuple(sympy.sympify(vector, strict=True) for vector in at))

    def _parabola(self, x: sympy.Expr, to: sympy.Expr, curvature: Any) -> sympy.Expr:
        return self.f(x) + dot(self.f.grad(x), to - x) + curvature * norm2(to - x) / 2

    def _parabola_x(self, x: sympy.Expr, y: sympy.Expr, to: sympy.Expr, curvature: Any) -> sympy.Expr:
        return self.f(x, y) + dot(self.f.grad_x(x, y), to - x) + curvature * norm2(to - x) / 2

    def _parabola_y(self, x: sympy.Expr, y: sympy.Expr, to: sympy.Expr, curvature: Any) -> sympy.Expr:
        return self.f(x, y) + dot(self.f.grad_y(x, y), to - y) - curvature * norm2(to - y) / 2

    def _sympystr(self, printer: Any) -> str:
        return f"{self.f.name} " + self.words % tuple(map(printer._print, self.args[1:]))

    def _latex(self, printer: Any) -> str:
        words = rf"\text{{ {self.words}}}".replace("%s", r"}%s\text{").replace(r"\text{}", "")
        return printer._print(sympy.Symbol(self.f.name)) + words % tuple(map(printer._print, self.args[1:]))


class Smooth(FunctionClass):
    """``Smooth(f, L)``: ∇f is L-Lipschitz. ``Smooth(f, L_x, L_y)``: so are ∇ₓf and ∇ᵧf, in x and y together.

    The descent and ascent lemmas are stated with it. They follow if f is differentiable, so they exclude nothing.
    """

    counts = (1, 2)

    def __new__(cls, f: Objective, L: Any, L_y: Any = None) -> "Smooth":
        return super().__new__(cls, f, *([L] if L_y is None else [L, L_y]))

    @property
    def words(self) -> str:  # type: ignore[override]
        return "has a %s-Lipschitz gradient" + " in x and a %s-Lipschitz gradient in y" * (len(self.args) > 2)

    def relations(self) -> tuple[sympy.Basic, ...]:
        return tuple(below(0, constant) for constant in self.args[1:])

    def laws(self) -> dict[str, Law]:
        f, L_x, L_y = self.f, self.args[1], self.args[-1]
        if len(self.args) == 2:
            return {
                "Lipschitz": Law("xx", lambda u, v: below(norm2(f.grad(u) - f.grad(v)), L_x**2 * norm2(u - v))),
                "upper bound": Law("xx", lambda x, to: below(f(to), self._parabola(x, to, L_x))),
                "lower bound": Law("xx", lambda x, to: below(self._parabola(x, to, -L_x), f(to))),
            }

        def lipschitz(grad: Callable[..., sympy.Expr], L: sympy.Expr) -> Law:
            return Law("xyxy", lambda u, v, x, y: below(norm2(grad(u, v) - grad(x, y)), L**2 * norm2(u - x, v - y)))

        return {
            "Lipschitz in x": lipschitz(f.grad_x, L_x),
            "Lipschitz in y": lipschitz(f.grad_y, L_y),
            "upper bound in x": Law("xyx", lambda x, y, to: below(f(to, y), self._parabola_x(x, y, to, L_x))),
            "lower bound in y": Law("xyy", lambda x, y, to: below(self._parabola_y(x, y, to, L_y), f(x, to))),
        }

    def lipschitz_x(self, first: Point, second: Point) -> Fact:
        return self._fact("Lipschitz in x", *first, *second)

    def lipschitz_y(self, first: Point, second: Point) -> Fact:
        return self._fact("Lipschitz in y", *first, *second)

    def upper_x(self, at: Point, to: sympy.Expr) -> Fact:
        return self._fact("upper bound in x", *at, to)

    def lower_y(self, at: Point, to: sympy.Expr) -> Fact:
        return self._fact("lower bound in y", *at, to)


class Convex(FunctionClass):
    """``Convex(f, mu=0)``: f is μ-strongly convex."""

    words = "is convex, with modulus %s"
    counts = (1,)

    def __new__(cls, f: Objective, mu: Any = 0) -> "Convex":
        return super().__new__(cls, f, mu)

    def laws(self) -> dict[str, Law]:
        return {"convex": Law("xx", lambda x, to: below(self._parabola(x, to, self.args[1]), self.f(to)))}


class ConvexConcave(FunctionClass):
    """``ConvexConcave(f, mu_x=0, mu_y=0)``: f is μ_x-strongly convex in x and μ_y-strongly concave in y."""

    words = "is convex-concave, with moduli %s and %s"

    def __new__(cls, f: Objective, mu_x: Any = 0, mu_y: Any = 0) -> "ConvexConcave":
        return super().__new__(cls, f, mu_x, mu_y)

    def laws(self) -> dict[str, Law]:
        f, (mu_x, mu_y) = self.f, self.args[1:]
        return {
            "convex in x": Law("xyx", lambda x, y, to: below(self._parabola_x(x, y, to, mu_x), f(to, y))),
            "concave in y": Law("xyy", lambda x, y, to: below(f(x, to), self._parabola_y(x, y, to, mu_y))),
        }

    def convex(self, at: Point, to: sympy.Expr) -> Fact:
        return self._fact("convex in x", *at, to)

    def concave(self, at: Point, to: sympy.Expr) -> Fact:
        return self._fact("concave in y", *at, to)


class Stationary(FunctionClass):
    """``Stationary(f, p, q)`` or ``Stationary(f, s)``: the gradients vanish there. ``Stationary(F, s)``: F(s) = 0."""

    applies_to: tuple[type, ...] = (Objective, Operator)
    counts: tuple[int, ...] = (1, 2)

    @property
    def words(self) -> str:  # type: ignore[override]
        return "is stationary at " + ("(%s, %s)" if len(self.args) > 2 else "%s")

    def validate(self) -> None:
        require(self.args[1], "x")
        if len(self.args) > 2:
            require(self.args[2], "y")
        if self.has(Application):
            raise InputError(f"the point in '{self}' must not depend on the objective")

    def relations(self) -> tuple[sympy.Basic, ...]:
        f, point = self.f, self.args[1:]
        maps = [f] if isinstance(f, Operator) else [f.grad] if len(point) == 1 else [f.grad_x, f.grad_y]
        return tuple(sympy.Eq(field(*point), 0, evaluate=False) for field in maps)


class StarConvexConcave(Stationary):
    """``StarConvexConcave(f, p, q)``: (p, q) is stationary, and tangents bound f between p and any x, q and any y."""

    words = "is star-convex-star-concave about (%s, %s)"
    applies_to = (Objective,)
    counts = (2,)

    def laws(self) -> dict[str, Law]:
        p, q = self.args[1:]
        convex, concave = (law.relation for law in ConvexConcave(self.f).laws().values())
        return {
            "convex in x, to the centre": Law("xy", lambda x, y: convex(x, y, p)),
            "convex in x, from the centre": Law("xy", lambda x, y: convex(p, y, x)),
            "concave in y, to the centre": Law("xy", lambda x, y: concave(x, y, q)),
            "concave in y, from the centre": Law("xy", lambda x, y: concave(x, q, y)),
        }

    def convex(self, at: Point, to: sympy.Expr) -> Fact:
        way, end = self._segment(at[0], to, self.args[1])
        return self._fact(f"convex in x, {way} the centre", end, at[1])

    def concave(self, at: Point, to: sympy.Expr) -> Fact:
        way, end = self._segment(at[1], to, self.args[2])
        return self._fact(f"concave in y, {way} the centre", at[0], end)

    def _segment(self, start: sympy.Expr, end: sympy.Expr, centre: sympy.Expr) -> tuple[str, sympy.Expr]:
        if centre not in (start, end):
            raise InputError(f"'{self}' bounds f only on segments that end at that point")
        return ("to", start) if end == centre else ("from", end)
