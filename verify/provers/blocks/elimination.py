"""Proposals for block operations M → L·M·R. The kernel checks each."""

from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import combinations, islice, permutations, product
from typing import NamedTuple

from verify.kernel.blocks.forms import Forms
from verify.kernel.blocks.grids import Cells, Grid, Sizes
from verify.kernel.blocks.words import Polynomial, Words, leading, scaled
from verify.kernel.quotients import Quotient

MAX_ORDERS = 120


class BlockOperation(NamedTuple):
    caption: str
    left: Grid
    right: Grid

    def on(self, matrix: Grid) -> Grid:
        return self.left @ matrix @ self.right


def weight(matrix: Grid) -> int:
    """How long it is to write down."""
    return sum(1 + len(word) for cell in matrix.cells.values() for word in cell)


def _shear(words: Words, sizes: Sizes, changes: Cells) -> Grid:
    return Grid(words, sizes, sizes, {**Grid.identity(words, sizes).cells, **changes})


def _picking(words: Words, sizes: Sizes, order: Sequence[int], scales: Sequence[Quotient] = ()) -> Grid:
    """From the left, it puts the block rows in this order and scales them."""
    cells: Cells = {(a, i): {(): scales[a]} if scales else words.one for a, i in enumerate(order)}
    return Grid(words, tuple(sizes[i] for i in order), sizes, cells)


def triangular(matrix: Grid) -> tuple[BlockOperation, int, int] | None:
    """A reordering that makes the matrix block triangular, and the block rows and columns of its square corner."""
    m, n = len(matrix.heights), len(matrix.widths)
    for rows in (rows for count in range(1, m) for rows in combinations(range(m), count)):
        columns = sorted({j for i, j in matrix.cells if i in rows})
        if 0 < len(columns) < n and matrix.part(rows, columns).is_square:
            left = _picking(matrix.words, matrix.heights, [*rows, *(i for i in range(m) if i not in rows)])
            right = _picking(matrix.words, matrix.widths, [*columns, *(j for j in range(n) if j not in columns)])
            return BlockOperation("block triangular form", left, right.T), len(rows), len(columns)
    return None


def match(matrix: Grid, target: Grid) -> BlockOperation | None:
    """An operation that reorders and scales block rows and columns, and gives the target."""
    if (weight(matrix), len(matrix.cells)) != (weight(target), len(target.cells)):
        return None
    for rows, columns in product(_orders(matrix.heights, target.heights), _orders(matrix.widths, target.widths)):
        ordered = matrix.part(rows, columns)
        if all(ordered[place].keys() == cell.keys() for place, cell in target.cells.items()):
            row_scales, column_scales = _scales(ordered, target)
            left = _picking(matrix.words, matrix.heights, rows, row_scales)
            operation = BlockOperation("scaling", left, _picking(matrix.words, matrix.widths, columns, column_scales).T)
            if operation.on(matrix).equals(target):
                return operation
    return None


def _orders(sizes: Sizes, wanted: Sizes) -> Iterator[tuple[int, ...]]:
    orders = (order for order in permutations(range(len(sizes))) if tuple(sizes[i] for i in order) == wanted)
    return islice(orders, MAX_ORDERS)


def _scales(matrix: Grid, target: Grid) -> tuple[list[Quotient], list[Quotient]]:
    """Solve rᵢ·Mᵢⱼ·cⱼ = targetᵢⱼ along a spanning forest of the nonzero blocks."""
    one = matrix.words.scalars.one
    ratios = {place: cell[leading(cell)] / matrix[place][leading(cell)] for place, cell in target.cells.items()}
    rows: dict[int, Quotient] = {}
    columns: dict[int, Quotient] = {}
    while ratios:
        i, j = next((place for place in ratios if place[0] in rows or place[1] in columns), next(iter(ratios)))
        ratio = ratios.pop((i, j))
        if i in rows:
            columns.setdefault(j, ratio / rows[i])
        else:
            rows[i] = ratio / columns.setdefault(j, one)
    m, n = len(target.heights), len(target.widths)
    return [rows.get(i, one) for i in range(m)], [columns.get(j, one) for j in range(n)]


def similarities(matrix: Grid, forms: Forms) -> Iterator[BlockOperation]:
    """Changes of basis, by an orthogonal or invertible matrix that occurs, in one block row and column or in all."""
    words, sizes = matrix.words, matrix.heights
    used = {letter for cell in matrix.cells.values() for word in cell for letter in word}
    bases = [
        (basis.T, basis)
        for basis in forms.orthogonal
        if not basis.is_single and any(used.intersection(leading(cell)) for cell in basis.cells.values())
    ]
    for letter in sorted(used):
        single: Polynomial = {(letter,): words.scalars.one}
        if (inverse := words.inverse(single)) and len(inverse) == 1 and used.issuperset(leading(inverse)):
            size = (words.letters[letter].rows,)
            bases.append((Grid(words, size, size, {(0, 0): inverse}), Grid(words, size, size, {(0, 0): single})))
    for pair in bases if sizes == matrix.widths else ():
        places = [i for i, size in enumerate(sizes) if (size,) == pair[0].widths]
        for chosen in [*([i] for i in places), *([places] if len(places) > 1 else [])]:
            parts = (
                [side if i in chosen else Grid.identity(words, (n,)) for i, n in enumerate(sizes)] for side in pair
            )
            yield BlockOperation("similarity", *(reduce(Grid.beside, diagonal) for diagonal in parts))


def additions(matrix: Grid, _: Forms) -> Iterator[BlockOperation]:
    """Add a block row to another of its height, as det[[X, Y], [Y, X]] = det(X + Y)·det(X − Y) needs."""
    words = matrix.words
    for i, k in combinations(range(len(matrix.heights)), 2):
        if matrix.heights[i] is matrix.heights[k]:
            left = _shear(words, matrix.heights, {(i, k): words.one})
            if weight(left @ matrix) != weight(matrix):  # adding the same row again only changes coefficients, for ever
                yield BlockOperation("row operation", left, Grid.identity(words, matrix.widths))


def cancellations(matrix: Grid, _: Forms) -> Iterator[BlockOperation]:
    """Add a multiple of one block row, or column, to another so that a word cancels. Shorter results come first."""
    later = []
    for operation in _cancellations(matrix):
        if weight(operation.on(matrix)) < weight(matrix):
            yield operation
        else:
            later.append(operation)
    yield from later


def _cancellations(matrix: Grid) -> Iterator[BlockOperation]:
    words = matrix.words
    rows, columns = Grid.identity(words, matrix.heights), Grid.identity(words, matrix.widths)
    for change in _multiples(matrix):
        yield BlockOperation("row operation", _shear(words, matrix.heights, change), columns)
    for change in _multiples(matrix.T):
        yield BlockOperation("column operation", rows, _shear(words, matrix.widths, change).T)


def _multiples(matrix: Grid) -> Iterator[Cells]:
    """X at (k, i), such that adding X times row i to row k cancels a word that ends in a leading word of row i."""
    for (i, j), pivot in matrix.cells.items():
        lead = leading(pivot)
        for k in range(len(matrix.heights)):
            for word, coefficient in matrix[k, j].items():
                if lead and k != i and word[-len(lead) :] == lead:
                    yield {(k, i): {word[: -len(lead)]: -coefficient / pivot[lead]}}


def eliminations(matrix: Grid, _: Forms) -> Iterator[BlockOperation]:
    """Schur eliminations: clear the row and the column of a block that has an inverse. Multiples of I come last."""
    words, heights, widths = matrix.words, matrix.heights, matrix.widths
    for (i, j), pivot in sorted(matrix.cells.items(), key=lambda cell: list(cell[1]) == [()]):
        if not matrix.is_single and (inverse := words.inverse(pivot)):
            inverse = scaled(inverse, -words.scalars.one)
            below = {(k, i): words.multiply(matrix[k, j], inverse) for k in range(len(heights)) if k != i}
            beside = {(j, k): words.multiply(inverse, matrix[i, k]) for k in range(len(widths)) if k != j}
            yield BlockOperation("Schur elimination", _shear(words, heights, below), _shear(words, widths, beside))


PROPOSERS = (similarities, additions, cancellations, eliminations)


def borderings(matrix: Grid) -> Iterator[tuple[Grid, BlockOperation]]:
    """An I, and the way from diag(X + UV, I) to [[X, −U], [V, I]], which has X as another pivot."""
    words, cell = matrix.words, matrix[0, 0]
    for word, coefficient in cell.items() if matrix.is_single and len(cell) > 1 else ():
        for cut in range(1, len(word)):
            sizes = (*matrix.heights, words.letters[word[cut]].rows)
            left = _shear(words, sizes, {(0, 1): {word[:cut]: -coefficient}})
            right = _shear(words, sizes, {(1, 0): {word[cut:]: words.scalars.one}})
            yield Grid.identity(words, sizes[1:]), BlockOperation("Schur elimination, read backwards", left, right)
