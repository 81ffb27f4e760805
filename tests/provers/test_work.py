import gc
import sys
import time
from itertools import count

import pytest

from verify.provers.work import NoProof, from_sympy, patience, seconds_left


def test_an_endless_question_gets_no_answer():
    tracer = sys.gettrace()
    assert from_sympy(lambda: max(map(lambda k: -k, count())), 0.01) is None  # noqa: C417
    assert from_sympy(lambda: 7, 100) == 7
    assert sys.gettrace() is tracer


def test_an_inner_search_cannot_outlast_an_outer_one():
    tried = []
    with pytest.raises(NoProof), patience(0):
        for way in range(3):
            tried.append(way)
            with pytest.raises(NoProof), patience(100):
                seconds_left()
    assert tried == [0]


def test_a_pause_of_the_garbage_collector_is_not_charged_to_a_search(monkeypatch):
    now = [0]

    class Slow:
        def __del__(self):
            now[0] += 100

    monkeypatch.setattr(time, "process_time", lambda: now[0])
    with pytest.raises(NoProof), patience(10):
        cycle = Slow()
        cycle.itself = cycle
        del cycle
        gc.collect()
        now.append(seconds_left())
        now[0] += 100
        seconds_left()
    assert now[1] == pytest.approx(10)
