"""Hypotheses, and their instances at the other indices of a sequence."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

from verify.errors import InputError
from verify.kernel.gram import is_parameter
from verify.kernel.terms import ZERO, Term, every, for_all, product, subterms
from verify.language.building import instance
from verify.language.from_sympy import declared_signs, to_term
from verify.language.function_classes import FunctionClass
from verify.language.printing import text
from verify.language.spelling import as_declared
from verify.language.to_sympy import to_sympy
from verify.paper.members import as_variable, flattened, index_of, members_of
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

    Of a range with an ``end``, as k = 1, …, K, ``within`` has only the start. It is then taken at k alone.
    """

    formula: Term
    place: str
    function_class: FunctionClass | None = None
    index: Term | None = None
    within: Term | None = None
    end: str = ""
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

    @cached_property
    def moving(self) -> list[Term]:
        return [member for member in members_of(self.formula) if member.free]

    @property
    def is_step(self) -> bool:
        return len(set(map(index_of, self.moving))) > 1

    @property
    def only_names(self) -> bool:
        """Whether it says nothing of anything but the name that it defines."""
        name = self.defines
        return name is not None and name.sort != "integer" and not any(True for _ in declared_signs(name))

    def for_all(self, vector: Term) -> "Hypothesis":
        """A law must be quadratic, so ‖u‖ ≤ L‖v‖ becomes the same inequality between squares."""
        law = self.formula
        if law.op in ("=", "and"):
            raise InputError("only one inequality can hold for all vectors; define a map with :=")
        if any(part.op == "norm" for node in subterms(law) if node.op != "pow" for part in node.args):
            sides = [side.args if side.op == "mul" else (side,) for side in law.args]
            if not all(c.op == "norm" or (is_parameter(c) and follows([], c >= 0)) for side in sides for c in side):
                raise InputError(r"for all vectors, write it in squared norms, or as \|…\| \le c \|…\| with c positive")
            law = law.with_args(product([factor**2 for factor in side]) for side in sides)
        return replace(self, formula=for_all(vector, law))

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


def _is_said(hypothesis: Hypothesis, k: Term, value: Term, others: Sequence[Hypothesis], then: Term) -> bool:
    """Whether its range holds this index. k itself is in the range, unless the others say more of where k lies.

    With no range it reaches back to the first member that a hypothesis names, or else to index 0.
    """
    within = k >= 0 if hypothesis.within is None else hypothesis.within
    starts = known_of(k, within, others)
    may_pass_end = hypothesis.end and not (value is k and follows([within, *declared_signs(k)], every(*starts)))
    if hypothesis.index is not k or may_pass_end:
        return False
    if hypothesis.within is None and value.free and value is not k:
        fixed = [m.args[0] for m in members_of(*(part.formula for part in others)) if not m.free]
        first = min(fixed, key=to_sympy, default=ZERO)
        known = [part for n in value.free for part in known_of(n, n, others)]
        known += [k >= 0, *(member.args[0] >= first for member in members_of(then))]
        exist = every(k >= 0, *(member.args[0] >= first for member in hypothesis.moving))
        return follows(known, instance(exist, [k], [value]))
    return (value is k and not starts) or follows(starts or [within], instance(within, [k], [value]))


def known_of(k: Term, within: Term, hypotheses: Sequence[Hypothesis]) -> list[Term]:
    """What is known of k that may put it inside or outside this range."""
    about = (part.flat for part in hypotheses if k in part.flat.free)
    return [*declared_signs(k), *(part for part in about if _bounds_below(part, k) or part.free <= within.free)]


def _bounds_below(formula: Term, k: Term) -> bool:
    return k in {"=": formula.args, ">": formula.args[:1], "<": formula.args[1:]}.get(formula.op[0], ())


def precedes(first: Term, second: Term) -> bool:
    return (apart := index_of(second) - index_of(first)).is_number and bool(apart >= 0)


def _bears(moved: Hypothesis, old: Hypothesis, spoken: Sequence[Term], present: Sequence[Term]) -> bool:
    """Whether a hypothesis at another index brings no new member, lies between those ``spoken`` of, or holds one."""
    members = [m for m in members_of(moved.formula) if m.free or m not in members_of(old.formula)]
    new = [m for m in members if as_variable(m) not in map(as_variable, present)]
    if not new or any(index_of(m).is_negative for m in new):
        return not new
    between = all(any(precedes(a, m) for a in spoken) and any(precedes(m, b) for b in spoken) for m in members)
    return between or not set(map(as_variable, members)).isdisjoint(map(as_variable, spoken))


def _moved(hypothesis: Hypothesis, present: Sequence[Term]) -> Iterator[tuple[Hypothesis, Term, Term]]:
    """At each index where one of its members is present. With it come its variable, and the value of that."""
    own = hypothesis.moving
    for k in sorted({k for member in own for k in member.free if k.sort == "integer"}, key=text):
        pairs = ((index_of(a), index_of(b)) for a in own for b in present if a.labels == b.labels and k in a.free)
        for shift in dict.fromkeys((b - a) / a.diff(to_sympy(k)) for a, b in pairs):
            with suppress(InputError):
                if shift.is_integer and shift != 0:
                    value = to_term(to_sympy(k) + shift)
                    yield Hypothesis(instance(hypothesis.formula, [k], [value]), hypothesis.place), k, value


def instances(then: Term, given: Sequence[Hypothesis], templates: Sequence[Hypothesis] = ()) -> dict[Hypothesis, bool]:
    """The hypotheses at all the indices that bear on a link, and whether each is said there."""
    spoken = present = members_of(then, *(part.formula for part in given))
    found = {part: part.index is None or _is_said(part, part.index, part.index, given, then) for part in given}
    for _ in range(MAX_STEPS):
        for old in templates or given:
            for new, k, value in _moved(old, present):
                if new not in found and _bears(new, old, spoken, present):
                    found[new] = _is_said(old, k, value, given, then)
        before, present = present, members_of(then, *(part.formula for part in found))
        if len(before) == len(present):
            return found
    raise InputError(f"two of its members of a sequence lie more than {MAX_STEPS} steps apart")
