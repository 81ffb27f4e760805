"""Killable worker processes with a time and a memory limit. Signals cannot interrupt FLINT or z3; a kill can."""

import copy
import ctypes
import gc
import multiprocessing
import os
import platform
import signal
import sys
import threading
import warnings
from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass
from functools import partial
from itertools import islice, pairwise
from pathlib import Path
from typing import Any, TypeVar
from weakref import WeakSet

import platformdirs
from pebble import ProcessExpired, ProcessPool

from verify.errors import InputError

Task = TypeVar("Task")
Outcome = TypeVar("Outcome")

CORES = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
# A forked worker starts with the libraries and claim files already loaded. Only Linux forks safely.
_CONTEXT: Any = copy.copy(multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn"))
_ZERO = 256  # no process has this status
_PATIENCE = 0.5  # seconds between looks at whether the pool still works
_PR_SET_PDEATHSIG = 1
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3
# A worker has one core. BLAS reads these when it loads, and would otherwise reserve memory for every core.
ONE_THREAD = dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"), "1")


class _Worker(_CONTEXT.Process):
    """pebble takes status 0 for a planned retirement, and would leave the task waiting until it timed out."""

    @property
    def exitcode(self) -> int | None:
        return _ZERO if super().exitcode == 0 else super().exitcode


_CONTEXT.Process = _Worker


@dataclass(frozen=True)
class Limits:
    """``timeout`` is in seconds a task, and ``memory`` the MiB that a worker may add to what it inherits."""

    jobs: int = CORES
    timeout: float = 300
    memory: int = 4096


@dataclass(frozen=True)
class Failure:
    """A task that gave no result."""

    why: str
    timed_out: bool = False


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def prepare(memory: int) -> None:
    """Make this process a worker."""
    signal.signal(signal.SIGTERM, signal.SIG_DFL)  # a Python handler would wait for FLINT to return
    gc.freeze()  # what it inherits is no garbage, and to look through that would copy every page
    warnings.filterwarnings("ignore", "It looks like `register_random`")  # Hypothesis misses a frozen referrer
    os.dup2(2, 1)  # standard output may be carrying JSON
    # Hypothesis would otherwise leave a cache in the user's working folder.
    os.environ.setdefault("HYPOTHESIS_STORAGE_DIRECTORY", platformdirs.user_cache_dir("minimax-verify"))
    os.environ.update(ONE_THREAD)
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    if platform.libc_ver()[0] == "glibc":
        # Each z3 context fills large tables. Keep their pages for the next, which would fault them all in again.
        ctypes.CDLL(None).mallopt(_M_MMAP_THRESHOLD, 32 << 20)
        ctypes.CDLL(None).mallopt(_M_TRIM_THRESHOLD, 64 << 20)
    if sys.platform == "linux":
        import resource

        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)  # the thread above cannot run while FLINT does
        inherited = int(Path("/proc/self/statm").read_bytes().split()[5]) * resource.getpagesize()
        soft, hard = inherited + (memory << 20), resource.getrlimit(resource.RLIMIT_DATA)[1]
        resource.setrlimit(resource.RLIMIT_DATA, (soft if hard < 0 else min(soft, hard), hard))


def refusable(work: Callable[[Task], Outcome], task: Task) -> Outcome | InputError:
    """Bad input comes back as a value, since whatever a worker raises counts as a crash."""
    try:
        return work(task)
    except InputError as error:
        return error


def _outcome(future: Future[Outcome], limits: Limits) -> Outcome | Failure:
    # Never raised here: a claim's SystemExit(0) would end the run as a success.
    match future.exception():
        case None:
            return future.result()
        case TimeoutError():
            return Failure(f"timed out after {limits.timeout:g} s", timed_out=True)
        case ProcessExpired(exitcode=status):
            return Failure(f"the worker died with status {0 if status == _ZERO else status}")
        case BrokenProcessPool():
            return Failure("a worker died before it was done")
        case MemoryError():
            return Failure(f"out of memory at {limits.memory} MiB")
        case error:
            return Failure(f"crashed: {type(error).__name__}: {error}")


class Pool:
    """Workers that last until ``close``, which kills whatever they are doing."""

    def __init__(self, limits: Limits) -> None:
        self.limits = limits
        self._new = partial(ProcessPool, limits.jobs, initializer=prepare, initargs=[limits.memory], context=_CONTEXT)
        self._pool = self._new()
        self._futures: WeakSet[Future[Any]] = WeakSet()

    def _mend(self) -> None:
        """If a worker dies between tasks, pebble gives up the pool, and never answers the tasks that were waiting."""
        if not self._pool.active:
            self.close()
            for future in self._futures:
                if not future.done():
                    future.set_exception(BrokenProcessPool())
            self._pool = self._new()

    def _schedule(self, work: Callable[[Task], Outcome], task: Task) -> Future[Outcome]:
        self._mend()
        future = self._pool.schedule(work, [task], timeout=self.limits.timeout)
        self._futures.add(future)
        return future

    def _finished(self, futures: Collection[Future[Outcome]]) -> set[Future[Outcome]]:
        """Wait for at least one."""
        while not (done := wait(futures, _PATIENCE, FIRST_COMPLETED).done):
            self._mend()
        return done

    def submit(self, work: Callable[[Task], Outcome], task: Task) -> Callable[[], Outcome | Failure]:
        """Start a task, and return what waits for its outcome."""
        future = self._schedule(work, task)
        return lambda: _outcome(self._finished([future]).pop(), self.limits)

    def map(self, work: Callable[[Task], Outcome], tasks: Iterable[Task]) -> Iterator[tuple[Task, Outcome | Failure]]:
        """Each task with its outcome, as they finish. Tasks start in order and are taken lazily, in any number."""
        return self._drain(work, [iter(tasks)] * (2 * self.limits.jobs))

    def share(self, work: Callable[[Task], Outcome], tasks: Sequence[Task]) -> Iterator[tuple[Task, Outcome | Failure]]:
        """As ``map``, but neighbouring tasks mostly go to one worker, which has what they import and cache.

        Each stretch has one task under way, so the worker that ends it is the only one free to take the next.
        """
        cuts = [len(tasks) * number // self.limits.jobs for number in range(self.limits.jobs + 1)]
        stretches = [deque(tasks[start:end]) for start, end in pairwise(cuts)]
        return self._drain(work, [_stealing(stretch, stretches) for stretch in stretches])

    def _drain(
        self, work: Callable[[Task], Outcome], sources: Iterable[Iterator[Task]]
    ) -> Iterator[tuple[Task, Outcome | Failure]]:
        """Keep one task of each source under way."""
        running: dict[Future[Outcome], tuple[Task, Iterator[Task]]] = {}

        def advance(source: Iterator[Task]) -> None:
            running.update((self._schedule(work, task), (task, source)) for task in islice(source, 1))

        for source in sources:
            advance(source)
        while running:
            for future in self._finished(running):
                task, source = running.pop(future)
                yield task, _outcome(future, self.limits)
                advance(source)

    def close(self) -> None:
        self._pool.stop()
        self._pool.join()


def _stealing(own: deque[Task], stretches: Sequence[deque[Task]]) -> Iterator[Task]:
    """A stretch's tasks; when they run out, the later half of the longest stretch that is left."""
    while longest := own or max(stretches, key=len):
        if not own:
            own.extendleft([longest.pop() for _ in range((len(longest) + 1) // 2)])
        yield own.popleft()
