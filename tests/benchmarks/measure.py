"""What a group of benchmarks lists, and how one side of a case is timed."""

import resource
import signal
import sys
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

# Builds its input, untimed, and returns the call to time. It runs in a fresh process, so it must pickle:
# a module-level function, or a ``functools.partial`` of one.
Setup = Callable[[], Callable[[], object]]


@dataclass(frozen=True)
class Case:
    """We must be ``target`` times as fast as the fastest peer, and within ``seconds`` and ``mebibytes``, where set.

    The clock is the processor's, unless ``wall`` is set: use that for work that starts other processes.
    """

    name: str
    ours: Setup
    peers: Mapping[str, Setup] = field(default_factory=dict)
    target: float | None = None
    seconds: float | None = None
    mebibytes: float | None = None
    wall: bool = False


@dataclass(frozen=True)
class Timing:
    """``mebibytes`` is the peak of the largest single process, its imports included."""

    seconds: float
    mebibytes: float


def processor_time() -> float:
    """While a timer on the processor's clock runs, Linux advances ``time.process_time`` only at its ticks."""
    usage = resource.getrusage(resource.RUSAGE_SELF)
    return usage.ru_utime + usage.ru_stime


def measure(setup: Setup, wall: bool, timeout: float) -> Timing:
    """Time one call. A second one would find the first one's caches."""
    call = setup()
    time.sleep(0.3)  # OpenBLAS's idle threads spin for a while after NumPy loads, and would be charged to the call
    clock = time.perf_counter if wall else processor_time
    # The system kills the process after ``timeout`` on the same clock, so a time-out is a true lower bound.
    timer, alarm = (signal.ITIMER_REAL, signal.SIGALRM) if wall else (signal.ITIMER_PROF, signal.SIGPROF)
    signal.signal(alarm, signal.SIG_DFL)
    signal.setitimer(timer, timeout)
    start = clock()
    call()
    seconds = clock() - start
    signal.setitimer(timer, 0)
    peak = max(resource.getrusage(who).ru_maxrss for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return Timing(seconds, peak / (2**20 if sys.platform == "darwin" else 2**10))
