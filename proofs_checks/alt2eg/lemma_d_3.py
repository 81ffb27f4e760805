"""Lemma D.3: the series (42) increases; and the sums of its coefficients, which end the proof of Theorem 7.1.

Assumptions: τ ≥ 1, γ ≥ 1 and 0 < η < 1/L. The lemma's statement names no step size; it stands inside the proof of
Theorem 7.1, and its own proof works under γ > 2η²L²/(1 − η²L²).

Source: Kim and Kim, Double-Step Alternating Extragradient with Increasing Timescale Separation, Appendix D.1.
"""

from sympy import And, Eq, Ge, Sum, oo, sqrt, symbols

from verify import Claim, Equal, ForAll
from verify.games import eta

LEMMA = "alt2eg.lemma-D.3"
THEOREM = "alt2eg.thm-7.1"

L, tau, gamma, c = symbols("L tau gamma c", positive=True)
g, h = symbols("g h", nonnegative=True)  # the norms of the two gradients
i, i0 = symbols("i i0", integer=True, positive=True)

variables = [eta, L, tau, gamma]
standing = [tau >= 1, gamma >= 1, eta < 1 / L]
s = eta**2 * L**2
three, one = (3 + 1 / gamma) / (2 * gamma), (1 + 1 / gamma) / (2 * gamma)
c_x, c_y = 1 - s / tau * (1 + three), 1 - s * (1 + one)
large = gamma > 2 * s / (1 - s)

eq_42 = Claim(
    "alt2eg.eq-42",
    "Both coefficients in (42) are positive",
    ForAll(variables, given=[*standing, large], then=And(c_x > 0, c_y > 0)),
)
weighted = ForAll([g, h], then=Ge(g * h, 0, evaluate=False))

lemma = Claim(
    LEMMA,
    "No summand of (42) is negative where η < 1/L and γ > 2η²L²/(1 − η²L²), as the proof assumes",
    ForAll(
        [*variables, g, h],
        given=[*standing, large],
        then=eta**2 / tau**2 * c_x * g**2 + eta**2 / tau * c_y * h**2 >= 0,
        using=[eq_42, (weighted, {g: (eta * g / tau) ** 2, h: c_x}), (weighted, {g: (eta * h) ** 2 / tau, h: c_y})],
    ),
    uses=["alt2eg.eq-42"],
    note="The printed lemma assumes only τ_i ≥ 1 and γ_i ≥ 1, and is not checked in that form: it needs the bounds on "
    "η and γ from its proof (see lemma-D.3.bound-needed). Theorem 7.1 supplies them, at every index for Alt2-EG-FTS "
    "and from some index j on if γ_i tends to ∞. One summand is checked, for any values of the two norms.",
)
needed = Claim(
    f"{LEMMA}.bound-needed",
    "Beyond the paper: with τ_i = γ_i = 1 and η²L² > ½ both coefficients are negative, so the series never rises",
    ForAll(variables, given=[Eq(tau, 1), Eq(gamma, 1), 2 * s > 1], then=And(c_x < 0, c_y < 0)),
)

for_x = [large, gamma > 2 * s / (tau - s), (tau - s) / s > three, 1 / s > (1 + three) / tau, c_x > 0]
for_y = [gamma > s / (1 - s), (1 - s) / s > one, c_y > 0]


def implication(name: str, title: str, chain: list, link: int) -> Claim:
    statement = ForAll(variables, given=[*standing, chain[link - 1]], then=chain[link])
    return Claim(f"{LEMMA}.{name}.{link}", title, statement, step_of=LEMMA)


x_1 = implication("x", "The x coefficient: τ takes the place of 1", for_x, 1)
x_2 = implication("x", "The x coefficient: the bound on γ is turned over", for_x, 2)
x_3 = implication("x", "The x coefficient: both sides are divided by τ", for_x, 3)
x_4 = implication("x", "The x coefficient is positive", for_x, 4)
y_1 = implication("y", "The y coefficient: the bound on γ is turned over", for_y, 1)
y_2 = implication("y", "The y coefficient is positive", for_y, 2)

fixed = Claim(
    f"{LEMMA}.fixed",
    "For fixed γ, the step size of Theorem 7.1 gives the bound on γ",
    ForAll(
        [eta, L, gamma], given=[gamma >= 1, eta < sqrt(gamma) / (sqrt(2 + gamma) * L)], then=And(large, eta < 1 / L)
    ),
    step_of=LEMMA,
)

# The sums of the coefficients. Each display compares two infinite series.
x_limit = Claim(
    f"{THEOREM}.x-sum.1",
    "The x bracket tends to 1 as τ grows, whatever γ ≥ 1 does: it lies between 1 − 3/τ and 1",
    ForAll(variables, given=standing, then=And(1 - 3 / tau < c_x, c_x < 1)),
    step_of=THEOREM,
)
x_terms = Claim(
    f"{THEOREM}.x-sum.2",
    "For large γ, the terms of the first sum as printed are at least η²(1 − η²L²)/(2τ²)",
    ForAll(
        variables,
        given=[*standing, gamma >= 4 * s / (1 - s)],
        then=eta**2 / tau**2 * (1 - s * (1 + three)) >= eta**2 * (1 - s) / (2 * tau**2),
    ),
    step_of=THEOREM,
    note="The display drops the 1/τ of (42). It is true all the same, since both of its series are infinite.",
)
x_coefficients = Claim(
    f"{THEOREM}.x-sum.coefficients",
    "From τ = 6 on, the x coefficients of (42) are at least η²/(2τ²)",
    ForAll(variables, given=[*standing, tau >= 6], then=eta**2 / tau**2 * c_x >= eta**2 / (2 * tau**2)),
    step_of=THEOREM,
)
x_diverges = Claim(
    f"{THEOREM}.x-sum.3",
    "The sum of 1/τ_i² is infinite for the schedule of Theorem 6.1",
    Equal(Sum(eta**2 / (2 * (i ** (1 / (2 + 2 * c))) ** 2), (i, i0, oo)), oo),
    step_of=THEOREM,
    note="For any other schedule this is a hypothesis of the theorem.",
)
y_terms = Claim(
    f"{THEOREM}.y-sum.1",
    "For large γ, the terms of the second sum are at least η²(1 − η²L²)/(2τ)",
    ForAll(variables, given=[*standing, large], then=eta**2 / tau * c_y >= eta**2 * (1 - s) / (2 * tau)),
    step_of=THEOREM,
    note="The display compares with η²/(2τ), which may be larger term by term. It is true all the same, since both of "
    "its series are infinite.",
)
y_diverges = Claim(
    f"{THEOREM}.y-sum.2",
    "Each term of Σ 1/τ_i is at least that of Σ 1/τ_i²",
    ForAll([tau], given=[tau >= 1], then=1 / tau >= 1 / tau**2),
    step_of=THEOREM,
)
