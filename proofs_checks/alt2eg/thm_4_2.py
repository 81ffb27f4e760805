"""Theorem 4.2 and Lemma B.4: the spectrum of H_τ, for simultaneous two-timescale updates.

Assumption 3 holds. The eigenvalues are ±iσ√ε, με and ν to leading order, and the others are 0. The paper takes both
results from the literature; they are checked here all the same.
"""

from sympy import I, sqrt

from proofs_checks.alt2eg import mistakes, printed
from verify import Claim, NotChecked, Spectrum, eps
from verify.games import A, B, B_pinv, C, S_res, assumption_3, eg, invertible, mu, nu, sigma

H_tau = eg.H.blocks()
branches = {sigma: [I * sigma * sqrt(eps), -I * sigma * sqrt(eps)], mu: [mu * eps], nu: [nu]}

theorem = Claim(
    "alt2eg.thm-4.2",
    "Theorem 4.2: eigenvalues of the two-timescale Jacobian",
    Spectrum(H_tau, branches, rest=0, given=[assumption_3]),
    note="σ is read as the nonzero singular values of C₂, and the '2' on S_res as a footnote mark.",
    printed=printed.thm_4_2,
)

nonzero = Claim(
    "alt2eg.thm-4.2.nonzero",
    "Theorem 4.2: the branches are nonzero for all ε > 0",
    Spectrum(H_tau, branches, rest=0, given=[assumption_3], nonzero="always"),
    mistake=mistakes.nonzero_branches,
)

nonzero_repaired = Claim(
    "alt2eg.thm-4.2.nonzero.repaired",
    "Theorem 4.2: the branches are nonzero if S_res is invertible",
    Spectrum(H_tau, branches, rest=0, given=[invertible(S_res)], nonzero="always"),
    repairs=nonzero.id,
    note="An invertible B alone does not keep μ away from 0.",
)

# What Lemmas B.4 and B.5 predict; B is invertible there, so B† is its inverse.
nondegenerate_branches = {mu: [mu * eps], nu: [nu]}
schur_complement = {mu: A - C * B_pinv * C.T}

lemma_b_4 = Claim(
    "alt2eg.lemma-B.4",
    "Lemma B.4: eigenvalues of the two-timescale Jacobian for invertible B",
    Spectrum(H_tau, nondegenerate_branches, given=[invertible(B)], where=schur_complement),
)

continuity = NotChecked(
    "alt2eg.thm-4.2.continuity",
    "The eigenvalues can be numbered so that each is continuous in ε",
    "Only their asymptotics as ε → 0 are checked, here and in Section 5.",
)
