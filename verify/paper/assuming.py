"""Hypotheses, from a comment, from a display that defines, or from the conditions of a chain."""

import re
from collections.abc import Collection, Sequence
from contextlib import suppress
from copy import copy
from dataclasses import replace

from verify.errors import InputError
from verify.kernel.sorts.signature import REAL, VECTOR
from verify.kernel.terms import Term, conjuncts
from verify.language import function_classes, operator_classes
from verify.language.from_sympy import declared_signs, to_term
from verify.language.names import Map
from verify.language.printing import text
from verify.language.signs import spellings
from verify.language.to_sympy import to_sympy
from verify.language.vectors import Objective, Operator
from verify.paper.advice import scan
from verify.paper.chains import ELSEWHERE, Chain
from verify.paper.declaring import abbreviate, new_name, undeclared_name
from verify.paper.dependence import refuse_moving, refuse_tied
from verify.paper.hypotheses import Doubt, Hypothesis, known_of, names_in
from verify.paper.members import flattened, index_of, is_member, members_of
from verify.paper.pieces import Piece, last_text, outermost, split, typed, written
from verify.paper.ranges import grouped, range_of
from verify.paper.reading import read, with_indices
from verify.paper.scope import Scope
from verify.paper.tidying import DEFINED, DEFINING, FOR_ALL, GAP, RELATIONS, tidied
from verify.statements.readings import follows

_CLASSES = {
    **{name: getattr(function_classes, name) for name in ("Smooth", "Convex", "Stationary")},
    **{name: getattr(function_classes, name) for name in ("ConvexConcave", "StarConvexConcave")},
    **{name: getattr(operator_classes, name) for name in ("Monotone", "Lipschitz", "Cocoercive")},
    **{name: getattr(operator_classes, name) for name in ("Comonotone", "WeakMinty")},
}
_QUALITIES = {name: name.lower() for name in ("Symmetric", "Invertible", "Orthogonal", "Diagonal")}
_BELOW_ZERO = re.compile(r"(?:^|[>(\[]|\\geq?)\s*-")
_FROM_ZERO = re.compile(r"(?:\[|\\geq?)\s*0(?![.\d])|^0\s*\\le")
_QUALITIES["PositiveDefinite"] = "positive definite"


def _class(scope: Scope, name: str, arguments: list[list[Piece]], place: str) -> Hypothesis:
    if name in _QUALITIES:
        matrices = (read(part, scope.names) for part in arguments)
        return Hypothesis(Term("is", *matrices, labels=(_QUALITIES[name],)), place)
    subject = next(iter(scope.names.meanings(new_name(arguments[0]))), None)
    if not isinstance(subject, Map) or subject.indexed or subject.sign is not None or subject.body is not None:
        raise InputError(f"{written(arguments[0])} is not declared an operator or an objective")
    if subject.part != "value":
        raise InputError("a projection has its own law, and takes no class")
    values = (to_sympy(flattened(read(part, scope.names)), evaluate=True) for part in arguments[1:])
    try:
        found = _CLASSES[name]((Operator if subject.sort == "x" else Objective)(subject.name), *values)
    except TypeError:
        raise InputError(f"{name} takes another number of arguments") from None
    found.validate()
    return Hypothesis(to_term(found), place, found)


def _as_bounds(pieces: Sequence[Piece]) -> Sequence[Piece]:
    """x ∈ (a, b] as a < x ≤ b. Any other formula stays as it is."""
    x, *sets = split(pieces, r"\in", "∈")
    interval = sets[0] if len(sets) == 1 else []
    ends = split(interval[1:-1], ",")
    if len(ends) != 2 or interval[0].text not in ("(", "[") or interval[-1].text not in (")", "]"):
        return pieces
    above, below = (mark.saying("<" if mark.text in "()" else "<=") for mark in (interval[0], interval[-1]))
    lower = [*ends[0], above] * (written(ends[0]) != r"-\infty")
    upper = [below, *ends[1]] * (written(ends[1]).lstrip("+") != r"\infty")
    return [*lower, *x, *upper]


def _formula(scope: Scope, pieces: Sequence[Piece], place: str) -> Hypothesis:
    head = re.fullmatch(r"([A-Z][A-Za-z]{3,})\s*\(.*\)", written(pieces))
    if head and head[1] in (*_CLASSES, *_QUALITIES):
        start = next(k for k, piece in enumerate(pieces) if piece.text == "(")
        return _class(scope, head[1], split(pieces[start + 1 : -1], ","), place)
    sides = split(pieces, r"\succ")
    if len(sides) == 2 and written(sides[1]) == "0":
        return _class(scope, "PositiveDefinite", sides[:1], place)
    formula = read(_as_bounds(pieces), scope.names)
    if formula.sort != "truth":
        raise InputError(f"{written(pieces)} is no relation; write each hypothesis whole, as in x > 0, y > 0")
    if formula.op == "=" and any(b.op == "transpose" and b.args[0] is a for a, b in (formula.args, formula.args[::-1])):
        formula = Term("is", min(formula.args, key=lambda side: side.depth), labels=("symmetric",))
    return Hypothesis(formula, place)


def _general(scope: Scope, hypothesis: Hypothesis, conditions: Sequence[Sequence[Piece]], general: bool) -> Hypothesis:
    """Under "for all" and some names, or under a range for its index."""
    indices = {k for member in members_of(hypothesis.formula) for k in member.free}
    for condition, *items in grouped(conditions):
        name = scope.quantified(condition)
        first = scope.quantified(condition[:1])
        if (x := first if name is None else name) is not None:
            refuse_tied(hypothesis.formula, x, scope.hypotheses)
        if name is not None and general and name.sort in VECTOR:
            hypothesis = hypothesis.for_all(name)
        elif name is not None and name in indices and (hypothesis.within is None or name is hypothesis.index):
            hypothesis = replace(hypothesis, index=name)
        elif first is None or first not in indices or hypothesis.within is not None:
            raise InputError(f"a hypothesis cannot have the condition {written(condition)}")
        elif {piece.text for _, piece in outermost(condition)} & spellings(">", ">="):
            hypothesis = replace(hypothesis, index=first, within=read(condition, with_indices(scope.names)))
        elif (listed := range_of([condition, *items])).start is not None:
            hypothesis = replace(hypothesis, index=first, within=first >= listed.start, end=listed.end)
        else:
            raise InputError(f"a hypothesis cannot have the condition {written(condition)}")
    return hypothesis


def _share_bounds(first: Hypothesis, second: Hypothesis) -> bool:
    """Whether they are the halves of "0 < a, b < 1"."""
    if first.place != second.place or not (first.flat.op[0] == second.flat.op[0] == "<"):
        return False
    (low, a), (b, _) = first.flat.args, second.flat.args
    return low.value is not None and a.op == b.op == "variable" and a is not b


def _assume(
    scope: Scope, pieces: Sequence[Piece], place: str, conditions: Sequence[Sequence[Piece]] = (), general: bool = False
) -> None:
    found = _general(scope, _formula(scope, pieces, place), conditions, general)
    refuse_moving(found.formula, scope.hypotheses)
    parts = [found] if found.function_class else [replace(found, formula=f) for f in conjuncts(found.formula)]
    for part in parts:
        part.flat  # noqa: B018 (an index that cannot be used is refused here)
    if scope.hypotheses and len(parts) == 1 and _share_bounds(scope.hypotheses[-1], parts[0]):
        names = names_in(scope.hypotheses[-1].flat) | names_in(parts[0].flat)
        scope.add_doubts(Doubt(names, f"the two bounds at {place} may both hold of both names; write each one whole"))
    scope.hypotheses += tuple(parts)


def _are_rivals(old: Hypothesis, new: Hypothesis) -> bool:
    """Whether they define one name or one step, or are the two sides of a split into cases."""
    if old.flat is new.flat:
        return False
    if old.defines is not None and new.defines is not None:
        steps = [part.formula.args[0] for part in (old, new)]
        if old.index is new.index is None or not all(is_member(step) and step.free for step in steps):
            return old.defines is new.defines
        apart = index_of(steps[0]) - index_of(steps[1])
        return steps[0].labels == steps[1].labels and apart.subs(dict.fromkeys(apart.free_symbols, 0)).is_integer
    if not (old.flat.op[0] in "<>" and new.flat.op[0] in "<>" and names_in(old.flat) == names_in(new.flat)):
        return False
    smaller, larger = old.flat.args[:: 1 if old.flat.op[0] == "<" else -1]
    return follows([new.flat], larger <= smaller)


def _supersede(scope: Scope, earlier: Sequence[Hypothesis], together: Collection[str] = ()) -> None:
    """What was added to the ``earlier`` hypotheses replaces its rivals, but for those at the places ``together``.

    Two algorithms' steps, or two cases, both taken to hold, would prove what neither does.
    """
    for new in scope.hypotheses[len(earlier) :]:
        for old in (old for old in earlier if old.place not in together and _are_rivals(old, new)):
            scope.hypotheses = tuple(part for part in scope.hypotheses if part is not old)
            why = f"{old} was replaced at {new.place}; give each definition or case an environment of its own"
            replaced = old.flat.args[0] if together and old.defines is not None else old.formula
            scope.add_doubts(Doubt(names_in(replaced), why))


def assume_all(scope: Scope, pieces: Sequence[Piece], place: str) -> None:
    """Formulas and classes. What follows ∀ holds of the formula before it."""
    first, *quantified = split([piece for piece in tidied(pieces) if piece.text != GAP], *FOR_ALL)
    if len(quantified) > 1:
        raise InputError(r"write one \forall, at the end of the comment")
    if last_text(pieces) == ",":
        raise InputError("it ends in a comma; each line of a comment needs its own % verify: assume")
    *others, last = [part for part in split(first, ",") if part] or [[]]
    earlier = scope.hypotheses
    for part in others:
        _assume(scope, part, place)
    _assume(scope, last, place, split(quantified[0], ",") if quantified else (), general=True)
    _supersede(scope, earlier)


def define(scope: Scope, left: list[Piece], sign: Piece, right: list[Piece], chain: Chain, places: set[str]) -> None:
    if chain.elsewhere:
        raise InputError(ELSEWHERE)
    if chain.doubt or chain.arrow:
        raise InputError(chain.doubt or "an implication cannot be a hypothesis here; write it after % verify: assume")
    left, right = (right, left) if sign.text == DEFINED else (left, right)
    is_equation, earlier = sign.text in ("=", DEFINING, DEFINED), scope.hypotheses
    plain = all(scope.quantified(condition) is not None for condition in chain.conditions)
    if not (is_equation and plain and abbreviate(scope, left, right, sign.place)):
        pieces = [*left, sign.saying("=") if is_equation else sign, *right]
        _assume(scope, pieces, sign.place, chain.conditions, chain.general)
        if sign.text in (DEFINING, DEFINED):
            added, scope.hypotheses = scope.hypotheses[len(earlier) :], earlier
            if any(part.defines is None and part.flat.args[0].op not in ("map", "unknown") for part in added):
                raise InputError("what := defines is a name that does not stand on the other side")
            scope.hypotheses += tuple(replace(part, is_notation=True) for part in added)
        _supersede(scope, earlier, places)


def introduces(scope: Scope, left: Sequence[Piece], sign: Piece, right: Sequence[Piece]) -> bool:
    """Whether it is an equation for a name that is not declared, which says nothing of any other."""
    return sign.text in ("=", DEFINING, DEFINED) and bool(
        undeclared_name(scope, right if sign.text == DEFINED else left)
    )


def entertain(scope: Scope, pieces: Sequence[Piece], why: str, chain: Chain | None = None) -> None:
    """What may be a hypothesis proves nothing, and a counterexample must satisfy it. One in a ``chain`` is general."""
    trial = copy(scope)
    try:
        if chain and (chain.doubt or chain.arrow or chain.elsewhere):
            raise InputError(why)
        _assume(trial, pieces, pieces[0].place, chain.conditions if chain else (), bool(chain and chain.general))
    except InputError:
        return scope.doubt(pieces, why)
    added = trial.hypotheses[len(scope.hypotheses) :]
    return scope.add_doubts(*(Doubt(names_in(part.formula), why, part) for part in added))


def _ranging(scope: Scope, condition: Sequence[Piece]) -> list[Term]:
    """What "for all" is of: the first name that stands alone, or else any name, as in (u, v) or ‖u‖ ≤ 1."""
    sides = (scope.quantified(side) for side in split(condition, *RELATIONS))
    if alone := [name for name in sides if name is not None]:
        return alone[:1]
    values = (x.alone if isinstance(x, Map) else x for x in scan(condition, scope.names)[0])
    return [x for x in values if x is not None and x.op in ("variable", "matrix")]


def _release(scope: Scope, name: Term, condition: Sequence[Piece]) -> None:
    """The y of "for all y" is any one, whatever was said of a y before.

    An index keeps the steps that it numbers, and its bounds if the display gives none.
    """
    is_bare, words = scope.quantified(condition) is not None, written(condition)
    signs = list(declared_signs(name))
    at_zero = _FROM_ZERO.search(words) and any(sign.op in ("<", ">") for sign in signs)
    if at_zero or (signs and ((is_bare and r"\in" in words) or _BELOW_ZERO.search(words))):
        raise InputError(f"{text(name)} is declared with a sign, and here it may have another")

    def lapses(part: Hypothesis) -> bool:
        is_step = part.index is not None or (part.defines is not None and is_member(part.formula.args[0]))
        is_bound = part.flat.op[0] in "<>" and not members_of(part.formula)
        return name in part.formula.free and not (name.sort == "integer" and (is_step or (is_bound and is_bare)))

    scope.drop(lapses, f"was not assumed of every {text(name)}")


def _leave_ranges(scope: Scope, items: Sequence[Sequence[Piece]]) -> None:
    """Where a display says how its index ranges, the index is not presumed to lie in the range of a hypothesis."""
    names, said, own = with_indices(scope.names), [], range_of(items)
    if own.rises and own.start is not None and (first := scope.quantified(items[0][:1])) is not None:
        said = [first >= own.start]
    elif len(items) == 1:
        with suppress(InputError):
            said = [part for part in [read(items[0], names)] if part.sort == "truth"]
    is_bare = len(items) == 1 and scope.quantified(items[0]) is not None

    def covers(part: Hypothesis, k: Term) -> bool:
        if part.within is None or (part.end == own.end and not own.rises):
            return True
        known = [k >= 0, *said, *known_of(k, k, scope.hypotheses)]
        return (is_bare or part.end in ("", own.end)) and follows(known, part.within)

    for k in (k for item in items for k in scan(item, names)[0] if isinstance(k, Term) and k.sort == "integer"):
        short = [part for part in scope.hypotheses if part.index is k and not covers(part, k)]
        scope.drop(short.__contains__, f"may not reach every {text(k)} that the display is about")


def conditional(outer: Scope, chain: Chain, premises: Sequence[Chain]) -> Scope:
    """The scope under a chain's conditions, with the doubts that the display raises.

    If one condition cannot be read, none is assumed: the k = 0 of "k = 0, 1, …" is not a hypothesis.
    """
    scope, doubts = copy(outer), [chain.doubt] * bool(chain.doubt)
    for condition in chain.quantified:
        for name in _ranging(scope, condition):
            _release(scope, name, condition)
    for items in grouped([*chain.conditions, *chain.elsewhere]):
        _leave_ranges(scope, items)
    outer = copy(scope)
    if chain.arrow and not premises:
        doubts.append("it is said to follow from something before the display")
    if any(other.general for other in premises):
        doubts.append("its premise was assumed of one value, and not of all")
    conditions = [*chain.conditions, *(part for other in premises for part in (other.pieces, *other.conditions))]
    for k, condition in enumerate(conditions):
        try:
            if scope.quantified(condition) is None or (k and "=" in written(conditions[k - 1])):
                _assume(scope, condition, condition[0].place)
            elif _may_share(scope, condition, chain.conditions):
                doubts.append(f"{written(condition)} may share the condition beside it; write each one whole")
        except InputError:
            scope, doubts = copy(outer), [*doubts, f"its condition {written(condition)} could not be read"]
            break
    _supersede(scope, outer.hypotheses)
    earlier, scope.doubts = scope.doubts, tuple(Doubt(frozenset(), why) for why in doubts)
    for condition in chain.elsewhere:
        entertain(scope, condition, ELSEWHERE)
    count = len(scope.doubts)
    for _, reason in chain.reasons:
        formula = tidied(typed(re.sub(r"^\W*(?:by|since|as|because|using)?\s*\$([^$]+)\$\W*$", r"\1", reason)))
        entertain(scope, formula, f"its reason {reason} was not assumed; if it holds, write it after % verify: assume")
    scope.doubts = (*(replace(d, names=frozenset()) for d in scope.doubts[count:]), *scope.doubts[:count], *earlier)
    return scope


def _may_share(scope: Scope, name: Sequence[Piece], conditions: Sequence[Sequence[Piece]]) -> bool:
    """Whether it is like the a of "for a, b > 0"."""
    named = scope.quantified(name)
    is_number = named is not None and named.sort in REAL and r"\in" not in written(name)
    return is_number and any(scope.quantified(other) is None for other in conditions)
