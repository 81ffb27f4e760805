"""Rational games with chosen ranks. Every degeneracy is constructed, then hidden by a rational rotation."""

from collections.abc import Iterator, Sequence
from functools import cache

from flint import fmpq, fmpq_mat, fmpq_poly
from hypothesis import strategies

from verify.errors import InputError
from verify.exact.convert import diagonal, from_blocks, identity, rational
from verify.games.game import Game, Shape
from verify.sampling.parameters import Choose, choosing

MAX_DIMENSION = 6

_SIZES = tuple(map(rational, ("1", "2", "3", "1/2", "4", "3/2", "5", "1/3", "7/4")))
_ENTRIES = (0, 1, -1, 2, -2, 3)
_SCALES = tuple(map(rational, ("1e6", "1e-6", "1e30", "1e-30")))
_SELDOM = (False, False, False, False, True)
_BADLY_SCALED = 10**5


@cache
def shapes(largest: int = MAX_DIMENSION) -> tuple[Shape, ...]:
    """Every shape with 1 ≤ d₁, d₂ ≤ ``largest``, smallest first."""
    sizes = range(1, largest + 1)
    every = [
        Shape(d1, d2, r, q) for d1 in sizes for d2 in sizes for r in range(d2 + 1) for q in range(min(d1, d2 - r) + 1)
    ]
    return tuple(sorted(every, key=lambda shape: (shape.d1 + shape.d2, shape)))


def choose_shape(choose: Choose, among: Sequence[Shape]) -> Shape:
    """One number at a time, so that each shrinks by itself."""
    for field in range(len(Shape._fields)):
        picked = choose(sorted({shape[field] for shape in among}))
        among = [shape for shape in among if shape[field] == picked]
    return among[0]


def _dense(choose: Choose, rows: int, columns: int) -> fmpq_mat:
    return fmpq_mat(rows, columns, [choose(_ENTRIES) for _ in range(rows * columns)])


def _symmetric(choose: Choose, size: int) -> fmpq_mat:
    matrix = fmpq_mat(size, size)
    for i in range(size):
        for j in range(i + 1):
            matrix[i, j] = matrix[j, i] = choose(_ENTRIES)
    return matrix


def _spectrum(choose: Choose, count: int, signs: Sequence[Sequence[int]], scaled: bool) -> fmpq_mat:
    """An invertible congruence of a diagonal matrix, which keeps rank and inertia and makes eigenvalues irrational."""
    if not count:
        return fmpq_mat(0, 0)
    allowed = choose(signs)
    values = [choose(_SIZES) * choose(allowed) for _ in range(count)]
    if count > 1 and choose((False, False, True)):
        values[1] = values[0]
    if scaled and choose((False, True)):
        values[-1] *= choose(_SCALES)
    shear = identity(count)
    if count > 1 and choose((False, False, True)):
        for i in range(count - 1):
            shear[i, i + 1] = choose(_ENTRIES)
    return shear.transpose() * diagonal(values) * shear


def _rotation(choose: Choose, size: int) -> fmpq_mat:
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
    U, V = _rotation(choose, d1), _rotation(choose, d2)
    return Game(U * A * U, V * B * V, U * C * V)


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
        "d₂ − r − q > 0": game.shape.rest > 0,
        "singular S_res": game.inertia("S_res")[1],
        "repeated σ": has_repeated_root(game.polynomials["sigma"]),
        "repeated μ": has_repeated_root(game.polynomials["mu"]),
        "badly scaled": any(size > _BADLY_SCALED or size * _BADLY_SCALED < 1 for size in sizes),
    }
    return (name for name, present in measured.items() if present)
