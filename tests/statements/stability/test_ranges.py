from dataclasses import replace

import pytest
from sympy import CRootOf, Gt, Rational, Symbol, pi, sqrt

from verify import Game, InputError, check
from verify.effort import Effort
from verify.games import eta
from verify.games.step_symbols import tau
from verify.statements.stability.ranges import StableExactly
from verify.suite.checking import examine

pytestmark = pytest.mark.usefixtures("no_crash")

EXAMPLE = Game([[-2]], [[0]], [[2]])
DECOUPLED = Game([[1]], [[-1]], [[0]])
TENTH = Rational(1, 10)


THRESHOLD = StableExactly(stable=[("alt2-gda", EXAMPLE, TENTH)], when=tau > 36)


def test_an_exact_threshold(witness):
    assert [item.verdict for item in examine(THRESHOLD, Effort()).evidence] == ["certified", "observed"]
    assert witness(replace(THRESHOLD, when=tau >= 36)).values == {"tau": "36"}
    assert 36 < Rational(witness(replace(THRESHOLD, when=tau > 37)).values["tau"]) <= 37


def test_an_approximate_threshold(verdict):
    assert verdict(replace(THRESHOLD, when=tau > 36 + TENTH / 2, within=TENTH)) == "certified"
    assert verdict(replace(THRESHOLD, when=tau > 36 + TENTH * 2, within=TENTH)) == "refuted"


def test_an_irrational_end_point_is_open_or_closed(witness, verdict):
    t = Symbol("t")
    end = CRootOf(625 * t**3 - 9651 * t**2 - 6141 * t - 961, 0)
    statement = StableExactly(stable=[("eg", DECOUPLED, 1)], not_stable=[("alt1-eg", EXAMPLE, 2)], when=eta < 1)
    assert verdict(statement) == "refuted"
    assert verdict(replace(statement, when=eta <= (sqrt(5) - 1) / 4)) == "certified"
    assert witness(replace(statement, when=eta < (sqrt(5) - 1) / 4)).values == {"eta": str((sqrt(5) - 1) / 4)}
    assert verdict(StableExactly(stable=[("alt2-eg", EXAMPLE, TENTH)], when=tau >= end)) == "refuted"


@pytest.mark.parametrize(
    ("build", "cause"),
    [
        (lambda: StableExactly(when=tau > 1), "at least one"),
        (lambda: StableExactly(stable=[("eg", EXAMPLE, 1)], when=tau > eta), "exactly one"),
        (lambda: StableExactly(stable=[("eg", EXAMPLE, 1)], when=tau**2 > 2), "itself"),
        (lambda: StableExactly(stable=[("eg", 1)], when=tau > 2), "a case is"),
    ],
)
def test_mistakes_are_named(build, cause):
    with pytest.raises(InputError, match=cause):
        build()


def test_an_end_point_that_is_not_real_is_refused():
    complex_root = CRootOf(Symbol("t") ** 3 - 2, 1)
    with pytest.raises(InputError, match="real number"):
        StableExactly(stable=[("gda", Game([[1]], [[-1]], [[0]]), 1)], when=Gt(tau, complex_root, evaluate=False))


def test_a_transcendental_end_point_is_named():
    checked = check(StableExactly(stable=[("gda", DECOUPLED, 1)], when=eta < pi))
    assert (checked.verdict, checked.reason) == ("undecided", "pi is not a real algebraic number")
