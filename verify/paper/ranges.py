"""The range of an index, where it is a list or a set and so no formula."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from verify.paper.pieces import Piece, outermost, written
from verify.paper.tidying import RELATIONS

_START = re.compile(r"\w(?:(?:=|\\in\\\{)(\d+)(?:,|\\\})|\\in(?:\\mathbb\{?N|(\[)))")
_LIST = re.compile(r"\w(?:=|\\in\\\{)((?:\d+,)+)\\[lc]?dots(?:,([^,]+?))?(?:\\\})?")
_UP_TO = re.compile(r"\w\\in\[([^,]+)\]|(?:\d+[<≤])?\w≤([^<>=≤]+)")


class Range(NamedTuple):
    """``start`` is the number that a list or a set begins with. ℕ begins with 0, and [K] with 1.

    One that ``rises`` has every integer from its first up to ``end``, which is empty if there is no last.
    Of any other, ``end`` is the whole text. That includes ℕ, which some authors begin with 1.
    """

    start: int | None
    end: str
    rises: bool


def grouped(conditions: Sequence[Sequence[Piece]]) -> list[list[Sequence[Piece]]]:
    """The items of "k = 0, 1, …" arrive as conditions, and belong together."""
    groups: list[list[Sequence[Piece]]] = []
    for condition in conditions:
        is_item = RELATIONS.isdisjoint(piece.text for _, piece in outermost(condition))
        if is_item and groups and any(piece.text == "=" for piece in groups[-1][0]):
            groups[-1].append(condition)
        else:
            groups.append([condition])
    return groups


def range_of(items: Sequence[Sequence[Piece]]) -> Range:
    words = re.sub(r"\\leq?(?![a-z])", "≤", ",".join(map(written, items))).replace(" ", "")
    start = int(first[1] or bool(first[2])) if (first := _START.match(words)) else None
    if bound := _UP_TO.fullmatch(words):
        return Range(start, bound[1] or bound[2], rises=True)
    if listed := _LIST.fullmatch(words):
        shown, end = [int(number) for number in listed[1].split(",")[:-1]], listed[2] or ""
        falls = re.fullmatch(r"-.*|\d+", end) and not (end.isdigit() and int(end) > shown[-1])
        if shown == [*range(shown[0], shown[0] + len(shown))] and not falls:
            return Range(start, end, rises=True)
    return Range(start, words, rises=False)
