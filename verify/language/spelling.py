"""The spellings of one name: eta, η and \\eta; x1, x_1 and x₁; xbar, x̄ and \\bar{x}; x^* and x^\\star."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

_GREEK = "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau upsilon phi chi psi"
_CAPITALS = "Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega"
_LETTERS = f"{_GREEK} omega {_CAPITALS} varphi vartheta ell"
COMMANDS = dict(zip("αβγδεζηθικλμνξπρστυϕχψωΓΔΘΛΞΠΣΥΦΨΩφϑℓ", _LETTERS.split(), strict=True)) | {"ε": "varepsilon"}
GREEK = {name: letter for letter, name in COMMANDS.items()} | dict.fromkeys(("epsilon", "eps", "ϵ"), "ε")
# A style is written after its letter, as a combining mark. A font has none, and borrows one.
MARKS = {"bar": "\u0304", "hat": "\u0302", "tilde": "\u0303", "dot": "\u0307", "vec": "\u20d7"}
MARKS |= {"check": "\u030c", "breve": "\u0306", "underline": "\u0331"}
MARKS |= {"boldsymbol": "\u0332", "mathcal": "\u0330", "mathscr": "\u032d", "mathsf": "\u0323", "mathfrak": "\u032e"}
_SAME = {"overline": "bar", "widehat": "hat", "widetilde": "tilde"}
_SAME |= dict.fromkeys(("mathbf", "bm", "bold"), "boldsymbol")
STYLES = MARKS | {alias: MARKS[style] for alias, style in _SAME.items()}

SUPERSCRIPTS, SUBSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹", "₀₁₂₃₄₅₆₇₈₉"
RAISED = str.maketrans("0123456789-", SUPERSCRIPTS + "⁻")
LOWERED = str.maketrans(SUPERSCRIPTS + "⁻", "0123456789-")
LETTER = rf"[^\W\d_{SUPERSCRIPTS}{SUBSCRIPTS}ᵀⅆⅇⅈℤ]"
WORD = rf"(?:{LETTER}[\u0300-\u036f\u20d7]*)+"
COMMAND = r"\\[A-Za-z]+"
_GROUP = r"\{(?:[^{}]|\{[^{}]{0,40}\}){0,40}\}"
_STYLE = rf"\\({'|'.join(STYLES)})(?![A-Za-z])\s*"
_STYLED = rf"{_STYLE}(?:\{{\s*({COMMAND}|{WORD})\s*\}}|({COMMAND}|{LETTER}[\u0300-\u036f]*))"
STEM = rf"(?:{_STYLE}(?:\{{\s*{_STYLED}\s*\}}|{_STYLED})|{_STYLED}|{COMMAND}|{WORD})"
SUBSCRIPT = rf"(?:\s*_\s*(?:{_GROUP}|{COMMAND}|[^\W_]|[*+])|[{SUBSCRIPTS}]+)"
_LONG_SUBSCRIPT = rf"_?(?:\d|{LETTER})+"
_SUPERSCRIPT = rf"(?:\s*\^\s*(?:{_GROUP}|{COMMAND}|{LETTER}|[*+-])|['′]+|[⋆∗])"
_SCRIPTS = [re.compile(pattern) for pattern in (SUBSCRIPT, rf"(?=[_\d]){_LONG_SUBSCRIPT}", _SUPERSCRIPT)]
_NAME = re.compile(
    rf"(?P<stem>{STEM})(?P<before>{_SUPERSCRIPT})?"
    rf"(?P<below>{SUBSCRIPT}|(?=[_\d]){_LONG_SUBSCRIPT})?(?P<after>{_SUPERSCRIPT})?"
)
_PLAIN = str.maketrans(SUBSCRIPTS + "′⋆∗−", "0123456789'**-", "{}_^ \\")

# Endings of a name in a term: of a sequence whose index is above, of a curve, and of a matrix that acts as an operator.
ABOVE, CURVE = "^", "("
INVERSE, TRANSPOSE, TIMES = "⁻", "ᵀ", "·"
# The parts of a map that stand for a sum of vectors, and for the two halves of an operator on pairs.
VECTOR_SUM, COMPONENTS = "sum", ("first", "second")
PROBE = "?vector"  # the vector with which such a sum is multiplied


def as_declared(name: str) -> str:
    return name.rstrip(ABOVE + CURVE + INVERSE + TRANSPOSE + TIMES)


class Spelling(NamedTuple):
    """What all the spellings of a name share."""

    stem: str
    below: str = ""
    above: str = ""


def _script(text: str) -> str:
    text = re.sub(r"\\(?:text|mathrm)\b", "", text)
    words = GREEK | {"star": "*", "ast": "*", "prime": "'"}
    return re.sub("[A-Za-z]+|ϵ", lambda word: words.get(word[0], word[0]), text).translate(_PLAIN)


@lru_cache(maxsize=4096)
def spelling(name: str) -> Spelling:
    if not (parts := _NAME.fullmatch(name)):
        return Spelling(name)
    stem, marks = parts["stem"], ""
    while style := re.match(rf"{_STYLE}\{{?\s*", stem):
        stem, marks = stem[style.end() :].rstrip("} "), marks + STYLES[style[1]]
    if (style := re.fullmatch("(.+)(bar|hat|tilde|bm|bold)", stem)) and (len(style[1]) == 1 or style[1] in GREEK):
        stem, marks = style[1], marks + STYLES[style[2]]  # SymPy's way
    stem = GREEK.get(stem.removeprefix("\\"), stem) + "".join(sorted(marks))
    below, above = _script(parts["below"] or ""), _script((parts["before"] or "") + (parts["after"] or ""))
    is_sympys_star = parts["below"] in ("_star", "_ast") and not above  # μ_* and μ^* may be two bounds
    return Spelling(stem, "", "*") if is_sympys_star else Spelling(stem, below, above)


def in_scripts(name: str) -> frozenset[str]:
    """The names that a name's scripts may show it to depend on: the n and k of b_{nk}, and not those of λ_{min}."""
    _, below, above = spelling(as_declared(name))
    words = re.findall(f"{LETTER}+", f"{below} {above}")
    return frozenset(words).union(*(word for word in words if re.fullmatch("..|(?!min)[ijklmnst]+", word)))


def canonical(name: str) -> str:
    """One spelling for all."""
    stem, below, above = spelling(name)
    return stem + (below and (f"_{below}" if below.isalnum() else f"_{{{below}}}")) + _above(above)


def _above(script: str) -> str:
    return script if not script.strip("'") else f"^{script}" if len(script) == 1 else f"^{{{script}}}"


def name_ends(text: str, end: int, scripts: int = 2) -> Iterator[int]:
    """Where a name may end whose stem ends here."""
    yield end
    for pattern in _SCRIPTS if scripts else ():
        if script := pattern.match(text, end):
            yield from name_ends(text, script.end(), scripts - 1)
