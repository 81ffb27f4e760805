"""A printed statement beside its repair, with what differs marked in the typeset mathematics."""

from collections.abc import Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import zip_longest
from xml.etree.ElementTree import Element

from markupsafe import Markup

from verify.evidence import Formula
from verify.report.mathml import Typeset, parse, typeset


@dataclass(frozen=True)
class Line:
    label: str
    body: Typeset


def compare(printed: Sequence[Formula], repaired: Sequence[Formula]) -> tuple[list[Line], list[Line]]:
    """Both statements, line by line. A line with no counterpart of its label is marked whole."""
    sides: tuple[list[Line], list[Line]] = [], []
    for pair in _paired(printed, repaired):
        trees = [parse(line.body) if line else None for line in pair]
        comparable = trees[0] is not None and trees[1] is not None
        if trees[0] is not None and trees[1] is not None:
            _mark_children(trees[0], trees[1])
        same = pair[0] and pair[1] and pair[0].body == pair[1].body
        for side, line, tree in zip(sides, pair, trees, strict=True):
            if line:
                body = typeset(line.body, tree)
                if not (comparable or same):
                    body = Typeset(Markup("<mark>{}</mark>").format(body), body.width)
                side.append(Line(line.label, body))
    return sides


def _paired(printed: Sequence[Formula], repaired: Sequence[Formula]) -> list[tuple[Formula | None, Formula | None]]:
    """Match equal lines first, and then, between them, lines with one label."""
    pairs: list[tuple[Formula | None, Formula | None]] = []
    for _, i, j, k, m in SequenceMatcher(None, printed, repaired).get_opcodes():
        old, new = printed[i:j], repaired[k:m]
        labels = SequenceMatcher(None, [line.label for line in old], [line.label for line in new])
        for _, a, b, c, d in labels.get_opcodes():
            pairs += zip_longest(old[a:b], new[c:d])
    return pairs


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
    if old.tag != "mrow" and old.tag != "math" and old.tag != "mtd" and len(before) == len(after):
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
