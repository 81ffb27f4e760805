"""Terms: immutable, well sorted, and never simplified. Equal terms are one object."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import lru_cache
from hashlib import blake2b
from typing import Any, NoReturn, TypeAlias
from weakref import WeakValueDictionary

from flint import fmpq

from verify.kernel.refusal import Rejected, require
from verify.kernel.sorts import SIGNATURES

MAX_DEPTH = 200
# What is declared of a variable that a binder binds. No goal has such a variable free, so none can be captured.
BOUND = "bound"

_FRACTION = re.compile(r"-?[0-9]+(/[1-9][0-9]*)?")
_TERMS: "WeakValueDictionary[tuple[Any, ...], Term]" = WeakValueDictionary()


class Term:
    """An operator, its arguments and its labels. The Python operators build terms, and compute nothing.

    ``value`` is a number's value, and None for any other term. ``free`` holds the free variables, and ``ops`` every
    operator that occurs. ``digest`` is the same in every process, and so is the order of a set of terms.
    """

    # Each term holds its own ``__hash__``, a built-in function: one in Python would take a twentieth of a proof's time.
    __slots__ = ("__hash__", "__weakref__", "args", "depth", "digest", "free", "labels", "op", "ops", "sort", "value")
    op: str
    args: tuple["Term", ...]
    labels: tuple[str, ...]
    sort: str
    value: fmpq | None
    free: frozenset["Term"]
    ops: frozenset[str]
    depth: int
    digest: bytes

    def __new__(cls, op: str, *args: "Term", labels: tuple[str, ...] = ()) -> "Term":
        return _term(op, args, labels)

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError("a term is immutable")

    def __bool__(self) -> NoReturn:
        raise TypeError("a term has no truth value in Python")

    def __reduce__(self) -> tuple[Any, ...]:
        return _term, (self.op, self.args, self.labels)

    def __repr__(self) -> str:
        if self.op in ("number", "variable"):
            return self.labels[0]
        return f"{':'.join((self.op, *self.labels))}({', '.join(map(repr, self.args))})"

    def with_args(self, args: Iterable["Term"]) -> "Term":
        return self if (args := tuple(args)) == self.args else Term(self.op, *args, labels=self.labels)

    def __add__(self, other: "Operand") -> "Term":
        return Term("add", self, as_term(other))

    def __radd__(self, other: "Operand") -> "Term":
        return as_term(other) + self

    def __neg__(self) -> "Term":
        return _opposite(self)

    def __sub__(self, other: "Operand") -> "Term":
        return self + -as_term(other)

    def __rsub__(self, other: "Operand") -> "Term":
        return as_term(other) - self

    def __mul__(self, other: "Operand") -> "Term":
        return Term("mul", self, as_term(other))

    def __rmul__(self, other: "Operand") -> "Term":
        return as_term(other) * self

    def __truediv__(self, other: "Operand") -> "Term":
        return self * as_term(other) ** -1

    def __rtruediv__(self, other: "Operand") -> "Term":
        return as_term(other) / self

    def __pow__(self, other: "Operand") -> "Term":
        return Term("pow", self, as_term(other))

    def __lt__(self, other: "Operand") -> "Term":
        return Term("<", self, as_term(other))

    def __le__(self, other: "Operand") -> "Term":
        return Term("<=", self, as_term(other))

    def __gt__(self, other: "Operand") -> "Term":
        return as_term(other) < self

    def __ge__(self, other: "Operand") -> "Term":
        return as_term(other) <= self


Operand: TypeAlias = Term | int | fmpq


@lru_cache(maxsize=1 << 16)  # it keeps recent terms alive, since most are wanted again just after they are dropped
def _term(op: str, args: tuple[Term, ...], labels: tuple[str, ...]) -> Term:
    if (known := _TERMS.get(key := (op, args, labels))) is not None:
        return known
    sorts = tuple([part.sort for part in args])
    sort, head, own = _head(op, sorts, labels)
    if op == "pow" and sorts == ("integer", "integer") and args[1].value is not None and args[1].value >= 0:
        sort = "integer"
    depth = 1 + max([0] + [part.depth for part in args])
    require(depth <= MAX_DEPTH, f"a term is nested past the limit of {MAX_DEPTH} levels")
    digest = blake2b(head + b"".join([part.digest for part in args]), digest_size=20).digest()
    term, put = object.__new__(Term), object.__setattr__
    put(term, "op", op)
    put(term, "args", args)
    put(term, "labels", labels)
    put(term, "sort", sort)
    put(term, "depth", depth)
    put(term, "digest", digest)
    put(term, "__hash__", int.from_bytes(digest[:7]).__index__)
    put(term, "value", _value(labels[0]) if op == "number" else None)
    put(term, "ops", own.union(*[part.ops for part in args]))
    put(term, "free", _free(term))
    return _TERMS.setdefault(key, term)


@lru_cache(maxsize=1 << 10)
def _head(op: str, sorts: tuple[str, ...], labels: tuple[str, ...]) -> tuple[str, bytes, frozenset[str]]:
    """What a term has of its own: a sort, the start of its digest's text, and an operator."""
    require(op in SIGNATURES, f"{op[:40]!r} is no operator")
    if (sort := SIGNATURES[op].result(sorts, labels)) is None:
        raise Rejected(f"{op!r} does not apply to {', '.join(sorts[:8]) or 'nothing'}")
    return sort, ascii((op, labels)).encode(), frozenset({op})


def _value(text: str) -> fmpq:
    require(_FRACTION.fullmatch(text) and str(value := fmpq(text)) == text, "a number is not a reduced fraction")
    return value


def _free(term: Term) -> frozenset[Term]:
    if term.op == "variable":
        return frozenset({term})
    # A matrix is a variable too, whose sizes may hold others.
    parts = [part.free for part in term.args] + [frozenset({term})] * (term.op == "matrix")
    if scope := SIGNATURES[term.op].scope:
        require(is_bound(term.args[0]), f"{term.op!r} needs a bound variable")
        parts[: scope + 1] = [free - parts[0] for free in parts[: scope + 1]]
    return frozenset().union(*parts)


def number(value: int | fmpq) -> Term:
    return Term("number", labels=(str(fmpq(value)),))


@lru_cache(maxsize=1 << 14)
def _opposite(term: Term) -> Term:
    return -1 * term if term.value is None else number(-term.value)


def as_term(value: Operand) -> Term:
    return value if isinstance(value, Term) else number(value)


def variable(name: str, sort: str = "real", declared: str = "") -> Term:
    return Term("variable", labels=(name, sort, declared))


def is_bound(term: Term) -> bool:
    return term.op == "variable" and term.labels[2] == BOUND


ZERO, ONE, HALF = number(0), number(1), number(fmpq(1, 2))
PI, I, NOTHING = Term("pi"), Term("i"), Term("nothing")  # noqa: E741
INFINITY = {sign: Term("infinity", labels=(sign,)) for sign in "+-"}
TRUE, FALSE = Term("and"), Term("or")


def call(name: str, *args: Term, principal: bool = False) -> Term:
    """A function from the table. It is the real one, unless an argument is complex or ``principal`` is asked for."""
    complex_ = principal or any(part.sort == "complex" for part in args)
    return Term("principal" if complex_ else "call", *args, labels=(name,))


def power(base: Term, exponent: Term, principal: bool = False) -> Term:
    complex_ = principal or "complex" in (base.sort, exponent.sort)
    return Term("cpow" if complex_ and exponent.sort != "integer" else "pow", base, exponent)


def total(terms: Iterable[Term]) -> Term:
    parts = [part for part in terms if part is not ZERO] or [ZERO]
    return parts[0] if len(parts) == 1 else Term("add", *parts)


def product(terms: Iterable[Term]) -> Term:
    parts = [part for part in terms if part is not ONE] or [ONE]
    return parts[0] if len(parts) == 1 else Term("mul", *parts)


def equal(left: Operand, right: Operand) -> Term:
    return Term("=", as_term(left), as_term(right))


def unequal(left: Operand, right: Operand) -> Term:
    return Term("!=", as_term(left), as_term(right))


def _joined(op: str, absorbing: Term, formulas: Iterable[Term]) -> Term:
    parts = list(dict.fromkeys(part for whole in formulas for part in (whole.args if whole.op == op else [whole])))
    return absorbing if absorbing in parts else parts[0] if len(parts) == 1 else Term(op, *parts)


def every(*formulas: Term) -> Term:
    return _joined("and", FALSE, formulas)


def some(*formulas: Term) -> Term:
    return _joined("or", TRUE, formulas)


def conjuncts(formula: Term) -> tuple[Term, ...]:
    return tuple(part for inner in formula.args for part in conjuncts(inner)) if formula.op == "and" else (formula,)


@lru_cache(maxsize=1 << 14)
def negated(formula: Term) -> Term:
    """The classical negation, moved inwards."""
    match formula.op:
        case "and" | "or":
            return (some if formula.op == "and" else every)(*map(negated, formula.args))
        case "<" | "<=":
            return Term("<=" if formula.op == "<" else "<", *reversed(formula.args))
        case "=" | "!=":
            return Term("!=" if formula.op == "=" else "=", *formula.args)
    return formula.args[0] if formula.op == "not" else Term("not", formula)


def implies(premise: Term, conclusion: Term) -> Term:
    return some(negated(premise), conclusion)


def subterms(*terms: Term) -> Iterator[Term]:
    """Each distinct subterm, after its own subterms."""
    seen: dict[Term, None] = {}

    def visit(parts: tuple[Term, ...]) -> None:
        for part in parts:
            if part not in seen:
                visit(part.args)
                seen[part] = None

    visit(terms)
    return iter(seen)


def rebuilt(term: Term, change: Callable[[Term], Term], done: dict[Term, Term] | None = None) -> Term:
    """Apply a change to every subterm, innermost first. ``done`` holds the subterms whose result is known."""
    done = {} if done is None else done
    if term not in done:
        done[term] = change(term.with_args([rebuilt(part, change, done) for part in term.args]))
    return done[term]


def replaced(term: Term, parts: Mapping[Term, Term]) -> Term:
    """Put other terms in for whole subterms, with no regard to binders."""
    return rebuilt(term, lambda same: same, dict(parts))


def substituted(term: Term, values: Mapping[Term, Term]) -> Term:
    """Put values in for free variables, all at once. A value that a binder would capture is refused."""
    done = dict(values)

    def visit(node: Term) -> Term:
        if node in done or node.free.isdisjoint(values):
            return done.get(node, node)
        args = list(node.args)
        if scope := SIGNATURES[node.op].scope:
            inner = {name: value for name, value in values.items() if name in node.free and name is not args[0]}
            require(all(args[0] not in value.free for value in inner.values()), "a variable would be captured")
            args[1 : scope + 1] = [substituted(part, inner) for part in args[1 : scope + 1]]
        first = scope + 1 if scope else 0
        done[node] = node.with_args([*args[:first], *map(visit, args[first:])])
        return done[node]

    return visit(term)


def fresh(sort: str, *others: Term) -> Term:
    """A variable that is free in none of these terms."""
    taken = {name.labels[0] for term in others for name in term.free}
    return variable(next(name for k in range(1, len(taken) + 2) if (name := f"ξ_{k}") not in taken), sort)


def bind(op: str, name: Term, *args: Term, labels: tuple[str, ...] = ()) -> Term:
    """A binder over a free variable. Its new name depends on the body alone, so that equal binders are one term."""
    scope = SIGNATURES[op].scope
    taken = {part.labels[0] for part in subterms(*args[:scope]) if is_bound(part)}
    bound = variable(next(text for k in range(len(taken) + 1) if (text := f"ι_{k + 1}") not in taken), name.sort, BOUND)
    return Term(op, bound, *(substituted(part, {name: bound}) for part in args[:scope]), *args[scope:], labels=labels)


def body_at(binder: Term, value: Term, which: int = 1) -> Term:
    """A binder's body, with a value for its variable."""
    return substituted(binder.args[which], {binder.args[0]: value})


def for_all(name: Term, formula: Term) -> Term:
    return bind("forall", name, formula) if name in formula.free else formula
