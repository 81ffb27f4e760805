"""Files that release 0.1.0 wrote must open whole in every later release."""

import json
from pathlib import Path

import pytest

from verify.suite import storage
from verify.suite.results import Results

STORED = Path(__file__).with_name("format-1")


@pytest.mark.parametrize("name", ["results.json", "samples/results.json", "samples/mutants.json"])
def test_stored_results_lose_nothing_and_still_pass(name):
    results = storage.read(STORED / name, Results, "results")
    opened = json.loads(storage.encode(results))
    for claim in opened["claims"]:
        assert claim.pop("mistake") is None
        assert [claim.pop(key) for key in ("source", "written", "declare", "printed")] == [None, "", [], []]
        assert {item.pop("certificate") for item in claim["evidence"]} <= {None}
        assert claim.pop("enough") == (claim["verdict"] if claim["verdict"] in ("tested", "observed") else "certified")
    stored = json.loads((STORED / name).read_text("utf-8").replace('"certified"', '"tested"'))
    assert opened == stored | {"format": 2}
    assert all(claim.passes for claim in results.claims) == (name != "results.json")  # there, two have no repair


@pytest.mark.parametrize(("name", "title"), [("results.json", "A lost sign"), ("samples/mutants.json", "A spectrum")])
def test_stored_results_give_a_report(command, tmp_path, name, title):
    assert command("report", STORED / name).returncode == 0
    assert title in (tmp_path / "reports/html/index.html").read_text(encoding="utf-8")


def test_a_claim_that_was_certified_on_samples_does_not_fall(command):
    folder = STORED / "samples"
    run = command("run", folder / "claims.py", "--baseline", folder / "baseline.json", "--json", "-")
    results = json.loads(run.stdout)
    assert [claim["verdict"] for claim in results["claims"]] == ["proved", "proved", "observed"]
    assert [(change["before"], change["regression"]) for change in results["changes"]] == [("tested", False)]


def test_a_stored_baseline_is_met_and_its_witnesses_replay(command):
    stored = json.loads((STORED / "baseline.json").read_bytes())["claims"]
    run = json.loads(command("run", STORED / "claims.py", "--baseline", STORED / "baseline.json", "--json", "-").stdout)
    assert run["changes"] == []
    replayed = {c["id"]: c["evidence"][0]["witness"]["values"] for c in run["claims"] if c["verdict"] == "refuted"}
    assert replayed == {key: claim["witness"] for key, claim in stored.items() if claim["witness"]}
    assert {c["evidence"][0]["layer"] for c in run["claims"] if c["id"] in replayed} == {"exact"}
