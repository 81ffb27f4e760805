import json
import random
from fractions import Fraction
from pathlib import Path

import mpmath
import numpy as np
import pytest
import sympy
from sympy import I, Matrix, Rational, oo, sqrt

from verify import InputError, asymptotics, eigenvalues, eps
from verify.language.matrices import read_matrix

KNOWN = json.loads(Path(__file__).with_name("known-spectra.json").read_text())


def numerically(expression, at):
    return sympy.S(expression).xreplace({eps: at}).evalf(mpmath.mp.dps)._to_mpmath(mpmath.mp.prec)


def by_mpmath(M, at):
    return mpmath.eig(mpmath.matrix([[numerically(entry, at) for entry in row] for row in M.tolist()]))[0]


def assert_matched(predictions, values):
    """Each (centre, radius) takes a value of its own, the tightest first."""
    values = list(values)
    assert len(values) == len(predictions)
    for centre, radius in sorted(predictions, key=lambda prediction: prediction[1]):
        nearest = min(values, key=lambda value: abs(value - centre))
        assert abs(nearest - centre) <= radius
        values.remove(nearest)


def draw(seed, constants=(1,)):
    """A small matrix whose eigenvalues often coincide at ε = 0, in a basis that hides it."""
    rng = random.Random(seed)
    n = rng.randint(2, 4)
    powers = rng.sample([Rational(1, 2), Rational(1, 3), 1, 2], 2)
    rotation = Matrix([[0, rng.choice([-1, 2])], [1, 0]])
    M = rng.choice([sympy.diag(rotation, rotation), sympy.diag(0, 0, 1, 1), Matrix.jordan_block(4, 1)])[:n, :n]
    for power in powers:
        M += eps**power * Matrix(n, n, lambda i, j: rng.choice([0, 0, 0, 1, -2]) * rng.choice(constants))
    basis = Matrix(n, n, lambda i, j: rng.randint(-1, 1) if i > j else int(i == j))
    return (basis * M * basis.inv() * eps ** rng.choice([0, 0, -1])).expand()


@pytest.mark.parametrize("case", KNOWN, ids=[case["name"] for case in KNOWN])
def test_known_answers(case):
    text = "[" + ", ".join("[" + ", ".join(row) + "]" for row in case["matrix"]) + "]"
    branches = asymptotics(read_matrix(text, symbols={"eps": eps}))
    assert sorted(str(b.order).replace("oo", "inf") for b in branches) == sorted(b["order"] for b in case["branches"])
    for order in {branch["order"] for branch in case["branches"]}:
        assert_matched(
            [(complex(*branch["coefficient"]), 1e-14) for branch in case["branches"] if branch["order"] == order],
            [complex(b.coefficient) for b in branches if str(b.order).replace("oo", "inf") == order],
        )


@pytest.mark.parametrize(
    ("seed", "constants"), [*((seed, (1,)) for seed in range(30)), *((seed, (1, I, sqrt(2))) for seed in range(31, 36))]
)
def test_series_agree_with_mpmath(seed, constants):
    M, at = draw(seed, constants), Rational(1, 10**120)
    with mpmath.workdps(2500):
        values = by_mpmath(M, at)
        for terms in (1, 3):
            predictions = []
            for branch in asymptotics(M, terms):
                radius = mpmath.mpf(10) ** -450 if branch.ends else None
                radius = (
                    radius or abs(numerically(branch.terms[-1].coefficient * eps ** branch.terms[-1].order, at)) / 10
                )
                predictions.append((numerically(branch.as_expr(), at), radius))
            assert_matched(predictions, values)


@pytest.mark.parametrize(
    ("seed", "constants"), [*((seed, (1,)) for seed in range(15)), *((seed, (1, I, sqrt(2))) for seed in range(31, 36))]
)
def test_eigenvalues_agree_with_mpmath(seed, constants):
    M, at = draw(seed, constants), Rational(3, 10**12)
    found = eigenvalues(M, at, digits=60)
    with mpmath.workdps(600):
        assert_matched([(z, abs(z) * mpmath.mpf(10) ** -60 or 1e-120) for z in found], by_mpmath(M, at))


@pytest.mark.parametrize("M", [[[0, 2, 0], [0, eps, 1], [3 * eps, 0, 0]], [[0, 0], [1, eps]], "companion"])
def test_numeric_terms_are_the_exact_ones(M):
    x = sympy.Symbol("x")
    M = Matrix.companion(sympy.Poly(x**9 - x - 1 - eps, x)) if M == "companion" else M
    for branch in asymptotics(M, terms=3):
        assert [order for order, _ in branch.numeric_terms] == [term.order for term in branch.terms]
        exact = [complex(term.coefficient) for term in branch.terms]
        assert [value for _, value in branch.numeric_terms] == pytest.approx(exact, rel=1e-14, abs=0)


def test_later_terms_in_a_large_field():
    rng = random.Random(0)
    A, B = (Matrix(14, 14, lambda i, j: rng.randint(-3, 3)) for _ in range(2))
    branches, at = asymptotics(A + eps * B, terms=3), Rational(1, 10**20)
    with mpmath.workdps(90):
        assert_matched([(numerically(b.as_expr(), at), 1e-52) for b in branches], by_mpmath(A + eps * B, at))
    second = [branch.terms[1].coefficient for branch in branches]
    assert sum(map(complex, second)) == pytest.approx(int(B.trace()))
    canonical = second[0].value
    assert complex(canonical) == pytest.approx(complex(second[0]), rel=1e-15)
    assert Rational(-canonical.minimal[-2], canonical.minimal[-1]) == B.trace()


def test_the_second_term_decides_stability():
    sigma, eta, g = 3, Rational(1, 10), eps ** Rational(2, 3)
    upper, lower = asymptotics([[0, eps * sigma], [-sigma, eta * g * sigma**2]], terms=2)
    assert upper.terms == ((Rational(1, 2), 3 * I), (Rational(2, 3), Rational(9, 20)))
    assert lower.as_expr() == -3 * I * sqrt(eps) + Rational(9, 20) * g
    assert not upper.ends


def test_empty_single_zero_and_repeated():
    assert asymptotics(Matrix()) == eigenvalues(Matrix(), 1) == []
    (single,) = asymptotics([[(2 + eps) ** 2 / eps]], terms=5)
    assert (single.terms, single.ends) == (((-1, 4), (0, 4), (1, 1)), True)
    nilpotent = Matrix([[eps, -1], [eps**2, -eps]])
    assert [(b.order, b.coefficient, b.terms) for b in asymptotics(nilpotent)] == [(oo, 0, ())] * 2
    assert eigenvalues(nilpotent, 0.3) == [0, 0]
    assert eigenvalues(nilpotent + sympy.eye(2), 0.3) == [1, 1]


def test_a_radical_is_not_confused_with_its_conjugate():
    assert [b.coefficient for b in asymptotics(sympy.diag(sqrt(2), -I * eps))] == [sqrt(2), -I]
    assert [b.order for b in asymptotics([[sqrt(2), sqrt(6)], [1, sqrt(3)]])] == [0, oo]


def test_coincidences_at_an_irrational_root_of_eps_are_exact():
    assert eigenvalues([[sqrt(eps), 1], [2, sqrt(eps)]], 2)[1] == 0
    first, second = eigenvalues([[2 * sqrt(eps), 1], [-2, 0]], 2)
    assert first == second
    assert float(first.real) == pytest.approx(2**0.5, rel=1e-15)


def test_digits_are_relative_and_outlast_the_global_precision():
    large, small = eigenvalues([[1, 1], [1, 1 + eps ** Rational(1, 3)]], "2e-600", digits=80)
    assert mpmath.mp.dps == 15
    assert isinstance(small, mpmath.mpc)
    with mpmath.workdps(100):
        assert abs(small / (mpmath.cbrt(mpmath.mpf("2e-600")) / 2) - 1) < 1e-80
        assert abs(large - 2) < 1e-80


@pytest.mark.parametrize("at", [0.25, "1/4", Fraction(1, 4), Rational(1, 4), mpmath.mpf(0.25), np.float64(0.25)])
def test_forms_of_at(at):
    assert eigenvalues([[0, 1], [eps, 0]], at) == [0.5, -0.5]


def test_eps_may_be_zero_or_negative_where_that_has_a_meaning():
    assert eigenvalues([[2, sqrt(eps)], [1, 0]], 0) == [2, 0]
    assert eigenvalues([[I, sqrt(eps)], [1, 0]], 0) == [1j, 0]
    assert eigenvalues([[0, 1], [eps, 0]], -4) == [2j, -2j]
    assert eigenvalues([[I / eps]], -4) == [-0.25j]


def test_a_float_is_a_decimal_and_an_mpf_is_binary():
    assert eigenvalues([[10 * eps - 1]], 0.1) == [0]
    assert eigenvalues([[eps]], mpmath.mpf(-0.1)) == [mpmath.mpf(-0.1)]
    assert asymptotics(np.array([[0.1]]))[0].coefficient == Rational(1, 10)
    assert asymptotics([[eps**0.5]])[0].order == Rational(1, 2)


def test_a_hundred_rows_with_far_apart_orders():
    M = Matrix(100, 100, lambda i, j: eps ** Rational(i, 7) if i <= j else 0)
    assert [branch.order for branch in asymptotics(M)] == [Rational(i, 7) for i in range(100)]


def test_results_typeset_themselves():
    branches = asymptotics([[0, 1], [eps, 0]])
    assert r"\sqrt{\epsilon}" in branches[0]._repr_latex_()
    assert branches[1].typeset().latex in branches._repr_latex_()
    assert "-0.5" in eigenvalues([[0, 1], [eps, 0]], 0.25)._repr_latex_()


@pytest.mark.parametrize(
    ("M", "cause"),
    [
        ([[1, 2]], "not square"),
        ([[1, 2], [3]], "differ in length"),
        ([["1 + 1"]], "rows of numbers"),
        (7, "rows of numbers"),
        ([[sympy.Symbol("t")]], "eps alone"),
        ([[sympy.Symbol("eps")]], "looks like"),
        ([[1 / (1 + eps)]], "finite sum"),
        ([[sympy.pi]], "pi"),
        ([[float("nan")]], "nan"),
        ([[oo * eps]], "oo"),
        ([[sympy.zoo]], "zoo"),
        ([[1, sympy.nan], [0, 1]], "nan"),
        ([[1, sympy.zoo * eps], [0, 1]], "zoo"),
        ([[(1 + eps) ** 10**9]], "limit"),
        ([[eps ** (1 / 3)]], "limit"),
        ([[eps ** Rational(1, 997) + eps ** Rational(1, 991)]], "limit"),
        ([[eps ** Rational(1, 997) + eps**1000]], "limit"),
        ([[sympy.root(2, 17)]], "limit"),
        (sympy.zeros(201), "limit"),
    ],
)
def test_bad_matrices_are_refused(M, cause):
    with pytest.raises(InputError, match=cause):
        asymptotics(M, terms=2)


@pytest.mark.parametrize(
    "call",
    [
        lambda: asymptotics([[1]], terms=0),
        lambda: asymptotics([[1]], terms=1.5),
        lambda: asymptotics([[1]], terms=51),
        lambda: eigenvalues([[1]], 1, digits=10**6),
        lambda: eigenvalues([[1 / eps]], 0),
        lambda: eigenvalues([[sqrt(eps)]], -1),
        lambda: eigenvalues([[eps]], mpmath.nan),
        lambda: eigenvalues([[eps]], mpmath.mpf("1e-999999999")),
    ],
)
def test_bad_options_are_refused(call):
    with pytest.raises(InputError):
        call()


def test_later_terms_with_long_fractions():
    rng, at = random.Random(0), Rational(1, 10**20)
    M = Matrix(8, 8, lambda i, j: Rational(rng.randint(-(10**9), 10**9), rng.randint(10**8, 10**9)) * eps ** (i // 4))
    with mpmath.workdps(120):
        sums = [numerically(branch.as_expr(), at) for branch in asymptotics(M, terms=3)]
        assert_matched([(z, abs(z) * 1e-50) for z in sums], by_mpmath(M, at))


def test_an_entry_may_divide_by_a_sum_of_radicals():
    branches = asymptotics([[1 / (1 + sqrt(2)), eps], [1, 0]])
    assert [(b.order, b.coefficient) for b in branches] == [(0, sqrt(2) - 1), (1, -sqrt(2) - 1)]
