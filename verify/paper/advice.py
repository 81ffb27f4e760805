"""The names that a formula uses, and for those that are not declared, a declaration to try."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress

from verify.kernel.sorts.signature import REAL, VECTOR
from verify.kernel.terms import Term
from verify.language.names import Declared, Map, Names
from verify.language.spelling import COMMANDS, STEM, STYLES, SUBSCRIPT, name_ends, spelling
from verify.language.tokens import Scanner, Unreadable
from verify.paper.pieces import Piece, written
from verify.paper.reading import INDICES, ONE_NAME

_LETTER = re.compile(rf"\\(?:{'|'.join((*COMMANDS.values(), 'epsilon', *STYLES))})(?![A-Za-z])|[^\W\d_]")
_NO_NAMES = re.compile(
    r"\\(?:begin|end|mathbb|operatorname)\s*\{[^{}]*\}|(?<![_{,])\\text\{[^{}]*\}|\\nabla\s*_\{.*?\}+"
)
_BOUND = re.compile(r"\\(?:sum|prod|lim)\s*_\s*\{\s*(\\?[A-Za-z]+)\s*(?:=|\\to)")
_MARK = re.compile(r"\^\s*(?:\{\s*)?(?:\*|\\star|\\ast|\\prime|\+(?!\d))|'")
_TRANSPOSE = r"\^\s*\{?\s*-?\s*(?:T|\\top|\\intercal|\\mathsf\{T\})"
REMAINDER = re.compile(r"(?<![A-Za-z])[Oo]\}?\s*\(")
_AT_A_POINT = re.compile(rf"\s*\(\s*({STEM}){SUBSCRIPT}?(?:\^\*)?\s*\)")
# From the most telling use to the least.
_KINDS = ("objective", "operator", "matrix", "curve", "vector", "function", "integer", "real")


def _kind(name: str, before: str, after: str) -> str:
    letter = spelling(name).stem[0]
    bars = len(re.findall(r"\\(?:\||[lr]?Vert)", before)) % 2 or before.count(r"\langle") > before.count(r"\rangle")
    applied = re.match(r"\s*\((?:[^()+-]|\([^()]*\))*\)", after)
    if re.search(r"\\nabla\s*$", before):
        return "objective"
    if applied and letter in "ABFGPT":
        return "operator"
    if applied and letter in "fgh":
        return "function"
    if letter.isupper() and (re.match(_TRANSPOSE, after) or r"\det" in before):
        return "matrix"
    is_bold = STYLES["bm"] in spelling(name).stem
    if ONE_NAME.match(after) or re.match(r"\s*\(\s*\\cdot\s*\)", after):
        return "curve" if bars or is_bold else "function"
    if letter in "abdgpqsuvwxyz" and (bars or is_bold or re.match(_TRANSPOSE, after)):
        return "vector"
    return "matrix" if is_bold and letter.isupper() else "integer" if name in tuple("ijkmnKNT") else "real"


def _uses(text: str, names: Names) -> Iterator[tuple[Declared | None, str, str]]:
    """Each name's meaning and spelling. If it has no meaning, the kind that this use suggests."""
    text = _NO_NAMES.sub(lambda found: r"\nabla " if "nabla" in found[0] else r" \det " * ("matrix" in found[0]), text)
    scanner, bound = Scanner(text, names), _BOUND.findall(text)
    while scanner.place < len(text):
        start = scanner.place
        scanner.place += 1
        with suppress(Unreadable):
            token = scanner.token_at(start)
            start, scanner.place = token.start, max(token.end, start + 1)
            stem = re.compile(rf"[^\W\d_](?=[A-Za-z])|{STEM}").match(text, start)
            is_name = token.kind in ("name", "unknown", "d", "T", "i") or (
                token.kind in ("e", "pi") and text.startswith("_", token.end)
            )
            if not stem or not _LETTER.match(text, start) or not is_name:
                continue
            ends = sorted(name_ends(text, stem.end()))
            end = max(k for k in ends if k == ends[0] or _is_name(text[ends[0] : k]))
            indexed = isinstance(token.meaning, Map) and token.meaning.indexed and not _MARK.search(text[start:end])
            if token.meaning is not None and (token.end >= end or indexed):
                yield token.meaning, text[start:end], ""
                if _is_applied(token.meaning, text[end:], names):
                    yield None, text[start:end], "operator"
                scanner.place = max(end, token.end)
            elif stem[0] not in bound and not (
                re.fullmatch(r"(?:\\mathsf\W*)?T\}?", stem[0]) and text[:start].rstrip("{- ").endswith("^")
            ):
                if names.meanings(text[start:end]):  # one letter of several that run together
                    yield names.meanings(text[start:end])[0], text[start:end], ""
                else:
                    yield None, text[start:end], _kind(text[start:end], text[:start], text[end:])
                scanner.place = end


def _is_applied(meaning: Declared, after: str, names: Names) -> bool:
    """Whether a name that is a vector so far stands as the w of w(z)."""
    point = _AT_A_POINT.match(after)
    is_family = isinstance(meaning, Map) and meaning.indexed and not meaning.curve and meaning.sort in VECTOR
    return bool(is_family and point and [x.sort in VECTOR for x in names.meanings(point[1])] == [True])


def _is_name(scripts: str) -> bool:
    """Whether these scripts belong to a name, as a power does not."""
    return scripts.lstrip()[0] in "_^'" and scripts.count("^") + scripts.count("'") <= len(_MARK.findall(scripts))


def scan(pieces: Sequence[Piece], names: Names) -> tuple[list[Declared], dict[str, list[str]]]:
    """The meanings of the declared names, and each other name with the kinds that its uses suggest."""
    meanings, unknown = [], defaultdict(list)
    for meaning, name, kind in _uses(written(pieces), names):
        if meaning is None:
            unknown[name].append(kind)
        else:
            meanings.append(meaning)
    return meanings, unknown


def approaches(pieces: Sequence[Piece], names: Names) -> tuple[tuple[str, str], ...]:
    """The comments to try for each O(·) of one number. An integer or a divisor grows, and another number vanishes."""
    text, found = written(pieces), []
    for remainder in REMAINDER.finditer(text):
        bound = re.split("[()]", text[remainder.end() :])[0]
        uses = list(_uses(bound, names))
        if len(uses) != 1:
            continue
        meaning, name, kind = uses[0]
        sort = meaning.sort if isinstance(meaning, Term) else kind
        if sort in REAL and not spelling(name).below:
            grows = sort == "integer" or re.search(r"/|frac|\^\{?-", bound)
            found.append(("as", rf"{name} \to " + (r"\infty" if grows else "0")))
    return tuple(dict.fromkeys(found))


def _as_declared(name: str) -> tuple[str, str]:
    """The stem, and the name as a declaration has it: with the plainest index, if it has one."""
    stem = re.match(STEM, name)
    _, below, above = spelling(name)
    indexed = re.fullmatch(rf"[{''.join(INDICES)}](?:[-+][\d/]+)?", below) and not above
    return (stem[0], f"{stem[0]}_k" if indexed else name) if stem else (name, name)


class Advice:
    """Collects the uses of undeclared names in a whole paper, so that each gets one kind."""

    def __init__(self) -> None:
        self._uses: dict[str, Counter[str]] = defaultdict(Counter)

    def undeclared(self, pieces: Sequence[Piece], names: Names) -> list[str]:
        unknown = scan(pieces, names)[1]
        for name, kinds in unknown.items():
            self._uses[spelling(name).stem].update(kinds)
        return list(unknown)

    def declaration(self, name: str) -> tuple[str, str]:
        """A kind, and the name to declare as that."""
        kind = min(self._uses[spelling(name).stem], key=_KINDS.index)
        stem, declared = _as_declared(name)
        if kind == "curve":
            return "vector", f"{name}(t)"
        if kind == "vector" and re.fullmatch(r"\d+|k", spelling(declared).below) and not spelling(name).above:
            declared = stem
        return kind, declared if kind in ("vector", "real") else name
