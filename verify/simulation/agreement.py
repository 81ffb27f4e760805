"""Whether the libraries take two constants to be equal. Both can be wrong at once, so that proves nothing."""

import sympy

from verify.provers.work import from_sympy

DIGITS = 14
SECONDS = 1


def agree(left: sympy.Expr, right: sympy.Expr) -> bool:
    """SymPy's closed forms and mpmath's quadrature give both sides one value. A 0 has no digits to agree in."""

    def compared() -> bool:
        closed = left.doit(), right.doit()
        values = [route.evalf(2 * DIGITS) for route in (*closed, left, right)]
        if not all(value.is_number and value.is_finite and not value.has(sympy.AccumBounds) for value in values):
            return False
        near = all(abs(value - values[0]) < abs(values[0]) / 10**DIGITS for value in values)
        return near and (closed[0] - closed[1]).is_zero is not False

    return bool(from_sympy(compared, SECONDS))
