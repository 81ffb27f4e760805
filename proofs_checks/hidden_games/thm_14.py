"""Theorem 14 and Corollary 15: in a strictly convex-concave game, every safe start converges. Appendix H.

The proof needs the gradient flows of f and g to exist for all time. The review does not list this as a hypothesis, but
Definition 4, on which safety is built, presupposes it. Every claim of the review below is read with it.
"""

from typing import Final

from sympy import Derivative, Function, Integral, exp, oo

from proofs_checks.hidden_games import printed
from proofs_checks.hidden_games.notation import phi, theta, x, y
from verify import Claim, Equal, ForAll, NotChecked
from verify.flows import BlowsUp, Diverges, ForSafeStarts, HiddenGame, Lyapunov, along, p, residual, w, z

strict: Final = "strictly convex-concave"

theorem = Claim(
    "hidden.thm-14",
    "From every safe start, ∇L tends to 0 at the outputs",
    ForSafeStarts(payoffs=strict, complete=True, converges={residual: 0}),
    uses=["hidden.lemma-13"],
    note="The gradient flows of f and g exist for all time, as Definition 4 presupposes. The theorem needs that: see "
    "hidden.thm-14.blow-up.",
    enough="observed",
    printed=printed.thm_14,
)

one_point = NotChecked(
    "hidden.thm-14.one-point",
    "The outputs converge to one point of Z",
    "The drawn flows are only seen to bring ∇L to 0.",
)

weight = Function("w", positive=True)
clock = Claim(
    "hidden.thm-14.clock",
    "Along gradient ascent, a = ∫ dz/‖∇f‖² grows at the rate 1",
    Equal(Derivative(Integral(1 / weight(z), (z, p, x)), x) * weight(x), 1),
    step_of="hidden.thm-14",
)

unbounded = Claim(
    "hidden.thm-14.time",
    "So a tends to ±∞ at the ends of the image",
    Diverges(1 / w, to=(-oo, oo), complete=True),
    step_of="hidden.thm-14",
    enough="tested",
)

claim_1 = Claim(
    "hidden.thm-14.claim-1",
    "Claim 1: each term of H tends to ∞ at the ends of the image",
    Diverges((z - p) / w, to=(oo, oo), complete=True),
    uses=["hidden.thm-14.time"],
    step_of="hidden.thm-14",
    enough="tested",
)

incomplete = Claim(
    "hidden.thm-14.incomplete",
    "Beyond the review: along gradient ascent on f = θ³ + θ, a positive 1/θ falls at a rate above 3",
    ForAll([theta], given=[theta > 0], then=along(1 / theta, {theta: (theta**3 + theta).diff(theta)}) < -3),
    note="So θ reaches infinity in finite time: a smooth f need not have the flow that Definition 4 presupposes.",
)

steep = HiddenGame(x * y - y**2 / 2, minimiser={x: theta * exp(theta**4)}, maximiser={y: phi})
origin = {theta: 0, phi: 0}

bounded = Claim(
    "hidden.thm-14.local",
    "Beyond the review: with f = θ·exp(θ⁴), whose flow ends in finite time, H is still a Lyapunov function",
    Lyapunov(steep.flow, steep.lyapunov(origin), at=origin),
)
blow_up = Claim(
    "hidden.thm-14.blow-up",
    "Beyond the review: with that f, θ blows up in finite time from the start (0, −3)",
    BlowsUp(steep.flow, {theta: 0, phi: -3}, before=1),
    note="The start is safe if Definition 4 is read for as long as the flow exists.",
    enough="observed",
)

corollary = Claim(
    "hidden.cor-15",
    "If every start is safe, ∇L tends to 0 at the outputs from every start",
    ForSafeStarts(payoffs=strict, all_safe=True, complete=True, converges={residual: 0}),
    uses=["hidden.thm-14"],
    enough="observed",
    printed=printed.cor_15,
)
