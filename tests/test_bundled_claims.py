"""The bundled claims are fair to their papers, and ask for all the evidence that they can get."""

import re
from collections import defaultdict

import pytest

from verify import check
from verify.evidence import Verdict
from verify.report.mathml import parse
from verify.suite.collection import collect

ENTRIES = collect().entries
CLAIMS = {key: entry.claim for key, entry in ENTRIES.items()}


def test_exactly_the_refuted_claims_name_a_mistake():
    # A refuted claim passes a run only with a repair.
    repaired = {claim.repairs for claim in CLAIMS.values() if claim.repairs}
    assert {key for key, claim in CLAIMS.items() if claim.mistake} == repaired


def test_the_clause_that_four_results_share_is_one_mistake():
    results = ("thm-4.2", "prop-5.1", "thm-5.2", "thm-5.3")
    (mistake,) = {CLAIMS[f"alt2eg.{result}.nonzero"].mistake for result in results}
    assert mistake.kind == "error"


@pytest.mark.parametrize("key", ["alt2eg.thm-7.1", "alt2eg.lemma-D.2", "hidden.thm-14", "hidden.cor-15"])
def test_a_result_that_is_true_as_its_paper_means_it_is_not_accused(key):
    assert CLAIMS[key].mistake is None


def test_each_main_result_has_the_papers_formulas_and_they_can_be_typeset():
    main = [claim for key, claim in CLAIMS.items() if re.fullmatch(r"\w+\.(thm|prop|cor)-[\d.]+", key)]
    assert [claim.id for claim in main if not claim.printed] == ["hidden.thm-8"]  # Lyapunov's, which is cited
    assert [line for claim in CLAIMS.values() for line in claim.printed_lines() if parse(line.body) is None] == []


def test_no_claim_repeats_the_statement_of_another():
    by_statement = defaultdict(list)
    for key, entry in ENTRIES.items():
        by_statement[entry.statement.typeset()].append(key)
    assert [keys for keys in by_statement.values() if len(keys) > 1] == []


@pytest.mark.parametrize("key", [key for key, claim in CLAIMS.items() if not claim.enough.reaches(Verdict.CERTIFIED)])
def test_no_claim_asks_for_less_than_it_gets(key):
    assert check(ENTRIES[key].statement).verdict is CLAIMS[key].enough
