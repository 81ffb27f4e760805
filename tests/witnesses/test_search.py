from hypothesis import strategies
from hypothesis.internal.conjecture import providers

from verify.witnesses.search import search


def test_a_failure_is_shrunk_and_passes_are_counted():
    assert search(strategies.integers(0, 99), lambda n: n < 17, draws=50, seed=0).failure == 17
    assert search(strategies.integers(0, 99), lambda _: True, draws=50, seed=0).draws == 50


def test_the_projects_modules_are_not_searched_for_constants(monkeypatch):
    def harvest():
        raise AssertionError("it was asked for constants")

    monkeypatch.setattr(providers, "_get_local_constants", harvest)
    assert search(strategies.integers(0, 10**9), lambda _: True, draws=200, seed=0).draws == 200
    assert providers._get_local_constants is harvest


def test_the_calls_are_bounded():
    calls = []
    assert search(strategies.integers(0, 99), calls.append, draws=5, seed=0, attempts=7).failure is None
    assert len(calls) == 7
    first = search(strategies.integers(0, 99), lambda n: calls.append(n) or n < 17, draws=50, seed=0, shrinks=0)
    assert first.failure == calls[-1] > 17
