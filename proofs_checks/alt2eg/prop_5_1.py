"""Proposition 5.1 and Lemma B.5: explicit regularisation with γ = τ.

Assumption 3 holds and c > 0. The branches of Theorem 4.2 stay, and the remaining eigenvalues move to 2cε.
"""

from sympy import Symbol

from proofs_checks.alt2eg import mistakes, printed
from proofs_checks.alt2eg.thm_4_2 import branches, nondegenerate_branches, schur_complement
from verify import Claim, Spectrum, eps
from verify.games import B, S_res, assumption_3, invertible, regularised_eg

c = Symbol("c", positive=True)
H_reg1 = regularised_eg(c, gamma=1).H.blocks()

proposition = Claim(
    "alt2eg.prop-5.1",
    "Proposition 5.1: regularising by 2cε moves only the remaining eigenvalues",
    Spectrum(H_reg1, branches, rest=2 * c * eps, given=[assumption_3]),
    uses=["alt2eg.lemma-B.2", "alt2eg.lemma-B.3.nonzero", "alt2eg.lemma-B.5"],
    printed=printed.prop_5_1,
)

nonzero = Claim(
    "alt2eg.prop-5.1.nonzero",
    "Proposition 5.1: the branches are nonzero for all but finitely many ε",
    Spectrum(H_reg1, branches, rest=2 * c * eps, given=[assumption_3], nonzero="eventually"),
    note="The determinant is a polynomial in ε, so 'for all but finitely many ε' and 'for all small ε' are the same.",
    mistake=mistakes.nonzero_branches,
)

nonzero_repaired = Claim(
    "alt2eg.prop-5.1.nonzero.repaired",
    "Proposition 5.1: the branches are nonzero for small ε if S_res is invertible",
    Spectrum(H_reg1, branches, rest=2 * c * eps, given=[invertible(S_res)], nonzero="eventually"),
    repairs=nonzero.id,
)

lemma_b_5 = Claim(
    "alt2eg.lemma-B.5",
    "Lemma B.5: regularising by 2cε, for invertible B",
    Spectrum(H_reg1, nondegenerate_branches, given=[invertible(B)], where=schur_complement),
    uses=["alt2eg.lemma-B.2"],
)
