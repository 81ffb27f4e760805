"""A run as hypotheses: some hold once, and the steps hold for every k. ``Rate`` and ``Vanishes`` both speak of one."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import Any

import sympy

from verify.errors import InputError
from verify.evidence import Evidence, Formula, Layer, Math, Verdict
from verify.kernel.balls import Evaluation
from verify.kernel.goals import Goal
from verify.kernel.gram import is_parameter
from verify.kernel.meaning import meaning
from verify.kernel.refusal import Rejected
from verify.kernel.terms import (
    BOUND,
    ZERO,
    Term,
    bind,
    body_at,
    conjuncts,
    equal,
    every,
    for_all,
    fresh,
    implies,
    is_bound,
    number,
    product,
    rebuilt,
    replaced,
    subterms,
    total,
    variable,
)
from verify.language.from_sympy import symbol_term
from verify.language.function_classes import Convex, FunctionClass
from verify.language.operator_classes import Cocoercive, Monotone, Noise
from verify.language.to_sympy import to_sympy
from verify.language.vectors import vectors
from verify.provers.draft import NoProof
from verify.provers.gram.premises import Sample
from verify.provers.gram.prover import Hint
from verify.provers.rates.induction import Induction, ProofPlan
from verify.provers.rates.lemmas import Lemmas
from verify.provers.rates.members import Update, as_variables, is_member, members, place_of, places
from verify.provers.work import patience
from verify.statements.inequality import Inequality, constants, lowered, projections, read_hint, require_linear, tables
from verify.statements.proving import goal_of, proved
from verify.typeset import math
from verify.witnesses.vectors.continuation import Process, number_sequences, special_runs
from verify.witnesses.vectors.draws import PROOF_SEED, parameter_samples

_FOLDS = ("sum", "product")
_ALLOWED = ("unknown", *_FOLDS)
_SECONDS = 15  # of processor time, for a proof
_FURTHEST = 200  # the last index to which a run is written out


def term_of(value: Any) -> Term:
    """A part of a statement about a run. It may say that a sequence or a series tends to +∞."""
    match value:
        case sympy.Eq(args=(sympy.Limit(args=(body, index, sympy.oo, _)), sympy.oo)):
            return bind("tends", index_of(index)[0], term_of(body), labels=("+",))
        case sympy.Eq(args=(sympy.Sum(args=(body, sympy.Tuple(args=(index, low, sympy.oo)))), sympy.oo)) if (
            low.is_Integer
        ):
            k, body = index_of(index)[0], term_of(body)
            return bind("tends", n := fresh("integer", k, body), bind("sum", k, body, term_of(low), n), labels=("+",))
    term = lowered(value, _ALLOWED)
    for node in subterms(term):
        if node.op == "unknown" and (not is_member(node) or node.labels[1] != "0"):
            raise InputError(f"{node.labels[0]} must be a sequence of numbers, with one integer as its index")
        if node.op == "map" and node.args[0].sort == "real":
            raise InputError(f"the index in {math(node)} must be an integer symbol plus a whole number")
    return term


def _written(term: Term) -> Math:
    """A term that a prover made, tidied for a reader."""
    names = {part: variable("i", "integer", BOUND) for part in subterms(term) if is_bound(part)}
    named = replaced(term, names) if len(names) == 1 else term
    if named.sort == "truth":
        sides = (to_sympy(side, evaluate=True) for side in named.args)
        return math(sympy.Rel(*sides, "==" if named.op == "=" else named.op, evaluate=False))
    return math(to_sympy(named, evaluate=True))


def hints_of(by: Sequence[Any]) -> tuple[Hint, ...]:
    return tuple(read_hint(hint, _ALLOWED) for hint in by)


def index_of(on: Any) -> tuple[Term, int]:
    """The index, and its first value."""
    if not isinstance(on, sympy.Symbol) or not on.is_integer or on.is_nonpositive or on.is_even is not None:
        raise InputError(f"on must be a symbol that is declared a nonnegative integer, not {on!r}")
    return symbol_term(on), int(bool(on.is_nonzero))


def rewritten(hypotheses: Sequence[Any], change: Callable[[Term], Term]) -> list[Any]:
    """One that the change leaves alone stays as it was typed, and so a class stays a class."""
    return [part if (new := change(term_of(part))) is term_of(part) else new for part in hypotheses]


def _written_out(term: Term) -> Term:
    """With its sums term by term, and its indices as numbers."""

    def write(node: Term) -> Term:
        value = None if node.free or node.sort != "integer" else Evaluation().rational(node)
        if value is not None:
            return number(value)
        ends = [int(end.value.p) for end in node.args[2:] if node.op in _FOLDS and end.value is not None]
        if len(ends) == 2 and -1 <= ends[1] - ends[0] <= _FURTHEST and not any(map(is_bound, node.free)):
            parts = (body_at(node, number(i)) for i in range(ends[0], ends[1] + 1))
            return (total if node.op == "sum" else product)(map(_written_out, parts))
        return node

    return rebuilt(term, write)


class Iteration:
    """A hypothesis that holds k is a step, and holds for every k from ``first`` on."""

    def __init__(self, k: Term, first: int, hypotheses: Sequence[Any], then: Term) -> None:
        self.k, self.first = k, first
        terms = list(map(term_of, hypotheses))
        self.given: list[Any] = []
        self.steps: list[Any] = []
        self.limits: list[Any] = []
        for part, term in zip(hypotheses, terms, strict=True):
            (self.limits if term.op == "tends" else self.steps if k in term.free else self.given).append(part)
        self.given += [law for law in projections(*terms, then) if law not in self.given]
        formulas = [part for step in self.steps for part in conjuncts(term_of(step))]
        self._defined = {u.newest[0].name for part in formulas if (u := Update(k, part)).defines is not None}
        for step in self.steps:
            if "forall" in term_of(step).ops:
                raise InputError(f"a class cannot change with {k}, as in '{step}'")
        for name in (part.args[0] for part in formulas if part.op == "="):
            if name.op == "variable" and name is not k:
                raise InputError(f"{name} would be the same for every {k}; make it a sequence")
        for member in members(*terms, then):
            if k in member.free and place_of(member).base is not k:
                raise InputError(f"the index in {math(member)} must be {k} plus a whole number")
        for limit in map(term_of, self.limits):
            names = number_sequences(limit)
            if not names or names & self._defined or k in limit.free or not is_parameter(limit):
                raise InputError("only a sequence of numbers that has no definition can be assumed to tend to infinity")
        if any(isinstance(part, Noise) for part in hypotheses):
            require_linear(terms, then)
        monotone = (part for part in self.given if isinstance(part, Monotone | Cocoercive | Convex))
        self._process = Process(k, first, formulas, {part.f.name: term_of(part.args[1]) for part in monotone})
        self._opening = self.until(ZERO <= ZERO)  # it refuses what an Inequality would

    def goal(self, then: Term, *given: Term) -> Goal:
        steps = (for_all(self.k, implies(self.first <= self.k, term_of(step))) for step in self.steps)
        return goal_of([*map(term_of, self.given), *steps, *map(term_of, self.limits), *given], then)

    def typeset(self) -> Iterator[Formula]:
        yield from (Formula("given", math(part)) for part in (*self.given, *self.limits))
        yield from (Formula(f"for all {self.k} ≥ {self.first}", math(step)) for step in self.steps)

    def prove(self, goal: Goal, start: Term, outlines: Callable[[Induction], Iterator[ProofPlan]]) -> Evidence:
        """By the first of some outlines that serves."""
        if doubt := self._doubt():
            return Evidence(Layer.SYMBOLIC, Verdict.UNDECIDED, doubt)
        laws = [name for part in self.given if isinstance(part, FunctionClass) for name in part.laws()]
        lemmas, failures = Lemmas(self.k, parameter_samples, laws), []
        run = Induction(meaning(goal), lemmas, number(self.first), start, constants(self.given))
        try:
            with patience(_SECONDS):
                for prove, how, shown, V in outlines(run):
                    lemmas.sums.clear()
                    try:
                        proof = prove()
                    except (NoProof, Rejected) as failure:
                        failures += [] if V is None else [f"with the potential {_written(V)}, {failure}"]
                        continue
                    formulas = [Formula(label, _written(term)) for label, term in shown]
                    scope = f"every {self.k} and every dimension{how}"
                    return proved(goal, proof, scope, formulas, tables(lemmas.certificates))
        except (NoProof, Rejected) as failure:
            failures.insert(0, f"no potential was found to serve: {failure}")
        return Evidence(Layer.SYMBOLIC, Verdict.UNDECIDED, next(iter(failures), "no potential was found"))

    def locates(self, then: Term) -> bool:
        """Whether each member that is named, in a sum too, has a known place in the run."""
        terms = map(_written_out, (then, *map(term_of, (*self.given, *self.steps))))
        return all(place.base in (self.k, ZERO) for place in places(*terms))

    def until(self, then: Term, *given: Term, period: int | None = None) -> Inequality | None:
        """A relation between the first members, with the steps that lead to them. None if it is too long to write."""
        fixed = [_written_out(term) for term in (then, *given, *map(term_of, self.given))]
        named = [place for place in places(*fixed, *map(term_of, self.steps)) if place.base is not self.k]
        last = self._process.stage_of(named) if period is None else period - 1
        if last > _FURTHEST or any(not term.ops.isdisjoint(_FOLDS) for term in fixed):
            return None

        def wrapped(node: Term) -> Term:
            moves = is_member(node) and node.labels[0] in self._defined
            return node.with_args([number(place_of(node).offset % period)]) if period and moves else node

        def write(term: Term) -> Term:
            return as_variables(rebuilt(_written_out(term), wrapped))

        steps = dict.fromkeys(map(write, (*self._process.until(last), *given)))
        # The steps hold what is known of the noise. This hypothesis only says that all is in expectation.
        noise = [Noise(vectors("·"), 1, [])] * any(isinstance(step, Noise) for step in self.steps)
        once = (part if isinstance(part, FunctionClass) else write(term_of(part)) for part in self.given)
        return Inequality(write(then), given=[*once, *steps, *noise])

    @cached_property
    def continues(self) -> bool:
        """Whether every finite run is shown to go on for ever. Only then is it a counterexample."""
        return not self.limits and self._goes_on()

    def _goes_on(self, *pins: Term) -> bool:
        return self._process.goes_on(conjuncts(every(*map(term_of, self.given), *pins)))

    def _samples(self) -> list[Sample]:
        return self._opening.refuter.samples(PROOF_SEED) if self._opening else []

    def _doubt(self) -> str | None:
        """Why there may be no endless run, in which case a proof would say nothing."""
        if not self._samples():
            return "no instance was found that satisfies the hypotheses"
        if self.continues:
            return None
        free = number_sequences(*map(term_of, self.steps)) - self._defined
        for change in special_runs(every(*map(term_of, self.limits)), free):
            special = Iteration(self.k, self.first, rewritten([*self.given, *self.steps], change), ZERO)
            for sample in special._samples():
                if special._goes_on(*(equal(name, number(value)) for name, value in sample.items())):
                    return None
        conditions = [step for step in self.steps if Update(self.k, term_of(step)).defines is None] + self.limits
        listed = "; ".join(str(math(part)) for part in conditions or self.steps)
        return f"no run was found that satisfies these hypotheses for every {self.k}: {listed}"
