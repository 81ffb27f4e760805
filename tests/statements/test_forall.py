import pytest
from sympy import (
    Abs,
    And,
    Derivative,
    Eq,
    Equivalent,
    Function,
    I,
    Implies,
    Le,
    Limit,
    Lt,
    Max,
    Ne,
    Or,
    Piecewise,
    Product,
    Rational,
    Sum,
    Symbol,
    atan,
    cos,
    exp,
    floor,
    im,
    log,
    oo,
    pi,
    sign,
    sin,
    sqrt,
    symbols,
    tanh,
)

from verify import ForAll, InputError, O
from verify.effort import Effort
from verify.suite.checking import examine
from verify.witnesses import snippet

x, y, w = symbols("x y w", real=True)
p, c = symbols("p c", positive=True)
m, n, j = symbols("m n j", integer=True)
f = Function("f")
sigmoid = 1 / (1 + exp(-x))
tiny = Rational(1, 10**40)

TRUE = {
    "polynomial": (x * (1 + x) < 1, x > 0, x < Rational(3, 5)),
    "no variables": (Le(sqrt(2), pi, evaluate=False),),
    "assumption": (Lt(0, p + c, evaluate=False),),
    "root": (sqrt(x * y) <= (x + y) / 2, x >= 0, y >= 0),
    "guarded quotient": (Implies(x > 0, 1 / x > 0),),
    "piecewise": (Piecewise((1 / x, x > 0), (1, True)) > 0,),
    "sign": (Eq(sign(x) * x, Abs(x)),),
    "maximum": (Max(x, y) >= (x + y) / 2,),
    "equation": (x * y <= Rational(1, 2), Eq(x**2 + y**2, 1)),
    "irrational hypothesis": (x < Rational(3, 2), Eq(x**2, 2)),
    "narrow": (x > 1234, x > 1234 + tiny, x < 1234 + 2 * tiny),
    "integers": (m + 1 <= n, m < n),
    "floor": (floor(x) > x - 1,),
    "complex modulus": (Equivalent(Abs(1 - x - I * y) < 1, x**2 + y**2 < 2 * x),),
    "modulus as SymPy rewrites it": (Abs(1 - (x + I * y) ** 2) <= 1 + x**2 + y**2,),
    "complex root": (Eq(Abs(x + sqrt(x**2 - 1)), 1), x**2 < 1),
    "principal root": (im(sqrt(x), evaluate=False) >= 0,),
    "exp": (exp(x**4) >= 1 + x**4,),
    "related exponentials": (exp(2 * x) + exp(-2 * x) >= exp(x) + exp(-x),),
    "log": (log(p) <= p - 1,),
    "log of a product": (Eq(log(x * y), log(x) + log(y)), x > 0, y > 0),
    "sigmoid": (And(sigmoid < 1, Derivative(sigmoid, x) <= Rational(1, 4)),),
    "tanh": (x * tanh(x) >= 0,),
    "atan": (And(atan(p) < p, atan(p) < pi / 2),),
    "sine": (Abs(sin(x) * cos(x)) <= Rational(1, 2),),
    "infinite limit": (Limit(c * p, p, oo) > 1,),
    "constants": (x < log(3), x < pi / 3),
    "symbolic power": (x ** (1 + c) >= x, x >= 1),
    "undefined function": (Eq(f(x), f(y)), x <= y, y <= x),
    "derivative": (Derivative(f(x) ** 2, x) <= 0, Eq(Derivative(f(x), x), -f(x))),
    "roots that are real only together": (x >= 0, sqrt(x) * sqrt(y) < 1),
    "product": (Product(1 - 1 / j, (j, 2, n)) <= 1, n >= 2),
}
FALSE = {
    "bound": (x * (1 + x) < 1, x > 0, x < Rational(2, 3)),
    "tiny": (x**2 - 2 * x + 1 >= tiny,),
    "one rational point": ((7 * x - 13) ** 2 > 0,),
    "one algebraic point": ((x**5 - x - 1) ** 2 > 0,),
    "on a circle": (x + y < sqrt(2), Eq(x**2 + y**2, 1)),
    "narrow": (x > 1235, x > 1234 + tiny, x < 1234 + 2 * tiny),
    "integers": (m + 2 <= n, m < n),
    "piecewise": (Piecewise((x, x > 0), (-x, True)) > 0,),
    "complex root in a hypothesis": (x >= 0, Abs(sqrt(x)) > 1),
    "negative base in a hypothesis": (x > 0, x**n > 1),
    "exp": (exp(x) >= 1 + x + x**2 / 2,),
    "log": (log(p) < p - 1,),
    "atan": (atan(x) <= x,),
    "sine": (sin(x) + cos(x) <= Rational(7, 5),),
    "symbolic power": (p ** (1 + c) >= p,),
    "undefined function": (f(x) <= f(y), x <= y),
    "derivative": (Derivative(f(x) ** 2, x) <= 0, Eq(Derivative(f(x), x), f(x))),
    "sum": (Sum(1 / j, (j, 1, n)) <= 2, n >= 1),
}
UNDECIDED = {
    "division by zero": (Ne(1 / x, 0, evaluate=False),),
    "root of a negative number": (sqrt(x) + 1 > sqrt(x),),
    "logarithm of a negative number": (log(x) <= x,),
    "contradiction": (x > 5, x > 1, x < 0),
    "no integer": (n > 5, 2 * n > 3, 2 * n < 4),
    "transcendental contradiction": (x > 5, exp(x) < 1 + x + x**2 / 2 + x**3 / 6),
    "no odd value": (Symbol("k", odd=True) > 5, Lt((Symbol("k", odd=True) - 2) ** 2, 1, evaluate=False)),
    "true, but only drawn": (sin(x) + sin(x**2) < 2,),
    "undefined in a disjunction": (Or(1 / x > 0, 1 / x < 0),),
}


def statement(then, *given):
    variables = sorted(set().union(then.free_symbols, *(part.free_symbols for part in given)), key=str)
    return ForAll(variables, given=given, then=then)


@pytest.mark.parametrize("name", TRUE)
def test_true_statements_are_proved(name):
    result = examine(statement(*TRUE[name]), Effort())
    assert result.verdict == "proved", result.reason


@pytest.mark.parametrize("name", FALSE)
def test_false_statements_get_a_witness_that_sympy_confirms(name):
    result = examine(statement(*FALSE[name]), Effort())
    assert result.verdict == "refuted", result.reason
    assert snippet.confirms(next(item.witness for item in result.evidence if item.witness).snippet)


@pytest.mark.parametrize("name", UNDECIDED)
def test_what_is_undefined_vacuous_or_unproved_is_undecided(name):
    result = examine(statement(*UNDECIDED[name]), Effort())
    assert result.verdict == "undecided"
    assert "crashed" not in result.reason


def test_a_witness_is_small_and_replays():
    false = statement(x * y * w < 1, x > 0, y > 0)
    witness = false.draw(Effort(seed=3)).witness
    assert witness.values == {"w": "1", "x": "1", "y": "1"}
    assert false.replay(witness.values).verdict == "refuted"


@pytest.mark.parametrize("values", [{"x": "-2"}, {"x": "1/2"}, {"x": "__import__('os')"}, {}])
def test_replay_ignores_values_that_do_not_refute(values):
    assert statement(x**2 < 1, x > 0).replay(values) is None


def test_the_same_seed_gives_the_same_evidence():
    first, second = (examine(statement(*FALSE["sine"]), Effort(seed=5)) for _ in range(2))
    assert first == second


@pytest.mark.parametrize(
    ("variables", "then"),
    [([p], p > 0), ([x], x == x + 1), ([x], y > 0), ([x], x > 0.5), ([x], x + 1), ([x + 1], x > 0)],
)
def test_bad_input_is_refused(variables, then):
    with pytest.raises(InputError):
        ForAll(variables, then=then)


def test_a_remainder_needs_an_equation_in_text():
    for parts in ({"then": Eq(exp(x), 1 + O(x))}, {"then": x > 0, "given": [x < O(x)]}):
        with pytest.raises(InputError, match="typed as text"):
            ForAll([x], **parts)
    assert examine(ForAll([x], then="exp(x) = 1 + O(x) as x -> 0"), Effort()).verdict == "proved"
