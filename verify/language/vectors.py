"""Vectors of any dimension, inner products, norms, sequences, objectives and operators."""

from dataclasses import dataclass
from functools import lru_cache
from operator import neg
from typing import Any, Literal

import sympy
from sympy.core.symbol import Str

from verify.errors import InputError

Space = Literal["x", "y"]


class Add(sympy.Add):
    """A difference with a vector in it. ``Eq`` asks whether that is zero, and here learns at once that nobody knows.

    It equals SymPy's sum of the same terms. It bears that name, by which SymPy hashes, orders and prints it.
    """

    is_zero = is_finite = is_infinite = None
    func = sympy.Add
    __hash__ = sympy.Add.__hash__

    def __eq__(self, other: object) -> bool:
        return isinstance(other, sympy.Add) and self.args == other.args

    def as_numer_denom(self) -> tuple[sympy.Expr, sympy.Expr]:
        return self, sympy.S.One


class Opaque(sympy.Expr):
    """What SymPy can tell nothing about."""

    def __sub__(self, other: Any) -> sympy.Expr:
        found = sympy.Add(self, *map(neg, other.args)) if isinstance(other, sympy.Add) else super().__sub__(other)
        return Add._from_args(found.args) if type(found) is sympy.Add and self in found.args else found


class XVector(Opaque, sympy.Symbol):
    """A vector of the minimising player's space."""


class YVector(Opaque, sympy.Symbol):
    """A vector of the maximising player's space."""


def vectors(names: str, space: Space = "x") -> Any:
    """Vector symbols, named as in ``sympy.symbols``, in the space of x or of y."""
    if space not in ("x", "y"):
        raise InputError(f"a vector lies in the space 'x' or 'y', not {space!r}")
    return sympy.symbols(names, cls=XVector if space == "x" else YVector)


class Operation(Opaque):
    """A node that SymPy carries and prints, and never evaluates. The templates wrap its arguments.

    None is declared real, or SymPy would decide ‖a‖² ≥ 0 before the checker saw it.
    """

    is_commutative = is_finite = True
    # Products, powers and comparisons ask for these, and SymPy would try to deduce each from all the others.
    is_zero = is_extended_real = is_complex = is_imaginary = is_algebraic = is_rational = is_integer = is_even = None
    is_positive = is_extended_positive = is_extended_negative = is_extended_nonnegative = is_extended_nonpositive = None
    text: str
    latex: str

    def __new__(cls, *args: Any) -> "Operation":
        try:
            return super().__new__(cls, *(sympy.sympify(arg, strict=True) for arg in args))
        except sympy.SympifyError:
            raise InputError(f"expected vectors, not {args!r}") from None

    @property
    def operands(self) -> tuple[sympy.Expr, ...]:
        return self.args

    def _sympystr(self, printer: Any) -> str:
        return self.text % ", ".join(map(printer._print, self.operands))

    def _latex(self, printer: Any) -> str:
        return self.latex % ", ".join(map(printer._print, self.operands))


class Dot(Operation):
    text, latex = "⟨%s⟩", r"\left\langle %s \right\rangle"


class Norm(Operation):
    @property
    def text(self) -> str:  # type: ignore[override]
        return "‖%s‖" if len(self.args) == 1 else "‖(%s)‖"

    @property
    def latex(self) -> str:  # type: ignore[override]
        return r"\left\| %s \right\|" if len(self.args) == 1 else r"\left\| \left( %s \right) \right\|"


class Application(Operation):
    """An objective, or a gradient of it, or an operator, at a point. The arguments are its name, x and perhaps y."""

    part: str
    space: Space | None
    nabla = "", ""

    @property
    def takes(self) -> str:
        return "xy"[: len(self.operands)]

    @property
    def operands(self) -> tuple[sympy.Expr, ...]:
        return self.args[1:]

    def _sympystr(self, printer: Any) -> str:
        return f"{self.nabla[0]}{self.args[0]}({', '.join(map(printer._print, self.operands))})"

    def _latex(self, printer: Any) -> str:
        name = printer._print(sympy.Symbol(self.args[0].name))
        return rf"{self.nabla[1]}{name}\left({', '.join(map(printer._print, self.operands))}\right)"


class Value(Application):
    part, space = "value", None


class Gradient(Application):
    part, space, nabla = "grad", "x", ("∇", r"\nabla ")


class GradientX(Application):
    part, space, nabla = "grad_x", "x", ("∇ₓ", r"\nabla_x ")


class GradientY(Application):
    part, space, nabla = "grad_y", "y", ("∇ᵧ", r"\nabla_y ")


class Image(Application):
    part, space = "value", "x"


class Projected(Application):
    part, space = "projection", "x"


class Member(Operation):
    """A member of a sequence of vectors. The arguments are the sequence's name, its space, and the index."""

    def _sympystr(self, printer: Any) -> str:
        return f"{self.args[0]}[{printer._print(self.args[2])}]"

    def _latex(self, printer: Any) -> str:
        return f"{{{printer._print(sympy.Symbol(self.args[0].name))}}}_{{{printer._print(self.args[2])}}}"


@dataclass(frozen=True)
class VectorSequence:
    name: str
    space: Space = "x"
    __iter__ = None  # or Python would count through the members for ever

    def __getitem__(self, index: Any) -> sympy.Expr:
        if not isinstance(index, int) and not (isinstance(index, sympy.Expr) and index.is_integer):
            raise InputError(f"the index of {self.name} must be an integer, not {index!r}")
        return Member(Str(self.name), Str(self.space), index)


def sequences(names: str, space: Space = "x") -> Any:
    """Sequences of vectors, named as in ``vectors``. Each ``z[k]`` is a vector."""
    found = vectors(names, space)
    if isinstance(found, sympy.Symbol):
        return VectorSequence(found.name, space)
    return tuple(VectorSequence(symbol.name, space) for symbol in found)


class Objective(Str):
    """A differentiable function f(x) or f(x, y), about which nothing is known beyond a statement's hypotheses."""

    def __new__(cls, name: str = "f") -> "Objective":
        return super().__new__(cls, name)

    def __call__(self, x: Any, y: Any = None) -> sympy.Expr:
        return Value(Str(self.name), *([x] if y is None else [x, y]))

    def grad(self, x: Any) -> sympy.Expr:
        return Gradient(Str(self.name), x)

    def grad_x(self, x: Any, y: Any) -> sympy.Expr:
        return GradientX(Str(self.name), x, y)

    def grad_y(self, x: Any, y: Any) -> sympy.Expr:
        return GradientY(Str(self.name), x, y)


class Operator(Str):
    """A map from the space of x to itself, about which nothing is known beyond a statement's hypotheses."""

    def __new__(cls, name: str = "F") -> "Operator":
        return super().__new__(cls, name)

    def __call__(self, z: Any) -> sympy.Expr:
        return Image(Str(self.name), z)


class Projection(Str):
    """The projection onto some closed convex set in the space of x."""

    def __new__(cls, name: str = "P") -> "Projection":
        return super().__new__(cls, name)

    def __call__(self, z: Any) -> sympy.Expr:
        return Projected(Str(self.name), z)


def dot(a: Any, b: Any) -> sympy.Expr:
    return Dot(a, b)


def norm(*parts: Any) -> sympy.Expr:
    """The Euclidean norm of a vector, or of several stacked: ``norm(u - x, v - y)`` is ‖(u, v) − (x, y)‖."""
    return Norm(*parts)


def norm2(*parts: Any) -> sympy.Expr:
    return Norm(*parts) ** 2


def require(node: sympy.Basic, space: Space | None) -> None:
    """Refuse a node that is not a vector of this space or, for None, a scalar. 0 is both."""
    if node != 0 and space_of(node) != space:
        raise InputError(f"{node} must be " + (f"a vector in the space of {space}" if space else "a scalar"))


@lru_cache(maxsize=4096)
def space_of(node: sympy.Basic) -> Space | None:
    """The space of a vector, or None for a scalar or a condition. An expression that is none of them is refused."""
    if isinstance(node, XVector | YVector):
        return "x" if isinstance(node, XVector) else "y"
    if isinstance(node, Member):
        return node.args[1].name
    if isinstance(node, Application):
        for operand, space in zip(node.operands, ("x", "y"), strict=False):
            require(operand, space)  # type: ignore[arg-type]
        return node.space
    spaces = [space_of(arg) for arg in node.args if arg != 0]
    if isinstance(node, Dot | Norm) and None in spaces:
        raise InputError(f"{node} takes vectors, not scalars")
    if isinstance(node, Dot | sympy.Add | sympy.Eq | sympy.Ne) and len(set(spaces)) > 1:
        raise InputError(f"{node} mixes a vector with a scalar, or with a vector of the other space")
    found = [space for space in spaces if space]
    if not found or isinstance(node, Dot | Norm | sympy.Eq | sympy.Ne):
        return None
    if node.is_Add or (node.is_Mul and len(found) == 1):
        return found[0]
    raise InputError(f"{node} treats a vector as a number; use dot, norm or norm2")


@lru_cache(maxsize=4096)
def is_parameter(node: sympy.Basic) -> bool:
    """Whether no vector occurs in a node."""
    return not isinstance(node, XVector | YVector | Operation) and all(map(is_parameter, node.args))
