"""A link as a statement of the kind that its terms call for."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, ClassVar, NamedTuple

from verify.effort import Effort
from verify.errors import InputError
from verify.evidence import Evidence, Formula, Layer, Values, Verdict, abstention
from verify.kernel.sorts.signature import VECTOR
from verify.kernel.terms import FALSE, Term, conjuncts, is_bound, substituted, subterms, variable
from verify.language.from_sympy import symbol_of
from verify.language.printing import math, text
from verify.language.variables import variables_of
from verify.paper.dependence import refuse_moving
from verify.paper.doubts import Reading, at_most, bearing_on
from verify.paper.hypotheses import Hypothesis
from verify.paper.linear import is_image
from verify.paper.members import flattened, summed
from verify.paper.reading import ANY_TIME, UNKNOWN
from verify.paper.scope import Scope
from verify.paper.unknowns import without_unknowns
from verify.statements.equal import Equal
from verify.statements.forall import ForAll
from verify.statements.inequality import Inequality
from verify.statements.readings import follows
from verify.statements.statement import Role, Statement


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


@dataclass(frozen=True)
class Doubted(Statement):
    """It is proved from what is ``given``. Only a counterexample to what may be ``meant`` refutes it.

    A mutant is the work of no author, so ``dataclasses.replace`` leaves the last two fields behind.
    """

    then: Term
    given: Sequence[Any]
    doubt: str = field(init=False, default="")
    meant: Statement | None = field(init=False, default=None)

    roles: ClassVar[Mapping[str, Role]] = {"then": "conclusion", "given": "hypothesis"}

    def __post_init__(self) -> None:
        self.said  # noqa: B018 (what is no statement is refused at once)

    @cached_property
    def said(self) -> Statement:
        return _statement(self.then, self.given)

    def typeset(self) -> tuple[Formula, ...]:
        return self.said.typeset()

    def check(self, effort: Effort) -> Iterator[Evidence]:
        evidence = list(self.said.check(effort))
        if not self.meant or not any(item.witness for item in evidence):
            yield from evidence
        elif self.meant.weigh(more := list(self.meant.check(effort)))[0] is Verdict.REFUTED:
            why, lines = ", even under all that the paper may mean", self.meant.typeset()
            yield from (replace(item, scope=item.scope + why, formulas=lines) for item in more if item.witness)
        else:
            yield from (*evidence, abstention(Layer.EXACT, self.doubt))

    def draw(self, effort: Effort) -> Evidence | None:
        return self.said.draw(effort)

    def replay(self, values: Values) -> Evidence | None:
        return (self.meant or self.said).replay(values)

    def weigh(self, evidence: Sequence[Evidence]) -> tuple[Verdict, str]:
        stands = any(item.scope == self.doubt for item in evidence)
        return (Verdict.UNDECIDED, self.doubt) if stands else self.said.weigh(evidence)


def _subject(*terms: Term) -> str:
    sorts = {part.sort for part in subterms(*terms)}
    return "matrices" if "matrix" in sorts else "numbers" if sorts.isdisjoint(VECTOR) else "vectors"


def _has_unknown_map(*terms: Term) -> bool:
    return any(part.op == "map" and part.labels[1] == UNKNOWN for part in subterms(*terms))


def _statement(then: Term, given: Sequence[Any]) -> Statement:
    """What is given is a formula, or a class."""
    subjects = {_subject(part) if isinstance(part, Term) else "vectors" for part in (then, *given)}
    if "matrices" in subjects and ("vectors" in subjects or then.op != "=" or _subject(then) != "matrices"):
        raise InputError("it is about matrices, and is no equation between matrices, determinants or traces")
    if "vectors" in subjects:
        if "sum" in then.ops:
            raise InputError("it holds a series over vectors")
        return Inequality(then, given=given)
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
        refuse_moving(link, scope.hypotheses)
        said, note, doubt = _stated(bearing_on(link, scope.hypotheses, scope.doubts), scope)
    except InputError as error:
        return Stated(Unread(f"it was read, but cannot be checked: {error}", flattened(link)))
    for from_start in (False, True) if doubt else ():
        with suppress(InputError):
            meant, _, left = _stated(at_most(link, scope.hypotheses, scope.doubts, from_start), scope)
            if not left:
                vars(said).update(doubt=f"false as it was read, but {doubt}", meant=meant.said)
                return Stated(said, note)
            doubt = doubt if from_start else left
    return Stated(said.said, note, doubt)


def _stated(reading: Reading, scope: Scope) -> tuple[Doubted, str, str]:
    """With its note and its doubt."""
    link, used, doubt = reading
    _refuse_overlap(flattened(link), used)
    declared, unknowns = scope.in_force([link, *(part.formula for part in used)]), dict[Term, Term]()
    if _subject(link) == "vectors" or "operator norm" in link.ops or _has_unknown_map(link):
        link = without_unknowns(link, unknowns)
        used = [replace(part, formula=without_unknowns(part.formula, unknowns)) for part in used]
    functions = summed(link, *(part.formula for part in used))
    then = flattened(link, functions)

    def under(parts: Sequence[Hypothesis]) -> Doubted:
        return Doubted(then, tuple(part.function_class or flattened(part.formula, functions) for part in parts))

    try:
        statement = under(used)
    except InputError:
        offered, used, statement = used, [], under([])
        for hypothesis in offered:
            for parts in ([hypothesis], _on_numbers(hypothesis)):
                try:
                    statement, used = under([*used, *parts]), [*used, *parts]
                    break
                except InputError:
                    doubt = doubt or f"{hypothesis} could not be used for this kind of statement"
    if then.op == "order" and (fixed := ", ".join(map(text, variables_of(then)))):
        doubt = doubt or f"these were taken to stay fixed in the limit: {fixed}"
    if ANY_TIME in link.free:
        doubt = doubt or "(·) was read as one time, and a norm of it may be that of the whole curve"
    if "i" in then.ops:
        doubt = doubt or "i was read as the imaginary unit; declare it if it is not"
    if any(map(is_image, subterms(link, *(part.formula for part in used)))):
        doubt = doubt or "a matrix that multiplies a vector was taken for any operator"
    taken = "; ".join(f"{name.labels[0]} is {text(part)}" for part, name in unknowns.items())
    doubt = doubt or (taken and f"these parts were taken as unknown values: {taken}")
    note = f"Declared: {', '.join(declared) or 'nothing'}. Assumed: {'; '.join(map(str, used)) or 'nothing'}."
    return statement, note + (taken and f" Taken as unknown: {taken}."), doubt
