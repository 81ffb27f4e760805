"""Results as plain text, for the terminal, pytest and JUnit."""

import textwrap
from collections import Counter
from collections.abc import Iterable

from verify.evidence import Formula, Verdict, Witness
from verify.suite.results import Change, ClaimResult, Results


def formulas(lines: Iterable[Formula]) -> str:
    return "\n".join(f"  {line.label}: {line.body}" for line in lines)


def _witness(witness: Witness) -> str:
    values = ", ".join(f"{name} = {value}".replace("'", "") for name, value in witness.values.items())
    lines = [Formula("witness", values)] if values else []
    lines += [Formula("predicted", witness.predicted), Formula("actual", witness.actual)]
    text = formulas([*lines, Formula("recheck", witness.recheck)])
    return text + ("\n\n" + textwrap.indent(witness.snippet.rstrip(), "    ") if witness.snippet else "")


def describe(claim: ClaimResult) -> str:
    """Why a claim has its verdict, with its smallest witness."""
    heading = f"{claim.id} is {claim.verdict}: {claim.reason}"
    return heading + ("\n" + _witness(claim.witness) if claim.witness else "")


def summary(results: Results) -> str:
    counts = Counter(claim.verdict for claim in results.claims)
    errata = sum(claim.erratum for claim in results.claims)
    parts = [
        f"{counts[verdict]} {verdict}" + (f" ({errata} repaired)" if verdict is Verdict.REFUTED else "")
        for verdict in Verdict
        if counts[verdict]
    ]
    others = {
        "not checked": len(results.not_checked),
        "below the baseline": sum(item.regression for item in results.changes or ()),
    }
    return ", ".join(parts + [f"{count} {what}" for what, count in others.items() if count])


def change(item: Change) -> str:
    if item.after is None:
        return f"{item.id} has vanished; the baseline has it {item.before}"
    if item.before is None:
        return f"{item.id} is new, and {item.after}"
    return f"{item.id} {'fell' if item.regression else 'went'} from {item.before} to {item.after}"
