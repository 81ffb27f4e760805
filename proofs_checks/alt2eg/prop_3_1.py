"""Proposition 3.1: stability from the spectral radius of the Jacobian, and the results cited beside it.

Definition 4 calls z* exponentially stable if ‖z_k − z*‖ ≤ e^(−βk)·‖z₀ − z*‖ for all k ≥ 1, with no constant in front.
"""

from sympy import Abs, Matrix, symbols

from proofs_checks.alt2eg import mistakes, printed
from verify import Cited, Claim, ForAll, NotChecked

a, b, d, x, y = symbols("a b d x y", real=True)
z = Matrix([x, y])
w = Matrix([[a, b], [0, d]]) * z

proposition = Claim(
    "alt2eg.prop-3.1",
    "Proposition 3.1: ρ(Dw) < 1 gives exponential stability as Definition 4 has it",
    ForAll([a, b, d, x, y], given=[Abs(a) < 1, Abs(d) < 1, z.dot(z) > 0], then=w.dot(w) < z.dot(z)),
    note="This is the case k = 1 for a linear triangular map w, whose eigenvalues are a and d. A map that is not "
    "normal can lengthen a vector although ρ < 1, and by linearity it does so in every neighbourhood of 0.",
    mistake=mistakes.no_constant,
    printed=printed.prop_3_1,
)

repaired = Claim(
    "alt2eg.prop-3.1.repaired",
    "Proposition 3.1 with a constant in Definition 4",
    Cited(
        "Galor, Discrete Dynamical Systems, Theorem 4.8; Polyak, Introduction to Optimization, Theorem 2.1.2.1",
        says="For w in C¹, ρ(Dw(z*)) < 1 if and only if ‖z_k − z*‖ ≤ M·e^(−βk)·‖z₀ − z*‖ near z*, for some M, β > 0.",
    ),
    repairs=proposition.id,
)

unstable_manifold = Claim(
    "alt2eg.lemma-A.1",
    "Lemma A.1: the local unstable manifold",
    Cited(
        "Shub, Global Stability of Dynamical Systems, Theorem III.7",
        says="A fixed point of a local diffeomorphism has an invariant disc, tangent to the eigenvalues of modulus "
        "above 1, on which the inverse map contracts.",
    ),
    step_of="alt2eg.prop-3.1.instability",
)

necessary_condition = Claim(
    "alt2eg.second-order-necessary",
    "The second-order necessary condition for a local minimax point",
    Cited(
        "Chae, Kim and Kim, Two-Timescale Extragradient for Finding Local Minimax Points, Proposition 3.2",
        says="At a local minimax point B ⪯ 0; and S_res ⪰ 0 too if h(δ)/δ stays bounded as δ → 0.",
    ),
)

instability = NotChecked(
    "alt2eg.prop-3.1.instability",
    "ρ(Dw) > 1 makes an equilibrium unstable",
    "It ranges over all C¹ maps, and its proof is topological.",
)
