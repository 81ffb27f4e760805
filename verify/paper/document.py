"""A paper's displays and our comments, in order. Files and macros are put in, and what does not print is left out."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from verify.errors import InputError
from verify.paper.chains import OPERATORS
from verify.paper.environments import PROOFS, Comment, Environments
from verify.paper.macros import DISPLAYS, Macros
from verify.paper.pieces import COMMENT, Piece, Stream, pieces_of, stripped, written

MAX_BYTES = 2 << 20  # of a paper, with all that it inputs
MAX_FILES = 1000

# The last few are displays where they stand outside one, as in \resizebox{…}{…}{$\begin{aligned}…$}.
_DISPLAY = re.compile(rf"\\begin\{{({DISPLAYS}|(?:sub)?numcases|aligned(?:at)?|gathered)\}}")
# A display that follows another with only space between them, and begins with an operator.
_SPACE = (
    r"(?:[\s&~]|\{\}|\\(?:q?quad|[,;:!]|no(?:indent|number|tag)|(?:new|clear)page|pagebreak|[hv]space\*?\{[^{}]*\}))*"
)
_OPERATOR = "|".join(map(re.escape, sorted(OPERATORS)))
_NEXT_ROW = re.compile(rf"{_SPACE}(?P<opener>\\\[|\$\$|{_DISPLAY.pattern}){_SPACE}(?:{_OPERATOR})")
_BARE = re.compile(rf"\\(end)?({DISPLAYS})")  # as in the definition of an environment
_HEADING = re.compile(r"\\(?:chapter|(?:sub)*section)")
_EMPHASES = (r"\paragraph", r"\textbf", r"\textit", r"\textsc", r"\emph")
_ENVIRONMENT = re.compile(r"\\(begin|end)\{(.*)\}")
_GROUPS = {"{": True, r"\begingroup": True, r"\bgroup": True, "}": False, r"\endgroup": False, r"\egroup": False}
_INPUTS = {r"\input": ".tex", r"\include": ".tex", r"\subfile": ".tex", r"\usepackage": ".sty"}
_INPUTS |= dict.fromkeys((r"\import", r"\subimport", r"\InputIfFileExists"), ".tex")


@dataclass(frozen=True)
class Display:
    """``comments`` are those of ours that stand inside it. It is ``adjacent`` if no prose parts it from the last."""

    start: Piece
    environment: str
    body: list[Piece]
    comments: list[Comment]
    adjacent: bool


class Document:
    """As it is read, it opens and closes the ``environments``."""

    def __init__(self, path: Path, environments: Environments) -> None:
        self._environments = environments
        self._folder, self._bytes, self._files = path.parent, 0, 0
        self._macros, self._stream = Macros(), Stream([])
        self._packages: set[Path] = set()
        self._switches: dict[str, bool | None] = {r"\iftrue": True, r"\iffalse": False}
        self._conditionals: list[bool] = []  # those that are open, and whether the value of each is known
        self._adjacent = False
        self._read(path)

    def _read(self, path: Path) -> None:
        name = os.path.relpath(path)
        self._bytes, self._files = self._bytes + path.stat().st_size, self._files + 1
        if self._bytes > MAX_BYTES or self._files > MAX_FILES:
            raise InputError(
                f"{name}: the paper is past the limit of {MAX_BYTES >> 20} MiB in {MAX_FILES} files, or inputs itself"
            )
        text = path.read_text("utf-8-sig", errors="replace")  # an old encoding spoils only letters of the prose
        if "\0" in text:
            raise InputError(f"{name} is not text in UTF-8; save it in that encoding")
        self._stream.push(list(pieces_of(text + "\n", name)))

    def _input(self, command: Piece) -> None:
        suffix, stream = _INPUTS[command.text], self._stream
        stream.option()
        stream.accept("*")
        folder = written(stream.argument()) if command.text.endswith("import") else ""
        folders = [self._folder, Path(command.file).resolve().parent][:: -1 if command.text == r"\subimport" else 1]
        if stream.peek() != "{":
            stream.push([stream.take()])
        names = written(stream.argument() if stream.peek() == "{" else stream.until(" "))
        for name in reversed(names.split(",")) if suffix == ".sty" else [names]:
            paths = [(base / folder / (name.strip(' "') + end)).resolve() for base in folders for end in (suffix, "")]
            inside = [path for path in paths if path.is_relative_to(self._folder) and path.is_file()]
            if suffix == ".sty":
                if paths[0] in inside and paths[0] not in self._packages:
                    self._packages.add(paths[0])
                    self._read(paths[0])
            elif inside:
                self._read(inside[0])
            elif name != "glyphtounicode" and command.text != r"\InputIfFileExists":  # the first is TeX's own
                raise InputError(f"{command.place}: {command.text}{{{name}}} names no file within the paper's folder")

    def _opens_conditional(self, text: str) -> bool:
        """No \\fi closes \\iff, or a command with arguments such as \\ifthenelse."""
        if not text.startswith(r"\if") or text == r"\iff":
            return False
        return text in self._switches or not (self._stream.peek() == "{" or self._macros.knows(text))

    def _conditional(self, command: Piece) -> bool:
        """Follow a conditional, if the command is part of one. Where only TeX knows its value, both ways are read."""
        text, stream = command.text, self._stream
        switch = re.fullmatch(r"\\(\w+)(true|false)", text)
        if text == r"\newif":
            name = stream.take().text
            self._switches[name] = None if name == r"\if" else False  # a package's \if@name
        elif switch and (name := rf"\if{switch[1]}") in self._switches:
            self._switches[name] = switch[2] == "true" if all(self._conditionals) else None
        elif self._opens_conditional(text):
            value = False if text == r"\if" and stream.accept("0") else self._switches.get(text)
            if value is not False or self._skip_branch(command):
                self._conditionals.append(value is not None)
        elif text == r"\else" and self._conditionals[-1:] == [True]:
            self._conditionals.pop()
            self._skip_branch(command)
        elif text == r"\fi":
            del self._conditionals[-1:]
        else:
            return False
        return True

    def _skip_branch(self, start: Piece) -> bool:
        """Whether there is another. None reaches past the end of its file."""
        depth = 1
        for piece in self._stream:
            if piece.file != start.file:
                self._stream.push([piece])
                return False
            depth += self._opens_conditional(piece.text) - (piece.text == r"\fi")
            if not depth or (depth == 1 and piece.text == r"\else"):
                return bool(depth)
        raise InputError(rf"{start.place}: {start.text} is never closed by \fi")

    def _pieces(self, prose: bool) -> Iterator[Piece]:
        """With definitions taken in, and macros and files put in."""
        macros, stream = self._macros, self._stream
        for piece in stream:
            if piece.text[0] != "\\":
                yield piece
            elif piece.text in _INPUTS:
                self._input(piece)
            elif self._conditional(piece):
                continue
            elif piece.text == r"\csname":
                stream.push([piece.saying("\\" + written(stream.until(r"\endcsname")) or " ")])
            elif piece.text == r"\endinput":
                stream.push([next((later for later in stream if later.file != piece.file), Piece(" "))])
            elif not macros.define(piece.text, stream, all(self._conditionals)):
                wanted = not prose or macros.shapes_the_document(piece.text)
                if not (wanted and macros.expand(piece, stream)):
                    bare = _BARE.fullmatch(piece.text)
                    yield piece.saying(rf"\{bare[1] or 'begin'}{{{bare[2]}}}") if bare else piece

    def _comment(self, piece: Piece) -> Comment:
        head = re.match(rf"(?i:{COMMENT.pattern})([A-Za-z-]*)", piece.text)
        assert head
        verb, rest = head[1].lower(), piece.text[head.end() :]
        if verb.startswith("skip"):
            return Comment(piece, verb, [piece.saying(rest.strip() or " ")])
        body = list(pieces_of(rest, piece.file, piece.line, piece.column + head.end()))
        return Comment(piece, verb, stripped(self._macros.expanded(body)))

    def _display(self, start: Piece) -> Display:
        environment = named[1] if (named := _DISPLAY.fullmatch(start.text)) else ""
        closer = rf"\end{{{environment}}}" if named else start.text.replace("[", "]")
        body: list[Piece] = []
        comments: list[Comment] = []
        if "alignat" in environment or environment.startswith(("IEEE", "empheq")):
            self._stream.option()
            self._stream.argument()
        ending = [start.saying(r"\end{cases}")] * ("numcases" in environment)
        if ending:
            body = [*self._macros.expanded(self._stream.argument()), start.saying(r"\begin{cases}")]
        elif environment.startswith(("aligned", "gathered")):
            body = [start]
        depth = 1
        self._macros.enter()
        for piece in self._pieces(prose=False):
            depth += (piece.text == start.text != closer) - (piece.text.replace("*", "") == closer.replace("*", ""))
            if not depth:
                self._macros.leave()
                adjacent, self._adjacent = self._adjacent, True
                if goes_on := _NEXT_ROW.match(self._stream.ahead(200)):
                    rest = self._display(next(later for later in self._stream if later.text == goes_on["opener"]))
                    ending, comments = [*ending, piece.saying("\\\\"), *rest.body], comments + rest.comments
                return Display(start, environment, body + ending, comments, adjacent)
            if piece.text[0] == "%":
                comments.append(self._comment(piece))
            else:
                body.append(piece)
        raise InputError(f"{start.place}: {start.text} is never closed by {closer}")

    def _begin(self, name: str) -> None:
        stream, title = self._stream, ""
        self._macros.enter()
        if PROOFS.fullmatch(name):
            typed = stream.option() or (stream.argument() if stream.peek() == "{" and name != "proof" else [])
            title = written(self._macros.expanded(typed))
        elif name.rstrip("*") == "restatable":
            _, _, title = stream.option(), stream.argument(), "\\" + written(stream.argument())
        self._environments.begin(name, title)

    def _end(self, name: str) -> None:
        while name in self._environments.names:
            self._macros.leave()
            if self._environments.end() == name:
                return

    def __iter__(self) -> Iterator[Comment | Display]:
        inline, stream, environments = False, self._stream, self._environments
        for piece in self._pieces(prose=True):
            text = piece.text
            self._adjacent &= not text.isalnum()
            if text == "$":
                inline = not inline
            elif text in _GROUPS and (environments.names or len(text) > 1):
                self._macros.enter() if _GROUPS[text] else self._macros.leave()
            elif len(text) == 1:
                continue
            elif text[0] == "%":
                yield self._comment(piece)
            elif text == r"\[" or (text == "$$" and not inline) or _DISPLAY.fullmatch(text):  # $a$$b$ is no display
                yield self._display(piece)
            elif text == r"\end{document}" and environments.names.count("document") < 2:
                return
            elif mark := _ENVIRONMENT.fullmatch(text):
                inline = False
                self._begin(mark[2]) if mark[1] == "begin" else self._end(mark[2])
            elif text in environments.labelled:  # the command that restates a result
                environments.announce([text])
            elif _HEADING.fullmatch(text) and environments.here.name in ("", "document", "appendices"):
                _, _, title = stream.accept("*"), stream.option(), stream.argument()
                stream.push(title)
                environments.heading(written(title))
            elif text == r"\proof":
                environments.run_in("")
            elif text in _EMPHASES and stream.peek() == "{":
                opener, title = stream.take(), stream.until("}")
                stream.push([opener, *title, opener.saying("}")])
                if written(title).startswith("Proof"):
                    environments.run_in(written(title))
            elif text == r"\label":
                environments.label(written(stream.argument()))
            elif text == r"\newtheorem":
                _, name, _ = stream.accept("*"), written(stream.argument()), stream.option()
                environments.headings[name] = written(stream.argument())
