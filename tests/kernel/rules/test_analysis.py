"""Each rule, on something true and on something false. Side goals go to the scalar prover."""

import pytest
from flint import arb, fmpq

from verify.kernel.balls import Evaluation, Inconclusive
from verify.kernel.checker import apply
from verify.kernel.enclosures import quadrature
from verify.kernel.functions import cases, cos, exp, log, sin
from verify.kernel.goals import Goal, Step
from verify.kernel.refusal import Rejected
from verify.kernel.terms import FALSE, HALF, INFINITY, ONE, PI, ZERO, Term, bind, call, equal, number, variable
from verify.provers.draft import Draft, NoProof
from verify.provers.scalars import quickly

x, s = variable("x"), variable("s")
k, n = variable("k", "integer"), variable("n", "integer")
LINE = INFINITY["-"], INFINITY["+"]


def h(u):
    return Term("unknown", u, labels=("h", "0", ""))


def added(rule, *args, given=()):
    draft = Draft(Goal(given, FALSE), quickly)
    draft.step(rule, *args)
    return draft.goal.given[len(given) :]


def refused(rule, *args, given=()):
    with pytest.raises((NoProof, Rejected)):
        added(rule, *args, given=given)
    return True


def on_intervals(then, pieces=16):
    return apply(Goal((), then), Step("intervals", (x, *(number(fmpq(j, pieces)) for j in range(pieces + 1)))))


def test_balls_leave_only_the_range():
    assert [goal.then.args for goal in on_intervals(sin(x) < 1)] == [(x >= 0, x <= 1)]


@pytest.mark.parametrize(
    "then",
    [
        (33 * x - 16) ** 2 > 0,  # false at one point between two cuts
        cases(equal(33 * x, 16), -ONE, ONE) > 0,
        log(x) < 1,
        sin((x - HALF) ** -1) < 2,
        (x - 2) ** HALF >= -5,
        x < s + 5,
    ],
)
def test_balls_refuse_what_fails_or_has_no_value_somewhere(then):
    with pytest.raises(Rejected):
        on_intervals(then)


@pytest.mark.parametrize("pieces", [1, 7, 64])
@pytest.mark.parametrize(
    ("body", "low", "high", "value"),
    [
        (x**4, 0, 1, arb(1) / 5),
        (exp(x), 1, 0, 1 - arb(1).exp()),
        (cases(3 * x < 1, ONE, ZERO), 0, 1, arb(1) / 3),
        (cases(x >= 0, x, -x), -1, 2, arb(5) / 2),
        (call("floor", x), 0, 3, arb(3)),
        (cos(20 * x), 0, 1, arb(20).sin() / 20),
    ],
)
def test_an_enclosure_holds_the_integral(body, low, high, value, pieces):
    assert quadrature(bind("integral", x, body, number(low), number(high)), pieces).contains(value)


@pytest.mark.parametrize(("body", "high"), [(x**-2, ONE), (s * x, ONE), (exp(-x), INFINITY["+"]), (h(x), ONE)])
def test_an_integral_that_may_not_exist_has_no_enclosure(body, high):
    with pytest.raises(Inconclusive):
        quadrature(integral := bind("integral", x, body, -ONE, high), 9)
    assert refused("enclose integral", integral, number(9))


def test_the_bounds_on_an_integral_are_close():
    _, low, high = added("enclose integral", bind("integral", x, sin(x), ZERO, PI), number(64))
    assert 2 - fmpq(1, 10**4) < low.args[0].value < 2 < high.args[1].value < 2 + fmpq(1, 10**4)


def test_the_way_to_an_end_must_be_smooth_and_lead_there():
    assert (x > 1) in added("mean value to an end", x, x**-1, ONE, LINE[1], ONE)
    assert refused("mean value to an end", x, x**-1, -ONE, LINE[1], ONE)
    assert refused("mean value to an end", x, x**-1, ZERO, LINE[1], ONE)
    assert refused("mean value to an end", x, x, ONE, LINE[0], ONE)
    assert refused("mean value to an end", x, x, ONE, ZERO, ONE)
    assert refused("mean value to an end", x, x, ONE, LINE[1], ONE, given=(x < 0,))


def test_a_subsequence_must_tend_to_infinity_within_the_range():
    assert added("subsequence", bind("dominated", x, ONE, x, labels=("O",)), bind("ultimate", n, PI * n))
    assert refused("subsequence", bind("dominated", x, ONE, x, labels=("O",)), bind("ultimate", n, n**-1))
    assert refused("subsequence", bind("dominated", k, ONE, k, labels=("O",)), bind("ultimate", n, PI * n))


def test_a_change_of_index_moves_the_ends_and_the_terms():
    first, given = bind("sum", k, h(k + 1), ONE, n), (n >= 0,)
    assert added("reindex", first, bind("sum", k, h(k), number(2), n + 1), ONE, ONE, given=given)
    assert refused("reindex", first, bind("sum", k, h(k), ONE, n), ONE, ONE, given=given)
    assert refused("reindex", first, bind("sum", k, h(k), ONE, n), ZERO, ONE, given=given)
    assert refused("reindex", first, bind("product", k, h(k), number(2), n + 1), ONE, ONE, given=given)


def test_a_range_is_cut_only_inside():
    fold = bind("sum", k, h(k), ONE, n)
    assert added("cut range", fold, number(3), given=(n >= 2,))
    assert refused("cut range", fold, number(3), given=(n >= 1,))
    assert refused("cut range", fold, number(3) * HALF, given=(n >= 2,))


def test_a_formula_for_all_derivatives_must_start_right_and_pass_up():
    term, given = bind("derivative", s, s * exp(s), ZERO, n), (n >= 0,)
    assert added("all derivatives", term, k, x, (x + k) * exp(x), *LINE, given=given)
    assert refused("all derivatives", term, k, x, (x + k + 1) * exp(x), *LINE, given=given)
    assert refused("all derivatives", term, k, x, (x + 2 * k) * exp(x), *LINE, given=given)
    assert refused("all derivatives", term, k, x, (x + k) * exp(x), ZERO, ONE, given=given)
    assert refused("all derivatives", term, k, x, (x + k) * exp(x), *LINE)


def test_facts_keep_to_their_domains():
    assert equal(sin(call("asin", HALF)), HALF) in added("inverse angle", call("asin", HALF))
    assert refused("inverse angle", call("asin", x))
    assert refused("inverse angle", sin(x))
    assert (x <= 0) in added("gamma", x)[0].args


def test_the_sine_and_cosine_of_an_arctangent_have_their_values():
    facts = added("inverse angle", call("atan", number(fmpq(-3, 4))))
    sides = [[complex(Evaluation().ball(side)) for side in fact.args] for fact in facts]
    assert sides == [pytest.approx([-0.6, -0.6]), pytest.approx([0.8, 0.8])]
