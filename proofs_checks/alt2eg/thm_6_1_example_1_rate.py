"""Beyond the paper: Theorem 6.1 on Example 1, as one statement about the iterates."""

from sympy import Matrix, Rational, sqrt

from proofs_checks.alt2eg.lyapunov_forms import (
    Argument,
    K,
    N,
    V,
    a,
    algorithm_1,
    at_most,
    b,
    evidently,
    is_bounded,
    n,
    put,
    schedule,
    small_from,
    squared_norm,
    starts,
    times,
    within,
)  # fmt: skip
from proofs_checks.alt2eg.run_examples import example_1, k, x, y
from proofs_checks.alt2eg.thm_6_1_example_1 import (
    EXAMPLE,
    Q,
    Q_k,
    Q_next,
    c,
    det_A,
    factor,
    image,
    late,
    links,
    multiple,
    s,
    slope,
    t,
)  # fmt: skip
from verify import Claim, ForAll
from verify.games import eta

nonnegative = ForAll(
    [eta, s, x, y], given=late, then=at_most(0, Q(s, x, y)), using=[links["coordinate"], evidently(x**2)]
)
drift = ForAll(
    [eta, s, t, k, x, y],
    given=[*late, *schedule],
    then=at_most(Q(t, x, y), (1 + s**4) * Q(s, x, y)),
    using=[
        *(links[name] for name in ("slow", "gap", "slope", "coordinate")),
        nonnegative,
        (links["comparison"], {multiple: slope, Q_k: Q(s, x, y)}),
    ],
)
step = ForAll(
    [eta, s, t, k, x, y],
    given=[*late, *schedule],
    then=at_most(Q(t, *image), (1 - 4 / sqrt(k)) * Q(s, x, y)),
    using=[
        nonnegative,
        links["determinant"],
        (drift, {x: image[0], y: image[1]}),
        (links["contraction"], {factor: det_A, Q_k: Q(s, x, y), Q_next: Q(t, *image)}),
        links["margin"],
        times(1 - eta**2 * s, 1 - 4 / sqrt(k), Q(s, x, y)),
    ],
)

# By Lagrange's identity, a step stretches ‖z‖² by at most the sum of the squares of its entries.
A, any_step = image.jacobian([x, y]), [eta < Rational(1, 2), s <= 1]
limits = [Rational(7, 5), 1, Rational(11, 5), 1]
squared = ForAll([a, b], given=within(b, a), then=a**2 <= b**2)
stretches = ForAll(
    [eta, s, x, y],
    given=any_step,
    then=at_most(squared_norm(*image), 9 * squared_norm(x, y)),
    using=[
        *((squared, {a: entry, b: limit}) for entry, limit in zip(A, limits, strict=True)),
        times(squared_norm(*A), 9, squared_norm(x, y)),
        evidently(squared_norm(*A * Matrix([y, -x]))),
    ],
)
threshold, is_late = small_from([eta], [], eta**2 / 4)

theorem = Claim(
    EXAMPLE,
    "Theorem 6.1 on Example 1: ‖z_n‖ ≤ C·‖z₁‖·e^(−2√n)/√n for every n, every start, every c > 0 and every η < 1/2",
    Argument(
        run=algorithm_1(example_1),
        parameters=[eta],
        given=[eta < Rational(1, 2)],
        thresholds=[threshold],
        example={eta: Rational(1, 4), c: 1, K: 64**8, n: 1},
        Q=Q(s, x, y),
        is_late=is_late,
        nonnegative=nonnegative,
        definite=links["definite"],
        upper=ForAll([eta, s, x, y], given=late, then=put(is_bounded, {V: Q(s, x, y), N: x**2 + y**2})),
        schedule=[links["falls"], starts, links["rises"]],
        step=step,
        stretches=stretches,
        D=2,
        G=9,
    ).rate(),
    note="The bound is on ‖z_n‖². K is any integer past the threshold, so C² = 9^K·K^(3/2)·e^(4√K) depends on η and c "
    "alone. It is far from the least such constant. The range of η contains η < 1/L.",
)
