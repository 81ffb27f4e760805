"""Lemma D.2: the series (41) is bounded."""

from sympy import Eq, symbols

from proofs_checks.alt2eg.thm_7_1_descent import V, certificate, setting, summand
from proofs_checks.alt2eg.vector_notation import gamma, step, successor, tau, x_next, x_star, y_next, y_star
from verify import Claim, Inequality, Vanishes, norm2

tau_next = symbols("tau_next", positive=True)
partial_sum, V_1 = symbols("S V_1", real=True)
V_next = norm2(x_next - x_star) + norm2(y_next - y_star) / tau_next

lemma = Claim(
    "alt2eg.lemma-D.2",
    "The series (41) is bounded, for any τ_k ≥ 1",
    Vanishes(summand, step=step, given=[Eq(tau, gamma**2), *setting], varying=[gamma], sense="sum"),
    note="Stated for γ_k = √τ_k, the paper's own choice. The weight 1/τ_k in V changes from step to step, "
    "so the sum telescopes only if τ_k never decreases.",
)

telescoping = Claim(
    "alt2eg.eq-41",
    "Each summand of (41) is at most V_k − V_{k+1}, for any τ_k ≥ 1",
    Inequality(summand <= V - V_next, given=[*setting, *successor, tau_next >= 1]),
    step_of=lemma.id,
    note="This is the telescoping bound for a sum of one term.",
)

growing = [*setting, *successor, tau_next >= tau]
lighter = (1 / tau - 1 / tau_next, norm2(y_next - y_star))
telescoping_repaired = Claim(
    "alt2eg.eq-41.repaired",
    "Each summand of (41) is at most V_k − V_{k+1}, if τ_{k+1} ≥ τ_k",
    Inequality(summand <= V - V_next, given=growing, by=[*certificate, lighter]),
    uses=["alt2eg.thm-7.1.descent.repaired"],
    repairs=telescoping.id,
)

so_far = partial_sum + V <= V_1
repaired = Claim(
    "alt2eg.lemma-D.2.repaired",
    "If τ_k never decreases, a partial sum S of (41) plus V stays below V₁",
    Inequality(
        partial_sum + summand + V_next <= V_1, given=[*growing, so_far], by=[*certificate, lighter, (1, so_far)]
    ),
    uses=[telescoping_repaired.id],
    repairs=lemma.id,
    note="This is the step of an induction from S = 0 and V = V₁. Since V ≥ 0, every partial sum is at most V₁.",
)
