"""For exactly which τ, or which η, some methods are stable on given games and others are not."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from functools import cached_property
from typing import Any, ClassVar, NamedTuple

import sympy

from verify.effort import Effort
from verify.errors import InputError
from verify.evidence import Evidence, Formula, Layer, Math, Plot, Table, Verdict, Witness, abstention
from verify.exact.numbers.convert import rational, to_sympy
from verify.exact.polynomials.real_roots import RealRoot
from verify.games.game import Game
from verify.games.methods import Method, as_method
from verify.games.stable_set import StableSet, cells
from verify.games.step_polynomial import ramification
from verify.games.step_symbols import tau
from verify.games.symbols import eta
from verify.games.timescales import stable_step_sizes, stable_timescales
from verify.statements import authoring
from verify.statements.stability.statement import typeset_game
from verify.statements.statement import Role, Statement
from verify.typeset import math
from verify.witnesses.game_data import jacobian_at, matrices, refuted
from verify.witnesses.rechecks.stability import set_differs
from verify.witnesses.stability.instance import ROUTE

_LETTERS = {tau: "τ", eta: "η"}
_POINT, _ROOT = sympy.Symbol("point", real=True), sympy.Symbol("root_of_tau", positive=True)
_LONGEST_POLYNOMIAL = 24
_FLOAT_MARGIN = 1e-4  # rounding moves a triple eigenvalue by about 1e-5


class MethodOnGame(NamedTuple):
    """A method on a game, with a value for whichever of η and τ is held fixed."""

    method: Method
    game: Game
    value: sympy.Rational


@dataclass(frozen=True)
class StableExactly(Statement):
    """Every case in ``stable`` has spectral radius below 1, and none in ``not_stable`` has, exactly ``when`` so.

    ``when`` compares one of ``tau`` ≥ 1 and ``eta`` > 0 with real algebraic numbers. A case is (method, game, value of
    the other). ``within`` makes the end points approximate: nothing is claimed that close to one.
    """

    _: KW_ONLY
    when: sympy.Basic
    stable: Sequence[Any] = ()
    not_stable: Sequence[Any] = ()
    within: sympy.Rational = sympy.S.Zero

    roles: ClassVar[Mapping[str, Role]] = {"when": "conclusion"}

    def __post_init__(self) -> None:
        object.__setattr__(self, "when", authoring.condition(self.when, "when"))
        object.__setattr__(self, "within", authoring.expression(self.within, "within"))
        for name in ("stable", "not_stable"):
            object.__setattr__(self, name, tuple(map(_case, authoring.sequence(getattr(self, name)))))
        if not self.stable and not self.not_stable:
            raise InputError("name at least one case (method, game, value) in stable or not_stable")
        if not self.within.is_Rational or self.within < 0:
            raise InputError(f"within must be a rational number that is not negative, not {self.within}")
        if authoring.free_symbols([self.when], _LETTERS) not in ((tau,), (eta,)):
            raise InputError(f"when must mention exactly one symbol, tau or eta, unlike {self.when}")
        for relation in self.when.atoms(sympy.Rel):
            if self._variable not in relation.args or not any(s.is_number and s.is_real for s in relation.args):
                raise InputError(f"{relation} must compare {self._variable} itself with a real number")

    @property
    def _variable(self) -> sympy.Symbol:
        return tau if self.when.has(tau) else eta

    @property
    def _fixed(self) -> sympy.Symbol:
        return eta if self.when.has(tau) else tau

    @property
    def _cases(self) -> list[tuple[MethodOnGame, bool]]:
        return [(case, True) for case in self.stable] + [(case, False) for case in self.not_stable]

    @property
    def _games(self) -> list[Game]:
        return list(dict.fromkeys(case.game for case, _ in self._cases))

    def _label(self, case: MethodOnGame) -> str:
        game = f" on game {self._games.index(case.game) + 1}" if len(self._games) > 1 else ""
        return f"{case.method}{game} at {_LETTERS[self._fixed]} = {case.value}"

    def typeset(self) -> tuple[Formula, ...]:
        several = len(self._games) > 1
        return (
            *(Formula(f"game {k}" if several else "on", typeset_game(game)) for k, game in enumerate(self._games, 1)),
            *(Formula("ρ < 1 for" if stable else "ρ ≥ 1 for", self._label(case)) for case, stable in self._cases),
            Formula("exactly when", math(self.when)),
            *([Formula("with end points to within", math(self.within))] if self.within else []),
        )

    @cached_property
    def _stated_ends(self) -> dict[sympy.Expr, RealRoot]:
        numbers = {side for relation in self.when.atoms(sympy.Rel) for side in relation.args if side.is_number}
        return {number: RealRoot.of(number) for number in sorted(numbers, key=str)}

    def _is_stated(self, point: RealRoot) -> bool:
        def truth(relation: sympy.Rel) -> sympy.Basic:
            left, right = (self._stated_ends.get(side, point) for side in relation.args)
            return relation.func(int(left > right) - int(left < right), 0)

        return bool(self.when.xreplace({relation: truth(relation) for relation in self.when.atoms(sympy.Rel)}))

    def check(self, effort: Effort) -> Iterator[Evidence]:
        solve = stable_timescales if self._variable == tau else stable_step_sizes
        try:
            stated_ends = self._stated_ends
            sets = [solve(case.game, case.method, case.value) for case, _ in self._cases]
        except InputError as why:
            yield Evidence(Layer.EXACT, Verdict.UNDECIDED, str(why))
            return
        start = RealRoot.of(int(self._variable == tau))

        def is_true(point: RealRoot) -> bool:
            return point > 0 and all(
                (point in found) == stable for found, (_, stable) in zip(sets, self._cases, strict=True)
            )

        stated = stated_ends if self.within else {}
        margins = [(RealRoot.of(number - self.within), RealRoot.of(number + self.within)) for number in stated]
        ends = [*(end for part in (*(found.ends for found in sets), *margins) for end in part)]
        cuts = sorted(cut for cut in dict.fromkeys([start, *ends, *stated_ends.values()]) if cut >= start)
        points = [point for _, point in cells(cuts) if point > 0]
        claimed = [point for point in points if not any(low <= point <= high for low, high in margins)]
        actual = StableSet.where(cuts, is_true, str(self._variable))
        if wrong := [point for point in claimed if is_true(point) != self._is_stated(point)]:
            yield self._refutation(min(wrong, key=lambda point: (point.degree, point.low.height_bits())), actual)
            return
        rows = tuple((self._label(case), found.typeset()) for found, (case, _) in zip(sets, self._cases, strict=True))
        yield Evidence(
            Layer.EXACT,
            Verdict.CERTIFIED,
            f"for exactly {_LETTERS[self._variable]} in {actual}, by Schur–Cohn tests between the critical values",
            formulas=tuple(self._minimal_polynomials(actual)),
            tables=(Table("Stable sets", ("case", f"{_LETTERS[self._variable]} with ρ < 1"), rows),),
            plots=(self._plot(actual),),
        )
        yield self._in_floats([point for point in points if point not in cuts], sets)

    def _in_floats(self, points: Sequence[RealRoot], sets: Sequence[StableSet]) -> Evidence:
        """NumPy's eigenvalues of the Jacobian itself, which share nothing with the exact route but the rule."""
        from verify.games.regions import radii

        clear = 0
        for (case, _), found in zip(self._cases, sets, strict=True):
            values = {str(self._variable): list(map(float, points)), str(self._fixed): float(case.value)}
            for point, radius in zip(points, radii(case.game, case.method, **values), strict=True):
                if abs(radius - 1) > _FLOAT_MARGIN and (radius < 1) != (point in found):
                    why = f"floating point gives {self._label(case)} the spectral radius {radius} at {point}"
                    return Evidence(Layer.NUMERIC, Verdict.UNDECIDED, why)
                clear += bool(abs(radius - 1) > _FLOAT_MARGIN)
        if not clear:
            return abstention(Layer.NUMERIC, "every spectral radius is too close to 1 for floating point")
        return Evidence(Layer.NUMERIC, Verdict.OBSERVED, f"on {clear} spectral radii between the end points")

    def _minimal_polynomials(self, actual: StableSet) -> Iterator[Formula]:
        for end in actual.ends:
            if end.degree > _LONGEST_POLYNOMIAL:
                yield Formula(f"{end} is algebraic", f"of degree {end.degree}")
            elif end.degree > 1:
                yield Formula(f"minimal polynomial of {end}", math(end.minimal_polynomial(self._variable).as_expr()))

    def _plot(self, actual: StableSet) -> Plot:
        from verify.games import regions

        if self._variable == eta:
            reach = 1.5 * max((float(end) for end in actual.ends if end > 0), default=1)
            steps = [reach * k / 100 for k in range(101)]
            lines = [regions.rates(c.game, c.method, float(c.value), steps, self._label(c)) for c, _ in self._cases]
            return Plot("The rate against the step size", "η", "spectral radius", tuple(lines))
        areas = {}
        paths: dict[object, MethodOnGame] = {}
        for case, _ in self._cases:
            method, step = case.method, float(case.value)
            areas[method.scheme, step] = regions.region(method, step, f"region of {method} at η = {case.value}")
            paths.setdefault((case.game, method.operator or method, step), case)
        lines = [s for c in paths.values() for s in regions.paths(c.game, c.method, float(c.value), self._label(c))]
        return regions.plane("Eigenvalues as τ grows from 1 to 10⁶", [*areas.values(), *lines])

    def _refutation(self, point: RealRoot, actual: StableSet) -> Evidence:
        number = point.as_expr()
        if point.degree > 2:  # a witness is written in plain SymPy
            number = sympy.CRootOf(point.minimal_polynomial(sympy.Symbol("x")), point.algebraic.index)
        cases = []
        for (method, game, value), stable in self._cases:
            at, N = {self._variable: number, self._fixed: value}, ramification(method)
            values = {eta: at[eta], _ROOT: sympy.root(at[tau], N)}
            cases.append((matrices(game), jacobian_at(method, {tau: _ROOT**N}), values, stable))
        same = [end for end, root in self._stated_ends.items() if root == point]
        when = self.when.xreplace(dict.fromkeys([self._variable, *same], _POINT))
        data = {"cases": cases, "value": number, "equal_ends": same, "when": when, "point": _POINT}
        found = math(self._variable, Math("∈", r"\in"), actual.typeset())
        witness = Witness({str(self._variable): str(number)}, math(self.when), found, ROUTE)
        return refuted(Layer.EXACT, f"the exact set is {actual}", witness, set_differs, **data)


def _case(case: Any) -> MethodOnGame:
    if not isinstance(case, list | tuple) or len(case) != 3 or not isinstance(case[1], Game):
        raise InputError(f"a case is (method, game, value), not {case!r}")
    (method := as_method(case[0])).require_steps()
    return MethodOnGame(method, case[1], to_sympy(rational(authoring.expression(case[2], "a case's value"))))
