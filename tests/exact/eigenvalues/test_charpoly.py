import random
from collections import defaultdict

import pytest
import sympy
from flint import fmpq, fmpq_mat, fmpq_poly
from sympy.polys.matrices import DomainMatrix

from verify import eps
from verify.exact.eigenvalues.charpoly import charpoly
from verify.exact.eigenvalues.entries import EpsEntries
from verify.exact.eigenvalues.matrix import EpsMatrix
from verify.exact.eigenvalues.modular import _primes, modular_charpoly
from verify.exact.eigenvalues.radicals import RadicalMatrix
from verify.exact.numbers.convert import diagonal, identity, matrix_to_sympy, rational

s = sympy.Symbol("s")


def by_sympy(n, terms):
    M = sum((matrix_to_sympy(term) * s**power for power, term in terms.items()), sympy.zeros(n))
    ring = sympy.QQ[s]
    coefficients = DomainMatrix.from_Matrix(M).convert_to(ring).charpoly()[::-1]
    return [fmpq_poly([rational(c) for c in coefficient.to_dense()[::-1]]) for coefficient in coefficients]


def draw(rng, n, powers):
    """Terms that live in some rows or columns only, so that the bounds on the powers have work to do."""
    height, denominator, density = rng.choice([3, 10**25]), rng.choice([1, 7, 10**6]), rng.choice([0.3, 1])
    terms = {}
    for power in powers:
        rows, columns = ([rng.random() < 0.8 for _ in range(n)] for _ in range(2))
        entries = [
            fmpq(rng.randint(-height, height), rng.randint(1, denominator)) * (i and j and rng.random() < density)
            for i in rows
            for j in columns
        ]
        terms[power] = fmpq_mat(n, n, entries)
    return terms


def lowest_terms(coefficients):
    return [next((fmpq_poly([x]).left_shift(k) for k, x in enumerate(c.coeffs()) if x), c) for c in coefficients]


def assert_modular_agrees(n, terms):
    expected = by_sympy(n, terms)
    assert modular_charpoly(n, terms) == expected
    assert modular_charpoly(n, terms, leading=True) == lowest_terms(expected)


@pytest.mark.parametrize("seed", range(60))
def test_both_routes_agree_with_sympy(seed):
    rng = random.Random(seed)
    n, step = rng.randint(1, 6), rng.choice([1, 1, 3])
    terms = draw(rng, n, [step * k for k in rng.sample(range(6), rng.randint(1, 3))])
    expected = by_sympy(n, terms)
    assert list(charpoly(EpsMatrix(n, 1, terms)).coefficients) == expected
    assert modular_charpoly(n, terms) == expected
    assert modular_charpoly(n, terms, leading=True) == lowest_terms(expected)


@pytest.mark.parametrize("seed", range(30))
def test_terms_of_low_rank_on_several_timescales(seed):
    rng = random.Random(seed)
    n, speed = rng.randint(2, 5), rng.randint(0, 3)
    slow = diagonal([rng.randrange(2) for _ in range(n)])
    terms = defaultdict(lambda: fmpq_mat(n, n))
    for power in range(3):
        rank, height = rng.randint(1, n), rng.choice([2, 10**12])
        U, V = (fmpq_mat(n, rank, [rng.randint(-height, height) for _ in range(n * rank)]) for _ in range(2))
        terms[power] += (identity(n) - slow) * U * V.transpose()
        terms[power + speed] += slow * U * V.transpose()
    assert_modular_agrees(n, terms)


@pytest.mark.parametrize("n", [13, 30])
def test_a_large_matrix_agrees_with_its_value_at_a_point(n):
    terms, at = draw(random.Random(n), n, [0, 1, 3]), fmpq(-7, 3)
    value = sum((term * at**power for power, term in terms.items()), fmpq_mat(n, n))
    assert fmpq_poly([c(at) for c in charpoly(EpsMatrix(n, 1, terms)).coefficients]) == value.charpoly()


@pytest.mark.parametrize("bits", [7, 8, 59, 60, 61])
@pytest.mark.parametrize("sign", [1, -1])
def test_coefficients_that_reach_their_bound(bits, sign):
    for n in (1, 2, 8):
        terms = {0: identity(n) * sign * (2**bits - 1), 1: identity(n) * sign * (2**bits - 1)}
        assert list(charpoly(EpsMatrix(n, 1, terms)).coefficients) == modular_charpoly(n, terms) == by_sympy(n, terms)


def test_a_prime_that_divides_a_denominator_is_passed_over():
    terms = {0: diagonal([fmpq(1, next(_primes(1))), 2])}
    assert modular_charpoly(2, terms) == by_sympy(2, terms)


@pytest.mark.parametrize("length", [1, 2, 3])
def test_a_term_or_a_minor_that_the_first_prime_divides_is_not_lost(length):
    prime = next(_primes(length))
    assert_modular_agrees(1, {0: diagonal([prime]), 1: diagonal([1])})
    assert_modular_agrees(2, {0: diagonal([prime, 1]), 1: identity(2)})


@pytest.mark.parametrize("bits", range(56, 66))
def test_a_lowest_term_that_is_long_and_high_in_its_window(bits):
    assert_modular_agrees(2, {0: diagonal([1, -1]), 3: diagonal([2**bits, 0]), 4: diagonal([1, 1])})


def test_negative_powers_are_cleared():
    polynomial = charpoly(RadicalMatrix.of(EpsEntries.read([[1 / sympy.sqrt(eps), 1], [1, 0]])).packed)
    assert polynomial.ramification == 2
    assert polynomial.coefficients == (fmpq_poly([0, 0, -1]), fmpq_poly([0, -1]), fmpq_poly([0, 0, 1]))


@pytest.mark.parametrize("n", [0, 1, 5])
def test_the_zero_matrix(n):
    assert charpoly(EpsMatrix(n, 1, {})).coefficients == (*[fmpq_poly()] * n, fmpq_poly(1))
