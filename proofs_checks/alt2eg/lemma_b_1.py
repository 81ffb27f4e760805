"""Lemma B.1: under Assumption 1, F_alt is Lipschitz."""

from sympy import Eq, sqrt

from proofs_checks.alt2eg.vector_notation import (
    F_alt_x,
    F_alt_y,
    G,
    H,
    L_x,
    L_y,
    distance2,
    g,
    gamma,
    h,
    let_u_bar,
    let_x_bar,
    smooth,
    u,
    u_bar,
    v,
    x,
    x_bar,
    y,
)
from verify import Claim, Inequality, norm, norm2, vectors
from verify.games import eta

a, b = vectors("a b")
bars = [let_x_bar, let_u_bar]
change = [part.xreplace({x: u, y: v}) - part for part in (F_alt_x, F_alt_y)]
constant2 = L_x**2 + L_y**2 * (1 + 1 / gamma) * (1 + L_x**2 * eta**2 / gamma)

lipschitz_x = smooth.lipschitz_x((u, v), (x, y))
lipschitz_y = smooth.lipschitz_y((u_bar, v), (x_bar, y))
young_square = norm2(u - x + eta * (G - g))
certificate = [lipschitz_x, lipschitz_y, young_square, norm2(v - y)]

lemma = Claim(
    "alt2eg.lemma-B.1",
    "The alternating operator is Lipschitz",
    Inequality(norm(*change) <= sqrt(constant2) * norm(u - x, v - y), given=[smooth, *bars], by=certificate),
)

both = L_x**2 * distance2 + L_y**2 * norm2(u_bar - x_bar, v - y)
split = L_x**2 * distance2 + L_y**2 * norm2(u_bar - x_bar) + L_y**2 * norm2(v - y)
by_young = (1 + 1 / gamma) * norm2(u - x) + (1 + gamma) * eta**2 / gamma**2 * norm2(G - g)
by_smoothness = (1 + 1 / gamma) * norm2(u - x) + L_x**2 * eta**2 / gamma * (1 + 1 / gamma) * distance2
cross = L_x**2 * L_y**2 * eta**2 / gamma * (1 + 1 / gamma)
summed = L_x**2 * distance2 + L_y**2 * (1 + 1 / gamma) * norm2(u - x) + cross * distance2 + L_y**2 * norm2(v - y)
collected = (L_x**2 + L_y**2 + cross) * distance2 + L_y**2 / gamma * norm2(u - x)

lines = {
    "The two blocks of F_alt": Inequality(Eq(norm2(*change), norm2(G - g) + norm2(H - h), evaluate=False), given=bars),
    "Assumption 1 on each block": Inequality(norm2(G - g) + norm2(H - h) <= both, given=[smooth]),
    "The norm of a pair splits": Inequality(both <= split),
    "The difference of the inner points": Inequality(
        Eq(u_bar - x_bar, u - eta / gamma * G - x + eta / gamma * g, evaluate=False), given=bars
    ),
    "Young's inequality": Inequality(norm2(a + b) <= (1 + 1 / gamma) * norm2(a) + (1 + gamma) * norm2(b)),
    "Young's inequality on the inner points": Inequality(norm2(u_bar - x_bar) <= by_young, given=bars),
    "Assumption 1 on the gradient term": Inequality(by_young <= by_smoothness, given=[smooth]),
    "The bounds combined": Inequality(norm2(*change) <= summed, given=[smooth, *bars], by=certificate),
    "Terms collected": Inequality(Eq(summed, collected, evaluate=False)),
    "One constant for both blocks": Inequality(collected <= constant2 * distance2),
}
steps = [
    Claim(f"{lemma.id}.{number}", title, line, step_of=lemma.id)
    for number, (title, line) in enumerate(lines.items(), 1)
]
