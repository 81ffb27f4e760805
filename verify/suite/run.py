"""Check a selection of claims and put their results together."""

import graphlib
import os
import platform
import shlex
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import cache
from importlib.metadata import version

from verify.effort import Effort
from verify.evidence import Values, Verdict, smallest_witness
from verify.suite.checking import Check, Checked, perform, settled
from verify.suite.claim import Claim, PaperClaim
from verify.suite.collection import Entry, Selection
from verify.suite.results import ClaimResult, Results, Unchecked, suffices
from verify.suite.workers import Pool

_LIBRARIES = ("minimax-verify", "sympy", "mpmath", "python-flint", "z3-solver", "hypothesis", "numpy", "scipy")


@cache
def _versions() -> dict[str, str]:
    return {"python": platform.python_version()} | {name: version(name) for name in _LIBRARIES}


def _command(entry: Entry, effort: Effort) -> str:
    target = entry.claim.id if entry.bundled else os.path.relpath(entry.file)
    return shlex.join(["verify", "run", target, "--profile", effort.profile, "--seed", str(effort.seed)])


def _fair(claim: Claim, outcome: Checked) -> Checked:
    """A counterexample to what was read is none to a paper that may mean something else."""
    if isinstance(claim, PaperClaim) and claim.doubt and outcome.verdict is Verdict.REFUTED:
        return replace(outcome, verdict=Verdict.UNDECIDED, reason=f"false as it was read, but {claim.doubt}")
    return outcome


def assemble(selection: Selection, checked: Mapping[str, Checked], effort: Effort) -> Results:
    """Add what depends on several claims: what each rests on, and which refutations are errata."""
    entries = selection.entries
    checked = {key: _fair(entry.claim, checked[key]) for key, entry in entries.items()}
    ancestors: dict[str, set[str]] = {}
    for key in graphlib.TopologicalSorter({key: entry.uses for key, entry in entries.items()}).static_order():
        shaky = {used for used in entries[key].uses if not checked[used].verdict.reaches(Verdict.CERTIFIED)}
        ancestors[key] = shaky.union(*(ancestors[used] for used in entries[key].uses))
    sound = {key for key, entry in entries.items() if suffices(checked[key].verdict, Verdict(entry.claim.enough))}
    repaired = {entries[key].claim.repairs for key in sound}
    claims = []
    for key, entry in entries.items():
        claim, outcome = entry.claim, checked[key]
        refuted = outcome.verdict is Verdict.REFUTED
        claims.append(
            ClaimResult(
                key,
                claim.title,
                outcome.verdict,
                outcome.reason,
                uses=entry.uses,
                rests_on=tuple(sorted(ancestors[key])),
                repairs=claim.repairs,
                step_of=claim.step_of or (entries[claim.repairs].claim.step_of if claim.repairs else None),
                erratum=refuted and key in repaired,
                note=claim.note,
                enough=Verdict(claim.enough),
                mistake=claim.mistake if refuted else None,
                command=_command(entry, effort),
                printed=claim.printed_lines(),
                statement=outcome.statement or entry.statement.typeset(),
                witness=smallest_witness(outcome.evidence) if refuted else None,
                evidence=outcome.evidence,
            )
        )
        if isinstance(claim, PaperClaim):
            claims[-1] = replace(claims[-1], source=claim.source, written=claim.written, declare=claim.declare)
    return Results(
        seed=effort.seed,
        profile=effort.profile,
        claims=tuple(claims),
        not_checked=tuple(Unchecked(item.id, item.title, item.why, item.source) for item in selection.not_checked),
        papers=selection.papers,
        versions=_versions(),
    )


def check_all(
    entries: Iterable[Entry],
    effort: Effort,
    pool: Pool,
    *,
    witnesses: Mapping[str, Values] | None = None,
    progress: Callable[[str], None] = lambda _: None,
) -> dict[str, Checked]:
    """Check each claim in a worker. ``witnesses`` are replayed first; ``progress`` hears each finished id."""
    tasks = [Check(entry.file, entry.claim.id, effort, (witnesses or {}).get(entry.claim.id)) for entry in entries]
    checked = {}
    for task, outcome in pool.share(perform, tasks):
        checked[task.id] = settled(outcome)
        progress(task.id)
    return checked
