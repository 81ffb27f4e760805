"""A seeded Hypothesis search that shrinks its first failure."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from math import inf
from typing import Any, Generic, TypeVar

import hypothesis
from hypothesis import HealthCheck, Phase, Verbosity, strategies
from hypothesis.errors import Unsatisfiable
from hypothesis.internal.conjecture import providers

T = TypeVar("T")


@dataclass(frozen=True)
class Search(Generic[T]):
    """The smallest failing draw, if any; and how many passing draws there were, in all and in each stratum."""

    failure: T | None
    counts: dict[str, int]

    @property
    def draws(self) -> int:
        return self.counts.get("draws", 0)


class _Failed(Exception):
    pass


class _Spent(BaseException):
    """It passes through Hypothesis, which has no setting for how often it may call a test."""


@contextmanager
def _without_local_constants() -> Iterator[None]:
    """Hypothesis parses every imported module of the project for constants to draw, and has no setting against it.

    That takes half a second, writes a cache into the working directory, and makes a seed's draws depend on imports.
    The name is private. A release that drops it loses us this saving, and nothing else.
    """
    harvest: Any = getattr(providers, "_get_local_constants", None)
    providers._get_local_constants = lambda: providers.Constants()
    try:
        yield
    finally:
        providers._get_local_constants = harvest


def search(
    strategy: strategies.SearchStrategy[T],
    holds: Callable[[T], bool | None],
    *,
    draws: int,
    seed: int,
    strata: Callable[[T], Iterable[str]] = lambda _: (),
    attempts: float = inf,
    shrinks: float = inf,
) -> Search[T]:
    """Test up to ``draws`` draws. ``holds`` returns None for a draw that does not satisfy the hypotheses.

    It is called at most ``attempts`` times to find a failure, and ``shrinks`` more times to make that small.
    """
    counts: Counter[str] = Counter()
    failures: list[T] = []
    calls_left = attempts

    # Every setting is explicit, since Hypothesis changes its defaults when it sees CI.
    @hypothesis.seed(seed)
    @hypothesis.settings(
        max_examples=draws,
        database=None,
        deadline=None,
        derandomize=False,
        phases=[Phase.generate, Phase.shrink],
        print_blob=False,
        report_multiple_bugs=False,
        suppress_health_check=list(HealthCheck),
        verbosity=Verbosity.quiet,
    )
    @hypothesis.given(strategy)
    def test(instance: T) -> None:
        nonlocal calls_left
        outcome = holds(instance)
        calls_left -= 1
        if outcome is not None and not outcome:
            calls_left = calls_left if failures else shrinks
            failures[:] = [instance]
        elif outcome and not failures:
            counts.update(["draws", *strata(instance)])
        if calls_left <= 0:
            raise _Spent
        hypothesis.assume(outcome is not None)
        if not outcome:
            raise _Failed

    with suppress(_Failed, _Spent, Unsatisfiable), _without_local_constants():
        test()
    return Search(failures[0] if failures else None, dict(counts))
