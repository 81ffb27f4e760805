"""Theorem 6.1 for a quadratic game of any size: a search for its Lyapunov form, and the statement of its rate.

The form is Q(s) = ‖x‖² + s²·‖y − 2Rx‖², for a matrix R with f(x, Rx) > 0. ``thm_6_1_general`` shows why it serves.
Nothing here is trusted: each sum of squares that is found goes to the kernel, which checks it against Algorithm 1.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import chain
from math import ceil
from typing import Any

import numpy
from sympy import QQ, And, Eq, Expr, Function, Integer, Matrix, Rational, S, Symbol, symbols
from sympy.polys.matrices import DomainMatrix

from proofs_checks.alt2eg.lyapunov_forms import (
    Argument,
    D,
    K,
    N,
    V,
    V_next,
    at_most,
    degenerates,
    delta,
    evidently,
    instance,
    is_bounded,
    j,
    n,
    outpaces,
    put,
    slow_from,
    small_from,
    squared_norm,
    times,
)  # fmt: skip
from proofs_checks.alt2eg.run_examples import increasing, k
from proofs_checks.alt2eg.sums_of_squares import (
    added,
    is_positive_definite,
    is_sum_of_squares,
    multiplied,
    raised,
    squares,
    sum_of_squares,
)
from proofs_checks.alt2eg.thm_6_1_example_1 import c, links, s, t
from verify import ForAll, Game, InputError
from verify.games import alt2_eg, gradients

MOST_VARIABLES = 12  # the kernel's identities hold few symbols, and each variable comes at several steps
MOST_C = 1000  # past it, or its inverse, the least K is too long to write down
HALVINGS = 400
STRETCHES = [4**i for i in range(1, 33)]
POLYNOMIALS = QQ[s]


def _halves() -> Iterator[Rational]:
    yield from (Rational(1, 2**i) for i in range(HALVINGS))
    raise InputError(f"no form was found with constants above 2^−{HALVINGS}: the game is too badly scaled")


def _positive(value: Any, name: str) -> Rational:
    try:
        number = Fraction(str(value))  # a float counts as the decimal that it prints as
    except (ValueError, ZeroDivisionError):
        raise InputError(f"{name} must be a rational number, not {value!r}") from None
    if number <= 0:
        raise InputError(f"{name} must be positive, not {number}")
    return Rational(number)


def _scaled(game: Game, eta: Rational) -> list[DomainMatrix]:
    """ηA, ηB and ηC, if they meet the hypotheses. Of η < 1/L only η·‖B‖ < 1 is needed."""
    if not isinstance(game, Game):
        raise InputError(f"the game must be a Game(A, B, C), not {type(game).__name__}")
    if min(game.d1, game.d2) < 1 or game.d1 + game.d2 > MOST_VARIABLES:
        raise InputError(f"each player needs a variable, and together they may have at most {MOST_VARIABLES}")
    A, B, C = (DomainMatrix.from_Matrix(eta * block).convert_to(QQ) for block in (game.A, game.B, game.C))
    if squares((-B).to_list()) is None:
        raise InputError("Theorem 6.1 does not apply: B has a positive eigenvalue")
    if game.classification == "strict-non-minimax":
        raise InputError("Theorem 6.1 does not apply: S_res has a negative eigenvalue")
    if not game.assumption_3_prime:
        raise InputError("Theorem 6.1 does not apply: H is singular, against Assumption 3′")
    if not is_positive_definite(DomainMatrix.eye(B.shape, QQ) + B):
        raise InputError(f"Theorem 6.1 does not apply: η = {eta} is at least 1/‖B‖, and so is not below 1/L")
    return [A, B, C]


def _response(A: DomainMatrix, B: DomainMatrix, C: DomainMatrix) -> DomainMatrix:
    """An R with f(x, Rx) > 0 for all x ≠ 0: the best response of a player y who pays a little for ‖y‖²."""
    identity = DomainMatrix.eye(B.shape, QQ)
    responses = ((identity * QQ.from_sympy(price) - B).inv() * C.transpose() for price in _halves())
    return next(R for R in responses if is_positive_definite(A + C * R + (C * R).transpose() + R.transpose() * B * R))


def _times(rows: DomainMatrix, factor: Expr | int) -> DomainMatrix:
    return rows * POLYNOMIALS(factor)


def _step(A: DomainMatrix, B: DomainMatrix, C: DomainMatrix) -> DomainMatrix:
    """I − M + M², for M = ηH_alt."""
    slope_x, slope_y = A.hstack(C), C.transpose().hstack(B)
    M = _times(slope_x, s**2).vstack(_times(C.transpose() * slope_x, s) - slope_y)
    return DomainMatrix.eye(M.shape, POLYNOMIALS) - M + M * M


def _size(rows: DomainMatrix, z: Sequence[Symbol]) -> Expr:
    """The squared norm of rows·z."""

    def product(row: list[Any]) -> Expr:
        return added(*(multiplied(POLYNOMIALS.to_sympy(e), name) for e, name in zip(row, z, strict=True) if e))

    return added(*(raised(product(row), 2) for row in rows.to_list()))


def _run(game: Game, eta: Rational, x: Sequence[Symbol], y: Sequence[Symbol]) -> Expr:
    """Algorithm 1 at step j, with its points (u, v) in the middle."""

    def point(*names: Sequence[Symbol], index: Expr = j) -> list[Any]:
        return [numpy.array([Function(name.name)(index) for name in part]) for part in names]

    def stepped(*at: Any) -> list[Any]:
        assert alt2_eg.operator
        slopes = alt2_eg.operator(gradients(game, Integer), eta, increasing(c).subs(k, j), *at)
        return [start - eta * slope for start, slope in zip(now, slopes, strict=True)]

    now, middle = point(x, y), point(symbols(f"u1:{game.d1 + 1}"), symbols(f"v1:{game.d2 + 1}"))
    names, values = chain(*middle, *point(x, y, index=j + 1)), chain(*stepped(*now), *stepped(*middle))
    return And(*(Eq(name, value, evaluate=False) for name, value in zip(names, values, strict=True)))


def lyapunov_argument(game: Game, eta: Any) -> Argument:
    """The form ``Q`` that is found, with the lemmas on it."""
    eta = _positive(eta, "η")
    blocks = _scaled(game, eta)
    A, B, C, R = (block.convert_to(POLYNOMIALS) for block in (*blocks, _response(*blocks)))
    step = _step(A, B, C)
    identity = DomainMatrix.eye(step.shape, POLYNOMIALS)
    rows_x = identity[: game.d1, :]
    rows_w = identity[game.d1 :, :] - _times(R * rows_x, 2)
    form = rows_x.transpose() * rows_x + _times(rows_w.transpose() * rows_w, s**2)
    fall, stretched = form - step.transpose() * form * step, step.transpose() * step

    def late_gaps(margin: Rational) -> list[DomainMatrix]:
        """For s ≤ margin, a step multiplies Q by 1 − margin·s² at most, and s²·‖z‖²/2 ≤ Q ≤ 2‖z‖²."""
        return [
            fall - _times(form, margin * s**2),
            _times(form, 2) - _times(identity, s**2),
            _times(identity, 2) - form,
        ]

    def early_gap(G: int) -> DomainMatrix:
        """For s ≤ 1, a step multiplies ‖z‖² by G at most."""
        return _times(identity, G) - stretched

    margin = next(half for half in _halves() if all(is_sum_of_squares(gap, half) for gap in late_gaps(half)))
    G = next((G for G in STRETCHES if is_sum_of_squares(early_gap(G), S.One)), None)
    if G is None:
        raise InputError(f"η = {eta} is so far above 1/L that no bound was found on how a step stretches z")

    x, y = symbols(f"x1:{game.d1 + 1}", real=True), symbols(f"y1:{game.d2 + 1}", real=True)
    z = [*x, *y]
    contracts, definite, upper = (sum_of_squares(gap, margin, z) for gap in late_gaps(margin))
    w = rows_w.to_Matrix() * Matrix(z)
    Q, w_next = squared_norm(*x) + s**2 * squared_norm(*w), _size(rows_w * step, z)
    Q_next = added(_size(rows_x * step, z), multiplied(t**2, w_next))
    values = {N: squared_norm(*z), V: Q, V_next: Q_next, D: 2, delta: margin}
    (first, is_late), (second, is_slow) = small_from([], [], margin), slow_from([], 16 / margin**2)
    return Argument(
        run=_run(game, eta, x, y),
        z=z,
        thresholds=[first, second],
        example={c: 1, K: (4 / margin) ** 8, n: 1},
        Q=Q,
        is_late=is_late,
        nonnegative=evidently(Q),
        definite=instance(degenerates, values, [s, k, *z], [s <= margin, k * s**4 >= 1], definite),
        upper=ForAll([s, *z], given=[s <= margin], then=put(is_bounded, values), using=[upper]),
        schedule=[links["falls"], is_slow],
        step=instance(
            outpaces,
            values,
            [s, t, k, *z],
            [s <= margin, t <= s, at_most(16 / margin**2, k * s**4)],
            contracts,
            times(t, s, multiplied(s + t, w_next)),
        ),
        stretches=ForAll(
            [s, *z],
            given=[s <= 1],
            then=at_most(_size(step, z), G * squared_norm(*z)),
            using=[sum_of_squares(early_gap(G), S.One, z)],
        ),
        D=2,
        G=G,
    )


def _with_c(statement: ForAll, value: Rational) -> ForAll:
    """A K that serves c = 1 serves this c, once it is raised to the greater of c and 1/c."""
    example = {c: value, K: statement.example[K] ** ceil(max(value, 1 / value)), n: 1}
    return replace(statement, given=[*statement.given, Eq(c, value)], example=example)


def theorem_6_1(game: Game, eta: Any, c: Any = None) -> ForAll:
    """The statement that ‖z_n‖ ≤ C·‖z₁‖·e^(−2√n)/√n on this game, for every n and every start, with an explicit C.

    It is made for every c > 0, unless one is given. It holds its own proof's outline, so check it or put it in a
    ``Claim``. An ``InputError`` names the hypothesis that the game or η breaks.
    """
    chosen = None if c is None else _positive(c, "c")
    if chosen and max(chosen, 1 / chosen) > MOST_C:
        raise InputError(f"c must lie between 1/{MOST_C} and {MOST_C}; leave it out to state the rate for every c > 0")
    statement = lyapunov_argument(game, eta).rate()
    return statement if chosen is None else _with_c(statement, chosen)
