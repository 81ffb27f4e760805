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
from verify.kernel.meaning import meaning
from verify.kernel.terms import Term, equal, every, substituted, subterms, variable
from verify.language.building import in_space
from verify.language.operator_classes import Noise
from verify.language.vectors import require, space_of
from verify.provers.gram.premises import Premises
from verify.statements import authoring
from verify.statements.inequality import Inequality, lowered
from verify.statements.sequences import Sequences
from verify.statements.statement import Role, Statement
from verify.typeset import math
from verify.witnesses.vectors.divergence import Phase, Recurrence
from verify.witnesses.vectors.values import name_of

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
        if self.on is None:
            self._check_varying()
        self._sequences.descent(self.potential, self.weight, self.once, self.by)

    def _check_varying(self) -> None:
        premises = Premises(meaning(self._goal).given)
        fixed = set(subterms(*premises.laws, *premises.equations))
        for name, value in reversed(premises.definitions.items()):
            fixed |= {name, *(value.free if name in fixed else ())}
        for symbol in self.varying:
            if not isinstance(symbol, sympy.Symbol) or space_of(symbol) or lowered(symbol) in fixed:
                raise InputError(f"{symbol} cannot vary: it must be a free parameter of the step")

    @cached_property
    def _goal(self) -> Goal:
        """The hypotheses, with a conclusion that holds every part of the step."""
        steps = {name: authoring.expression(new, "a step") for name, new in self.step.items()}
        parts = (sympy.Eq(*sides, evaluate=False) for sides in (*steps.items(), (self.term, 0)))
        return Inequality(sympy.And(*parts), given=self.given).goal

    @cached_property
    def _sequences(self) -> Sequences:
        return Sequences(self.term, self.step, self.given, self.varying, self.on)

    @cached_property
    def _recurrence(self) -> Recurrence:
        """Each varying parameter has its own value for one step, and then a later one for the rest of the period."""
        moving = [name for name in self._sequences._members if name not in self._step]
        later = {name: variable(f"{name_of(name)}_later", *name.labels[1:]) for name in moving if self.varying}
        again = [substituted(lowered(part), later) for part in self.given if not lowered(part).free.isdisjoint(later)]
        first = Phase(list(self._step.values()), lowered(self.term))
        second = Phase([substituted(new, later) for new in first.step], substituted(first.term, later))
        then = every(*(equal(part, part) for part in (*self._step, *first.step, first.term, *second.step, second.term)))
        refuter = Inequality(then, given=[*self.given, *again]).refuter
        return Recurrence(refuter, list(self._step), [first, second] if later else [first], self.typeset()[-1].body)

    @cached_property
    def _step(self) -> dict[Term, Term]:
        return {lowered(z): in_space(lowered(sympy.S(new)), lowered(z).sort) for z, new in self.step.items()}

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
            descent = self._sequences.descent(self.potential, self.weight, self.once, self.by)
            proof = self._sequences.prove(self.sense, descent, effort.seed)
            if proof.verdict is Verdict.PROVED:
                drawn = abstention(drawn.layer, drawn.scope) if drawn.verdict is Verdict.UNDECIDED else drawn
            else:
                cycles = (
                    self._cycle(length, effort.seed) for length in range(1, effort.pick(quick=6, full=_LONGEST) + 1)
                )
                drawn = next(filter(None, cycles), drawn)
            yield from [] if drawn.witness else [proof]
        yield drawn

    def _cycle(self, length: int, seed: int, values: Values | None = None) -> Evidence | None:
        """A refutation by a run that comes back to its start: one that the solver finds, or the one in ``values``."""
        if self.on is not None:
            return None
        closed = self._sequences.cycle(length, throughout=self.sense != "limit")
        found = closed.interpolate(closed.refuter.samples(seed)) if values is None else closed.replay(values)
        if found is None or found.witness is None:
            return None
        where = found.scope.partition(", ")[2]
        witness = replace(
            found.witness,
            values={"cycle": str(length), **found.witness.values},
            predicted=self.typeset()[-1].body,
            actual=f"the run has period {length}, and the term is positive on it",
        )
        return replace(found, scope=f"an exact run is a cycle of length {length}, {where}", witness=witness)

    def draw(self, effort: Effort) -> Evidence:
        if self.on is not None:
            return abstention(Layer.RANDOM, f"no witness is sought for a step that changes with {self.on}")
        return self._recurrence.draw(effort)

    def replay(self, values: Values) -> Evidence | None:
        if self.on is not None or "cycle" in values:
            lengths = (n for n in range(1, _LONGEST + 1) if values.get("cycle") == str(n))
            return next((self._cycle(length, 0, values) for length in lengths), None)
        return self._recurrence.replay(values)
