"""The rules of differentiation, without the questions that SymPy asks on the way."""

from functools import lru_cache

import sympy


@lru_cache(maxsize=4096)
def derivative(expression: sympy.Expr, x: sympy.Symbol) -> sympy.Expr:
    """``expression.diff(x)``. SymPy asks at every sum, product and power whether the result is zero, which is slow."""
    if not expression.has(x):
        return sympy.S.Zero
    parts = expression.args
    if expression == x:
        return sympy.S.One
    if expression.is_Add:
        return sympy.Add(*(derivative(part, x) for part in parts))
    if expression.is_Mul:
        varying = [k for k, part in enumerate(parts) if part.has(x)]
        return sympy.Add(*(sympy.Mul(*parts[:k], derivative(parts[k], x), *parts[k + 1 :]) for k in varying))
    if expression.is_Pow and expression.exp.is_Rational:
        base, power = parts
        return sympy.Mul(power, derivative(base, x), base ** (power - 1))
    if type(expression)._eval_derivative is sympy.Function._eval_derivative:  # the chain rule applies
        varying = [k for k, part in enumerate(parts) if part.has(x)]
        return sympy.Add(*(expression.fdiff(k + 1) * derivative(parts[k], x) for k in varying))
    return expression.diff(x)
