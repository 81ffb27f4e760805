"""Show and save a run's results."""

from pathlib import Path

from rich.console import Console
from rich.text import Text

from verify.cli import output
from verify.suite.results import Results
from verify.suite.text import change, describe, summary

_FEW = 20


def show_claims(console: Console, results: Results) -> None:
    """A line a claim, then each failure with its witness. A long run leaves out the steps that hold."""
    brief = len(results.claims) > _FEW
    for claim in results.claims:
        if not (brief and claim.step_of and claim.verdict.holds):
            style = "red" if not claim.passes else "yellow" if claim.erratum else "green"
            title = claim.title + " (repaired)" * claim.erratum
            console.print(Text.assemble((f"{claim.verdict:<10} ", style), f"{claim.id}  ", (title, "dim")))
    for claim in results.claims:
        if not claim.passes or (claim.erratum and len(results.claims) == 2):
            console.print("\n" + describe(claim))
    changed = [item for item in results.changes or () if item.before]
    if changed:
        console.print("\nAgainst the baseline:\n" + "\n".join(f"  {change(item)}" for item in changed))
    console.print("\n" + summary(results))


def save(results: Results, json: str | None, report: Path | None, latex: Path | None = None) -> None:
    """The JSON goes first: if the report cannot be written, ``verify report`` can build it from that."""
    from verify.suite.storage import write_atomically

    output.write_json(json, results)
    if latex:
        from verify.report.latex import errata

        write_atomically(latex, errata(results).encode())
    if report:
        from verify.report.site import write

        output.console(json).print(f"Report: {write(results, report)}")
