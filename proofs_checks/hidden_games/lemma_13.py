"""Lemma 13: in a strictly convex-concave game, the solutions that a start is safe for attract locally. Appendix G."""

from sympy import And, Eq, Equivalent, symbols

from proofs_checks.hidden_games import mistakes
from proofs_checks.hidden_games.notation import F, G, H_dot, L, generic, p, payoff, q, rate, x, y
from verify import Claim, ConvexConcave, Equal, ForAll, Inequality, NotChecked, Stationary
from verify.flows import ForSafeStarts, HiddenGame, along, residual

lemma = Claim(
    "hidden.lemma-13",
    "From starts near a solution, ∇L tends to 0 at the outputs",
    ForSafeStarts(payoffs="strictly convex-concave", local=True, converges={residual: 0}),
    uses=["hidden.lemma-9", "hidden.thm-10", "hidden.lasalle"],
    enough="observed",
)

# Without activations, H is half the squared distance from the solution.
u, v = symbols("u v", real=True)
plain = HiddenGame(u * v - v**2 / 2, minimiser={u: x}, maximiser={v: y})
H = (x**2 + y**2) / 2

set_e = Claim(
    "hidden.lemma-13.set-E",
    "E = {H = 0} is the set where dH/dt = 0, as LaSalle's principle needs",
    ForAll([x, y], then=Equivalent(Eq(H, 0), Eq(along(H, plain.flow), 0))),
    step_of="hidden.lemma-13",
    note="The dot on H is missing; the lines that follow use dH/dt = 0. The witness is in the game xy − y²/2.",
    mistake=mistakes.lost_dot,
)
set_e_repaired = Claim(
    "hidden.lemma-13.set-E.repaired",
    "On E = {dH/dt = 0}, L(p, G) = L(p, q) = L(F, q)",
    Inequality(
        And(Eq(L(p, G), L(p, q)), Eq(L(p, q), L(F, q))), given=[ConvexConcave(L), Stationary(L, p, q), H_dot >= 0]
    ),
    repairs="hidden.lemma-13.set-E",
    note="dH/dt ≥ 0 is the same as dH/dt = 0, by Lemma 9.",
)

ascent = {g: generic.reduced[g] for g in generic.maximiser}
invariant = Claim(
    "hidden.lemma-13.invariant",
    "While F rests, L rises by a weighted sum of the squares of ∂L/∂g, for two outputs a player",
    Equal(rate(payoff, ascent), sum(generic.weight(g) * payoff.diff(g) ** 2 for g in generic.maximiser)),
    step_of="hidden.lemma-13",
)

w1, w2 = symbols("w_1 w_2", positive=True)
stationary = Claim(
    "hidden.lemma-13.stationary",
    "With positive weights that sum vanishes only at a stationary point, for two terms",
    ForAll([u, v, w1, w2], given=[Eq(w1 * u**2 + w2 * v**2, 0)], then=And(Eq(u, 0), Eq(v, 0))),
    step_of="hidden.lemma-13",
)

at_rest = NotChecked(
    "hidden.lemma-13.at-rest",
    "On the invariant set F stays at p, so ∂L/∂f = 0 there",
    "It is argued from strict convexity and invariance. Only the half about ∂L/∂g is checked.",
)
