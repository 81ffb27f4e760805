"""The members of sequences, and which instances of the steps bear on them."""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from verify.kernel.algebra import Algebra
from verify.kernel.balls import Evaluation
from verify.kernel.evident import evident
from verify.kernel.sorts.signature import VECTOR
from verify.kernel.terms import ZERO, Term, conjuncts, number, replaced, substituted, total, variable
from verify.language import printing
from verify.language.from_sympy import SIGN_NAMES
from verify.provers.real.lemmas import closed_subterms


class Place(NamedTuple):
    """The member of a sequence at the index ``base`` + ``offset``. The base is 0 for a fixed index."""

    name: str
    base: Term
    offset: int


@lru_cache(maxsize=4096)
def split(index: Term) -> tuple[Term, int]:
    """An integer as its variable part, in a normal form, and a constant."""
    constant = Evaluation().rational(substituted(index, dict.fromkeys(index.free, ZERO)))
    offset, algebra = 0 if constant is None else int(constant.floor()), Algebra(evident(()).knows)
    return algebra.term(algebra(index - offset)), offset


def joined(base: Term, offset: int) -> Term:
    return total([base, number(offset)])


def is_member(term: Term) -> bool:
    return term.op in ("map", "unknown") and [part.sort for part in term.args] == ["integer"]


def members(*terms: Term) -> list[Term]:
    """Of sequences of vectors and of numbers, outside any sum."""
    return list(filter(is_member, closed_subterms(*terms)))


def place_of(member: Term) -> Place:
    return Place(member.labels[0], *split(member.args[0]))


def places(*terms: Term) -> list[Place]:
    return list(dict.fromkeys(map(place_of, members(*terms))))


def spelt(term: Term) -> Term:
    """A member of a sequence of numbers, with its index in the normal form. Any other term stays."""
    return term.with_args([joined(*split(term.args[0]))]) if term.op == "unknown" and is_member(term) else term


def as_variables(term: Term) -> Term:
    """With a variable for each member of a sequence of numbers, outside any sum."""
    numbers = (member for member in members(term) if member.op == "unknown")
    names = {m: variable(printing.text(spelt(m)), "real", SIGN_NAMES.get(m.labels[2], "real")) for m in numbers}
    return replaced(term, names)


class Update:
    """A formula that holds for every k. An equation ``defines`` the member on its left, or else its one newest."""

    def __init__(self, k: Term, formula: Term) -> None:
        self.k, self.formula = k, formula
        moving = [member for member in members(formula) if k in member.free]
        self.places = places(*moving)
        top = max((place.offset for place in self.places), default=0)
        self.newest = [place for place in self.places if place.offset == top]
        last, self.defines = conjuncts(formula)[-1], None
        if last.op == "=":
            vectors = [m for m in moving if m.sort in VECTOR and place_of(m) in self.newest]
            if last.args[0] in moving:
                self.defines = last.args[0]
            elif last.args[0].sort in VECTOR and len(places(*vectors)) == 1:
                self.defines = vectors[0]
        if self.defines is not None:
            self.newest = [place_of(self.defines)]

    def at(self, index: Term) -> Term:
        return substituted(self.formula, {self.k: index})


Instance = tuple[Update, Term, int]


def bearing(updates: Sequence[Update], wanted: Iterable[Place], admits: Callable[..., bool]) -> list[Instance]:
    """Each update at the indices where its newest members are wanted, after the instances that it reads from."""
    known = dict.fromkeys(wanted)
    seen: set[Instance] = set()
    found: list[Instance] = []

    def visit(place: Place) -> None:
        known[place] = None
        for update in updates:
            if not update.newest or update.newest[0].name != place.name:
                continue
            shift = place.offset - update.newest[0].offset
            instance = update, place.base, shift
            ready = all(place._replace(name=newest.name) in known for newest in update.newest)
            if ready and instance not in seen:
                seen.add(instance)
                if admits(*instance):
                    for earlier in places(update.at(joined(place.base, shift))):
                        visit(earlier)
                    found.append(instance)

    for _ in range(2):  # a relation may wait for a member that a later definition brings in
        for place in list(known):
            visit(place)
    return found
