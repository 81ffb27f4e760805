"""The paper's objects, shared by its claims.

Identities are derived on a game whose functions are all undefined, with two outputs a player and vector parameters.
Inequalities that come from convexity are stated for vectors of any dimension.
"""

from collections.abc import Mapping

from sympy import Add, Derivative, Expr, Function, Rational, Symbol, symbols

from verify import Objective, dot, vectors
from verify.flows import HiddenGame, sigmoid

x, y, theta, phi = symbols("x y theta phi", real=True)
half = Rational(1, 2)

f1, f2, g1, g2 = outputs = symbols("F_1 F_2 G_1 G_2", real=True)
p1, p2, q1, q2 = symbols("p_1 p_2 q_1 q_2", real=True)
solution = {f1: p1, f2: p2, g1: q1, g2: q2}
theta11, theta12, theta2, phi11, phi12, phi2 = symbols("theta_11 theta_12 theta_2 phi_11 phi_12 phi_2", real=True)
payoff = Function("L", real=True)(*outputs)
generic = HiddenGame(
    payoff,
    minimiser={f1: Function("f_1", real=True)(theta11, theta12), f2: Function("f_2", real=True)(theta2)},
    maximiser={g1: Function("g_1", real=True)(phi11, phi12), g2: Function("g_2", real=True)(phi2)},
)
thetas = [(output, s) for output in generic.minimiser for s in generic.parameters[output]]
phis = [(output, s) for output in generic.maximiser for s in generic.parameters[output]]
# ∂L/∂f at (F(θ), G(φ)).
partial = {output: generic.hide(payoff.diff(output)) for output in outputs}


def rate(quantity: Expr, flow: Mapping[Symbol, Expr]) -> Expr:
    """``along``, with its derivatives left for the kernel to take. Else both sides of an identity may arrive alike."""
    return Add(*(Derivative(quantity, s) * velocity for s, velocity in flow.items() if quantity.has(s)))


L = Objective("L")
F, p = vectors("F p")
G, q = vectors("G q", "y")
H_dot = -dot(F - p, L.grad_x(F, G)) + dot(G - q, L.grad_y(F, G))

xi = Symbol("xi", positive=True)

# Matching pennies, played through sigmoids.
pennies = HiddenGame((x - half) * (y - half), minimiser={x: sigmoid(theta)}, maximiser={y: sigmoid(phi)})
