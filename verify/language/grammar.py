"""A whole formula: algebra, and the operators that bind a variable."""

import re

from verify.errors import InputError
from verify.kernel.sorts.signature import NUMBER, VECTOR
from verify.kernel.terms import INFINITY, ONE, ZERO, Term, number, subterms, variable
from verify.language import building, limits
from verify.language.algebra import FormulaReader
from verify.language.building import UNSIZED, binding
from verify.language.limits import excerpt
from verify.language.names import Names
from verify.language.remainders import PendingOrder
from verify.language.spelling import COMMAND, GREEK, LETTER, STEM, SUBSCRIPT, spelling
from verify.language.tokens import Token, Unreadable

_NEW_NAME = rf"{STEM}{SUBSCRIPT}?['′]*"
_DIFFERENTIAL = re.compile(
    rf"(?:[dⅆ∂]|\\mathrm\{{d\}}|\\partial)\s*((?:{'|'.join(GREEK)}|{COMMAND}|{LETTER})(?![A-Za-ce-z]){SUBSCRIPT}?['′]*)"
    rf"|{COMMAND}"
)
_AS = re.compile(r"\\text\s*\{\s*as\s*\}|\bas\b")
# What is declared of a variable that the text itself introduces.
_LOCAL = "local"

Approach = tuple[Term, Term, str]


class Parser(FormulaReader):
    """Reads one text."""

    _common_approach: Approach | None = None

    def whole(self) -> Term:
        if len(self.text) > limits.MAX_CHARACTERS:
            raise InputError(f"the formula is past the limit of {limits.MAX_CHARACTERS} characters")
        try:
            self._look_ahead()
            term = self._formula()
        except Unreadable:
            raise
        except InputError as error:  # the sorts do not fit, or a limit is passed
            self.refuse(str(error), max(self.place - 1, 0))
        if self._common_approach and (self.follows(",", "as") or self.follows("as")):
            self.accept(",")
            self.take()
            self._approach(self._variable())
        self.expect("")
        for name in sorted(part.labels[0] for part in term.free if part.labels[2:] == (_LOCAL,)):
            self.refuse(f"unknown name {excerpt(name)} outside its integral", self.text.find(name))
        if not term.free.isdisjoint(building.OPEN_SIZES):
            self.refuse(building.NO_SIZE, max(self.text.rfind(r"\begin"), self.text.rfind("[["), 0))
        if "identity" in term.ops and UNSIZED in subterms(term):
            self.refuse("nothing gives I a size; write I_n", self.text.find("I"))
        return term

    def _look_ahead(self) -> None:
        """The variable of an integral, and "as n → ∞", come after the text that needs them."""
        if re.search(r"int|∫|\|_", self.text):
            for name in list(dict.fromkeys(filter(None, _DIFFERENTIAL.findall(self.text))))[: limits.MAX_NESTING]:
                if not self.names.meanings(name):
                    self.names = self.names.including(name, _local(name, "real"))
        if (found := _AS.search(self.text)) and "as" not in self.names.exact:
            self.place = found.end()
            self._common_approach = self._approach(self._variable())
            self.place = 0

    def _begun_by(self, token: Token) -> Term:
        match token.kind:
            case "sum" | "product":
                return self._ranged(token)
            case "integral":
                return self._integral(token)
            case "limit":
                return self._limit(token)
            case "O" | "o":
                return self._remainder(token)
            case "d":
                return self._derivative(token)
            case r"\frac" if self.follows("{", "d"):
                self.take()
                return self._derivative(self.take(), braces=True)
            case r"\frac" if self.match(r"(?=\{\s*d(?:[^{}]|\{[^{}]*\})*\}\s*\{\s*d\s*[\\A-Za-z])"):
                self.refuse(r"this is ambiguous, since d is declared; write \mathrm{d}, or use \cdot", token.start)
        return super()._begun_by(token)

    def _derivative(self, d: Token, braces: bool = False) -> Term:
        def order() -> Term:
            return ONE if (times := self._power()) is None else times

        whole_order = order()
        body = self._product() if braces and self.peek().kind != "}" else None
        if not all(self.accept(kind) for kind in (("}", "{", "d") if braces else ("/", "d"))):
            self._unknown(d)
        steps = [(self._variable(), order())]
        while braces and self.expect("}", "d").kind == "d":
            steps.append((self._variable(), order()))
        orders = [times.value for _, times in steps]
        if whole_order is not (steps[0][1] if len(steps) == 1 or None in orders else number(sum(filter(None, orders)))):
            self.refuse("the orders of the derivative differ", d.start)
        points = {}
        if self.match(r"(?:\\[bB]igg?)?\|_\{"):
            x = self._variable()
            self.expect("=")
            points[x] = self._sum()
            self.expect("}")
        if body is None:
            body, *more = self._operand(d)
            if more or self.peek().kind in ("^", "raised", "/") or self._starts_factor():
                self._ambiguous("the reach of the derivative")
        for x, times in reversed(steps):
            if x.sort == "integer":
                self.refuse(f"nothing can be differentiated by the integer {x}; declare it real", d.start)
            body = Term("derivative", *binding(x, x.sort, body), points.pop(x, x), times)
        if points:
            self.refuse("write one derivative at a point as d/dx|_{x=a}(...)", d.start)
        return body

    def _variable(self) -> Term:
        token = self.peek()
        if token.kind == "unknown":
            self._unknown(token)
        x = self.names.value(token.text) if token.kind == "name" else None
        if x is None or x.op != "variable" or x.sort in VECTOR:
            self.unexpected("a variable")
        self.take()
        return x

    def _new_name(self) -> str:
        found = self.match(_NEW_NAME) or self.unexpected("a variable")
        return found[0]

    def _body(self, name: str, x: Term) -> Term:
        """A product in which the name means x. A sum that follows is outside, so it must not use the name."""
        outer, indices = self.names, self._indices
        self.names = outer.including(name, x)
        self._indices = [*indices, spelling(name).stem] if x.sort == "integer" else indices
        start, body = self.peek().start, self._product()
        self.names, self._indices = outer, indices
        if (hidden := self._in_scripts().value(name)) in body.free:
            self.refuse(f"it is ambiguous whether the {name} within a defined name moves here; write it out", start)
        self._just_bound.add(hidden)
        return body

    def _in_scripts(self) -> Names:
        return self.names

    def _ranged(self, token: Token) -> Term:
        self.expect("_")
        closer = "}" if self.expect("{", "(").kind == "{" else ")"
        if self.match(rf"(?={_NEW_NAME}\s*=)"):
            name, _, low = self._new_name(), self.expect("="), self._sum()
            self.expect(closer)
            self.expect("^")
            high = self._script()
        else:
            low, first, name = self._sum(), self.expect("<=", "<"), self._new_name()
            second, high = self.expect("<=", "<"), self._sum()
            self.expect(closer)
            if low.sort != "integer" or (high.sort != "integer" and (high, second.kind) != (INFINITY["+"], "<")):
                self.refuse(f"the ends of this {token.kind} must be integers", token.start)
            low = low + 1 if first.kind == "<" else low
            high = high - 1 if second.kind == "<" and high.sort == "integer" else high
        k = _local(name, "integer", self._depth)
        body = self._body(name, k)
        return self._over(token, k, body, low, high)

    def _over(self, token: Token, k: Term, body: Term, low: Term, high: Term) -> Term:
        if body.sort not in NUMBER:
            self.refuse(f"only a {token.kind} of numbers can be read", token.start)
        if token.kind == "product" and not self._one_factor and k not in body.args[-1].free:
            self._ambiguous("the reach of the product", token.start)
        return Term(token.kind, *binding(k, "integer", body), low, high)

    def _integral(self, token: Token) -> Term:
        if not self.accept("_"):
            self.refuse("an integral needs its limits", token.start)
        low = self._script()
        self.expect("^")
        high = self._script()
        body = ONE if self.follows("d", "name") else self._sum()
        if not self.accept("d"):
            self.unexpected(r"a differential such as dx, or \mathrm{d}x if d is declared")
        return Term("integral", *binding(self._variable(), "real", body), low, high)

    def _approach(self, x: Term) -> Approach:
        self.expect("->")
        point, side = self._sum(), self.accept("side")
        if x in point.free:
            self.refuse(f"the point that {x} tends to depends on {x}", self.place - 1)
        return x, point, "" if side is None else "+" if "+" in side.text else "-"

    def _limit(self, token: Token) -> Term:
        self.expect("_")
        closer = "}" if self.expect("{", "(").kind == "{" else ")"
        whole = self.accept("ℤ") and self.expect("∋")
        name = self._new_name()
        known = self.names.value(name)
        if known is None and not whole and name in ("i", "j", "k", "m", "n"):
            self.refuse(f"{name} may be an integer or a real number; declare it", token.start)
        whole_numbers = whole or (known is not None and known.sort == "integer")
        x = _local(name, "integer" if whole_numbers else "real", self._depth)
        _, point, side = self._approach(x)
        self.expect(closer)
        if point.sort == "infinite":
            side = "-" if point is INFINITY["+"] else "+"
        side = side or (self.sides(known, point) if known is not None and known.op == "variable" else "+-")
        return Term("limit", *binding(x, x.sort, self._body(name, x)), point, labels=(side,))

    def _remainder(self, token: Token) -> Term:
        if not self.accept("("):
            self._unknown(token)
        g, approach = self._sum(), self._common_approach
        if self.accept(",", ";"):
            if self.accept("("):
                x, _, point = self._variable(), self.expect(","), self._sum()
                approach = x, point, ""
                self.expect(")")
            else:
                x = self._variable()
                approach = self._approach(x) if self.peek().kind == "->" else (x, ZERO, "")
        self.expect(")")
        if approach is None:
            self.refuse(f"{token.kind}(…) needs its variable and point, as in O(1/n) as n -> oo", token.start)
        return PendingOrder(token.kind, g, *approach).term


def _local(name: str, sort: str, depth: int = 0) -> Term:
    """The depth keeps it apart from a variable of the same name further out."""
    stem, below, above = spelling(name)
    return variable(stem + (below and f"_{below}") + above, sort, _LOCAL + "'" * depth)
