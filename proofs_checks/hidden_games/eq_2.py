"""Equation (2), from (1), for one output among any number, with any number P of parameters θ(1, ·), …, θ(P, ·).

An undefined function has a fixed number of arguments, so the output's function is given by its slices at a time t:

    f(m, s, u) is f at (θ₁(s), …, θₘ₋₁(s), u, θₘ₊₁(t), …, θ_P(t)).

So f(P + 1, s, ·) is the output at the time s, and ∂f(m, t, u)/∂u at u = θₘ(t) is entry m of ∇f. L(z) is the payoff as a
function of this output, with the others held at their values at t. σ is −1 for the minimiser and 1 for the maximiser.
"""

from sympy import Derivative, Eq, Expr, Function, Subs, Sum, symbols

from verify import Claim, Every, ForAll, Induction

m = symbols("m", integer=True)
P = symbols("P", integer=True, nonnegative=True)
t, s, u, z, sigma = symbols("t s u z sigma", real=True)
theta, f, X, L = symbols("theta f X L", cls=Function)


def rate(of_s: Expr) -> Expr:
    return Subs(Derivative(of_s, s), s, t)


def slope(of_u: Expr, at: Expr) -> Expr:
    return Subs(Derivative(of_u, u), u, at)


def for_each_parameter(left: Expr, right: Expr) -> object:
    return Every([m], given=[m >= 1, m <= P], then=Eq(left, right, evaluate=False))


# These hold for the slices of any f. In the first slice no parameter moves with s. In the second equation, both sides
# differentiate f with the first m parameters moving.
slices = [
    Eq(rate(f(1, s, theta(1, t))), 0, evaluate=False),
    for_each_parameter(rate(f(m + 1, s, theta(m + 1, t))), rate(f(m, s, theta(m, s)))),
]
output_is_z = for_each_parameter(f(m, t, theta(m, t)), z)
solves_1 = for_each_parameter(rate(theta(m, s)), sigma * slope(L(f(m, t, u)), theta(m, t)))
f_dot = rate(f(P + 1, s, theta(P + 1, t)))


def right_of_2(parameter: Expr) -> Expr:
    return sigma * Sum(slope(f(m, t, u), parameter) ** 2, (m, 1, P)) * Derivative(L(z), z)


chain_rule = Claim(
    "hidden.eq-2.chain-rule",
    "An output moves at the rate ⟨∇f, dθ/dt⟩, for any number of parameters",
    Induction(
        [P, t],
        on=P,
        start=0,
        given=slices,
        then=Eq(f_dot, Sum(slope(f(m, t, u), theta(m, t)) * rate(theta(m, s)), (m, 1, P))),
    ),
    step_of="hidden.eq-2",
    note="f(m, s, u) is the output's function with parameter m set to u, those before it taken at the time s, and "
    "those after it at t. The hypotheses hold for the slices of every smooth function.",
)

any_size = Claim(
    "hidden.eq-2.any-size",
    "Along (1), an output moves at the rate ∓‖∇f‖²·∂L/∂f, for any number of outputs and parameters",
    ForAll(
        [P, t, z, sigma],
        given=[*slices, output_is_z, solves_1],
        then=Eq(f_dot, right_of_2(theta(m, t))),
        using=[chain_rule],
    ),
    uses=[chain_rule.id],
    step_of="hidden.eq-2",
    note="(1) is taken in its first form, as the gradient of L(F(θ), G(φ)), with σ = −1 for θ and σ = 1 for φ.",
)

equation = Claim(
    "hidden.eq-2",
    "Along (1), an output moves as (2) says wherever θ = X(f), for any number of outputs and parameters",
    ForAll(
        [P, t, z, sigma],
        given=[*slices, output_is_z, solves_1, for_each_parameter(theta(m, t), X(m, z))],
        then=Eq(f_dot, right_of_2(X(m, z))),
        using=[any_size],
    ),
    uses=["hidden.lemma-3", "hidden.eq-1.repaired"],
    step_of="hidden.thm-5",
    note="z is the output's value at the time t, and L(z) the payoff with the other outputs held at theirs. "
    "f(m, s, u) is the output's function with parameter m set to u, those before it taken at the time s, and those "
    "after it at t. σ is −1 for the minimiser and 1 for the maximiser. That X exists is assumed. Undefined functions "
    "are infinitely differentiable, which the review does not ask.",
)
