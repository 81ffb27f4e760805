"""A certificate as an argument that a reader can follow. The kernel's rules give each goal; no verdict is computed."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from verify.errors import InputError
from verify.evidence import Formula
from verify.kernel.certificates import decode
from verify.kernel.checker import apply, uses_oracle
from verify.kernel.goals import Goal, Proof, Step
from verify.kernel.meaning import meaning
from verify.kernel.terms import Term
from verify.language.printing import goal_lines, math

# Rules that leave no goal, and so need no replay, by their first word.
_CLOSING = {"evident": "inspection", "algebra": "algebra", "z3": "z3"}
# Rules that only tidy a goal, or add what goes without saying.
_ROUTINE = frozenset(("keep", "rewrite", "simplify", "whole number", "shapes"))
# Rules whose goals are only parts of the conclusion, or conditions on it.
_FINAL = ("split", "combination", "determinants", "expand blocks", "nonzero product", "proportional", "degree")
_WORDS = {
    "split": "Take each part",
    "cases": "Take two cases",
    "suppose": "Take the other alternatives to fail",
    "generalise": "Take an arbitrary value",
    "specialise": "From a hypothesis",
    "instance": "Use another statement",
    "induction": "Argue by induction",
    "combination": "The difference of the sides is a sum of multiples of true relations",
    "determinants": "Block operations make the determinants equal",
    "expand blocks": "Multiply out the blocks",
}


@dataclass
class Argument:
    """Under the further hypotheses ``given``, ``moves`` lead to ``then``, which the ``closer`` settles.

    ``then`` is None where the conclusion is still the one before.
    """

    given: list[Term]
    then: Term | None
    moves: list["ShownStep"] = field(default_factory=list)
    closer: str = ""

    @property
    def rules(self) -> list[str]:
        """All that it uses, at any depth."""
        inner = (name for move in self.moves for side in move.sides for name in side.rules)
        own = (move.rule for move in self.moves if move.rule not in ("have", "split"))
        return list(dict.fromkeys(filter(None, (*own, *inner, self.closer))))


@dataclass(frozen=True)
class ShownStep:
    """A step, the ``sides`` that it must prove first, the facts that it ``gives``, and what ``remains`` to show."""

    rule: str
    sides: list[Argument]
    gives: list[Term]
    remains: Term | None
    weights: list[tuple[Term, ...]]

    @property
    def words(self) -> str:
        return _WORDS.get(self.rule, f"By the rule “{self.rule}”")


@dataclass(frozen=True)
class ShownProof:
    goal: tuple[Formula, ...]
    argument: Argument
    steps: int
    oracle: bool


def _closer(step: Step) -> str:
    return _CLOSING.get(step.rule.partition(" ")[0], "")


def _weights(step: Step) -> list[tuple[Term, ...]]:
    listed = step.args[1:2] if step.rule == "combination" else ()
    return [pair.args for pairs in listed for pair in pairs.args]


def _change(before: Goal, after: Goal) -> tuple[list[Term], Term | None]:
    known = set(before.given)
    return [part for part in after.given if part not in known], None if after.then is before.then else after.then


def _argument(outer: Goal, goal: Goal, steps: Iterator[Step]) -> Argument:
    """Take the steps that close one goal."""
    argument = Argument(*_change(outer, goal))
    for step in steps:
        if closer := _closer(step):
            argument.closer = closer
            break
        left = apply(goal, step)
        # The last goal carries on the argument, unless it is one case among others or a side condition.
        goes_on = bool(left) and step.rule not in (*_FINAL, "cases", "induction")
        sides = [_argument(goal, side, steps) for side in (left[:-1] if goes_on else left)]
        if step.rule != "have":
            sides = [side for side in sides if side.given or side.rules != [_CLOSING["evident"]]]
        gives, remains = _change(goal, left[-1]) if goes_on and step.rule != "have" else ([], None)
        if step.rule not in _ROUTINE and (sides or step.rule != "split"):
            argument.moves.append(ShownStep(step.rule, sides, gives, remains, _weights(step)))
        if not goes_on:
            argument.closer = "" if argument.moves else _CLOSING["evident"]
            break
        goal = left[-1]
    return argument


def _followed(goal: Goal, proof: Proof) -> Argument:
    """A proof with no lemma and no case has nothing to show but its rules and their terms, and needs no replay."""
    # What a hypothesis is specialised to shows among the relations that are combined.
    routine = {*_ROUTINE, "split", *(["specialise"] if any(map(_weights, proof)) else [])}
    main = [step for step in proof if not _closer(step) and step.rule not in routine]
    if all(step.rule in _FINAL for step in main):
        closers = dict.fromkeys(filter(None, map(_closer, proof)))
        return Argument(
            [], None, [ShownStep(step.rule, [], [], None, _weights(step)) for step in main], " and ".join(closers)
        )
    start = meaning(goal)
    return _argument(start, start, iter(proof))


def derivation(text: str) -> ShownProof | None:
    """None if this release cannot follow the certificate."""
    try:
        certificate = decode(text)
        stated, argument = certificate.goal, _followed(certificate.goal, certificate.proof)
        ranges = goal_lines(stated)[: -len(stated.terms)]
        goal = (*ranges, *(Formula("given", math(part)) for part in stated.given), Formula("then", math(stated.then)))
    except (InputError, RecursionError):
        return None
    return ShownProof(goal, argument, len(certificate.proof), uses_oracle(certificate.proof))
