"""What a worker does with one claim."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

from verify.evidence import Evidence, Formula, Values, Verdict
from verify.statements.statement import Effort, Profile, Statement
from verify.suite.claim import Claim
from verify.suite.loading import load


@dataclass(frozen=True)
class Check:
    """A claim to check. ``stored`` is the baseline's witness, which is replayed first."""

    file: Path
    id: str
    effort: Effort
    stored: Values | None = None


@dataclass(frozen=True)
class Checked:
    verdict: Verdict
    reason: str
    evidence: tuple[Evidence, ...] = ()
    statement: tuple[Formula, ...] = ()


@cache
def _claims(file: Path) -> dict[str, Claim]:
    return {item.id: item for item in load(file) if isinstance(item, Claim)}


def statement_of(file: Path, claim_id: str) -> Statement:
    return _claims(file)[claim_id].statement


def examine(statement: Statement, effort: Effort, stored: Values | None = None) -> Checked:
    """Run every layer. If one crashes the statement is undecided, and the evidence so far is kept."""
    evidence: list[Evidence] = []
    try:
        if stored is not None and (replayed := statement.replay(stored)):
            evidence.append(replayed)
        for item in statement.check(effort):
            evidence.append(item)
    except MemoryError:
        raise
    except Exception as error:
        verdict, reason = Verdict.UNDECIDED, f"a layer crashed: {type(error).__name__}: {error}"
    else:
        verdict, reason = statement.weigh(evidence)
    return Checked(verdict, reason, tuple(evidence), statement.typeset())


def check(statement: Statement, *, profile: Profile = "quick", seed: int = 0) -> Checked:
    """Check one statement in this process, with no time or memory limit."""
    return examine(statement, Effort(profile, seed))


def perform(task: Check) -> Checked:
    return examine(statement_of(task.file, task.id), task.effort, task.stored)
