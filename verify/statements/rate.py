"""A bound that holds after every number of steps of a method, on a class of operators or objectives."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from functools import cached_property, partial
from typing import Any, ClassVar, NamedTuple

import sympy

from verify.effort import Effort
from verify.errors import InputError
from verify.evidence import Evidence, Formula, Layer, Plot, Series, Values, Verdict, abstention
from verify.kernel.goals import Goal
from verify.kernel.gram import is_parameter
from verify.kernel.sorts.signature import REAL
from verify.kernel.terms import ZERO, Term, conjuncts, number, substituted
from verify.provers.rates.members import split
from verify.provers.rates.potentials import bounds, leading
from verify.statements import authoring
from verify.statements.inequality import Inequality
from verify.statements.iteration import Iteration, hints_of, index_of, term_of
from verify.statements.statement import Role, Statement
from verify.typeset import math
from verify.witnesses.vectors.refutation import marked

_RELATIONS = ("<", "<=", ">", ">=", "=")
_PLOTTED = 4
_TABLED = 10  # steps past the start, up to which the solver's worst case is tried
_FAR = (16, 32, 64, 128)


class _Worst(NamedTuple):
    """The bound's coefficient at one k, and the solver's worst case as a multiple of the bound."""

    k: int
    claimed: float
    factor: float


@dataclass(frozen=True)
class Rate(Statement):
    """``then`` holds for every index ``on`` from ``start``, along every run that takes the ``steps``.

    ``given`` is as in ``Inequality``. The steps, and each hypothesis that holds the index, hold for all its values.
    ``potential`` is a Vₖ that never rises, or a relation that induction carries, or a list of them. It is searched for
    if it is left out. ``by`` helps with its step, as in ``Inequality``. Neither is trusted.
    """

    _: KW_ONLY
    on: sympy.Symbol
    then: Any
    steps: Sequence[Any] = ()
    given: Sequence[Any] = ()
    start: Any = None
    potential: Any = None
    by: Sequence[Any] = ()

    roles: ClassVar[Mapping[str, Role]] = {"then": "conclusion", "steps": "subject", "given": "hypothesis"}

    def __post_init__(self) -> None:
        object.__setattr__(self, "then", authoring.formula(self.then, "the conclusion"))
        object.__setattr__(self, "steps", authoring.hypotheses(self.steps, Term))
        object.__setattr__(self, "given", authoring.hypotheses(self.given, Term))
        object.__setattr__(self, "by", authoring.sequence(self.by))
        k, first = index_of(self.on)
        if any(part.op not in _RELATIONS for part in conjuncts(term_of(self.then))):
            raise InputError(f"{self.then} is not a relation; join conclusions with And")
        if (
            self._start.sort != "integer"
            or k in self._start.free
            or (not self._start.free and split(self._start)[1] < first)
        ):
            raise InputError(f"start must be an integer from {first} on, not {self.start}")
        authoring.free_symbols([*self.goal.terms, *self._potentials, k])
        for V in self._potentials:
            if V.sort not in REAL and V.op not in _RELATIONS:
                raise InputError(f"a potential must be a real number or a relation, not {math(V)}")
        hints_of(self.by)
        self._at(self._first)

    @cached_property
    def _iteration(self) -> Iteration:
        return Iteration(*index_of(self.on), [*self.given, *self.steps], term_of(self.then))

    @cached_property
    def _start(self) -> Term:
        return number(index_of(self.on)[1]) if self.start is None else term_of(authoring.typed(self.start, "start"))

    @cached_property
    def _potentials(self) -> list[Term]:
        listed = () if self.potential is None else authoring.sequence(self.potential)
        return [term_of(authoring.typed(V, "the potential")) for V in listed]

    @cached_property
    def goal(self) -> Goal:
        """The whole statement, as it was typed."""
        run = self._iteration
        return run.goal(term_of(self.then), run.first <= run.k, self._start <= run.k)

    def typeset(self) -> tuple[Formula, ...]:
        since = math(self._start).text
        return *self._iteration.typeset(), Formula(f"then, for all {self.on} ≥ {since}", math(self.then))

    def check(self, effort: Effort) -> Iterator[Evidence]:
        worst = list(self._worst_cases(effort.seed))
        plots = (self._plot(worst),) if worst else ()
        found = self.draw(effort)
        if found.witness or any(one.factor > 1 + 1e-6 for one in worst):
            found = self._refutation(effort, self._early) or found
        if found.witness is None:
            proof = self.prove()
            if proof.verdict is Verdict.PROVED:
                yield from (replace(proof, plots=plots), found)
                return
            found = self._refutation(effort, range(self._first, self._first + _TABLED + 1)) or self._late(effort)
            yield replace(proof, scope=proof.scope + self._numerically(worst), plots=() if found.witness else plots)
        yield replace(found, plots=plots if found.witness else ())

    def prove(self) -> Evidence:
        outlines = partial(bounds, stated=self._potentials, hints=hints_of(self.by))
        return self._iteration.prove(self.goal, self._start, outlines)

    @property
    def _first(self) -> int:
        return max(self._iteration.first, split(self._start)[1])

    @property
    def _early(self) -> range:
        return range(self._first, self._first + _PLOTTED)

    @cached_property
    def _instances(self) -> dict[int, Inequality | None]:
        return {}

    def _at(self, index: int) -> Inequality | None:
        """The statement at one k. None if it names a member whose index is not known."""
        if index not in self._instances:
            run, then = self._iteration, substituted(term_of(self.then), {self._iteration.k: number(index)})
            known = split(self._start)[0] is ZERO and run.locates(then)
            self._instances[index] = run.until(then) if known else None
        return self._instances[index]

    def _witnessed(self, index: int, found: Evidence | None) -> Evidence | None:
        if found is None or found.witness is None:
            return None
        if not self._iteration.continues:
            why = f"it fails at {self.on} = {index} on a finite run, which was not shown to go on for ever"
            return abstention(found.layer, why)
        return marked(found, f"at {self.on} = {index} it is {found.scope}", index=str(index))

    def _draw_at(self, index: int, effort: Effort) -> Evidence | None:
        return self._witnessed(index, instance.draw(effort)) if (instance := self._at(index)) else None

    def draw(self, effort: Effort) -> Evidence:
        found = next(filter(None, (self._draw_at(index, effort) for index in self._early)), None)
        return found or abstention(Layer.RANDOM, f"no linear witness up to {self.on} = {self._early[-1]}")

    def _refutation(self, effort: Effort, indices: range) -> Evidence | None:
        """At the least of these k, by a linear map or by a table."""
        if not self._iteration.continues:
            return self.draw(effort)
        for index, instance in zip(indices, map(self._at, indices), strict=True):
            found = self._draw_at(index, effort)
            if instance and not found:
                found = self._witnessed(index, instance.interpolate(instance.refuter.samples(effort.seed)))
            if found:
                return found
        return None

    def _late(self, effort: Effort) -> Evidence:
        """By a linear map, at a k that bisection lowers."""
        low = self._first + _TABLED
        for high in (self._first + far for far in _FAR):
            if found := self._draw_at(high, effort):
                while high - low > 1:
                    middle = (low + high) // 2
                    earlier = self._draw_at(middle, effort)
                    low, high, found = (low, middle, earlier) if earlier else (middle, high, found)
                return found
            low = high
        return abstention(Layer.RANDOM, f"no witness up to {self.on} = {low}")

    def replay(self, values: Values) -> Evidence | None:
        index = next((i for i in range(self._first, self._first + _FAR[-1] + 1) if values.get("index") == str(i)), None)
        instance = None if index is None else self._at(index)
        found = self._witnessed(index or 0, instance.replay(values)) if instance else None
        return found if found and found.witness else None

    def _worst_cases(self, seed: int) -> Iterator[_Worst]:
        """For the first few k, at one sample of the parameters."""
        samples = longest.refuter.samples(seed)[:1] if (longest := self._at(self._early[-1])) else []
        for index in self._early if samples else ():
            instance = self._at(index)
            last = conjuncts(instance.refuter.classical.then)[-1:] if instance else ()
            if instance and last and last[0].op in ("<", "<=") and not is_parameter(last[0]):
                problem = instance.prover(samples).problem(instance.refuter.classical)
                claimed = [abs(problem.field.floats(c)[0]) for _, c in leading(problem.gram(problem.goal.then.args[1]))]
                if claimed and claimed[0] > 0 and (factor := problem.factor(0).value) is not None:
                    yield _Worst(index, float(claimed[0]), factor)

    def _plot(self, worst: Sequence[_Worst]) -> Plot:
        indices = tuple(float(one.k) for one in worst)
        claimed = Series("claimed", indices, tuple(one.claimed for one in worst), "marked-line")
        found = Series("worst case, numerically", indices, tuple(one.claimed * one.factor for one in worst), "points")
        return Plot(
            "The rate, at one choice of the parameters", str(self.on), "coefficient of the bound", (claimed, found)
        )

    def _numerically(self, worst: Sequence[_Worst]) -> str:
        if not worst:
            return ""
        most = max(worst, key=lambda one: one.factor)
        where = f"among the first few {self.on} the numerical worst case is at {most.k}"
        return f"; {where}, and is at most {most.factor:.7g} times the bound"
