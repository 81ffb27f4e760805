"""Calculus along a flow, which is a mapping from each coordinate to its time derivative."""

from collections.abc import Iterable, Mapping
from functools import lru_cache

import sympy
from sympy.integrals.rationaltools import ratint

from verify.errors import InputError
from verify.exact.numbers.evaluate import truth
from verify.kernel.goals import Goal
from verify.kernel.meaning import Meaning, meaning
from verify.kernel.refusal import Rejected
from verify.kernel.terms import TRUE, Term, every, substituted
from verify.language.from_sympy import declared_signs, to_term
from verify.language.variables import as_real
from verify.provers import scalars
from verify.provers.calculus.derivatives import derivative
from verify.provers.draft import NoProof

Flow = Mapping[sympy.Symbol, sympy.Expr]

_U = sympy.Dummy("u", real=True)
# The kernel finds these smooth between their kinks, but SymPy's derivatives of them cannot be evaluated.
_KINKED = (sympy.Abs, sympy.sign, sympy.floor, sympy.ceiling, sympy.frac, sympy.Max, sympy.Min, sympy.re, sympy.im)


def along(quantity: sympy.Expr, flow: Flow) -> sympy.Expr:
    """The time derivative of a function of the state, by the chain rule."""
    return sympy.Add(*(derivative(quantity, coordinate) * velocity for coordinate, velocity in flow.items()))


def gradient(function: sympy.Expr, variables: Iterable[sympy.Symbol]) -> Flow:
    return {x: derivative(function, x) for x in variables}


def jacobian(flow: Flow) -> sympy.Matrix:
    return sympy.Matrix([[derivative(velocity, coordinate) for coordinate in flow] for velocity in flow.values()])


def in_exponentials(expression: sympy.Expr) -> sympy.Expr:
    """Hyperbolic functions written with exp, so that their identities become cancellations."""
    return expression.rewrite([sympy.sinh, sympy.cosh, sympy.tanh], sympy.exp)


def closed_form(expression: sympy.Expr) -> sympy.Expr:
    """Evaluate each integral whose integrand is rational in its variable s, or in exp(s); leave the others.

    The result is the integral's value as long as no pole lies between the limits.
    """
    return expression.replace(lambda node: isinstance(node, sympy.Integral), _evaluated)


def _rational_form(function: sympy.Expr, s: sympy.Symbol) -> tuple[sympy.Expr, sympy.Poly, sympy.Poly] | None:
    """function·ds as top(u)/bottom(u)·du in lowest terms, and that u: s or exp(s)."""
    integrand = in_exponentials(function)
    for inner, inverse, slope in ((s, _U, 1), (sympy.exp(s), sympy.log(_U), _U)):
        top, bottom = sympy.fraction(sympy.cancel(sympy.together(integrand.xreplace({s: inverse}) / slope)))
        if top.is_polynomial(_U) and bottom.is_polynomial(_U):
            return inner, sympy.Poly(top, _U), sympy.Poly(bottom, _U)
    return None


@lru_cache(maxsize=256)
def _evaluated(integral: sympy.Integral) -> sympy.Expr:
    if len(integral.limits) != 1 or len(integral.limits[0]) != 3:
        return integral
    s, low, high = integral.limits[0]
    if not (form := _rational_form(integral.function, s)):
        return integral
    inner, top, bottom = form
    # Power by power, with the parameters outside: ratint is many times slower with them inside.
    scale, bottom = sympy.factor_terms(bottom.as_expr()).as_independent(_U, as_Add=False)
    total = sympy.expand_mul(sympy.Add(*(c / scale * _antiderivative(_U**k / bottom) for (k,), c in top.terms())))
    if total.has(sympy.RootSum, sympy.I, sympy.nan):
        return integral
    ends = inner.subs(s, low), inner.subs(s, high)
    return sympy.Add(*(_between(term, *ends) for term in sympy.Add.make_args(total)))


@lru_cache(maxsize=256)
def _antiderivative(rational: sympy.Expr) -> sympy.Expr:
    """NaN if none is found. ``ratint`` drops the roots that it does not know to be real: it takes 1/(u² + a) to 0."""
    found = ratint(rational, _U, real=True)
    return found if sympy.cancel(derivative(found, _U) - rational) == 0 else sympy.nan


def _between(term: sympy.Expr, low: sympy.Expr, high: sympy.Expr) -> sympy.Expr:
    """A term of an antiderivative between two limits. A logarithm of a quotient is real on both sides of a pole."""
    constant, rest = term.as_independent(_U, as_Add=False)
    if isinstance(rest, sympy.log):
        return constant * sympy.log(rest.args[0].xreplace({_U: high}) / rest.args[0].xreplace({_U: low}))
    return term.xreplace({_U: high}) - term.xreplace({_U: low})


def real_term(node: sympy.Basic) -> Term:
    """A flow moves in real numbers, whatever was declared of its symbols."""
    term = to_term(node)
    return as_real(term, term.free)


def is_smooth(*expressions: sympy.Expr, at: Flow | None = None, signed: Iterable[sympy.Symbol] = ()) -> bool:
    """Whether expressions are known to be real and smooth: ``at`` an exact point, or else everywhere.

    There only the ``signed`` symbols keep to their declared signs.
    """
    try:
        terms = list(map(real_term, expressions))
        needs = every(*(Meaning(moving=term.free).read(term)[1] for term in terms))
        if any(term.sort == "complex" for term in terms) or sympy.Tuple(*expressions).has(*_KINKED):
            return False
        if at is None:
            signs = meaning(Goal(tuple(declared_signs(*map(real_term, signed))), TRUE)).given
            return needs is TRUE or bool(scalars.quickly(Goal(signs, needs)))
        values = {name: to_term(value) for x, value in at.items() if (name := real_term(x)) in needs.free}
        return truth(substituted(needs, values), {})
    except (ArithmeticError, InputError, NoProof, Rejected):
        return False
