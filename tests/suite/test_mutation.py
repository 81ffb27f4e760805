import json
from contextlib import suppress

import pytest
from sympy import Limit, MatrixSymbol, Rational, oo, sin, sqrt, symbols

from verify import Equal, ForAll, InputError, Notation, O, check, o
from verify.suite.mutation import as_corollary, mutants

SPECTRUM = """
a = Claim("p.a", "", Spectrum(
    [[eps * A, eps * C], [-C.T, -B]], {mu: [mu * eps], nu: [nu]}, given=[invertible(B), assumption_3]
), enough="tested")
"""


t = symbols("t", real=True)
read = Notation(t)


def changed(statement):
    built = {}
    for mutant in mutants(statement):
        with suppress(InputError):
            built[mutant.change] = mutant.build()
    return built


def test_text_gets_the_same_changes():
    built = changed(ForAll([t], given=["0 < t < 1/2"], then="t^2 + t < 3")).values()
    conclusions = ["t^2 - t < 3", "t^2 + 2t < 3", "t^3 + t < 3", "t^2 + t^2 < 3", "t < 3", "t^2 + t > 3"]
    assert set(map(read, conclusions)) <= {statement.then for statement in built}
    hypotheses = {(read(text),) for text in ("0 < t", "t < 1/2", "0 <= t < 1/2", "0 < t < 1/2 + 1")}
    assert {(), *hypotheses} <= {statement.given for statement in built}


def test_matrices_in_text_are_transposed(no_crash):
    n = symbols("n", integer=True, positive=True)
    matrices = Notation(MatrixSymbol("X", n, n), MatrixSymbol("Y", n, n))
    built = changed(Equal(matrices("(X Y)^T"), matrices("Y^T X^T")))
    assert matrices("Y X^T") in {statement.rhs for statement in built.values()}
    assert {check(statement).verdict for statement in built.values()} == {"refuted"}


@pytest.mark.parametrize(
    "statement",
    [
        Equal(sin(t), t + O(t**3, (t, 0))),
        Equal(read("sin(t)"), read("t + O(t^3; t -> 0)")),
        ForAll([t], then="sin(t) = t + O(t^3; t -> 0)"),
    ],
)
def test_a_remainder_is_sharpened_and_keeps_its_point(statement, no_crash):
    built = changed(statement)
    sharper = [mutant for change, mutant in built.items() if "o for" in change or "exponent 4" in change]
    assert check(statement).verdict == "proved"
    assert [check(mutant).verdict.holds for mutant in sharper] == [False] * 2
    assert not any(words in change for change in built for words in ("sign of O", "double O", "1 for 0"))


def test_a_little_o_is_not_loosened():
    assert not any("o for" in change for change in changed(Equal(sin(t), t + o(t**2, (t, 0)))))


def test_a_root_that_turns_complex_is_still_a_mutant(no_crash):
    k = symbols("k", positive=True)
    built = changed(Equal(Limit(sqrt(k) / sqrt(k + 1), k, oo), 1))
    assert check(built["lhs: flip the sign of k in k + 1"]).verdict == "refuted"


def test_a_looser_bound_follows_from_the_original_and_a_tighter_does_not(no_crash):
    original = ForAll([t], then=sin(t) <= t**2 + 1)
    built = changed(original)
    assert check(as_corollary(built["then: double t**2"], original)).verdict == "proved"
    assert check(as_corollary(built["then: drop 1"], original)).verdict == "refuted"


def test_every_kind_of_change_is_made():
    built = changed(ForAll([t], given=[t < Rational(1, 2)], then=t**2 + t < 3)).values()
    conclusions = {t**2 - t < 3, t**2 + t < 6, t**3 + t < 3, t < 3, t**2 + t > 3}
    assert conclusions <= {statement.then for statement in built}
    assert {(), (t <= Rational(1, 2),), (t < Rational(3, 2),)} <= {statement.given for statement in built}


def test_predictions_are_killed_and_slack_is_a_finding(command, claim_file):
    run = command("mutate", claim_file(SPECTRUM), "--json", "-")
    found = json.loads(run.stdout)["mutants"]
    assert run.returncode == 0
    assert {mutant["verdict"] for mutant in found if mutant["role"] == "conclusion"} == {"refuted"}
    (slack,) = [mutant for mutant in found if mutant["role"] == "hypothesis"]
    assert slack["verdict"] == "proved"
    assert slack["finding"]


@pytest.mark.parametrize(
    ("role", "evidence"),
    [
        ("conclusion", '[Evidence(Layer.RANDOM, Verdict.CERTIFIED, "")]'),
        ("subject", '{t: [Evidence(Layer.NUMERIC, Verdict.OBSERVED, "")]}[self.value]'),
    ],
)
def test_a_check_that_cannot_fail_or_that_crashes_is_exposed(command, claim_file, role, evidence):
    body = f"""
    from dataclasses import dataclass
    from verify.evidence import Evidence, Layer
    from verify.statements.statement import Statement

    @dataclass(frozen=True)
    class Credulous(Statement):
        value: object
        roles = dict(value="{role}")
        typeset = lambda self: ()
        check = lambda self, effort: {evidence}

    a = Claim("p.a", "", Credulous(t))
    """
    run = command("mutate", claim_file(body), "--json", "-")
    assert run.returncode == 1
    assert [mutant["finding"] for mutant in json.loads(run.stdout)["mutants"]] == [""] * 3
