"""LaTeX as pieces that know where they were typed: a character, a command, the mark of an environment, a comment."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from pylatexenc.latexwalker import LatexWalker
from pylatexenc.macrospec import LatexContextDb

from verify.language.signs import CLOSERS, spellings

COMMENT = re.compile(r"%+\s*verify\s*:\s*", re.IGNORECASE)
_PLAIN = re.compile(r"[^\\%$]+")
_VERBATIM = re.compile(r"\\begin\{(verbatim\*?|Verbatim|lstlisting|minted|comment|filecontents\*?)\}")
_INLINE_VERBATIM = re.compile(r"\\verb\*?([^A-Za-z\s]).*?\1|\\(?:url|href)\{[^{}\n]*\}")
OPENING, CLOSING = spellings(*CLOSERS) | {"[", "{"}, spellings(*CLOSERS.values()) | {"]", "}"}


class Piece(NamedTuple):
    """What a macro gives stands where the macro was called. ``depth`` counts the macros that it came through."""

    text: str
    file: str = ""
    line: int = 0
    column: int = 0
    depth: int = 0

    @property
    def place(self) -> str:
        return f"{self.file}:{self.line}"

    @property
    def nesting(self) -> int:
        """1 if it opens a bracket or an environment, and −1 if it closes one."""
        opens = self.text in OPENING or self.text.startswith(r"\begin{")
        return opens - (self.text in CLOSING or self.text.startswith(r"\end{"))

    def saying(self, text: str) -> "Piece":
        return self._replace(text=text)


def pieces_of(text: str, file: str = "", line: int = 1, column: int = 1) -> Iterator[Piece]:
    """Verbatim text is left out, and so is every comment that is not ours."""
    walker, place, line_start = LatexWalker(text, latex_context=LatexContextDb()), 0, 1 - column
    while place < len(text):
        if plain := _PLAIN.match(text, place):
            for at, character in enumerate(plain[0], place):
                yield Piece(" " if character.isspace() else character, file, line, at - line_start + 1)
                if character == "\n":
                    line, line_start = line + 1, at + 1
            place = plain.end()
            continue
        found, end = _special(walker, text, place)
        if found:
            yield Piece(found, file, line, place - line_start + 1)
        if breaks := text.count("\n", place, end):
            line, line_start = line + breaks, text.rindex("\n", place, end) + 1
        place = end


def typed(text: str) -> list[Piece]:
    return list(pieces_of(text))


def _special(walker: LatexWalker, text: str, place: int) -> tuple[str, int]:
    if verbatim := _INLINE_VERBATIM.match(text, place):
        return "", verbatim.end()
    if place == len(text) - 1:
        return text[place].strip("%\\"), place + 1
    token = walker.get_token(place)
    end = max(token.pos + token.len, place + 1)
    if token.tok == "comment":
        return f"%{token.arg}" if COMMENT.match(f"%{token.arg}") else "", end
    if token.tok.endswith("_environment"):
        mark = f"\\{token.tok.partition('_')[0]}{{{token.arg}}}"
        if verbatim := _VERBATIM.fullmatch(mark):
            before, closer, _ = text[end:].partition(rf"\end{{{verbatim[1]}}}")
            return "", end + len(before + closer)
        return mark, end
    return ("\\" + token.arg.replace("\n", " ") if token.tok == "macro" else token.arg), end


def spelt(pieces: Iterable[Piece]) -> list[str]:
    """The pieces' texts, with a space wherever a command would run into a letter."""
    texts = [piece.text for piece in pieces]
    for k, following in enumerate(texts[1:]):
        if following[:1].isalpha() and texts[k][0] == "\\" and texts[k][-1].isalpha():
            texts[k] += " "
    return texts


def written(pieces: Iterable[Piece]) -> str:
    return " ".join("".join(spelt(pieces)).split())


def stripped(pieces: Sequence[Piece]) -> list[Piece]:
    kept = [k for k, piece in enumerate(pieces) if piece.text != " "]
    return list(pieces[kept[0] : kept[-1] + 1]) if kept else []


def last_text(pieces: Sequence[Piece]) -> str:
    return next((piece.text for piece in reversed(pieces) if piece.text != " "), "")


def outermost(pieces: Iterable[Piece]) -> Iterator[tuple[int, Piece]]:
    """The pieces that stand in no bracket, each with its index."""
    depth = 0
    for k, piece in enumerate(pieces):
        depth += piece.nesting
        if not depth and not piece.nesting:
            yield k, piece


def split(pieces: Sequence[Piece], *marks: str) -> list[list[Piece]]:
    cuts = [k for k, piece in outermost(pieces) if piece.text in marks]
    return [stripped(pieces[start + 1 : end]) for start, end in zip([-1, *cuts], [*cuts, len(pieces)], strict=True)]


class Stream:
    """Pieces that wait to be read, as TeX reads them. What a macro gives is put back in front."""

    def __init__(self, pieces: Sequence[Piece]) -> None:
        self._waiting = list(reversed(pieces))

    def __iter__(self) -> Iterator[Piece]:
        while self._waiting:
            yield self._waiting.pop()

    def push(self, pieces: Sequence[Piece]) -> None:
        self._waiting += reversed(pieces)

    def peek(self) -> str:
        """The next text that is no space; empty at the end."""
        return next((piece.text for piece in reversed(self._waiting) if piece.text != " "), "")

    def ahead(self, count: int) -> str:
        return "".join(piece.text for piece in self._waiting[: -count - 1 : -1])

    def take(self) -> Piece:
        return next((piece for piece in self if piece.text != " "), Piece(""))

    def accept(self, *texts: str) -> bool:
        return self.peek() in texts and bool(self.take())

    def until(self, closer: str) -> list[Piece]:
        """What stands before a closer that is in no braces."""
        found, depth = [], 0
        for piece in self:
            if piece.text == closer and depth <= 0:
                break
            depth += (piece.text == "{") - (piece.text == "}")
            found.append(piece)
        return found

    def argument(self) -> list[Piece]:
        first = self.take()
        return self.until("}") if first.text == "{" else [first] if first.text else []

    def option(self) -> list[Piece] | None:
        return self.until("]") if self.accept("[") else None
