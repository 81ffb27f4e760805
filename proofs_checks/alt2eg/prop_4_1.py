"""Proposition 4.1's set identity: 𝒫_η is where extragradient's step 1 − ηλ + η²λ² lies inside the unit circle."""

from sympy import Equivalent, I, Rational, expand, sqrt, symbols

from proofs_checks.alt2eg import printed
from verify import Claim, ForAll
from verify.games import eta

x, y = symbols("x y", real=True)

# 𝒫_η is the set of x + iy with inner < outer.
inner = (eta * x - Rational(1, 2)) ** 2 + eta**2 * y**2 + Rational(3, 4)
outer = sqrt(1 + 3 * eta**2 * y**2)

real, imaginary = expand(1 - eta * (x + I * y) + eta**2 * (x + I * y) ** 2).as_real_imag()

identity = Claim(
    "alt2eg.prop-4.1",
    "Proposition 4.1: 𝒫_η is the set where |1 − ηλ + η²λ²| < 1",
    ForAll([eta, x, y], then=Equivalent(inner < outer, real**2 + imaginary**2 < 1)),
    printed=printed.prop_4_1,
)
