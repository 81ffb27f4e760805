"""Show and save a run's results."""

from pathlib import Path

from rich.console import Console
from rich.text import Text

from verify.cli import output
from verify.evidence import Plot
from verify.report import site
from verify.suite.results import Results
from verify.suite.storage import write_atomically
from verify.suite.text import change, describe, summary
from verify.suite.workers import CORES, Failure, Limits, distribute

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


def _figures(results: Results, jobs: int) -> dict[Plot, str | None]:
    """The report's plots, drawn by the workers if there are enough to share out."""
    plots = list(dict.fromkeys(plot for claim in results.claims for item in claim.evidence for plot in item.plots))
    if jobs == 1 or len(plots) < _FEW:
        return {}
    drawn = distribute(site.figure, plots, Limits(jobs))
    return {plot: image for plot, image in drawn if not isinstance(image, Failure)}


def save(results: Results, *, json: str | None, report: Path | None, latex: Path | None, jobs: int | None) -> None:
    """The JSON goes first: if the report cannot be written, ``verify report`` can build it from that."""
    output.write_json(json, results)
    if report:
        output.console(json).print(f"Report: {site.write(results, report, _figures(results, jobs or CORES))}")
    if latex:
        from verify.report.latex import errata

        write_atomically(latex, errata(results).encode())
        output.console(json).print(f"Errata: {latex}")
