"""Section 4.2: a WGAN that learns the variance α*² of a Gaussian, with the discriminator v·x² and the penalty v²/2."""

from sympy import Rational, Subs, Symbol, oo, symbols

from proofs_checks.hidden_games import mistakes
from proofs_checks.hidden_games.notation import half, x, y
from verify import Claim, Equal, ForAll
from verify.flows import HiddenGame, Lyapunov, Safety, StochasticSteps, Trajectory, along, gaussian_mean

alpha, v, z_data, z_model = symbols("alpha v z_data z_G", real=True)
target = Symbol("alpha_star", positive=True)

V = (target**2 - alpha**2) * v - v**2 / 2
game = HiddenGame(x * y - y**2 / 2, minimiser={x: target**2 - alpha**2}, maximiser={y: v}, constants=(target,))
at = {alpha: target, v: 0}
H = game.lyapunov(at)

lyapunov = Claim(
    "hidden.wgan",
    "H is a Lyapunov function of the WGAN's flow on α > 0",
    Lyapunov(game.flow, H, at=at, given=[alpha > 0]),
    note="The half-plane α < 0 is its mirror image.",
)

# The discriminator on one sample of the data and one of the generator.
real, fake = v * (target * z_data) ** 2, v * (alpha * z_model) ** 2
on_data, on_model = gaussian_mean(real, z_data), gaussian_mean(fake, z_model)

expectation = Claim(
    "hidden.wgan.expectation",
    "The payoff, from the two expectations",
    Equal(on_data - on_data - v**2 / 2, V),
    step_of="hidden.wgan",
    note="Both expectations are printed over the data's N(0, α*²), so they cancel. The last line is right.",
    mistake=mistakes.lost_variance,
)
expectation_repaired = Claim(
    "hidden.wgan.expectation.repaired",
    "The payoff, with the second expectation over N(0, α²)",
    Equal(on_data - on_model - v**2 / 2, V),
    repairs="hidden.wgan.expectation",
)

hidden = Claim(
    "hidden.wgan.hidden",
    "The payoff is a hidden game",
    Equal(Subs(game.payoff, list(game.outputs), list(game.outputs.values())), V),
    step_of="hidden.wgan",
    note="The text calls α*² − α² G, and v F. Elsewhere F is the minimiser's, and so it is here.",
)

not_convex = Claim(
    "hidden.wgan.not-convex", "The payoff is not convex in α", ForAll([v], given=[v > 0], then=V.diff(alpha, 2) < 0)
)

descent = Claim(
    "hidden.wgan.descent",
    "H falls by the penalty alone",
    Equal(along(H, game.flow), -(v**2)),
    step_of="hidden.wgan",
)

safety = Claim(
    "hidden.wgan.safety",
    "For α* = 1, the starts ±½ and ±2 are safe, and 0 is not",
    Safety(1 - alpha**2, value=0, safe=[-2, -half, half, 2], unsafe=[0], images={-1: (-oo, 1), 1: (-oo, 1)}),
)
degenerate = Claim(
    "hidden.wgan.degenerate",
    "For α* = 0, none of the starts 0 and ±1 is safe",
    Safety(-(alpha**2), value=0, unsafe=[-1, 0, 1], images={-1: (-oo, 0), 1: (-oo, 0)}),
)

converges = Claim(
    "hidden.wgan.converges",
    "With exact expectations, three safe starts learn the variance",
    Trajectory(
        game.flow,
        [{alpha: 2, v: 1, target: 1}, {alpha: Rational(1, 10), v: -1, target: 1}, {alpha: -half, v: 0, target: 2}],
        until=50,
        converges={alpha**2: target**2, v: 0},
        plot={"r": game.distance({x: 0, y: 0})},
    ),
    uses=["hidden.wgan", "hidden.wgan.safety", "hidden.thm-14"],
    enough="observed",
)

stuck = Claim(
    "hidden.wgan.unsafe",
    "From a start with α = 0, nothing is learnt",
    Trajectory(game.flow, {alpha: 0, v: -1, target: 3}, until=30, converges={alpha: 0, v: target**2}),
    uses=["hidden.wgan.safety"],
    enough="observed",
)

sampled = real - fake - v**2 / 2
stochastic = Claim(
    "hidden.wgan.stochastic",
    "From one start, stochastic gradient descent ascent learns it from samples, to within 1/10",
    StochasticSteps(
        {alpha: -sampled.diff(alpha), v: sampled.diff(v)},
        {alpha: 2, v: 1, target: Rational(4, 5)},
        noise=[z_data, z_model],
        step=Rational(1, 50),
        steps=2000,
        batch=256,
        converges={alpha**2: target**2, v: 0},
        within=Rational(1, 10),
    ),
    enough="observed",
)
