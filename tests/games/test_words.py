import pickle

import pytest
from flint import fmpq_mat
from sympy import Inverse, MatrixSymbol, Transpose, sqrt

from verify import Game, InputError, eps
from verify.exact.numbers.convert import rational
from verify.games import I1, I2, A, B, C, d1, eta
from verify.games.words import expand, on_game, strangers
from verify.language.fit import Misfit

X = MatrixSymbol("X", d1, d1)


def test_a_block_is_a_sum_of_words():
    assert expand(-C.T + eta * sqrt(eps) * C.T * A + 2 * C.T) == {("Ct",): 1, ("Ct", "A"): eta * sqrt(eps)}
    assert expand(eps * I1) == {(): eps}


def test_a_transpose_reverses_the_word_and_spares_a_symmetric_letter():
    assert expand(Transpose(A * C)) == {("Ct", "A"): 1}


def test_letters_keep_their_order_where_simplify_would_merge_them():
    assert expand(X * Transpose(X**2) * X) == {("X", "Xt", "Xt", "X"): 1}


def test_terms_that_cancel_are_gone():
    assert expand(X * (X + A) - X**2 - X * A) == {}


def test_an_inverse_and_a_namesake_are_strangers():
    assert strangers((I1 - A).I * C, [A, C]) == [Inverse(I1 - A)]
    assert strangers(A + MatrixSymbol("A", d1, d1), [A]) == [MatrixSymbol("A", d1, d1)]


@pytest.mark.parametrize("expression", [A + C, C * A, I1 + I2, C * C, A + C * (B + A) * C.T, eps * I2 - C])
def test_what_sympy_accepts_at_symbolic_sizes_is_a_misfit(expression):
    with pytest.raises(Misfit) as caught:
        expand(expression)
    first, second = (matrix.shape[axis] for matrix, axis in pickle.loads(pickle.dumps(caught.value)).edges)
    assert first != second


@pytest.mark.parametrize("expression", [X.I, X**eta])
def test_only_polynomials_in_matrices_expand(expression):
    with pytest.raises(InputError):
        expand(expression)


def test_a_word_is_evaluated_in_order():
    game = Game([[1, 2], [2, 0]], [[0]], [[1], [3]])
    assert on_game(expand(C.T * A), game, 1, 2, rational) == fmpq_mat([[7, 2]])
    assert on_game(expand(3 * I2), game, 1, 1, rational) == fmpq_mat([[3]])
