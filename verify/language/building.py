"""The terms that the pieces of a formula stand for, where that depends on their sorts."""

from collections.abc import Iterable, Sequence
from itertools import pairwise, repeat

from verify.kernel.refusal import require
from verify.kernel.sorts.signature import NUMBER, REAL, VECTOR
from verify.kernel.terms import (
    BOUND,
    HALF,
    INFINITY,
    NOTHING,
    ONE,
    ZERO,
    Term,
    call,
    number,
    power,
    rebuilt,
    substituted,
    subterms,
    total,
    variable,
)
from verify.language.names import Map
from verify.language.spelling import PROBE, VECTOR_SUM, as_declared, in_scripts, spelling

E = call("exp", ONE)
# An identity matrix that waits for its neighbours to give it a size.
UNSIZED = Term("identity", NOTHING)

# The rows and the columns of a line of blocks that has only 0 and I, until the other side of an equation gives them.
OPEN_SIZES = variable("?rows", "integer"), variable("?columns", "integer")
NO_SIZE = "a row or column of blocks has no size; write I_n or 0_{m,n}"
TWO_VECTORS = "two vectors multiply only as ⟨u, v⟩ or uᵀv"


def minus(term: Term) -> Term:
    if term.sort == "list":
        return term.with_args(map(minus, term.args))
    if term.sort == "infinite":
        return INFINITY["-" if term is INFINITY["+"] else "+"]
    return Term("mul", -ONE, *term.args) if term.op == "mul" else -term


def _components(terms: Sequence[Term]) -> Iterable[Sequence[Term]]:
    """Tuples such as (u, v) are vectors of the two spaces together."""
    require(len({len(term.args) if term.sort == "list" else 0 for term in terms}) == 1, "the tuples differ in length")
    return zip(*(term.args for term in terms), strict=True)


def added(terms: Sequence[Term]) -> Term:
    if any(term.sort == "list" for term in terms):
        return Term("list", *map(added, _components(terms)))
    return terms[0] if len(terms) == 1 else Term("add", *alike(terms))


def inner_product(terms: Sequence[Term]) -> Term:
    if any(term.sort == "list" for term in terms):
        return total(map(inner_product, _components(terms)))
    if len(terms) == 2 and terms[0].sort == terms[1].sort == "matrix":
        return Term("trace", Term("transpose", terms[0]) * terms[1])
    return Term("dot", *(in_space(term, "x") for term in alike(terms)))


def is_column(matrix: Term) -> bool:
    return _size(matrix, 1) is ONE


def frobenius_norm(matrix: Term, named: bool) -> Term:
    """That of a column is its only one."""
    require(named or is_column(matrix), "of the norms of a matrix, only ‖A‖_F can be read")
    return power(inner_product([matrix, matrix]), HALF)


def related(sign: str, left: Term, right: Term) -> Term:
    if sign == "=" and left.sort == right.sort == "list":
        return Term("and", *(related(sign, *pair) for pair in _components([left, right])))
    return Term(sign, *alike([_closed(left, right), _closed(right, left)]))


def _closed(side: Term, other: Term) -> Term:
    """A line of blocks with no size takes what the other side's size leaves."""
    if side.op != "blocks" or other.sort != "matrix" or not other.free.isdisjoint(OPEN_SIZES):
        return side
    for axis, size in enumerate(OPEN_SIZES):
        if size in side.free and _size(other, axis) is not NOTHING:
            side = substituted(side, {size: _size(other, axis) - substituted(_size(side, axis), {size: ZERO})})
    return side


def vector_sum(k: Term, body: Term, low: Term, high: Term) -> Term:
    """The kernel adds only numbers. This is the vector that gives the sum of the inner products with any other."""
    products = Term("sum", *binding(k, "integer", Term("dot", body, variable(PROBE, body.sort))), low, high)
    return Term("map", products, labels=("∑", VECTOR_SUM, body.sort))


def multiplied(factors: list[Term]) -> Term:
    if len(factors) > 1 and factors[-1].sort == "list" and all(part.sort in VECTOR for part in factors[-1].args):
        return Term("list", *(multiplied([*factors[:-1], part]) for part in factors[-1].args))
    sorts = {factor.sort for factor in factors}
    require(sum(factor.sort in VECTOR for factor in factors) < 2, TWO_VECTORS)
    require("matrix" not in sorts or sorts.isdisjoint(VECTOR), "a matrix multiplies only matrices, such as n × 1 ones")
    matrices = [k for k, factor in enumerate(factors) if factor.sort == "matrix"]
    for order, axis in ((matrices, 1), (matrices[::-1], 0)):
        for before, k in pairwise(order):
            factors[k] = _sized(factors[k], _size(factors[before], axis))
    return factors[0] if len(factors) == 1 else Term("mul", *factors)


def reciprocal(divisor: Term) -> Term:
    require(divisor.sort in NUMBER, "only a number can divide; write an inverse as A^{-1}")
    return divisor**-1


def divided(top: Term, divisor: Term) -> list[Term]:
    """The factors of a quotient. That of two integers is a number."""
    if top.value is not None and divisor.value and top.sort == divisor.sort == "integer":
        return [number(top.value / divisor.value)]
    return [reciprocal(divisor)] if top is ONE else [top, reciprocal(divisor)]


def raised(base: Term, exponent: Term) -> Term:
    if base.op == "cpow" and base.args[0].op == "trace" and (base.args[1].value, exponent.value) == (HALF.value, 2):
        return base.args[0]
    return call("exp", exponent) if base is E else power(base, exponent)


def root(radicand: Term, index: Term) -> Term:
    """An odd root of a real number is real."""
    if index.value is None or index.value <= 0:
        return power(radicand, index**-1)
    exponent = number(1 / index.value)
    positive = radicand.value > 0 if radicand.value is not None else radicand.labels[2:] == ("positive",)
    if index.sort == "integer" and index.value.p % 2 and radicand.sort in REAL and not positive:
        return call("sign", radicand) * power(call("abs", radicand), exponent)
    return power(radicand, exponent)


def applied(name: str, args: Sequence[Term]) -> Term:
    several = name in ("max", "min")  # max f(x) is over a set that the text does not give
    require((len(args) > 1) == several, f"{name} takes {'two arguments or more' if several else 'one argument'}")
    match name:
        case "sqrt":
            return power(args[0], HALF)
        case "sigmoid":
            return (1 + call("exp", minus(args[0]))) ** -1
        case "softplus":
            return call("log", 1 + call("exp", args[0]))
        case "re" | "im" | "det" | "trace":
            require(args[0].sort != "matrix" or _size(args[0], 0) is not NOTHING, "nothing gives I a size; write I_n")
            return Term(name, *args)
    return call(name, *args)


def size_of(inside: Term) -> Term:
    """Bars, single or double, make the norm of vectors and the modulus of a number."""
    if inside.sort in (*VECTOR, "list"):
        return Term("norm", *(inside.args if inside.sort == "list" else [inside]))
    return inside if inside.op == "norm" else call("abs", inside)


def mapped(function: Map, part: str, args: Sequence[Term]) -> Term:
    if function.body is not None:
        require(part == "value", f"{function.name} is defined by a formula, and only an objective has a gradient")
        return instance(function.body, function.parameters, _fitted(function.name, args, function.parameters))
    if function.indexed:
        require(len(args) == 1 and args[0].sort in REAL, f"the index of {function.name} is not a number")
    elif function.sign is None:
        args = _fitted(function.name, args, [variable("", sort) for sort in function.takes or VECTOR[: len(args)]])
    require(part == "value" or (function.sort == "real" and function.sign is None), "only an objective has a gradient")
    require(part == "value" or (part == "grad") == (len(args) == 1), "write ∇f(x), ∇ₓf(x, y) or ∇ᵧf(x, y)")
    if function.sign is not None:
        return Term("unknown", *args, labels=(function.name, ",".join("0" * len(args)), function.sign))
    sort = function.sort if part == "value" else args[-1 if part == "grad_y" else 0].sort
    return Term("map", *args, labels=(function.name, function.part if part == "value" else part, sort))


def _fitted(name: str, args: Sequence[Term], parameters: Sequence[Term]) -> list[Term]:
    require(len(args) == len(parameters), f"{name} takes {len(parameters)} arguments")
    fitted = [in_space(arg, parameter.sort) for arg, parameter in zip(args, parameters, strict=True)]
    for k, (arg, parameter) in enumerate(zip(fitted, parameters, strict=True), 1):
        wanted = f"a vector in the space of {parameter.sort}" if parameter.sort in VECTOR else f"like {parameter}"
        require(
            arg.sort == parameter.sort or {arg.sort, parameter.sort} <= {*REAL}, f"argument {k} of {name} is {wanted}"
        )
    return fitted


def instance(body: Term, parameters: Sequence[Term], args: Sequence[Term]) -> Term:
    """The body at other values. A name such as A_k is one value, and would not move with k."""
    values = {parameter: arg for parameter, arg in zip(parameters, args, strict=True) if parameter is not arg}
    moved = {spelling(parameter.labels[0]).stem for parameter in values if parameter.sort in REAL}
    matrices = {parameter.labels[0] for parameter in values if parameter.sort == "matrix"}
    for part in subterms(body):
        if part.op in ("variable", "matrix", "map", "unknown"):
            name = as_declared(part.labels[0])
            require(part.op != "map" or name not in matrices, f"{name} multiplies a vector, and cannot be an argument")
            require(moved.isdisjoint(in_scripts(name)), f"{name} is declared as one value, and not as a sequence")
    return substituted(body, values)


def in_space(term: Term, sort: str) -> Term:
    """There is one 0 for numbers and vectors."""
    return Term("origin", labels=(sort,)) if term is ZERO and sort in VECTOR else term


def _size(matrix: Term, axis: int) -> Term:
    """The rows (0) or columns (1) of a matrix, as its first parts show them. The kernel checks that all fit."""
    if matrix.op in ("matrix", "zeros", "identity"):
        return matrix.args[-axis]
    if matrix.op == "blocks":
        rows = [row.args for row in matrix.args]
        return total(_first_size(line, axis) for line in (zip(*rows, strict=True) if axis else rows))
    parts = matrix.args[::-1] if axis else matrix.args
    return _first_size(parts, 1 - axis if matrix.op == "transpose" else axis)


def _first_size(parts: Iterable[Term], axis: int) -> Term:
    sizes = (_size(part, axis) for part in parts if part.sort == "matrix")
    return next((size for size in sizes if size is not NOTHING), NOTHING)


def _sized(term: Term, size: Term) -> Term:
    if term.sort != "matrix" or "nothing" not in term.ops or _size(term, 0) is not NOTHING:
        return term
    return rebuilt(term, lambda part: Term("identity", size) if part is UNSIZED else part)


def _is_one_entry(term: Term) -> bool:
    """Beside a number, such a matrix as xᵀAx is one too."""
    return term.sort == "matrix" and _size(term, 0) is _size(term, 1) is ONE


def alike(terms: Sequence[Term]) -> list[Term]:
    """Terms that are added or compared. Among them 0 and I take their sorts and sizes from the others."""
    if any(term.sort in NUMBER and term is not ZERO for term in terms):
        terms = [Term("trace", term) if _is_one_entry(term) else term for term in terms]
    sort = next((term.sort for term in terms if term is not ZERO), "")
    if sort != "matrix":
        return [in_space(term, sort) for term in terms]
    rows, columns = _first_size(terms, 0), _first_size(terms, 1)
    return [Term("zeros", rows, columns) if term is ZERO else _sized(term, rows) for term in terms]


def block_term(rows: Iterable[Iterable[Term]]) -> Term:
    """A number is a block of size 1."""
    unit = Term("identity", ONE)
    return Term("blocks", *(Term("list", *(c if c.sort == "matrix" else c * unit for c in row)) for row in rows))


def block_matrix(rows: Sequence[Sequence[Term]]) -> Term:
    """A matrix of numbers has blocks of size 1. Among blocks, a diagonal one of unknown size is square."""
    require(len({len(row) for row in rows}) == 1, "the rows of a matrix differ in length")
    if all(cell.sort != "matrix" for row in rows for cell in row):
        return block_term(rows)
    heights = [_first_size(row, 0) for row in rows]
    widths = [_first_size(column, 1) for column in zip(*rows, strict=True)]
    for k in range(len(heights)) if len(heights) == len(widths) else ():
        if NOTHING in (heights[k], widths[k]):
            heights[k] = widths[k] = widths[k] if heights[k] is NOTHING else heights[k]
    nested = any(not cell.free.isdisjoint(OPEN_SIZES) for row in rows for cell in row)
    require(not nested and max(heights.count(NOTHING), widths.count(NOTHING)) < 2, NO_SIZE)
    square = NOTHING in heights and any("nothing" in cell.ops for cell in rows[heights.index(NOTHING)])  # it has an I
    heights = [OPEN_SIZES[0] if size is NOTHING else size for size in heights]
    widths = [OPEN_SIZES[not square] if size is NOTHING else size for size in widths]

    def block(cell: Term, height: Term, width: Term) -> Term:
        require(cell is ZERO or cell.sort == "matrix", "a block is a matrix or 0; write t I for a number t")
        return Term("zeros", height, width) if cell is ZERO else _sized(cell, height)

    return block_term(map(block, row, repeat(height), widths) for row, height in zip(rows, heights, strict=True))


def binding(x: Term, sort: str, *bodies: Term) -> list[Term]:
    """A bound variable with x's name, and the bodies with it in place of x."""
    name, taken = x.labels[0], {part.labels[0] for part in subterms(*bodies) if part.labels[2:] == (BOUND,)}
    while name in taken:
        name += "'"
    bound = variable(name, sort, BOUND)
    return [bound, *(substituted(body, {x: bound}) for body in bodies)]
