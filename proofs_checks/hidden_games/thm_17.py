"""Theorem 17: with regularisation, r falls exponentially from every safe start. Appendix J.

L′ is λ-strongly convex-concave, and (p, q) is its equilibrium.
"""

from sympy import And, Derivative, Eq, Function, Ge, Symbol, exp, symbols

from proofs_checks.hidden_games import printed
from proofs_checks.hidden_games.notation import F, G, L, p, q
from verify import Claim, ConvexConcave, Every, ForAll, Inequality, Stationary, dot, norm2
from verify.flows import H0, ForSafeStarts, H, K, kappa, lam, r, t

theorem = Claim(
    "hidden.thm-17",
    "r(t) ≤ c₀·exp(−λc₁t), with the constants c₀ = 2K·H₀ and c₁ = κ of Appendix J",
    ForSafeStarts(payoffs="regularised", always=[r <= 2 * K * H0 * exp(-lam * kappa * t)]),
    uses=["hidden.lemma-9", "hidden.thm-14.claim-1", "hidden.thm-12.integrand", "hidden.thm-12.integrals"],
    note="κ and K exist by Claim 1. Given them, hidden.thm-17.rate proves the bound.",
    enough="observed",
    printed=printed.thm_17,
)

strong = [ConvexConcave(L, lam, lam), Stationary(L, p, q)]
distance = norm2(F - p, G - q)

half_rate = Claim(
    "hidden.thm-17.half",
    "The bound L′(p, G) − L′(F, q) on dH/dt is at most −λr/2",
    Inequality(L(p, G) - L(F, q) <= -lam / 2 * distance, given=strong),
    uses=["hidden.lemma-9.gap"],
    step_of="hidden.thm-17",
    note="Here L stands for L′.",
)

full_rate = Claim(
    "hidden.thm-17.full",
    "dH/dt ≤ −λr",
    Inequality(
        -dot(F - p, L.grad_x(F, G) + lam * F) + dot(G - q, L.grad_y(F, G) - lam * G) <= -lam * distance,
        given=[ConvexConcave(L), Eq(L.grad_x(p, q) + lam * p, 0), Eq(L.grad_y(p, q) - lam * q, 0)],
    ),
    step_of="hidden.thm-17",
    note="The last line of Appendix J uses this, though it has shown only half of it. It is true, by monotonicity.",
)

sandwich = [r / (2 * kappa) >= H, r / (2 * K) <= H, H >= 0]
decay = Claim(
    "hidden.thm-17.decay",
    "−λr ≤ −λκH, which −λr/2 gives as well",
    ForAll(
        [H, r, kappa, K, lam],
        given=sandwich,
        then=And(-lam * r <= -lam * r / 2, -lam * r / 2 <= -2 * kappa * lam / 2 * H),
    ),
    step_of="hidden.thm-17",
)

bound = Claim(
    "hidden.thm-17.bound",
    "From H to r",
    ForAll(
        [H, H0, r, kappa, K, lam, t],
        given=[r / (2 * K) <= H, H0 * exp(-lam * kappa * t) >= H],
        then=r <= 2 * K * H0 * exp(-lam * kappa * t),
    ),
    step_of="hidden.thm-17",
)

# H and r as functions of time along one solution, with what the steps above show of them up to the time T.
H_of, r_of = symbols("H r", cls=Function)
T = Symbol("T", nonnegative=True)
until_T = [
    Every([t], given=[Ge(t, 0), t <= T], then=condition)
    for condition in (
        Derivative(H_of(t), t) <= -lam / 2 * r_of(t),
        H_of(t) <= r_of(t) / (2 * kappa),
        r_of(t) / (2 * K) <= H_of(t),
    )
]

gronwall = Claim(
    "hidden.thm-17.gronwall",
    "If dH/dt ≤ −λr/2 and H ≤ r/(2κ) up to a time T, then H(T) ≤ H(0)·exp(−λκT)",
    ForAll([T, lam, kappa], given=until_T[:2], then=H_of(T) <= H_of(0) * exp(-lam * kappa * T)),
    step_of="hidden.thm-17",
)

rate = Claim(
    "hidden.thm-17.rate",
    "If dH/dt ≤ −λr/2 and r/(2K) ≤ H ≤ r/(2κ) up to a time T, then r(T) ≤ 2K·H(0)·exp(−λκT)",
    ForAll(
        [T, lam, kappa, K], given=until_T, then=r_of(T) <= 2 * K * H_of(0) * exp(-lam * kappa * T), using=[gronwall]
    ),
    uses=["hidden.lemma-9.slope", half_rate.id, gronwall.id],
    step_of="hidden.thm-17",
    note="H is any smooth function of time. That κ and K exist is Claim 1, which has no proof here.",
)
