import pytest
from sympy import Abs, I, Integral, Rational, Symbol, atan, exp, log, symbols

from verify import InputError, check
from verify.effort import Effort
from verify.flows import HiddenGame, Lyapunov, sigmoid
from verify.suite.checking import examine
from verify.witnesses import snippet

pytestmark = pytest.mark.usefixtures("no_crash")

x, y, s, u, v = symbols("x y s u v", real=True)
c = Symbol("c", positive=True)
damped, origin, square = {x: y, y: -x - c * y}, {x: 0, y: 0}, x**2 + y**2
wgan = HiddenGame(u * v - v**2 / 2, minimiser={u: 1 - x**2}, maximiser={v: y})
rest = {x: 1, y: 0}


@pytest.mark.parametrize(
    "statement",
    [
        Lyapunov(damped, square, at=origin),
        Lyapunov({x: -x + x**3}, x**2, at={x: 0}, given=[x**2 < 1], strict=True),
        Lyapunov(wgan.flow, wgan.lyapunov(rest), at=rest, given=[x > 0]),
        Lyapunov({x: x * (1 - y), y: y * (x - 1)}, x - log(x) + y - log(y) - 2, at={x: 1, y: 1}, given=[x > 0, y > 0]),
        Lyapunov({x: -x}, Integral(s * exp(s**3), (s, 0, x)), at={x: 0}),
    ],
)
def test_true_statements_are_proved(statement):
    assert examine(statement, Effort()).verdict == "proved"


def test_hidden_matching_pennies_is_proved_in_its_parameters():
    half = Rational(1, 2)
    pennies = HiddenGame((u - half) * (v - half), minimiser={u: sigmoid(x)}, maximiser={v: sigmoid(y)})
    assert examine(Lyapunov(pennies.flow, pennies.lyapunov(origin), at=origin), Effort()).verdict == "proved"


@pytest.mark.parametrize(
    "statement",
    [
        pytest.param(Lyapunov(wgan.flow, (x**2 - 1) ** 2 + y**2, at=rest, given=[x > 0]), id="a wrong H"),
        pytest.param(
            Lyapunov({x: wgan.flow[x], y: -wgan.flow[y]}, wgan.lyapunov(rest), at=rest, given=[x > 0]),
            id="a wrong sign in the flow",
        ),
        pytest.param(Lyapunov(damped, square, at=origin, strict=True), id="not strict"),
        pytest.param(Lyapunov({x: -x, y: -y}, x**2, at=origin), id="only semidefinite"),
        pytest.param(Lyapunov(wgan.flow, wgan.lyapunov(rest), at={x: 2, y: 0}, given=[x > 0]), id="another point"),
        pytest.param(Lyapunov(damped, square + 1, at=origin), id="not zero at rest"),
        pytest.param(Lyapunov({x: -1}, x, at={x: 0}, given=[x >= 0]), id="no equilibrium"),
        pytest.param(Lyapunov({x: -x + x**3}, x**2, at={x: 0}, given=[x**2 < 1 + Rational(1, 10**9)]), id="a sliver"),
        pytest.param(Lyapunov({x: x}, -log(1 + x**2), at={x: 0}), id="negative"),
    ],
)
def test_false_statements_are_refuted_by_a_point_that_replays(statement):
    checked = examine(statement, Effort())
    assert checked.verdict == "refuted"
    assert snippet.confirms(checked.evidence[0].witness.snippet)


def test_a_witness_replays_only_against_the_false_statement():
    false = Lyapunov({x: y, y: -x + c * y}, square, at=origin)
    values = false.draw(Effort()).witness.values
    assert false.replay(values).verdict == "refuted"
    assert Lyapunov(damped, square, at=origin).replay(values) is None


@pytest.mark.parametrize(
    "statement",
    [
        pytest.param(Lyapunov(wgan.flow, wgan.lyapunov(rest), at=rest), id="a pole in the domain"),
        pytest.param(Lyapunov({x: -x}, x**2 + atan(1 / (x - 1)) + atan(x - 1) + 2 * atan(1), at={x: 0}), id="a jump"),
        pytest.param(Lyapunov({x: -x}, x**2, at={x: 0}, given=[x > 1]), id="the equilibrium is outside"),
        pytest.param(Lyapunov({c: -c}, c**2, at={c: 0}), id="outside by an assumption"),
        pytest.param(Lyapunov(damped, square, at=origin, given=[c > 2, c < 1]), id="no parameter"),
        pytest.param(
            Lyapunov({x: 1 - x}, Integral(1 - 1 / s, (s, -1, x)), at={x: 1}, given=[x > 0]), id="across a pole"
        ),
        pytest.param(Lyapunov({x: -x}, Abs(x), at={x: 0}), id="not differentiable"),
    ],
)
def test_ill_posed_statements_do_not_pass(statement):
    assert examine(statement, Effort()).verdict == "undecided"


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: Lyapunov([y, -x], square, at=origin), "dict from symbols"),
        (lambda: Lyapunov(damped, square, at={x: 0}), "no value for y"),
        (lambda: Lyapunov(damped, 0.5 * square, at=origin), "float"),
        (lambda: Lyapunov(damped, "x**2", at=origin), "SymPy expression"),
        (lambda: Lyapunov(damped, square, at={x: y, y: 0}), "constant value"),
    ],
)
def test_bad_input(build, message):
    with pytest.raises(InputError, match=message):
        build()


def test_the_time_is_not_taken_for_a_parameter():
    with pytest.raises(InputError, match="the time"):
        Lyapunov({x: -x}, exp(3 * Symbol("t", real=True)) * x**2, at={x: 0})


def test_what_has_no_value_somewhere_does_not_hold():
    a, s = symbols("a s", real=True)
    pole = Integral(1 / s**2, (s, -1, x**2 + 2))
    assert not check(Lyapunov({x: y * pole, y: -x * pole}, x**2 + y**2, at={x: 0, y: 0})).verdict.holds
    assert not check(Lyapunov({x: a * (1 - a * x)}, (a * x - 1) ** 2, at={x: 1 / a})).verdict.holds


def test_a_complex_field_is_refused():
    with pytest.raises(InputError, match="must be real"):
        Lyapunov({x: I * y, y: -I * x}, x**2 + y**2, at={x: 0, y: 0})


@pytest.mark.parametrize("given", [[x > 1], [x > 1, x < 0]])
def test_an_equilibrium_outside_the_domain_is_named(given):
    assert check(Lyapunov({x: -x}, x**2, at={x: 0}, given=given)).reason == "the equilibrium is outside the domain"


def test_parameters_that_contradict_each_other_prove_nothing():
    assert "contradict" in check(Lyapunov({x: c * x}, x**2, at={x: 0}, given=[c > 1, c <= 1])).reason
