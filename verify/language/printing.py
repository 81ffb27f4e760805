"""Terms as text and as LaTeX, in the order in which they were typed. The text of a typed term can be read back."""

import re
from collections.abc import Iterable
from copy import copy
from enum import IntEnum
from functools import lru_cache
from itertools import count

from verify.evidence import Formula, Math
from verify.kernel.functions import NAMES
from verify.kernel.goals import Goal
from verify.kernel.sorts import SIGNATURES
from verify.kernel.terms import HALF, NOTHING, ONE, Term, number, product, subterms
from verify.language.remainders import as_bound
from verify.language.signs import BRACKETS, KINDS, LATEX, RELATIONS, TEXT
from verify.language.spelling import (
    COMMANDS,
    COMPONENTS,
    INVERSE,
    MARKS,
    PROBE,
    RAISED,
    TIMES,
    TRANSPOSE,
    VECTOR_SUM,
    as_declared,
    spelling,
)

# How tightly a printed term holds together. An OPEN one, such as ∑, would take in a factor that followed it.
Level = IntEnum("Level", "IMPLICATION OR AND NOT RELATION SUM OPEN PRODUCT POWER ATOM")
Printed = tuple[str, Level]

_INFIX = {"implies": Level.IMPLICATION, "iff": Level.IMPLICATION, "or": Level.OR, "and": Level.AND}
_INFIX |= dict.fromkeys(RELATIONS, Level.RELATION)
_INTEGRAL = "∫_{[2]}^{[3]} [1:OPEN][dx]"
_ASYMPTOTICS = "'as '[0]' → 0⁺ the eigenvalues of '[1]' are '[2]%s', and '[4]' more that equal '[3]"
# The form of an operator, or of one with its labels, by how tightly it holds together. [1] is an argument, and [1:SUM]
# one that needs brackets unless it holds like a sum. Words are in quotes, and %s is the first label.
_FORMS = {
    Level.ATOM: {
        "pi": "π", "nothing": "'undefined'", "origin": "0", "and": "'true'", "or": "'false'",
        "identity": "I_{[0]}", "zeros": "0_{[0], [1]}", "pseudoinverse": "([0])†",
    },
    Level.POWER: {"transpose": "[0:ATOM]ᵀ"},
    Level.OPEN: {
        "sum": "∑_{[0]=[2]}^{[3]} [1:PRODUCT]", "product": "∏_{[0]=[2]}^{[3]} [1:POWER]", "integral": _INTEGRAL,
        "limit": "lim_{[moving] → [point]} [1:PRODUCT]", "ultimate": "lim_{[moving] → ∞} [1:PRODUCT]",
    },
    Level.SUM: {
        "infinity:+": "∞", "infinity:-": "−∞", "values": "'the %ss of '[0:SUM]", "branch": "[0:SUM] + o([1])",
    },
    Level.RELATION: {
        "is": "[0:SUM]' is %s'", "among": "[0]' is among '[1]",
        "integrable": _INTEGRAL + "' converges'", "diverges:+": _INTEGRAL + " = ∞", "diverges:-": _INTEGRAL + " = −∞",
        "order": "[1:SUM] = %s([2]; [0] → [point])", "dominated": "[1:SUM] = %s([2]; [moving] → ∞)",
    },
    Level.NOT: {"not": "¬[0:ATOM]"},
    Level.IMPLICATION: {
        "forall": "∀[moving]: [1]",
        "converges": "[1:SUM]' converges as '[moving] → ∞",
        "eventually": "[1:SUM]' holds eventually as '[moving] → ∞",
        "tends": "[1:SUM]' tends to %s∞ as '[moving] → ∞",
        "family": "[1]' for each '[0]' among '[2]",
        "family:nonzero": "[1]', nonzero for small ε, for each '[0]' among '[2]",
        "asymptotics": _ASYMPTOTICS % "",
        "asymptotics:nonzero": _ASYMPTOTICS % "', each nonzero for every '[0] > 0",
    },
}  # fmt: skip
_FORM_OF = {key: (form, level) for level, forms in _FORMS.items() for key, form in forms.items()}
_PART = re.compile(r"'(?P<words>[^']*)'|\[(?P<field>\w+):?(?P<least>\w*)\]|lim|.")
_RESERVED = {*NAMES, "Re", "Im", "tr", "π", "Γ", "det", "lim", "cases", "if", "otherwise", "true", "false"} - {"gamma"}
_ESCAPES = {mark: "\\" + mark for mark in "{}$&#%_"} | {
    "\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}",
}  # fmt: skip
_SORTS = {"integer": "integer", "real": "real", "complex": "complex", "x": "vector", "y": "vector of the second space"}


def _words(text: str) -> str:
    return r"\text{" + "".join(_ESCAPES.get(mark, mark if mark.isprintable() else "?") for mark in text) + "}"


def _name(name: str, latex: bool) -> str:
    """A name that is no letter or word with scripts is quoted."""
    stem, below, above = spelling(name)
    base = stem.rstrip("".join(MARKS.values()))
    simple = re.fullmatch(
        rf"(?:[A-Za-z]+|[{''.join(COMMANDS)}]) [^\W_]*(?:[+,/-]\w+)* (?:[*+-]|'*|\([\w+/-]+\))",
        f"{base} {below} {above}",
    )
    if not simple or stem in _RESERVED or "_" in below:
        quoted = "“" + "".join(mark if mark.isprintable() else "?" for mark in name) + "”"
        return _words(quoted) if latex else quoted
    if not latex:
        below = below and (f"_{below}" if below.isalnum() else f"_{{{below}}}")
        return stem + below + (above.replace("'", "′") if "'" in above else above and f"^{above}")
    shown = f"\\{COMMANDS[base]}" if base in COMMANDS else base if len(base) == 1 else rf"\mathit{{{base}}}"
    for style, mark in MARKS.items():
        shown = rf"\{style}{{{shown}}}" if mark in stem else shown
    below = "".join(f"\\{COMMANDS[mark]} " if mark in COMMANDS else mark for mark in below)
    return shown + (below and f"_{{{below}}}") + (above if "'" in above else above and f"^{{{above}}}")


def _identity(term: Term) -> Term | tuple[str, str]:
    """What a name stands for. A function is the same one at every argument."""
    return (term.op, term.labels[0]) if term.op in ("unknown", "map") else term


def _without_minus(term: Term) -> Term | None:
    """The term after its leading minus sign, if it has one."""
    if term.value is not None:
        return number(-term.value) if term.value < 0 else None
    if term.op == "mul" and term.args and (first := _without_minus(term.args[0])) is not None:
        return product([first, *term.args[1:]])
    return None


def _entry(block: Term) -> Term:
    """A number in a matrix is held as a block of size 1."""
    is_number = block.op == "mul" and block.args[1:] == (Term("identity", ONE),) and block.args[0].sort != "matrix"
    return block.args[0] if is_number else block


def _is_divisor(term: Term) -> bool:
    return term.op in ("pow", "cpow") and term.sort != "matrix" and term.args[1].value == -1


class _Printer:
    def __init__(self, *wholes: Term, latex: bool) -> None:
        self.latex = latex
        self.names: dict[Term | tuple[str, str], str] = {}
        self._done: dict[Term, Printed] = {}
        free = frozenset().union(*(whole.free for whole in wholes))
        for part in subterms(*wholes):
            named = part.op in ("unknown", "map", "matrix") or (part.op == "variable" and part in free)
            if named and _identity(part) not in self.names:
                self.names[_identity(part)] = self._named(part)

    def _named(self, term: Term) -> str:
        """A matrix that acts as an operator is shown as that matrix, and a point of a curve with its time."""
        name = term.labels[0]
        if term.op == "map" and name.endswith(TIMES):
            above = "-" * (INVERSE in name) + (
                self._either("T", r"\top") if TRANSPOSE in name else "1" * (INVERSE in name)
            )
            return _name(as_declared(name), self.latex) + (above and f"^{{{above}}}")
        if point := re.fullmatch(r"([^\W\d_]\u0332?)(\([a-z\d+/-]+\))", name):
            return _name(point[1], self.latex) + point[2]
        return self._unused(name, self.names.values())

    def _unused(self, name: str, others: Iterable[str]) -> str:
        taken = set(others)
        return next(shown for k in count() if (shown := _name(name + "'" * k, self.latex)) not in taken)

    def _either(self, text: str, latex: str) -> str:
        return latex if self.latex else text

    def _words(self, text: str) -> str:
        return self._either(text, _words(text))

    def _sign(self, kind: str) -> str:
        return (LATEX if self.latex else TEXT).get(kind, kind)

    def _before(self, kind: str) -> str:
        """A sign that a letter may follow."""
        return self._sign(kind) + " " * (self.latex and LATEX.get(kind, " ")[-1].isalpha())

    def _upright(self, letter: str) -> str:
        """The constants e and i, and the d of calculus, give way to a variable of that name."""
        return self._sign(letter) if letter in self.names.values() else letter

    def _bracketed(self, inside: str, op: str = "list") -> str:
        opener, closer = BRACKETS[op]
        return self._before(opener) + inside + self._sign(closer)

    def show(self, term: Term, least: int = Level.IMPLICATION) -> str:
        if term not in self._done:
            self._done[term] = self._printed(term)
        shown, level = self._done[term]
        return shown if level >= least else self._bracketed(shown)

    def _list(self, terms: Iterable[Term]) -> str:
        return ", ".join([self.show(term) for term in terms])

    def _applied(self, name: str, inside: str) -> Printed:
        operator = rf"\operatorname{{{name}}}" if name.isascii() and name.isalnum() else _words(name)
        shown = self._sign(name) if name in TEXT else self._either(name, operator)
        return shown + self._bracketed(inside), Level.ATOM

    def _printed(self, term: Term) -> Printed:
        op, args = term.op, term.args
        if (positive := _without_minus(term)) is not None:
            return self._sign("-") + self.show(positive, Level.PRODUCT), Level.SUM
        if op in ("add", "mul", "and", "or") and len(args) == 1:
            return self._printed(args[0])
        if op in _INFIX and args:
            return f" {self._sign(op)} ".join([self.show(part, _INFIX[op] + 1) for part in args]), _INFIX[op]
        if op == "mul" or _is_divisor(term):
            return self._product(args if op == "mul" else (term,))
        if bound := as_bound(term):
            place = f"{self.show(bound.x)} {self._sign('->')} {self._point(bound.point, bound.side)}"
            return bound.letter + self._bracketed(f"{self.show(bound.g)}; {place}"), Level.ATOM
        if form := _FORM_OF.get(":".join((op, *term.labels))) or _FORM_OF.get(op):
            return self._filled(form[0], term), form[1]
        match op:
            case "number":
                top, _, bottom = term.labels[0].partition("/")
                return (self._fraction(top, bottom), Level.PRODUCT) if bottom else (top, Level.ATOM)
            case "variable" | "matrix":
                return self.names[term], Level.POWER if re.search("['^]", self.names[term]) else Level.ATOM
            case "i":
                return self._upright("i"), Level.ATOM
            case "add":
                return self._sum(args), Level.SUM
            case "pow" | "cpow":
                return self._power(*args), Level.POWER
            case "derivative":
                return self._derivative(term), Level.OPEN
            case "map" if term.labels[1] == VECTOR_SUM:
                return self._printed(args[0])
            case "map" if term.labels[1] in COMPONENTS:
                half = COMPONENTS.index(term.labels[1]) + 1
                return f"{self._function(term)}{self._bracketed(self._list(args))}_{half}", Level.ATOM
            case "dot" if args[1].labels[:1] == (PROBE,):
                return self._printed(args[0])
            case "unknown" | "map":
                return self._function(term) + self._bracketed(self._list(args)), Level.ATOM
            case "cases":
                return self._cases(term), Level.ATOM
            case "blocks":
                cells = [[_entry(cell) for cell in row.args] for row in args]
                return grid([list(map(self.show, row)) for row in cells], self.latex), Level.ATOM
        return self._call(term)

    def _arguments(self, term: Term) -> list["_Printer"]:
        """The printer for each. A bound variable gets a name that is not in use, or in O(·) and d/dx the known one."""
        if not (scope := SIGNATURES[term.op].scope):
            return [self] * len(term.args)
        bound, body, *rest = term.args
        inside = {_identity(part) for part in subterms(*term.args[1 : scope + 1])}
        others = (name for owner, name in self.names.items() if term.op != "order" or owner in inside)
        name = self._unused(bound.labels[0], others)
        if term.op == "derivative" and rest[0].op == "variable" and rest[0] not in body.free:
            name = self.names[rest[0]]
        inner = copy(self)
        inner.names, inner._done = {**self.names, bound: name}, {}
        return [inner if k <= scope else self for k in range(len(term.args))]

    def _filled(self, form: str, term: Term) -> str:
        printers, form = self._arguments(term), form.replace("%s", "".join(term.labels[:1]))

        def part(found: re.Match[str]) -> str:
            match found["field"]:
                case None if found["words"]:
                    return self._words(found["words"])
                case None:
                    before_field = form.startswith("[", found.end())
                    return (self._before if before_field else self._sign)(KINDS.get(found[0], found[0]))
                case "moving":
                    whole = f"{self._sign('ℤ')} {self._sign('∋')} " * (term.args[0].sort == "integer")
                    return whole + printers[0].show(term.args[0])
                case "point":
                    return self._point(term.args[-1], term.labels[-1])
                case "dx":
                    return self._either(" ", r" \, ") + printers[0]._upright("d") + printers[0].show(term.args[0])
            k = int(found["field"])
            return printers[k].show(term.args[k], Level[found["least"] or "IMPLICATION"])

        return _PART.sub(part, form)

    def _call(self, term: Term) -> Printed:
        name, *labels = term.labels if term.op in ("call", "principal") else (term.op, *term.labels)
        if name == "exp" and term.args[0] is ONE:
            return self._upright("e"), Level.ATOM
        inside = ", ".join(map(_Printer.show, self._arguments(term), term.args))
        if name not in BRACKETS:
            return self._applied(":".join((name, *labels)), inside)
        if (name == "norm" and len(term.args) > 1) or (name == "abs" and "|" in inside and not self.latex):
            inside = self._bracketed(inside)
        return self._bracketed(inside, name), Level.ATOM

    def _fraction(self, top: str, bottom: str) -> str:
        return self._either(f"{top}/{bottom}", rf"\frac{{{top}}}{{{bottom}}}")

    def _sum(self, terms: tuple[Term, ...]) -> str:
        shown = [self.show(terms[0], Level.SUM) if terms else "0"]
        for term in terms[1:]:
            positive = _without_minus(term)
            sign = "+" if positive is None else self._sign("-")
            shown += [sign, self.show(term if positive is None else positive, Level.OPEN)]
        return " ".join(shown)

    def _product(self, factors: tuple[Term, ...]) -> Printed:
        shown = ""
        for k, factor in enumerate(factors):
            if _is_divisor(factor) and self.latex:
                shown = rf"\frac{{{self.show(factors[0]) if k == 1 else shown or 1}}}{{{self.show(factor.args[0])}}}"
            elif _is_divisor(factor):
                shown += ("/" if shown else "1/") + self.show(factor.args[0], Level.POWER)
            else:
                part = self.show(factor, Level.PRODUCT)
                times = self._either("·", r" \cdot " if re.match(r"\d|\\frac|\\left\(-", part) else " ")
                shown += times + part if shown else part
        return shown or "1", Level.PRODUCT

    def _power(self, base: Term, exponent: Term) -> str:
        if exponent is HALF and base.sort != "matrix":
            return rf"\sqrt{{{self.show(base)}}}" if self.latex else "√" + self.show(base, Level.ATOM)
        shown = self.show(base, Level.ATOM)
        if self.latex:
            return f"{shown}^{{{self.show(exponent)}}}"
        if exponent.value is not None and exponent.sort == "integer":
            return shown + exponent.labels[0].translate(RAISED)
        above = self.show(exponent)
        return f"{shown}^{above}" if len(above) == 1 and above != "T" else f"{shown}^({above})"

    def _function(self, term: Term) -> str:
        name, part = self.names[_identity(term)], term.labels[1]
        if term.op == "map":
            return self._before(part) + name if part.startswith("grad") else name
        if set(part) <= {"0", ","}:
            return name
        name = f"{{{name}}}" if self.latex and re.search("['^]", name) else name
        primes = part in ("1", "2", "3") and not any(other.endswith(("'", "′")) for other in self.names.values())
        return name + self._sign("'") * int(part) if primes else f"{name}^{{({part})}}"

    def _cases(self, term: Term) -> str:
        rows = []
        while term.op == "cases":
            rows.append(self.show(term.args[1]) + self._either(" if ", r" & \text{if } ") + self.show(term.args[0]))
            term = term.args[2]
        if term is not NOTHING:
            rows.append(self.show(term) + self._either(" otherwise", r" & \text{otherwise}"))
        return r"\begin{cases}" + r" \\ ".join(rows) + r"\end{cases}" if self.latex else f"cases({', '.join(rows)})"

    def _point(self, point: Term, side: str) -> str:
        one_sided = side in ("+", "-") and point.sort != "infinite"
        return f"{self.show(point, Level.ATOM)}^{side}" if one_sided else self.show(point)

    def _derivative(self, term: Term) -> str:
        (bound, body, point, order), inner = term.args, self._arguments(term)[0]
        d, x, times = inner._upright("d"), inner.show(bound), "" if order is ONE else f"^{{{self.show(order)}}}"
        at = "" if self.names.get(point) == x else self._either("|", r"\Big|") + f"_{{{x}={self.show(point)}}}"
        return self._fraction(d + times, d + x + times) + at + self._bracketed(inner.show(body))


def grid(rows: Iterable[Iterable[str]], latex: bool) -> str:
    """A matrix, from its printed entries."""
    if latex:
        return r"\begin{bmatrix}" + r" \\ ".join(map(" & ".join, rows)) + r"\end{bmatrix}"
    return "[" + ", ".join(f"[{', '.join(row)}]" for row in rows) + "]"


def text(term: Term) -> str:
    return _Printer(term, latex=False).show(term)


def latex(term: Term) -> str:
    return _Printer(term, latex=True).show(term)


def _range(name: Term, printer: _Printer) -> str:
    if name.op == "matrix":
        return "real matrix, " + " × ".join(printer.show(size, Level.POWER) for size in name.args)
    if name.op == "unknown":
        sign = name.labels[2]
        return "smooth real function" + (sign and f" {TEXT[sign]} 0")
    return "map" if name.op == "map" else _SORTS[name.sort]


def goal_lines(goal: Goal) -> tuple[Formula, ...]:
    """What each name ranges over, the hypotheses and the conclusion. One name means one thing in all of them."""
    printer = _Printer(*goal.terms, latex=False)
    ranges: dict[str, dict[str, None]] = {}
    for part in subterms(*goal.terms):
        if _identity(part) in printer.names:
            ranges.setdefault(_range(part, printer), {})[printer.names[_identity(part)]] = None
    declared = "; ".join(f"{', '.join(names)} ({kind})" for kind, names in ranges.items())
    given = (Formula("given", printer.show(part)) for part in goal.given)
    return (*[Formula("for all", declared)] * bool(ranges), *given, Formula("then", printer.show(goal.then)))


@lru_cache(maxsize=4096)
def math(term: Term) -> Math:
    return Math(text(term), latex(term))
