"""Beyond the paper: Theorem 6.1 for every quadratic game in which each player has one variable.

For f = Ax²/2 + Cxy + By²/2, its hypotheses leave two cases: B = 0 with C ≠ 0, and B < 0 with S = A − C²/B > 0.
A step is I − M + M² for M = ηH_alt. The lemmas are in α = ηA, β = ηC and μ = −ηB, which η < 1/L keeps within (−1, 1).
"""

from sympy import And, Expr, Matrix, Ne, Rational, eye, sqrt, symbols

from proofs_checks.alt2eg.lyapunov_forms import (
    Argument,
    D,
    K,
    N,
    V,
    V_next,
    a,
    algorithm_1,
    at_most,
    b,
    degenerates,
    delta,
    evidently,
    instance,
    is_bounded,
    n,
    outpaces,
    put,
    schedule,
    slow_from,
    small_from,
    squared_norm,
    starts,
    times,
    within,
)  # fmt: skip
from proofs_checks.alt2eg.run_examples import k, x, y
from proofs_checks.alt2eg.thm_6_1_example_1 import Q_k, c, links, multiple, s, t
from verify import Claim, ForAll
from verify.games import eta

A, B, C, alpha, beta, mu, g, h, u, w = symbols("A B C alpha beta mu g h u w", real=True)
z, norm2 = Matrix([x, y]), x**2 + y**2


def step_of(M: Matrix) -> Matrix:
    return eye(2) - M + M * M


M = Matrix([[alpha * s**2, beta * s**2], [-beta + alpha * beta * s, mu + beta**2 * s]])

# Any step, in both cases. By Lagrange's identity, M stretches ‖z‖² by at most the sum of the squares of its entries.
any_M = Matrix([[g, h], [u, w]])
once, twice, quarter_turn = any_M * z, any_M * any_M * z, Matrix([[0, 1], [-1, 0]])
extragradient = ForAll(
    [*any_M, x, y],
    given=[at_most(squared_norm(*any_M), 10)],
    then=at_most(squared_norm(*z - once + twice), 22**2 * norm2),
    using=[
        times(squared_norm(*any_M), 10, 33 * norm2 + 3 * squared_norm(*once)),
        evidently(
            151 * norm2
            + squared_norm(*z + once, *z - twice, *once + twice)
            + 33 * squared_norm(*any_M * quarter_turn * z)
            + 3 * squared_norm(*any_M * quarter_turn * once)
        ),
    ],
)
any_step = [*within(1, alpha, beta, mu), s <= 1]
stretches = ForAll(
    [alpha, beta, mu, s, x, y],
    given=any_step,
    then=at_most(squared_norm(*step_of(M) * z), 22**2 * norm2),
    using=[
        ForAll(
            [alpha, beta, mu, s],
            given=any_step,
            then=And(at_most(squared_norm(*M[0, :]), 2), *(at_most(entry**2, 4) for entry in M[1, :])),
        ),
        (extragradient, dict(zip(any_M, M, strict=True))),
    ],
)


def definite(variables: list[Expr], given: list[Expr], Q: Expr, *using: object) -> ForAll:
    """From lemmas that give s²·‖z‖² ≤ 3Q."""
    return instance(degenerates, {D: 3, N: norm2, V: Q}, [*variables, s, k, x, y], [*given, k * s**4 >= 1], *using)


# B = 0. As on Example 1, a step multiplies the form by its determinant.
def turning(s: Expr, x: Expr, y: Expr) -> Expr:
    return (1 - alpha * s) * x**2 + (alpha * s / beta - beta) * s * x * y + s**2 * y**2


late = [*within(1, alpha, beta), Ne(beta, 0), s <= beta**2 / 16]
A_k = step_of(M.subs(mu, 0))
image, det_A, Q = A_k * z, A_k.det(method="berkowitz").expand(), turning(s, x, y)
e = symbols("e", positive=True)
cross = ForAll(
    [alpha, beta, e], given=[*late[:-1], e <= beta**2 / 8], then=And(*within(Rational(9, 8), alpha * e / beta - beta))
)
near = [*within(Rational(1, 16), g), *within(Rational(9, 8), h)]
shape = (1 - g) * x**2 + h * x * w + w**2
shapes = ForAll(
    [g, h, x, w],
    given=near,
    then=And(at_most(x**2, 2 * shape), at_most(x**2 + w**2, 3 * shape), at_most(shape, 2 * (x**2 + w**2))),
)
slopes = ForAll([g, h, x, w], given=near, then=at_most(g * x**2 - h * x * w - w**2, x**2))
small_terms = ForAll([alpha, beta, s], given=late, then=And(*within(Rational(1, 16), alpha * s), s**2 <= 1))
bounds = ForAll(
    [alpha, beta, s, x, y],
    given=late,
    then=And(at_most(0, Q), at_most(x**2, 2 * Q), at_most(s**2 * norm2, 3 * Q), put(is_bounded, {V: Q, N: norm2})),
    using=[
        small_terms,
        (cross, {e: s}),
        (shapes, {g: alpha * s, h: alpha * s / beta - beta, w: s * y}),
        evidently(x**2),
        times(s**2, 1, x**2),
        times(s**2, 1, y**2),
    ],
)
slope = alpha * x**2 + (beta - alpha * (s + t) / beta) * x * y - (s + t) * y**2
drift = ForAll(
    [alpha, beta, s, t, k, x, y],
    given=[*late, *schedule],
    then=at_most(turning(t, x, y), (1 + s**4) * Q),
    using=[
        bounds,
        small_terms,
        links["slow"],
        links["gap"],
        (cross, {e: s + t}),
        (slopes, {g: alpha * s, h: alpha * (s + t) / beta - beta, w: s * y}),
        times(0, s * t, y**2),
        (links["comparison"], {multiple: slope, Q_k: Q}),
    ],
)
margin = ForAll(
    [e, s, k], given=[e <= 1, s <= e / 16, k * s**4 >= 1], then=(1 + s**4) * (1 - e * s / 2) <= 1 - 4 / sqrt(k)
)
threshold, is_late = small_from([beta], [Ne(beta, 0)], beta**2 / 16)
scaled = {alpha: eta * A, beta: eta * C}

degenerate = Claim(
    "alt2eg.thm-6.1.plane.degenerate",
    "Theorem 6.1 for f = Ax²/2 + Cxy with C ≠ 0, for every n, every start, every c > 0 and every η < 1/L",
    Argument(
        run=algorithm_1(A * x**2 / 2 + C * x * y),
        parameters=[eta, A, C],
        given=[*within(1, eta * A, eta * C), Ne(C, 0)],
        thresholds=[threshold.xreplace(scaled)],
        example={eta: Rational(1, 4), A: -2, C: 2, c: 1, K: 64**8, n: 1},
        values=scaled | {mu: 0},
        Q=Q,
        is_late=is_late,
        definite=definite([alpha, beta], late, Q, bounds),
        upper=bounds,
        schedule=[links["falls"], starts, links["rises"]],
        nonnegative=bounds,
        step=ForAll(
            [alpha, beta, s, t, k, x, y],
            given=[*late, *schedule, at_most(0, Q)],
            then=at_most(turning(t, *image), (1 - 4 / sqrt(k)) * Q),
            using=[
                (drift, {x: image[0], y: image[1]}),
                ForAll([alpha, beta, s], given=late, then=at_most(det_A, 1 - beta**2 * s / 2)),
                times(det_A, 1 - beta**2 * s / 2, (1 + s**4) * Q),
                (margin, {e: beta**2}),
                times((1 + s**4) * (1 - beta**2 * s / 2), 1 - 4 / sqrt(k), Q),
            ],
        ),
        stretches=stretches,
        D=3,
        G=22**2,
    ).rate(),
    note="x and y are numbers. The bound is on ‖z_n‖², K is any integer past the threshold, and the range of η "
    "contains η < 1/L.",
)

# B < 0. With ρ = β/μ, the distance w = y − ρx from the best response falls fast, and x slowly, by S·s² a step.
S, low, E = symbols("S l E", positive=True)
rho, p = symbols("rho p", real=True)


def settling(s: Expr, x: Expr, y: Expr) -> Expr:
    return x**2 + s * (y - rho * x) ** 2


young = ForAll(
    [g, h, low, E, x, w],
    given=[low <= g, g <= 1, h**2 <= E * low],
    then=at_most(((1 - g) * x + h * w) ** 2, (1 - low) * x**2 + E * w**2),
    using=[
        times(g, 1, (g * x - h * w) ** 2 / g),
        times(low, g, E),
        times(h**2, E * g, w**2 / g),
        times(low, g, x**2),
    ],
)
product = ForAll([a, b, E], given=[a**2 <= E, *within(1, b)], then=a**2 * b**2 <= E)

margins = [delta <= S, delta * S <= 1, *within(1, delta * rho, rho * mu), delta <= mu * (1 - mu)]
small = [*margins, s <= delta**2 / 32]
lean = rho * mu - rho * s
gap_x = p * (1 - p - s * u)
gap_w = (mu + s * u) * (1 - mu - s * u) - p * s * u
trace = p + mu + s * u - 1
gaps = ForAll(
    [s, delta, mu, p, u],
    given=[p > 0, p <= s, s <= delta / 128, delta <= mu * (1 - mu), *within(2, u)],
    then=And(at_most(p / 2, gap_x), at_most(gap_x, 1), at_most(delta / 2, gap_w), at_most(gap_w, 1), *within(1, trace)),
)
sizes = [
    ForAll([mu, delta], given=[delta <= mu * (1 - mu)], then=delta <= Rational(1, 4)),
    ForAll(
        [s, delta],
        given=[delta <= Rational(1, 4), s <= delta**2 / 32],
        then=And(s <= delta / 128, 2 * s / delta <= delta / 16, s**2 <= 1),
    ),
    ForAll(
        [s, delta, rho],
        given=[delta <= 1, s <= delta**2 / 32, *within(1, delta * rho)],
        then=And(*within(1, rho * s), s * rho**2 <= Rational(1, 32)),
    ),
]
here = {p: S * s**2, u: rho * mu * lean}
image = step_of(M.xreplace({alpha: S - rho**2 * mu, beta: rho * mu})) * z
Q, W, turn = settling(s, x, y), y - rho * x, trace.xreplace(here)
contraction = ForAll(
    [S, rho, mu, delta, s, x, y],
    given=small,
    then=at_most(settling(s, *image), (1 - delta * s**2 / 4) * Q),
    using=[
        *sizes,
        ForAll(
            [s, delta, S],
            given=[delta <= 1, s <= delta**2 / 32, delta * S <= 1],
            then=And(S * s**2 <= s, s * S / delta <= Rational(1, 32)),
        ),
        (
            ForAll([a, b], given=[*within(1, a), *within(2, b)], then=And(*within(2, a * b), a**2 <= 1, b**2 <= 4)),
            {a: rho * mu, b: lean},
        ),
        (gaps, here),
        (product, {a: rho * mu, b: turn, E: 1}),
        (product, {a: lean, b: turn, E: 4}),
        times(delta, S, s**4 / delta),
        times((rho * mu * turn) ** 2, 1, s**4),
        times((lean * turn) ** 2, 4, s**2 * S**2),
        (young, {g: gap_x.xreplace(here), h: s**2 * rho * mu * turn, low: S * s**2 / 2, E: 2 * s**2 / delta, w: W}),
        (
            young,
            {g: gap_w.xreplace(here), h: s * S * lean * turn, low: delta / 2, E: 8 * s**2 * S**2 / delta, x: W, w: x},
        ),
        times((image[1] - rho * image[0]) ** 2, (1 - delta / 2) * W**2 + 8 * s**2 * S**2 * x**2 / delta, s),
        times(s * S / delta, Rational(1, 32), S * s**2 * x**2),
        times(delta, S, s**2 * x**2),
        times(2 * s / delta, delta / 4, s * W**2),
        times(s**2, 1, delta * s * W**2),
    ],
)
threshold, is_late = small_from([delta], [], delta**2 / 32)
second, is_slow = slow_from([delta], 256 / delta**2)
scaled = {alpha: eta * A, beta: eta * C, mu: -eta * B, rho: -C / B, S: eta * (A - C**2 / B)}

concave = Claim(
    "alt2eg.thm-6.1.plane.concave",
    "Theorem 6.1 for f = Ax²/2 + Cxy + By²/2 with B < 0 < A − C²/B, for every n, every start, every c > 0 and every "
    "η < 1/L",
    Argument(
        run=algorithm_1(A * x**2 / 2 + C * x * y + B * y**2 / 2),
        parameters=[eta, A, B, C, delta],
        given=[B < 0, *within(1, eta * A), *(condition.xreplace(scaled) for condition in margins)],
        thresholds=[threshold, second],
        example={eta: Rational(1, 2), A: 0, B: -1, C: 1, delta: Rational(1, 4), c: 1, K: 512**8, n: 1},
        values=scaled,
        Q=Q,
        is_late=is_late,
        definite=definite(
            [S, rho, mu, delta],
            small,
            Q,
            *sizes,
            evidently(s**2 * (y - 2 * rho * x) ** 2 + s * W**2 + 31 * x**2 / 16),
            times(s * rho**2, Rational(1, 32), 2 * s * x**2),
            times(s, 1, 2 * s * W**2 + x**2 / 16),
            times(s**2, 1, x**2),
        ),
        upper=ForAll(
            [S, rho, mu, delta, s, x, y],
            given=small,
            then=put(is_bounded, {V: Q, N: norm2}),
            using=[
                *sizes,
                evidently(s * (y + rho * x) ** 2),
                times(s * rho**2, Rational(1, 2), x**2),
                times(s, 1, y**2),
            ],
        ),
        schedule=[links["falls"], is_slow],
        nonnegative=evidently(Q),
        step=instance(
            outpaces,
            {delta: delta / 4, V: Q, V_next: settling(t, *image)},
            [S, rho, mu, delta, s, t, k, x, y],
            [*small, t <= s, at_most(256 / delta**2, k * s**4)],
            contraction,
            times(t, s, (image[1] - rho * image[0]) ** 2),
        ),
        stretches=stretches,
        D=3,
        G=22**2,
    ).rate(),
    note="x and y are numbers, and the bound is on ‖z_n‖². For such a game and η < 1/L, every small enough δ > 0 meets "
    "the hypotheses, and K is any integer past the two thresholds.",
)
