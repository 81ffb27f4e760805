"""Matrices of a game as sums of noncommutative words, and their values in any type of matrix.

SymPy's ``simplify`` reorders products, so we only expand.
"""

from collections.abc import Callable, Collection, Mapping
from functools import lru_cache, reduce
from itertools import product
from operator import mul
from typing import Any

import sympy
from flint import fmpq, fmpq_mat

from verify.errors import InputError
from verify.exact.numbers.convert import identity
from verify.games.game import Game
from verify.language.fit import check_shapes

# A letter is a matrix's name, with a "t" after it for its transpose. The empty word is the identity.
Word = tuple[str, ...]
Words = Mapping[Word, sympy.Expr]


def strangers(matrix: sympy.MatrixExpr, known: Collection[sympy.MatrixSymbol]) -> list[sympy.MatrixExpr]:
    """Its inverses, and its symbols that are not ``known``. A letter is only a name, so these must be refused."""
    inverses = {power for power in matrix.atoms(sympy.MatPow) if power.exp.is_negative}
    return sorted(matrix.atoms(sympy.MatrixSymbol).difference(known) | inverses, key=str)


@lru_cache(maxsize=4096)
def expand(matrix: sympy.MatrixExpr) -> Words:
    """No coefficient is 0. Sizes that do not fit are refused."""
    check_shapes(matrix)
    terms: dict[Word, sympy.Expr] = {}
    for word, coefficient in _terms(matrix, False):
        terms[word] = terms.get(word, 0) + sympy.expand(coefficient)
    return {word: coefficient for word, coefficient in terms.items() if coefficient != 0}


def _terms(node: sympy.Expr, transposed: bool) -> list[tuple[Word, sympy.Expr]]:
    if not node.is_Matrix:
        return [((), node)]
    if isinstance(node, sympy.MatrixSymbol):
        return [((node.name + "t" * (transposed and node != node.T),), sympy.S.One)]
    if isinstance(node, sympy.Identity | sympy.ZeroMatrix):
        return [((), sympy.S.One)] if isinstance(node, sympy.Identity) else []
    if isinstance(node, sympy.Transpose):
        return _terms(node.arg, not transposed)
    if isinstance(node, sympy.MatAdd):
        return [term for part in node.args for term in _terms(part, transposed)]
    if isinstance(node, sympy.MatMul):
        factors = node.args[::-1] if transposed else node.args
    elif isinstance(node, sympy.MatPow) and node.exp.is_Integer and node.exp >= 0:
        factors = [node.base] * node.exp
    else:
        raise InputError(f"{node} is not built from matrix symbols by sums, products, transposes and whole powers")
    total: dict[Word, sympy.Expr] = {(): sympy.S.One}
    for factor in factors:
        pairs, total = product(total.items(), _terms(factor, transposed)), {}
        for (first, a), (second, b) in pairs:
            total[first + second] = total.get(first + second, 0) + a * b
    return list(total.items())


def with_transposes(blocks: Mapping[str, Any]) -> dict[str, Any]:
    """The letters, from the matrices by name."""
    return {**blocks, **{f"{name}t": blocks[name].transpose() for name in "CH" if name in blocks}}


def evaluate(terms: Words, letters: Mapping[str, Any], one: Any, zero: Any, scalar: Callable[[sympy.Expr], Any]) -> Any:
    """The sum, in the type of the letters. ``scalar`` gives a coefficient in the type of their entries."""
    return sum(((reduce(mul, map(letters.get, word)) if word else one) * scalar(c) for word, c in terms.items()), zero)


@lru_cache(maxsize=8)
def _letters(game: Game) -> dict[str, fmpq_mat]:
    return with_transposes(game.blocks | {"B_pinv": game.B_pinv, "H": game.jacobian})


def on_game(terms: Words, game: Game, rows: int, columns: int, scalar: Callable[[sympy.Expr], fmpq]) -> fmpq_mat:
    return evaluate(terms, _letters(game), identity(rows), fmpq_mat(rows, columns), scalar)
