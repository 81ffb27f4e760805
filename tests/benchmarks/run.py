"""Time each feature beside its peers. The status is 1 if a target is missed.

Every module in groups/ is a group, with a function ``cases(seed)`` that yields ``measure.Case``.
"""

import argparse
import importlib
import multiprocessing
import pkgutil
import secrets
import signal
import sys
from pathlib import Path

from measure import Case, Setup, Timing, measure
from pebble import ProcessExpired, ProcessPool

ROW = "{:<52} {:>9} {:>7}  {:<12} {:>9} {:>7} {:>9}  {:<16} {}"
# Seconds. A longer run is steady enough to be made once.
LONG_RUN = 1


def timed(setup: Setup, wall: bool, timeout: float) -> Timing | Exception:
    """Measure in a fresh process, which is killed at the time-out."""
    with ProcessPool(1, context=multiprocessing.get_context("spawn")) as pool:
        try:
            return pool.schedule(measure, [setup, wall, timeout]).result()
        except ProcessExpired as error:
            return TimeoutError(timeout) if -error.exitcode in (signal.SIGALRM, signal.SIGPROF) else error
        except Exception as error:
            return error
        finally:
            pool.stop()


def race(case: Case, limit: float) -> dict[str, Timing | Exception]:
    """Run each peer once. One that has used up an earlier peer's time cannot be the fastest, and is stopped."""
    peers = {}
    for name, setup in case.peers.items():
        peers[name] = peer = timed(setup, case.wall, limit)
        if isinstance(peer, Timing):
            limit = max(peer.seconds, 0.001)  # a limit of 0 would switch the timer off
    return peers


def compare(case: Case, repeat: int, timeout: float, patience: float) -> bool:
    """Print the case's row, and say whether it meets its targets."""
    runs = []
    for _ in range(repeat):
        runs.append(timed(case.ours, case.wall, max(timeout, 2 * (case.seconds or 0))))
        if isinstance(runs[-1], Exception):
            print(f"{case.name:<52} FAILED: {runs[-1]!r}")
            return False
        if runs[-1].seconds > LONG_RUN:
            break
    ours = sorted(runs, key=lambda run: run.seconds)[len(runs) // 2]
    beyond = 2 if ours.seconds < patience else 1.01  # after a long run of ours, the peer need only show the target
    limit = max(patience, beyond * (case.target or 1) * ours.seconds)
    peers = race(case, limit)
    finished = {name: peer for name, peer in peers.items() if isinstance(peer, Timing)}
    killed = [name for name, peer in peers.items() if isinstance(peer, TimeoutError)]
    ratio, columns = None, ["", "", "", ""]
    if finished:
        name = min(finished, key=lambda name: finished[name].seconds)
        ratio = finished[name].seconds / ours.seconds
        columns = [name, f"{finished[name].seconds:.3f}", f"{finished[name].mebibytes:.0f}", f"{ratio:.1f}×"]
    elif killed:
        ratio = limit / ours.seconds
        columns = [killed[0], f">{limit:.1f}", "", f">{ratio:.1f}×"]
    targets = {}
    if case.target:
        targets[f"≥ {case.target:g}×"] = ratio is not None and ratio >= case.target
    if case.seconds:
        targets[f"≤ {case.seconds:g} s"] = ours.seconds <= case.seconds
    if case.mebibytes:
        targets[f"≤ {case.mebibytes:g} MiB"] = ours.mebibytes <= case.mebibytes
    notes = ["met" if all(targets.values()) else "MISSED"] if targets else []
    notes += [f"({name} failed: {peers[name]!r:.60})" for name in peers if name not in (*finished, *killed)]
    figures = f"{ours.seconds:.3f}", f"{ours.mebibytes:.0f}"
    print(ROW.format(case.name, *figures, *columns, ", ".join(targets), " ".join(notes)), flush=True)
    return all(targets.values())


def main() -> int:
    known = [module.name for module in pkgutil.iter_modules([str(Path(__file__).with_name("groups"))])]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("groups", nargs="*", metavar="GROUP", help=f"any of {', '.join(known)}; default: all")
    parser.add_argument("--seed", type=int, default=secrets.randbelow(10**6), help="default: a fresh one")
    parser.add_argument("--match", default="", help="only the cases whose name holds this text")
    parser.add_argument("--repeat", type=int, default=3, help="our short runs give the median of this many")
    parser.add_argument("--timeout", type=float, default=60, help="seconds after which a run of ours is killed")
    parser.add_argument(
        "--patience", type=float, default=5, help="seconds after which a peer is stopped, once the target is shown"
    )
    options = parser.parse_args()
    if unknown := [group for group in options.groups if group not in known]:
        parser.error(f"there is no group {unknown[0]}")
    if options.repeat < 1:
        parser.error("--repeat must be at least 1")
    print(f"seed {options.seed}")
    met = []
    for group in options.groups or known:
        print("\n" + ROW.format(group, "ours, s", "MiB", "fastest peer", "peer, s", "MiB", "ratio", "target", ""))
        cases = importlib.import_module(f"groups.{group}").cases(options.seed)
        chosen = (case for case in cases if options.match in case.name)
        met += [compare(case, options.repeat, options.timeout, options.patience) for case in chosen]
    if not met:
        parser.error(f"no case matches {options.match}")
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
