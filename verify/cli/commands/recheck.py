"""``verify recheck``."""

from collections import Counter
from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from verify.cli.options import Jobs, Memory

_STATUSES = {"holds": 0, "refused": 1, "unreadable": 2}


def _say(line: str, *, err: bool = False) -> None:
    """A certificate comes from someone else. Nothing in it may start a line of its own, or steer the terminal."""
    typer.echo("".join(mark if mark.isprintable() else "?" for mark in line), err=err)


def command(
    targets: Annotated[list[Path], Argument(metavar="DIR|FILE...", help="What 'verify run --certificates' wrote.")],
    jobs: Jobs = None,
    timeout: Annotated[float, Option(min=0.001, help="Seconds for each certificate.")] = 60,
    memory: Memory = 4096,
) -> None:
    """Replay certificates in the kernel alone, and print what each proves."""
    from verify.suite import rechecking, workers

    files = rechecking.certificate_files(targets)
    outcomes: Counter[str] = Counter()
    by_oracle = 0
    with closing(workers.Pool(workers.Limits(min(jobs or workers.CORES, len(files)), timeout, memory))) as pool:
        answers: dict[Path, rechecking.Rechecked | workers.Failure] = {}
        arriving = pool.share(rechecking.recheck, files)  # neighbours often have lemmas in common
        for file in files:
            while file not in answers:
                answers.update([next(arriving)])
            found = rechecking.settled(answers.pop(file))
            outcomes[found.outcome] += 1
            by_oracle += found.oracle
            if found.outcome == "unreadable":
                _say(f"verify: cannot read the certificate {file}: {found.why}", err=True)
                continue
            how = found.why or ("with z3 as its oracle" if found.oracle else "with no oracle")
            _say(f"{found.outcome:<8} {file}  [{how}]")
            for line in found.goal:
                _say(f"  {line.label}: {line.body}")
    failures = "".join(f", {outcomes[kind]} {kind}" for kind in ("refused", "unreadable") if outcomes[kind])
    typer.echo(f"\n{outcomes['holds']} of {len(files)} certificates hold ({by_oracle} with z3 as the oracle){failures}")
    raise typer.Exit(max(_STATUSES[kind] for kind in outcomes))
