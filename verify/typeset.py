"""SymPy expressions as the text and LaTeX that results carry."""

import sympy

from verify.evidence import Math


def math(*parts: sympy.Basic | Math, between: str = "") -> Math:
    """Typeset expressions in a row, with ``between`` (such as "," or "=") between them."""
    pieces = [part if isinstance(part, Math) else Math(sympy.sstr(part), sympy.latex(part)) for part in parts]
    text, latex = {"": (" ", " "), ",": (", ", r",\quad ")}.get(between, (f" {between} ",) * 2)
    return Math(text.join(piece.text for piece in pieces), latex.join(piece.latex for piece in pieces))


def block_matrix(rows: "tuple[tuple[sympy.Basic, ...], ...]") -> Math:
    """Typeset nested blocks as they were written; ``BlockMatrix`` would refuse a literal 0 or a misfit."""
    cells = [[math(block) for block in row] for row in rows]
    text = ", ".join("[" + ", ".join(cell.text for cell in row) + "]" for row in cells)
    latex = r" \\ ".join(" & ".join(cell.latex for cell in row) for row in cells)
    return Math(f"[{text}]", rf"\begin{{bmatrix}}{latex}\end{{bmatrix}}")
