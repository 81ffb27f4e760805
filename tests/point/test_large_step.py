"""Games past the exact limits. Most tests lower the limit, so that exact arithmetic can check the answer."""

import pickle

import numpy as np
import pytest
import sympy
from flint import fmpq

from verify import Game, analyse_game, spectral_radius, stable_timescales
from verify.evidence import Math
from verify.exact.numbers.algebraic import Inconclusive
from verify.games.methods import METHODS, Method
from verify.games.timescales import stable_samples
from verify.point.enclosed_roots import Enclosure
from verify.point.large_step import LargeStep
from verify.report.mathml import parse

ETA = fmpq(1, 10)
GAMES = [
    Game([[-2]], [[0]], [[2]]),
    Game([[-1, 1], [1, 3]], [[-2, 1], [1, -2]], [[2, 0], [1, 1]]),
    Game([[30, 1], [1, -1]], [[-1]], [[1], [2]]),
    Game([[-1]], [[-1, 0], [0, -5]], [[3, 1]]),
]


def floats(n, seed=0):
    M, N, C = np.random.default_rng(seed).normal(size=(3, n, n)) / np.sqrt(n)
    B = -np.eye(n) - N @ N.T
    return 30 * np.eye(n) + M + M.T, (B + B.T) / 2, C


@pytest.mark.parametrize("method", METHODS.values(), ids=str)
def test_brackets_and_rates_agree_with_exact_arithmetic(method):
    changes = 0
    for game in GAMES:
        step, exact = LargeStep(game, method, ETA), stable_timescales(game, method, ETA)
        samples = stable_samples(step, 1)
        assert samples.stable == {tau: tau in exact for tau in samples.stable}
        for (low, high, _), end in zip(samples.changes, [end for end in exact.ends if end > 1], strict=True):
            assert end > low and end < high and high / low < fmpq(10001, 10000)
        changes += len(samples.changes)
        assert step.radius(fmpq(7)).contains(spectral_radius(game, method, ETA, 7, digits=30))
    assert changes


def test_a_proposed_change_counts_only_if_it_is_certified(monkeypatch):
    """This game's gda turns stable at τ = 3/2, where the radius is exactly 1."""
    step = LargeStep(Game([[30]], [[-1]], [[0]]), METHODS["gda"], ETA)
    with pytest.raises(Inconclusive):
        step.is_stable(fmpq(3, 2))
    monkeypatch.setattr(
        LargeStep, "cuts", lambda *_, **__: [Enclosure(fmpq(3, 2), fmpq(2)), Enclosure(fmpq(5), fmpq(6))]
    )
    assert stable_samples(step, 1).changes == [(1, 2, True)]


def test_a_large_game_has_brackets_and_no_stable_set():
    point = pickle.loads(pickle.dumps(analyse_game(*floats(20), methods=["eg"])))
    ((low, high, turns_stable),) = point.methods["eg"].samples.changes
    assert (point.classification, point.certified, point.stable_tau) == ("strict-local-minimax", True, {"eg": None})
    A, B, C = floats(20)
    for tau, stable in ((low, False), (high, turns_stable)):
        H = np.block([[A / float(tau), C / float(tau)], [-C.T, -B]]) / 10
        assert (abs(np.linalg.eigvals(np.eye(40) - H + H @ H)).max() < 1) == stable
    document = point.as_json()
    assert document["brackets"] == {"eg": [{"low": str(float(low)), "high": str(float(high)), "turns_stable": True}]}
    assert (document["stable_at"]["eg"]["1"], document["stable_tau"], len(document["mu"])) == (False, {"eg": None}, 20)
    assert "Nothing is claimed for any other τ" in " ".join(repr(point).split())
    assert len(repr(point)) < 1200
    assert parse(Math("", point._repr_latex_().strip("$"))) is not None


def test_the_rate_at_one_timescale_with_a_users_rule():
    def momentum(f, eta, tau, x, y, u, v):
        return x - eta / tau * f.x(x, y) + 0.5 * (x - u), y + eta * f.y(x, y) + 0.5 * (y - v), x, y

    rule, blocks = Method("momentum", momentum, memory=1), ([[45]], [[-1]], [[1]])
    copies = [np.kron(np.eye(13, dtype=int), block) for block in blocks]
    found = analyse_game(*copies, methods=rule, tau=2).methods["momentum"]
    assert abs(found.rate - float(spectral_radius(Game(*blocks), rule, ETA, 2))) <= found.error < 1e-11
    ((low, high, _),) = analyse_game(*copies, methods=rule).methods["momentum"].samples.changes
    assert low < stable_timescales(Game(*blocks), rule, ETA)[0].low.refined(60).low < high


def test_a_rule_that_solves_with_the_hessian():
    def newton(f, eta, tau, x, y):
        return x - eta / tau * f.x(x, y), y - f.solve(lambda v: f.yy(x, y, v), f.y(x, y))

    blocks = [[45]], [[-2]], [[1]]
    copies = [np.kron(np.eye(13, dtype=int), block) for block in blocks]
    ((low, high, _),) = analyse_game(*copies, methods=newton).methods["newton"].samples.changes
    (end,) = stable_timescales(Game(*blocks), newton, ETA).ends
    assert end >= low and end <= high
    with pytest.raises(Inconclusive, match="singular"):
        LargeStep(Game([[1]], [[0]], [[1]]), Method("newton", newton), ETA).radius(fmpq(2))


def test_a_singular_hessian_is_stable_nowhere():
    blocks = [sympy.eye(13)] * 3
    assert [len(found) for found in analyse_game(*blocks).stable_tau.values()] == [0] * 5
    assert not any(stable_timescales(Game([[1]], [[1]], [[1]]), method, ETA) for method in METHODS)


def test_long_entries_give_way_to_brackets():
    point = analyse_game([[30 + sympy.Rational(1, 10**1200)]], [[-1]], [[0]], methods="gda")
    ((low, high, _),) = point.methods["gda"].samples.changes
    assert low <= fmpq(3, 2) < high


def test_a_large_irrational_game_has_brackets_too():
    point = analyse_game(20 * sympy.pi * sympy.eye(13), -sympy.eye(13), sympy.zeros(13), methods="gda")
    ((low, high, turns_stable),) = point.methods["gda"].samples.changes
    assert (point.classification, point.stable_tau, turns_stable) == ("strict-local-minimax", {"gda": None}, True)
    assert 3.14159 < float(low) < np.pi < float(high) < 3.1416
