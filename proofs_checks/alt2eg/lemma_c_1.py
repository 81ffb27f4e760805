"""Lemma C.1: how fast the Jacobian A_k of Alt2-EG contracts as τ_k grows.

Assumptions 1 and 3′ and the second-order necessary condition hold. Since τ_k increases without bound, "for all k ≥ K"
is "for all large τ". K is chosen after η and c, as in the proof. The statement names K first, and two clauses
below show that this order cannot be meant.
"""

from functools import partial

from sympy import Matrix, Rational, Symbol, eye, sqrt

from proofs_checks.alt2eg import example_1, mistakes, printed
from proofs_checks.alt2eg.thm_6_1_example_1 import image, s, x, y
from verify import Claim, Equal, ForAll, Game, Stability
from verify.games import L, alt2_eg, assumption_3_prime, eta, rho, second_order_necessary, step_norm, tau

c = Symbol("c", positive=True)
decoupled = Game([[1]], [[-1]], [[0]])
bound = 1 - 2 / tau ** (1 + c)
contraction = partial(
    Stability, alt2_eg, given=[assumption_3_prime, second_order_necessary, eta < 1 / L], examples=[example_1.game]
)

lemma = Claim(
    "alt2eg.lemma-C.1",
    "Lemma C.1: ‖A_k‖ ≤ 1 − 2/τ_k^(1+c) for all large k",
    contraction(step_norm <= bound),
    uses=["alt2eg.thm-5.3"],
    note="The proof bounds eigenvalues, not the norm. On Example 1, A_k tends to [[1, 0], [2η, 1]], of norm above 1.",
    mistake=mistakes.norm_for_radius,
    printed=printed.lemma_c_1,
)

repaired = Claim(
    "alt2eg.lemma-C.1.repaired",
    "Lemma C.1 for the spectral radius",
    contraction(rho <= bound),
    uses=["alt2eg.thm-5.3"],
    repairs=lemma.id,
    note="A bound on each spectral radius does not bound the product of the A_k, which the proof of Theorem 6.1 needs.",
)

every_c = Claim(
    "alt2eg.lemma-C.1.every-c",
    "Lemma C.1 for the spectral radius, with one K for every c",
    contraction(rho <= bound, uniformly_in=[c], examples=[decoupled]),
    note="As c → 0 the bound becomes 1 − 2/τ, and a type (ii) eigenvalue is about 1 − ημ/τ.",
    mistake=mistakes.order_in_lemma_c_1,
)

every_c_repaired = Claim(
    "alt2eg.lemma-C.1.every-c.repaired",
    "There is a K for c = 1/10, on f = (x² − y²)/2 as on every game of the lemma",
    contraction(rho <= bound.subs(c, Rational(1, 10)), examples=[decoupled]),
    repairs=every_c.id,
    note="The bound grows with c, so this K serves every c ≥ 1/10.",
)

every_eta = Claim(
    "alt2eg.lemma-C.1.every-eta",
    "Lemma C.1 for the spectral radius, with one K for every η",
    contraction(rho <= bound, uniformly_in=[eta]),
    note="As η → 0 the step becomes the identity.",
    mistake=mistakes.order_in_lemma_c_1,
)

every_eta_repaired = Claim(
    "alt2eg.lemma-C.1.every-eta.repaired",
    "On Example 1, one K serves every η from 1/10 to 1/4, at c = 1",
    Stability(
        alt2_eg, rho <= bound.subs(c, 1), on=[example_1.game], given=[10 * eta >= 1, 4 * eta <= 1], uniformly_in=[eta]
    ),
    repairs=every_eta.id,
)

# On Example 1, A_k is a polynomial in s = 1/√τ_k, so its limit is its value at s = 0.
z, lam = Matrix([x, y]), Symbol("lambda")
A_limit = image.jacobian(z).subs(s, 0)

limit = Claim(
    "alt2eg.lemma-C.1.limit",
    "lim ‖A_k‖ = 1, so on Example 1 the limit of A_k lengthens no vector",
    ForAll([eta, x, y], given=[eta < 1 / (2 * sqrt(3))], then=(A_limit * z).dot(A_limit * z) <= z.dot(z)),
    note="The sentence before the lemma says this.",
    mistake=mistakes.norm_for_radius,
)

limit_repaired = Claim(
    "alt2eg.lemma-C.1.limit.repaired",
    "On Example 1, both eigenvalues of the limit of A_k are 1",
    Equal((lam * eye(2) - A_limit).det().expand(), (lam - 1) ** 2),
    repairs=limit.id,
)
