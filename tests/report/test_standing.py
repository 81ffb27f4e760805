import pytest

from verify.evidence import Mistake, Verdict
from verify.report.outline import Outline
from verify.report.standing import Survival, main_results, standing
from verify.suite.results import Unchecked


@pytest.fixture
def judge(results):
    def judge(*claims, **fields):
        outline = Outline(results(*claims, **fields))
        found = standing(outline.items["p.thm-1"], outline)
        return found.outcome, found.evidence, [item.id for item in found.faults]

    return judge


@pytest.fixture
def lemma(claim):
    return claim("p.lemma", "refuted", erratum=True), claim("p.lemma.repaired", repairs="p.lemma")


def test_a_theorem_stands_only_as_far_as_its_weakest_part(judge, claim):
    clause = claim("p.thm-1.more", "observed", enough=Verdict.OBSERVED)
    assert judge(claim("p.thm-1")) == (Survival.STANDS, "proved", [])
    assert judge(claim("p.thm-1"), clause) == (Survival.STANDS, "observed", [])


@pytest.mark.parametrize(
    ("verdict", "outcome"), [("observed", Survival.GAP), ("tested", Survival.GAP), ("proved", Survival.STANDS)]
)
def test_a_repair_of_a_lemma_does_not_close_the_gap_above_it(judge, claim, lemma, verdict, outcome):
    found = judge(claim("p.thm-1", verdict, enough=Verdict.OBSERVED, rests_on=("p.lemma",)), *lemma)
    assert (found[0], found[2]) == (outcome, ["p.lemma"])


@pytest.mark.parametrize("part", ["p.thm-1", "p.thm-1.clause"])
@pytest.mark.parametrize(
    ("repair", "expected"),
    [
        ({}, (Survival.REPAIRED, "proved")),
        ({"verdict": "tested", "enough": Verdict.TESTED}, (Survival.REPAIRED, "tested")),
        ({"verdict": "tested", "enough": Verdict.TESTED, "rests_on": ("p.lemma",)}, (Survival.GAP, None)),
        ({"verdict": "tested"}, (Survival.FALSE, None)),
        ({"verdict": "undecided"}, (Survival.FALSE, None)),
    ],
)
def test_a_false_part_is_as_good_as_its_repair(judge, claim, lemma, part, repair, expected):
    claims = {"p.thm-1": claim("p.thm-1"), part: claim(part, "refuted")}
    assert judge(*claims.values(), claim("p.fix", repairs=part, **repair), *lemma)[:2] == expected


@pytest.mark.parametrize(("kind", "outcome"), [("slip", Survival.STANDS), ("error", Survival.REPAIRED)])
def test_a_repaired_step_counts_only_if_it_is_an_error(judge, claim, kind, outcome):
    step = claim("p.eq-1", "refuted", erratum=True, step_of="p.thm-1", mistake=Mistake(kind, ""))
    assert judge(claim("p.thm-1", rests_on=("p.eq-1",)), step)[0] is outcome


def test_a_false_step_with_no_repair_is_a_gap(judge, claim):
    step = claim("p.eq-1", "refuted", step_of="p.thm-1")
    assert judge(step, not_checked=(Unchecked("p.thm-1", "", ""),)) == (Survival.GAP, None, ["p.eq-1"])


def test_what_was_not_established_never_stands(judge, claim):
    assert judge(claim("p.thm-1", "undecided"))[0] is Survival.OPEN
    assert judge(claim("p.thm-1", "tested"))[0] is Survival.OPEN
    assert judge(claim("p.thm-1", "cited"))[0] is Survival.UNCHECKED
    assert (
        judge(claim("p.eq-1", step_of="p.thm-1"), not_checked=(Unchecked("p.thm-1", "", ""),))[0] is Survival.UNCHECKED
    )


def test_the_main_results_are_the_theorems_or_else_what_nothing_uses(claim, results):
    ids = ["p.thm-1", "p.cor-2", "p.lemma-3", "p.thm-A.1", "q.tool"]
    outline = Outline(results(*map(claim, ids), claim("q.end", uses=("q.tool",))))
    found = [[item.id for item in main_results(paper, outline)] for paper in outline.papers.values()]
    assert found == [["p.thm-1", "p.cor-2"], ["q.end"]]
