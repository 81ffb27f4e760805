"""Checks on what an author wrote in a statement about matrices."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import sympy
from sympy import Q
from sympy.matrices.expressions.matexpr import MatrixElement

from verify.epsilon import refuse_look_alikes
from verify.errors import InputError
from verify.games.conditions import Condition, invertible
from verify.games.symbols import A, B, B_pinv, C, H, S_res, q, r
from verify.kernel.terms import Term
from verify.language.blocks import Blocks, Det, adopt, blocks
from verify.language.fit import COLUMNS, ROWS, check_shapes, fit
from verify.language.from_sympy import to_term
from verify.language.orders import Remainder
from verify.language.setting import Setting, has_matrix, parts, symbols_of
from verify.language.to_sympy import to_sympy
from verify.statements import authoring
from verify.witnesses.matrices import MAX_SIZE

MAX_EXPONENT = 64
_JACOBIAN = sympy.Eq(H, Blocks([A, C], [-C.T, -B]), evaluate=False)
_MATRICES = (
    Blocks, sympy.MatrixSymbol, sympy.MatAdd, sympy.MatMul, sympy.MatPow, sympy.Transpose, sympy.Identity,
    sympy.ZeroMatrix, sympy.MatrixBase,
)  # fmt: skip


class Hypotheses(NamedTuple):
    """``on_game`` holds the conditions that only a whole ``Game`` can decide."""

    setting: Setting
    on_game: tuple[Condition, ...]
    typed: tuple[sympy.Basic | Term, ...]  # the setting's hypotheses, as they arrived

    @property
    def game(self) -> tuple[sympy.MatrixSymbol, ...]:
        """The blocks that every instance needs for them."""
        return (A, B, C) if self.on_game else ()


def in_sympy(value: sympy.Basic | Term) -> sympy.Basic:
    return to_sympy(value) if isinstance(value, Term) else value


def side(value: Any, what: str) -> sympy.Basic | Term:
    """A scalar or matrix expression; a list of rows is a block matrix."""
    if not isinstance(value, Term):
        value = adopt(authoring.expression(blocks(value) if isinstance(value, list | tuple) else value, what))
    if not isinstance(in_sympy(value), sympy.Expr):
        raise InputError(f"{what} must be a scalar or matrix expression, not {in_sympy(value)}")
    return value


def under_limit(node: sympy.Basic) -> sympy.Basic:
    return node.args[0] if isinstance(node, sympy.Limit) else node


def equality(lhs: Any, rhs: Any, hint: Any) -> tuple[Any, Any, tuple[Any, ...]]:
    """The two sides, of which a literal 0 may stand for a matrix, and the hint."""
    lhs, rhs = side(lhs, "the left side"), side(rhs, "the right side")
    left, right = (under_limit(in_sympy(part)) for part in (lhs, rhs))
    if left.is_Matrix != right.is_Matrix:
        if sympy.S.Zero not in (left, right):
            raise InputError("one side is a matrix and the other a scalar")
        lhs, rhs = (sympy.ZeroMatrix(*right.shape), rhs) if left == 0 else (lhs, sympy.ZeroMatrix(*left.shape))
    if not isinstance(hint, list | tuple) or len(hint) not in (0, 2):
        raise InputError("a hint is a pair (L, R) of block matrices")
    hint = tuple(side(part, "a hint") for part in hint)
    if hint and (left.is_Matrix or not all(in_sympy(part).is_Matrix for part in hint)):
        raise InputError("a hint is a pair (L, R) of block matrices, for the first determinant of an equality")
    return lhs, rhs, hint


def scalar(value: Any, what: str) -> sympy.Basic | Term:
    value = side(value, what)
    if (node := in_sympy(value)).is_Matrix or isinstance(node, sympy.Limit):
        raise InputError(f"{what} must be a scalar, such as a determinant, not {node}")
    return value


def check_relation(relation: str, sides: Sequence[sympy.Basic], variable: Any, setting: Setting) -> None:
    """What ``Nonzero``, ``Degree`` and ``SameRoots`` each ask of their arguments."""
    if relation == "!=" and not has_matrix(sides[0]):
        raise InputError("Nonzero is for determinants; for scalars write ForAll(…, then=Ne(x, 0))")
    if relation == "degree" and sides[1].has(variable):
        raise InputError(f"the degree cannot depend on {variable}")
    for node in map(setting.resolve, sides) if variable else ():
        if not _is_polynomial(node, variable):
            raise InputError(f"{node} is not written as a polynomial in {variable}")


def _is_polynomial(node: sympy.Basic, variable: sympy.Symbol) -> bool:
    """Whether the variable meets only sums, products, determinants and powers that need not be negative."""
    if node == variable or variable not in parts(node):
        return True
    if isinstance(node, sympy.Pow | sympy.MatPow):
        whole = node.exp.is_integer is not False and not node.exp.is_negative and variable not in parts(node.exp)
        return whole and _is_polynomial(node.base, variable)
    allowed = isinstance(node, sympy.Add | sympy.Mul | sympy.Tuple | sympy.MatrixExpr | sympy.Trace | Det)
    return allowed and all(_is_polynomial(part, variable) for part in node.args)


def hypotheses(given: Any) -> tuple[Any, ...]:
    return authoring.hypotheses(given, Condition, Term, read=lambda part, what: adopt(authoring.condition(part, what)))


def sort(given: Sequence[Any], sides: Sequence[sympy.Basic]) -> Hypotheses:
    """Turn a game's conditions into hypotheses on matrices where they are that, and write out H."""
    typed = [part for part in given if not isinstance(part, Condition)]
    written = [authoring.condition(in_sympy(part), "a hypothesis") for part in typed]
    defined = {part.lhs for part in written if isinstance(part, sympy.Eq)}
    on_game = []
    for condition in (conjunct for part in given if isinstance(part, Condition) for conjunct in part.conjuncts()):
        matrix = condition.clauses[0][0].matrix
        if condition == invertible(matrix) and matrix in {A, B, H, *defined}:
            written.append(Q.invertible(matrix))
        else:
            on_game.append(condition)
    decided = [part.matrix for condition in on_game for clause in condition.clauses for part in clause]
    mentioned = [*symbols_of([*sides, *written]), *decided]
    if H in mentioned and H not in defined:
        written.append(_JACOBIAN)
    return Hypotheses(Setting(written), tuple(on_game), (*typed, *written[len(typed) :]))


def degenerate(inverted: Sequence[sympy.MatrixExpr], setting: Setting) -> sympy.MatrixSymbol | None:
    """A square matrix of the game that is inverted, perhaps in a product, with no hypothesis that allows it."""
    for base in inverted:
        matrices = [symbol for symbol in symbols_of([base]) if symbol.is_Matrix]
        product = not any(isinstance(part, sympy.MatAdd | Blocks) for part in parts(base))
        if product and base not in setting.invertible and set(matrices) <= {A, B, H, S_res}:
            for matrix in matrices:
                if matrix not in setting.invertible:
                    return matrix
    return None


def check(sides: Sequence[sympy.Basic], hypotheses: Hypotheses, bound: Sequence[sympy.Symbol]) -> None:
    """Refuse what cannot be checked. Sides whose blocks do not fit are not refused: they are false."""
    setting = hypotheses.setting
    nodes = [*sides, *setting.given]
    symbols = symbols_of(nodes)
    refuse_look_alikes({*symbols, *bound, *hypotheses.game})
    # These belong to a game. Taken as free symbols, they would give witnesses that are none.
    for derived in (S_res, B_pinv):
        if derived in symbols and derived not in setting.definitions:
            raise InputError(f"{derived} needs a definition here: add Eq({derived}, …) to given")
    for matrix, ranks in ((B, {r, q}), (C, {q})):
        if ranks & set(symbols) and matrix in symbols and matrix not in setting.definitions:
            raise InputError(
                f"r and q are ranks only if {matrix} is built from blocks of those sizes: add Eq({matrix}, …) to given"
            )
    for node in nodes:
        _check_parts(node, node in sides)
    sizes = symbols_of(size for symbol in symbols if symbol.is_Matrix for size in symbol.shape)
    for variable in bound:
        if variable in setting.definitions or variable in sizes:
            raise InputError(f"{variable} is the statement's own variable, and cannot also be defined or be a size")
    for part in (*setting.predicates, *setting.conditions, *(s for s in sides if not isinstance(s, sympy.Limit))):
        for variable in bound:
            if variable in parts(setting.resolve(part)) and (part not in sides or sympy.Limit in map(type, sides)):
                raise InputError(f"{variable} is the statement's own variable, and cannot also be free in {part}")
    for matrix in (setting.resolve_scalars(part.arguments[0]) for part in setting.predicates):
        check_shapes(matrix)
        fit("a hypothesis on a square matrix", (matrix, ROWS), (matrix, COLUMNS))
    for pair in setting.definitions.items():
        symbol, value = map(setting.resolve_scalars, pair)
        if symbol.is_Matrix != value.is_Matrix:
            raise InputError(f"the definition of {symbol} equates a matrix and a scalar")
        check_shapes(value)
        for axis in (ROWS, COLUMNS) if symbol.is_Matrix else ():
            fit(f"the definition of {symbol}", (symbol, axis), (value, axis))


def _check_parts(node: sympy.Basic, is_side: bool) -> None:
    for part in parts(node):
        if isinstance(part, sympy.Limit) and not (is_side and part == node):
            raise InputError("with matrices, a Limit must be a whole side of the statement")
        if isinstance(part, MatrixElement):
            raise InputError("a single entry of a matrix is not supported; for a 1×1 matrix M write det(M)")
        if isinstance(part, Remainder):
            raise InputError("O(…) is not supported in a statement about matrices; state a Limit instead")
        numeric_power = isinstance(part, sympy.Pow | sympy.MatPow) and part.exp.is_Rational
        if numeric_power and max(abs(part.exp.p), part.exp.q) > MAX_EXPONENT:
            raise InputError(f"the exponent {part.exp} is past the limit of {MAX_EXPONENT}")
        if isinstance(part, sympy.MatrixExpr):
            if not isinstance(part, _MATRICES):
                raise InputError(f"{type(part).__name__} is not supported: use sums, products, transposes and powers")
            if any(size.is_Integer and size > MAX_SIZE for size in map(sympy.S, part.shape)):
                raise InputError(f"{part} has more than {MAX_SIZE} rows or columns; give it a symbolic size")
    authoring.refuse_moving([under_limit(node)], "matrices")
    to_term(node)  # refuses a function or a constant that no layer knows
