"""The signs and words of formulas. One table says how each is printed, and how else it may be typed."""

from verify.kernel.functions import NAMES

# Each kind of token: its plain text, its LaTeX, and then its other spellings. A bar's kind says if it opens or closes.
_SIGNS = {
    "-": "− - –", "*": r"· \cdot × ⋅ \times", "^": "^ ^ **", "'": "′ '", "ᵀ": r"ᵀ ^{\top} \top \intercal ⊤",
    "=": "= = ==", "!=": r"≠ \ne \neq", "<": r"< < \lt", ">": r"> > \gt",
    "<=": r"≤ \le ⩽ \leq \leqslant \leqq", ">=": r"≥ \ge ⩾ \geq \geqslant \geqq",
    "and": r"∧ \land \wedge", "or": r"∨ \lor \vee", "not": r"¬ \lnot \neg", "∀": r"∀ \forall",
    "implies": r"⇒ \implies => ==> ⟹ \Rightarrow \Longrightarrow",
    "iff": r"⇔ \iff <=> ⟺ \Leftrightarrow \Longleftrightarrow",
    "->": r"→ \to \rightarrow", "ℤ": r"ℤ \mathbb{Z}", "∋": r"∋ \ni", "†": r"† ^{\dagger}",
    "(": r"( \left( \{", ")": r") \right) \}", "|": r"| | \vert", "‖": r"‖ \| \Vert ∥",
    "|(": r"| \left| \lvert", "|)": r"| \right| \rvert", "‖(": r"‖ \left\| \lVert", "‖)": r"‖ \right\| \rVert",
    "⟨": r"⟨ \left\langle \langle", "⟩": r"⟩ \right\rangle \rangle",
    "⌊": r"⌊ \left\lfloor \lfloor", "⌋": r"⌋ \right\rfloor \rfloor",
    "⌈": r"⌈ \left\lceil \lceil", "⌉": r"⌉ \right\rceil \rceil",
    "sum": r"∑ \sum", "product": r"∏ \prod prod", "integral": r"∫ \int int", "limit": r"lim \lim",
    "grad": r"∇ \nabla", "grad_x": r"∇ₓ \nabla_x", "grad_y": r"∇ᵧ \nabla_y", "O": r"O O \mathcal{O}",
    "pi": r"π \pi", "oo": r"∞ \infty infty inf infinity", "sqrt": r"√ \sqrt", "gamma": r"Γ \Gamma Gamma",
    "e": r"ⅇ \mathrm{e}", "i": r"ⅈ \mathrm{i}", "d": r"ⅆ \mathrm{d} ∂ \partial",
    "re": r"Re \operatorname{Re}", "im": r"Im \operatorname{Im}", "trace": r"tr \operatorname{tr} Tr",
}  # fmt: skip
# Words that are read, and never printed.
_SYNONYMS = {
    "ln": "log", "arcsin": "asin", "arccos": "acos", "arctan": "atan", "ceil": "ceiling", "sgn": "sign",
    "else": "otherwise", r"\dfrac": r"\frac", r"\tfrac": r"\frac",
}  # fmt: skip

FUNCTIONS = {*NAMES, "re", "im", "det", "trace", "sqrt", "sigmoid", "softplus"}
RELATIONS = ("<", "<=", ">", ">=", "=", "!=")
# The operators that are written as a pair of brackets.
BRACKETS = {
    "list": ("(", ")"), "dot": ("⟨", "⟩"), "floor": ("⌊", "⌋"), "ceiling": ("⌈", "⌉"),
    "abs": ("|(", "|)"), "norm": ("‖(", "‖)"), "operator norm": ("‖(", "‖)"),
}  # fmt: skip
CLOSERS = dict(BRACKETS.values()) | {"[": "]", "{": "}"}
_KEYWORDS = {"true", "false", "undefined", "cases", "if", "otherwise", "as", "T", "I", "o"}

TEXT, LATEX = ({kind: row.split()[column] for kind, row in _SIGNS.items()} for column in (0, 1))
KINDS = {spelling: kind for kind, row in _SIGNS.items() for spelling in row.split()}
KINDS |= {kind: kind for kind in (*_SIGNS, *FUNCTIONS, *_KEYWORDS)} | _SYNONYMS
KINDS |= {rf"\{word}": kind for word, kind in KINDS.items() if len(word) > 1 and word.isascii() and word.isalpha()}
KINDS |= {command: command for command in (r"\frac", r"\inf", r"\begin", r"\end")}  # none is a word of plain text
del KINDS[r"\gamma"]  # a letter like any other


def spellings(*kinds: str) -> set[str]:
    return {spelling for spelling, kind in KINDS.items() if kind in kinds}


def is_function(word: str) -> bool:
    return KINDS.get(word) in FUNCTIONS
