"""Terms and SymPy expressions as the text and LaTeX that results carry."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any, ClassVar

import sympy
from sympy import UnevaluatedExpr
from sympy.printing.latex import LatexPrinter
from sympy.printing.precedence import PRECEDENCE, precedence
from sympy.printing.pretty.pretty_symbology import pretty_symbol
from sympy.printing.printer import Printer
from sympy.printing.str import StrPrinter

from verify.evidence import Math
from verify.kernel.terms import Term
from verify.language import printing

_REMEMBERED = 20_000
_ordered_terms = lru_cache(_REMEMBERED)(lambda total, order: total.as_ordered_terms(order))


class _SympyPrinter(Printer):
    """What the text and the LaTeX share. The lines of a proof repeat their parts, so each part is printed once."""

    printed: ClassVar[dict[tuple[sympy.Basic, bool], str]]
    minus: ClassVar[str]
    times: ClassVar[str]
    brackets: ClassVar[str]

    def __init__(self) -> None:
        super().__init__()
        self._names: dict[sympy.Dummy, sympy.Symbol] = {}

    def _print(self, expression: Any, **options: Any) -> str:
        if options or not isinstance(expression, sympy.Expr) or expression.is_Dummy:
            return str(super()._print(expression, **options))
        key = expression, self._print_level > 0  # a float on its own keeps its trailing zeros
        if key in self.printed:
            return self.printed[key]
        text = str(super()._print(expression))
        if len(self.printed) >= _REMEMBERED:
            self.printed.clear()
        if not self._names:  # a dummy's name depends on the rest of its line
            self.printed[key] = text
        return text

    def _as_ordered_terms(self, total: sympy.Expr, order: str | None = None) -> list[sympy.Expr]:
        return list(_ordered_terms(total, order))

    def _print_Dummy(self, dummy: sympy.Dummy) -> str:
        """SymPy numbers an unnamed dummy by all that the process did before. Here they are ξ₁, ξ₂, … in one line."""
        if not dummy.name.startswith("Dummy_"):
            return self._print(sympy.Symbol(dummy.name))
        return self._print(self._names.setdefault(dummy, sympy.Symbol(f"xi_{len(self._names) + 1}")))

    # SymPy finds the sign of a matrix product by negating it, which is slow, and simplifies what is then shown.
    def _print_MatMul(self, product: sympy.MatMul) -> str:
        first, *rest = product.args
        if not _is_negative(first):
            return self.times.join(map(self._factor, product.args))
        return self.minus + self.times.join(map(self._factor, rest if first == -1 and rest else [-first, *rest]))

    def _factor(self, factor: sympy.Expr) -> str:
        text = self._print(factor)
        loose = text.startswith("-") or (not factor.is_Mul and precedence(factor) < PRECEDENCE["Mul"])
        return self.brackets % text if loose else text

    def _print_MatAdd(self, total: sympy.MatAdd) -> str:
        first, *rest = (
            self.brackets % self._print(term) if isinstance(term, sympy.Add) else self._print(term)
            for term in self._as_ordered_terms(total)
        )
        return first + "".join(f" - {term[1:].lstrip()}" if term.startswith("-") else f" + {term}" for term in rest)


def _is_negative(factor: sympy.Expr) -> bool:
    return not factor.is_Matrix and bool(factor.as_coeff_Mul()[0].is_negative)


class _Text(_SympyPrinter, StrPrinter):
    printed: ClassVar = {}
    minus, times, brackets = "-", "*", "(%s)"


class _Latex(_SympyPrinter, LatexPrinter):
    printed: ClassVar = {}
    minus, times, brackets = "- ", " ", r"\left(%s\right)"

    def _print_Identity(self, _: sympy.Identity) -> str:
        return "I"

    def _print_ComplexRootOf(self, root: sympy.CRootOf) -> str:
        near = self._print(root.evalf(6))
        return rf"\left(\text{{the root of }} {self._print(root.expr)} \text{{ near }} {near}\right)"

    def _print_Mul(self, product: sympy.Expr) -> str:
        """SymPy would call ``simplify`` on the exponent of k⁻ᶜ, to learn that it is no constant."""
        if product.is_Mul and any(map(_has_negative_symbolic_exponent, product.args)):
            factors = [UnevaluatedExpr(f) if _has_negative_symbolic_exponent(f) else f for f in product.args]
            product = sympy.Mul(*factors, evaluate=False)
        return str(super()._print_Mul(product))


def _has_negative_symbolic_exponent(factor: sympy.Expr) -> bool:
    return isinstance(factor, sympy.Pow | sympy.exp) and bool(factor.exp.free_symbols and factor.exp.is_negative)


def plain(symbol: sympy.Symbol) -> str:
    """A symbol's name for a label, with Greek letters as letters."""
    return str(pretty_symbol(symbol.name))


def power_of_eps(power: sympy.Rational) -> str:
    """For a label."""
    return {0: "1", 1: "ε", sympy.S.Half: "√ε"}.get(power, f"ε^{power}" if power.q == 1 else f"ε^({power})")


def math(*parts: Term | sympy.Basic | Math, between: str = "") -> Math:
    """Typeset expressions in a row, with ``between`` (such as "," or "=") between them."""
    as_text, as_latex = _Text().doprint, _Latex().doprint
    values = (printing.math(part) if isinstance(part, Term) else part for part in parts)
    pieces = [value if isinstance(value, Math) else Math(as_text(value), as_latex(value)) for value in values]
    text, latex = {"": (" ", " "), ",": (", ", r",\quad ")}.get(between, (f" {between} ",) * 2)
    return Math(text.join(piece.text for piece in pieces), latex.join(piece.latex for piece in pieces))


def equations(values: Mapping[Any, sympy.Basic]) -> Math:
    return math(*(math(left, right, between="=") for left, right in values.items()), between=",")


def system(flow: Mapping[sympy.Symbol, sympy.Expr]) -> Math:
    return equations({Math(f"d{x}/dt", rf"\dot{{{sympy.latex(x)}}}"): velocity for x, velocity in flow.items()})


def block_matrix(rows: "tuple[tuple[sympy.Basic, ...], ...]") -> Math:
    """Typeset nested blocks as they were written; ``BlockMatrix`` would refuse a literal 0 or a misfit."""
    cells = [[math(block) for block in row] for row in rows]
    text = printing.grid(([cell.text for cell in row] for row in cells), latex=False)
    return Math(text, printing.grid(([cell.latex for cell in row] for row in cells), latex=True))
