import json
import pickle
from contextlib import suppress
from pathlib import Path

import mpmath
import pytest
import sympy
from hypothesis import given, settings, strategies
from sympy import Rational, sqrt

from verify import Game, InputError, eps, stable_timescales
from verify.exact.numbers.convert import to_sympy
from verify.games import METHODS, Method, alternating_eg, eta
from verify.games.timescales import spectral_radius, stable_step_sizes
from verify.point.hessian import read_game
from verify.witnesses.games import games

KNOWN = json.loads(Path(__file__).with_name("known-stable-sets.json").read_text())
EXAMPLE = Game([[-2]], [[0]], [[2]])
methods = strategies.sampled_from([*METHODS.values(), alternating_eg(Rational(1, 3))])


def margin(game, method, step, tau):
    """ρ − 1, from mpmath's eigenvalues of the matrix itself."""
    matrix = method.jacobian.matrix(game).xreplace({eta: step, eps: 1 / sympy.S(tau)})
    for digits in range(130, 200, 7):  # the QR iteration fails to converge at unlucky precisions
        with suppress(RuntimeError), mpmath.workdps(digits):
            return max(map(abs, mpmath.eig(mpmath.matrix(matrix.evalf(digits).tolist()), right=False))) - 1
    raise AssertionError(f"mpmath finds no eigenvalues of {matrix}")


def beside_the_ends(found):
    for end in found.ends:
        near = to_sympy(end.refined(60).low)
        yield from (near * (1 + side * Rational(1, 10**9)) for side in (-1, 1))


def assert_agreement(is_member, gap):
    assert gap < 1e-30 if is_member else gap > -1e-100


@pytest.mark.parametrize("case", KNOWN, ids=lambda case: case["name"])
def test_known_answers(case):
    for method, intervals in case["stable_tau"].items():
        assert stable_timescales(Game(case["A"], case["B"], case["C"]), method, case["eta"]).as_json() == [
            {"low": low, "high": high, "low_closed": float(low) == 1, "high_closed": False} for low, high in intervals
        ]


@settings(max_examples=60)
@given(games(max_dimension=2), methods, strategies.sampled_from([Rational(1, 10), Rational(1, 2), Rational(1)]))
def test_timescales_agree_with_the_spectral_radius_on_both_sides_of_each_end(game, method, step):
    found = stable_timescales(game, method, step)
    for tau in (1, 7, 1000, *beside_the_ends(found)):
        if tau >= 1:
            assert_agreement(tau in found, margin(game, method, step, tau))


@given(games(max_dimension=2), methods, strategies.sampled_from([1, 2, 9, Rational(10, 3)]))
def test_step_sizes_agree_with_the_spectral_radius_on_both_sides_of_each_end(game, method, tau):
    found = stable_step_sizes(game, method, tau)
    for step in filter(None, (Rational(1, 50), Rational(1, 2), *beside_the_ends(found))):
        assert_agreement(step in found, margin(game, method, step, tau))


def test_the_threshold_of_example_1_is_exact():
    (interval,) = found = stable_timescales(EXAMPLE, "alt2-eg", 0.1)
    s = sympy.Symbol("s")
    threshold = 1 / sympy.CRootOf(31 * s**3 - 11 * s**2 + 101 * s - 25, 0) ** 2
    assert interval.low == threshold
    assert interval.low.minimal == (-961, -6141, -9651, 625)
    assert [tau in found for tau in (16.0593908427, threshold, 16.0593908429)] == [False, False, True]
    assert (str(found), found._repr_latex_().count("infty")) == ("(16.0593908428, ∞)", 1)
    assert [bool(found.as_set().contains(tau)) for tau in (16, 17)] == [False, True]
    assert pickle.loads(pickle.dumps(found)) == found


def scaling(factor):
    """A method whose only nonzero eigenvalue is factor(η, τ)."""
    return Method("scaling", lambda f, eta, tau, x, y: (factor(eta, tau) * x, 0 * y))


@pytest.mark.parametrize(
    ("factor", "expected"),
    [
        (lambda eta, tau: 1 - (1 - 2 / tau) ** 2, "[1, 2) ∪ (2, ∞)"),
        (lambda eta, tau: 1 - (1 - 2 / tau**2) ** 2, "[1, 1.41421356237) ∪ (1.41421356237, ∞)"),
        (lambda eta, tau: 1 + (1 - 2 / tau) ** 2, "∅"),
        (lambda eta, tau: 1 / tau, "(1, ∞)"),
        (lambda eta, tau: tau / 3, "[1, 3)"),
        (lambda eta, tau: -1, "∅"),
        (lambda eta, tau: 0, "[1, ∞)"),
    ],
)
def test_touching_points_and_tau_equal_to_1(factor, expected):
    assert str(stable_timescales(EXAMPLE, scaling(factor), 1)) == expected


def test_only_the_positive_root_of_tau_counts():
    """At τ = 2 one eigenvalue touches the circle at η = √2 − 1, and the other would only with −√2 in place of √2."""
    touching = scaling(lambda eta, tau: 1 - (eta + 1 - tau**0.5) ** 2)
    assert stable_step_sizes(EXAMPLE, touching, 2).ends == [0, sqrt(2) - 1, 2 * sqrt(2) - 1]
    conjugate = scaling(lambda eta, tau: 1 - (eta - 2 - tau**0.5) ** 2 / 8)
    assert 2 - sqrt(2) in stable_step_sizes(EXAMPLE, conjugate, 2)
    assert 2 + sqrt(2) not in stable_step_sizes(EXAMPLE, conjugate, 2)


def test_eigenvalues_that_never_leave_the_circle():
    bilinear = Game([[0]], [[0]], [[1]])

    def alternating(f, eta, tau, x, y):
        x = x - eta / tau * f.x(x, y)
        return x, y + eta * f.y(x, y)

    assert not stable_timescales(bilinear, alternating, "1/2")
    assert spectral_radius(bilinear, alternating, "1/2", 3).contains(1)
    assert not stable_timescales(Game([[1]], [[0]], [[0]]), "eg", "1/2")


def test_a_rule_with_memory():
    """Heavy ball on x²/2 is stable for η < 2(1 + β)."""

    def heavy_ball(f, eta, tau, x, y, u, v):
        u, v = 0.9 * u - eta / tau * f.x(x, y), 0.9 * v + eta * f.y(x, y)
        return x + u, y + v, u, v

    found = stable_step_sizes(Game([[1]], [[-1]], [[0]]), Method("heavy ball", heavy_ball, memory=1), 1)
    assert found.as_set() == sympy.Interval.open(0, Rational(19, 5))


def test_an_irrational_hessian():
    """f = √2·(−x²/2 + xy) − y²/2. GDA is stable when det = 1 − η + √2η(1 − η)/τ + 2η²/τ is below 1."""
    game = read_game([[-sqrt(2)]], [[-1]], [[sqrt(2)]])
    assert stable_timescales(game, "gda", "1/10").ends == [sqrt(2) * 9 / 10 + Rational(1, 5)]


@pytest.mark.parametrize("method", METHODS.values(), ids=str)
def test_the_rate_is_certified(method):
    game = Game([[1, 2], [2, -1]], [[-3]], [[1], [4]])
    ball = spectral_radius(game, method, "1/10", 2, digits=30)
    with mpmath.workdps(50):
        assert abs(mpmath.mpf(ball.mid()._mpf_) - 1 - margin(game, method, Rational(1, 10), 2)) <= ball.rad() < 1e-30


def test_empty_players():
    assert str(stable_timescales(Game([], [], []), "eg", 1)) == "[1, ∞)"
    assert str(stable_timescales(Game([[5]], [], []), "gda", 1)) == "(5/2, ∞)"


def square(n, entry=1):
    dense = sympy.Matrix(n, n, lambda i, j: entry * ((i * i + j * j + 3 * i * j) % 11 - 4) + (i == j))
    return Game(dense, -dense, dense + sympy.eye(n))


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: stable_timescales(EXAMPLE, "adam", 1), "unknown method"),
        (lambda: stable_timescales(EXAMPLE, "eg", 0), "positive"),
        (lambda: stable_timescales(EXAMPLE, "eg", float("nan")), "finite"),
        (lambda: stable_timescales([[1]], "eg", 1), "Game"),
        (lambda: stable_step_sizes(EXAMPLE, "eg", 0.5), "at least 1"),
        (lambda: spectral_radius(EXAMPLE, "eg", 1, 1, digits=0), "digits"),
        (lambda: stable_timescales(square(13), "gda", 1), "≤ 24"),
        (lambda: stable_timescales(square(4), alternating_eg(Rational(1, 59)), 1), "degree"),
        (lambda: stable_timescales(square(3, 10**20000), "alt2-eg", 1), "limit is 333"),
        (lambda: stable_timescales(square(8, 10**123), "alt2-eg", 1), "bits"),
        (lambda: stable_timescales(EXAMPLE, scaling(lambda eta, tau: tau ** (1 / 3)), 1), "Rational"),
        (lambda: stable_timescales(EXAMPLE, scaling(lambda eta, tau: 1 / (1 + tau)), 1), "powers"),
    ],
)
def test_bad_input_is_named(call, cause):
    with pytest.raises(InputError, match=cause):
        call()
