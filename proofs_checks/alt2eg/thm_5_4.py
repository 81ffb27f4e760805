"""Theorem 5.4: for large τ, Alt2-EG is stable exactly at the points that satisfy the second-order necessary condition.

Assumptions 1 and 3′ hold. The point is stationary, and exponential stability is read as ρ(Dw) < 1, as in the proof.
"""

from functools import partial

from proofs_checks.alt2eg import example_1, mistakes, printed
from verify import Claim, Stability
from verify.games import L, alt2_eg, assumption_3_prime, eta, rho, second_order_necessary

stability = partial(
    Stability,
    alt2_eg,
    rho < 1,
    given=[assumption_3_prime, eta < 1 / L],
    iff=[second_order_necessary],
    examples=[example_1.game],
)

theorem = Claim(
    "alt2eg.thm-5.4",
    "Theorem 5.4: one τ* makes Alt2-EG stable for every step size below 1/L",
    stability(uniformly_in=[eta]),
    uses=["alt2eg.thm-5.3", "alt2eg.prop-4.1.stability.repaired", "alt2eg.prop-3.1.repaired"],
    note="Only the order of two quantifiers is at stake, and the proof has the right one. "
    "On Example 1 the threshold grows like 1/(4η²) as η → 0.",
    mistake=mistakes.order_in_theorem_5_4,
    printed=printed.thm_5_4,
)

repaired = Claim(
    "alt2eg.thm-5.4.repaired",
    "Theorem 5.4: each step size below 1/L has its own τ*",
    stability(),
    uses=["alt2eg.thm-5.3", "alt2eg.prop-4.1.stability.repaired", "alt2eg.prop-3.1.repaired"],
    repairs=theorem.id,
    note="This is the order of the quantifiers in the last line of the proof.",
)
