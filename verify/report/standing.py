"""Whether a result survives, from the verdicts on its statement, on its clauses and on what its proof uses."""

from dataclasses import dataclass
from enum import StrEnum

from verify.evidence import STRONGEST_FIRST, Verdict
from verify.report.findings import at_fault, is_serious, rests_on
from verify.report.outline import Item, Outline
from verify.suite.results import suffices

_WEAKEST_LAST = (*STRONGEST_FIRST, Verdict.CITED)


class Survival(StrEnum):
    FALSE = "is false"
    GAP = "has a gap"
    OPEN = "is not settled"
    UNCHECKED = "is not checked"
    REPAIRED = "stands once repaired"
    STANDS = "stands"


@dataclass(frozen=True)
class Standing:
    """``false`` and ``unsettled`` are parts of the statement, and ``faults`` are what its proof cannot use.

    ``steps`` are the repaired lines of its own proof. Of a result that stands, ``evidence`` is the weakest verdict
    among its parts, with each repair in place of what it repairs.
    """

    outcome: Survival
    evidence: Verdict | None
    false: list[Item]
    unsettled: list[Item]
    faults: list[Item]
    steps: list[Item]
    unchecked: list[Item]


def _parts(item: Item) -> list[Item]:
    return [item, *(part for clause in item.clauses for part in _parts(clause))]


def _holds(item: Item) -> bool:
    return bool(item.claim and suffices(item.claim.verdict, item.claim.enough))


def _mended(part: Item) -> Item:
    return next(filter(_holds, part.repairs), part) if part.status == Verdict.REFUTED else part


def _faults(part: Item, outline: Outline) -> list[Item]:
    """A repair names what it uses itself, but it inherits the steps of the printed proof."""
    return list(filter(is_serious, [*rests_on(_mended(part), outline), *part.steps]))


def standing(result: Item, outline: Outline) -> Standing:
    parts = _parts(result)
    checked = [_mended(part) for part in parts if part.claim]
    false = [part for part in parts if part.status == Verdict.REFUTED]
    unsettled = [part for part in checked if part not in false and not _holds(part)]
    faults = {part: [found for found in _faults(part, outline) if found not in parts] for part in parts}
    steps = [item for item in result.family() if at_fault(item) and not is_serious(item)]
    erring = any(step.claim and step.claim.mistake and step.claim.mistake.kind == "error" for step in steps)
    # Only a check of the whole statement can stand in for a proof that has a fault in it.
    exposed = (part for part in parts if _mended(part).status not in (Verdict.PROVED, Verdict.CERTIFIED))
    conditions = {
        Survival.FALSE: any(part in checked for part in false),
        Survival.GAP: any(faults[part] for part in exposed),
        Survival.OPEN: unsettled,
        Survival.UNCHECKED: not result.claim or result.status == Verdict.CITED,
        Survival.REPAIRED: false or erring,
    }
    outcome = next((outcome for outcome, met in conditions.items() if met), Survival.STANDS)
    stands = outcome in (Survival.REPAIRED, Survival.STANDS)
    evidence = max((Verdict(part.status) for part in checked), key=_WEAKEST_LAST.index) if stands else None
    beneath = list(dict.fromkeys(found for part in parts for found in faults[part]))
    return Standing(outcome, evidence, false, unsettled, beneath, steps, [part for part in parts if not part.claim])


def main_results(results: list[Item], outline: Outline) -> list[Item]:
    """A paper's theorems outside its appendices or, if it numbers none, the results that no other uses."""
    theorems = [result for result in results if result.is_theorem]
    return theorems or [result for result in results if not outline.used_by(result)]
