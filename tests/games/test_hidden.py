import pytest
from sympy import Function, Rational, Symbol, atan, cancel, exp, expand, expand_log, log, symbols, tanh

from verify import InputError
from verify.flows import HiddenGame, along, closed_form, logit, sigmoid

x, y, theta, phi, u, a, b = symbols("x y theta phi u a b", real=True)
half = Rational(1, 2)


def game(payoff, f=theta, g=phi, **options):
    return HiddenGame(payoff, minimiser={x: f}, maximiser={y: g}, **options)


def test_the_wgan_flow_and_its_lyapunov_function_are_derived():
    alpha, target = symbols("alpha target", positive=True)
    wgan = game(x * y - y**2 / 2, target**2 - alpha**2, constants=(target,))
    H = closed_form(wgan.lyapunov({alpha: target, phi: 0}))
    assert wgan.flow == {alpha: 2 * alpha * phi, phi: target**2 - alpha**2 - phi}
    expected = (alpha**2 - target**2) / 4 - target**2 / 4 * log(alpha**2 / target**2) + phi**2 / 2
    assert expand(expand_log(H - expected)) == 0
    assert expand(along(H, wgan.flow)) == -(phi**2)


@pytest.mark.parametrize(("f", "p"), [(Rational(1, 7), Rational(2, 3)), (Rational(9, 10), Rational(1, 5))])
def test_a_sigmoid_adds_the_known_term_in_both_coordinates(f, p):
    sigmoids = game(x * y, sigmoid(theta))
    expected = (1 - 2 * p) * (logit(f) - logit(p)) + p / f + (1 - p) / (1 - f) - 2
    in_outputs = closed_form(sigmoids.reduced_lyapunov({x: a, y: 0})).subs({a: p, x: f, y: 0})
    in_parameters = closed_form(sigmoids.lyapunov({theta: logit(p), phi: 0})).subs({theta: logit(f), phi: 0})
    assert [expand(expand_log(H - expected, factor=True)) for H in (in_outputs, in_parameters)] == [0, 0]


def test_a_steep_activation_has_a_bounded_lyapunov_function():
    steep = game(x * y - y**2 / 2, theta * exp(theta**4))
    assert closed_form(steep.lyapunov({theta: 0, phi: 0})) == atan(2 * theta**2) / 4 + phi**2 / 2


def test_the_regularised_solution_is_derived():
    lam = Symbol("lambda", positive=True)
    solution = game((x - a) * (y - b)).regularised(lam).solution()
    assert cancel(solution[x] - (a + lam * b) / (1 + lam**2)) == 0
    assert cancel(solution[y] - (b - lam * a) / (1 + lam**2)) == 0


@pytest.mark.parametrize(
    ("f", "weight"),
    [
        (sigmoid(theta), x**2 * (1 - x) ** 2),
        (sigmoid(theta + 2 * u), 5 * x**2 * (1 - x) ** 2),
        (theta**2 + u**2, 4 * x),
        (tanh(theta), (1 - x**2) ** 2),
    ],
)
def test_the_reduced_system_eliminates_the_parameters(f, weight):
    reduced = game(x * y, f).reduced
    assert (expand(reduced[x] + weight * y), reduced[y]) == (0, x)


def test_a_weight_that_the_output_does_not_determine_keeps_its_gradient_line():
    X = Function("X_theta", real=True)(x)
    assert game(x * y, theta**3 - theta).weight(x) == (3 * X**2 - 1) ** 2


def test_safety_needs_every_coordinate():
    hidden = game(x * y, 1 - theta**2, sigmoid(phi))
    assert hidden.is_safe({theta: 2, phi: 5}, {x: 0, y: half})
    assert not hidden.is_safe({theta: 0, phi: 5}, {x: 0, y: half})
    assert not hidden.is_safe({theta: 2, phi: 5}, {x: 0, y: 1})


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: game(x * y, theta, theta), "give each output its own"),
        (lambda: game(x * y * theta), "occurs in the payoff"),
        (lambda: HiddenGame(x * y, minimiser={x: theta}, maximiser={}), "outputs of its own"),
        (lambda: game(x * y, theta + u).lyapunov({theta: 0, u: 0, phi: 0}), "one parameter for each output"),
        (lambda: game(x * y).lyapunov({theta: 0}), "no value for phi"),
        (lambda: game(x**2 + y).solution(), "exactly one stationary point"),
        (lambda: game(x**4 + x * y).solution(), "not a quadratic"),
    ],
)
def test_bad_games_are_refused(build, message):
    with pytest.raises(InputError, match=message):
        build()


def test_the_flow_is_the_gradient_of_the_composed_payoff():
    L, f, g = (Function(name, real=True) for name in "Lfg")
    game = HiddenGame(L(x, y), minimiser={x: f(a, theta)}, maximiser={y: g(phi)})
    composed = L(f(a, theta), g(phi))
    assert game.flow == {a: -composed.diff(a), theta: -composed.diff(theta), phi: composed.diff(phi)}
