import pytest

from verify.report.findings import classify
from verify.report.outline import Outline


@pytest.fixture
def findings(paper):
    return classify(Outline(paper))


def ids(groups):
    return {key.id: [item.id for item in items] for key, items in groups.items()}


def test_what_has_no_sound_repair_is_unsettled(findings):
    assert [item.id for item in findings.unsettled] == ["q.false", "q.slow"]


def test_a_refuted_statement_or_clause_is_an_erratum(findings):
    assert [item.id for item in findings.errata] == ["p.thm-2.nonzero", "p.lemma-C.1"]


def test_a_repaired_step_is_harmless_only_if_its_result_holds(findings):
    assert ids(findings.slips) == {"p.thm-2": ["p.eq-20"]}
    assert ids(findings.gaps) == {"p.prop-7": ["p.prop-7.bound"], "p.lemma-C.1": ["p.lemma-C.1.step"]}


def test_resting_on_a_slip_or_a_citation_is_not_resting_on_an_erratum(findings):
    assert ids(findings.resting) == {"p.prop-8": ["p.lemma-C.1"], "p.thm-10": ["p.lemma-C.1"]}


def test_a_false_step_with_no_repair_is_never_harmless(claim, results):
    run = results(claim("p.a", rests_on=("p.b",)), claim("p.b", "refuted", step_of="p.a"))
    findings = classify(Outline(run))
    assert ([item.id for item in findings.unsettled], findings.slips) == (["p.b"], {})
    assert ids(findings.resting) == {"p.a": ["p.b"]}


def test_a_step_of_a_refuted_clause_is_not_excused_by_the_theorem(claim, results):
    run = results(
        claim("p.a"),
        claim("p.a.clause", "refuted", erratum=True),
        claim("p.b", "refuted", erratum=True, step_of="p.a.clause"),
    )
    assert ids(classify(Outline(run)).gaps) == {"p.a.clause": ["p.b"]}
