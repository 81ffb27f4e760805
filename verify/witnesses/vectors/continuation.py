"""Formulas that hold for every k, as a process: its first stages, and whether it can always take one more."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from functools import cached_property, partial
from graphlib import CycleError, TopologicalSorter
from itertools import islice, product as combinations

import sympy

from verify.kernel.goals import Goal
from verify.kernel.gram import Gram, is_parameter
from verify.kernel.meaning import Meaning, meaning
from verify.kernel.sorts.signature import REAL, VECTOR
from verify.kernel.terms import (
    FALSE,
    HALF,
    ONE,
    ZERO,
    Term,
    call,
    conjuncts,
    every,
    number,
    product,
    rebuilt,
    replaced,
    substituted,
    subterms,
    total,
    variable,
)
from verify.language.from_sympy import declared_signs, to_term
from verify.language.to_sympy import to_sympy
from verify.provers.gram.premises import RELATIONS
from verify.provers.rates.lemmas import holds
from verify.provers.rates.members import Place, Update, as_variables, is_member, joined, members, place_of, places

# A special run may give a sequence of numbers one of these shapes in k + 1.
_CONSTANT, *_GROWING = [
    lambda _: ONE,
    lambda n: n,
    lambda n: 1 / n,
    lambda n: n**HALF,
    lambda n: n**-HALF,
    lambda n: call("log", n + 2),
]
_SPECIAL_RUNS = 64


class Process:
    """Stage k gives each sequence one new member, and meets the formulas that hold it and no later one.

    ``moduli`` has the modulus of each map that is monotone, or the gradient of a convex function.
    """

    def __init__(self, k: Term, first: int, formulas: Sequence[Term], moduli: Mapping[str, Term]) -> None:
        self.k, self.first, self.moduli = k, first, moduli
        named = [place for place in places(*formulas) if place.base is k]
        self._new = {place.name: place for place in sorted(named, key=lambda place: place.offset)}
        self._since: dict[Update, int] = {}
        for update in (Update(k, formula) for formula in formulas):
            delay = min((self._new[place.name].offset - place.offset for place in update.places), default=0)
            self._since[Update(k, update.at(joined(k, delay)))] = first - delay
        self._makers = {u.newest[0]: u for u in self._since if u.defines is not None and self._is_new(u.defines)}
        waits = {u: [self._makers[p] for p in u.places if self._makers.get(p, u) is not u] for u in self._since}
        try:
            self._updates = list(TopologicalSorter(waits).static_order())
        except CycleError:
            self._updates, self._makers = list(self._since), {}

    def _is_new(self, member: Term) -> bool:
        return place_of(member) in self._new.values()

    def stage_of(self, named: Iterable[Place]) -> int:
        """By which all these members are there."""
        return max([self.first, *(p.offset - self._new[p.name].offset for p in named if p.name in self._new)])

    def until(self, last: int) -> list[Term]:
        """What the stages up to the last one say, with each definition before its use."""
        stages = range(min(self._since.values(), default=0), last + 1)
        return [u.at(number(stage)) for stage in stages for u in self._updates if self._since[u] <= stage]

    def goes_on(self, given: Sequence[Term]) -> bool:
        """Whether each stage is shown to allow the next, for all parameters that are as ``given``."""
        folds = (part for part in subterms(*(u.formula for u in self._updates)) if part.op in ("sum", "product"))
        if any(map(is_member, subterms(*folds))) or not is_parameter(self._demands):
            return False
        met = (part for u in self._updates for part in conjuncts(Meaning().true(u.at(self.k - 1))))
        known = [as_variables(part) for part in (*given, self.first + 1 <= self.k, *met) if is_parameter(part)]
        new = {
            as_variables(member): as_variables(substituted(member, {self.k: self.k - 1}))
            for member in filter(self._is_new, members(self._demands))
        }
        return _can_choose(known, every(as_variables(self._demands), *declared_signs(*new)), new)

    @cached_property
    def _demands(self) -> Term:
        """What is left for the numbers to meet, once the new vectors are chosen."""
        found = []
        for update in self._updates:
            if is_parameter(update.formula):
                found.append(update.formula)
            elif update in self._makers.values() and update.formula.args[0].sort in VECTOR:
                found += [*(Meaning().read(side)[1] for side in update.formula.args), self._solvable(update)]
            else:
                found += map(self._without_errors, conjuncts(Meaning().true(update.formula)))
        return every(*found)

    def _without_errors(self, relation: Term) -> Term:
        """A new vector that no equation defines, such as the noise, may be 0."""
        if is_parameter(relation) or relation.op not in RELATIONS:
            return relation
        free = (
            m for m in members(relation) if m.sort in VECTOR and self._is_new(m) and place_of(m) not in self._makers
        )
        gram = Gram(())
        gap, op = gram.gap(replaced(relation, {m: Term("origin", labels=(m.sort,)) for m in free}))
        return FALSE if any(gap) else Term(op, ZERO, gram.algebra.term(gap[()]) if gap else ZERO)

    def _solvable(self, update: Update) -> Term:
        """A step is explicit, or it is a resolvent's: by Minty's theorem u + cM(u) takes every value if c ≥ 0."""
        assert update.defines is not None
        gram, place = Gram(()), update.newest[0]
        difference, (own,) = gram.difference(update.formula), gram(update.defines)
        others = [i for i in difference if i != own and place in places(gram.atoms[i])]
        factors = [part for part in subterms(update.formula) if part.sort in REAL]
        if own not in difference or len(others) > 1 or not all(map(is_parameter, factors)):
            return FALSE
        needs = [gram.algebra.term(difference[own]) ** 2 > 0]
        for node, c in ((gram.atoms[i], difference[i]) for i in others):
            if node.labels[0] not in self.moduli or [gram(part) for part in node.args] != [gram(update.defines)]:
                return FALSE
            needs += [self.moduli[node.labels[0]] >= 0, gram.algebra.term(c * difference[own]) >= 0]
        return every(*needs)


def _follows(known: Sequence[Term], then: Term) -> bool:
    return holds(meaning(Goal((*declared_signs(*known, then), *known), then)))


def _can_choose(known: Sequence[Term], needs: Term, previous: Mapping[Term, Term]) -> bool:
    """Whether some values of the variables that have a ``previous`` one are proved to meet the needs."""
    if not previous:
        return _follows(known, needs)
    defined = [part.args[0] for part in conjuncts(needs) if part.op == "="]
    name = min(previous, key=lambda name: name not in defined)
    rest = {other: value for other, value in previous.items() if other is not name}
    values = (value for value in _choices(name, previous[name], needs) if value.sort in REAL and name not in value.free)
    return any(_can_choose(known, substituted(needs, {name: value}), rest) for value in values)


def _choices(name: Term, previous: Term, needs: Term) -> Iterator[Term]:
    """A number follows its definition. Without one it keeps its value, or goes to the edge of a relation."""
    relations = [part for part in conjuncts(needs) if name in part.free and part.op in (*RELATIONS, ">", ">=")]
    if definitions := [part.args[1] for part in relations if part.op == "=" and part.args[0] is name]:
        yield definitions[0]
        return
    yield previous
    for part in relations:
        gap = sympy.numer(sympy.together(to_sympy(part.args[0] - part.args[1], evaluate=True))).as_poly(to_sympy(name))
        for root in map(to_term, sympy.roots(gap) if gap is not None and gap.degree() <= 2 else ()):
            yield from (root / 2, 2 * root) if part.op in ("<", ">") else (root,)


def number_sequences(*terms: Term) -> set[str]:
    return {part.labels[0] for part in subterms(*terms) if part.op == "unknown"}


def special_runs(limits: Term, free: Collection[str]) -> Iterator[Callable[[Term], Term]]:
    """Ways to put a narrower run in a hypothesis, for which the ``limits`` hold.

    Each sequence that those name gets a formula. The other ``free`` ones may be constant, and the vectors 0.
    """
    endless = number_sequences(limits)
    options = {
        name: [_CONSTANT, *_GROWING] if name in endless else [None, _CONSTANT] for name in sorted({*endless, *free})
    }
    for shapes in islice(combinations(*options.values()), _SPECIAL_RUNS):
        scheduled = partial(rebuilt, change=partial(_scheduled, dict(zip(options, shapes, strict=True))))
        if all(_follows((), limit) for limit in conjuncts(scheduled(limits))):
            yield scheduled
            yield lambda term, scheduled=scheduled: _at_rest(scheduled(term))  # type: ignore[misc]


def _scheduled(shapes: Mapping[str, Callable[[Term], Term] | None], node: Term) -> Term:
    if node.op != "unknown" or (shape := shapes.get(node.labels[0])) is None:
        return node
    size = variable(f"{node.labels[0]}(0)", "real", "positive") * shape(node.args[0] + 1)
    return -size if node.labels[2] in ("<", "<=") else size


def _at_rest(term: Term) -> Term:
    """Where every vector is 0. The factors stay, since they must still have values."""
    if term.op == "forall" or is_parameter(term):
        return _at_rest(term.args[1]) if term.op == "forall" else term
    if term.op not in ("variable", "origin", "map", "dot", "norm"):
        return term.with_args(map(_at_rest, term.args))
    value = [variable(f"{term.labels[0]}(0)", "real", "real")] if term.op == "map" and term.sort == "real" else []
    return total([product([ZERO, *map(_at_rest, term.args)]), *value])
