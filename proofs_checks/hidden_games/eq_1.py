"""Equation (1): gradient descent ascent on L(F(θ), G(φ)), and its form by the chain rule."""

from sympy import Derivative

from proofs_checks.hidden_games import mistakes
from proofs_checks.hidden_games.notation import generic, partial, payoff, phis, thetas
from verify import Claim, Equal

hidden = generic.hide(payoff)
chain_rule = {s: generic.outputs[output].diff(s) * partial[output] for output, s in (*thetas, *phis)}

descent = Claim(
    "hidden.eq-1.theta",
    "The flow of θ, for two outputs a player",
    Equal([-Derivative(hidden, s) for _, s in thetas], [-chain_rule[s] for _, s in thetas]),
)

ascent = Claim(
    "hidden.eq-1",
    "The flow of φ, for two outputs a player",
    Equal([-Derivative(hidden, s) for _, s in phis], [chain_rule[s] for _, s in phis]),
    note="The middle term has the minus sign of descent. The last term, which the paper goes on to use, is right.",
    mistake=mistakes.sign_in_1,
)

repaired = Claim(
    "hidden.eq-1.repaired",
    "The flow of φ, with +∇L in the middle, for two outputs a player",
    Equal([Derivative(hidden, s) for _, s in phis], [chain_rule[s] for _, s in phis]),
    repairs="hidden.eq-1",
)
