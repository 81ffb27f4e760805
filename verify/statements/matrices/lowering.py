"""A statement about matrices as a goal for the kernel."""

from collections.abc import Sequence

import sympy

from verify.kernel.goals import Goal
from verify.kernel.meaning import is_whole
from verify.kernel.sorts import SIGNATURES
from verify.kernel.spectra.games import has
from verify.kernel.terms import BOUND, Term, every, substituted, subterms, variable
from verify.language.branches import with_branches
from verify.language.from_sympy import declared_signs, to_term
from verify.language.setting import is_definition
from verify.statements.matrices.arguments import Hypotheses
from verify.statements.provisos import MATRIX_LEAVES, provisos


def _term(value: sympy.Basic | Term) -> Term:
    return value if isinstance(value, Term) else to_term(value)


def _conclusion(relation: str, symbol: sympy.Symbol | None, sides: Sequence[Term]) -> Term:
    """A relation between functions of a complex variable also says that they have a value everywhere."""
    if symbol is None:
        return Term(relation, *sides)
    x, scope = variable(symbol.name, "complex", BOUND), SIGNATURES[relation].scope
    bodies, others = [substituted(body, {to_term(symbol): x}) for body in sides[:scope]], sides[scope:]
    defined = [Term("forall", x, Term("defined", body)) for body in bodies]
    return every(*defined, *(Term("defined", part) for part in others), Term(relation, x, *bodies, *others))


class Lowering:
    """A definition is a hypothesis, unless it holds the statement's own variable: then it is an abbreviation."""

    def __init__(self, sides: Sequence[sympy.Basic | Term], known: Hypotheses, bound: Sequence[sympy.Symbol]) -> None:
        self._sides = list(map(_term, sides))
        self._given = [*map(_term, known.typed), *(part.term(to_term) for part in known.on_game)]
        self._bound = frozenset(map(to_term, bound))
        pairs = zip(known.setting.given, self._given, strict=False)
        equations = {part.lhs: formula for part, formula in pairs if is_definition(part)}
        self._definitions = [equations[symbol] for symbol in known.setting.definitions]
        self._abbreviations: list[Term] = []
        for equation in self._definitions:
            if not equation.free.isdisjoint(self._bound | {part.args[0] for part in self._abbreviations}):
                self._abbreviations.append(equation)
        self._leaves = [part for part in subterms(*self._sides, *self._given) if part.op in MATRIX_LEAVES]
        names = {x for leaf in self._leaves for size in leaf.args for x in size.free if x.sort != "integer"}
        self._sizes = {x: variable(x.labels[0], "integer", x.labels[2]) for x in names}

    def _written_out(self, term: Term, equations: Sequence[Term]) -> Term:
        # Matrices come first, since a defined size changes their symbols.
        for equation in sorted(equations, key=lambda equation: equation.args[0].sort == "matrix")[::-1]:
            term = substituted(term, {equation.args[0]: equation.args[1]})
        if term.op != "limit":
            return term
        x, body, point = term.args
        return term.with_args([x, substituted(body, {y: x for y in self._bound if y.labels[0] == x.labels[0]}), point])

    def resolved(self, side: sympy.Basic | Term) -> Term:
        return self._written_out(_term(side), self._definitions)

    def as_side(self, term: Term) -> Term:
        """A symbol in a size is an integer, whatever was declared of it. Roots are the principal ones."""
        return with_branches(substituted(term, self._sizes), True)

    @property
    def defined(self) -> list[Term]:
        return [self.as_side(part.args[0]) for part in self._definitions if part not in self._abbreviations]

    @property
    def _written(self) -> list[Term]:
        """The values of the definitions, and the sides."""
        values = [part.args[1] for part in self._definitions if part not in self._abbreviations]
        return [*values, *(self._written_out(side, self._abbreviations) for side in self._sides)]

    @property
    def inverses(self) -> list[Term]:
        """The matrices that the goal takes to be invertible because of how it is written."""
        needs = (part for term in self._written for part in provisos(term, self._bound))
        return list(dict.fromkeys(part.args[0] for part in needs if part.op == "is"))

    def goal(self, relation: str, symbol: sympy.Symbol | None) -> Goal:
        sides = self._written[-len(self._sides) :]
        given = [part for part in self._given if part not in self._abbreviations]
        sizes = dict.fromkeys(self.as_side(size) for leaf in self._leaves for size in leaf.args if size.free)
        hypotheses = (
            *(substituted(sign, self._sizes) for sign in declared_signs(*sides, *given)),
            *(fact for size in sizes for fact in (is_whole(size), size >= 0)),
            *(has(self.as_side(leaf), "symmetric") for leaf in self._leaves if "symmetric" in leaf.labels[1:]),
            *(with_branches(substituted(part, self._sizes)) for part in given),
            *(part for term in self._written for part in provisos(self.as_side(term), self._bound)),
        )
        return Goal(tuple(dict.fromkeys(hypotheses)), _conclusion(relation, symbol, list(map(self.as_side, sides))))
