"""A counterexample to convergence that a claim file supplies: a safe start whose trajectory stays in a region."""

from collections.abc import Iterator, Sequence
from dataclasses import KW_ONLY, dataclass
from itertools import chain

import sympy

from verify.effort import Effort
from verify.errors import InputError
from verify.evidence import Evidence, Formula, Layer, Math, Verdict, Witness
from verify.exact.numbers.algebraic import Inconclusive
from verify.exact.numbers.evaluate import Undefined, is_zero, truth
from verify.games.conditions import invertible, negative_semidefinite, positive_semidefinite
from verify.games.game import Game
from verify.games.hidden import HiddenGame, Point
from verify.games.sections import s
from verify.games.symbols import A, B
from verify.provers.calculus.flows import along, gradient, is_smooth, jacobian
from verify.simulation.criteria import Criteria
from verify.simulation.plots import trapped
from verify.statements import authoring
from verify.statements.flows import arguments
from verify.statements.forall import ForAll
from verify.typeset import equations, math, system
from verify.witnesses import snippet
from verify.witnesses.hidden_games import Payoffs, SafeStart
from verify.witnesses.hidden_runs import drift, quantities, r, residual
from verify.witnesses.rechecks.flows import trap_faces


def trappable(criteria: Criteria) -> list[tuple[sympy.Expr, sympy.Expr]]:
    """The limits that a trap can refute: numbers, of functions of the state alone."""
    return [(q, to) for q, to in criteria.converges.items() if q.free_symbols <= {r, drift, residual} and to.is_number]


@dataclass(frozen=True)
class Trap:
    """In ``game``, which the parameters ``at`` solve, the trajectory from ``start`` never leaves ``region``.

    There a quantity stays ``gap`` or more from its stated limit. The payoff is quadratic, and the region is a list of
    inequalities, each with ≤ or ≥. All of this is checked before it refutes anything.
    """

    game: HiddenGame
    _: KW_ONLY
    at: Point
    start: Point
    region: Sequence[sympy.Rel]
    gap: sympy.Expr

    def __post_init__(self) -> None:
        if not isinstance(self.game, HiddenGame) or self.game.constants:
            raise InputError("a Trap takes a HiddenGame with no constants")
        if any(x.assumptions0 != s.assumptions0 for x in self.game.flow):
            raise InputError("the parameters of a Trap's game must be declared real, and nothing more")
        for name in ("at", "start"):
            object.__setattr__(self, name, arguments.numbers(getattr(self, name), name, ()))
            if getattr(self, name).keys() != self.game.flow.keys():
                raise InputError(f"{name} must give a number to each parameter of the game, and to nothing else")
        object.__setattr__(self, "gap", arguments.positive(self.gap, "gap"))
        object.__setattr__(self, "region", authoring.sequence(self.region))
        if not all(isinstance(x, sympy.Le | sympy.Ge) and x.free_symbols <= self.start.keys() for x in self.region):
            raise InputError("region is a list of inequalities in the parameters of the game, each with <= or >=")

    @property
    def _faces(self) -> list[sympy.Expr]:
        return [part.gts - part.lts for part in self.region]

    def refutation(self, criteria: Criteria, payoffs: Payoffs, unmet: Iterator[str]) -> Evidence:
        """Of the first limit that a trap can refute, unless it has a flaw or leaves a hypothesis ``unmet``."""
        quantity, limit = trappable(criteria)[0]
        try:
            flaw = next(chain(self._flaws(payoffs), unmet, self._leaks(quantity - limit)), None)
        except (Inconclusive, Undefined, InputError) as error:
            flaw = str(error)
        if flaw or not snippet.confirms((witness := self._witness(quantity, limit)).snippet):
            why = f"the witness is not accepted: {flaw or 'SymPy does not confirm its field'}"
            return Evidence(Layer.SOLVER, Verdict.UNDECIDED, why)
        scope = f"a safe start of a {payoffs} game is trapped in a region away from the limit"
        plots = (trapped(self.game.flow, self._faces, self.start, self.at),) if len(self.start) == 2 else ()
        return Evidence(Layer.SOLVER, Verdict.REFUTED, scope, witness=witness, plots=plots)

    def _flaws(self, payoffs: Payoffs) -> Iterator[str]:
        """Why this is not known to be a safe start, inside a smooth region, of a game in the class."""
        game, solution = self.game, self.game.outputs_at(self.at)
        slopes = gradient(game.payoff, game.outputs)
        if not _in_class(jacobian(slopes), len(game.minimiser), payoffs):
            yield f"its payoff is no {payoffs} quadratic with rational coefficients"
        if not all(is_zero(slope.xreplace(solution), {}) for slope in slopes.values()):
            yield "at is no solution of its game"
        if not game.is_safe(self.start, solution):
            yield "its start is not safe"
        if not is_smooth(*self._faces):
            yield "the sides of its region are not known to be smooth everywhere; clear their denominators"
        if not all(truth(sympy.Ge(face.xreplace(self.start), 0, evaluate=False), {}) for face in self._faces):
            yield "its start is outside its region"

    def _leaks(self, error: sympy.Expr) -> Iterator[str]:
        """The field must point strictly inwards on every face, and inside, the error must be the gap or more."""
        error = error.xreplace(quantities(error.free_symbols, SafeStart(self.game, self.at, self.start)))
        goals = [
            ([sympy.Eq(face, 0, evaluate=False)], sympy.Gt(along(face, self.game.flow), 0, evaluate=False))
            for face in self._faces
        ]
        for side, then in (*goals, ([], sympy.Ge(error**2, self.gap**2, evaluate=False))):
            goal = ForAll(list(self.start), given=[*self.region, *side], then=then)
            if goal.weigh(list(goal.check(Effort())))[0] is not Verdict.PROVED:
                yield f"it is not proved that {then} where {' and '.join(map(str, [*self.region, *side]))}"

    def _witness(self, quantity: sympy.Expr, limit: sympy.Expr) -> Witness:
        game = self.game
        directions = {v: sympy.S(-1 if x in game.minimiser else 1) for x in game.outputs for v in game.parameters[x]}
        faces = [(face, along(face, game.flow)) for face in self._faces]
        return Witness(
            {str(key): str(part) for key, part in {"L": game.payoff, **game.outputs, **self.start}.items()},
            predicted=math(quantity, Math("→", r"\to"), limit),
            actual=math(sympy.Ge(sympy.Abs(quantity - limit), self.gap, evaluate=False)),
            recheck="the field is proved to point into the region; SymPy derives its component across each face again",
            snippet=snippet.written(
                trap_faces, payoff=game.hide(game.payoff), signs=directions, start=self.start, faces=faces
            ),
            story=(
                Formula("the game has the payoff", equations({sympy.Symbol("L"): game.payoff})),
                Formula("where the minimiser’s outputs are", equations(game.minimiser)),
                Formula("and the maximiser’s are", equations(game.maximiser)),
                Formula("it is solved at", equations(self.at)),
                Formula("gradient descent ascent is", system(game.flow)),
                Formula("from the safe start", equations(self.start)),
                Formula("it stays where", math(*self.region, between=",")),
                Formula("because", "the start is in that region, and the flow points strictly inwards on every side"),
            ),
        )


def _in_class(hessian: sympy.Matrix, split: int, payoffs: Payoffs) -> bool:
    if not all(entry.is_Rational for entry in hessian):
        return False
    game = Game(hessian[:split, :split], hessian[split:, split:], hessian[:split, split:])
    regular = [invertible(block).holds(game) for block in (A, B)]
    further = {
        "bilinear": game.A.is_zero_matrix and game.B.is_zero_matrix,
        "convex-concave": True,
        "strictly convex-concave": any(regular),
        "regularised": all(regular),
    }
    return positive_semidefinite(A).holds(game) and negative_semidefinite(B).holds(game) and further[payoffs]
