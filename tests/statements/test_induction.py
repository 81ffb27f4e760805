import pytest
from sympy import Function, Product, Rational, Sum, Symbol, log, sqrt, symbols

from verify import ForAll, InputError, check
from verify.effort import Effort
from verify.statements.forall import Induction
from verify.suite.checking import examine

j, k, n = symbols("j k n", integer=True, positive=True)
x = symbols("x", real=True)
squares = Sum(1 / j**2, (j, 1, n))


def verdict(then, start=1, **more):
    return examine(Induction([k, n], on=n, start=start, then=then, **more), Effort()).verdict


def test_a_sum_is_bounded():
    assert verdict(squares <= 2 - 1 / n) == "proved"


def test_the_start_may_be_another_variable():
    assert verdict(Product(1 - 1 / (j + 1), (j, k, n)) <= k / (n + 2), start=k, given=[n >= k]) == "refuted"
    assert verdict(Product(1 - 1 / (j + 1), (j, k, n)) <= k / (n + 1), start=k, given=[n >= k]) == "proved"


def test_a_stepping_stone_is_proved_before_it_is_used():
    bound = Sum(1 / j, (j, 1, n)) <= 1 + log(n)
    assert verdict(bound, via=[log(n) - log(n - 1) >= 1 / n]) == "proved"
    assert verdict(bound, via=[log(n) - log(n - 1) >= 2 / n]) == "undecided"


def test_a_false_base_case_is_refuted():
    assert verdict(squares <= Rational(19, 10) - 1 / n) == "refuted"


def test_a_false_step_is_refuted():
    assert verdict(Sum(1 / sqrt(j), (j, 1, n)) <= sqrt(n)) == "refuted"


def test_a_bound_that_fails_beyond_the_draws_does_not_hold():
    assert verdict(Sum(1 / j, (j, 1, n)) <= 20) == "undecided"


def test_hypotheses_with_a_gap_break_the_chain():
    # The step is true from 1002 on and the base at 1, but nothing carries the bound across the gap.
    gap = (n <= 1) | (n >= 1001)
    assert verdict(Sum(1 + 1 / j, (j, 1, n)) <= 2 + (n - 1) * Rational(1001, 1000), given=[gap]) == "undecided"


def test_a_start_below_the_range_of_the_variable_leaves_no_gap():
    assert not verdict(Function("f")(n) > 0, start=-3).holds


def test_a_start_above_the_hypotheses_proves_nothing():
    assert verdict(squares <= 2 - 1 / n, start=2) == "undecided"


@pytest.mark.parametrize(("on", "start"), [(x, 1), (j, 1), (n, n), (n, Rational(1, 2))])
def test_bad_input_is_refused(on, start):
    with pytest.raises(InputError):
        Induction([n, x], on=on, start=start, then=n > x)


def test_a_sum_or_product_has_the_sign_of_its_terms_wherever_it_stands():
    f, g, u = Function("f"), Function("g", positive=True), Symbol("u", real=True)
    j, m = symbols("j m", integer=True, positive=True)
    assert check(ForAll([m, u], given=[u >= Sum(f(j) ** 2, (j, 1, m))], then=u >= 0)).verdict == "proved"
    assert check(ForAll([m], then=1 / Product(1 + g(j), (j, 1, m)) <= 1)).verdict == "proved"
