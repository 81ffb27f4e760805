"""Bounds on search. Running out of them loses a proof or a witness, and never changes what one says."""

import gc
import inspect
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import count
from math import inf
from types import FrameType
from typing import TypeVar

T = TypeVar("T")

_CALLS_BETWEEN_LOOKS = 500
_deadline = ContextVar("deadline", default=inf)


class NoProof(Exception):
    """A prover gives up. The message says what it could not show, and that says nothing about its truth."""


class _Exhausted(BaseException):
    """It passes every handler that would try another way, and every cache that would remember a failure."""


class _Clock:
    """Processor time without the garbage collector's, whose pauses grow with all else that the process holds."""

    paused = began = 0.0

    def __call__(self) -> float:
        return time.process_time() - self.paused

    def collecting(self, phase: str, _: object) -> None:
        if phase == "start":
            self.began = time.process_time()
        else:
            self.paused += time.process_time() - self.began


_clock = _Clock()
gc.callbacks.append(_clock.collecting)


def seconds_left() -> float:
    """Ends the search if there are none."""
    if (left := _deadline.get() - _clock()) <= 0:
        raise _Exhausted
    return left


@contextmanager
def patience(seconds: float) -> Iterator[None]:
    """Raises ``NoProof`` once the provers inside have used this much processor time."""
    outer, own = _deadline.get(), _clock() + seconds
    token = _deadline.set(min(outer, own))
    try:
        yield
    except _Exhausted:
        if outer <= own:
            raise
        raise NoProof("the search for a proof ran out of time") from None
    finally:
        _deadline.reset(token)


def from_sympy(question: Callable[[], T], seconds: float) -> T | None:
    """None if SymPy fails, or takes too long. Unlike a timer's signal, a tracer works in any thread."""
    calls = count()

    def look(frame: FrameType, *_: object) -> None:
        # Python drops an exception that is raised while it finalises a generator or an object, or collects garbage.
        code = frame.f_code
        plain = not code.co_flags & inspect.CO_GENERATOR and code.co_name not in ("__del__", "collecting")
        if plain and not next(calls) % _CALLS_BETWEEN_LOOKS:
            seconds_left()

    tracer = sys.gettrace()
    try:
        with patience(seconds):
            try:
                sys.settrace(look)
                return question()
            finally:
                sys.settrace(tracer)
    except MemoryError:
        raise
    except Exception:  # it has many ways to say that it cannot decide a relation, or take a limit
        return None
