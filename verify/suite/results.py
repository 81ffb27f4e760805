"""A run's results: plain data that the terminal, JSON, HTML and pytest all show."""

from dataclasses import dataclass, field, replace
from typing import Literal, TypeVar

from verify.evidence import Evidence, Formula, Mistake, Source, Verdict, Witness

FORMAT = 2
V = TypeVar("V", Verdict, Verdict | None)


def from_format_1(verdict: V) -> V:
    """Format 1 said ``certified`` of samples too."""
    return Verdict.TESTED if verdict is Verdict.CERTIFIED else verdict


def suffices(verdict: Verdict, enough: Verdict) -> bool:
    """Whether a claim passes on its own verdict, with no repair."""
    return verdict.reaches(enough) or verdict is Verdict.CITED


@dataclass(frozen=True)
class ClaimResult:
    """One claim's verdict and all that is needed to show it.

    ``rests_on`` lists its ancestors that are neither proved nor certified. An ``erratum`` is refuted and has a repair
    that passes. ``command`` repeats the check. ``printed`` transcribes the paper, and ``statement`` is what was
    checked. A link of a paper has a ``source``, the LaTeX that is ``written`` there, and perhaps kinds and names to
    ``declare``.
    """

    id: str
    title: str
    verdict: Verdict
    reason: str
    uses: tuple[str, ...] = ()
    rests_on: tuple[str, ...] = ()
    repairs: str | None = None
    step_of: str | None = None
    erratum: bool = False
    note: str = ""
    enough: Verdict = Verdict.CERTIFIED
    mistake: Mistake | None = None
    command: str = ""
    printed: tuple[Formula, ...] = ()
    statement: tuple[Formula, ...] = ()
    witness: Witness | None = None
    evidence: tuple[Evidence, ...] = ()
    source: Source | None = None
    written: str = ""
    declare: tuple[tuple[str, str], ...] = ()

    @property
    def passes(self) -> bool:
        return suffices(self.verdict, self.enough) or self.erratum

    def upgraded(self) -> "ClaimResult":
        """From format 1, under which every verdict that held was enough."""
        verdict = from_format_1(self.verdict)
        evidence = tuple(replace(item, verdict=from_format_1(item.verdict)) for item in self.evidence)
        enough = verdict if verdict.holds and verdict is not Verdict.PROVED else self.enough
        return replace(self, verdict=verdict, evidence=evidence, enough=enough)


@dataclass(frozen=True)
class Unchecked:
    """Something that a paper states and no claim covers. It has no verdict; reports list it, with ``why``."""

    id: str
    title: str
    why: str
    source: Source | None = None


@dataclass(frozen=True)
class Change:
    """A difference from the baseline. ``before`` is None for a new claim, and ``after`` for one that vanished."""

    id: str
    before: Verdict | None
    after: Verdict | None
    regression: bool


@dataclass(frozen=True)
class MutantResult:
    """A mechanical change to a claim's statement, and the verdict on the changed statement.

    Only ``refuted`` is a kill. ``finding`` says what a survivor means, and is empty if nothing explains it.
    """

    claim: str
    change: str
    verdict: Verdict
    role: Literal["conclusion", "bound", "subject", "hypothesis"]
    finding: str = ""
    reason: str = ""

    @property
    def unexplained(self) -> bool:
        return self.verdict is not Verdict.REFUTED and not self.finding


@dataclass(frozen=True, kw_only=True)
class Results:
    """``papers`` maps the first segment of an id to its paper's title. ``changes`` is None with no baseline."""

    format: int = FORMAT
    seed: int
    profile: str
    claims: tuple[ClaimResult, ...]
    not_checked: tuple[Unchecked, ...] = ()
    papers: dict[str, str] = field(default_factory=dict)
    versions: dict[str, str] = field(default_factory=dict)
    changes: tuple[Change, ...] | None = None
    mutants: tuple[MutantResult, ...] = ()

    @property
    def passes(self) -> bool:
        return all(claim.passes for claim in self.claims) and not any(c.regression for c in self.changes or ())

    def upgraded(self) -> "Results":
        """From format 1."""
        changes = self.changes and tuple(
            replace(item, before=from_format_1(item.before), after=from_format_1(item.after)) for item in self.changes
        )
        mutants = tuple(replace(item, verdict=from_format_1(item.verdict)) for item in self.mutants)
        claims = tuple(claim.upgraded() for claim in self.claims)
        return replace(self, format=FORMAT, claims=claims, changes=changes, mutants=mutants)
