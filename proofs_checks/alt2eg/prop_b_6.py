"""Proposition B.6: the equilibria of Alt2-EG are the stationary points. Here (x, y) is z* and (u, v) is w*."""

from typing import Any

from sympy import And, Eq, Expr, Rational, S, sqrt

from proofs_checks.alt2eg.lemma_b_1 import bars, change, constant2, lipschitz_x, lipschitz_y, young_square
from proofs_checks.alt2eg.vector_notation import (
    F_alt_x,
    F_alt_y,
    G,
    H,
    L,
    L_x,
    L_y,
    assumption_1,
    distance2,
    f,
    g,
    gamma,
    h,
    midpoint,
    smooth,
    step,
    tau,
    u,
    v,
    x,
    x_bar,
    y,
)
from verify import Claim, Inequality, norm, norm2, vectors
from verify.games import eta

a, b = vectors("a"), vectors("b", "y")
small_step = [*assumption_1, eta < 1 / (sqrt(2) * L)]
equilibrium = [Eq(step[x], x), Eq(step[y], y)]
stationary = [Eq(g, 0), Eq(f.grad_y(x, y), 0)]
alt_stationary = [Eq(F_alt_x, 0), Eq(F_alt_y, 0)]


def lemma_b_1(weight: Expr) -> list[tuple[Expr, Any]]:
    """A multiple of Lemma B.1's certificate, with its constant raised to 2L²."""
    return [
        (weight * (1 + L_y**2 * eta**2 * (1 + gamma) / gamma**2), lipschitz_x),
        (weight, lipschitz_y),
        (weight * L_y**2 / gamma, young_square),
        (weight * L_y**2 / gamma, norm2(v - y)),
        (weight * (2 * L**2 - constant2), distance2),
    ]


# That certificate, scaled by the contraction's margin, and Assumption 1 to pass from F_alt to F.
weight = 3 / (1 - 2 * eta**2 * L**2)
proposition = Claim(
    "alt2eg.prop-B.6",
    "An equilibrium of Alt2-EG is a stationary point",
    Inequality(
        norm2(g, f.grad_y(x, y)) <= 0,
        given=[*small_step, tau >= 1, gamma >= 2, *midpoint, *equilibrium],
        by=[
            *lemma_b_1(weight),
            (weight * 2 * eta**2 * L**2 * (1 - 1 / tau**2), norm2(g)),
            (2, smooth.lipschitz_y((x_bar, y), (x, y))),
        ],
    ),
    uses=["alt2eg.prop-B.6.converse"],
    note="The other direction is alt2eg.prop-B.6.converse.",
)

converse = Claim(
    "alt2eg.prop-B.6.converse",
    "A stationary point is an equilibrium of Alt2-EG",
    Inequality(And(*equilibrium), given=stationary),
)

lipschitz = Claim(
    "alt2eg.eq-27",
    "For small η and γ ≥ 2, F_alt is √2·L-Lipschitz",
    Inequality(
        norm2(*change) <= 2 * (L_x**2 + L_y**2) * distance2, given=[*small_step, gamma >= 2, *bars], by=lemma_b_1(S.One)
    ),
    uses=["alt2eg.lemma-B.1"],
    step_of=proposition.id,
)

relaxed = (L_x**2 + L_y**2 * (1 + Rational(1, 2)) * (1 + Rational(1, 4))) * distance2
lines_of_27 = [
    Claim(
        "alt2eg.eq-27.1",
        "Lemma B.1's constant at γ ≥ 2",
        Inequality(constant2 * distance2 <= relaxed, given=[*small_step, gamma >= 2]),
        step_of=lipschitz.id,
    ),
    Claim(
        "alt2eg.eq-27.2",
        "15/8 is below 2",
        Inequality(relaxed <= 2 * (L_x**2 + L_y**2) * distance2),
        step_of=lipschitz.id,
    ),
]

scaled_change = eta * norm((g - G) / tau, H - h)
lines = {
    "zeros": ("F_alt vanishes where F does", Inequality(And(*alt_stationary), given=stationary)),
    "zeros-converse": ("F vanishes where F_alt does", Inequality(And(*stationary), given=alt_stationary)),
    "midpoint": (
        "At an equilibrium, F_alt vanishes at w*",
        Inequality(And(Eq(G, 0), Eq(H, 0)), given=[*midpoint, *equilibrium]),
    ),
    "distinct": (
        "w* differs from z* unless F_alt(z*) = 0",
        Inequality(
            distance2 > 0, given=[*midpoint, tau >= 1, norm2(g, h) > 0], by=[(eta**2 / tau**2, norm2(g, h) > 0)]
        ),
    ),
    "same-step": (
        "z* and w* step to the same point",
        Inequality(
            And(Eq(x - eta / tau * g, u - eta / tau * G), Eq(y + eta * h, v + eta * H)),
            given=[*midpoint, *equilibrium],
        ),
    ),
    "difference": (
        "‖z* − w*‖ is the scaled change of F_alt",
        Inequality(Eq(norm(x - u, y - v), scaled_change), given=[*midpoint, *equilibrium]),
    ),
    "scaling": ("‖Λ_τ‖ is at most 1", Inequality(norm(a / tau, b) <= norm(a, b), given=[tau >= 1])),
    "contraction": (
        "The scaled change is at most √2·ηL·‖z* − w*‖",
        Inequality(
            scaled_change <= sqrt(2) * eta * L * norm(x - u, y - v),
            given=[*small_step, tau >= 1, gamma >= 2, *bars],
            by=[*lemma_b_1(eta**2), (eta**2 * (1 - 1 / tau**2), norm2(G - g))],
        ),
    ),
    "absurd": (
        "That bound is below ‖z* − w*‖",
        Inequality(
            sqrt(2) * eta * L * norm(x - u, y - v) < norm(x - u, y - v), given=[*small_step, norm(x - u, y - v) > 0]
        ),
    ),
}
steps = [Claim(f"{proposition.id}.{name}", *line, step_of=proposition.id) for name, line in lines.items()]
