"""Files that release 0.1.0 wrote must open whole in every later release."""

import json
from pathlib import Path

from verify.suite import storage
from verify.suite.results import Results

STORED = Path(__file__).with_name("format-1")


def test_stored_results_lose_nothing_and_give_a_report(command, tmp_path):
    path = STORED / "results.json"
    assert json.loads(storage.encode(storage.read(path, Results, "results"))) == json.loads(path.read_bytes())
    assert command("report", path).returncode == 0
    assert "A lost sign" in (tmp_path / "reports/html/index.html").read_text(encoding="utf-8")


def test_a_stored_baseline_is_met_and_its_witnesses_replay(command):
    stored = json.loads((STORED / "baseline.json").read_bytes())["claims"]
    run = json.loads(command("run", STORED / "claims.py", "--baseline", STORED / "baseline.json", "--json", "-").stdout)
    assert run["changes"] == []
    replayed = {c["id"]: c["evidence"][0]["witness"]["values"] for c in run["claims"] if c["verdict"] == "refuted"}
    assert replayed == {key: claim["witness"] for key, claim in stored.items() if claim["witness"]}
    assert {c["evidence"][0]["layer"] for c in run["claims"] if c["id"] in replayed} == {"exact"}
