"""A display without what only shapes its print. A label, some words, and a sign of two characters become one piece."""

import re
from collections.abc import Iterator, Sequence

from verify.errors import InputError
from verify.language import signs
from verify.language.limits import MAX_NESTING
from verify.language.spelling import STEM, STYLES, SUBSCRIPT
from verify.paper.macros import Macro
from verify.paper.pieces import CLOSING, OPENING, Piece, Stream, last_text, outermost, stripped, typed, written


def _commands(names: str) -> set[str]:
    return {f"\\{name}" for name in names.split()}


CHECKED = signs.spellings(*signs.RELATIONS)
TENDS, FOR_ALL = signs.spellings("->"), signs.spellings("∀")
DEFINING, DEFINED = ":=", "=:"
ASKED = r"\questeq"  # an equation under ? or !, which is wanted and not asserted
RELATIONS = {*CHECKED, DEFINING, DEFINED, ASKED, *TENDS, *"≈∈≡≼≽"} | _commands(
    "approx sim simeq cong equiv propto asymp lesssim gtrsim lessapprox gtrapprox ll gg prec preceq succ succeq "
    "preccurlyeq succcurlyeq in notin ni subset subseteq supset supseteq longrightarrow mapsto gets "
    "leftarrow xrightarrow nleq ngeq nless ngtr perp doteq"
)
ROW, TAB, GAP = "\\\\", "&", r"\quad"
WORDS = r"\text{"
REASON = r"\reason{"  # a relation that a tag, or a note on a sign, gives as the reason for a link
NOTE = r"\note{"  # what stands under a brace, or between two rows; it may be the reason for the next link
PROVISO = re.compile(
    r".*\b(?:if|when|whenever|provided|assuming|unless|eventually|a\.[se]|w\.(?:h\.)?p)\b.*"
    r"|.*\b(?:mod(?:ulo)?|probability|almost|up to|asymptotically|approximately)\b.*"
    r"|.*\b(?:only|enough|sufficiently|solutions?|contradict\w*|absurd|impossible)\b.*"
    r"|(?!\W*(?:by|since|because|using)\b).*\b(?:for|where)\b.*|\W*(?:at|on|in)\b.*"
)

# What only shapes the print, as macros: their names, how many arguments they take, and what is left of them.
_SHAPERS = (
    ("coloneqq coloneq triangleq defeq eqdef", 0, DEFINING), ("eqqcolon", 0, DEFINED), ("vcentcolon colon", 0, ":"),
    ("qquad hfill eqno leqno", 0, GAP), ("hspace", 1, GAP),
    ("cr newline", 0, ROW),
    ("lbrace", 0, r"\{"), ("rbrace", 0, r"\}"), ("lbrack", 0, "["), ("rbrack", 0, "]"),
    ("cfrac nicefrac", 0, r"\frac"), ("pmb", 0, r"\bm"), ("!", 0, ""),
    (", ; : > / nonumber notag displaystyle textstyle scriptstyle limits nolimits qedhere qed", 0, " "),
    ("small footnotesize scriptsize normalsize thinspace enspace medspace thickspace negthinspace", 0, " "),
    ("mathstrut strut protect relax xspace allowbreak hline", 0, " "),
    ("vspace phantom hphantom vphantom color mspace eqref ref cref Cref cite", 1, " "),
    ("boxed ensuremath mathrel mathbin mathop mathord smash mathclap mathllap mathrlap cancel", 1, "{#1}"),
    ("textcolor", 2, "{#2}"), ("setlength", 2, " "), ("lefteqn shoveleft shoveright mathit", 1, "#1"),
)  # fmt: skip
_MACROS = {
    name: Macro(typed(body), count, sized=count > 0) for names, count, body in _SHAPERS for name in _commands(names)
}
_MACROS |= {"~": Macro(typed(" ")), "\\ ": Macro(typed(" ")), "≔": Macro(typed(DEFINING))}
_TEXT = _commands("text textrm textit textbf textsf textnormal textup mbox hbox emph")
_SWITCHES = {r"\bf": r"\mathbf", r"\cal": r"\mathcal", r"\rm": r"\mathrm"}
_TAKERS = {"^", "_"} | _commands(f"sqrt mathrm mathsf mathbb operatorname {' '.join(STYLES)}")
_LAYOUT = re.compile(
    r"\\(begin|end)\{(aligned(at)?|split|gathered|multlined|subequations)\}|\\MoveEqLeft|\\displaybreak"
)
_GRID = re.compile(r"\\begin\{(array|matrix|smallmatrix|[dr]?cases)\}")
_SIZE = re.compile(r"\\(?:left|right|middle|[bB]igg?[lrm]?)")
_LOOSE = {"", "+", ",", ROW, TAB, GAP, *RELATIONS}


def is_reason(note: str) -> bool:
    """Whether a link may rest on what a note says."""
    if re.fullmatch(
        rf"\s*(?::\s*=|=\s*:|\\(?:eqqcolon|coloneqq|triangleq))\s*{STEM}{SUBSCRIPT}?", note
    ):  # it only gives a name
        return False
    return any(piece.text in RELATIONS for piece in typed(note)) or bool(PROVISO.fullmatch(note.lower()))


class _Tidier:
    def __init__(self, pieces: Sequence[Piece], depth: int) -> None:
        if depth > 2 * MAX_NESTING:
            raise InputError(f"the nesting is past the limit of {MAX_NESTING} levels")
        self.stream, self.depth = Stream(pieces), depth
        self.kept: list[Piece] = []
        for piece in self.stream:
            self._add(piece)

    def _inner(self, pieces: Sequence[Piece]) -> list[Piece]:
        return stripped(_Tidier(pieces, self.depth + 1).kept)

    def _argument(self) -> list[Piece]:
        return self._inner(self.stream.argument())

    def _braced(self, at: Piece, inside: Sequence[Piece]) -> None:
        self.kept += [at.saying("{"), *inside, at.saying("}")]

    def _add(self, piece: Piece) -> None:
        text, stream, kept = piece.text, self.stream, self.kept
        before = kept[-1].text if kept else ""
        if text in _MACROS:
            stream.push(_MACROS[text].given(piece, stream))
        elif _LAYOUT.fullmatch(text):
            self._layout(piece)
        elif text == r"\label":
            kept.append(piece.saying(rf"\label{{{written(stream.argument())}}}"))
        elif text in (r"\tag", r"\footnote"):
            stream.accept("*")
            self._reason(piece, stream.argument(), REASON)
            kept.append(piece.saying(" "))
        elif text in (r"\intertext", r"\shortintertext"):
            note = stream.argument()
            self._reason(piece, note, *[REASON] * bool(PROVISO.fullmatch(written(note).lower())), NOTE)
            kept.append(piece.saying(ROW))
        elif text == ROW:
            stream.accept("*")
            self._option(r"[-+\d. ]*(?:pt|e[mx]|[cm]m|in|\\[a-z]+)")
            kept.append(piece)
        elif before + text in ("<=", ">=", DEFINING, DEFINED) or (last_text(kept), text) == (":", "="):
            kept[:] = stripped(kept)
            kept[-1] = kept[-1].saying(kept[-1].text + text)
        elif text == "." and before in (".", r"\ldots"):
            kept[-1] = piece.saying(r"\ldots")
        elif text == r"\not":
            following = stream.take().text
            kept.append(piece.saying(r"\ne" if following == "=" else r"\nleq"))
        elif _SIZE.fullmatch(text):
            self._sized(piece)
        elif text in (r"\overset", r"\stackrel", r"\underset"):
            self._stacked(piece)
        elif text in _TEXT or (text == r"\mathrm" and last_text(kept) in (GAP, TAB)):
            self._words(piece)
        elif grid := _GRID.fullmatch(text):
            self._grid(piece, grid[1])
        else:
            self._formula(piece)

    def _formula(self, piece: Piece) -> None:
        text, stream = piece.text, self.stream
        if text in (r"\underbrace", r"\overbrace"):
            inside = self._argument()
            note = stream.argument() if stream.accept("_" if text == r"\underbrace" else "^") else []
            if written(note) in _TEXT | _TAKERS:  # as in _\text{…}
                note = [*note, piece.saying("{"), *stream.argument(), piece.saying("}")]
            self._group(piece, inside)
            if re.match(r"[<>]|\\[lg]eq?(?![a-z])|=\s*0$", written(note)):  # a bound on what the brace holds
                note = [*inside, piece.saying(" "), *note]
            self.kept.append(piece.saying(f"{NOTE}{written(note)}}}"))
        elif text in _SWITCHES:
            self.kept.append(piece.saying(_SWITCHES[text]))
            self._braced(piece, self._inner(list(stream)))
        elif text in (r"\frac", r"\dfrac", r"\tfrac"):
            self.kept.append(piece)
            self._braced(piece, self._argument())
            self._braced(piece, self._argument())
        elif text == "{":
            self._group(piece, self._inner(stream.until("}")))
        elif text in ("_", "^"):
            self._scripts(piece)
        elif text == "]" and last_text(self.kept) == r"\in":  # the interval ]0, 1[
            self.kept += [piece.saying("("), *self._inner(stream.until("[")), piece.saying(")")]
        else:
            self.kept.append(piece)

    def _scripts(self, mark: Piece) -> None:
        """A subscript comes before a superscript, and a letter that another follows gets its braces."""
        first = self.stream.take()
        script = (
            [first, *self.stream.until("}"), first.saying("}")] if first.text == "{" else [first] * bool(first.text)
        )
        if mark.text == "^" and self.stream.peek() == "_":
            below, index = self.stream.take(), self.stream.argument()
            self.stream.push([below, below.saying("{"), *index, below.saying("}"), mark, *script])
            return
        if mark.text == "^" and len(script) > 3 and (cut := _transposed_at(script)):
            script = [*script[:cut], script[-1], mark, script[cut]]
        if mark.text == "_" and first.text.isalpha() and self.stream.peek().isalpha():
            script = [first.saying("{"), first, first.saying("}")]
        self.kept.append(mark)
        self.stream.push(script)

    def _layout(self, piece: Piece) -> None:
        if not piece.text.startswith(r"\end"):
            self._option("[tbc0-9.]+")
            if "alignedat" in piece.text:
                self.stream.argument()
        self.kept.append(piece.saying(" "))

    def _reason(self, at: Piece, note: Sequence[Piece], *kinds: str) -> None:
        self.kept += [at.saying(f"{kind}{written(note)}}}") for kind in kinds if is_reason(written(note))]

    def _option(self, pattern: str) -> None:
        """Drop an option of this form. Any other bracket belongs to the formula."""
        if self.stream.peek() == "[":
            opener, inside = self.stream.take(), self.stream.until("]")
            if not re.fullmatch(pattern, written(inside)):
                self.stream.push([opener, *inside, opener.saying("]")])

    def _sized(self, size: Piece) -> None:
        """Only a bar needs its size, which says whether it opens or closes."""
        following = self.stream.peek()
        if following in ("<", ">"):
            self.kept.append(self.stream.take().saying(r"\langle" if following == "<" else r"\rangle"))
        elif following in signs.spellings("|", "‖"):
            self.kept.append(size)
        else:
            self.stream.accept(".")

    def _stacked(self, piece: Piece) -> None:
        note, base = self.stream.argument(), self._argument()
        if written(base) not in RELATIONS:
            self.kept += [*base, piece.saying("_")] if piece.text == r"\underset" else [piece]
            self._braced(piece, self._inner(note))
        elif written(base) == "=" and re.fullmatch(r"(?:\\\w+|\W)*(?:def|\\Delta|\\triangle)\W*", written(note)):
            self.kept.append(base[0].saying(DEFINING))
        else:
            self.kept.append(base[0].saying(ASKED) if written(note) in ("?", "!") else base[0])
            self._reason(piece, note, REASON)

    def _words(self, piece: Piece) -> None:
        """The formulas within words come out of them."""
        rest, last = Stream(self.stream.argument()), last_text(self.kept)
        if last in ("_", "^"):
            return self._braced(piece, [piece.saying(f"{WORDS}{written(rest)}}}")])
        while rest.peek():
            words = "".join(part.text if part.text[0] != "\\" else " " for part in rest.until("$"))
            words = words.replace("{", "").replace("}", "").replace("~", " ")
            self.kept.append(piece.saying(words.strip() if words.strip() in tuple(".,;") else f"{WORDS}{words}}}"))
            self.kept += self._inner(rest.until("$"))
        return None

    def _grid(self, piece: Piece, name: str) -> None:
        """An array is a matrix in brackets, and cases after a brace. With nothing before it, it only sets out rows."""
        if name == "array":
            self.stream.option()
            self.stream.argument()
        inside, depth = [], 1
        for part in self.stream:
            if not (depth := depth + (part.text == piece.text) - (part.text == rf"\end{{{name}}}")):
                break
            inside.append(part)
        inside, cases = self._inner(inside), name.endswith("cases")
        if last_text(self.kept) == r"\{":
            self.kept, cases = stripped(self.kept)[:-1], True
        printed = [part for part in self.kept if not part.text.startswith(r"\label{")]
        alone = last_text(printed) in ("", ROW, GAP, ",") and self.stream.peek() not in RELATIONS
        if alone and any(part.text in RELATIONS for _, part in outermost(inside)):
            self.kept += [*inside, piece.saying(","), piece.saying(ROW)]
            return
        name = "cases" if cases else "pmatrix" if last_text(self.kept) in ("(", "[") else name
        self.kept += [piece.saying(rf"\begin{{{name}}}"), *inside, piece.saying(rf"\end{{{name}}}")]

    def _group(self, at: Piece, inside: list[Piece]) -> None:
        """Braces do not print. They stay around an argument, and where the print could be read in another way."""
        before, after = last_text(self.kept), self.stream.peek()
        bracketed = inside and inside[0].text == "(" and not any(True for _ in outermost(inside))
        if before[1:] in STYLES and re.fullmatch(rf"{STEM}(?=\s*_){SUBSCRIPT}", written(inside)):  # as in \bar{x_k}
            cut = next(k for k, part in enumerate(inside) if part.text == "_")
            self.stream.push(inside[cut:])
            return self._braced(at, inside[:cut])
        if before in _TAKERS or before == "]" or (signs.is_function(before) and not bracketed):
            return self._braced(at, inside)
        one_term = not any(part.text in "+-/" for _, part in outermost(inside)) and after not in ("^", "_")
        set_apart = before in _LOOSE | OPENING and after in {"-", ".", r"\label", *_LOOSE, *CLOSING}
        if one_term or set_apart or re.fullmatch(rf"{STEM}(?:_\{{[^{{}}]*\}})?|[-+]?", written(inside)):
            self.kept += [at.saying(" "), *inside] + [at.saying(" ")] * (after not in ("^", "_", "'"))
        else:
            self._braced(at, inside)
        return None


def _transposed_at(script: Sequence[Piece]) -> int:
    """Where the ⊤ stands in the braces of x^{*⊤} or x^{k⊤}; 0 for any other script."""
    *head, last = stripped(script[:-1])
    return len(head) if signs.KINDS.get(last.text) == "ᵀ" and last_text(head) not in ("{", "-") else 0


def _double_bars(pieces: list[Piece]) -> Iterator[Piece]:
    """|| is a norm's bar, in a display that has no single one."""
    runs = re.findall(r"\|+", "".join("|" if piece.text == "|" else " " for piece in pieces))
    doubled, first = all(len(run) % 2 == 0 for run in runs), True
    for piece in pieces:
        if piece.text != "|" or not doubled:
            yield piece
        elif not (first := not first):
            yield piece.saying(r"\|")


def tidied(pieces: Sequence[Piece]) -> list[Piece]:
    kept = stripped(list(_double_bars(_Tidier(pieces, 0).kept)))
    is_system = kept and kept[0].text == r"\{" and sum(piece.nesting for piece in kept) == 1
    return kept[1:] if is_system else kept
