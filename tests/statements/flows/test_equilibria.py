from functools import partial

import pytest
from sympy import (
    Abs,
    ImmutableMatrix,
    Piecewise,
    Rational,
    Symbol,
    cosh,
    exp,
    log,
    sign,
    sqrt,
    symbols,
)

from verify import InputError, check
from verify.effort import Effort
from verify.flows import (
    EquilibriumLimit,
    HiddenGame,
    LocalRate,
    lam,
    logit,
    sigmoid,
    w,
)
from verify.suite.checking import examine
from verify.witnesses.equilibria import local_rate

pytestmark = pytest.mark.usefixtures("no_crash")

x, y, theta, phi, a, b = symbols("x y theta phi a b", real=True)
c, half = Symbol("c", positive=True), Rational(1, 2)


@pytest.mark.parametrize(
    ("matrix", "rate"),
    [
        ([[-1, 5], [-5, -1]], 1),
        ([[0, 1], [0, 0]], 0),
        ([[-3, 1], [1, -1]], 2 - sqrt(2)),
        ([[-1, 9, 0], [-9, -1, 0], [0, 0, -2]], 1),
        ([[2]], -2),
    ],
)
def test_local_rates_are_exact(matrix, rate):
    assert local_rate(ImmutableMatrix(matrix)) == rate


def test_more_regularisation_can_be_slower(witness, verdict):
    pennies = HiddenGame((x - half) * (y - half), minimiser={x: sigmoid(theta)}, maximiser={y: sigmoid(phi)})
    game = pennies.regularised(lam)
    at = dict(zip((theta, phi), map(logit, game.solution().values()), strict=True))
    build = partial(LocalRate, game.flow, at=at, parameter=lam, values=[half, Rational(9, 10)], increasing=True)
    assert witness(build()).values == {"smaller": "1/2", "larger": "9/10"}
    rates = examine(build(), Effort()).evidence[0].plots[0].series[0].y
    assert rates == pytest.approx((0.0208, 0.00147), rel=5e-3)
    assert verdict(build(values=[Rational(1, 10), Rational(1, 5)])) == "certified"
    assert verdict(build(at={theta: 0, phi: 0})) == "undecided"


def test_a_stated_rate_is_compared_exactly(witness, verdict):
    build = partial(LocalRate, {x: -lam * x - y, y: x}, at={x: 0, y: 0}, parameter=lam, values=[1, 2], equals=lam / 2)
    assert verdict(build()) == "certified"
    assert witness(build(values=[1, 3])).values == {"lambda": "3"}


def test_the_limit_of_a_perturbed_equilibrium(witness, verdict):
    L = (x - a) * (y - b)
    build = partial(EquilibriumLimit, perturbed=L + lam * (x**2 - y**2), of=L, variables=[x, y], parameter=lam)
    assert verdict(build()) == "certified"
    assert verdict(build(perturbed=L + lam * x)) == "certified"
    assert set(witness(build(perturbed=L + lam * (x**2 - y**2) + x)).values) == {"a", "b", "x", "y"}
    assert verdict(build(perturbed=(x + y) ** 2 + lam * y**2, of=(x + y) ** 2)) == "undecided"


def test_a_function_that_is_not_quadratic_needs_its_stationary_point(verdict):
    L = exp(x) - x
    build = partial(EquilibriumLimit, perturbed=L + lam * x, of=L, variables=[x], parameter=lam, at={x: 0})
    assert verdict(build()) == "certified"
    assert verdict(build(perturbed=L + (lam + Rational(1, 10**9)) * x)) == "refuted"
    assert verdict(build(perturbed=L + sqrt(lam) * x)) == "certified"
    assert verdict(build(at={x: 1})) == "undecided"
    assert verdict(build(at={})) == "undecided"


def test_a_declared_sign_keeps_a_coefficient_from_its_pole(verdict):
    assert verdict(EquilibriumLimit(x**2 + lam * x / c, of=x**2, variables=[x], parameter=lam)) == "certified"


def test_a_rate_from_complex_roots_of_a_cubic_is_refuted(verdict):
    flow = {x: y, y: b, b: -x - y - c * b}
    assert (
        verdict(LocalRate(flow, at=dict.fromkeys(flow, 0), parameter=c, values=2, equals=Rational(1, 8))) == "refuted"
    )


def test_a_kink_at_the_equilibrium_has_no_local_rate(verdict):
    assert verdict(LocalRate({x: -x + 2 * lam * Abs(x)}, at={x: 0}, parameter=lam, values=[1], equals=1)) == "undecided"


@pytest.mark.parametrize(("perturbed", "of"), [((x - 1 - 10**30 * lam) ** 2, x**2), (lam * x**2, x**4)])
def test_a_shift_that_stays_large_or_a_singular_hessian_does_not_hold(verdict, perturbed, of):
    assert not verdict(EquilibriumLimit(perturbed, of=of, variables=[x], parameter=lam, at={x: 0})).holds


def test_a_function_that_lacks_a_variable_is_refused():
    with pytest.raises(InputError, match="does not depend on y"):
        EquilibriumLimit(x**2 + lam * y**2, of=x**2, variables=[x, y], parameter=lam)


FALSE = {
    "a complex equilibrium": LocalRate({x: x**3 - a * x}, at={x: sqrt(a)}, parameter=a, values=[-1], equals=-2 * a),
    "an equilibrium of the wrong sign": LocalRate({w: -c * (Abs(w) + 1)}, at={w: -1}, parameter=c, values=1, equals=c),
    "a corner": LocalRate({x: Piecewise((-c * x, x >= 0), (x, True))}, at={x: 0}, parameter=c, values=1, equals=c),
    "a limit from one side": EquilibriumLimit(
        cosh(x) + x * exp(-1 / a), of=cosh(x), variables=[x], parameter=a, at={x: 0}
    ),
    "a jump in two powers": EquilibriumLimit(x**2 + x * sign(c - c**2), of=x**2, variables=[x], parameter=c, at={x: 0}),
    "a root that is not real": EquilibriumLimit(
        x**2 + x * sqrt(c - sqrt(c)), of=x**2, variables=[x], parameter=c, at={x: 0}
    ),
    "a coefficient with a pole": EquilibriumLimit(x**2 + x * c / a, of=x**2, variables=[x], parameter=c),
}


@pytest.mark.parametrize("name", FALSE)
def test_a_misleading_statement_does_not_hold(name):
    assert not check(FALSE[name]).verdict.holds


@pytest.mark.parametrize(
    "statement",
    [
        EquilibriumLimit(
            x**2 / 2 - x * (sqrt(2) - 1) + c * x, of=(1 + sqrt(2)) * x**2 / 2 - x, variables=[x], parameter=c
        ),
        EquilibriumLimit(x**2 + x * exp(1 / (n := Symbol("n", negative=True))), of=x**2, variables=[x], parameter=n),
    ],
)
def test_a_true_statement_is_not_refuted(statement):
    assert check(statement).verdict != "refuted"


def test_a_function_that_is_not_real_has_no_stationary_point():
    limit = EquilibriumLimit(log(-x) - x + c * x**2, of=log(-x) - x, variables=[x], parameter=c, at={x: 1})
    assert "not known to be real" in check(limit).reason


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: LocalRate({x: -x}, at={x: 0}, parameter=lam, values=[1], increasing=True), "two values"),
        (lambda: LocalRate({x: -a * x}, at={x: 0}, parameter=lam, values=[1], equals=1), "unknown symbol a"),
    ],
)
def test_bad_input(build, message):
    with pytest.raises(InputError, match=message):
        build()
