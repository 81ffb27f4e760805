"""Lemma B.3: the roots of equation (7) are the eigenvalues of S_res.

S_res is that of Definition 1, built from B, C and the pseudo-inverse of B. The proofs also need multiplicities, so (7)
is factorised.
"""

from proofs_checks.alt2eg.normal_form import (
    B_pinv,
    D,
    L,
    characteristic,
    define,
    definition_1,
    eigenbasis,
    equation_7,
    invertible_S_res,
    pseudo_inverse,
)
from verify import Claim, Equal, Nonzero, SameRoots, det
from verify.games import B, S_res, mu

lemma = Claim(
    "alt2eg.lemma-B.3",
    "The roots of (7) are the eigenvalues of S_res",
    SameRoots(equation_7, characteristic(S_res, mu), mu, given=definition_1),
)

factorisation = Claim(
    "alt2eg.eq-7",
    "(7) is a nonzero multiple of the characteristic polynomial of S_res",
    Equal(equation_7, det(-D) * det(L.T * L) * characteristic(S_res, mu), given=definition_1),
    step_of="alt2eg.lemma-B.3",
)

penrose = Claim(
    "alt2eg.eq-7.1",
    "The B⁺ in the definition of S_res satisfies Penrose's four equations",
    Equal(
        [[B * B_pinv * B, B_pinv * B * B_pinv, (B * B_pinv).T, (B_pinv * B).T]],
        [[B, B_pinv, B * B_pinv, B_pinv * B]],
        given=[*eigenbasis, pseudo_inverse],
    ),
    step_of="alt2eg.eq-7",
)

nonzero = Claim(
    "alt2eg.lemma-B.3.nonzero",
    "If S_res is invertible, μ = 0 does not solve (7)",
    Nonzero(equation_7, given=[*invertible_S_res, define(mu, 0)]),
    uses=["alt2eg.eq-7"],
)
