"""The class of a user's stationary points, and the timescales at which each method converges to them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import product
from typing import Any

import sympy
from flint import fmpq

from verify.errors import InputError
from verify.exact.numbers.algebraic import Inconclusive
from verify.exact.numbers.convert import rational, to_sympy
from verify.games.game import Game, check_shapes, shape_and_entries
from verify.games.methods import Method, Rule, as_method
from verify.games.regions import eigenvalue_paths
from verify.games.timescales import inverse_timescale, step_size
from verify.language.matrices import naming
from verify.point import hessian
from verify.point.findings import Analysis, MethodAnalysis, PointAnalysis
from verify.point.hessian import AnyGame
from verify.point.newton_search import search
from verify.point.payoff import Location, Payoff, constant
from verify.point.stationary import Found, solve_exactly

DEFAULT_METHODS = ("gda", "eg", "alt1-eg", "alt2-eg", "ogda")
# The limit on d₁ + d₂ for rates and brackets, which take cubic time.
MAX_SAMPLED = 400


@dataclass(frozen=True)
class Unanswered:
    """A task that mathematics did not settle, or that its worker ``gave_up`` for want of time or memory."""

    why: str
    gave_up: bool = False


class GaveUp(RuntimeError):
    """A worker failed at a task without which nothing can be said. That is no fault of the input."""


# run(what is being done, work, tasks) returns the outcomes in order. The command's runs each task in a worker.
Runner = Callable[[str, Callable[[Any], Any], Sequence[Any]], list[Any]]


def attempt(work: Callable[[Any], Any], task: Any) -> Any:
    try:
        return work(task)
    except Inconclusive as error:
        return Unanswered(str(error))


def in_process(what: str, work: Callable[[Any], Any], tasks: Sequence[Any]) -> list[Any]:
    return [attempt(work, task) for task in tasks]


def _rational(name: str, value: Any) -> fmpq:
    with naming(name):
        return rational(constant(value))


@dataclass(frozen=True)
class Options:
    """``methods`` are kept as they were given, by name: a name can be sent to a worker, and a rule may not be."""

    eta: fmpq
    methods: dict[str, str | Method | Rule]
    tau: fmpq | None
    rank_tol: fmpq | None
    plots: bool

    @staticmethod
    def read(eta: Any, methods: Any, tau: Any, rank_tol: Any, plots: bool) -> "Options":
        listed = [methods] if isinstance(methods, str | Method) or callable(methods) else list(methods)
        options = Options(
            step_size(_rational("eta", eta)).coefficient,
            {as_method(method).name: method for method in listed},
            None if tau is None else 1 / inverse_timescale(_rational("tau", tau)).coefficient,
            None if rank_tol is None else _rational("the rank tolerance", rank_tol),
            plots,
        )
        if len(options.methods) < len(set(map(as_method, listed))):
            raise InputError("two methods have the same name")
        return options


def _only(run: Runner, what: str, work: Callable[[Any], Any], task: Any) -> Any:
    """The outcome of a task without which nothing can be said."""
    (outcome,) = run(what, work, [task])
    if isinstance(outcome, Unanswered):
        raise (GaveUp if outcome.gave_up else InputError)(f"{what.lower()} failed: {outcome.why}")
    return outcome


def _describe(options: Options, location: Location, game: AnyGame) -> tuple[AnyGame, PointAnalysis]:
    A, B, C = game.A, game.B, game.C
    if not isinstance(game, Game):
        A, B, C = (block.applyfunc(location.shown) for block in (A, B, C))
    at = tuple(map(location.shown, location.coordinates))
    return game, PointAnalysis(at, A, B, C, to_sympy(options.eta), game if isinstance(game, Game) else None, None)


def _from_formula(payoff: Payoff, options: Options, location: Location) -> tuple[AnyGame, PointAnalysis]:
    game = hessian.game_of(payoff.blocks(location), location.constants, options.rank_tol, payoff.rounded)
    return _describe(options, location, game)


def _from_given_point(payoff: Payoff, options: Options, location: Location) -> tuple[AnyGame, PointAnalysis]:
    payoff.require_stationary(location)
    return _from_formula(payoff, options, location)


def _from_blocks(options: Options, blocks: Sequence[Any]) -> tuple[AnyGame, PointAnalysis]:
    return _describe(options, Location(()), hessian.read_game(blocks[0], blocks[1], blocks[2], options.rank_tol))


def _answer(
    located: Sequence[tuple[AnyGame, PointAnalysis]], options: Options, run: Runner
) -> tuple[PointAnalysis, ...]:
    games = [game for game, _ in located]
    invariants = run("Classifying", hessian.invariants, games)
    pairs = list(product(games, options.methods.values()))
    answers = iter(run("Finding stable timescales", partial(hessian.stability, options.eta, options.tau), pairs))
    points = []
    for (_, point), found in zip(located, invariants, strict=True):
        point = replace(point, why=found.why) if isinstance(found, Unanswered) else replace(point, invariants=found)
        for name, answer in zip(options.methods, answers, strict=False):
            point.methods[name] = MethodAnalysis(None, why=answer.why) if isinstance(answer, Unanswered) else answer
        if options.plots:
            if any(abs(entry.evalf()) > 1e100 for block in (point.A, point.B, point.C) for entry in block):
                raise InputError("entries beyond 1e100 cannot be plotted")
            where = " at ({})".format(", ".join(f"{float(c):.4g}" for c in point.at)) if point.at else ""
            plots = (eigenvalue_paths(point, method, options.eta) for method in options.methods.values())
            point = replace(point, plots=tuple(replace(plot, title=plot.title + where) for plot in plots))
        points.append(point)
    return tuple(points)


def _stationary_points(payoff: Payoff, run: Runner) -> Found:
    (found,) = run("Solving for stationary points", solve_exactly, [payoff])
    if isinstance(found, Found):
        return found
    searched: Found = _only(run, "Searching for stationary points", search, payoff)
    return replace(searched, note=f"exact solving failed ({found.why}); {searched.note}") if found else searched


def _lines(payoff: Payoff) -> str:
    along = " and ".join("({})".format(", ".join(map(str, direction))) for direction in payoff.flat.values())
    return f"f is constant along {along}, so its stationary points form lines, and these are samples"


def analyse(
    f: str | sympy.Expr,
    x: Any,
    y: Any,
    *,
    at: Any = None,
    eta: Any = "1/10",
    methods: Any = DEFAULT_METHODS,
    tau: Any = None,
    rank_tol: Any = None,
    plots: bool = False,
    run: Runner = in_process,
) -> Analysis:
    """Analyse min over ``x``, max over ``y`` of ``f``: at the stationary point ``at``, or at all that can be found.

    ``f`` is text or a SymPy expression, and ``x`` and ``y`` are names or symbols. ``methods`` holds names, ``Method``s
    or update rules. Rates are given at ``tau``, or else at a τ that makes them about least.
    """
    options, payoff = Options.read(eta, methods, tau, rank_tol, plots), Payoff.read(f, x, y)
    if at is not None:
        located = _only(run, "Differentiating", partial(_from_given_point, payoff, options), payoff.point(at))
        return Analysis(_answer([located], options, run), to_sympy(options.eta))
    found = _stationary_points(payoff, run)
    if found.locations and not found.complete and payoff.flat:
        found = replace(found, note=f"{_lines(payoff)}; {found.note}")
    outcomes = run("Differentiating", partial(_from_formula, payoff, options), found.locations)
    for location, outcome in zip(found.locations, outcomes, strict=True):
        if isinstance(outcome, Unanswered):
            found = replace(found, complete=False, note=f"{found.note}; {location} is left out: {outcome.why}")
    points = _answer([outcome for outcome in outcomes if not isinstance(outcome, Unanswered)], options, run)
    return Analysis(points, to_sympy(options.eta), found.complete, found.note, len(outcomes) - len(points))


def analyse_game(
    A: Any,
    B: Any,
    C: Any,
    *,
    eta: Any = "1/10",
    methods: Any = DEFAULT_METHODS,
    tau: Any = None,
    rank_tol: Any = None,
    plots: bool = False,
    run: Runner = in_process,
) -> PointAnalysis:
    """Analyse the stationary point with A = ∇ₓₓf, B = ∇ᵧᵧf and C = ∇ₓᵧf, whose entries may be irrational."""
    options = Options.read(eta, methods, tau, rank_tol, plots)
    shapes = [shape_and_entries(name, block)[0] for name, block in zip("ABC", (A, B, C), strict=True)]
    check_shapes(*shapes)
    if options.methods and (dimension := shapes[0][0] + shapes[1][0]) > MAX_SAMPLED:
        raise InputError(
            f"stability is limited to d₁ + d₂ ≤ {MAX_SAMPLED}, and this game has {dimension}; pass --method none "
            "(methods=[] in Python) for the class alone"
        )
    return _answer([_only(run, "Reading the game", partial(_from_blocks, options), (A, B, C))], options, run)[0]
