"""Lemma 9: for a convex-concave L and a safe start, H never rises. Appendix C."""

from sympy import And, Derivative, Eq, Expr, Function, Integral, Sum, symbols

from proofs_checks.hidden_games import printed
from proofs_checks.hidden_games.notation import (
    F,
    G,
    H_dot,
    L,
    generic,
    half,
    p,
    payoff,
    pennies,
    phi,
    q,
    solution,
    theta,
)
from verify import Claim, ConvexConcave, Equal, Every, ForAll, Inequality, Stationary, dot
from verify.flows import ForSafeStarts, H, Trajectory, along

hypotheses = [ConvexConcave(L), Stationary(L, p, q)]

# Along one solution of (2), with any numbers N and M of outputs. v and w are ‖∇f_i(X(z))‖² and ‖∇g_j(X(z))‖².
i, j = symbols("i j", integer=True)
N, M = symbols("N M", integer=True, positive=True)
t, t1, t2, z = symbols("t t_1 t_2 z", real=True)
f_, g_, p_, q_ = symbols("f g p q", cls=Function)
v, w = symbols("v w", cls=Function, positive=True)
L_f, L_g = symbols("L_f L_g", cls=Function)  # the partial derivatives of L at (F(t), G(t))
L_FG, L_pG, L_Fq = symbols("L_FG L_pG L_Fq", cls=Function)  # L(F(t), G(t)), L(p, G(t)) and L(F(t), q)


def H_at(t: Expr) -> Expr:
    of_f = Integral((z - p_(i)) / v(i, z), (z, p_(i), f_(i, t)))
    of_g = Integral((z - q_(j)) / w(j, z), (z, q_(j), g_(j, t)))
    return Sum(of_f, (i, 1, N)) + Sum(of_g, (j, 1, M))


during = [t1 <= t, t <= t2]
solves_2 = [
    Every([i, t], given=[i >= 1, i <= N, *during], then=Eq(Derivative(f_(i, t), t), -v(i, f_(i, t)) * L_f(i, t))),
    Every([j, t], given=[j >= 1, j <= M, *during], then=Eq(Derivative(g_(j, t), t), w(j, g_(j, t)) * L_g(j, t))),
]
tangents = [
    Every([t], given=during, then=Sum((p_(i) - f_(i, t)) * L_f(i, t), (i, 1, N)) <= L_pG(t) - L_FG(t)),
    Every([t], given=during, then=Sum((g_(j, t) - q_(j)) * L_g(j, t), (j, 1, M)) <= L_FG(t) - L_Fq(t)),
]

lemma = Claim(
    "hidden.lemma-9",
    "Along a smooth solution of (2) on which L's tangent and saddle inequalities hold, H never rises, for any number "
    "of outputs",
    ForAll(
        [N, M, t1, t2],
        given=[t1 <= t2, *solves_2, *tangents, Every([t], given=during, then=L_pG(t) <= L_Fq(t))],
        then=H_at(t2) <= H_at(t1),
    ),
    uses=["hidden.eq-2"],
    note="The last three hypotheses are the conclusions of hidden.lemma-9.convexity and hidden.lemma-9.saddle, written "
    "in coordinates. Safety enters as the weights v and w being positive. Undefined functions are infinitely "
    "differentiable, which the review does not ask.",
    printed=printed.lemma_9,
)

slope = Claim(
    "hidden.lemma-9.slope",
    "Along such a solution dH/dt ≤ L(p, G) − L(F, q), for any number of outputs",
    ForAll(
        [N, M, t1, t2, t],
        given=[*during, *solves_2, *tangents],
        then=Derivative(H_at(t), t) <= L_pG(t) - L_Fq(t),
    ),
    step_of=lemma.id,
)

expression = Claim(
    "hidden.lemma-9.expression",
    "The expression that Appendix C derives for dH/dt is never positive, in every dimension",
    Inequality(H_dot <= 0, given=hypotheses),
    step_of=lemma.id,
)

derivative = Claim(
    "hidden.lemma-9.derivative",
    "Along (2), the weights cancel in dH/dt, for two outputs a player",
    Equal(
        along(generic.reduced_lyapunov(solution), generic.reduced),
        -sum((f - solution[f]) * payoff.diff(f) for f in generic.minimiser)
        + sum((g - solution[g]) * payoff.diff(g) for g in generic.maximiser),
    ),
    step_of="hidden.lemma-9",
)

convexity = Claim(
    "hidden.lemma-9.convexity",
    "The two tangent inequalities",
    Inequality(
        And(-dot(F - p, L.grad_x(F, G)) <= L(p, G) - L(F, G), dot(G - q, L.grad_y(F, G)) <= L(F, G) - L(F, q)),
        given=[ConvexConcave(L)],
    ),
    step_of="hidden.lemma-9",
)

gap = Claim(
    "hidden.lemma-9.gap",
    "That expression is at most L(p, G) − L(F, q)",
    Inequality(H_dot <= L(p, G) - L(F, q), given=[ConvexConcave(L)]),
    step_of="hidden.lemma-9",
)

saddle = Claim(
    "hidden.lemma-9.saddle",
    "A solution is a saddle point",
    Inequality(And(L(p, G) <= L(p, q), L(p, q) <= L(F, q)), given=hypotheses),
    step_of="hidden.lemma-9",
)

falls = Claim(
    "hidden.lemma-9.flows",
    "H falls along drawn flows",
    ForSafeStarts(falls=[H]),
    uses=["hidden.lemma-9"],
    enough="observed",
)

bilinear = Claim(
    "hidden.lemma-9.bilinear",
    "In a hidden bilinear game H is constant",
    ForSafeStarts(payoffs="bilinear", conserved=[H]),
    uses=["hidden.lemma-9.derivative"],
    enough="observed",
)

energy = pennies.lyapunov({theta: 0, phi: 0})
cycles = Claim(
    "hidden.lemma-9.cycles",
    "From three starts, hidden matching pennies cycles, with H constant",
    Trajectory(
        pennies.flow,
        [{theta: half, phi: 0}, {theta: 1, phi: 1}, {theta: 2, phi: -1}],
        until=300,
        conserved=[energy],
        cycles=True,
        plot={"H": energy},
    ),
    uses=["hidden.lemma-9.derivative"],
    enough="observed",
)
