"""What a reader must know first, sorted by how much it matters. The verdicts are the run's own."""

from collections import Counter
from dataclasses import dataclass, field

from verify.evidence import Mistake, MistakeKind, Verdict
from verify.report.outline import Item, Outline

# Each kind of mistake, worst first, in the singular and the plural.
KINDS: dict[MistakeKind, tuple[str, str]] = {
    "error": ("error", "errors"),
    "slip": ("slip that changes nothing", "slips that change nothing"),
    "extraction": ("probable fault of the text’s extraction", "probable faults of the text’s extraction"),
    "reading": ("matter of reading", "matters of reading"),
}
WHOSE_KINDS = (
    "A mistake’s kind is a judgement made in the claim files, and not a result of the run. "
    "For the papers that come with minimax-verify, the kinds are model-labelled."
)
WHOSE_STATEMENTS = (
    "A verdict is on a statement as it was encoded, which may be a special case of the paper’s. For the papers "
    "that come with minimax-verify, a model transcribed and encoded each statement: compare it with the paper."
)


@dataclass(frozen=True)
class Findings:
    """Every refuted or undecided claim is in exactly one of ``unsettled``, ``errata``, ``gaps`` and ``slips``.

    ``unsettled`` is undecided, or refuted with no repair that passes, and ``errata`` are repaired statements. Repaired
    steps are grouped by the statement that they lead to. They are ``slips`` only if that statement holds and passes,
    and ``gaps`` if it does not or is not checked. ``resting`` gives, for a statement that is not itself at fault, the
    claims of the first two kinds that its proof rests on.

    ``short`` holds the claims whose verdict is weaker than their ``enough``. ``mistakes`` gives each mistake, worst
    kind first, with the refuted claims that show it.
    """

    unsettled: list[Item] = field(default_factory=list)
    errata: list[Item] = field(default_factory=list)
    resting: dict[Item, list[Item]] = field(default_factory=dict)
    gaps: dict[Item, list[Item]] = field(default_factory=dict)
    slips: dict[Item, list[Item]] = field(default_factory=dict)
    short: list[Item] = field(default_factory=list)
    mistakes: dict[Mistake, list[Item]] = field(default_factory=dict)

    def needing(self, fault: Item) -> list[Item]:
        return [item for item, causes in self.resting.items() if fault in causes]


def falls_short(item: Item) -> bool:
    """Whether a claim fails although nothing speaks against it."""
    return bool(item.claim and item.claim.verdict.holds and not item.claim.passes)


def at_fault(item: Item) -> bool:
    return item.status in (Verdict.REFUTED, Verdict.UNDECIDED)


def is_serious(item: Item) -> bool:
    """Whether a claim is at fault, and is more than a repaired step."""
    return bool(item.claim and at_fault(item) and not (item.claim.erratum and item.claim.step_of))


def is_slight(item: Item) -> bool:
    """Whether a claim's mistake is named, and is less than an error."""
    return bool(item.claim and item.claim.mistake and item.claim.mistake.kind != "error")


def rests_on(item: Item, outline: Outline) -> list[Item]:
    """The claims beneath an item that are neither proved nor certified. What is not checked has its steps' too."""
    if item.claim:
        return outline.known(item.claim.rests_on)
    beneath = dict.fromkeys(found for step in item.steps for found in (*rests_on(step, outline), step))
    return [found for found in beneath if found.status not in (Verdict.PROVED, Verdict.CERTIFIED)]


def _mistakes(outline: Outline) -> dict[Mistake, list[Item]]:
    shown: dict[Mistake, list[Item]] = {}
    for item in outline:
        if item.claim and item.claim.mistake:
            shown.setdefault(item.claim.mistake, []).append(item)
    return {mistake: items for kind in KINDS for mistake, items in shown.items() if mistake.kind == kind}


def tally(findings: Findings) -> str:
    """A sentence that counts the mistakes by kind."""
    kinds = Counter(mistake.kind for mistake in findings.mistakes)
    claims = sum(map(len, findings.mistakes.values()))
    by_kind = ", ".join(_count(number, *KINDS[kind]) for kind, number in kinds.items())
    total = _count(kinds.total(), "mistake", "mistakes")
    return f"{total}, shown by {_count(claims, 'refuted claim', 'refuted claims')}: {by_kind}."


def _count(number: int, singular: str, plural: str) -> str:
    return f"{number} {singular if number == 1 else plural}"


def classify(outline: Outline) -> Findings:
    findings = Findings(short=list(filter(falls_short, outline)), mistakes=_mistakes(outline))
    for item in outline:
        if not (item.claim and at_fault(item)):
            if item.proves is item and (causes := list(filter(is_serious, rests_on(item, outline)))):
                findings.resting[item] = causes
        elif not item.claim.erratum:
            findings.unsettled.append(item)
        elif not item.claim.step_of:
            findings.errata.append(item)
        else:
            goal = item.proves
            harmless = goal.claim and goal.claim.verdict.holds and goal.claim.passes
            (findings.slips if harmless else findings.gaps).setdefault(goal, []).append(item)
    rank = {item: index for index, items in enumerate(findings.mistakes.values()) for item in items}
    papers = list(outline.papers)
    findings.errata.sort(key=lambda item: (papers.index(item.result.paper), rank.get(item, -1)))
    return findings
