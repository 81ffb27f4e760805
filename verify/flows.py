"""Flows, Lyapunov functions and hidden games: the public names."""

from verify.games.hidden import HiddenGame, logit, sigmoid
from verify.games.sections import is_safe
from verify.provers.calculus.flows import along, closed_form
from verify.provers.calculus.gaussian import gaussian_mean
from verify.simulation.paths import time as t
from verify.statements.flows.equilibria import EquilibriumLimit, LocalRate
from verify.statements.flows.gradient_lines import Diverges, Safety
from verify.statements.flows.lyapunov import Lyapunov
from verify.statements.flows.safe_starts import ForSafeStarts
from verify.statements.flows.trajectory import BlowsUp, StochasticSteps, Trajectory
from verify.statements.flows.trap import Trap
from verify.witnesses.gradient_lines import p, w, z
from verify.witnesses.hidden_games import SafeStart, activations, payoffs, safe_starts
from verify.witnesses.hidden_runs import H0, H, K, drift, kappa, lam, r, r0, residual

__all__ = [
    "H0", "BlowsUp", "Diverges", "EquilibriumLimit", "ForSafeStarts", "H", "HiddenGame", "K", "LocalRate", "Lyapunov",
    "SafeStart", "Safety", "StochasticSteps", "Trajectory", "Trap", "activations", "along", "closed_form",
    "drift", "gaussian_mean", "is_safe", "kappa", "lam", "logit", "p", "payoffs", "r", "r0", "residual", "safe_starts",
    "sigmoid", "t", "w", "z",
]  # fmt: skip
