"""Beyond the paper: a proof of Theorem 6.1 as printed, for every f and in every dimension, without Lemma C.1.

Put z* = 0 and s = τ_k^(−1/2). The linear part of a step is I − M + M² for M = ηH_alt, which is extragradient on M. The
hypotheses give a matrix R with f(x, Rx) > 0 to second order. In the norm

    Q(s) = ‖x‖² + s²·‖y − 2Rx‖²

M is strongly monotone and lengthens no vector, so extragradient contracts. That norm falls with s, and it degenerates
only as a power of k, which e^(−2√k) outruns; so Taylor's remainder does no harm.

A vector such as ``Cu`` stands for that product, with the factor η taken into A, B and C. Here u = Rx, v = y − u,
g = Ax + Cy and h = Cᵀx + By. Each hypothesis on δ holds for all vectors once δ is small, since the dimension is finite.
"""

from collections.abc import Callable
from typing import Any

from sympy import And, Eq, Expr, Function, MatMul, MatrixSymbol, Rational, Trace, Transpose, exp, sqrt, symbols

from proofs_checks.alt2eg.lyapunov_forms import (
    D,
    K,
    N,
    V,
    V_next,
    at,
    at_most,
    below_one,
    counts,
    decay,
    degenerates,
    delta,
    instance,
    j,
    n,
    outpaces,
    potential_falls,
    put,
    slow_from,
    starts,
    times,
    weight,
)  # fmt: skip
from proofs_checks.alt2eg.normal_form import P2, U1, U2, V1, B_pinv, Sigma, definition_1
from proofs_checks.alt2eg.run_examples import k
from proofs_checks.alt2eg.thm_6_1_example_1 import c, s, s_k, t
from verify import (
    Claim,
    Equal,
    Every,
    ForAll,
    Induction,
    Inequality,
    Notation,
    Operator,
    blocks,
    dot,
    eps,
    norm2,
    vectors,
)
from verify.games import A, B, C, S_res, alt2_eg, d1, d2, eta

GENERAL = "alt2eg.thm-6.1.general"

# 1. The response R. Along the kernel of B, the player y can add whatever is wanted outside the block of S_res.
R, S = MatrixSymbol("R", d2, d1), MatrixSymbol("S", d1, d1)
read = Notation(A, B, C, R, S, S_res, B_pinv, P2, U1, U2, V1, Sigma)
chosen = [
    read("S = A - C B^+ C^T"),
    read(r"R = -B^+ C^T + P_2 V_1 \Sigma_q^{-1} (U_1^T / 2 - U_1^T S U_1 U_1^T / 2 - U_1^T S U_2 U_2^T)"),
]

response = Claim(
    f"{GENERAL}.response",
    "Some linear response y = Rx makes the Hessian of f(x, Rx) equal to S_res on its subspace, and to I across it",
    Equal(read("A + C R + R^T C^T + R^T B R"), read("U_1 U_1^T + U_2 S_res U_2^T"), given=[*definition_1, *chosen]),
    note="S_res ⪰ 0 is invertible by Assumption 3′, so that Hessian is positive definite.",
)


# 2. M in the norm Q(s).
def pairing(inner: Callable[[Any, Any], Any], s: Expr, *products: Any) -> Any:
    """⟨z, Mz⟩/s² in that norm."""
    x, Ax, Cu, Cv, u, v, Bu, Bv, Rg = products
    along_R = inner(x, Ax) + 2 * inner(x, Cu) + inner(u, Bu)
    return along_R - inner(v, Bv) + s * inner(Cv - Cu, Ax + Cu + Cv) - 2 * s**2 * inner(v - u, Rg)


def pairing_of_columns() -> Any:
    x, v = MatrixSymbol("x", d1, 1), MatrixSymbol("v", d2, 1)
    u, Mz = R * x, eta * blocks(alt2_eg.H.blocks()) * blocks([[x], [R * x + v]])
    covector = blocks([[x / eps - 2 * R.T * (v - u)], [v - u]])  # the gradient of Q/2s²

    def inner(a: Any, b: Any) -> Any:
        return Trace(MatMul(Transpose(a), b))

    Ax, Cu, Cv, Bu, Bv = (eta * product for product in (A * x, C * u, C * v, B * u, B * v))
    return Equal(inner(covector, Mz), pairing(inner, sqrt(eps), x, Ax, Cu, Cv, u, v, Bu, Bv, R * (Ax + Cu + Cv)))


identity = Claim(
    f"{GENERAL}.pairing",
    "In the norm Q(s), ⟨z, Mz⟩ is s² times 2f(x, Rx) − 2f(0, v), up to terms of higher order in s",
    pairing_of_columns(),
    uses=["alt2eg.thm-5.3.matrix"],
    note="Here s² = ε and y = Rx + v. The second column is the gradient of Q/(2s²).",
)

x, g, Ax, Cu, Cv = vectors("x g Ax Cu Cv")
y, u, v, h, Bu, Bv, Rg, Ctg = vectors("y u v h Bu Bv Rg C^Tg", "y")
late = [at_most(delta, 1), at_most(s, delta**2 / 16)]
small_R = at_most(delta * norm2(u), norm2(x))


def Q(s: Expr, x: Expr, w: Expr) -> Expr:
    """Of a point with w = y − 2Rx."""
    return norm2(x) + s**2 * norm2(w)


def weighted(then: Any, terms: list[tuple[Any, Any]], squares: list[tuple[Any, Any]]) -> Inequality:
    """Each hypothesis comes with its multiplier in the proof, and so does each square."""
    return Inequality(then, given=[*late, *(relation for _, relation in terms)], by=[*terms, *squares])


monotone = Claim(
    f"{GENERAL}.monotone",
    "For small s, M is δs²/2-strongly monotone in the norm Q(s)",
    weighted(
        at_most(delta / 2 * Q(s, x, v - u), pairing(dot, s, x, Ax, Cu, Cv, u, v, Bu, Bv, Rg)),
        [
            (1, at_most(delta * norm2(x), dot(x, Ax) + 2 * dot(x, Cu) + dot(u, Bu))),  # f(x, Rx) > 0
            (1 - s / 2, at_most(dot(v, Bv), 0)),  # B ⪯ 0
            (s / 2, at_most(delta * norm2(v), norm2(Cv) - dot(v, Bv))),  # H is invertible
            (s, at_most(norm2(Ax), norm2(x))),  # η < 1/L, as are the next two
            (3 * s / 2, at_most(norm2(Cu), norm2(u))),
            (s**2 / delta, at_most(norm2(Ax + Cu + Cv), norm2(x) + norm2(u + v))),
            (s**2 / delta, at_most(delta * norm2(Rg), norm2(Ax + Cu + Cv))),  # δ‖R‖² ≤ 1, as is the next
            (2 * s / delta, small_R),
        ],
        [
            (s / 2, norm2(Cv + Ax)),
            (s / 2, norm2(Cu - Ax)),
            (s**2, norm2(v - u - Rg)),
            (s**2 / delta, norm2(u + v)),
            (s**2 * (2 / delta - 1 - delta / 2), norm2(v - u)),
        ],
    ),
    uses=[response.id, identity.id],
    note="In order, the hypotheses on vectors say that f(x, Rx) > 0, that B ⪯ 0, that B and C have no common kernel "
    "because H is invertible, that η < 1/L (three of them), and that δ·‖R‖² ≤ 1 (two).",
)

spare, most = s**4 * (1 + 2 / delta), s**2 * (1 - delta / 4)
lipschitz = Claim(
    f"{GENERAL}.lipschitz",
    "For small s, M multiplies Q(s) by 1 − δs² at most",
    weighted(
        at_most(Q(s, s**2 * g, s * Ctg - h - 2 * s**2 * Rg), (1 - delta * s**2) * Q(s, x, y - 2 * u)),
        [
            (s**2 * (1 + delta / 2), at_most(norm2(h), (1 - delta) * (norm2(x) + norm2(y)))),
            (s**2 * (delta / 4 + delta**2 / 2), at_most(norm2(g), norm2(x) + norm2(y))),
            (2 * spare, at_most(norm2(Ctg), norm2(g))),
            (8 * spare * s**2 / delta, at_most(delta * norm2(Rg), norm2(g))),
            (4 * most * (1 + 4 / delta) / delta, small_R),
        ],
        [
            (s**2 * delta / 2, norm2(h + 2 * s / delta * (Ctg - 2 * s * Rg))),
            (spare, norm2(Ctg + 2 * s * Rg)),
            (most * delta / 4, norm2(y - 2 * u - 8 * u / delta)),
            (s**2 * (delta**2 / 16 - delta * s**2), norm2(y - 2 * u)),
        ],
    ),
    uses=["alt2eg.thm-5.3.matrix"],
    note="Mz is (s²g, sCᵀg − h). The first three hypotheses on vectors come from η < 1/L, and the others say that "
    "δ·‖R‖² ≤ 1.",
)

below = Claim(
    f"{GENERAL}.below",
    "For small s, Q(s) is at least s²·‖z‖²/2",
    weighted(
        at_most(s**2 * (norm2(x) + norm2(y)), 2 * Q(s, x, y - 2 * u)),
        [(8 * s**2 / delta, small_R)],
        [(s**2, norm2(y - 4 * u))],
    ),
)
above = Claim(
    f"{GENERAL}.above",
    "For small s, Q(s) is at most 2‖z‖²",
    weighted(
        at_most(Q(s, x, y - 2 * u), 2 * (norm2(x) + norm2(y))),
        [(8 * s**2 / delta, small_R)],
        [(s**2, norm2(y + 2 * u))],
    ),
)
shrinks = Claim(
    f"{GENERAL}.shrinks",
    "Q(s) falls with s, so a change of timescale costs nothing",
    Inequality(at_most(Q(t, x, y), Q(s, x, y)), given=[t <= s]),
)

# 3. A step, in any inner product. It is used in that of Q(s), with m = δs²/2.
M, (z, middle, linear, remainder), m = Operator("M"), vectors("z w Az r"), symbols("m", positive=True)
strongly, short = (
    at_most(m * norm2(middle), dot(M(middle), middle)),
    at_most(norm2(M(z) - M(middle)), (1 - 2 * m) * norm2(z - middle)),
)

extragradient = Claim(
    f"{GENERAL}.extragradient",
    "So extragradient on M multiplies the squared norm by 1 − m at most",
    Inequality(
        at_most(norm2(z - M(middle)), (1 - m) * norm2(z)),
        given=[Eq(middle, z - M(z)), strongly, short],
        by=[(2, strongly), (1, short)],
    ),
    uses=[monotone.id, lipschitz.id],
    note="The norm is that of Q(s), and m = δs²/2. The last hypothesis is the bound on M, at z − w.",
)

contracts = at_most(norm2(linear), (1 - m) * norm2(z))
perturbed = Claim(
    f"{GENERAL}.remainder",
    "Taylor's remainder r adds a multiple of ‖r‖²/m",
    Inequality(
        at_most(norm2(linear + remainder), (1 - m / 2) * norm2(z) + (1 + 2 / m) * norm2(remainder)),
        given=[contracts],
        by=[(1 + m / 2, contracts), (m / 2, norm2(linear - 2 * remainder / m))],
    ),
    uses=[extragradient.id],
)

# 4. The run. N(j) is ‖z_j‖² and V(j) is Q(s_j) at z_j. E allows for the ball and the constant of Taylor's bound.
E = symbols("E", positive=True)
size, form = symbols("N V", cls=Function, nonnegative=True)
s_j, s_n = (s_k.xreplace({k: index}) for index in (j, n))
threshold, is_slow = slow_from([delta], 1024 / delta**2)
parameters = [delta, E, c, K, n]
bounds_size = Every([j], given=[j >= K], then=at_most(s_j**2 * size(j), 2 * form(j)))
in_ball = at_most(E * size(j), 1)
next_form = at_most(form(j + 1), (1 - delta * s_j**2 / 4) * form(j) + E * size(j) ** 2 / s_j**2)
bounds_step = Every([j], given=[j >= K, in_ball], then=next_form)
run = [at_most(delta, 1), threshold, bounds_size, bounds_step, n >= K]

size_at_n = ForAll([c, K, n], given=[bounds_size, n >= K], then=at_most(s_n**2 * size(n), 2 * form(n)))
step_at_n = ForAll(parameters, given=[bounds_step, n >= K, put(in_ball, {j: n})], then=put(next_form, {j: n}))


def is_near(n: Expr) -> Expr:
    return at_most(form(n) * weight(n), delta / (32 * E))


tiny = at_most(V, delta * s**8 / (32 * E))
outrun = ForAll(
    [delta, E, k, s, V],
    given=[k >= 1, k * s**4 >= 1, V >= 0, at_most(V * weight(k), delta / (32 * E))],
    then=tiny,
    using=[
        (ForAll([t], then=at_most(t, exp(4 * t))), {t: sqrt(k)}),
        times(sqrt(k), exp(4 * sqrt(k)), k ** Rational(3, 2) * V * s**8),
        times(V * weight(k), delta / (32 * E), s**8),
        times(1, k * s**4, (1 + k * s**4) * V),
    ],
)
absorbed = ForAll(
    [delta, E, s, N, V],
    given=[at_most(delta, 1), s <= 1, N >= 0, V >= 0, at_most(s**2 * N, 2 * V), tiny],
    then=And(at_most(E * N, 1), at_most(E * N**2 / s**2, delta * s**2 * V / 8)),
    using=[
        times(s**2 * N, delta * s**8 / (16 * E), E / s**2),
        ForAll([delta, s], given=[at_most(delta, 1), s <= 1], then=at_most(delta * s**6, 1)),
        times(E * N, delta * s**6 / 16, N / s**2),
        times(s**2 * N, 2 * V, delta * s**2),
    ],
)
now = {k: n, s: s_n, N: size(n), V: form(n), V_next: form(n + 1), D: 2}
falls = instance(
    potential_falls,
    now,
    parameters,
    [*run, is_near(n)],
    counts,
    size_at_n,
    *(at(lemma, now) for lemma in (starts, below_one, is_slow, outrun, absorbed)),
    step_at_n,
    at(outpaces, {**now, delta: delta / 8}),
)
potential = Induction(
    parameters,
    on=n,
    start=K,
    given=[*run, is_near(K)],
    then=at_most(form(n) * weight(n), form(K) * weight(K)),
    using=[(falls, {n: "n - 1"})],
)

rate = Claim(
    f"{GENERAL}.rate",
    "So a run that is near z* at a late step K stays near it, and ‖z_n‖ is at most a multiple of e^(−2√n)/√n",
    ForAll(
        parameters,
        given=[*run, is_near(K)],
        then=at_most(size(n), 2 * form(K) * weight(K) * decay),
        using=[
            counts,
            potential,
            size_at_n,
            at(starts, now),
            at(degenerates, now),
            times(form(n) * weight(n), form(K) * weight(K), decay),
        ],
        example={delta: 1, E: 1, c: 1, K: 2**20, n: 2**20},
    ),
    uses=[perturbed.id, below.id, above.id, shrinks.id],
    note="N(j) is ‖z_j‖² and V(j) is Q(s_j) at z_j. If the remainder is at most M₂‖z‖² within the distance δ₁, then "
    "the steps before this one give its hypotheses for E = max(10M₂²/δ, 1/δ₁²), once K is so large that s_K ≤ δ²/16.",
)
