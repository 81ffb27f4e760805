"""A bound on a method's step at a stationary point, for all large τ or for all τ, with its quantifiers in order."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import KW_ONLY, dataclass, replace
from functools import cached_property, partial
from operator import itemgetter
from typing import Any, ClassVar, Literal

import sympy

from verify.effort import Effort
from verify.epsilon import eps
from verify.errors import InputError
from verify.evidence import Evidence, Formula, Layer, Math, Values, Verdict
from verify.games.bounds import TIMESCALE, Bound
from verify.games.conditions import Condition, Given, norm_at_most
from verify.games.game import Game
from verify.games.methods import Method, as_method
from verify.games.stability import StabilityProblem
from verify.games.step_symbols import L, abscissa, rho, step_norm, tau
from verify.games.symbols import GAME_SYMBOLS, A, B, C, H, eta
from verify.kernel.meaning import meaning
from verify.provers.draft import NoProof
from verify.provers.spectral import regions
from verify.statements import authoring, given, proving
from verify.statements.on_games import OnGames, quantified
from verify.statements.stability import branches
from verify.statements.statement import Role
from verify.typeset import equations, math
from verify.witnesses import games
from verify.witnesses.game_data import stored
from verify.witnesses.parameters import choosing
from verify.witnesses.search import search
from verify.witnesses.stability import diagonal, draws
from verify.witnesses.stability.instance import StabilityInstance

_SIZES = rho, step_norm, abscissa
_THRESHOLD = {
    "large": Formula("there is τ* such that, for all", Math("τ > τ*", r"\tau > \tau^*")),
    "all": Formula("for all", Math("τ ≥ 1", r"\tau \geq 1")),
}
_MEANING_OF_L = Formula(
    "where, with Lipschitz constants of ∇ₓf and ∇ᵧf", Math("L ≥ √(L_x² + L_y²)", r"L \geq \sqrt{L_x^2 + L_y^2}")
)


def _check_method(method: Method, bound: Bound) -> None:
    method.require_unchanged()
    if method.continuous != (bound.size == abscissa):
        raise InputError("abscissa is for a flow, a Method with continuous=True, and rho and step_norm are for a step")
    if eps in method.jacobian.in_solves:
        raise InputError(f"{method} solves with a matrix that depends on tau, which Stability cannot follow")
    if tau in method.parameters:
        raise InputError(f"{method} holds the symbol tau; a rule takes the timescale as its third argument")
    for power in sympy.ordered(sympy.Tuple(*method.jacobian.terms.values()).atoms(sympy.Pow)):
        if power.exp.free_symbols or (not power.exp.is_Integer and power.base != eps):
            raise InputError(f"{method} holds {power}; only tau may have a fractional power, and none may be a symbol")


def typeset_game(game: Game) -> Math:
    return equations({A: game.A, B: game.B, C: game.C})


@dataclass(frozen=True)
class Stability(OnGames):
    """On every game, and for all parameters that satisfy ``given``, there is τ* such that ``then`` holds for τ > τ*.

    ``then`` bounds ``rho`` or ``step_norm``, the spectral radius and the norm of the step's Jacobian, or a flow's
    ``abscissa``. τ* may depend on each parameter, ``eta`` among them, that is not in ``uniformly_in``; with
    ``timescales="all"`` it is 1, inclusive.
    With ``iff``, all this is true exactly on the games that satisfy those conditions. ``on`` limits the statement to
    some games; otherwise games are drawn, after the ``examples``.
    """

    method: Method
    then: sympy.Basic
    _: KW_ONLY
    given: Sequence[Any] = ()
    iff: Sequence[Condition] = ()
    timescales: Literal["large", "all"] = "large"
    uniformly_in: Sequence[sympy.Symbol] = ()
    on: Sequence[Game] = ()
    examples: Sequence[Game] = ()

    roles: ClassVar[Mapping[str, Role]] = {"then": "bound", "given": "hypothesis"}

    def __post_init__(self) -> None:
        object.__setattr__(self, "method", as_method(self.method))
        object.__setattr__(self, "then", authoring.condition(self.then, "the conclusion"))
        for name in ("given", "iff", "uniformly_in", "on", "examples"):
            object.__setattr__(self, name, authoring.sequence(getattr(self, name)))
        if self.timescales not in _THRESHOLD:
            raise InputError(f"timescales is 'large' or 'all', not {self.timescales!r}")
        if not all(isinstance(game, Game) for game in (*self.on, *self.examples)):
            raise InputError("on and examples hold games, such as Game(A, B, C)")
        if self.on and self.examples:
            raise InputError("on names all the games that the statement is about; list the examples there too")
        if not all(isinstance(condition, Condition) for condition in self.iff):
            raise InputError("iff holds conditions on the game, such as negative_semidefinite(B)")
        self._problem  # noqa: B018  # building it validates the rest

    @cached_property
    def _problem(self) -> StabilityProblem:
        authoring.refuse_moving([self.then, *self.method.jacobian.terms.values()], "games")
        bound, hypotheses = Bound.of(self.then.xreplace({eps: 1 / tau})), given.sort(self.given)
        relations = hypotheses.relations
        for relation in relations:
            if not isinstance(relation, sympy.Rel) or relation.has(tau, eps, *_SIZES):
                raise InputError(f"a hypothesis is a condition on the game or a relation of parameters, not {relation}")
        _check_method(self.method, bound)
        of_class = hypotheses.class_parameters | Given(tuple(self.iff)).class_parameters
        for symbol in sorted(of_class & {tau, eps, *self.uniformly_in}, key=str):
            raise InputError(f"a condition on the game may not mention {symbol}, which is chosen after the game and τ*")
        if any(norm_at_most(matrix, L) in hypotheses.conditions for matrix in (A, B, C, H)):
            raise InputError("L is already a bound on √(L_x² + L_y²), and so on this norm; give yours another name")
        parts = [eta, bound.radius, *relations, *of_class, *self.method.parameters]
        symbols = authoring.free_symbols(parts, (*GAME_SYMBOLS, tau, TIMESCALE, L, *_SIZES))
        parameters = [symbol for symbol in symbols if symbol not in (tau, L)]
        for symbol in parameters:
            if symbol != eta and (symbol in (*GAME_SYMBOLS, *_SIZES) or not symbol.is_Symbol or not symbol.is_real):
                raise InputError(f"unknown symbol {symbol}: use tau, eta, L and your own real or positive parameters")
        for symbol in self.uniformly_in:
            if symbol not in parameters:
                raise InputError(f"{symbol} in uniformly_in is not a parameter of the statement")
        # A sampler takes them in this order: those that the game bounds, and last those that the others define.
        outer = [symbol for symbol in parameters if symbol not in self.uniformly_in]
        outer.sort(key=lambda symbol: (symbol in hypotheses.definitions, symbol not in of_class))
        uniform, every = tuple(self.uniformly_in), self.timescales == "all"
        return StabilityProblem(
            self.method, bound, hypotheses, tuple(self.iff), tuple(outer), uniform, every, L in symbols
        )

    def typeset(self) -> tuple[Formula, ...]:
        problem = self._problem
        outer = tuple(relation for relation in problem.given.relations if relation not in problem.inner)
        return (
            Formula("for the Jacobian of" if self.method.continuous else "for one step w of", self.method.name),
            *(Formula("on", typeset_game(game)) for game in self.on),
            *Given(problem.given.conditions).typeset(),
            *quantified(problem.outer, Given((), outer)),
            *(Formula("exactly if", condition.typeset()) for condition in self.iff),
            _THRESHOLD[self.timescales],
            *quantified(problem.uniform, Given((), problem.inner)),
            Formula("then", math(self.then)),
            *[_MEANING_OF_L] * problem.has_L,
        )

    def check(self, effort: Effort) -> Iterator[Evidence]:
        yield (drawn := self.draw(effort))
        if drawn.verdict is Verdict.TESTED and not self.on and branches.applies(self._problem):
            yield branches.proof(self._problem)

    def _search(self, effort: Effort) -> Evidence:
        problem = self._problem
        passed: list[StabilityInstance] = []

        def holds(instance: StabilityInstance | None) -> bool | None:
            if instance is None or (outcome := instance.holds()) is None:
                return None
            passed.append(instance)
            return outcome

        for game in (*self.on, *self.examples):
            if False in map(holds, draws.spread(problem, game, effort.pick(quick=4, full=16))):
                return passed[-1].refutation(Layer.EXACT)
            if game in self.on and all(instance.game is not game for instance in passed):
                return Evidence(Layer.EXACT, Verdict.UNDECIDED, f"nothing satisfies the hypotheses on {game}")
        if self.on:
            return self._conclude(Layer.EXACT, passed, "of the given games", {})
        if False in (holds(draws.with_parameters(problem, game, itemgetter(0))) for game in games.smallest_games()):
            return passed[-1].refutation(Layer.EXACT)
        largest = effort.pick(quick=3, full=4)
        found = search(
            choosing(partial(draws.build, problem, largest)),
            holds,
            draws=effort.pick(quick=30, full=150),
            seed=effort.seed,
            strata=lambda instance: (instance.game.classification, *games.strata(instance.game)) if instance else (),
        )
        if found.failure:
            return found.failure.refutation(Layer.RANDOM)
        if False in map(holds, diagonal.candidates(problem, effort.pick(quick=30_000, full=1_000_000))):
            return passed[-1].refutation(Layer.SOLVER)
        if not found.draws:
            return Evidence(Layer.RANDOM, Verdict.UNDECIDED, "no draw satisfied the hypotheses")
        scope = f"with d₁, d₂ ≤ {largest}, {found.draws} of them drawn at random"
        return self._conclude(Layer.RANDOM, passed, scope, dict(sorted(found.counts.items())))

    def _restored(self, values: Values) -> StabilityInstance | None:
        problem = self._problem
        instance = StabilityInstance.restored(problem, values, (*[L] * problem.has_L, *problem.outer))
        with suppress(KeyError, InputError):  # a curve is not stored as numbers, and is found again
            timescale = stored(values, [tau])[tau] if problem.for_all_tau and str(tau) in values else 1 / eps
            if timescale.has(eps) or timescale >= 1:
                instance = replace(instance, suspect={**stored(values, problem.uniform), tau: timescale})
        return instance if not self.on or instance.game.blocks in (game.blocks for game in self.on) else None

    def _conclude(
        self, layer: Layer, passed: Sequence[StabilityInstance], scope: str, counts: dict[str, int]
    ) -> Evidence:
        """No curve has refuted the statement. Where the curves do not cover it, z3 must decide each instance."""
        problem = self._problem
        for instance in (instance for instance in passed if problem.needs_solver and not instance.failure):
            outcome = instance.solve()
            if isinstance(outcome, StabilityInstance) and instance.is_expected:
                return outcome.refutation(Layer.SOLVER)
            if outcome is False:
                why = f"no counterexample was found, and z3 does not prove the bound on {instance.game}"
                return Evidence(Layer.SOLVER, Verdict.UNDECIDED, why)
            if outcome is True and not instance.is_expected:
                why = f"z3 proves the bound on {instance.game}, against the equivalence, with no second route"
                return Evidence(Layer.SOLVER, Verdict.UNDECIDED, why)
        is_whole = bool(self.on) and not problem.samples_parameters
        if is_whole and not problem.outer and not problem.iff:
            goal = problem.goal(self.on, {})
            with suppress(NoProof):
                return proving.proved(goal, regions.prove(meaning(goal)), "by Hurwitz's criterion, for all parameters")
        reach = "τ ≥ 1" if problem.for_all_tau else "large τ"
        scope = f"on {len(passed)} instance{'s' * (len(passed) > 1)} {scope}, for all {reach}"
        return Evidence(layer, Verdict.CERTIFIED if is_whole else Verdict.TESTED, scope, counts=counts)
