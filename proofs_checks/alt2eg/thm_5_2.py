"""Theorem 5.2: explicit regularisation with γ = √τ.

Assumption 3 holds and c > 0. Type (i) becomes (c ± √(c² − σ²))√ε, and the remaining eigenvalues move to 2c√ε.
"""

from functools import partial

from sympy import Rational, sqrt

from proofs_checks.alt2eg import mistakes, printed, thm_4_2
from proofs_checks.alt2eg.prop_5_1 import c
from verify import Claim, Spectrum, eps
from verify.games import S_res, assumption_3, invertible, mu, nu, regularised_eg, sigma

H_reg2 = regularised_eg(c, gamma=Rational(1, 2)).H.blocks()
radical = sqrt(c**2 - sigma**2)
branches = thm_4_2.branches | {sigma: [(c + radical) * sqrt(eps), (c - radical) * sqrt(eps)]}
spectrum = partial(Spectrum, H_reg2, branches, rest=2 * c * sqrt(eps))

theorem = Claim(
    "alt2eg.thm-5.2",
    "Theorem 5.2: regularising by 2c√ε moves type (i) into the right half-plane",
    spectrum(given=[assumption_3]),
    uses=["alt2eg.lemma-B.2", "alt2eg.lemma-B.3.nonzero", "alt2eg.lemma-B.5", "alt2eg.eq-13.1", "alt2eg.eq-13.degree"],
    printed=printed.thm_5_2,
)

type_i_nonzero = Claim(
    "alt2eg.thm-5.2.type-i-nonzero",
    "Theorem 5.2: type (i) is nonzero for all but finitely many ε",
    spectrum(given=[assumption_3], nonzero={sigma: "eventually"}),
)

nonzero = Claim(
    "alt2eg.thm-5.2.nonzero",
    "Theorem 5.2: types (ii) and (iii) are nonzero, as in Theorem 4.2",
    spectrum(given=[assumption_3], nonzero={mu: "eventually", nu: "eventually"}),
    note="The inherited clause says 'for all ε > 0'. Stated for small ε only, a witness refutes both readings.",
    mistake=mistakes.nonzero_branches,
)

nonzero_repaired = Claim(
    "alt2eg.thm-5.2.nonzero.repaired",
    "Theorem 5.2: the branches are nonzero for small ε if S_res is invertible",
    spectrum(given=[invertible(S_res)], nonzero="eventually"),
    repairs=nonzero.id,
)
