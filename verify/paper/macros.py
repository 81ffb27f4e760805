"""A paper's own macros. They are put in as text, and nothing in them is run."""

import re
from collections import ChainMap
from collections.abc import Sequence
from dataclasses import dataclass

from verify.errors import InputError
from verify.paper.pieces import Piece, Stream, typed, written

MAX_DEPTH = 100
MAX_PIECES = 1_000_000  # that all macros together may give

_COMMANDS = (r"\newcommand", r"\renewcommand", r"\providecommand", r"\DeclareRobustCommand")
_DOCUMENT_COMMANDS = tuple(rf"\{verb}DocumentCommand" for verb in ("New", "Renew", "Declare"))
_DEFS = (r"\def", r"\gdef", r"\edef", r"\xdef")
DISPLAYS = r"(?:equation|(?:fl|x|xx)?align(?:at)?|gather|multline|(?:IEEE)?eqnarray|displaymath|dmath|empheq)\*?"
_STRUCTURE = re.compile(
    rf"\\(?:begin\{{.*|end\{{.*|\[|\]|label|input|include|def|(?:re)?newcommand|(?:end)?{DISPLAYS}|\w+(?:true|false)|fi)|\$\$"
)
_PRIMITIVE = -1  # the depth of a command that keeps LaTeX's own meaning, whatever is defined later
# These take a macro whole, before it is put in.
_ARGUMENTS = {r"\frac": 2, r"\dfrac": 2, r"\tfrac": 2, r"\sqrt": 1}


@dataclass(frozen=True)
class Macro:
    """With a ``default``, the first argument is optional. A ``sized`` one may have a star or a size after its name."""

    body: Sequence[Piece]
    count: int = 0
    default: Sequence[Piece] | None = None
    sized: bool = False

    def given(self, call: Piece, stream: Stream) -> list[Piece]:
        """The body, with the arguments that come next in the stream."""
        if self.sized:
            stream.accept("*")
            stream.option()
        arguments = []
        if self.default is not None:
            arguments.append(list(self.default) if (option := stream.option()) is None else option)
        arguments += [stream.argument() for _ in range(self.count - len(arguments))]
        given, body = [], iter(self.body)
        for piece in body:
            if piece.text == "#" and (piece := next(body, piece)).text in tuple("123456789"[: len(arguments)]):
                given += arguments[int(piece.text) - 1]
            else:
                depth = _PRIMITIVE if piece.depth == _PRIMITIVE else call.depth + 1
                given.append(call._replace(text=piece.text, depth=depth))
        return given


def _paired(left: list[Piece], right: list[Piece], inside: list[Piece], count: int = 1) -> Macro:
    return Macro([Piece(r"\left"), *left, *inside, Piece(r"\right"), *right], count, sized=True)


def _opaque(name: str) -> Macro:
    """A definition that only TeX could follow. No formula that uses it can be read."""
    return Macro([Piece(rf"“{name}”")])


def _count(stream: Stream) -> int:
    text = written(stream.option() or [])
    return int(text) if re.fullmatch("[0-9]", text) else 0


class Macros:
    def __init__(self) -> None:
        # The packages physics and commath agree on these two.
        bars = {r"\norm": [Piece(r"\|")], r"\abs": [Piece("|")]}
        self._known = ChainMap({}, {name: _paired(bar, bar, typed("#1")) for name, bar in bars.items()})
        self._given = 0

    def knows(self, name: str) -> bool:
        return name in self._known

    def enter(self) -> None:
        self._known = self._known.new_child()

    def leave(self) -> None:
        self._known = self._known.parents if len(self._known.maps) > 2 else self._known

    def define(self, command: str, stream: Stream, certain: bool = True) -> bool:
        """Take in the definition that this command begins, if it begins one. LaTeX may skip one that is not certain."""
        if command in (r"\newenvironment", r"\renewenvironment", r"\NewEnviron"):
            stream.accept("*")
            name, count, default = written(stream.argument()), _count(stream), stream.option()
            opening = stream.argument()
            if command == r"\NewEnviron":
                cut = next((k for k, piece in enumerate(opening) if piece.text == r"\BODY"), len(opening))
                opening, closing = opening[:cut], opening[cut + 1 :]
            else:
                closing = stream.argument()
            marks = [[Piece(rf"\{end}{{{name}}}", depth=_PRIMITIVE)] for end in ("begin", "end")]
            if name != "proof":  # its title says whose proof it is
                self._known[marks[0][0].text] = Macro(marks[0] + opening, count, default)
                self._known[marks[1][0].text] = Macro(closing + marks[1])
            return True
        paired = command in (r"\DeclarePairedDelimiter", r"\DeclarePairedDelimiterX")
        if not paired and command not in (*_COMMANDS, *_DOCUMENT_COMMANDS, *_DEFS, r"\let", r"\DeclareMathOperator"):
            return False
        stream.accept("*")
        name = written(stream.argument())
        macro = self._definition(command, name, stream)
        old = self._known.maps[0].get(name)
        if (command == r"\newcommand" or not certain) and old and written(old.body) != written(macro.body):
            macro = _opaque(name)  # LaTeX reads only one of the two, under some condition
        if name.startswith("\\") and (
            command != r"\providecommand" or not any(name in m for m in self._known.maps[:-1])
        ):
            self._known.maps[-2 if command in (r"\gdef", r"\xdef") else 0][name] = macro
        return True

    def _definition(self, command: str, name: str, stream: Stream) -> Macro:
        if command in _COMMANDS:
            count, default = _count(stream), stream.option()
            return Macro(stream.argument(), count, default)
        if command in _DOCUMENT_COMMANDS:
            kinds, body = written(stream.argument()).replace(" ", ""), stream.argument()
            return _opaque(name) if kinds.strip("m") else Macro(body, len(kinds))
        if command in _DEFS:
            parameters, body = written(stream.until("{")), stream.until("}")
            plain = re.fullmatch(r"(?:#\d)*", parameters) and command in _DEFS[:2]
            return Macro(body, len(parameters) // 2) if plain else _opaque(name)
        if command == r"\let":
            stream.accept("=")
            other = stream.take()
            return self._known.get(other.text) or Macro([other._replace(depth=_PRIMITIVE)])
        if command == r"\DeclareMathOperator":
            return Macro([*typed(r"\operatorname{"), *stream.argument(), Piece("}")])
        if command == r"\DeclarePairedDelimiter":
            return _paired(stream.argument(), stream.argument(), typed("#1"))
        count = _count(stream)
        return _paired(stream.argument(), stream.argument(), stream.argument(), count)

    def shapes_the_document(self, name: str) -> bool:
        """Whether a macro may open a display, hide text or define another. No other needs to be put into prose."""
        seen, pending = set(), [name]
        while pending:
            if (text := pending.pop()) not in seen and text in self._known:
                seen.add(text)
                body = [piece.text for piece in self._known[text].body]
                hides = any(f"#{k + 1}" not in "".join(body) for k in range(self._known[text].count))
                if hides or any(map(_STRUCTURE.fullmatch, body)):
                    return True
                pending += body
        return False

    def expand(self, call: Piece, stream: Stream) -> bool:
        """If the piece is a macro, put what it gives in front of the stream."""
        if call.depth == _PRIMITIVE or call.text[0] != "\\":
            return False
        if (macro := self._known.get(call.text)) is None:
            if call.text not in _ARGUMENTS or stream.peek() == "[":
                return False
            count = _ARGUMENTS[call.text]
            macro = Macro([call._replace(depth=_PRIMITIVE), *typed("{#1}{#2}"[: 4 * count])], count)
        given = macro.given(call, stream)
        self._given += len(given) + 1
        if call.depth >= MAX_DEPTH or self._given > MAX_PIECES:
            raise InputError(f"{call.place}: the macro {call.text} recurses, or gives more text than the limit")
        stream.push(given)
        return True

    def expanded(self, pieces: Sequence[Piece]) -> list[Piece]:
        stream = Stream(pieces)
        return [piece for piece in stream if not self.expand(piece, stream)]
