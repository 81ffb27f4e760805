from verify.cli import publish
from verify.evidence import Evidence, Layer, Plot, Series, Verdict
from verify.suite.results import ClaimResult, Results


def test_workers_set_the_same_pages_as_one_process(tmp_path, monkeypatch):
    monkeypatch.setattr(publish, "_FEW", 2)
    plots = tuple(Plot(f"Run {k}", "step", "distance", (Series("z", (0.0, 1.0), (1.0, k)),)) for k in range(3))
    layer = Evidence(Layer.NUMERIC, Verdict.OBSERVED, "three runs", plots=plots)
    claim = ClaimResult("p.thm-1", "Runs", Verdict.OBSERVED, "", evidence=(layer,))
    results = Results(seed=0, profile="quick", claims=(claim,))
    for jobs in (1, 2):
        publish.save(results, json=None, report=tmp_path / str(jobs), latex=None, jobs=jobs)
    one, two = ((tmp_path / jobs / "pages" / "p.thm-1.html").read_text("utf-8") for jobs in "12")
    assert one == two
    assert two.count("data:image/svg+xml") == len(plots)
