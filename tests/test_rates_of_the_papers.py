"""The results about whole runs and solutions fail once a hypothesis that they need is changed."""

from dataclasses import replace

import pytest
from sympy import Eq, exp

from proofs_checks.alt2eg import thm_6_1_example_1_rate
from proofs_checks.hidden_games import eq_2, lemma_9, thm_17
from verify import check
from verify.flows import kappa, lam


def is_not_shown(statement):
    result = check(statement)
    return result.verdict == "undecided" and "not shown" in result.reason


def test_a_late_step_on_example_1_contracts_only_once_it_is_late():
    step = thm_6_1_example_1_rate.step
    assert check(replace(step, given=[step.given[0], *step.given[2:]])).verdict == "refuted"


def test_H_falls_only_by_the_saddle_inequality():
    lemma = lemma_9.lemma.statement
    assert check(lemma).verdict == "proved"
    assert is_not_shown(replace(lemma, given=lemma.given[:-1]))


@pytest.mark.parametrize("left_out", range(5))
def test_equation_2_needs_each_of_its_hypotheses(left_out):
    given = list(eq_2.equation.statement.given)
    del given[left_out]
    assert is_not_shown(replace(eq_2.equation.statement, given=given))


def test_equation_2_has_no_other_sign():
    statement = eq_2.equation.statement
    assert is_not_shown(replace(statement, then=Eq(statement.then.lhs, -statement.then.rhs)))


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
    assert is_not_shown(replace(statement, then=H(T) <= H(0) * exp(-2 * lam * kappa * T)))
