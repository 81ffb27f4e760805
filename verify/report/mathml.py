"""LaTeX as MathML that wraps and fits: browsers neither break a formula into lines nor shrink it."""

import html
import re
from dataclasses import dataclass
from functools import lru_cache
from xml.etree.ElementTree import Element, ParseError, fromstring, tostring

from markupsafe import Markup, escape
from math_core import LatexError, LatexToMathML

from verify.evidence import Cell, Math

MAX_LATEX_LENGTH = 20_000
MAX_NESTING = 100

_UNCONVERTED = '<code class="unconverted">{}</code>'
_CONVERTER = LatexToMathML(fancy_error=False, allow_unreliable_rendering=True)
_RELATIONS = frozenset("=≠<>≤≥⩽⩾≈∼≡∈∉⊂⊆≺≻⪯⪰→↦⇒⇔⟹⟺")
_CONNECTIVES = frozenset("+−±∓∧∨∪∩")
_SEPARATORS = frozenset(",;:")
_FENCES = frozenset("()[]{}|‖⟨⟩")
_SCRIPTED = frozenset(("msub", "msup", "msubsup", "mmultiscripts"))
_STACKED = frozenset(("mfrac", "munder", "mover", "munderover"))


@dataclass(frozen=True)
class Typeset:
    """A cell as HTML. ``width`` estimates, in ems, the widest part that cannot be broken."""

    html: Markup
    width: float = 0

    def __html__(self) -> str:
        return self.html


@lru_cache(maxsize=4096)
def _convert(latex: str) -> str:
    mathml = _CONVERTER.convert_with_local_state(latex, displaystyle=False)
    # The converter writes HTML's entities, such as &ApplyFunction;, which an XML parser does not know.
    return re.sub(r"&\w+;", lambda entity: escape(html.unescape(entity[0])), mathml)


def parse(cell: Cell) -> Element | None:
    """A fresh tree of the cell's MathML; None for text, and for LaTeX that cannot be converted."""
    if not isinstance(cell, Math) or len(cell.latex) > MAX_LATEX_LENGTH:
        return None
    try:
        tree = fromstring(_convert(cell.latex))
    except (LatexError, ParseError, UnicodeError):
        return None
    level = [tree]
    for _ in range(MAX_NESTING):
        if any(not node.tag.startswith("m") for node in level):  # \eqref makes a link
            return None
        if not (level := [child for node in level for child in node]):
            return tree
    return None


def typeset(cell: Cell, tree: Element | None = None) -> Typeset:
    """A cell as HTML, from ``tree`` if it is parsed already. LaTeX that cannot be converted gives way to its text."""
    if tree is None and (tree := parse(cell)) is None:
        return Typeset(Markup(_UNCONVERTED).format(cell.text) if isinstance(cell, Math) else escape(cell))
    pieces = _pieces(tree)
    markup = "<wbr>".join(tostring(piece, encoding="unicode", short_empty_elements=False) for piece in pieces)
    return Typeset(Markup(markup), round(max(map(width, pieces)), 1))


def _pieces(tree: Element) -> list[Element]:
    """Cut a formula where a line may break: before a relation, after a sign or a comma, between matrices."""
    pieces: list[list[Element]] = [[]]
    for node in _unnested(tree):
        symbol = node.text if node.tag == "mo" and "form" not in node.attrib else None
        if pieces[-1] and (symbol in _RELATIONS or _follows_matrix(node, pieces[-1])):
            pieces.append([])
        if node.tag == "mspace" and not pieces[-1] and len(pieces) > 1:
            pieces[-2].append(node)  # space belongs at the end of a line
            continue
        binary = symbol in _CONNECTIVES and bool(pieces[-1]) and pieces[-1][-1].tag != "mo"
        pieces[-1].append(node)
        if symbol in _RELATIONS or binary:
            node.set("form", "infix")  # at either end of a piece it would be spaced as a sign
        if binary or symbol in _SEPARATORS or (node.tag == "mtext" and (node.text or "")[-1:].isspace()):
            pieces.append([])
    result = []
    for nodes in filter(None, pieces):
        result.append(Element("math", displaystyle="true"))
        result[-1].extend(nodes)
    return result or [tree]


def _has_matrix(node: Element) -> bool:
    return next(node.iter("mtable"), None) is not None


def _follows_matrix(node: Element, piece: list[Element]) -> bool:
    return _has_matrix(node) and any(map(_has_matrix, piece))


def _unnested(row: Element) -> list[Element]:
    """A row's nodes, with long bracketed groups opened, so that lines can break inside them too."""
    nodes = []
    for node in row:
        if node.tag == "mrow" and not node.attrib and width(node) > 18 and not _has_matrix(node):
            for fence in node.findall("mo"):
                if fence.text in _FENCES:
                    fence.set("stretchy", "false")
            nodes += _unnested(node)
        else:
            nodes.append(node)
    return nodes


def width(node: Element) -> float:
    """About how many ems a node takes in the bundled font."""
    if node.tag == "mtable":
        columns: dict[int, float] = {}
        for row in node:
            for index, entry in enumerate(row):
                columns[index] = max(columns.get(index, 0), width(entry) + 0.8)
        return sum(columns.values())
    parts = [width(child) for child in node]
    if node.tag in _SCRIPTED and parts:
        return parts[0] + 0.75 * max(parts[1:], default=0) + 0.05
    if node.tag in _STACKED:
        return max(parts, default=0) + 0.15
    if node.tag in ("msqrt", "mroot"):
        return sum(parts) + 0.9
    if node.tag == "mspace":
        return 1 if node.get("width") in ("1em", "2em") else 0.2
    text = node.text or ""
    if node.tag == "mo":
        return 1.3 if text in _RELATIONS else 1.2 if text in _CONNECTIVES else 0.55 * len(text)
    return sum(parts) + sum(0.74 if letter.isupper() else 0.52 for letter in text)
