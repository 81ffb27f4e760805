"""``verify show``."""

from typing import Annotated

import typer

from verify.cli import output


def command(
    claim_id: Annotated[str, typer.Argument(metavar="ID", help="A claim's id.")],
    files: Annotated[list[str] | None, typer.Argument(metavar="[FILE]...", help="Where your own claims are.")] = None,
    json: output.JsonOption = None,
) -> None:
    """Print one claim's statement without checking it."""
    from verify.errors import InputError
    from verify.evidence import Formula
    from verify.suite.collection import collect
    from verify.suite.results import FORMAT
    from verify.suite.text import formulas

    entry = collect([*(files or []), claim_id]).entries.get(claim_id)
    if entry is None:
        raise InputError(f"{claim_id} is not one claim; 'verify list {claim_id}' lists what it holds")
    claim, statement = entry.claim, entry.statement.typeset()
    links = {"uses": ", ".join(entry.uses), "repairs": claim.repairs, "step of": claim.step_of, "note": claim.note}
    lines = [*statement, *(Formula(label, text) for label, text in links.items() if text)]
    output.console(json).print(f"{claim.id}  {claim.title}\n{formulas(lines)}\n  written at: {claim.origin}")
    document = {"id": claim.id, "title": claim.title, "uses": entry.uses, "repairs": claim.repairs}
    output.write_json(json, {"format": FORMAT, **document, "statement": statement})
