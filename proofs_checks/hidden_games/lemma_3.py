"""Lemma 3: if x solves ẋ = ∇k(x), then z(t) = x(∫₀ᵗ h) solves ż = h(t)∇k(z) from the same start. Appendix A."""

from sympy import Function, Integral, symbols

from verify import Claim, Equal

t, s, u, v = symbols("t s u v", real=True)
h, k = Function("h", real=True), Function("k", real=True)
x = [Function("x_1", real=True), Function("x_2", real=True)]

tau = Function("tau", real=True)(t)
z = [coordinate(tau) for coordinate in x]
gradient = [k(u, v).diff(variable).subs({u: z[0], v: z[1]}) for variable in (u, v)]
# By how much x misses Σ₁ at the time τ. It is 0 for a solution.
defect = [coordinate(s).diff(s).subs(s, tau) - slope for coordinate, slope in zip(x, gradient, strict=True)]

lemma = Claim(
    "hidden.lemma-3",
    "With dτ/dt = h, the time change τ turns the solution of Σ₁ into that of Σ₂, in the plane",
    Equal(
        [z[i].diff(t).subs(tau.diff(t), h(t)) - h(t) * gradient[i] for i in (0, 1)], [h(t) * part for part in defect]
    ),
    uses=["hidden.picard-lindelof"],
    note="The defect of z in Σ₂ is h(t) times that of x in Σ₁. It holds for as long as x exists at the time τ.",
)

integral = Integral(h(s), (s, 0, t))
clock = Claim(
    "hidden.lemma-3.clock",
    "τ = ∫₀ᵗ h starts at 0, and has the derivative h",
    Equal([integral.subs(t, 0), integral.diff(t)], [0, h(t)]),
    step_of="hidden.lemma-3",
)
