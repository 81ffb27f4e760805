import numpy as np
import pytest
from flint import arb, arb_mat, ctx, fmpq, fmpq_mat, fmpz_mat

from verify.exact.eigenvalues import discs
from verify.exact.numbers.algebraic import Inconclusive


def integers(seed, n=9):
    return np.random.default_rng(seed).integers(-4, 5, (n, n))


def exact_roots(rows):
    with ctx.workprec(400):
        return [root for root, count in fmpz_mat(rows).charpoly().complex_roots() for _ in range(count)]


def exact_radius(rows):
    with ctx.workprec(400):
        return max(map(abs, exact_roots(rows)), key=arb.mid)


@pytest.mark.parametrize("seed", range(8))
def test_the_spectral_radius_is_enclosed_tightly(seed):
    rows = integers(seed).tolist()
    ball = discs.largest_modulus(arb_mat(rows))
    assert ball.contains(exact_radius(rows))
    assert ball.rad() < 1e-11


@pytest.mark.parametrize("size", [2, 3])
def test_jordan_blocks_widen_the_ball(size):
    rows = np.kron(np.eye(5, dtype=int), 2 * np.eye(size, dtype=int) + np.eye(size, k=1, dtype=int)).tolist()
    ball = discs.largest_modulus(arb_mat(rows))
    assert ball.contains(2)
    assert ball.rad() < 0.01


@pytest.mark.parametrize("seed", range(8))
def test_a_wrong_proposal_never_gives_a_wrong_ball(seed):
    rows = integers(seed)
    for error in (1e-6, 1e-2, 1):
        assert discs._largest_modulus(arb_mat(rows.tolist()), rows + error * integers(seed + 99)).contains(
            exact_radius(rows.tolist())
        )


def test_what_floats_cannot_propose_is_inconclusive():
    with pytest.raises(Inconclusive):
        discs.distance(arb_mat([[1, 0], [0, 2]]), np.ones((2, 2)), np.eye(2))
    with pytest.raises(Inconclusive):
        discs.largest_modulus(arb_mat(fmpq_mat([[fmpq(10) ** 400, 1], [1, 1]])))


@pytest.mark.parametrize(
    ("enclose", "width"), [(discs.symmetric_eigenvalues, 1e-11), (discs.precise_eigenvalues, 1e-34)]
)
@pytest.mark.parametrize("seed", range(3))
def test_each_symmetric_eigenvalue_is_in_its_ball(enclose, width, seed):
    half = integers(seed)[:, :5]
    rows = (half * [1, -1, 1, -1, 1] @ half.T).tolist()
    exact = sorted((root.real for root in exact_roots(rows)), key=arb.mid)
    with ctx.workprec(256):
        balls = enclose(arb_mat(rows))
    assert all(ball.contains(value) and ball.rad() < width for ball, value in zip(balls, exact, strict=True))
