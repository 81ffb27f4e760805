import numpy as np
import pytest
from sympy import Rational, diag, eye

from verify import Game, InputError, analyse_game


def degenerate(seed):
    """Blocks of a 5+6 game in which B, C₂ and S_res each may lack rank."""
    random = np.random.default_rng(seed)

    def low_rank(rows, columns, signs=None):
        left = random.integers(-2, 3, (rows, rank := random.integers(0, min(rows, columns) + 1)))
        right = left * random.choice(signs, rank) if signs else random.integers(-2, 3, (columns, rank))
        return left @ right.T

    return low_rank(5, 5, [1, 1, -1]), low_rank(6, 6, [-1, -1, -1, 1]), low_rank(5, 6)


def test_balls_agree_with_exact_polynomials(monkeypatch):
    exact = [analyse_game(*degenerate(seed), methods=[]).invariants for seed in range(30)]
    assert len({found.classification for found in exact}) > 1 and len({found.shape for found in exact}) > 8
    monkeypatch.setattr("verify.games.second_order.MAX_EXACT", 0)
    monkeypatch.delattr(Game, "polynomials")
    for seed, expected in enumerate(exact):
        found = analyse_game(*degenerate(seed), methods=[]).invariants
        for name in ("shape", "classification", "assumption_3", "assumption_3_prime"):
            assert getattr(found, name) == getattr(expected, name)
        for name in ("sigma", "mu", "nu"):
            values = [list(map(float, getattr(side, name))) for side in (found, expected)]
            assert values[0] == pytest.approx(values[1], rel=1e-8)
        restricted = np.array(found.S_res, float).reshape(found.S_res.shape)
        assert np.linalg.eigvalsh(restricted) == pytest.approx(list(map(float, expected.mu)), abs=1e-9)


@pytest.mark.parametrize("decades", [10, 25, 200])
@pytest.mark.parametrize(
    ("sign", "kind"), [(1, "strict-local-minimax"), (0, "second-order-necessary"), (-1, "strict-non-minimax")]
)
def test_a_tiny_eigenvalue_decides_the_class(decades, sign, kind):
    """S_res = A + I, in a basis that hides its least eigenvalue."""
    mixing = eye(13) + diag(1, *[0] * 12) * eye(13).applyfunc(lambda _: 1)
    restricted = mixing.T * diag(Rational(sign, 10**decades), *range(1, 13)) * mixing
    assert Game(restricted - eye(13), -eye(13), eye(13)).classification == kind


def test_ranks_of_a_large_game_of_floats_are_the_users_decision():
    random = np.random.default_rng(0)
    V, C, W = random.normal(size=(14, 9)), random.normal(size=(14, 14)), random.normal(size=(28, 24))
    H = W * ([1] * 10 + [-1] * 14) @ W.T
    H = (H + H.T) / 2
    for blocks, name, ranks in [
        ((np.eye(14), -V @ V.T, C), "B", (9, 5, 0)),
        ((H[:14, :14], H[14:, 14:], H[:14, 14:]), "S_res", (14, 0, 4)),
    ]:
        with pytest.raises(InputError, match=f"rank of {name} hangs"):
            Game(*blocks)
        game = Game(*blocks, rank_tol=1e-9)
        assert (game.r, game.q, game.inertia("S_res")[1]) == ranks
        assert 0 < game.moved < 1e-12
