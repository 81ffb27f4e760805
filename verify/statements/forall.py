"""For all real numbers that satisfy the hypotheses, the conclusion holds; and the ways to help its proof."""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property, partial
from typing import Any, ClassVar

import sympy

from verify.errors import InputError
from verify.evidence import Formula
from verify.kernel.goals import Goal, Proof
from verify.kernel.meaning import Meaning, meaning
from verify.kernel.terms import TRUE, Term
from verify.language.from_sympy import to_term
from verify.language.notation import Notation
from verify.language.variables import as_real, variables_of
from verify.provers import tactics
from verify.provers.chains import prover as chains
from verify.provers.induction import induction
from verify.statements import authoring, quantified
from verify.statements.ranges import domain
from verify.statements.scalar import Problem, Scalar, refuse_namesakes
from verify.statements.statement import Role
from verify.typeset import math


@dataclass(frozen=True)
class ForAll(Scalar):
    """For all real ``variables`` that satisfy their SymPy assumptions and ``given``, ``then`` holds.

    A condition is a SymPy relation, or text in the names of the variables, or an ``Every``.
    ``using`` lists lemmas: each is another ``ForAll`` or its claim, or a pair of that and values for its variables.
    ``example`` gives values for variables and undefined functions, to show that an ``Every`` in ``given`` can hold.
    With ``on``, the proof is by ``Induction``.
    """

    variables: Sequence[sympy.Symbol]
    _: KW_ONLY
    then: Any
    given: Sequence[Any] = ()
    using: Sequence[Any] = ()
    example: Mapping[Any, Any] = field(default_factory=dict, hash=False)
    on: sympy.Symbol | None = None
    start: Any = 0
    via: Sequence[Any] = ()

    roles: ClassVar[Mapping[str, Role]] = {"then": "conclusion", "given": "hypothesis"}

    def __post_init__(self) -> None:
        object.__setattr__(self, "variables", authoring.sequence(self.variables))
        for variable in self.variables:
            if not isinstance(variable, sympy.Symbol) or variable.is_real is False:
                raise InputError(f"ForAll ranges over real symbols, and {variable} is not one")
            if variable.is_complex and not variable.is_real:
                raise InputError(f"ForAll ranges over real symbols; write the complex {variable} as x + I*y")
        object.__setattr__(self, "given", self._conditions(self.given))
        object.__setattr__(self, "then", authoring.formula(self._read(self.then), "the conclusion"))
        if isinstance(self.then, sympy.Rel):
            authoring.refuse_bare_numbers(*self.then.args)
        authoring.free_symbols([*self.variables, *self.given, self.then])
        self._refuse_strangers(*self.given, self.then)
        refuse_namesakes(*self.given, self.then)
        if not isinstance(self.using, list | tuple):
            raise InputError("using takes a list of lemmas")
        object.__setattr__(self, "using", tuple(map(self._lemma, self.using)))
        quantified.validate(self.example, self.variables)
        if self.on is not None:
            self._read_induction(self.on)
        elif self.via or self.start != 0:
            raise InputError("start and via belong to an induction; say which variable it is on")

    def _read_induction(self, on: sympy.Symbol) -> None:
        object.__setattr__(self, "start", authoring.typed(self._read(self.start), "the start"))
        object.__setattr__(self, "via", self._conditions(self.via))
        self._refuse_strangers(self.start, *self.via)
        if on not in self.variables or not on.is_integer:
            raise InputError(f"an induction is on one of its variables that is declared integer, and {on} is not")
        if (start := to_term(self.start)).sort != "integer" or to_term(on) in start.free:
            raise InputError(f"the start must be an integer in terms of the other variables, not {math(self.start)}")

    def _lemma(self, entry: Any) -> tuple["ForAll", tuple[tuple[sympy.Symbol, Any], ...]]:
        """A variable that is given no value stands for ours of the same name."""
        lemma, at = entry if isinstance(entry, tuple) and len(entry) == 2 else (entry, {})
        lemma, at = getattr(lemma, "statement", lemma), dict(at) if isinstance(at, tuple) else at
        if not isinstance(lemma, ForAll) or not isinstance(at, Mapping) or not set(at) <= {*lemma.variables}:
            raise InputError("a lemma is a ForAll, or a pair of one and a dict of values for some of its variables")
        values = {v: authoring.typed(self._read(at.get(v, v)), f"the value of {v}") for v in lemma.variables}
        self._refuse_strangers(*values.values())
        for variable, value in values.items():
            if variable.is_integer and to_term(value).sort != "integer":
                raise InputError(f"{math(value)} does not meet the assumptions on {variable}")
        return lemma, tuple(values.items())

    def _read(self, value: Any) -> Any:
        return Notation(*self.variables)(value) if isinstance(value, str) else value

    def _conditions(self, values: Any) -> tuple[Any, ...]:
        return authoring.hypotheses(list(map(self._read, authoring.sequence(values))), read=authoring.formula)

    def _refuse_strangers(self, *parts: Any) -> None:
        known = set(map(to_term, self.variables))
        for name in variables_of(*map(to_term, parts)):
            if name not in known:
                raise InputError(f"unknown symbol {name.labels[0]}: it is not among the variables of the ForAll")

    def _term(self, part: Any) -> Term:
        return as_real(to_term(part), map(to_term, self.variables))

    def typeset(self) -> tuple[Formula, ...]:
        ranges = [Formula("for all", math(*map(domain, self.variables), between=","))] if self.variables else []
        return (*ranges, *(Formula("given", math(part)) for part in self.given), Formula("then", math(self.then)))

    @cached_property
    def problem(self) -> Problem:
        given, variables = (list(map(self._term, parts)) for parts in (self.given, self.variables))
        return Problem(given, self._term(self.then), [*self.given, self.then], self.then, variables)

    @cached_property
    def _as_lemma(self) -> Goal:
        """``meaning`` drops a conclusion that is evident, such as x² ≥ 0, and a proof that names it needs it."""
        goal, then = meaning(self.problem.goal), self.problem.then
        if goal.then is TRUE and then.op in ("<", "<=", ">", ">="):
            low, high = (Meaning(goal.given).read(side)[0] for side in then.args[:: 1 if "<" in then.op else -1])
            return goal.showing(low <= high if "=" in then.op else low < high)
        return goal

    @cached_property
    def _own_proof(self) -> Proof:
        return self.proof(self._as_lemma)

    def _chain(self, goal: Goal) -> Proof:
        reader, uses = Meaning(goal.given), []
        for lemma, at in self.using:
            values = {lemma._term(v): reader.read(self._term(value))[0] for v, value in at}
            uses.append(chains.Use(lemma._as_lemma, partial(getattr, lemma, "_own_proof"), values))
        return chains.prove(goal, uses)

    def proof(self, goal: Goal) -> Proof:
        chained = self.using or self.problem.has_laws
        if self.on is None:
            return self._chain(goal) if chained else super().proof(goal)
        outline = goal, to_term(self.on), to_term(self.start), list(map(self._term, self.via))
        return induction(*outline, chains.prove, last=self._chain) if chained else tactics.by_induction(*outline)


def Induction(variables: Sequence[sympy.Symbol], *, on: sympy.Symbol, start: Any, **statement: Any) -> ForAll:
    """A ``ForAll`` that is proved by induction ``on`` one integer variable, from ``start`` upwards.

    The hypotheses must keep that variable at or above ``start``, and must pass from each value down to the one before.
    ``via`` lists stepping stones: each is proved above the start, and then used in the step, as the lemmas are.
    A step that fails refutes nothing: only a counterexample to the statement itself does.
    """
    return ForAll(variables, on=on, start=start, **statement)


def Instance(
    variables: Sequence[sympy.Symbol], *, of: Any, at: Mapping[Any, Any], using: Sequence[Any] = (), **statement: Any
) -> ForAll:
    """A ``ForAll`` whose last lemma is the general statement ``of``, with each of its variables set as in ``at``.

    z3's cost grows steeply with the number of variables, so naming the few quantities that matter can decide whether
    it finishes. ``of`` may be another claim. It is proved too, and if it is false, that refutes nothing.
    """
    general = getattr(of, "statement", of)
    if not isinstance(general, ForAll) or not isinstance(at, Mapping) or set(at) != {*general.variables}:
        raise InputError("an instance is of a ForAll, with a value for each of its variables and no other")
    return ForAll(variables, using=[*authoring.sequence(using), (general, at)], **statement)
