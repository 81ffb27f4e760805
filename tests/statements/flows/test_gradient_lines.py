from functools import partial

import pytest
from sympy import (
    Rational,
    atan,
    exp,
    log,
    oo,
    pi,
    sin,
    symbols,
)

from verify import InputError
from verify.effort import Effort
from verify.flows import (
    Diverges,
    Safety,
    p,
    sigmoid,
    w,
    z,
)
from verify.suite.checking import examine

pytestmark = pytest.mark.usefixtures("no_crash")

x, a = symbols("x a", real=True)


def test_safety(witness, verdict):
    build = partial(Safety, x**3 - 3 * x, value=5, safe=[2], unsafe=[-2, 0, 1], images={0: (-2, 2)})
    assert verdict(build()) == "certified"
    assert witness(build(safe=[0])).values == {"x": "0"}
    assert witness(build(safe=[1])).actual == "a stationary point"
    assert witness(build(unsafe=[3])).values == {"x": "3"}
    assert witness(build(images={0: (-2, 3)})).actual.text == "(-2, 2)"
    assert witness(Safety(sigmoid(x), value=1, safe=[0])).actual.text == "(0, 1)"
    assert verdict(Safety(sin(x), value=0, safe=[1])) == "undecided"


def test_the_lyapunov_function_is_bounded_only_without_complete_gradient_flows(witness, verdict):
    build = partial(Diverges, (z - p) / w, to=(oo, oo))
    assert witness(build()).actual == "a finite limit"
    assert verdict(build(complete=True)) == "tested"
    assert witness(build(to=(-oo, oo))).actual.text == "oo"
    assert verdict(build(activations=[x, x + exp(x)])) == "tested"
    assert verdict(build(activations=[x + exp(x**3)])) == "refuted"


def test_divergence_is_tried_at_several_values_of_p(verdict):
    assert verdict(Diverges((p + 5) / w, to=(-oo, oo), activations=[x])) == "refuted"


def test_divergence_is_tried_on_a_gradient_line_far_from_the_origin():
    checked = examine(Diverges(1 / w, to=(-oo, oo), activations=[(x - 20) ** 2]), Effort())
    assert (checked.verdict, len(checked.evidence[0].tables[0].rows)) == ("tested", 4)


def test_an_integrand_that_changes_sign_at_an_end_is_refuted(verdict):
    assert verdict(Diverges((z - p + 1) / w, to=(oo, oo))) == "refuted"
    assert not verdict(Diverges((2 * z - p) / w, to=(oo, oo), complete=True)).holds


def test_another_spelling_of_an_image_is_not_refuted(verdict):
    machin = 2 * atan(Rational(1, 2)) + 2 * atan(Rational(1, 3))
    assert verdict(Safety(atan(x), value=0, images={0: (-pi / 2, pi / 2)})) == "certified"
    assert verdict(Safety(atan(x), value=0, images={0: (-pi / 2, machin)})) == "undecided"


def test_the_limit_of_an_indeterminate_form_is_exact(verdict):
    build = partial(Safety, x * exp(-x), value=Rational(1, 10), safe=[2])
    assert verdict(build()) == "certified"
    assert verdict(build(value=-1)) == "refuted"
    assert verdict(build(safe=[0])) == "certified"


def test_a_power_of_a_constant_falls_to_0(verdict):
    assert verdict(Safety(2**x, value=1, safe=[0], images={0: (0, oo)})) == "certified"
    assert not verdict(Safety(2**x, value=1, unsafe=[0])).holds  # SymPy takes the limit at −∞ for ∞


def test_values_are_compared_exactly_where_evalf_gives_0(verdict):
    barely = log(1 + exp(-100))
    assert verdict(Safety(sigmoid(x), value=barely, safe=[0])) == "certified"


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: Safety(a * x, value=0, safe=[1]), "one variable"),
        (lambda: Safety(x, value=0), "needs starts"),
        (lambda: Safety(x, value=0, images={0: (a, 1)}), "must be numbers"),
        (lambda: Diverges(1 / (z - p), to=(oo, oo)), "no pole"),
        (lambda: Diverges(1 / w, to=(0, oo)), "infinite limits"),
    ],
)
def test_bad_input(build, message):
    with pytest.raises(InputError, match=message):
        build()
