import json
import random
from pathlib import Path

import pytest
import sympy
from sympy import E, Matrix, Rational, pi, sqrt

from verify import Game, InputError, games, stable_timescales
from verify.evidence import Math
from verify.exact.numbers.algebraic import Inconclusive
from verify.exact.numbers.convert import rational
from verify.games.methods import METHODS, Method
from verify.games.regions import rates
from verify.point import timescales
from verify.point.analysis import GaveUp, Unanswered, analyse, analyse_game
from verify.point.constants import Constants
from verify.point.irrational import IrrationalGame
from verify.report.mathml import parse

KNOWN = json.loads(Path(__file__).with_name("known-points.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("case", KNOWN, ids=lambda case: case["name"])
def test_known_answers(case):
    found = analyse(case["f"], case["x"], case["y"], at=case["at"], eta=case["eta"], methods=list(case["stable_tau"]))
    (point,) = found.as_json()["points"]
    assert {key: point[key] for key in ("at", "A", "B", "C", "class")} == {k: case[k] for k in ("at", *"ABC", "class")}
    for method, intervals in case["stable_tau"].items():
        assert point["stable_tau"][method] == [
            {"low": low, "high": high, "low_closed": float(low) == 1, "high_closed": False} for low, high in intervals
        ]
        assert (method in point["rate"]) == bool(intervals)
    assert all(0 < float(rate["spectral_radius"]) < 1 for rate in point["rate"].values())


def points(f, x="x", y="y"):
    found = analyse(f, x, y, methods=[])
    return found.complete, [point.at for point in found]


@pytest.mark.parametrize(
    ("f", "expected"),
    [
        ("x^3/3 - 2*x - y^2", {(-sqrt(2), 0), (sqrt(2), 0)}),
        ("x^4 - y^6", {(0, 0)}),
        ("(x^2-1)^3 + (y^2-4)^2", {(a, b) for a in (-1, 0, 1) for b in (-2, 0, 2)}),
        ("x^3 + x - y^2", set()),
        ("x + y", set()),
        ("(x^2 + y^2)^2", {(0, 0)}),
        ("x^3/3 - sqrt(2)*x^2 - y^2", {(0, 0), (2 * sqrt(2), 0)}),
        ("x^2 - pi*x - y^2 + e*y", {(pi / 2, E / 2)}),
        ("log(x) - x^2/2 - y^2", {(1, 0)}),
        ("x + 1/x - y^2", {(-1, 0), (1, 0)}),
    ],
)
def test_complete_lists(f, expected):
    complete, found = points(f)
    assert complete
    assert (set(found), len(found)) == (expected, len(expected))


def test_all_real_roots_of_a_system_that_radicals_do_not_solve():
    # The gradient is (T₅(x) − y, −x + 2y) with T₅ = 16x⁵ − 20x³ + 5x, shifted by 1/10.
    x = sympy.Symbol("x")
    complete, found = points("8*x^6/3 - 5*x^4 + 5*x^2/2 + x/10 - x*y + y^2")
    roots = sympy.Poly(16 * x**5 - 20 * x**3 + 9 * x / 2 + Rational(1, 10)).nroots(20)
    assert complete
    assert sorted(float(a) for a, _ in found) == pytest.approx(list(map(float, roots)), abs=1e-14)
    assert all(float(a) == pytest.approx(2 * float(b)) for a, b in found)


def test_json_names_an_algebraic_coordinate_exactly():
    for point in analyse("x^4/4 - 3*x^2/2 + x - y^2", "x", "y", methods=[]).as_json()["points"]:
        assert float(sympy.sympify(point["at_exact"][0])) == pytest.approx(float(point["at"][0]), abs=1e-15)


def test_incomplete_lists_say_so_and_hold_only_stationary_points():
    complete, found = points("(x*y - 1)^2")
    assert complete is False
    assert found
    assert all(a * b == 1 or a == b == 0 for a, b in found)
    complete, found = points("sin(x) - y^2")
    assert complete is False
    assert set(found[:2]) == {(pi / 2, 0), (-pi / 2, 0)}
    assert points("exp(x) - y^2") == (False, [])


def test_lines_of_stationary_points_are_named():
    found = analyse("sin(x + y)", "x", "y", methods=[])
    assert (found.complete, {point.at for point in found[:2]}) == (False, {(pi / 2, 0), (-pi / 2, 0)})
    assert "constant along (-1, 1), so its stationary points form lines" in found.note
    (point,) = analyse("(x - 2*z)^2/2 + exp(2*z - x) - y^2", "x", "y, z", methods=[])
    assert abs(point.at[0] - 2 * point.at[2] - sympy.LambertW(1).evalf(30)) < 1e-24
    assert "lines" in analyse("(x + y)^2", "x", "y", methods=[]).note
    assert not any("lines" in analyse(f, "x", "y", methods=[]).note for f in ("exp(x + y)", "sin(x + y) + x^2"))


def test_only_a_worker_that_gives_up_is_no_fault_of_the_input():
    for gave_up, error in ((True, GaveUp), (False, InputError)):
        with pytest.raises(error, match="reading the game failed: why"):
            analyse_game([[1]], [[-1]], [[1]], run=lambda *_, gave_up=gave_up: [Unanswered("why", gave_up)])


def test_an_enclosed_point_keeps_its_exact_coordinate():
    (point,) = analyse("x^2/2 + exp(-x) - (1 + x^2)*y^2", "x", "y", methods=["gda"])
    assert abs(point.at[0] - sympy.LambertW(1).evalf(30)) < 1e-24
    assert (point.at[1], point.C[0], point.classification) == (0, 0, "strict-local-minimax")


@pytest.mark.parametrize(
    ("f", "at", "cause"),
    [
        ("x^2 + x*y", "1, pi", r"gradient there is \(2 \+ pi, 1\)"),
        ("sin(x) - y^2", "1.5707963267948966, 0", "not stationary"),
        ("x^2 + y/10^400", "0, 0", "not stationary"),
        ("exp(exp(exp(exp(x)))) - y^2", "3, 0", "too large"),
        ("exp(exp(exp(y))) + x", "0, 4", "too large"),
        ("exp(-cosh(x)) - y^2", "100, 0", "too large"),
        ("2^(2^(2^x)) - y^2", "10, 0", "too large"),
        ("exp(exp(exp(x))) - y^2", "2, 0", "not stationary"),
        ("abs(x) + x*y", "0, 0", "smooth"),
        ("log(x) + x + y^2", "-1, 0", "undefined"),
        ("x*y", "0", "each of x, y"),
        ("x*z", "0, 0", "unknown name"),
    ],
)
def test_refused_points(f, at, cause):
    with pytest.raises(InputError, match=cause):
        analyse(f, "x", "y", at=at)


@pytest.mark.parametrize("options", [{"eta": 0}, {"eta": "pi"}, {"tau": "1/2"}, {"methods": ["adam"]}])
def test_refused_options(options):
    with pytest.raises(InputError):
        analyse_game([[1]], [[-1]], [[1]], **options)


def test_the_size_limit_leaves_the_class(monkeypatch):
    monkeypatch.setattr("verify.point.analysis.MAX_SAMPLED", 39)
    blocks = [sympy.eye(20)] * 3
    with pytest.raises(InputError, match="limited"):
        analyse_game(*blocks)
    assert analyse_game(*blocks, methods=[]).classification == "strict-non-minimax"


def test_floats_in_a_formula_can_be_in_doubt():
    arguments = "x*(y + 3*z) - (0.1*y + 0.30000000000000004*z)^2", "x", "y, z"
    with pytest.raises(InputError, match="rank of C₂"):
        analyse(*arguments, at=[0, 0, 0])
    assert analyse(*arguments, at=[0, 0, 0], rank_tol=1e-12, methods=[])[0].invariants.shape == (1, 2, 1, 0)


@pytest.mark.parametrize(
    ("f", "shape", "kind"),
    [
        ("x^2 + x*y - (pi*y + e*z)^2", (1, 2, 1, 1), "second-order-necessary"),
        ("x^2 + x*y - (pi*y + e*z)^2 + z^2/10^200", (1, 2, 2, 0), "strict-non-minimax"),
        ("x^2 + x*(pi*y + e*z) - (pi*y + e*z)^2", (1, 2, 1, 0), "second-order-necessary"),
        ("-x^2 - (sqrt(2)*y + sqrt(3)*z)^2 + x*(sqrt(6)*y + 3*z)", (1, 2, 1, 0), "strict-non-minimax"),
        ("-(sin(1)*x - y)^2 - z^2", (1, 2, 2, 0), "second-order-necessary"),
        ("x^2 - z^2 + (sin(1)^2 + cos(1)^2 - 1)*y^2", (1, 2, 1, 0), "second-order-necessary"),
    ],
)
def test_irrational_ranks_are_exact(f, shape, kind):
    (point,) = analyse(f, "x", "y, z", at="0, 0, 0", methods=[])
    assert (point.invariants.shape, point.classification) == (shape, kind)


def test_what_cannot_be_certified_is_not_guessed():
    # Machin's formula makes B zero, which no rule here can prove.
    found = analyse("x*y + (4*atan(1/5) - atan(1/239) - pi/4)*y^2", "x", "y", at="0, 0", methods=["gda"])
    assert (found.certified, found[0].classification, found[0].stable_tau) == (False, None, {"gda": None})
    assert set(found.as_json()["points"][0]["not_certified"]) == {"class", "gda"}


def test_enclosed_ends_against_closed_forms():
    # With B = 0, descent-ascent has determinant 1 − ηA/τ + η²C²/τ, and so is stable for all τ or for none.
    on, inside = ([[pi**2 / 10 + margin]] for margin in (0, Rational(1, 10**60)))
    assert not analyse_game(on, [[0]], [[pi]], methods="gda").stable_tau["gda"]
    assert str(analyse_game(inside, [[0]], [[pi]], methods="gda").stable_tau["gda"]) == "[1, ∞)"
    # Uncoupled, x contracts once ηA/τ < 2.
    point = analyse_game([[20 * pi]], [[-E]], [[0]], methods="gda", tau=10)
    (part,) = stable = point.stable_tau["gda"]
    assert (part.low.decimal(20), part.low_closed, part.high) == (str(pi.evalf(20)), False, None)
    assert (Rational(22, 7) in stable, Rational(333, 106) in stable) == (True, False)
    assert abs(point.methods["gda"].rate - (1 - E / 10)) < 1e-25
    with pytest.raises(Inconclusive):
        assert Rational(str(pi.evalf(80))) in stable
    assert str(analyse_game([[20]], [[-E]], [[0]], methods="gda").stable_tau["gda"]) == "(1, ∞)"


def draw(seed, constants):
    choose = random.Random(seed).choice
    d1, d2 = choose([(1, 1), (1, 2), (2, 1), (2, 2)])

    def matrix(rows, columns):
        return Matrix(rows, columns, lambda *_: choose([0, 1, -1, 2]) * choose([1, *constants]) + choose([0, 1]))

    A, V = matrix(d1, d1), matrix(d2, choose([d2 - 1, d2]))
    return A + A.T, -V * V.T, matrix(d1, d2)


@pytest.mark.parametrize("few", [0, 100], ids=["balls first", "factors first"])
def test_transcendental_sets_against_the_spectral_radius(few, monkeypatch):
    monkeypatch.setattr(timescales, "_FEW", few)
    ends = 0
    for seed in range(8):
        point = analyse_game(*draw(seed, [pi, sympy.sin(1)]), eta="1/8")
        for name, stable in point.stable_tau.items():
            ends += sum(float(end) > 1 for end in stable.ends)
            for tau in [1.3, 7, 150, *(float(end) * side for end in stable.ends for side in (0.9999, 1.0001))]:
                (radius,) = rates(point, METHODS[name], tau, [1 / 8], "").y
                assert tau < 1 or abs(radius - 1) < 1e-11 or (radius < 1) == (tau in stable)
    assert ends >= 5


@pytest.mark.parametrize("seed", range(6))
def test_enclosures_agree_with_exact_arithmetic(seed):
    algebraic = IrrationalGame(*draw(seed, [sqrt(2)]), Constants())
    for method in (METHODS["gda"], METHODS["alt2-eg"]):
        exact = stable_timescales(algebraic, method, "1/5")
        assert timescales.irrational_timescales(algebraic, method, rational("1/5")).as_json() == exact.as_json()
    blocks = draw(seed, [])
    game, reference = IrrationalGame(*blocks, Constants()), Game(*blocks)
    assert (game.shape, game.inertia("S_res")) == (reference.shape, reference.inertia("S_res"))


def test_the_digits_of_an_irrational_game_survive_extreme_scales():
    tiny = Rational(1, 10**300)
    A, B, C = sympy.diag(pi * tiny, E, 1), sympy.diag(-pi, 0), Matrix([[0, 0], [0, sqrt(2)], [0, sqrt(3)]])
    found = analyse_game(A, B, C, methods=[]).invariants
    expected = [sqrt(5), pi * tiny, (3 * E + 2) / 5, pi]
    for shown, exact in zip((*found.sigma, *found.mu, *found.nu), expected, strict=True):
        assert abs(shown / exact.evalf(30) - 1) < 1e-19
    assert abs(found.S_res.det() / (expected[1] * expected[2]).evalf(30) - 1) < 1e-18


def test_a_rate_past_the_exact_limits_keeps_the_stable_set():
    found = analyse_game(20 * pi * sympy.eye(7), -sympy.eye(7), sympy.zeros(7), methods="gda", tau=10).methods["gda"]
    assert str(found.stable_tau) == "(3.14159265359, ∞)"
    assert abs(found.rate - Rational(9, 10)) <= found.error < 1e-12


def test_results_have_the_types_that_the_manual_lists():
    found = analyse("x*y", "x", "y", methods=[])
    assert (type(found), type(found[0])) == (games.Analysis, games.PointAnalysis)


def test_a_users_rule_with_memory():
    def momentum(f, eta, tau, x, y, u, v):
        return x - eta / tau * f.x(x, y) + (x - u) / 2, y + eta * f.y(x, y) + (y - v) / 2, x, y

    # Heavy-ball steps contract while ηA/τ < 2(1 + 1/2).
    point = analyse_game([[30 * pi]], [[-1]], [[0]], methods=[Method("momentum", momentum, memory=1)])
    assert str(point.stable_tau["momentum"]) == "(3.14159265359, ∞)"


def test_sympy_input_plots_and_jupyter():
    u, v = sympy.symbols("u v", positive=True)
    found = analyse(u**3 - 0.5 * u + u * v - v**2, u, v, methods=["eg"], plots=True)
    assert [len(point.plots) for point in found] == [1, 1]
    for shown in (found, found[0], Game([[1]], [[0]], [[2]])):
        assert parse(Math("", shown._repr_latex_().strip("$"))) is not None


@pytest.mark.parametrize("f", ["sqrt(x)^4 + x - y^2", "pi*exp(log(x))^2 + x - y^2", "x^3/x - y^2"])
def test_no_point_is_listed_where_a_part_that_cancels_has_no_value(f):
    assert points(f) == (True, [])


def test_a_squared_norm_is_smooth_at_the_origin():
    assert points("sqrt(x^2 + y^2)^2 - 2*y^2") == (True, [(0, 0)])


def test_a_proposed_point_with_too_many_conjugates_gives_way_to_the_search(monkeypatch):
    monkeypatch.setattr("verify.point.systems.MAX_SOLUTIONS", 1)
    assert points("x^3/3 - 2*x - y^2") == (False, [(-sqrt(2), 0), (sqrt(2), 0)])


def test_floats_beside_an_irrational_entry_can_be_in_doubt():
    blocks = [[pi]], [[-0.1 * 0.1, -0.1 * 0.3], [-0.1 * 0.3, -0.3 * 0.3]], [[1, 0]]
    with pytest.raises(InputError, match="rank of B"):
        analyse_game(*blocks, methods=[])
    assert [analyse_game(*blocks, methods=[], rank_tol=tol).invariants.shape.r for tol in (0, 1e-12)] == [2, 1]


def test_a_long_groebner_basis_gives_way_to_the_search(monkeypatch):
    monkeypatch.setattr("verify.point.systems.MAX_BITS", 0)
    variables, choose = sympy.symbols("a b c"), random.Random(1).randint
    f = sum(choose(-3, 3) * monomial for monomial in sympy.ordered(sympy.itermonomials(variables, 5)))
    found = analyse(f, variables[:1], variables[1:], methods=[])
    assert found.complete is False
    assert "Gröbner basis needs" in found.note
