from flint import arb, fmpz_mat

from verify.exact.eigenvalues.minors import LowestTerms, Row, hadamard_bounds, low_power_bound, power_windows


def rows_of(terms, n):
    return [Row.of({power: term.tolist()[i] for power, term in terms.items()}) for i in range(n)]


def test_a_perturbation_of_rank_one_leaves_two_powers():
    terms = {0: fmpz_mat([[1, 2, 3], [4, 5, 6], [7, 8, 10]]), 1: fmpz_mat([[1, 1, 1]] * 3)}
    ends = [LowestTerms.of(rows_of(terms, 3), terms, sign) for sign in (1, -1)]
    assert [end.block for end in ends] == [terms[0], terms[1]]
    assert power_windows(ends, [3, 3]) == [range(1), range(2), range(3), range(4)]
    assert power_windows(ends, [3, 1]) == [range(1), range(2), range(2), range(2)]


def test_a_singular_fast_block_raises_the_orders():
    terms = {0: fmpz_mat([[0, 0, 0], [1, 1, 1], [2, 1, 1]]), 2: fmpz_mat([[1, 2, 3], [0, 0, 0], [0, 0, 0]])}
    end = LowestTerms.of(rows_of(terms, 3), terms, 1)
    assert (end.orders, end.block) == ([0, 0, 2], fmpz_mat([[1, 1], [1, 1]]))
    assert end.least_powers(2) == [0, 0, 0, 2]
    assert end.least_powers(1) == [0, 0, 1, 2]


def test_long_higher_terms_count_less_for_low_powers():
    rows = rows_of({0: fmpz_mat([[3]]), 4: fmpz_mat([[2**20]])}, 1)
    heights = hadamard_bounds(rows)
    assert 3 <= low_power_bound(rows, heights, [range(1), range(1)]) < 5
    assert low_power_bound(rows, heights, [range(1), range(5)]) == heights[1] >= arb(2**20)


def test_the_bound_holds_where_the_terms_of_a_row_add_up():
    assert 2 <= hadamard_bounds(rows_of({0: fmpz_mat([[1]]), 1: fmpz_mat([[-1]])}, 1))[1] < 2.1
