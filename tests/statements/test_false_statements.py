"""Statements that are false, or have no value, only where no ordinary draw looks. None may hold."""

import pytest
import sympy
from sympy import Abs, Ge, Gt, I, Identity, Integral, Limit, MatrixSymbol, Min, asinh, atan, pi, sign, sin, sqrt

from verify import (
    Degree,
    Equal,
    ForAll,
    Induction,
    Inequality,
    InputError,
    Instance,
    Objective,
    SameRoots,
    check,
    det,
    eps,
    norm2,
    vectors,
)
from verify.suite.mutation import mutants

x, y, t = sympy.symbols("x y t", real=True)
p, lam = sympy.Symbol("p", positive=True), sympy.Symbol("lam")
k = sympy.Symbol("k", integer=True)
m, n = sympy.symbols("m n", integer=True, positive=True)
X, one = MatrixSymbol("X", n, n), Identity(n)
a, b = vectors("a b")
RARE = 123457
root = sqrt(t + 10**40)


def through(rows):
    return det(MatrixSymbol("U", rows, n) * MatrixSymbol("V", n, rows))


RARELY_FALSE = {
    "a general hypothesis cancels": Instance(
        [t],
        then=Gt((t - RARE) ** 2, 0),
        of=ForAll([x, y], given=[x / y > 0], then=y**2 > 0),
        at={x: t - RARE, y: t - RARE},
    ),
    "a general hypothesis loses its root": Instance(
        [t], then=t + 10**40 >= 0, of=ForAll([x, y], given=[x * sqrt(y) >= 0], then=y >= 0), at={x: 0, y: t + 10**40}
    ),
    "the base case loses its pole": Induction([k, x], on=k, start=0, given=[k >= 0], then=Ge(k / (x - RARE) ** 2, 0)),
    "a limit across the cut of atan": Equal(Limit(atan(2 * I + x) - atan(2 * I - x), x, 0), 0),
    "a limit across the cut of asinh": Equal(Limit(asinh(2 * I + x), x, 0, "-"), asinh(2 * I)),
    "a positive variable from the left": Equal(Limit(Abs(p) / p, p, 0, "-"), 1),
    "a positive variable over negative values": Equal(Integral(Abs(p), (p, -1, 1)), 0),
    "an integer variable of integration": Equal(Integral(sin(pi * k), (k, 0, 1)), 0),
    "a rare determinant": Equal(sign(det(MatrixSymbol("U", 5, 5)) - RARE) ** 2, 1),
    "a limit at a rare scalar": Equal(Limit(eps / (eps + (t - RARE) ** 2) * X, eps, 0), 0),
    "a degree with a negative power": Degree(lam ** (70 - n) * det(lam * one - X), lam, 70),
    "roots with a negative power": SameRoots(lam ** (70 - n) * det(X * X.T), lam ** (70 - n) * det(X) ** 2, lam),
    "a complex coefficient of a vector": Inequality(norm2(root * a) >= 0),
    "a complex term on both sides": Inequality(root * norm2(a) + norm2(b) >= root * norm2(a)),
}


@pytest.mark.parametrize("name", RARELY_FALSE)
def test_a_rarely_false_statement_does_not_hold(name):
    assert check(RARELY_FALSE[name]).verdict in ("undecided", "refuted")


@pytest.mark.parametrize("statement", [Equal(through(12), 0), Equal(through(10 * m), 0), Equal(Min(n, 14) * X, n * X)])
def test_a_statement_that_fails_only_in_high_dimensions_is_refuted(statement):
    assert check(statement).verdict == "refuted"


def test_a_false_variant_of_an_instance_is_refuted_through_the_general_variables():
    general = ForAll([x], given=[x >= 0, x <= 1], then=x**2 <= x)
    given = [t >= RARE * p, t <= (RARE + 1) * p]
    share = t / p - RARE

    def verdict(then):
        return check(Instance([t, p], given=given, then=then, of=general, at={x: share})).verdict

    assert verdict(share**3 <= share) == "proved"
    assert verdict(share <= share**3) == "refuted"


def test_a_witness_is_found_once_an_exponent_is_fixed():
    narrow = ForAll([x, p, n], given=[p > 1, x <= RARE - 2 / p**n], then=x <= RARE - 4 / p**n)
    assert check(narrow).verdict == "refuted"


def test_a_witness_may_need_a_quadratic_that_is_off_the_origin():
    f = Objective()
    statement = Inequality(norm2(f.grad_x(0, 0)) <= 0)
    result = check(statement)
    assert result.verdict == "refuted"
    witness = next(evidence.witness for evidence in result.evidence if evidence.witness)
    assert statement.replay(witness.values).verdict == "refuted"


def test_an_alternating_product_is_bounded_by_its_modulus():
    product = sympy.Product(-1 / (k + 1), (k, 1, n))
    assert check(Induction([n], on=n, start=1, then=product <= 1 / n)).verdict == "proved"
    assert check(Induction([n], on=n, start=1, then=product <= 1 / (4 * n))).verdict == "refuted"


def test_a_mutant_with_no_real_value_is_no_statement():
    statement, change = ForAll([p], then=sqrt(p + 1) >= 1 - p), "then: flip the sign of 1 in p + 1"
    mutant = next(mutant for mutant in mutants(statement) if mutant.change == change)
    with pytest.raises(InputError, match="no real value"):
        mutant.build()


def test_a_term_beside_infinity_must_be_real():
    side = Limit(x + sqrt(y), x, sympy.oo)
    assert not check(Equal(side, sympy.oo)).verdict.holds
    assert check(Equal(side, sympy.oo, given=[y >= 0])).verdict == "proved"
