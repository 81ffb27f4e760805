"""Theorem 11: with sigmoids, the solution's parameters are stable for (1). Appendix E."""

from sympy import And, Eq, Function, symbols

from proofs_checks.hidden_games import printed
from proofs_checks.hidden_games.notation import phi, theta, x, y
from verify import Claim, Equal, ForAll
from verify.flows import H0, ForSafeStarts, HiddenGame, K, Lyapunov, drift, kappa, logit, sigmoid

L = Function("L", real=True)(x, y)
game = HiddenGame(L, minimiser={x: sigmoid(theta)}, maximiser={y: sigmoid(phi)})
f, g = sigmoid(theta), sigmoid(phi)

theorem = Claim(
    "hidden.thm-11",
    "The parameters stay within a distance of the solution's that shrinks with H at the start",
    ForSafeStarts(activations=[f], always=[drift <= 2 * K * H0 / kappa]),
    uses=["hidden.thm-10"],
    enough="observed",
    printed=printed.thm_11,
)

derivative = Claim("hidden.thm-11.sigmoid", "σ′ = σ(1 − σ)", Equal(f.diff(theta), f * (1 - f)), step_of="hidden.thm-11")

system = Claim(
    "hidden.thm-11.system",
    "The system (T), which does not depend on the start, for one output a player",
    Equal(
        [game.velocity(x), game.velocity(y)],
        [-(f**2) * (1 - f) ** 2 * game.hide(L.diff(x)), g**2 * (1 - g) ** 2 * game.hide(L.diff(y))],
    ),
    step_of="hidden.thm-11",
)

inverse = Claim(
    "hidden.thm-11.diffeomorphism",
    "The sigmoid maps the line onto (0, 1) with a positive slope, and the logit inverts it",
    ForAll(
        [theta, x],
        given=[x > 0, x < 1],
        then=And(f > 0, f < 1, f.diff(theta) > 0, Eq(sigmoid(logit(x)), x, evaluate=False)),
    ),
    step_of="hidden.thm-11",
)

a, b = symbols("a b", nonnegative=True)
c, p, q = symbols("c p q", real=True)
quadratic = HiddenGame(
    a * (x - p) ** 2 / 2 + c * (x - p) * (y - q) - b * (y - q) ** 2 / 2, minimiser={x: f}, maximiser={y: g}
)
solution = {x: p, y: q}
lyapunov = Claim(
    "hidden.thm-11.lyapunov",
    "H is a Lyapunov function of (T) for every convex-concave quadratic in two variables",
    Lyapunov(
        quadratic.reduced,
        quadratic.reduced_lyapunov(solution),
        at=solution,
        given=[x > 0, x < 1, y > 0, y < 1, p > 0, p < 1, q > 0, q < 1],
    ),
    step_of="hidden.thm-11",
)
