"""``verify run``."""

import os

import typer

from verify.cli import output
from verify.cli.options import Jobs, Memory, ProfileOption, Seed, Targets, Timeout


def command(
    targets: Targets = None,
    json: output.JsonOption = None,
    profile: ProfileOption = "quick",
    seed: Seed = 0,
    jobs: Jobs = None,
    timeout: Timeout = 300,
    memory: Memory = 4096,
) -> None:
    """Check claims and write the report."""
    from verify.suite import workers

    workers.warm_up()

    from verify.statements.statement import Effort
    from verify.suite.collection import collect
    from verify.suite.run import run
    from verify.suite.text import describe, summary

    selection = collect(targets or [])
    limits = workers.Limits(jobs or os.cpu_count() or 1, timeout, memory)
    with output.progress("Checking", len(selection.entries)) as advance:
        results = run(selection, Effort(profile, seed), limits, progress=advance)
    console = output.console(json)
    for claim in results.claims:
        console.print(f"{'erratum' if claim.erratum else claim.verdict:<10} {claim.id}  {claim.title}")
    for claim in results.claims:
        if not claim.passes:
            console.print("\n" + describe(claim))
    console.print("\n" + summary(results))
    output.write_json(json, results)
    raise typer.Exit(0 if results.passes else 1)
