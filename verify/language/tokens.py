"""The tokens of a formula, plain or in LaTeX. What has been declared decides where a name ends."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple, NoReturn

from verify.errors import InputError
from verify.language.limits import excerpt
from verify.language.names import Declared, Names
from verify.language.signs import KINDS, is_function
from verify.language.spelling import COMMAND, GREEK, STEM, SUPERSCRIPTS, WORD, name_ends, spelling

NUMBER = r"(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"
_SPACE = re.compile(r"(?:[\s~]|\\[,;:! ]|\\(?:q?quad|displaystyle|textstyle|(?:no)?limits)(?![A-Za-z]))*")
_SIZED = re.compile(r"\\(?:(left|[bB]igg?l)|(right|[bB]igg?r)|[bB]igg?)(?![A-Za-z])\s*")
UPRIGHT = re.compile(r"\\(?:text|textrm|mathrm|mathsf(?!\s*\{\s*\w\s*\})|operatorname\*?)\s*\{\s*([A-Za-z]+)\s*\}")
_BOLD = re.compile(r"\\(?:mathbf|boldsymbol|bm|mathbb)\s*(?:\{\s*([0I])\s*\}|([0I]))")
_SIDE = re.compile(r"(?:\^\s*\{\s*([-+−])\s*\}|\^?([-+−]))(?=\s*(?:[)}]|\\right|$))")
_SIGN = re.compile(rf"\\mathbb\{{Z\}}|\\mathcal\{{O\}}|{COMMAND}|\\.|<=>|==>|[<>=!]=|[=-]>|\*\*|∇[ₓᵧ]|.", re.S)
_NUMBER, _RAISED = re.compile(NUMBER), re.compile(f"⁻?[{SUPERSCRIPTS}]+")
_STEM, _WORD = re.compile(STEM), re.compile(WORD)
_IDENTIFIER = re.compile(rf"“[^”]*”|[^\W{SUPERSCRIPTS}]+")
_LONGEST_WORD = 64


class Unreadable(InputError):
    """A formula that cannot be read. ``column`` counts characters from 1."""

    column: int
    problem: str


class Token(NamedTuple):
    """``kind`` is "name", "number", "raised", "side", "unknown", "" at the end, or one spelling of a sign or word."""

    kind: str
    start: int
    end: int
    text: str = ""
    meaning: Declared | None = None


@lru_cache(maxsize=4096)
def _splits(word: str, stems: frozenset[str]) -> tuple[tuple[str, ...], ...]:
    """Up to two ways to cut a word into declared names and constants. A function's name may come last."""

    def ways() -> Iterator[tuple[str, ...]]:
        if not word or is_function(word):
            yield (word,)
        for cut in range(1, len(word) + 1):
            if spelling(head := word[:cut]).stem in stems or head in ("e", "i", "d", "pi", "π", "I"):
                yield from ((head, *rest) for rest in _splits(word[cut:], stems))

    return tuple(ways())[:2]


class Scanner:
    """A place in a text. Tokens are found on demand, since the names change under a sum."""

    def __init__(self, text: str, names: Names) -> None:
        self.text, self.names, self.place = text, names, 0
        self.is_latex = "\\" in text or "{" in text
        self._next: tuple[int, Names, Token] | None = None

    def refuse(self, problem: str, start: int | None = None) -> NoReturn:
        column = (self.peek().start if start is None else start) + 1
        error = Unreadable(f"cannot read {excerpt(self.text)} at column {column}: {problem}")
        error.column, error.problem = column, problem
        raise error

    def unexpected(self, wanted: str = "") -> NoReturn:
        token = self.peek()
        found = f"unexpected {excerpt(self.text[token.start : token.end])}" if token.kind else "it ends too early"
        self.refuse(found + (wanted and f"; expected {wanted}"))

    def peek(self) -> Token:
        if self._next is None or self._next[0] != self.place or self._next[1] is not self.names:
            self._next = self.place, self.names, self.token_at(self.place)
        return self._next[2]

    def take(self) -> Token:
        token = self.peek()
        self.place = token.end
        return token

    def accept(self, *kinds: str) -> Token | None:
        return self.take() if self.peek().kind in kinds else None

    def expect(self, *kinds: str) -> Token:
        return self.accept(*kinds) or self.unexpected(repr(kinds[0]) if kinds[0] else "")

    def match(self, pattern: str) -> re.Match[str] | None:
        """Take the text that comes next, if it fits."""
        found = re.compile(pattern).match(self.text, self._after_space(self.place))
        self.place = found.end() if found else self.place
        return found

    def follows(self, *kinds: str) -> bool:
        place = self.place
        found = all(self.accept(kind) for kind in kinds)
        self.place = place
        return found

    def _after_space(self, place: int) -> int:
        space = _SPACE.match(self.text, place)
        return space.end() if space else place

    def token_at(self, place: int) -> Token:
        text, start = self.text, self._after_space(place)
        for kind, pattern in (("number", _NUMBER), ("raised", _RAISED), ("side", _SIDE)):
            if found := pattern.match(text, start):
                return Token(kind, start, found.end(), found[0])
        if found := UPRIGHT.match(text, start):
            if found[1] in KINDS:
                return Token(KINDS[found[1]], start, found.end())
            ends = sorted(name_ends(text, found.end()), reverse=True)
            names = (self._declared(start, end, found[1] + text[found.end() : end]) for end in ends)
            return next(filter(None, names), Token("unknown", start, found.end(), found[1]))
        sized = _SIZED.match(text, start)
        name = None if sized else self._name(start)
        if (not name or name.kind == "unknown") and (bold := _BOLD.match(text, start)):
            return Token("I" if "I" in bold.groups() else "number", start, bold.end(), bold[1] or bold[2])
        if name:
            return name
        if not (found := _SIGN.match(text, sized.end() if sized else start)):
            return Token("", start, len(text))
        kind = KINDS.get(found[0], found[0])
        if sized and kind in ("|", "‖"):
            kind += "(" if sized[1] else ")" if sized[2] else ""
        return Token(kind, start, found.end(), found[0])

    def _declared(self, start: int, end: int, name: str = "") -> Token | None:
        name = name or self.text[start:end]
        meanings = self.names.meanings(name)
        if len(meanings) > 1:
            self.refuse(f"{excerpt(name)} is ambiguous: it spells two declared names", start)
        return Token("name", start, end, name, meanings[0]) if meanings else None

    def _name(self, start: int) -> Token | None:
        """The longest declared name. Failing that a word of ours, and then the first of several names run together."""
        stem, whole = _STEM.match(self.text, start), _IDENTIFIER.match(self.text, start)
        ends = {*(name_ends(self.text, stem.end()) if stem else ()), *([whole.end()] if whole else ())}
        if self.is_latex and stem and stem[0] in GREEK and self.names.stems.issuperset(stem[0]):
            self.refuse(rf"{stem[0]} is ambiguous: write \{stem[0]}, or put spaces between its letters", start)
        if name := self._longest(start, ends):
            return name
        if not stem or (stem[0] in KINDS and stem[0][0] == "\\"):
            return Token("unknown", start, whole.end(), whole[0]) if whole and whole[0][0] == "“" else None
        word = stem[0]
        splittable = _WORD.fullmatch(word) and len(word) <= _LONGEST_WORD
        splits = _splits(word, self.names.stems) if splittable else ()
        if word in KINDS and not (self.is_latex and word == "pi" and len(splits) > 1):
            return Token(KINDS[word], start, stem.end(), word)
        if len(splits) > 1:
            ways = " or ".join(" ".join(split).strip() for split in splits)
            self.refuse(f"{excerpt(word)} is ambiguous: {ways}", start)
        if splits and word not in GREEK and (head := splits[0][0]) != word:
            if name := self._declared(start, start + len(head)):
                return name
            if head in KINDS:
                return Token(KINDS[head], start, start + len(head), head)
        end = max(end for end in ends if "^" not in self.text[start:end])
        return Token("unknown", start, end, self.text[start:end])

    def _longest(self, start: int, ends: set[int]) -> Token | None:
        return next(filter(None, (self._declared(start, end) for end in sorted(ends, reverse=True))), None)
