"""Theorem 16: with an invertible Hessian, the equilibrium of L′ tends to that of L as λ → 0. Appendix I."""

from sympy import Derivative, Matrix, hessian, symbols

from proofs_checks.hidden_games import printed
from proofs_checks.hidden_games.notation import generic, outputs, payoff, phi, theta, x, y
from verify import Claim, Equal
from verify.flows import EquilibriumLimit, HiddenGame, lam

f1, f2, g1, g2 = outputs
a11, a12, a22, b11, b12, b22 = symbols("a_11 a_12 a_22 b_11 b_12 b_22", real=True)
F, G = Matrix([f1, f2]), Matrix([g1, g2])
A, B, C = Matrix([[a11, a12], [a12, a22]]), Matrix([[b11, b12], [b12, b22]]), Matrix(2, 2, symbols("c_1:5", real=True))
quadratic = HiddenGame(
    F.dot(A * F) / 2 + F.dot(C * G) - G.dot(B * G) / 2 + Matrix(outputs).dot(symbols("u_1:5", real=True)),
    minimiser=generic.minimiser,
    maximiser=generic.maximiser,
)

theorem = Claim(
    "hidden.thm-16",
    "A small λ moves the equilibrium little, for quadratics with two outputs a player",
    EquilibriumLimit(quadratic.regularised(lam).payoff, of=quadratic.payoff, variables=outputs, parameter=lam),
    uses=["hidden.implicit-function"],
    note="The paper assumes throughout that L has a solution.",
    printed=printed.thm_16,
)

a, b = symbols("a b", real=True)
bilinear = HiddenGame((x - a) * (y - b), minimiser={x: theta}, maximiser={y: phi})
example = Claim(
    "hidden.thm-16.bilinear",
    "The shift in a bilinear game",
    EquilibriumLimit(bilinear.regularised(lam).payoff, of=bilinear.payoff, variables=[x, y], parameter=lam),
    uses=["hidden.thm-16"],
)

gradient = Matrix([generic.regularised(lam).payoff.diff(output) for output in outputs])
conditions = Claim(
    "hidden.thm-16.kkt",
    "The equilibrium conditions of L′, for two outputs a player",
    Equal(
        gradient,
        [
            *(payoff.diff(f) + lam * f for f in generic.minimiser),
            *(payoff.diff(g) - lam * g for g in generic.maximiser),
        ],
    ),
    step_of="hidden.thm-16",
)

jacobian = Claim(
    "hidden.thm-16.jacobian",
    "At λ = 0 their Jacobian is the Hessian of L, for two outputs a player",
    Equal(
        [Derivative(part.xreplace({lam: 0}), output) for part in gradient for output in outputs],
        list(hessian(payoff, outputs)),
    ),
    step_of="hidden.thm-16",
)
