"""A statement about real numbers: for all values that satisfy the hypotheses, the conclusion holds."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from typing import ClassVar

import sympy

from verify.errors import InputError
from verify.evidence import Evidence, Formula, Layer, Math, Values, Verdict, Witness, abstention
from verify.exact.algebraic import Inconclusive, Root
from verify.exact.convert import rational, to_sympy
from verify.exact.evaluate import Undefined, sign, truth, value
from verify.sampling import parameters
from verify.sampling.search import search
from verify.statements import authoring, snippet
from verify.statements.statement import Effort, Role, Statement
from verify.symbolic.solver import prove
from verify.typeset import math

Assignment = Mapping[sympy.Symbol, sympy.Expr]


def domain(symbol: sympy.Symbol) -> Math:
    """A symbol with the range that its SymPy assumptions give it."""
    parts = [math(symbol), Math("∈ ℤ", r"\in \mathbb{Z}") if symbol.is_integer else Math("∈ ℝ", r"\in \mathbb{R}")]
    signs = {"positive": ">0", "negative": "<0", "nonnegative": "≥0", "nonpositive": "≤0", "nonzero": "≠0"}
    bound = next((bound for fact, bound in signs.items() if getattr(symbol, f"is_{fact}")), None)
    if bound:
        parts[1] = Math(f"{parts[1].text}{bound}", f"{parts[1].latex}_{{{bound}}}")
    return math(*parts)


@dataclass(frozen=True)
class ForAll(Statement):
    """For all real ``variables`` that satisfy their SymPy assumptions and ``given``, ``then`` holds.

    Only the solver can make it hold. Draws look for a witness, and never stand in for a proof.
    """

    variables: Sequence[sympy.Symbol]
    _: KW_ONLY
    then: sympy.Basic
    given: Sequence[sympy.Basic] = ()

    roles: ClassVar[Mapping[str, Role]] = {"then": "conclusion", "given": "hypothesis"}

    def __post_init__(self) -> None:
        object.__setattr__(self, "variables", authoring.sequence(self.variables))
        object.__setattr__(self, "given", authoring.hypotheses(self.given))
        object.__setattr__(self, "then", authoring.condition(self.then, "the conclusion"))
        for variable in self.variables:
            if not isinstance(variable, sympy.Symbol) or variable.is_real is False:
                raise InputError(f"ForAll ranges over real symbols, and {variable} is not one")
            if variable.is_complex and not variable.is_real:
                raise InputError(f"ForAll ranges over real symbols; write the complex {variable} as x + I*y")
        for symbol in authoring.free_symbols([*self.variables, *self.given, self.then]):
            if symbol not in self.variables:
                raise InputError(f"unknown symbol {symbol}: it is not among the variables of the ForAll")

    def typeset(self) -> tuple[Formula, ...]:
        ranges = [Formula("for all", math(*map(domain, self.variables), between=","))] if self.variables else []
        return (*ranges, *(Formula("given", math(part)) for part in self.given), Formula("then", math(self.then)))

    def check(self, effort: Effort) -> Iterator[Evidence]:
        drawn = self.draw(effort)
        solved = self._solve(seconds=2 if drawn.witness else 60)
        yield replace(solved, abstains=True) if drawn.witness and solved.verdict is Verdict.UNDECIDED else solved
        yield drawn

    def draw(self, effort: Effort) -> Evidence:
        extra = parameters.landmarks([*self.given, self.then])
        if not all(parameters.values(variable, extra) for variable in self.variables):
            return abstention(Layer.RANDOM, "no rational value agrees with the symbols' assumptions")
        points = parameters.choosing(lambda choose: parameters.choose_point(choose, self.variables, extra))
        found = search(points, self._holds, draws=effort.pick(quick=20, full=200), seed=effort.seed)
        if found.failure is not None:
            return self._refutation(Layer.RANDOM, found.failure)
        if not found.draws:
            return abstention(Layer.RANDOM, "no draw satisfied the hypotheses")
        scope = f"{found.draws} rational points, each decided exactly"
        return Evidence(Layer.RANDOM, Verdict.CERTIFIED, scope, counts=found.counts)

    def replay(self, values: Values) -> Evidence | None:
        try:
            point = {variable: to_sympy(rational(values[str(variable)])) for variable in self.variables}
        except (KeyError, InputError):
            return None
        return self._refutation(Layer.EXACT, point) if self._holds(point) is False else None

    def _solve(self, seconds: float) -> Evidence:
        answer = prove(self.given, self.then, seconds=seconds)
        point = {variable: answer.point.get(variable, _any_value(variable)) for variable in self.variables}
        if answer.status == "proved":
            if any(v.is_integer for v in self.variables) and not self._satisfiable(point):
                return Evidence(Layer.SOLVER, Verdict.UNDECIDED, "no integers were found that satisfy the hypotheses")
            return Evidence(
                Layer.SOLVER, Verdict.PROVED, "z3: the negation is unsatisfiable, and the hypotheses are not"
            )
        if answer.status == "candidate" and self._holds(point) is False:
            return self._refutation(Layer.SOLVER, point)
        return Evidence(Layer.SOLVER, Verdict.UNDECIDED, answer.why or "z3's counterexample failed the exact recheck")

    def _satisfiable(self, near: Assignment) -> bool:
        """z3 treats integers as reals, so its model shows that the hypotheses can hold only once it is rounded."""
        roundings = (sympy.floor, sympy.ceiling)
        points = ({v: rounded(x) if v.is_integer else x for v, x in near.items()} for rounded in roundings)
        return any(self._holds(point) for point in points) or not self.draw(Effort()).abstains

    def _holds(self, assignment: Assignment) -> bool | None:
        """The exact truth of the conclusion; None outside the hypotheses, or where it has no value."""
        if not all(parameters.admits(variable, number) for variable, number in assignment.items()):
            return None
        try:
            point = {variable: value(_exact(number), {}) for variable, number in assignment.items()}
            return truth(self.then, point) if all(truth(part, point) for part in self.given) else None
        except (Undefined, Inconclusive):
            return None

    def _refutation(self, layer: Layer, point: Assignment) -> Evidence:
        lines = [snippet.assignment(variable, number) for variable, number in point.items()]
        lines += [f"assert simplify({snippet.source(part)})  # a hypothesis" for part in self.given]
        recheck = snippet.script([*lines, f"assert not simplify({snippet.source(self.then)})  # the conclusion fails"])
        if not snippet.confirms(recheck):
            return Evidence(layer, Verdict.UNDECIDED, f"SymPy does not confirm the counterexample {dict(point)}")
        sides = {relation: [side.xreplace(point) for side in relation.args] for relation in self.then.atoms(sympy.Rel)}
        actual = [
            math(sympy.Rel(*pair, _relation(*pair), evaluate=False)) for _, pair in sorted(sides.items(), key=str)
        ]
        witness = Witness(
            {str(variable): str(number) for variable, number in point.items()},
            predicted=math(self.then),
            actual=math(*actual, between=","),
            recheck="found with FLINT's exact arithmetic, and confirmed by substitution in SymPy",
            snippet=recheck,
        )
        return Evidence(
            layer, Verdict.REFUTED, "false at an exact point that satisfies the hypotheses", witness=witness
        )


def _any_value(variable: sympy.Symbol) -> sympy.Expr:
    """A value for a variable that the statement does not mention."""
    return sympy.Integer(-1 if variable.is_nonpositive else 1)


def _exact(number: sympy.Expr) -> sympy.Expr:
    """Both libraries number the real roots of an irreducible polynomial in ascending order."""
    roots = number.atoms(sympy.CRootOf)
    return number.xreplace({x: Root(sympy.Tuple(*x.poly.all_coeffs()[::-1]), sympy.Integer(x.index)) for x in roots})


def _relation(left: sympy.Expr, right: sympy.Expr) -> str:
    return {-1: "<", 0: "==", 1: ">"}[sign(_exact(left - right), {})]
