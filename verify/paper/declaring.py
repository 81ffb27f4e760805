"""Names that a comment declares, or that a display lets stand for a formula."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate
from typing import Any

from verify.errors import InputError
from verify.kernel.sorts.signature import REAL, VECTOR
from verify.kernel.terms import Term, variable
from verify.language.names import Declared, Map
from verify.language.spelling import ABOVE, STEM, canonical, name_ends, spelling
from verify.paper.advice import scan
from verify.paper.dependence import refuse_tied
from verify.paper.pieces import Piece, split, written
from verify.paper.reading import family, plain, read, scalar, with_indices
from verify.paper.scope import Scope

_SCALARS = ("real", "positive", "nonnegative", "integer")
_MAPS: dict[str, dict[str, Any]] = {
    "operator": {"sort": "x", "takes": ("x",)},
    "projection": {"sort": "x", "takes": ("x",), "part": "projection"},
    "objective": {},
    "function": {"sign": ""},
}
KINDS = (*_SCALARS, "vector", "matrix", *_MAPS)


def new_name(pieces: Sequence[Piece]) -> str:
    text = re.sub(r"\s+(?=[_^'])", "", written(pieces))
    if not (stem := re.match(STEM, bare := plain(text))) or len(bare) not in name_ends(bare, stem.end()):
        raise InputError(f"{text!r} is not a name; put commas between names")
    return canonical(bare)


def _arguments_at(pieces: Sequence[Piece]) -> int:
    """Where the name of p(λ) ends."""
    depths = accumulate(piece.nesting for piece in pieces)
    opened = (k for k, depth in enumerate(depths) if depth == 1 and pieces[k].text == "(" and pieces[-1].text == ")")
    return next(opened, len(pieces))


def _index_in(scope: Scope, name: str) -> Term | None:
    """The k of a name such as τ_k."""
    _, below, above = spelling(name)
    k = None if above or not below else with_indices(scope.names).value(below)
    return k if k is not None and k.op == "variable" and k.sort == "integer" else None


def declare(scope: Scope, kind: str, pieces: Sequence[Piece], place: str) -> None:
    listed, *rest = split(pieces, ":")
    if len(rest) != (kind == "matrix") and (kind, [*map(written, rest)]) not in (("vector", [s]) for s in VECTOR):
        raise InputError(r"write 'matrix A: m \times n', 'vector v: y' for the space of y, or names alone")
    sizes = _sizes(scope, rest[0], place) if kind == "matrix" else ()
    parts = split(listed, ",")
    spelt = {written(part): canonical(plain(written(part))) for part in parts}
    if twice := [typed for typed, name in spelt.items() if [*spelt.values()].count(name) > 1]:
        raise InputError(f"{' and '.join(twice)} are read as one name; declare it once, or rename one")
    for part in parts:
        start = _arguments_at(part) if kind in ("vector", *_MAPS) else len(part)
        name = new_name(part[:start])
        origin, indexed = f"{kind} {name} ({place})", _index_in(scope, name) is not None
        meaning: Declared
        if kind == "matrix":
            meaning = Term("matrix", *sizes, labels=(name, ""))
        elif kind in _MAPS:
            players = (spelling(plain(written(x))).stem for x in split(part[start + 1 : -1], ",") if x)
            meaning = Map(name, players=tuple(players), **_MAPS[kind])
        elif kind == "vector" and start < len(part):
            meaning = replace(family(name, written(rest[0]) if rest else "x"), curve=True)
        elif kind == "vector":
            name, space = spelling(name).stem if indexed else name, written(rest[0]) if rest else "x"
            meaning = variable(name, space) if any(spelling(name)[1:]) else family(name, space)
        elif indexed and kind != "integer":
            name = spelling(name).stem
            meaning = family(name, "real", kind)
        else:
            meaning = _scalar(scope, name, kind)
        meaning, is_new = _joined(scope, name, meaning)
        scope.bind(name, meaning, origin, is_new)


def _joined(scope: Scope, name: str, meaning: Declared) -> tuple[Declared, bool]:
    """η and η_k may both be declared, in either order. Neither then makes the other a new name."""
    for old in scope.names.meanings(name):
        sequence, alone = (old, meaning) if isinstance(old, Map) else (meaning, old)
        numbers = isinstance(sequence, Map) and sequence.indexed and sequence.sort == "real"
        if numbers and isinstance(sequence, Map) and isinstance(alone, Term) and alone.sort in REAL:
            return replace(sequence, alone=alone), sequence.alone is not None
    return meaning, True


def _scalar(scope: Scope, name: str, kind: str) -> Term:
    """A number may be declared an integer, and then be given a sign, or the other way round."""
    for old in scope.names.meanings(name):
        facts = {kind, old.labels[2]} if isinstance(old, Term) and old.op == "variable" else set()
        if facts - {kind} == {scalar(name, "integer", "positive").labels[2]} and kind in ("integer", "positive"):
            return scalar(name, "integer", "positive")
        if facts in ({"integer", "positive"}, {"integer", "nonnegative"}):
            return scalar(name, *facts)
    return scalar(name, kind)


def _sizes(scope: Scope, pieces: Sequence[Piece], place: str) -> list[Term]:
    for name in scan(pieces, scope.names)[1]:
        name = canonical(plain(name))
        scope.bind(name, scalar(name, "integer", "positive"), f"positive integer {name} ({place})")
    sizes = [read(part, scope.names) for part in split(pieces, r"\times", "×")]
    if len(sizes) != 2 or any(size.sort != "integer" for size in sizes):
        raise InputError(r"the size of a matrix is two integers, as in m \times n")
    return sizes


def _defined_index(scope: Scope, name: str) -> Term | None:
    """The k of V_k or V^k."""
    stem, below, above = spelling(name)
    return _index_in(scope, f"{stem}_{{{above.strip('()')}}}" if above and not below else name)


def undeclared_name(scope: Scope, left: Sequence[Piece]) -> str:
    """The name, if that is all there is besides its arguments, and it stands for nothing or for a formula."""
    start = _arguments_at(left)
    try:
        name = new_name(left[:start])
    except InputError:
        return ""
    stem = spelling(name).stem if start == len(left) and _defined_index(scope, name) is not None else name
    return name if scan(left[:start], scope.names)[1] or _abbreviates(scope, stem) else ""


def abbreviate(scope: Scope, left: Sequence[Piece], right: Sequence[Piece], place: str) -> bool:
    """Let a name that is not declared stand for a formula, as in V_k = … or p(λ) = …. False for any other left."""
    if not (name := undeclared_name(scope, left)):
        return False
    start, (stem, below, above) = _arguments_at(left), spelling(name)
    raised, index = bool(above) and not below, _defined_index(scope, name) if start == len(left) else None
    body = read(right, scope.names)
    if body.sort == "truth":
        raise InputError(f"{written(left)} is defined as a relation")
    parameters = [scope.quantified(part) for part in split(left[start + 1 : -1], ",")] if start < len(left) else []
    if index is not None and index in body.free and (_abbreviates(scope, stem) or not scope.names.meanings(stem)):
        name, parameters = stem, [index]
    named = tuple(dict.fromkeys(x for x in parameters if x is not None))
    if len(named) < len(parameters):
        raise InputError(f"the arguments of {name} must be distinct declared names")
    for x in named:
        refuse_tied(body, x, scope.hypotheses)
    indexed = index in named
    meaning = Map(name + ABOVE * (indexed and raised), indexed=indexed, parameters=named, body=body) if named else body
    scope.bind(name, meaning, "")
    return True


def _abbreviates(scope: Scope, name: str) -> bool:
    return (name, "") in scope.origins
