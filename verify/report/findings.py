"""What a reader must know first, sorted by how much it matters. The verdicts are the run's own."""

from dataclasses import dataclass, field

from verify.evidence import Verdict
from verify.report.outline import Item, Outline


@dataclass(frozen=True)
class Findings:
    """Every refuted or undecided claim is in exactly one of ``unsettled``, ``errata``, ``gaps`` and ``slips``.

    ``unsettled`` is undecided, or refuted with no repair that holds, and ``errata`` are repaired statements. Repaired
    steps are grouped by the statement that they lead to. They are ``slips`` only if that statement holds, and
    ``gaps`` if it does not or is not checked. ``resting`` gives, for a statement that is not itself at fault, the
    claims of the first two kinds that its proof rests on.
    """

    unsettled: list[Item] = field(default_factory=list)
    errata: list[Item] = field(default_factory=list)
    resting: dict[Item, list[Item]] = field(default_factory=dict)
    gaps: dict[Item, list[Item]] = field(default_factory=dict)
    slips: dict[Item, list[Item]] = field(default_factory=dict)


def at_fault(item: Item) -> bool:
    return item.status in (Verdict.REFUTED, Verdict.UNDECIDED)


def is_serious(item: Item) -> bool:
    """Whether a claim is at fault, and is more than a repaired step."""
    return bool(item.claim and at_fault(item) and not (item.claim.erratum and item.claim.step_of))


def rests_on(item: Item, outline: Outline) -> list[Item]:
    """The refuted, undecided and cited claims beneath an item. What is not checked has them through its steps."""
    if item.claim:
        return outline.known(item.claim.rests_on)
    beneath = [[*rests_on(step, outline), *[step] * at_fault(step)] for step in item.steps]
    return list(dict.fromkeys(found for group in beneath for found in group))


def classify(outline: Outline) -> Findings:
    findings = Findings()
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
            harmless = goal.claim and goal.claim.verdict.holds
            (findings.slips if harmless else findings.gaps).setdefault(goal, []).append(item)
    return findings
