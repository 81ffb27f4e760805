import contextlib
import random

import pytest
import sympy
from sympy import Derivative, Eq, Integral, Limit, Piecewise, Product, Rational, Sum, cos, exp, log, oo, sin, sqrt

from verify import InputError, Notation, O, Objective, Operator, dot, o, sequences, vectors
from verify.kernel.terms import Term, call, number, variable
from verify.language import printing
from verify.language.branches import with_branches
from verify.language.from_sympy import to_term
from verify.language.grammar import Parser
from verify.language.names import Map
from verify.language.notation import declared, declared_sides
from verify.language.orders import order_relation
from verify.language.to_sympy import to_sympy
from verify.language.tokens import Unreadable

x, y, eta, Lx, bar, star = sympy.symbols("x y eta L_x xbar x^*", real=True)
a = sympy.Symbol("a", positive=True)
k, m, n = sympy.symbols("k m n", integer=True)
g = sympy.Function("g", real=True)
X, U, V, W = (sympy.MatrixSymbol(*spec) for spec in [("X", m, m), ("U", m, n), ("V", n, m), ("W", n, n)])
DECLARED = x, y, eta, Lx, bar, star, a, k, g, X, U, V, W, vectors("u v"), vectors("q", "y"), Objective("f")
read = Notation(*DECLARED, Map("F", "x"), Map("z", "x", indexed=True))
t, j = sympy.Symbol("t", real=True), sympy.Symbol("j", integer=True)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("2xy - x(y + 1) + 0.1", 2 * x * y - x * (y + 1) + Rational(1, 10)),
        (r"\frac{2xy}{a} \le y^2 + \frac12", 2 * x * y / a <= y**2 + Rational(1, 2)),
        (r"\eta η eta L_xL_{x}y", eta**3 * Lx**2 * y),
        (r"\bar{x} + \bar x + x̄ - x^\star x^{*}", 3 * bar - star**2),
        (
            r"\sin^2 x \cos(y) + \sqrt[4]{a} + \sqrt2x + xe^{-x}",
            sin(x) ** 2 * cos(y) + a ** Rational(1, 4) + sqrt(2) * x + x * exp(-x),
        ),
        (r"\sqrt[3]{-8} + \log_2 a", log(a) / log(2) - 2),
        (
            r"||x| - |y|| + 2|x||y| + \left|y\left|x\right| - 1\right|",
            abs(abs(x) - abs(y)) + 2 * abs(x) * abs(y) + abs(y * abs(x) - 1),
        ),
        (r"\max\{x, y\} + ⌊x⌋ + n!", sympy.Max(x, y) + sympy.floor(x) + sympy.factorial(n)),
        ("0 < x ≤ y => x > 0 or not y = 1", sympy.Implies(sympy.Lt(0, x) & (x <= y), (x > 0) | sympy.Ne(y, 1))),
        (r"\sum_{j=1}^n 2j^2 + 1", Sum(2 * j**2, (j, 1, n)) + 1),
        ("prod_(j=1)^10 (j x)", Product(j * x, (j, 1, 10))),
        (r"\int_0^\infty xt + 1 \, dt", Integral(x * t + 1, (t, 0, oo))),
        (r"\lim_{t \to 0^+} \frac{\sin t}{t}", Limit(sin(t) / t, t, 0, "+")),
        ("lim_{t -> 0} t", Limit(t, t, 0, "+-")),
        (r"\frac{d^2}{dx^2} g(x + y)", Derivative(g(x + y), (x, 2))),
        (r"\frac{\partial^2 g(x, y)}{\partial x \partial y}", Derivative(g(x, y), y, x)),
        (r"\frac{d}{dy}\Big|_{y=2x}(y^3)", sympy.Subs(Derivative(y**3, y), y, 2 * x)),
        ("g''(x) + d/dy(y^2)", Derivative(g(x), (x, 2)) + Derivative(y**2, y)),
        (r"\begin{cases} x & \text{if } x > 0 \\ 0 & \text{otherwise} \end{cases}", Piecewise((x, x > 0), (0, True))),
        ("1 + O(y^2/n, (n, oo))", 1 + O(y**2 / n, (n, oo))),
        (r"x + o(x) \text{ as } x \to 0", x + o(x)),
    ],
    ids=lambda value: str(value)[:20],
)
def test_scalars(text, value):
    term = read(text)
    for found in (term, read(printing.text(term)), read(printing.latex(term))):
        assert to_term(to_sympy(found, evaluate=True)) is to_term(value)  # SymPy tells any two O(·) apart


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("x/x", "x/x"),
        ("sqrt(x) sqrt(x) < exp(log(x))", "√x·√x < exp(log(x))"),
        ("det(W) det(X - U W^{-1} V)", "det(W)·det(X − U·W⁻¹·V)"),
        (r"\det\begin{pmatrix} X & U \\ V & W \end{pmatrix}", "det([[X, U], [V, W]])"),
        (r"\operatorname{tr}(U^\top U - aI) = tr(V^TV)", "tr(Uᵀ·U − a·I_{n}) = tr(Vᵀ·V)"),
        ("det([[x, 0], [1, -y]]) = det([[X, U], [0, I]])", "det([[x, 0], [1, −y]]) = det([[X, U], [0_{n, m}, I_{n}]])"),
        ("[[I, U], [V, 2I]] = 0", "[[I_{m}, U], [V, 2·I_{n}]] = 0_{m + n, m + n}"),
        (
            r"\langle \nabla_x f(u, q), v \rangle \le \|(u, q)\|^2 + ||v|| u^T v",
            "⟨∇ₓf(u, q), v⟩ ≤ ‖(u, q)‖² + ‖v‖·⟨u, v⟩",
        ),
        (r"z_{k+1} = z_k - \eta F(z[k])", "z(k + 1) = z(k) − η·F(z(k))"),
        ("1/n = O(y^2/n + 1/n^2) as n -> oo", "1/n = O(y²/n + 1/n²; n → ∞)"),
        ("sin(a) = a + o(a, a)", "sin(a) − a = o(a; a → 0^+)"),
    ],
)
def test_nothing_is_lost(text, shown):
    term = read(text)
    assert printing.text(term) == shown
    assert read(shown) is term


def test_branches_and_orders_agree_with_those_of_sympy_values():
    assert read("sqrt(x) = y") is to_term(Eq(sqrt(x), y))
    assert read("sqrt(x) < y") is to_term(sqrt(x) < y)
    whole = read("1/n = O(n) as n -> oo")
    assert whole is order_relation(read("1/n"), read("O(n, (n, oo))"), declared_sides)
    assert whole is order_relation(to_term(1 / n), to_term(O(n, (n, oo))), declared_sides)


@pytest.mark.parametrize(
    ("text", "column"),
    [
        ("a/2x", 4), (r"\sin x y", 8), (r"\sin x/2", 7), (r"\eta^10", 6), ("e^2x", 4), ("|2|x| - 1|", 5),
        (r"2\frac12", 2), (r"\sin^{-1} x", 1), ("x > 0 => y > 0 => a > 0", 16), ("x != y != a", 8), ("n!!", 3),
        (r"\sum_{k=1}^n k + k", 16), (r"\prod_{k=1}^n k x", 1), (r"\frac{d}{dx} (x) y", 18), ("2{x + y}", 2),
        (r"\lim_{j \to \infty} 1/j", 1), ("x = O(x)", 5), ("x + w", 5), (r"\mathbf{x}", 1), ("x_2", 1),
        ("det(I)", 6), ("I = I", 1), ("x < O(x, x)", 3), ("[[X, 1]]", 8),
        (r"t + \int_0^1 t dt", 1), (r"\gamma(x)", 1), ("x + u", 5), ("1/X", 3), (r"\eta 1e3", 6),
    ],
)  # fmt: skip
def test_what_is_ambiguous_or_unknown_is_refused_with_its_column(text, column):
    with pytest.raises(Unreadable, match=f"column {column}:"):
        read(text)


def test_declarations_decide():
    b, c, ab, bc, T, xk = sympy.symbols("b c ab bc T x_k", real=True)
    assert Notation(a, b)("ab") is to_term(a) * to_term(b)
    assert Notation(a, b, ab)("ab") is to_term(ab)
    for text, names in [
        ("abc", (a, c, ab, bc)),
        ("X^T", (X, T)),
        (r"\sum_{k=1}^2 x_k", [xk]),
        ("x", (x, sympy.Symbol("x"))),
    ]:
        with pytest.raises(InputError):
            Notation(*names)(text)


def test_each_link_of_a_chain_has_its_column():
    parser = Parser("0 < x <= y", declared([x, y]), declared_sides)
    assert parser.whole().args == (read("0 < x"), read("x <= y"))
    assert parser.relations == [(3, read("0 < x")), (7, read("x <= y"))]


def test_names_print_apart_and_stay_text():
    twins = (
        variable("x")
        + variable("x", "integer")
        + variable("x1")
        + variable("x_1")
        + call("exp", number(1))
        + variable("e")
    )
    assert printing.text(twins) == "x + x′ + x_1 + x_1′ + ⅇ + e"
    assert printing.latex(variable(r"}\input{a}$")) == r"\text{“\}\textbackslash{}input\{a\}\$”}"
    bound = variable("ι_1", "real", "bound")
    assert printing.text(Term("tends", bound, -bound, labels=("-",))) == "−ι_1 tends to -∞ as ι_1 → ∞"


def test_printed_text_has_the_same_value():
    draw = random.Random(0)
    leaves = [*map(to_term, (x, eta, star, Lx)), number(2), number(-3), number(1) / 7, read("-12/5"), read("e")]
    steps = [
        lambda p, q: p + q, lambda p, q: p - q, lambda p, q: p * q, lambda p, q: p / q, lambda p, _: -p,
        lambda p, _: p ** draw.choice([2, -1, -12]), lambda p, q: call("abs", p) ** call("sin", q),
        lambda p, _: call("abs", p) ** read("1/2"), lambda p, q: Term("cases", p < q, p, q),
    ]  # fmt: skip

    def term(depth):
        return draw.choice(steps)(term(depth - 1), term(draw.randrange(depth))) if depth else draw.choice(leaves)

    def value(term):
        point = {x: Rational(3, 7), eta: Rational(-5, 2), star: Rational(11, 3), Lx: Rational(-1, 9)}
        with contextlib.suppress(TypeError, ZeroDivisionError):
            return complex(to_sympy(term, evaluate=True).xreplace(point))

    for typed in (with_branches(term(3)) for _ in range(100)):
        for shown in (printing.text(typed), printing.latex(typed)):
            assert value(read(shown)) == pytest.approx(value(typed), nan_ok=True), shown


def test_any_text_is_read_or_refused():
    draw = random.Random(0)
    words = r"""x y k u X I e d 0 2 1.5 + - * / ^ _ ( ) ( ) { } [ ] | \| , ; = < ! ' ² ᵀ -> oo as and not if otherwise
        g( f( F( z_ O( cases( \frac \sqrt \sin \log det \nabla \sum_{k=1}^n \int_0^1 dx \lim_{x\to0} d/dx \left \right
        \begin{pmatrix} \end{pmatrix} \begin{cases} \end{cases} & \\ \bar ⟨ ⟩ ⌊ ⌋ “ ” \ ^+"""
    answers = 0
    for _ in range(5000):
        with contextlib.suppress(InputError):
            answers += bool(
                printing.math(read(draw.choice(["", " "]).join(draw.choices(words.split(), k=draw.randint(1, 6)))))
            )
    assert answers > 100


@pytest.mark.parametrize(
    "piece", ["(", "|", "not ", r"\sin ", "x^", r"\frac{1}{", "u^T", "x", "x_{", "1e999/", r"\bar", "-("]
)
def test_long_text_is_refused(piece):
    with pytest.raises(InputError):
        read(piece * 3000)


def test_operators_sequences_and_pairs():
    F, f, z, k = Operator("F"), Objective("f"), sequences("z"), sympy.Symbol("k", integer=True)
    (p, q), (v, w) = vectors("p q"), vectors("v w", "y")
    notation = Notation(F, f, z, k, p, q, v, w)
    assert notation(r"F(z_k) \cdot \nabla f(p)") is to_term(dot(F(z[k]), f.grad(p)))
    assert notation(r"\|(p, v) - (q, w)\|") is notation(r"\|(p - q, v - w)\|")
    assert notation(r"\nabla_{\mathbf{y}} f(p, v)") is to_term(f.grad_y(p, v))
    for text in ("(p, v) - q", "F(v)", "f(p, q)", "z_p"):
        with pytest.raises(InputError):
            notation(text)
