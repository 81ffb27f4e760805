"""Lemma B.8: a disc around a < 0 with radius |a|/2 does not meet 𝒫_η.

The proof sweeps the left half-plane with circles |z| = R. Each meets the disc's edge at Re z₁ and the edge of 𝒫_η at
Re z₂, and Re z₂ − Re z₁ is positive.
"""

from sympy import Gt, Rational, Symbol, sqrt

from proofs_checks.alt2eg import printed
from proofs_checks.alt2eg.prop_4_1 import inner, outer, x, y
from verify import Claim, DiscAvoids, Equal, ForAll
from verify.games import eta

a = Symbol("a", negative=True)
R = Symbol("R", positive=True)

lemma = Claim(
    "alt2eg.lemma-B.8",
    "Lemma B.8: a disc around a negative number avoids 𝒫_η",
    DiscAvoids(a, abs(a) / 2, inner < outer, plane=(x, y), shrinking=a),
    printed=printed.lemma_b_8,
)

closure = Claim(
    "alt2eg.lemma-B.8.closed",
    "Lemma B.8 for the closed disc and the closure of 𝒫_η",
    DiscAvoids(a, abs(a) / 2, inner <= outer, plane=(x, y), shrinking=a, closed=True),
    note="Proposition B.10 needs an eigenvalue outside the closure, which the lemma as printed does not give.",
)

on_circle = {y**2: R**2 - x**2}
re_z1 = R**2 / (2 * a) + 3 * a / 8
middle = 1 / (4 * eta) + eta * R**2 / 4
radicand = 1 / (16 * eta**2) - 3 * eta**2 * R**4 / 16 + 3 * R**2 / 8
polynomial = (
    9 * a**2 / 64
    - 3 * a / (16 * eta)
    + R**2 * (Rational(1, 8) - 3 * a * eta / 16 - 1 / (4 * a * eta))
    + R**4 * (1 / (4 * a**2) - eta / (4 * a) + eta**2 / 4)
)

steps = [
    Claim(
        "alt2eg.lemma-B.8.re-z1",
        "Where the circle meets the disc's edge: the equation is linear, with the printed root",
        Equal(((x - a) ** 2 + y**2 - a**2 / 4).subs(on_circle), -2 * a * (x - re_z1)),
        step_of=lemma.id,
    ),
    Claim(
        "alt2eg.lemma-B.8.re-z2",
        "Where the circle meets the edge of 𝒫_η: the equation is a quadratic with the printed root",
        Equal((inner**2 - outer**2).subs(on_circle), 4 * eta**2 * ((x - middle) ** 2 - radicand)),
        step_of=lemma.id,
    ),
    Claim(
        "alt2eg.lemma-B.8.other-root",
        "The other root lies in the right half-plane",
        ForAll([eta, R], given=[radicand >= 0], then=middle + sqrt(radicand) > 0),
        step_of=lemma.id,
    ),
    Claim(
        "alt2eg.lemma-B.8.polynomial",
        "The difference of squares, expanded",
        Equal((middle - re_z1) ** 2 - radicand, polynomial),
        step_of=lemma.id,
    ),
    Claim(
        "alt2eg.lemma-B.8.positive",
        "The expanded difference is positive",
        ForAll([a, eta, R], then=Gt(polynomial, 0, evaluate=False)),
        step_of=lemma.id,
    ),
    Claim(
        "alt2eg.lemma-B.8.gap",
        "Re z₂ − Re z₁ is positive wherever z₂ exists",
        ForAll([a, eta, R], given=[radicand >= 0], then=middle - re_z1 - sqrt(radicand) > 0),
        step_of=lemma.id,
        note="The text says 'for any R > 0'; for ηR large the root is not real, and the circle misses 𝒫_η.",
    ),
]
