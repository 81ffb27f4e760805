import math
import os
import signal
import time
from contextlib import closing

import pytest

from verify.suite.workers import Failure, Limits, Pool


@pytest.mark.parametrize(("jobs", "count"), [(1, 5), (3, 0), (3, 2), (3, 40)])
def test_shared_tasks_are_each_done_once(jobs, count):
    with closing(Pool(Limits(jobs))) as pool:
        assert sorted(pool.share(math.factorial, range(count)[::-1])) == [(n, math.factorial(n)) for n in range(count)]


def test_a_task_that_fails_does_not_end_its_stretch():
    with closing(Pool(Limits(1))) as pool:
        outcomes = dict(pool.share(math.factorial, [-1, 3]))
    assert isinstance(outcomes[-1], Failure)
    assert outcomes[3] == 6


def pid(_):
    return os.getpid()


@pytest.mark.parametrize("pause", [0, 0.5])
def test_a_worker_killed_between_tasks_neither_hangs_nor_ends_the_run(pause):
    with closing(Pool(Limits(1))) as pool:
        os.kill(pool.submit(pid, None)(), signal.SIGKILL)
        time.sleep(pause)
        waiting = [pool.submit(len, bytes(10**6)) for _ in range(3)]  # more than a pipe holds
        assert all(outcome() == 10**6 or isinstance(outcome(), Failure) for outcome in waiting)
        assert pool.submit(math.factorial, 3)() == 6
