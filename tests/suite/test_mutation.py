import json
from contextlib import suppress

from sympy import Rational, symbols

from verify import ForAll, InputError
from verify.suite.mutation import mutants

SPECTRUM = """
a = Claim("p.a", "", Spectrum(
    [[eps * A, eps * C], [-C.T, -B]], {mu: [mu * eps], nu: [nu]}, given=[invertible(B), assumption_3]
))
"""


def test_every_kind_of_change_is_made():
    t = symbols("t", real=True)
    built = []
    for mutant in mutants(ForAll([t], given=[t < Rational(1, 2)], then=t**2 + t < 3)):
        with suppress(InputError):
            built.append(mutant.build())
    conclusions = {t**2 - t < 3, t**2 + t < 6, t**3 + t < 3, t < 3, t**2 + t > 3}
    assert conclusions <= {statement.then for statement in built}
    assert {(), (t <= Rational(1, 2),), (t < Rational(3, 2),)} <= {statement.given for statement in built}


def test_predictions_are_killed_and_slack_is_a_finding(command, claim_file):
    run = command("mutate", claim_file(SPECTRUM), "--json", "-")
    found = json.loads(run.stdout)["mutants"]
    assert run.returncode == 0
    assert {mutant["verdict"] for mutant in found if mutant["role"] == "conclusion"} == {"refuted"}
    (slack,) = [mutant for mutant in found if mutant["role"] == "hypothesis"]
    assert slack["verdict"] == "certified"
    assert slack["finding"]


def test_a_check_that_cannot_fail_is_exposed(command, claim_file):
    body = """
    from dataclasses import dataclass
    from verify.evidence import Evidence, Layer
    from verify.statements.statement import Statement

    @dataclass(frozen=True)
    class Credulous(Statement):
        value: object
        roles = {"value": "conclusion"}
        typeset = lambda self: ()
        check = lambda self, effort: [Evidence(Layer.RANDOM, Verdict.CERTIFIED, "")]

    a = Claim("p.a", "", Credulous(t))
    """
    run = command("mutate", claim_file(body), "--json", "-")
    assert run.returncode == 1
    assert [mutant["finding"] for mutant in json.loads(run.stdout)["mutants"]] == [""] * 3


def test_a_mutant_that_crashes_is_not_explained(command, claim_file):
    body = """
    from dataclasses import dataclass
    from verify.evidence import Evidence, Layer
    from verify.statements.statement import Statement

    @dataclass(frozen=True)
    class Brittle(Statement):
        value: object
        roles = {"value": "subject"}
        typeset = lambda self: ()
        check = lambda self, effort: {t: [Evidence(Layer.NUMERIC, Verdict.OBSERVED, "")]}[self.value]

    a = Claim("p.a", "", Brittle(t))
    """
    run = command("mutate", claim_file(body), "--json", "-")
    assert run.returncode == 1
    assert [mutant["finding"] for mutant in json.loads(run.stdout)["mutants"]] == [""] * 3
