"""Matrix expressions written out entry by entry, in SymPy."""

from collections.abc import Mapping
from functools import reduce
from operator import add, mul

import sympy
from sympy.polys.matrices import DomainMatrix

from verify.language.blocks import Blocks, Det
from verify.language.setting import has_matrix

_FACTORIALS, _LARGEST = (sympy.gamma, sympy.factorial), 1000


def explicit(node: sympy.Basic, values: Mapping[sympy.Basic, sympy.Basic]) -> sympy.Basic:
    """The value when sizes are integers and matrix symbols are explicit. Other symbols may stay as they are.

    A singular inverse raises ``ZeroDivisionError``.
    """
    if node in values:
        return values[node]
    if isinstance(node, sympy.Limit):
        return explicit(node.args[0], values).limit(*(part.xreplace(values) for part in node.args[1:]))
    if isinstance(node, sympy.MatrixBase):
        return node.applyfunc(lambda entry: explicit(entry, values))
    if not has_matrix(node) and not node.has(*_FACTORIALS):
        return node.xreplace(values)
    if isinstance(node, sympy.Identity | sympy.ZeroMatrix):
        shape = [size.xreplace(values) for size in node.shape]
        return (sympy.eye if isinstance(node, sympy.Identity) else sympy.zeros)(*shape).as_immutable()
    if isinstance(node, Blocks):
        rows = ([explicit(cell, values) for cell in row] for row in node.filled())
        return sympy.ImmutableMatrix.vstack(*(sympy.ImmutableMatrix.hstack(*row) for row in rows))
    arguments = [explicit(part, values) for part in node.args]
    if isinstance(node, _FACTORIALS) and arguments[0].is_Rational and abs(arguments[0]) > _LARGEST:
        raise OverflowError("SymPy would multiply the factorial out")
    if isinstance(node, Det):
        return _determinant(arguments[0])
    if isinstance(node, sympy.MatAdd | sympy.MatMul):
        return reduce(add if isinstance(node, sympy.MatAdd) else mul, arguments)
    if isinstance(node, sympy.MatPow) and not arguments[1].is_Integer and not arguments[0].is_diagonal():
        raise NotImplementedError("SymPy takes minutes over the Jordan form that a general power needs")
    if isinstance(node, sympy.MatPow) and arguments[1].is_negative:
        return _inverse(arguments[0]) ** -arguments[1]
    return node.func(*arguments).doit()


def _determinant(matrix: sympy.ImmutableMatrix) -> sympy.Expr:
    """Without division, and with each radical as an indeterminate: on general expressions SymPy's takes minutes."""
    polynomials = DomainMatrix.from_Matrix(matrix, composite=True)
    return (-1) ** matrix.rows * polynomials.domain.to_sympy(polynomials.charpoly_berk()[-1])


def _inverse(matrix: sympy.ImmutableMatrix) -> sympy.ImmutableMatrix:
    if not matrix.rows:
        return matrix
    # By Cayley–Hamilton. SymPy's own ``adj_det`` crashes where a coefficient is the zero polynomial.
    polynomials = DomainMatrix.from_Matrix(matrix, composite=True)
    *coefficients, constant = polynomials.charpoly_berk()
    identity = DomainMatrix.eye(matrix.rows, polynomials.domain)
    adjugate = reduce(lambda total, c: total * polynomials + identity.scalarmul(c), coefficients[1:], identity)
    determinant = -sympy.cancel(polynomials.domain.to_sympy(constant))
    if determinant == 0:
        raise ZeroDivisionError("a singular matrix has no inverse")
    return (adjugate.to_Matrix() / determinant).as_immutable()


def symbolic_entries(name: str, rows: int, columns: int, symmetric: bool, diagonal: bool) -> sympy.ImmutableMatrix:
    entries: dict[tuple[int, ...], sympy.Expr] = {}

    def entry(i: int, j: int) -> sympy.Expr:
        place = tuple(sorted((i, j))) if symmetric else (i, j)
        return entries.setdefault(place, sympy.Dummy(name, real=True)) if i == j or not diagonal else sympy.S.Zero

    return sympy.ImmutableMatrix(rows, columns, entry)


def entries(value: sympy.Basic) -> list[sympy.Expr]:
    return list(value) if value.is_Matrix else [value]
