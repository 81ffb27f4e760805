"""Beyond the paper: Theorem 6.1 on named games, each with all three kinds of eigenvalue, and with η < 1/L."""

from sympy import Rational, diag, eye

from proofs_checks.alt2eg.quadratic_games import theorem_6_1
from verify import Claim, Game

GAMES = "alt2eg.thm-6.1.games"
NOTE = (
    "For every c > 0, every start and every n. The bound is on ‖z_n‖², and K is any integer past the two thresholds. "
    "Step j of Algorithm 1 passes through (u(j), v(j))."
)

concave_game = Game(A=[[-2, 1], [1, -1]], B=[[-1, 1], [1, -1]], C=[[1, 0], [2, -2]])
flat_game = Game(A=[[-1, 1, 0], [1, 0, 1], [0, 1, Rational(-999, 1000)]], B=diag(0, 0, -1), C=eye(3))

concave = Claim(
    f"{GAMES}.concave",
    "Theorem 6.1 on a game in 2 + 2 variables that is strictly concave in x, with the kernel of B along no axis",
    theorem_6_1(concave_game, eta=Rational(1, 8)),
    note=NOTE,
)
flat = Claim(
    f"{GAMES}.flat",
    "Theorem 6.1 on a game in 3 + 3 variables with a repeated σ, and with μ = 1/1000",
    theorem_6_1(flat_game, eta=Rational(1, 4)),
    note=NOTE,
)
