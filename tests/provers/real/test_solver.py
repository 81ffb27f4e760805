import pytest
from sympy import Eq, Ge, Le, Ne, Rational, Symbol, sqrt, symbols

from verify.kernel import oracle
from verify.kernel.goals import Goal
from verify.kernel.meaning import meaning
from verify.kernel.terms import variable
from verify.language.from_sympy import to_term
from verify.provers.real import search
from verify.provers.real.solver import entails, satisfy

x, y = symbols("x y", real=True)
n = Symbol("n", integer=True)


@pytest.mark.parametrize("then", [Eq(1 / x, 1 / x, evaluate=False), Ge(sqrt(x), 0, evaluate=False)])
def test_a_quotient_or_root_must_have_a_value(then):
    assert not entails([], then)
    assert entails([x > 0], then)


def test_contradictory_hypotheses_prove_nothing():
    assert satisfy([x > 1, x < 0]).status == "vacuous"


def test_a_real_model_does_not_show_that_an_integer_exists():
    assert satisfy([n**2 > 5, n**2 < 8]).status == "unknown"


def test_fractions_stay_exact():
    assert satisfy([x <= Rational(1, 3), 3 * x >= 1]).point == {x: Rational(1, 3)}


def test_assumptions_reach_the_solver():
    assert entails([], Ge(Symbol("p", positive=True), 0, evaluate=False))
    assert not entails([], Ge(Symbol("p", nonzero=True), 0, evaluate=False))


def test_an_algebraic_model_is_the_right_root():
    assert satisfy([Eq(x**2, 2), x <= 0]).point == {x: -sqrt(2)}


def test_an_exhausted_budget_is_no_proof():
    true = x**4 * y**2 + x**2 * y**4 + 1 >= 3 * x**2 * y**2
    assert not oracle.ask(meaning(Goal((), to_term(true))), "decomposition", budget=8).unsatisfiable
    assert entails([], true)


@pytest.mark.parametrize(("degree", "is_proved"), [(16, True), (17, False)])
def test_a_high_degree_is_kept_from_the_linearisation_which_cannot_be_interrupted(degree, is_proved):
    u = variable("u")
    goal = Goal((u**degree > 1,), u**degree > 0)
    assert (search._linearised(goal, search.BUDGETS[0]).proof is not None) == is_proved


def test_earlier_queries_do_not_change_a_model():
    first = satisfy([x**2 + y**2 < 7, x * y > 2, x >= y]).point
    assert entails([y > 3 * x, x * y**2 > 1], y > 0)
    assert satisfy([x**2 + y**2 < 7, x * y > 2, y <= x]).point == first != {}


def test_roots_are_compared_without_losing_signs():
    assert not entails([x >= 0, y**2 >= x], sqrt(x) <= y)
    assert entails([x >= 0, y < 0], sqrt(x) > y)


def test_a_complex_root_in_an_equation_is_not_assumed_real():
    assert not entails([Ne(sqrt(x), 1)], x >= 0)


def test_a_huge_exponent_is_not_multiplied_out():
    assert not entails([], Le(1, x ** (10**9), evaluate=False))
