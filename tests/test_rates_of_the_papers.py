"""The results about whole runs and solutions fail once a hypothesis that they need is changed."""

import random
from dataclasses import replace

import pytest
from sympy import Eq, Function, Matrix, Rational, Symbol, diag, exp, eye, sqrt

from proofs_checks.alt2eg import thm_6_1_example_1_rate, thm_6_1_games, thm_6_1_general as general
from proofs_checks.alt2eg.lyapunov_forms import delta, n
from proofs_checks.alt2eg.quadratic_games import lyapunov_argument, theorem_6_1
from proofs_checks.alt2eg.thm_6_1_example_1 import c, k, s
from proofs_checks.hidden_games import eq_2, lemma_9, thm_17
from verify import Game, InputError, check, dot, norm2
from verify.flows import kappa, lam
from verify.games import Gradients, alt2_eg
from verify.suite.collection import collect

SMALL = Game([[-1, 0], [0, 1]], [[0]], [[1], [0]])  # one σ and one μ
QUARTER = Rational(1, 4)


def is_not_shown(statement):
    result = check(statement)
    return result.verdict == "undecided" and "not shown" in result.reason


def drawn_game(seed, d1, d2, r):
    """A dense game that meets the hypotheses of Theorem 6.1, and a step size below 1/L."""
    draw = random.Random(seed)

    def matrix(rows, columns):
        return Matrix(rows, columns, lambda *_: draw.randint(-3, 3))

    while True:
        X, Y = matrix(d1, d1), matrix(d2, r)
        game = Game(X + X.T, -Y * Y.T, matrix(d1, d2))
        if game.r == r and game.assumption_3_prime and game.classification != "strict-non-minimax":
            return game, 1 / sum(abs(entry) for entry in (*game.A, *game.B, *game.C, *game.C, Rational(1)))


def test_a_late_step_on_example_1_contracts_only_once_it_is_late():
    step = thm_6_1_example_1_rate.step
    assert check(replace(step, given=[step.given[0], *step.given[2:]])).verdict == "refuted"


def test_the_named_games_have_all_three_kinds_of_eigenvalue():
    for game in (thm_6_1_games.concave_game, thm_6_1_games.flat_game):
        assert game.sigma and game.mu and game.nu
    assert thm_6_1_games.flat_game.sigma == [1, 1]
    assert thm_6_1_games.flat_game.mu == [Rational(1, 1000)]


@pytest.mark.parametrize(("seed", "shape"), [(0, (3, 2, 1)), (1, (2, 3, 3)), (2, (2, 2, 0))])
def test_a_form_is_found_for_a_drawn_game(seed, shape):
    assert check(theorem_6_1(*drawn_game(seed, *shape))).verdict == "proved"


def test_the_rate_is_stated_for_a_given_c():
    statement = theorem_6_1(Game([[1]], [[-1]], [[0]]), eta=0.999, c="1/3")
    assert Eq(c, Rational(1, 3)) in statement.given
    assert check(statement).verdict == "proved"


@pytest.mark.parametrize(
    ("arguments", "why"),
    [
        ((Game([[1]], [[1]], [[0]]), QUARTER), "B has a positive eigenvalue"),
        ((Game([[-2]], [[-1]], [[1]]), QUARTER), "S_res has a negative eigenvalue"),
        ((Game([[-1]], [[-1]], [[1]]), QUARTER), "H is singular"),
        ((Game([[1]], diag(0, 0), [[1, 0]]), QUARTER), "H is singular"),
        ((Game([[1]], [[-4]], [[1]]), QUARTER), "not below 1/L"),
        ((Game([[-(10**9)]], [[0]], [[10**9]]), 1), "far above 1/L"),
        ((SMALL, 0), "η must be positive"),
        ((SMALL, sqrt(2) / 8), "η must be a rational number"),
        ((SMALL, QUARTER, 0), "c must be positive"),
        ((SMALL, QUARTER, 10**9), "leave it out"),
        ((Game(eye(7), -eye(7), eye(7)), QUARTER), "at most 12"),
        (([[1]], QUARTER), "must be a Game"),
    ],
)
def test_what_the_theorem_does_not_cover_is_refused(arguments, why):
    with pytest.raises(InputError, match=why):
        theorem_6_1(*arguments)


def test_a_form_proves_nothing_of_another_run():
    """The lemmas of a stable game, put to a run in which x₂ grows."""
    argument = lyapunov_argument(SMALL, QUARTER)
    x2, j = Function("x2"), Symbol("j", integer=True, positive=True)
    laws = [Eq(law.lhs, 2 * x2(j)) if law.lhs == x2(j + 1) else law for law in argument.run.args]
    assert is_not_shown(replace(argument, run=argument.run.func(*laws)).rate())


def test_a_rate_that_is_too_good_is_not_proved():
    """Along μ a step gains only 1/τ_k, so the convergence is not exponential."""
    argument = lyapunov_argument(SMALL, QUARTER)
    rate, step = argument.rate(), argument.step
    assert check(rate).verdict == "proved"
    assert is_not_shown(replace(rate, then=rate.then.xreplace({exp(-4 * sqrt(n)): exp(-n)})))
    assert check(replace(step, then=step.then.xreplace({k: 1 / s**2}))).verdict == "refuted"


@pytest.mark.parametrize("needed", [2, 3, 4])
def test_M_is_monotone_only_under_each_condition_on_the_game(needed):
    statement = general.monotone.statement
    given = [*statement.given[:needed], *statement.given[needed + 1 :]]
    assert check(replace(statement, given=given, by=())).verdict == "refuted"


def test_the_general_rate_needs_a_start_near_the_equilibrium():
    statement = general.rate.statement
    assert is_not_shown(replace(statement, given=statement.given[:-1]))


@pytest.mark.parametrize("seed", range(3))
def test_the_steps_of_the_general_proof_speak_of_algorithm_1(seed):
    """With each named vector as its product, the hypotheses hold on a game, and the conclusions are about its step."""
    game, eta = drawn_game(seed, 3, 2, 1)
    A, B, C = (eta * block for block in (game.A, game.B, game.C))
    responses = ((eye(2) / 4**i - B).inv() * C.T for i in range(20))
    R = next(R for R in responses if (A + C * R + R.T * C.T + R.T * B * R).is_positive_definite)
    small = Rational(1, 10**12)
    late = small**2 / 16
    gradients = Gradients(lambda x, y: A * x + C * y, lambda x, y: C.T * x + B * y)

    def inner(a, b):
        return a[0].dot(b[0]) + late**2 * (a[1] - 2 * R * a[0]).dot(b[1] - 2 * R * b[0])

    x, y = z = Matrix([1, -2, 3]), Matrix([5, seed])
    u, v, g = R * x, y - R * x, gradients.x(x, y)
    products = {"x": x, "y": y, "u": u, "v": v, "g": g, "h": gradients.y(x, y), "Ax": A * x, "Cu": C * u}
    products |= {"Cv": C * v, "Bu": B * u, "Bv": B * v, "Rg": R * g, "C^Tg": C.T * g}

    def vector(sum_):
        terms = [sum_.expand().coeff(name) * products[name.name] for name in sum_.free_symbols]
        return sum(terms[1:], terms[0])

    def sides(relation):
        relation = relation.xreplace({s: late, delta: small})
        values = {
            part: vector(part.args[0]).dot(vector(part.args[1]))
            for part in relation.atoms(type(dot(general.x, general.g)))
        }
        values |= {part: vector(part.args[0]).norm() for part in relation.atoms(type(norm2(general.x).base))}
        return [side.xreplace(values) for side in relation.args]

    monotone, lipschitz = general.monotone.statement, general.lipschitz.statement
    assert all(low <= high for low, high in map(sides, (*monotone.given[2:], *lipschitz.given[2:])))
    Mz = alt2_eg.operator(gradients, 1, 1 / late**2, x, y)
    assert [late**2 * side for side in sides(monotone.then)] == [small * late**2 / 2 * inner(z, z), inner(z, Mz)]
    assert sides(lipschitz.then) == [inner(Mz, Mz), (1 - small * late**2) * inner(z, z)]
    image = alt2_eg.rule(gradients, 1, 1 / late**2, x, y)
    assert inner(image, image) <= (1 - small * late**2 / 2) * inner(z, z)


def test_H_falls_only_by_the_saddle_inequality():
    lemma = lemma_9.lemma.statement
    assert check(lemma).verdict == "proved"
    assert check(replace(lemma, given=lemma.given[:-1])).verdict == "refuted"


@pytest.mark.parametrize("left_out", range(5))
def test_equation_2_needs_each_of_its_hypotheses(left_out):
    given = list(eq_2.equation.statement.given)
    del given[left_out]
    assert check(replace(eq_2.equation.statement, given=given)).verdict == "refuted"


def test_equation_2_has_no_other_sign():
    statement = eq_2.equation.statement
    assert check(replace(statement, then=Eq(statement.then.lhs, -statement.then.rhs))).verdict == "refuted"


def test_the_slices_of_a_function_satisfy_the_chain_rule_s_hypotheses():
    s, t, rate = eq_2.s, eq_2.t, eq_2.rate

    def theta(m, time):
        return m * time**2 + exp(m * time)

    def f(m, time, u):
        a, b, c = (theta(k, time) if k < m else u if k == m else theta(k, t) for k in (1, 2, 3))
        return a * b**2 + exp(a * c)

    assert rate(f(1, s, theta(1, t))).doit() == 0
    for m in (1, 2, 3):
        assert rate(f(m + 1, s, theta(m + 1, t))).doit() == rate(f(m, s, theta(m, s))).doit() != 0


def test_gronwall_gives_no_faster_rate():
    H, T, statement = thm_17.H_of, thm_17.T, thm_17.gronwall.statement
    assert check(statement).verdict == "proved"
    assert check(replace(statement, then=H(T) <= H(0) * exp(-2 * lam * kappa * T))).verdict == "refuted"


def test_a_proof_does_not_hang_on_the_seed():
    # The samples of these seeds would not lead to its multipliers.
    statement = collect(["alt2eg.thm-7.1"]).entries["alt2eg.thm-7.1"].statement
    assert [check(statement, seed=seed).verdict for seed in (6, 15)] == ["proved", "proved"]
