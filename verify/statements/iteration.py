"""A run as hypotheses: some hold once, and the steps hold for every k. Its first steps make an ``Inequality``."""

from collections.abc import Sequence
from functools import cached_property, partial
from graphlib import CycleError, TopologicalSorter
from math import inf
from typing import Any

import sympy

from verify.errors import InputError
from verify.evidence import Formula, Math
from verify.kernel.balls import Evaluation
from verify.kernel.goals import Goal
from verify.kernel.gram import Gram, is_parameter
from verify.kernel.meaning import Meaning, meaning
from verify.kernel.sorts.signature import REAL, VECTOR
from verify.kernel.terms import (
    BOUND,
    TRUE,
    ZERO,
    Term,
    body_at,
    conjuncts,
    equal,
    every,
    for_all,
    implies,
    is_bound,
    number,
    product,
    rebuilt,
    subterms,
    total,
    variable,
)
from verify.language.from_sympy import SIGNS, symbol_term
from verify.language.function_classes import Convex, FunctionClass
from verify.language.operator_classes import Cocoercive, Monotone, Noise
from verify.language.to_sympy import to_sympy
from verify.language.vectors import vectors
from verify.provers.gram.prover import Hint
from verify.provers.rates.lemmas import Lemmas, holds
from verify.provers.rates.members import Place, Update, bearing, is_member, members, place_of, places
from verify.statements.inequality import Inequality, constants, lowered, projections, read_hint, require_linear
from verify.statements.proving import goal_of
from verify.typeset import math
from verify.witnesses.vectors.draws import parameter_samples

_FOLDS = ("sum", "product")
_ALLOWED = ("unknown", *_FOLDS)
_FACTS = {op: fact for fact, op in SIGNS.items()}
FURTHEST = 200  # the last index to which a run is written out


def term_of(value: Any) -> Term:
    """A part of a statement about a run."""
    term = lowered(value, _ALLOWED)
    for node in subterms(term):
        if node.op == "unknown" and (not is_member(node) or node.labels[1] != "0"):
            raise InputError(f"{node.labels[0]} must be a sequence of numbers, with one integer as its index")
        if node.op == "map" and node.args[0].sort == "real":
            raise InputError(f"the index in {math(node)} must be an integer symbol plus a whole number")
    return term


def written(term: Term) -> Math:
    """A term that a prover made, tidied for a reader."""
    names = {part: variable("i", "integer", BOUND) for part in subterms(term) if is_bound(part)}
    named = rebuilt(term, lambda same: same, names) if len(names) == 1 else term
    if named.sort == "truth":
        sides = (to_sympy(side, evaluate=True) for side in named.args)
        return math(sympy.Rel(*sides, "==" if named.op == "=" else named.op, evaluate=False))
    return math(to_sympy(named, evaluate=True))


def hints_of(by: Sequence[Any]) -> list[Hint]:
    return [read_hint(hint, _ALLOWED) for hint in by]


def index_of(on: Any) -> tuple[Term, int]:
    """The index, and its first value."""
    if not isinstance(on, sympy.Symbol) or not on.is_integer or on.is_nonpositive or on.is_even is not None:
        raise InputError(f"on must be a symbol that is declared a nonnegative integer, not {on!r}")
    return symbol_term(on), int(bool(on.is_nonzero))


class Iteration:
    """A hypothesis that holds k is a step, and holds for every k from ``first`` on."""

    def __init__(self, k: Term, first: int, hypotheses: Sequence[Any], then: Term) -> None:
        self.k, self.first = k, first
        terms = list(map(term_of, hypotheses))
        self.given = [part for part, term in zip(hypotheses, terms, strict=True) if k not in term.free]
        self.given += projections(*terms, then)
        self.steps = [part for part, term in zip(hypotheses, terms, strict=True) if k in term.free]
        self.updates = [Update(k, part) for step in self.steps for part in conjuncts(term_of(step))]
        for step in self.steps:
            if "forall" in term_of(step).ops:
                raise InputError(f"a class cannot change with {k}, as in '{step}'")
        for name in (update.formula.args[0] for update in self.updates if update.formula.op == "="):
            if name.op == "variable" and name is not k:
                raise InputError(f"{name} would be the same for every {k}; make it a sequence")
        for member in members(*terms, then):
            if k in member.free and place_of(member).base is not k:
                raise InputError(f"the index in {math(member)} must be {k} plus a whole number")
        if any(isinstance(part, Noise) for part in hypotheses):
            require_linear(terms, then)
        self._opening  # noqa: B018 (it refuses what an Inequality would)

    @cached_property
    def hypotheses(self) -> list[Term]:
        steps = (for_all(self.k, implies(self.first <= self.k, term_of(step))) for step in self.steps)
        return [*map(term_of, self.given), *steps]

    def typeset(self) -> tuple[Formula, ...]:
        always = f"for all {self.k} ≥ {self.first}"
        return *(Formula("given", math(p)) for p in self.given), *(Formula(always, math(step)) for step in self.steps)

    def lemmas(self, seed: int) -> Lemmas:
        names = [name for part in self.given if isinstance(part, FunctionClass) for name in part.laws()]
        return Lemmas(self.k, lambda goal: parameter_samples(goal, seed), names)

    @property
    def constants(self) -> list[Term]:
        return constants(self.given)

    @cached_property
    def defined(self) -> list[str]:
        return [update.newest[0].name for update in self.updates if update.defines is not None]

    def _written_out(self, term: Term, last: float | None = None) -> Term:
        """With its sums term by term, its indices as numbers, and a variable for each member of a sequence of numbers.

        Past the ``last`` index, such a sequence keeps its value unless a step defines it.
        """

        def write(node: Term) -> Term:
            value = None if node.free or node.sort != "integer" else Evaluation().rational(node)
            if value is not None:
                return number(value)
            ends = [int(end.value.p) for end in node.args[2:] if node.op in _FOLDS and end.value is not None]
            if len(ends) == 2 and -1 <= ends[1] - ends[0] <= FURTHEST and not any(map(is_bound, node.free)):
                parts = (body_at(node, number(i)) for i in range(ends[0], ends[1] + 1))
                return (total if node.op == "sum" else product)(self._written_out(part, last) for part in parts)
            if node.op == "unknown" and last is not None and not any(map(is_bound, node.free)):
                name, base, index = place_of(node)
                index = index if name in self.defined else int(min(index, last))
                return _number_for(node, index if base is ZERO else str(math(node.args[0])))
            return node

        return rebuilt(term, write)

    def locates(self, then: Term) -> bool:
        """Whether each member that is named, in a sum too, has a known place in the run."""
        terms = map(self._written_out, (then, *map(term_of, (*self.given, *self.steps))))
        return all(place.base in (self.k, ZERO) for place in places(*terms))

    def until(self, then: Term, least: int = 0, steady: bool = True) -> Inequality | None:
        """A relation between the first members, with the steps that lead to them. None if it is too long to write.

        If the run is to be ``steady``, each free sequence of numbers keeps its last value.
        """
        conditions = [update for update in self.updates if update.defines is None]
        definitions = [update for update in self.updates if update.defines is not None]
        fixed = [self._written_out(term) for term in (then, *map(term_of, self.given))]
        named = places(*fixed, *(update.at(number(self.first)) for update in conditions))
        named += [place for update in self.updates for place in places(update.formula) if place.base is not self.k]
        last = max([least, self.first, *(place.offset for place in named)])
        if last > FURTHEST or any(not term.ops.isdisjoint(_FOLDS) for term in fixed):
            return None

        def admits(update: Update, base: Term, index: int) -> bool:
            return base is ZERO and self.first <= index <= last - update.newest[0].offset

        earliest = self.first + min((update.newest[0].offset for update in definitions), default=0)
        wanted = [Place(name, ZERO, index) for index in range(earliest, last + 1) for name in self.defined]
        steps = [update.at(number(index)) for update, _, index in bearing(definitions, wanted, admits)]
        for update in conditions:
            lowest = min((place.offset for place in update.places), default=0)
            steps += [update.at(number(index)) for index in range(self.first, last - lowest + 1)]
        write = partial(self._written_out, last=last if steady else inf)
        given = [part if isinstance(part, FunctionClass) else write(term_of(part)) for part in self.given]
        # The steps hold what is known of the noise. This hypothesis only says that all is in expectation.
        noise = [Noise(vectors("·"), 1, [])] * any(isinstance(step, Noise) for step in self.steps)
        return Inequality(write(then), given=[*given, *map(write, steps), *noise])

    @cached_property
    def _opening(self) -> Inequality | None:
        top = max((place.offset for update in self.updates for place in update.places), default=0)
        return self.until(ZERO <= ZERO, self.first + top, steady=False)

    @cached_property
    def _setting(self) -> Goal:
        """What is known of the parameters, at any k."""
        given = [part for term in map(term_of, self.given) for part in conjuncts(term) if is_parameter(part)]
        goal = goal_of([*given, self.first <= self.k], every(*self.hypotheses))
        return meaning(goal.showing(TRUE))

    def _conditions(self, update: Update) -> tuple[Term, ...]:
        """What a step asks for, apart from giving its member a value."""
        parts = conjuncts(Meaning(self._setting.given).true(update.formula))
        if update.defines is None:
            return parts
        sign = update.defines.labels[2] if update.defines.op == "unknown" else ""
        signed = [Meaning(self._setting.given).true(Term(sign, update.formula.args[1], ZERO))] if sign else []
        return *parts[:-1], *signed

    def doubt(self, seed: int) -> str | None:
        """Why there may be no such run, in which case a proof would say nothing."""
        samples = self._opening.refuter.samples(seed) if self._opening else []
        if not samples:
            return "no instance was found that satisfies the hypotheses"
        plain = (part for update in self.updates for part in self._conditions(update))
        needs = every(*(part for part in plain if is_parameter(part) and "unknown" not in part.ops))
        pinned = ([equal(name, number(value)) for name, value in sample.items()] for sample in samples)
        if not any(holds(self._setting.assuming(*pins).showing(needs)) for pins in ([], *pinned)):
            return f"the steps were not shown to have values, and to be possible, for every {self.k}"
        return None

    @cached_property
    def continues(self) -> bool:
        """Whether every finite run is shown to go on for ever. Only then is it a counterexample."""
        definitions = [update for update in self.updates if update.defines is not None]
        if len(set(self.defined)) < len(self.defined) or not all(map(self._is_solvable, definitions)):
            return False
        if any(not update.formula.ops.isdisjoint(_FOLDS) for update in self.updates):
            return False
        order: TopologicalSorter[str] = TopologicalSorter()
        for update in definitions:
            name, _, time = update.newest[0]
            if any(place.offset > time for place in update.places):
                return False
            order.add(name, *(place.name for place in update.places if place.offset == time and place.name != name))
        try:
            order.prepare()
        except CycleError:
            return False

        def frozen(update: Update, node: Term) -> Term:
            """A free member has its last value, unless it lags behind the first member that is not written out."""
            free = node.op == "unknown" and self.k in node.free and node.labels[0] not in self.defined
            times = (place.offset for place in update.places if place.name in self.defined)
            return _number_for(node, "∞") if free and all(place_of(node).offset >= t - 1 for t in times) else node

        asked = {u: [rebuilt(part, partial(frozen, u)) for part in self._conditions(u)] for u in self.updates}
        kept = [part for update, parts in asked.items() if update.defines is None for part in parts]
        needs = every(*(part for parts in asked.values() for part in parts))
        known = self._setting.assuming(*(part for part in kept if self.k not in part.free))
        return is_parameter(needs) and holds(known.assuming(*meaning(goal_of([], needs)).given).showing(needs))

    def _is_solvable(self, update: Update) -> bool:
        """A step is explicit, or it is a resolvent's: by Minty's theorem u + cM(u) takes every value if c ≥ 0."""
        new, gram = update.defines, Gram(self._setting.given)
        if new is None or new.sort not in VECTOR:
            return update.newest[0] not in places(update.formula.args[1])
        difference, (own,) = gram.difference(update.formula), gram(new)
        others = [i for i in difference if i != own and update.newest[0] in places(gram.atoms[i])]
        factors = (part for part in subterms(update.formula) if part.sort in REAL)
        if own not in difference or len(others) > 1 or update.newest[0] in places(*factors):
            return False
        needs = [gram.algebra.term(difference[own]) ** 2 > 0]
        for node, c in ((gram.atoms[i], difference[i]) for i in others):
            moduli = [
                term_of(part.args[1])
                for part in self.given
                if isinstance(part, Monotone | Cocoercive | Convex) and part.f.name == node.labels[0]
            ]
            if not moduli or [gram(part) for part in node.args] != [gram(new)]:
                return False
            needs += [moduli[0] >= 0, gram.algebra.term(c * difference[own]) >= 0]
        return holds(self._setting.showing(every(*needs)))


def _number_for(member: Term, index: object) -> Term:
    return variable(f"{member.labels[0]}({index})", "real", _FACTS.get(member.labels[2], "real"))
