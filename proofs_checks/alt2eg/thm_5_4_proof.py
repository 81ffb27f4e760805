"""The scalar steps in the proof of Theorem 5.4: which eigenvalues lie in 𝒫_η.

Assumptions: 0 < η < 1/L, with σ ≤ L and |ν| ≤ L.

Source: Kim and Kim, Double-Step Alternating Extragradient with Increasing Timescale Separation, Appendix B.6.
"""

from sympy import Expr, I, Limit, Rational, sqrt, symbols

from verify import Claim, Equal, ForAll, eps
from verify.games import eta, mu, nu, sigma

THEOREM = "alt2eg.thm-5.4"

L = symbols("L", positive=True)
y = symbols("y", real=True)


def depth(x: Expr, y: Expr) -> Expr:
    """Positive inside 𝒫_η, and negative outside its closure."""
    return sqrt(1 + 3 * eta**2 * y**2) - (eta * x - Rational(1, 2)) ** 2 - eta**2 * y**2 - Rational(3, 4)


radicand = eta**2 * sigma**4 - 4 * sigma**2
real, imaginary = eta * sigma**2 / 2, sqrt(4 * sigma**2 - eta**2 * sigma**4) / 2

negative = Claim(
    f"{THEOREM}.type-i.1",
    "The radicand is negative",
    ForAll([eta, L, sigma], given=[eta < 1 / L, sigma <= L], then=radicand < 0),
    step_of=THEOREM,
)
complex_form = Claim(
    f"{THEOREM}.type-i.2",
    "The leading coefficient, in real and imaginary parts",
    Equal(real + sqrt(radicand) / 2, real + I * imaginary, given=[eta < 1 / L, sigma <= L]),
    step_of=THEOREM,
)
type_i = Claim(
    f"{THEOREM}.type-i.3",
    "A type (i) eigenvalue enters 𝒫_η, to a depth of η²σ²√ε/2, whatever its imaginary part",
    Equal(Limit(depth(real * sqrt(eps), y * sqrt(eps)) / sqrt(eps), eps, 0), eta**2 * sigma**2 / 2),
    step_of=THEOREM,
    note="This is for a fixed η. How large τ must be depends on η.",
)
type_ii = Claim(
    f"{THEOREM}.type-ii",
    "A type (ii) eigenvalue lies at a depth of ημε, so inside 𝒫_η if μ > 0 and outside if μ < 0",
    Equal(Limit(depth(mu * eps, y * eps) / eps, eps, 0), eta * mu),
    step_of=THEOREM,
)
outside = Claim(
    f"{THEOREM}.type-iii.1",
    "The interval [−L, 0) lies outside the closure of 𝒫_η",
    ForAll([eta, L, nu], given=[eta < 1 / L, nu >= -L, nu < 0], then=depth(nu, 0) < 0),
    step_of=THEOREM,
)
inside = Claim(
    f"{THEOREM}.type-iii.2",
    "The interval (0, L] lies inside 𝒫_η",
    ForAll([eta, L, nu], given=[eta < 1 / L, nu > 0, nu <= L], then=depth(nu, 0) > 0),
    step_of=THEOREM,
)
