"""Which hypotheses bear on a link, and what may be meant besides.

A link is proved from what the comments say, word for word. Where the paper may well mean more than that there is a
*doubt*. A counterexample then counts only if it also satisfies all that may be meant.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial, reduce
from itertools import chain, combinations, permutations
from typing import NamedTuple

from verify.errors import InputError
from verify.kernel.sorts.signature import VECTOR
from verify.kernel.terms import TRUE, ZERO, Term, number, substituted, subterms, unequal
from verify.language.building import instance
from verify.language.from_sympy import declared_signs
from verify.language.printing import text
from verify.language.spelling import ABOVE, as_declared, spelling
from verify.paper.hypotheses import Doubt, Hypothesis, instances, known_of, names_in, precedes
from verify.paper.members import as_variable, flattened, index_of, members_of, sequences, summed
from verify.statements.inequality import projections
from verify.statements.readings import follows

_MAX_WAIT = 7  # steps, for a range to begin


class Reading(NamedTuple):
    """A link, the hypotheses to check it under, and the first doubt of a counterexample."""

    then: Term
    used: list[Hypothesis]
    doubt: str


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
    return _in_order([part for part in kept if part in found]), reached


def _in_order(hypotheses: Sequence[Hypothesis]) -> list[Hypothesis]:
    """Each after the equations for the names that it uses, as a statement wants its definitions."""
    waiting, ordered = list(hypotheses), []

    def take(part: Hypothesis) -> None:
        waiting.remove(part)
        while needed := [old for old in waiting if old.flat.op == "=" and old.flat.args[0] in part.flat.free]:
            take(needed[0])
        ordered.append(part)

    while waiting:
        take(waiting[0])
    return ordered


def _generic(formula: Term) -> set[Term]:
    """Its vectors that may stand for any point, as x and x_1 may, and x^*, x_0 and x_k may not."""
    return {x for x in formula.free if x.sort in VECTOR and "".join(spelling(x.labels[0])[1:]) in "123"}


def _counted(*formulas: Term) -> set[Term]:
    """The integers whose size matters. A link that has none may be shifted to the start of its run."""
    integers = ((k, part) for part in formulas for k in part.free if k.sort == "integer")
    return {k for k, part in integers if part.free != {k} or not follows([k >= 1], part)}


def _on_indices(then: Term, used: Sequence[Hypothesis], every: Sequence[Hypothesis]) -> list[Hypothesis]:
    """What a paper takes for granted of the integers in a link: they and its indices count, and z_k is not z_0."""
    formulas = [then, *(part.formula for part in used)]
    free = frozenset().union(*(flattened(formula).free for formula in formulas))
    found: list[Term] = []
    indices = dict.fromkeys(member.args[0] for member in members_of(*formulas))
    for k in sorted((k for k in free if k.sort == "integer"), key=text):
        known = known_of(k, k, every)
        steps = [part.within for part in every if part.index is k and part.within is not None]
        ranges = [] if follows(known, k >= 0) else [k >= 1, *steps]
        at_members = (instance(part, [k], [i]) for i in indices if i.free == {k} for part in ranges or [k >= 0])
        found += ranges + [part for part in at_members if not follows([*known, *ranges], part)]
    tied = free.union(*(part.flat.free for part in every if part.flat.op == "="))
    for a, b in combinations(members_of(*formulas), 2):
        if a.labels == b.labels and not (index_of(a) - index_of(b)).is_number and tied & (a.free | b.free):
            found.append(unequal(a.args[0], b.args[0]))
    return [Hypothesis(formula, "") for formula in dict.fromkeys(found) if formula not in formulas]


def _doubts(then: Term, used: Sequence[Hypothesis], every: Sequence[Hypothesis]) -> Iterator[str]:
    """What the hypotheses would say of the link if they held at all indices, or at all points."""
    formulas = [then, *(part.formula for part in used)]
    known = members_of(*(part.formula for part in (*used, *every)))
    mentioned = set(map(as_variable, known))
    counted = _counted(flattened(then), *(part.flat for part in every))
    for part in every:
        moving = sequences(*part.moving)
        for member in members_of(then):
            if member.labels[0] in moving and as_variable(member) not in mentioned:
                yield f"{part} may bear on {text(as_variable(member))} through other indices"
        run = [member for member in members_of(*formulas) if part.is_step and member.labels[0] in moving]
        starts = [member for member in known if not member.free and member.labels[0] in moving]
        far = (a for a in run for b in (*run, *starts) if not (index_of(a) - index_of(b)).is_number)
        if any(a.free for a in far) or any(a.free & counted for a in run):
            yield f"it may follow by induction from {part} and the start of the sequence"
        for name in sorted(_generic(part.formula) - then.free, key=text) if not sequences(part.formula) else ():
            if name.labels[0] in map(as_declared, sequences(then)) and (
                part.flat.op[0] in "<>" or name is part.defines
            ):
                yield f"{part} may be meant for the members of the sequence {text(name)} too"
        if summed(part.formula) & sequences(*formulas) or sequences(part.formula) & summed(*formulas):
            yield f"{part} was not applied to the terms of a sum, or from a sum to its terms"
    present = sequences(then, *(part.formula for part in every))
    numbered = {x.labels[0] for part in formulas for x in part.free if re.search(r"\d", spelling(x.labels[0]).below)}
    for label in sorted(numbered.union(label for label in sequences(*formulas) if label.endswith(ABOVE))):
        if (stem := spelling(as_declared(label)).stem) in present:
            yield f"{label.replace(ABOVE, '^k')} may belong to the sequence {stem}_k, and was taken apart from it"
    applications = {node for node in subterms(*map(flattened, formulas)) if node.op in ("map", "unknown")}
    for part in (part for part in used if not part.function_class and part.defines is None):
        is_root = part.flat.op == "=" and any(side is ZERO or side.op == "origin" for side in part.flat.args)
        own = set() if is_root or projections(part.flat) else applications.intersection(subterms(part.flat))
        at_any = (node for node in own if part.flat.free >= {*node.args} and (node.op == "unknown" or _generic(node)))
        if {node.labels[0] for node in at_any} & {other.labels[0] for other in applications - own}:
            yield rf"{part} may be meant at other points too; if it is, say so with \forall or with a class"
    for part in _on_indices(then, used, every):
        yield f"{text(part.formula)} was not assumed; if it is meant, assume it"
    yield from _along_runs(then, used, every)


def _keeps_signs(step: Hypothesis, every: Sequence[Hypothesis]) -> bool:
    """Whether a run can always go on. The sequences of numbers in a step are tried with their next members at 0."""
    earlier = {a for a, b in permutations(step.moving, 2) if a.labels == b.labels and precedes(a, b)}
    signs = [sign for member in step.moving if member not in earlier for sign in declared_signs(as_variable(member))]
    if step.flat.op[0] not in "<=>":
        return not signs
    smaller, larger = step.flat.args[:: -1 if step.flat.op[0] == ">" else 1]
    zeros = {sign.args[0]: ZERO for sign in signs}
    known = [*declared_signs(step.flat), *(part.flat for part in every if not part.moving)]
    bounded = (sign for sign in signs if sign.args[0] in smaller.free)
    return all(follows(known, substituted(Term(sign.op, larger, smaller), zeros)) for sign in bounded)


def _along_runs(then: Term, used: Sequence[Hypothesis], every: Sequence[Hypothesis]) -> Iterator[str]:
    """A counterexample has a few members only. Where steps lead on from them, a second condition may fail later."""
    names = names_in(then).union(*(names_in(part.formula) for part in used))
    for step in (part for part in every if part.is_step or _counted(part.flat)):
        run = {a.labels[0] for a, b in combinations(step.moving, 2) if a.labels == b.labels}
        run |= sequences(*step.moving) if step.defines is None else sequences(step.formula.args[0])
        if step.is_step and names_in(step.formula) & names and not _keeps_signs(step, every):
            yield f"the declared signs may restrict the whole run of {step}, of which only a few members were taken"
        for part in _in_order(every):
            if part is step or run.isdisjoint(sequences(*part.moving)):
                continue
            if part.defines is not None:
                run |= sequences(part.formula.args[0])
            elif names_in(part.formula) & names:
                yield f"{part} may restrict the whole run of {step}, of which only a few members were taken"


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
    if wanted := [part for part in _bearing(then, [*said.values(), *unsaid])[0] if part in unsaid]:
        part = max(wanted, key=lambda part: len(part.flat.free & flattened(then).free))
        whys.append(rf"{part} may be meant too; if it is, give that hypothesis a \forall that reaches this index")
    return Reading(then, used, next(chain(whys, _doubts(then, used, hypotheses)), ""))


def _from_start(then: Term, every: Sequence[Hypothesis]) -> tuple[Term, Sequence[Hypothesis], bool]:
    """The link and the hypotheses just after the start of a run, and whether that start is given.

    That is two steps after it, or as soon as the ranges have begun and no member of the link comes before the start.
    A run with no start begins anywhere, with the first steps that their ranges allow.
    """
    members = members_of(then, *(part.formula for part in every))
    starts = [index_of(member) for member in members_of(*(part.formula for part in every)) if not member.free]
    indices = [*{k for member in members for k in member.free}]
    if [k.sort for k in indices] != ["integer"] or not (starts or all(member.free for member in members)):
        raise InputError("it has no one start")
    for a, b in (map(index_of, pair) for part in every if starts for pair in combinations(part.moving, 2)):
        if (a - b).is_number and max(starts) + 1 - abs(a - b) < min(0, *starts):
            raise InputError("its first step needs a member before the start")

    def taken(parts: Sequence[Hypothesis], earliest: int, link: Term = TRUE) -> tuple[Term, list[Hypothesis]]:
        begun = [x for part in parts for x in (part.flat, part.within) if x is not None and x.free == {*indices}]
        for k in range(earliest, earliest + _MAX_WAIT):
            at = partial(instance, parameters=indices, args=[number(k)])
            exists = all(index_of(member) >= min(starts, default=0) for member in members_of(at(link)))
            if exists and all(follows([], at(bound)) for bound in begun):
                return at(link), [replace(part, formula=at(part.formula)) for part in parts]
        raise InputError("it begins too long after the start")

    link, there = taken(every, int(max(starts, default=0)) + 2, then)
    first = [step for part in every if part.is_step and not starts for step in taken([part], 0)[1]]
    return link, [*first, *there], bool(starts)


def _may_lack_start(then: Term, used: Sequence[Hypothesis]) -> bool:
    """Whether the prose may say more of a run's start: that its first members are tied, or lie in a set."""
    lefts = members_of(*(part.formula.args[0] for part in used if part.flat.op == "="))
    formulas = [then, *(part.formula for part in used)]
    free = {as_variable(m) for m in members_of(*formulas) if m.labels[0] in sequences(*lefts)}
    return len(free - set(map(as_variable, lefts))) > 1 or bool(projections(*formulas))


def _granted(old: Hypothesis, then: Term, hypotheses: Sequence[Hypothesis]) -> Hypothesis | None:
    """A formula in names of its own may be a pattern for others. One in vectors is then taken for all vectors."""
    named = flattened(then).free.union(*(part.flat.free for part in hypotheses))
    is_about_link = old.function_class or all(x in old.flat.free for x in flattened(then).free if x.sort in VECTOR)
    vectors = [] if is_about_link else sorted(_generic(old.formula), key=text)
    with suppress(InputError):
        if old.function_class or all(x.sort != "real" for x in old.formula.free - named):
            return reduce(Hypothesis.for_all, vectors, old)
    return None


def at_most(then: Term, hypotheses: Sequence[Hypothesis], doubts: Sequence[Doubt], from_start: bool) -> Reading:
    """The link under all that the paper may mean: each hypothesis that has lapsed, and each at every index."""
    granted = {d: d.lapsed and _granted(d.lapsed, then, hypotheses) for d in doubts if d.stands(hypotheses)}
    templates = [*hypotheses, *filter(None, granted.values())]
    then, every, has_start = _from_start(then, templates) if from_start else (then, templates, False)
    used, reached = _bearing(then, list({part.flat: part for part in instances(then, every, templates)}.values()))
    whys = [doubt.why for doubt in _touching(then, used, reached, [*granted]) if not granted[doubt]]
    used += _on_indices(then, used, every)
    whys += ["its start may not be given in full"] * (has_start and _may_lack_start(then, used))
    return Reading(then, used, next(chain(whys, _doubts(then, used, [*every, *templates])), ""))
