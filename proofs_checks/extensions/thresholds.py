"""The timescale that other double-step methods need on f = −x² + 2xy, at η = 1/10. Alt2-EG with γ = √τ needs 16.06."""

from sympy import Rational

from verify import Claim, Game, StableExactly
from verify.games import alt2_gda, alternating_eg, tau

game, step, digit = Game([[-2]], [[0]], [[2]]), Rational(1, 10), Rational(1, 1000)

cube_root = Claim(
    "extensions.threshold.cube-root",
    "With γ = τ^(1/3), Alt2-EG is stable from about τ = 8.044 on",
    StableExactly(
        stable=[(alternating_eg(Rational(1, 3)), game, step)], when=tau > Rational("8.044"), within=digit / 2
    ),
)

two_thirds = Claim(
    "extensions.threshold.two-thirds",
    "With γ = τ^(2/3), Alt2-EG is stable from about τ = 64.090 on",
    StableExactly(
        stable=[(alternating_eg(Rational(2, 3)), game, step)], when=tau > Rational("64.090"), within=digit / 2
    ),
)

descent_ascent = Claim(
    "extensions.threshold.alt2-gda",
    "Without the extragradient, the double step with γ = √τ is stable exactly for τ > 36",
    StableExactly(stable=[(alt2_gda, game, step)], when=tau > 36),
)
