"""Pieces of a paper as terms. The grammar is that of all text, with the habits of papers."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NoReturn

import sympy

from verify.errors import InputError
from verify.kernel.sorts.signature import NUMBER, REAL, VECTOR
from verify.kernel.terms import ONE, ZERO, Term, subterms, variable
from verify.language import building
from verify.language.branches import with_branches
from verify.language.from_sympy import symbol_term
from verify.language.grammar import Parser
from verify.language.names import Map, Names
from verify.language.notation import declared_sides
from verify.language.signs import TEXT
from verify.language.spelling import ABOVE, COMPONENTS, CURVE, LETTER, MARKS, STEM, as_declared, spelling
from verify.language.tokens import UPRIGHT, Token, Unreadable
from verify.paper import linear
from verify.paper.chains import UNCLEAR
from verify.paper.pieces import Piece, spelt

INDICES = tuple("ijklmnstKNT")  # in a subscript, these are integers unless they are declared otherwise
UNKNOWN = "unknown"  # the part of a map that is a function of vectors, and no objective
ANY_TIME = variable("·")  # the argument of a curve x(·)
ONE_NAME = re.compile(rf"\s*\(\s*(?:{STEM}|0)\s*\)")
_BRACKETED_SUPERSCRIPT = r"(?=\^\s*\{\s*\([^()+-]*(?:[+-]\s*1\s*)?\)\s*\})"
_BY_NAME = rf"_\s*(?:\{{\s*(?P<braced>{STEM})\s*\}}|(?P<bare>{LETTER}|(?=\\){STEM}))"
_BY = "grad in "  # and the name in its subscript
_COORDINATE = re.compile(rf"\s*{STEM}_(?:[ij]|\{{[ij]\}})\s*(?:\\r|\|)")
_EXPECTATION = re.compile(r"(?:\\\w+\W*)?E\b")
_PAIR = r"(u, v) may be a pair or an inner product; write \langle u, v \rangle, or declare 'vector v: y' for a pair"
_UNCLEAR = (
    "it is ambiguous whether a new formula begins here; end the one before with a comma and give each a relation, "
    "or put an operator between them, or write % verify: skip"
)


def plain(text: str) -> str:
    """An upright word is the same name as a slanted one."""
    return UPRIGHT.sub(r"\1", text)


def scalar(name: str, *facts: str) -> Term:
    return symbol_term(sympy.Symbol(name, **dict.fromkeys(facts, True)))


@lru_cache(maxsize=64)
def with_indices(names: Names) -> Names:
    return Names({name: scalar(name, "integer") for name in INDICES if not names.meanings(name)} | dict(names.exact))


def _stem(term: Term) -> str:
    """The θ of θ, θ^* and θ_k. Any other term has none."""
    is_name = term.op == "variable" or (term.op == "map" and term.args[0].sort in REAL and term.labels[1] != UNKNOWN)
    return spelling(as_declared(term.labels[0])).stem if is_name else ""


def _positions(stem: str, players: Sequence[str], args: Sequence[Term]) -> list[int]:
    """The arguments that ∇ with this subscript may be taken in. In ∇_θ f(2θ) it may be the whole that is derived."""
    if len(players) == len(args) > 1 and stem in players:
        return [k for k, player in enumerate(players) if player == stem]
    if len(players) < 2 and len(args) == 2 and stem[0] in "xy" and stem[1:] in ("", MARKS["boldsymbol"]):
        usual = "xy".index(stem[0])
        return [] if _stem(args[1 - usual]) == stem != _stem(args[usual]) else [usual]
    holders = [k for k, arg in enumerate(args) if stem in map(_stem, subterms(arg))]
    return holders if all(_stem(args[k]) == stem for k in holders) else []


def _is_one_space(pair: Sequence[Term]) -> bool:
    """Whether two vectors have an inner product."""
    return len(pair) == 2 and pair[0].sort == pair[1].sort in VECTOR


class PaperParser(Parser):
    _inner_product = staticmethod(linear.inner_product)

    def __init__(self, text: str, names: Names) -> None:
        super().__init__(text, names, declared_sides)
        self.is_latex, self._in_index = True, False
        self._juxtaposed: list[int] = []  # where a vector stands right after another
        self._after_value: dict[int, Token] = {}  # the name of a number or a matrix that stands right before a place

    def whole(self) -> Term:
        """Vectors side by side are an inner product only where a number is called for."""
        term = super().whole()
        if self._juxtaposed and not self._needs_number():
            self.refuse(building.TWO_VECTORS, self._juxtaposed[0])
        for column, link in self.relations:
            of_operator = any(part.op == "map" and part.labels[1] in COMPONENTS for part in subterms(link))
            if link.op == "and" and _is_one_space([part.args[0] for part in link.args]) and not of_operator:
                self.refuse(_PAIR, column - 1)
        return term

    def _needs_number(self) -> bool:
        if len(self.relations) != 1:
            return False
        column, link = self.relations[0]
        sides = {int(start >= column) for start in self._juxtaposed}
        others = [side for k, side in enumerate(link.args) if k not in sides and side is not ZERO]
        return link.op in ("<", "<=", ">", ">=") or (link.op == "=" and any(side.sort in REAL for side in others))

    def _side_by_side(self, left: Term, right: Term, start: int) -> Term:
        """Within brackets or before a third, the product may be by coordinates; the t of u^t v may transpose."""
        if self._depth or re.search(r"\^\{?t\}?\s*$", self.text[:start]) or self._starts_factor() or self.follows("*"):
            return super()._side_by_side(left, right, start)
        self._juxtaposed.append(start)
        return linear.inner_product([left, right])

    def _check_juxtaposition(self, before: Term, after_slash: bool) -> None:
        if self._in_index and (before.value is None or before is ONE):
            self.refuse(r"this is ambiguous: it may be a product or a second index; write a product with \cdot")
        super()._check_juxtaposition(before, after_slash)

    def _gradient_part(self) -> str:
        by = self.match(_BY_NAME)
        return _BY + spelling(plain(by["braced"] or by["bare"])).stem if by else "grad"

    def _call(self, name: Token, function: Map, part: str, args: Sequence[Term]) -> Term:
        """Under a sum over i, f_i(x) and its gradients are unknown values that depend on i and x."""
        if part.startswith(_BY):
            positions = _positions(part.removeprefix(_BY), function.players, args)
            if len(positions) != 1:
                why = r"it is ambiguous which argument the gradient is in; name them, as in objective f(\theta, \phi)"
                self.refuse(why, name.start)
            part = "grad" if len(args) == 1 else "grad_y" if positions[0] else "grad_x"
        term = self._mapped(function, part, args)
        if not (moving := self._moving(name)):
            return term
        if function.body is not None or term.sort == "list":
            return super()._call(name, function, part, args)
        indices = [k for k in map(self.names.value, moving) if k is not None]
        return Term("map", *indices, *term.args, labels=(TEXT.get(part, "") + function.name, UNKNOWN, term.sort))

    @staticmethod
    def _multiplied(factors: list[Term]) -> Term:
        vectors = [k for k, factor in enumerate(factors) if factor.sort in VECTOR]
        if len(vectors) == 1 and any(factor.sort == "matrix" for factor in factors[: vectors[0]]):
            factors = [linear.times(factors[: vectors[0]], factors[vectors[0]]), *factors[vectors[0] + 1 :]]
        return building.multiplied(factors)

    @staticmethod
    def _mapped(function: Map, part: str, args: Sequence[Term]) -> Term:
        """An operator takes a pair of vectors to a pair, and a function takes vectors as well as numbers."""
        if function.sign is not None and part == "value" and any(x.sort in VECTOR for x in args):
            return Term("map", *args, labels=(function.name, UNKNOWN, "real"))
        is_operator = function.takes == ("x",) and function.part == part == "value"
        pair = args[0].args if len(args) == 1 and args[0].sort == "list" else args
        if not (is_operator and len(pair) == 2 and all(x.sort in VECTOR for x in pair)):
            return building.mapped(function, part, args)
        halves = zip(COMPONENTS, pair, strict=True)
        return Term("list", *(Term("map", *pair, labels=(function.name, half, x.sort)) for half, x in halves))

    @staticmethod
    def _matrix_norm(matrix: Term, named: bool) -> Term:
        """No link is checked by the value of a norm that is not named, so it does not matter which one is meant."""
        if named or building.is_column(matrix):
            return building.frobenius_norm(matrix, named)
        return Term("operator norm", matrix)

    def _over(self, token: Token, k: Term, body: Term, low: Term, high: Term) -> Term:
        if token.kind == "sum" and body.sort in VECTOR:
            return building.vector_sum(k, body, low, high)
        return super()._over(token, k, body, low, high)

    def _begun_by(self, token: Token) -> Term:
        term = super()._begun_by(token)
        is_value = isinstance(token.meaning, Term) or token.kind in ("e", "pi")
        following = self.peek()
        if is_value and term.sort in (*NUMBER, "matrix"):
            self._after_value[following.start] = token
            if ONE_NAME.match(self.text, self.place) or (
                _EXPECTATION.match(token.text) and following.kind[:1] in [*"[‖"]
            ):
                self._refuse_applied(token)
        is_vector = token.kind == "name" and term.sort in VECTOR and self.text[self.place - 1] != ")"
        if is_vector and following.kind in ("(", "["):
            self._refuse_applied(token)
        if token.kind in ("name", "grad") and self.match(_BRACKETED_SUPERSCRIPT):
            self.refuse("a bracketed superscript is ambiguous: it may be an index or a power", token.start)
        return term

    def _refuse_applied(self, name: Token) -> NoReturn:
        self.refuse(rf"{name.text}(…) is ambiguous; declare it a function or a curve, or write \cdot", name.start)

    def _bracket(self, token: Token) -> Term:
        """Brackets that a product does not need, as in ρ(AB) or E[g], may hold an argument."""
        negative, term = self.peek().kind == "-", super()._bracket(token)
        needed = negative or term.op in ("add", "list", "blocks") or self.peek().kind in ("^", "raised", "ᵀ", "!")
        if token.kind in "([" and token.start in self._after_value and not needed:
            self._refuse_applied(self._after_value[token.start])
        return term

    def _bars(self, token: Token) -> Term:
        """Single bars may be those of a number, and the e within double ones may be a vector that is not declared."""
        first, term = self.peek(), super()._bars(token)
        if token.kind[0] == "‖" and first.kind == "e":
            self.refuse(r"e may be a vector; declare it, or write a modulus with single bars", first.start)
        if token.kind[0] == "|" and term.op == "norm":
            if _is_one_space(term.args):
                self.refuse(_PAIR, token.start)
            if _COORDINATE.match(self.text, token.end):
                self.refuse(r"this may be a coordinate; write the norm of a vector with \|", token.start)
        return term

    def _member(self, sequence: Map, part: str) -> Term:
        if self.accept("^" if sequence.name.endswith(ABOVE) else "_"):
            return building.mapped(sequence, part, [self._index()])
        if sequence.curve and self.accept("("):
            time = [ANY_TIME] if self.match(r"\\cdot\s*\)") else self._list(")")
            return building.mapped(replace(sequence, name=sequence.name + CURVE), part, time)
        if sequence.alone is None:
            self.unexpected(f"an index of {sequence.name}")
        place = self.place
        if sequence.sort in VECTOR and self.accept("^") and not self._transpose():
            if self.match(r"(?=2|\{\s*2\s*\})"):
                self.refuse(r"the square of a vector is ambiguous; write a norm, or the index as ^{(2)}")
            return building.mapped(replace(sequence, name=sequence.name + ABOVE), part, [self._index()])
        self.place = place
        return sequence.alone

    def _in_scripts(self) -> Names:
        return with_indices(self.names)

    def _index(self) -> Term:
        outer = self.names, self._in_index
        self.names, self._in_index = with_indices(self.names), True
        index = self._script()
        self.names, self._in_index = outer
        return index


def read(pieces: Sequence[Piece], names: Names) -> Term:
    """Raises ``InputError`` with the line and the column of what cannot be read."""
    texts = spelt(pieces)
    text = "".join(texts)
    parser = PaperParser(text, names)
    try:
        if UNCLEAR in text:
            parser.refuse(_UNCLEAR, text.index(UNCLEAR))
        if all(re.search(rf"\\{letter}(?![a-z])", text) for letter in ("epsilon", "varepsilon")):
            parser.refuse(r"\epsilon and \varepsilon may be one name or two; rename one", text.index(r"\varepsilon"))
        return with_branches(parser.whole())
    except Unreadable as error:
        owners = [piece for piece, typed in zip(pieces, texts, strict=True) for _ in typed] or [Piece("")]
        at = owners[min(error.column, len(owners)) - 1]
        problem = re.sub("; (?:the variables are|a number is needed).*", "", error.problem)
        if "needs its variable and point" in problem:
            problem += r"; write it in the display, or as % verify: as n \to \infty"
        raise InputError(f"at line {at.line}, column {at.column}: {problem}") from None


def family(name: str, sort: str, sign: str = "") -> Map:
    """A sequence. That of a vector's name also has a member with no index."""
    alone = variable(name, sort) if sort in VECTOR else None
    return Map(name, "real" if sort in REAL else sort, indexed=True, part=sign or "value", alone=alone)
