"""Killable worker processes with a time and a memory limit. Signals cannot interrupt FLINT or z3; a kill can."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import closing
from dataclasses import dataclass
from itertools import islice
from typing import TypeVar

import platformdirs
from pebble import ProcessExpired, ProcessPool

Task = TypeVar("Task")
Outcome = TypeVar("Outcome")

CORES = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
# A forked worker starts with the libraries and claim files already loaded. Only Linux forks safely.
_CONTEXT = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")


@dataclass(frozen=True)
class Limits:
    """``timeout`` is in seconds a task, and ``memory`` in MiB a worker."""

    jobs: int = CORES
    timeout: float = 300
    memory: int = 4096


@dataclass(frozen=True)
class Failure:
    """A task that gave no result."""

    why: str


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def prepare(memory: int) -> None:
    """Make this process a worker."""
    signal.signal(signal.SIGTERM, signal.SIG_DFL)  # a Python handler would wait for FLINT to return
    os.dup2(2, 1)  # standard output may be carrying JSON
    # Hypothesis would otherwise leave a cache in the user's working folder.
    os.environ.setdefault("HYPOTHESIS_STORAGE_DIRECTORY", platformdirs.user_cache_dir("minimax-verify"))
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    if sys.platform == "linux":
        import resource

        hard = resource.getrlimit(resource.RLIMIT_DATA)[1]
        resource.setrlimit(resource.RLIMIT_DATA, (memory << 20 if hard < 0 else min(memory << 20, hard), hard))


def _outcome(future: Future[Outcome], limits: Limits) -> Outcome | Failure:
    # Never raised here: a claim's SystemExit(0) would end the run as a success.
    match future.exception():
        case None:
            return future.result()
        case TimeoutError():
            return Failure(f"timed out after {limits.timeout:g} s")
        case ProcessExpired(exitcode=status):
            return Failure(f"the worker died with status {status}")
        case MemoryError():
            return Failure(f"out of memory at {limits.memory} MiB")
        case error:
            return Failure(f"crashed: {type(error).__name__}: {error}")


class Pool:
    """Workers that last until ``close``, which kills whatever they are doing."""

    def __init__(self, limits: Limits) -> None:
        self.limits = limits
        self._pool = ProcessPool(limits.jobs, initializer=prepare, initargs=[limits.memory], context=_CONTEXT)

    def map(self, work: Callable[[Task], Outcome], tasks: Iterable[Task]) -> Iterator[tuple[Task, Outcome | Failure]]:
        """Each task with its outcome, as they finish. Tasks are taken lazily, so there may be any number."""
        waiting = iter(tasks)
        running: dict[Future[Outcome], Task] = {}
        while True:
            for task in islice(waiting, 2 * self.limits.jobs - len(running)):
                running[self._pool.schedule(work, [task], timeout=self.limits.timeout)] = task
            if not running:
                return
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                yield running.pop(future), _outcome(future, self.limits)

    def close(self) -> None:
        self._pool.stop()
        self._pool.join()


def distribute(
    work: Callable[[Task], Outcome], tasks: Iterable[Task], limits: Limits
) -> Generator[tuple[Task, Outcome | Failure], None, None]:
    """``Pool.map`` on a pool of its own; closing the iterator kills the workers."""
    with closing(Pool(limits)) as pool:
        yield from pool.map(work, tasks)
