import re
from dataclasses import replace
from functools import partial

import numpy as np
import pytest
from sympy import Abs, Rational, Symbol, exp, log, sqrt, symbols

from verify import check
from verify.effort import Effort
from verify.errors import InputError
from verify.evidence import Verdict
from verify.games import L, S_res, eta, positive_semidefinite
from verify.games.methods import Method
from verify.simulation.runs import Run
from verify.statements.runs import Converges, DoesNotConverge, Escapes, Peaks
from verify.suite.checking import examine

pytestmark = pytest.mark.usefixtures("no_crash")

x, y, z, k = symbols("x y z k", real=True)
# Both coordinates halve at each step.
halving = Run("gda", x**2 / 2 - y**2 / 2, over=(x, y), eta=Rational(1, 2), steps=200)
spiral = Run("gda", x * y, over=(x, y), eta=Rational(1, 4), steps=400)
saddle = replace(halving, f=-(x**2) / 2 - y**2 / 2)
late = Run("alt2-eg", -(x**2) + 2 * x * y, over=(x, y), eta=Rational(3, 20), tau=k ** Rational(1, 4), steps=8000)


@pytest.mark.parametrize(
    "statement",
    [
        Converges(halving),
        Converges(replace(halving, steps=5000)),
        Converges(halving, rate=2**-k),
        Converges(replace(halving, eta=1), rate=2**-k),
        Converges(halving, rate=exp(-2 * sqrt(k))),
        Converges(replace(halving, f=(x - 3) ** 2 / 2 - y**2 / 2, point=(3, 0))),
        DoesNotConverge(spiral),
        DoesNotConverge(replace(saddle, steps=5000)),
        Escapes(saddle),
    ],
)
def test_observed(verdict, statement):
    assert verdict(statement) is Verdict.OBSERVED


@pytest.mark.parametrize(
    "statement",
    [
        Converges(spiral),
        Converges([halving, spiral]),
        Converges(replace(halving, steps=10)),
        Converges(halving, rate=2**-k / k),
        Converges(halving, rate=0),
        Converges(halving, rate=1 / (50 - k)),
        Converges(replace(saddle, start=(0, 1)), given=[positive_semidefinite(S_res)]),
        DoesNotConverge(halving),
        DoesNotConverge(replace(spiral, method="eg", eta=Rational(1, 100))),
        Escapes(halving),
        Escapes(replace(spiral, method="eg")),
    ],
)
def test_floats_neither_pass_nor_refute_what_is_false(verdict, statement):
    assert verdict(statement) is Verdict.UNDECIDED


def test_a_peak_is_measured(verdict):
    # The product of Jacobians I − ηH + η²H², with H written out.
    eta, point, sizes = 0.15, np.ones(2), [2**0.5]
    for s in np.arange(1, 8001) ** (-1 / 8):
        H = np.array([[-2 * s * s, 2 * s * s], [-2 - 4 * eta * s, 4 * eta * s]])
        point = point - eta * H @ point + eta**2 * H @ H @ point
        sizes.append(np.linalg.norm(point))
    decades, step = Rational(round(10 * np.log10(max(sizes) / sizes[0])), 10), int(np.argmax(sizes))
    assert verdict(Peaks(late, decades=decades, near=step)) is Verdict.OBSERVED
    assert verdict(Peaks(late, decades=decades + Rational(1, 5), near=step)) is Verdict.UNDECIDED
    assert verdict(Peaks(late, decades=decades, near=step + step // 10)) is Verdict.UNDECIDED
    assert verdict(Peaks(replace(late, steps=step + 5), decades=decades, near=step)) is Verdict.UNDECIDED


def test_convergence_that_is_only_rounding_is_caught():
    # In floats x + 10²⁰ − 10²⁰ is 0; in truth x stays where it is.
    lossy = Method("lossy", lambda f, eta, tau, x, y: (abs(x) + 10**20 - 10**20, y / 2))
    checked = examine(Converges(replace(halving, method=lossy)), Effort())
    assert checked.verdict is Verdict.UNDECIDED
    assert "mpmath" in checked.reason


def test_the_evidence_plots_each_run_and_repeats():
    statement = Escapes([saddle, replace(saddle, method="eg")])
    checked = examine(statement, Effort(seed=5))
    distances, plane = checked.evidence[0].plots
    assert [series.y[0] for series in distances.series] == [1e-3, 1e-3]
    assert (plane.xlabel, plane.ylabel, len(plane.series)) == ("x", "y", 2)
    assert checked == examine(statement, Effort(seed=5))
    assert checked != examine(statement, Effort(seed=6))


def test_the_point_must_be_stationary():
    checked = examine(DoesNotConverge(replace(spiral, point=(1, 0))), Effort())
    assert checked.verdict is Verdict.UNDECIDED
    assert "not a stationary point" in checked.reason


def test_a_statement_needs_a_run():
    with pytest.raises(InputError, match="takes a Run"):
        Converges([])


def test_a_run_that_reaches_the_resolution_of_floats_converges(verdict):
    third = Rational(1, 3)
    moved = replace(halving, f=halving.f.subs(x, x - third), point=(third, 0), eta=Rational(1, 10), steps=2000)
    assert verdict(Converges(moved)) is Verdict.OBSERVED


def test_the_step_size_is_checked_against_the_lipschitz_constant(verdict):
    assert verdict(Converges(halving, given=[eta < 1 / L])) is Verdict.OBSERVED
    assert verdict(Converges(replace(halving, eta=Rational(3, 4)), given=[eta < 1 / L])) is Verdict.UNDECIDED
    with pytest.raises(InputError, match="eta and L"):
        Converges(halving, given=[x < 1])


w, tenth, tiny = Symbol("w", positive=True), Rational(1, 10), Rational(1, 10**7)
run = partial(Run, over=(x, y), eta=tenth)
slow_start = run("alt2-eg", -(x**2) + 2 * x * y, tau=k ** Rational(1, 4), steps=2000)

FALSE = {
    "a negative rate": Converges(run("gda", x**2 - y**2, steps=200), rate=-exp(-k / 100)),
    "a variable loses its sign": Converges(Run("gda", w * Abs(w) - y**2, over=(w, y), eta=8 * tenth, steps=200)),
    "a step with no value": Converges(run("gda", (x + 1) * log(x + 1) - x - y**2, eta=10, steps=10)),
}


@pytest.mark.parametrize("name", FALSE)
def test_a_misleading_statement_does_not_hold(name):
    assert not check(FALSE[name]).verdict.holds


# Each is false in the limit, and true up to its last step.
TRANSIENT = {
    "a rate that overtakes later": Converges(run("gda", x**2 - y**2, steps=200), rate=exp(-(k**2) / 10**4)),
    "passing a saddle": Converges(run("gda", x**2 / 2 + y**2 / 2000, steps=150, start=(1, tiny**2))),
    "another attractor, from far away": Converges(
        run("gda", x**2 / 2 - 9 * exp(-((x**2 - 4) ** 2)) - y**2 / 2, steps=150, start=(10**9, 1))
    ),
    "a schedule that turns unstable": Converges(run("gda", x**2 + 2 * x * y + y**2 / 2, steps=2000, tau=1 + k / 10**4)),
    "a transient of a schedule": DoesNotConverge(slow_start),
    "no escape for good": Escapes(slow_start),
    "a slow nonlinear decay": DoesNotConverge(run("eg", x * y + tiny * x**4, eta=tenth / 50, tau=4, steps=4000)),
    "a stall beside the point": Converges(replace(halving, f=x**2 / 2, start=(10**7, 1))),
    "summable steps": Converges(run("gda", x**2 / 2 + x * y - y**2 / 2, tau=1 + (k / 1000) ** 2, steps=1000)),
    "a linear rate under a growing timescale": Converges(
        run("gda", x**2 / 2 + x * y - y**2 / 2, tau=1 + sqrt(k) / 100, steps=1000), rate=exp(-k / 10**7)
    ),
}


@pytest.mark.parametrize("name", TRANSIENT)
def test_a_transient_does_not_pass_by_default_and_is_typeset_up_to_its_last_step(name):
    checked = check(TRANSIENT[name])
    assert not checked.verdict.reaches(Verdict.TESTED)
    assert re.search(r"up to step [\d,]+$", checked.statement[0].label)
    assert "last" in checked.statement[-1].label


def test_the_scope_says_how_many_steps_were_made():
    assert Converges(late).typeset()[0].label == "alt2-eg, up to step 8,000"
    assert check(Converges(halving)).reason == "on 1 run of 200 steps"
    assert check(Converges([halving, replace(halving, steps=5000)])).reason == "on 2 runs of 200 to 831 steps"
