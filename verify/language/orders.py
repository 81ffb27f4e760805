"""O(·) and o(·) that keep their argument whole. SymPy's ``Order`` drops what is small for generic parameters."""

from collections.abc import Callable, Iterator
from itertools import count
from typing import Any, ClassVar

import sympy

from verify.errors import InputError
from verify.kernel.terms import Term, call, product, subterms, total
from verify.language.branches import with_branches
from verify.language.building import binding
from verify.language.remainders import PendingOrder, as_bound

# From where a variable may come to a point: "+", "-" or "+-".
Sides = Callable[[Term, Term], str]


_SERIALS = count()


class Remainder(sympy.Expr):
    """Its arguments are the bound, the variable, and the point that the variable tends to."""

    is_commutative = True
    letter: ClassVar[str]
    _serial: int

    def __new__(cls, bound: Any, *where: Any) -> "Remainder":
        """``O(g)`` and ``O(g, x)`` are at 0, and ``O(g, (x, point))`` at any point."""
        try:
            bound, *rest = (sympy.sympify(part, strict=True) for part in (bound, *where))
        except sympy.SympifyError:
            raise InputError(f"{cls.letter}(…) takes SymPy expressions") from None
        if len(rest) == 1:
            rest = list(rest[0]) if isinstance(rest[0], sympy.Tuple) else [rest[0], sympy.S.Zero]
        elif not rest and len(bound.free_symbols) == 1:
            rest = [*bound.free_symbols, sympy.S.Zero]
        if len(rest) != 2 or not rest[0].is_Symbol or rest[1].has(rest[0]):
            raise InputError(f"{cls.letter}({bound}) needs one variable and its point, as in {cls.letter}(g, (n, oo))")
        remainder: Remainder = super().__new__(cls, bound, *rest)
        remainder._serial = next(_SERIALS)
        return remainder

    def _hashable_content(self) -> tuple[Any, ...]:
        """Each stands for a function of its own, so SymPy must not cancel O(g) − O(g)."""
        return *self.args, self._serial

    def doit(self, **_: Any) -> "Remainder":
        """A copy would be another function, and SymPy tidies a sum of matrices until it stops changing."""
        return self

    def _sympystr(self, printer: Any) -> str:
        bound, x, point = map(printer._print, self.args)
        return f"{self.letter}({bound}, ({x}, {point}))"

    def _latex(self, printer: Any) -> str:
        bound, x, point = map(printer._print, self.args)
        return rf"{self.letter}\left({bound}; {x} \to {point}\right)"


class O(Remainder):  # noqa: E742
    """A term whose modulus is at most a constant times the bound's, near the point."""

    letter = "O"


class o(Remainder):
    """A term whose modulus is at most any positive constant times the bound's, near enough to the point."""

    letter = "o"


def has_remainder(term: Term) -> bool:
    return any(map(as_bound, subterms(term)))


def _summands(term: Term) -> Iterator[Term | PendingOrder]:
    """The terms of a sum. A factor of a remainder joins its bound, since c·O(g) is O(c·g)."""
    if not has_remainder(term):
        yield term
    elif (bound := as_bound(term)) and not has_remainder(bound.g):
        yield bound
    elif term.op == "add":
        for part in term.args:
            yield from _summands(part)
    elif term.op == "mul" and len(inner := list(filter(has_remainder, term.args))) == 1:
        factors = [part for part in term.args if part is not inner[0]]
        for piece in _summands(inner[0]):
            scaled = product([*factors, piece.g if isinstance(piece, PendingOrder) else piece])
            yield piece._replace(g=scaled) if isinstance(piece, PendingOrder) else scaled
    else:
        raise InputError("O(…) and o(…) must be terms of one side of an equation")


def order_relation(lhs: Term, rhs: Term, sides: Sides) -> Term | None:
    """The ``order`` term that lhs = rhs means; None if neither side has an O(·) or o(·).

    A side comes from text, or from ``to_term``. ``sides`` is asked unless the text names a side.
    """
    if has_remainder(lhs):
        lhs, rhs = rhs, lhs
    if not has_remainder(rhs):
        return None
    if has_remainder(lhs):
        raise InputError("O(…) and o(…) may stand on one side of an equation only")
    pieces = list(_summands(rhs))
    bounds = [piece for piece in pieces if isinstance(piece, PendingOrder)]
    letter, g, x, point, side = bounds[0]
    if any(bound._replace(g=g) != bounds[0] for bound in bounds):
        raise InputError("the remainders in one equation must have the same letter, variable and point")
    if x.op != "variable":
        raise InputError(f"{letter}(…) needs a variable that tends to a point")
    if len(bounds) > 1:
        g = total(call("abs", bound.g) for bound in bounds)
    rest = [piece for piece in pieces if isinstance(piece, Term)]
    gap = lhs - total(rest) if rest else lhs
    scope = binding(x, "integer" if x.sort == "integer" else "real", gap, g)
    return with_branches(Term("order", *scope, point, labels=(letter, side or sides(x, point))))
