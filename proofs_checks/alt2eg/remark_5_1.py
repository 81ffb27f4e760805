"""Remark 5.1: the double step is an extrapolation.

Both sides are linear in the vectors, so one coordinate of x_k and of the gradient g stands for all.

Source: Kim and Kim, Double-Step Alternating Extragradient with Increasing Timescale Separation, Section 5.2.
"""

from sympy import symbols

from verify import Claim, Equal
from verify.games import eta

x, g = symbols("x g", real=True)
tau, gamma = symbols("tau gamma", positive=True)
u = x - eta / tau * g

remark = Claim(
    "alt2eg.remark-5.1",
    "The inner step extrapolates from x_k through u_k",
    Equal(x - eta / gamma * g, (1 - tau / gamma) * x + tau / gamma * u),
)
