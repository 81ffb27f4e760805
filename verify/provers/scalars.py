"""Proves a classical goal about numbers, by handing each part to the prover for its subject."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

from verify.kernel.evident import evident
from verify.kernel.goals import Goal, Proof
from verify.kernel.refusal import Rejected
from verify.kernel.sorts.signature import NUMBER
from verify.kernel.terms import FALSE, Term, is_bound, negated
from verify.provers import induction
from verify.provers.calculus import limits, operators, slopes
from verify.provers.draft import Draft, NoProof, Prover, first
from verify.provers.real.arithmetic import arithmetic, side_condition
from verify.provers.real.asking import Asking
from verify.provers.real.equations import equation, use_definitions
from verify.provers.real.lemmas import BINDERS, closed_subterms
from verify.provers.real.search import BUDGETS
from verify.provers.work import patience

SECONDS = 6


def _binds(term: Term) -> bool:
    return not term.ops.isdisjoint(BINDERS)


def _waits(formula: Term) -> bool:
    """Whether it cannot hold without something about a limit, a sum or an integral that has not been shown."""
    if formula.op in ("and", "or"):
        return (any if formula.op == "and" else all)(map(_waits, formula.args))
    return formula.op in BINDERS or (formula.op == "not" and _waits(formula.args[0]))


def _is_equation(formula: Term) -> bool:
    return formula.op == "=" and formula.args[0].sort in NUMBER


@dataclass(frozen=True)
class ScalarProver:
    """A prover with these ``budgets`` for z3, which may split a goal by cases ``splits`` times over."""

    budgets: Sequence[int] = BUDGETS
    splits: int = 3
    in_hypotheses: bool = True  # whether to work out the operators in them, which a side goal must not do again
    inducts: bool = True
    seconds: float = SECONDS

    def draft(self, goal: Goal) -> Draft:
        return Draft(goal, self, replace(self, budgets=self.budgets[:2], in_hypotheses=False, inducts=False))

    def __call__(self, goal: Goal) -> Proof:
        try:
            with patience(self.seconds):
                return self._prove(self.draft(goal))
        except Rejected as refusal:
            raise NoProof(str(refusal)) from None

    def _prove(self, draft: Draft) -> Proof:
        doubts: list[Term] = []
        self._open(draft, doubts)
        if any(map(_binds, draft.goal.terms)) and not self._is_evident(draft.goal):
            with suppress(NoProof, Rejected):
                if _is_equation(draft.goal.then):
                    return draft.close("algebra")
            use_definitions(draft)
            wants_values = any(part.op == "=" and _binds(part) for part in closed_subterms(draft.goal.then))
            operators.resolve(draft, doubts, wants_values, self.in_hypotheses)
            if not wants_values and not {"sum", "product", "integral"}.isdisjoint(draft.goal.then.ops):
                with suppress(NoProof):
                    return *draft.steps, *self._close(self.draft(draft.goal), list(doubts))
                operators.resolve(draft, doubts, True, self.in_hypotheses)
        return self._close(draft, doubts)

    @staticmethod
    def _is_evident(goal: Goal) -> bool:
        return FALSE in goal.given or evident(goal.given).knows(goal.then)

    def _open(self, draft: Draft, doubts: list[Term]) -> None:
        """Step under the conclusion's quantifiers and implications."""
        while not self._is_evident(draft.goal):
            then = draft.goal.then
            hard = [part for part in then.args if _binds(part) or _is_equation(part)] if then.op == "or" else []
            if then.op == "forall":
                draft.step("generalise")
            elif len(hard) == 1:
                draft.step("suppose", hard[0])
            elif then.op == "eventually" and _binds(then.args[1]):
                limits.eventually(draft, doubts)
            else:
                return

    def _close(self, draft: Draft, doubts: list[Term]) -> Proof:
        self.choose_cases(draft)
        then = draft.goal.then
        if self._is_evident(draft.goal):
            return draft.close("evident")
        if then.op == "and":
            return self._in_parts(draft)
        if _is_equation(then):
            with suppress(NoProof, Rejected):
                return draft.finish(partial(equation, doubts=doubts))
        unsettled = _waits(then)
        if unsettled or _is_equation(then):
            with suppress(NoProof):
                return first(self._splits(draft, doubts, unsettled or "ultimate" in then.ops), "")
        if unsettled:
            raise NoProof("it was not shown that a limit, a sum or an integral has the stated value")
        operators.describe(draft)
        return draft.finish(self._inequality)

    def _inequality(self, goal: Goal) -> Proof:
        """Derivatives and induction are tried before z3 gets its larger budgets."""
        ways: list[Prover] = [slopes.by_slopes] if slopes.applies(goal.then) and len(self.budgets) > 1 else []
        if self.inducts and goal.then.op in ("<", "<="):
            inner = replace(self, inducts=False, budgets=self.budgets[:2])
            ways += [partial(induction.unprompted, n=n, prove=inner) for n in induction.counters(goal.then)]
        briefly: Prover = partial(arithmetic, budgets=self.budgets[:1])
        for way in [briefly, *ways] if ways else []:
            with suppress(NoProof, Rejected), patience(SECONDS / (6 if way is briefly else 2)):
                return way(goal)
        return arithmetic(goal, self.budgets)

    def _in_parts(self, draft: Draft) -> Proof:
        """Each part may use those before it, which are the conditions for its having a value."""
        for part in draft.goal.then.args:
            draft.have(part)
        return draft.close("evident")

    def choose_cases(self, draft: Draft) -> None:
        """Settle those cases that make a term complex, or that stand in an equation."""
        known = Asking(draft, slopes.condition)
        asked: set[Term] = set()
        while True:
            wanted = any(map(_is_equation, closed_subterms(draft.goal.then)))
            cases = [part for part in closed_subterms(*draft.goal.terms) if part.op == "cases"]
            if not (tests := [c.args[0] for c in cases if (wanted or c.sort == "complex") and c.args[0] not in asked]):
                return
            asked.add(tests[0])
            if (fact := next(filter(known.knows, (tests[0], negated(tests[0]))), None)) is not None:
                draft.have(fact, by=side_condition)
                draft.step("simplify", *(part for part in draft.goal.given if "cases" not in part.ops or part is fact))

    def _splits(self, draft: Draft, doubts: list[Term], unsettled: bool) -> Iterator[partial[Proof]]:
        """On a case that is left, or on a condition that an expansion or a power wanted."""
        tests = [part.args[0] for part in closed_subterms(draft.goal.then) if part.op == "cases"]
        wanted = [part for part in doubts if part.op in ("<", "<=", "!=") and not any(map(is_bound, part.free))]
        tests += [part for part in wanted if unsettled or ("pow" in draft.goal.then.ops and part.op == "!=")]
        if self.splits and tests:
            yield partial(
                draft.close, "cases", tests[0], by=replace(self, splits=self.splits - 1, budgets=self.budgets[:1])
            )


prove = ScalarProver()
quickly = ScalarProver(BUDGETS[:1], splits=0, inducts=False, seconds=1)
