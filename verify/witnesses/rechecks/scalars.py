"""Counterexamples about numbers. A condition is a list: a relation's sign and sides, or a connective and its parts."""

from sympy import (
    QQ,
    Add,
    Dummy,
    Expr,
    Float,
    I,
    Integral,
    Intersection,
    Limit,
    Piecewise,
    Poly,
    PrecisionExhausted,
    Product,
    Rel,
    S,
    Set,
    Sum,
    Symbol,
    Union,
    asech,
    expand,
    factor,
    flatten,
    lambdify,
    limit,
    log,
    minimal_polynomial,
    oo,
    sign,
    simplify,
    solve_poly_inequality,
)
from sympy.core.function import AppliedUndef
from sympy.core.logic import fuzzy_and, fuzzy_not, fuzzy_or


def term_by_term(total: Sum) -> Expr:
    """In floats, since SymPy may take the modulus of an exact term with the wrong sign."""
    *inner, (k, low, high) = total.limits
    assert not inner
    return Add(*(total.function.subs(k, Float(j, 300)) for j in range(low, high + 1)))


def last_piece(body: Expr, x: Symbol, to: Expr, side: Symbol) -> Expr:
    """A limit of the piece that applies close to the point. SymPy would take the one that applies at it."""
    step = S(10) ** -50 * (1 if side.name == "+" else -1)
    if side.name != "+-":
        close = {x: to + step if to.is_finite else sign(to) / abs(step)}
        body = body.replace(Piecewise, lambda *pieces: next(value for value, test in pieces if test.subs(close)))
    return Limit(body, x, to, side)


def side_at(side: Expr, point: dict, functions: dict, way: str) -> Expr:
    side = side.replace(lambda f: isinstance(f, AppliedUndef), lambda f: functions[f.name](*f.args))
    side = side.rewrite(asech, log).subs(point)  # SymPy's derivative of asech has the wrong sign below −1
    side = side.replace(Limit, last_piece)
    if way == "point by point":
        side = side.replace(lambda s: isinstance(s, Sum) and s.limits[-1][2].is_Integer, term_by_term)
    side = side.doit(integrals=way == "closed form")
    return side.replace(
        lambda s: isinstance(s, Sum) and s.has(oo) and sign(s.function) in (1, -1) and not s.is_convergent(),
        lambda series: sign(series.function) * oo,
    )


def by_midpoints(gap: Expr, count: int) -> Expr:
    def midpoints(body: Expr, limits: tuple) -> Expr:
        x, low, high = limits
        f, start, step = lambdify(x, body, "math"), float(low), float(high - low) / count
        return Add(step * sum(f(start + (k + 0.5) * step) for k in range(count)))

    return gap.replace(Integral, midpoints).evalf()


def gap_between(a: Expr, b: Expr, way: str) -> Expr:
    """To SymPy the square of a zero in disguise is positive, and with few digits log(1 + exp(−100)) is 0."""
    gap = expand(a - b) if (a - b).has(I) else a - b
    if gap.free_symbols:  # of a hypothesis for every index, which the signs of its factors must settle
        return factor(expand(gap))
    if way == "point by point":
        coarse, fine = by_midpoints(gap, 2000), by_midpoints(gap, 4001)
        return fine if abs(fine) > 10 * abs(fine - coarse) + 1e-6 else S.NaN
    try:
        return gap.evalf(15 if gap.has(Integral, Sum, Product) else 300, strict=True)
    except PrecisionExhausted:
        return S.Zero if simplify(gap) == 0 or minimal_polynomial(gap).is_Symbol else gap


def truth_at(condition: list, point: dict, functions: dict, way: str) -> bool | None:
    """None if a side has no value, or SymPy cannot tell."""
    kind, *parts = condition
    if kind in ("and", "or", "not"):
        truths = (truth_at(part, point, functions, way) for part in parts)
        return fuzzy_not(*truths) if kind == "not" else fuzzy_and(truths) if kind == "and" else fuzzy_or(truths)
    a, b = (side_at(S(side), point, functions, way) for side in parts)
    if not (a.is_infinite or b.is_infinite):
        a, b = gap_between(a, b, way), S.Zero
    if a is S.NaN or (kind not in ("==", "!=") and not a.is_extended_real):
        return None
    return {S.true: True, S.false: False}.get(Rel(a, b, kind))


def where_true(condition: list, x: Symbol, point: dict, functions: dict) -> Set:
    """The real x at which a condition on polynomials holds."""
    kind, *parts = condition
    if kind in ("and", "or", "not"):
        sets = [where_true(part, x, point, functions) for part in parts]
        return S.Reals - sets[0] if kind == "not" else Intersection(S.Reals, *sets) if kind == "and" else Union(*sets)
    a, b = (side_at(S(side), point, functions, "closed form") for side in parts)
    return Union(*solve_poly_inequality(Poly(a - b, x, domain=QQ), kind))


def free_in(condition: list, point: dict) -> set:
    return {x for part in flatten(condition) if isinstance(part, Expr) for x in part.free_symbols if x not in point}


def is_met(hypothesis: list, point: dict, functions: dict, way: str) -> bool:
    """One for every index or time may hold only within its range. An index beside a time is taken value by value."""
    if (truth := truth_at(hypothesis, point, functions, way)) is not None:
        return truth
    match sorted(free_in(hypothesis, point), key=lambda x: (not x.is_integer, x.name)), hypothesis:
        case [x], _:
            fails = where_true(["not", hypothesis], x, point, functions)
            return (fails & S.Integers if x.is_integer else fails).is_empty is True
        case [k, *_], ["or", ["not", ["and", *premises]], _] if k.is_integer:
            bounds = [part for part in premises if free_in(part, point) == {k}]
            values = where_true(["and", *bounds], k, point, functions) & S.Integers
            return bool(values.is_finite_set) and all(
                is_met(hypothesis, point | {k: j}, functions, way) for j in values
            )
    return False


def conclusion_fails(given: list, then: list, point: dict, functions: dict, way: str) -> str:
    """The ``way`` to integrals and sums is "quadrature", "point by point" or "closed form"."""
    for hypothesis in given:
        assert is_met(hypothesis, point, functions, way), f"the hypothesis {hypothesis} fails"
    assert truth_at(then, point, functions, way) is False, "the conclusion is not shown to fail"
    return "every hypothesis holds, and the conclusion fails"


def recurrence_fails(steps: list, j: Symbol, first: int, values: dict, given: list, then: list, point: dict) -> str:
    """A step is a member, such as x(j + 1), and its value. ``values`` has free members; any other is 0."""
    for place, (_, value) in enumerate(steps):
        assert value.subs(j, first + Dummy(integer=True, nonnegative=True)).is_real, "a step may have no value"
        for other, (member, _) in enumerate(steps):
            leads = [call.args[0] - member.args[0] for call in value.atoms(AppliedUndef) if call.name == member.name]
            assert all(lead < int(other < place) for lead in leads), "a step looks ahead"
    formulas, known = {member.name: (member.args[0] - j, value) for member, value in steps}, {}
    assert len(formulas) == len(steps), "a sequence is defined twice"

    def at(call: Expr) -> Expr:
        shift, value = formulas.get(call.name, (oo, S.Zero))
        assert call.args[0].is_Integer
        if (k := call.args[0] - shift) < first:
            return values.get(str(call), S.Zero)
        if call not in known:
            known[call] = value.subs(j, k).replace(lambda f: isinstance(f, AppliedUndef), at)
        return known[call]

    # SymPy would write out a huge power, so a huge integer goes in as a float, with all its digits.
    point = {x: Float(v, 300 + len(str(v))) if v.is_Integer and abs(v) > 1000 else v for x, v in point.items()}

    def written(condition: list) -> list:
        kind, *parts = condition
        if kind in ("and", "or", "not"):
            return [kind, *map(written, parts)]
        return [
            kind,
            *(S(side).subs(point).doit().replace(lambda f: isinstance(f, AppliedUndef), at) for side in parts),
        ]

    return conclusion_fails(list(map(written, given)), written(then), {}, {}, "closed form")


def order_fails(given: list, point: dict, f: Expr, g: Expr, x: Symbol, to: Expr, sequence: Expr, n: Symbol) -> str:
    """f = O(g) fails as x tends to its point along a sequence in n, and so does f = o(g)."""
    for hypothesis in given:
        assert truth_at(hypothesis, point, {}, "closed form"), f"the hypothesis {hypothesis} fails"
    f, g = (simplify(S(side).subs(x, sequence).subs(point)) for side in (f, g))
    assert limit(sequence, n, oo) == to
    assert f.is_zero is False if g == 0 else limit(abs(f / g), n, oo) == oo
    return f"along {x} = {sequence} the remainder is {f}, and its bound is {g}"
