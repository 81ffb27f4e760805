"""Games that are built to satisfy conditions which a drawn game would seldom meet, such as being bilinear."""

from collections.abc import Sequence
from functools import lru_cache
from random import Random

import sympy
from flint import fmpq, fmpq_mat

from verify.exact.numbers.convert import rational
from verify.games.conditions import Given
from verify.games.game import Game
from verify.games.symbols import B, H, S_res
from verify.witnesses import parameters
from verify.witnesses.games import rotation
from verify.witnesses.parameters import Choose
from verify.witnesses.stability.diagonal import ENTRIES, one_by_one

_DRAWS = 60  # for each shape
_MAX_BITS = 24

# The entries a, b and c of a 1+1 game.
Block = tuple[fmpq, ...]


@lru_cache(maxsize=16)
def blocks(given: Given) -> list[Block]:
    """Some 1+1 games that satisfy the conditions, simplest first. None are needed for B and S_res, which draws set."""
    if all(part.matrix in (B, S_res, H) for condition in given.conditions for part in condition.properties):
        return []
    (a, b, c), choose, found = ENTRIES, Random(0).choice, set()
    names = [b, c, a, *sorted(given.class_parameters, key=str)]
    for formula in (shape.holds & shape.satisfies(given.conditions) for shape in one_by_one()):
        relations = [*sympy.And.make_args(formula), *given.relations]
        for k in range(_DRAWS if formula is not sympy.false else 0):
            point = parameters.choose_point(choose, names, relations, short=ENTRIES * (k % 4 < 3))
            if parameters.satisfies(formula, point):
                found.add(tuple(rational(point[entry]) for entry in ENTRIES))
    sizes = {block: max(entry.height_bits() for entry in block) for block in sorted(found)}
    return sorted((block for block, size in sizes.items() if size <= _MAX_BITS), key=sizes.__getitem__)[:100]


def game(choose: Choose, among: Sequence[Block], largest: int) -> Game:
    """A diagonal game from these blocks, in which a player may lack the last coordinate, in rotated bases.

    Rotating C by itself keeps the spectrum of each block, and makes the game one that no basis takes apart.
    """
    chosen = [choose(among) for _ in range(choose(range(1, largest + 1)))]
    n = len(chosen)
    d1, d2 = choose([(n, n), (n, n), (n - 1, n), (n, n - 1)]) if n > 1 else (n, n)
    a, b, c = (
        fmpq_mat(rows, columns, [chosen[i][k] if i == j else 0 for i in range(rows) for j in range(columns)])
        for k, (rows, columns) in enumerate([(d1, d1), (d2, d2), (d1, d2)])
    )
    if choose((False, True, True)):
        c = rotation(choose, d1) * c * rotation(choose, d2)
    U, V = rotation(choose, d1), rotation(choose, d2)
    return Game(U * a * U, V * b * V, U * c * V)
