from functools import partial

import pytest
from sympy import (
    Abs,
    E,
    Integral,
    Max,
    Rational,
    Symbol,
    besseli,
    erf,
    exp,
    log,
    symbols,
    tanh,
)

from verify import InputError, check
from verify.effort import Effort
from verify.flows import (
    BlowsUp,
    HiddenGame,
    StochasticSteps,
    Trajectory,
    t,
)
from verify.suite.checking import examine
from verify.suite.mutants import mutants
from verify.witnesses import snippet

pytestmark = pytest.mark.usefixtures("no_crash")

x, y, z, a, c, e = symbols("x y z a c e", real=True)
w = Symbol("w", positive=True)
damped, square = {x: y, y: -x - c * y}, x**2 + y**2
tenth, tiny, small = Rational(1, 10), Rational(1, 10**7), Rational(1, 10**5)
circle, spring = {x: y, y: -x}, {x: y, y: -x - y}
relaxation = {x: y, y: 100 * (1 - x**2) * y - x}
lorenz = {x: 10 * (y - x), y: x * (28 - z) - y, z: x * y - 8 * z / 3}
noisy = partial(StochasticSteps, step=tenth, steps=100, converges={x: 0}, within=tenth)


def follow(damping, **criteria):
    return examine(Trajectory(damped, {x: 1, y: 0, c: damping}, until=40, **criteria), Effort())


@pytest.mark.parametrize(
    ("criteria", "true_at", "false_at"),
    [
        ({"falls": [square]}, 0, -small),
        ({"conserved": [square]}, 0, small),
        ({"cycles": True}, 0, small),
        ({"converges": {square: 0}}, 1, Rational(1, 10)),
        ({"always": [square <= 4 * exp(-t)]}, 1, Rational(9, 10)),
        ({"sometimes": [x < 0]}, 1, 3),
    ],
)
def test_each_criterion_can_fail_and_a_simulation_is_at_most_observed(criteria, true_at, false_at):
    assert follow(true_at, **criteria).verdict == "observed"
    assert follow(false_at, **criteria).verdict == "undecided"


@pytest.mark.parametrize("criteria", [{"falls": [square - y]}, {"conserved": [y]}, {"always": [x < 1]}])
def test_what_is_false_at_one_exact_point_is_refuted(criteria):
    checked = follow(1, **criteria)
    assert checked.verdict == "refuted"
    assert snippet.confirms(checked.evidence[0].witness.snippet)


def test_every_start_is_judged_and_plotted():
    starts = [{x: 1, y: 0, c: 1}, {x: 1, y: 0, c: 2}]
    build = partial(Trajectory, damped, until=40, converges={square: 0}, plot={"energy": square})
    energy, portrait = examine(build(starts), Effort()).evidence[0].plots
    assert [series.label for series in energy.series] == ["c = 1", "c = 2", "floor: the solver’s error"]
    assert (energy.yscale, energy.series[0].y[0], portrait.series[0].x[0]) == ("log", 1, 1)
    assert examine(build([{x: 1, y: 0, c: 0}, *starts]), Effort()).verdict == "undecided"


def test_the_steep_game_blows_up_at_the_known_time():
    game = HiddenGame(x * y - y**2 / 2, minimiser={x: a * exp(a**4)}, maximiser={y: e})
    build = partial(BlowsUp, game.flow, {a: 0, e: -3})
    (evidence,) = examine(build(before=1), Effort()).evidence
    assert (evidence.verdict, float(evidence.formulas[0].body)) == ("observed", pytest.approx(0.2513473, abs=1e-7))
    assert examine(build(before=Rational(1, 4)), Effort()).verdict == "undecided"


def test_stochastic_steps_settle_at_the_mean_and_repeat():
    build = partial(
        StochasticSteps, flow={x: z**2 - x}, start={x: 5}, noise=[z], step=Rational(1, 20), steps=400, batch=50,
        converges={x: 1}, within=Rational(1, 10),
    )  # fmt: skip
    checked = examine(build(), Effort())
    assert checked.verdict == "observed"
    assert checked == examine(build(), Effort()) != examine(build(), Effort(seed=1))
    assert examine(build(converges={x: Rational(5, 4)}), Effort()).verdict == "undecided"
    assert examine(build(flow={x: x**2 + z}), Effort()).verdict == "undecided"


FALSE = {
    "a spike between samples": Trajectory(relaxation, {x: 2, y: 0}, until=400, always=[y**2 <= 2500]),
    "a peak between samples": Trajectory(circle, {x: 0, y: 1}, until=3, always=[x <= 1 - tiny]),
    "the sides touch": Trajectory({x: -x}, {x: 1}, until=5, always=[(x - tenth) ** 2 > 0]),
    "a rise between samples": Trajectory(spring, {x: 1, y: 1}, until=300, falls=[x**2 + y**2 - x * y / 50]),
    "a rise after a long fall": Trajectory({x: -x, y: y / 10}, {x: 1, y: 10 * tiny}, until=25, falls=[x**2 + y**2]),
    "chaos beside a large coordinate": Trajectory(
        {**lorenz, a: 0}, {x: 1, y: 1, z: 1, a: 10**7}, until=60, always=[x * (1 + tanh(100 * (t - 50))) <= 1]
    ),
    "a tiny unstable coordinate": Trajectory({x: -x, y: y}, {x: 1, y: tiny**9}, until=200, converges={y: 0}),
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
}


@pytest.mark.parametrize("name", FALSE)
def test_a_misleading_statement_does_not_hold(name):
    assert not check(FALSE[name]).verdict.holds


@pytest.mark.parametrize(
    "statement",
    [
        Trajectory(circle, {x: 0, y: 1}, until=100, always=[x <= 1], cycles=True, falls=[x**2 + y**2]),
        Trajectory(spring, {x: 0, y: 1}, until=20, always=[x**2 + y**2 > 0], falls=[x**2 + y**2]),
        Trajectory(relaxation, {x: 2, y: 0}, until=400, always=[y**2 <= 150**2]),
        Trajectory({x: -x}, {x: 1}, until=1, falls=[Max(x, 0), erf(x)], always=[besseli(0, x) >= 1]),
        Trajectory({x: -x}, {x: 1}, until=30, converges={Integral(exp(a), (a, 0, x)): 0}),
        BlowsUp({x: y, y: x**3}, {x: 1, y: 0}, before=2),
        BlowsUp({x: t * x**2}, {x: 1}, before=Rational(1415, 1000)),
    ],
)
def test_a_true_neighbour_is_still_observed(statement):
    assert check(statement).verdict == "observed"


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: Trajectory(damped, {x: 1, y: 0, c: 1}, until=1), "needs a criterion"),
        (lambda: Trajectory(damped, {x: 1, y: 0}, until=1, cycles=True), "no value for c"),
        (lambda: Trajectory(damped, [], until=1, cycles=True), "needs a start"),
        (lambda: Trajectory({x: -x}, {x: 1}, until=0, falls=[x]), "positive"),
        (lambda: Trajectory({x: -x}, {x: 1}, until=1, always=[x <= exp(-symbols("t"))]), "looks like"),
        (lambda: BlowsUp({x: t * x**2}, {x: 1, t: 1}, before=2), "starts at 0"),
        (lambda: noisy({x: Abs(w) - x}, {x: 1}, noise=[w]), "every real value"),
    ],
)
def test_bad_input(build, message):
    with pytest.raises(InputError, match=message):
        build()


def lines(statement):
    return [f"{formula.label}: {formula.body}" for formula in statement.typeset()]


@pytest.mark.parametrize(
    ("flow", "start", "limit", "until"),
    [
        ({x: x / 50}, {x: Rational(1, 10**9)}, 0, 50),
        ({x: -y, y: x}, {x: tiny, y: 0}, 0, 50),
        ({x: -x}, {x: 1}, tiny, 50),
        ({x: tiny - x}, {x: 1}, 0, 20),
        ({x: x * (1 - x) * (y - 1), y: (2 - y) / 40}, {x: tenth, y: -1}, 0, 35),
    ],
)
def test_a_run_that_only_comes_near_a_limit_is_typeset_as_that(flow, start, limit, until):
    statement = Trajectory(flow, start, until=until, converges={x: limit})
    checked = check(statement)
    assert (checked.verdict, checked.reason) == ("observed", f"from 1 start, up to t = {until}")
    assert lines(statement)[-3].endswith(f"0 ≤ t ≤ {until}")
    assert lines(statement)[-1].startswith(f"from t = {Rational(9 * until, 10)} on")
    assert lines(statement)[-1].endswith("<= 1/1000000")
    assert "∞" not in "".join(lines(statement))


@pytest.mark.parametrize(("until", "expected"), [(10, "observed"), (20, "undecided")])
def test_a_wrong_rate_is_seen_only_once_it_shows(until, expected):
    statement = Trajectory({x: -x}, {x: 1}, until=until, always=[x <= 3 * exp(-t * (1 + tenth))])
    assert check(statement).verdict == expected
    assert lines(statement)[-2].endswith(f"0 ≤ t ≤ {until}")


def test_a_blow_up_and_stochastic_steps_show_their_criteria():
    assert "1e+150" in lines(BlowsUp({x: x**2}, {x: 1}, before=2))[-1]
    assert lines(noisy({x: z - x}, {x: 1}, noise=[z]))[-1].endswith("<= 1/10")


def test_a_mutant_that_divides_by_zero_is_no_statement():
    statement = Trajectory({x: -x}, {x: 1}, until=1, falls=[x * log(1 - 1 / (2 + x))])
    (mutant,) = (one for one in mutants(statement) if "exponent 0" in one.change)
    with pytest.raises(InputError, match="divides by zero"):
        mutant.build()
