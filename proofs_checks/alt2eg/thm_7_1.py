"""Theorem 7.1 and Appendix D.2: under Assumptions 1 and 2, Alt2-EG finds stationary points."""

from typing import Any

from sympy import Basic, Eq, Function, Limit, Matrix, Min, Rational, Sum, oo, sqrt, symbols, tanh

from proofs_checks.alt2eg import mistakes, printed, run_examples as on
from proofs_checks.alt2eg.lemma_b_1 import bars, certificate, change, constant2
from proofs_checks.alt2eg.thm_7_1_descent import V, certificate as descent
from proofs_checks.alt2eg.vector_notation import (
    F_alt_x,
    F_alt_y,
    L,
    assumption_1,
    g,
    gamma,
    h,
    midpoint,
    smooth,
    star,
    step,
    tau,
    u,
    v,
    x,
    y,
)
from verify import Claim, Converges, ForAll, Inequality, NotChecked, Run, Vanishes, norm, norm2
from verify.games import Gradients, alt2_eg, eta

assumptions = [*assumption_1, star, tau >= 1, gamma >= 1]
residual, t = norm2(F_alt_x, F_alt_y), eta**2 * L**2

fixed = Claim(
    "alt2eg.thm-7.1.fixed",
    "With fixed timescales, F_alt tends to 0",
    Vanishes(
        residual,
        step=step,
        given=[*assumptions, eta < sqrt(gamma) / (sqrt(2 + gamma) * L), *midpoint],
        potential=V,
        weight=eta**2 / tau**2 * (1 - t * (1 + 2 / gamma)),
        by=descent,
    ),
    uses=["alt2eg.lemma-D.2", "alt2eg.lemma-D.3"],
)

k = symbols("k", integer=True, nonnegative=True)
tau_k, gamma_k = Function("tau", positive=True), Function("gamma", positive=True)
increasing = [
    tau_k(k + 1) >= tau_k(k),
    Eq(Limit(gamma_k(k), k, oo), oo),
    Eq(Sum(1 / tau_k(k) ** 2, (k, 0, oo)), oo),
]


def at_k(part: Any) -> Any:
    """A formula or a term of the certificate, with the timescales of step k."""
    if isinstance(part, list | tuple):
        return type(part)(map(at_k, part))
    return part.xreplace({tau: tau_k(k), gamma: gamma_k(k)}) if isinstance(part, Basic) else part


theorem = Claim(
    "alt2eg.thm-7.1",
    "With increasing timescales that have Σ 1/τ_k² = ∞, the limit inferior of ‖F_alt‖ is 0",
    Vanishes(
        at_k(residual),
        sense="liminf",
        on=k,
        step={name: at_k(new) for name, new in step.items()},
        given=[*at_k([*assumptions, eta < 1 / L, *midpoint]), *increasing],
        potential=at_k(V),
        weight=eta**2 * (1 - t) / (2 * tau_k(k) ** 2),
        once=[gamma_k(k) >= 4 * t / (1 - t)],
        by=at_k(descent),
    ),
    uses=["alt2eg.lemma-D.2", "alt2eg.lemma-D.3"],
    note="This is the second clause; the first is alt2eg.thm-7.1.fixed. The timescales of Alt2-EG-ITS increase without "
    "bound by definition (Section 6.1), so 'any sequence' means any such sequence. Of that, the proof needs only that "
    "τ_k never falls and that γ_k tends to ∞. It bounds both blocks of F_alt at once, as the printed one does not.",
    printed=printed.thm_7_1,
)

# x·tanh x is star-convex about 0, and not convex.
star_shaped = on.x * tanh(on.x) + on.x * on.y - on.y * tanh(on.y)
runs = Claim(
    "alt2eg.sec-7.runs",
    "On two games, with two increasing schedules that have Σ 1/τ_k² = ∞, Alt2-EG-ITS converges",
    Converges(
        [
            Run("alt2-eg", f, over=(on.x, on.y), eta=Rational(3, 10), tau=schedule, start=(3, -2), steps=steps)
            for f, steps in ((on.x * on.y, 3000), (star_shaped, 1000))
            for schedule in (sqrt(on.k), on.increasing(1))
        ],
        given=[eta < 1 / L],
    ),
    note="The theorem says only that liminf ‖F_alt‖ = 0.",
    enough="observed",
)

# The step on f = xy, as a matrix in s = 1/√τ.
s = symbols("s", positive=True)
A_k = Matrix(alt2_eg.rule(Gradients(lambda _, y: y, lambda x, _: x), eta, 1 / s**2, on.x, on.y)).jacobian([on.x, on.y])
period = A_k.subs(s, 0) ** 16 * A_k.subs(s, 1)
needed = Claim(
    "alt2eg.thm-7.1.increase-needed",
    "Beyond the paper: on f = xy with 3/5 ≤ η ≤ 4/5, one step at τ = 1 and 16 at τ = ∞ have a trace below −2",
    ForAll([eta], given=[5 * eta >= 3, 5 * eta <= 4], then=period.trace().expand() < -2),
    note="So an eigenvalue lies outside the unit circle, and by continuity it does for a large finite τ too. Such a "
    "periodic schedule has Σ 1/τ_k² = ∞ and diverges. It is not one of Alt2-EG-ITS, so the theorem is not at fault.",
)

# The squared norms of the two blocks of F_alt, if each alternates between two values.
a_1, a_2, b_1, b_2 = symbols("a_1 a_2 b_1 b_2", nonnegative=True)
each_block = Claim(
    "alt2eg.thm-7.1.liminf",
    "If two sequences of period 2 each have liminf 0, so has their sum",
    ForAll([a_1, a_2, b_1, b_2], given=[Min(a_1, a_2) <= 0, Min(b_1, b_2) <= 0], then=Min(a_1 + b_1, a_2 + b_2) <= 0),
    step_of=theorem.id,
    note="The proof ends with a limit inferior of 0 for each block of F_alt. The witness is against the inference from "
    "there to F_alt itself, and not against the theorem.",
    mistake=mistakes.liminf_of_blocks,
)

floor, c_x, c_y = symbols("c c_x c_y", positive=True)
summand = eta**2 / tau**2 * c_x * norm2(g) + eta**2 / tau * c_y * norm2(h)
together = Claim(
    "alt2eg.thm-7.1.together",
    "Once both brackets exceed c, the summand of (41) is at least cη²‖F_alt‖²/τ²",
    Inequality(summand >= floor * eta**2 / tau**2 * norm2(g, h), given=[tau >= 1, c_x >= floor, c_y >= floor]),
    repairs=each_block.id,
    note="The series (41) is bounded and Σ 1/τ_k² = ∞, so this gives liminf ‖F_alt‖ = 0 for both blocks at once.",
)

# Appendix D.2, with (u, v) for the accumulation point and (x, y) for an iterate.
at_limit = [part.xreplace({x: u, y: v}) for part in (F_alt_x, F_alt_y)]
accumulation = Claim(
    "alt2eg.sec-D.2",
    "‖F_alt‖ at one point is at most its value at another, plus a multiple of their distance",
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

conclusion = NotChecked(
    "alt2eg.sec-D.2.conclusion",
    "Every accumulation point of Alt2-EG-FTS is stationary",
    "The inequality is checked, and the passage to the limit along a subsequence is not.",
)

global_statements = NotChecked(
    "alt2eg.sec-7",
    "The two global statements that follow Theorem 7.1",
    "They join Theorems 5.5, 6.1 and 7.1 in words, and range over all objectives and starts.",
)
