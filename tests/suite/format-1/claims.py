"""The claims behind the stored files beside this one. Those files are never written again."""

from sympy import I, Rational, sqrt, symbols

from verify import Cited, Claim, Equal, ForAll, NotChecked, Spectrum, det, eps
from verify.games import A, B, C, mu, nu, sigma

t = symbols("t", real=True)
H = [[eps * A, eps * C], [-C.T, -B]]
rotation = I * sigma * sqrt(eps)

claims = [
    NotChecked("old.theorem", "Convergence", "It ranges over all functions."),
    Claim("old.book", "A known fact", Cited("a textbook"), step_of="old.theorem"),
    Claim("old.bound", "A bound", ForAll([t], given=[t > 0], then=t * (1 + t) < 1), uses=["old.book"]),
    Claim(
        "old.bound.repaired",
        "A bound for short steps",
        ForAll([t], given=[t > 0, t < Rational(3, 5)], then=t * (1 + t) < 1),
        repairs="old.bound",
    ),
    Claim("old.scaling", "A lost exponent", Equal(det(H), eps * det([[A, C], [-C.T, -B]]))),
    Claim("old.sign", "A lost sign", Spectrum(H, branches={sigma: [rotation, rotation], mu: [mu * eps], nu: [nu]})),
]
