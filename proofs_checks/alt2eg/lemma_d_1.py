"""Lemma D.1 and (40): the alternating operator satisfies a Minty inequality with room to spare."""

from sympy import Eq

from proofs_checks.alt2eg.vector_notation import (
    L_x,
    f,
    g,
    gamma,
    h,
    let_x_bar,
    smooth,
    star,
    x,
    x_bar,
    x_star,
    y,
    y_star,
)
from verify import Cited, Claim, Inequality, dot, norm2
from verify.games import eta

pairing = dot(g, x - x_star) - dot(h, y - y_star)
decrease = f(x, y) - f(x_bar, y)
margin = eta / gamma * (1 - L_x * eta / (2 * gamma))

lemma = Claim(
    "alt2eg.lemma-D.1",
    "F_alt points away from z* by a multiple of ‖∇ₓf‖²",
    Inequality(pairing >= margin * norm2(g), given=[smooth, star, let_x_bar]),
)

chain = Claim(
    "alt2eg.eq-40",
    "Both inequalities of Lemma D.1",
    Inequality((pairing >= decrease) & (decrease >= margin * norm2(g)), given=[smooth, star, let_x_bar]),
    step_of=lemma.id,
)

descent_lemma = Claim(
    "alt2eg.lemma-D.1.descent-lemma",
    "A function with a Lipschitz gradient lies below a parabola",
    Cited("Nesterov, Lectures on Convex Optimization, Lemma 1.2.3", "f(b) ≤ f(a) + ⟨∇f(a), b − a⟩ + L/2·‖b − a‖²"),
    step_of=lemma.id,
    note="The paper cites Theorem 2.1.5, which assumes convexity; Lemma 1.2.3 does not. "
    "The suite takes this bound as part of what a smooth function is.",
)

parabola = f(x, y) + dot(g, x_bar - x) + L_x / 2 * norm2(x_bar - x)
substituted = f(x, y) + dot(g, -eta / gamma * g) + L_x / 2 * norm2(eta / gamma * g)
lines = {
    "Star-convexity at (x, y)": Inequality(f(x_star, y) >= f(x, y) + dot(g, x_star - x), given=[star]),
    "x* minimises f(·, y*)": Inequality(f(x_bar, y_star) >= f(x_star, y_star), given=[star]),
    "Star-concavity at (x̄, y)": Inequality(f(x_bar, y_star) <= f(x_bar, y) + dot(h, y_star - y), given=[star]),
    "y* maximises f(x*, ·)": Inequality(f(x_star, y) <= f(x_star, y_star), given=[star]),
    "The sum of the four": Inequality(pairing >= decrease, given=[star]),
    "The descent lemma at x̄": Inequality(f(x_bar, y) <= parabola, given=[smooth]),
    "x̄ substituted": Inequality(Eq(parabola, substituted, evaluate=False), given=[let_x_bar]),
    "Terms collected": Inequality(Eq(substituted, f(x, y) - margin * norm2(g), evaluate=False)),
}
steps = [
    Claim(f"{chain.id}.{number}", title, line, step_of=chain.id)
    for number, (title, line) in enumerate(lines.items(), 1)
]
