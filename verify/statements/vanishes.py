"""A quantity tends to 0 along every run of an update rule, on every objective of a class.

A potential proves it. A cycle refutes it, and so does a quadratic game: there one period is a rational matrix M.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from functools import cached_property
from typing import Any, ClassVar, Literal

import sympy

from verify.effort import Effort
from verify.errors import InputError
from verify.evidence import Evidence, Formula, Layer, Math, Values, Verdict, abstention
from verify.kernel.goals import Goal
from verify.kernel.sorts.signature import REAL, VECTOR
from verify.kernel.terms import (
    Term,
    bind,
    conjuncts,
    equal,
    every,
    for_all,
    fresh,
    implies,
    number,
    substituted,
    variable,
)
from verify.language.building import in_space
from verify.language.from_sympy import sign_of, symbol_of
from verify.language.operator_classes import Noise
from verify.language.vectors import require, space_of
from verify.provers.gram.premises import Premises
from verify.provers.rates.induction import Induction, ProofPlan
from verify.provers.rates.lemmas import changed
from verify.provers.rates.limits import Descent, Telescope
from verify.provers.rates.members import members
from verify.statements import authoring
from verify.statements.inequality import Inequality
from verify.statements.iteration import Iteration, hints_of, index_of, rewritten, term_of
from verify.statements.statement import Role, Statement
from verify.typeset import math
from verify.witnesses.vectors.divergence import Phase, Recurrence
from verify.witnesses.vectors.draws import parameter_samples
from verify.witnesses.vectors.refutation import marked

_LONGEST = 12  # of the cycles that are sought
_SENSES = {
    "limit": (Math("lim", r"\lim_{k}"), Math("= 0", "= 0")),
    "liminf": (Math("liminf", r"\liminf_{k}"), Math("= 0", "= 0")),
    "sum": (Math("Σ", r"\sum_{k}"), Math("< ∞", r"< \infty")),
}


@dataclass(frozen=True)
class Vanishes(Statement):
    """From every start, the quadratic ``term`` has limit 0, limit inferior 0 or a bounded sum, as ``sense`` says.

    ``step`` maps each vector of the state to its next value. ``given`` is as in ``Inequality``. The parameters in
    ``varying`` may take any values that satisfy it at each step. With an index ``on``, ``given`` is as in ``Rate``, and
    may also say that a sequence or a series tends to infinity.

    The rest is never trusted. A nonnegative ``potential`` falls by ``weight`` times the term in each step, from when
    the conditions ``once`` hold, as ``by`` helps to show. Without a potential, one is searched for.
    """

    term: sympy.Expr
    _: KW_ONLY
    step: Mapping[sympy.Symbol, sympy.Expr]
    given: Sequence[sympy.Basic] = ()
    varying: Sequence[sympy.Symbol] = ()
    sense: Literal["limit", "liminf", "sum"] = "limit"
    on: sympy.Symbol | None = None
    potential: Any = None
    weight: Any = 1
    once: Sequence[sympy.Basic] = ()
    by: Sequence[Any] = ()

    roles: ClassVar[Mapping[str, Role]] = {"given": "hypothesis"}

    def __post_init__(self) -> None:
        object.__setattr__(self, "term", authoring.expression(self.term, "the term"))
        object.__setattr__(self, "given", authoring.hypotheses(self.given))
        object.__setattr__(self, "varying", authoring.sequence(self.varying))
        object.__setattr__(self, "once", authoring.hypotheses(self.once))
        object.__setattr__(self, "by", authoring.sequence(self.by))
        if self.sense not in _SENSES:
            raise InputError(f"sense is one of {', '.join(_SENSES)}, not {self.sense!r}")
        state = list(self.step) if isinstance(self.step, Mapping) else []
        if not state or not all(isinstance(name, sympy.Symbol) and space_of(name) for name in state):
            raise InputError("step maps each vector of the state to its next value")
        require(self.term, None)
        if any(isinstance(part, Noise) for part in self.given):
            raise InputError("Vanishes is about runs without noise")
        if self.on is not None and self.varying:
            raise InputError(f"with on, write each parameter that varies as a function of {self.on}")
        if self.potential is None and (self.weight != 1 or self.once or self.by):
            raise InputError("weight, once and by describe a potential, and none is given")
        for symbol in self.varying:
            if not isinstance(symbol, sympy.Symbol) or space_of(symbol):
                raise InputError(f"{symbol} cannot vary: it must be a free parameter of the step")
        # Each of these refuses what it cannot take.
        _ = self._descent, self._iteration, self._recurrence if self.on is None else self._closed(1)

    @cached_property
    def _step(self) -> dict[Term, Term]:
        news = {name: authoring.expression(new, "a step") for name, new in self.step.items()}
        for sides in news.items():
            space_of(sympy.Eq(*sides, evaluate=False))
        return {term_of(name): in_space(term_of(new), term_of(name).sort) for name, new in news.items()}

    @cached_property
    def _members(self) -> dict[Term, Term]:
        """The state's vectors become sequences. So do the parameters that vary, and all that these define."""
        given, moving = every(*map(term_of, self.given)), [*self._step, *map(term_of, self.varying)]
        k, premises = self._index[0], Premises(conjuncts(given))
        for name, value in premises.definitions.items():
            moving += [name] if name.op == "variable" and not value.free.isdisjoint((*moving, k)) else []
        # A member such as w[0] cannot move with what defines it.
        pinned = (equal(name, value) for name, value in premises.definitions.items() if name.op != "variable")
        fixed = every(*premises.laws, *premises.equations, *pinned).free
        restricted = fixed | every(*premises.relations).free | (self._step.keys() & premises.definitions)
        taken = {member.labels[0] for member in members(given, term_of(self.term), *self._step.values())}
        for name in moving:
            if name in restricted and name.sort in VECTOR:
                raise InputError("the hypotheses of Vanishes restrict the objective and the parameters, not the state")
            if name in fixed:
                raise InputError(f"{name} cannot vary: it must be a free parameter of the step")
            if name.labels[0] in taken:
                raise InputError(f"{name} names two kinds of thing; give each its own name")
        return {name: _member(name, k) for name in moving}

    @cached_property
    def _index(self) -> tuple[Term, int]:
        if self.on is not None:
            return index_of(self.on)
        terms = *self._step, *self._step.values(), *map(term_of, (self.term, *self.given))
        taken = {name.labels[0] for term in terms for name in term.free}
        return variable("k" + "'" * max(map(len, taken)) * ("k" in taken), "integer", "integer,nonnegative"), 0

    def _moved(self, term: Term) -> Term:
        return substituted(term, self._members)

    @cached_property
    def _term(self) -> Term:
        return self._moved(term_of(self.term))

    @cached_property
    def _iteration(self) -> Iteration:
        k, first = self._index
        # Each equation that closes a cycle removes an atom, so those with no values of maps come first.
        ordered = sorted(self._step.items(), key=lambda step: "map" in step[1].ops)
        steps = [equal(_member(name, k + 1), self._moved(new)) for name, new in ordered]
        return Iteration(k, first, [*rewritten(self.given, self._moved), *steps], self._term)

    @cached_property
    def goal(self) -> Goal:
        """The whole statement, and that the term is never negative. Then its liminf is 0 unless it stays above an ε."""
        run, term = self._iteration, self._term
        k, first = run.k, number(run.first)
        n, small = (fresh(sort, k, *run.goal(term >= 0).terms) for sort in ("integer", "real"))
        vanishes = {
            "limit": every(bind("converges", k, term), equal(bind("ultimate", k, term), 0)),
            "sum": bind("converges", n, bind("sum", k, term, first, n)),
            "liminf": Term("not", bind("eventually", k, small <= term)),
        }
        signed = for_all(k, implies(first <= k, term >= 0))
        return run.goal(every(signed, vanishes[self.sense]), *[small > 0] * (self.sense == "liminf"))

    @cached_property
    def _descent(self) -> Descent | None:
        if self.potential is None:
            return None
        parts = (authoring.expression(part, "a potential") for part in (self.potential, self.weight))
        V, weight = map(self._moved, map(term_of, parts))
        if V.sort not in REAL or weight.sort not in REAL:
            raise InputError("a potential and its weight must be real numbers")
        once = [self._moved(term_of(part)) for part in self.once]
        return Descent(V, weight, once, changed(hints_of(self.by), self._moved))

    @cached_property
    def _recurrence(self) -> Recurrence:
        """Each varying parameter has its own value for one step, and then a later one for the rest of the period."""
        moving = [name for name in self._members if name not in self._step and self.varying]
        later = {name: variable(f"{name}_later", *name.labels[1:]) for name in moving}
        again = [substituted(part, later) for part in map(term_of, self.given) if not part.free.isdisjoint(later)]
        first = Phase(list(self._step.values()), term_of(self.term))
        second = Phase([substituted(new, later) for new in first.step], substituted(first.term, later))
        parts = *self._step, *first.step, first.term, *second.step, second.term
        refuter = Inequality(every(*map(equal, parts, parts)), given=[*self.given, *again]).refuter
        return Recurrence(refuter, list(self._step), [first, second] if later else [first], self.typeset()[-1].body)

    def typeset(self) -> tuple[Formula, ...]:
        before, after = _SENSES[self.sense]
        return (
            *(
                Formula("given" + f", for all {self.on}" * (self.on in part.free_symbols), math(part))
                for part in self.given
            ),
            *([Formula("free at each step", math(*self.varying, between=","))] if self.varying else []),
            *(Formula("step", math(name, new, between="↦")) for name, new in self.step.items()),
            Formula("from every start", math(before, sympy.Tuple(self.term) if self.term.is_Add else self.term, after)),
        )

    def check(self, effort: Effort) -> Iterator[Evidence]:
        drawn = self.draw(effort)
        if drawn.witness is None:
            proof = self.prove()
            if proof.verdict is Verdict.PROVED:
                yield from (proof, replace(drawn, abstains=drawn.verdict is Verdict.UNDECIDED))
                return
            lengths = range(1, effort.pick(quick=6, full=_LONGEST) + 1)
            drawn = next(filter(None, (self._cycle(length, effort) for length in lengths)), drawn)
            yield from [] if drawn.witness else [replace(proof, abstains=True)]
        yield drawn

    def prove(self) -> Evidence:
        def outlines(run: Induction) -> Iterator[ProofPlan]:
            return Telescope(run, self._term).outlines(self._descent)

        return self._iteration.prove(self.goal, number(self._iteration.first), outlines)

    def _closed(self, length: int) -> Inequality | None:
        """That no run of this period has a term above 1 at its start; or throughout, unless the limit is claimed."""
        if self.varying:  # no number changes in a cycle, and a sequence would not keep a declaration such as integer
            return replace(self, varying=())._closed(length)
        start, *later = (substituted(self._term, {self._iteration.k: number(i)}) for i in range(length))
        return self._iteration.until(start <= 1, *(term >= 1 for term in later if self.sense != "limit"), period=length)

    def _cycle(self, length: int, effort: Effort, values: Values | None = None) -> Evidence | None:
        """A refutation by a run that comes back to its start: one that a search finds, or the one in ``values``."""
        if self.on is not None or (closed := self._closed(length)) is None:
            return None
        if values is not None:
            found = closed.replay(values)
        else:
            # The refuter's samples are those of linear maps, which may have no such cycle.
            samples = closed.refuter.samples(effort.seed) or parameter_samples(closed.goal)
            found = closed.interpolate(samples) or closed.draw(effort)
        if found is None or found.witness is None:
            return None
        actual = f"the run has period {length}, and the term is positive on it"
        found = replace(found, witness=replace(found.witness, predicted=self.typeset()[-1].body, actual=actual))
        where = found.scope.partition(", ")[2]
        return marked(found, f"an exact run is a cycle of length {length}, {where}", cycle=str(length))

    def draw(self, effort: Effort) -> Evidence:
        if self.on is not None:
            return abstention(Layer.RANDOM, f"no witness is sought for a step that changes with {self.on}")
        return self._recurrence.draw(effort)

    def replay(self, values: Values) -> Evidence | None:
        if self.on is not None or "cycle" in values:
            lengths = (n for n in range(1, _LONGEST + 1) if values.get("cycle") == str(n))
            return next((self._cycle(length, Effort(), values) for length in lengths), None)
        return self._recurrence.replay(values)


def _member(name: Term, index: Term) -> Term:
    if name.sort in VECTOR:
        return Term("map", index, labels=(name.labels[0], "value", name.sort))
    return Term("unknown", index, labels=(name.labels[0], "0", sign_of(symbol_of(name))))
