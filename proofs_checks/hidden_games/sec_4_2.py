"""Sections 3.3 and 4.2: a larger λ gives faster convergence.

A larger λ also moves the equilibrium, here to where a sigmoid is flat and the flow is slow.
"""

from sympy import Max, Rational, sqrt

from proofs_checks.hidden_games.notation import pennies, phi, theta, x, y
from verify import Claim
from verify.flows import LocalRate, lam, logit

game = pennies.regularised(lam)
p, q = game.solution().values()
equilibrium = {theta: logit(p), phi: logit(q)}
strengths = [Rational(k, 10) for k in (1, 2, 3, 4, 5, 7, 9)]

faster = Claim(
    "hidden.sec-4.2",
    "A larger λ converges faster",
    LocalRate(game.flow, at=equilibrium, parameter=lam, values=strengths[-3::2], increasing=True),
    note="Section 4.2 says that this holds generally; Section 3.3 says it outright, for every safe start.",
)

# ‖∇f‖² and ‖∇g‖² at the equilibrium of L′.
w_f, w_g = game.weight(x).subs(x, p), game.weight(y).subs(y, q)
repaired = Claim(
    "hidden.sec-4.2.repaired",
    "In matching pennies the local rate is λ times the mean of ‖∇f‖² and ‖∇g‖² at the shifted equilibrium, or less",
    LocalRate(
        game.flow,
        at=equilibrium,
        parameter=lam,
        values=strengths,
        equals=lam * (w_f + w_g) / 2
        - sqrt(Max(0, lam**2 * (w_f - w_g) ** 2 / 4 - w_f * w_g, evaluate=False), evaluate=False),
    ),
    repairs="hidden.sec-4.2",
)
