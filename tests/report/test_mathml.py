import pytest
import sympy

from verify.evidence import Math
from verify.report.mathml import typeset


def pieces(latex):
    return [piece.striptags() for piece in typeset(Math("text", latex)).html.split("<wbr>")]


def test_a_line_can_break_at_relations_and_sums_but_not_after_a_sign():
    assert pieces("- a + b = - c") == ["−a+", "b", "=−c"]


def test_a_root_too_long_for_a_line_keeps_its_scope_in_brackets():
    assert "".join(pieces(r"\sqrt{" + "a + " * 40 + "b} + c")) == "√(" + "a+" * 40 + "b)+c"


def test_a_matrix_is_never_broken_and_its_width_is_known():
    row = " & ".join(["a + b"] * 6)
    latex = rf"\det\begin{{bmatrix}}{row}\end{{bmatrix}}"
    assert len(pieces(latex)) == 1
    assert 18 < typeset(Math("text", latex)).width < 25
    assert len(pieces(latex * 2)) == 2


@pytest.mark.parametrize(
    "latex", [r"\frac{1", r"\input{x}", r"\eqref{a}", "\x00", "\ud800", r"\sqrt{" * 200 + "}" * 200]
)
def test_latex_that_fails_gives_way_to_its_text(latex):
    assert typeset(Math("a < b", latex)).html == '<code class="unconverted">a &lt; b</code>'


@pytest.mark.parametrize(
    "latex", ["{" * 9999 + "x" + "}" * 9999, r"\sqrt" * 2000 + " x", "(" * 17], ids=["groups", "commands", "brackets"]
)
def test_deep_nesting_is_not_converted(latex):
    assert typeset(Math("deep", latex)).html.striptags() == "deep"


def test_what_sympy_writes_is_converted():
    x, y, k = sympy.symbols("x y k")
    f, M = sympy.Function("f"), sympy.MatrixSymbol("M", 2, 2)
    expressions = [
        f(x**2, y).diff(x),
        sympy.Subs(f(x, y), (x, y), (1, 2)),
        sympy.Piecewise((x, x > 0), (0, True)),
        sympy.Sum(sympy.floor(x) ** k, (k, 1, sympy.oo)) + sympy.Integral(f(x), (x, 0, 1)),
        sympy.Limit(sympy.Max(x, abs(y)), x, 0),
        sympy.Implies(sympy.Ne(x, 0) & (y <= 1), sympy.Contains(x, sympy.Interval.open(0, 1))),
        sympy.det(M.T * M.I) + sympy.trace(M),
        sympy.eye(12),
        sympy.CRootOf(x**5 - x + 1, 0) + sympy.conjugate(x) + sympy.zoo * y,
    ]
    latex = [sympy.latex(expression) for expression in expressions]
    assert [text for text in latex if not typeset(Math("", text)).width] == []


def test_text_is_neither_markup_nor_latex():
    assert typeset(r"<b>$\alpha$").html == r"&lt;b&gt;$\alpha$"
    assert "&lt;b&gt;" in typeset(Math("", r"\operatorname{<b>}")).html
