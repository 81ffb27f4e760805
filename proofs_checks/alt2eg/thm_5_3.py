"""Theorem 5.3 and Section B.5: the double-step alternating update, with γ = √τ and with γ = τ.

Assumption 3 holds and η > 0. With γ = √τ, type (i) becomes ½(ησ² ± √(η²σ⁴ − 4σ²))√ε; with γ = τ it does not move.
"""

from sympy import sqrt

from proofs_checks.alt2eg import mistakes, printed, thm_4_2
from verify import Claim, Spectrum, eps
from verify.games import S_res, alt1_eg, alt2_eg, assumption_3, eta, invertible, sigma

H_alt = alt2_eg.H.blocks()
centre, radical = eta * sigma**2 / 2, sqrt(eta**2 * sigma**4 - 4 * sigma**2) / 2
branches = thm_4_2.branches | {sigma: [(centre + radical) * sqrt(eps), (centre - radical) * sqrt(eps)]}

theorem = Claim(
    "alt2eg.thm-5.3",
    "Theorem 5.3: the double step with γ = √τ moves type (i) into the right half-plane",
    Spectrum(H_alt, branches, rest=0, given=[assumption_3]),
    uses=["alt2eg.lemma-B.2", "alt2eg.lemma-B.3.nonzero", "alt2eg.lemma-B.4", "alt2eg.eq-13.degree"],
    printed=printed.thm_5_3,
)

nonzero = Claim(
    "alt2eg.thm-5.3.nonzero",
    "Theorem 5.3: the branches are nonzero for all ε > 0, as in Theorem 4.2",
    Spectrum(H_alt, branches, rest=0, given=[assumption_3], nonzero="always"),
    mistake=mistakes.nonzero_branches,
)

nonzero_repaired = Claim(
    "alt2eg.thm-5.3.nonzero.repaired",
    "Theorem 5.3: the branches are nonzero if S_res is invertible",
    Spectrum(H_alt, branches, rest=0, given=[invertible(S_res)], nonzero="always"),
    repairs=nonzero.id,
)

single_step = Claim(
    "alt2eg.sec-B.5",
    "Section B.5: alternating with γ = τ leaves the asymptotics of Theorem 4.2",
    Spectrum(alt1_eg.H.blocks(), thm_4_2.branches, rest=0, given=[assumption_3]),
    uses=["alt2eg.lemma-B.2"],
)
