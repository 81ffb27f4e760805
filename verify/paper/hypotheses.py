"""Which hypotheses bear on a link.

A link is proved from what the comments say, word for word. Where the paper may well mean more than that, a proof
stands and a counterexample does not: there is then a *doubt*, and the link is not called refuted.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, lru_cache

from verify.errors import InputError
from verify.kernel.sorts.signature import REAL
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
from verify.statements.readings import follows

NAMED = ("variable", "matrix", "map", "unknown")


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


def _is_said(hypothesis: Hypothesis, k: Term, value: Term, others: Sequence[Hypothesis]) -> bool:
    """Whether its range holds this index. k itself is in the range, unless the others say where k begins."""
    if hypothesis.index is not k or (within := hypothesis.within) is None:
        return hypothesis.index is k
    if hypothesis.listed and value is not k:
        return False
    starts = _starts(k, within, others)
    return (value is k and not starts) or follows(starts or [within], instance(within, [k], [value]))


def _starts(k: Term, within: Term, hypotheses: Sequence[Hypothesis]) -> list[Term]:
    """What is known of k that may put it inside or outside this range."""
    about = (part.flat for part in hypotheses if k in part.flat.free)
    return [*declared_signs(k), *(part for part in about if _bounds_below(part, k) or part.free <= within.free)]


def _bounds_below(formula: Term, k: Term) -> bool:
    return k in {"=": formula.args, ">": formula.args[:1], "<": formula.args[1:]}.get(formula.op[0], ())


def _confined(step: Hypothesis) -> Term | None:
    """The left side, if the step may rule out values of it wherever it starts from: of numbers, or by a projection."""
    sides = step.flat.args
    return sides[0] if any(side.sort in REAL or side.labels[1:2] == ("projection",) for side in sides) else None


def _instances(
    hypothesis: Hypothesis, present: Sequence[Term], others: Sequence[Hypothesis]
) -> Iterator[tuple[Hypothesis, bool]]:
    """The hypothesis at other indices where it ties or confines members that are present, and if it is said there."""
    own, there = members_of(hypothesis.formula), set(map(as_variable, present))
    indices = {k for member in own for k in member.free if k.sort == "integer"}
    for k in sorted(indices, key=lambda k: k.labels):
        pairs = ((mine, other) for mine in own for other in present if mine.labels == other.labels)
        symbol = to_sympy(k)
        shifts = (index_of(b) - index_of(a) for a, b in pairs if not (index_of(a) - symbol).has(symbol))
        for shift in dict.fromkeys(shift for shift in shifts if shift != 0 and shift.is_integer):
            value = to_term(symbol + shift)
            with suppress(InputError):
                moved = Hypothesis(instance(hypothesis.formula, [k], [value]), hypothesis.place)
                wanted = set(map(as_variable, members_of(moved.formula)))
                if wanted <= there or (moved.defines in there and len(wanted & there) > 1):
                    yield moved, _is_said(hypothesis, k, value, others)
                elif shift.is_number and shift < 0 and _confined(moved) in there:
                    yield from [(moved, True)] * _is_said(hypothesis, k, value, others)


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


def _doubts(then: Term, used: Sequence[Hypothesis], every: Sequence[Hypothesis]) -> Iterator[str]:
    """What the hypotheses would say of the link if they held at all indices, or at all points."""
    known = members_of(*(part.formula for part in (*used, *every)))
    mentioned, started = set(map(as_variable, known)), by_sequence(member for member in known if not member.free)
    for part in every:
        moving = by_sequence(member for member in members_of(part.formula) if member.free)
        is_step = len({index_of(member) for group in moving.values() for member in group}) > 1
        for member in members_of(then):
            if member.labels[0] in moving and as_variable(member) not in mentioned:
                yield f"{part} may bear on {text(as_variable(member))} through other indices"
            if is_step and member.free and member.labels[0] in moving and started.keys() & moving.keys():
                yield f"it may follow by induction from {part} and the start of the sequence"
    formulas = [then, *(part.formula for part in used)]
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
            at_names = node.op in ("map", "unknown") and all(
                x.op == "variable" and x in part.flat.free for x in node.args
            )
            if at_names and not is_member(node) and any(other.labels[0] == node.labels[0] for other in applications):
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


def bearing_on(then: Term, hypotheses: Sequence[Hypothesis], doubts: Sequence[Doubt]) -> tuple[list[Hypothesis], str]:
    """The hypotheses to check a link under, and the first doubt of a counterexample."""
    present = members_of(then, *(part.formula for part in hypotheses))
    moved = [(part, part.index is None or _is_said(part, part.index, part.index, hypotheses)) for part in hypotheses]
    moved += [pair for old in hypotheses for pair in _instances(old, present, hypotheses)]
    said = {part.flat: part for part, is_said in moved if is_said}
    unsaid = [part for part, _ in moved if part.flat not in said]
    used, reached = _bearing(then, list(said.values()))
    reached = reached.union(names_in(then), *(names_in(part.formula) for part in used))
    whys = [doubt.why for doubt in doubts if (not doubt.names or doubt.names & reached) and doubt.stands(hypotheses)]
    for part in _bearing(then, [*said.values(), *unsaid])[0] if unsaid else ():
        if part in unsaid:
            whys.append(rf"{part} may be meant too; if it is, give that hypothesis a \forall that reaches this index")
    return used, next(iter(whys), "") or next(_doubts(then, used, hypotheses), "")
