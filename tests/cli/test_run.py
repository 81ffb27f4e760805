import json
import os
import signal
import subprocess
import sys
import time

import psutil
import pytest

PAPER = """
print("noise")
book = Claim("p.book", "", Cited("a book"))
lemma = Claim("p.lemma", "", ForAll([t], then=t**2 > t), uses=["p.book"])
theorem = Claim("p.thm", "[bold]x[/]", ForAll([t], then=t**2 + t > -1), uses=["p.lemma"])
"""
REPAIR = 'fix = Claim("p.lemma.repaired", "", ForAll([t], given=[t > {}], then=t**2 > t), repairs="p.lemma")'

UNRULY = """
import os, pathlib, time
from verify.statements.statement import Statement

class Doing(Statement):
    def __init__(self, act):
        self.act = act
    typeset = lambda self: ()
    check = lambda self, effort: self.act()

def hang():
    pathlib.Path("pid.tmp").write_text(str(os.getpid()))
    os.rename("pid.tmp", "pid")
    time.sleep(600)

hangs = Claim("p.hangs", "", Doing(hang))
true = Claim("p.true", "", ForAll([t], then=t**2 + t > -1))
"""


def claims_of(run):
    return {claim["id"]: claim for claim in json.loads(run.stdout)["claims"]}


@pytest.mark.parametrize(("repair", "status"), [("", 1), (REPAIR.format(0), 1), (REPAIR.format(1), 0)])
def test_only_a_repair_that_holds_makes_an_erratum(command, claim_file, tmp_path, repair, status):
    run = command("run", claim_file(PAPER + repair), "--json", "-")
    claims = claims_of(run)
    assert run.returncode == status
    assert claims["p.lemma"]["verdict"] == "refuted"
    assert claims["p.lemma"]["witness"]["values"] == {"t": "0"}
    assert (claims["p.thm"]["verdict"], claims["p.thm"]["rests_on"]) == ("proved", ["p.book", "p.lemma"])
    assert "[bold]x[/]" in run.stderr
    assert (tmp_path / "reports/html/index.html").exists()
    assert not (tmp_path / ".hypothesis").exists()


def test_claims_that_hang_crash_or_overeat_are_undecided_and_the_rest_finish(command, claim_file):
    more = """
dies = Claim("p.dies", "", Doing(os.abort))
raises = Claim("p.raises", "", Doing(lambda: 1 / 0))
quits = Claim("p.quits", "", Doing(exit))
silent = Claim("p.silent", "", Doing(list))
greedy = Claim("p.greedy", "", Doing(lambda: bytearray(2**31)))
"""
    run = command("run", claim_file(UNRULY + more), "--timeout", 5, "--memory", 1024, "--json", "-")
    verdicts = {key: claim["verdict"] for key, claim in claims_of(run).items()}
    assert run.returncode == 1
    assert verdicts.pop("p.true") == "proved"
    assert list(verdicts.values()) == ["undecided"] * 6


@pytest.mark.parametrize(
    ("victim", "number"), [("group", "SIGINT"), ("main", "SIGTERM"), ("main", "SIGKILL"), ("worker", "SIGKILL")]
)
def test_an_interrupted_run_fails_and_leaves_no_process(claim_file, tmp_path, victim, number):
    line = [sys.executable, "-m", "verify", "run", claim_file(UNRULY)]
    with subprocess.Popen(
        line, cwd=tmp_path, start_new_session=True, stderr=subprocess.PIPE, stdout=subprocess.PIPE
    ) as run:
        while not (tmp_path / "pid").exists():
            assert run.poll() is None
            time.sleep(0.05)
        family = psutil.Process(run.pid).children(recursive=True)
        pid = {"group": -run.pid, "main": run.pid, "worker": int((tmp_path / "pid").read_text())}[victim]
        os.kill(pid, getattr(signal, number))
        errors = run.communicate(timeout=60)[1]
    assert run.returncode != 0
    assert b"Traceback" not in errors
    left = psutil.wait_procs(family, timeout=3)[1]
    assert [process for process in left if process.status() != psutil.STATUS_ZOMBIE] == []


def test_results_do_not_depend_on_the_number_of_workers(command):
    targets = ["alt2eg.thm-4.2", "alt2eg.lemma-B.8"]
    one, two = (claims_of(command("run", *targets, "--seed", 7, "--jobs", jobs, "--json", "-")) for jobs in (1, 2))
    assert one == two
    assert one["alt2eg.thm-4.2.nonzero"]["witness"]["values"]["A"] == [["0"]]


@pytest.mark.parametrize(
    "arguments",
    [
        ["run", "nothing"],
        ["run", "."],
        ["run", "--baseline", "none.json"],
        ["show", "alt2eg"],
        ["run", "--scheduler", "x"],
    ],
)
def test_bad_input_is_one_line_and_status_2(command, arguments):
    run = command(*arguments)
    assert (run.returncode, run.stdout, len(run.stderr.splitlines())) == (2, "", 1)


def test_results_are_kept_when_the_report_cannot_be_written(command, claim_file, tmp_path):
    (tmp_path / "taken").write_text("mine")
    run = command("run", claim_file(PAPER), "--report", "taken/html", "--json", "results.json")
    assert run.returncode == 2
    assert len(json.loads((tmp_path / "results.json").read_text())["claims"]) == 3


def test_a_folder_that_turns_unwritable_in_mid_run_keeps_the_last_report(command, claim_file, tmp_path):
    # Root writes anywhere, unless it gives that right up.
    user = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    if user and subprocess.run(" ".join([*user, "true"]), shell=True, capture_output=True).returncode:
        pytest.skip("cannot drop root's rights here")
    command("run", claim_file(PAPER))
    front = tmp_path / "reports/html/index.html"
    before = front.read_bytes()
    locks = UNRULY + 'locks = Claim("p.locks", "", Doing(lambda: os.chmod("reports/html", 0o555) or []))'
    line = [*user, sys.executable, "-m", "verify", "run", claim_file(locks), "--timeout", "2", "--json", "out.json"]
    run = subprocess.run(line, cwd=tmp_path, capture_output=True, text=True)
    assert run.returncode == 2
    assert "Permission denied" in run.stderr.splitlines()[-1]
    assert front.read_bytes() == before
    assert len(json.loads((tmp_path / "out.json").read_text())["claims"]) == 3


def test_list_and_show(command):
    listed = json.loads(command("list", "alt2eg.thm-4.2", "--json", "-").stdout)["claims"]
    assert [claim["repairs"] for claim in listed] == [None, None, "alt2eg.thm-4.2.nonzero"]
    assert "S_res" in command("show", "alt2eg.thm-4.2").stdout
