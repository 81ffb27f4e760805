import pickle
from itertools import product

import pytest
from sympy import Matrix, Rational, Symbol, sqrt

from verify import Equal, Game, InputError, O
from verify.games import (
    I1,
    I2,
    A,
    B,
    C,
    H,
    S_res,
    bilinear,
    invertible,
    negative_semidefinite,
    norm_at_most,
    positive_semidefinite,
    singular_values_at_least,
)

m = Symbol("m", positive=True)
WIDE = Game([[2]], [[-1, 0], [0, -3]], [[3, 4]])


@pytest.mark.parametrize(
    ("condition", "end", "beyond"),
    [
        (positive_semidefinite(A - m * I1), 2, 1),
        (negative_semidefinite(B + m * I2), 1, 1),
        (norm_at_most(C, m), 5, -1),
        (singular_values_at_least(C, m), 5, 1),
        (singular_values_at_least(C.T, m), 5, 1),
    ],
    ids=str,
)
def test_a_condition_holds_up_to_its_end_and_guides_a_sampler_there(condition, end, beyond):
    (guide,) = condition.guides(WIDE)
    for value, expected in ((Rational(end), True), (end + Rational(beyond, 10**9), False)):
        assert condition.holds(WIDE, {m: value}) == bool(guide.subs(m, value)) == expected
    assert pickle.loads(pickle.dumps(condition)) == condition


def test_the_norm_of_the_saddle_jacobian_on_a_bilinear_game():
    game = Game([[0]], [[0]], [[1]])
    assert bilinear.holds(game) and not bilinear.holds(WIDE)
    assert norm_at_most(H, 1).holds(game) and not norm_at_most(H, Rational(99, 100)).holds(game)
    assert str(norm_at_most(H, m)) == "‖H‖ ≤ m"


def test_the_formula_agrees_with_the_exact_test():
    conditions = [positive_semidefinite(A - C * C.T), invertible(B * B - I2), norm_at_most(H, 2), bilinear]
    for condition, (a, b, c) in product(conditions, product((-1, 0, 2), repeat=3)):
        matrices = {A: Matrix([a]), B: Matrix([b]), C: Matrix([c]), H: Matrix([[a, c], [-c, -b]])}
        assert bool(condition.formula(matrices)) == condition.holds(Game([[a]], [[b]], [[c]]))


@pytest.mark.parametrize(
    ("build", "cause"),
    [
        (lambda: positive_semidefinite(H), "symmetric"),
        (lambda: invertible(C), "square"),
        (lambda: positive_semidefinite(A - m * I2), "rows"),
        (lambda: positive_semidefinite(2 * S_res), "sums of products"),
        (lambda: positive_semidefinite(m), "sums of products"),
        (lambda: positive_semidefinite(A - 0.5 * I1), "exact"),
        (lambda: positive_semidefinite(A - sqrt(m) * I1), "rational"),
        (lambda: norm_at_most(C, Symbol("b", real=True)), "not negative"),
        (lambda: Equal(A, 2 * A, given=[positive_semidefinite(A - I1)]), "statement about matrices"),
        (lambda: positive_semidefinite(A - O(m) * I1), "rational"),
        (lambda: norm_at_most(m, m), "no matrix"),
    ],
)
def test_mistakes_are_named(build, cause):
    with pytest.raises(InputError, match=cause):
        build()
