from dataclasses import replace

import pytest
from sympy import Eq, Function, Rational, Sum, oo, symbols

from verify.effort import Effort
from verify.errors import InputError
from verify.evidence import Verdict, smallest_witness
from verify.games.linearisation import Gradients
from verify.games.methods import eg, gda
from verify.language.function_classes import Convex, ConvexConcave, Smooth, StarConvexConcave, Stationary
from verify.language.operator_classes import Lipschitz, Monotone
from verify.language.vectors import Objective, Operator, dot, norm, norm2, sequences, vectors
from verify.statements.vanishes import Vanishes
from verify.suite.checking import examine
from verify.witnesses import snippet

pytestmark = pytest.mark.usefixtures("no_crash")

f = Objective("f")
x, p = vectors("x p")
y, q = vectors("y q", "y")
eta, tau, L = symbols("eta tau L", positive=True)
given = [Smooth(f, L, L), StarConvexConcave(f, p, q), tau >= 1, eta * L < Rational(7, 10)]
residual = norm2(f.grad_x(x, y), f.grad_y(x, y))


def statement(method, **options):
    step = dict(zip((x, y), method.rule(Gradients(f.grad_x, f.grad_y), eta, tau, x, y), strict=True))
    return Vanishes(residual, step=step, given=given, **options)


def test_extragradient_settles_with_a_fixed_timescale():
    checked = examine(statement(eg), Effort())
    assert (checked.verdict, checked.evidence[-1].counts) == (Verdict.TESTED, {"draws": 8})


def test_descent_ascent_does_not():
    witness = smallest_witness(examine(statement(gda), Effort()).evidence)
    assert witness.values["period"] == "1"
    assert snippet.confirms(witness.snippet)
    assert statement(gda).replay(witness.values).witness == witness
    assert statement(eg).replay(witness.values) is None
    assert statement(gda).replay(witness.values | {"L": "1/1000000"}) is None


@pytest.mark.parametrize("seed", range(3))
def test_a_timescale_that_goes_up_and_down_makes_extragradient_diverge(seed):
    values = smallest_witness(examine(statement(eg, varying=[tau]), Effort(seed=seed)).evidence).values
    number = {name: float(Rational(v if isinstance(v, str) else v[0][0])) for name, v in values.items()}
    a, b, c = (number[f"hessian_{block}"] for block in ("xx", "yy", "xy"))
    period = int(values["period"])
    run = eg.iterates(
        Gradients(lambda x, y: a * x + c * y, lambda x, y: c * x + b * y),
        number["x"],
        number["y"],
        eta=number["eta"],
        tau=lambda k: number["tau" if k % period == 1 else "tau_later"],
    )
    assert any(abs(next(run)[1]) > 1e6 for _ in range(5000 * period))


def test_a_term_that_stays_put_is_refuted_by_a_fixed_point():
    distance = replace(statement(eg), term=norm2(x - p, y - q))
    assert smallest_witness(examine(distance, Effort()).evidence).values["cycle"] == "1"


@pytest.mark.parametrize("sense", ["limit", "sum"])
def test_extragradient_stalls_at_the_end_of_its_step_sizes(sense):
    monotone = [Monotone(F), Lipschitz(F, L), Stationary(F, p), eta * L <= 1]
    closed = Vanishes(norm2(F(x)), step={x: x - eta * F(x - eta * F(x))}, given=monotone, sense=sense)
    witness = smallest_witness(examine(closed, Effort()).evidence)
    assert (Rational(witness.values["eta"]) * Rational(witness.values["L"]), snippet.confirms(witness.snippet)) == (
        1,
        True,
    )
    assert closed.replay(witness.values).witness == witness


def test_a_cycle_leaves_a_member_of_another_sequence_where_it_is():
    z = sequences("z")
    strong = [Smooth(f, 2), Convex(f, 1), Stationary(f, z[1])]
    descent = Vanishes(norm2(x - z[1]), step={x: x - f.grad(x) / 2}, given=strong, potential=norm2(x))
    assert examine(descent, Effort()).verdict is Verdict.TESTED


def test_a_run_on_the_edge_of_stability_is_a_cycle():
    descent = Vanishes(norm2(x), step={x: (1 - eta * L) * x}, given=[eta * L < 2])
    assert examine(descent, Effort()).verdict is Verdict.PROVED
    assert examine(replace(descent, given=[eta * L <= 2]), Effort()).verdict is Verdict.REFUTED


def test_a_cycle_keeps_a_varying_parameter_whole():
    m = symbols("m", integer=True, positive=True)
    halts = Vanishes(norm2(x), step={x: 4 * (m - 1) * (m - 2) * x}, given=[m <= 2], varying=[m])  # −x at m = 3/2
    assert examine(halts, Effort()).verdict.holds
    assert examine(replace(halts, given=[m <= 3]), Effort()).verdict is Verdict.REFUTED


def test_periodic_schedules_only_test_a_step_size_that_may_die_away():
    checked = examine(Vanishes(norm2(x), step={x: (1 - eta) * x}, given=[eta < 1], varying=[eta]), Effort())
    assert (checked.verdict, "periodic schedules" in checked.reason) == (Verdict.TESTED, True)


def test_a_term_that_is_not_quadratic_is_undecided():
    assert examine(replace(statement(eg), term=norm(f.grad_x(x, y))), Effort()).verdict is Verdict.UNDECIDED


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"varying": [L]}, "cannot vary"),
        ({"sense": "limsup"}, "sense"),
        ({"step": {eta: eta}}, "each vector"),
        ({"step": {x: y}}, "other space"),
        ({"term": x}, "scalar"),
        ({"given": [norm2(x) <= 1]}, "not the state"),
        ({"given": [Eq(sequences("w")[0], x)]}, "not the state"),
        ({"given": [tau >= 1, Eq(L, tau), Eq(tau, 2 * eta)], "varying": [eta]}, "the same for every"),
    ],
)
def test_bad_input_names_its_cause(change, cause):
    with pytest.raises(InputError, match=cause):
        replace(statement(eg), **change)


@pytest.mark.parametrize(
    ("term", "verdict"), [(norm2(x), "refuted"), (norm2(x - p), "refuted"), (norm2(x - 2 * p), "proved")]
)
def test_a_vector_outside_the_state_is_not_taken_for_zero(term, verdict):
    assert examine(Vanishes(term, step={x: x / 2 + p}), Effort()).verdict == verdict


def test_the_stationary_point_is_not_taken_for_the_origin():
    strong = replace(statement(eg), given=[*given, ConvexConcave(f, L / 2, L / 2)])
    assert examine(replace(strong, term=norm2(x - p, y - q)), Effort()).verdict.holds
    assert examine(replace(strong, term=norm2(x, y)), Effort()).verdict is Verdict.REFUTED


def test_a_class_that_holds_linear_objectives_is_undecided():
    checked = examine(replace(statement(eg), given=[given[0], ConvexConcave(f), *given[2:]]), Effort())
    assert checked.verdict is Verdict.UNDECIDED
    assert "stationary point" in checked.reason


@pytest.mark.parametrize("bound", [eta < Rational(1, 1000), eta * L**2 < Rational(1, 10)])
def test_a_bound_with_the_wrong_power_of_L_is_refuted(bound):
    wrong = replace(statement(eg), given=[*given[:-1], bound])
    witness = smallest_witness(examine(wrong, Effort()).evidence)
    assert wrong.replay(witness.values).witness == witness


def test_descent_ascent_needs_the_condition_number():
    mu = symbols("mu", positive=True)
    strong = [*given[:-1], ConvexConcave(f, mu, mu)]
    bounds = eta * L**2 < mu, eta * L**2 < 3 * mu, eta * L < Rational(1, 10)
    verdicts = [examine(replace(statement(gda), given=[*strong, bound]), Effort()).verdict for bound in bounds]
    assert [verdict.holds for verdict in verdicts] == [True, False, False]


F, k = Operator("F"), symbols("k", integer=True, nonnegative=True)
v, h = vectors("v"), Function("h", positive=True)
heavy_ball = Vanishes(
    norm2(x - p),
    step={x: x - f.grad_x(x, q) / 9 + Rational(4, 9) * (x - v), v: x},
    given=[Smooth(f, 25, 25), ConvexConcave(f, 1, 1), Stationary(f, p, q)],
)
dying = Vanishes(
    norm2(x),
    sense="liminf",
    on=k,
    step={x: (1 - h(k)) * x},
    given=[h(k) <= 1, Eq(Sum(h(k), (k, 0, oo)), oo)],
    potential=norm2(x),
    weight=h(k),
)


@pytest.mark.parametrize("sense", ["limit", "liminf", "sum"])
def test_a_potential_is_found_for_extragradient(sense):
    monotone = [Monotone(F), Lipschitz(F, L), Stationary(F, p), eta * L < 1]
    checked = examine(
        Vanishes(norm2(F(x)), step={x: x - eta * F(x - eta * F(x))}, given=monotone, sense=sense), Effort()
    )
    assert (checked.verdict, checked.evidence[0].formulas[0].label) == ("proved", "the potential that was found")


def test_heavy_ball_has_a_cycle_of_length_three():
    witness = smallest_witness(examine(heavy_ball, Effort()).evidence)
    assert (witness.values["cycle"], snippet.confirms(witness.snippet)) == ("3", True)
    assert heavy_ball.replay(witness.values).witness == witness
    assert heavy_ball.replay(witness.values | {"cycle": "2"}) is None


@pytest.mark.parametrize("sense", ["liminf", "sum"])
def test_a_cycle_that_no_linear_map_has_refutes_every_sense(sense):
    assert examine(replace(heavy_ball, sense=sense), Effort()).verdict is Verdict.REFUTED


def test_heavy_ball_converges_on_a_smaller_class():
    step = {x: x - f.grad(x) / 4 + (x - v) / 4, v: x}
    mild = replace(heavy_ball, step=step, given=[Smooth(f, 4), Convex(f, 1), Stationary(f, p)])
    assert examine(mild, Effort()).verdict is Verdict.PROVED


def test_a_cycle_along_which_the_term_changes_sign_refutes_no_bounded_sum():
    flip = Vanishes(dot(x, p), step={x: -x})
    assert [examine(replace(flip, sense=sense), Effort()).verdict for sense in ("limit", "sum")] == [
        "refuted",
        "undecided",
    ]


def test_steps_with_an_infinite_sum_give_a_limit_inferior():
    assert examine(dying, Effort()).verdict is Verdict.PROVED


@pytest.mark.parametrize(
    "change",
    [
        {"given": [h(k) <= 1]},
        {"given": [h(k) <= 1, Eq(Sum(1 / h(k), (k, 0, oo)), oo)]},
        {"given": dying.given[1:], "once": [h(k) <= 1]},
        {"given": [Eq(h(k), 1 / (k + 2) ** 2)], "weight": 1 / (k + 2) ** 2},
        {"given": [h(k) <= 1], "sense": "limit"},
        {"given": [h(k) <= 1], "weight": 0},
        {"given": [h(k) <= 1 / (k + 1) ** 2, *dying.given]},
        {"step": {x: x}, "potential": -k * norm2(x), "weight": 1},
    ],
)
def test_a_false_or_vacuous_limit_is_not_proved(change):
    assert examine(replace(dying, **change), Effort()).verdict is Verdict.UNDECIDED


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"given": [Eq(Sum(1 / (k + 1) ** 2, (k, 0, oo)), oo)]}, "no definition"),
        ({"given": [Eq(h(k), 2**-k), *dying.given]}, "no definition"),
        ({"given": [Eq(v, x - F(v))]}, "not the state"),
        ({"potential": None}, "none is given"),
        ({"potential": x}, "real"),
        ({"varying": [eta]}, "function of k"),
    ],
)
def test_a_bad_schedule_names_its_cause(change, cause):
    with pytest.raises(InputError, match=cause):
        replace(dying, **change)
