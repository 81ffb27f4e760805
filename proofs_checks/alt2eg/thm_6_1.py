"""Theorem 6.1: Alt2-EG-ITS converges at the rate e^(−2√k)/√k."""

from sympy import Rational, exp, sqrt

from proofs_checks.alt2eg import printed
from proofs_checks.alt2eg.prop_c_3 import curved, hypotheses, near, quarter, strict
from proofs_checks.alt2eg.run_examples import example_1, increasing, k, x, y
from verify import Claim, Converges, NotChecked, Peaks, Run

theorem = Claim(
    "alt2eg.thm-6.1",
    "In three runs, Alt2-EG-ITS converges to a second-order necessary point as O(e^(−2√k)/√k)",
    Converges(
        [
            Run("alt2-eg", example_1, over=(x, y), eta=quarter, tau=increasing(1), steps=8000),
            Run("alt2-eg", curved, over=(x, y), eta=quarter, tau=increasing(quarter), start=(near, near), steps=8000),
            Run("alt2-eg", strict, over=(x, y), eta=quarter, tau=increasing(1), start=(near, 0), steps=2000),
        ],
        rate=exp(-2 * sqrt(k)) / sqrt(k),
        given=hypotheses,
    ),
    uses=["alt2eg.prop-C.3"],
    enough="observed",
    printed=printed.thm_6_1,
)

general = NotChecked(
    "alt2eg.thm-6.1.general",
    "Theorem 6.1 for every f, as one statement",
    "The printed proof needs the false norm bound of Lemma C.1. Another proof is given in steps, whose ids begin with "
    "this one, and each is proved in every dimension. Prose joins them: that one δ > 0 meets their hypotheses, that "
    "Taylor's remainder has one bound for all k, and that the steps before K are continuous and fix z*.",
)

transient = Claim(
    "alt2eg.thm-6.1.transient",
    "The rate can set in late: at η = 1/10 and c = 1 a run on Example 1 first grows by 10^28.6",
    Peaks(
        [Run("alt2-eg", example_1, over=(x, y), eta=Rational(1, 10), tau=increasing(1), start=(10, -7), steps=130_000)],
        decades=Rational(286, 10),
        near=66_613,
        given=hypotheses,
    ),
    note="The start is close to the direction that grows most. The constant in the theorem's O(·) absorbs this growth.",
    enough="observed",
)
