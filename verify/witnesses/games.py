"""Rational games with chosen ranks. Every degeneracy is constructed, then hidden by a rational rotation."""

from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from itertools import combinations_with_replacement, groupby, product
from operator import itemgetter

from flint import fmpq, fmpq_mat, fmpq_poly
from hypothesis import strategies

from verify.errors import InputError
from verify.exact.numbers.convert import diagonal, from_blocks, identity, rational
from verify.games.game import Game
from verify.games.second_order import MAX_DIMENSION, Shape, shapes
from verify.witnesses.parameters import Choose, choosing

WITH_REST = "d₂ − r − q > 0"

_SIZES = tuple(map(rational, ("1", "2", "3", "1/2", "4", "3/2", "5", "1/3", "7/4")))
ENTRIES = (0, 1, -1, 2, -2, 3)
_PAIRS = sorted(product(ENTRIES, repeat=2), key=lambda pair: sum(map(ENTRIES.index, pair)))
_REPEATED_AND_SHEARED = sorted(product((False, False, True), repeat=2))
_SCALES = tuple(map(rational, ("1e6", "1e-6", "1e30", "1e-30")))
_SELDOM = (False, False, False, False, True)
_BADLY_SCALED = 10**5


def choose_shape(choose: Choose, among: Sequence[Shape]) -> Shape:
    """One number at a time, so that each shrinks by itself."""
    left = tuple(among)
    while len(left) > 1:
        left = choose(_groups(left))
    return left[0]


@lru_cache(maxsize=4096)
def _groups(among: tuple[Shape, ...]) -> list[tuple[Shape, ...]]:
    """The shapes by the first number in which they differ."""
    field = next(field for field, values in enumerate(zip(*among, strict=True)) if len(set(values)) > 1)
    return [tuple(group) for _, group in groupby(sorted(among), key=itemgetter(field))]


def _entries(choose: Choose, count: int) -> list[int]:
    """Two at a time, since a choice costs Hypothesis more than an entry costs us."""
    return [entry for _ in range(count // 2) for entry in choose(_PAIRS)] + [choose(ENTRIES) for _ in range(count % 2)]


def _dense(choose: Choose, rows: int, columns: int) -> fmpq_mat:
    return fmpq_mat(rows, columns, _entries(choose, rows * columns))


def _symmetric(choose: Choose, size: int) -> fmpq_mat:
    matrix, places = fmpq_mat(size, size), list(combinations_with_replacement(range(size), 2))
    for (i, j), entry in zip(places, _entries(choose, len(places)), strict=True):
        matrix[i, j] = matrix[j, i] = entry
    return matrix


def _spectrum(choose: Choose, count: int, signs: Sequence[Sequence[int]], scaled: bool) -> fmpq_mat:
    """An invertible congruence of a diagonal matrix, which keeps rank and inertia and makes eigenvalues irrational."""
    if not count:
        return fmpq_mat(0, 0)
    allowed = choose(signs) if len(signs) > 1 else signs[0]
    options = [size * sign for size in _SIZES for sign in allowed]
    values = [choose(options) for _ in range(count)]
    repeated, sheared = choose(_REPEATED_AND_SHEARED) if count > 1 else (False, False)
    if repeated:
        values[1] = values[0]
    if scaled and choose((False, True)):
        values[-1] *= choose(_SCALES)
    if not sheared:
        return diagonal(values)
    shear = identity(count)
    for i, entry in enumerate(_entries(choose, count - 1)):
        shear[i, i + 1] = entry
    return shear.transpose() * diagonal(values) * shear


def rotation(choose: Choose, size: int) -> fmpq_mat:
    """A rational Householder reflection; the identity for the zero vector."""
    normal = _dense(choose, size, 1) if size > 1 else fmpq_mat(size, 1)
    length = sum((entry * entry for entry in normal.entries()), fmpq(0))
    return identity(size) - normal * normal.transpose() * (2 / length) if length else identity(size)


def construct(choose: Choose, shape: Shape) -> Game:
    """A game of this shape: its normal form, with S_res set first and A solved from it, in rotated bases."""
    d1, d2, r, q = shape
    scaled = choose(_SELDOM)
    D = _spectrum(choose, r, [(1,), (1, -1), (1, -1), (-1,)], scaled)
    singular_values = _spectrum(choose, q, [(1,)], scaled)
    restricted = _spectrum(choose, d1 - q, [(0, 1, -1), (1,), (1, -1), (1, -1), (1, 0)], scaled)
    C1, coupling = _dense(choose, d1, r), _dense(choose, q, d1 - q)
    schur = from_blocks([[_symmetric(choose, q), coupling], [coupling.transpose(), restricted]])
    L = from_blocks([[singular_values], [fmpq_mat(d1 - q, q)]])

    A = schur - C1 * D.solve(C1.transpose())
    B = from_blocks([[-D, fmpq_mat(r, d2 - r)], [fmpq_mat(d2 - r, r), fmpq_mat(d2 - r, d2 - r)]])
    C = from_blocks([[C1, L, fmpq_mat(d1, shape.rest)]])
    U, V = rotation(choose, d1), rotation(choose, d2)
    return Game(U * A * U, V * B * V, U * C * V)


@cache
def smallest_games() -> tuple[Game, ...]:
    """Every sign of A, B and S_res on 1+1 games, and of a μ or a ν beside a σ. A few dozen draws can miss one."""
    one_each = [
        Game([[a]], [[b]], [[c]]) for c in (0, 1) for b in (0, -1, 1) for a in (0, 1, -1, 2 * b)[: 3 + abs(b * c)]
    ]
    with_mu = [Game([[0, 0], [0, mu]], [[0]], [[1], [0]]) for mu in (0, 1, -1)]
    with_nu = [Game([[0]], [[-nu, 0], [0, 0]], [[0, 1]]) for nu in (1, -1)]
    return (*one_each, *with_mu, *with_nu)


def games(
    *,
    d1: int | None = None,
    d2: int | None = None,
    rank_B: int | None = None,
    rank_C2: int | None = None,
    max_dimension: int = MAX_DIMENSION,
) -> strategies.SearchStrategy[Game]:
    """A Hypothesis strategy for rational games. Whatever is left as None is drawn, up to ``max_dimension`` a player."""
    wanted = (d1, d2, rank_B, rank_C2)
    among = [
        shape
        for shape in shapes(max(max_dimension, d1 or 0, d2 or 0))
        if all(fixed in (None, value) for fixed, value in zip(wanted, shape, strict=True))
        and all(fixed or value <= max_dimension for fixed, value in ((d1, shape.d1), (d2, shape.d2)))
    ]
    if not among:
        raise InputError(
            f"no game has d1={d1}, d2={d2}, rank_B={rank_B} and rank_C2={rank_C2} within {max_dimension=}: "
            "dimensions are at least 1, and rank_C2 ≤ min(d1, d2 − rank_B)"
        )
    return choosing(lambda choose: construct(choose, choose_shape(choose, among)))


def has_repeated_root(polynomial: fmpq_poly) -> bool:
    return bool(polynomial.gcd(polynomial.derivative()).degree() > 0)


def strata(game: Game) -> Iterator[str]:
    """The degeneracies that a game has. They are measured on the game, not taken from how it was built."""
    negative, zero, positive = game.inertia("B")
    sizes = [abs(entry) for block in game.blocks.values() for entry in block.entries() if entry]
    measured = {
        "B = 0": game.r == 0,
        "singular B ≠ 0": 0 < game.r < game.d2,
        "invertible B": not zero,
        "indefinite B": negative and positive,
        "C₂ = 0": game.q == 0 and zero,
        "q = d₁": game.q == game.d1,
        WITH_REST: game.shape.rest > 0,
        "singular S_res": game.inertia("S_res")[1],
        "repeated σ": has_repeated_root(game.polynomials["sigma"]),
        "repeated μ": has_repeated_root(game.polynomials["mu"]),
        "badly scaled": any(size > _BADLY_SCALED or size * _BADLY_SCALED < 1 for size in sizes),
    }
    return (name for name, present in measured.items() if present)
