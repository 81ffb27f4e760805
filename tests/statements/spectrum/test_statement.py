import subprocess
import sys

import pytest
from sympy import Derivative, Eq, I, Max, Rational, Symbol, exp, pi, sqrt

from verify import InputError, Spectrum, eps
from verify.effort import Effort
from verify.evidence import smallest_witness
from verify.games import (
    I1,
    I2,
    A,
    B,
    B_pinv,
    C,
    H,
    S_res,
    assumption_3,
    d1,
    eta,
    invertible,
    mu,
    negative_semidefinite,
    nu,
    q,
    sigma,
)  # fmt: skip
from verify.suite.checking import examine

pytestmark = pytest.mark.usefixtures("no_crash")

c = Symbol("c", positive=True)
root = sqrt(eps)
PLAIN = [[eps * A, eps * C], [-C.T, -B]]
REGULARISED = [[eps * A, eps * C], [-C.T, -B + 2 * c * root * I2]]
ROTATION = {sigma: [I * sigma * root, -I * sigma * root], mu: [mu * eps], nu: [nu]}


def alternating(inner):
    return [[eps * A, eps * C], [-C.T + eta * inner * C.T * A, -B + eta * inner * C.T * C]]


def shifted(c):
    return ROTATION | {sigma: [(c + sqrt(c**2 - sigma**2)) * root, (c - sqrt(c**2 - sigma**2)) * root]}


def drifting(drift):
    return ROTATION | {sigma: [I * sigma * root + drift, -I * sigma * root + drift]}


def layers(statement, effort=Effort()):  # noqa: B008
    outcome = examine(statement, effort)
    return outcome.verdict, {item.layer: item.verdict for item in outcome.evidence[:3]}


WRONG = {
    "a flipped sign": Spectrum(PLAIN, ROTATION | {nu: [-nu]}),
    "+ for ± in both branches": Spectrum(PLAIN, ROTATION | {sigma: [I * sigma * root] * 2}),
    "+ for ± before a radical": Spectrum(REGULARISED, ROTATION | {sigma: shifted(c)[sigma][:1] * 2}, rest=2 * c * root),
    "c for 2c": Spectrum(REGULARISED, shifted(c / 2), rest=2 * c * root),
    "the full Schur complement": Spectrum(PLAIN, ROTATION, where={mu: A - C * B_pinv * C.T}),
    "singular values of C": Spectrum(PLAIN, ROTATION, where={sigma: C}),
    "a wrong rest": Spectrum(REGULARISED, shifted(c), rest=c * root),
    "a wrong order": Spectrum(PLAIN, ROTATION | {mu: [mu * eps**2]}),
    "an order that is too low": Spectrum(PLAIN, ROTATION | {mu: [mu * root]}),
}


@pytest.mark.parametrize("name", WRONG)
def test_each_layer_refutes_a_wrong_theorem(name):
    assert layers(WRONG[name]) == ("refuted", dict.fromkeys(["symbolic", "numeric", "random"], "refuted"))


def test_an_error_of_1e_minus_30_is_refuted_exactly():
    verdict, found = layers(Spectrum(PLAIN, ROTATION | {mu: [(1 + Rational(1, 10**30)) * mu * eps]}))
    assert (verdict, found["symbolic"], found["random"]) == ("refuted",) * 3


def test_a_true_theorem_holds_in_every_layer():
    outcome = examine(Spectrum(REGULARISED, shifted(c), rest=2 * c * root, given=[assumption_3]), Effort())
    assert [item.verdict for item in outcome.evidence] == ["tested", "observed", "tested", "proved"]
    assert len(outcome.evidence[0].covers) == 27
    assert outcome.evidence[2].counts["double root"] > 0


def test_the_full_profile_draws_500_games_in_every_stratum():
    counts = Spectrum(REGULARISED, shifted(c), rest=2 * c * root).draw(Effort("full")).counts
    assert counts.pop("draws") == 500
    assert len(counts) == 15


def test_negative_powers_and_parameters_in_denominators():
    scaled = [[block / (c * eps) for block in row] for row in PLAIN]
    branches = {key: [value / (c * eps) for value in values] for key, values in ROTATION.items()}
    assert layers(Spectrum(scaled, branches))[1]["symbolic"] == "tested"


def test_rest_is_exact_not_asymptotic():
    assert layers(Spectrum(REGULARISED, shifted(c), rest=2 * c * root + eps**9))[0] == "refuted"


@pytest.mark.parametrize(("factor", "verdict"), [(Rational(1, 2), "proved"), (Rational(1, 3), "refuted")])
def test_a_branch_is_decided_to_its_last_term(factor, verdict):
    inner = eps ** Rational(2, 3)
    outcome, found = layers(Spectrum(alternating(inner), drifting(factor * eta * sigma**2 * inner)))
    assert (outcome, found["symbolic"]) == (verdict, "undecided")


def test_a_term_that_is_left_out_before_the_last_is_missed():
    branches = drifting(sigma * eps)
    assert layers(Spectrum(alternating(eps ** Rational(2, 3)), branches))[0] == "refuted"


@pytest.mark.parametrize(
    ("given", "nonzero", "verdict"),
    [
        (assumption_3, "eventually", "refuted"),
        (assumption_3, {sigma: "eventually", nu: "eventually"}, "proved"),
        (invertible(S_res), "eventually", "proved"),
        (invertible(H), "eventually", "proved"),
        (invertible(S_res), "always", "refuted"),  # B = 2c√ε at one ε
    ],
)
def test_nonzero_clauses(given, nonzero, verdict):
    assert layers(Spectrum(REGULARISED, shifted(c), rest=2 * c * root, given=[given], nonzero=nonzero))[0] == verdict


def test_a_claim_that_fails_at_one_odd_parameter_value_is_refuted():
    k = 37 * c - 11
    matrix = [[eps * A, eps * C], [-k * C.T, -k * B]]
    branches = {mu: [mu * eps], nu: [k * nu]}
    outcome = examine(Spectrum(matrix, branches, given=[invertible(B)]), Effort())
    assert smallest_witness(outcome.evidence).values["c"] == "11/37"
    assert layers(Spectrum(matrix, branches, given=[invertible(B), c > 1]))[1]["symbolic"] == "tested"


def test_hypotheses_on_games_sizes_and_keys_are_respected():
    absolute = ROTATION | {nu: [abs(nu)]}
    assert layers(Spectrum(PLAIN, absolute))[0] == "refuted"
    assert layers(Spectrum(PLAIN, absolute, given=[negative_semidefinite(B)]))[0] == "proved"
    assert layers(Spectrum(PLAIN, absolute, given=[nu > 0]))[0] == "proved"
    assert layers(Spectrum(PLAIN, {sigma: ROTATION[sigma], nu: [nu]}, given=[Eq(q, d1)]))[0] == "proved"


@pytest.mark.parametrize(
    "statement",
    [
        Spectrum(PLAIN, ROTATION, given=[c > 2, c < 1]),
        Spectrum(PLAIN, ROTATION | {mu: [eps * mu**2 * (1 / mu + 1) / (mu + 1)]}),
    ],
)
def test_vacuous_and_meaningless_statements_do_not_pass(statement):
    assert layers(statement)[0] == "undecided"


def test_a_witness_is_small_replays_and_rechecks_without_the_package():
    wrong = WRONG["+ for ± in both branches"]
    witness = wrong.draw(Effort()).witness
    assert witness.values == {"A": [["0"]], "B": [["0"]], "C": [["1"]]}
    assert wrong.replay(witness.values).verdict == "refuted"
    assert Spectrum(PLAIN, ROTATION).replay(witness.values) is None
    assert wrong.replay({"A": "__import__('os')", "B": [], "C": []}) is None
    assert "verify" not in witness.snippet
    subprocess.run([sys.executable, "-c", witness.snippet], check=True)
    mended = witness.snippet.replace("[[sigma, ", "[[sigma, -", 1)
    assert subprocess.run([sys.executable, "-c", mended], capture_output=True).stderr.endswith(b"AssertionError\n")


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"matrix": [[eps * A, eps * C], [-C, -B]]}, r"block \(2, 1\)"),
        ({"matrix": [[eps * A + C, eps * C], [-C.T, -B]]}, "columns"),
        ({"matrix": [[eps * A, eps * C], [-C.T * C * A, -B]]}, "rows"),
        ({"matrix": [[eps, eps * C], [-C.T, -B]]}, "not a matrix"),
        ({"matrix": [[0.5 * eps * A, eps * C], [-C.T, -B]]}, "float"),
        ({"matrix": [[Symbol("eps") * A, eps * C], [-C.T, -B]]}, "looks like"),
        ({"matrix": [[Symbol("eta") * I1, eps * C], [-C.T, -B]]}, "looks like"),
        ({"matrix": [[sigma * I1, eps * C], [-C.T, -B]]}, "own branches"),
        ({"matrix": [[eps * A]]}, "2×2"),
        ({"branches": ROTATION | {sigma: [sigma * root]}}, "add up"),
        ({"branches": ROTATION | {mu: [0]}}, "last term"),
        ({"branches": {c: [c]}}, "keys"),
        ({"rest": "__import__('os')"}, "SymPy expression"),
        ({"rest": eps ** Rational(1, 997)}, "denominator"),
        ({"nonzero": "never"}, "always"),
    ],
)
def test_mistakes_are_named(change, cause):
    with pytest.raises(InputError, match=cause):
        Spectrum(**{"matrix": PLAIN, "branches": ROTATION} | change)


def test_a_condition_may_hold_a_parameter():
    given = [negative_semidefinite(B + c * I2)]
    assert layers(Spectrum(PLAIN, ROTATION, given=given))[0] == "proved"
    assert layers(Spectrum(PLAIN, ROTATION | {nu: [c]}, given=given))[0] == "refuted"


def test_hypotheses_that_contradict_each_other_show_no_proof():
    outcome = examine(Spectrum(PLAIN, ROTATION, given=[c > 2, c < 1]), Effort())
    assert outcome.verdict == "undecided" and "proved" not in [item.verdict for item in outcome.evidence]


def test_a_condition_with_no_value_is_named():
    b = Symbol("b", real=True)
    outcome = examine(Spectrum(PLAIN, ROTATION, given=[invertible(B + I2 / b)]), Effort())
    assert outcome.verdict == "undecided" and "no rational value" in outcome.reason


def test_a_relation_on_two_keys_says_nothing_where_one_has_no_value():
    statement = Spectrum(PLAIN, ROTATION, given=[mu * nu > 0], nonzero="eventually")
    assert statement.replay({name: [["0"]] for name in "ABC"}).verdict == "refuted"


@pytest.mark.parametrize("branch", [nu * Max(1, d1 - 7), nu + (d1 - 1) * (d1 - 2) * (d1 - 3) * (d1 - 4)])
def test_small_shapes_do_not_pass_a_formula_in_a_dimension(branch):
    assert not examine(Spectrum(PLAIN, ROTATION | {nu: [branch]}), Effort()).verdict.holds


@pytest.mark.parametrize("branch", [exp(nu), pi * nu])
def test_a_branch_that_is_not_algebraic_is_undecided(branch):
    checked = examine(Spectrum(PLAIN, ROTATION | {nu: [branch]}), Effort())
    assert checked.verdict == "undecided" and "cannot be decided exactly" in checked.reason


@pytest.mark.parametrize("option", [{"rest": Derivative(c**2, c)}, {"given": [Derivative(c**2, c) < 1]}])
def test_a_parameter_that_moves_is_refused(option):
    with pytest.raises(InputError, match="Derivative is not supported"):
        Spectrum(PLAIN, ROTATION, **option)
