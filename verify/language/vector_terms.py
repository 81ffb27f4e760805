"""Vectors, inner products, objectives and their classes, between SymPy values and terms."""

from collections.abc import Callable

import sympy
from sympy.core.symbol import Str

from verify.kernel.sorts.signature import VECTOR
from verify.kernel.terms import BOUND, Term, every, variable
from verify.language.building import alike, in_space, inner_product
from verify.language.function_classes import FunctionClass, Law
from verify.language.vectors import Application, Dot, Member, Norm, Operation, XVector, YVector

Convert = Callable[[sympy.Basic], Term]

_BOUND = "ι·"  # begins the name of a law's variable
_KINDS = {"x": XVector, "y": YVector}
_EVALUATIONS = {(kind.part, kind.space or "real"): kind for kind in Application.__subclasses__()}


def law_term(law: Law, convert: Convert) -> Term:
    names = [_KINDS[space](f"{_BOUND}{k}") for k, space in enumerate(law.spaces)]
    body = convert(law.relation(*names))
    for name in map(convert, reversed(names)):
        body = Term("forall", name, body) if name in body.free else body
    return body


def to_term(node: sympy.Basic, convert: Convert) -> Term | None:
    """None for a node of another subject."""
    match node:
        case XVector() | YVector():
            return variable(node.name, "x" if isinstance(node, XVector) else "y", BOUND * node.name.startswith(_BOUND))
        case Dot():
            return inner_product(list(map(convert, node.args)))
        case Norm():
            return Term("norm", *(in_space(convert(part), "x") for part in node.args))
        case Application():
            point = (in_space(convert(part), space) for part, space in zip(node.operands, node.takes, strict=True))
            return Term("map", *point, labels=(node.args[0].name, node.part, node.space or "real"))
        case Member():
            return Term("map", convert(node.args[2]), labels=(node.args[0].name, "value", node.args[1].name))
        case FunctionClass():
            return every(*map(convert, node.relations()), *(law_term(law, convert) for law in node.laws().values()))
        case sympy.Eq() | sympy.Ne() if 0 in node.args and node.has(XVector, YVector, Operation):
            return Term("=" if isinstance(node, sympy.Eq) else "!=", *alike(list(map(convert, node.args))))
    return None


def to_sympy(term: Term, convert: Callable[[Term], sympy.Basic]) -> sympy.Basic | None:
    match term.op:
        case "variable" if term.sort in VECTOR:
            return _KINDS[term.sort](term.labels[0])
        case "origin":
            return sympy.S.Zero
        case "dot" | "norm":
            return (Dot if term.op == "dot" else Norm)(*map(convert, term.args))
        case "map" if term.sort in VECTOR and [part.sort for part in term.args] == ["integer"]:
            return Member(Str(term.labels[0]), Str(term.sort), convert(term.args[0]))
        case "map" if term.labels[1:] in _EVALUATIONS:
            return _EVALUATIONS[term.labels[1], term.sort](Str(term.labels[0]), *map(convert, term.args))
    return None
