"""Theorem 5: the parameters are functions X of the outputs, which then follow the closed system (2). Appendix B."""

from sympy import Derivative, Function

from proofs_checks.hidden_games import mistakes
from proofs_checks.hidden_games.notation import (
    f1,
    f2,
    g2,
    generic,
    outputs,
    partial,
    payoff,
    phis,
    rate,
    theta11,
    theta12,
    thetas,
)
from verify import Claim, Equal, NotChecked

theorem = NotChecked(
    "hidden.thm-5",
    "There are C¹ functions X with θ(t) = X(f(t)), and the outputs follow (2)",
    "That X exists is argued by inverting f along a gradient line. The displays of the proof are checked, and so is "
    "(2) wherever X exists.",
)

squared = {output: generic.squared_gradient(output) for output in outputs}
hidden = generic.hide(payoff)
flow_1 = {s: -Derivative(hidden, s) for _, s in thetas} | {s: Derivative(hidden, s) for _, s in phis}
on_trajectory = {Function(f"X_{s}", real=True)(output): s for output, s in (*thetas, *phis)}

equation = Claim(
    "hidden.eq-2.two-outputs",
    "Along (1), the outputs move as (2) says wherever θ = X(f), for two outputs a player",
    Equal(
        [rate(generic.outputs[output], flow_1) for output in outputs],
        [generic.hide(generic.reduced[output].subs(on_trajectory).doit()) for output in outputs],
    ),
    uses=["hidden.eq-1.theta", "hidden.eq-1.repaired"],
    step_of=theorem.id,
    note="Here f and L are functions of their own arguments, and not slices. "
    "The left side differentiates each output along (1). The right side is that of (2), with θ put for X(f).",
)

f = generic.outputs[f1]
ascent = Claim(
    "hidden.thm-5.ascent",
    "Along gradient ascent, f rises at the rate ‖∇f‖², for two parameters",
    Equal(rate(f, {theta11: f.diff(theta11), theta12: f.diff(theta12)}), squared[f1]),
    step_of="hidden.thm-5",
)

f_dot = Claim(
    "hidden.thm-5.f-dot",
    "The last line of Appendix B, for f",
    Equal(rate(generic.outputs[f2], flow_1), squared[f2] * partial[f2]),
    step_of="hidden.thm-5",
    note="The minus sign is dropped. Equation (2) has it.",
    mistake=mistakes.sign_in_appendix_b,
)
f_dot_repaired = Claim(
    "hidden.thm-5.f-dot.repaired",
    "The last line of Appendix B, with its minus sign, for two outputs a player",
    Equal(rate(generic.outputs[f2], flow_1), -squared[f2] * partial[f2]),
    repairs="hidden.thm-5.f-dot",
)

g_dot = Claim(
    "hidden.thm-5.g-dot",
    "The last line of Appendix B, for g, with two outputs a player",
    Equal(rate(generic.outputs[g2], flow_1), squared[g2] * partial[g2]),
    step_of="hidden.thm-5",
)
