"""Lemma B.2: roots depend continuously on coefficients."""

from verify import Cited, Claim

lemma = Claim(
    "alt2eg.lemma-B.2",
    "Lemma B.2: the roots of a polynomial are continuous in its coefficients",
    Cited(
        "Zedek, Continuity and location of zeros of linear combinations of polynomials (1965), Theorem 1",
        says="A small change of the coefficients moves each root a little; roots that a higher degree adds are large.",
    ),
)
