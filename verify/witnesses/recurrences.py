"""Counterexamples in which explicit recurrences define the sequences, from first members that are drawn.

Such a recurrence has a solution from any start. So no formula for it is needed, only its first few steps.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, cached_property
from graphlib import CycleError, TopologicalSorter
from random import Random

import sympy
from flint import ctx

from verify.errors import InputError
from verify.evidence import Evidence, Formula, Layer, Math, Values, Verdict, Witness
from verify.exact.numbers.convert import rational, to_sympy as as_rational
from verify.exact.numbers.evaluate import AtPoint, enclose, satisfies
from verify.kernel.balls import PRECISIONS, SIGNS, Inconclusive
from verify.kernel.meaning import Meaning
from verify.kernel.terms import Term, body_at, conjuncts, every, number, rebuilt, substituted, subterms, variable
from verify.language.from_sympy import symbol_of
from verify.language.to_sympy import to_sympy
from verify.language.variables import variables_of
from verify.provers.real.solver import follows
from verify.typeset import equations, math
from verify.witnesses import parameters
from verify.witnesses.points import Assignment, put_in
from verify.witnesses.scalar_recheck import confirmed_recurrence

_INDEX = variable("index j", "integer", "integer")
_MOST_STEPS = 8
_SETTINGS, _STARTS = 24, 24  # draws of the variables, and of the first members for each
_SPARSE = (0,) * 8 + tuple(range(1, 13))  # one member at a time shows most faults


def _calls(*parts: Term) -> list[Term]:
    return [part for part in subterms(*parts) if part.op == "unknown"]


def _whole(term: Term) -> int:
    if (value := AtPoint({}).rational(term)) is None or value.q != 1:
        raise Inconclusive("an index is no whole number")
    return int(value)


def _shift(call: Term) -> int:
    """The d of x(j + d)."""
    index = call.args[0]
    if index is not _INDEX and (index.op != "add" or index.args.count(_INDEX) != 1):
        raise Inconclusive("an index is not j plus a number")
    return sum(_whole(part) for part in index.args if part is not _INDEX) if index.op == "add" else 0


def _first(law: Term) -> int:
    """An index below which the law says nothing."""
    for guard in conjuncts(law.args[0]) if law.op == "implies" else ():
        if guard.op in ("<", "<=", ">", ">="):
            low, high = guard.args[:: 1 if "<" in guard.op else -1]
            if high is _INDEX and not low.free:
                return _whole(low) + ("=" not in guard.op)
    raise Inconclusive("a law has no first index")


def _steps(laws: Sequence[Term]) -> dict[str, Term]:
    """An equation for each sequence, in an order in which each needs only members that come before its own."""
    parts = [part for law in laws for part in conjuncts(law.args[1])]
    steps = {part.args[0].labels[0]: part for part in parts if part.op == "=" and part.args[0].op == "unknown"}
    if len(steps) != len(parts):
        raise Inconclusive("a law is no definition")
    shifts, needs = {name: _shift(step.args[0]) for name, step in steps.items()}, {}
    for name, step in steps.items():
        leads = [(call.labels[0], _shift(call) - shifts.get(call.labels[0], 0)) for call in _calls(step.args[1])]
        if any(lead > 0 for other, lead in leads if other in steps):
            raise Inconclusive("a step needs a later one")
        needs[name] = [other for other, lead in leads if other in steps and lead == 0]
    return {name: steps[name] for name in TopologicalSorter(needs).static_order()}


def _in_digits(relation: Term, point: Assignment) -> str:
    """As text, since a side may be too large for SymPy to write."""
    with ctx.workprec(PRECISIONS[-1]):
        return f" {relation.op} ".join(enclose(side, point).str(12, radius=False) for side in relation.args)


@dataclass(frozen=True)
class Recurrences:
    """The ``steps`` hold from the index ``first``. ``given`` and ``stated`` are without them."""

    steps: dict[str, Term]
    first: int
    given: Sequence[Term]
    then: Term
    variables: Sequence[Term]
    stated: Sequence[sympy.Basic]
    shown: Math | sympy.Basic | Term

    def _unrolled(self, setting: Assignment) -> tuple[Term, Term]:
        """That the hypotheses hold, and that the conclusion fails, with a variable for each member that is free."""

        @cache
        def member(name: str, k: int) -> Term:
            if name not in self.steps or (j := k - _shift(self.steps[name].args[0])) < self.first:
                return variable(f"{name}({k})", "real", "real")
            if j >= self.first + _MOST_STEPS:
                raise Inconclusive("too many steps are needed")
            return written(substituted(put_in(self.steps[name].args[1], setting), {_INDEX: number(j)}))

        def written(term: Term) -> Term:
            return rebuilt(term, lambda t: member(t.labels[0], _whole(t.args[0])) if t.op == "unknown" else t)

        reader = Meaning()  # it writes out sums
        given, then = (put_in(part, setting) for part in (every(*self.given), self.then))
        return written(reader.true(given)), written(reader.false(then))

    @cached_property
    def _short(self) -> list[Term]:
        """What is in an index or a range, a step's integers, and an exponent's fractions. The rest may be huge."""
        parts = list(subterms(*self.given, self.then, *self.steps.values()))
        exponents = variables_of(*(part.args[1] for part in parts if part.op in ("pow", "cpow")))
        indices = (index for part in parts if part.op in ("sum", "product") for index in part.args[2:])
        in_steps = (name for name in variables_of(*self.steps.values()) if name.sort == "integer")
        return [*variables_of(*_calls(*parts), *indices), *in_steps, *(x for x in exponents if x.sort != "integer")]

    def _draws(self, seed: int) -> Iterator[Evidence | None]:
        choose, plain = Random(seed).choice, [part for part in self.given if "unknown" not in part.ops]
        for k in range(_SETTINGS):
            setting = parameters.choose_point(
                choose, self.variables, plain, short=self._short, height=_MOST_STEPS, among=range(1 + k // 2)
            )
            with suppress(Inconclusive, InputError):
                holds, fails = self._unrolled(setting)
                for _ in range(_STARTS if all(satisfies(part, setting) for part in plain) else 0):
                    starts = parameters.choose_point(
                        choose, variables_of(holds, fails), conjuncts(holds), among=_SPARSE
                    )
                    if satisfies(every(holds, fails), starts):
                        yield self._refutation(Layer.RANDOM, setting, starts, fails)
                        break

    def drawn(self, seed: int) -> Evidence | None:
        return next(filter(None, self._draws(seed)), None)

    def replayed(self, values: Values) -> Evidence | None:
        def read(names: Sequence[Term]) -> Assignment:
            return {name: as_rational(rational(values[name.labels[0]])) for name in names}

        with suppress(KeyError, InputError, Inconclusive):
            holds, fails = self._unrolled(setting := read(self.variables))
            if satisfies(every(holds, fails), starts := read(variables_of(holds, fails))):
                return self._refutation(Layer.EXACT, setting, starts, fails)
        return None

    def _refutation(self, layer: Layer, setting: Assignment, starts: Assignment, fails: Term) -> Evidence | None:
        """If the variables are as declared, every later step has a real value too, and SymPy agrees."""
        steps = [put_in(step, setting) for step in self.steps.values()]
        defined = every(*(step.args[1] <= step.args[1] for step in steps))  # only what is real can be compared
        if not all(map(parameters.admits, setting, setting.values())) or not follows([self.first <= _INDEX], defined):
            return None
        values = {symbol_of(name): value for name, value in {**setting, **starts}.items()}
        sides = [[to_sympy(side) for side in step.args] for step in steps]
        if not (script := confirmed_recurrence(self.stated, values, sides, symbol_of(_INDEX), self.first)):
            return None
        witness = Witness(
            {str(symbol): str(value) for symbol, value in values.items()},
            predicted=math(self.shown),
            actual=", ".join(_in_digits(part, starts) for part in conjuncts(fails) if part.op in SIGNS) or "false",
            recheck="found in exact arithmetic by taking the steps, and confirmed by taking them again in SymPy",
            snippet=script,
            story=(Formula("at", equations(values)),),
        )
        scope = "false on the sequences that the recurrences define from an exact start"
        return Evidence(layer, Verdict.REFUTED, scope, witness=witness)


def recurrences(
    given: Sequence[Term],
    then: Term,
    variables: Sequence[Term],
    stated: Sequence[sympy.Basic],
    shown: Math | sympy.Basic | Term,
) -> Recurrences | None:
    """None unless each law defines sequences, which have no declared sign. ``stated`` is as for ``Counterexamples``."""
    laws = [part for part in given if "forall" in part.ops]
    plain = all(call.labels[1:] == ("0", "") for call in _calls(*given, then))
    plain = plain and "derivative" not in every(*given, then).ops
    if not laws or not plain or any(law.op != "forall" or law.args[0].sort != "integer" for law in laws):
        return None
    bodies = [body_at(law, _INDEX) for law in laws]
    try:
        first, steps = min(map(_first, bodies)), _steps(bodies)
    except (Inconclusive, CycleError):
        return None
    others = [part for part in given if part not in laws]
    stated = [part for k, part in enumerate(stated) if k == len(stated) - 1 or given[k] not in laws]
    return Recurrences(
        steps, first, others, then, [*dict.fromkeys([*variables, *variables_of(*given, then)])], stated, shown
    )
