"""Mechanical changes to a statement: a sign, a constant, an exponent, a transpose, a term, a bound, a hypothesis."""

import dataclasses
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeAlias

import sympy
from flint import fmpq
from sympy.core.function import AppliedUndef

from verify.effort import Effort
from verify.errors import InputError
from verify.exact.numbers.convert import rational, to_sympy
from verify.kernel import terms
from verify.kernel.sorts import SIGNATURES
from verify.kernel.sorts.signature import LINEAR, NUMBER, REAL
from verify.kernel.terms import Term
from verify.language import printing
from verify.language.from_sympy import to_term
from verify.language.orders import O, o
from verify.language.remainders import as_bound
from verify.statements.forall import ForAll
from verify.statements.statement import Role, Statement

# A description, and how to build the changed value.
Edit = tuple[str, Callable[[], Any]]
Node: TypeAlias = sympy.Basic | Term

_LOOSER = {"<": "<=", ">": ">="}
_REVERSED = {"<": ">", "<=": ">", ">": "<", ">=": "<"}
# SymPy's classes, by the operator of terms that is changed alike. The first that fits counts.
_OPERATORS = {
    "add": sympy.Add,
    "mul": (sympy.Mul, sympy.MatPow),
    "pow": sympy.Pow,
    "variable": sympy.Symbol,
    "matrix": sympy.MatrixSymbol,
    "transpose": sympy.Transpose,
    "identity": sympy.Identity,
    "zeros": sympy.ZeroMatrix,
    "unknown": AppliedUndef,
    "is": sympy.AppliedPredicate,
    "O": O,
    "o": o,
}
# Their arguments are names, sizes or variables, not mathematics.
_OPAQUE = ("matrix", "identity", "zeros", "unknown", "transpose", "is")
_BINDERS = (sympy.Derivative, sympy.Integral, sympy.Limit, sympy.Sum, sympy.Product, sympy.Subs)
_LONGEST = 60


@dataclass(frozen=True)
class Mutant:
    change: str
    role: Role
    build: Callable[[], Statement]


def _short(value: Any) -> str:
    text = printing.text(value) if isinstance(value, Term) else str(value)
    return text if len(text) <= _LONGEST else text[: _LONGEST - 1] + "…"


def _op(node: Any) -> str:
    """What a node is, in the same words whether it was typed as text or in SymPy."""
    if isinstance(node, Term):
        return bound.letter if (bound := as_bound(node)) else "pow" if node.op == "cpow" else node.op
    if isinstance(node, sympy.Rel):
        return str(node.rel_op)
    return next((op for op, kinds in _OPERATORS.items() if isinstance(node, kinds)), "")


def _has_sort(node: Node, sorts: Collection[str]) -> bool:
    """SymPy has no sorts. It refuses a change that does not fit, when that is built."""
    return node.sort in sorts if isinstance(node, Term) else isinstance(node, sympy.Expr)


def _rational(node: Node) -> fmpq | None:
    return node.value if isinstance(node, Term) else rational(node) if node.is_Rational else None


def _number(value: int | fmpq, like: Node) -> Node:
    return terms.number(value) if isinstance(like, Term) else to_sympy(fmpq(value))


def _related(op: str, left: Node, right: Node) -> Node:
    return Term(op, left, right) if isinstance(left, Term) else sympy.Rel(left, right, op, evaluate=False)


def _transposed(node: Node) -> Node:
    return node.args[0] if _op(node) == "transpose" else Term("transpose", node) if isinstance(node, Term) else node.T


def _sharpened(node: Node) -> Node:
    """With o for O."""
    if not isinstance(node, Term):
        return o(*node.args)
    bound = as_bound(node)
    return bound._replace(letter="o").term if bound else Term("order", *node.args, labels=("o", *node.labels[1:]))


def _rebuilt(node: Node, arguments: tuple[Any, ...]) -> Node:
    if isinstance(node, Term):
        return terms.total(arguments) if node.op == "add" else node.with_args(arguments)
    if isinstance(node, sympy.Rel | sympy.Abs):
        return node.func(*arguments, evaluate=False)
    if isinstance(node, sympy.MatAdd | sympy.MatMul) and len(arguments) == 1:
        return arguments[0]
    return node.func(*arguments)


def _with(node: Node, index: int, build: Callable[[], Any]) -> Node:
    return _rebuilt(node, (*node.args[:index], build(), *node.args[index + 1 :]))


def _own_edits(node: Node, is_whole: bool) -> Iterator[Edit]:
    """Changes to the node itself. Only a whole side, entry, argument or summand has its sign or its size changed."""
    op, args = _op(node), node.args
    if op == "O" or (op == "order" and node.labels[0] == "O"):
        yield f"o for O in {_short(node)}", partial(_sharpened, node)
    if op in _REVERSED:
        yield f"reverse {_short(node)}", partial(_related, _REVERSED[op], *args)
    if is_whole and _rational(node) == 0:
        yield "1 for 0", partial(_number, 1, node)
    elif is_whole and _has_sort(node, LINEAR) and op not in ("add", "zeros", "origin", "O", "o"):
        yield f"flip the sign of {_short(node)}", lambda: -node
        yield f"double {_short(node)}", lambda: 2 * node
    if op == "pow" and _has_sort(node, NUMBER) and (exponent := _rational(args[1])) is not None:
        power = exponent + fmpq(1, exponent.q)
        yield f"exponent {power} in {_short(node)}", partial(_rebuilt, node, (args[0], _number(power, node)))
    if op == "variable" and _has_sort(node, NUMBER):
        yield f"square {_short(node)}", lambda: node**2
    if op in ("matrix", "transpose") and _transposed(node) != node:
        yield f"transpose {_short(node)}", partial(_transposed, node)
    for index, term in enumerate(args if op == "add" else ()):
        yield f"drop {_short(term)}", partial(_rebuilt, node, args[:index] + args[index + 1 :])


def _changeable(node: Node) -> Iterator[tuple[int, bool]]:
    """The places of the arguments that are mathematics, and whether each is whole in the sense above."""
    if (op := _op(node)) == "order":
        yield from ((1, True), (2, False))
    elif op in ("O", "o"):
        yield 0, False
    elif op == "pow":
        if _op(node.args[0]) != "variable" or _rational(node.args[1]) is None:  # else its exponent has been changed
            yield 0, False
    elif isinstance(node, _BINDERS):
        yield 0, True
    elif isinstance(node, Term) and (scope := SIGNATURES[op].scope):
        yield from ((index, True) for index in range(1, scope + 1))
    elif op not in _OPAQUE:
        yield from ((index, op != "mul") for index in range(len(node.args)))


def _edits(node: Any, is_whole: bool = True) -> Iterator[Edit]:
    """Every single change to an expression, or to nested tuples and dicts of them."""
    if isinstance(node, Mapping):
        for key, value in node.items():
            for change, build in _edits(value):
                yield f"{key}: {change}", partial(lambda key, build: {**node, key: build()}, key, build)
    elif isinstance(node, tuple | list):
        for index, value in enumerate(node):
            for change, build in _edits(value):
                replaced = partial(lambda index, build: (*node[:index], build(), *node[index + 1 :]), index, build)
                yield f"[{index + 1}] {change}" if len(node) > 1 else change, replaced
    elif isinstance(node, sympy.MatrixBase):
        yield from ((c, partial(lambda b: sympy.ImmutableMatrix(b()), b)) for c, b in _edits(node.tolist()))
    elif isinstance(node, Node):
        yield from _own_edits(node, is_whole)
        for index, is_inner_whole in _changeable(node):
            part = node.args[index]
            for change, build in _edits(part, is_inner_whole):
                yield change + ("" if part.args else f" in {_short(node)}"), partial(_with, node, index, build)


def _loosened(part: Any) -> Iterator[Any]:
    """Weaker forms of one hypothesis. In text, a chain such as 0 < t < 1 is one."""
    if (op := _op(part)) in _REVERSED and all(_has_sort(side, REAL) for side in part.args):
        less, greater = part.args if op.startswith("<") else reversed(part.args)
        yield _related("<" if op in _LOOSER else "<=", less, greater + 1)
        if op in _LOOSER:
            yield _related(_LOOSER[op], *part.args)
    elif op == "and":
        yield from (terms.every(*build()) for _, build in _weakenings(part.args))


def _weakenings(hypotheses: tuple[Any, ...]) -> Iterator[Edit]:
    for index, part in enumerate(hypotheses):
        before, after = hypotheses[:index], hypotheses[index + 1 :]
        yield f"drop {_short(part)}", partial(tuple, before + after)
        for bound in _loosened(part):
            yield f"loosen to {_short(bound)}", partial(tuple, (*before, bound, *after))


def _built(statement: Statement, name: str, build: Callable[[], Any]) -> Statement:
    try:
        value = build()
    except (TypeError, ValueError) as error:  # SymPy's way to refuse an expression
        raise InputError(str(error)) from error
    if value == getattr(statement, name):
        raise InputError("nothing changed")
    mutant = dataclasses.replace(statement, **{name: value})  # type: ignore[type-var]
    if name == "then" and isinstance(mutant, ForAll) and mutant.lacks_value():
        drawn = mutant.draw(Effort())
        if drawn is None or not drawn.witness:
            raise InputError("the changed conclusion has no real value")
    return mutant


def as_corollary(mutant: Statement, original: Statement) -> ForAll | None:
    """A mutant with one side of an inequality changed, to be proved from the original and a comparison of the sides.

    The author's own lemmas lead to the original side only.
    """
    if not (isinstance(mutant, ForAll) and isinstance(original, ForAll)):
        return None
    if (op := _op(mutant.then)) not in _REVERSED or op != _op(original.then):
        return None
    (left, right), (old_left, old_right) = mutant.then.args, original.then.args
    if (left == old_left) == (right == old_right):
        return None
    comparison = _related(_LOOSER.get(op, op), *((old_right, right) if left == old_left else (left, old_left)))
    plain = [part for part in original.given if "forall" not in to_term(part).ops]
    try:
        lemmas = [original, ForAll(original.variables, given=plain, then=comparison)]
    except InputError:  # it is between two numbers
        lemmas = [original]
    return dataclasses.replace(mutant, using=lemmas, on=None, start=0, via=())


def mutants(statement: Statement) -> list[Mutant]:
    """Every single change, in a fixed order. ``build`` raises ``InputError`` where the result is no statement."""
    found = []
    for name, role in statement.mutable().items():
        value = getattr(statement, name)
        edits = _weakenings(tuple(value)) if role == "hypothesis" else _edits(value)
        found += [Mutant(f"{name}: {change}", role, partial(_built, statement, name, build)) for change, build in edits]
    return found
