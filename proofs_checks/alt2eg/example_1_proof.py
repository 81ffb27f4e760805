"""The scalar steps in the proof of Example 1, f(x, y) = −x² + 2xy.

Assumptions: η > 0 and τ ≥ 1, so 0 < ε ≤ 1. The text says "all ε > 0", but past ε = 4 the eigenvalues are real, and
further on the first root has no real value.

Source: Kim and Kim, Double-Step Alternating Extragradient with Increasing Timescale Separation, Appendix E.1.
"""

from sympy import Abs, And, Eq, Equivalent, Expr, I, Matrix, Rational, sign, sqrt, symbols

from verify import Claim, Equal, ForAll, eps
from verify.games import eta

EXAMPLE = "alt2eg.example-1"
SECTION = "alt2eg.sec-E.1"

x, y = symbols("x y", real=True)
delta = symbols("delta", positive=True)


def f(x: Expr, y: Expr) -> Expr:
    return -(x**2) + 2 * x * y


maximum = -(x**2) + 2 * Abs(x * delta)

local_minimax = Claim(
    f"{SECTION}.local-minimax",
    "The maximum over |y| ≤ δ is −x² + 2|xδ|, which is at least f(0, 0) = f(0, y) = 0",
    ForAll(
        [x, y, delta],
        given=[Abs(x) <= delta, Abs(y) <= delta],
        then=And(f(x, y) <= maximum, Eq(f(x, delta * sign(x)), maximum), f(0, y) <= maximum),
    ),
    step_of=EXAMPLE,
)

H_tau = Matrix([[eps, 0], [0, 1]]) * Matrix([f(x, y).diff(x), -f(x, y).diff(y)]).jacobian([x, y])
square = 4 * eps - eps**2
upper, lower = -eps + I * sqrt(square), -eps - I * sqrt(square)

jacobian = Claim(
    f"{SECTION}.jacobian",
    "The entries of H_τ",
    Equal(tuple(H_tau), (-2 * eps, 2 * eps, -2, 0)),
    step_of=EXAMPLE,
)
eigenvalues = Claim(
    f"{SECTION}.eigenvalues",
    "The eigenvalues are −ε ± i√(4ε − ε²): their sum and product are the trace and the determinant",
    Equal((upper + lower, upper * lower), (H_tau.trace(), H_tau.det())),
    step_of=EXAMPLE,
)

chain = [
    (eta * eps + Rational(1, 2)) ** 2 + eta**2 * square + Rational(3, 4) > sqrt(1 + 3 * eta**2 * square),
    1 + eta * eps + 4 * eta**2 * eps > sqrt(1 + 3 * eta**2 * square),
    1 + eta**2 * eps**2 + 16 * eta**4 * eps**2 + 2 * eta * eps + 8 * eta**2 * eps + 8 * eta**3 * eps**2
    > 1 + 12 * eta**2 * eps - 3 * eta**2 * eps**2,
    4 * eta**2 * eps**2 + 16 * eta**4 * eps**2 + 2 * eta * eps - 4 * eta**2 * eps + 8 * eta**3 * eps**2 > 0,
    4 * eta**2 * eps + 16 * eta**4 * eps + 2 * eta - 4 * eta**2 + 8 * eta**3 * eps > 0,
    eps * (4 * eta**2 + 16 * eta**4 + 8 * eta**3) > 4 * eta**2 - 2 * eta,
]


def equivalence(link: int, title: str) -> Claim:
    statement = ForAll([eta, eps], given=[eps <= 1], then=Equivalent(chain[link - 1], chain[link]))
    return Claim(f"{SECTION}.equivalence.{link}", title, statement, step_of=EXAMPLE)


link_1 = equivalence(1, "The left side is multiplied out")
link_2 = equivalence(2, "Both sides are squared")
link_3 = equivalence(3, "The terms are collected")
link_4 = equivalence(4, "ε is divided out")
link_5 = equivalence(5, "The terms in ε are set apart")

conclusion = And(4 * eta**2 - 2 * eta <= 0, chain[-1])

as_printed = Claim(
    f"{SECTION}.step-size",
    "The last inequality holds for every ε > 0 when η < 1/(2√2)",
    ForAll([eta, eps], given=[eta < 1 / (2 * sqrt(2))], then=conclusion),
    step_of=EXAMPLE,
)
corrected = Claim(
    f"{SECTION}.step-size.corrected",
    "With the corrected L = 2√3 the eigenvalues still lie outside 𝒫_η for every τ ≥ 1",
    ForAll([eta, eps], given=[eta < 1 / (2 * sqrt(3)), eps <= 1], then=And(conclusion, chain[0])),
    step_of=EXAMPLE,
)
