"""The vectors, assumptions and abbreviations that Sections 3.1, B.4 and D share. The index k is left out."""

from sympy import Eq, S, sqrt, symbols

from verify import Objective, Smooth, StarConvexConcave, norm2, vectors
from verify.games import Gradients, alternating_eg, eta

f = Objective("f")
x, u, x_bar, u_bar, x_next, x_star = vectors("x u xbar ubar x_next x^*")
y, v, y_next, y_star = vectors("y v y_next y^*", "y")
L_x, L_y, L, tau, gamma = symbols("L_x L_y L tau gamma", positive=True)

smooth = Smooth(f, L_x, L_y)
star = StarConvexConcave(f, x_star, y_star)
assumption_1 = [smooth, Eq(L, sqrt(L_x**2 + L_y**2))]

# The library's rule, applied to the symbols: F_alt is its operator at τ = 1.
_method, _gradients = alternating_eg(lambda _: gamma), Gradients(f.grad_x, f.grad_y)
assert _method.operator
F_alt_x, F_alt_y = _method.operator(_gradients, eta, S.One, x, y)
step = dict(zip((x, y), _method.rule(_gradients, eta, tau, x, y), strict=True))

# The abbreviations as the paper prints them.
g, G, h, H = f.grad_x(x, y), f.grad_x(u, v), f.grad_y(x_bar, y), f.grad_y(u_bar, v)
let_x_bar, let_u_bar = Eq(x_bar, x - eta / gamma * g), Eq(u_bar, u - eta / gamma * G)
midpoint = [let_x_bar, Eq(u, x - eta / tau * g), Eq(v, y + eta * h), let_u_bar]
successor = [Eq(x_next, step[x]), Eq(y_next, step[y])]
distance2 = norm2(u - x, v - y)
