"""Inequalities as a textbook proves them: by the sign of a derivative, and by balls where there is room.

To repeat the mean value theorem at a point where the sides touch is to prove Taylor's bound there.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import takewhile

from flint import arb, ctx, fmpq

from verify.kernel.algebra import Algebra
from verify.kernel.balls import SIGNS
from verify.kernel.derivatives import derivative
from verify.kernel.enclosures import PRECISION, Over
from verify.kernel.evident import evident
from verify.kernel.goals import Goal, Proof
from verify.kernel.meaning import paths
from verify.kernel.refusal import Rejected
from verify.kernel.sorts.signature import REAL
from verify.kernel.terms import (
    FALSE,
    ZERO,
    Term,
    bind,
    conjuncts,
    equal,
    fresh,
    negated,
    number,
    product,
    substituted,
    subterms,
)
from verify.provers.calculus import limits
from verify.provers.calculus.survey import Survey, nearly, sign
from verify.provers.draft import Draft, NoProof, Prover, first
from verify.provers.real.arithmetic import abstractly, arithmetic, bearing_on, by_signs_of, side_condition
from verify.provers.real.asking import Asking
from verify.provers.real.equations import equation
from verify.provers.real.lemmas import is_transcendental
from verify.provers.real.search import BUDGETS
from verify.provers.work import patience, seconds_left

MAX_DEPTH = 14
MAX_PIECES = 1500
_ELEMENTARY = {"variable", "number", "pi", "add", "mul", "pow", "call", "cases", "and", "or", *SIGNS}


def _is_elementary(term: Term) -> bool:
    return term.ops <= _ELEMENTARY and all(name.sort in REAL for name in term.free)


def applies(then: Term) -> bool:
    return then.op in SIGNS and _is_elementary(then) and 0 < len(then.free) <= 4 and is_transcendental(then)


def _elementary_part(goal: Goal) -> Draft:
    draft = Draft(goal, side_condition)
    draft.step("keep", *bearing_on(goal.then, [part for part in goal.given if part.free and _is_elementary(part)]))
    return draft


def by_slopes(goal: Goal, depth: int = MAX_DEPTH, ask_z3: bool = False) -> Proof:
    draft = _elementary_part(goal)
    return *draft.steps, *first(_Inequality(draft.goal, depth).ways(ask_z3), "the derivatives show no sign")


def condition(goal: Goal, depth: int = MAX_DEPTH) -> Proof:
    """Like ``side_condition``, with derivatives where z3's facts about a function fall short."""
    if goal.then.op == "and" and goal.then.args:
        return Draft(goal, partial(condition, depth=depth)).close("split")
    if evident(goal.given).knows(goal.then) or not applies(goal.then):
        return side_condition(goal)
    return by_slopes(goal, depth, ask_z3=True)


def _beyond(x: Term, mark: Term, way: int) -> Term:
    return mark < x if way > 0 else x < mark


def _signed(term: Term, way: int, strictly: bool) -> Term:
    return Term("<" if strictly else "<=", *(ZERO, term)[::way])


def _functions(term: Term) -> int:
    return sum(p.op == "call" or (p.op == "pow" and p.args[1].value is None) for p in subterms(term) if p.free)


def _factored(draft: Draft) -> tuple[fmpq, list[tuple[Term, int]]]:
    """The left side less the right, as a number and powers."""
    algebra = Algebra(Asking(draft, side_condition).knows)
    with suppress(Rejected):
        if gap := algebra(draft.goal.then.args[0] - draft.goal.then.args[1]):
            content, factors = algebra.factors(gap)
            return content, [(algebra.term(factor), k) for factor, k in factors]
    return fmpq(0), []


class _Inequality:
    """That f, the right side less the left, is positive or not negative."""

    def __init__(self, goal: Goal, depth: int) -> None:
        self.goal, self.depth, self.survey = goal, depth, Survey(goal)
        self.low, self.high = goal.then.args
        self.f = self.high if self.low is ZERO else self.high - self.low
        self.strict = goal.then.op == "<"
        self.inner: Prover = partial(condition, depth=depth - 1)

    def ways(self, ask_z3: bool) -> Iterator[Callable[[], Proof]]:
        """Only those that the survey gives a chance."""
        survey, then = self.survey, self.goal.then
        signs = survey.signs(self.f) - {None}
        if not {-sign for sign in signs if sign is not None} <= SIGNS[then.op] or not self.depth:
            return
        if signs == {0}:
            yield partial(_by_vanishing, self.goal)
        if len(survey.names) == 1 and signs and 0 not in signs:
            yield self._by_balls
        if ask_z3:
            yield self._by_z3
        if not signs:
            return
        if then.op in ("=", "!="):
            yield partial(self._by_orders, signs)
            return
        if tests := [part.args[0] for part in subterms(then) if part.op == "cases"]:
            yield partial(self._by_cases, tests[0])
            return
        draft = Draft(self.goal, self.inner)
        content, factors = _factored(draft)
        # To clear a denominator is no gain in itself: log x + 1/x has a simpler derivative than x·log x + 1.
        sizes = [_functions(term) for term, _ in factors]
        gain = sum(k > 0 for _, k in factors) > 1 or max(sizes, default=0) < _functions(self.f)
        by_factors = [partial(self._by_factors, draft, content, factors)] * ([k for _, k in factors] not in ([], [1]))
        yield from by_factors if gain else ()
        for x in (name for name in survey.names if name in then.free):
            with suppress(Rejected):
                yield from self._along(x)
        yield from () if gain else by_factors

    def _along(self, x: Term) -> Iterator[Callable[[], Proof]]:
        survey, slope = self.survey, derivative(self.f, x)
        zeros = [a for a in survey.marks[x] if survey.signs(substituted(self.f, {x: a})) == {0}]
        zeros = zeros[:1] if survey.signs(self.f) == {0} else zeros
        ends = {way: survey.end(x, way) for way in (-1, 1)}
        if inside := [a for a in zeros if survey.signs(x - a) >= {-1, 1}]:
            if len(survey.names) == 1 or survey.signs((x - inside[0]) * slope) <= {0, 1, None}:
                yield partial(self._by_cases, inside[0] < x)
            return
        for way in (1, -1):
            if survey.signs(slope) <= {0, way, None}:
                for anchor in dict.fromkeys([*(a for a in zeros if survey.signs(x - a) <= {0, way}), ends[-way]]):
                    yield partial(self._from, x, anchor, way)
        if len(survey.names) == 1 and survey.signs(slope) >= {-1, 1}:
            for way, end in ends.items():  # cut off an end at which balls must fail, while f is monotone
                points = [at for at in survey.points[::-way] if sign(slope, at)]
                if end.sort == "infinite" or sign(substituted(self.f, {x: end}), points[0]) != 1:
                    run = list(takewhile(lambda at: sign(slope, at) == sign(slope, points[0]), points))  # noqa: B023
                    yield partial(self._by_cases, x <= run[3 * (len(run) - 1) // 4].point[x])
                    return

    def _by_z3(self) -> Proof:
        with patience(0.4):
            return arithmetic(self.goal, BUDGETS[:1])

    def _by_balls(self) -> Proof:
        (x,) = self.survey.names
        ends = [self.survey.end(x, way) for way in (-1, 1)]
        low, high = map(nearly, ends)
        if low is None or high is None:
            raise NoProof("the range has no end")
        margins = [fmpq(end.value is None, 10**9) for end in ends]
        cuts, ahead = [low - margins[0]], [high + margins[1]]
        with ctx.workprec(PRECISION):
            while ahead:
                seconds_left()
                if Over(x, arb(cuts[-1]).union(arb(ahead[-1]))).holds(self.goal.then):
                    cuts.append(ahead.pop())
                elif len(cuts) < MAX_PIECES and len(ahead) < 20:
                    ahead.append((cuts[-1] + ahead[-1]) / 2)
                else:
                    raise NoProof("the sides come too close for balls")
        return Draft(self.goal, side_condition).close("intervals", x, *map(number, cuts))

    def _by_orders(self, signs: set[int | None]) -> Proof:
        draft, op = Draft(self.goal, self.inner), "<=" if self.goal.then.op == "=" else "<"
        orders = [Term(op, *self.goal.then.args[::way]) for way in (1, -1) if -way not in signs]
        for order in orders:
            draft.have(order)
        return draft.close("evident")

    def _by_cases(self, test: Term) -> Proof:
        def case(goal: Goal) -> Proof:
            draft = Draft(goal, self.inner)
            draft.step("simplify", *(part for part in goal.given if "cases" not in part.ops))
            return draft.finish()

        return Draft(self.goal, case).close("cases", test)

    def _by_factors(self, draft: Draft, content: fmpq, terms: list[tuple[Term, int]]) -> Proof:
        claims = []
        for term, k in terms:
            signs, strictly = self.survey.signs(term) - {None}, self.strict or k < 0
            if k % 2 and signs >= {-1, 1}:
                raise NoProof("a factor changes its sign")
            claims += [_signed(term, -1 if -1 in signs else 1, strictly)] if k % 2 or strictly else []
        for claim in claims:
            draft.have(claim)
        return by_signs_of(draft, product([number(content), *(term**k for term, k in terms)]))

    def _from(self, x: Term, anchor: Term, way: int) -> Proof:
        """f grows as x moves away from the anchor, upwards (1) or downwards (−1)."""
        draft = Draft(self.goal, self.inner)
        ways = [partial(self._by_mean_value, x, anchor, way, as_limit) for as_limit in (False, True)]

        def away(goal: Goal) -> Proof:
            return first((partial(attempt, goal) for attempt in ways[anchor.sort == "infinite" :]), "")

        def there(goal: Goal) -> Proof:
            inner = Draft(goal, self.inner)
            inner.have(equal(x, anchor), by=side_condition)
            inner.step("rewrite", equal(x, anchor))
            return inner.finish(partial(_at_the_anchor, prover=self.inner))

        if anchor.sort == "infinite" or Asking(draft, side_condition).knows(off := _beyond(x, anchor, way)):
            return draft.finish(away)
        return draft.close("cases", off, by=lambda goal: there(goal) if negated(off) in goal.given else away(goal))

    def _by_mean_value(self, x: Term, anchor: Term, way: int, as_limit: bool, goal: Goal) -> Proof:
        draft, s = Draft(goal, self.inner), fresh("real", *goal.terms)
        f = substituted(self.f, {x: s})
        if as_limit:
            draft.step("mean value to an end", s, f, x, anchor, number(-way))
            rise = draft.goal.given[-1]
            limit = bind("ultimate", s, substituted(f, {s: paths(anchor, "+" if way > 0 else "-", s)[0]}))
            *exists, value = conjuncts(limits.expand(draft, limit, []))
            if not exists:
                raise NoProof("the limit is not finite")
            draft.step("simplify", *exists)
            start, outline = value.args[1], [evident(tuple(exists)).simplified(rise), value]
            opaque = [limit, start]
        else:
            draft.step("mean value", s, f, anchor, x)
            start = substituted(f, {s: anchor})
            outline, opaque = [draft.goal.given[-1], _beyond(x, anchor, way)], [start]
        touches, slope = self.survey.signs(start) == {0}, derivative(f, s)
        claims = [_signed(start, 1, self.strict and not touches), _signed(slope, way, self.strict and touches)]
        draft.have(claims[0], by=partial(_at_the_anchor, prover=self.inner))
        draft.have(claims[1], by=partial(self._on_the_way, x, s, anchor, way, outline[0]))
        known = [part for part in (*outline, *claims) if part in draft.goal.given]
        abstractly(draft, known, goal.then, [self.low, self.high, slope, *opaque])
        return draft.close("evident")

    def _on_the_way(self, x: Term, s: Term, anchor: Term, way: int, rise: Term, goal: Goal) -> Proof:
        """A claim about the theorem's point s, which inherits what it can of the hypotheses on x."""
        draft = Draft(goal, side_condition)
        draft.step("keep", *(p for p in goal.given if p is not rise and _is_elementary(p)))
        known = Asking(draft, side_condition)
        if anchor.sort != "infinite":
            known.knows(_beyond(s, anchor, way))
        for part in (substituted(part, {x: s}) for part in self.goal.given if x in part.free):
            any(map(known.knows, (Term("<", *part.args), part) if part.op == "<=" else (part,)))
        draft.step("keep", *(part for part in draft.goal.given if x not in part.free))
        return draft.finish(self.inner)


def _by_vanishing(goal: Goal) -> Proof:
    draft = Draft(goal, equation)
    draft.have(equal(*goal.then.args))
    return draft.close("evident")


def _at_the_anchor(goal: Goal, prover: Prover) -> Proof:
    if FALSE in goal.given or evident(goal.given).knows(goal.then):
        return side_condition(goal)
    draft = _elementary_part(goal)
    return *draft.steps, *first((partial(way, draft.goal) for way in (_by_vanishing, prover)), "no value at an end")
