"""Theorem 12: for proper functions, regular near the solution, a small r(0) keeps r small. Appendix F.

κ ≤ ‖∇f‖² ≤ K wherever the outputs are within ξ of the solution.
"""

from sympy import Abs, And, Eq, Integral, Min, symbols

from proofs_checks.hidden_games import mistakes, printed
from proofs_checks.hidden_games.notation import theta, xi
from verify import Claim, Equal, ForAll, NotChecked
from verify.flows import H0, ForSafeStarts, H, K, kappa, r, r0

f, p, z = symbols("f p z", real=True)
w, tolerance, zeta = symbols("w e zeta", positive=True)
# H(0) ≤ r(0)/(2κ), and H does not rise.
descent = [r0 / (2 * kappa) >= H0, H <= H0]

theorem = Claim(
    "hidden.thm-12",
    "With three proper activations, r stays below (K/κ)·r(0) from starts near the solution",
    ForSafeStarts(
        activations=[theta, theta + theta**3, theta**2 / 4 - theta], local=True, always=[r <= K * r0 / kappa]
    ),
    uses=["hidden.lemma-9"],
    enough="observed",
    printed=printed.thm_12,
)

inside = Claim(
    "hidden.thm-12.inside",
    "r(0) ≤ ξ² puts each output within ξ of the solution",
    ForAll([f, p, r0, xi], given=[(f - p) ** 2 <= r0, r0 <= xi**2], then=Abs(f - p) <= xi),
    step_of="hidden.thm-12",
)

integrand = Claim(
    "hidden.thm-12.integrand",
    "The integrand of H lies between those for the constant weights K and κ",
    ForAll(
        [z, p, w, kappa, K],
        given=[kappa <= w, w <= K],
        then=And(Abs(z - p) / K <= Abs(z - p) / w, Abs(z - p) / w <= Abs(z - p) / kappa),
    ),
    step_of="hidden.thm-12",
)

integrals = Claim(
    "hidden.thm-12.integrals",
    "The integrals for constant weights",
    Equal(
        [
            Integral((z - p) / kappa, (z, p, f)),
            Integral((z - p) / K, (z, p, p - xi)),
            Integral((z - p) / K, (z, p, p + xi)),
        ],
        [(f - p) ** 2 / (2 * kappa), xi**2 / (2 * K), xi**2 / (2 * K)],
    ),
    step_of="hidden.thm-12",
)

radius = Claim(
    "hidden.thm-12.radius",
    "min{ξ², ξ²κ/K} = ξ²κ/K",
    ForAll([xi, kappa, K], given=[kappa <= K], then=Eq(Min(xi**2, xi**2 * kappa / K), xi**2 * kappa / K)),
    step_of="hidden.thm-12",
)

trapped = Claim(
    "hidden.thm-12.trapped",
    "H stays below the ξ²/(2K) that it takes to leave S",
    ForAll([H, H0, r0, xi, kappa, K], given=[*descent, r0 < xi**2 * kappa / K], then=xi**2 / (2 * K) > H),
    step_of="hidden.thm-12",
)

variables = [H, H0, r, r0, tolerance, xi, kappa, K]
premises = [*descent, r / (2 * K) <= H, kappa <= K]
conclusion = And(r0 < xi**2 * kappa / K, r < tolerance)

delta = Claim(
    "hidden.thm-12.delta",
    "δ = min{ζ², ε}κ/K keeps the trajectory in S, and r below ε",
    ForAll([*variables, zeta], given=[*premises, r0 < Min(zeta**2, tolerance) * kappa / K], then=conclusion),
    step_of="hidden.thm-12",
    note="ζ is defined nowhere; ξ is meant. The slip may be the text extraction's. Here e stands for ε.",
    mistake=mistakes.zeta_for_xi,
)
delta_repaired = Claim(
    "hidden.thm-12.delta.repaired",
    "δ = min{ξ², ε}κ/K does",
    ForAll(variables, given=[*premises, r0 < Min(xi**2, tolerance) * kappa / K], then=conclusion),
    repairs="hidden.thm-12.delta",
)

safe = NotChecked(
    "hidden.thm-12.safe",
    "Every start in S is safe",
    "It is argued in words, for all proper functions.",
)
