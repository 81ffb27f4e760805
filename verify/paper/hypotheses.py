"""Which hypotheses bear on a link.

A link is proved from what the comments say, word for word. Where the paper may well mean more than that, a proof
stands and a counterexample does not: there is then a *doubt*, and the link is not called refuted.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import chain
from typing import NamedTuple

import sympy

from verify.errors import InputError
from verify.kernel.sorts.signature import VECTOR
from verify.kernel.terms import ZERO, Term, subterms
from verify.language.building import instance
from verify.language.from_sympy import declared_signs, to_term
from verify.language.function_classes import FunctionClass
from verify.language.printing import text
from verify.language.spelling import ABOVE, as_declared, spelling
from verify.language.to_sympy import to_sympy
from verify.paper.members import (
    as_variable,
    by_sequence,
    flattened,
    index_of,
    is_member,
    may_coincide,
    members_of,
    sequences,
    summed,
)
from verify.statements.inequality import projections
from verify.statements.readings import follows

NAMED = ("variable", "matrix", "map", "unknown")
MAX_STEPS = 16


@lru_cache(maxsize=8192)
def names_in(term: Term, sizes: bool = True) -> frozenset[str]:
    """The names of its free variables, maps and sequences, with or without those in the sizes of its matrices."""
    own = [as_declared(term.labels[0])] if term.op in NAMED and "bound" not in term.labels[2:] else []
    parts = term.args if sizes or term.op not in ("matrix", "identity", "zeros") else ()
    return frozenset(own).union(*(names_in(part, sizes) for part in parts))


@dataclass(frozen=True)
class Hypothesis:
    """A formula, which may be that of a class. It holds for every value of ``index`` that is ``within`` a range.

    A range that is ``listed``, as k = 1, …, K is, is known only by its start. It is then taken at k alone.
    """

    formula: Term
    place: str
    function_class: FunctionClass | None = None
    index: Term | None = None
    within: Term | None = None
    listed: bool = False
    is_notation: bool = False  # from a :=, which a paper may go on using after its environment

    @cached_property
    def flat(self) -> Term:
        return flattened(self.formula)

    @cached_property
    def defines(self) -> Term | None:
        """The name that stands alone on the left of an equation, and not on its right."""
        if self.flat.op != "=":
            return None
        left, right = self.flat.args
        return left if left.op in ("variable", "matrix") and left not in right.free else None

    @property
    def only_names(self) -> bool:
        """Whether it says nothing of anything but the name that it defines."""
        name = self.defines
        return name is not None and name.sort != "integer" and not any(True for _ in declared_signs(name))

    def lapsed(self, why: str) -> "Doubt":
        """It is not in force, though the paper may well mean it to be."""
        return Doubt(names_in(self.formula), f"{self} {why}", self)

    def __str__(self) -> str:
        return f"{self.function_class or text(self.flat)} ({self.place})"


@dataclass(frozen=True)
class Doubt:
    """It touches the links that these names bear on. With no name it touches all.

    One about a hypothesis that has ``lapsed`` ends where that is assumed again, or its name is defined anew.
    """

    names: frozenset[str]
    why: str
    lapsed: Hypothesis | None = None

    def stands(self, hypotheses: Sequence[Hypothesis]) -> bool:
        old = self.lapsed
        return old is None or not any(
            new.flat is old.flat or (old.defines is not None and new.defines is old.defines) for new in hypotheses
        )


class Reading(NamedTuple):
    """A link, the hypotheses to check it under, and the first doubt of a counterexample."""

    then: Term
    used: list[Hypothesis]
    doubt: str


def _is_said(hypothesis: Hypothesis, k: Term, value: Term, others: Sequence[Hypothesis]) -> bool:
    """Whether its range holds this index. k itself is in the range, unless the others say where k begins.

    With no range it reaches back to 0, or without end if k is not known to start there or later.
    """
    if hypothesis.index is not k or (hypothesis.listed and value is not k):
        return False
    starts = _starts(k, within := k >= 0 if hypothesis.within is None else hypothesis.within, others)
    if hypothesis.within is None and (
        value is k or (value.free and not (value.free == {k} and follows(starts, within)))
    ):
        return True
    return (value is k and not starts) or follows(starts or [within], instance(within, [k], [value]))


def _starts(k: Term, within: Term, hypotheses: Sequence[Hypothesis]) -> list[Term]:
    """What is known of k that may put it inside or outside this range."""
    about = (part.flat for part in hypotheses if k in part.flat.free)
    return [*declared_signs(k), *(part for part in about if _bounds_below(part, k) or part.free <= within.free)]


def _bounds_below(formula: Term, k: Term) -> bool:
    return k in {"=": formula.args, ">": formula.args[:1], "<": formula.args[1:]}.get(formula.op[0], ())


def _precedes(first: Term, second: Term) -> bool:
    """Whether one member's index is at most another's, by a number."""
    return (apart := index_of(second) - index_of(first)).is_number and bool(apart >= 0)


def _bears(moved: Hypothesis, old: Hypothesis, spoken: Sequence[Term], present: Sequence[Term]) -> bool:
    """Whether a hypothesis at another index brings no new member, lies between those ``spoken`` of, or holds one.

    A run of vectors may start anywhere, unless it is projected. So the step that leads to its first member is left out.
    """
    members = [m for m in members_of(moved.formula) if m.free or m not in members_of(old.formula)]
    names = set(map(as_variable, members))
    if (is_old := names <= set(map(as_variable, present))) or any(index_of(m).is_negative for m in members):
        return is_old
    is_step = moved.flat.op == "=" and moved.flat.args[0].sort in VECTOR and not projections(moved.formula)
    if is_step and is_member(left := moved.formula.args[0]):
        own, older = (
            [m for m in group if m.labels == left.labels and not _precedes(left, m) and _precedes(m, left)]
            for group in (members, spoken)
        )
        if own and not older:
            return False
    between = all(any(_precedes(a, m) for a in spoken) and any(_precedes(m, b) for b in spoken) for m in members)
    return between or not names.isdisjoint(map(as_variable, spoken))


def _moved(hypothesis: Hypothesis, present: Sequence[Term]) -> Iterator[tuple[Hypothesis, Term, sympy.Expr]]:
    """At each index where one of its members is present. With it come its variable, and the shift of that."""
    own = members_of(hypothesis.formula)
    for k in sorted({k for member in own for k in member.free if k.sort == "integer"}, key=text):
        pairs = ((index_of(a), index_of(b)) for a in own for b in present if a.labels == b.labels and k in a.free)
        for shift in dict.fromkeys((b - a) / a.diff(to_sympy(k)) for a, b in pairs):
            with suppress(InputError):
                if shift.is_integer and shift != 0:
                    formula = instance(hypothesis.formula, [k], [to_term(to_sympy(k) + shift)])
                    yield Hypothesis(formula, hypothesis.place), k, shift


def instances(then: Term, given: Sequence[Hypothesis], templates: Sequence[Hypothesis] = ()) -> dict[Hypothesis, bool]:
    """The hypotheses at all the indices that bear on a link, in the order of a run, and whether each is said there."""
    spoken = present = members_of(then, *(part.formula for part in given))
    found = {part: (0, part.index is None or _is_said(part, part.index, part.index, given)) for part in given}
    for _ in range(MAX_STEPS):
        for old in templates or given:
            for new, k, shift in _moved(old, present):
                if new not in found and _bears(new, old, spoken, present):
                    found[new] = shift.as_coeff_Add()[0], _is_said(old, k, to_term(to_sympy(k) + shift), given)
        before, present = present, members_of(then, *(part.formula for part in found))
        if len(before) == len(present):
            return {part: found[part][1] for part in sorted(found, key=lambda part: found[part][0])}
    raise InputError(f"two of its members of a sequence lie more than {MAX_STEPS} steps apart")


def _bearing(then: Term, hypotheses: Sequence[Hypothesis]) -> tuple[list[Hypothesis], frozenset[str]]:
    """Without definitions that nothing uses, and without all that shares no name with the rest. And those names."""
    kept, reached = list(hypotheses), names_in(flattened(then))

    def unused(part: Hypothesis) -> bool:
        others = (other.flat for other in kept if other is not part)
        return part.only_names and not any(part.defines in term.free for term in (flattened(then), *others))

    while (idle := next(filter(unused, reversed(kept)), None)) is not None:
        kept.remove(idle)
    found: list[Hypothesis] = []
    while more := [h for h in kept if h not in found and (names_in(h.flat, sizes=False) & reached or not h.flat.free)]:
        found += more
        reached = reached.union(*(names_in(part.flat) for part in more))
    found = [part for part in kept if part in found]
    return found, reached


def _generic(formula: Term) -> set[Term]:
    """Its vectors that may stand for any point, as x may, and x^* may not."""
    return {x for x in formula.free if x.sort in VECTOR and not any(spelling(x.labels[0])[1:])}


def _doubts(then: Term, used: Sequence[Hypothesis], every: Sequence[Hypothesis]) -> Iterator[str]:
    """What the hypotheses would say of the link if they held at all indices, or at all points."""
    formulas = [then, *(part.formula for part in used)]
    known = members_of(*(part.formula for part in (*used, *every)))
    mentioned = set(map(as_variable, known))
    for part in every:
        moving = by_sequence(member for member in members_of(part.formula) if member.free)
        for member in members_of(then):
            if member.labels[0] in moving and as_variable(member) not in mentioned:
                yield f"{part} may bear on {text(as_variable(member))} through other indices"
        is_step = len({index_of(member) for group in moving.values() for member in group}) > 1
        run = [member for member in members_of(*formulas) if is_step and member.labels[0] in moving]
        starts = [member for member in known if not member.free and member.labels[0] in moving]
        if any(a.free - b.free for a in run for b in (*run, *starts)):
            yield f"it may follow by induction from {part} and the start of the sequence"
        for name in sorted(_generic(part.formula) - then.free, key=text) if not sequences(part.formula) else ():
            is_all_there_is = name is part.defines and name.labels[0] not in map(as_declared, sequences(*known))
            if name.labels[0] in map(as_declared, sequences(then)) and (part.flat.op[0] in "<>" or is_all_there_is):
                yield f"{part} may be meant for the members of the sequence {text(name)} too"
    for part in (part for part in every if part not in used):
        if summed(part.formula) & sequences(*formulas) or sequences(part.formula) & summed(*formulas):
            yield f"{part} was not applied to the terms of a sum, or from a sum to its terms"
    present = sequences(then, *(part.formula for part in every))
    for stem in sorted({as_declared(name) for name in sequences(*formulas) if name.endswith(ABOVE)} & present):
        yield f"{stem} has its index both above and below, and was taken for two sequences"
    for name in sorted(then.free.union(*(part.formula.free for part in used)), key=lambda name: name.labels):
        stem, below, above = spelling(name.labels[0])
        if stem in present and re.search(r"\d", below) and not above:
            yield f"{text(name)} is declared by itself, and was not taken as a member of its sequence"
    applications = {node for node in subterms(flattened(then)) if node.op in ("map", "unknown")}
    applications -= set(subterms(*(part.flat for part in used)))
    for part in used:
        is_root = part.flat.op == "=" and any(side is ZERO or side.op == "origin" for side in part.flat.args)
        for node in () if part.function_class or is_root or part.defines is not None else subterms(part.formula):
            is_applied = node.op in ("map", "unknown") and not is_member(node) and part.flat.free.issuperset(node.args)
            at_any = is_applied and (node.op == "unknown" or _generic(node))
            if at_any and any(other.labels[0] == node.labels[0] for other in applications):
                yield rf"{part} may be meant at other points too; if it is, say so with \forall or with a class"
    constrained = frozenset().union(*(flattened(formula).free for formula in formulas))
    for part in every:
        if (k := part.index) is None or part.within is None or k not in constrained:
            continue
        if sequences(part.formula) & sequences(*formulas) and not _starts(k, part.within, every):
            yield f"{text(part.within)} was not assumed outside {part}; if it is meant, assume it"
    tied = (part.flat.free for part in every if part.flat.op == "=")
    for first, second in may_coincide(members_of(*formulas), constrained.union(*tied)):
        yield f"{text(first)} and {text(second)} were taken as unrelated, and may be one member"


def _touching(then: Term, used: Sequence[Hypothesis], reached: frozenset[str], doubts: Sequence[Doubt]) -> list[Doubt]:
    reached = reached.union(names_in(then), *(names_in(part.formula) for part in used))
    return [doubt for doubt in doubts if not doubt.names or doubt.names & reached]


def bearing_on(then: Term, hypotheses: Sequence[Hypothesis], doubts: Sequence[Doubt]) -> Reading:
    """The link under what the comments say."""
    moved = instances(then, hypotheses)
    said = {part.flat: part for part, is_said in moved.items() if is_said}
    unsaid = [part for part in moved if part.flat not in said]
    used, reached = _bearing(then, list(said.values()))
    whys = [doubt.why for doubt in _touching(then, used, reached, doubts) if doubt.stands(hypotheses)]
    for part in reversed(_bearing(then, [*said.values(), *unsaid])[0] if unsaid else ()):
        if part in unsaid:
            whys.append(rf"{part} may be meant too; if it is, give that hypothesis a \forall that reaches this index")
    return Reading(then, used, next(chain(whys, _doubts(then, used, hypotheses)), ""))


def _from_start(then: Term, every: Sequence[Hypothesis]) -> tuple[Term, Sequence[Hypothesis]]:
    """The link and the hypotheses two steps after the start of a run, where no induction is left to do."""
    members = members_of(*(part.formula for part in every))
    starts = [index_of(member) for member in members if not member.free]
    indices = [*{k for member in (*members, *members_of(then)) for k in member.free}]
    if not starts or [k.sort for k in indices] != ["integer"]:
        raise InputError("it has no one start")
    at = [to_term(sympy.floor(max(starts)) + 2)]
    return instance(then, indices, at), [replace(part, formula=instance(part.formula, indices, at)) for part in every]


def _may_lack_start(then: Term, used: Sequence[Hypothesis]) -> bool:
    """Whether the prose may say more of a run's start: that its first members are tied, or lie in a set."""
    lefts = members_of(*(part.formula.args[0] for part in used if part.flat.op == "="))
    formulas = [then, *(part.formula for part in used)]
    free = {as_variable(m) for m in members_of(*formulas) if m.labels[0] in sequences(*lefts)}
    return len(free - set(map(as_variable, lefts))) > 1 or bool(projections(*formulas))


def at_most(then: Term, hypotheses: Sequence[Hypothesis], doubts: Sequence[Doubt], from_start: bool) -> Reading:
    """The link under all that the paper may mean: each hypothesis that has lapsed, and each at every index."""
    doubts = [doubt for doubt in doubts if doubt.stands(hypotheses)]
    templates = [*hypotheses, *(doubt.lapsed for doubt in doubts if doubt.lapsed)]
    named = flattened(then).free.union(*(part.flat.free for part in hypotheses))
    vectors = {x for x in flattened(then).free if x.sort in VECTOR}

    def is_granted(old: Hypothesis | None) -> bool:
        """A formula in names of its own may be a pattern for others."""
        if old is None or old.function_class or old.formula.op == "forall":
            return old is not None
        if any(x.sort == "real" for x in old.formula.free - named):
            return False
        return not _generic(old.formula) or vectors <= old.flat.free

    then, every = _from_start(then, templates) if from_start else (then, templates)
    used, reached = _bearing(then, list({part.flat: part for part in instances(then, every, templates)}.values()))
    whys = [doubt.why for doubt in _touching(then, used, reached, doubts) if not is_granted(doubt.lapsed)]
    whys += ["its start may not be given in full"] * (from_start and _may_lack_start(then, used))
    return Reading(then, used, next(chain(whys, _doubts(then, used, every)), ""))
