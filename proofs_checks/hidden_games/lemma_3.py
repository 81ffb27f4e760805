"""Lemma 3: if x solves ẋ = ∇k(x), then z(t) = x(∫₀ᵗ h) solves ż = h(t)∇k(z) from the same start. Appendix A."""

from sympy import Derivative, Eq, Function, Integral, Subs, symbols

from verify import Claim, Equal, Every, ForAll

m = symbols("m", integer=True)
t, s, u = symbols("t s u", real=True)
h, x, slope = symbols("h x G", cls=Function)
tau = Integral(h(u), (u, 0, t))

lemma = Claim(
    "hidden.lemma-3",
    "The time change τ = ∫₀ᵗ h turns a solution of Σ₁ into one of Σ₂, in every dimension",
    ForAll(
        [m, t],
        given=[Every([s], then=Eq(Derivative(x(m, s), s), slope(m, s)))],
        then=Eq(Derivative(x(m, tau), t), h(t) * slope(m, tau)),
    ),
    uses=["hidden.picard-lindelof"],
    note="x(m, s) is coordinate m of the solution of Σ₁, and G(m, s) that of ∇k there. The solution is taken to exist "
    "for all time.",
)

clock = Claim(
    "hidden.lemma-3.clock",
    "τ = ∫₀ᵗ h starts at 0, and has the derivative h",
    Equal([Subs(tau, t, 0), Derivative(tau, t)], [0, h(t)]),
    step_of="hidden.lemma-3",
)
