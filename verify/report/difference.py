"""A printed statement beside its repair, with what differs marked in the typeset mathematics."""

from collections.abc import Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import product
from xml.etree.ElementTree import Element

from markupsafe import Markup

from verify.evidence import Formula
from verify.report.mathml import Typeset, parse, typeset, typeset_tree

# With more of both lines marked than this, the marks show nothing.
_MOST = 0.5


@dataclass(frozen=True)
class Line:
    label: str
    body: Typeset


def compare(printed: Sequence[Formula], repaired: Sequence[Formula]) -> tuple[list[Line], list[Line]]:
    """Both statements, line by line. A line that is new, rewritten or moved is marked whole.

    A move counts, since the order of quantifiers may be all that a repair changes.
    """
    old: dict[int, Line] = {}
    new: dict[int, Line] = {}
    for change, i, j, k, m in SequenceMatcher(None, printed, repaired).get_opcodes():
        if change == "equal":
            for first, second in zip(range(i, j), range(k, m), strict=True):
                old[first] = new[second] = Line(printed[first].label, typeset(printed[first].body))
        for first, second in product(range(i, j), range(k, m)):
            if first not in old and second not in new and (pair := _edit(printed[first], repaired[second])):
                old[first], new[second] = pair
    return _with_the_rest_marked(printed, old), _with_the_rest_marked(repaired, new)


def _with_the_rest_marked(statement: Sequence[Formula], matched: dict[int, Line]) -> list[Line]:
    def whole(line: Formula) -> Line:
        body = typeset(line.body)
        return Line(line.label, Typeset(Markup("<mark>{}</mark>").format(body), body.width + 1))

    return [matched.get(index) or whole(line) for index, line in enumerate(statement)]


def _edit(printed: Formula, repaired: Formula) -> tuple[Line, Line] | None:
    """Two lines with their differences marked, if one is an edit of the other."""
    if printed.label != repaired.label or (old := parse(printed.body)) is None or (new := parse(repaired.body)) is None:
        return None
    _mark_children(old, new)
    if min(_marked_share(old), _marked_share(new)) > _MOST:
        return None
    return Line(printed.label, typeset_tree(old)), Line(repaired.label, typeset_tree(new))


def _marked_share(tree: Element) -> float:
    def length(node: Element) -> int:
        return len("".join(node.itertext()))

    return sum(map(length, tree.iterfind(".//*[@class='differs']"))) / (length(tree) or 1)


def _content(node: Element) -> tuple[object, ...]:
    """What a node says. Attributes are left out, since spacing depends on the neighbours."""
    return node.tag, node.text, *map(_content, node)


def _mark(node: Element, kind: str = "differs") -> None:
    if node.tag == "mtr":  # a row draws no box of its own
        for entry in node:
            _mark(entry, "entry")
    elif node.tag != "mspace":
        node.set("class", kind)


def _mark_children(old: Element, new: Element) -> None:
    before, after = [_content(node) for node in old], [_content(node) for node in new]
    if old.tag not in ("math", "mrow", "mtd", "msqrt") and len(before) == len(after):
        # Entries, and the parts of a fraction or a power, correspond by position.
        blocks = [(i, i + 1, i, i + 1) for i in range(len(before)) if before[i] != after[i]]
    else:
        opcodes = SequenceMatcher(None, before, after).get_opcodes()
        blocks = [(i, j, k, m) for change, i, j, k, m in opcodes if change != "equal"]
    for i, j, k, m in blocks:
        _mark_block(old[i:j], new[k:m])


def _mark_block(old: list[Element], new: list[Element]) -> None:
    """Descend into the groups of one kind that a changed run holds on both sides, and mark the rest."""
    groups = [[node for node in side if len(node)] for side in (old, new)]
    kinds = [[(node.tag, node.find(".//mtable") is None) for node in side] for side in groups]
    matched: set[Element] = set()
    for i, k, size in SequenceMatcher(None, kinds[0], kinds[1]).get_matching_blocks():
        for first, second in zip(groups[0][i : i + size], groups[1][k : k + size], strict=True):
            matched |= {first, second}
            _mark_children(first, second)
            if first.tag == "mtd":
                _mark(first, "entry")
                _mark(second, "entry")
    for node in (*old, *new):
        if node not in matched:
            _mark(node, "entry" if node.tag == "mtd" else "differs")
