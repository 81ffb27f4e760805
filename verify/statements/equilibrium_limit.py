"""The stationary point of a perturbed function tends to the unperturbed one."""

import random
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import ClassVar

import sympy
from sympy.polys.matrices import DomainMatrix

from verify.errors import InputError
from verify.evidence import Evidence, Formula, Layer, Plot, Series, Verdict, Witness, abstention
from verify.numeric.continuation import shifts
from verify.numeric.flows import Unreliable
from verify.sampling import parameters
from verify.statements import authoring, flow_authoring, snippet
from verify.statements.behaviour import doubt
from verify.statements.flow_authoring import Assignment
from verify.statements.statement import Effort, Role, Statement
from verify.typeset import math

_LADDER = (1e-3, 1e-4, 1e-6, 1e-9, 1e-12)


@dataclass(frozen=True)
class EquilibriumLimit(Statement):
    """If the Hessian ``of`` a function is invertible at its stationary point, that of ``perturbed`` tends to it.

    The limit is ``parameter`` → 0. Quadratics are solved exactly, and their other symbols may take any value that
    keeps the Hessian invertible. Any other function needs its stationary point ``at``, and is followed by mpmath.
    """

    perturbed: sympy.Expr
    _: KW_ONLY
    of: sympy.Expr
    variables: Sequence[sympy.Symbol]
    parameter: sympy.Symbol
    at: Assignment = field(default_factory=dict)

    roles: ClassVar[Mapping[str, Role]] = {"perturbed": "subject", "of": "conclusion"}

    def __post_init__(self) -> None:
        for name in ("perturbed", "of"):
            object.__setattr__(self, name, flow_authoring.scalar(getattr(self, name), name))
        object.__setattr__(self, "variables", authoring.sequence(self.variables))
        symbols = (self.parameter, *self.variables)
        if not self.variables or not all(isinstance(x, sympy.Symbol) for x in symbols) or self.of.has(self.parameter):
            raise InputError("variables and parameter must be symbols, and the unperturbed function free of the parameter")
        if self.at:
            needs = (*self.variables, *self._constants)
            object.__setattr__(self, "at", flow_authoring.numbers(self.at, "the stationary point", needs))

    @property
    def _constants(self) -> list[sympy.Symbol]:
        symbols = authoring.free_symbols([self.perturbed, self.of])
        return [symbol for symbol in symbols if symbol not in (self.parameter, *self.variables)]

    def typeset(self) -> tuple[Formula, ...]:
        return (
            Formula("in", math(*self.variables, between=",")),
            Formula("given an invertible Hessian of", math(self.of)),
            Formula(f"its stationary point is the limit, as {self.parameter} → 0, of that of", math(self.perturbed)),
        )

    def check(self, effort: Effort) -> Iterator[Evidence]:
        if self.at:
            yield self._observe(self.at)
            return
        try:
            (top, bottom), (top_0, bottom_0) = map(self._solve, (self.perturbed, self.of))
        except (sympy.CoercionFailed, ValueError):
            yield doubt("the functions are not quadratics with polynomial coefficients; give the stationary point in at")
            return
        top_limit, bottom_limit = [part.eval(self.parameter, 0) for part in top], bottom.eval(self.parameter, 0)
        top_0, bottom_0 = [part.eval(self.parameter, 0) for part in top_0], bottom_0.eval(self.parameter, 0)
        # The determinant at 0 must be the very one that is assumed nonzero, or the limit is only generic.
        same = bottom_0 != 0 and (bottom_limit, top_limit) == (bottom_0, top_0)
        if same:
            solved = {x: part.as_expr() / bottom.as_expr() for x, part in zip(self.variables, top, strict=True)}
            short = {x: sympy.factor(value) for x, value in solved.items()} if len(bottom.terms()) < 8 else {}
            yield Evidence(
                Layer.SYMBOLIC,
                Verdict.CERTIFIED,
                f"by Cramer's rule in {len(self.variables)} variables with symbolic coefficients",
                formulas=(Formula("stationary point", flow_authoring.equations(short)),) if short else (),
            )
        yield self._instance(effort, top, bottom, top_0, bottom_0, same)

    def _solve(self, function: sympy.Expr) -> tuple[list[sympy.Poly], sympy.Poly]:
        """Cramer's numerators and determinant, as polynomials in the parameter and the constants."""
        gradient = [function.diff(x).expand() for x in self.variables]
        generators = (self.parameter, *self._constants, sympy.Dummy())
        ring = sympy.QQ[generators]
        hessian, right = (
            DomainMatrix.from_Matrix(side).convert_to(ring) for side in sympy.linear_eq_to_matrix(gradient, self.variables)
        )
        adjugate, determinant = hessian.adj_det()
        *top, bottom = (
            sympy.Poly.from_dict(dict(entry), *generators, domain=sympy.QQ)
            for entry in (*(adjugate * right).to_list_flat(), determinant)
        )
        return top, bottom

    def _instance(
        self, effort: Effort, top: list[sympy.Poly], bottom: sympy.Poly, top_0: list[sympy.Poly], bottom_0: sympy.Poly,
        same: bool,
    ) -> Evidence:  # fmt: skip
        """Rational constants: for the ladder if the limit is right, and for a witness if it is not."""
        choose = random.Random(effort.seed).choice
        for _ in range(20):
            values = {symbol: choose(parameters.values(symbol)[:8]) for symbol in self._constants}
            *expected, determinant = (part.as_expr().xreplace(values) for part in (*top_0, bottom_0))
            if determinant == 0:
                continue
            rest = {x: sympy.S(part) / determinant for x, part in zip(self.variables, expected, strict=True)}
            if same:
                return self._observe(values | rest)
            moved = (sympy.S(part.as_expr() / bottom.as_expr()).xreplace(values) for part in top)
            actual = [sympy.cancel(part).subs(self.parameter, 0) for part in moved]
            if actual != list(rest.values()) and sympy.nan not in actual:
                return self._refutation(values, rest, actual)
        return abstention(Layer.RANDOM, "the limit was neither derived nor refuted")

    def _observe(self, point: Assignment) -> Evidence:
        constants = {symbol: point[symbol] for symbol in self._constants}
        perturbed, original = (part.xreplace(constants) for part in (self.perturbed, self.of))
        try:
            moved = shifts(perturbed, original, {x: point[x] for x in self.variables}, self.parameter, _LADDER)
        except Unreliable as error:
            return doubt(error)
        name = sympy.pretty(self.parameter, use_unicode=True)
        series = Series("shift", _LADDER, tuple(max(value, 1e-30) for value in moved), "marked-line")
        return Evidence(
            Layer.NUMERIC,
            Verdict.OBSERVED if moved[-1] <= 1e-3 * moved[1] + 1e-25 else Verdict.UNDECIDED,
            f"the shift is {moved[1]:.1e} at {name} = 1e-4, and {moved[-1]:.1e} at 1e-12",
            plots=(Plot("Shift of the stationary point", name, "distance", (series,), "log", "log"),),
        )

    def _refutation(self, values: Assignment, rest: Assignment, actual: list[sympy.Expr]) -> Evidence:
        perturbed, original = (snippet.source(part.xreplace(values)) for part in (self.perturbed, self.of))
        parameter = snippet.identifier(self.parameter)
        recheck = snippet.script(
            [
                *flow_authoring.declarations(self.parameter, *self.variables),
                f"the_point = {flow_authoring.source(rest)}",
                f"assert hessian({original}, list(the_point)).det() != 0",
                f"assert all(diff({original}, x).subs(the_point) == 0 for x in the_point)",
                f"(moved,) = linsolve([diff({perturbed}, x) for x in the_point], list(the_point))",
                f"assert [limit(x, {parameter}, 0) for x in moved] != list(the_point.values())",
            ]
        )
        if not snippet.confirms(recheck):
            return Evidence(Layer.RANDOM, Verdict.UNDECIDED, "SymPy does not confirm that the limit differs")
        witness = Witness(
            {str(symbol): str(value) for symbol, value in values.items()},
            predicted=flow_authoring.equations(rest),
            actual=math(*actual, between=","),
            recheck="found by Cramer's rule, and confirmed by SymPy's linsolve and limit",
            snippet=recheck,
        )
        return Evidence(Layer.RANDOM, Verdict.REFUTED, "the stationary point has another limit", witness=witness)
