"""Classes of operators, each around one inequality; a user's own law; and noise."""

from collections.abc import Sequence
from typing import Any

import sympy

from verify.errors import InputError
from verify.language.function_classes import FunctionClass, Law, Stationary, below
from verify.language.vectors import Operator, Projection, dot, is_parameter, norm2, require, space_of


class OperatorClass(FunctionClass):
    """A class with one constant, and one ``law`` about two vectors."""

    applies_to = (Operator,)
    counts = (1,)

    def law(self, u: sympy.Expr, v: sympy.Expr) -> sympy.Basic:
        raise NotImplementedError

    def laws(self) -> dict[str, Law]:
        return {type(self).__name__: Law("xx", self.law)}


class Monotone(OperatorClass):
    """``Monotone(F, mu=0)``: ⟨F(u) − F(v), u − v⟩ ≥ μ‖u − v‖²."""

    words = "is monotone, with modulus %s"

    def __new__(cls, F: Any, mu: Any = 0) -> "Monotone":
        return super().__new__(cls, F, mu)

    def law(self, u: sympy.Expr, v: sympy.Expr) -> sympy.Basic:
        return below(self.args[1] * norm2(u - v), dot(self.f(u) - self.f(v), u - v))


class Lipschitz(OperatorClass):
    """``Lipschitz(F, L)``: ‖F(u) − F(v)‖ ≤ L‖u − v‖."""

    words = "is %s-Lipschitz"

    def __new__(cls, F: Any, L: Any) -> "Lipschitz":
        return super().__new__(cls, F, L)

    def relations(self) -> tuple[sympy.Basic, ...]:
        return (below(0, self.args[1]),)

    def law(self, u: sympy.Expr, v: sympy.Expr) -> sympy.Basic:
        return below(norm2(self.f(u) - self.f(v)), self.args[1] ** 2 * norm2(u - v))


class Cocoercive(OperatorClass):
    """``Cocoercive(F, beta)``: ⟨F(u) − F(v), u − v⟩ ≥ β‖F(u) − F(v)‖²."""

    words = "is %s-cocoercive"

    def __new__(cls, F: Any, beta: Any) -> "Cocoercive":
        return super().__new__(cls, F, beta)

    def constants(self) -> list[sympy.Expr]:
        return [1 / beta for beta in super().constants()]

    def law(self, u: sympy.Expr, v: sympy.Expr) -> sympy.Basic:
        return below(self.args[1] * norm2(self.f(u) - self.f(v)), dot(self.f(u) - self.f(v), u - v))


class Comonotone(Cocoercive):
    """``Comonotone(F, rho)``: the same inequality, under its name for a ρ that may be negative."""

    words = "is %s-comonotone"

    def __new__(cls, F: Any, rho: Any) -> "Comonotone":
        return super().__new__(cls, F, rho)


class WeakMinty(FunctionClass):
    """``WeakMinty(F, s, rho)``: F(s) = 0, and ⟨F(u), u − s⟩ ≥ −(ρ/2)‖F(u)‖²."""

    words = "has the weak Minty solution %s, with constant %s"
    applies_to = (Operator,)

    def __new__(cls, F: Any, s: Any, rho: Any) -> "WeakMinty":
        return super().__new__(cls, F, s, rho)

    def validate(self) -> None:
        Stationary(self.f, self.args[1]).validate()
        Monotone(self.f, self.args[2]).validate()

    def constants(self) -> list[sympy.Expr]:
        return [1 / rho for rho in super().constants()]

    def relations(self) -> tuple[sympy.Basic, ...]:
        return Stationary(self.f, self.args[1]).relations()

    def laws(self) -> dict[str, Law]:
        F, (s, rho) = self.f, self.args[1:]
        return {"weak Minty": Law("x", lambda u: below(-rho * norm2(F(u)) / 2, dot(F(u), u - s)))}


class Projects(OperatorClass):
    """What a ``Projection`` is. A map with this law projects onto the closed convex hull of its values."""

    words = "projects onto a closed convex set"
    applies_to = (Projection,)
    counts = (0,)

    def law(self, u: sympy.Expr, v: sympy.Expr) -> sympy.Basic:
        return below(dot(u - self.f(u), self.f(v) - self.f(u)), 0)


class AllVectors(FunctionClass):
    """``AllVectors([u, v], inequality)``: it holds for all u and v. A user's class is a function that gives one."""

    def __new__(cls, names: Sequence[sympy.Symbol], inequality: sympy.Basic) -> "AllVectors":
        names = names if isinstance(names, list | tuple | sympy.Tuple) else [names]
        if not all(isinstance(name, sympy.Symbol) and space_of(name) for name in names) or len(set(names)) < len(names):
            raise InputError(f"AllVectors takes distinct vector symbols, not {names}")
        if not isinstance(inequality, sympy.Le | sympy.Ge):
            raise InputError(f"AllVectors takes an inequality with <= or >=, not {inequality}")
        return sympy.Basic.__new__(cls, sympy.Tuple(*names), inequality)

    def validate(self) -> None:
        space_of(self.args[1])

    def constants(self) -> list[sympy.Expr]:
        return list(sympy.ordered(filter(is_parameter, self.free_symbols)))

    def laws(self) -> dict[str, Law]:
        names, inequality = self.args

        def relation(*at: sympy.Expr) -> sympy.Basic:
            return below(
                *(side.xreplace(dict(zip(names, at, strict=True))) for side in (inequality.lts, inequality.gts))
            )

        return {"given": Law("".join(map(str, map(space_of, names))), relation)}

    def _sympystr(self, printer: Any) -> str:
        return f"{printer._print(self.args[1])} for all {', '.join(map(printer._print, self.args[0]))}"

    def _latex(self, printer: Any) -> str:
        return rf"{printer._print(self.args[1])}\text{{ for all }}{', '.join(map(printer._print, self.args[0]))}"


class Noise(FunctionClass):
    """``Noise(xi, variance, known)``: ξ has mean 0 given the ``known`` vectors, and E‖ξ‖² is at most the variance.

    Random vectors form an inner product space under E⟨a, b⟩, and each class's law survives taking expectations. So
    with this hypothesis every inner product, squared norm and value in a statement stands for its expectation.
    """

    def __new__(cls, xi: Any, variance: Any, known: Sequence[Any]) -> "Noise":
        if not isinstance(known, list | tuple | sympy.Tuple):
            raise InputError(f"Noise takes a list of the vectors that are known before it is drawn, not {known}")
        return sympy.Basic.__new__(cls, *sympy.Tuple(xi, variance), sympy.Tuple(*known))

    def validate(self) -> None:
        if not is_parameter(self.args[1]) or not (space := space_of(self.args[0])):
            raise InputError("Noise takes a vector, and a variance that depends on no vector")
        for vector in self.args[2]:
            require(vector, space)

    def constants(self) -> list[sympy.Expr]:
        return []

    def relations(self) -> tuple[sympy.Basic, ...]:
        xi, variance, known = self.args
        return below(norm2(xi), variance), *(sympy.Eq(dot(xi, vector), 0, evaluate=False) for vector in known)

    def _sympystr(self, printer: Any) -> str:
        xi, variance, known = map(printer._print, self.args)
        return f"{xi} has mean 0 given {known} and variance at most {variance}; all is in expectation"

    def _latex(self, printer: Any) -> str:
        xi, variance, known = map(printer._print, self.args)
        moments = rf"\mathbb{{E}}[{xi} \mid {known}] = 0,\ \mathbb{{E}}\|{xi}\|^2 \le {variance}"
        return moments + r"\text{; all is in expectation}"
