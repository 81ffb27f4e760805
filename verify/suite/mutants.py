"""Check mutants, to show that each check can fail, and say what the survivors mean."""

import random
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from verify.effort import Effort
from verify.errors import InputError
from verify.evidence import Verdict
from verify.statements.scalar import NO_VALUE
from verify.statements.statement import Role
from verify.suite.checking import Checked, examine, settled
from verify.suite.collection import Entry
from verify.suite.loading import statement_of
from verify.suite.mutation import as_corollary, mutants
from verify.suite.results import MutantResult
from verify.suite.workers import Pool


@dataclass(frozen=True)
class Trial:
    """Mutant number ``index`` of a claim."""

    file: Path
    id: str
    index: int
    change: str
    role: Role
    effort: Effort


def trials(entries: Iterable[Entry], effort: Effort, most: int | None = None) -> list[Trial]:
    """Each claim's mutants, or a seeded sample of ``most`` of them."""
    found = []
    for entry in entries:
        every = list(enumerate(mutants(entry.statement)))
        if most is not None and most < len(every):
            every = sorted(random.Random(f"{effort.seed}/{entry.claim.id}").sample(every, most), key=lambda m: m[0])
        found += [Trial(entry.file, entry.claim.id, index, m.change, m.role, effort) for index, m in every]
    return found


def attempt(trial: Trial) -> Checked | None:
    """Exact draws first, and every layer only if the mutant survives them. None if it is no statement."""
    try:
        statement = mutants(original := statement_of(trial.file, trial.id))[trial.index].build()
    except InputError:
        return None
    try:
        drawn = statement.draw(trial.effort)
    except ArithmeticError:  # ``examine`` meets it again, and reports it
        drawn = None
    checked = Checked(drawn.verdict, drawn.scope) if drawn and drawn.witness else examine(statement, trial.effort)
    if checked.finished and checked.verdict is Verdict.UNDECIDED and (corollary := as_corollary(statement, original)):
        checked = again if (again := examine(corollary, trial.effort)).verdict is Verdict.PROVED else checked
    return replace(checked, evidence=(), statement=())


_SLACK: dict[Role, tuple[str, str]] = {  # what it means if the mutant is proved, and if it holds on instances
    "conclusion": ("the changed statement is proved too: it says the same, or the original has slack", ""),
    "bound": ("the changed bound is proved too", "the changed bound held on every instance too"),
    "subject": ("proved with this change too", "the change made no difference on any instance"),
    "hypothesis": ("proved with the weaker hypotheses too", "the hypothesis was not needed on any instance"),
}


def _finding(role: Role, original: Verdict, outcome: Checked) -> str:
    """What a survivor shows.

    Nothing explains a crash, a time-out, or a changed conclusion that exact checks neither refute nor prove.
    """
    if outcome.verdict.holds:
        return _SLACK[role][outcome.verdict is not Verdict.PROVED]
    if outcome.verdict is Verdict.REFUTED or not outcome.finished:
        return ""
    if outcome.reason == NO_VALUE:
        return f"it no longer holds, since {NO_VALUE}"
    if original is Verdict.OBSERVED:
        return f"it no longer holds, though floating point cannot refute it: {outcome.reason}"
    return "" if role in ("conclusion", "bound") else f"the change leaves the statement open: {outcome.reason}"


def run_trials(
    planned: list[Trial], originals: Mapping[str, Checked], pool: Pool, progress: Callable[[str], None] = lambda _: None
) -> tuple[MutantResult, ...]:
    results = {}
    for trial, answer in pool.share(attempt, planned):
        progress(trial.id)
        if answer is not None:
            outcome = settled(answer)
            finding = _finding(trial.role, originals[trial.id].verdict, outcome)
            results[trial] = MutantResult(trial.id, trial.change, outcome.verdict, trial.role, finding, outcome.reason)
    return tuple(results[trial] for trial in planned if trial in results)
