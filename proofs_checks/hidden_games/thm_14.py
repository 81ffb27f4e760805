"""Theorem 14 and Corollary 15: in a strictly convex-concave game, every safe start converges. Appendix H.

The proof lets t → ∞ along the gradient flows of f and g, and nothing makes those exist for all time.
"""

from typing import Final

from sympy import Function, Integral, exp, oo

from proofs_checks.hidden_games.notation import phi, theta, x, y
from verify import Claim, Equal
from verify.flows import BlowsUp, Diverges, ForSafeStarts, HiddenGame, Lyapunov, along, p, residual, w, z

strict: Final = "strictly convex-concave"

theorem = Claim(
    "hidden.thm-14",
    "Every safe start converges to a solution",
    ForSafeStarts(payoffs=strict, converges={residual: 0}),
    uses=["hidden.lemma-13"],
)
repaired = Claim(
    "hidden.thm-14.repaired",
    "Every safe start converges, if the gradient flows of f and g exist for all time",
    ForSafeStarts(payoffs=strict, complete=True, converges={residual: 0}),
    repairs="hidden.thm-14",
    uses=["hidden.lemma-13", "hidden.thm-14.claim-1.repaired"],
)

weight = Function("w", positive=True)
clock = Claim(
    "hidden.thm-14.clock",
    "Along gradient ascent, a = ∫ dz/‖∇f‖² grows at the rate 1",
    Equal(along(Integral(1 / weight(z), (z, p, x)), {x: weight(x)}), 1),
    step_of="hidden.thm-14",
)

unbounded = Claim(
    "hidden.thm-14.time",
    "So a tends to ±∞ at the ends of the image",
    Diverges(1 / w, to=(-oo, oo)),
    step_of="hidden.thm-14",
    note="a is the time that gradient ascent takes, and ascent on a steep f reaches infinity in finite time.",
)
unbounded_repaired = Claim(
    "hidden.thm-14.time.repaired",
    "a tends to ±∞, if the gradient flow exists for all time",
    Diverges(1 / w, to=(-oo, oo), complete=True),
    repairs="hidden.thm-14.time",
)

claim_1 = Claim(
    "hidden.thm-14.claim-1",
    "Claim 1: H tends to ∞ at the boundary of D, so its sublevel sets are compact",
    Diverges((z - p) / w, to=(oo, oo)),
    step_of="hidden.thm-14",
    note="The proof counts ±∞ among the ends of D, and Appendix J draws compactness from the claim.",
)
claim_1_repaired = Claim(
    "hidden.thm-14.claim-1.repaired",
    "H tends to ∞ at the boundary of D, if the gradient flows exist for all time",
    Diverges((z - p) / w, to=(oo, oo), complete=True),
    repairs="hidden.thm-14.claim-1",
    uses=["hidden.thm-14.time.repaired"],
)

steep = HiddenGame(x * y - y**2 / 2, minimiser={x: theta * exp(theta**4)}, maximiser={y: phi})
origin = {theta: 0, phi: 0}

bounded = Claim(
    "hidden.thm-14.local",
    "With f = θ·exp(θ⁴), H is still a Lyapunov function",
    Lyapunov(steep.flow, steep.lyapunov(origin), at=origin),
)
blow_up = Claim(
    "hidden.thm-14.blow-up",
    "With that f, θ blows up in finite time from the safe start (0, −3)",
    BlowsUp(steep.flow, {theta: 0, phi: -3}, before=1),
)

corollary = Claim(
    "hidden.cor-15",
    "If every start is safe, the solutions attract globally",
    ForSafeStarts(payoffs=strict, all_safe=True, converges={residual: 0}),
    uses=["hidden.thm-14"],
)
corollary_repaired = Claim(
    "hidden.cor-15.repaired",
    "They do, if the gradient flows of f and g exist for all time",
    ForSafeStarts(payoffs=strict, all_safe=True, complete=True, converges={residual: 0}),
    repairs="hidden.cor-15",
    uses=["hidden.thm-14.repaired"],
)
