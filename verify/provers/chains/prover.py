"""Puts the author's lemmas to use, and joins them with the hypotheses."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from verify.kernel.evident import evident
from verify.kernel.goals import Goal, Proof
from verify.kernel.refusal import Rejected
from verify.kernel.terms import Term
from verify.provers.chains.gronwall import gronwall
from verify.provers.chains.instances import instantiate, match_sums
from verify.provers.chains.linear import is_algebraic, is_relation, linear, plainly
from verify.provers.draft import Draft, NoProof, Prover
from verify.provers.induction import showing
from verify.provers.real.arithmetic import abstractly
from verify.provers.real.search import BUDGETS
from verify.provers.scalars import ScalarProver

# What is left between lemmas is meant to be easy, and a statement with a gap should not take long to say so.
_briefly = ScalarProver(BUDGETS[:2], inducts=False, seconds=2)


class Use(NamedTuple):
    """A classical goal, the way to its proof, and values for some of its variables."""

    lemma: Goal
    proof: Callable[[], Proof]
    values: Mapping[Term, Term]


def _opened(goal: Goal) -> Draft:
    """Step under the conclusion's quantifiers and premises."""
    draft = Draft(goal, _joined)
    while (then := draft.goal.then).op in ("forall", "or") and then.args and then not in draft.goal.given:
        if then.op == "forall":
            draft.step("generalise")
        else:
            draft.step("suppose", then.args[-1])
    return draft


def _joined(goal: Goal, in_time: bool = False) -> Proof:
    """With ``in_time``, Grönwall's inequality is tried too."""
    draft = _opened(goal)
    if evident(draft.goal.given).knows(draft.goal.then):
        return draft.close("evident")
    if draft.goal.then.op == "and":
        for part in draft.goal.then.args:
            draft.have(part, by=partial(_joined, in_time=in_time))
        return draft.close("evident")
    ways: list[Prover] = [_by_cases, linear]
    if is_algebraic(draft.goal.then):  # a lemma's hypothesis is seldom a combination of the others
        ways.insert(2 if in_time else 1, plainly)
    ways += [partial(gronwall, prover=_joined)] if in_time else []
    for way in ways:
        with suppress(NoProof, Rejected):
            return draft.finish(way)
    return draft.finish(_by_instances)


def _by_cases(goal: Goal) -> Proof:
    """Several hypotheses give the conclusion, each under a premise, and one of the premises must hold."""
    cases = [part for part in goal.given if part.op == "or" and goal.then in part.args]
    if len(cases) < 2 or not is_relation(goal.then):
        raise NoProof("there are no cases")
    draft = Draft(goal, plainly)
    abstractly(draft, cases, goal.then, goal.then.args)
    return draft.close("evident")


def _by_instances(goal: Goal) -> Proof:
    draft = Draft(goal, _briefly)
    if any(part.op == "forall" for part in goal.given):
        instantiate(draft)
        match_sums(draft, _joined)
        draft.step("keep", *(part for part in draft.goal.given if "forall" not in part.ops))
        with suppress(NoProof, Rejected):
            return draft.finish(linear)
    return draft.finish()


def prove(goal: Goal, uses: Sequence[Use] = ()) -> Proof:
    """Each lemma's hypotheses are shown from the goal's and from the lemmas before it."""
    draft = _opened(goal)
    for count, use in enumerate(uses, 1):

        def side(part: Goal, use: Use = use, count: int = count) -> Proof:
            with showing(f"lemma {count} holds" if part == use.lemma else f"the hypotheses of lemma {count} are met"):
                return use.proof() if part == use.lemma else _joined(part)

        pairs = (Term("list", *pair) for pair in use.values.items())
        draft.step("instance", Term("list", *use.lemma.given), use.lemma.then, *pairs, by=side)
    with showing("the conclusion follows"):
        return draft.finish(partial(_joined, in_time=True))
