"""What is in force at a place in a paper: the names that are declared or defined, and the hypotheses."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate
from typing import Any

from verify.errors import InputError
from verify.kernel.sorts.signature import REAL, VECTOR
from verify.kernel.terms import Term, conjuncts, for_all, variable
from verify.language import function_classes, operator_classes
from verify.language.from_sympy import to_term
from verify.language.names import Declared, Map, Names
from verify.language.spelling import STEM, name_ends, spelling
from verify.language.to_sympy import to_sympy
from verify.language.vectors import Objective, Operator
from verify.paper.advice import scan
from verify.paper.hypotheses import Doubt, Hypothesis, names_in
from verify.paper.members import flattened, members_of
from verify.paper.pieces import Piece, outermost, split, written
from verify.paper.reading import family, name_of, plain, read, scalar, with_indices

_SCALARS = ("real", "positive", "nonnegative", "integer")
_MAPS: dict[str, dict[str, Any]] = {
    "operator": {"sort": "x", "takes": ("x",)},
    "projection": {"sort": "x", "takes": ("x",), "part": "projection"},
    "objective": {},
    "function": {"sign": ""},
}
KINDS = (*_SCALARS, "vector", "matrix", *_MAPS)
_CLASSES = {
    **{name: getattr(function_classes, name) for name in ("Smooth", "Convex", "Stationary")},
    **{name: getattr(function_classes, name) for name in ("ConvexConcave", "StarConvexConcave")},
    **{name: getattr(operator_classes, name) for name in ("Monotone", "Lipschitz", "Cocoercive")},
    **{name: getattr(operator_classes, name) for name in ("Comonotone", "WeakMinty")},
}
_TENDS = (r"\to", r"\rightarrow", "→")
_QUALITIES = {name: name.lower() for name in ("Symmetric", "Invertible", "Orthogonal", "Diagonal")}
_QUALITIES["PositiveDefinite"] = "positive definite"
# The "∈ ℝᵈ" after a name, which says nothing new.
_WHOLE_SPACE = re.compile(r"\s*\\in\s*\\(?:mathbb|mathbf|Bbb)\s*(?:\{\s*R\s*\}|R)(?:\^(?:\{[^<>]*\}|\w))?$")


def _new_name(pieces: Sequence[Piece]) -> str:
    text = re.sub(r"\s+(?=[_^'])", "", written(pieces))
    if not (stem := re.match(STEM, bare := plain(text))) or len(bare) not in name_ends(bare, stem.end()):
        raise InputError(f"{text!r} is not a name; put commas between names")
    return name_of(text)


def _arguments_at(pieces: Sequence[Piece]) -> int:
    """Where the name of p(λ) ends."""
    depths = accumulate(piece.nesting for piece in pieces)
    opened = (k for k, depth in enumerate(depths) if depth == 1 and pieces[k].text == "(" and pieces[-1].text == ")")
    return next(opened, len(pieces))


def _mentions(meaning: Declared) -> frozenset[str]:
    if isinstance(meaning, Term):
        return names_in(meaning)
    return frozenset({meaning.name}) if meaning.body is None else names_in(meaning.body)


@dataclass
class Scope:
    """``origins`` says for each name how and where it was declared. A copy can be changed freely."""

    names: Names = field(default_factory=lambda: Names({}))
    origins: tuple[tuple[str, str], ...] = ()
    hypotheses: tuple[Hypothesis, ...] = ()
    doubts: tuple[Doubt, ...] = ()
    approach: Sequence[Piece] = ()  # the "n → ∞, ε → 0" for each O(·) that names no point

    def doubt(self, pieces: Sequence[Piece], why: str) -> None:
        """Something that may be a hypothesis about the names in these pieces is not in force."""
        meanings, _ = scan(pieces, self.names)
        self.doubts += (Doubt(frozenset().union(*map(_mentions, meanings)), why),)

    def approach_in(self, pieces: Sequence[Piece]) -> Sequence[Piece]:
        """Of several variables that tend to a point, a link must hold exactly one."""
        approaches, used = split(self.approach, ","), scan(pieces, self.names)[0]
        if len(approaches) > 1:
            variables = ((part, scan(split(part, *_TENDS)[0], self.names)[0]) for part in approaches)
            approaches = [part for part, meanings in variables if any(x in used for x in meanings)]
        return approaches[0] if len(approaches) == 1 else ()

    def doubt_without(self, hypotheses: Sequence[Hypothesis], why: str) -> None:
        """These are not in force here, though the paper may well mean them to be."""
        self.doubts += tuple(Doubt(names_in(part.formula), f"{part} {why}", part) for part in hypotheses)

    def _bind(self, name: str, meaning: Declared, origin: str) -> None:
        """A name that gets a new meaning loses what was said of the old one."""
        if self.names.meanings(name) not in ([], [meaning]):
            for old in (part for part in self.hypotheses if name in names_in(part.formula)):
                self.doubts += (Doubt(frozenset({name}), f"{old} was dropped when {name} was declared again"),)
            self.hypotheses = tuple(part for part in self.hypotheses if name not in names_in(part.formula))
            self.names = Names({key: old for key, old in self.names.exact.items() if name not in _mentions(old)})
        self.names = self.names.including(name, meaning)
        self.origins = (*(pair for pair in self.origins if pair[0] != name), (name, origin))

    def _index_in(self, name: str) -> Term | None:
        """The k of a name such as τ_k."""
        _, below, above = spelling(name)
        meanings = [] if above or not below else with_indices(self.names).meanings(below)
        return next((k for k in meanings if isinstance(k, Term) and k.op == "variable" and k.sort == "integer"), None)

    def declare(self, kind: str, pieces: Sequence[Piece], place: str) -> None:
        listed, *rest = split(pieces, ":")
        if len(rest) != (kind == "matrix") and (kind, [*map(written, rest)]) not in (("vector", [s]) for s in VECTOR):
            raise InputError(r"write 'matrix A: m \times n', 'vector v: y' for the space of y, or names alone")
        sizes = self._sizes(rest[0], place) if kind == "matrix" else ()
        for part in split(listed, ","):
            start = _arguments_at(part) if kind in ("vector", *_MAPS) else len(part)
            name = _new_name(part[:start])
            origin, indexed = f"{kind} {name.replace('varepsilon', 'ε')} ({place})", self._index_in(name) is not None
            meaning: Declared
            if kind == "matrix":
                meaning = Term("matrix", *sizes, labels=(name, ""))
            elif kind in _MAPS:
                players = (spelling(name_of(written(x))).stem for x in split(part[start + 1 : -1], ",") if x)
                meaning = Map(name, players=tuple(players), **_MAPS[kind])
            elif kind == "vector" and start < len(part):
                meaning = replace(family(name, written(rest[0]) if rest else "x"), curve=True)
            elif kind == "vector":
                name, space = spelling(name).stem if indexed else name, written(rest[0]) if rest else "x"
                meaning = variable(name, space) if any(spelling(name)[1:]) else family(name, space)
            elif indexed and kind != "integer":
                name = name_of(spelling(name).stem)
                meaning = family(name, "real", kind)
            else:
                meaning = self._scalar(name, kind)
            self._bind(name, self._joined(name, meaning), origin)

    def _joined(self, name: str, meaning: Declared) -> Declared:
        """η and η_k may both be declared, in either order."""
        for old in self.names.meanings(name):
            sequence, alone = (old, meaning) if isinstance(old, Map) else (meaning, old)
            numbers = isinstance(sequence, Map) and sequence.indexed and sequence.sort == "real"
            if numbers and isinstance(sequence, Map) and isinstance(alone, Term) and alone.sort in REAL:
                joined = replace(sequence, alone=alone)
                if sequence.alone is None:  # nothing is declared again
                    self.names = self.names.including(name, joined)
                return joined
        return meaning

    def _scalar(self, name: str, kind: str) -> Term:
        """A number may be declared an integer, and then be given a sign, or the other way round."""
        for old in self.names.meanings(name):
            facts = {kind, old.labels[2]} if isinstance(old, Term) and old.op == "variable" else set()
            if facts - {kind} == {scalar(name, "integer", "positive").labels[2]} and kind in ("integer", "positive"):
                return scalar(name, "integer", "positive")
            if facts in ({"integer", "positive"}, {"integer", "nonnegative"}):
                return scalar(name, *facts)
        return scalar(name, kind)

    def _sizes(self, pieces: Sequence[Piece], place: str) -> list[Term]:
        for name in scan(pieces, self.names)[1]:
            name = name_of(name)
            self._bind(name, scalar(name, "integer", "positive"), f"positive integer {name} ({place})")
        sizes = [read(part, self.names) for part in split(pieces, r"\times", "×")]
        if len(sizes) != 2 or any(size.sort != "integer" for size in sizes):
            raise InputError(r"the size of a matrix is two integers, as in m \times n")
        return sizes

    def _class(self, name: str, arguments: list[list[Piece]], place: str) -> Hypothesis:
        if name in _QUALITIES:
            matrices = (read(part, self.names) for part in arguments)
            return Hypothesis(Term("is", *matrices, labels=(_QUALITIES[name],)), place)
        subject = next(iter(self.names.meanings(_new_name(arguments[0]))), None)
        if not isinstance(subject, Map) or subject.indexed or subject.sign is not None or subject.body is not None:
            raise InputError(f"{written(arguments[0])} is not declared an operator or an objective")
        if subject.part != "value":
            raise InputError("a projection has its own law, and takes no class")
        values = (to_sympy(flattened(read(part, self.names)), evaluate=True) for part in arguments[1:])
        try:
            found = _CLASSES[name]((Operator if subject.sort == "x" else Objective)(subject.name), *values)
        except TypeError:
            raise InputError(f"{name} takes another number of arguments") from None
        found.validate()
        return Hypothesis(to_term(found), place, found)

    def _formula(self, pieces: Sequence[Piece], place: str) -> Hypothesis:
        head = re.fullmatch(r"([A-Z][A-Za-z]{3,})\s*\(.*\)", written(pieces))
        if head and head[1] in (*_CLASSES, *_QUALITIES):
            start = next(k for k, piece in enumerate(pieces) if piece.text == "(")
            return self._class(head[1], split(pieces[start + 1 : -1], ","), place)
        sides = split(pieces, r"\succ")
        if len(sides) == 2 and written(sides[1]) == "0":
            return self._class("PositiveDefinite", sides[:1], place)
        formula = read(pieces, self.names)
        if formula.sort != "truth":
            raise InputError(f"{written(pieces)} is no relation; write each hypothesis whole, as in x > 0, y > 0")
        if formula.op == "=" and any(
            b.op == "transpose" and b.args[0] is a for a, b in (formula.args, formula.args[::-1])
        ):
            formula = Term("is", min(formula.args, key=lambda side: side.depth), labels=("symmetric",))
        return Hypothesis(formula, place)

    def quantified(self, pieces: Sequence[Piece]) -> Term | None:
        """The variable, if the pieces are only a name, or say that it lies in the whole space."""
        meanings = with_indices(self.names).meanings(_WHOLE_SPACE.sub("", written(pieces)))
        found = next((meaning.alone if isinstance(meaning, Map) else meaning for meaning in meanings), None)
        return found if found is not None and found.op in ("variable", "matrix") else None

    def _general(self, hypothesis: Hypothesis, conditions: Sequence[Sequence[Piece]], general: bool) -> Hypothesis:
        """Under "for all" and some names, or under a range for its index."""
        indices = {k for member in members_of(hypothesis.formula) for k in member.free}
        for condition in conditions:
            name = self.quantified(condition)
            first = self.quantified(condition[:1])
            if name is not None and general and name.sort in VECTOR:
                if hypothesis.formula.op in ("=", "and"):
                    raise InputError("only one inequality can hold for all vectors; define a map with :=")
                hypothesis = replace(hypothesis, formula=for_all(name, hypothesis.formula))
            elif name is not None and name in indices:
                hypothesis = replace(hypothesis, index=name)
            elif first is not None and first in indices:
                relations = {piece.text for _, piece in outermost(condition)}
                if relations & {r"\ge", r"\geq", ">=", ">", "≥"}:
                    within = read(condition, with_indices(self.names))
                    hypothesis = replace(hypothesis, index=first, within=within)
                elif relations & {"=", r"\in"} and (len(conditions) > 1 or r"\in" in relations):
                    break  # as in k = 0, 1, …: it is taken for this k alone
                else:
                    raise InputError(f"a hypothesis cannot have the condition {written(condition)}")
            else:
                raise InputError(f"a hypothesis cannot have the condition {written(condition)}")
        return hypothesis

    def assume(
        self, pieces: Sequence[Piece], place: str, conditions: Sequence[Sequence[Piece]] = (), general: bool = False
    ) -> None:
        found = self._general(self._formula(pieces, place), conditions, general)
        parts = [found] if found.function_class else [replace(found, formula=f) for f in conjuncts(found.formula)]
        for part in parts:
            part.flat  # noqa: B018 (an index that cannot be used is refused here)
        self.hypotheses += tuple(parts)

    def supersede(self, count: int, together: Collection[str]) -> None:
        """The last hypotheses replace earlier definitions of their names, but for those at the places ``together``.

        Two algorithms' steps, both taken to hold, would prove what neither does.
        """
        for new in self.hypotheses[-count:]:
            for old in self.hypotheses if new.defines is not None else ():
                if old.defines is new.defines and old.flat is not new.flat and old.place not in together:
                    self.hypotheses = tuple(part for part in self.hypotheses if part is not old)
                    why = f"{old} was replaced at {new.place}; give each definition an environment of its own"
                    self.doubts += (Doubt(names_in(old.flat.args[0]), why),)

    def abbreviate(self, left: Sequence[Piece], right: Sequence[Piece], place: str) -> bool:
        """Let a name that is not declared stand for a formula, as in V_k = … or p(λ) = …. False for any other left."""
        start = _arguments_at(left)
        try:
            name = _new_name(left[:start])
        except InputError:
            return False
        index = self._index_in(name) if start == len(left) else None
        stem = name_of(spelling(name).stem)
        if not scan(left[:start], self.names)[1] and not self._abbreviates(name if index is None else stem):
            return False
        body = read(right, self.names)
        if body.sort == "truth":
            raise InputError(f"{written(left)} is defined as a relation")
        parameters = [self.quantified(part) for part in split(left[start + 1 : -1], ",")] if start < len(left) else []
        if index is not None and index in body.free and (self._abbreviates(stem) or not self.names.meanings(stem)):
            name, parameters = stem, [index]
        named = tuple(dict.fromkeys(x for x in parameters if x is not None))
        if len(named) < len(parameters):
            raise InputError(f"the arguments of {name} must be distinct declared names")
        for part in self.hypotheses:
            if part.defines in body.free and part.defines not in named and part.flat.free & {*named}:
                raise InputError(f"it is ambiguous whether {part.defines} moves with the arguments of {name}")
        meaning = Map(name, indexed=index in named, parameters=named, body=body) if named else body
        self._bind(name, meaning, "")
        return True

    def _abbreviates(self, name: str) -> bool:
        return (name, "") in self.origins

    def in_force(self, terms: Sequence[Term]) -> list[str]:
        """How the names in these terms were declared."""
        names = frozenset().union(*map(names_in, terms))
        return [origin for name, origin in self.origins if origin and name in names]
