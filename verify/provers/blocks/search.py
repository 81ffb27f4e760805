"""A best-first search among the kernel's moves on determinants."""

import heapq
from collections import Counter
from collections.abc import Callable, Hashable, Iterator
from contextlib import suppress
from itertools import count, permutations
from typing import Any, NamedTuple

from verify.kernel.blocks.determinants import MOVES, Balance
from verify.kernel.blocks.grids import Grid
from verify.kernel.blocks.words import leading
from verify.kernel.refusal import Rejected
from verify.provers.blocks import elimination
from verify.provers.blocks.elimination import BlockOperation, weight
from verify.provers.draft import NoProof

MAX_BLOCKS = 8
MAX_MOVES = 120
# What a further move from one form, or a longer proof, costs in letters: it keeps the search from one blind alley.
PATIENCE = 6


class Move(NamedTuple):
    """A move of the kernel's on the determinant at ``args[0]``, which was that of ``before``."""

    name: str
    args: tuple[int | Grid, ...]
    before: Grid
    caption: str

    @property
    def matrices(self) -> list[Grid]:
        return [part for part in self.args if isinstance(part, Grid)]


class Reduction(NamedTuple):
    balance: Balance
    moves: tuple[Move, ...] = ()

    def moved(self, name: str, place: int, *args: int | Grid, caption: str = "") -> "Reduction":
        move = Move(name, (place, *args), self.balance.factors[place][0], caption)
        return Reduction(MOVES[name][0](self.balance, place, *args), (*self.moves, move))

    def repeated(self, move: Move, shift: int) -> "Reduction":
        """The move, where so many more determinants stand first."""
        pairs = zip(MOVES[move.name][1], move.args, strict=True)
        args: list[Any] = [a + shift if kind == "place" and isinstance(a, int) else a for kind, a in pairs]
        return self.moved(move.name, *args)

    def operated(self, place: int, operation: BlockOperation) -> "Reduction":
        return self.moved("transform", place, operation.left, operation.right, caption=operation.caption)

    @property
    def last(self) -> int:
        """The place of the determinant that the latest move made."""
        return len(self.balance.factors) - 1


def _cancelled(state: Reduction) -> Reduction | None:
    for (k, (above, side)), (other, (below, opposite)) in permutations(enumerate(state.balance.factors), 2):
        for target in (below, below.T) if side > opposite else ():
            if operation := elimination.match(above, target):
                if target is not below:
                    state = state.moved("transpose", other)
                    k, other = k - (k > other), state.last
                if not (operation.left.is_identity and operation.right.is_identity):
                    state = state.operated(k, operation)
                    k, other = state.last, other - (other > k)
                return state.moved("cancel", k, other)
    return None


def _broken_up(state: Reduction, k: int) -> Reduction | None:
    matrix = state.balance.factors[k][0]
    words = matrix.words
    if found := elimination.triangular(matrix):
        operation, rows, columns = found
        after = state.operated(k, operation)
        return after if after.last < state.last else after.moved("split", state.last, rows, columns)
    if not matrix.is_single or not (cell := matrix[0, 0]):
        return None
    word, identity = leading(cell), Grid.identity(words, matrix.heights)
    if cell[word] - words.scalars.one:
        return state.operated(k, BlockOperation("scaling", identity * words.scalars.reciprocal(cell[word]), identity))
    if len(words.factors(cell)) > 1:
        parts = ({(0, 0): {part: words.scalars.one}} for part in (word[:1], word[1:]))
        return state.moved("factorise", k, *(Grid(words, matrix.heights, matrix.widths, part) for part in parts))
    if len(cell) == len(word) == 1 and "pow" in _outermost(matrix, word[0]) and (inverse := words.inverse(cell)):
        return state.moved("invert", k, Grid(words, matrix.heights, matrix.widths, {(0, 0): inverse}))
    return None


def _outermost(matrix: Grid, letter: int) -> tuple[str, ...]:
    """The operator of a letter's term, and that under a transpose."""
    term = matrix.words.letters[letter].term
    return (term.op, term.args[0].op) if term.op == "transpose" else (term.op,)


def settled(state: Reduction) -> Reduction:
    """After the moves that are always worth making: cancel two determinants, or break one up."""
    while True:
        broken = (_broken_up(state, k) for k in range(state.last + 1))
        if (simpler := _cancelled(state) or next(filter(None, broken), None)) is None:
            return state
        state = simpler


def _neighbours(state: Reduction) -> Iterator[Reduction]:
    factors = state.balance.factors
    heaviest_first = sorted(range(len(factors)), key=lambda k: -weight(factors[k][0]))
    for propose in elimination.PROPOSERS:
        for k in heaviest_first:
            for operation in propose(factors[k][0], state.balance.forms):
                with suppress(Rejected):
                    yield state.operated(k, operation)
    for (k, (first, side)), (other, (second, same)) in permutations(enumerate(factors), 2):
        if side == same and first.widths == second.heights:
            yield state.moved("multiply", k, other)
        if side == same and first.widths == second.widths:
            yield state.moved("transpose", other).moved("multiply", k - (k > other), state.last)
    for k in heaviest_first:
        for identity, operation in elimination.borderings(factors[k][0]):
            yield state.moved("pad", k, identity).operated(state.last, operation)


def _key(matrix: Grid) -> Hashable:
    return matrix.heights, matrix.widths, tuple((at, frozenset(cell.items())) for at, cell in matrix.cells.items())


def search(start: Reduction, done: Callable[[Balance], bool]) -> Reduction:
    if any(max(len(matrix.heights), len(matrix.widths)) > MAX_BLOCKS for matrix, _ in start.balance.factors):
        raise NoProof(f"a determinant has more than {MAX_BLOCKS} block rows or columns")
    queue: list[tuple[int, int, Iterator[Reduction]]] = [(0, 0, iter([start]))]
    seen: set[Hashable] = set()
    ticket = count(1)
    while queue and len(seen) < MAX_MOVES:
        cost, _, neighbours = heapq.heappop(queue)
        if (state := next(neighbours, None)) is None:
            continue
        heapq.heappush(queue, (cost + PATIENCE, next(ticket), neighbours))
        state = settled(state)
        if done(state.balance):
            return state
        form = frozenset(Counter((_key(matrix), side) for matrix, side in state.balance.factors).items())
        if form not in seen:
            seen.add(form)
            length = sum(weight(matrix) for matrix, _ in state.balance.factors)
            steps = sum(move.caption not in ("", "scaling") for move in state.moves)
            heapq.heappush(queue, (length + steps, next(ticket), _neighbours(state)))
    raise NoProof(f"no sequence of block operations was found among {len(seen)} forms")
