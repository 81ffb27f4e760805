import pytest

from verify.errors import InputError
from verify.report.outline import Outline
from verify.suite.results import Unchecked


def test_clauses_steps_and_repairs_fold_into_their_result(paper):
    family = Outline(paper).items["p.thm-2"].family()
    assert [(item.id, item.role) for item in family] == [
        ("p.thm-2", "result"),
        ("p.thm-2.nonzero", "clause"),
        ("p.thm-2.nonzero.repaired", "repair"),
        ("p.eq-20", "step"),
        ("p.eq-20.repaired", "repair"),
    ]


def test_results_follow_the_papers_numbering(paper):
    names = [result.name for result in Outline(paper).papers["p"]]
    assert names == ["Theorem 2", "Theorem 3", "Proposition 7", "Proposition 8", "Theorem 10", "Lemma A.1", "Lemma C.1"]


def test_a_prefix_is_made_of_whole_segments(claim, results):
    assert len(Outline(results(claim("p.eq-2"), claim("p.eq-20"))).results) == 2


def test_a_claim_may_be_a_step_of_one_whose_id_extends_its_own(claim, results):
    outline = Outline(results(claim("p.a", step_of="p.a.main"), claim("p.a.main")))
    assert [item.id for item in outline] == ["p.a.main", "p.a"]


def test_a_step_of_something_absent_is_still_shown(claim, results):
    assert [item.id for item in Outline(results(claim("p.a", step_of="p.absent")))] == ["p.a"]


def test_a_claim_and_an_unchecked_item_may_share_an_id(claim, results):
    outline = Outline(results(claim("p.a"), not_checked=(Unchecked("p.a", "The rest", "Hard."),)))
    assert [item.status for item in outline.results[0].family()] == ["proved", "not-checked"]


def test_slugs_differ_even_where_case_is_ignored(claim, results):
    outline = Outline(results(*map(claim, ["p.a", "p.A", "p.é", "p.è", "", "..", "p.a~2"])))
    assert len({item.slug.lower() for item in outline}) == 7


def test_a_repeated_id_and_a_cycle_of_steps_are_refused(claim, results):
    with pytest.raises(InputError, match="two claims"):
        Outline(results(claim("p.a"), claim("p.a")))
    with pytest.raises(InputError, match="cycle"):
        Outline(results(claim("p.a", step_of="p.b"), claim("p.b", step_of="p.a")))
