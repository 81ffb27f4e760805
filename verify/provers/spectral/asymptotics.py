"""Proves goals about a game's eigenvalues as ε → 0⁺, and about its stability for large τ."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache, partial

from flint import fmpq

from verify.evidence import Formula, Table
from verify.kernel import oracle
from verify.kernel.evident import evident
from verify.kernel.goals import Goal, Proof
from verify.kernel.rules.asymptotics import bound_in
from verify.kernel.spectra.branches import new_variables
from verify.kernel.spectra.games import KEYS, GameTerms
from verify.kernel.spectra.scales import Scale, Scales
from verify.kernel.terms import FALSE, ONE, TRUE, Term, equal, is_bound, negated, rebuilt, subterms
from verify.provers import scalars
from verify.provers.draft import Draft, NoProof
from verify.provers.real.search import BUDGETS
from verify.provers.spectral import weights
from verify.provers.spectral.account import account

_BINDERS = frozenset({"forall", "asymptotics", "eventually"})


def _memberships(*terms: Term) -> list[tuple[Term, ...]]:
    return [part.args for part in subterms(*terms) if part.op == "among"]


def _instances(hypothesis: Term, known: list[tuple[Term, Term]]) -> Iterator[tuple[Term, ...]]:
    """Known values of the keys for all the variables of a hypothesis."""
    if hypothesis.op != "forall":
        yield ()
        return
    x, body = hypothesis.args
    ranges = {values for name, values in _memberships(body) if name is x}
    yield from ((t, *more) for t, values in known if values in ranges for more in _instances(body, known))


def about_values(goal: Goal) -> Proof:
    """A goal about parameters and values of the keys. Each hypothesis on a key is used for each value in sight."""
    draft = Draft(goal, about_values)
    if evident(goal.given).knows(goal.then):
        return draft.close("evident")
    known = [(t, values) for t, values in _memberships(*goal.terms) if not is_bound(t)]
    for hypothesis in goal.given:
        for values in filter(None, _instances(hypothesis, known)):
            draft.step("specialise", hypothesis, *values)
    draft.step("keep", *(part for part in draft.goal.given if _BINDERS.isdisjoint(part.ops)))
    for budget in BUDGETS[:2]:
        for method in oracle.METHODS:
            if (answer := oracle.ask(draft.goal, method, budget)).unsatisfiable:
                return draft.close(f"z3 by {method}")
            if answer.model is not None:
                raise NoProof("a condition on the keys and the parameters does not follow from the hypotheses")
    raise NoProof("z3 does not settle a condition on the keys and the parameters")


@lru_cache(maxsize=256)  # a theorem and its clauses share their hypotheses
def _follows(goal: Goal) -> bool:
    with suppress(NoProof):
        return bool(about_values(goal))
    return False


def _side(goal: Goal) -> Proof:
    if goal.then.op == "=" and goal.then.args[0].sort == "matrix":
        return Draft(goal, _side).close("expand blocks")
    if "dominated" not in goal.then.ops:
        return about_values(goal)
    draft = Draft(goal, scalars.prove)
    draft.step("keep", *(part for part in goal.given if part.ops.isdisjoint({"matrix", *_BINDERS})))
    return draft.finish()


@dataclass
class Prover:
    """It keeps the scales and their certificates, for whoever shows the proof."""

    game: GameTerms
    scales: Scales | None = None
    certificates: dict[Scale, Term] = field(default_factory=dict)

    def account(self) -> tuple[tuple[Formula, ...], Table]:
        assert self.scales is not None
        return account(self.scales, self.certificates)

    def _in_normal_form(self, goal: Goal) -> Draft:
        draft = Draft(goal, _side)
        draft.step("normal form", Term("list", *self.game))
        return draft

    def _by_scales(self, goal: Goal) -> Proof:
        keys = [key for key in KEYS if not _follows(goal.showing(equal(self.game.counts[key], 0)))]
        self.scales = scales = Scales(goal, self.game, keys)
        for scale in scales:
            try:
                self.certificates[scale] = weights.certificate(scales, scale)
            except NoProof as why:
                where = "λ = 0" if scale.order is None else f"the scale ε^({fmpq(scale.order, scales.statement.N)})"
                raise NoProof(f"at {where}, {why}") from None
        spectra = Term("list", *(self.game.values[key] for key in keys))
        return Draft(goal, _side).close(
            "count by scales", Term("list", *self.game), spectra, *self.certificates.values()
        )

    def spectrum(self, goal: Goal) -> Proof:
        """Raises ``NoProof`` or ``Rejected``."""
        return self._in_normal_form(goal).finish(self._by_scales)

    def stability(self, goal: Goal, lemma: Term, phi: Term, tau: Term, near: Term) -> Proof:
        """The goal is a bound for all large τ, or that it holds just under a condition. Raises as ``spectrum`` does."""
        draft = self._in_normal_form(goal)
        draft.have(lemma, by=self._by_scales)
        late = next(part for part in subterms(goal.then) if part.op == "eventually")
        by_branches = partial(_by_branches, lemma, phi, tau, near)
        if goal.then is late:
            return draft.finish(by_branches)
        condition = rebuilt(goal.then, evident(()).step, {late: TRUE, negated(late): FALSE})

        def either(case: Goal) -> Proof:
            inner = Draft(case, by_branches)
            inner.have(late if _follows(case.showing(condition)) else negated(late))
            return inner.finish(_by_logic)

        return draft.close("cases", condition, by=either)


def _by_logic(goal: Goal) -> Proof:
    return Draft(goal, _by_logic).close("z3 by linearisation")


def _by_branches(lemma: Term, phi: Term, tau: Term, near: Term, goal: Goal) -> Proof:
    """Below a bound, each family gets a new variable. Above it, the least value of its key is tried."""
    families = lemma.args[2].args
    new = new_variables(len(families), "real", *goal.terms, tau)
    least = {values: t for t, values in _memberships(*goal.given) if not is_bound(t)}
    *_, below = bound_in(goal.then, tau)
    values = new if below else [least.get(family.args[2], ONE) for family in families]
    return Draft(goal, _side).close("branch by branch", lemma, phi, tau, near, *values)
