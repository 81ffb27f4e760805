"""Theorem 5.5: Alt2-EG with a large fixed τ almost surely escapes strict non-minimax points."""

from sympy import Rational, cos, sqrt

from proofs_checks.alt2eg import printed
from proofs_checks.alt2eg.run_examples import x, x1, x2, y
from verify import Claim, Escapes, NotChecked, Run
from verify.games import L, assumption_3, eta, strict_non_minimax

theorem = Claim(
    "alt2eg.thm-5.5",
    "On three games, random starts escape a strict non-minimax point",
    Escapes(
        [
            # S_res = −3/4.
            Run("alt2-eg", cos(x) + x * y / 2 - y**2 / 2, over=(x, y), eta=Rational(1, 4), tau=10, steps=1400),
            # B = 1/4. Extragradient with τ = 1 is attracted to this point.
            Run("alt2-eg", x**2 / 2 + x * y + y**2 / 8, over=(x, y), eta=Rational(1, 5), tau=100, steps=800),
            # B = 0 and S_res = −1.
            Run("alt2-eg", x1 * y - x2**2 / 2, over=([x1, x2], y), eta=Rational(1, 4), tau=4, steps=300),
        ],
        given=[assumption_3, strict_non_minimax, eta < (sqrt(5) - 1) / (2 * sqrt(2) * L)],
    ),
    uses=["alt2eg.prop-B.7.bound", "alt2eg.prop-B.7.hypotheses", "alt2eg.eq-27", "alt2eg.prop-B.10", "alt2eg.thm-B.9"],
    note="One game for each way of being a strict non-minimax point.",
    enough="observed",
    printed=printed.thm_5_5,
)

finite = NotChecked(
    "alt2eg.thm-5.5.finite",
    "If the strict non-minimax points are finitely many, one τ* serves them all",
    "Each run has one such point and one τ, and no run measures a set of starts.",
)
