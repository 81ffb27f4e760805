"""Statements about vectors, on explicit columns. A relation is its bound vectors, its sign and its two sides."""

from sympy import Add, Basic, Dummy, Matrix, MatrixBase, Poly, Rel, S, Tuple, diag, hessian, prod, simplify, sqrt, zeros
from sympy.core.function import AppliedUndef

from verify.witnesses.rechecks.tables import holds_at_pairs


def value_of(node: Basic, known: dict, maps: dict, size: int) -> Basic:
    """``maps`` gives each objective's columns of variables and its formula, which is differentiated here; or
    else a table of its points and values.
    """
    if node.is_Atom:
        return known.get(node, node)
    if node.is_Pow and node.exp == 2 and isinstance(node.base, AppliedUndef) and node.base.name == "norm":
        columns = [value_of(part, known, maps, size) for part in node.base.args]
        return Add(*(column.dot(column) for column in columns if isinstance(column, MatrixBase)))
    parts = [value_of(part, known, maps, size) for part in node.args]
    if node.is_Add:
        first, *rest = [part for part in parts if part != 0] or [S.Zero]  # the zero vector may be written 0
        return sum(rest, first)
    if not isinstance(node, AppliedUndef):
        return prod(parts) if node.is_Mul else node.func(*parts)
    parts = [part if isinstance(part, MatrixBase) else zeros(size, 1) for part in parts]
    if node.name == "dot":
        return parts[0].dot(parts[1])
    if node.name == "norm":
        return sqrt(Add(*(part.dot(part) for part in parts)))
    name, which = node.name.rsplit(".", 1)
    if isinstance(table := maps[name], dict):
        found = table[which][table["points"].index(Matrix.vstack(*parts))]
        return found[0] if which == "value" and len(table) > 2 else found
    columns, formula = maps[name]
    if which.startswith("grad"):
        formula = Matrix([formula.diff(entry) for entry in columns[which == "grad_y"]])
    return formula.xreplace(dict(zip(Matrix.vstack(*columns), Matrix.vstack(*parts), strict=True)))


def relation_holds(relation: list, known: dict, maps: dict, size: int) -> bool:
    """A law is decided for all vectors if its map has a formula, and at each pair of points if it has a table."""
    bound, sign, left, right = relation
    names = {node.name.rsplit(".", 1)[0] for node in Tuple(left, right).atoms(AppliedUndef)} if bound else ()
    for name in (name for name in names if isinstance(maps.get(name), dict)):

        def at_pair(table: dict, name: str = name) -> Basic:
            vectors = (Matrix([entry]) for entry in Matrix.vstack(*table["points"]))
            return value_of(right - left, known | dict(zip(bound, vectors, strict=True)), {name: table}, 1)

        return sign == "<=" and holds_at_pairs(at_pair, maps[name], len(bound) // 2, size)
    anywhere = {name: Matrix([Dummy(real=True) for _ in range(size)]) for name in bound}
    left, right = (value_of(side, known | anywhere, maps, size) for side in (left, right))
    if not bound:
        return bool(simplify(Rel(left, right, sign)))
    z = [S.One, *Matrix.vstack(*anywhere.values())]
    gap = Poly(right - left if sign == "<=" else left - right, *z[1:])
    M = Matrix([[gap.coeff_monomial(a * b) for a in z] for b in z])
    return gap.total_degree() <= 2 and (M + diag(*M.diagonal())).is_positive_semidefinite


def under_hypotheses(values: dict, definitions: dict, given: list, maps: dict, size: int) -> dict:
    known = dict(values)
    for name, value in definitions.items():
        known[name] = value_of(value, known, maps, size)
    for relation in given:
        assert relation_holds(relation, known, maps, size), f"the hypothesis {relation} fails"
    return known


def inequality_fails(values: dict, definitions: dict, given: list, then: list, maps: dict, size: int) -> str:
    known = under_hypotheses(values, definitions, given, maps, size)
    assert not relation_holds(then, known, maps, size), "the conclusion holds"
    return "every hypothesis holds, and the conclusion fails"


def run_diverges(values: dict, definitions: dict, given: list, maps: dict, size: int, phases: list, power: int) -> str:
    """Each of the ``phases`` of a period has a number of steps, the next value of each vector, and the term."""
    state = {name: Matrix([Dummy(real=True) for _ in range(size)]) for name in phases[0][1]}
    known = under_hypotheses(values | state, definitions, given, maps, size)
    z, period = Matrix.vstack(*state.values()), S.One
    for count, step, term in phases:
        assert hessian(value_of(term, known, maps, size).expand(), z).is_positive_definite, "the term may vanish"
        new = (value_of(part, known, maps, size) if part != 0 else zeros(size, 1) for part in step.values())
        period = Matrix.vstack(*new).expand().jacobian(z) ** count * period
    assert abs((period**power).trace()) > len(z), "no eigenvalue is shown to lie outside the unit circle"
    start = Matrix.vstack(*(values[name] for name in state))
    assert Matrix.hstack(*(period**k * start for k in range(len(z)))).det() != 0, "the start may not excite it"
    return "every hypothesis holds, and the term tends to infinity"
