import json
import subprocess
import sys

import pytest

# False in some batches, and in no draw of the main check.
RARE = """
from verify.evidence import Evidence, Layer, Witness
from verify.statements.statement import Statement

class Rare(Statement):
    typeset = lambda self: ()
    check = lambda self, effort: [self.draw(effort)]

    def draw(self, effort):
        if effort.seed > 2**63:
            return Evidence(Layer.RANDOM, Verdict.REFUTED, "", witness=Witness({"seed": str(effort.seed)}, "", "", ""))
        return Evidence(Layer.RANDOM, Verdict.CERTIFIED, "", counts={"draws": 10})

rare = Claim("p.rare", "", Rare())
sound = Claim("p.true", "", ForAll([t], then=t**2 + t > -1))
"""

CLUSTER = """
import sys
from distributed import LocalCluster
with LocalCluster(host="127.0.0.1", processes=False, protocol="tcp", n_workers=2, threads_per_worker=1,
                  dashboard_address="127.0.0.1:0", worker_dashboard_address="127.0.0.1:0") as cluster:
    print(cluster.scheduler_address, flush=True)
    sys.stdin.read()
"""


@pytest.fixture
def scheduler(tmp_path):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", CLUSTER], cwd=tmp_path, text=True, **pipes) as cluster:
        yield cluster.stdout.readline().strip()


def test_a_hunt_gives_one_result_on_one_worker_on_two_and_on_a_cluster(command, claim_file, scheduler):
    hunt = ["run", claim_file(RARE), "--profile", "deep", "--batches", 4, "--json", "-"]
    one, two, cluster = (
        json.loads(command(*hunt, *where).stdout)["claims"]
        for where in (["--jobs", 1], ["--jobs", 2], ["--scheduler", scheduler])
    )
    assert one == two == cluster
    assert [claim["verdict"] for claim in one] == ["refuted", "proved"]
    assert one[1]["evidence"][-1]["counts"]["draws"] > one[1]["evidence"][-2]["counts"]["draws"]
