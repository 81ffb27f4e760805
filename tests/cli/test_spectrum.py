import json
import os
import random
import signal
import subprocess
import sys
import time

import psutil
import pytest


def test_json_alone_on_standard_output(command):
    done = command("spectrum", "[[0,1,0,0],[eps,0,0,0],[0,0,0,0],[0,0,0,-1e-400*I+1e400*eps]]", "--terms=2", "--json=-")
    assert done.returncode == 0
    tiny, *others = json.loads(done.stdout)["branches"]
    assert [(b["order"], b["coefficient"]) for b in others] == [("1/2", [1, 0]), ("1/2", [-1, 0]), ("inf", [0, 0])]
    assert [term["coefficient"] for term in tiny["terms"]] == [
        [0, "-1.0000000000000000e-400"],
        ["1.0000000000000000e+400", 0],
    ]


def test_a_file_with_later_terms_and_a_plot(command, tmp_path):
    (tmp_path / "m.csv").write_text("0,2*eps\n-1,eps^(2/3)\n")
    done = command("spectrum", "m.csv", "--terms", 2, "--json", "out.json", "--plot", "polygon.svg")
    assert done.returncode == 0
    branch = json.loads((tmp_path / "out.json").read_text())["branches"][0]
    found = [(term["order"], term["minimal_polynomial"]) for term in branch["terms"]]
    assert found == [("1/2", ["2", "0", "1"]), ("2/3", ["-1", "2"])]
    assert branch["series"] in done.stdout
    assert "<svg" in (tmp_path / "polygon.svg").read_text()


@pytest.mark.parametrize(("matrix", "cause"), [("[[1,2]]", "not square"), ("[[t]]", "'t'")])
def test_bad_input_gets_one_line(command, matrix, cause):
    done = command("spectrum", matrix)
    (line,) = done.stderr.splitlines()
    assert (done.returncode, done.stdout, cause in line) == (2, "", True)


@pytest.mark.skipif(sys.platform == "win32", reason="sends a signal to a process group")
def test_ctrl_c_stops_the_work(tmp_path):
    rng = random.Random(0)
    rows = (",".join(f"{rng.randrange(10**6)}*eps^{rng.randrange(3)}" for _ in range(30)) for _ in range(30))
    (tmp_path / "m.csv").write_text("\n".join(rows))
    line = [sys.executable, "-m", "verify", "spectrum", "m.csv", "--terms", "50", "--timeout", "120"]
    with subprocess.Popen(line, cwd=tmp_path, start_new_session=True, stderr=subprocess.DEVNULL) as process:
        parent = psutil.Process(process.pid)
        while not any(child.cpu_times().user > 0.5 for child in parent.children(True)):
            assert process.poll() is None
            time.sleep(0.05)
        family = parent.children(recursive=True)
        os.killpg(process.pid, signal.SIGINT)
        assert process.wait(30) == 130
    _, left = psutil.wait_procs(family, timeout=2)
    assert all(child.status() == psutil.STATUS_ZOMBIE for child in left)
