"""Appendix B.5: the two displays behind the asymptotics of the alternating update with γ = τ."""

from functools import partial

from proofs_checks.alt2eg.normal_form import (
    C1,
    D,
    Iq,
    Ir,
    L,
    Phi_alt,
    as_eps_vanishes,
    at_kappa,
    characteristic,
    equation_11,
    kappa,
    lam,
    root,
)
from verify import Claim, Equal, det, eps
from verify.games import I1, A, d1, eta, q

step = partial(Claim, step_of="alt2eg.sec-B.5")

middle = lam * Ir - D
k = 1 - kappa * root * eta
equation = det([[kappa * I1 - root * A + root * k * C1 * middle.I * C1.T, -L], [k * L.T, kappa * Iq]])

lines = [
    step(
        "alt2eg.sec-B.5.1",
        "The equation of κ = λ/√ε",
        Equal(characteristic(Phi_alt(eps, eps)), root ** (d1 + q) * det(middle) * equation, given=at_kappa),
        uses=["alt2eg.eq-20.5"],
        note="The section writes γ throughout. Its display is that of γ = τ.",
    ),
    step(
        "alt2eg.sec-B.5.2",
        "It tends to (11)",
        Equal(as_eps_vanishes(equation), equation_11, given=at_kappa),
        uses=["alt2eg.sec-B.5.1", "alt2eg.lemma-B.2"],
    ),
]
