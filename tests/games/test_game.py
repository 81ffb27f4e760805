import pickle
from decimal import Decimal

import numpy as np
import pytest
from sympy import Matrix, Rational, diag, sqrt, zeros

from verify import Game, InputError
from verify.games import S_res, assumption_3, assumption_3_prime, invertible, positive_semidefinite

V = np.array([0.1, 0.3, 0.7])
RANK_ONE = [[1]], -np.outer(V, V), [[1, 0, 2]]


@pytest.mark.parametrize(
    ("blocks", "shape", "sigma", "mu", "nu", "kind"),
    [
        (([[-2]], [[0]], [[2]]), (1, 1, 0, 1), [2], [], [], "second-order-necessary"),
        (([[-1]], [[-2]], [[2]]), (1, 1, 1, 0), [], [1], [2], "strict-local-minimax"),
        (([[3]], [[0]], [[0]]), (1, 1, 0, 0), [], [3], [], "second-order-necessary"),
        ((diag(1, -3), diag(0, -1), [[1, 0], [1, 0]]), (2, 2, 1, 1), [sqrt(2)], [-1], [1], "strict-non-minimax"),
        (
            ([[1, 1], [1, 0]], [], []),
            (2, 0, 0, 0),
            [],
            [(1 + k * sqrt(5)) / 2 for k in (-1, 1)],
            [],
            "strict-non-minimax",
        ),
        ((zeros(0, 0), [[-0.5]], zeros(0, 1)), (0, 1, 1, 0), [], [], [Rational(1, 2)], "strict-local-minimax"),
    ],
)
def test_invariants_with_empty_blocks(blocks, shape, sigma, mu, nu, kind):
    game = pickle.loads(pickle.dumps(Game(*blocks)))
    assert (game.shape, game.sigma, game.mu, game.nu, game.classification) == (shape, sigma, mu, nu, kind)
    assert game.S_res.shape == (len(mu), len(mu))
    assert game.S_res.trace() == sum(mu)
    assert kind in game._repr_latex_()


def test_assumptions_agree_with_their_definitions():
    random, seen = np.random.default_rng(0), set()
    for _ in range(150):
        a, b, c = (random.integers(-1, 2, (2, 2)) * random.integers(0, 2, (2, 2)) for _ in range(3))
        game = Game(a + a.T, b + b.T, c)
        assert game.assumption_3 == assumption_3.holds(game)
        assert game.assumption_3_prime == assumption_3_prime.holds(game)
        assert invertible(S_res).holds(game) == (game.S_res.det() != 0)
        assert positive_semidefinite(S_res).holds(game) == all(mu >= 0 for mu in game.mu)
        seen.add((game.assumption_3, game.assumption_3_prime))
    assert len(seen) == 3


@pytest.mark.parametrize(
    ("blocks", "cause"),
    [
        (([[1, 2]], [[1]], [[1]]), "not square"),
        (([[1, 2], [3, 4]], [[1]], [[1], [1]]), "not symmetric: row 1, column 2"),
        (([[1]], [[1]], [[1, 2]]), "make it 1×1"),
        (([[1, 2], [2]], [[1]], [[1]]), "differ in length"),
        (([[np.nan]], [[1]], [[1]]), "finite"),
        ((np.ones(2), [[1]], [[1]]), "must be a matrix"),
        (RANK_ONE, "rank of B .* 9.40e-18, 3.57e-18"),
        ((np.eye(2), np.zeros((2, 2)), np.outer([0.1, 0.7], [0.3, 0.9])), "rank of C₂"),
        (([[-1 / 3]], [[-3]], [[1]]), "rank of S_res"),
        (([[Decimal("-0.333333")]], [[-3]], [[1]]), "rank of S_res"),
        (([[1, 0.1 + 0.2], [0.3, 1]], [[1]], [[1], [1]]), "symmetric, perhaps through rounding"),
        (([[1]], -np.outer(V / 3, V / 3).astype(np.float32), [[1, 0, 2]]), "rank of B"),
        (([[1]], [[-1, -3], [-3, -9]], [[0.1, 0.1 * 3]]), "rank of C₂"),
    ],
)
def test_refusals(blocks, cause):
    with pytest.raises(InputError, match=cause):
        Game(*blocks)


@pytest.mark.parametrize("small", [Rational(1, 10**30), Decimal("1e-30"), 1e-9])
def test_small_is_not_in_doubt(small):
    assert Game([[1]], [[1, 0], [0, small]], [[1, 1]]).r == 2


def test_a_tolerance_gives_the_game_that_was_meant():
    game = Game(*RANK_ONE, rank_tol=1e-12)
    v = Matrix([1, 3, 7]) / 10
    assert (game.B, game.shape) == (-v * v.T, (1, 3, 1, 1))
    assert 0 < pickle.loads(pickle.dumps(game)).moved < 1e-15
    assert Game(*RANK_ONE, rank_tol=0).r == 3
    with pytest.raises(InputError, match="negative"):
        Game(*RANK_ONE, rank_tol=-1)


@pytest.mark.parametrize("seed", range(12))
def test_planted_ranks_are_doubted_and_recovered_and_generic_floats_are_not(seed):
    random = np.random.default_rng(seed)
    r, q = seed % 3 + 1, seed % 2
    P, Q = (np.linalg.qr(random.normal(size=(4, 4)))[0] for _ in range(2))
    B = Q @ np.diag([-1.0 - k if k < r else 0 for k in range(4)]) @ Q.T
    C = (random.normal(size=(4, r)) @ Q[:, :r].T) + q * np.outer(P[:, 0], Q[:, 3])
    A = C @ np.linalg.pinv(B, 1e-9) @ C.T + P @ np.diag([5, 1, 2, 0]) @ P.T
    with pytest.raises(InputError, match="rounding"):
        Game((A + A.T) / 2, (B + B.T) / 2, C)
    game = Game(A, B, C, rank_tol=1e-9)
    assert (game.r, game.q, game.inertia("S_res")) == (r, q, (0, 1, 3 - q))
    assert game.moved < 1e-12
    assert Game(P + P.T + np.eye(4) * 3, Q + Q.T - np.eye(4) * 3, random.normal(size=(4, 4))).shape == (4, 4, 4, 0)
