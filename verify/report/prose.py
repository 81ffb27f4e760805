"""Plain text with a little mathematics in it, made easier to read. It stays text: nothing in it is markup."""

import re
from functools import lru_cache

from markupsafe import Markup

from verify.language.spelling import GREEK, RAISED

_PYTHON = {
    rf"(?<![\w\\])(?:{'|'.join(GREEK)})(?![^\W_])": lambda found: GREEK[found[0]],
    r"(?<![\w.])(\d(?:\.\d+)?)e([-+]\d{1,9})\b": lambda found: _scientific(found[1], int(found[2])),
    r"\*\*(\d{1,9})(?![\d.])": lambda found: found[1].translate(RAISED),
    r"(?<=[\w)])\*\*(?=[\w(])": lambda _: "^",
    r"(?<=[\w)])\*(?=[\w(])": lambda _: "·",
    r"\bsqrt(?=\()": lambda _: "√",
    r"(?<=[\w)])\.T\b": lambda _: "ᵀ",
}
# A subscript follows a single letter, so that a name in snake case keeps its underscores.
_SCRIPT = re.compile(
    r"(?<=[^\W\d_])(?<![^\W\d_]{2})(?<!_.)_(?P<sub>[^\W_]{1,4}?)(?![A-Za-z\d_])"
    r"|(?<=[\w)])\^(?:\((?P<group>[^()]*)\)|(?P<sup>[-−]?\d+(?:\.\d+)?|[^\W\d_](?!\w)))"
)


def _scientific(digits: str, exponent: int) -> str:
    """A line can break at a hyphen, and not at a minus sign."""
    return f"{digits}×" * (digits != "1") + f"10^{exponent}".replace("-", "−")


def readable(text: str) -> str:
    """Text that a check wrote, with SymPy's and Python's notation replaced by a mathematician's."""
    for pattern, replacement in _PYTHON.items():
        text = re.sub(pattern, replacement, text)
    return text


@lru_cache(maxsize=4096)
def prose(text: str) -> Markup:
    """Text as HTML, with the scripts of ‖A_k‖ and τ^(1+c) lowered and raised."""
    parts: list[str] = []
    end = 0
    for found in _SCRIPT.finditer(text):
        tag = Markup("<sub>{}</sub>" if found["sub"] else "<sup>{}</sup>")
        parts += [text[end : found.start()], tag.format(found["sub"] or found["sup"] or found["group"])]
        end = found.end()
    return Markup().join([*parts, text[end:]])
