"""Follow a stationary point through a perturbation, by Newton's method in mpmath."""

from collections.abc import Mapping, Sequence
from functools import partial

import mpmath
import sympy

from verify.numeric.flows import Unreliable, compiled


def shifts(
    perturbed: sympy.Expr, original: sympy.Expr, at: Mapping[sympy.Symbol, sympy.Expr],
    parameter: sympy.Symbol, ladder: Sequence[float],
) -> list[float]:  # fmt: skip
    """For each value of the parameter, the distance from ``at``, where ``original`` is stationary, to Newton's root."""
    gradient, slopes = (tuple(function.diff(x) for x in at) for function in (perturbed, original))
    rows, original_rows = (tuple(tuple(part.diff(x) for x in at) for part in parts) for parts in (gradient, slopes))
    field, hessian = (compiled((parameter, *at), part, mpmath) for part in (gradient, rows))
    curvature = compiled(tuple(at), original_rows, mpmath)
    if any(abs(slope.xreplace(at).evalf(50)) > 1e-30 for slope in slopes):
        raise Unreliable("the unperturbed function is not stationary at the given point")
    distances = []
    with mpmath.workdps(50):
        rest = mpmath.matrix([value.evalf(50) for value in at.values()])
        singular = mpmath.svd(mpmath.matrix(curvature(*rest)), compute_uv=False)
        if not min(singular) > 1e-30 * max(singular):
            raise Unreliable("the unperturbed Hessian is singular at the given point")
        for value in map(mpmath.mpf, ladder):
            try:
                root = mpmath.findroot(partial(field, value), tuple(rest), solver="mdnewton", J=partial(hessian, value))
            except (ValueError, ZeroDivisionError):
                raise Unreliable(
                    f"Newton's method finds no stationary point at {parameter} = {float(value):g}"
                ) from None
            distances.append(float(mpmath.norm(root - rest)))
    return distances
