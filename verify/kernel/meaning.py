"""What a statement means.

As typed, a term may have no value: 1/x at 0, or a limit that does not exist. A relation between such terms is neither
true nor false. ``meaning`` writes those conditions out, and leaves a goal of classical logic, in which every term has
some value, and nothing is known of the values outside a domain. All the rules work on such goals.
"""

from functools import lru_cache
from itertools import product as pairs

from verify.kernel.balls import SIGNS, Evaluation
from verify.kernel.derivatives import derivative, has_plain_order, is_delicate
from verify.kernel.evident import Evident, evident
from verify.kernel.functions import NAMES, PRIMITIVES, definition, im, re
from verify.kernel.goals import Goal
from verify.kernel.refusal import require
from verify.kernel.sorts import SIGNATURES
from verify.kernel.sorts.signature import NUMBER, REAL, VECTOR
from verify.kernel.terms import (
    FALSE,
    INFINITY,
    TRUE,
    ZERO,
    Term,
    bind,
    body_at,
    call,
    equal,
    every,
    for_all,
    fresh,
    implies,
    negated,
    number,
    product,
    some,
    substituted,
    subterms,
    total,
    unequal,
)

MAX_WRITTEN_OUT = 200
OPERATORS = frozenset({"sum", "product", "integral", "derivative", "limit", "order"})
_TOTAL = frozenset({"number", "variable", "add", "mul", "origin", "map", "dot", "norm"})  # these always have a value
_MIRRORED = {">": "<", ">=": "<="}

# A value, and a condition that is enough for the term to have that value.
Reading = tuple[Term, Term]


def meaning(goal: Goal) -> Goal:
    classical = _assumed(tuple(goal.given))
    return classical.showing(Meaning(classical.given).true(goal.then))


@lru_cache(maxsize=16)  # a prover asks, and then the checker
def _assumed(given: tuple[Term, ...]) -> Goal:
    classical = Goal((), TRUE)
    for hypothesis in given:
        reader = Meaning(classical.given)
        # Our conditions for an operator are sufficient, and not all necessary. So we assume only that it is not false.
        if hypothesis.op == "defined":
            cautious = any(map(is_delicate, subterms(hypothesis)))
        else:
            cautious = not OPERATORS.isdisjoint(hypothesis.ops)
        classical = classical.assuming(negated(reader.false(hypothesis)) if cautious else reader.true(hypothesis))
    return classical


def _is_plain(node: Term) -> bool:
    """Whether a part of a law has a value, and is read as itself, if its arguments are."""
    squared = node.op == "pow" and node.args[1].value == 2
    return node.sort != "complex" and (squared or node.op in _TOTAL or node.op in ("forall", "<="))


def between(low: Term, x: Term, high: Term, closed: bool) -> Term:
    """That x lies between two ends, which may be infinite and may come in either order."""

    def less(a: Term, b: Term) -> Term:
        if "infinite" in (a.sort, b.sort):
            return TRUE if INFINITY["-"] is a or INFINITY["+"] is b else FALSE
        return a <= b if closed else a < b

    return some(every(less(low, x), less(x, high)), every(less(high, x), less(x, low)))


def is_whole(u: Term) -> Term:
    return TRUE if u.sort == "integer" else equal(call("floor", u), u)


def paths(point: Term, sides: str, t: Term) -> list[Term]:
    """The ways to a point from these sides, as t → +∞."""
    if point.sort == "infinite":
        return [t if point is INFINITY["+"] else -t]
    require(t.sort == "real", "an integer can tend only to infinity")
    return [total([point, t**-1 if side == "+" else -(t**-1)]) for side in sides]


class Meaning:
    """Reads terms under classical hypotheses. Where variables are ``moving``, a term must also be smooth in them."""

    def __init__(self, given: tuple[Term, ...] = (), moving: frozenset[Term] = frozenset()) -> None:
        self.evident: Evident = evident(given)
        self.moving = moving
        self._readings: dict[Term, Reading] = {}
        self._truths: dict[tuple[Term, bool], Term] = {}

    def smooth(self, term: Term, x: Term) -> Term:
        """A condition under which a term has a value, and derivatives of all orders in x, near the present x."""
        return self._with(moving=x).read(term)[1]

    def _with(self, *given: Term, moving: Term | None = None) -> "Meaning":
        return Meaning((*self.evident.given, *given), self.moving if moving is None else self.moving | {moving})

    def _fresh(self, sort: str, *others: Term) -> Term:
        return fresh(sort, *others, *self.evident.given, *self.moving)

    def _moves(self, *terms: Term) -> bool:
        return any(not self.moving.isdisjoint(term.free) for term in terms)

    def read(self, term: Term) -> Reading:
        if term.ops <= _TOTAL and not self.moving:
            return term, TRUE
        if term not in self._readings:
            value, *needs = self._read(term)
            self._readings[term] = self.evident.step(value), self.evident.simplified(every(*needs))
        return self._readings[term]

    def _real(self, term: Term) -> Reading:
        return self._as_real(*self.read(term))

    def _as_real(self, value: Term, needs: Term) -> Reading:
        if value.sort != "complex":
            return value, needs
        return re(value), every(needs, FALSE if self._moves(value) else equal(im(value), 0))

    def _read(self, term: Term) -> tuple[Term, ...]:
        """The value, and then what it needs."""
        match term.op:
            case "nothing":
                return term, FALSE
            case "cases":
                holds, fails = self.true(term.args[0]), self.false(term.args[0])
                (a, needs_a), (b, needs_b) = map(self.read, term.args[1:])
                return Term("cases", holds, a, b), self._either(holds, needs_a, fails, needs_b)
            case "derivative":
                return self._derivative(term)
            case "sum" | "product" if term.args[3] is not INFINITY["+"]:
                return self._fold(term)
            case "sum" | "product" | "limit" | "integral":
                return self._extended(term)[0]
        if SIGNATURES[term.op].scope:  # a limit that has been read already
            return term, FALSE if self._moves(term) else TRUE
        readings = [(self._real if term.op == "unknown" else self.read)(part) for part in term.args]
        value, needs = term.with_args(value for value, _ in readings), every(*(needs for _, needs in readings))
        if term.op in ("call", "principal"):
            return *self._function(value), needs
        if term.op in ("pow", "cpow") and term.sort in NUMBER:
            return value, needs, self._power(value)
        if self._moves(term) and term.op not in ("variable", "add", "mul", "unknown"):
            # Real and imaginary parts are smooth in a real variable. Of vectors and matrices nothing is said.
            smooth = term.op in ("re", "im") and all(x.sort in REAL for x in term.free & self.moving)
            return value, needs if smooth else FALSE
        # The rules for matrices say when sizes fit and inverses exist.
        return value, needs, Term("is", *value.args, labels=("square",)) if term.op in ("det", "trace") else TRUE

    @staticmethod
    def _either(holds: Term, first: Term, fails: Term, second: Term) -> Term:
        if fails is negated(holds):
            return every(implies(holds, first), implies(fails, second))
        return some(every(holds, first), every(fails, second))

    def _function(self, term: Term) -> Reading:
        name, u = term.labels[0], term.args[0]
        require(name in NAMES, f"{name[:40]!r} is not a function that the kernel knows")
        require(len(term.args) == 1 or name in ("max", "min"), f"{name} takes one argument")
        slots: list[Term] = []
        for part in term.args:
            slots.append(self._fresh("complex" if part.sort == "complex" else "real", term, *slots))
        if (defined := definition(name, tuple(slots), term.op == "principal")) is not None:
            values = dict(zip(slots, term.args, strict=True))
            moving = frozenset(slot for slot in slots if self._moves(values[slot]))
            value, needs = (substituted(part, values) for part in Meaning((), moving).read(defined))
            holomorphic = defined.ops.isdisjoint({"re", "im"}) or all(x.sort in REAL for x in term.free & self.moving)
            return self.evident.simplified(value), needs if holomorphic else FALSE
        if term.op == "principal" and name == "log":
            return term, self._off_the_cut(u) if self._moves(u) else unequal(u, 0)
        return term, (PRIMITIVES[name].smooth if self._moves(u) else PRIMITIVES[name].domain)(u)

    def _off_the_cut(self, u: Term) -> Term:
        """A real number moves along the cut, and not across it."""
        crosses = u.sort == "complex" and self._moves(u)
        return every(unequal(u, 0), some(unequal(im(u), 0), re(u) > 0) if crosses else TRUE)

    def _power(self, term: Term) -> Term:
        """0⁰ is 1. A real power of a negative number needs a whole exponent."""
        base, exponent = term.args
        if exponent.sort == "integer":
            return some(unequal(base, 0), FALSE if self._moves(exponent) else exponent >= 0)
        if self._moves(term):
            return base > 0 if term.op == "pow" else self._off_the_cut(base)
        if term.op == "cpow":
            return some(unequal(base, 0), re(exponent) > 0, equal(exponent, 0))
        if exponent.value is not None:
            return base >= 0 if exponent.value > 0 else base > 0
        return some(base > 0, every(equal(base, 0), exponent >= 0), every(base < 0, is_whole(exponent)))

    def _derivative(self, term: Term) -> tuple[Term, ...]:
        bound, _, point, order = term.args
        require(bound.sort != "integer", "nothing can be differentiated by an integer")
        x = self._fresh(bound.sort, term)
        at, needs_point = (self.read if x.sort == "complex" else self._real)(point)
        value, needs = self._with(moving=x).read(body_at(term, x))
        if needs is FALSE:
            return term, FALSE
        if not has_plain_order(term):  # it stays an operator, of a function that has derivatives of all orders
            count, needs_count = self.read(order)
            if count.sort != "integer" or x.sort != "real" or self._moves(term):
                return term, FALSE
            needs = every(substituted(needs, {x: at}), needs_point, needs_count, count >= 0)
            return bind("derivative", x, value, at, count), needs
        for _ in range(int(order.labels[0])):
            value = derivative(value, x)
        return self.evident.simplified(substituted(value, {x: at})), substituted(needs, {x: at}), needs_point

    def _fold(self, term: Term) -> tuple[Term, ...]:
        """A finite sum or product. Its ends are whole, and the range may be empty but not reversed."""
        if "infinite" in (term.args[2].sort, term.args[3].sort):
            return term, FALSE
        (low, needs_low), (high, needs_high) = map(self._real, term.args[2:])
        first, last = (None if end.free or "cases" in end.ops else Evaluation().rational(end) for end in (low, high))
        if first is not None and last is not None and first.q == last.q == 1 and -1 <= last - first < MAX_WRITTEN_OUT:
            readings = [self.read(body_at(term, number(k))) for k in range(int(first.p), int(last.p) + 1)]
            join = total if term.op == "sum" else product
            return join(value for value, _ in readings), needs_low, needs_high, *(needs for _, needs in readings)
        k = self._fresh("integer", term)
        body, needs = self._with(low <= k, k <= high).read(body_at(term, k))
        steady = not self._moves(low, high) and (term.op == "sum" or not self._moves(body))
        ends = every(needs_low, needs_high, is_whole(low), is_whole(high), low <= high + 1)
        terms = for_all(k, implies(every(low <= k, k <= high), needs))
        return bind(term.op, k, body, low, high), ends, terms, TRUE if steady else FALSE

    def _extended(self, term: Term) -> dict[int, Reading]:
        """A reading for each thing that the side of a relation may be: finite (0), +∞ (1) or −∞ (−1)."""
        if term.sort == "infinite":
            return {1 if term is INFINITY["+"] else -1: (ZERO, TRUE)}
        if term.op == "integral":
            return self._integral(term)
        if term.op in ("sum", "product") and term.args[3] is INFINITY["+"]:
            n = self._fresh("integer", term)
            term = bind("limit", n, term.with_args([*term.args[:3], n]), INFINITY["+"], labels=("-",))
        if term.op != "limit":
            return {0: self.read(term)}
        t, ways, needs = self._approach(term, term.args[2], term.labels[0])
        values = [bind("ultimate", t, body) for (body,) in ways]
        finite = [
            *(bind("converges", t, body) for (body,) in ways),
            *(equal(values[0], other) for other in values[1:]),
        ]
        readings = {0: (values[0], every(needs, *finite))}
        for rank, sign in ((1, "+"), (-1, "-")) if term.sort in NUMBER else ():
            readings[rank] = ZERO, every(needs, *(bind("tends", t, body, labels=(sign,)) for (body,) in ways))
        return readings

    def _approach(self, binder: Term, point: Term, sides: str) -> tuple[Term, list[list[Term]], Term]:
        """A variable that tends to +∞, the binder's bodies along each way to the point, and what they need."""
        t = self._fresh(binder.args[0].sort, binder)
        point, needs = self._real(point)
        late, places = self._with(t > 0), range(1, SIGNATURES[binder.op].scope + 1)
        ways = [[late.read(body_at(binder, path, k)) for k in places] for path in paths(point, sides, t)]
        near = every(*(needs for way in ways for _, needs in way))
        needs = every(needs, bind("eventually", t, near) if t in near.free else near)
        return t, [[body for body, _ in way] for way in ways], FALSE if self._moves(binder) else needs

    def _integral(self, term: Term) -> dict[int, Reading]:
        """The integrand has a value between the ends. At the ends the integral may be improper."""
        require(term.args[0].sort == "real", "an integer cannot be integrated over")
        (low, needs_low), (high, needs_high) = map(self._real, term.args[2:])
        x = self._fresh("real", term)
        integrand = body_at(term, x)
        if self._moves(integrand):  # a derivative passes under the sign if all is smooth up to finite ends
            body, needs = self._with(moving=x).read(integrand)
            inside = for_all(x, implies(between(low, x, high, closed=True), needs))
            finite = FALSE if "infinite" in (low.sort, high.sort) else TRUE
            return {0: (bind("integral", x, body, low, high), every(needs_low, needs_high, inside, finite))}
        body, needs = self.read(integrand)
        needs = every(needs_low, needs_high, for_all(x, implies(between(low, x, high, closed=False), needs)))
        for end in filter(self._moves, (low, high)):
            needs = every(needs, substituted(self.smooth(integrand, x), {x: end}))
        readings = {0: (bind("integral", x, body, low, high), every(needs, bind("integrable", x, body, low, high)))}
        for rank, sign in ((1, "+"), (-1, "-")):
            readings[rank] = ZERO, every(needs, bind("diverges", x, body, low, high, labels=(sign,)))
        return readings

    def true(self, formula: Term) -> Term:
        """A classical formula that is enough for this one to be true."""
        return self._truth(formula, True)

    def false(self, formula: Term) -> Term:
        return self._truth(formula, False)

    def _truth(self, formula: Term, wanted: bool) -> Term:
        if (formula, wanted) not in self._truths:
            self._truths[formula, wanted] = self.evident.simplified(self._connected(formula, wanted))
        return self._truths[formula, wanted]

    def _connected(self, formula: Term, wanted: bool) -> Term:
        """One true part settles a disjunction, and then the others need no value."""
        args = formula.args
        match formula.op:
            case "not":
                return self._truth(args[0], not wanted)
            case "and" | "or":
                return (every if (formula.op == "and") == wanted else some)(*(self._truth(a, wanted) for a in args))
            case "implies":
                return (some if wanted else every)(self._truth(args[0], not wanted), self._truth(args[1], wanted))
            case "iff":
                return some(*(every(self._truth(args[0], a), self._truth(args[1], a == wanted)) for a in (True, False)))
            case "<" | "<=" | "=" | "!=":
                return self._relation(formula, wanted)
            case ">" | ">=":
                return self._relation(Term(_MIRRORED[formula.op], *reversed(args)), wanted)
        if self._moves(formula):
            return FALSE
        if formula.op == "defined":
            needs = every(self.read(args[0])[1], self._matrices(args))
            return needs if wanted else FALSE
        if formula.op == "forall":
            if wanted and args[0].sort in VECTOR and all(map(_is_plain, subterms(formula))):
                return formula
            x = self._fresh(args[0].sort, formula)
            inner = self._truth(body_at(formula, x), wanted)
            return for_all(x, inner) if wanted else negated(for_all(x, negated(inner)))
        if formula.op == "order":
            t, ways, needs = self._approach(formula, args[3], formula.labels[1])
            claim = every(*(bind("dominated", t, *way, labels=formula.labels[:1]) for way in ways))
        elif SIGNATURES[formula.op].scope:
            claim, needs = formula, TRUE
        else:
            readings = [self.read(part) for part in args]
            claim = formula.with_args(value for value, _ in readings)
            needs = every(*(needs for _, needs in readings), self._matrices(args))
        return every(needs, claim if wanted else negated(claim))

    def _matrices(self, args: tuple[Term, ...]) -> Term:
        return every(*(Term("defined", self.read(part)[0]) for part in args if part.sort == "matrix"))

    def _relation(self, relation: Term, wanted: bool) -> Term:
        ordered = relation.op in ("<", "<=")
        found = []
        for (m, (a, needs_a)), (n, (b, needs_b)) in pairs(*(self._extended(side).items() for side in relation.args)):
            needs = every(needs_a, needs_b, self._matrices(relation.args))
            if ordered:
                a, needs = self._as_real(a, needs)
                b, needs = self._as_real(b, needs)
            if m or n:
                claim = TRUE if ((m > n) - (m < n) in SIGNS[relation.op]) == wanted else FALSE
            else:
                claim = Term(relation.op, a, b) if wanted else negated(Term(relation.op, a, b))
            if self._moves(relation) and claim.op != "!=":  # it must stay so nearby
                claim = Term("<", *claim.args) if claim.op in ("<", "<=") else FALSE
            found.append(every(needs, claim))
        return some(*found)
