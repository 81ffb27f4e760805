"""The id of a link, from its label or else from its text."""

import hashlib
import re
from collections.abc import Sequence

from verify.paper.pieces import Piece
from verify.paper.tidying import ROW

_LABEL = r"\label{"
_LONGEST_SEGMENT = 48
Label = tuple[int, str]  # the last line of its row, and its name


def segment(text: str) -> str:
    """Text as a part of an id."""
    return re.sub(r"[^\w'-]+", "-", text).strip("-")[:_LONGEST_SEGMENT] or "paper"


def from_text(text: str, result: str) -> str:
    """It depends on nothing else in the paper but the result that the link belongs to."""
    return hashlib.sha256(f"{result} {text.replace(' ', '')}".encode()).hexdigest()[:8]


def without_labels(pieces: Sequence[Piece]) -> tuple[list[Piece], list[Label]]:
    kept, labels, waiting, depth = [], [], [], 0
    for piece in (*pieces, Piece(ROW, line=10**9)):
        if piece.text.startswith(_LABEL):
            waiting.append(piece.text[len(_LABEL) : -1])
            continue
        depth += piece.nesting
        if piece.text == ROW and (not depth or not piece.file):
            labels += [(piece.line, name) for name in waiting[:1]]
            waiting = []
        kept.append(piece)
    return kept[:-1], labels


def from_labels(lines: Sequence[int], labels: Sequence[Label]) -> list[str]:
    """The link on a line takes the next label of its display, or else the last. Links that share one are numbered."""
    names = [segment(next((name for end, name in labels if end >= line), labels[-1][1])) for line in lines if labels]
    return [f"{name}.{names[: k + 1].count(name)}" if names.count(name) > 1 else name for k, name in enumerate(names)]
