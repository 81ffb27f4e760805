"""Exact points at which to try a statement about numbers: drawn, taken from z3, and made small."""

import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property, lru_cache, partial, reduce
from itertools import chain, combinations_with_replacement, islice, product
from random import Random

import sympy
from flint import fmpq

from verify.exact.numbers.convert import rational, to_sympy
from verify.exact.numbers.evaluate import AtPoint, prepared
from verify.kernel import checker, terms
from verify.kernel.balls import Inconclusive
from verify.kernel.derivatives import derivative
from verify.kernel.goals import Goal
from verify.kernel.meaning import Meaning, meaning
from verify.kernel.refusal import Rejected
from verify.kernel.terms import (
    FALSE,
    HALF,
    TRUE,
    ZERO,
    Term,
    body_at,
    conjuncts,
    negated,
    number,
    rebuilt,
    substituted,
    subterms,
    variable,
)
from verify.language.from_sympy import SIGNS, declared_signs, symbol_term
from verify.language.variables import variables_of
from verify.provers.calculus import slopes
from verify.provers.calculus.operators import resolve
from verify.provers.calculus.survey import Survey
from verify.provers.chains import prover as chains
from verify.provers.draft import NoProof
from verify.provers.real import solver
from verify.provers.real.lemmas import BINDERS
from verify.provers.real.search import BUDGETS
from verify.provers.scalars import ScalarProver
from verify.provers.work import patience
from verify.witnesses import parameters
from verify.witnesses.search import search

Assignment = Mapping[Term, sympy.Expr]
_TAME = 100  # a power or a product is written out in full, so a variable in an exponent or a range stays this small
_FINE = 512  # pieces of an integral that has no closed form
_CUBIC = 3
_INSTANCES = (0, 1, 2, 12, 1000)
_FITS = 40
SECONDS = 1.5  # for one value, for z3's guesses, or for draws that miss the hypotheses
_DRAWS_IN_THAT_TIME = 200  # a longer search may miss for longer


class _Futile(BaseException):
    """It ends a search through Hypothesis."""


def _degree(name: str, parts: Sequence[Term]) -> int:
    """Low enough that the integrals stay easy: a function that an integrand divides by is a constant."""

    def calls(*within: Term) -> list[Term]:
        return [part for part in subterms(*within) if part.op == "unknown" and part.labels[0] == name]

    integrands = [part.args[1] for part in subterms(*parts) if part.op == "integral"]
    if calls(*(p for p in subterms(*integrands) if p.op in ("pow", "cpow") and (p.args[1].value or -1) < 0)):
        return 0
    return 1 if calls(*integrands) else _CUBIC if len(calls(*parts)[0].args) == 1 else 2


def _template(call: Term, degree: int, decays: bool) -> tuple[list[Term], Term]:
    """The arguments of an unknown function, and a general polynomial for it, squared and shifted if it has a sign.

    No polynomial but 0 meets a law of decay. So one that ``decays`` is linear, and has a geometric part.
    """
    name, _, sign = call.labels
    slots = [variable(f"u{k}", "real", "real") for k in range(len(call.args))]
    degree = min(degree, 1) if decays else degree
    monomials = [m for k in range(degree + 1) for m in combinations_with_replacement(slots, k)]
    monomials += [(HALF ** terms.total(slots),)] if decays and degree else []
    body = terms.total(terms.product([variable(f"{name}[{k}]", "real", "real"), *m]) for k, m in enumerate(monomials))
    if sign:
        body = body**2 if "=" in sign and sign != "!=" else body**2 + fmpq(1, 4)
    return slots, -body if "<" in sign else body


def with_functions(term: Term, functions: Mapping[str, tuple[Sequence[Term], Term]]) -> Term:
    """Each unknown function, and each of its derivatives, written out from its arguments and its body."""

    def applied(call: Term) -> Term:
        if call.op != "unknown":
            return call
        slots, body = functions[call.labels[0]]
        for slot, count in zip(slots, call.labels[1].split(","), strict=True):
            body = reduce(derivative, [slot] * int(count), body)
        return substituted(body, dict(zip(slots, call.args, strict=True)))

    return rebuilt(term, applied) if "unknown" in term.ops else term


def opened(formula: Term, at: Term | str) -> Term:
    """Without its outer quantifiers: at one value, or at new variables of the guarded signs, whose names start so."""
    if formula.op == "and":
        return terms.every(*(opened(part, at) for part in formula.args))
    if formula.op != "forall":
        return formula
    bound, inner = formula.args
    while inner.op == "forall":
        inner = inner.args[1]
    guards = conjuncts(inner.args[0]) if inner.op == "implies" else ()
    facts = [bound.sort, *(fact for fact, op in SIGNS.items() if Term(op, bound, ZERO) in guards)][:2]
    new = symbol_term(sympy.Symbol(f"{at} {bound.labels[0]}", **dict.fromkeys(facts, True)))
    return opened(body_at(formula, new if isinstance(at, str) else at), at)


def _at_ends(law: Term) -> Iterator[Term]:
    """A law with each of its variables at an end of its range."""
    if law.op != "forall":
        yield law
        return
    x = law.args[0]
    guards = (guard for part in subterms(law) if part.op == "implies" for guard in conjuncts(part.args[0]))
    ends = (side for guard in guards if x in guard.args for side in guard.args if side.free <= law.free)
    for end in (end for end in ends if end.sort in ("integer", x.sort)):
        yield from _at_ends(body_at(law, end))


def prove_closed(formula: Term) -> None:
    """Raises ``NoProof`` unless the kernel accepts a proof of the formula, with no hypotheses."""
    goal = Goal((TRUE,), formula)
    try:
        checker.check(goal, chains.prove(meaning(goal)))
    except Rejected as refusal:
        raise NoProof(str(refusal)) from None


def put_in(term: Term, point: Assignment) -> Term:
    """The term with the point's rational values."""
    return substituted(term, {name: number(rational(x)) for name, x in point.items() if x.is_Rational})


@lru_cache(maxsize=1024)
def worked_out(formula: Term) -> Term:
    """A classical formula with the values of its limits, integrals and series, as the kernel's rules give them."""
    draft = ScalarProver(BUDGETS[:1]).draft(Goal((), formula))
    with suppress(NoProof), patience(SECONDS):
        resolve(draft, [], closed_forms=not formula.ops.isdisjoint(("integral", "sum", "product")))
    return draft.goal.then


class Points:
    """An unknown function is a polynomial, whose coefficients join the variables. Its ``degree`` may be given.

    A hypothesis for every index or time is a law. A few of its instances stand in for it among the ``conditions``.
    It is proved whole only at a point that is wanted.
    """

    def __init__(self, given: Sequence[Term], then: Term, variables: Sequence[Term] = (), degree: int = 0) -> None:
        calls = {part.labels[0]: part for part in subterms(*given, then) if part.op == "unknown"}
        decays = not degree and any("forall" in part.ops for part in given)
        degrees = {name: min(_degree(name, [*given, then]), degree or _CUBIC) for name in calls}
        self.functions = {name: _template(call, degrees[name], decays) for name, call in calls.items()}
        *given, then = (with_functions(part, self.functions) for part in (*given, then))
        self._laws = [part for part in given if "forall" in part.ops]
        instances = [opened(law, number(k)) for law in self._laws for k in _INSTANCES]
        instances += [part for law in self._laws for part in _at_ends(law)]
        self._instances = [part for part in dict.fromkeys(instances) if "forall" not in part.ops]
        cheap = (part for part in self._instances if part.ops.isdisjoint(("sum", "product", "integral")))
        self.conditions = [*(part for part in given if part not in self._laws), *cheap, then]
        self.variables = list(dict.fromkeys([*variables, *variables_of(*given, then)]))
        self._wasted = 0.0

    @cached_property
    def _operators(self) -> list[frozenset[str]]:
        """The sums, integrals and limits in each condition, which can be read only once a point's values are in it."""
        return [prepared(part, {})[1].ops & BINDERS for part in self.conditions]

    @cached_property
    def is_slow(self) -> bool:
        """Whether a limit or an integral must be found anew at each point."""
        return any(not ops.isdisjoint(("ultimate", "dominated", "integral")) for ops in self._operators)

    def _is(self, condition: Term, wanted: bool, point: Assignment) -> bool | None:
        """Whether a condition has this truth value; None if exact arithmetic cannot tell."""
        try:
            at, holds, fails = prepared(condition, point)
            return self._truth(holds if wanted else fails, at)
        except (Inconclusive, Rejected):
            return None

    def _truth(self, formula: Term, at: AtPoint) -> bool:
        """A coarse enclosure is quicker than a closed form."""
        try:
            return at.truth(formula)
        except Inconclusive:
            if formula.ops.isdisjoint(BINDERS):
                raise
        with self._proving():
            return AtPoint(at.point, _FINE).truth(worked_out(formula))

    @contextmanager
    def _proving(self) -> Iterator[None]:
        """The provers are given up once they have cost much in vain."""
        if self._wasted >= SECONDS:
            raise Inconclusive("too much time has gone into values that were not found")
        start = time.process_time()
        try:
            yield
        except (Inconclusive, NoProof):
            self._wasted += time.process_time() - start
            raise

    def holds(self, point: Assignment) -> bool | None:
        """The truth of the conclusion at an admitted point; None where it has no value, or that cannot be told."""
        return next((wanted for wanted in (True, False) if self._is(self.conditions[-1], wanted, point)), None)

    def undefined(self, point: Assignment) -> bool:
        """Whether the conclusion divides by zero at the point, or orders numbers that are not real."""
        return all(self._is(self.conditions[-1], wanted, point) is False for wanted in (True, False))

    def _meets_laws(self, point: Assignment) -> bool:
        with suppress(Inconclusive, NoProof):
            for law in self._laws:
                with self._proving(), patience(SECONDS / 2):
                    prove_closed(put_in(law, point))
            return True
        return False

    def _meets_conditions(self, point: Assignment) -> bool:
        for name, x in point.items():
            wild = name in self._tame and not (x.is_Rational and max(abs(x.p), x.q) <= _TAME)
            if wild or not parameters.admits(name, x):
                return False
        return all(self._is(part, True, point) for part in self.conditions[:-1])

    def admits(self, point: Assignment) -> bool:
        """Whether the point satisfies the variables' declarations and the hypotheses."""
        return self._meets_conditions(point) and self._meets_laws(point)

    def refutes(self, point: Assignment) -> bool:
        fails = self._meets_conditions(point) and self._is(self.conditions[-1], False, point)
        return bool(fails) and self._meets_laws(point)

    @cached_property
    def _tame(self) -> frozenset[Term]:
        parts = list(subterms(*self.conditions))
        counts = [part.args[1] for part in parts if part.op in ("pow", "cpow")]
        counts += [end for part in parts if part.op in ("sum", "product") for end in part.args[2:]]
        counts += [part for part in parts if part.labels in (("factorial",), ("gamma",))]
        return frozenset(variables_of(*counts))

    @cached_property
    def _steering(self) -> list[Term]:
        """The hypotheses that are cheap enough for the sampler to try many values on."""
        pairs = zip(self.conditions[:-1], self._operators, strict=False)
        return [inner for part, operators in pairs if not operators for inner in conjuncts(part)]

    def _simplest(self, name: Term, count: int) -> list[sympy.Expr]:
        """The first values that the hypotheses on this variable alone allow."""
        return list(islice(parameters.options(name, self._steering, {}, short=name in self._tame, height=_TAME), count))

    def find(self, wanted: Callable[[Assignment], bool], draws: int, seed: int, shrinks: int = 0) -> Assignment | None:
        """A wanted point among so many different admitted ones. Some lie where the sides of the conclusion meet."""
        seen: dict[tuple[sympy.Expr, ...], bool] = {}
        time_to_miss, start = SECONDS * max(1, draws / _DRAWS_IN_THAT_TIME), 0.0

        def drawn(choose: parameters.Choose) -> Assignment:
            nonlocal start
            start = time.process_time()
            return parameters.choose_point(
                choose,
                self.variables,
                self._steering,
                short=self._tame,
                height=_TAME,
                visiting=[] if self._operators[-1] else self.conditions[-1:],
                among=range(100)[: 3 * draws],  # a short search keeps to simple values, which are cheap
            )

        def unwanted(point: Assignment) -> bool | None:
            nonlocal time_to_miss
            if (key := tuple(point.values())) not in seen and self._meets_conditions(point):
                seen[key] = wanted(point) and self._meets_laws(point)
                return not seen[key]
            time_to_miss -= time.process_time() - start
            if time_to_miss < 0 and not any(seen.values()):
                raise _Futile
            return False if seen.setdefault(key, False) else None

        strategy = parameters.choosing(drawn)
        with suppress(_Futile):
            return search(strategy, unwanted, draws=draws, seed=seed, attempts=3 * draws, shrinks=shrinks).failure
        return None

    def near(self, guess: Assignment) -> Iterator[Assignment]:
        """Admitted points from a guess, which may miss variables or be fractional where it must be whole."""
        options = []
        for name in self.variables:
            value = guess[name] if name in guess else next(iter(self._simplest(name, 1)), sympy.S.One)
            whole = name.sort == "integer" and not value.is_Integer
            options.append([sympy.floor(value), sympy.ceiling(value)] if whole else [value])
        points = (dict(zip(self.variables, values, strict=True)) for values in islice(product(*options), 64))
        return filter(self.admits, points)

    def _guess(self, then: Term, fixed: Assignment, seconds: float = SECONDS) -> Assignment | None:
        real = [terms.equal(Term("im", name), 0) for name in self.variables if name.sort == "complex"]
        given = (*declared_signs(*self.conditions), *dict.fromkeys([*self.conditions[:-1], *self._instances]), *real)
        goal = Goal(tuple(put_in(part, fixed) for part in given), put_in(then, fixed))
        return (found := solver.guess(goal, self.variables, seconds)) and found | dict(fixed)

    def _descents(self) -> Iterator[Assignment]:
        """Where an inequality that z3 cannot look into comes closest to failing."""
        with suppress(Rejected):
            goal = meaning(Goal((*declared_signs(*self.conditions), *self.conditions[:-1]), self.conditions[-1]))
            for part in conjuncts(goal.then)[-1:]:
                if part.op in ("<", "<=") and slopes.applies(part):
                    lowest = Survey(goal.showing(part)).lowest(part.args[1] - part.args[0])
                    yield {name: to_sympy(x) for name, x in lowest.items()}

    def guesses(self) -> Iterator[Assignment]:
        """Where z3 expects a counterexample; then the same with small exponents and ranges put in."""
        yield from self._descents()
        tame = [name for name in self.variables if name in self._tame]
        settings = islice(product(*(self._simplest(name, 2) for name in tame)), 4 if tame else 0)
        for fixed in chain([{}], (dict(zip(tame, values, strict=True)) for values in settings)):
            yield self._guess(self.conditions[-1], fixed, SECONDS / (8 if fixed else 1)) or {}

    @cached_property
    def coefficients(self) -> frozenset[Term]:
        return frozenset().union(*(body.free - set(slots) for slots, body in self.functions.values()))

    def fitted(self, seed: int) -> Iterator[Assignment]:
        """Guesses in which z3 chooses the functions, after the rest is drawn. Draws seldom meet an equation."""
        names = [name for name in self.variables if name not in self.coefficients]
        relations = [part for part in self._steering if part.free.isdisjoint(self.coefficients)]
        draw = partial(parameters.choose_point, Random(seed).choice, names, relations, short=self._tame, height=_TAME)
        points = (draw(among=range(2 + k // 2)) for k in range(_FITS))
        end = time.process_time() + SECONDS
        for fixed in {tuple(point.values()): point for point in points}.values():
            if time.process_time() > end:
                return
            with suppress(Rejected):
                then = negated(worked_out(Meaning().false(put_in(self.conditions[-1], fixed))))  # z3 cannot integrate
                yield from filter(None, [self._guess(then, fixed, SECONDS / 4)])

    def why_empty(self) -> str:
        """Empty if a point that satisfies the hypotheses is found, near z3's guess or by a longer search."""
        if (guess := self._guess(FALSE, {})) is None and not self.functions:
            return "the hypotheses contradict one another, or leave a side with no value"
        if any(True for _ in self.near(guess or {})) or self.find(lambda _: True, 60, seed=0) is not None:
            return ""
        return "no point was found that satisfies the hypotheses and gives each side a value"

    def shrunk(self, point: Assignment) -> Assignment:
        """A guess with each value, in turn, made as simple as it can be. Hypothesis shrinks only what it has drawn."""
        for name in self.variables:
            trials = ({**point, name: value} for value in self._simplest(name, 1 if self.is_slow else 16))
            point = next((trial for trial in trials if trial == point or self.refutes(trial)), point)
        return point
