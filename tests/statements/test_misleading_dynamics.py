"""Statements about vectors, flows and runs that a careless check would judge wrongly."""

from functools import partial

import pytest
from sympy import Abs, E, Eq, Ge, I, Integral, Rational, Symbol, atan, cosh, exp, log, oo, pi, sqrt, symbols, tanh

from verify import (
    Converges,
    DiscAvoids,
    DoesNotConverge,
    Escapes,
    Inequality,
    InputError,
    Run,
    check,
    dot,
    flows,
    norm,
    norm2,
    vectors,
)
from verify.flows import (
    H0,
    BlowsUp,
    Diverges,
    EquilibriumLimit,
    ForSafeStarts,
    H,
    LocalRate,
    Lyapunov,
    Safety,
    StochasticSteps,
    Trajectory,
    closed_form,
    lam,
    r,
    residual,
    t,
)

x, y, z, a, b, s, e, k = symbols("x y z a b s e k", real=True)
c, w = symbols("c w", positive=True)
u, v = vectors("u v")
tenth, tiny = Rational(1, 10), Rational(1, 10**7)
circle, spring = {x: y, y: -x}, {x: y, y: -x - y}
relaxation = {x: y, y: 100 * (1 - x**2) * y - x}
lorenz = {x: 10 * (y - x), y: x * (28 - z) - y, z: x * y - 8 * z / 3}
pole = Integral(1 / s**2, (s, -1, x**2 + 2))
strict = partial(ForSafeStarts, payoffs="strictly convex-concave")
run = partial(Run, over=(x, y), eta=tenth)
slow_start = run("alt2-eg", -(x**2) + 2 * x * y, tau=k ** Rational(1, 4), steps=2000)
noisy = partial(StochasticSteps, step=tenth, steps=100, converges={x: 0}, within=tenth)

FALSE = {
    "a definition cancels a denominator": Inequality(a / b * norm2(u) >= norm2(u), given=[Eq(a, b)]),
    "a definition cancels a root": Inequality(sqrt(a) * sqrt(b) * norm2(u) >= a * norm2(u), given=[Eq(b, a)]),
    "a pole on both sides": Inequality(Ge(1 / norm(u) + norm2(u), 1 / norm(u), evaluate=False)),
    "a root on both sides": Inequality(Ge(sqrt(dot(u, v)) + norm2(u), sqrt(dot(u, v)), evaluate=False)),
    "a pole inside a power": Inequality(Ge(norm(u / a) ** 4 + norm2(u), norm(u / a) ** 4, evaluate=False)),
    "a divergent integral in the field": Lyapunov({x: y * pole, y: -x * pole}, x**2 + y**2, at={x: 0, y: 0}),
    "an equilibrium with a pole": Lyapunov({x: a * (1 - a * x)}, (a * x - 1) ** 2, at={x: 1 / a}),
    "a rate that overtakes later": Converges(run("gda", x**2 - y**2, steps=200), rate=exp(-(k**2) / 10**4)),
    "a negative rate": Converges(run("gda", x**2 - y**2, steps=200), rate=-exp(-k / 100)),
    "a bound that needs a steep activation": ForSafeStarts(always=[r <= 2 * flows.K**2 * H0]),
    "an integrand that needs values near 0": Diverges((2 * flows.z - flows.p) / flows.w, to=(oo, oo), complete=True),
    "a spike between samples": Trajectory(relaxation, {x: 2, y: 0}, until=400, always=[y**2 <= 2500]),
    "a peak between samples": Trajectory(circle, {x: 0, y: 1}, until=3, always=[x <= 1 - tiny]),
    "the sides touch": Trajectory({x: -x}, {x: 1}, until=5, always=[(x - tenth) ** 2 > 0]),
    "a rise between samples": Trajectory(spring, {x: 1, y: 1}, until=300, falls=[x**2 + y**2 - x * y / 50]),
    "a rise after a long fall": Trajectory({x: -x, y: y / 10}, {x: 1, y: 10 * tiny}, until=25, falls=[x**2 + y**2]),
    "chaos beside a large coordinate": Trajectory(
        {**lorenz, a: 0}, {x: 1, y: 1, z: 1, a: 10**7}, until=60, always=[x * (1 + tanh(100 * (t - 50))) <= 1]
    ),
    "a tiny unstable coordinate": Trajectory({x: -x, y: y}, {x: 1, y: tiny**9}, until=200, converges={y: 0}),
    "a limit just beside": Trajectory({x: tiny - x}, {x: 1}, until=16, converges={x: 0}),
    "a hair too large at the start": Trajectory({x: -x}, {x: 1}, until=1, always=[x <= 1 - tiny**2]),
    "a helix": Trajectory({**circle, z: tiny}, {x: 1, y: 0, z: 0}, until=10, cycles=True),
    "a tight spiral": Trajectory({x: y, y: -x - tiny * y}, {x: 1, y: 0}, until=10, cycles=True),
    "a coordinate loses its sign": Trajectory({w: -1}, {w: 1}, until=3, falls=[Abs(w)]),
    "a coordinate called e": Trajectory({e: -e}, {e: 1}, until=30, converges={E + e: 0}),
    "a pulse in time": Trajectory({x: exp(-100 * (t - 50) ** 2)}, {x: 0}, until=100, conserved=[x]),
    "a flame is bounded": BlowsUp({x: x**2 - x**3}, {x: tiny}, before=Rational(1_000_002, 10**6) / tiny),
    "at the time and not before": BlowsUp({x: x**2}, {x: 1}, before=1),
    "a field that fades in time": BlowsUp({x: x**2 * exp(-10 * t)}, {x: 1}, before=2),
    "a field that drifts in time": noisy({x: t - x + z / 100}, {x: 1}, noise=[z]),
    "a complex equilibrium": LocalRate({x: x**3 - a * x}, at={x: sqrt(a)}, parameter=a, values=[-1], equals=-2 * a),
    "an equilibrium of the wrong sign": LocalRate({w: -c * (Abs(w) + 1)}, at={w: -1}, parameter=c, values=1, equals=c),
    "a limit from one side": EquilibriumLimit(
        cosh(x) + x * exp(-1 / a), of=cosh(x), variables=[x], parameter=a, at={x: 0}
    ),
    "the escape, in other words": strict(converges={2 * residual: 0}),
    "the escape never comes near": strict(sometimes=[residual < tenth]),
    "a steep activation": strict(activations=[s * exp(s**4)], converges={residual: 0}),
    "a bound that only near starts meet": ForSafeStarts(always=[r <= 100]),
    "a rate that only strong games have": ForSafeStarts(payoffs="regularised", always=[H0 * exp(-t / 1000) >= H]),
    "an integral with no closed form converges": Diverges((flows.z - flows.p + 1) / flows.w, to=(oo, oo)),
    "passing a saddle": Converges(run("gda", x**2 / 2 + y**2 / 2000, steps=150, start=(1, tiny**2))),
    "another attractor, from far away": Converges(
        run("gda", x**2 / 2 - 9 * exp(-((x**2 - 4) ** 2)) - y**2 / 2, steps=150, start=(10**9, 1))
    ),
    "a schedule that turns unstable": Converges(run("gda", x**2 + 2 * x * y + y**2 / 2, steps=2000, tau=1 + k / 10**4)),
    "a variable loses its sign": Converges(Run("gda", w * Abs(w) - y**2, over=(w, y), eta=8 * tenth, steps=200)),
    "a transient of a schedule": DoesNotConverge(slow_start),
    "no escape for good": Escapes(slow_start),
    "a slow nonlinear decay": DoesNotConverge(run("eg", x * y + tiny * x**4, eta=tenth / 50, tau=4, steps=4000)),
}


@pytest.mark.parametrize("name", FALSE)
def test_it_does_not_hold(name):
    checked = check(FALSE[name])
    assert not checked.verdict.holds
    assert "crashed" not in checked.reason


@pytest.mark.parametrize(
    "statement",
    [
        Trajectory(circle, {x: 0, y: 1}, until=100, always=[x <= 1], cycles=True, falls=[x**2 + y**2]),
        Trajectory(spring, {x: 0, y: 1}, until=20, always=[x**2 + y**2 > 0], falls=[x**2 + y**2]),
        Trajectory(relaxation, {x: 2, y: 0}, until=400, always=[y**2 <= 150**2]),
        BlowsUp({x: y, y: x**3}, {x: 1, y: 0}, before=2),
        BlowsUp({x: t * x**2}, {x: 1}, before=Rational(1415, 1000)),
    ],
)
def test_a_true_neighbour_is_still_observed(statement):
    assert check(statement).verdict == "observed"


@pytest.mark.parametrize(
    "statement",
    [
        EquilibriumLimit(
            x**2 / 2 - x * (sqrt(2) - 1) + c * x, of=(1 + sqrt(2)) * x**2 / 2 - x, variables=[x], parameter=c
        ),
        EquilibriumLimit(x**2 + x * exp(1 / (n := Symbol("n", negative=True))), of=x**2, variables=[x], parameter=n),
        Safety(atan(x), value=0, images={0: (-pi / 2, 2 * atan(Rational(1, 2)) + 2 * atan(Rational(1, 3)))}),
    ],
)
def test_a_true_statement_is_not_refuted(statement):
    assert check(statement).verdict != "refuted"


def test_an_antiderivative_that_sympy_gets_wrong_is_not_used():
    unknown_sign = Integral(1 / (s**2 + a), (s, 0, x))
    assert closed_form(unknown_sign) == unknown_sign
    assert closed_form(Integral(2 * s / (s**2 + c), (s, 0, x))) == log((c + x**2) / c)


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: Lyapunov({x: I * y, y: -I * x}, x**2 + y**2, at={x: 0, y: 0}), "must be real"),
        (lambda: Inequality(norm2(I * u) >= 0), "real and finite"),
        (lambda: BlowsUp({x: t * x**2}, {x: 1, t: 1}, before=2), "starts at 0"),
        (lambda: noisy({x: Abs(w) - x}, {x: 1}, noise=[w]), "every real value"),
        (lambda: strict(always=[H0 * exp(-lam * t) >= H]), "regularised"),
        (lambda: DiscAvoids(-2 * I * c, c, Abs(w) > c / 2, plane=(x, w), shrinking=c), "no declared sign"),
    ],
)
def test_what_would_mean_something_else_is_refused(build, message):
    with pytest.raises(InputError, match=message):
        build()


def test_a_run_that_ends_beside_a_saddle_has_not_converged():
    passing = Trajectory({x: x * (1 - x) * (y - 1), y: (2 - y) / 40}, {x: tenth, y: -1}, until=35, converges={x: 0})
    assert "x leaves 0 again" in check(passing).reason
    assert check(Trajectory({x: x, y: -y}, {x: 0, y: 1}, until=20, converges={x: 0, y: 0})).verdict == "observed"
    assert check(Trajectory({x: -x}, {x: 1}, until=5, converges={x * exp(t): 1})).verdict == "observed"


@pytest.mark.parametrize("until", [10, 100])
@pytest.mark.parametrize(("rate", "expected"), [(2, "observed"), (2 + tenth, "undecided")])
def test_a_wrong_rate_hides_neither_after_the_run_nor_below_the_error(until, rate, expected):
    bound = (x - 1) ** 2 <= 100 * exp(-rate * t)
    assert check(Trajectory({x: 1 - x}, {x: 0}, until=until, always=[bound])).verdict == expected


@pytest.mark.parametrize(
    ("activations", "bound"), [((), r <= 100 * flows.r0), ((), r <= 100 * H0), ([tanh(x)], H <= 100)]
)
def test_a_bound_meets_starts_where_an_activation_is_flat_or_steep(activations, bound):
    assert f"{bound} fails" in check(ForSafeStarts(activations=activations, always=[bound])).reason


def test_a_bound_with_the_wrong_power_of_the_slopes_fails():
    flat = ForSafeStarts(activations=[x, x**2 / 4 - x], local=True, always=[r <= flows.K * flows.r0])
    steep = ForSafeStarts(payoffs="regularised", always=[r <= 2 * flows.K * H0 * exp(-lam * flows.kappa**2 * t)])
    assert all("fail" in check(statement).reason for statement in (flat, steep))


def test_a_function_that_is_not_real_has_no_stationary_point():
    limit = EquilibriumLimit(log(-x) - x + c * x**2, of=log(-x) - x, variables=[x], parameter=c, at={x: 1})
    assert "not real" in check(limit).reason


def test_a_region_may_have_no_value_away_from_the_disc():
    checked = check(DiscAvoids(-c, c / 2, sqrt(c**2 - y**2) < x, plane=(x, y), shrinking=c))
    assert checked.verdict == "proved", checked.reason


@pytest.mark.parametrize(("power", "expected"), [(1, "observed"), (2, "undecided")])
def test_summable_steps_do_not_converge(power, expected):
    slowing = run("gda", x**2 / 2 + x * y - y**2 / 2, tau=1 + (k / 1000) ** power, steps=1000)
    assert check(Converges(slowing)).verdict == expected


@pytest.mark.parametrize(("rate", "expected"), [(exp(-sqrt(k) / 10), "observed"), (exp(-k / 10**7), "undecided")])
def test_no_linear_rate_survives_a_growing_timescale(rate, expected):
    slowing = run("gda", x**2 / 2 + x * y - y**2 / 2, tau=1 + sqrt(k) / 100, steps=1000)
    assert check(Converges(slowing, rate=rate)).verdict == expected
