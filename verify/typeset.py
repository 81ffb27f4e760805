"""SymPy expressions as the text and LaTeX that results carry."""

import sympy
from sympy.printing.latex import LatexPrinter
from sympy.printing.pretty.pretty_symbology import pretty_symbol
from sympy.printing.printer import Printer
from sympy.printing.str import StrPrinter

from verify.evidence import Math


class _NamedDummies(Printer):
    """SymPy numbers an unnamed dummy by all that the process did before. Here they are ξ₁, ξ₂, … within one line."""

    def __init__(self) -> None:
        super().__init__()
        self._names: dict[sympy.Dummy, sympy.Symbol] = {}

    def _print_Dummy(self, dummy: sympy.Dummy) -> str:
        name = f"xi_{len(self._names) + 1}" if dummy.name.startswith("Dummy_") else dummy.name
        return str(self._print(self._names.setdefault(dummy, sympy.Symbol(name))))


class _Text(_NamedDummies, StrPrinter):
    pass


class _Latex(_NamedDummies, LatexPrinter):
    def _print_Identity(self, _: sympy.Identity) -> str:
        return "I"

    def _print_MatAdd(self, total: sympy.MatAdd) -> str:
        return str(self._print_Add(total)).replace("+ -", "-")


def plain(symbol: sympy.Symbol) -> str:
    """A symbol's name for a label, with Greek letters as letters."""
    return str(pretty_symbol(symbol.name))


def power_of_eps(power: sympy.Rational) -> str:
    """For a label."""
    return {0: "1", 1: "ε", sympy.S.Half: "√ε"}.get(power, f"ε^{power}" if power.q == 1 else f"ε^({power})")


def math(*parts: sympy.Basic | Math, between: str = "") -> Math:
    """Typeset expressions in a row, with ``between`` (such as "," or "=") between them."""
    as_text, as_latex = _Text().doprint, _Latex().doprint
    pieces = [part if isinstance(part, Math) else Math(as_text(part), as_latex(part)) for part in parts]
    text, latex = {"": (" ", " "), ",": (", ", r",\quad ")}.get(between, (f" {between} ",) * 2)
    return Math(text.join(piece.text for piece in pieces), latex.join(piece.latex for piece in pieces))


def block_matrix(rows: "tuple[tuple[sympy.Basic, ...], ...]") -> Math:
    """Typeset nested blocks as they were written; ``BlockMatrix`` would refuse a literal 0 or a misfit."""
    cells = [[math(block) for block in row] for row in rows]
    text = ", ".join("[" + ", ".join(cell.text for cell in row) + "]" for row in cells)
    latex = r" \\ ".join(" & ".join(cell.latex for cell in row) for row in cells)
    return Math(f"[{text}]", rf"\begin{{bmatrix}}{latex}\end{{bmatrix}}")
