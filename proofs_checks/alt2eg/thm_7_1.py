"""Theorem 7.1 and Appendix D.2: under Assumptions 1 and 2, Alt2-EG finds stationary points."""

from sympy import Eq, Rational, sqrt, symbols, tanh

from proofs_checks.alt2eg import run_examples as on
from proofs_checks.alt2eg.lemma_b_1 import bars, certificate, change, constant2
from proofs_checks.alt2eg.vector_notation import (
    F_alt_x,
    F_alt_y,
    L,
    assumption_1,
    g,
    gamma,
    h,
    smooth,
    star,
    step,
    tau,
    u,
    v,
    x,
    y,
)
from verify import Claim, Converges, Inequality, Run, Vanishes, norm, norm2
from verify.games import eta

assumptions = [*assumption_1, star, tau >= 1, gamma >= 1]

fixed = Claim(
    "alt2eg.thm-7.1.fixed",
    "With fixed timescales, F_alt tends to 0",
    Vanishes(norm2(F_alt_x, F_alt_y), step=step, given=[*assumptions, eta < sqrt(gamma) / (sqrt(2 + gamma) * L)]),
    uses=["alt2eg.lemma-D.2.repaired", "alt2eg.lemma-D.3"],
    note="A constant τ never decreases, so the repaired Lemma D.2 covers this clause.",
)

theorem = Claim(
    "alt2eg.thm-7.1",
    "For any sequence τ_k with Σ 1/τ_k² = ∞, liminf ‖F_alt‖ = 0",
    Vanishes(
        norm2(F_alt_x, F_alt_y),
        step=step,
        given=[Eq(tau, gamma**2), *assumptions, eta < 1 / L],
        varying=[gamma],
        sense="liminf",
    ),
    uses=["alt2eg.lemma-D.2", "alt2eg.lemma-D.3"],
    note="The second clause, for γ_k = √τ_k; the first is alt2eg.thm-7.1.fixed. Every periodic τ_k has Σ 1/τ_k² = ∞. "
    "The method's name says that τ_k increases and the proof needs it, but the theorem says 'any sequence'.",
)

# x·tanh x is star-convex about 0, and not convex.
star_shaped = on.x * tanh(on.x) + on.x * on.y - on.y * tanh(on.y)
repaired = Claim(
    "alt2eg.thm-7.1.repaired",
    "If τ_k and γ_k increase without bound and Σ 1/τ_k² = ∞, then liminf ‖F_alt‖ = 0",
    Converges(
        [
            Run("alt2-eg", f, over=(on.x, on.y), eta=Rational(3, 10), tau=schedule, start=(3, -2), steps=steps)
            for f, steps in ((on.x * on.y, 3000), (star_shaped, 1000))
            for schedule in (sqrt(on.k), on.increasing(1))
        ],
        given=[eta < 1 / L],
    ),
    uses=[
        "alt2eg.lemma-D.2.repaired",
        "alt2eg.lemma-D.3",
        "alt2eg.thm-7.1.x-sum.2.repaired",
        "alt2eg.thm-7.1.y-sum.1.repaired",
    ],
    repairs=theorem.id,
    note="The runs show that the iterates converge to the stationary point, which is more than the theorem needs.",
)

floor, c_x, c_y = symbols("c c_x c_y", positive=True)
summand = eta**2 / tau**2 * c_x * norm2(g) + eta**2 / tau * c_y * norm2(h)
together = Claim(
    "alt2eg.thm-7.1.together",
    "Once both brackets exceed c, the summand of (41) is at least cη²‖F_alt‖²/τ²",
    Inequality(summand >= floor * eta**2 / tau**2 * norm2(g, h), given=[tau >= 1, c_x >= floor, c_y >= floor]),
    step_of=repaired.id,
    note="The proof shows that each block of F_alt has liminf 0, which does not give the same for their sum. "
    "This bound, with Σ 1/τ_k² = ∞, does.",
)

# Appendix D.2, with (u, v) for the accumulation point and (x, y) for an iterate.
at_limit = [part.xreplace({x: u, y: v}) for part in (F_alt_x, F_alt_y)]
accumulation = Claim(
    "alt2eg.sec-D.2",
    "‖F_alt‖ at an accumulation point is bounded by two terms that tend to 0",
    Inequality(
        norm(*at_limit) <= sqrt(constant2) * norm(u - x, v - y) + norm(F_alt_x, F_alt_y),
        given=[norm(*change) <= sqrt(constant2) * norm(u - x, v - y)],
    ),
    uses=["alt2eg.lemma-B.1", fixed.id],
    note="The hypothesis is Lemma B.1.",
)

lines = {
    "The triangle inequality": Inequality(norm(*at_limit) <= norm(*change) + norm(F_alt_x, F_alt_y)),
    "Lemma B.1 on the first term": Inequality(
        norm(*change) + norm(F_alt_x, F_alt_y) <= sqrt(constant2) * norm(u - x, v - y) + norm(F_alt_x, F_alt_y),
        given=[smooth, *bars],
        by=certificate,
    ),
}
steps = [
    Claim(f"{accumulation.id}.{number}", title, line, step_of=accumulation.id)
    for number, (title, line) in enumerate(lines.items(), 1)
]
