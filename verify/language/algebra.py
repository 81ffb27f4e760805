"""The algebra in a formula, plain or in LaTeX. It descends from connectives to atoms, and refuses what is ambiguous."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NoReturn

from flint import fmpq

from verify.kernel.functions import cases
from verify.kernel.sorts.signature import NUMBER, VECTOR
from verify.kernel.terms import FALSE, INFINITY, NOTHING, PI, TRUE, I, Term, call, number
from verify.language import building, limits
from verify.language.building import UNSIZED, E, divided, minus, multiplied
from verify.language.limits import excerpt
from verify.language.names import Map, Names
from verify.language.orders import Sides, order_relation
from verify.language.signs import CLOSERS, FUNCTIONS, RELATIONS
from verify.language.spelling import LOWERED, in_scripts
from verify.language.tokens import Scanner, Token

_CONSTANTS = {"e": E, "i": I, "pi": PI, "oo": INFINITY["+"], "true": TRUE, "false": FALSE, "undefined": NOTHING}
_CONNECTIVES = {"implies": 1, "iff": 1, "or": 2, "and": 3}
_STARTS = {"name", "number", "unknown", "I", "|", "‖", r"\frac", r"\begin", "cases", *_CONSTANTS, *FUNCTIONS, *CLOSERS}
_STARTS |= {"grad", "grad_x", "grad_y", "sum", "product", "integral", "limit", "O", "o"}
_AFTER_BASE = ("^", "raised", "ᵀ", "!")
_TRANSPOSE = r"(?:T|⊤|\\top(?![a-z])|\\intercal|\\(?:math(?:sf|rm)|text)\s*(?:T|\{T\}))"
_FROBENIUS = r"_(?:F|\{\s*(?:F|\\(?:mathrm|text)\{F\})\s*\})"
_WHOLE_SPACE = r"_\{\s*\\mathbb\s*\{R\}(?:\^(?:\w|\{[^{}]*\}))?\s*\}"
_PLAYER = re.compile(r"_\s*(\{)?\s*(?:\\(?:mathbf|boldsymbol|bm)\s*)?(?:([xy])|\{([xy])\})(?(1)\s*\})")


class FormulaReader(Scanner):
    """``relations`` holds each link of each chain, with the column of its sign."""

    # A paper's reader takes more in these places.
    _multiplied = staticmethod(multiplied)
    _inner_product = staticmethod(building.inner_product)
    _matrix_norm = staticmethod(building.frobenius_norm)

    def __init__(self, text: str, names: Names, sides: Sides) -> None:
        super().__init__(text, names)
        self.sides = sides
        self.relations: list[tuple[int, Term]] = []
        self._depth = 0
        self._bar = ""  # the bar that would close here
        self._factor_after_bar = False
        self._one_factor = True  # whether the last sum or product had no more
        self._indices: list[str] = []
        self._just_bound: set[Term | None] = set()  # what the last operators' variables mean after their reach

    @contextmanager
    def _nested(self, bar: str | None = "") -> Iterator[None]:
        if self._depth > limits.MAX_NESTING:
            self.refuse(f"the nesting is past the limit of {limits.MAX_NESTING} levels")
        outer = self._bar
        self._depth, self._bar = self._depth + 1, outer if bar is None else bar
        yield
        self._depth, self._bar = self._depth - 1, outer

    def _ambiguous(self, what: str, start: int | None = None) -> NoReturn:
        self.refuse(f"{what} is ambiguous; add brackets", start)

    def _formula(self, least: int = 1) -> Term:
        if self.accept("not"):
            with self._nested():
                left = Term("not", self._formula(4))
        else:
            left = self._chain()
        while (level := _CONNECTIVES.get(op := self.peek().kind, 0)) >= least:
            parts = [left]
            while self.accept(op):
                parts.append(self._formula(level + 1))
                if level == 1 and _CONNECTIVES.get(self.peek().kind) == 1:
                    self._ambiguous("a chain of implications")
            left = Term(op, *parts)
        return left

    def _chain(self) -> Term:
        left, signs, links = self._sum(), [], []
        while sign := self.accept(*RELATIONS):
            signs.append(sign.kind)
            if len(signs) > 1 and "!=" in (signs[0], sign.kind):
                self.refuse("a chain with ≠ is ambiguous; join its links with 'and'", sign.start)
            if sign.text == "!=" and self.is_latex and not self.text[sign.start - 1].isspace():
                self.refuse(r"!= is ambiguous in LaTeX; write \ne, or put a space after a factorial", sign.start)
            right = self._sum()
            link = order_relation(left, right, self.sides)
            if link is not None and sign.kind != "=":
                self.refuse("O(…) and o(…) may stand in an equation only", sign.start)
            links.append(building.related(sign.kind, left, right) if link is None else link)
            self.relations.append((sign.start + 1, links[-1]))
            left = right
        return Term("and", *links) if len(links) > 1 else links[0] if links else left

    def _sum(self) -> Term:
        outer, self._just_bound = self._just_bound, set()
        terms = [self._product()]
        while sign := self.accept("+", "-"):
            ended, term = set(self._just_bound), self._product()
            if not ended.isdisjoint(term.free):
                self._ambiguous("the reach of the operator before this sign", sign.start)
            terms.append(term if sign.kind == "+" else minus(term))
        self._just_bound = outer
        self._one_factor &= len(terms) == 1
        return building.added(terms)

    def _starts_factor(self) -> bool:
        kind = self.peek().kind
        return (kind in _STARTS and kind != self._bar) or self.follows("d", "/")

    def _product(self) -> Term:
        factors, after_slash = [self._signed()], False
        while (sign := self.accept("*", "/")) or self._starts_factor():
            if sign is None:
                self._check_juxtaposition(factors[-1], after_slash)
            start, after_slash = self.peek().start, sign is not None and sign.kind == "/"
            factor = self._signed()
            if sign is None and factor.value is not None and factors[-1].value is not None:
                self.refuse("two numbers side by side are ambiguous; write a product with *", start)
            if after_slash and len(factors) == 1:
                factors = divided(factors[0], factor)
            elif sign and sign.text in (r"\cdot", "·", "⋅") and factor.sort in VECTOR and factors[-1].sort in VECTOR:
                factors[-1] = self._inner_product([factors[-1], factor])
            elif sign is None and factor.sort in VECTOR and factors[-1].sort in VECTOR:
                factors[-1] = self._side_by_side(factors[-1], factor, start)
            else:
                factors.append(building.reciprocal(factor) if after_slash else factor)
        self._one_factor = len(factors) == 1
        return self._multiplied(factors)

    def _side_by_side(self, left: Term, right: Term, start: int) -> Term:
        self.refuse(building.TWO_VECTORS, start)

    def _check_juxtaposition(self, before: Term, after_slash: bool) -> None:
        token = self.peek()
        if after_slash:
            self._ambiguous("a product after /")
        if token.kind == "number" and not self.is_latex:
            self.unexpected("* before a number")
        if token.kind == "number" and not re.search(r"[})|]$|\\[,;]$", self.text[: token.start].rstrip()[-2:]):
            self.unexpected(r"\cdot before a number")
        if (
            before.value is not None
            and token.start == self.place
            and re.match(r"[eE](?!\^|\w)", self.text[token.start :])
        ):
            self.refuse("this may be a number whose exponent is missing; write a product with *")
        if token.kind == "|" and self._factor_after_bar:
            self._ambiguous("the pairing of the bars")

    def _signed(self) -> Term:
        negative = False
        while sign := self.accept("+", "-"):
            negative ^= sign.kind == "-"
        first, term = self.peek(), self._atom()
        if first.kind == "{":
            self._check_invisible(first, term)
        while token := self.accept(*_AFTER_BASE):
            if token.kind == "!" and self.peek().kind == "!":
                self._ambiguous("!!")
            term = call("factorial", term) if token.kind == "!" else self._raised(term, token)
            if token.kind != "!" and self.peek().kind in ("^", "raised", "!"):
                self._ambiguous("a second exponent")
        return minus(term) if negative else term

    def _raised(self, base: Term, mark: Token) -> Term:
        if mark.kind == "raised":
            return building.raised(base, _number(mark.text.translate(LOWERED)))
        if base.sort == "matrix" and mark.kind == "^" and self._transpose(inverse=True):
            return Term("transpose", base**-1)
        if base.sort in ("matrix", *VECTOR) and (mark.kind == "ᵀ" or self._transpose()):
            if base.sort == "matrix":
                return Term("transpose", base)
            with self._nested(None):
                factors: list[Term] = []
                while not factors or factors[-1].sort == "matrix":
                    factors.append(self._signed() if self._starts_factor() else self.unexpected("a vector"))
                return self._inner_product([base, self._multiplied(factors)])
        if mark.kind == "ᵀ":
            self.refuse("only a matrix or a vector has a transpose", mark.start)
        if self.peek().kind == "{":
            return building.raised(base, self._atom())
        first = self.peek()
        if first.kind == "(":
            exponent = self._signed()
        else:
            with self._nested(None):
                exponent = self._signed()
        typed = self.text[first.start : self.place]
        if typed.endswith("!") or (self.is_latex and re.match(r"-?\d[\d.]|[^(]*_|\+|-\D", typed)):
            self.refuse(f"the exponent {excerpt(typed)} is ambiguous; put it in braces", first.start)
        glued = self._starts_factor() and self.peek().start == self.place and not typed.endswith(")")
        if glued and not self.is_latex and (exponent.value is None or not base.free):
            self._ambiguous("the end of the exponent")
        return building.raised(base, exponent)

    def _transpose(self, inverse: bool = False) -> bool:
        mark = r"-\s*" * inverse + _TRANSPOSE
        found = self.match(rf"\{{\s*{mark}\s*\}}|{mark}")
        power = self.names.exact.get("T")
        if found and found[0].strip("{ -}") == "T" and isinstance(power, Term) and power.sort in NUMBER:
            self.refuse(r"^T is ambiguous, since T is declared; write ^\top or ^(T)", found.start())
        return bool(found)

    def _atom(self) -> Term:
        token = self.peek()
        if token.kind not in _STARTS and token.kind != "d":
            self.unexpected()
        with self._nested(None):
            return self._begun_by(self.take())

    def _begun_by(self, token: Token) -> Term:
        match token.kind:
            case "name":
                return self._named(token)
            case "number":
                return self._literal(token)
            case "I":
                return Term("identity", self._script()) if self.accept("_") else UNSIZED
            case "grad" | "grad_x" | "grad_y":
                part = self._gradient_part() if token.kind == "grad" else token.kind
                return self._named(self.expect("name"), part)
            case "|" | "|(" | "‖" | "‖(":
                return self._bars(token)
            case r"\frac":
                return multiplied(divided(self._argument(), self._argument()))
            case r"\begin":
                return self._environment()
            case "cases":
                return self._cases()
        if token.kind in CLOSERS:
            return self._bracket(token)
        if token.kind in FUNCTIONS:
            return self._function(token)
        return _CONSTANTS[token.kind] if token.kind in _CONSTANTS else self._unknown(token)

    def _list(self, *closers: str, bar: str = "") -> list[Term]:
        outer, self._bar = self._bar, bar
        items = [self._formula()]
        while self.accept(","):
            items.append(self._formula())
        self.expect(*closers)
        self._bar = outer
        return items

    def _argument(self) -> Term:
        """What a command or a script takes: a group, one digit, or one name."""
        if digit := self.match(r"\d"):
            return _number(digit[0])
        return minus(self._atom()) if self.accept("-") else self._atom()

    def _script(self) -> Term:
        if self.match(r"(?=-?\d[\d.])"):
            if self.is_latex:
                self.refuse("a script of several digits is ambiguous; put it in braces")
            return minus(self._atom()) if self.accept("-") else self._atom()
        return self._argument()

    def _power(self) -> Term | None:
        """That of a function's name, or of the d of a derivative."""
        if mark := self.accept("raised"):
            return _number(mark.text.translate(LOWERED))
        return self._script() if self.accept("^") else None

    def _literal(self, token: Token) -> Term:
        if token.text == "0" and self.accept("_"):
            sizes = self._list("}") if self.accept("{") else [self._script()]
            return Term("zeros", *sizes, *sizes[: 2 - len(sizes)])
        if self.is_latex and "e" in token.text.lower():
            self.refuse(rf"{excerpt(token.text)} is ambiguous in LaTeX; write \cdot 10^{{…}}", token.start)
        return _number(token.text)

    def _unknown(self, token: Token) -> NoReturn:
        name = token.text or "d"
        if name.lower() in ("nan", "inf", "infinity"):
            self.refuse(f"{name} is not a finite number", token.start)
        if self.text.startswith("(", token.end):
            self.refuse(f"unknown function {excerpt(name)}", token.start)
        known = f"the variables are {', '.join(self.names.exact)}" if self.names.exact else "a number is needed here"
        self.refuse(f"unknown name {excerpt(name)}; {known}", token.start)

    def _named(self, token: Token, part: str = "value") -> Term:
        function = token.meaning
        if isinstance(function, Term) and part == "value":
            if self._moving(token):
                self.refuse(f"{excerpt(token.text)} is declared as one value, and not as a sequence", token.start)
            if self.peek().kind == "_" and self.peek().start == token.end:
                self.refuse(f"unknown name: {excerpt(token.text)} is not declared with this subscript", token.start)
            return function
        if not isinstance(function, Map):
            self.refuse("only an objective has a gradient", token.start)
        if function.indexed:
            return self._member(function, part)
        primes = self.match(r"['′]+|\^\s*\{\((\d+(?:,\d+)*)\)\}") if function.sign is not None else None
        if not (opener := self.accept("(", *["["] * (function.part == "projection"))):
            self.refuse(f"{function.name} is a function; write {function.name}(...)", token.start)
        term = self._call(token, function, part, self._list(CLOSERS[opener.kind]))
        if primes and term.op != "unknown":
            self.refuse("only a function of numbers takes primes", token.start)
        if primes:
            return Term("unknown", *term.args, labels=(function.name, primes[1] or str(len(primes[0])), term.labels[2]))
        return term

    def _moving(self, name: Token) -> list[str]:
        """The indices of the sums and products around a name that stand in its scripts."""
        return sorted(in_scripts(name.text).intersection(self._indices))

    def _call(self, name: Token, function: Map, part: str, args: Sequence[Term]) -> Term:
        if self._moving(name):
            self.refuse(f"{excerpt(name.text)} is declared as one function, and not as a sequence", name.start)
        return building.mapped(function, part, args)

    def _member(self, sequence: Map, part: str) -> Term:
        opener = self.expect("_", "[", "(").kind
        index = [self._script()] if opener == "_" else self._list("]" if opener == "[" else ")")
        return building.mapped(sequence, part, index)

    def _gradient_part(self) -> str:
        player = self.match(_PLAYER.pattern)
        return f"grad_{player[2] or player[3]}" if player else "grad"

    def _bracket(self, token: Token) -> Term:
        if token.kind == "[" and self.peek().kind == "[":
            rows: list[list[Term]] = []
            while (not rows or self.accept(",")) and self.expect("["):
                rows.append(self._list("]"))
            self.expect("]")
            return building.block_matrix(rows)
        items = self._list(CLOSERS[token.kind])
        if token.kind == "⟨":
            self.match(_WHOLE_SPACE)
            return self._inner_product(items)
        if token.kind in "⌊⌈":
            return building.applied("floor" if token.kind == "⌊" else "ceiling", items)
        return items[0] if len(items) == 1 else Term("list", *items)

    def _check_invisible(self, brace: Token, inside: Term) -> None:
        """Braces that hold no argument do not print: 2{x + y} is 2x + y, {2x}^2 is 2x², and 2{-x} is 2 − x."""
        if self.token_at(brace.end).kind == "-" or (not self._one_factor and inside.op == "add"):
            self._ambiguous("a sum in braces", brace.start)
        if not self._one_factor and self.peek().kind in _AFTER_BASE:
            self._ambiguous("a power of a product in braces", brace.start)

    def _bars(self, token: Token) -> Term:
        bar = token.kind[0]
        inside, *more = self._list(CLOSERS.get(token.kind, bar), bar=bar if token.kind == bar else "")
        if more:
            self.refuse("write a norm of several vectors as ‖(u, v)‖", token.start)
        self._factor_after_bar |= token.kind == "|" and self._starts_factor() and self.peek().kind != "|"
        if bar == "‖" and not (frobenius := self.match(_FROBENIUS) if inside.sort == "matrix" else None):
            self.match(r"_(?:2|\{2\})")
        if bar == "‖" and inside.sort == "matrix":
            return self._matrix_norm(inside, named=bool(frobenius))
        return building.size_of(inside)

    def _operand(self, of: Token) -> list[Term]:
        """The arguments in brackets, or else one factor that nothing seems to continue."""
        if self.accept("("):
            return self._list(")")
        if self.peek().kind == "[" and not self.follows("[", "["):
            return [self._atom()]
        if not self._starts_factor() or of.kind == "gamma":  # Γ may be a name that is not declared
            self.refuse(f"{of.text or of.kind} is a function; write {of.text or of.kind}(...)", of.start)
        operand, following = self._signed(), self.peek().kind
        goes_on = self._starts_factor() and following not in FUNCTIONS
        if goes_on or (following == "/" and of.text != "√"):
            self._ambiguous(f"the reach of {of.text or of.kind}")
        return [operand]

    def _function(self, token: Token) -> Term:
        if token.text == r"\sqrt":
            index = self._list("]") if self.accept("[") else [number(2)]
            return building.root(self._argument(), index[0] if len(index) == 1 else Term("list", *index))
        base = self._script() if token.kind == "log" and self.accept("_") else None
        exponent = self._power()
        if exponent is not None and (exponent.value is None or exponent.value <= 0):
            self.refuse("this power of a function is ambiguous; put it after the argument", token.start)
        operand = self._operand(token)
        compound = self.is_latex and operand[0].op in ("add", "mul", "pow")
        if compound and token.kind in ("log", "trace") and self.follows("^"):
            self._ambiguous(f"whether the power is taken before {token.kind} or after")
        is_multiple = compound and operand[0].sort == "integer" and self.peek().kind in ("name", "pi", r"\frac")
        if is_multiple and token.kind in ("sin", "cos", "tan", "sinh", "cosh"):  # as in cos(k + 1)θ
            self._ambiguous(f"the reach of {token.text}")
        term = building.applied(token.kind, operand)
        term = term if base is None else term / call("log", base)
        return term if exponent is None else building.raised(term, exponent)

    def _cases(self, environment: bool = False) -> Term:
        if not environment:
            self.expect("(")
        pieces, otherwise = [], NOTHING
        while True:
            value = self._sum()
            self.accept(",")
            self.accept("&")
            if self.accept("otherwise"):
                otherwise = value
                break
            self.accept("if")
            pieces.append((self._formula(), value))
            if environment:
                self.accept(",")
            if not self.accept("\\\\" if environment else ",") or self.peek().kind == r"\end":
                break
        if not environment:
            self.expect(")")
        for condition, value in reversed(pieces):
            otherwise = cases(condition, value, otherwise)
        return otherwise

    def _environment(self) -> Term:
        name = (self.match(r"\{(d?cases|[pbv]matrix)\}") or self.unexpected("cases, pmatrix, bmatrix or vmatrix"))[1]
        outer, self._bar = self._bar, ""
        if name.endswith("cases"):
            term = self._cases(environment=True)
            self.accept(".", ",")
        else:
            rows = [[self._sum()]]
            while (mark := self.accept("&", "\\\\")) and self.peek().kind != r"\end":
                rows += [] if mark.kind == "&" else [[]]
                rows[-1].append(self._sum())
            term = building.block_matrix(rows)
        if not self.match(rf"(?:\\\\\s*)?\\end\{{{name}\}}"):
            self.unexpected(rf"\end{{{name}}}")
        self._bar = outer
        return Term("det", term) if name == "vmatrix" else term


def _number(text: str) -> Term:
    return number(fmpq(*limits.decimal(text).as_integer_ratio()))
