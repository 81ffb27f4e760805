"""A link as a statement of the kind that its terms call for."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from verify.effort import Effort
from verify.errors import InputError
from verify.evidence import Evidence, Formula, Verdict
from verify.kernel.sorts.signature import VECTOR
from verify.kernel.terms import FALSE, Term, conjuncts, is_bound, substituted, subterms, variable
from verify.language.from_sympy import symbol_of
from verify.language.printing import math, text
from verify.language.variables import variables_of
from verify.paper.dependence import refuse_moving
from verify.paper.hypotheses import Hypothesis, bearing_on
from verify.paper.linear import is_image
from verify.paper.members import flattened, summed
from verify.paper.reading import ANY_TIME, UNKNOWN
from verify.paper.scope import Scope
from verify.paper.unknowns import Unknowns
from verify.statements.equal import Equal
from verify.statements.forall import ForAll
from verify.statements.inequality import Inequality
from verify.statements.readings import follows
from verify.statements.statement import Statement


@dataclass(frozen=True)
class Unread(Statement):
    """What stands for text that could not be made a statement. It may have been ``read`` as a formula."""

    why: str
    read: Term | None = None

    def typeset(self) -> tuple[Formula, ...]:
        return () if self.read is None else (Formula("then", math(self.read)),)

    def check(self, effort: Effort) -> Iterator[Evidence]:
        return iter(())

    def weigh(self, evidence: Sequence[Evidence]) -> tuple[Verdict, str]:
        return Verdict.UNDECIDED, self.why


class Stated(NamedTuple):
    """``note`` lists what was in force. With a ``doubt``, a counterexample does not refute the link."""

    statement: Statement
    note: str = ""
    doubt: str = ""


def _subject(*terms: Term) -> str:
    sorts = {part.sort for part in subterms(*terms)}
    return "matrices" if "matrix" in sorts else "numbers" if sorts.isdisjoint(VECTOR) else "vectors"


def _has_unknown_map(*terms: Term) -> bool:
    return any(part.op == "map" and part.labels[1] == UNKNOWN for part in subterms(*terms))


def _statement(then: Term, hypotheses: Sequence[Hypothesis], functions: frozenset[str]) -> Statement:
    given = [flattened(part.formula, functions) for part in hypotheses]
    subjects = {_subject(part) for part in (then, *given)}
    if "matrices" in subjects and ("vectors" in subjects or then.op != "=" or _subject(then) != "matrices"):
        raise InputError("it is about matrices, and is no equation between matrices, determinants or traces")
    if "vectors" in subjects:
        if "sum" in then.ops:
            raise InputError("it holds a series over vectors")
        return Inequality(
            then, given=[part.function_class or flat for part, flat in zip(hypotheses, given, strict=True)]
        )
    if _has_unknown_map(then, *given):
        raise InputError("it holds a sequence of functions within a series, a limit or a derivative")
    if then.op == "=":
        return Equal(*then.args, given=given)
    return ForAll(list(map(symbol_of, variables_of(then, *given))), given=given, then=then)


def _on_numbers(hypothesis: Hypothesis) -> list[Hypothesis]:
    """What a class says of its constants alone."""
    parts = conjuncts(hypothesis.formula) if hypothesis.function_class else ()
    return [Hypothesis(part, hypothesis.place) for part in parts if _subject(part) == "numbers"]


def _refuse_overlap(then: Term, hypotheses: Sequence[Hypothesis]) -> None:
    """The first case that applies counts, but a paper claims each under its own condition."""
    given = [part.flat for part in hypotheses if _subject(part.flat) == "numbers"]
    for first in (part for part in subterms(then) if part.op == "cases"):
        freed = {k: variable(f"{k.labels[0]}_#", k.sort) for k in first.free if is_bound(k)}
        condition, value, later = substituted(first, freed).args
        while later.op == "cases":
            other, other_value, later = later.args
            if not any(follows([*given, condition, other], goal) for goal in (FALSE, Term("=", value, other_value))):
                raise InputError("its cases may overlap; make them disjoint")


def stated(link: Term, scope: Scope) -> Stated:
    try:
        return _stated(link, scope)
    except InputError as error:
        return Stated(Unread(f"it was read, but cannot be checked: {error}", flattened(link)))


def _stated(link: Term, scope: Scope) -> Stated:
    refuse_moving(link, scope.hypotheses)
    used, doubt = bearing_on(link, scope.hypotheses, scope.doubts)
    _refuse_overlap(flattened(link), used)
    declared, unknowns = scope.in_force([link, *(part.formula for part in used)]), Unknowns()
    if _subject(link) == "vectors" or "operator norm" in link.ops or _has_unknown_map(link):
        link = unknowns.without(link)
        used = [replace(part, formula=unknowns.without(part.formula)) for part in used]
    functions = summed(link, *(part.formula for part in used))
    then = flattened(link, functions)
    try:
        statement = _statement(then, used, functions)
    except InputError:
        offered, used, statement = used, [], _statement(then, [], functions)
        for hypothesis in offered:
            for parts in ([hypothesis], _on_numbers(hypothesis)):
                try:
                    statement, used = _statement(then, [*used, *parts], functions), [*used, *parts]
                    break
                except InputError:
                    doubt = doubt or f"{hypothesis} could not be used for this kind of statement"
    for part in used if functions else ():
        if any(node.op == "map" and node.labels[0] in functions for node in subterms(part.formula)):
            doubt = doubt or f"{part} was not applied to each term of the sum"
    if then.op == "order" and (fixed := ", ".join(map(text, variables_of(then)))):
        doubt = doubt or f"these were taken to stay fixed in the limit: {fixed}"
    if ANY_TIME in link.free:
        doubt = doubt or "(·) was read as one time, and a norm of it may be that of the whole curve"
    if "i" in then.ops:
        doubt = doubt or "i was read as the imaginary unit; declare it if it is not"
    if any(map(is_image, subterms(link, *(part.formula for part in used)))):
        doubt = doubt or "a matrix that multiplies a vector was taken for any operator"
    taken = "; ".join(f"{name.labels[0]} is {text(part)}" for part, name in unknowns.names.items())
    doubt = doubt or (taken and f"these parts were taken as unknown values: {taken}")
    note = f"Declared: {', '.join(declared) or 'nothing'}. Assumed: {'; '.join(map(str, used)) or 'nothing'}."
    return Stated(statement, note + (taken and f" Taken as unknown: {taken}."), doubt)
