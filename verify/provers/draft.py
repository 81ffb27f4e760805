"""A proof in the making. Provers try steps with the kernel's own rules, and the kernel checks the whole result."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from verify.kernel.checker import apply
from verify.kernel.goals import Goal, Proof, Step
from verify.kernel.refusal import Rejected
from verify.kernel.terms import Term
from verify.provers.work import NoProof as NoProof, seconds_left

T = TypeVar("T")


# Takes a classical goal, and raises ``NoProof`` if it fails.
Prover = Callable[[Goal], Proof]


def first(attempts: Iterable[Callable[[], T]], why: str) -> T:
    """The result of the first attempt that succeeds."""
    for attempt in attempts:
        try:
            return attempt()
        except (NoProof, Rejected):
            continue
    raise NoProof(why)


class Draft:
    """The steps so far, and the one ``goal`` that they leave. A step that fails changes neither.

    ``prover_for_sides`` is for the goals of steps that are merely tried, and so gives up sooner.
    """

    def __init__(self, goal: Goal, prover: Prover, prover_for_sides: Prover | None = None) -> None:
        self.goal, self.prover, self.prover_for_sides = goal, prover, prover_for_sides or prover
        self.steps: Proof = ()

    def step(self, rule: str, *args: Term, by: Prover | None = None) -> None:
        """Apply a rule, prove all but the last of the goals that it leaves, and go on with that one."""
        seconds_left()
        *sides, goal = apply(self.goal, step := Step(rule, args))
        self.steps += (step, *(inner for side in sides for inner in (by or self.prover)(side)))
        self.goal = goal

    def have(self, lemma: Term, by: Prover | None = None) -> None:
        if lemma not in self.goal.given:
            self.step("have", lemma, by=by)

    def close(self, rule: str, *args: Term, by: Prover | None = None) -> Proof:
        """Apply a rule, and prove every goal that it leaves."""
        goals = apply(self.goal, step := Step(rule, args))
        return (*self.steps, step, *(inner for goal in goals for inner in (by or self.prover)(goal)))

    def finish(self, by: Prover | None = None) -> Proof:
        return (*self.steps, *(by or self.prover)(self.goal))
