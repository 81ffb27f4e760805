"""Spectra that are false only where draws seldom go."""

import pytest
from sympy import Abs, Eq, I, Min, Rational, Symbol, sqrt

from verify import Spectrum, check, eps
from verify.games import (
    I1,
    I2,
    A,
    B,
    C,
    eta,
    invertible,
    mu,
    negative_semidefinite,
    nu,
    positive_semidefinite,
    sigma,
    strict_non_minimax,
)

pytestmark = pytest.mark.usefixtures("no_crash")

c = Symbol("c", real=True)
JACOBIAN = [[eps * A, eps * C], [-C.T, -B]]
TRUE = {sigma: [I * sigma * sqrt(eps), -I * sigma * sqrt(eps)], mu: [mu * eps], nu: [nu]}
REAL_PAIR = TRUE | {sigma: [sigma * sqrt(eps), -sigma * sqrt(eps)]}


def never_zero(block, branch, *given):
    """The lower right block of a triangular matrix has no eigenvalue 0."""
    branches, nonzero = {mu: [mu * eps], nu: [branch]}, {nu: "eventually"}
    return Spectrum(
        [[eps * A, 0], [-C.T, block]], branches, given=[invertible(B), *given], where={mu: A}, nonzero=nonzero
    )


def step(rate, *given, slow=mu):
    """The Jacobian of one step, with this rate for the maximiser. At a rate of 0 its slow eigenvalues are A's."""
    turn = I * sqrt(rate) * sigma * sqrt(eps)
    branches = {sigma: [1 + turn, 1 - turn], mu: [1 - slow * eps], nu: [1 - rate * nu]}
    return Spectrum([[I1 - eps * A, -eps * C], [rate * C.T, I2 + rate * B]], branches, rest=1, given=given)


SPECTRA = {
    "a sign that a condition does not give": (
        Spectrum(JACOBIAN, TRUE | {mu: [Abs(mu) * eps]}, given=[positive_semidefinite(A)]),
        "refuted",
    ),
    "a sign that fails narrowly": (step(eta, eta * mu > -Rational(1, 10**50), slow=Abs(mu)), "refuted"),
    "a sign that a relation gives": (step(eta, eta * mu >= 0, slow=Abs(mu)), "proved"),
    "a second term at an irrational parameter": (step(c**2 - 2), "undecided"),
    "a second term at one parameter": (step(c**3 - 343), "refuted"),
    "an equation with an irrational root": (
        Spectrum(JACOBIAN, TRUE | {nu: [nu * c]}, given=[Eq(c**3 - c**2, 2 * c - 2)]),
        "undecided",
    ),
    "a narrow range of a key": (Spectrum(JACOBIAN, REAL_PAIR, given=[sigma > 10, sigma < 20]), "refuted"),
    "a key that is never drawn": (Spectrum(JACOBIAN, REAL_PAIR, given=[Eq(sigma**2, 7)]), "undecided"),
    "a later term of a key that is never drawn": (
        Spectrum(JACOBIAN, TRUE | {nu: [nu + eps]}, given=[Eq(nu**2, 7)]),
        "undecided",
    ),
    "a zero at one value of a key": (never_zero(-B + 7 * I2, nu + 7), "refuted"),
    "a zero that a condition excludes": (never_zero(-B + 7 * I2, nu + 7, negative_semidefinite(B)), "tested"),
    "a zero at an irrational parameter": (never_zero(-B * (c**2 - 2), nu * (c**2 - 2)), "undecided"),
    "a zero that a relation excludes": (never_zero(-B * (c**2 - 2), nu * (c**2 - 2), c > 2), "tested"),
    "a distant piece": (Spectrum(JACOBIAN, TRUE | {nu: [Min(nu, 10**40)]}), "undecided"),
    "a true absolute value": (
        Spectrum(JACOBIAN, TRUE | {nu: [Abs(nu)]}, given=[negative_semidefinite(B)]),
        "proved",
    ),
    "a conjunction with a key": (
        Spectrum(JACOBIAN, TRUE | {nu: [nu * c]}, given=[Eq(c, 1) & (sigma > c)]),
        "proved",
    ),
}


@pytest.mark.parametrize("name", SPECTRA)
def test_a_spectrum_is_not_judged_by_where_draws_happen_to_fall(name):
    statement, verdict = SPECTRA[name]
    assert check(statement).verdict == verdict


def test_the_jacobian_of_a_step_is_derived_and_not_only_drawn():
    assert check(step(eta)).evidence[0].verdict == "tested"


def test_a_negated_condition_gives_no_sign():
    checked = check(Spectrum(JACOBIAN, TRUE | {mu: [Abs(mu) * eps]}, given=[strict_non_minimax]))
    assert checked.verdict == "refuted"
    assert "tested" not in [evidence.verdict for evidence in checked.evidence]


def test_branches_may_start_at_different_constants():
    true = step(eta)
    assert check(Spectrum(true.matrix, {**true.branches, mu: [2 - mu * eps]}, rest=1)).evidence[0].verdict == "refuted"
