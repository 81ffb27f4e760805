"""Theorem 5: the parameters are functions X of the outputs, which then follow the closed system (2). Appendix B."""

from sympy import Function

from proofs_checks.hidden_games.notation import f1, f2, g1, g2, generic, outputs, partial, payoff, theta11, theta12
from verify import Claim, Equal
from verify.flows import along

squared = {output: generic.squared_gradient(output) for output in outputs}
X = {s: Function(f"X_{s}", real=True)(output) for output in outputs for s in generic.parameters[output]}
printed = {
    output: sign * squared[output].subs(X) * payoff.diff(output)
    for output, sign in zip(outputs, (-1, -1, 1, 1), strict=True)
}

theorem = Claim(
    "hidden.thm-5",
    "Along (1), each output moves by ∓‖∇f‖² times its own partial derivative of L, for two outputs a player",
    Equal(
        [generic.velocity(output) for output in outputs],
        [-squared[f1] * partial[f1], -squared[f2] * partial[f2], squared[g1] * partial[g1], squared[g2] * partial[g2]],
    ),
    uses=["hidden.lemma-3", "hidden.eq-1.theta", "hidden.eq-1.repaired"],
    note="That X exists follows from the step below: f rises strictly along a gradient line, so it can be inverted.",
)

equation = Claim(
    "hidden.eq-2",
    "With θ = X(f), the outputs follow a closed system, for two outputs a player",
    Equal([generic.reduced[output] for output in outputs], [printed[output] for output in outputs]),
    uses=["hidden.thm-5"],
)

f = generic.outputs[f1]
ascent = Claim(
    "hidden.thm-5.ascent",
    "Along gradient ascent, f rises at the rate ‖∇f‖², for two parameters",
    Equal(along(f, {theta11: f.diff(theta11), theta12: f.diff(theta12)}), squared[f1]),
    step_of="hidden.thm-5",
)

f_dot = Claim(
    "hidden.thm-5.f-dot",
    "The last line of Appendix B, for f",
    Equal(generic.velocity(f2), squared[f2] * partial[f2]),
    step_of="hidden.thm-5",
    note="The minus sign is dropped. Equation (2) has it.",
)
f_dot_repaired = Claim(
    "hidden.thm-5.f-dot.repaired",
    "The last line of Appendix B, with its minus sign, for two outputs a player",
    Equal(generic.velocity(f2), -squared[f2] * partial[f2]),
    repairs="hidden.thm-5.f-dot",
)

g_dot = Claim(
    "hidden.thm-5.g-dot",
    "The last line of Appendix B, for g, with two outputs a player",
    Equal(generic.velocity(g2), squared[g2] * partial[g2]),
    step_of="hidden.thm-5",
)
