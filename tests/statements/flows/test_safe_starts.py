from dataclasses import replace
from functools import partial

import pytest
from sympy import (
    Rational,
    exp,
    sin,
    symbols,
)

from verify import InputError, check
from verify.effort import Effort
from verify.flows import (
    H0,
    ForSafeStarts,
    H,
    HiddenGame,
    K,
    Trap,
    kappa,
    lam,
    r,
    residual,
    t,
    w,
)
from verify.suite.checking import examine
from verify.witnesses import snippet

pytestmark = pytest.mark.usefixtures("no_crash")

x, y, theta, phi = symbols("x y theta phi", real=True)
strict = partial(ForSafeStarts, payoffs="strictly convex-concave")
steep = HiddenGame(x * y - y**2 / 2, minimiser={x: theta * exp(theta**4)}, maximiser={y: phi})
TRAP = Trap(
    steep,
    at={theta: 0, phi: 0},
    start={theta: 0, phi: -3},
    region=[theta >= 0, 2 * (1 + theta) * phi + theta + 6 <= 0],
    gap=Rational(1, 4),
)
trapped = partial(strict, converges={residual: 0}, witness=TRAP)


@pytest.mark.parametrize(
    ("statement", "verdict"),
    [
        (ForSafeStarts(falls=[H]), "observed"),
        (ForSafeStarts(falls=[r]), "undecided"),
        (ForSafeStarts(conserved=[H]), "undecided"),
        (ForSafeStarts(payoffs="regularised", always=[r <= 2 * K * H0 * exp(-20 * lam * kappa * t)]), "undecided"),
        (ForSafeStarts(payoffs="strictly convex-concave", complete=True, converges={residual: 0}), "observed"),
        (ForSafeStarts(activations=[sin(x)], falls=[H]), "undecided"),
        (ForSafeStarts(activations=[x + x**3], complete=True, falls=[H]), "undecided"),
    ],
)
def test_theorems_on_drawn_games(statement, verdict):
    assert examine(statement, Effort()).verdict == verdict


@pytest.mark.parametrize(
    ("statement", "extent"),
    [
        (strict(converges={residual: 0}), "up to t = 300, or up to 30,000 if need be; rho = 0; Abs(rho) <= 1/1000000"),
        (ForSafeStarts(always=[r <= 100]), "up to t = 30; r <= 100"),
    ],
)
def test_a_false_theorem_that_the_drawn_games_miss_is_only_observed(statement, extent):
    checked = check(statement)
    assert checked.verdict == "observed"
    assert checked.reason.startswith("on 4 drawn games" if statement.always else "on 3 drawn games")
    assert "; ".join(str(line.body) for line in checked.statement).endswith(extent)


@pytest.mark.parametrize("change", [{}, {"all_safe": True}, {"converges": {2 * residual: 0}}, {"converges": {r: 0}}])
def test_a_trap_refutes_a_limit(change):
    (evidence,) = check(trapped(**change)).evidence
    assert (evidence.verdict, evidence.witness.values["phi"]) == ("refuted", "-3")
    assert snippet.confirms(evidence.witness.snippet)


def test_a_trap_is_typeset_and_drawn():
    (evidence,) = check(trapped()).evidence
    assert r"x = \theta e^{\theta^{4}}" in [getattr(line.body, "latex", "") for line in evidence.witness.story]
    (plot,) = evidence.plots
    drawn = [
        point for s in plot.series if s.label in ("the region", "trajectory") for point in zip(s.x, s.y, strict=True)
    ]
    assert len(drawn) > 100
    assert all(a >= 0 and 2 * (1 + a) * b + a + 6 <= 1e-4 for a, b in drawn)


@pytest.mark.parametrize(
    ("change", "flaw"),
    [
        ({"region": [theta >= 0, (1 + theta) * phi + theta + 3 <= 0]}, "not proved"),
        ({"region": [theta >= 0, phi <= -Rational(1, 2) - 5 / (2 + 2 * theta)]}, "smooth"),
        ({"region": []}, "not proved"),
        ({"gap": 5}, "not proved"),
        ({"start": {theta: 0, phi: 0}}, "outside its region"),
        ({"at": {theta: 0, phi: 1}}, "no solution"),
        ({"game": replace(steep, payoff=x * y + y**2 / 2)}, "no strictly convex-concave"),
        ({"game": replace(steep, payoff=x * y)}, "no strictly convex-concave"),
        ({"game": replace(steep, minimiser={x: theta**3})}, "safe"),
    ],
)
def test_a_flawed_trap_refutes_nothing(change, flaw):
    checked = check(trapped(witness=replace(TRAP, **change)))
    assert checked.verdict == "undecided"
    assert flaw in checked.reason


@pytest.mark.parametrize("change", [{"complete": True}, {"local": True}, {"activations": [x]}, {"payoffs": "bilinear"}])
def test_a_trap_must_meet_the_hypotheses(change):
    checked = check(trapped(**change))
    assert checked.verdict == "undecided"
    assert "not accepted" in checked.reason


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: ForSafeStarts(falls=[x]), "unknown symbol x"),
        (lambda: ForSafeStarts(payoffs="convex", falls=[H]), "one of"),
        (lambda: strict(always=[H0 * exp(-lam * t) >= H]), "regularised"),
        (lambda: strict(falls=[H], witness=TRAP), "refutes a limit"),
        (lambda: replace(TRAP, start={theta: 0}), "each parameter"),
        (lambda: replace(TRAP, region=[theta > 0]), "<= or >="),
        (lambda: replace(TRAP, gap=0), "positive"),
        (lambda: replace(TRAP, game=replace(steep, maximiser={y: w})), "real, and nothing more"),
    ],
)
def test_bad_input(build, message):
    with pytest.raises(InputError, match=message):
        build()
