"""A display as chains of relations. Lines, spaces, punctuation and words decide where one chain ends."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from verify.errors import InputError
from verify.language.signs import KINDS, is_function, spellings
from verify.paper.pieces import Piece, last_text, outermost, stripped, typed, written
from verify.paper.tidying import (
    DEFINED,
    DEFINING,
    FOR_ALL,
    GAP,
    NOTE,
    PROVISO,
    REASON,
    RELATIONS,
    ROW,
    TAB,
    TENDS,
    WORDS,
    is_reason,
)

# It stands where two parts of a display may be one expression, or two.
UNCLEAR = "\N{BROKEN BAR}"

OPERATORS = spellings("-") | {"+", "/", r"\cdot", r"\times", r"\pm", r"\mp"}
_AS_WORDS = {sign: KINDS[sign] for sign in spellings("and", "or", "implies", "iff")}
_AS_WORDS |= dict.fromkeys(FOR_ALL, "for all") | {r"\exists": "exists", r"\because": "since", r"\therefore": "so"}
_AS_WORDS |= dict.fromkeys((r"\Leftarrow", r"\Longleftarrow", r"\impliedby", "⇐", "⟸"), "only if")
# What words do to the formulas around them. The first that fits counts.
_ROLES = {
    "logic": r"(?:or|either|not|unless|only if|otherwise|else|s\.? ?t|subject to|such that|for some)\b.*"
    r"|(?:there )?exists?\b.*",
    "iff": "iff|if and only if",
    "implies": "implies(?: that)?",
    "all": "for (?:all|any|every|each)",
    "condition": "if|for|when|whenever|where|with|provided(?: that)?|given|assuming|as long as",
    "as": "as",
    "and": r"and|(?:and )?(?:so|hence|thus|therefore|then)(?: that)?|i\.e|that is",
    "proviso": PROVISO.pattern,
    "remark": ".*",
}
_REASON = re.compile(r"[(\[]|(?:by|since|because|using|from|due)\b", re.IGNORECASE)
_EVERY = re.compile(r"\b(?:all|any|every|each|arbitrary)\b|\\forall|∀", re.IGNORECASE)
_NUMERAL = re.compile(r"(?:\\[dt]?frac|[\d{}/. ])+")
ELSEWHERE = "a condition elsewhere in the display may be meant for it too"
_FROM_ZERO = re.compile(r"[a-z](?:\\geq?0|=0,1,(?:2,)?\\[lc]?dots)?")
_TAG = re.compile(r"\(\s*(?:[\d.]*|i[ivx]*|vi*|\*+|\\star|\\ast|\\dagger)\s*\)|\\square|\\blacksquare|\\Box")


@dataclass
class Chain:
    """``conditions`` follow "if" or "for all" in the display; after the latter, ``general`` is set.
    ``quantified`` is all that follows a word like "all" anywhere in the display, whether it is understood or not.

    ``approach`` is the "n → ∞" of its O(·). ``arrow`` ties it to the chain before. ``doubt`` says why a link that is
    false as it stands may yet be what the author means. ``reasons`` are the relations that are given for a link's sign.
    """

    pieces: list[Piece]
    conditions: list[list[Piece]] = field(default_factory=list)
    stops: list[int] = field(default_factory=list)  # how many links stand before each condition
    elsewhere: list[list[Piece]] = field(default_factory=list)  # other links' conditions, which may be its own too
    reasons: list[tuple[Piece, str]] = field(default_factory=list)
    general: bool = False
    quantified: list[list[Piece]] = field(default_factory=list)
    approach: list[Piece] = field(default_factory=list)
    arrow: str = ""
    doubt: str = ""
    indented: bool = False
    remarks: list[list[Piece]] = field(default_factory=list)  # the relations within them
    beside: "Chain | None" = None  # the chain to its left in its first row

    def links(self) -> Iterator[tuple[list[Piece], Piece, list[Piece]]]:
        cuts = [-1, *_signs(self.pieces), len(self.pieces)]
        for start, sign, end in zip(cuts, cuts[1:], cuts[2:], strict=False):
            yield stripped(self.pieces[start + 1 : sign]), self.pieces[sign], stripped(self.pieces[sign + 1 : end])

    def add_condition(self, pieces: list[Piece]) -> None:
        self.conditions.append(pieces)
        self.stops.append(len(_signs(self.pieces)))

    def at(self, k: int) -> "Chain":
        """As it bears on its link k. Where several rows have conditions, a link has only the next ones."""
        reasons = [pair for pair in self.reasons if pair[0] == self.pieces[_signs(self.pieces)[k]]]
        mine = (0, next((stop for stop in self.stops if stop > k), 0)) if len(set(self.stops) - {0}) > 1 else self.stops
        conditions = [part for part, stop in zip(self.conditions, self.stops, strict=True) if stop in mine]
        elsewhere = [*self.elsewhere, *(part for part in self.conditions if part not in conditions)]
        return replace(self, conditions=conditions, elsewhere=elsewhere, reasons=reasons)


@dataclass
class _Part:
    """A formula, or some words, with the kinds of break before it. It is ``aligned`` if & stands at its relation."""

    pieces: list[Piece]
    breaks: set[str]
    role: str = ""
    aligned: bool = False


def _signs(pieces: Sequence[Piece]) -> list[int]:
    return [k for k, piece in outermost(pieces) if piece.text in RELATIONS]


def _role(piece: Piece, set_apart: bool) -> str:
    """Empty for a piece of a formula. One word that nothing sets apart is a name."""
    if not piece.text.startswith(WORDS) and piece.text not in _AS_WORDS:
        return ""
    words = _AS_WORDS.get(piece.text) or piece.text[len(WORDS) : -1]
    plain = " ".join(words.lower().split()).strip(" ()[].,:;")
    role = next(role for role, pattern in _ROLES.items() if re.fullmatch(pattern, plain))
    if role != "remark" or (set_apart and not is_function(words)):
        return role
    return "" if words.strip().isalpha() else "remark" if not plain or _REASON.match(words.strip()) else "proviso"


def _unwrapped(pieces: Sequence[Piece]) -> list[Piece]:
    """Without typed tags, and without the brackets around a remark or a condition that is set apart."""
    kept: list[Piece] = []
    opened: list[int] = []
    pieces = [piece for k, piece in enumerate(pieces) if piece.text != " " or (k and pieces[k - 1].text != " ")]
    for k, piece in enumerate(pieces):
        kept.append(piece)
        opened += [len(kept) - 1] * (piece.nesting > 0)
        if piece.nesting >= 0 or kept[start := opened.pop()].text not in ("(", "[") or opened:
            continue
        before = [ROW, *(other.text for other in kept[max(start - 4, 0) : start] if other.text != " ")][-1]
        after = next((other.text for other in pieces[k + 1 : k + 6] if other.text not in " .,"), ROW)
        inside, aside = stripped(kept[start + 1 : -1]), before in (GAP, TAB) and after == ROW
        if _TAG.fullmatch(written(kept[start:])) and (aside or (before, after) == (ROW, GAP)):
            del kept[start:]
        elif inside and ((role := _role(inside[0], aside)) or (aside and _signs(inside))):
            words = [] if role else [piece.saying(f"{WORDS}if}}")]
            kept[start:] = [piece.saying(GAP), *words, *inside, piece.saying(f"{WORDS})}}")]
    return kept


def _after_quantifier(pieces: list[Piece]) -> list[Piece]:
    """In "∀ x > 0: A" the colon ends the conditions. If more than A follows, it may mean "such that"."""
    pieces = stripped(pieces)
    colon = next((k for k, piece in outermost(pieces) if piece.text == ":"), 0)
    if not colon or _role(pieces[0], True) != "all":
        return pieces
    rest = pieces[colon + 1 :]
    while rest and rest[0].text in (" ", GAP):
        rest = rest[1:]
    if any(piece.text in (ROW, GAP, ",", ";") or _role(piece, True) for _, piece in outermost(rest[:-1])):
        return pieces
    return [*pieces[:colon], pieces[colon].saying(GAP), *rest]


def _parts(pieces: Sequence[Piece]) -> list[_Part]:
    parts: list[_Part] = []
    breaks, depth, grids = {ROW}, 0, 0
    for k, piece in enumerate(pieces):
        text = piece.text
        inside, depth = depth > 0, depth + piece.nesting
        grids += piece.nesting * text.startswith((r"\begin{", r"\end{"))
        last = parts[-1] if parts and not parts[-1].role else None
        decimal = text == "." and k + 1 < len(pieces) and pieces[k + 1].text.isdigit()
        waiting = last is not None and last_text(last.pieces) in RELATIONS | OPERATORS
        if inside and last:
            last.pieces.append(piece.saying(" ") if text in (ROW, TAB, GAP) and not grids else piece)
        elif text in (ROW, TAB, GAP, ",", ";", ".") and not decimal:
            breaks.add(text if text in (ROW, TAB, GAP) else ",")
            if last and text == TAB and ROW not in breaks and last_text(last.pieces) in RELATIONS:
                last.aligned = True
        elif text == " " or _TAG.fullmatch(text):
            if last and not breaks:
                last.pieces.append(piece.saying(" "))
        elif not waiting and (role := _role(piece, bool(breaks) and bool(parts) and ROW not in breaks)):
            parts.append(_Part([piece], breaks, role))
            breaks = set()
        else:
            if last and (not breaks or (text in RELATIONS and breaks <= {TAB, GAP})):
                last.pieces.append(piece)
                last.aligned |= TAB in breaks
            else:
                parts.append(_Part([piece], breaks))
            breaks = set()
    for part in parts:
        part.pieces = stripped(part.pieces)
    return parts


def _junction(chain: Chain, part: _Part, one_formula: bool) -> str:
    """How a part stands to the chain before it: it is "new", it "goes on", or that is "unclear"."""
    first, last = part.pieces[0].text, chain.pieces[-1].text
    complete = any(piece.text in RELATIONS for _, piece in outermost(chain.pieces))
    relates = bool(_signs(part.pieces))
    if last in RELATIONS | OPERATORS:
        return "unclear" if first == last == "-" else "goes on"  # some repeat a sign after the break
    goes_on = "unclear" if chain.beside and ROW in part.breaks else "goes on"
    if first in RELATIONS:
        return goes_on
    if "," in part.breaks:
        if (last + first).isdigit() and part.pieces[0][1:4] == (*chain.pieces[-1][1:3], chain.pieces[-1].column + 2):
            return "unclear"  # as in 1,000 or 0,5
        return "new" if complete and (relates or (ROW in part.breaks and first not in OPERATORS)) else "unclear"
    if first not in OPERATORS:
        return "new" if complete and relates and not one_formula else "unclear"
    if not (complete and relates) or one_formula:
        return goes_on
    if part.aligned:
        return "new" if first == "-" else "unclear"
    return goes_on if first != "-" or ({ROW, TAB} <= part.breaks and not chain.indented) else "unclear"


def _is_range(chain: Chain) -> bool:
    """Whether it may be the "x > 0" in "…, x > 0", or the "ηL ≤ 1"."""
    name = re.compile(r"(?:\\?\|)?\s*(?:\\[A-Za-z]+|[^\W\d])(?:_\{[^{}]*\}|_\w)?\s*(?:\\?\|)?")
    sides = [(sign.text, written(side)) for left, sign, right in chain.links() for side in (left, right)]
    claimed = [(sign, side) for sign, side in sides if sign not in (DEFINING, DEFINED)]
    return any(name.fullmatch(side) or (sign != "=" and _NUMERAL.fullmatch(side)) for sign, side in claimed)


def _is_about_index(pieces: Sequence[Piece], chain: Chain) -> bool:
    """Whether it is like the "k ≥ 1" of a chain with x_k in it."""
    k = re.match(r"[a-z](?![a-z]|\s*[_^('])", written(pieces))
    return bool(k and re.search(rf"[_^][{{(\s]*{k[0]}(?![a-z])", written(chain.pieces)))


class _Chains:
    def __init__(self, one_formula: bool, defines: bool) -> None:
        self.one_formula, self.defines = one_formula, defines
        self.quantified: list[list[Piece]] = []
        self.every = False  # whether the last words have one like "all"
        self.found: list[Chain] = []
        self.ranges: list[list[Piece]] = []  # the relations beside a chain that may be its conditions
        self.aside = Chain([])  # what the words before any formula say
        self.role, self.arrow = "", ""  # of the last words in this row, and of the last between two chains
        self.in_row = self.closed = False
        self.worded = False  # whether the row begins with words, which may be the left side of what follows

    @property
    def last(self) -> Chain:
        return self.found[-1] if self.found else self.aside

    def add(self, part: _Part) -> None:
        if ROW in part.breaks:
            self.role, self.in_row, self.worded = "", False, False
        if part.role:
            self._words(part)
        elif self.role:
            self._aside(part)
        elif self.defines and self.in_row and not self.closed and _is_about_index(part.pieces, self.last):
            self.role = "condition"
            self._aside(part)
        else:
            self._formula(part)

    def _words(self, part: _Part) -> None:
        words, role = part.pieces[0].text.removeprefix(WORDS).rstrip("}").strip(), part.role
        self.every = bool(_EVERY.search(words)) or (self.every and role == "and")
        if self.every and role == "proviso":  # as in \text{for all u}
            self.quantified.append(typed(words.split()[-1].strip(".,)")))
        if role == "logic":
            raise InputError(f"{words!r} makes it more than a chain of relations")
        may_restrict = self.role != "remark" and (self.in_row or not self.found)
        if role == "proviso" and (may_restrict or PROVISO.fullmatch(words.lower())):
            self.last.doubt = f"the display says {words!r}, which was not read"
        if role in ("implies", "iff"):
            self.role, self.arrow, self.closed = "", role, True
        elif role == "and":
            self.role = self.role if words == "and" else ""
            self.closed |= not self.role
        elif role in ("remark", "proviso"):
            ended = words.endswith((")", "]"))
            self.role = "" if ended else self.role or ("remark" if self.in_row or words[:1] in tuple("([") else "")
            self.worded = not (ended or self.in_row)
        else:
            self.role = role
            self.last.general |= role == "all"

    def _aside(self, part: _Part) -> None:
        chain, tends = self.last, any(piece.text in TENDS for piece in part.pieces)
        self.quantified += [part.pieces] * self.every
        if tends:
            chain.approach = part.pieces
        elif self.role not in ("all", "condition"):
            if _signs(part.pieces):
                chain.remarks.append(part.pieces)
                chain.reasons += [(chain.pieces[k], written(part.pieces)) for k in _signs(chain.pieces)]
        elif not (chain.conditions and part.breaks & {GAP, TAB} and _signs(part.pieces)):
            chain.add_condition(part.pieces)
        elif not self.found:
            self.quantified = self.quantified[: -1 if self.every else None]
            self._formula(part)
        elif _is_range(Chain(part.pieces)):
            chain.add_condition(part.pieces)
        else:
            raise InputError(f"{written(part.pieces)} may be a condition or a claim; give a claim a row of its own")

    def _formula(self, part: _Part) -> None:
        first = part.pieces[0]
        junction = _junction(self.last, part, self.one_formula) if self.found and not self.closed else "new"
        if junction == "new":
            chain = Chain([]) if self.found else self.aside
            chain.pieces, chain.arrow, chain.indented = part.pieces, self.arrow, {ROW, TAB} <= part.breaks
            chain.beside = self.last if self.in_row and not self.arrow else None
            if chain.beside and not (self.closed or self.defines) and _is_range(chain):
                chain.doubt = rf"{written(chain.pieces)} may be a condition; if it is one, put \text{{for}} before it"
                self.ranges.append(chain.pieces)
            self.found.append(chain)
        elif junction == "unclear" or self.worded:
            self.last.pieces += [first.saying(UNCLEAR), *part.pieces]
        else:
            repeated = first.text == self.last.pieces[-1].text
            self.last.pieces += [first.saying(" "), *part.pieces[repeated:]]
        self.role, self.arrow, self.in_row, self.closed, self.worded = "", "", True, False, False


def _without_reasons(pieces: Sequence[Piece]) -> tuple[list[Piece], list[tuple[Piece, str]]]:
    """Each reason belongs to the sign before it, or else to the first. A note belongs to the next."""
    reasons, signs = [], _signs(pieces)
    for k, piece in enumerate(pieces):
        if signs and piece.text.startswith(REASON):
            reasons += [(pieces[max((at for at in signs if at < k), default=signs[0])], piece.text[len(REASON) : -1])]
        elif piece.text.startswith(NOTE) and is_reason(note := piece.text[len(NOTE) : -1]):
            reasons += [(pieces[at], note) for at in signs if at > k][:1]
    return [piece for piece in pieces if not piece.text.startswith((REASON, NOTE))], reasons


def _refuse_cases(chains: Sequence[Chain]) -> None:
    """Rows that say different things of one left side, each with something beside it, do not hold together."""
    lefts = [written(left) for chain in chains if not chain.beside for left, _, _ in list(chain.links())[:1]]
    twice = [left for left in lefts if lefts.count(left) > 1 and not _NUMERAL.fullmatch(left)]
    if twice and any(chain.beside or chain.conditions for chain in chains):
        raise InputError(rf"its rows may be cases of {twice[0]}; write {twice[0]} = \begin{{cases}} … \end{{cases}}")


def _share_index(steps: Sequence[Chain]) -> None:
    """A "∀ k" after the last step, or a range that starts at 0, is said of all the steps that hold k."""
    last = steps[-1] if steps else Chain([])
    if _FROM_ZERO.fullmatch(",".join(map(written, last.conditions)).replace(" ", "")):
        for step in (step for step in steps if not step.conditions and _is_about_index(last.conditions[0], step)):
            step.conditions, step.general = last.conditions, last.general


def _doubt_arrows(chains: Sequence[Chain]) -> None:
    """In "A and B ⇒ C and D", A may be a premise and D a conclusion. In "a < b → c < d", the arrow may be ⇒."""
    tied = [bool(chain.arrow or after.arrow) for chain, after in zip(chains, [*chains[1:], Chain([])], strict=False)]
    for k, chain in enumerate(chains):
        if any(sign.text in (*TENDS, r"\longrightarrow") for _, sign, _ in list(chain.links())[1:-1]):
            chain.doubt = chain.doubt or r"the arrow in it may be an implication; if it is one, write \implies"
        if {"implies", "iff"} <= {other.arrow for other in chains}:
            chain.doubt = chain.doubt or "it is not clear which arrow in the display binds more tightly"
        if any(tied) and not all(tied[: k + 1]):
            chain.doubt = chain.doubt or "it is not clear how far the arrow in the display reaches"


def chains_of(pieces: Sequence[Piece], environment: str, defines: bool = False) -> list[Chain]:
    """The chains of a tidy display with no labels. Raises ``InputError`` if it is no list of chains."""
    depth = 0
    for piece in pieces:
        if (depth := depth + piece.nesting) < 0:
            raise InputError(f"the {piece.text} at line {piece.line}, column {piece.column} closes no bracket")
    if depth:
        raise InputError("a bracket in it is never closed")
    chains = _Chains(one_formula=environment.startswith(("multline", "dmath")), defines=defines)
    pieces, reasons = _without_reasons(pieces)
    for part in _parts(_after_quantifier(_unwrapped(pieces))):
        chains.add(part)
    for chain in chains.found:
        chain.reasons, chain.quantified = chain.reasons + reasons, chains.quantified
    if not chains.found and any(map(_signs, chains.aside.conditions)):
        raise InputError(r"nothing shows where its conditions end; put \quad after them")
    if len(chains.found) > 1 and not all(_signs(chain.pieces) for chain in chains.found):
        raise InputError("words or connectives in it join formulas that are not all relations")
    named = [written(left) for chain in chains.found for left, sign, _ in chain.links() if sign.text == DEFINING]
    if len(set(named)) < len(named):
        raise InputError("it defines one name twice; give each definition a display of its own")
    if defines:
        _refuse_cases(chains.found)
        _share_index(chains.found)

    def has_condition(chain: Chain) -> bool:
        """The range of one step's index leaves the other steps as they are."""
        return any(_signs(part) and not (defines and _is_about_index(part, chain)) for part in chain.conditions)

    conditions = [part for chain in filter(has_condition, chains.found) for part in chain.conditions]
    doubt = next((chain.doubt for chain in chains.found if chain.doubt), "")
    for chain in (chain for chain in chains.found if not chain.conditions):
        chain.doubt, chain.elsewhere = chain.doubt or doubt, conditions + chains.ranges
    _doubt_arrows(chains.found)
    return chains.found
