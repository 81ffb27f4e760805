"""The end of the proof of Theorem 7.1: the coefficients of (42) have infinite sums. Sums are compared term by term."""

from sympy import Rational

from proofs_checks.alt2eg.thm_7_1_descent import c_x, c_y
from proofs_checks.alt2eg.vector_notation import L, gamma, tau
from verify import Claim, ForAll
from verify.games import eta

variables = [eta, L, tau, gamma]
setting = [eta < 1 / L, tau >= 1, gamma >= 1]

late = Claim(
    "alt2eg.thm-7.1.bracket",
    "For large τ the bracket before ‖∇ₓf‖² exceeds 1/2",
    ForAll(variables, given=[*setting, tau >= 6], then=c_x > Rational(1, 2)),
    step_of="alt2eg.thm-7.1",
)

printed_x = 1 - eta**2 * L**2 * (1 + 1 / (2 * gamma) * (3 + 1 / gamma))
first = Claim(
    "alt2eg.thm-7.1.coefficient-x",
    "Once that bracket exceeds 1/2, each coefficient of ‖∇ₓf‖² is at least η²/(2τ²)",
    ForAll(
        variables,
        given=[*setting, c_x > Rational(1, 2), gamma >= 100],
        then=eta**2 / tau**2 * printed_x >= eta**2 / (2 * tau**2),
    ),
    step_of="alt2eg.thm-7.1",
    note="The display leaves 1/τ out of the bracket, and then no bound on γ would do. The sum still diverges.",
)

first_repaired = Claim(
    "alt2eg.thm-7.1.coefficient-x.repaired",
    "The same, with 1/τ in the bracket",
    ForAll(variables, given=[*setting, tau >= 6], then=eta**2 / tau**2 * c_x >= eta**2 / (2 * tau**2)),
    repairs=first.id,
)

second = Claim(
    "alt2eg.thm-7.1.coefficient-y",
    "For large γ each coefficient of ‖∇ᵧf‖² is at least η²/(2τ)",
    ForAll(variables, given=[*setting, gamma >= 100], then=eta**2 / tau * c_y >= eta**2 / (2 * tau)),
    step_of="alt2eg.thm-7.1",
    note="The bracket rises only to 1 − η²L², so for η²L² ≥ 1/2 no bound on γ would do. The sum still diverges.",
)

second_repaired = Claim(
    "alt2eg.thm-7.1.coefficient-y.repaired",
    "For large γ each coefficient of ‖∇ᵧf‖² is at least (1 − η²L²)·η²/(2τ)",
    ForAll(
        variables,
        given=[*setting, gamma * (1 - eta**2 * L**2) >= 2 * eta**2 * L**2],
        then=eta**2 / tau * c_y >= (1 - eta**2 * L**2) * eta**2 / (2 * tau),
    ),
    repairs=second.id,
)
