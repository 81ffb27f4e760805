"""A game in its normal form, and determinants as products over its spectra.

Rotate y so that B = diag(−D, 0, 0) and C = [C₁, L, 0], and then x so that L is Σ over zeros and S_res is a diagonal S.
Every word in A, B, C and B† turns along, and vanishes on the last part of y, which is therefore left out.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from itertools import product
from operator import add, matmul, mul
from typing import NamedTuple

from flint import fmpq

from verify.kernel.blocks.forms import Forms
from verify.kernel.blocks.grids import Grid
from verify.kernel.quotients import Quotient
from verify.kernel.refusal import require
from verify.kernel.spectra.branches import laurent
from verify.kernel.spectra.games import MU, NU, SIGMA, GameTerms, has
from verify.kernel.terms import Term

# The players, x and y, in whose spaces a key has a direction for each of its values.
PLAYERS = {SIGMA: (0, 1), MU: (0,), NU: (1,)}
_DIAGONALS = {SIGMA: "Σ", MU: "S", NU: "D"}


class Part(NamedTuple):
    """Some values of a key, of which ``value`` stands for any. In a ``single`` part all of them are that one."""

    key: str
    value: Term
    size: Term
    single: bool

    @property
    def name(self) -> str:
        return self.key + "0" * self.single

    @property
    def diagonal(self) -> Term:
        letter = Term("matrix", self.size, self.size, labels=(_DIAGONALS[self.key], ""))
        return self.value * Term("identity", self.size) if self.single else letter

    @property
    def qualities(self) -> list[Term]:
        invertible = [has(self.diagonal, "invertible")] * (self.key != MU and not self.single)
        return [
            self.size >= 0,
            has(self.diagonal, "symmetric"),
            has(_letter("A", self, self), "symmetric"),
            *invertible,
        ]


class Slot(NamedTuple):
    player: int
    part: Part


def _letter(name: str, row: Part, column: Part) -> Term:
    return Term("matrix", row.size, column.size, labels=(f"{name}_{row.name}{column.name}", ""))


def pseudoinverse_letter(game: GameTerms) -> Term:
    return Term("matrix", *game.B.args, labels=(game.B.labels[0] + "†", ""))


def _block(name: str, row: Slot, column: Slot, parts: Sequence[Part]) -> Term:
    (i, a), (j, b) = row, column
    zero = Term("zeros", a.size, b.size)
    if name == "A" and i == j == 0:
        if a.key == b.key == MU:
            through = [(_letter("C", a, n), n.diagonal, _letter("C", b, n)) for n in parts if n.key == NU]
            schur = (-(left * D**-1 * Term("transpose", right)) for left, D, right in through)
            return reduce(add, schur, a.diagonal if a == b else zero)
        return _letter("A", a, b) if a.name <= b.name else Term("transpose", _letter("A", b, a))
    if name == "C" and (i, j) == (0, 1):
        return _letter("C", a, b) if b.key == NU else a.diagonal if a == b else zero
    if name in ("B", "B†") and row == column and a.key == NU:
        return -(a.diagonal if name == "B" else a.diagonal**-1)
    return Term("identity", a.size) if row == column and name == ("I₁", "I₂")[i] else zero


class NormalForm:
    """Each of the game's matrices is a grid on all the slots, which is zero outside its own players' ones."""

    def __init__(self, forms: Forms, game: GameTerms, parts: Sequence[Part]) -> None:
        self.forms, self.dimensions = forms, game.C.args
        self.slots = tuple(Slot(i, part) for i in (0, 1) for part in parts if i in PLAYERS[part.key])
        self.sizes = tuple(forms.size(slot.part.size) for slot in self.slots)

        def grid(name: str) -> Grid:
            places = product(enumerate(self.slots), repeat=2)
            cells = {(i, j): forms(_block(name, row, column, parts))[0, 0] for (i, row), (j, column) in places}
            return Grid(forms.words, self.sizes, self.sizes, cells)

        self._identities = grid("I₁"), grid("I₂")
        self._letters = {game.A: grid("A"), game.B: grid("B"), game.C: grid("C")}
        self._letters |= {Term("transpose", game.C): self._letters[game.C].T, pseudoinverse_letter(game): grid("B†")}

    def __call__(self, grid: Grid) -> Grid:
        """A matrix on x, or on (x, y)."""
        require(grid.heights == grid.widths in (self.dimensions, self.dimensions[:1]), "the blocks do not fit")
        found = Grid(grid.words, self.sizes, self.sizes, {})
        for (i, _), cell in grid.cells.items():
            for word, coefficient in cell.items():
                letters = [grid.words.letters[k].term for k in word]
                require(set(letters) <= self._letters.keys(), "a matrix is not one of the game's")
                found += reduce(matmul, (self._letters[x] for x in letters), self._identities[i]) * coefficient
        return found


@dataclass(frozen=True)
class Pencil:
    """A square grid on these slots."""

    forms: Forms
    slots: tuple[Slot, ...]
    grid: Grid

    def moved(self, move: Term) -> "Pencil":
        """Multiply on one side by I plus one block off the diagonal, which keeps the determinant."""
        require(move.op == "move" and move.labels[0] in ("rows", "columns") and len(move.args) == 3, "no such move")
        places, sizes = [str(k) for k in range(len(self.slots))], self.grid.heights
        require(all(k.op == "number" and k.labels[0] in places for k in move.args[:2]), "there is no such block")
        (i, j), block = (int(k.labels[0]) for k in move.args[:2]), self.forms(move.args[2])
        require(i != j and (block.heights, block.widths) == ((sizes[i],), (sizes[j],)), "the block does not fit")
        shear = Grid.identity(block.words, sizes) + Grid(block.words, sizes, sizes, {(i, j): block[0, 0]})
        return replace(self, grid=shear @ self.grid if move.labels[0] == "rows" else self.grid @ shear)

    def limit(self, x: Term, rows: Sequence[fmpq], columns: Sequence[fmpq]) -> Mapping[Part, Quotient]:
        """Weigh rows and columns by these powers of x, and let x → 0⁺.

        What is left must join no two parts, and hold no matrix but a part's diagonal one. Its determinant is then the
        product, over each part's values, of the number that is returned for the part.
        """
        scalars, n = self.forms.scalars, len(self.slots)
        require(len(rows) == len(columns) == n, "each row and each column needs a weight")
        left = [[scalars.zero] * n for _ in range(n)]
        for (i, j), cell in self.grid.cells.items():
            part = self.slots[i].part
            values = {part.diagonal: part.value, part.diagonal**-1: part.value**-1}
            for word, coefficient in cell.items():
                order, lead = next(iter(laurent(scalars, coefficient, x).items()))
                require(order + rows[i] + columns[j] >= 0, "a weighted block has no limit")
                if order + rows[i] + columns[j] == 0:
                    letters = [self.grid.words.letters[k].term for k in word]
                    require(self.slots[j].part == part and set(letters) <= values.keys(), "the limit is not in one key")
                    left[i][j] += reduce(mul, (scalars(values[letter]) for letter in letters), lead)
        found = {}
        for part in dict.fromkeys(slot.part for slot in self.slots):
            i, j = ([k for k in range(n) if self.slots[k].part == part] * 2)[:2]
            found[part] = left[i][i] if i == j else left[i][i] * left[j][j] - left[i][j] * left[j][i]
        return found
