from dataclasses import replace
from functools import partial

import pytest
from sympy import Derivative, Dummy, Eq, Rational, Symbol, sqrt

from verify import Game, InputError, check, eps
from verify.effort import Effort
from verify.games import (
    I1,
    I2,
    A,
    B,
    H,
    Method,
    abscissa,
    assumption_3,
    assumption_3_prime,
    bilinear,
    eta,
    gda_flow,
    invertible,
    negative_semidefinite,
    norm_at_most,
    positive_semidefinite,
)
from verify.games.bounds import TIMESCALE
from verify.games.step_symbols import L, rho, second_order_necessary, step_norm, strict_non_minimax, tau
from verify.kernel.goals import Step
from verify.kernel.terms import Term
from verify.language.from_sympy import to_term
from verify.provers.spectral import regions
from verify.statements.stability.statement import Stability
from verify.suite.checking import examine

pytestmark = pytest.mark.usefixtures("no_crash")

EXAMPLE = Game([[-2]], [[0]], [[2]])
DECOUPLED = Game([[1]], [[-1]], [[0]])
FLAT = Game([[1]], [[0]], [[0]])
TENTH = Rational(1, 10)
c = Symbol("c", positive=True)
EQUIVALENCE = Stability("alt2-eg", rho < 1, given=[assumption_3_prime, eta < 1 / L], iff=[second_order_necessary])


def test_a_true_equivalence_meets_games_of_every_class():
    evidence, proof = examine(EQUIVALENCE, Effort()).evidence
    assert (evidence.verdict, proof.verdict) == ("tested", "proved")
    assert {"strict-local-minimax", "second-order-necessary", "strict-non-minimax"} <= evidence.counts.keys()
    assert examine(EQUIVALENCE, Effort()).evidence == (evidence, proof)


@pytest.mark.parametrize(
    "change",
    [
        {"method": "gda"},
        {"iff": [negative_semidefinite(B)]},
        {"iff": [strict_non_minimax]},
        {"given": [eta < 1 / L]},
        {"given": [assumption_3_prime]},
        {"then": rho < Rational(99, 100)},
    ],
    ids=str,
)
def test_false_variants_are_refuted_by_drawn_games(witness, change):
    assert len(witness(replace(EQUIVALENCE, **change)).values["A"]) <= 2


def test_the_order_of_the_quantifiers_matters(witness, verdict):
    each = Stability("alt2-eg", rho < 1, on=[EXAMPLE], given=[eta < 1 / L])
    assert verdict(each) == "tested"
    uniform = replace(each, uniformly_in=[eta])
    values = witness(uniform).values
    assert values["eta"] == "1/tau"
    assert uniform.replay(values).verdict == "refuted"
    assert each.replay(values) is None
    assert verdict(replace(uniform, given=[eta > TENTH, eta < 2 * TENTH])) == "proved"


def test_an_exponent_that_tends_to_0(witness, verdict):
    statement = Stability("eg", rho <= 1 - 1 / tau ** (1 + c), on=[DECOUPLED], given=[eta < Rational(1, 2)])
    assert verdict(statement) == "tested"
    assert witness(replace(statement, uniformly_in=[c])).values["c"] == "0+"
    assert verdict(replace(statement, given=[*statement.given, c > 1], uniformly_in=[c])) == "undecided"


def test_a_failure_off_the_simple_curves_is_never_a_pass(verdict):
    """The eigenvalue reaches 1 only along η = 7/τ³."""
    method = Method("ridge", lambda f, eta, tau, x, y: ((1 - (eta - 7 / tau**3) ** 2) * x, 0 * y))
    assert verdict(Stability(method, rho < 1, on=[FLAT], given=[eta < 1], uniformly_in=[eta])) == "undecided"


@pytest.mark.parametrize(
    ("then", "expected"),
    [(rho < 1, "refuted"), (rho <= 1, "tested"), (rho >= 1, "tested"), (rho > 1, "refuted")],
    ids=str,
)
def test_an_eigenvalue_that_is_exactly_1(verdict, then, expected):
    assert verdict(Stability("eg", then, on=[FLAT])) == expected


def test_the_norm_is_not_the_spectral_radius(witness, verdict):
    assert verdict(Stability("alt2-eg", step_norm > 1, on=[EXAMPLE], given=[eta < 1 / L])) == "tested"
    assert verdict(Stability("gda", step_norm < 1, on=[DECOUPLED], given=[eta < 2])) == "tested"
    assert witness(Stability("gda", step_norm < -2, on=[DECOUPLED], given=[eta < 2])).values["eta"] == "1"


def test_all_timescales(witness, verdict):
    unstable = Stability("eg", rho > 1, on=[EXAMPLE], given=[eta < 1 / sqrt(8)], timescales="all", uniformly_in=[eta])
    assert verdict(unstable) == "proved"
    # Stable for small and for large τ, and not near τ = 50: only the solver finds that.
    bump = Method("bump", lambda f, eta, tau, x, y: ((1.0001 - (1 - 50 / tau) ** 2 / 2500) * x, 0 * y))
    found = witness(Stability(bump, rho < 1, on=[FLAT], timescales="all"))
    assert 100 / 3 <= Rational(found.values["tau"]) <= 100


def test_instability_needs_the_strict_hypothesis(witness):
    assert witness(Stability("alt2-eg", rho > 1, given=[assumption_3])).values.keys() == {"A", "B", "C", "eta"}


@pytest.mark.parametrize("given", [[strict_non_minimax], [eta < TENTH, eta > 1]], ids=str)
def test_hypotheses_that_nothing_satisfies(verdict, given):
    assert verdict(Stability("eg", rho < 1, on=[DECOUPLED], given=given)) == "undecided"


@pytest.mark.parametrize(
    ("build", "cause"),
    [
        (lambda: Stability("eg", rho**2 < 1), "must bound"),
        (lambda: Stability("eg", rho < step_norm), "must bound"),
        (lambda: Stability("eg", rho < 0.5), "float"),
        (lambda: Stability("eg", rho < 1, given=[tau > 2]), "hypothesis"),
        (lambda: Stability("eg", rho < 1, uniformly_in=[c]), "not a parameter"),
        (lambda: Stability("eg", rho < 1 - 1 / Symbol("tau")), "looks like"),
        (lambda: Stability("eg", rho < 1, timescales="some"), "timescales"),
    ],
)
def test_mistakes_are_named(build, cause):
    with pytest.raises(InputError, match=cause):
        build()


@pytest.mark.parametrize(
    ("method", "then", "step"),
    [
        ("alt2-eg", rho < 1, eta < 1 / L**2),
        ("alt2-eg", rho < 1 - eta / (1000 * tau), eta < 1 / L),
        ("gda", rho <= 1 + 100 * eta / tau, eta < 1 / L),
    ],
)
def test_a_constant_that_depends_on_the_units_of_the_game_is_refuted(witness, method, then, step):
    found = witness(Stability(method, then, given=[assumption_3_prime, second_order_necessary, step]))
    assert len(found.values["A"]) <= 2


def test_only_a_statement_that_names_all_its_instances_is_certified(verdict):
    statement = Stability("gda", rho < 1, on=[DECOUPLED], given=[eta < 1])
    assert verdict(statement) == "tested"
    assert verdict(replace(statement, given=[Eq(eta, TENTH)])) == "certified"
    assert verdict(replace(statement, given=[Eq(eta, TENTH), eta < 1 / L])) == "tested"
    assert verdict(replace(statement, uniformly_in=[eta])) == "proved"


@pytest.mark.parametrize("bound", [100 * eta < 201, eta**2 < Rational(402, 100), eta < sqrt(Rational(402, 100))])
def test_the_end_of_a_range_is_tried_however_it_is_written(bound):
    assert check(Stability("gda", rho < 1, on=[DECOUPLED], given=[bound])).verdict == "refuted"


def test_eps_in_a_bound_is_the_reciprocal_of_tau():
    # The slow eigenvalue is 1 − ηε.
    hypotheses = {"on": [DECOUPLED], "given": [eta < 1]}
    assert check(Stability("gda", rho < 1 - eps**2, **hypotheses)).verdict == "tested"
    assert check(Stability("gda", rho > 1 - eps / 2, **hypotheses)).verdict == "refuted"


@pytest.mark.parametrize("options", [{"given": [eta < eps]}, {"on": [DECOUPLED], "examples": [DECOUPLED]}])
def test_a_stability_statement_with_no_clear_meaning_is_refused(options):
    with pytest.raises(InputError):
        Stability("gda", rho < 1, **options)


STRONGLY = [positive_semidefinite(A), invertible(A), negative_semidefinite(B), invertible(B)]
BILINEAR = [sign(M) for sign in (positive_semidefinite, negative_semidefinite) for M in (A, B)] + [invertible(H)]


def extragradient(f, eta, tau, x, y):
    u, v = x - eta * f.x(x, y), y + eta * f.y(x, y)
    return x - eta * f.x(u, v), y + eta * f.y(u, v)


@pytest.mark.parametrize(
    "statement",
    [
        Stability("gda", rho < 1, given=[*STRONGLY, eta < 1 / L], timescales="all"),
        Stability("gda", rho < 1, given=[*STRONGLY, eta < Rational("2.001") / L]),
        Stability("gda", rho < 1, given=[*STRONGLY, eta < Rational("2.000000001") / L]),
        Stability(extragradient, rho <= 1 - eta**2 * L**2 / 8, given=[*BILINEAR, eta <= 1 / (2 * L)]),
    ],
)
def test_a_counterexample_that_draws_miss_is_solved_for_and_replays(witness, statement):
    assert statement.replay(witness(statement).values).verdict == "refuted"


def test_the_true_neighbour_of_a_narrow_miss_holds(verdict):
    assert verdict(Stability("gda", rho < 1, given=[*STRONGLY, eta < 2 / L])) == "tested"


def test_a_loose_lipschitz_constant_accuses_no_one(verdict):
    statement = Stability("gda", rho > 1, on=[DECOUPLED], given=[eta > 3 / L])
    assert verdict(statement) == "tested"
    assert statement.replay({"A": [["1"]], "B": [["-1"]], "C": [["0"]], "L": "100", "eta": "1"}) is None


@pytest.mark.parametrize("proof", [(), (Step("evident"),), (Step("z3 by decomposition"),)], ids=repr)
def test_a_lying_prover_proves_nothing(monkeypatch, proof):
    monkeypatch.setattr(regions, "prove", lambda goal: proof)
    method = Method("ridge", lambda f, eta, tau, x, y: ((1 - (eta - 7 / tau**3) ** 2) * x, 0 * y))
    checked = examine(Stability(method, rho < 1, on=[FLAT], given=[eta < 1], uniformly_in=[eta]), Effort())
    assert checked.verdict == "undecided" and "kernel refused" in checked.reason


@pytest.mark.parametrize(
    ("then", "expected"), [(step_norm < 1, "proved"), (step_norm > -2, "proved"), (step_norm < -2, "refuted")], ids=str
)
def test_a_norm_for_all_parameters(verdict, then, expected):
    assert (
        verdict(Stability("gda", then, on=[DECOUPLED], given=[eta < 2], uniformly_in=[eta], timescales="all"))
        == expected
    )


def test_games_of_a_thin_class_are_built():
    statement = Stability(extragradient, rho < 1, given=[*BILINEAR, eta < 1 / L])
    evidence, *_ = examine(statement, Effort()).evidence
    assert (evidence.verdict, evidence.counts["draws"], evidence.counts["B = 0"]) == ("tested", 30, 30)


def test_the_two_lipschitz_constants_differ(witness, verdict):
    hypotheses = [bilinear, invertible(H)]
    assert verdict(Stability(extragradient, rho < 1, given=[*hypotheses, eta < Rational(7, 5) / L])) == "tested"
    assert witness(Stability(extragradient, rho < 1, given=[*hypotheses, norm_at_most(H, c), eta < Rational(7, 5) / c]))


def test_a_failure_that_no_diagonal_game_shows_is_drawn(witness):
    """Two semidefinite matrices that do not commute have a product whose symmetric part is indefinite."""

    def symmetrised(f, eta, tau, x, y):
        return -f.xx(x, y, f.xy(x, y, f.yx(x, y, x))) - f.xy(x, y, f.yx(x, y, f.xx(x, y, x))), -y

    flow = Method("symmetrised", symmetrised, continuous=True)
    assert len(witness(Stability(flow, abscissa <= 0, given=[positive_semidefinite(A)])).values["A"]) == 2


@pytest.mark.parametrize(
    ("game", "then", "expected"),
    [
        (FLAT, abscissa <= 0, "tested"),
        (FLAT, abscissa < 0, "refuted"),
        (FLAT, abscissa < -1, "refuted"),
        (DECOUPLED, abscissa <= -1 / tau, "tested"),
        (DECOUPLED, abscissa < -1 / tau, "refuted"),
        (EXAMPLE, abscissa >= 1 / tau, "tested"),
        (EXAMPLE, abscissa > 1 / tau, "refuted"),
    ],
    ids=str,
)
def test_the_abscissa_of_a_flow_is_exact(verdict, game, then, expected):
    assert verdict(Stability(gda_flow, then, on=[game])) == expected


def test_a_flow_and_a_parameter_of_a_rule_can_be_proved(witness, verdict):
    every = {"on": [DECOUPLED], "timescales": "all"}
    assert verdict(Stability(gda_flow, abscissa < 0, uniformly_in=[eta], **every)) == "proved"
    damped = Method("damped", lambda f, eta, tau, x, y: (x - c * eta * f.x(x, y), y + eta * f.y(x, y)))
    statement = Stability(damped, rho < 1, given=[eta < 1, c <= 2], uniformly_in=[eta, c], **every)
    assert verdict(statement) == "proved"
    assert witness(replace(statement, given=[eta < 1, c < Rational(201, 100)]))


def ridge(f, eta, tau, x, y):
    return x - eta * f.x(x, y), y - f.solve(lambda v: f.yy(x, y, v), f.y(x, y))


@pytest.mark.parametrize(
    ("statement", "cause"),
    [
        (Stability(ridge, rho < 1, on=[FLAT]), "singular"),
        (Stability("gda", rho < sqrt(1 + eta), on=[DECOUPLED], given=[eta < 2]), "rational"),
    ],
)
def test_an_instance_that_cannot_be_handled_is_named(statement, cause):
    checked = examine(statement, Effort())
    assert checked.verdict == "undecided" and cause in checked.reason


@pytest.mark.parametrize(
    ("build", "cause"),
    [
        (lambda: Stability(gda_flow, rho < 1), "abscissa"),
        (lambda: Stability("gda", abscissa < 0), "abscissa"),
        (lambda: Stability("gda", rho < 1, given=[norm_at_most(H, c)], uniformly_in=[c]), "may not mention c"),
        (lambda: Stability("gda", rho < 1, given=[norm_at_most(H, L), eta < 1 / L]), "another name"),
        (lambda: Stability(lambda f, eta, tau, x, y: (rho * x, y), rho < 1), "unknown symbol rho"),
        (lambda: Stability("gda", rho < Dummy("t", positive=True)), "looks like"),
        (lambda: Stability(lambda f, eta, tau, x, y: (x / tau**c, y), rho < 1), "may be a symbol"),
        (
            lambda: Stability(lambda f, eta, tau, x, y: (f.solve(lambda v: tau * f.xx(x, y, v), x), y), rho < 1),
            "on tau",
        ),
    ],
)
def test_a_rule_or_a_class_that_cannot_be_handled_is_named(build, cause):
    with pytest.raises(InputError, match=cause):
        build()


def test_strong_coupling_is_solved_for_within_a_class(witness):
    m = Symbol("m", positive=True)
    strongly = [positive_semidefinite(A - m * I1), negative_semidefinite(B + m * I2), norm_at_most(H, c)]
    assert witness(Stability("gda", rho < 1, given=[*strongly, eta < Rational("2.001") * m / c**2], timescales="all"))


def test_a_refutation_for_large_tau_draws_both_sides():
    statement = Stability("gda", then=rho < 1, on=[Game([[0]], [[0]], [[1]])], given=[Eq(eta, 1)])
    (plot,) = next(layer for layer in check(statement).evidence if layer.witness).plots
    radius, bound = plot.series
    assert radius.y == pytest.approx([(1 + 1 / timescale) ** 0.5 for timescale in radius.x], rel=1e-4)
    assert set(bound.y) == {1}


def test_a_bound_that_is_uniform_on_a_closed_range_is_tested_on_drawn_games(verdict):
    given = [*STRONGLY, eta < 1 / L, 2 * eta > 1 / L]
    assert verdict(Stability("gda", rho < 1, given=given, uniformly_in=[eta])) == "tested"


@pytest.mark.parametrize(
    ("eigenvalue", "given"),
    [
        (lambda eta, tau: eta + 1 / tau, [2 * eta > 1, eta < 1]),
        (lambda eta, tau: eta / tau, [eta > 1]),
        (lambda eta, tau: eta + 1 / tau, [2 * eta > 1, eta <= 1, 1 / (1 - eta) > 0]),
    ],
)
def test_leading_terms_do_not_decide_a_range_that_is_open_or_unbounded(verdict, eigenvalue, given):
    method = Method("edge", lambda f, eta, tau, x, y: (eigenvalue(eta, tau) * x, 0 * y))
    statement = Stability(method, rho < 1, on=[FLAT], given=[*given, c < 1], uniformly_in=[eta])
    assert verdict(statement) == "undecided"


def test_a_power_in_a_hypothesis_takes_short_exponents(verdict):
    b = Symbol("b", positive=True)
    assert verdict(Stability("gda", rho < 1, given=[*STRONGLY, eta < 1 / L, c**b < 2])) == "tested"


IDLE = Method("idle", lambda f, eta, tau, x, y: (x, y))


def test_leading_terms_do_not_decide_a_range_that_an_unbounded_parameter_leaves_open(verdict):
    b = Symbol("b", positive=True)
    build = partial(Stability, IDLE, rho < c * tau, on=[FLAT], uniformly_in=[b, c])
    assert verdict(build(given=[b * c >= 1, c < 1, eta < 1])) == "undecided"
    assert verdict(build(given=[b * c >= 1, c < 1, eta < 1, b < 9])) == "tested"


def test_leading_terms_do_not_decide_across_a_pole():
    a, t = map(to_term, (c, TIMESCALE))
    matrix = Term("list", Term("list", a / 2))

    def decides(radius):
        formula = Term("eigenvalues", matrix, radius, labels=("open disc",))
        return regions.by_leading_terms([a > 0, a < 1], formula, True, t)

    assert decides(1 + (a - 2) ** -2)
    assert not decides(1 + (2 * a - 1) ** -2)


def test_a_power_of_0_is_not_continuous_in_its_exponent(verdict):
    g = Symbol("g", nonnegative=True)
    build = partial(Stability, IDLE, rho > g**c / 2 + Rational(3, 4), on=[FLAT], uniformly_in=[c])
    assert verdict(build(given=[Eq(g, 0), c < 1])) == "undecided"


def test_a_rule_that_ignores_an_entry_is_solved_for_a_counterexample(verdict):
    assert verdict(Stability(IDLE, rho < 1 + (c - 7) ** 2)) == "refuted"


def test_a_uniform_bound_that_fails_at_the_end_of_its_range_is_refuted(witness):
    statement = Stability("gda", rho < 1, given=[eta < Rational(2001, 1000)], uniformly_in=[eta], on=[DECOUPLED])
    assert 2 <= Rational(witness(statement).values["eta"]) < Rational(2001, 1000)


def test_a_parameter_that_moves_is_refused():
    with pytest.raises(InputError, match="Derivative is not supported"):
        Stability("gda", rho < Derivative(eta**2, eta))
