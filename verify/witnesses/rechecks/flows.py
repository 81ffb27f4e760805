"""Rechecks of counterexamples about flows, their equilibria and gradient lines."""

from sympy import (
    CRootOf,
    EmptySet,
    Expr,
    Interval,
    Matrix,
    Symbol,
    cancel,
    exp,
    expand,
    factor,
    hessian,
    limit,
    oo,
    re,
    simplify,
    solveset,
)


def trap_faces(payoff: Expr, signs: dict, start: dict, faces: list) -> str:
    """The region is where every face is 0 or more. Each comes with the rate that was proved positive on it."""
    flow = {x: sign * payoff.diff(x) for x, sign in signs.items()}
    for face, rate in faces:
        assert face.subs(start) >= 0
        assert expand(rate - sum(face.diff(x) * flow[x] for x in flow)) == 0
    return "the start is in the region, and the flow crosses each face at the stated rate"


def rate_at(flow: dict, point: dict) -> Expr:
    field = Matrix(list(flow.values()))
    assert simplify(field.xreplace(point)).is_zero_matrix
    roots = field.jacobian(list(flow)).xreplace(point).charpoly().all_roots()
    return -re(max(roots, key=lambda z: re(z.eval_approx(60) if isinstance(z, CRootOf) else z.evalf(60))))


def rate_differs(flow: dict, point: dict, stated: Expr) -> str:
    rate = rate_at(flow, point)
    assert (rate - stated).equals(0) is False
    return f"the local rate is {rate}, and not {stated}"


def rate_drops(flow: dict, before: dict, after: dict) -> str:
    first, second = rate_at(flow, before), rate_at(flow, after)
    assert second < first
    return f"the local rate drops from {first} to {second}"


def equilibrium_moves(original: Expr, perturbed: Expr, variables: list, point: dict) -> str:
    slopes = simplify(Matrix([original, perturbed]).jacobian(variables).subs(point))
    assert slopes[0, :].is_zero_matrix and slopes[1, :].is_zero_matrix is False
    assert hessian(original, variables).subs(point).det().is_zero is False
    return "the point is a regular stationary point, at which the perturbed gradient does not tend to 0"


def image_between(f: Expr, s: Symbol, ends: list, inside: Expr) -> Interval:
    """The values of f on a gradient line: f' has no zero between the ends, and vanishes at those that are finite."""
    slope = factor(f.rewrite(exp).diff(s))
    assert ends[0] < inside < ends[1]
    assert slope.is_zero is False or solveset(slope, s, Interval.open(*ends)) == EmptySet
    assert all(simplify(slope.subs(s, end)) == 0 for end in ends if end.is_finite)
    return Interval.open(*sorted(limit(f, s, end) for end in ends))


def start_is_stationary(f: Expr, s: Symbol, start: Expr) -> str:
    assert simplify(f.diff(s).subs(s, start)) == 0
    return "the function is stationary at the start"


def safety_differs(f: Expr, s: Symbol, ends: list, start: Expr, value: Expr, safe: bool) -> str:
    image = image_between(f, s, ends, start)
    assert image.contains(value) == (not safe)
    return f"the image from the start is {image}, which {'lacks' if safe else 'holds'} {value}"


def image_differs(f: Expr, s: Symbol, ends: list, start: Expr, stated: list) -> str:
    image = image_between(f, s, ends, start)
    assert (image.inf - stated[0]).is_zero is False or (image.sup - stated[1]).is_zero is False
    return f"the image from the start is {image}"


def integral_falls_short(f: Expr, s: Symbol, ends: list, rest: Expr, integrand: Expr, weight: Expr, side: int) -> str:
    """The comparison test at ``ends[side]``, where 1/weight is integrable and has the sign of the stated limit."""
    image_between(f, s, ends, rest)
    assert limit(cancel((integrand * weight).rewrite(exp)), s, ends[side], "+-"[side]) < oo
    return f"towards {ends[side]} the integrand is too small for the stated limit"
