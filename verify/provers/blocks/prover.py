"""Proves a classical goal about matrices."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import product as pairs

from verify.kernel.blocks.determinants import Balance
from verify.kernel.blocks.forms import Forms
from verify.kernel.evident import evident
from verify.kernel.goals import Goal, Proof, Step
from verify.kernel.refusal import Rejected
from verify.kernel.rules.blocks import product_degree
from verify.kernel.terms import (
    ONE,
    Term,
    body_at,
    conjuncts,
    equal,
    fresh,
    product,
    replaced,
    some,
    subterms,
    unequal,
)
from verify.provers import scalars
from verify.provers.blocks.elimination import BlockOperation
from verify.provers.blocks.search import Move, Reduction, search, settled
from verify.provers.blocks.writing import argument_term, matrix_term, power_terms
from verify.provers.draft import Draft, NoProof, Prover, first

MAX_SOLVED = 6
MAX_INVERTED = 5


def _has_matrix(term: Term) -> bool:
    return not term.ops.isdisjoint(("matrix", "identity", "zeros"))


def _is_shape(formula: Term) -> bool:
    return formula.op == "defined" or (formula.op, formula.labels) == ("is", ("square",))


def _of_scalars(goal: Goal) -> Proof:
    if evident(goal.given).knows(goal.then):
        return (Step("evident"),)
    draft = Draft(goal, scalars.prove)
    draft.step("keep", *(part for part in goal.given if not _has_matrix(part)))
    return draft.finish()


def _of_entries(goal: Goal) -> Proof:
    """Many entries are too many variables for a solver, and then only algebra is tried."""
    rules = "evident", "split", "algebra", "algebra with exp(ix)"
    attempts = [partial(Draft(goal, _of_entries).close, rule) for rule in rules]
    if len(goal.then.free) <= MAX_SOLVED:
        attempts.append(partial(Draft(goal, scalars.prove).finish))
    return first(attempts, "the entries differ")


def _matrix_equations(draft: Draft) -> Iterator[Callable[[], Proof]]:
    """Multiplied out; and then multiplied through by one or two of the matrices that are inverted."""
    yield partial(draft.close, "expand blocks")
    inverted = [part.args[0] for part in subterms(draft.goal.then) if _is_inverse(part)][-MAX_INVERTED:]
    for factors in (*pairs(inverted), *pairs(inverted, inverted)):
        for k in range(len(factors) + 1):
            yield partial(draft.close, "multiply through", Term("list", *factors[:k]), Term("list", *factors[k:]))


def _is_inverse(term: Term) -> bool:
    return term.op == "pow" and term.sort == "matrix" and term.args[1] is -ONE


def _invert_blocks(draft: Draft) -> None:
    """The inverse of a matrix of blocks has no normal form, but the other side of its equation may be that."""
    for equation in (part for part in conjuncts(draft.goal.then) if part.op == "="):
        for side, other in (equation.args, equation.args[::-1]):
            if _is_inverse(side) and "blocks" in side.ops:
                with suppress(Rejected):
                    draft.step("inverse", side.args[0], other)
                    draft.step("rewrite", equal(side, other))


def _closing(derivation: Reduction) -> Step:
    moves = (Term("move", *map(argument_term, move.args), labels=(move.name,)) for move in derivation.moves)
    return Step("determinants", tuple(moves))


def _determinants(balance: Balance) -> list[Term]:
    return [Term("det", matrix_term(matrix)) ** side for matrix, side in balance.factors]


class BlockProver:
    """``hint`` is a first operation (L, R) on the left side. ``moves`` keeps what the search found, for display."""

    def __init__(self, hint: Sequence[Term] = ()) -> None:
        self.hint = hint
        self.moves: list[Move] = []
        self._factoring: set[Term] = set()

    def prove(self, goal: Goal, defined: Sequence[Term] = ()) -> Proof:
        """It first writes out the ``defined`` symbols, in their order. Raises ``NoProof``."""
        draft = Draft(goal, self._close)
        try:
            for place in range(len(defined)):
                equations = [part for part in draft.goal.given if part.op == "=" and part.args[0] is defined[place]]
                if equations:
                    draft.step("rewrite", equations[0])
                    # A defined size changes the matrices that have it.
                    old, new = equations[0].args
                    defined = [replaced(symbol, {old: new}) for symbol in defined]
            try:
                return draft.finish()
            except (NoProof, Rejected):
                with suppress(NoProof, Rejected):
                    self.moves.clear()
                    return draft.close("entries", by=_of_entries)
                raise
        except Rejected as refusal:
            raise NoProof(str(refusal)) from None

    def _close(self, goal: Goal) -> Proof:
        then, draft = goal.then, Draft(goal, self._close)
        if evident(goal.given).knows(then):
            return (Step("evident"),)
        if then.op == "and" or _is_shape(then):
            return self._conjunction(draft)
        if then.op == "forall":
            return draft.close("generalise")
        if not _has_matrix(then):
            return _of_scalars(goal)
        if then.op == "or":
            return first((partial(draft.close, "suppose", part) for part in then.args), "no alternative was proved")
        if then.op == "eventually":
            return draft.close("continuity", then)
        if "ultimate" in then.ops:
            return self._conjunction(draft)
        if then.op == "=" and then.args[0].sort == "matrix":
            return first(_matrix_equations(draft), "the sides have different normal forms")
        ways = {"=": self._equation, "!=": self._nonzero, "degree": self._degree, "proportional": self._proportional}
        if then.op not in ways:
            raise NoProof("no rule for matrices applies")
        return ways[then.op](draft)

    def _conjunction(self, draft: Draft) -> Proof:
        """Limits come first, and then all the shapes at once."""
        for limit in [part for part in subterms(draft.goal.then) if part.op == "ultimate"]:
            draft.step("continuity", limit)
            draft.step("rewrite", next(part for part in draft.goal.given if part.op == "=" and part.args[0] is limit))
        _invert_blocks(draft)
        if facts := [part for part in conjuncts(draft.goal.then) if _is_shape(part) and part not in draft.goal.given]:
            draft.step("shapes", *facts)
        splits = draft.goal.then.op == "and" and not evident(draft.goal.given).knows(draft.goal.then)
        return draft.close("split") if splits else draft.finish()

    def _exponents(self, draft: Draft, *sides: Term) -> None:
        """Show that each power with a symbolic exponent has a value."""
        for power in subterms(*sides):
            if power.op == "pow" and power.sort != "matrix" and power.args[1].sort == "integer" and power.args[1].free:
                base, exponent = power.args
                if not evident(draft.goal.given).knows(some(unequal(base, 0), exponent >= 0)):
                    draft.have(exponent >= 0, by=_of_scalars)

    def _search(self, forms: Forms, left: Term, right: Term, done: Callable[[Balance], bool]) -> Reduction:
        start = Reduction(Balance.of(forms, left, right))
        if self.hint and start.last >= (place := len(Balance.of(forms, ONE, right).factors)):
            start = start.operated(place, BlockOperation("the hint", *map(forms, self.hint)))
        found = search(start, done)
        self.moves += found.moves
        return found

    def _equation(self, draft: Draft) -> Proof:
        self._exponents(draft, draft.goal.then)
        for rule in ("algebra", *["traces"] * ("trace" in draft.goal.then.ops)):
            with suppress(Rejected):
                return draft.close(rule)
        left, right = draft.goal.then.args
        found = self._search(Forms(draft.goal), left, right, lambda balance: balance.is_even)
        return (*draft.steps, _closing(found))

    def _factorised(self, draft: Draft, left: Term, right: Term, x: Term, constant: bool) -> tuple[Term, Prover]:
        """left/right as a product whose degree in x can be read off, and a prover for the goals that follow."""
        self._exponents(draft, left, right)
        forms = Forms(draft.goal)

        def done(balance: Balance) -> bool:
            try:
                determinants = product(_determinants(balance))
                product_degree(forms, determinants, x)
            except Rejected:
                return False
            return not constant or x not in product([determinants, *power_terms(forms.scalars, balance.scalar)]).free

        found = self._search(forms, left, right, done)
        ratio = product([*power_terms(forms.scalars, found.balance.scalar), *_determinants(found.balance)])

        def follow(goal: Goal) -> Proof:
            if goal.then.op != "=" or goal.then.args[0] is not left:
                return self._close(goal)
            inner = Draft(goal, self._close)
            self._exponents(inner, ratio)
            state, shift = Reduction(Balance.of(forms, *goal.then.args)), len(found.balance.factors)
            for move in found.moves:  # the ratio's determinants stand before the others
                state = state.repeated(move, shift)
            return (*inner.steps, _closing(settled(state)))

        return ratio, follow

    def _nonzero(self, draft: Draft) -> Proof:
        if (value := draft.goal.then.args[0]) in self._factoring:  # it is its own factor, as a sum or a trace is
            return _of_scalars(draft.goal)
        self._factoring.add(value)
        try:
            with suppress(NoProof, Rejected):
                return draft.close("nonzero product", value)
            ratio, follow = self._factorised(draft, value, ONE, fresh("complex", *draft.goal.terms), constant=True)
            return draft.close("nonzero product", ratio, by=follow)
        finally:
            self._factoring.remove(value)

    def _degree(self, draft: Draft) -> Proof:
        x = fresh("complex", *draft.goal.terms)
        ratio, follow = self._factorised(draft, body_at(draft.goal.then, x), ONE, x, constant=False)
        return draft.close("degree", x, ratio, by=follow)

    def _proportional(self, draft: Draft) -> Proof:
        x, then = fresh("complex", *draft.goal.terms), draft.goal.then
        ratio, follow = self._factorised(draft, body_at(then, x), body_at(then, x, 2), x, constant=True)
        return draft.close("proportional", ratio, by=follow)
